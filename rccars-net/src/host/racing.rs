//! A room's races: starting one, running it for those who follow it, and scoring it.

use std::time::Duration;

use rccars_sim::{MAX_PLAYERS, Race};

use super::connection::Attendance;
use super::driver::Driver;
use super::feed::Feed;
use super::race::HostedRace;
use super::{Host, HostEvent, Job, Output, PeerId};
use crate::protocol::{PedalBatch, ToGuest};
use crate::{DataState, MemberId, Name, Notice, Placing, RaceCard, Results, Stage};

/// The points for each place. A car that does not finish gets none.
const POINTS: [u16; MAX_PLAYERS] = [10, 8, 6, 5, 4, 3, 2, 1];
/// The last frames of a race are sent reliably, as no later datagram would show that they are lost.
/// A guest that lacks even more has already said so.
const LAST_FRAMES: u32 = 1200;

#[derive(Debug)]
pub(super) enum Activity {
    Waiting,
    Loading(Box<RaceCard>),
    Racing(Box<HostedRace>),
}

impl Activity {
    /// The running race, if it has this number.
    fn race(&mut self, number: u32) -> Option<&mut HostedRace> {
        self.running().filter(|race| race.card.number == number)
    }

    fn running(&mut self) -> Option<&mut HostedRace> {
        match self {
            Self::Racing(race) => Some(race),
            Self::Waiting | Self::Loading(_) => None,
        }
    }
}

impl Host {
    pub(super) fn start_race(&mut self) {
        let lobby = &mut self.lobby;
        let mut starters: Vec<_> = lobby
            .members
            .iter()
            .filter(|member| member.would_start())
            .collect();
        if starters.is_empty() || !matches!(self.activity, Activity::Waiting) {
            return;
        }
        let seed = self.random.rand_u64();
        // The first slot is the best, so it goes to whoever has the fewest points, and among those by lot.
        starters.sort_by_cached_key(|member| (member.points, self.random.rand_u64()));
        self.last_race += 1;
        let card = RaceCard {
            number: self.last_race,
            starters: starters
                .iter()
                .take(MAX_PLAYERS)
                .map(|member| (member.id, member.entry.clone()))
                .collect(),
            track: lobby.settings.track.clone(),
            laps: lobby.settings.laps,
            opponents: lobby.settings.opponents,
            seed,
        };
        lobby.stage = Stage::Racing;
        if lobby.races_run >= lobby.settings.series {
            self.start_series();
        }
        self.out
            .push(Output::Job(Job::Load(card.number, card.setup())));
        self.activity = Activity::Loading(Box::new(card));
    }

    pub(super) fn start_series(&mut self) {
        self.lobby.races_run = 0;
        for member in &mut self.lobby.members {
            member.points = 0;
        }
    }

    /// Takes the answer to a [`Job::Load`].
    pub(crate) fn loaded(&mut self, now: Duration, number: u32, race: Result<Race, String>) {
        let Activity::Loading(card) = &self.activity else {
            return;
        };
        if card.number != number {
            return;
        }
        let card = card.clone();
        let mut race = match race {
            Ok(race) => HostedRace::new(
                now,
                RaceCard::clone(&card),
                race,
                self.lobby.settings.finish_wait,
            ),
            Err(reason) => {
                self.return_to_lobby();
                return self.fail_to_load(now, reason);
            }
        };
        for &(id, _) in card
            .starters
            .iter()
            .filter(|(id, _)| !self.accounts.contains_key(id))
        {
            race.driver(id).expect("a starter has a car").give_up();
        }
        self.activity = Activity::Racing(Box::new(race));
        self.out.emit(HostEvent::RaceStarted(card));
    }

    pub(super) fn start_feed(&mut self, now: Duration, peer: PeerId, id: MemberId, number: u32) {
        if let Some(race) = self.activity.race(number)
            && let Some(connection) = self.connections.get_mut(&peer)
            && connection.attendance == Attendance::Invited
        {
            race.loaded(now, id);
            let mut feed = Feed::default();
            feed.repair(peer, 0, race, &mut self.out);
            connection.attendance = Attendance::Following(feed);
        }
    }

    pub(super) fn take_pedals(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        batch: &PedalBatch,
    ) {
        let Some(race) = self.activity.race(batch.race) else {
            return;
        };
        let Some(Attendance::Following(feed)) = self
            .connections
            .get_mut(&peer)
            .map(|connection| &mut connection.attendance)
        else {
            return;
        };
        if let Some(time) = race.time(now) {
            feed.note_clock(time - i64::from(batch.sent));
        }
        if let Some(received) = batch.stuck_at {
            feed.repair(peer, received, race, &mut self.out);
        }
        let tick = race.ticks();
        if let Some(driver) = race.driver(id) {
            driver.receive(tick, batch.first, &batch.pedals);
        }
    }

    pub(super) fn note_out_of_step(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        number: u32,
    ) {
        let attendance = self
            .connections
            .get(&peer)
            .map(|connection| &connection.attendance);
        let is_following = matches!(attendance, Some(Attendance::Following(_)));
        let running = self.activity.race(number).filter(|_| is_following);
        let is_running = running.is_some();
        let finished = self
            .finished
            .as_deref_mut()
            .filter(|race| race.card.number == number && !race.has_had_mismatch);
        let Some(race) = running.or(finished) else {
            return;
        };
        // One replay of a race tells all.
        if !std::mem::replace(&mut race.has_had_mismatch, true) && self.mismatches.allows(now) {
            self.out.emit(HostEvent::OutOfStep(Box::new(race.replay())));
        }
        if is_running {
            self.stop_following(peer, id);
        }
        let name = self.member_mut(id).entry.name.clone();
        self.announce(Notice::OutOfStep(name));
    }

    pub(super) fn stop_following(&mut self, peer: PeerId, id: MemberId) {
        if let Some(connection) = self.connections.get_mut(&peer)
            && connection.attendance != Attendance::Outside
        {
            connection.attendance = Attendance::Done;
            self.give_up(id);
        }
    }

    /// Retires a member's car for good.
    pub(super) fn give_up(&mut self, id: MemberId) {
        if let Some(driver) = self.activity.running().and_then(|race| race.driver(id)) {
            driver.give_up();
        }
    }

    /// Retires a member's car until they come back.
    pub(super) fn pause_driver(&mut self, id: MemberId) {
        self.tell_driver(id, Driver::leave);
    }

    /// Gives a member who has come back the time to load and catch up.
    pub(super) fn expect_driver(&mut self, id: MemberId) {
        self.tell_driver(id, Driver::expect);
    }

    fn tell_driver(&mut self, id: MemberId, change: fn(&mut Driver, u32)) {
        if let Some(race) = self.activity.running() {
            let tick = race.ticks();
            if let Some(driver) = race.driver(id) {
                change(driver, tick);
            }
        }
    }

    /// Whether a member is on the grid of the race that is being loaded or run.
    pub(super) fn has_car(&self, id: MemberId) -> bool {
        match &self.activity {
            Activity::Waiting => false,
            Activity::Loading(card) => card.car_of(id).is_some(),
            Activity::Racing(race) => race.card.car_of(id).is_some(),
        }
    }

    pub(super) fn end_race(&mut self) {
        if let Some(race) = self.activity.running() {
            race.end();
        }
    }

    /// Makes and sends the ticks that are due, and tells when the next one is.
    pub(super) fn run_race(&mut self, now: Duration) -> Option<Duration> {
        let race = self.activity.running()?;
        let is_here = |&(id, _): &(MemberId, _)| {
            self.lobby
                .member(id)
                .is_some_and(|member| member.is_present)
        };
        // A race that has lost all of its players before it began is not worth anyone's wait.
        if race.ticks() == 0 && !race.card.starters.iter().any(is_here) {
            race.end();
        }
        race.update(now);
        for (&peer, connection) in &mut self.connections {
            let member = connection.member.and_then(|id| self.lobby.member(id));
            match &mut connection.attendance {
                Attendance::Outside
                    if member.is_some_and(|member| member.data == DataState::Same) =>
                {
                    self.out.send(
                        peer,
                        &ToGuest::Start(Box::new(race.card.clone()), race.digest),
                    );
                    connection.attendance = Attendance::Invited;
                }
                Attendance::Following(feed) if race.is_over() => {
                    feed.repair(
                        peer,
                        race.ticks().saturating_sub(LAST_FRAMES),
                        race,
                        &mut self.out,
                    );
                }
                Attendance::Following(feed) => feed.send_news(peer, race, &mut self.out),
                Attendance::Outside | Attendance::Invited | Attendance::Done => {}
            }
        }
        if !race.is_over() {
            return Some(race.next_tick_at());
        }
        if let Activity::Racing(race) = self.return_to_lobby() {
            self.score(&race);
            self.finished = Some(race);
        }
        None
    }

    /// Returns what the room was doing.
    fn return_to_lobby(&mut self) -> Activity {
        self.lobby.stage = Stage::Waiting;
        for member in &mut self.lobby.members {
            member.is_ready = false;
        }
        for account in self.accounts.values_mut() {
            account.votes_against = None;
        }
        for connection in self.connections.values_mut() {
            connection.attendance = Attendance::Outside;
        }
        std::mem::replace(&mut self.activity, Activity::Waiting)
    }

    fn score(&mut self, hosted: &HostedRace) {
        let lobby = &mut self.lobby;
        let race = &hosted.race;
        let placing = |(standing, points): (rccars_sim::Standing, u16)| {
            let car = &race.cars()[standing.car];
            let id = hosted.card.starters.get(standing.car).map(|&(id, _)| id);
            let points = if standing.finished && id.is_some() {
                points
            } else {
                0
            };
            let member = lobby
                .members
                .iter_mut()
                .find(|member| Some(member.id) == id);
            let total = member.map_or(points, |member| {
                member.points += points;
                member.points
            });
            Placing {
                index: standing.car as u8,
                member: id,
                name: Name::new(&car.driver().name),
                car: car.id(),
                time: standing.finished.then_some(standing.time),
                best_lap: standing.best_lap,
                points,
                total,
            }
        };
        let placings = race.standings().zip(POINTS).map(placing).collect();
        lobby.races_run += 1;
        let results = Box::new(Results {
            number: hosted.card.number,
            ticks: race.ticks(),
            checksum: race.state_hash(),
            placings,
            round: lobby.races_run,
            rounds: lobby.settings.series,
        });
        self.flush_lobby();
        self.broadcast(&ToGuest::Results(results.clone()));
        self.out
            .emit(HostEvent::RaceOver(results, Box::new(hosted.replay())));
        self.go_to_next_fixture();
    }
}
