//! Remembering which signals have been emitted, so that a tick that is run again does not repeat
//! them.

use std::collections::VecDeque;

use super::Signal;
use crate::Race;
use crate::clock::TICKS_PER_SECOND;

/// A correction may move a signal by this many ticks. Any further, and it is a new one.
const LONGEST_SHIFT: u32 = TICKS_PER_SECOND / 2;
/// The most signals in each list. Eight cars that keep scraping along a wall fill a third of it.
const CAPACITY: usize = 1024;
/// Extra room for results, which are never dropped: a lap and a finish for each car, and the
/// opening of the results.
const RESULTS: usize = 2 * crate::setup::MAX_CARS + 1;

#[derive(Clone, Debug)]
pub(super) struct SignalLog {
    /// The signals of the ticks that are not confirmed yet, each with its tick and in their order.
    unconfirmed: VecDeque<(u32, Signal)>,
    /// The signals of ticks that were rolled back, until a tick brings them again.
    rolled_back: VecDeque<(u32, Signal)>,
    /// The signals that have not been emitted yet.
    pending: Vec<Signal>,
}

impl SignalLog {
    pub(super) fn new() -> Self {
        Self {
            unconfirmed: VecDeque::with_capacity(CAPACITY),
            rolled_back: VecDeque::with_capacity(CAPACITY),
            pending: Vec::with_capacity(CAPACITY + RESULTS),
        }
    }

    /// Records the `wanted` signals of the tick that `race` has just made. `shown` is the race that
    /// was displayed last.
    pub(super) fn record(&mut self, race: &Race, shown: &Race, wanted: impl Fn(&Signal) -> bool) {
        let tick = race.ticks();
        let is_new_tick = tick > shown.ticks();
        if is_new_tick && race.has_jumped_since(shown.ticks()) {
            self.pending.retain(Signal::is_result);
        }
        Signal::for_each(race, |signal| {
            if !wanted(&signal) {
                return;
            }
            if signal.is_result() {
                if let Some(car) = signal.lap_of() {
                    self.pending.retain(|other| other.lap_of() != Some(car));
                }
                self.pending.push(signal);
                return;
            }
            let is_repeat = self.take_repeat(tick, &signal);
            let has_room = self.unconfirmed.len() < CAPACITY;
            if has_room {
                self.unconfirmed.push_back((tick, signal));
            }
            // If the list is full, a signal of a tick that is run again may already have been
            // emitted, so it is dropped.
            if !is_repeat && (has_room || is_new_tick) && self.pending.len() < CAPACITY {
                self.pending.push(signal);
            }
        });
    }

    /// Removes the rolled-back signal that `signal` repeats, and returns whether there was one.
    fn take_repeat(&mut self, tick: u32, signal: &Signal) -> bool {
        let mut nearest = None;
        let mut limit = LONGEST_SHIFT + 1;
        for (index, (at, other)) in self.rolled_back.iter().enumerate() {
            let shift = at.abs_diff(tick);
            if shift < limit && other.resembles(signal) {
                nearest = Some(index);
                limit = shift;
                if shift == 0 {
                    break;
                }
            }
        }
        nearest
            .and_then(|index| self.rolled_back.remove(index))
            .is_some()
    }

    /// Notes that the race is rolled back to the state after `ticks`.
    pub(super) fn roll_back_to(&mut self, ticks: u32) {
        let kept = self.unconfirmed.partition_point(|&(tick, _)| tick <= ticks);
        for entry in self.unconfirmed.drain(kept..) {
            if self.rolled_back.len() == CAPACITY {
                self.rolled_back.pop_front();
            }
            self.rolled_back.push_back(entry);
        }
    }

    /// Forgets what cannot come again now that this many `ticks` are confirmed.
    pub(super) fn forget_confirmed(&mut self, ticks: u32) {
        let confirmed = self.unconfirmed.partition_point(|&(tick, _)| tick <= ticks);
        self.unconfirmed.drain(..confirmed);
        self.rolled_back
            .retain(|&(tick, _)| tick + LONGEST_SHIFT > ticks);
    }

    /// The signals to emit now, in order.
    pub(super) fn take_pending(&mut self) -> impl Iterator<Item = Signal> {
        self.pending.drain(..)
    }
}
