//! A guest's part in one race: the frames that have come, its own pedals, and when to make a tick.

use std::collections::VecDeque;
use std::time::Duration;

use rccars_sim::{Pedals, Race, Rollback};

use super::clock::{Clock, Pace, ticks};
use crate::protocol::frame::{self, Frame};
use crate::protocol::{FrameBatch, MAX_PEDALS, MAX_TICKS, PedalBatch, millis};
use crate::{Failure, Results};

/// Each tick's pedals go out in about this many datagrams.
const REDUNDANCY: u32 = 8;
/// A guest that has no new pedals still sends a batch this often.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
/// A race that lags its clock by more ticks than this jumps to the present in one step.
const MAX_STEPPED_LAG: u32 = 30;
/// The most frames that one update confirms, so that the window keeps responding while a guest
/// catches up.
const CATCH_UP_TICKS: u32 = 1500;
/// Own pedals are kept for this many ticks, which is more than a prediction spans.
const KEPT_PEDALS: usize = 64;
const _: () = assert!(KEPT_PEDALS > Rollback::LONGEST_LEAD as usize && KEPT_PEDALS >= MAX_PEDALS);
/// The most checksums that wait for their tick.
const MAX_CHECKSUMS: usize = 1024;

/// A guest's side of the race that it drives in or watches.
#[derive(Debug)]
pub(super) struct GuestRace {
    pub(super) number: u32,
    /// The car that this guest drives.
    pub(super) car: Option<usize>,
    pub(super) clock: Clock,
    /// The guest's clock when it loaded the race. Batches count their time from here.
    loaded_at: Duration,
    /// The host's frames from the first tick on, without gaps.
    frames: Vec<Frame>,
    /// The tick after the latest frame that has been seen, even beyond a gap.
    seen: u32,
    /// The host's checksums that have yet to be compared, each after its number of ticks.
    checksums: VecDeque<(u32, u64)>,
    /// This guest's pedals, by tick modulo their number.
    pedals: [[u8; 4]; KEPT_PEDALS],
    /// The number of ticks for which this guest has pedals.
    recorded_ticks: u32,
    /// The number of ticks whose pedals have been sent at least once.
    sent: u32,
    /// When the last batch was sent.
    sent_at: Duration,
    /// The frames that this update may still confirm.
    budget: u32,
    pub(super) results: Option<Box<Results>>,
    has_shown_end: bool,
}

/// The outcome of [`GuestRace::step`].
pub(super) enum Step {
    /// The race has a new tick to show.
    Ticked,
    /// No tick is due.
    Idle,
    /// The confirmed race has reached its end, with the host's checksum.
    Over,
    /// The confirmed race has another checksum than this one of the host's.
    Mismatch(u64),
}

impl GuestRace {
    pub(super) fn new(now: Duration, number: u32, car: Option<usize>) -> Self {
        let pace = if car.is_some() {
            Pace::Leading
        } else {
            Pace::Trailing
        };
        Self {
            number,
            car,
            clock: Clock::new(pace),
            loaded_at: now,
            frames: Vec::new(),
            seen: 0,
            checksums: VecDeque::new(),
            pedals: [[0; 4]; KEPT_PEDALS],
            recorded_ticks: 0,
            sent: 0,
            sent_at: Duration::ZERO,
            budget: 0,
            results: None,
            has_shown_end: false,
        }
    }

    fn received(&self) -> u32 {
        self.frames.len() as u32
    }

    pub(super) fn receive(&mut self, now: Duration, batch: &FrameBatch) -> Result<(), Failure> {
        let now = now.saturating_sub(self.loaded_at);
        let frames = frame::unpack(&batch.frames).ok_or(Failure::Garbled)?;
        let end = batch
            .first
            .checked_add(frames.len() as u32)
            .filter(|&end| end <= MAX_TICKS)
            .ok_or(Failure::Garbled)?;
        match (self.clock.pace, batch.clock_offset) {
            (Pace::Leading, Some(offset)) => self
                .clock
                .sample(now, offset as f64 * ticks(Duration::from_millis(1))),
            // A long batch is a resend of old frames, and says nothing about the host's present
            // time.
            (Pace::Trailing, _) if end > self.seen && frames.len() <= MAX_STEPPED_LAG as usize => {
                self.clock.sample(now, f64::from(end) - ticks(now))
            }
            (Pace::Leading | Pace::Trailing, _) => {}
        }
        self.seen = self.seen.max(end);
        let received = self.received();
        if (batch.first..end).contains(&received) && self.results.is_none() {
            self.frames
                .extend(&frames[(received - batch.first) as usize..]);
            let is_new = |&(ticks, _): &(u32, u64)| (received + 1..=end).contains(&ticks);
            if self.checksums.len() < MAX_CHECKSUMS {
                self.checksums.extend(batch.checksum.filter(is_new));
            }
        }
        Ok(())
    }

    /// Whether these are the results of this race, and all of its frames have arrived.
    pub(super) fn can_reach(&self, results: &Results) -> bool {
        results.number == self.number && results.ticks == self.received()
    }

    pub(super) fn update(&mut self, now: Duration) {
        let is_predicting = self.results.is_none() && self.clock.pace == Pace::Leading;
        let lead = if is_predicting {
            Rollback::LONGEST_LEAD
        } else {
            0
        };
        self.clock
            .update(now.saturating_sub(self.loaded_at), self.received() + lead);
        self.budget = CATCH_UP_TICKS;
    }

    /// Whether the host's frames have stopped coming, so that the race stands still.
    pub(super) fn is_stalled(&self) -> bool {
        self.results.is_none()
            && self
                .clock
                .due()
                .is_some_and(|due| due >= self.received() + Rollback::LONGEST_LEAD)
    }

    /// The share of the frames so far that `rollback` has been through, while it is far behind.
    pub(super) fn catching_up(&self, rollback: &Rollback) -> Option<f32> {
        let confirmed = rollback.confirmed().ticks();
        (confirmed + 2 * Rollback::LONGEST_LEAD < self.seen)
            .then(|| confirmed as f32 / self.seen as f32)
    }

    /// Confirms the frames that have arrived, and predicts the next tick if it is due.
    pub(super) fn step(
        &mut self,
        rollback: &mut Rollback,
        pedals: impl FnOnce(&Race) -> Pedals,
    ) -> Step {
        let shown = rollback.predicted().ticks();
        // A finished race is run to its end, even if the clock never started.
        let due = if self.results.is_some() {
            self.received()
        } else {
            self.clock.due().unwrap_or(0)
        };
        let next = if due > shown + MAX_STEPPED_LAG {
            due
        } else {
            due.min(shown + 1)
        };

        let confirmable = next.max(shown).min(self.received());
        if let Err(step) = self.confirm_until(confirmable, rollback) {
            return step;
        }
        if next > shown {
            self.record_pedals(next, pedals(rollback.predicted()));
        }
        // The prediction has run past the end, so the last confirmed ticks are shown standing still.
        let is_at_end = self.results.is_some() && confirmable == self.received();
        let has_unshown_end = is_at_end && !self.has_shown_end;
        self.has_shown_end |= is_at_end;
        if next > shown || has_unshown_end {
            rollback.advance_to(next, |race| self.guess(race.ticks()).input(race));
            return Step::Ticked;
        }
        match &self.results {
            Some(results) if results.checksum == rollback.confirmed().state_hash() => Step::Over,
            Some(results) => Step::Mismatch(results.checksum),
            None => Step::Idle,
        }
    }

    /// Runs the confirmed race up to the tick `end`. The error says why it has stopped short.
    fn confirm_until(&mut self, end: u32, rollback: &mut Rollback) -> Result<(), Step> {
        while rollback.confirmed().ticks() < end {
            if self.budget == 0 {
                return Err(Step::Idle);
            }
            self.budget -= 1;
            let race = rollback.confirmed();
            rollback.confirm(&self.frames[race.ticks() as usize].input(race));

            let race = rollback.confirmed();
            let checksum = self
                .checksums
                .pop_front_if(|(ticks, _)| *ticks == race.ticks());
            if let Some((_, expected)) = checksum
                && expected != race.state_hash()
            {
                return Err(Step::Mismatch(expected));
            }
        }
        Ok(())
    }

    /// Gives `pedals` to every tick before `end` that has none yet.
    fn record_pedals(&mut self, end: u32, pedals: Pedals) {
        for tick in self
            .recorded_ticks
            .max(end.saturating_sub(KEPT_PEDALS as u32))..end
        {
            self.pedals[tick as usize % KEPT_PEDALS] = pedals.pack();
        }
        self.recorded_ticks = end;
    }

    /// The predicted frame of `tick`, in which the other players hold their last known pedals.
    fn guess(&self, tick: u32) -> Frame {
        let mut frame = self.frames.last().copied().unwrap_or_default();
        if let Some(car) = self.car.filter(|car| frame.retired & (1 << car) == 0) {
            frame.pedals[car] = self.pedals[tick as usize % KEPT_PEDALS];
        }
        frame
    }

    /// The batch to send at `now`, if one is due.
    pub(super) fn batch(&mut self, now: Duration) -> Option<PedalBatch> {
        let end = if self.car.is_some() {
            self.recorded_ticks
        } else {
            0
        };
        if end == self.sent && now < self.sent_at + IDLE_INTERVAL {
            return None;
        }
        let first = self
            .sent
            .saturating_sub(REDUNDANCY)
            .max(end.saturating_sub(MAX_PEDALS as u32));
        self.sent = end;
        self.sent_at = now;
        Some(PedalBatch {
            race: self.number,
            sent: millis(now.saturating_sub(self.loaded_at)),
            stuck_at: (self.seen > self.received()).then(|| self.received()),
            first,
            pedals: (first..end)
                .map(|tick| self.pedals[tick as usize % KEPT_PEDALS])
                .collect(),
        })
    }
}
