//! Cockpits on an install that has next to no art.

use rccars_formats::text::Language;
use rccars_physics::{Placement, TrackBuilder, Vec3};
use rccars_sim::route::{Route, RoutePoint};
use rccars_sim::{Assets, Command, Pedals, PlayerSetup, RaceSetup, Scenes, TickInput};

use super::*;
use crate::draw::{Camera, Quad, Texture};
use crate::fixture::Files;

/// Eight players on a square route of 100 m a side, and the cockpits of those in `cars`.
fn race_with_seats(cars: &[usize]) -> (Race, Cockpit) {
    let corner = |[x, z]: [f32; 2]| RoutePoint::new("", Vec3::new(x, 0.0, z), true);
    let route = Route::new(
        [[0.0, 0.0], [0.0, 100.0], [100.0, 100.0], [100.0, 0.0]]
            .map(corner)
            .into(),
    );
    let assets = Assets::from_parts(
        TrackBuilder::new().plane(200.0, None).build(),
        route,
        Placement::default(),
    );
    let mut setup = RaceSetup::solo("beach_1", PlayerSetup::default());
    setup.players.resize(8, PlayerSetup::default());
    Files::new().pictures(&["map_arrow"]).load(|loader| {
        let race = Race::on_track(
            loader.install,
            &Scenes::default(),
            assets.into(),
            &setup,
            loader.warnings,
        )
        .unwrap();
        let kit = Arc::new(Kit::load(
            loader.install,
            Language::default(),
            loader.warnings,
        ));
        let seats = Seats::new(&race, cars).unwrap();
        let cockpit = Cockpit::load(loader.install, &kit, &race, &seats, loader.warnings);
        (race, cockpit)
    })
}

fn draw(race: &Race, cockpit: &Cockpit, viewports: &[Rect]) -> Frame {
    let mut frame = Frame::default();
    frame.begin([1280, 720]);
    for &viewport in viewports {
        frame.add_view(Camera::new(Point3::origin(), Vec3::z()), viewport);
    }
    cockpit.draw(race, 1.0, &mut frame);
    frame
}

/// Each drawing of the route's map: its texture and its quads.
fn maps(frame: &Frame) -> Vec<(&Texture, &[Quad])> {
    let runs = frame.canvas.runs().iter().filter_map(|run| {
        let quads = &frame.canvas.quads()[run.quads.start as usize..run.quads.end as usize];
        Some((run.texture.as_deref()?, quads))
    });
    runs.filter(|(texture, _)| texture.name() == "the route's map")
        .collect()
}

/// The texel in the middle of what these quads of a map show.
fn middle_texel(quads: &[Quad]) -> [f32; 2] {
    [0, 1].map(|axis| {
        let parts = || quads.iter().flat_map(|quad| quad.uvs).map(|uv| uv[axis]);
        (256.0 * (parts().fold(1.0, f32::min) + parts().fold(0.0, f32::max))).round()
    })
}

#[test]
fn a_track_without_a_map_gets_a_drawing_of_its_route() {
    let (race, cockpit) = race_with_seats(&[0]);
    let frame = draw(&race, &cockpit, &[Rect::new(0.0, 0.0, 1280.0, 720.0)]);
    let [(texture, quads)] = maps(&frame)[..] else {
        panic!("there is not one map")
    };
    // At 2.6 texels to the metre, the square runs from texel 126 to 386.
    assert_eq!(middle_texel(quads), [126.0; 2]);
    let image = &texture.levels().unwrap()[0];
    for [x, y] in [[126, 256], [256, 126], [386, 256], [256, 386]] {
        assert_eq!(image.pixel(x, y), [214, 204, 178, 255]);
    }
    for [x, y] in [[256, 256], [116, 256], [0, 0]] {
        assert_eq!(image.pixel(x, y), [38, 62, 58, 255]);
    }
}

#[test]
fn each_of_four_views_has_the_cockpit_of_its_own_seat() {
    let cars = [4, 7, 0, 2];
    let (mut race, mut cockpit) = race_with_seats(&cars);
    for car in cars {
        let at = Placement::new(Vec3::new(10.0 * car as f32, 0.0, 50.0), 0.0);
        race.step(&TickInput::default().with(Command::Place {
            car,
            at,
            speed: 0.0,
        }));
    }
    // Car 7 is put back on every tick, so its throttle gets it nowhere.
    for _ in 0..180 {
        let mut input = TickInput::default();
        input.set_pedals(7, Pedals::drive(1.0, 0.0));
        input.push(Command::Place {
            car: 7,
            at: Placement::new(Vec3::new(70.0, 0.0, 50.0), 0.0),
            speed: 0.0,
        });
        race.step(&input);
        cockpit.tick(&race);
    }
    assert_eq!(
        [0, 1, 2, 3].map(|seat| cockpit.is_stuck(seat)),
        [false, true, false, false]
    );

    let viewports = [[0.0, 0.0], [640.0, 0.0], [0.0, 360.0], [640.0, 360.0]]
        .map(|[x, y]| Rect::new(x, y, 640.0, 360.0));
    let frame = draw(&race, &cockpit, &viewports);
    let maps = maps(&frame);
    assert_eq!(maps.len(), 4);
    for (((_, quads), viewport), car) in maps.into_iter().zip(viewports).zip(cars) {
        assert_eq!(middle_texel(quads), [126.0 + 26.0 * car as f32, 256.0]);
        for [x, y] in quads.iter().flat_map(|quad| quad.corners) {
            assert!(
                (0.0..viewport.width).contains(&(x - viewport.x)),
                "car {car}"
            );
            assert!(
                (0.0..viewport.height).contains(&(y - viewport.y)),
                "car {car}"
            );
        }
    }
}
