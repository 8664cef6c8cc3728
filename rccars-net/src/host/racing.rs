//! A room's races: starting one, running it for those who follow it, and scoring it.

use std::time::Duration;

use rccars_sim::{MAX_PLAYERS, Race};

use super::connection::RaceStatus;
use super::frame_sender::FrameSender;
use super::input_buffer::InputBuffer;
use super::race::HostedRace;
use super::{Host, HostEvent, Job, Output, PeerId};
use crate::protocol::{PedalBatch, ToGuest};
use crate::{DataState, MemberId, Notice, RaceCard, Stage};

/// This many frames at the end of a race are sent reliably, because no later datagram would reveal
/// their loss. A guest that lacks earlier ones has already reported its gap.
const LAST_FRAMES: u32 = 1200;

/// What the room is doing, with the race that goes with it.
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
    /// Draws up the grid from the members who would start, and has the race loaded.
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
        // A starter may have been removed from the room while the race was loading.
        for &(id, _) in &card.starters {
            if !self.accounts.contains_key(&id)
                && let Some(driver) = race.driver(id)
            {
                driver.give_up();
            }
        }
        self.activity = Activity::Racing(Box::new(race));
        self.out.emit(HostEvent::RaceStarted(card));
    }

    /// Starts to send frames to a guest that has loaded the race of this `number`.
    pub(super) fn start_sending_frames(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        number: u32,
    ) {
        if let Some(race) = self.activity.race(number)
            && let Some(connection) = self.connections.get_mut(&peer)
            && connection.race_status == RaceStatus::Loading
        {
            race.loaded(now, id);
            let mut sender = FrameSender::default();
            sender.resend_reliably(peer, 0, race, &mut self.out);
            connection.race_status = RaceStatus::Following(sender);
        }
    }

    /// Takes a guest's batch of pedals, with the clock reading and the report of a gap that it
    /// carries.
    pub(super) fn handle_pedals(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        batch: &PedalBatch,
    ) {
        let Some(race) = self.activity.race(batch.race) else {
            return;
        };
        let Some(RaceStatus::Following(sender)) = self
            .connections
            .get_mut(&peer)
            .map(|connection| &mut connection.race_status)
        else {
            return;
        };
        if let Some(time) = race.time(now) {
            sender.record_clock_offset(time - i64::from(batch.sent));
        }
        if let Some(received) = batch.stuck_at {
            sender.resend_reliably(peer, received, race, &mut self.out);
        }
        let tick = race.ticks();
        if let Some(driver) = race.driver(id) {
            driver.receive(tick, batch.first, &batch.pedals);
        }
    }

    /// Handles a guest's report that its checksum of the race of this `number` is not the host's.
    pub(super) fn handle_out_of_step(
        &mut self,
        now: Duration,
        peer: PeerId,
        id: MemberId,
        number: u32,
    ) {
        let race_status = self
            .connections
            .get(&peer)
            .map(|connection| &connection.race_status);
        let is_following = matches!(race_status, Some(RaceStatus::Following(_)));
        let running = self.activity.race(number).filter(|_| is_following);
        let is_running = running.is_some();
        let finished = self
            .finished
            .as_deref_mut()
            .filter(|race| race.card.number == number && !race.has_had_mismatch);
        let Some(race) = running.or(finished) else {
            return;
        };
        // One replay of a race is enough, however many guests report a mismatch.
        if !race.has_had_mismatch && self.mismatches.allows(now) {
            self.out.emit(HostEvent::OutOfStep(Box::new(race.replay())));
        }
        race.has_had_mismatch = true;
        if is_running {
            self.stop_following(peer, id);
        }
        let name = self.member_mut(id).entry.name.clone();
        self.announce(Notice::OutOfStep(name));
    }

    /// Takes a guest out of the running race for good.
    pub(super) fn stop_following(&mut self, peer: PeerId, id: MemberId) {
        if let Some(connection) = self.connections.get_mut(&peer)
            && connection.race_status != RaceStatus::NotInvited
        {
            connection.race_status = RaceStatus::Done;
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
        self.update_driver(id, InputBuffer::leave);
    }

    /// Gives a member who has come back the time to load and catch up.
    pub(super) fn expect_driver(&mut self, id: MemberId) {
        self.update_driver(id, InputBuffer::expect);
    }

    fn update_driver(&mut self, id: MemberId, change: fn(&mut InputBuffer, u32)) {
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

    /// Runs and sends the ticks that are due. Returns when the next one is.
    pub(super) fn run_race(&mut self, now: Duration) -> Option<Duration> {
        let race = self.activity.running()?;
        let is_here = |&(id, _): &(MemberId, _)| {
            self.lobby
                .member(id)
                .is_some_and(|member| member.is_present)
        };
        // If every player has left before the start, nobody should wait for them to load.
        if race.ticks() == 0 && !race.card.starters.iter().any(is_here) {
            race.end();
        }
        race.update(now);
        for (&peer, connection) in &mut self.connections {
            let member = connection.member.and_then(|id| self.lobby.member(id));
            let can_load = member.is_some_and(|member| member.data == DataState::Same);
            match &mut connection.race_status {
                RaceStatus::NotInvited if can_load => {
                    let start = ToGuest::Start(Box::new(race.card.clone()), race.digest);
                    self.out.send(peer, &start);
                    connection.race_status = RaceStatus::Loading;
                }
                RaceStatus::Following(sender) if race.is_over() => {
                    let first = race.ticks().saturating_sub(LAST_FRAMES);
                    sender.resend_reliably(peer, first, race, &mut self.out);
                }
                RaceStatus::Following(sender) => sender.send_latest(peer, race, &mut self.out),
                RaceStatus::NotInvited | RaceStatus::Loading | RaceStatus::Done => {}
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

    /// Resets what only lasts for one race. Returns what the room was doing.
    fn return_to_lobby(&mut self) -> Activity {
        self.lobby.stage = Stage::Waiting;
        for member in &mut self.lobby.members {
            member.is_ready = false;
        }
        for account in self.accounts.values_mut() {
            account.votes_against = None;
        }
        for connection in self.connections.values_mut() {
            connection.race_status = RaceStatus::NotInvited;
        }
        std::mem::replace(&mut self.activity, Activity::Waiting)
    }
}
