//! A guest in a room: packets and the time go in, and packets, events and ticks come out.

mod clock;
mod data;
mod race;

pub(crate) use data::Check;

use std::collections::VecDeque;
use std::time::Duration;

use rccars_sim::{Pedals, Race, Rollback};

use self::data::DataSync;
use self::race::{GuestRace, Step};
use crate::inventory::Verdict;
use crate::protocol::{
    Channel, Hello, MAX_BYTES_TO_GUEST, Packet, ToGuest, ToHost, Version, millis,
};
use crate::rate::RateLimit;
use crate::{
    Credentials, DataState, Entry, Failure, Lobby, Member, MemberId, Notice, Offer, RaceCard,
    Request, Results,
};

/// The most events that wait to be taken. Older lines of chat make room for newer ones.
const MAX_EVENTS: usize = 256;
/// A guest tells the host that it is still there at least this often.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// Something that the guest's program has to handle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The chat has a new line.
    Notice(Notice),
    /// This race is to be loaded, and then given to [`Guest::begin`]. It replaces any other.
    Load(Box<RaceCard>),
    /// A race is over. A guest that has followed it hears so once its own race has come to the same end.
    RaceOver(Box<Results>),
    /// The confirmed race no longer has the host's checksum, and the guest has left it. Its replay
    /// ends at that tick.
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
    data: Option<DataSync>,
    /// The state of the data that was last sent to the host, with the serial number of its inventory.
    reported: Option<(u32, DataState)>,
    /// Whether the data has matched the host's on any track.
    has_matched: bool,
    /// The race that is being loaded, with the host's digest of it.
    loading: Option<(Box<RaceCard>, u64)>,
    race: Option<Box<GuestRace>>,
    /// The last ping's time, and when it came.
    ping: Option<(u32, Duration)>,
    next_pong: Duration,
    /// Each start makes the program load a race, so a host that sends too many is left.
    starts: RateLimit,
    events: VecDeque<Event>,
    /// Why the guest has left, until [`Event::Left`] has reported it.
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
        self.data
            .as_ref()
            .map_or(DataState::Checking, DataSync::state)
    }

    /// The host's added tracks and cars that this game lacks.
    pub fn offers(&self) -> &[Offer] {
        self.data.as_ref().map_or(&[], DataSync::lacking)
    }

    /// Agrees to fetch the [`offers`](Self::offers). Nothing is fetched without this.
    pub fn accept_offers(&mut self) {
        if let Some(data) = &mut self.data {
            data.accept();
        }
    }

    /// The next thing that has happened.
    pub fn next_event(&mut self) -> Option<Event> {
        if let Some(event) = self.events.pop_front() {
            return Some(event);
        }
        // If the room closes after its last race, the guest still sees that race to its end.
        if self.is_finishing_race() {
            return None;
        }
        self.failure.take().map(Event::Left)
    }

    /// Whether the results have arrived, and the guest is running the last ticks before them.
    fn is_finishing_race(&self) -> bool {
        self.race
            .as_ref()
            .is_some_and(|race| race.results.is_some())
    }

    /// Joins the race that [`Event::Load`] asked for. Returns false if that race is over by now, or
    /// if `race` differs from the host's.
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
        self.race = Some(Box::new(GuestRace::new(self.now, card.number, car)));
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

    /// Runs the next tick of the race if one is due, and returns whether it did. Call it after each
    /// update until it returns false. `pedals` is called once for each tick, with the race as it is
    /// before that tick.
    pub fn step(&mut self, rollback: &mut Rollback, pedals: impl FnOnce(&Race) -> Pedals) -> bool {
        let Some(race) = &mut self.race else {
            return false;
        };
        match race.step(rollback, pedals) {
            Step::Ticked => return true,
            Step::Idle => {
                if let Some(batch) = race.batch(self.now) {
                    self.out
                        .push_back(Packet::new(Channel::Datagram, &ToHost::Pedals(batch)));
                }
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

    /// The progress, from 0 to 1, of a guest that has joined late and is running the race so far.
    /// It is `None` once the guest has caught up.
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
        if packet.bytes.len() > MAX_BYTES_TO_GUEST {
            return Err(Failure::Garbled);
        }
        let message: ToGuest = postcard::from_bytes(&packet.bytes).map_err(|_| Failure::Garbled)?;
        if !message.is_valid() {
            return Err(Failure::Garbled);
        }
        match message {
            ToGuest::Refused(refusal) => return Err(refusal.into()),
            ToGuest::Welcome(id) => self.id = Some(id),
            ToGuest::Lobby(lobby) => self.lobby = Some(lobby),
            ToGuest::Notice(notice) => self.emit(Event::Notice(notice)),
            ToGuest::Inventory(serial, inventory) => {
                self.data = Some(DataSync::new(serial, inventory, self.data.take()));
            }
            ToGuest::Chunk(chunk, bytes) => {
                let data = self.data.as_mut().ok_or(Failure::Garbled)?;
                data.receive(chunk, &bytes)?;
            }
            ToGuest::Start(card, digest) => {
                if !self.starts.allows(now) {
                    return Err(Failure::Garbled);
                }
                self.leave_race();
                self.emit(Event::Load(card.clone()));
                self.loading = Some((card, digest));
            }
            ToGuest::Frames(batch) => {
                if let Some(race) = &mut self.race
                    && race.number == batch.race
                {
                    race.receive(now, &batch)?;
                }
            }
            ToGuest::Results(results) => self.receive_results(results),
            ToGuest::Ping(time) => {
                self.ping = Some((time, now));
                self.next_pong = now;
            }
        }
        Ok(())
    }

    /// A guest that has all the frames of the race runs it to its end before it reports the results.
    /// Any other guest reports them at once.
    fn receive_results(&mut self, results: Box<Results>) {
        self.loading = None;
        if let Some(race) = &mut self.race
            && race.can_reach(&results)
        {
            race.results = Some(results);
        } else {
            self.race = None;
            self.emit(Event::RaceOver(results));
        }
    }

    /// Moves the guest's clock on to `now`, and queues the messages that are due.
    pub(crate) fn update(&mut self, now: Duration) {
        self.now = now;
        if let Some(race) = &mut self.race {
            race.update(now);
        }
        if let Some((time, arrived_at)) = self.ping
            && now >= self.next_pong
            && !self.has_left
        {
            self.next_pong = now + HEARTBEAT;
            let waited = millis(now.saturating_sub(arrived_at));
            let pong = ToHost::Pong(time.wrapping_add(waited));
            self.out.push_back(Packet::new(Channel::Datagram, &pong));
        }
        while let Some(chunk) = self.data.as_mut().and_then(DataSync::next_fetch) {
            self.send(&ToHost::Fetch(chunk));
        }
        let status = self.data.as_ref().map(|data| (data.serial, data.state()));
        if let Some((serial, state)) = status
            && status != self.reported
        {
            self.reported = status;
            self.send(&ToHost::Data(serial, state));
        }
    }

    pub(crate) fn next_packet(&mut self) -> Option<Packet> {
        self.out.pop_front()
    }

    pub(crate) fn next_check(&mut self) -> Option<Check> {
        self.data.as_mut()?.check.take()
    }

    /// Takes the result of a [`Check`]. Returns false if a later check has made it obsolete.
    pub(crate) fn checked(&mut self, serial: u32, verdict: Verdict) -> bool {
        let Some(data) = self
            .data
            .as_mut()
            .filter(|data| data.serial == serial && data.check.is_none())
        else {
            return false;
        };
        data.set_verdict(verdict.clone());
        match verdict {
            Verdict::Same => self.has_matched = true,
            Verdict::Lacks(_) => {}
            // A game that has matched before differs only on this track, so it stays for the next.
            Verdict::Differs(reason) if self.has_matched => self.emit(Event::SitsOut(reason)),
            Verdict::Differs(reason) => self.fail(Failure::OtherData(reason)),
        }
        true
    }

    /// Leaves the room. Only the first reason counts.
    pub(crate) fn fail(&mut self, failure: Failure) {
        if self.has_left {
            return;
        }
        self.has_left = true;
        self.failure = Some(failure);
        self.loading = None;
        if !self.is_finishing_race() {
            self.race = None;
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
        if self.events.len() == MAX_EVENTS {
            let oldest_line = self
                .events
                .iter()
                .position(|event| matches!(event, Event::Notice(_)));
            self.events.remove(oldest_line.unwrap_or(0));
        }
        self.events.push_back(event);
    }
}
