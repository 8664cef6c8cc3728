use rccars_formats::catalog::{CarId, TrackId};
use rccars_physics::Upgrades;

use super::*;
use crate::host::{Job, Output, PeerId};
use crate::protocol::{ToGuest, ToHost};

fn rotation(config: &mut HostConfig, races: &[(&str, u32)]) {
    let scheduled = |&(track, laps): &(&str, u32)| ScheduledRace {
        track: TrackId::new(track).unwrap(),
        laps,
    };
    config.schedule.as_mut().unwrap().rotation = races.iter().map(scheduled).collect();
}

#[test]
fn entries_are_held_to_the_owners_limits_and_ready_is_asked_anew() {
    let mut room = party(3);
    for machine in [1, 2] {
        room.machines[machine].is_eager = false;
        let tuned = Entry {
            upgrades: Upgrades::all(200),
            paint: 6,
            ..entry(machine as u8)
        };
        ask(&mut room, machine, Request::Enter(tuned));
    }
    assert!(room.lobby().members[1].is_ready);
    let mut settings = room.lobby().settings.clone();
    settings.limits.retail = [None, Some(1), None];
    settings.max_players = 2;
    ask(&mut room, 0, Request::Configure(settings));

    let lobby = room.machines[2].guest.lobby().unwrap();
    let row = |member: &Member| {
        (
            member.entry.car,
            member.entry.upgrades,
            member.entry.paint,
            member.entry.is_spectator,
            member.is_ready,
        )
    };
    let buggy = CarId::from(CarModel::Buggy);
    assert_eq!(
        row(&lobby.members[1]),
        (buggy, Upgrades::all(1), 2, false, false)
    );
    assert_eq!(
        row(&lobby.members[2]),
        (buggy, Upgrades::all(1), 2, true, false)
    );
}

#[test]
fn only_the_owner_runs_the_room() {
    let mut room = party(3);
    let before = room.lobby().settings.clone();
    let other = id(&room, 2);
    let settings = Settings {
        laps: 9,
        ..before.clone()
    };
    for request in [
        Request::Configure(settings),
        Request::Kick(other),
        Request::Ban(other),
        Request::Start,
        Request::VoteKick(other),
    ] {
        ask(&mut room, 1, request);
    }
    assert_eq!(
        (&room.lobby().settings, room.lobby().stage),
        (&before, Stage::Waiting)
    );
    assert_eq!(chat(&room.machines[2]), ["P2 joined"]);
    ask(&mut room, 0, Request::Start);
    assert_eq!(room.lobby().stage, Stage::Racing);
}

#[test]
fn chat_reaches_everyone_up_to_its_rate() {
    let mut room = party(2);
    for line in 1..=7 {
        room.machines[1]
            .guest
            .ask(Request::Say(Line::new(&format!("Cześć {line}"))));
    }
    room.run(MOMENT);
    let heard = chat(&room.machines[0]);
    assert_eq!(
        heard[2..],
        [1, 2, 3, 4, 5].map(|line| format!("P1: Cześć {line}"))
    );
    assert_eq!(
        chat(&room.machines[1]).last().unwrap(),
        "Not sent: wait a moment between messages"
    );
}

#[test]
fn the_ping_is_the_round_trip_whatever_the_frame_rate() {
    let mut room = party(2);
    room.machines[1].conditions.round_trip = Duration::from_millis(120);
    room.machines[1].frame = Duration::from_millis(70);
    room.run(seconds(5.0));
    let ping = room.machines[0].guest.lobby().unwrap().members[1].ping;
    assert!((118..=123).contains(&ping), "{ping}");
}

#[test]
fn a_server_waits_for_enough_players_and_then_not_long_for_the_rest() {
    let mut room = server(2, |_| {});
    room.machines[1].is_eager = false;
    room.run(seconds(60.0));
    assert_eq!(room.lobby().stage, Stage::Waiting);
    room.join(2, entry(2));
    room.run(seconds(20.5));
    assert_eq!(
        room.machines[1].guest.lobby().unwrap().stage,
        Stage::StartsIn(10)
    );
    room.run(seconds(11.0));
    let cars: Vec<_> = room
        .machines
        .iter()
        .map(|machine| machine.guest.car().is_some())
        .collect();
    assert_eq!(cars, [true, false, true]);
    assert!(room.machines[1].guest.is_in_race());
}

#[test]
fn a_majority_chooses_the_track_and_removes_a_member() {
    let mut room = server(3, |config| {
        rotation(config, &[("beach_1", 1), ("beach_1", 2), ("beach_1", 3)])
    });
    for machine in &mut room.machines {
        machine.is_eager = false;
    }
    room.run(MOMENT);
    ask(&mut room, 0, Request::VoteTrack(Some(2)));
    assert_eq!(room.lobby().settings.laps, 1);
    ask(&mut room, 1, Request::VoteTrack(Some(2)));
    assert_eq!(room.lobby().settings.laps, 3);

    let target = id(&room, 2);
    ask(&mut room, 0, Request::VoteKick(target));
    ask(&mut room, 0, Request::VoteKick(target));
    assert_eq!(
        chat(&room.machines[2]).last().unwrap(),
        "1 of 2 votes to kick P2"
    );
    ask(&mut room, 1, Request::VoteKick(target));
    assert_eq!(names(room.lobby()), ["P0", "P1"]);
    for (wait, answer) in [(590.0, Some(Refusal::Kicked.into())), (10.0, None)] {
        room.run(seconds(wait));
        room.join(2, entry(2)).is_eager = false;
        room.run(MOMENT);
        assert_eq!(failure(room.machines.last().unwrap()), answer.as_ref());
    }
}

#[test]
fn a_server_skips_a_track_that_it_cannot_load_and_keeps_the_reason_to_itself() {
    let mut room = server(1, |config| {
        rotation(config, &[("attic", 1), ("beach_1", 2)])
    });
    run_to_clock(&mut room, 0.1);
    assert_eq!(confirmed(&room.machines[0]).setup().laps, 2);
    assert!(
        room.events.iter().any(
            |event| matches!(event, HostEvent::LoadFailed(reason) if reason.contains("attic"))
        )
    );
    assert!(!chat(&room.machines[0]).concat().contains("attic"));
}

#[test]
fn points_add_up_over_a_series_and_the_room_closes_after_its_races() {
    let mut room = server(2, |config| {
        config.settings.series = 2;
        config.schedule.as_mut().unwrap().races = Some(3);
    });
    let mut totals = Vec::new();
    for _ in 0..3 {
        let results = room.run_race(LONGEST_RACE).unwrap();
        assert_eq!([0, 1].map(|place| results.placings[place].points), [10, 8]);
        totals.push((
            results.round,
            results
                .placings
                .iter()
                .map(|placing| placing.total)
                .sum::<u16>(),
        ));
    }
    assert_eq!(totals, [(1, 18), (2, 36), (1, 18)]);
    room.run(MOMENT);
    let [.., Event::RaceOver(last), Event::Left(why)] = &room.machines[0].events[..] else {
        panic!("{:?}", room.machines[0].events);
    };
    assert_eq!(
        (Some(last.checksum), why),
        (room.machines[0].checksum(), &Refusal::Closed.into())
    );
}

#[test]
fn a_series_does_not_count_the_race_before_it() {
    let mut room = party(1);
    ask(&mut room, 0, Request::Start);
    room.run_race(LONGEST_RACE).unwrap();
    let settings = Settings {
        series: 3,
        ..room.lobby().settings.clone()
    };
    ask(&mut room, 0, Request::Configure(settings));
    ask(&mut room, 0, Request::Start);
    let results = room.run_race(LONGEST_RACE).unwrap();
    assert_eq!((results.round, results.placings[0].total), (1, 10));
}

#[test]
fn an_idler_gives_way_to_one_who_waits_for_a_place() {
    let mut room = server(2, |config| config.settings.max_players = 2);
    room.machines[0].is_eager = false;
    room.join(2, entry(2));
    room.run(seconds(29.0));
    assert_eq!(room.lobby().stage, Stage::Waiting);
    room.run(seconds(5.0));
    let drives: Vec<_> = room
        .machines
        .iter()
        .map(|machine| machine.guest.car().is_some())
        .collect();
    assert_eq!(drives, [false, true, true]);
}

/// A game that had compared its data before it knew of the room's added cars never loaded them.
#[test]
fn an_inventory_never_overtakes_the_lobby_that_it_belongs_to() {
    let mut room = party(2);
    let now = room.now();
    let mut settings = room.lobby().settings.clone();
    settings.opponents = Some(rccars_sim::Difficulty::Hard);
    let request = ToHost::Request(Request::Configure(settings.clone()));
    room.host
        .receive(now, PeerId(0), &Packet::new(Channel::Reliable, &request));

    let library = Library::new(
        YARD.clone(),
        Vec::new(),
        Default::default(),
        Default::default(),
    );
    let mut heard = Vec::new();
    while let Some(output) = room.host.next_output() {
        match output {
            Output::Job(Job::Inventory(serial, settings)) => {
                room.host
                    .inventory_made(now, serial, Ok(library.inventory(&settings).unwrap()))
            }
            Output::Send(PeerId(1), packet) => {
                heard.push(postcard::from_bytes(&packet.bytes).unwrap())
            }
            _ => {}
        }
    }
    let [ToGuest::Lobby(lobby), ToGuest::Inventory(..)] = &heard[..] else {
        panic!(
            "{} messages, and not the lobby and then the inventory",
            heard.len()
        );
    };
    assert_eq!(lobby.settings, settings);
}
