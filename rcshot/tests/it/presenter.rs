//! What a `Presenter` puts into a frame on a whole install. No GPU is involved.

mod traffic;
mod wheels;

use nalgebra::Point3;
use rccars_formats::catalog::CarModel;
use rccars_formats::slider::Sliders;
use rccars_formats::{AssetPath, Edition, Install, MemorySource, Warnings};
use rccars_fx::draw::{Draw, Frame, Geometry, Level, Pass, Rect, Shading, View};
use rccars_fx::{Outfit, Presenter, Showroom};
use rccars_physics::{Bounds, Placement, Upgrades, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::driver::{RacingDriver, Skill};
use rccars_sim::world::{Figure, Kind, WorldEvent};
use rccars_sim::{
    Command, Difficulty, Pedals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput, heading,
};

const SCREEN: [u32; 2] = [1280, 720];

/// A race and its pictures.
struct Show {
    race: Race,
    presenter: Presenter,
    frame: Frame,
    warnings: Warnings,
}

impl Show {
    fn new(install: &Install, race: Race) -> Self {
        let mut warnings = Warnings::new();
        let presenter = Presenter::load(install, &race, "", &mut warnings);
        Self {
            race,
            presenter,
            frame: Frame::default(),
            warnings,
        }
    }

    fn of(install: &Install, setup: &RaceSetup) -> Self {
        Self::new(
            install,
            Race::load(install, setup, &mut Warnings::new()).unwrap(),
        )
    }

    fn alone(model: CarModel) -> Self {
        let install = rccars_demo::test_install();
        Self::of(
            &install,
            &RaceSetup::solo(install.slots()[0], PlayerSetup::new(model)),
        )
    }

    /// On the first track where a figure passes `test`.
    fn with(test: impl Fn(&Figure) -> bool) -> Self {
        let install = rccars_demo::test_install();
        let load = |track| {
            Race::load(
                &install,
                &RaceSetup::solo(track, PlayerSetup::new(CarModel::Overkill)),
                &mut Warnings::new(),
            )
            .unwrap()
        };
        let race = install
            .slots()
            .into_iter()
            .map(load)
            .find(|race| race.world().figures().any(&test));
        Self::new(
            &install,
            race.expect("some track should have such a figure"),
        )
    }

    fn step(&mut self, input: &TickInput) {
        self.race.step(input);
        self.presenter.tick(&self.race);
    }

    /// Parks until `find` picks an event of the world.
    fn wait_for<T>(&mut self, seconds: u32, find: impl Fn(&WorldEvent) -> Option<T>) -> Option<T> {
        (0..seconds * TICKS_PER_SECOND).find_map(|_| {
            self.step(&TickInput::new(Pedals::PARKED));
            self.race.world().events().iter().find_map(&find)
        })
    }

    /// Drives off until there are particles by the car, and tells where that is.
    fn drive_until_it_smokes(&mut self) -> Vec3 {
        let found = (0..3 * TICKS_PER_SECOND).find_map(|tick| {
            self.step(&TickInput::new(Pedals::drive(1.0, 0.0)));
            let place = self.race.cars()[0].car().origin();
            (tick > TICKS_PER_SECOND && has_particles_near(self.look_at(place, 2.0), place))
                .then_some(place)
        });
        found.expect("a car under throttle should smoke")
    }

    fn place(&mut self, point: Vec3) {
        self.step(&TickInput::new(Pedals::PARKED).with(Command::Place {
            car: 0,
            at: Placement::new(point, 0.0),
            speed: 0.0,
        }));
    }

    fn look_at(&mut self, target: Vec3, distance: f32) -> &View {
        self.presenter.options.camera = Some(Viewpoint::around(target, 0.5, distance, distance));
        self.draw(1.0)
    }

    fn draw(&mut self, blend: f32) -> &View {
        self.frame.begin(SCREEN);
        self.presenter.draw(&self.race, blend, &mut self.frame);
        &self.frame.views()[0]
    }
}

fn full_field(install: &Install, track: impl ToString) -> Show {
    let mut setup = RaceSetup::new(track);
    setup.opponents = Some(Difficulty::Hard);
    setup.countdown = false;
    Show::of(install, &setup)
}

fn texture_of(draw: &Draw) -> String {
    match &draw.geometry {
        Geometry::Mesh { material, .. } | Geometry::Batch { material, .. } => {
            material.base.texture.name().to_ascii_lowercase()
        }
        _ => String::new(),
    }
}

fn has_particles_near(view: &View, point: Vec3) -> bool {
    view.sprites()
        .iter()
        .any(|sprite| (Vec3::from(sprite.centre) - point).norm() < 0.6)
}

fn reflects(draw: &Draw) -> bool {
    let Geometry::Mesh { material, .. } = &draw.geometry else {
        return false;
    };
    draw.reflection > 0.0
        && matches!(
            material.shading,
            Shading::Model {
                environment: Some(_),
                ..
            }
        )
}

fn shows(view: &View, texture: &str) -> bool {
    view.draws().iter().any(|draw| texture_of(draw) == texture)
}

/// The corners of a drawn mesh in the world, as a renderer would pose them.
fn corners(view: &View, draw: &Draw) -> Vec<Vec3> {
    let Geometry::Mesh { mesh, indices, .. } = &draw.geometry else {
        return Vec::new();
    };
    let mesh = mesh.data().unwrap();
    let pose = |&index: &u32| {
        let vertex = mesh.vertices[index as usize];
        let rest = Point3::from(vertex.position);
        let posed = draw.bones.map_or(rest.coords, |bones| {
            let by_bone = |(bone, weight): (u16, f32)| {
                view.bones()[bones.first as usize + usize::from(bone)]
                    .transform_point(&rest)
                    .coords
                    * weight
            };
            vertex
                .bones
                .into_iter()
                .zip(vertex.weights.map(|weight| f32::from(weight) / 255.0))
                .map(by_bone)
                .sum()
        });
        draw.transform.transform_point(&posed.into()).coords
    };
    mesh.indices[indices.start as usize..indices.end as usize]
        .iter()
        .map(pose)
        .collect()
}

fn is_finite(view: &View) -> bool {
    let vertices = view
        .vertices()
        .iter()
        .flat_map(|vertex| vertex.position.into_iter().chain(vertex.uv));
    let sprites = view
        .sprites()
        .iter()
        .flat_map(|sprite| sprite.centre.into_iter().chain([sprite.angle]));
    vertices
        .chain(sprites)
        .chain(view.bones().iter().flatten().copied())
        .all(f32::is_finite)
}

#[test]
fn a_six_car_race_takes_at_most_200_draws_and_allocates_nothing_on_every_track() {
    let install = rccars_demo::test_install();
    for track in install.slots() {
        let mut frame = Frame::default();
        // The first run grows the frame's lists, and the second is the same race again.
        for is_warm in [false, true] {
            let mut show = Show {
                frame,
                ..full_field(&install, track)
            };
            assert!(
                show.warnings.is_empty() || install.edition() != Edition::Generated,
                "{track}: {:?}",
                show.warnings
            );
            let mut driver = RacingDriver::for_race(&show.race, Skill::EXPERT).unwrap();
            for tick in 0..25 * TICKS_PER_SECOND {
                show.race.step(&TickInput::new(driver.drive(&show.race, 0)));
                let allocations = allocation_counter::measure(|| {
                    show.presenter.tick(&show.race);
                    if tick % 10 == 0 {
                        let view = show.draw(0.4);
                        assert!(
                            view.draws().len() <= 200,
                            "{track}, tick {tick}: {} draws",
                            view.draws().len()
                        );
                        assert!(
                            is_finite(view),
                            "{track}, tick {tick}: {} draws",
                            view.draws().len()
                        );
                    }
                });
                assert!(
                    !is_warm || allocations.count_total == 0,
                    "{track}, tick {tick}"
                );
            }
            frame = show.frame;
        }
    }
}

#[test]
fn the_demos_cars_and_effects_load_without_warnings() {
    let install = rccars_demo::proving_ground();
    let mut warnings = full_field(&install, "beach_1").warnings;
    let mut showroom = Showroom::load(&install, &mut warnings).unwrap();
    for (model, level) in CarModel::ALL.into_iter().zip(1..) {
        showroom.draw(
            &mut Frame::default(),
            Rect::UNIT,
            Outfit::new(model, level, Upgrades::all(level)),
            0.0,
            &mut warnings,
        );
    }
    assert_eq!(warnings.iter().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn new_parts_show_at_once() {
    let mut show = Show::alone(CarModel::Buggy);
    assert!(shows(show.draw(1.0), "tire2_1"));
    show.step(&TickInput::default().with(Command::SetUpgrades {
        player: 0,
        upgrades: Upgrades::all(2),
    }));
    let view = show.draw(1.0);
    assert!(shows(view, "tire2_3"));
    assert!(!shows(view, "tire2_1"));
}

#[test]
fn each_of_two_players_has_a_view_and_a_shadow() {
    let install = rccars_demo::test_install();
    let mut setup = RaceSetup::solo(install.slots()[0], PlayerSetup::new(CarModel::Overkill));
    setup.players.push(PlayerSetup::new(CarModel::Hummer));
    let mut show = Show::of(&install, &setup);
    show.draw(1.0);
    for (player, shadow) in ["shadows2", "shadows1"].into_iter().enumerate() {
        let view = &show.frame.views()[player];
        assert_eq!(view.camera.eye.coords, show.race.camera(player, 1.0).eye);
        assert!(shows(view, shadow));
        assert!(view.viewport.y == [0.0, 368.0][player]);
    }
}

#[test]
fn the_lowest_quality_leaves_out_spots_particles_and_reflections() {
    let mut show = Show::alone(CarModel::Overkill);
    show.drive_until_it_smokes();
    for (level, is_shown) in [(Level::Medium, true), (Level::Low, false)] {
        let quality = &mut show.presenter.options.quality;
        quality.scene = level;
        quality.effects = level;
        let draws = show.draw(1.0).draws();
        assert_eq!(
            [Pass::Spots, Pass::Particles].map(|pass| draws.iter().any(|draw| draw.pass == pass)),
            [is_shown; 2]
        );
        assert_eq!(draws.iter().any(reflects), is_shown);
    }
}

#[test]
fn a_guard_stands_on_his_feet_and_his_bullets_leave_holes_until_a_restart() {
    let is_guard = |figure: &Figure| figure.object().kind() == Kind::Guard;
    let mut show = Show::with(is_guard);
    let guard = show
        .race
        .world()
        .figures()
        .find(|figure| is_guard(figure))
        .unwrap()
        .clone();
    show.place(guard.position() + heading(guard.yaw()) * 3.0);
    let hole = show.wait_for(10, |event| {
        if let WorldEvent::Bullet { point, .. } = *event {
            Some(point)
        } else {
            None
        }
    });
    assert!(shows(show.look_at(hole.unwrap(), 1.0), "bullet_footprint"));

    let view = show.look_at(guard.position(), 4.0);
    let is_his = |draw: &&Draw| {
        draw.pass == Pass::Objects
            && (draw.transform.column(3).xyz() - guard.position()).norm() < 0.01
    };
    let body = Bounds::of(
        view.draws()
            .iter()
            .filter(is_his)
            .flat_map(|draw| corners(view, draw)),
    );
    assert!((body.min.y - guard.position().y).abs() < 0.2, "{body:?}");
    assert!((1.4..2.2).contains(&body.size().y), "{body:?}");

    show.step(&TickInput::default().with(Command::Restart));
    assert!(!shows(show.look_at(hole.unwrap(), 1.0), "bullet_footprint"));
}

#[test]
fn a_walker_leaves_footprints() {
    let mut show = Show::with(|figure| figure.object().kind() == Kind::Person);
    let print = show.wait_for(120, |event| {
        if let WorldEvent::Footprint(print) = event {
            Some(print.centre)
        } else {
            None
        }
    });
    assert!(shows(show.look_at(print.unwrap(), 1.0), "sole_footprint"));
}

#[test]
fn a_missing_picture_or_setting_is_one_warning() {
    let install = rccars_demo::test_install();
    let track = install.slots()[0];
    let usual = full_field(&install, track).warnings;
    for name in [
        "dust",
        "shadows2",
        "cubemap_racer",
        "tire3_1",
        "car_dustx",
        "carLight",
        "eg_int",
    ] {
        let is_it = |path: &&AssetPath| {
            path.as_str().rsplit_once('.').is_some_and(|(stem, _)| {
                stem.to_lowercase()
                    .ends_with(&format!("/{}", name.to_lowercase()))
            })
        };
        let lacking = install
            .files()
            .filter(is_it)
            .fold(install.clone(), |install, path| {
                install.without(path.as_str())
            });
        let mut show = full_field(&lacking, track);
        let new: Vec<_> = show
            .warnings
            .iter()
            .filter(|warning| !usual.iter().any(|known| known == *warning))
            .collect();
        assert!(new.len() == 1, "{name}: {new:?}");
        assert!(new[0].contains(name), "{name}: {new:?}");
        assert!(
            show.draw(1.0)
                .draws()
                .iter()
                .any(|draw| draw.pass == Pass::Cars)
        );
    }
}

#[test]
fn absurd_sliders_cause_no_panic_and_no_flood_of_particles() {
    let install = rccars_demo::test_install();
    let race = full_field(&install, install.slots()[0]).race;
    for raw in [i32::MIN, -1, 0, i32::MAX] {
        let mut files = MemorySource::new();
        for path in install.list("Settings") {
            let group = path.as_str()["Settings/".len()..]
                .rsplit_once('.')
                .unwrap()
                .0;
            let mut sliders = Sliders::load(&install, group).unwrap().unwrap();
            for slider in sliders
                .keys
                .iter_mut()
                .filter_map(|key| key.slider.as_mut())
            {
                slider.raw = raw;
            }
            files
                .insert(&format!("Settings/{group}.ini"), sliders.to_text().unwrap())
                .unwrap();
        }
        let mut show = Show::new(&install.clone().with_source(files), race.clone());
        let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
        for _ in 0..5 * TICKS_PER_SECOND {
            let pedals = driver.drive(&show.race, 0);
            show.step(&TickInput::new(pedals));
        }
        let view = show.draw(0.5);
        assert!(is_finite(view), "{raw}");
        assert!(view.sprites().len() < 20_000, "{raw}");
    }
}

#[test]
fn the_showroom_fits_every_car_into_its_viewport() {
    let install = rccars_demo::test_install();
    let mut warnings = Warnings::new();
    let mut frame = Frame::default();
    let mut showroom = Showroom::load(&install, &mut warnings).unwrap();
    let turntable = Rect::new(100.0, 50.0, 600.0, 400.0);
    for (model, turn) in CarModel::ALL
        .into_iter()
        .flat_map(|model| [0.0, 0.9, 1.6].map(|turn| (model, turn)))
    {
        frame.begin(SCREEN);
        showroom.draw(
            &mut frame,
            turntable,
            Outfit::new(model, 1, Upgrades::all(3)),
            turn,
            &mut warnings,
        );
        let view = &frame.insets()[0].view;
        assert!(shows(view, &format!("car_askin{}2", model.number())));
        for corner in view.draws().iter().flat_map(|draw| corners(view, draw)) {
            let [x, y] = view.project(&corner.into()).unwrap();
            assert!((100.0..700.0).contains(&x), "{model} at {turn}: {x}, {y}");
            assert!((50.0..450.0).contains(&y), "{model} at {turn}: {x}, {y}");
        }
    }
}

#[test]
fn effects_end_when_a_replay_jumps_to_another_moment() {
    let mut show = Show::alone(CarModel::Overkill);
    let start = show.race.clone();
    let driven_to = show.drive_until_it_smokes();
    show.race = start;
    show.step(&TickInput::new(Pedals::PARKED));
    assert!(!has_particles_near(show.look_at(driven_to, 2.0), driven_to));
}
