//! A car that a mod adds, from its glTF file to its records.

use rccars_formats::Warnings;
use rccars_formats::catalog::{CarId, CarName, TrackSlot};
use rccars_physics::{
    Car, Input as Controls, KMH, Placement, Role, Steering, Surface, TrackBuilder,
};
use rccars_sim::replay::{Fidelity, Playback};
use rccars_sim::{GhostKind, Mode as RaceMode, PlayerSetup, RaceSetup, TICK};
use winit::keyboard::KeyCode::ArrowRight;

use super::*;

const BOX_CAR: &[u8] = include_bytes!("../../../../rccars-build/samples/box_car.gltf");

fn van() -> CarName {
    CarName::new("van").unwrap()
}

fn van_mod(toml: &str) -> TempDir {
    testing::folder_with(&[
        ("cars/van.gltf", BOX_CAR),
        ("cars/van.toml", toml.as_bytes()),
    ])
}

/// The game on the proving ground, whose laps are short.
fn yard_with(mods: &[&TempDir]) -> Content {
    let folders: Vec<_> = mods.iter().map(|folder| folder.path().to_owned()).collect();
    Content::with_mods(
        rccars_demo::proving_ground(),
        &folders,
        Default::default(),
        None,
    )
    .unwrap()
}

fn solo_race(content: &Content, car: CarId) -> Race {
    let mut setup = RaceSetup::solo(TrackSlot::FIRST, PlayerSetup::of(car));
    setup.objects = false;
    Race::load(&content.install, &setup, &mut Warnings::new()).unwrap()
}

#[test]
fn a_tuned_car_measures_as_stated_on_every_chassis() {
    let plane = TrackBuilder::new()
        .plane(500.0, Some(Surface::Asphalt))
        .build();
    for chassis in CarModel::ALL {
        let folder = van_mod(&format!(
            "based_on = '{chassis}'\ntop_speed_kmh = 50\nseconds_to_20_kmh = 1.2\ngrip_g = 1.4"
        ));
        let race = solo_race(&testing::modded(&[&folder]), van().into());
        assert_eq!(race.cars()[0].model(), chassis);
        let mut car = Car::new(race.cars()[0].car().params().clone(), Role::Player);
        car.place(&plane, Placement::default());
        car.settle(&plane);
        let mut drive = |input: Controls, ticks| -> Vec<_> {
            let tick = |_| {
                car.step(&plane, &input, TICK);
                car.velocity()
            };
            (0..ticks).map(tick).collect()
        };
        let straight = drive(Controls::FORWARD, 600);
        let slow_ticks = straight.partition_point(|velocity| velocity.norm() * KMH < 20.0);
        let turn = drive(Controls::FORWARD.steered(Steering::Original(1.0)), 240);
        let sideways: f32 = turn[179..]
            .windows(2)
            .map(|pair| pair[0].normalize().cross(&pair[1]).y)
            .sum();
        for (found, stated) in [
            (straight[599].norm() * KMH, 50.0),
            ((slow_ticks + 1) as f32 * TICK, 1.2),
            (sideways / rccars_physics::GRAVITY, 1.4),
        ] {
            assert!(
                (found / stated - 1.0).abs() < 0.05,
                "{chassis}: {found} for {stated}"
            );
        }
    }
}

#[test]
fn installing_it_changes_no_other_race_and_starts_no_other_career() {
    let [slow, fast] = ["", "top_speed_kmh = 50"].map(van_mod);
    let digest = |mods: &[&TempDir], car| solo_race(&yard_with(mods), car).digest();
    assert_eq!(
        digest(&[&fast], CarId::default()),
        digest(&[], CarId::default())
    );
    assert_ne!(
        digest(&[&fast], van().into()),
        digest(&[&slow], van().into())
    );
    let user = tempfile::tempdir().unwrap();
    let folder = |mods| testing::state_with(yard_with(mods), &user).saves.folder;
    assert_eq!(folder(&[&fast]), folder(&[]));
}

#[test]
fn it_is_raced_from_the_menu_and_its_record_choice_and_replay_outlast_its_mod() {
    let folder = van_mod("title = 'The Van'\nbased_on = 'buggy'");
    let track = TrackSlot::FIRST.into();
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), yard_with(&[&folder]), "");
    play.game.state.profile_mut().choice.laps = 1;
    play.tap(&[
        Enter,
        ArrowDown,
        ArrowDown,
        KeyCode::ArrowLeft,
        ArrowUp,
        ArrowUp,
    ]);
    let state = &play.game.state;
    assert_eq!(
        state.content.car_name(state.car(RaceMode::Quick)),
        "The Van"
    );
    assert_eq!(
        state.race(RaceMode::Championship).unwrap().players[0].added,
        None
    );
    play.tap(&[Enter]);
    assert_eq!(play.race().cars()[0].id(), van().into());
    play.drive_until(|race| race.phase() == Phase::Finished);
    let time = play.race().cars()[0].course().finish_time().unwrap();

    let mut play = play.start_again(yard_with(&[]), "");
    assert_eq!(play.game.state.car(RaceMode::Quick), CarId::default());
    let replay =
        Replay::from_bytes(&std::fs::read(play.game.state.saves.last_replay()).unwrap()).unwrap();
    for (mods, fidelity, car) in [
        (&[&folder][..], Fidelity::Simulated, van().into()),
        (&[], Fidelity::MissingCar, CarId::from(CarModel::Buggy)),
        (
            &[&van_mod("grip_g = 99")],
            Fidelity::MissingCar,
            CarModel::Buggy.into(),
        ),
    ] {
        let mut playback = Playback::load(
            &yard_with(mods).install,
            replay.clone(),
            &mut Warnings::new(),
        )
        .unwrap();
        playback.seek(u32::MAX);
        let racer = &playback.race().cars()[0];
        assert_eq!((playback.fidelity(), racer.id()), (fidelity, car));
        assert_eq!(racer.course().finish_time(), Some(time));
    }

    play.game.state.profile_mut().cash += 1;
    let play = play.start_again(yard_with(&[&folder]), "");
    let profile = play.game.state.profile();
    assert_eq!(play.game.state.car(RaceMode::Quick), van().into());
    let records = |play: &Play| {
        Some(crate::store::records_name(
            play.game.state.content.rules.added_car(van())?,
        ))
    };
    assert!(
        (profile
            .record_in(records(&play), &track, RecordKind::Race(1))
            .unwrap()
            .value
            - time)
            .abs()
            < 0.001
    );
    assert!(profile.tracks[&track].best.is_empty());

    // A new title keeps the time, another tuning has its own, and the first one's comes back with it.
    let mut play = play;
    for (toml, has_time) in [
        ("based_on = 'buggy'\ngrip_g = 2", false),
        ("", false),
        ("based_on = 'buggy'", true),
    ] {
        let folder = van_mod(toml);
        play.game.state.profile_mut().cash += 1;
        play = play.start_again(yard_with(&[&folder]), "");
        let record = play
            .game
            .state
            .profile()
            .record_in(records(&play), &track, RecordKind::Lap);
        assert_eq!(record.is_some(), has_time, "{toml}");
    }
}

#[test]
fn its_ghost_is_its_own() {
    let folder = van_mod("");
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), yard_with(&[&folder]), "");
    let ghosts_of = |play: &mut Play, car: CarId| {
        play.game.state.profile_mut().choice.set_car(car);
        let setup = play
            .game
            .state
            .race(RaceMode::Ghost(GhostKind::PerModel))
            .unwrap();
        play.game.load(LoadPlan::Race(setup));
        play.finish_loading();
        Vec::from_iter(play.race().ghosts().map(rccars_sim::Ghost::car))
    };
    assert_eq!(ghosts_of(&mut play, van().into()), []);
    play.drive_until(|race| race.ghosts().next().is_some());
    let mut play = play.start_again(yard_with(&[&folder]), "");
    assert_eq!(ghosts_of(&mut play, CarModel::Overkill.into()), []);
    assert_eq!(ghosts_of(&mut play, van().into()), [van().into()]);
    assert_eq!(play.race().cars()[1].id(), van().into());

    let retuned = van_mod("top_speed_kmh = 15");
    let mut play = play.start_again(yard_with(&[&retuned]), "");
    assert_eq!(ghosts_of(&mut play, van().into()), []);
}

#[test]
fn two_players_and_the_command_line_take_it() {
    let folder = van_mod("");
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), yard_with(&[&folder]), "");
    play.tap(&[ArrowDown, ArrowDown, ArrowDown, Enter]);
    play.use_by_keys(
        "Player 1",
        &[Enter, ArrowRight, ArrowRight, ArrowRight, Escape],
    );
    play.choose("Race");
    let cars: Vec<_> = play.race().cars().iter().map(|car| car.id()).collect();
    assert_eq!(cars, [van().into(), CarId::default()]);

    let mut play = play.start_again(yard_with(&[&folder]), "--car Van");
    assert_eq!(play.race().cars()[0].id(), van().into());
    play.tap(&[KeyCode::Digit2]);
    assert_eq!(play.race().cars()[0].id(), CarModel::Buggy.into());
    let setup = RaceSetup::solo(
        TrackSlot::FIRST,
        PlayerSetup::of(CarId::new("moon").unwrap()),
    );
    let error = Race::load(
        &play.game.state.content.install,
        &setup,
        &mut Warnings::new(),
    )
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the install has no car `moon`. Its cars are: Overkill, Buggy, Hummer, van"
    );
}

#[test]
fn a_broken_one_stops_only_its_own_race() {
    let folder = testing::folder_with(&[("cars/van.glb", b"junk"), ("cars/van.toml", b"= =")]);
    let mut play = Play::start_in(tempfile::tempdir().unwrap(), yard_with(&[&folder]), "");
    play.game.state.profile_mut().choice.set_car(van().into());
    play.tap(&[Enter, Enter]);
    assert!(play.game.mode.session().is_none());
    let told = play.game.main_menu.text();
    assert!(told.contains("cars/van.toml: line 1"), "{told}");
    assert!(told.contains("cars/van.glb: it is no glTF"), "{told}");
    play.tap(&[
        Escape, ArrowDown, ArrowDown, ArrowRight, ArrowUp, ArrowUp, Enter,
    ]);
    assert_eq!(play.race().cars()[0].id(), CarId::default());
}
