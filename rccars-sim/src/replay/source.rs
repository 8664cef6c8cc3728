//! Where the ticks of a race come from.

use super::{Playback, Recorder, Replay};
use crate::{Race, Rollback, TickInput};

/// A race that is being played or watched. Programs show every kind in the same way.
#[derive(Clone, Debug)]
pub enum RaceSource {
    /// The race follows the inputs that it is given, which are recorded.
    #[non_exhaustive]
    Live {
        /// The race as it stands.
        race: Box<Race>,
        /// What it has been given so far.
        recorder: Box<Recorder>,
    },
    /// The race follows a replay.
    Replay(Box<Playback>),
    /// The race follows inputs that come over a network. Whoever receives those advances it.
    Online(Box<Rollback>),
}

impl RaceSource {
    /// Makes one tick, unless a replay is over, and tells whether it did. A replay ignores `input`,
    /// and an online race does not move.
    pub fn step(&mut self, input: &TickInput) -> bool {
        match self {
            Self::Live { race, recorder } => {
                recorder.step(race, input);
                true
            }
            Self::Replay(playback) => playback.step(),
            Self::Online(_) => false,
        }
    }

    /// The race as it stands.
    pub fn race(&self) -> &Race {
        match self {
            Self::Live { race, .. } => race,
            Self::Replay(playback) => playback.race(),
            Self::Online(rollback) => rollback.race(),
        }
    }

    /// The replay being played, if it is one.
    pub fn playback(&self) -> Option<&Playback> {
        match self {
            Self::Live { .. } | Self::Online(_) => None,
            Self::Replay(playback) => Some(playback),
        }
    }

    /// The replay of a live or online race so far.
    pub fn recording(&self) -> Option<Replay> {
        match self {
            Self::Live { race, recorder } => Some(recorder.replay(race)),
            Self::Online(rollback) => Some(rollback.replay()),
            Self::Replay(_) => None,
        }
    }
}

/// Plays a race that has just been loaded.
impl From<Race> for RaceSource {
    fn from(race: Race) -> Self {
        Self::Live {
            recorder: Box::new(Recorder::new(&race)),
            race: Box::new(race),
        }
    }
}

impl From<Playback> for RaceSource {
    fn from(playback: Playback) -> Self {
        Self::Replay(Box::new(playback))
    }
}
