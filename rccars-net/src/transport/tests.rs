//! Rooms and guests on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rccars_build::generate::Generation;
use rccars_formats::catalog::TrackId;

use super::connection::{self, MAX_UNSENT_BYTES};
use super::room::usable_relays;
use super::worker::Worker;
use super::*;
use crate::link::Link;
use crate::protocol::{Channel, Packet};
use crate::{Client, Entry, Event, Failure, Library, Notice, Refusal, Request, Settings};

const LAN: Reach = Reach::Lan { is_listed: false };
const PATIENCE: Duration = Duration::from_secs(60);

fn loopback() -> Option<SocketAddr> {
    "127.0.0.1:0".parse().ok()
}

/// These rooms offer nothing, so nothing is written to the cache.
fn library() -> Library {
    let install = rccars_demo::proving_ground();
    Library::new(install, Vec::new(), Generation::default(), "unused".into())
}

fn open(key: RoomKey, reach: Reach, bind: Option<SocketAddr>) -> (Room, Result<Invite, Failure>) {
    let settings = Settings::new("Den", TrackId::new("beach_1").unwrap());
    let room = Room::open_with(key, None, settings, reach, library(), bind);
    let invite = eventually(|| room.invite());
    (room, invite)
}

fn open_lan() -> (Room, Invite) {
    let (room, invite) = open(RoomKey::random(), LAN, loopback());
    (room, invite.unwrap())
}

fn join(invite: &Invite, identity: &Identity) -> Client {
    Client::join(invite, identity, Entry::new("Ann"), library())
}

fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        sleep(Duration::from_millis(5));
    }
}

fn wait_for<T>(client: &mut Client, pick: impl Fn(Event) -> Option<T>) -> T {
    eventually(|| {
        client.update();
        std::iter::from_fn(|| client.next_event()).find_map(&pick)
    })
}

fn wait_until_in(client: &mut Client) {
    eventually(|| {
        client.update();
        client.me().map(drop)
    });
}

fn failure(mut client: Client) -> Failure {
    wait_for(&mut client, |event| match event {
        Event::Left(failure) => Some(failure),
        _ => None,
    })
}

#[test]
fn a_guests_last_line_arrives_and_then_it_is_gone() {
    let (room, invite) = open_lan();
    let mut owner = room.join_as_owner(Entry::new("Bob"));
    let mut guest = join(&invite.to_string().parse().unwrap(), &Identity::random());
    wait_until_in(&mut guest);
    guest.ask(Request::Say("Bye".to_owned().into()));
    guest.flush();
    drop(guest);
    for line in ["Ann joined", "Ann: Bye", "Ann left"] {
        wait_for(&mut owner, |event| {
            matches!(event, Event::Notice(notice) if notice.to_string() == line).then_some(())
        });
    }
}

#[test]
fn guests_hear_that_the_room_has_closed() {
    let (room, invite) = open_lan();
    let mut guest = join(&invite, &Identity::random());
    wait_until_in(&mut guest);
    room.close();
    assert_eq!(failure(guest), Refusal::Closed.into());
}

#[test]
fn a_ban_holds_for_a_new_connection_of_the_same_identity() {
    let (room, invite) = open_lan();
    let mut owner = room.join_as_owner(Entry::new("Bob"));
    let identity = Identity::random();
    let mut guest = join(&invite, &identity);
    wait_until_in(&mut guest);
    owner.ask(Request::Ban(guest.me().unwrap().id));
    wait_for(&mut owner, |event| {
        matches!(event, Event::Notice(Notice::Removed(_))).then_some(())
    });
    assert_eq!(failure(guest), Refusal::Banned.into());
    assert_eq!(failure(join(&invite, &identity)), Refusal::Banned.into());
    wait_until_in(&mut join(&invite, &Identity::random()));
}

#[test]
fn a_wrong_secret_and_a_wrong_key_are_told_apart() {
    let (_room, invite) = open_lan();
    let mut wrong_secret = invite.clone();
    wrong_secret.secret[7] ^= 1;
    assert_eq!(
        failure(join(&wrong_secret, &Identity::random())),
        Refusal::WrongInvite.into()
    );
    let mut wrong_key = invite;
    wrong_key.key = RoomKey::random().key().public();
    assert_eq!(
        failure(join(&wrong_key, &Identity::random())),
        Failure::OtherHost
    );
}

#[test]
fn a_port_that_is_taken_is_an_error_unless_it_was_only_remembered() {
    let squatter = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = squatter.local_addr().unwrap();
    let (_, invite) = open(RoomKey::random(), LAN, Some(taken));
    assert_eq!(invite, Err(Failure::PortInUse(taken.port())));

    let mut key = RoomKey::random();
    key.port = Some(taken.port());
    let (_, invite) = open(key.clone(), LAN, loopback());
    assert!(key.remember(&invite.unwrap()));
    assert_ne!(key.port, Some(taken.port()));
}

/// This is decided before any socket opens, so the test contacts nobody.
#[test]
fn a_room_uses_only_the_relays_that_it_is_given_and_on_loopback_only_those_there() {
    let usable = |urls: &[&str], bind| {
        let relays = urls.iter().map(ToString::to_string).collect();
        let usable = usable_relays(&Reach::Internet { relays }, bind);
        usable.map(|urls| relay::names(&urls))
    };
    let both = ["https://relay.example", "http://127.0.0.1:3340"];
    assert_eq!(
        usable(&both, None).unwrap(),
        "relay.example, 127.0.0.1:3340"
    );
    assert_eq!(usable(&both, loopback()).unwrap(), "127.0.0.1:3340");
    assert_eq!(usable(&[], None), Err(Failure::NoRelay));
    for bad in [
        "relay.example",
        "ftp://a.example",
        "https://me:pw@a.example",
    ] {
        assert!(matches!(usable(&[bad], None), Err(Failure::BadRelay(_))));
    }
    let relays = default_relays();
    assert_eq!(
        usable_relays(&Reach::Internet { relays }, loopback()),
        Ok(Vec::new())
    );
    assert_eq!(usable_relays(&LAN, None), Ok(Vec::new()));
}

#[test]
fn a_message_that_claims_to_be_huge_ends_its_connection_alone() {
    let (_room, invite) = open_lan();
    let (report, closed) = std::sync::mpsc::channel();
    let target = invite.clone();
    Worker::spawn(async move {
        let endpoint = join::open_endpoint(&target).await.unwrap();
        let (connection, (mut output, _input)) = join::connect(&endpoint, &target).await.unwrap();
        output.write_all(&u32::MAX.to_le_bytes()).await.unwrap();
        report.send(connection.closed().await).unwrap();
        endpoint::close(endpoint).await;
    });
    let reason = closed.recv_timeout(PATIENCE).unwrap();
    assert_eq!(reason.to_string(), "closed by peer: 0");
    wait_until_in(&mut join(&invite, &Identity::random()));
}

#[test]
fn a_peer_that_falls_too_far_behind_is_cut_off() {
    let (mut sender, mut outgoing) = connection::queues();
    let mut send_a_quarter = || {
        sender.send(Packet {
            channel: Channel::Reliable,
            bytes: vec![0; MAX_UNSENT_BYTES / 4],
        });
    };
    for _ in 0..4 {
        send_a_quarter();
    }
    assert!(outgoing.ended.try_recv().is_err());
    send_a_quarter();
    assert_eq!(outgoing.ended.try_recv(), Ok(()));
}
