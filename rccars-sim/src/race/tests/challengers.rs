//! The ghosts of medals and friends, and mirrored laps.

use rccars_formats::Warnings;
use rccars_formats::catalog::{CarModel, CarName};

use super::*;
use crate::fixture::{circle_assets, circle_drive, install_with_opponents};
use crate::ghost::Venue;
use crate::replay::{Fidelity, Playback, RaceSource, Replay};
use crate::{Ghost, GhostKind, Mode, Splits};

fn slow_lap(is_mirrored: bool) -> Ghost {
    let setup = RaceSetup {
        is_mirrored,
        ..plain_setup()
    };
    Ghost::new(
        circle_drive(0.0, 5.0),
        2,
        Venue::of(&circle_assets(ground()), &setup),
    )
    .named("Ola")
}

fn ghost_setup() -> RaceSetup {
    RaceSetup {
        mode: Mode::Ghost(GhostKind::Single),
        ..plain_setup()
    }
}

fn play(replay: Replay) -> Playback {
    Playback::on_track(
        &install_with_opponents(&[]),
        &Scenes::default(),
        circle_assets(ground()),
        replay,
        &mut Warnings::new(),
    )
    .unwrap()
}

#[test]
fn a_challenger_keeps_its_lap_name_and_paint_and_is_not_the_players_to_keep() {
    let missing_car = slow_lap(false).in_added_car(CarName::new("van"));
    let setup = RaceSetup {
        challengers: vec![slow_lap(false), missing_car],
        ..ghost_setup()
    };
    let mut race = circle_race(ground(), &setup, &[]);
    assert_eq!(race.times(0).lap_to_beat, Some(slow_lap(false).lap_time()));
    drive(&mut race, 1300);
    assert!(race.times(0).split.unwrap().delta.is_some());
    let [_, own, friend, stand_in] = race.cars() else {
        panic!("three ghosts start")
    };
    assert_eq!(
        (&*friend.driver().name, friend.paint(), friend.ghost()),
        ("Ola", 2, Some(&slow_lap(false)))
    );
    assert_eq!(stand_in.id(), CarModel::Overkill.into());
    assert_eq!(Vec::from_iter(race.ghosts()), [own.ghost().unwrap()]);
    assert!(own.ghost().unwrap().lap_time() < 20.0);
}

#[test]
fn a_stored_lap_races_in_the_first_paint_and_only_on_its_side_of_the_mirror() {
    for (is_mirrored, count) in [(false, 0), (true, 1)] {
        let setup = RaceSetup {
            is_mirrored,
            ghosts: vec![slow_lap(true)],
            ..ghost_setup()
        };
        let mut race = circle_race(ground(), &setup, &[]);
        hold(&mut race, Pedals::PARKED, 1);
        assert_eq!((race.ghosts().count(), race.cars()[1].paint()), (count, 0));
        drive(&mut race, 1300);
        assert_eq!(race.ghosts().next().unwrap().is_mirrored(), is_mirrored);
    }
}

fn sample_setup() -> RaceSetup {
    let challenger = Ghost::new(
        circle_drive(0.0, 100.0),
        2,
        Venue::of(&circle_assets(ground()), &plain_setup()),
    )
    .named("Ola");
    RaceSetup {
        is_mirrored: true,
        is_online: true,
        finish_wait: Some(30),
        record: Splits::new(&[4.0, 8.0, 12.0, 16.0]),
        challengers: vec![challenger],
        ..ghost_setup()
    }
}

fn record(setup: &RaceSetup, ticks: u32, commands: &[(u32, Command)]) -> (Replay, Race) {
    let mut source = RaceSource::from(circle_race(ground(), setup, &[]));
    let mut driver = RacingDriver::for_race(source.race(), Skill::EXPERT).unwrap();
    for tick in 0..ticks {
        let mut input = TickInput::new(driver.drive(source.race(), 0));
        for &(_, command) in commands.iter().filter(|&&(at, _)| at == tick) {
            input.push(command);
        }
        source.step(&input);
    }
    (source.recording().unwrap(), source.race().clone())
}

#[test]
fn the_committed_files_of_the_third_format_keep_their_options() {
    let replay = Replay::from_bytes(include_bytes!("../../../samples/circle-3.rcreplay")).unwrap();
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(&replay));
    let challengers = replay.setup().challengers.clone();
    assert_eq!(Vec::from_iter(challengers.iter().map(Ghost::name)), ["Ola"]);
    assert_eq!(
        replay.setup(),
        &RaceSetup {
            challengers,
            ..sample_setup()
        }
    );
    let mut playback = play(replay);
    playback.seek(u32::MAX);
    assert_eq!(
        (playback.fidelity(), playback.race().ghosts().count()),
        (Fidelity::Simulated, 1)
    );

    let ghost = Ghost::from_bytes(include_bytes!("../../../samples/circle-3.rcghost")).unwrap();
    assert_eq!(
        (
            ghost.track().unwrap().name(),
            ghost.is_mirrored(),
            ghost.name()
        ),
        ("beach_1", true, "Ola")
    );
    assert!(ghost.fits(&circle_assets(ground())));
}

#[test]
fn the_best_lap_of_a_replay_is_the_ghost_that_the_race_made() {
    let (replay, race) = record(&ghost_setup(), 2400, &[(200, Command::Restart)]);
    let own = race.ghosts().next().unwrap();
    let mut playback = play(replay);
    playback.seek(500);
    let found = playback.best_lap().unwrap();
    assert_eq!((found.drive(), found.name()), (own.drive(), "Player"));
    assert_eq!(playback.race().ticks(), 500);
}

#[test]
fn a_first_lap_from_the_grid_is_a_ghost_but_a_helped_or_unfinished_one_is_not() {
    let setup = RaceSetup {
        laps: 1,
        opponents: None,
        countdown: true,
        ..plain_setup()
    };
    let (replay, race) = record(&setup, 1500, &[]);
    let ghost = play(replay).best_lap().unwrap();
    assert_eq!(
        Some(ghost.lap_time()),
        race.cars()[0].course().finish_time()
    );
    assert!(ghost.splits(race.route().unwrap()).is_some());
    assert_eq!(play(record(&setup, 600, &[]).0).best_lap(), None);
    let skip = (300, Command::SkipToCheckpoint { player: 0 });
    assert_eq!(play(record(&setup, 1500, &[skip]).0).best_lap(), None);
}
