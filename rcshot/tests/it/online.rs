//! What the picture and the sound make of an online race: late inputs, retired cars, spectators
//! and a full grid.

use std::collections::HashSet;
use std::sync::Arc;

use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::CarModel;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::draw::{Frame, Geometry, Pass, Textures};
use rccars_physics::{Placement, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::world::{Kind, WorldEvent};
use rccars_sim::{
    Assets, Command, Difficulty, Event, MAX_PLAYERS, Pedals, PlayerSetup, Race, RaceSetup,
    Rollback, Scenes, Seats, TickInput, heading,
};

/// Every input arrives this many ticks late.
const LAG: u32 = 20;

fn setup(track: impl ToString, players: usize) -> RaceSetup {
    let mut setup = RaceSetup::solo(track, PlayerSetup::default());
    setup.players.resize(players, PlayerSetup::default());
    setup
}

fn load(install: &Install, setup: &RaceSetup) -> Race {
    Race::load(install, setup, &mut Warnings::new()).unwrap()
}

fn seat(race: &Race, car: usize) -> Seats {
    Seats::new(race, &[car]).unwrap()
}

fn presenter(install: &Install, race: &Race) -> Presenter {
    let scenes = race.assets().read_scenes(install).unwrap();
    let textures = Textures::new(install, "");
    let warnings = &mut Warnings::new();
    Presenter::load_with(install, &scenes, race, &seat(race, 0), textures, warnings)
}

fn sound(install: &Install, race: &Race) -> RaceSound {
    let scenes = race.assets().read_scenes(install).unwrap();
    let warnings = &mut Warnings::new();
    let bank = Bank::open(install, warnings);
    RaceSound::load_with(&bank, &scenes, race, &seat(race, 0), warnings)
}

fn draw(presenter: &mut Presenter, race: &Race) -> Frame {
    let mut frame = Frame::default();
    frame.begin([800, 600]);
    presenter.draw(race, 1.0, &mut frame);
    frame
}

fn is_playing(sound: &RaceSound, prefix: &str) -> bool {
    let mut voices = sound.voices().iter();
    voices.any(|voice| voice.clip.name().to_lowercase().starts_with(prefix))
}

/// Puts the second car somewhere in the tenth tick.
fn placing(at: Placement, speed: f32) -> impl Fn(u32) -> TickInput {
    move |tick| match tick {
        10 => TickInput::default().with(Command::Place { car: 1, at, speed }),
        _ => TickInput::default(),
    }
}

/// Shows `ticks` of a race whose every guess is wrong, so that each tick runs many times.
fn play_late(
    race: &Race,
    ticks: u32,
    truth: impl Fn(u32) -> TickInput,
    mut show: impl FnMut(&Race),
) {
    let mut rollback = Rollback::new(race.clone());
    // Nobody drives the last car.
    let mut guess = TickInput::default();
    guess.set_pedals(MAX_PLAYERS - 1, Pedals::PARKED);
    for tick in 1..=ticks {
        if tick > LAG {
            rollback.confirm(&truth(tick - LAG));
        }
        rollback.advance_to(tick, |_| guess.clone());
        show(rollback.race());
    }
}

#[test]
fn a_collision_that_is_learnt_late_is_heard_once_and_whole() {
    let install = rccars_demo::proving_ground();
    let race = load(&install, &setup("beach_1", 2));
    let mut behind = race.cars()[0].start();
    behind.position -= heading(behind.yaw) * 0.8;
    let ram = placing(behind, 4.0);
    // For each tick, the collision's voice if it sounds.
    let hear = |sound: &mut RaceSound, race: &Race| {
        sound.tick(race, None);
        let mut voices = sound.voices().iter();
        let voice = voices.find(|voice| voice.clip.name() == "car_cdt_car");
        voice.map(|voice| voice.id)
    };

    let mut late_sound = sound(&install, &race);
    let mut plain_sound = late_sound.clone();
    let mut late = Vec::new();
    play_late(&race, 120, &ram, |race| {
        late.push(hear(&mut late_sound, race))
    });
    let mut plain_race = race.clone();
    let plain = (1..=120).filter_map(|tick| {
        plain_race.step(&ram(tick));
        hear(&mut plain_sound, &plain_race)
    });

    assert_eq!(
        late.iter().position(Option::is_some),
        Some(9 + LAG as usize)
    );
    assert_eq!(late.iter().flatten().collect::<HashSet<_>>().len(), 1);
    assert_eq!(late.iter().flatten().count(), plain.count());
}

#[test]
fn a_bullet_that_is_learnt_late_leaves_one_hole() {
    let install = rccars_demo::test_install();
    let guard_of = |race: &Race| {
        let mut figures = race.world().figures();
        figures
            .find(|figure| figure.object().kind() == Kind::Guard)
            .cloned()
    };
    let races = install
        .slots()
        .into_iter()
        .map(|track| load(&install, &setup(track, 2)));
    let (guard, race) = races
        .filter_map(|race| Some((guard_of(&race)?, race)))
        .next()
        .expect("some track should have a guard");
    let before_him = guard.position() + heading(guard.yaw()) * 3.0;
    let truth = placing(Placement::new(before_him, 0.0), 0.0);

    // Where the bullets strike when nothing is late.
    let mut plain = race.clone();
    let mut bullets = (1..600).filter_map(|tick| {
        plain.step(&truth(tick));
        plain
            .world()
            .events()
            .iter()
            .find_map(|event| match *event {
                WorldEvent::Bullet { point, .. } => Some((tick, point)),
                _ => None,
            })
    });
    let (_, hole) = bullets.next().expect("the guard should shoot");
    let later = Vec::from_iter(bullets.take_while(|&(tick, _)| tick <= 70));

    let mut presenter = presenter(&install, &race);
    let mut last = race.clone();
    play_late(&race, 70, &truth, |race| {
        presenter.tick(race);
        last.clone_from(race);
    });
    presenter.options.camera = Some(Viewpoint::around(hole, 0.5, 1.0, 1.0));
    let frame = draw(&mut presenter, &last);
    let view = &frame.views()[0];
    let mut corners = Vec::new();
    for draw in view.draws() {
        if let Geometry::Batch {
            indices, material, ..
        } = &draw.geometry
            && material
                .base
                .texture
                .name()
                .eq_ignore_ascii_case("bullet_footprint")
        {
            let indices = &view.indices()[indices.start as usize..indices.end as usize];
            corners.extend(
                indices
                    .iter()
                    .map(|&index| view.vertices()[index as usize].position),
            );
        }
    }
    let is_near = |point: Vec3| (point - hole).norm() < 0.08;
    assert!(!later.iter().any(|&(_, point)| is_near(point)));
    // A hole is two triangles.
    assert_eq!(
        corners
            .into_iter()
            .filter(|&corner| is_near(corner.into()))
            .count(),
        6
    );
}

/// The second player drives on for a second, which begins with a `command`.
fn drive_on(race: &mut Race, command: Command, mut show: impl FnMut(&Race)) {
    for tick in 0..60 {
        let mut input = TickInput::default();
        input.set_pedals(1, Pedals::drive(1.0, 0.0));
        if tick == 0 {
            input.push(command);
        }
        race.step(&input);
        show(race);
    }
}

#[test]
fn a_retired_car_is_see_through_and_silent_until_its_player_is_back() {
    let install = rccars_demo::proving_ground();
    let mut race = load(&install, &setup("beach_1", 2));
    let mut presenter = presenter(&install, &race);
    let mut sound = sound(&install, &race);
    sound.set_seats(&seat(&race, 1));
    for is_retired in [false, true, false] {
        let command = Command::SetRetired {
            player: 1,
            is_retired,
        };
        drive_on(&mut race, command, |race| {
            presenter.tick(race);
            sound.tick(race, None);
        });
        assert_eq!(is_playing(&sound, "motor_"), !is_retired);

        let place = race.cars()[1].car().origin();
        presenter.options.camera = Some(Viewpoint::around(place, 0.5, 1.0, 1.0));
        let frame = draw(&mut presenter, &race);
        let draws = frame.views()[0].draws().iter();
        let parts = draws.filter(|draw| (draw.transform.column(3).xyz() - place).norm() < 1e-3);
        let looks: HashSet<_> = parts.map(|draw| (draw.pass, draw.tint[3] < 1.0)).collect();
        let pass = if is_retired {
            Pass::Translucent
        } else {
            Pass::Cars
        };
        assert_eq!(looks, [(pass, is_retired)].into());
    }
}

#[test]
fn a_spectator_sees_and_hears_the_car_that_was_picked_last() {
    let install = rccars_demo::proving_ground();
    let mut race = load(&install, &setup("beach_1", 2));
    let mut presenter = presenter(&install, &race);
    let mut sound = sound(&install, &race);
    // Only the second car drives, and its engine sounds as an opponent's from the first.
    for car in [0, 1, 0] {
        presenter.set_seats(&race, &seat(&race, car));
        sound.set_seats(&seat(&race, car));
        let at = race.cars()[1].start();
        drive_on(
            &mut race,
            Command::Place {
                car: 1,
                at,
                speed: 0.0,
            },
            |race| {
                presenter.tick(race);
                sound.tick(race, None);
            },
        );
        assert_eq!(is_playing(&sound, "motor_"), car == 1);
        assert_eq!(is_playing(&sound, "motorai"), car == 0);
        let frame = draw(&mut presenter, &race);
        let view = &frame.views()[0];
        assert_eq!(view.camera.eye.coords, race.camera(car, 1.0).eye);
        // A seat's car has a shadow.
        assert!(view.draws().iter().any(|draw| draw.pass == Pass::Spots));
    }
}

#[test]
fn every_player_of_a_full_grid_starts_close_to_the_others_and_clear_of_everything() {
    let install = rccars_demo::test_install();
    let warnings = &mut Warnings::new();
    let mut faults = Vec::new();
    for track in install.slots() {
        let scenes = Scenes::load(&install, &track.to_string()).unwrap();
        let assets = Arc::new(Assets::from_scenes(&install, &scenes, warnings).unwrap());
        for (players, opponents) in [
            (8, None),
            (8, Some(Difficulty::Hard)),
            (4, Some(Difficulty::Hard)),
        ] {
            let mut setup = RaceSetup::new(track);
            setup.players = vec![PlayerSetup::new(CarModel::Hummer); players];
            setup.opponents = opponents;
            let mut race =
                Race::on_track(&install, &scenes, Arc::clone(&assets), &setup, warnings).unwrap();
            let mut note = |fault: String| {
                faults.push(format!(
                    "{track}, {players} players, {opponents:?}: {fault}"
                ))
            };
            while race.clock() == 0.0 {
                race.step(&TickInput::default());
                for event in race.events() {
                    if !matches!(event, Event::Countdown(_) | Event::Go) {
                        note(format!("{event:?}"));
                    }
                }
            }
            let first = race.cars()[0].start().position;
            for (index, racer) in race.cars()[..players].iter().enumerate() {
                let car = racer.car();
                let front = car.body().position() + heading(racer.start().yaw) * 2.0;
                let ahead = assets.track().cast_between(car.body().position(), front);
                for (is_fine, fault) in [
                    ((car.origin() - first).norm() < 3.0, "is far from the first"),
                    (
                        (car.origin() - racer.start().position).xz().norm() < 0.15,
                        "has slid",
                    ),
                    (car.body().up().y > 0.9, "leans"),
                    (!car.body_touches(assets.track()), "touches the track"),
                    (ahead.is_none_or(|hit| hit.normal.y > 0.7), "faces a wall"),
                ] {
                    if !is_fine {
                        note(format!("car {index} {fault}"));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
