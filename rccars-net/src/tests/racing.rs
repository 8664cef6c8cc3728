use rccars_formats::Warnings;
use rccars_sim::replay::{Ending, Fidelity, Playback, Replay};
use rccars_sim::{Difficulty, Pedals, TickInput};

use super::*;

fn lagging(milliseconds: u64) -> Conditions {
    Conditions {
        round_trip: Duration::from_millis(milliseconds),
        ..Conditions::default()
    }
}

fn played(replay: &Replay) -> Playback {
    let mut playback = Playback::load(&YARD, replay.clone(), &mut Warnings::new()).unwrap();
    playback.seek(u32::MAX);
    playback
}

fn placing<'a>(results: &'a Results, name: &str) -> &'a Placing {
    results
        .placings
        .iter()
        .find(|placing| &*placing.name == name)
        .unwrap()
}

/// The benchmark `online` runs 200 of these.
#[test]
fn eight_players_on_a_bad_network_end_with_one_checksum() {
    let mut room = server(8, |config| config.seed = 19);
    room.worsen();
    for machine in &mut room.machines[1..] {
        machine.frame = Duration::from_millis(50);
    }
    let results = room.run_race(LONGEST_RACE).unwrap();
    assert!(
        results
            .placings
            .iter()
            .all(|placing| placing.time.is_some()),
        "{results:?}"
    );
    for machine in &room.machines {
        assert_eq!(machine.checksum(), Some(results.checksum));
        assert!(!machine.corrections.is_empty());
        assert_eq!(
            machine.bot.race().unwrap().race().phase(),
            rccars_sim::Phase::Results
        );
    }
    let playback = played(&room.machines[0].bot.race().unwrap().replay());
    assert_eq!(
        (playback.fidelity(), playback.race().state_hash()),
        (Fidelity::Simulated, results.checksum)
    );
}

#[test]
fn the_installs_own_track_is_raced_with_its_objects_and_opponents() {
    let mut config = config();
    config.settings.opponents = Some(Difficulty::Hard);
    config.schedule = Some(Schedule::default());
    let mut room = Simulation::new(config, rccars_demo::test_install());
    for player in 0..5 {
        let machine = room.join(player, entry(player));
        machine.conditions = lagging(60);
        machine.frame = Duration::from_millis(100);
    }
    run_to_clock(&mut room, 15.0);
    assert!(confirmed(&room.machines[0]).world().figures().count() > 0);
    for machine in 0..5 {
        room.machines[machine].guest.ask(Request::GiveUp);
    }
    room.join(9, entry(9));
    let results = room.run_race(LONGEST_RACE).unwrap();
    assert_eq!(
        results
            .placings
            .iter()
            .filter(|placing| placing.member.is_none())
            .count(),
        3
    );
    assert_eq!(room.machines[5].checksum(), Some(results.checksum));
    assert!(!room.machines.iter().any(is_out_of_step));
}

/// If any pedals came late, the confirmed race would correct the player's own car.
#[test]
fn ones_own_car_answers_at_once_and_is_never_corrected_by_lag_or_drift() {
    for drift in [-0.01, 0.01] {
        let mut room = server(1, |_| {});
        room.machines[0].conditions = Conditions {
            jitter: Duration::from_millis(3),
            ..lagging(200)
        };
        room.machines[0].drift = drift;
        run_to_clock(&mut room, 0.5);
        let mut predictions = std::collections::BTreeMap::new();
        let mut compared = 0;
        while confirmed(&room.machines[0]).clock() < 15.0 {
            room.run(Duration::from_millis(16));
            let race = room.machines[0].bot.race().unwrap();
            assert!((12..=19).contains(&(race.predicted().ticks() - race.confirmed().ticks())));
            predictions.insert(race.predicted().ticks(), race.predicted().state_hash());
            if let Some(&predicted) = predictions.get(&race.confirmed().ticks()) {
                assert_eq!(predicted, race.confirmed().state_hash());
                compared += 1;
            }
        }
        assert!(compared > 700, "{compared}");
        assert!(confirmed(&room.machines[0]).cars()[0].odometer() > 50.0);
    }
}

#[test]
fn a_silent_guest_is_retired_and_holds_nobody_up() {
    let mut room = server(2, |_| {});
    run_to_clock(&mut room, 2.0);
    room.machines[1].is_frozen = true;
    let before = confirmed(&room.machines[0]).ticks();
    room.run(seconds(6.0));
    let race = confirmed(&room.machines[0]);
    assert!((race.ticks() - before).abs_diff(360) <= 1);
    assert!(race.cars()[room.machines[1].guest.car().unwrap()].is_retired());

    let results = room.run_race(LONGEST_RACE).unwrap();
    let [winner, absent] = &results.placings[..] else {
        panic!("{results:?}")
    };
    assert_eq!((&*absent.name, absent.time, absent.points), ("P1", None, 0));
    assert_eq!(
        results.ticks,
        240 + rccars_sim::ticks_in(winner.time.unwrap()) + 180
    );
}

#[test]
fn one_who_is_slow_to_load_is_not_waited_for_and_comes_in_late() {
    let mut room = server(2, |_| {});
    assert!(room.run_until(LONGEST_RACE, |room| matches!(
        room.lobby().stage,
        Stage::StartsIn(1)
    )));
    room.machines[1].is_frozen = true;
    room.run(seconds(15.0));
    assert!(confirmed(&room.machines[0]).clock() > 1.0);
    room.machines[1].is_frozen = false;
    let results = room.run_race(LONGEST_RACE).unwrap();
    assert!(placing(&results, "P1").time.is_some());
    assert_eq!(room.machines[1].checksum(), Some(results.checksum));
}

#[test]
fn a_guest_that_was_killed_catches_up_and_drives_on() {
    for is_noticed in [false, true] {
        let mut room = server(2, |_| {});
        run_to_clock(&mut room, 4.0);
        let member = id(&room, 1);
        room.machines[1].is_frozen = true;
        if is_noticed {
            room.host.disconnect(room.now(), room.machines[1].peer);
        }
        room.run(seconds(7.0));
        room.join(1, entry(1)).conditions = lagging(100);
        let results = room.run_race(LONGEST_RACE).unwrap();
        assert_eq!(
            (id(&room, 2), room.machines[2].checksum()),
            (member, Some(results.checksum))
        );
        assert_eq!(placing(&results, "P1").points, 8);
        assert_eq!(chat(&room.machines[0])[2..], ["P1 left", "P1 is back"]);
    }
}

#[test]
fn one_who_is_away_for_over_a_minute_or_comes_late_only_watches() {
    let mut room = server(2, |config| config.settings.laps = 4);
    run_to_clock(&mut room, 1.0);
    let car = room.machines[1].guest.car().unwrap();
    room.machines[1].is_frozen = true;
    room.host.disconnect(room.now(), room.machines[1].peer);
    room.run(seconds(61.0));
    room.join(1, entry(1));
    room.join(2, entry(2)).conditions = Conditions {
        jitter: Duration::from_millis(20),
        loss: 0.05,
        ..lagging(150)
    };
    room.run(seconds(1.5));
    assert!(confirmed(&room.machines[3]).clock() > 63.0);
    room.run(seconds(3.5));
    assert!(confirmed(&room.machines[0]).cars()[car].is_retired());
    let watched = room.machines[3].bot.race().unwrap();
    assert_eq!(watched.predicted().ticks(), watched.confirmed().ticks());
    assert!(confirmed(&room.machines[0]).ticks() - watched.confirmed().ticks() < 15);

    let results = room.run_race(LONGEST_RACE).unwrap();
    assert!(room.machines[3].corrections.is_empty());
    assert_eq!(
        [2, 3].map(|machine| room.machines[machine].checksum()),
        [Some(results.checksum); 2]
    );
}

#[test]
fn the_race_ends_a_set_time_after_the_winner() {
    let mut room = server(2, |config| config.settings.finish_wait = 5);
    room.machines[1].bot = Bot::new(Skill::EXPERT.no_faster_than(1.5));
    let results = room.run_race(LONGEST_RACE).unwrap();
    let winner = rccars_sim::ticks_in(results.placings[0].time.unwrap());
    assert_eq!(
        (results.placings[1].time, (results.ticks - winner) / 60),
        (None, 4 + 5 + 3 - 1)
    );
    assert_eq!(room.machines[1].checksum(), Some(results.checksum));
}

#[test]
fn the_owner_ends_a_race() {
    let mut room = party(2);
    ask(&mut room, 0, Request::Start);
    run_to_clock(&mut room, 1.0);
    room.machines[0].guest.ask(Request::EndRace);
    let results = room.run_race(seconds(4.0)).unwrap();
    assert_eq!(room.machines[1].checksum(), Some(results.checksum));
    assert_eq!(room.lobby().stage, Stage::Waiting);
}

#[test]
fn a_mismatch_is_told_within_a_second_and_its_replay_shows_it() {
    let mut room = server(2, |_| {});
    room.machines[1].conditions = lagging(100);
    run_to_clock(&mut room, 3.0);
    let (rollback, _) = room.machines[1].bot.race.as_mut().unwrap();
    rollback.confirm(&TickInput::new(Pedals::drive(0.0, 1.0)));
    room.run(seconds(1.0));

    let Some(&Event::OutOfStep { host_checksum }) = room.machines[1]
        .events
        .iter()
        .find(|event| matches!(event, Event::OutOfStep { .. }))
    else {
        panic!("{:?}", room.machines[1].events);
    };
    assert_eq!(
        chat(&room.machines[0]).last().unwrap(),
        "P1 is out of this race: their game no longer matches the host's"
    );
    let Some(HostEvent::OutOfStep(hosts)) = room
        .events
        .iter()
        .find(|event| matches!(event, HostEvent::OutOfStep(_)))
    else {
        panic!("{:?}", room.events);
    };
    let Ending {
        ticks, state_hash, ..
    } = *room.machines[1].bot.race().unwrap().replay().ending();
    let mut truth = played(hosts);
    truth.seek(ticks);
    assert_eq!(truth.race().state_hash(), host_checksum);
    assert_ne!(state_hash, host_checksum);
    assert!(room.run_race(LONGEST_RACE).is_some());
}

#[test]
fn one_who_is_back_just_within_the_minute_has_time_to_load() {
    let mut room = server(1, |_| {});
    run_to_clock(&mut room, 1.0);
    room.machines[0].is_frozen = true;
    room.host.disconnect(room.now(), room.machines[0].peer);
    room.run(seconds(59.0));
    room.join(0, entry(0));
    room.run(Duration::from_millis(5));
    room.machines[1].is_frozen = true;
    room.run(seconds(9.0));
    room.machines[1].is_frozen = false;
    let results = room.run_race(LONGEST_RACE).unwrap();
    assert!(results.placings[0].time > Some(69.0), "{results:?}");

    // After a single race there is no stake to keep a place for.
    room.host.disconnect(room.now(), room.machines[1].peer);
    room.run(MOMENT);
    assert_eq!(room.lobby().members.len(), 0);
}

#[test]
fn a_race_whose_players_all_go_while_it_loads_is_called_off() {
    let mut room = server(1, |_| {});
    assert!(room.run_until(LONGEST_RACE, |room| room.lobby().stage == Stage::Racing));
    room.machines[0].is_frozen = true;
    room.host.disconnect(room.now(), room.machines[0].peer);
    assert!(room.run_race(seconds(4.0)).is_some());
}

#[test]
fn a_mismatch_at_the_very_end_leaves_the_hosts_replay_once() {
    let mut room = server(1, |_| {});
    let results = room.run_race(LONGEST_RACE).unwrap();
    for _ in 0..2 {
        send_as(
            &mut room,
            0,
            Channel::Reliable,
            &protocol::ToHost::OutOfStep(results.number),
        );
    }
    room.run(MOMENT);
    let checksum = |event: &HostEvent| match event {
        HostEvent::OutOfStep(replay) => Some(replay.ending().state_hash),
        _ => None,
    };
    assert_eq!(
        Vec::from_iter(room.events.iter().filter_map(checksum)),
        [results.checksum]
    );
}
