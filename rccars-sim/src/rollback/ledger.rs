//! What the listeners have been told, so that a tick that runs twice tells nothing twice.

use std::collections::VecDeque;

use super::Signal;
use crate::Race;
use crate::clock::TICKS_PER_SECOND;

/// A correction may move a signal by this many ticks. Any further, and it is a new one.
const LONGEST_SHIFT: u32 = TICKS_PER_SECOND / 2;
/// The most signals in each list. Eight cars that scrape along a wall all the time need a third.
const CAPACITY: usize = 1024;
/// Further room for results, which are never dropped: a lap and a finish of each car, and the table.
const RESULTS: usize = 2 * crate::setup::MAX_CARS + 1;

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    /// The signals of the ticks that are not confirmed yet, each with its tick and in their order.
    standing: VecDeque<(u32, Signal)>,
    /// The signals of ticks that were rolled back, until a tick brings them again.
    undone: VecDeque<(u32, Signal)>,
    untold: Vec<Signal>,
}

impl Ledger {
    pub(super) fn new() -> Self {
        Self {
            standing: VecDeque::with_capacity(CAPACITY),
            undone: VecDeque::with_capacity(CAPACITY),
            untold: Vec::with_capacity(CAPACITY + RESULTS),
        }
    }

    /// Takes in the `wanted` signals of the tick that `race` has just made. The listeners last saw
    /// the race as `shown`.
    pub(super) fn enter(&mut self, race: &Race, shown: &Race, wanted: impl Fn(&Signal) -> bool) {
        let tick = race.ticks();
        let is_new_tick = tick > shown.ticks();
        if is_new_tick && race.has_jumped_since(shown.ticks()) {
            self.untold.retain(Signal::is_result);
        }
        Signal::for_each(race, |signal| {
            if !wanted(&signal) {
                return;
            }
            if signal.is_result() {
                if let Some(car) = signal.lap_of() {
                    self.untold.retain(|other| other.lap_of() != Some(car));
                }
                return self.untold.push(signal);
            }
            let is_repeat = self.redo(tick, &signal);
            let has_room = self.standing.len() < CAPACITY;
            if has_room {
                self.standing.push_back((tick, signal));
            }
            // Without room, there is no knowing whether an old tick's signal has been told.
            if !is_repeat && (has_room || is_new_tick) && self.untold.len() < CAPACITY {
                self.untold.push(signal);
            }
        });
    }

    /// Strikes off the undone signal that `signal` brings again, and tells whether there is one.
    fn redo(&mut self, tick: u32, signal: &Signal) -> bool {
        let mut nearest = None;
        let mut limit = LONGEST_SHIFT + 1;
        for (index, (at, other)) in self.undone.iter().enumerate() {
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
            .and_then(|index| self.undone.remove(index))
            .is_some()
    }

    /// Notes that all after the first `ticks` is rolled back.
    pub(super) fn undo_after(&mut self, ticks: u32) {
        let kept = self.standing.partition_point(|&(tick, _)| tick <= ticks);
        for entry in self.standing.drain(kept..) {
            if self.undone.len() == CAPACITY {
                self.undone.pop_front();
            }
            self.undone.push_back(entry);
        }
    }

    /// Forgets what cannot come again now that this many `ticks` are confirmed.
    pub(super) fn settle(&mut self, ticks: u32) {
        let confirmed = self.standing.partition_point(|&(tick, _)| tick <= ticks);
        self.standing.drain(..confirmed);
        self.undone
            .retain(|&(tick, _)| tick + LONGEST_SHIFT > ticks);
    }

    /// What the listeners should be told now, in order.
    pub(super) fn take_untold(&mut self) -> impl Iterator<Item = Signal> {
        self.untold.drain(..)
    }
}
