//! Replays: a race stored as its set-up and inputs.
//!
//! A [`Recorder`] makes a [`Replay`] while a race runs, and a [`Playback`] runs the race again. The
//! file also holds the cars' poses, ten times a second, so that it still plays once the rules, the
//! cars' settings or the opponents have changed.

mod best_lap;
mod file;
mod playback;
mod poses;
mod recorder;
mod schema;
mod seeker;
mod source;

pub use playback::{Fidelity, Playback};
pub use recorder::Recorder;
pub use source::RaceSource;

use crate::clock::{TICKS_PER_SECOND, seconds_in};
use crate::lineage::TrackStamp;
use crate::race::{Milestone, StoredOpponent};
use crate::{Assets, Command, MAX_PLAYERS, Race, RaceSetup, TickInput};
use poses::Poses;

/// Raised by every change that makes the same inputs give another race or another
/// [state hash](Race::state_hash).
pub const RULES_VERSION: u32 = 3;

/// A replay ends after this many ticks: four hours.
pub(crate) const MAX_TICKS: u32 = 4 * 3600 * TICKS_PER_SECOND;

/// A recorded race.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    rules: u32,
    track: TrackStamp,
    setup: RaceSetup,
    opponents: Vec<StoredOpponent>,
    /// Each change of the pedals. Here and below, a tick counts from 0 and the lists are in order.
    pedals: Vec<(u32, [[u8; 4]; MAX_PLAYERS])>,
    commands: Vec<(u32, Command)>,
    milestones: Vec<(u32, Milestone)>,
    poses: Poses,
    ending: Ending,
}

/// The state of a race when its recording stopped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// See [`Race::ticks`].
    pub ticks: u32,
    /// See [`Race::state_hash`]. It can be compared only under the same [`RULES_VERSION`].
    pub state_hash: u64,
    /// Each car's index and its finishing time in seconds, first place first.
    pub order: Vec<(usize, Option<f32>)>,
}

impl Ending {
    /// How `race` stands now.
    pub fn of(race: &Race) -> Self {
        let order = race
            .order()
            .iter()
            .map(|&car| (car, race.cars()[car].course().finish_time()));
        Self {
            ticks: race.ticks(),
            state_hash: race.state_hash(),
            order: order.collect(),
        }
    }
}

impl Replay {
    /// The extension of its files.
    pub const EXTENSION: &str = "rcreplay";

    /// The set-up of the recorded race.
    pub fn setup(&self) -> &RaceSetup {
        &self.setup
    }

    /// The [`RULES_VERSION`] of the engine that recorded it.
    pub fn rules_version(&self) -> u32 {
        self.rules
    }

    /// Whether it was recorded on this track.
    pub fn fits(&self, assets: &Assets) -> bool {
        assets.lineage().accepts(self.track)
    }

    /// How the race stood at its end.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// Whether a player had crossed the finish line when the recording stopped.
    pub fn is_finished(&self) -> bool {
        let mut order = self.ending.order.iter();
        order.any(|&(car, time)| car < self.setup.players.len() && time.is_some())
    }

    /// Its length, s.
    pub fn duration(&self) -> f32 {
        seconds_in(self.ending.ticks)
    }

    fn input(&self, tick: u32) -> TickInput {
        let changes = &self.pedals[..self.pedals.partition_point(|&(from, _)| from <= tick)];
        let mut input = TickInput::from_packed(
            changes
                .last()
                .map(|&(_, pedals)| pedals)
                .unwrap_or_default(),
        );
        for &(_, command) in during(&self.commands, tick) {
            input.push(command);
        }
        input
    }
}

/// The entries of one tick, in a list that is sorted by tick.
fn during<T>(timed: &[(u32, T)], tick: u32) -> &[(u32, T)] {
    let later = &timed[timed.partition_point(|(at, _)| *at < tick)..];
    &later[..later.partition_point(|(at, _)| *at == tick)]
}

#[cfg(test)]
mod tests;
