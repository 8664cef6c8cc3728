//! Stepping and seeking through a replay, with snapshots of its race to seek from.

use std::sync::Arc;

use super::{Fidelity, RULES_VERSION, Replay, during};
use crate::Race;
use crate::clock::TICKS_PER_SECOND;
use crate::race::RecordedTick;

/// The most snapshots besides the opening. They are further apart in a longer replay.
pub(super) const MOST_SNAPSHOTS: u32 = 128;
const SHORTEST_INTERVAL: u32 = 2 * TICKS_PER_SECOND;

/// A replay and the snapshots of its race. Clones share the snapshots.
#[derive(Clone, Debug)]
pub(super) struct Seeker {
    pub(super) replay: Arc<Replay>,
    pub(super) fidelity: Fidelity,
    /// The race after no ticks and after each further `interval`, as far as it has been played.
    pub(super) snapshots: Vec<Arc<Race>>,
    interval: u32,
    /// The race at the first tick in which it follows the stored poses, once that is known.
    first_posed: Option<Arc<Race>>,
}

impl Seeker {
    pub(super) fn new(replay: Replay, opening: &Race, fidelity: Fidelity) -> Self {
        let opening = Arc::new(opening.clone());
        Self {
            interval: replay
                .ending
                .ticks
                .div_ceil(MOST_SNAPSHOTS)
                .max(SHORTEST_INTERVAL),
            replay: Arc::new(replay),
            first_posed: (fidelity != Fidelity::Simulated).then(|| opening.clone()),
            snapshots: vec![opening],
            fidelity,
        }
    }

    /// Advances `race` by a tick, unless the replay is over. Tells whether it did.
    pub(super) fn step(&mut self, race: &mut Race) -> bool {
        let tick = race.ticks();
        if tick >= self.replay.ending.ticks {
            return false;
        }
        match &self.first_posed {
            Some(posed) if tick >= posed.ticks() => self.follow_poses(race),
            Some(posed) if tick + 1 == posed.ticks() => race.clone_from(posed),
            Some(_) => race.step(&self.replay.input(tick)),
            None => {
                race.step(&self.replay.input(tick));
                if !self.replay.poses.agree_with(race) {
                    self.fall_back_to_poses(race);
                }
            }
        }
        if race.ticks() == self.snapshots.len() as u32 * self.interval {
            // Snapshots of a large race would fill the memory, so the last one is used again.
            let earlier = self.snapshots.last().filter(|_| race.is_large()).cloned();
            self.snapshots
                .push(earlier.unwrap_or_else(|| Arc::new(race.clone())));
        }
        true
    }

    pub(super) fn seek(&mut self, race: &mut Race, ticks: u32) {
        let index = ((ticks / self.interval) as usize).min(self.snapshots.len() - 1);
        let snapshot = &self.snapshots[index];
        if !(snapshot.ticks()..=ticks).contains(&race.ticks()) {
            race.clone_from(snapshot);
        }
        while race.ticks() < ticks && self.step(race) {}
    }

    fn follow_poses(&self, race: &mut Race) {
        let replay = &self.replay;
        let tick = race.ticks();
        let recorded = RecordedTick {
            pose: &|ticks, car| replay.poses.pose(ticks, car),
            milestones: during(&replay.milestones, tick),
        };
        race.tick(&replay.input(tick), Some(&recorded));
    }

    /// Switches to the stored poses. Laps and places may already be wrong by the time that the
    /// poses differ, so the race is run again from the start.
    fn fall_back_to_poses(&mut self, race: &mut Race) {
        let ticks = race.ticks();
        self.fidelity = if self.replay.rules == RULES_VERSION {
            Fidelity::Diverged { ticks }
        } else {
            Fidelity::OtherRules
        };
        race.clone_from(&self.snapshots[0]);
        while race.ticks() < ticks {
            self.follow_poses(race);
        }
        self.first_posed = Some(Arc::new(race.clone()));
    }
}
