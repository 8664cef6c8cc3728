//! The changes to a race other than driving.

use rccars_physics::{Placement, Upgrades};

/// One tick of the developer's flight. Each axis is -1, 0 or 1, along or about the car's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct FlightKeys {
    /// Forwards.
    pub forward: i8,
    /// Sideways, to the left.
    pub left: i8,
    /// Upwards.
    pub up: i8,
    /// Turning to the left.
    pub turn: i8,
    /// Raising the nose.
    pub pitch: i8,
    /// Levels the car and keeps its heading.
    pub level: bool,
    /// Doubles every rate.
    pub fast: bool,
}

/// A change to the race other than driving. A command for a car that does not exist, or with a
/// number that is not finite, does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Starts the race again from the countdown.
    Restart,
    /// Fits other parts. The car stops where it is and the race goes on.
    SetUpgrades {
        /// Whose car.
        player: usize,
        /// The new levels.
        upgrades: Upgrades,
    },
    /// Begins or ends the developer's flight.
    ToggleFlight {
        /// Whose car.
        player: usize,
    },
    /// Moves a flying car for this tick.
    Fly {
        /// Whose car.
        player: usize,
        /// The keys held.
        keys: FlightKeys,
    },
    /// Puts the car on its target checkpoint, which it thereby passes. Ignored before the start.
    SkipToCheckpoint {
        /// Whose car.
        player: usize,
    },
    /// Stands the car on its wheels where it is.
    StandUp {
        /// Whose car.
        player: usize,
    },
    /// Makes a checkpoint the target, as if the one before it had just been passed.
    SetTarget {
        /// Whose target.
        player: usize,
        /// The checkpoint, from 0 for the finish line.
        checkpoint: usize,
    },
    /// Puts a player or an opponent, level, on the first ground from 1 m above a place down.
    Place {
        /// An index into [`Race::cars`](crate::Race::cars).
        car: usize,
        /// Where, and facing which way.
        at: Placement,
        /// The speed along that heading, m/s.
        speed: f32,
    },
    /// Takes a player out of the race, or lets one back in. A retired player's car stops where it
    /// is, touches nothing and is never put back, and the race does not wait for it.
    SetRetired {
        /// Who.
        player: usize,
        /// Whether the player is out from now on.
        is_retired: bool,
    },
    /// Ends the race. Players who have not finished stop, and never will.
    EndRace,
}
