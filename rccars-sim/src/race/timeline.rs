//! The clocks of a race.

use crate::Event;
use crate::clock::TICKS_PER_SECOND;

/// The ticks until "GO" after loading, and after a restart.
pub(super) const FIRST_COUNTDOWN: u32 = 4 * TICKS_PER_SECOND;
pub(super) const RESTART_COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;
/// The ticks from the last player's finish to the results.
const RESULTS_DELAY: u32 = 3 * TICKS_PER_SECOND;

/// The stages of a race, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// The cars are held on the grid.
    Countdown,
    /// A player is still driving. In a race without players, an opponent is.
    Racing,
    /// The race is over.
    Finished,
    /// The race has been over for three seconds, and the results should be shown. Opponents keep
    /// driving.
    Results,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(super) struct Timeline {
    /// Ticks since the race began or began again, with the one in progress.
    ticks: u32,
    /// The ticks that pass before "GO".
    countdown: u32,
    finished_at: Option<u32>,
}

impl Timeline {
    pub(super) fn new(countdown: u32) -> Self {
        Self {
            ticks: 0,
            countdown,
            finished_at: None,
        }
    }

    /// Begins a tick, and returns the event that is due in it, if any.
    pub(super) fn advance(&mut self) -> Option<Event> {
        let to_go = self.countdown.checked_sub(self.ticks);
        self.ticks = self.ticks.saturating_add(1);
        match to_go {
            Some(0) => Some(Event::Go),
            Some(ticks @ ..=RESTART_COUNTDOWN) if ticks.is_multiple_of(TICKS_PER_SECOND) => {
                Some(Event::Countdown((ticks / TICKS_PER_SECOND) as u8))
            }
            _ => (self.since_finish() == Some(RESULTS_DELAY)).then_some(Event::ResultsOpened),
        }
    }

    pub(super) fn finish(&mut self) {
        self.finished_at.get_or_insert(self.ticks);
    }

    /// Copies from `other` whether the race is over, and for how long it has been.
    pub(super) fn keep_finish_of(&mut self, other: &Self) {
        self.finished_at = other
            .since_finish()
            .map(|since| self.ticks.saturating_sub(since));
    }

    /// Ticks since "GO".
    pub(super) fn clock(&self) -> u32 {
        self.ticks.saturating_sub(self.countdown)
    }

    pub(super) fn has_started(&self) -> bool {
        self.clock() > 0
    }

    /// Whether it is between "GO" and the end of the race.
    pub(super) fn is_under_way(&self) -> bool {
        self.has_started() && self.finished_at.is_none()
    }

    pub(super) fn phase(&self) -> Phase {
        match self.since_finish() {
            None if self.ticks <= self.countdown && self.countdown > 0 => Phase::Countdown,
            None => Phase::Racing,
            Some(..RESULTS_DELAY) => Phase::Finished,
            Some(_) => Phase::Results,
        }
    }

    fn since_finish(&self) -> Option<u32> {
        self.finished_at.map(|tick| self.ticks - tick)
    }
}
