//! What a race tells its listeners.

use rccars_physics::car::{Collision, ReturnCause};

use crate::queue::EventQueue;
use crate::setup::MAX_CARS;

/// The events of one tick. There is room for every pair of cars to collide in a tick in which all
/// of them finish.
pub(crate) type Events = EventQueue<Event, { MAX_CARS * (MAX_CARS / 2 + 8) }>;

/// Something that happened in the last tick. `car` is an index into
/// [`Race::cars`](crate::Race::cars), where the players come first.
///
/// What happens to one car alone (a landing, a scrape) is told by
/// [`RaceCar::step_events`](crate::RaceCar::step_events), and what props, characters and traffic do
/// by [`Race::world`](crate::Race::world).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The race went back to its beginning. Effects and sounds of the old one should end.
    Restarted,
    /// The countdown shows this number: 3, 2, then 1.
    Countdown(u8),
    /// The race clock starts and the cars are free.
    Go,
    /// A player passed the target checkpoint.
    #[non_exhaustive]
    CheckpointPassed {
        /// Who.
        car: usize,
        /// Which, from 0 for the finish line.
        checkpoint: usize,
    },
    /// A player came close to the target checkpoint and is leaving without having passed it.
    #[non_exhaustive]
    NearMiss {
        /// Who.
        car: usize,
    },
    /// A player has begun to count as going the wrong way.
    #[non_exhaustive]
    WrongWay {
        /// Who.
        car: usize,
    },
    /// A player or an opponent completed a lap.
    #[non_exhaustive]
    LapCompleted {
        /// Who.
        car: usize,
        /// Which lap, from 1.
        lap: u32,
        /// How long it took, s.
        time: f32,
        /// Whether to announce it as the best lap. That is never so for a race's first or last
        /// lap. In a ghost race it means that the lap became the ghost's.
        best: bool,
    },
    /// A player or an opponent finished.
    #[non_exhaustive]
    Finished {
        /// Who.
        car: usize,
        /// The place, from 1.
        place: usize,
        /// The race clock, s.
        time: f32,
    },
    /// Every player has finished, and it is time to show the results.
    ResultsOpened,
    /// A car was put back on the track.
    #[non_exhaustive]
    Returned {
        /// Who.
        car: usize,
        /// Why.
        cause: ReturnCause,
    },
    /// A player earned turbo by hitting something.
    #[non_exhaustive]
    Hit {
        /// Who.
        car: usize,
        /// Whether it was a great hit.
        great: bool,
    },
    /// Two cars began to touch.
    #[non_exhaustive]
    CarsTouched {
        /// Both, the lower index first.
        cars: [usize; 2],
        /// Where and how hard.
        collision: Collision,
    },
    /// An opponent left its recording and is now a simulated car.
    #[non_exhaustive]
    KnockedOff {
        /// Who.
        car: usize,
    },
    /// An opponent is back on its recording.
    #[non_exhaustive]
    Rejoined {
        /// Who.
        car: usize,
    },
}
