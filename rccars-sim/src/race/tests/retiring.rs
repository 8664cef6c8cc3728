//! Players who leave a race, and a race that is ended for those still out.

use rccars_formats::Warnings;
use rccars_physics::Vec3;

use super::pinned::crowded_race;
use super::*;
use crate::fixture::{LAP, circle_assets, install_with_opponents, on_circle};
use crate::replay::{Ending, Fidelity, Playback, Recorder, Replay};
use crate::world::WorldEvent;
use crate::{CarKind, Phase, PlayerSetup};

fn setup(players: usize) -> RaceSetup {
    RaceSetup {
        players: vec![PlayerSetup::default(); players],
        laps: 1,
        ..plain_setup()
    }
}

/// Two players, just after the start.
fn pair() -> Race {
    let mut race = circle_race(ground(), &setup(2), &[]);
    hold(&mut race, Pedals::PARKED, 1);
    race
}

fn set_retired(player: usize, is_retired: bool) -> Command {
    Command::SetRetired { player, is_retired }
}

fn skip_checkpoints(race: &mut Race, player: usize, count: usize) {
    for _ in 0..count {
        apply(race, Command::SkipToCheckpoint { player });
    }
}

#[test]
fn others_drive_through_a_retired_car() {
    let touches = [false, true].map(|is_retired| {
        let mut race = pair();
        put(&mut race, 1, on_circle(11.0), 0.0);
        apply(&mut race, set_retired(1, is_retired));
        put(&mut race, 0, on_circle(10.0), 4.0);
        let log = hold(&mut race, Pedals::NONE, 60);
        !ticks_of(&log, |event| matches!(event, Event::CarsTouched { .. })).is_empty()
    });
    assert_eq!(touches, [true, false]);
}

#[test]
fn guns_and_people_ignore_a_retired_car() {
    // Before the guard, and at a man's feet.
    for metres in [-1.0, 29.5] {
        let attacked = [false, true].map(|is_retired| {
            let mut race = crowded_race(&RaceSetup {
                objects: true,
                opponents: None,
                ..setup(1)
            });
            apply(&mut race, set_retired(0, is_retired));
            put(&mut race, 0, on_circle(metres), 0.0);
            (0..300).any(|_| {
                hold(&mut race, Pedals::PARKED, 1);
                race.world().events().iter().any(|event| {
                    matches!(
                        event,
                        WorldEvent::Burst { .. }
                            | WorldEvent::Kicked { .. }
                            | WorldEvent::Grabbed { .. }
                    )
                })
            })
        });
        assert_eq!(attacked, [true, false], "at {metres} m");
    }
}

#[test]
fn a_retired_car_stands_and_comes_last_until_its_player_is_back() {
    let mut race = pair();
    skip_checkpoints(&mut race, 0, 1);
    assert_eq!(race.order(), [0, 1]);
    apply(&mut race, set_retired(0, true));
    hold(&mut race, Pedals::drive(1.0, 0.0), 60);
    assert_eq!(race.order(), [1, 0]);
    assert!(race.cars()[0].car().speed() < 0.1);

    apply(&mut race, set_retired(0, false));
    assert_eq!(race.order(), [0, 1]);
    drive(&mut race, 1800);
    assert!(race.cars()[0].course().is_finished());
}

#[test]
fn a_retired_car_is_neither_put_back_nor_told_of_a_wrong_way() {
    let mut backwards = on_circle(20.0);
    backwards.yaw += std::f32::consts::PI;
    let outside = Placement::new(Vec3::new(500.0, 0.0, 0.0), 0.0);
    for at in [backwards, outside] {
        let is_told = [false, true].map(|is_retired| {
            let mut race = pair();
            apply(&mut race, set_retired(0, is_retired));
            let mut log = put(&mut race, 0, at, 0.0);
            log.extend(hold(&mut race, Pedals::PARKED, 420));
            let is_notice = |event: &Event| {
                matches!(
                    event,
                    Event::WrongWay { car: 0 } | Event::Returned { car: 0, .. }
                )
            };
            !ticks_of(&log, is_notice).is_empty()
        });
        assert_eq!(is_told, [true, false], "{at:?}");
    }
}

#[test]
fn a_retired_player_is_not_awaited_once_another_has_finished() {
    let mut race = pair();
    apply(&mut race, set_retired(0, true));
    apply(&mut race, set_retired(1, true));
    assert_eq!(race.phase(), Phase::Racing);
    apply(&mut race, set_retired(1, false));
    skip_checkpoints(&mut race, 1, 4);
    assert_eq!(race.phase(), Phase::Finished);

    let mut race = pair();
    skip_checkpoints(&mut race, 1, 4);
    assert_eq!(race.phase(), Phase::Racing);
    apply(&mut race, set_retired(0, true));
    assert_eq!(race.phase(), Phase::Finished);
}

#[test]
fn a_player_who_is_out_at_the_end_stops_and_does_not_finish_by_sliding_over_the_line() {
    let mut race = pair();
    skip_checkpoints(&mut race, 1, 4);
    skip_checkpoints(&mut race, 0, 3);
    put(&mut race, 0, on_circle(LAP - 2.0), 6.0);
    let mut allowed = race.clone();
    hold(&mut allowed, Pedals::PARKED, 60);
    assert!(allowed.cars()[0].course().is_finished());

    apply(&mut race, Command::EndRace);
    let log = hold(&mut race, Pedals::drive(1.0, 0.0), 240);
    assert_eq!(
        ticks_of(&log, |&event| event == Event::ResultsOpened),
        [178]
    );
    assert!(race.cars()[0].car().speed() < 0.1);
    let rows = race.standings().map(|row| (row.car, row.finished));
    assert_eq!(Vec::from_iter(rows), [(1, true), (0, false)]);
}

#[test]
fn retiring_and_the_end_survive_a_replay_whether_simulated_or_from_poses() {
    let mut race = circle_race(ground(), &setup(3), &[4.0]);
    let mut recorder = Recorder::new(&race);
    for tick in 0..400 {
        let mut input = TickInput::default();
        match tick {
            10 => input.push(set_retired(0, true)),
            20 => input.push(set_retired(1, true)),
            30 => input.push(set_retired(1, false)),
            60 | 72 | 84 | 96 => input.push(Command::SkipToCheckpoint { player: 2 }),
            200 => input.push(Command::EndRace),
            _ => false,
        };
        recorder.step(&mut race, &input);
    }
    assert_eq!(race.order(), [2, 3, 1, 0]);
    let replay = Replay::from_bytes(&recorder.replay(&race).to_bytes()).unwrap();

    for (speeds, fidelity) in [
        (&[4.0][..], Fidelity::Simulated),
        (&[], Fidelity::OtherOpponents),
    ] {
        let mut playback = Playback::on_track(
            &install_with_opponents(speeds),
            &Scenes::default(),
            circle_assets(ground()),
            replay.clone(),
            &mut Warnings::new(),
        )
        .unwrap();
        for (ticks, retired, phase) in [
            (25, [true, true], Phase::Racing),
            (200, [true, false], Phase::Racing),
            (201, [true, false], Phase::Finished),
            (400, [true, false], Phase::Results),
        ] {
            playback.seek(ticks);
            let played = playback.race();
            assert_eq!([0, 1].map(|car| played.cars()[car].is_retired()), retired);
            assert_eq!(played.phase(), phase, "{fidelity:?} at {ticks}");
        }
        assert_eq!(playback.fidelity(), fidelity);
        assert_eq!(Ending::of(playback.race()).order, Ending::of(&race).order);
    }
}

#[test]
fn opponents_fill_the_grid_to_eight_cars_at_most() {
    for (players, opponents) in [(1, 5), (3, 5), (5, 3), (7, 1), (8, 0)] {
        let race = circle_race(ground(), &setup(players), &[4.0, 4.5, 5.0, 5.5, 6.0]);
        let kinds = race.cars().iter().map(|car| car.kind());
        let count = kinds.filter(|&kind| kind == CarKind::Opponent).count();
        assert_eq!(count, opponents, "with {players} players");
        assert_eq!(race.line_up().entrants.len(), opponents);
    }
}

#[test]
fn four_players_get_a_countdown_from_the_first_finish_and_then_keep_their_places() {
    let setup = RaceSetup {
        finish_wait: Some(5),
        ..setup(4)
    };
    let mut race = circle_race(ground(), &setup, &[3.0, 3.5]);
    let mut recorder = Recorder::new(&race);
    let mut time_left = Vec::new();
    for tick in 1..=3000 {
        let mut input = TickInput::default();
        match tick {
            10 | 20 | 30 | 40 => input.push(Command::SkipToCheckpoint { player: 2 }),
            50 => input.push(Command::SkipToCheckpoint { player: 3 }),
            _ => false,
        };
        recorder.step(&mut race, &input);
        time_left.push(race.time_left());
        assert_eq!(race.phase() >= Phase::Finished, tick >= 340, "at {tick}");
    }
    assert_eq!(
        [39, 40, 100, 340].map(|tick| time_left[tick - 1]),
        [None, Some(5.0), Some(4.0), None]
    );
    // The opponents have since finished, but were behind the fourth player when the time was up.
    assert_eq!(race.order()[..2], [2, 3]);
    assert!(race.cars()[5].course().is_finished());
    assert!(!race.cars()[3].course().is_finished());

    let replay = Replay::from_bytes(&recorder.replay(&race).to_bytes()).unwrap();
    for speeds in [&[3.0, 3.5][..], &[]] {
        let install = install_with_opponents(speeds);
        let mut playback = Playback::on_track(
            &install,
            &Scenes::default(),
            circle_assets(ground()),
            replay.clone(),
            &mut Warnings::new(),
        )
        .unwrap();
        playback.seek(340);
        assert_eq!(playback.race().phase(), Phase::Finished);
        playback.seek(u32::MAX);
        assert_eq!(Ending::of(playback.race()).order, Ending::of(&race).order);
    }
}
