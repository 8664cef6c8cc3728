//! Cockpits on an install that has next to no art.

use nalgebra::Point3;
use rccars_formats::text::Language;
use rccars_physics::{Placement, TrackBuilder, Vec3};
use rccars_sim::route::{Route, RoutePoint};
use rccars_sim::{Assets, Command, Mode, Pedals, PlayerSetup, RaceSetup, Scenes, TickInput};

use super::*;
use crate::draw::{Camera, Quad, Rgba, Texture};
use crate::fixture::Files;

/// The z of a wall that stands off the route, around x = -50.
const WALL: f32 = 20.0;

/// Eight players on a square route of 100 m a side, and the cockpits of those in `cars`.
fn race_with_seats(cars: &[usize]) -> (Race, Cockpit) {
    race_with(cars, |_| {})
}

fn race_with(cars: &[usize], change: impl FnOnce(&mut RaceSetup)) -> (Race, Cockpit) {
    let corner = |[x, z]: [f32; 2]| RoutePoint::new("", Vec3::new(x, 0.0, z), true);
    let route = Route::new(
        [[0.0, 0.0], [0.0, 100.0], [100.0, 100.0], [100.0, 0.0]]
            .map(corner)
            .into(),
    );
    let wall = [[-60.0, 0.0], [-40.0, 0.0], [-50.0, 9.0]].map(|[x, y]| Vec3::new(x, y, WALL));
    let assets = Assets::from_parts(
        TrackBuilder::new()
            .plane(200.0, None)
            .triangle(wall, None)
            .build(),
        route,
        Placement::default(),
    );
    let mut setup = RaceSetup::solo("beach_1", PlayerSetup::default());
    setup.players.resize(8, PlayerSetup::default());
    change(&mut setup);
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
fn the_drawing_of_the_route_is_preloaded() {
    let (_, cockpit) = race_with_seats(&[0]);
    let mut frame = Frame::default();
    cockpit.preload(&mut frame);
    let mut textures = frame.texture_preloads().iter();
    assert!(textures.any(|texture| texture.name() == "the route's map"));
}

#[test]
fn places_that_the_original_has_no_picture_for_get_an_english_ending() {
    let letters_at = |place: usize| {
        let (mut race, cockpit) = race_with_seats(&[0]);
        race.step(&TickInput::default());
        let racer = &race.cars()[race.order()[place - 1]];
        let mut canvas = crate::draw::Canvas::default();
        let placement = Screen::new(Rect::new(0.0, 0.0, 800.0, 600.0)).centred();
        let painter = &mut cockpit.kit.painter(&mut canvas, placement);
        cockpit
            .readouts
            .draw_place(painter, &cockpit.layout, &race, racer);
        canvas.quads().len()
    };
    assert_eq!(
        [6, 7, 8].map(letters_at),
        ["6/8", "7th/8", "8th/8"].map(str::len)
    );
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

/// Puts the first cars at these points, as (x, z), and the others far behind.
fn arrange(race: &mut Race, points: &[[f32; 2]]) {
    let mut input = TickInput::default();
    for car in 0..8 {
        let [x, z] = points
            .get(car)
            .copied()
            .unwrap_or([10.0 * car as f32, -50.0]);
        let at = Placement::new(Vec3::new(x, 0.0, z), 0.0);
        input.push(Command::Place {
            car,
            at,
            speed: 0.0,
        });
    }
    race.step(&input);
}

/// The middle across the screen and the alpha of each name's plate, from the first car's camera.
fn tags(race: &Race, cockpit: &Cockpit) -> Vec<(f32, u8)> {
    let view = race.camera(0, 1.0);
    let mut frame = Frame::default();
    frame.begin([800, 600]);
    frame.add_view(Camera::new(view.eye.into(), view.forward), frame.area());
    cockpit.draw(race, 1.0, &mut frame);
    let quads = frame.canvas.quads().iter();
    let plates = quads.filter(|quad| quad.colours[0][..3] == [10, 16, 34]);
    // A plate is nine quads, of which the fifth is its middle.
    let middle = |quad: &Quad| (quad.corners[0][0] + quad.corners[2][0]) / 2.0;
    let middles = plates.skip(4).step_by(9);
    middles
        .map(|quad| (middle(quad).round(), quad.colours[0][3]))
        .collect()
}

#[test]
fn name_tags_stand_over_the_cars_ahead_fade_with_distance_and_do_not_pile_up() {
    let (mut race, mut cockpit) = race_with_seats(&[0]);
    arrange(&mut race, &[[0.0, 0.0], [0.0, 10.0]]);
    assert_eq!(tags(&race, &cockpit), []);
    cockpit.switches.name_tags = true;
    assert_eq!(tags(&race, &cockpit), [(400.0, 170)]);

    arrange(&mut race, &[[0.0, 0.0], [0.0, 11.0], [0.0, 10.0]]);
    assert_eq!(tags(&race, &cockpit), [(400.0, 170)]);

    arrange(
        &mut race,
        &[[0.0, 0.0], [10.0, 30.0], [-3.0, 10.0], [0.0, 45.0]],
    );
    let [near, far] = tags(&race, &cockpit)[..] else {
        panic!("there are not two tags")
    };
    assert!(near.0 > 500.0, "{near:?}");
    assert!(far.0 < 300.0, "{far:?}");
    assert!((70..100).contains(&far.1), "{far:?}");
}

#[test]
fn the_track_hides_a_name_tag() {
    let (mut race, mut cockpit) = race_with_seats(&[0]);
    cockpit.switches.name_tags = true;
    for (z, count) in [(WALL + 5.0, 0), (WALL - 2.0, 1)] {
        arrange(&mut race, &[[-50.0, WALL - 5.0], [-50.0, z]]);
        for _ in 0..13 {
            cockpit.tick(&race);
        }
        assert_eq!(tags(&race, &cockpit).len(), count);
    }
}

#[test]
fn the_results_can_be_switched_off_and_show_a_face_for_any_car() {
    let (mut race, mut cockpit) = race_with_seats(&[0]);
    race.step(&TickInput::default().with(Command::EndRace));
    while race.phase() != Phase::Results {
        race.step(&TickInput::default());
    }
    let face = Picture::whole(Texture::solid([1, 2, 3, 255]));
    cockpit.set_car_face(6, Some(face.clone()));
    let screen = [Rect::new(0.0, 0.0, 1280.0, 720.0)];
    let frame = draw(&race, &cockpit, &screen);
    let textures = frame.canvas.runs().iter().flat_map(|run| &run.texture);
    let faces = textures.filter(|texture| Arc::ptr_eq(texture, &face.texture));
    assert_eq!(faces.count(), 1);
    cockpit.switches.results = false;
    assert!(draw(&race, &cockpit, &screen).canvas.quads().is_empty());
}

const SCREEN: [Rect; 1] = [Rect::new(0.0, 0.0, 1280.0, 720.0)];
const HALVES: [Rect; 2] = [
    Rect::new(0.0, 0.0, 1280.0, 352.0),
    Rect::new(0.0, 368.0, 1280.0, 352.0),
];

/// What the quads of this colour cover, if there are any.
fn area_of(frame: &Frame, colour: Rgba) -> Option<Rect> {
    let quads = frame
        .canvas
        .quads()
        .iter()
        .filter(|quad| quad.colours[0] == colour);
    margins::bounds(quads.flat_map(|quad| quad.corners))
}

/// Whether the letters of `words` are drawn one after another in the large font.
fn says(cockpit: &Cockpit, frame: &Frame, words: &str) -> bool {
    let mut sample = Frame::default();
    let placement = Screen::new(SCREEN[0]).centred();
    let style = crate::ui::Style::new(crate::ui::Face::Large);
    cockpit
        .kit
        .painter(&mut sample.canvas, placement)
        .text(words, [0.0; 2], style);
    let letters = |frame: &Frame| Vec::from_iter(frame.canvas.quads().iter().map(|quad| quad.uvs));
    let wanted = letters(&sample);
    letters(frame)
        .windows(wanted.len())
        .any(|found| found == wanted)
}

/// Waits for `ticks`, of which the last has `car` pass its next checkpoint.
fn pass_after(race: &mut Race, cockpit: &mut Cockpit, car: usize, ticks: u32) {
    let at = race
        .route()
        .unwrap()
        .checkpoint(race.cars()[car].course().target())
        .position;
    for tick in 1..=ticks {
        let mut input = TickInput::default();
        if tick == ticks {
            input.push(Command::Place {
                car,
                at: Placement::new(at, 0.0),
                speed: 0.0,
            });
        }
        race.step(&input);
        cockpit.tick(race);
    }
}

#[test]
fn a_split_is_green_with_a_minus_or_red_with_a_plus_and_then_goes() {
    let (mut race, mut cockpit) = race_with(&[0], |setup| setup.players.truncate(1));
    let pills = |frame: &Frame| {
        [palette::FASTER, palette::SLOWER].map(|colour| area_of(frame, colour).is_some())
    };
    for _ in 0..4 {
        pass_after(&mut race, &mut cockpit, 0, 60);
        assert_eq!(pills(&draw(&race, &cockpit, &SCREEN)), [false; 2]);
    }
    pass_after(&mut race, &mut cockpit, 0, 30);
    let frame = draw(&race, &cockpit, &SCREEN);
    assert_eq!(pills(&frame), [true, false]);
    for words in ["-0.50", "Best0:04.00", "Lap0:00.50"] {
        assert!(says(&cockpit, &frame, words), "{words}");
    }
    pass_after(&mut race, &mut cockpit, 0, 105);
    let frame = draw(&race, &cockpit, &SCREEN);
    assert_eq!(pills(&frame), [false, true]);
    assert!(says(&cockpit, &frame, "+0.25"));
    for _ in 0..180 {
        race.step(&TickInput::default());
    }
    assert!(!says(&cockpit, &draw(&race, &cockpit, &SCREEN), "+0.25"));
}

#[test]
fn the_field_the_gaps_and_the_next_medal_are_shown() {
    let (mut race, mut cockpit) = race_with(&[1], |setup| {
        setup.players.truncate(3);
        setup.players[0].name = "Ann".into();
    });
    pass_after(&mut race, &mut cockpit, 0, 60);
    pass_after(&mut race, &mut cockpit, 0, 30);
    pass_after(&mut race, &mut cockpit, 1, 60);
    cockpit.set_medal_target(0, Some((Medal::Silver, 31.2)));
    let frame = draw(&race, &cockpit, &SCREEN);
    for words in ["2/3", "1Ann-1.5", "Silver0:31.20"] {
        assert!(says(&cockpit, &frame, words), "{words}");
    }
    cockpit.switches.times = false;
    assert_eq!(
        area_of(&draw(&race, &cockpit, &SCREEN), palette::PANEL),
        None
    );
}

#[test]
fn a_mirrored_race_flips_the_map_and_the_arrow() {
    let [plain, mirrored] = [false, true].map(|is_mirrored| {
        let (mut race, mut cockpit) = race_with(&[0], |setup| setup.is_mirrored = is_mirrored);
        // With its nose along +X, the car has the way on to its right.
        let at = Placement::new(Vec3::new(0.0, 0.0, 50.0), 1.5);
        race.step(&TickInput::default().with(Command::Place {
            car: 0,
            at,
            speed: 0.0,
        }));
        cockpit.tick(&race);
        let frame = draw(&race, &cockpit, &SCREEN);
        let strip = maps(&frame)[0].1[8];
        let texels_per_pixel =
            (strip.uvs[1][0] - strip.uvs[0][0]) / (strip.corners[1][0] - strip.corners[0][0]);
        [texels_per_pixel, cockpit.seats[0].arrow.angle]
    });
    assert!(plain[0] > 0.0);
    assert!(plain[1] < 0.0);
    assert_eq!(mirrored, plain.map(|value| -value));
}

#[test]
fn on_a_split_screen_the_winner_is_told_and_the_other_counts_down() {
    let (mut race, mut cockpit) = race_with(&[0, 1], |setup| {
        setup.players.truncate(2);
        setup.players[1].name = "Bo".into();
        setup.laps = 1;
        setup.finish_wait = Some(20);
    });
    for _ in 0..4 {
        pass_after(&mut race, &mut cockpit, 1, 10);
    }
    pass_after(&mut race, &mut cockpit, 0, 90);
    let frame = draw(&race, &cockpit, &HALVES);
    for words in ["You win!", "Bo wins!", "Race ends in 19 s"] {
        assert!(says(&cockpit, &frame, words), "{words}");
    }
    cockpit.switches.watching = true;
    assert!(!says(&cockpit, &draw(&race, &cockpit, &HALVES), "You win!"));

    while race.phase() != Phase::Results {
        race.step(&TickInput::default());
    }
    cockpit.set_awards(vec![Award {
        medal: Some(Medal::Gold),
        words: "Gold medal".into(),
    }]);
    let frame = draw(&race, &cockpit, &HALVES);
    for words in ["Bo wins!", "Gold medal", "Out of time"] {
        assert!(says(&cockpit, &frame, words), "{words}");
    }
}

#[test]
fn the_bar_marks_the_share_of_the_race_or_of_the_winning_lead() {
    for (mode, shares) in [
        (Mode::Quick, [0.025, 0.075]),
        (Mode::Gap { metres: 200 }, [0.35, 0.65]),
    ] {
        let (mut race, _) = race_with(&[0, 1], |setup| setup.mode = mode);
        arrange(&mut race, &[[0.0, 30.0], [0.0, 90.0]]);
        for (car, share) in shares.into_iter().enumerate() {
            assert!(
                (split::share_done(&race, car) - share).abs() < 0.001,
                "{mode:?}"
            );
        }
    }
}

#[test]
fn three_players_share_one_map_in_the_free_quarter() {
    let (race, cockpit) = race_with_seats(&[0, 1, 2]);
    let viewports =
        [[0.0, 0.0], [640.0, 0.0], [0.0, 360.0]].map(|[x, y]| Rect::new(x, y, 640.0, 360.0));
    let frame = draw(&race, &cockpit, &viewports);
    let [(_, quads)] = maps(&frame)[..] else {
        panic!("there is not one map")
    };
    assert_eq!(middle_texel(quads), [256.0; 2]);
    let area = margins::bounds(quads.iter().flat_map(|quad| quad.corners)).unwrap();
    assert!(area.x > 640.0);
    assert!(area.y > 360.0);
    assert!(says(&cockpit, &frame, "Player 8"));
}

#[test]
fn two_players_have_the_positions_of_the_original() {
    let (_, cockpit) = race_with_seats(&[0, 1]);
    let on_screen = [(0, 0.0), (1, 306.25)].map(|(seat, top)| {
        let layout = cockpit.layout.of(Portion::of(seat, 2));
        [
            layout.place[1],
            layout.lap_time_top,
            layout.map[1],
            layout.message_y,
        ]
        .map(|y| y + top)
    });
    assert_eq!(
        on_screen,
        [[-26.0, 2.0, 79.0, 61.0], [303.0, 318.0, 401.0, 380.0]]
    );
}
