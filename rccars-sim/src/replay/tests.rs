use rccars_formats::{Install, Warnings};
use rccars_physics::{Upgrades, Vec3};

use super::*;
use crate::driver::{RacingDriver, Skill};
use crate::fixture::{
    circle_assets, circle_race, first_samples_assets, ground, install_with_opponents, on_circle,
    plain_setup,
};
use crate::{FileError, Pedals, Scenes};

const SPEEDS: [f32; 2] = [6.5, 7.0];

/// One lap against two opponents, after a false start, with a return on the way.
fn record() -> (Replay, Race) {
    let mut race = circle_race(
        ground(),
        &RaceSetup {
            laps: 1,
            ..plain_setup()
        },
        &SPEEDS,
    );
    let mut recorder = Recorder::new(&race);
    let mut driver = RacingDriver::for_race(&race, Skill::EXPERT).unwrap();
    for tick in 0..1700 {
        let mut input = TickInput::new(Pedals {
            reset: tick == 560,
            ..driver.drive(&race, 0)
        });
        match tick {
            10 => input.push(Command::SetUpgrades {
                player: 0,
                upgrades: Upgrades::all(1),
            }),
            20 => input.push(Command::Place {
                car: 1,
                at: on_circle(5.0),
                speed: 1.0,
            }),
            40 => input.push(Command::Restart),
            _ => false,
        };
        recorder.step(&mut race, &input);
    }
    (recorder.replay(&race), race)
}

fn play(install: &Install, replay: Replay) -> Playback {
    Playback::on_track(
        install,
        &Scenes::default(),
        circle_assets(ground()),
        replay,
        &mut Warnings::new(),
    )
    .unwrap()
}

fn play_to_end(install: &Install, replay: Replay) -> Playback {
    let mut playback = play(install, replay);
    playback.seek(u32::MAX);
    playback
}

#[test]
fn a_replay_runs_the_same_race_from_a_small_file() {
    let (replay, race) = record();
    assert!(replay.ending().order.iter().all(|(_, time)| time.is_some()));
    let bytes = replay.to_bytes();
    assert!(bytes.len() < 14_000, "{} bytes", bytes.len());
    assert_eq!(Replay::from_bytes(&bytes).as_ref(), Ok(&replay));

    let mut playback = play_to_end(&install_with_opponents(&SPEEDS), replay);
    assert_eq!(
        (playback.fidelity(), Ending::of(playback.race())),
        (Fidelity::Simulated, Ending::of(&race))
    );
    assert!(!playback.step());
    playback.seek(100);
    assert_eq!(playback.race().ticks(), 100);
}

#[test]
fn the_rules_are_those_of_their_version() {
    let found = (RULES_VERSION, record().1.state_hash());
    let advice = "the same inputs now give another race: raise RULES_VERSION and pin the new hash";
    assert_eq!(found, (3, 18_298_595_618_137_394_165), "{advice}");
}

#[test]
fn a_replay_of_other_rules_is_simulated_for_as_long_as_that_follows_its_poses() {
    let (replay, race) = record();
    let replay = Replay {
        rules: RULES_VERSION + 1,
        ..replay
    };
    let playback = play_to_end(&install_with_opponents(&SPEEDS), replay);
    assert_eq!(
        (playback.fidelity(), Ending::of(playback.race())),
        (Fidelity::Simulated, Ending::of(&race))
    );
}

#[test]
fn once_other_rules_give_another_race_the_cars_follow_their_poses_to_the_same_result() {
    let (replay, _) = record();
    let mut true_run = play(&install_with_opponents(&SPEEDS), replay.clone());
    // A quicker opponent stands in for a change of the rules.
    let mut posed = play(
        &install_with_opponents(&[6.5, 9.0]),
        Replay {
            rules: RULES_VERSION + 1,
            ..replay.clone()
        },
    );
    let mut errors = Vec::new();
    while true_run.step() && posed.step() {
        let cars = true_run.race().cars().iter().zip(posed.race().cars());
        errors.extend(cars.map(|(a, b)| (a.car().origin() - b.car().origin()).norm()));
    }
    errors.sort_by(f32::total_cmp);
    let usual_error = errors[errors.len() * 97 / 100];
    assert!(usual_error < 0.03, "{usual_error}");
    assert_eq!(posed.fidelity(), Fidelity::OtherRules);
    assert_eq!(Ending::of(posed.race()).order, replay.ending().order);
}

#[test]
fn a_race_that_goes_differently_falls_back_to_the_poses() {
    let (replay, _) = record();
    let playback = play_to_end(&install_with_opponents(&[6.5, 9.0]), replay.clone());
    assert_eq!(playback.fidelity(), Fidelity::Diverged { ticks: 6 });
    assert!(playback.fidelity().notice().is_some());
    assert_eq!(Ending::of(playback.race()).order, replay.ending().order);
}

#[test]
fn another_track_is_refused() {
    let ground = ground().triangle([Vec3::x(), Vec3::y(), Vec3::z()], None);
    let install = install_with_opponents(&SPEEDS);
    let assets = circle_assets(ground);
    let refusal = Playback::on_track(
        &install,
        &Scenes::default(),
        assets,
        record().0,
        &mut Warnings::new(),
    );
    assert!(refusal.unwrap_err().to_string().contains("other data"));
}

#[test]
fn with_other_opponents_in_the_install_the_recorded_ones_race_to_the_same_result() {
    let (replay, race) = record();
    for speeds in [&[][..], &[6.5], &[6.5, 7.0, 8.0]] {
        let mut playback = play(&install_with_opponents(speeds), replay.clone());
        assert_eq!(playback.fidelity(), Fidelity::OtherOpponents);
        assert_eq!(playback.race().stored_opponents(), race.stored_opponents());
        for (shown, recorded) in playback.race().cars().iter().zip(race.cars()) {
            let shown = shown.start();
            let recorded = recorded.start();
            assert!((shown.position - recorded.position).norm() < 0.3);
            assert!(libm::cosf(shown.yaw - recorded.yaw) > 0.99);
        }
        // A copy may be stepped by the rules too.
        let mut copy = playback.race().clone();
        for _ in 0..300 {
            copy.step(&TickInput::default());
        }

        playback.seek(u32::MAX);
        assert_eq!(Ending::of(playback.race()).order, replay.ending().order);
    }
}

#[test]
fn a_file_whose_parts_disagree_is_damaged_even_with_a_good_checksum() {
    let damages: [fn(&mut Replay); 5] = [
        |replay| replay.ending.ticks += 6,
        |replay| replay.opponents.clear(),
        |replay| replay.milestones.push((9999, Milestone::Passed(3))),
        |replay| replay.commands.reverse(),
        |replay| replay.setup.laps = 0,
    ];
    let (sound, _) = record();
    for damage in damages {
        let mut replay = sound.clone();
        damage(&mut replay);
        assert!(matches!(
            Replay::from_bytes(&replay.to_bytes()),
            Err(FileError::Damaged(_))
        ));
    }
}

#[test]
fn the_committed_replays_still_play_to_their_result() {
    let samples: [(&[u8], _, _); 2] = [
        (
            include_bytes!("../../samples/circle.rcreplay"),
            1,
            first_samples_assets(),
        ),
        (
            include_bytes!("../../samples/circle-2.rcreplay"),
            2,
            circle_assets(ground()),
        ),
    ];
    for (bytes, rules, assets) in samples {
        let replay = Replay::from_bytes(bytes).unwrap();
        assert_eq!(replay.rules_version(), rules);
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(&replay));
        let mut playback = Playback::on_track(
            &install_with_opponents(&SPEEDS),
            &Scenes::default(),
            assets,
            replay.clone(),
            &mut Warnings::new(),
        )
        .unwrap();
        playback.seek(u32::MAX);
        assert_eq!(
            (playback.race().ticks(), playback.fidelity()),
            (1700, Fidelity::Simulated)
        );
        assert!(playback.race().standings().all(|row| row.finished));
        assert_eq!(Ending::of(playback.race()).order, replay.ending().order);
    }
}

#[test]
fn opponents_that_only_look_different_are_simulated_in_their_recorded_looks() {
    let (mut replay, race) = record();
    replay.opponents[1].paint = 3;
    replay.opponents[1].driver.name = "\u{1B}x".repeat(1000);
    let replay = Replay::from_bytes(&replay.to_bytes()).unwrap();
    let playback = play_to_end(&install_with_opponents(&SPEEDS), replay);
    assert_eq!(
        (playback.fidelity(), Ending::of(playback.race())),
        (Fidelity::Simulated, Ending::of(&race))
    );
    let opponent = &playback.race().stored_opponents()[1];
    assert_eq!(
        (opponent.paint, &opponent.driver.name),
        (3, &"?x".repeat(128))
    );
}

/// All that can be seen of a race that is not in its checksum, and that too.
fn appearance(race: &Race) -> String {
    let cars = (0..race.cars().len()).map(|car| {
        (
            race.cars()[car].pose(0.5),
            race.camera(car, 0.5),
            race.times(car),
        )
    });
    format!(
        "{:?}",
        (race.state_hash(), Vec::from_iter(cars), race.events())
    )
}

#[test]
fn seeking_gives_the_race_that_playing_straight_through_does() {
    let (replay, _) = record();
    let mut late_change = replay.clone();
    late_change.pedals.retain(|&(tick, _)| tick < 700);
    for (replay, speeds) in [
        (&replay, &SPEEDS[..]),
        (&replay, &[]),
        (&late_change, &SPEEDS),
    ] {
        let opening = play(&install_with_opponents(speeds), replay.clone());
        let mut straight = opening.clone();
        let mut seen = vec![appearance(straight.race())];
        while straight.step() {
            seen.push(appearance(straight.race()));
        }
        let mut prepared = opening.clone();
        prepared.prepare();
        assert_eq!(
            (prepared.fidelity(), prepared.race().ticks()),
            (straight.fidelity(), 0)
        );
        assert_eq!(
            straight.fidelity() == Fidelity::Simulated,
            speeds == SPEEDS && *replay != late_change
        );
        for mut playback in [opening, prepared] {
            for ticks in [500, 1700, 0, 41, 1201, 1200, 720, 690, 800, 359, 1699] {
                let before = playback.race().ticks();
                playback.seek(ticks);
                assert!(playback.race().has_jumped_since(before));
                assert_eq!(
                    appearance(playback.race()),
                    seen[ticks as usize],
                    "at {ticks}"
                );
            }
        }
    }
}

#[test]
fn a_ten_minute_replay_has_a_snapshot_every_five_seconds_and_a_longer_one_no_more_of_them() {
    for minutes in [10, 30] {
        let setup = RaceSetup {
            players: Vec::new(),
            opponents: None,
            ..plain_setup()
        };
        let mut source = RaceSource::from(circle_race(ground(), &setup, &[]));
        for _ in 0..minutes * 3600 {
            source.step(&TickInput::default());
        }
        let mut playback = play(&install_with_opponents(&[]), source.recording().unwrap());
        playback.prepare();
        let snapshots = &playback.seeker.snapshots;
        assert!(snapshots.len() as u32 <= seeker::MOST_SNAPSHOTS + 1);
        assert!(snapshots[1].ticks() <= 30 * minutes);
        assert!(minutes * 3600 - snapshots[snapshots.len() - 1].ticks() <= 30 * minutes);
    }
}

#[test]
fn a_seat_follows_an_opponent_in_a_replay_but_not_in_a_live_race() {
    let (replay, race) = record();
    assert_eq!(
        crate::Seats::following(&race, 2).unwrap_err().to_string(),
        "no camera follows car 2"
    );
    for speeds in [&SPEEDS[..], &[]] {
        let mut playback = play(&install_with_opponents(speeds), replay.clone());
        playback.seek(400);
        let race = playback.race();
        let eye = crate::Seats::following(race, 2)
            .unwrap()
            .camera(race, 0, 1.0)
            .eye;
        assert!((0.8..1.4).contains(&(eye - race.cars()[2].car().origin()).norm()));
    }
}
