//! The authoritative race, which the host runs from the pedals that have arrived.

use std::ops::Range;
use std::time::Duration;

use rccars_sim::replay::{Recorder, Replay};
use rccars_sim::{Event, Phase, Race, TICKS_PER_SECOND};

use super::input_buffer::InputBuffer;
use crate::protocol::frame::{self, Frame};
use crate::protocol::{FrameBatch, MAX_TICKS};
use crate::{MemberId, RaceCard};

/// Guests compare their checksum after every so many ticks.
const CHECKSUM_TICKS: u32 = TICKS_PER_SECOND / 2;
/// How long the first player to load waits for the others, who may still come in late.
const LOAD_WAIT: Duration = Duration::from_secs(8);
/// How long the host waits for anyone to load.
const FIRST_LOAD_WAIT: Duration = Duration::from_secs(60);
/// The most ticks that the host runs at once after a stall. Any further time is lost.
const MAX_CATCH_UP_TICKS: u32 = TICKS_PER_SECOND / 4;
/// A race in which no player passes a checkpoint for this many ticks is ended.
const IDLE_TICKS: u32 = 180 * TICKS_PER_SECOND;
/// Every race is ended by this tick, which leaves time for its results to open within
/// [`MAX_TICKS`].
const LAST_END_TICK: u32 = MAX_TICKS - 10 * TICKS_PER_SECOND;

#[derive(Debug)]
pub(super) struct HostedRace {
    pub(super) card: RaceCard,
    pub(super) digest: u64,
    pub(super) race: Race,
    recorder: Recorder,
    drivers: Vec<InputBuffer>,
    frames: Vec<Frame>,
    checksums: Vec<u64>,
    /// When tick 0 began, or while players load, when it will at the latest.
    start: Duration,
    /// How many ticks the race goes on after its winner has finished.
    finish_wait: u32,
    /// The tick at which the race is ended, unless it ends sooner.
    end_tick: u32,
    /// The tick in which a player last passed a checkpoint.
    last_progress: u32,
    /// Whether a guest has reported another checksum.
    pub(super) has_had_mismatch: bool,
}

impl HostedRace {
    pub(super) fn new(now: Duration, card: RaceCard, race: Race, finish_wait: u16) -> Self {
        Self {
            digest: race.digest(),
            recorder: Recorder::new(&race),
            drivers: card.starters.iter().map(|_| InputBuffer::new()).collect(),
            frames: Vec::new(),
            checksums: Vec::new(),
            start: now + FIRST_LOAD_WAIT,
            finish_wait: u32::from(finish_wait) * TICKS_PER_SECOND,
            end_tick: LAST_END_TICK,
            last_progress: 0,
            has_had_mismatch: false,
            card,
            race,
        }
    }

    pub(super) fn ticks(&self) -> u32 {
        self.race.ticks()
    }

    pub(super) fn is_over(&self) -> bool {
        self.race.phase() == Phase::Results
    }

    pub(super) fn replay(&self) -> Replay {
        self.recorder.replay(&self.race)
    }

    /// The car of a member, if they have one.
    pub(super) fn driver(&mut self, member: MemberId) -> Option<&mut InputBuffer> {
        self.drivers.get_mut(self.card.car_of(member)?)
    }

    /// Notes that a member has loaded the race.
    pub(super) fn loaded(&mut self, now: Duration, member: MemberId) {
        if self.ticks() == 0
            && let Some(driver) = self.driver(member)
        {
            driver.arrive(0);
            self.start = self.start.min(now + LOAD_WAIT);
        }
    }

    /// The race's time at `now` in ms, once it has started.
    pub(super) fn time(&self, now: Duration) -> Option<i64> {
        now.checked_sub(self.start)
            .map(|time| time.as_millis() as i64)
    }

    /// When the next tick is due.
    pub(super) fn next_tick_at(&self) -> Duration {
        self.start + duration_of(self.ticks() + 1)
    }

    /// Ends the race in its next tick.
    pub(super) fn end(&mut self) {
        self.end_tick = 0;
    }

    /// Makes the ticks that are due.
    pub(super) fn update(&mut self, now: Duration) {
        let is_settled = |driver: &InputBuffer| driver.is_driving() || driver.is_out();
        if self.end_tick == 0 || self.drivers.iter().all(is_settled) {
            // There is nobody left to wait for.
            self.start = self.start.min(now);
        }
        let earliest_start = now.saturating_sub(duration_of(self.ticks() + MAX_CATCH_UP_TICKS));
        self.start = self.start.max(earliest_start);
        while self.next_tick_at() <= now && !self.is_over() {
            self.tick();
        }
    }

    fn tick(&mut self) {
        let tick = self.ticks();
        let is_deserted =
            self.drivers.iter().all(InputBuffer::is_out) || tick - self.last_progress > IDLE_TICKS;
        let mut frame = Frame {
            ends_race: tick >= self.end_tick || is_deserted,
            ..Frame::default()
        };
        for (player, driver) in self.drivers.iter_mut().enumerate() {
            match driver.take(tick) {
                Some(pedals) => frame.pedals[player] = pedals.pack(),
                None => frame.retired |= 1 << player,
            }
        }
        let input = frame.input(&self.race);
        self.recorder.step(&mut self.race, &input);
        self.frames.push(frame);
        if self.ticks().is_multiple_of(CHECKSUM_TICKS) {
            self.checksums.push(self.race.state_hash());
        }
        for event in self.race.events() {
            if let Event::CheckpointPassed { .. } = event {
                self.last_progress = tick;
            } else if let Event::Finished { .. } = event {
                self.end_tick = self.end_tick.min(tick + self.finish_wait);
            }
        }
    }

    /// The frames of `ticks`, with the last checksum that falls among them.
    pub(super) fn batch(&self, ticks: Range<u32>) -> FrameBatch {
        let count = ticks.end / CHECKSUM_TICKS;
        let checked = count * CHECKSUM_TICKS;
        FrameBatch {
            race: self.card.number,
            first: ticks.start,
            frames: frame::pack(&self.frames[ticks.start as usize..ticks.end as usize]),
            checksum: (checked > ticks.start)
                .then(|| (checked, self.checksums[count as usize - 1])),
            clock_offset: None,
        }
    }
}

/// How long so many ticks take.
fn duration_of(ticks: u32) -> Duration {
    Duration::from_secs(ticks.into()) / TICKS_PER_SECOND
}
