//! A guest in a room: packets and the time go in, and packets, events and ticks come out.

mod clock;
mod data;
mod race;

pub(crate) use data::Check;

use std::collections::VecDeque;
use std::time::Duration;

use rccars_sim::{Pedals, Race, Rollback};

use self::data::Data;
use self::race::{Participation, Step};
use crate::protocol::{Channel, Hello, LONGEST_TO_GUEST, Packet, ToGuest, ToHost, Version, millis};
use crate::rate::RateLimit;
use crate::survey::Verdict;
use crate::{
    Credentials, DataState, Entry, Failure, Lobby, Member, MemberId, Notice, Offer, RaceCard,
    Request, Results,
};

/// The most events that wait to be taken. Older lines of chat make room for newer ones.
const MOST_EVENTS: usize = 256;
/// A guest tells the host that it is still there at least this often.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// What a guest's program has to see to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The chat has a new line.
    Notice(Notice),
    /// This race is to be loaded, and then given to [`Guest::begin`]. It replaces any other.
    Load(Box<RaceCard>),
    /// A race is over. A guest that has followed it hears so once its own race has come to the same end.
    RaceOver(Box<Results>),
    /// The confirmed race has parted from the host's, and the guest has left it. Its replay shows where.
    OutOfStep {
        /// The host's checksum at the tick at which the confirmed race now stands.
        host_checksum: u64,
    },
    /// The guest stays in the room, but cannot join this race. The text says why.
    SitsOut(String),
    /// The guest is not in the room, and no other event follows.
    Left(Failure),
}

/// One member's view of a room and its race.
#[derive(Debug)]
pub struct Guest {
    now: Duration,
    id: Option<MemberId>,
    lobby: Option<Box<Lobby>>,
    data: Option<Data>,
    /// What the host was last told of the data, and whether it has ever matched.
    reported: Option<(u32, DataState)>,
    has_matched: bool,
    /// The race that is being loaded, with the host's digest of it.
    loading: Option<(Box<RaceCard>, u64)>,
    race: Option<Box<Participation>>,
    /// The last ping's time, and when it came.
    ping: Option<(u32, Duration)>,
    next_pong: Duration,
    /// Each race makes the program load, so a host may not start them at any rate.
    starts: RateLimit,
    events: VecDeque<Event>,
    /// Why the stay has ended, until that has been told.
    failure: Option<Failure>,
    has_left: bool,
    out: VecDeque<Packet>,
}

impl Guest {
    pub(crate) fn new(credentials: Credentials, entry: Entry, is_built_in_game: bool) -> Self {
        let hello = ToHost::Hello(Hello {
            version: Version::ours(),
            credentials,
            is_built_in_game,
            entry,
        });
        Self {
            now: Duration::ZERO,
            id: None,
            lobby: None,
            data: None,
            reported: None,
            has_matched: false,
            loading: None,
            race: None,
            ping: None,
            next_pong: Duration::ZERO,
            starts: RateLimit::new(Duration::from_secs(2), 4),
            events: VecDeque::new(),
            failure: None,
            has_left: false,
            out: [Packet::new(Channel::Reliable, &hello)].into(),
        }
    }

    /// The room, once the guest has been let in.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_deref()
    }

    /// The guest's own row of the lobby.
    pub fn me(&self) -> Option<&Member> {
        self.lobby()?.member(self.id?)
    }

    /// Asks something of the room. The answer, if any, is a change to the [lobby](Self::lobby).
    pub fn ask(&mut self, request: Request) {
        if request == Request::GiveUp {
            self.loading = None;
            self.leave_race();
        }
        self.send(&ToHost::Request(request));
    }

    /// Whether this game can race on the room's track.
    pub fn data(&self) -> DataState {
        self.data.as_ref().map_or(DataState::Checking, Data::state)
    }

    /// The host's added tracks and cars that this game lacks.
    pub fn offers(&self) -> &[Offer] {
        self.data.as_ref().map_or(&[], Data::lacking)
    }

    /// Agrees to fetch the [`offers`](Self::offers). Nothing is fetched without this.
    pub fn accept_offers(&mut self) {
        if let Some(data) = &mut self.data {
            data.accept();
        }
    }

    /// The next thing that has happened.
    pub fn next_event(&mut self) -> Option<Event> {
        // A room that closes after a race still lets that race be seen to its end.
        let is_finishing = self
            .race
            .as_ref()
            .is_some_and(|race| race.results.is_some());
        self.events
            .pop_front()
            .or_else(|| self.failure.take_if(|_| !is_finishing).map(Event::Left))
    }

    /// Joins the race that [`Event::Load`] asked for. Tells whether it did: that race may be over
    /// by now, or have loaded otherwise than the host's.
    pub fn begin(&mut self, race: &Race) -> bool {
        let Some((card, digest)) = self
            .loading
            .take_if(|(card, _)| card.seed == race.setup().seed)
        else {
            return false;
        };
        if race.digest() != digest {
            self.emit(Event::SitsOut(
                "The cars of this race are not the same here as on the host's machine.".into(),
            ));
            self.ask(Request::GiveUp);
            return false;
        }
        let car = self.id.and_then(|id| card.car_of(id));
        self.race = Some(Box::new(Participation::new(self.now, card.number, car)));
        self.send(&ToHost::Loaded(card.number));
        true
    }

    /// Whether the guest follows a race, as a player or a spectator.
    pub fn is_in_race(&self) -> bool {
        self.race.is_some()
    }

    /// The car that the guest drives in that race.
    pub fn car(&self) -> Option<usize> {
        self.race.as_ref()?.car
    }

    /// Makes the next tick of the race if one is due, and tells whether it did. Call it after each
    /// update until it says no. `pedals` is asked once for each tick, with the race before it.
    pub fn step(&mut self, rollback: &mut Rollback, pedals: impl FnOnce(&Race) -> Pedals) -> bool {
        let Some(race) = &mut self.race else {
            return false;
        };
        match race.step(rollback, pedals) {
            Step::Ticked => return true,
            Step::Idle => {
                let batch = race.batch(self.now).map(ToHost::Pedals);
                self.out
                    .extend(batch.map(|batch| Packet::new(Channel::Datagram, &batch)));
            }
            Step::Over => self.leave_race(),
            Step::Mismatch(host_checksum) => {
                let number = race.number;
                self.send(&ToHost::OutOfStep(number));
                self.emit(Event::OutOfStep { host_checksum });
                self.leave_race();
            }
        }
        false
    }

    /// Where to draw between the previous tick (0) and the latest (1).
    pub fn blend(&self) -> f32 {
        self.race.as_ref().map_or(1.0, |race| race.clock.blend())
    }

    /// Whether the race stands still because nothing comes from the host.
    pub fn is_stalled(&self) -> bool {
        self.race.as_ref().is_some_and(|race| race.is_stalled())
    }

    /// How far a guest that has come late has caught up, from 0 to 1, until it has.
    pub fn catching_up(&self, rollback: &Rollback) -> Option<f32> {
        self.race.as_ref()?.catching_up(rollback)
    }

    pub(crate) fn receive(&mut self, now: Duration, packet: &Packet) {
        if !self.has_left
            && let Err(failure) = self.apply(now, packet)
        {
            self.fail(failure);
        }
    }

    fn apply(&mut self, now: Duration, packet: &Packet) -> Result<(), Failure> {
        let bytes = Some(&packet.bytes).filter(|bytes| bytes.len() <= LONGEST_TO_GUEST);
        match bytes
            .and_then(|bytes| postcard::from_bytes(bytes).ok())
            .ok_or(Failure::Garbled)?
        {
            ToGuest::Refused(refusal) => return Err(refusal.into()),
            ToGuest::Welcome(id) => self.id = Some(id),
            ToGuest::Lobby(lobby) if lobby.is_sound() => self.lobby = Some(lobby),
            ToGuest::Notice(notice) => self.emit(Event::Notice(notice)),
            ToGuest::Survey(serial, survey) if survey.is_within_limits() => {
                self.data = Some(Data::new(serial, survey, self.data.take()))
            }
            ToGuest::Chunk(chunk, bytes) => self
                .data
                .as_mut()
                .ok_or(Failure::Garbled)?
                .receive(chunk, &bytes)?,
            ToGuest::Start(card, digest) if card.is_sound() && self.starts.allows(now) => {
                self.leave_race();
                self.emit(Event::Load(card.clone()));
                self.loading = Some((card, digest));
            }
            ToGuest::Frames(batch) => {
                if let Some(race) = self.race.as_mut().filter(|race| race.number == batch.race) {
                    race.receive(now, &batch)?;
                }
            }
            ToGuest::Results(results) => {
                self.loading = None;
                let race = self
                    .race
                    .as_mut()
                    .filter(|race| race.number == results.number);
                if !race.is_some_and(|race| race.finish(results.clone())) {
                    self.race = None;
                    self.emit(Event::RaceOver(results));
                }
            }
            ToGuest::Ping(time) => {
                self.ping = Some((time, now));
                self.next_pong = now;
            }
            ToGuest::Lobby(_) | ToGuest::Survey(..) | ToGuest::Start(..) => {
                return Err(Failure::Garbled);
            }
        }
        Ok(())
    }

    pub(crate) fn update(&mut self, now: Duration) {
        self.now = now;
        if let Some(race) = &mut self.race {
            race.update(now);
        }
        if let Some((time, came)) = self
            .ping
            .filter(|_| now >= self.next_pong && !self.has_left)
        {
            self.next_pong = now + HEARTBEAT;
            let pong = ToHost::Pong(time.wrapping_add(millis(now.saturating_sub(came))));
            self.out.push_back(Packet::new(Channel::Datagram, &pong));
        }
        while let Some(chunk) = self.data.as_mut().and_then(Data::next_fetch) {
            self.send(&ToHost::Fetch(chunk));
        }
        if let Some(data) = &self.data
            && self.reported.replace((data.serial, data.state())) != self.reported
        {
            self.send(&ToHost::Data(data.serial, data.state()));
        }
    }

    pub(crate) fn next_packet(&mut self) -> Option<Packet> {
        self.out.pop_front()
    }

    pub(crate) fn next_check(&mut self) -> Option<Check> {
        self.data.as_mut()?.check.take()
    }

    /// Takes the answer to a [`Check`], and tells whether that was still wanted.
    pub(crate) fn checked(&mut self, serial: u32, verdict: Verdict) -> bool {
        let Some(data) = self
            .data
            .as_mut()
            .filter(|data| data.serial == serial && data.check.is_none())
        else {
            return false;
        };
        data.conclude(verdict.clone());
        match verdict {
            Verdict::Same => self.has_matched = true,
            Verdict::Lacks(_) => {}
            // A game that has matched before differs in this track alone, and may match the next.
            Verdict::Differs(reason) if self.has_matched => self.emit(Event::SitsOut(reason)),
            Verdict::Differs(reason) => self.fail(Failure::OtherData(reason)),
        }
        true
    }

    /// Ends the stay. Only the first reason counts.
    pub(crate) fn fail(&mut self, failure: Failure) {
        if !std::mem::replace(&mut self.has_left, true) {
            self.failure = Some(failure);
            self.loading = None;
            self.race.take_if(|race| race.results.is_none());
        }
    }

    pub(crate) fn has_left(&self) -> bool {
        self.has_left
    }

    fn leave_race(&mut self) {
        if let Some(results) = self.race.take().and_then(|race| race.results) {
            self.emit(Event::RaceOver(results));
        }
    }

    fn send(&mut self, message: &ToHost) {
        self.out.push_back(Packet::new(Channel::Reliable, message));
    }

    fn emit(&mut self, event: Event) {
        if self.events.len() == MOST_EVENTS {
            let oldest_line = self
                .events
                .iter()
                .position(|event| matches!(event, Event::Notice(_)));
            self.events.remove(oldest_line.unwrap_or(0));
        }
        self.events.push_back(event);
    }
}
