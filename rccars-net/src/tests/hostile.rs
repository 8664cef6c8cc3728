use rccars_sim::Pedals;

use super::*;
use crate::protocol::{PedalBatch, ToHost};

#[test]
fn a_spectator_steers_no_car() {
    let checksum = |tries_to_steer: bool| {
        let mut room = server(1, |_| {});
        room.join(
            1,
            Entry {
                is_spectator: true,
                ..entry(1)
            },
        );
        run_to_clock(&mut room, 1.0);
        if tries_to_steer {
            let first = confirmed(&room.machines[0]).ticks();
            let pedals = [Pedals::drive(0.0, 1.0).pack(); 32].into();
            let batch = PedalBatch {
                race: 1,
                sent: 0,
                stuck_at: None,
                first,
                pedals,
            };
            send_as(&mut room, 1, Channel::Datagram, &ToHost::Pedals(batch));
        }
        run_to_clock(&mut room, 3.0);
        room.machines[0].checksum()
    };
    assert_eq!(checksum(true), checksum(false));
}

#[test]
fn a_flood_or_a_long_message_ends_only_that_connection() {
    let mut room = party(4);
    for _ in 0..501 {
        send_as(
            &mut room,
            1,
            Channel::Reliable,
            &ToHost::Request(Request::Ready(true)),
        );
    }
    send_as(
        &mut room,
        2,
        Channel::Reliable,
        &(1_u8, 2_u8, "a".repeat(1024)),
    );
    room.run(MOMENT);
    assert_eq!(
        [1, 2].map(|machine| failure(&room.machines[machine]).cloned()),
        [0; 2].map(|_| Some(Refusal::Misbehaved.into()))
    );
    assert_eq!(names(room.lobby()), ["P0", "P3"]);
}

#[test]
fn asking_for_the_whole_race_again_and_again_gains_nothing() {
    let mut room = server(1, |_| {});
    run_to_clock(&mut room, 10.0);
    let batch = ToHost::Pedals(PedalBatch {
        race: 1,
        sent: 0,
        stuck_at: Some(0),
        first: 0,
        pedals: Default::default(),
    });
    let mut cost_of = |asks| {
        let [_, before] = room.machines[0].traffic();
        for _ in 0..asks {
            send_as(&mut room, 0, Channel::Datagram, &batch);
        }
        room.step_host();
        room.machines[0].traffic()[1] - before
    };
    assert!(cost_of(1) > 1000);
    assert!(cost_of(100) < 300);
}

/// The fuzz target `packets` goes further.
#[test]
fn altered_packets_crash_neither_side() {
    let fuzzer = simulated::Fuzzer::new(YARD.clone());
    let honest = fuzzer.run(&[3, 0].repeat(40));
    assert!(
        honest.windows(3).any(|bytes| bytes == [1, 2, 3]),
        "the car was not fetched"
    );
    assert!(
        honest.len() > 1500,
        "no race was run: {} bytes",
        honest.len()
    );
    let mut random = oorandom::Rand32::new(19);
    let mut starts = vec![0];
    while let Some(length) = honest.get(starts[starts.len() - 1] + 1) {
        starts.push(starts[starts.len() - 1] + 2 + usize::from(*length));
    }
    for _ in 0..3000 {
        let mut pick = |count: usize| random.rand_range(0..count as u32) as usize;
        let index = 2 * pick(starts.len() / 2);
        let mut record = honest[starts[index]..starts[index + 1]].to_vec();
        let place = 2 + pick(record.len() - 2);
        let replacement = [
            &[0][..],
            &[1],
            &[127],
            &[255, 255, 255, 255, 15],
            &[pick(256) as u8],
        ][pick(5)]
        .to_vec();
        record.splice(place..=place, replacement);
        record[1] = (record.len() - 2).min(255) as u8;
        fuzzer.run(&[[3, 0].repeat(pick(20)), record, [3, 0].repeat(4)].concat());
    }
}

#[test]
fn a_guest_leaves_a_host_that_sends_values_out_of_range() {
    let room = party(1);
    let changes: [fn(&mut Lobby); 4] = [
        |lobby| lobby.members[0].entry.paint = 4,
        |lobby| lobby.members[0].vote = Some(0),
        |lobby| lobby.settings.limits.added = Some(4),
        |lobby| lobby.cars.clear(),
    ];
    for change in changes {
        let mut lobby = room.lobby().clone();
        change(&mut lobby);
        let mut guest = Guest::new(credentials(1), entry(1), true);
        guest.receive(
            Duration::ZERO,
            &Packet::new(
                Channel::Reliable,
                &protocol::ToGuest::Lobby(Box::new(lobby)),
            ),
        );
        assert_eq!(
            (guest.next_event(), guest.lobby()),
            (Some(Event::Left(Failure::Garbled)), None)
        );
    }
}

#[test]
fn a_guest_leaves_a_host_that_sends_impossible_results() {
    let honest = server(1, |_| {}).run_race(LONGEST_RACE).unwrap();
    let first_event = |results: Results| {
        let mut guest = Guest::new(credentials(1), entry(1), true);
        let message = protocol::ToGuest::Results(Box::new(results));
        guest.receive(Duration::ZERO, &Packet::new(Channel::Reliable, &message));
        guest.next_event().unwrap()
    };
    assert_eq!(
        first_event(honest.clone()),
        Event::RaceOver(Box::new(honest.clone()))
    );
    let changes: [fn(&mut Results); 4] = [
        |results| results.placings[0].time = Some(f32::NAN),
        |results| results.placings[0].best_lap = Some(-1.0),
        |results| results.placings[0].index = 8,
        |results| results.round = 2,
    ];
    for change in changes {
        let mut results = honest.clone();
        change(&mut results);
        assert_eq!(first_event(results), Event::Left(Failure::Garbled));
    }
}
