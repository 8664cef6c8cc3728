use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::{Install, MemorySource, Warnings};
use rccars_physics::Vec3;

use super::*;
use crate::fixture::{circle_assets, circle_drive, circle_point, first_samples_assets, on_circle};
use crate::math::flat_distance;
use crate::{CarKind, Ghost, GhostKind, Mode, Phase, PlayerSetup};

fn ghost_setup(kind: GhostKind, ghosts: Vec<Ghost>) -> RaceSetup {
    RaceSetup {
        mode: Mode::Ghost(kind),
        ghosts,
        ..plain_setup()
    }
}

/// Waits, and passes the line on the last of these ticks without the aid of a command.
fn lap_in(race: &mut Race, ticks: u32) -> Log {
    let assets = race.assets().clone();
    let course = race.cars()[0].course().clone();
    race.state.cars[0]
        .racer
        .lift_to(assets.track(), on_circle(-10.0), 0);
    hold(race, Pedals::PARKED, ticks - 1);
    if course.lap_began().is_some() {
        race.state.cars[0]
            .racer
            .course
            .set_target(assets.route().unwrap(), 0);
    }
    race.state.cars[0]
        .racer
        .lift_to(assets.track(), on_circle(0.0), 0);
    hold(race, Pedals::PARKED, 1)
}

#[test]
fn the_ghost_takes_each_lap_that_beats_its_own() {
    let mut race = circle_race(
        ground(),
        &ghost_setup(GhostKind::Single, Vec::new()),
        &[5.0],
    );
    let kinds: Vec<_> = race
        .cars()
        .iter()
        .map(|racer| (racer.kind(), racer.is_visible()))
        .collect();
    assert_eq!(kinds, [(CarKind::Player, true), (CarKind::Ghost, false)]);
    assert_eq!(
        lap_in(&mut race, 30),
        [(
            0,
            Event::CheckpointPassed {
                car: 0,
                checkpoint: 0
            }
        )]
    );

    let laps = [60, 62, 58].map(|seconds| {
        let log = lap_in(&mut race, seconds * 60);
        let is_best = matches!(log[1].1, Event::LapCompleted { best: true, .. });
        (race.ghosts().next().unwrap().lap_time(), is_best)
    });
    assert_eq!(laps, [(60.0, true), (60.0, false), (58.0, true)]);
    let ghost = &race.cars()[1];
    assert_eq!(
        (ghost.is_visible(), ghost.paint(), ghost.place()),
        (true, 1, None)
    );
}

fn driven_ghost() -> Ghost {
    let mut race = circle_race(ground(), &ghost_setup(GhostKind::PerModel, Vec::new()), &[]);
    drive(&mut race, 1300);
    race.ghosts().next().unwrap().clone()
}

#[test]
fn a_stored_ghost_drives_its_lap_again_and_waits_after_the_reset_key() {
    let ghost = Ghost::from_bytes(&driven_ghost().to_bytes()).unwrap();
    let mut race = circle_race(
        ground(),
        &ghost_setup(GhostKind::PerModel, vec![ghost]),
        &[],
    );
    let log = drive(&mut race, 900);
    let [player, ghost] = [0, 1].map(|car| race.cars()[car].car().origin());
    assert!(
        (player - ghost).norm() < 0.01,
        "the same driving must give the same lap"
    );
    assert_eq!(
        ticks_of(&log, |event| matches!(event, Event::CarsTouched { .. })),
        []
    );

    hold(
        &mut race,
        Pedals {
            reset: true,
            ..Pedals::NONE
        },
        30,
    );
    let [player, ghost] = [0, 1].map(|car| race.cars()[car].car().origin());
    assert!(flat_distance(player, circle_point(-10.0)) < 0.01);
    assert!(ghost.norm() < 1.7);
    assert_eq!(
        (race.cars()[0].course().target(), race.shown_time(0)),
        (0, 0.0)
    );
}

#[test]
fn a_ghost_of_another_track_is_left_out_with_a_warning() {
    let other = circle_assets(ground().triangle(
        [Vec3::x(), Vec3::y(), Vec3::z()].map(|corner| corner * 70.0),
        None,
    ));
    let setup = ghost_setup(GhostKind::PerModel, vec![driven_ghost()]);
    let mut warnings = Warnings::new();
    let race = Race::on_track(
        &Install::from_source(MemorySource::new()),
        &Scenes::default(),
        other,
        &setup,
        &mut warnings,
    )
    .unwrap();
    assert_eq!((race.ghosts().count(), warnings.len()), (0, 1));
}

#[test]
fn the_originals_ghosts_join_only_a_race_with_one_for_each_model() {
    let files = MemorySource::new()
        .with(
            "Scripts/ailayouts.ini",
            "Section Keys \"AIRace1\"\nGhostPath(string) = \"one\"",
        )
        .and_then(|files| {
            files.with(
                "GhostRecords/one/Track1_Car2.scg",
                circle_drive(0.0, 9.0).to_bytes()?,
            )
        })
        .and_then(|files| files.with("GhostRecords/one/Track1_Car3.scg", "junk"));
    let mut warnings = Warnings::new();
    let ghosts = Ghost::import(
        &Install::from_source(files.unwrap()),
        TrackSlot::FIRST,
        &mut warnings,
    );
    assert_eq!(warnings.len(), 1);
    let models = |kind| {
        let race = circle_race(ground(), &ghost_setup(kind, ghosts.clone()), &[]);
        race.cars()[1..]
            .iter()
            .map(|racer| racer.model())
            .collect::<Vec<_>>()
    };
    assert_eq!(models(GhostKind::Single), [CarModel::Overkill]);
    assert_eq!(
        models(GhostKind::PerModel),
        [CarModel::Overkill, CarModel::Buggy]
    );
}

#[test]
fn the_committed_ghosts_still_load() {
    let samples: [(&[u8], _); 2] = [
        (
            include_bytes!("../../../samples/circle.rcghost"),
            first_samples_assets(),
        ),
        (
            include_bytes!("../../../samples/circle-2.rcghost"),
            circle_assets(ground()),
        ),
    ];
    let elsewhere = circle_assets(ground().plane(1.0, None));
    for (bytes, assets) in samples {
        let ghost = Ghost::from_bytes(bytes).unwrap();
        assert_eq!(
            (ghost.model(), ghost.paint(), ghost.lap_time()),
            (CarModel::Overkill, 1, 0.5)
        );
        assert!(ghost.fits(&assets));
        assert!(!ghost.fits(&elsewhere));
        assert_eq!(Ghost::from_bytes(&ghost.to_bytes()), Ok(ghost));
    }
}

fn two_players(mode: Mode) -> Race {
    let players = vec![PlayerSetup::default(), PlayerSetup::new(CarModel::Hummer)];
    circle_race(
        ground(),
        &RaceSetup {
            players,
            mode,
            laps: 1,
            opponents: None,
            ..plain_setup()
        },
        &[],
    )
}

#[test]
fn two_players_start_side_by_side_and_the_results_wait_for_both() {
    let mut race = two_players(Mode::Quick);
    let [first, second] = [0, 1].map(|car| race.cars()[car].car().origin());
    assert!((flat_distance(first, second) - 0.8).abs() < 0.01);
    assert_eq!(race.cars()[1].driver().name, "Player 2");

    hold(&mut race, Pedals::PARKED, 1);
    for (player, phase) in [(1, Phase::Racing), (0, Phase::Results)] {
        for _ in 0..4 {
            apply(&mut race, Command::SkipToCheckpoint { player });
        }
        hold(&mut race, Pedals::PARKED, 200);
        assert_eq!(race.phase(), phase);
    }
    assert_eq!(race.order(), [1, 0]);
}

#[test]
fn a_race_by_gap_ends_for_both_once_the_lead_has_held() {
    let mut race = two_players(Mode::Gap { metres: 30 });
    put(&mut race, 1, on_circle(25.0), 0.0);
    let log = hold(&mut race, Pedals::PARKED, 449);
    let finished = |car, place| {
        (
            448,
            Event::Finished {
                car,
                place,
                time: 7.5,
            },
        )
    };
    assert_eq!(log, [finished(1, 1), finished(0, 2)]);
}
