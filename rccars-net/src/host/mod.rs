//! The host of a room: packets and the time go in, and [`Output`]s come out.

mod config;
mod connection;
mod data;
mod door;
mod driver;
mod feed;
mod outbox;
mod race;
mod racing;
mod requests;
mod schedule;

pub use config::{Fixture, HostConfig, HostEvent, Schedule};
pub(crate) use outbox::{Job, Output, PeerId};

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use oorandom::Rand64;

use self::connection::{Account, Connection};
use self::outbox::Outbox;
use self::race::HostedRace;
use self::racing::Activity;
use self::schedule::Timetable;
use crate::protocol::{Channel, LONGEST_TO_HOST, Packet, ToGuest, ToHost, millis};
use crate::rate::RateLimit;
use crate::survey::Stock;
use crate::{Lobby, Member, MemberId, Notice, Refusal, Secret, Stage};

/// Changes to the lobby are gathered for this long.
const LOBBY_INTERVAL: Duration = Duration::from_millis(50);
const PING_INTERVAL: Duration = Duration::from_secs(1);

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
    /// The players who were thrown out, each with the time from which they may come in again.
    banned: VecDeque<(Secret, Duration)>,
    /// The serial number of the latest survey, and that survey once it has been made.
    survey: u32,
    stock: Option<Stock>,
    activity: Activity,
    last_race: u32,
    /// The race before, as a guest may find a mismatch only at its end.
    finished: Option<Box<HostedRace>>,
    /// Each mismatch is saved, so a guest that keeps claiming one must not fill a disk.
    mismatches: RateLimit,
    timetable: Option<Timetable>,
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
            timetable: config
                .schedule
                .map(|schedule| Timetable::new(schedule, &mut lobby)),
            lobby,
            published: None,
            connections: BTreeMap::new(),
            accounts: BTreeMap::new(),
            last_member: MemberId(0),
            banned: VecDeque::new(),
            survey: 0,
            stock: None,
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
        host.survey_anew();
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
        if packet.bytes.len() > LONGEST_TO_HOST || (is_reliable && !connection.messages.allows(now))
        {
            return self.refuse(now, peer, Refusal::Misbehaved);
        }
        connection.last_heard = now;
        let Some(member) = connection.member else {
            return self.answer_hello(now, peer, &packet.bytes);
        };
        match postcard::from_bytes(&packet.bytes) {
            Ok(ToHost::Pedals(batch)) => self.take_pedals(now, peer, member, &batch),
            Ok(ToHost::Pong(sent)) => {
                self.member_mut(member).ping =
                    millis(now).wrapping_sub(sent).cast_signed().clamp(0, 9999) as u16
            }
            _ if !is_reliable => self.refuse(now, peer, Refusal::Misbehaved),
            Ok(ToHost::Request(request)) => self.grant(now, peer, member, request),
            Ok(ToHost::Data(survey, state)) => self.note_data(member, survey, state),
            Ok(ToHost::Fetch(chunk)) => self.queue_fetch(peer, chunk),
            Ok(ToHost::Loaded(race)) => self.start_feed(now, peer, member, race),
            Ok(ToHost::OutOfStep(race)) => self.note_out_of_step(now, peer, member, race),
            Ok(ToHost::Hello(_)) | Err(_) => self.refuse(now, peer, Refusal::Misbehaved),
        }
    }

    /// Does what is due, and tells when to call it again at the latest.
    pub(crate) fn update(&mut self, now: Duration) -> Duration {
        self.drop_stale(now);
        self.fill_places();
        self.keep_timetable(now);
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

    /// Tells everyone that the room is no more.
    pub(crate) fn close(&mut self) {
        if std::mem::replace(&mut self.is_closed, true) {
            return;
        }
        for peer in std::mem::take(&mut self.connections).into_keys() {
            self.out.send(peer, &ToGuest::Refused(Refusal::Closed));
            self.out.push(Output::Close(peer));
        }
        self.out.emit(HostEvent::Closed);
    }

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

    /// Sends the lobby's changes at once, ahead of a message that guests read in the light of it.
    fn flush_lobby(&mut self) {
        if let Some((published, _)) = &mut self.published {
            published.clone_from(&self.lobby);
        }
        self.broadcast(&ToGuest::Lobby(Box::new(self.lobby.clone())));
    }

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

/// Whether the lobby has changed. The pings always have, so they count only now and then.
fn differs(sent: &Lobby, present: &Lobby, counts_pings: bool) -> bool {
    let mut sent = sent.clone();
    if !counts_pings {
        for (old, new) in sent.members.iter_mut().zip(&present.members) {
            old.ping = new.ping;
        }
    }
    sent != *present
}
