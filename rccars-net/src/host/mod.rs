//! The host of a room: packets and the time go in, and [`Output`]s come out.

mod bans;
mod config;
mod connection;
mod data;
mod frame_sender;
mod grid;
mod input_buffer;
mod membership;
mod outbox;
mod race;
mod racing;
mod requests;
mod schedule;
mod scoring;

pub use config::{HostConfig, HostEvent, Schedule, ScheduledRace};
pub(crate) use outbox::{Job, Output, PeerId};

use std::collections::BTreeMap;
use std::time::Duration;

use oorandom::Rand64;

use self::bans::Bans;
use self::connection::{Account, Connection};
use self::outbox::Outbox;
use self::race::HostedRace;
use self::racing::Activity;
use self::schedule::Scheduler;
use crate::inventory::HostContent;
use crate::protocol::{Channel, MAX_BYTES_TO_HOST, Packet, ToGuest, ToHost, millis};
use crate::rate::RateLimit;
use crate::{Lobby, Member, MemberId, Notice, Refusal, Secret, Stage};

/// Changes to the lobby are gathered for this long.
const LOBBY_INTERVAL: Duration = Duration::from_millis(50);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// The lobby has room for four digits.
const MAX_PING_MS: i32 = 9999;

/// The state machine of a room's host. Each file of this module has one part of its methods.
#[derive(Debug)]
pub(crate) struct Host {
    secret: Secret,
    is_built_in_game: bool,
    lobby: Lobby,
    /// The lobby as it was last sent, and when.
    published: Option<(Lobby, Duration)>,
    connections: BTreeMap<PeerId, Connection>,
    accounts: BTreeMap<MemberId, Account>,
    last_member: MemberId,
    bans: Bans,
    /// The serial number of the latest inventory.
    inventory_serial: u32,
    /// That inventory and its zips, once the loading thread has made them.
    content: Option<HostContent>,
    activity: Activity,
    last_race: u32,
    /// The previous race. It is kept because a guest may find a mismatch only in the last tick.
    finished: Option<Box<HostedRace>>,
    /// Each mismatch is saved, so a guest that keeps claiming one must not fill a disk.
    mismatches: RateLimit,
    scheduler: Option<Scheduler>,
    random: Rand64,
    last_ping: Duration,
    is_closed: bool,
    out: Outbox,
}

impl Host {
    pub(crate) fn new(config: HostConfig, is_built_in_game: bool) -> Self {
        let mut lobby = Lobby {
            settings: config.settings.clamped(),
            members: Default::default(),
            stage: Stage::Waiting,
            races_run: 0,
            min_players: 1,
            ballot: Default::default(),
            has_kick_votes: false,
            cars: Default::default(),
        };
        let mut host = Self {
            secret: config.secret,
            is_built_in_game,
            scheduler: config
                .schedule
                .map(|schedule| Scheduler::new(schedule, &mut lobby)),
            lobby,
            published: None,
            connections: BTreeMap::new(),
            accounts: BTreeMap::new(),
            last_member: MemberId(0),
            bans: Bans::default(),
            inventory_serial: 0,
            content: None,
            activity: Activity::Waiting,
            last_race: 0,
            finished: None,
            mismatches: RateLimit::new(Duration::from_secs(6 * 3600), 8),
            random: Rand64::new(config.seed.into()),
            last_ping: Duration::ZERO,
            is_closed: false,
            out: Outbox::default(),
        };
        host.apply_limits();
        host.request_inventory();
        host
    }

    pub(crate) fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    pub(crate) fn next_output(&mut self) -> Option<Output> {
        self.out.0.pop_front()
    }

    pub(crate) fn receive(&mut self, now: Duration, peer: PeerId, packet: &Packet) {
        let Some(connection) = self.connections.get_mut(&peer) else {
            return;
        };
        let is_reliable = packet.channel == Channel::Reliable;
        // A network that has stalled may deliver many datagrams at once, so those are only dropped.
        if !is_reliable && (!connection.datagrams.allows(now) || connection.member.is_none()) {
            return;
        }
        if packet.bytes.len() > MAX_BYTES_TO_HOST
            || (is_reliable && !connection.messages.allows(now))
        {
            return self.refuse(now, peer, Refusal::Misbehaved);
        }
        connection.last_heard = now;
        let Some(member) = connection.member else {
            return self.handle_hello(now, peer, &packet.bytes);
        };
        match postcard::from_bytes(&packet.bytes) {
            Ok(ToHost::Pedals(batch)) => self.handle_pedals(now, peer, member, &batch),
            Ok(ToHost::Pong(sent)) => {
                let round_trip = millis(now).wrapping_sub(sent).cast_signed();
                self.member_mut(member).ping = round_trip.clamp(0, MAX_PING_MS) as u16;
            }
            _ if !is_reliable => self.refuse(now, peer, Refusal::Misbehaved),
            Ok(ToHost::Request(request)) => self.handle_request(now, peer, member, request),
            Ok(ToHost::Data(inventory, state)) => self.handle_data_report(member, inventory, state),
            Ok(ToHost::Fetch(chunk)) => self.queue_fetch(peer, chunk),
            Ok(ToHost::Loaded(race)) => self.start_sending_frames(now, peer, member, race),
            Ok(ToHost::OutOfStep(race)) => self.handle_out_of_step(now, peer, member, race),
            Ok(ToHost::Hello(_)) | Err(_) => self.refuse(now, peer, Refusal::Misbehaved),
        }
    }

    /// Does what is due at `now`. Returns the latest time at which to call it again.
    pub(crate) fn update(&mut self, now: Duration) -> Duration {
        self.drop_stale(now);
        self.fill_places();
        self.run_schedule(now);
        let next_tick = self.run_race(now);
        let next_chunk = self.send_chunks(now);
        if now >= self.last_ping + PING_INTERVAL {
            self.last_ping = now;
            for peer in self.admitted() {
                self.out.send_datagram(peer, &ToGuest::Ping(millis(now)));
            }
        }
        self.publish_lobby(now);
        [next_tick, next_chunk]
            .into_iter()
            .flatten()
            .fold(now + LOBBY_INTERVAL, Duration::min)
    }

    /// Closes the room, and tells every guest so.
    pub(crate) fn close(&mut self) {
        if self.is_closed {
            return;
        }
        self.is_closed = true;
        for peer in std::mem::take(&mut self.connections).into_keys() {
            self.out.send(peer, &ToGuest::Refused(Refusal::Closed));
            self.out.push(Output::Close(peer));
        }
        self.out.emit(HostEvent::Closed);
    }

    /// Sends the lobby if it has changed, but at most once in [`LOBBY_INTERVAL`].
    fn publish_lobby(&mut self, now: Duration) {
        let is_due = |(lobby, sent): &(Lobby, Duration)| {
            now >= *sent + LOBBY_INTERVAL
                && differs(lobby, &self.lobby, now >= *sent + 2 * PING_INTERVAL)
        };
        if self.published.as_ref().is_none_or(is_due) {
            self.published = Some((self.lobby.clone(), now));
            self.broadcast(&ToGuest::Lobby(Box::new(self.lobby.clone())));
        }
    }

    /// Sends the lobby at once, so that guests have it before a message that depends on it.
    fn flush_lobby(&mut self) {
        if let Some((published, _)) = &mut self.published {
            published.clone_from(&self.lobby);
        }
        self.broadcast(&ToGuest::Lobby(Box::new(self.lobby.clone())));
    }

    /// The connections that belong to members.
    fn admitted(&self) -> Vec<PeerId> {
        let admitted = self
            .connections
            .iter()
            .filter(|(_, connection)| connection.member.is_some());
        admitted.map(|(&peer, _)| peer).collect()
    }

    fn broadcast(&mut self, message: &ToGuest) {
        for peer in self.admitted() {
            self.out.send(peer, message);
        }
    }

    fn announce(&mut self, notice: Notice) {
        self.broadcast(&ToGuest::Notice(notice.clone()));
        self.out.emit(HostEvent::Notice(notice));
    }

    /// The row of a member who has a connection or an account.
    fn member_mut(&mut self, id: MemberId) -> &mut Member {
        let member = self.lobby.members.iter_mut().find(|member| member.id == id);
        member.expect("a member's row lasts as long as their account")
    }
}

/// Whether the lobby has changed since it was `sent`. Pings change all the time, so they count only
/// if `counts_pings` is set.
fn differs(sent: &Lobby, present: &Lobby, counts_pings: bool) -> bool {
    let mut sent = sent.clone();
    if !counts_pings {
        for (old, new) in sent.members.iter_mut().zip(&present.members) {
            old.ping = new.ping;
        }
    }
    sent != *present
}
