//! The host's race, whose clock and inputs are the true ones.

use std::ops::Range;
use std::time::Duration;

use rccars_sim::replay::{Recorder, Replay};
use rccars_sim::{Event, Phase, Race, TICKS_PER_SECOND};

use super::driver::Driver;
use crate::protocol::frame::{self, Frame};
use crate::protocol::{FrameBatch, MOST_TICKS};
use crate::{MemberId, RaceCard};

/// Guests compare their checksum after every so many ticks.
const CHECKSUM_TICKS: u32 = TICKS_PER_SECOND / 2;
/// How long the first player to load waits for the others, who may still come in late.
const LOAD_WAIT: Duration = Duration::from_secs(8);
/// How long the host waits for anyone to load.
const FIRST_LOAD_WAIT: Duration = Duration::from_secs(60);
/// After a longer stall the host's clock loses the rest, in ticks.
const LONGEST_RUSH: u32 = TICKS_PER_SECOND / 4;
/// A race in which no player passes a checkpoint for this many ticks is ended.
const IDLE_TICKS: u32 = 180 * TICKS_PER_SECOND;
/// The flag falls in time for the results to open within [`MOST_TICKS`].
const LAST_FLAG: u32 = MOST_TICKS - 10 * TICKS_PER_SECOND;

#[derive(Debug)]
pub(super) struct HostedRace {
    pub(super) card: RaceCard,
    pub(super) digest: u64,
    pub(super) race: Race,
    recorder: Recorder,
    drivers: Vec<Driver>,
    frames: Vec<Frame>,
    checksums: Vec<u64>,
    /// When tick 0 began, or while players load, when it will at the latest.
    start: Duration,
    /// The ticks from the winner's finish to the flag.
    finish_wait: u32,
    /// The tick at which the race is ended, unless it ends sooner.
    flag: u32,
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
            drivers: card.starters.iter().map(|_| Driver::new()).collect(),
            frames: Vec::new(),
            checksums: Vec::new(),
            start: now + FIRST_LOAD_WAIT,
            finish_wait: u32::from(finish_wait) * TICKS_PER_SECOND,
            flag: LAST_FLAG,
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
    pub(super) fn driver(&mut self, member: MemberId) -> Option<&mut Driver> {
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

    /// The race's time at `now` in ms, once it runs.
    pub(super) fn time(&self, now: Duration) -> Option<i64> {
        now.checked_sub(self.start)
            .map(|time| time.as_millis() as i64)
    }

    /// When the next tick is due.
    pub(super) fn next_tick_at(&self) -> Duration {
        self.start + length(self.ticks() + 1)
    }

    pub(super) fn end(&mut self) {
        self.flag = 0;
    }

    /// Makes the ticks that are due.
    pub(super) fn update(&mut self, now: Duration) {
        if self.flag == 0
            || self
                .drivers
                .iter()
                .all(|driver| driver.is_driving() || driver.is_out())
        {
            self.start = self.start.min(now);
        }
        self.start = self
            .start
            .max(now.saturating_sub(length(self.ticks() + LONGEST_RUSH)));
        while self.next_tick_at() <= now && !self.is_over() {
            self.tick();
        }
    }

    fn tick(&mut self) {
        let tick = self.ticks();
        let is_deserted =
            self.drivers.iter().all(Driver::is_out) || tick - self.last_progress > IDLE_TICKS;
        let mut frame = Frame {
            is_flagged: tick >= self.flag || is_deserted,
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
                self.flag = self.flag.min(tick + self.finish_wait);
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
fn length(ticks: u32) -> Duration {
    Duration::from_secs(ticks.into()) / TICKS_PER_SECOND
}
