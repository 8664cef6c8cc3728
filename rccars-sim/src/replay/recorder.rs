//! Making a replay.

use super::poses::{Poses, TICKS_PER_SAMPLE};
use super::{Ending, MAX_TICKS, RULES_VERSION, Replay};
use crate::race::Milestone;
use crate::{Race, TickInput};

/// Steps a race and keeps what it takes to run it again, restarts included.
#[derive(Clone, Debug)]
pub struct Recorder {
    replay: Replay,
}

impl Recorder {
    /// A recorder for a `race` that has just been loaded. It must make every step of that race.
    pub fn new(race: &Race) -> Self {
        let mut poses = Poses::new(race.order().len());
        poses.sample(race);
        let replay = Replay {
            rules: RULES_VERSION,
            track: race.assets().lineage().stamp(),
            setup: race.setup().clone(),
            opponents: race.stored_opponents(),
            pedals: Vec::new(),
            commands: Vec::new(),
            milestones: Vec::new(),
            poses,
            ending: Ending::of(race),
        };
        Self { replay }
    }

    /// Makes room for this many `ticks`, however often the pedals change.
    pub(crate) fn reserve(&mut self, ticks: u32) {
        /// More than a usual race has of commands, and of milestones.
        const ENTRIES: usize = 2048;
        self.replay.pedals.reserve(ticks as usize);
        self.replay.commands.reserve(ENTRIES);
        self.replay.milestones.reserve(ENTRIES);
        self.replay.poses.reserve(ticks);
    }

    /// [`Race::step`], recorded for the first four hours.
    pub fn step(&mut self, race: &mut Race, input: &TickInput) {
        let replay = &mut self.replay;
        let tick = race.ticks();
        race.step(input);
        if tick >= MAX_TICKS {
            return;
        }
        if replay
            .pedals
            .last()
            .is_none_or(|&(_, pedals)| pedals != input.packed())
        {
            replay.pedals.push((tick, input.packed()));
        }
        replay
            .commands
            .extend(input.commands().iter().map(|&command| (tick, command)));
        let milestones = race
            .events()
            .iter()
            .filter_map(|event| Milestone::of(race, event));
        replay
            .milestones
            .extend(milestones.map(|milestone| (tick, milestone)));
        if race.ticks().is_multiple_of(TICKS_PER_SAMPLE) {
            replay.poses.sample(race);
        }
        if race.ticks() == MAX_TICKS {
            replay.ending = Ending::of(race);
        }
    }

    /// The replay of `race` so far. Recording may go on afterwards.
    pub fn replay(&self, race: &Race) -> Replay {
        let mut replay = self.replay.clone();
        if race.ticks() < MAX_TICKS {
            replay.ending = Ending::of(race);
        }
        replay
    }
}
