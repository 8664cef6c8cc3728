//! Laps, splits and gaps.

use super::*;
use crate::fixture::{LAP, on_circle};
use crate::{GhostKind, Mode, Split, Splits};

/// Skips to the next checkpoint in the last of these ticks.
fn pass_after(race: &mut Race, ticks: u32) -> Split {
    hold(race, Pedals::PARKED, ticks - 1);
    apply(race, Command::SkipToCheckpoint { player: 0 });
    race.times(0).split.unwrap()
}

#[test]
fn splits_are_against_the_record_until_a_lap_beats_it() {
    let setup = RaceSetup {
        opponents: None,
        record: Splits::new(&[1.5, 2.0, 3.0, 4.5]),
        laps: 4,
        ..plain_setup()
    };
    let mut race = circle_race(ground(), &setup, &[]);
    let mut lap = |ticks: [u32; 4]| ticks.map(|ticks| pass_after(&mut race, ticks).delta.unwrap());
    assert_eq!(lap([120; 4]), [0.5, 2.0, 3.0, 3.5]);
    assert_eq!(lap([60; 4]), [-0.5, 0.0, 0.0, -0.5]);
    assert_eq!(lap([30, 90, 90, 90]), [-0.5, 0.0, 0.5, 1.0]);
    hold(&mut race, Pedals::PARKED, 30);
    let times = race.times(0);
    assert_eq!(
        [times.lap, times.last_lap, times.best_lap, times.lap_to_beat],
        [0.5, 5.0, 4.0, 4.0].map(Some)
    );
    assert_eq!(
        times.split,
        Some(Split {
            checkpoint: 0,
            time: 5.0,
            delta: Some(1.0),
            age: 0.5
        })
    );
    assert_eq!(race.best_splits(0), Splits::new(&[1.0, 2.0, 3.0, 4.0]));

    apply(&mut race, Command::Restart);
    assert_eq!(
        (race.times(0).split, race.times(0).lap_to_beat),
        (None, Some(4.5))
    );
}

#[test]
fn a_first_lap_without_a_record_has_times_but_nothing_to_compare() {
    let mut race = solo();
    assert_eq!(
        pass_after(&mut race, 90),
        Split {
            checkpoint: 1,
            time: 1.5,
            delta: None,
            age: 0.0
        }
    );
    assert_eq!(race.best_splits(0), None);
}

#[test]
fn a_stored_ghost_has_the_checkpoint_times_of_the_lap_that_made_it() {
    let setup = RaceSetup {
        mode: Mode::Ghost(GhostKind::Single),
        ..plain_setup()
    };
    let mut race = circle_race(ground(), &setup, &[]);
    assert_eq!(race.times(0).lap, None);
    drive(&mut race, 1300);
    let ghost = crate::Ghost::from_bytes(&race.ghosts().next().unwrap().to_bytes()).unwrap();
    let found = ghost.splits(race.route().unwrap()).unwrap();
    let driven = race.best_splits(0).unwrap();
    for (found, driven) in found.times().iter().zip(driven.times()) {
        assert!((found - driven).abs() < 0.02, "{found} is not {driven}");
    }

    let mut again = circle_race(
        ground(),
        &RaceSetup {
            ghosts: vec![ghost],
            ..setup
        },
        &[],
    );
    drive(&mut again, 700);
    assert!(again.times(0).split.unwrap().delta.unwrap().abs() < 0.02);
}

#[test]
fn a_gap_is_the_time_since_the_leader_was_there() {
    let mut race = circle_race(
        ground(),
        &RaceSetup {
            laps: 9,
            ..plain_setup()
        },
        &[9.0, 6.0],
    );
    assert_eq!(race.times(0).ahead, None);
    let aside = Placement::new(
        on_circle(-12.0).position - rccars_physics::Vec3::x() * 5.0,
        0.0,
    );
    put(&mut race, 0, aside, 0.0);
    // They start 2 and 4 m before the line. The longest gap is of more than the two laps that are kept.
    for (seconds, laps) in [(10, 0), (50, 1), (100, 2)] {
        let ticks = seconds * 60 - race.ticks();
        hold(&mut race, Pedals::PARKED, ticks);
        let metres = 3.0 * seconds as f32 + 2.0;
        let times = race.times(2);
        let gap = times.ahead.unwrap();
        assert_eq!((gap.car, gap.laps, (metres / LAP) as u32), (1, laps, laps));
        assert!(
            (gap.seconds - metres / 9.0).abs() < 0.15,
            "{gap:?} after {seconds} s"
        );
        assert_eq!(race.times(1).behind.unwrap().seconds, gap.seconds);
        assert_eq!(
            (times.place, times.field, times.behind.unwrap().car),
            (Some(2), 3, 0)
        );
        assert_eq!((race.times(1).ahead, race.times(0).behind), (None, None));
    }
    hold(&mut race, Pedals::PARKED, 6000);
    let [first, second] = [1, 2].map(|car| race.cars()[car].course().finish_time().unwrap());
    assert_eq!(race.times(2).ahead.unwrap().seconds, second - first);
    assert_eq!(race.times(2).lap, None);
}

#[test]
fn times_are_restored_with_the_state_and_stay_out_of_its_checksum() {
    let mut race = circle_race(ground(), &plain_setup(), &[7.0]);
    let setup = RaceSetup {
        record: Splits::new(&[1.0, 2.0, 3.0, 4.0]),
        is_mirrored: true,
        ..plain_setup()
    };
    let mut shown_otherwise = circle_race(ground(), &setup, &[7.0]);
    shown_otherwise.film_opponents();
    drive(&mut shown_otherwise, 600);
    drive(&mut race, 600);
    assert_eq!(race.state_hash(), shown_otherwise.state_hash());
    let saved = race.clone();
    let times = race.times(0);
    drive(&mut race, 600);
    assert_ne!(race.times(0), times);
    let allocations = allocation_counter::measure(|| {
        race.clone_from(&saved);
        assert_eq!(race.times(0), times);
    });
    assert_eq!(allocations.count_total, 0);
}
