use super::*;
use crate::protocol::Version;

fn refusal_of(room: &mut Simulation, guest: Guest) -> Option<String> {
    room.connect(guest, Skill::EXPERT, false);
    room.run(MOMENT);
    failure(room.machines.last().unwrap()).map(Failure::to_string)
}

#[test]
fn a_wrong_secret_or_another_game_is_refused_and_learns_nothing() {
    let mut room = party(1);
    let wrong = Credentials {
        room: Secret([8; 16]),
        ..credentials(1)
    };
    assert_eq!(
        refusal_of(&mut room, Guest::new(wrong, entry(1), true)).unwrap(),
        "This invite is wrong or out of date. Ask the host for a new one."
    );
    assert_eq!(
        (
            room.machines[1].guest.lobby(),
            room.machines[1].events.len()
        ),
        (None, 1)
    );
    assert_eq!(
        refusal_of(&mut room, Guest::new(credentials(2), entry(2), false)).unwrap(),
        "The host plays the built-in game. Change to that game to join."
    );
    assert_eq!(names(room.lobby()), ["P0"]);
}

#[test]
fn a_hello_of_another_version_is_told_the_hosts_whatever_else_it_holds() {
    let mut room = party(1);
    room.join(1, entry(1));
    let version = Version {
        protocol: 99,
        ..Version::ours()
    };
    send_as(
        &mut room,
        1,
        Channel::Reliable,
        &(0_u8, version, "what a later protocol adds"),
    );
    room.run(MOMENT);
    assert_eq!(failure(&room.machines[1]), Some(&Version::refusal().into()));
    assert_eq!(
        Packet::new(
            Channel::Reliable,
            &protocol::ToGuest::Refused(Refusal::Version {
                host: Text::new("9")
            })
        )
        .bytes,
        [0, 0, 1, b'9']
    );
}

#[test]
fn the_ninth_watches_until_a_place_is_free_and_the_seventeenth_is_refused() {
    let mut room = party(17);
    let spectators: Vec<_> = room
        .lobby()
        .members
        .iter()
        .map(|member| member.entry.is_spectator)
        .collect();
    assert_eq!(spectators, [[false; 8], [true; 8]].concat());
    assert_eq!(failure(&room.machines[16]), Some(&Refusal::Full.into()));

    ask(
        &mut room,
        8,
        Request::Enter(Entry {
            is_spectator: true,
            ..entry(8)
        }),
    );
    room.host.disconnect(room.now(), room.machines[3].peer);
    room.run(MOMENT);
    let watches = |machine: usize| {
        room.machines[machine]
            .guest
            .me()
            .unwrap()
            .entry
            .is_spectator
    };
    assert_eq!([8, 9, 10].map(watches), [true, false, true]);
}

#[test]
fn names_are_told_apart() {
    let mut room = party(1);
    for (player, name) in [(1, "P0"), (2, "P0"), (3, " \n")] {
        room.join(player, Entry::new(name));
    }
    room.run(MOMENT);
    assert_eq!(
        names(room.machines[3].guest.lobby().unwrap()),
        ["P0", "P0 2", "P0 3", "Player"]
    );
}

#[test]
fn the_kicked_may_return_and_the_banned_may_not() {
    let mut room = party(3);
    let [first, second] = [1, 2].map(|machine| id(&room, machine));
    ask(&mut room, 0, Request::Kick(first));
    ask(&mut room, 0, Request::Ban(second));
    assert_eq!(failure(&room.machines[1]), Some(&Refusal::Kicked.into()));
    room.join(1, entry(1));
    room.join(2, Entry::new("Another name"));
    room.run(MOMENT);
    assert_eq!(names(room.lobby()), ["P0", "P1"]);
    assert_eq!(failure(&room.machines[4]), Some(&Refusal::Banned.into()));
}

#[test]
fn a_second_window_of_one_player_is_another_member() {
    let mut room = party(2);
    room.run(seconds(5.0));
    room.join(1, entry(1));
    room.run(MOMENT);
    assert_eq!(names(room.lobby()), ["P0", "P1", "P1 2"]);
}

#[test]
fn a_connection_that_never_says_hello_is_dropped() {
    let mut room = party(1);
    room.join(1, entry(1)).guest.next_packet();
    room.run(seconds(9.0));
    assert_eq!(failure(&room.machines[1]), None);
    room.run(seconds(1.5));
    assert_eq!(
        failure(&room.machines[1]),
        Some(&Refusal::Misbehaved.into())
    );
}
