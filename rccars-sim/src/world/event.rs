//! What the world tells its listeners.

use rccars_physics::Vec3;
use rccars_physics::car::Impact;

use super::Kind;
use crate::queue::EventQueue;

pub(super) type WorldEvents = EventQueue<WorldEvent, 256>;

/// Something that happened in the last tick. `car` is an index into
/// [`Race::cars`](crate::Race::cars).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldEvent {
    /// A player hit something hard enough for a reward. A race passes it on as
    /// [`Event::Hit`](crate::Event::Hit).
    #[non_exhaustive]
    Scored {
        /// Who.
        car: usize,
        /// True for a person, a guard or a dog; false for a prop.
        great: bool,
    },
    /// A car is touching a prop.
    #[non_exhaustive]
    PropTouched {
        /// Who.
        car: usize,
        /// An index into [`World::props`](super::World::props).
        prop: usize,
        /// The collision as the car hears it.
        impact: Impact,
    },
    /// A car is touching a road car, or a character fast enough to be heard.
    #[non_exhaustive]
    Bumped {
        /// Who.
        car: usize,
    },
    /// A road car pushed a car. Told at most once in two seconds for each, for the message log.
    #[non_exhaustive]
    RunOver {
        /// Who.
        car: usize,
    },
    /// A person or a guard kicked a player.
    #[non_exhaustive]
    Kicked {
        /// Who.
        car: usize,
    },
    /// A person picked a player up.
    #[non_exhaustive]
    Grabbed {
        /// Who.
        car: usize,
    },
    /// A person threw a player away.
    #[non_exhaustive]
    Thrown {
        /// Who.
        car: usize,
    },
    /// A car ran over a crab or a spider.
    #[non_exhaustive]
    Squashed {
        /// Who did.
        car: usize,
    },
    /// An opponent is said to have run into something that it only came near. Nothing happens to it.
    #[non_exhaustive]
    Staged {
        /// Who.
        car: usize,
        /// [`Kind::Person`], [`Kind::Dog`] or [`Kind::RoadCar`].
        kind: Kind,
    },
    /// A person marked the ground.
    Footprint(Footprint),
    /// A road car set off.
    #[non_exhaustive]
    Departed {
        /// An index into [`Traffic::vehicles`](super::Traffic::vehicles).
        vehicle: usize,
    },
    /// A gun opened fire.
    #[non_exhaustive]
    Burst {
        /// Where it is.
        gun: Vec3,
        /// At whom.
        car: usize,
    },
    /// A bullet struck the track, whether or not it hit a car on the way.
    #[non_exhaustive]
    Bullet {
        /// Where.
        point: Vec3,
        /// The face's normal.
        normal: Vec3,
        /// Whether it is the first shot of its burst, the only one that is heard there.
        is_first: bool,
    },
    /// A bullet hit a car.
    #[non_exhaustive]
    Shot {
        /// Who.
        car: usize,
        /// Whether it is the first since the car was put on the track, which makes it smoke.
        is_first: bool,
    },
}

impl WorldEvent {
    /// The number of the game's text that this posts to the message log, and the car that it is about.
    pub fn log_text(&self) -> Option<(u32, usize)> {
        match *self {
            Self::Shot {
                car,
                is_first: true,
            } => Some((20_102, car)),
            Self::Kicked { car } | Self::Thrown { car } => Some((20_103, car)),
            Self::RunOver { car }
            | Self::Staged {
                car,
                kind: Kind::RoadCar,
            } => Some((20_104, car)),
            Self::Staged {
                car,
                kind: Kind::Dog,
            } => Some((20_109, car)),
            Self::Staged { car, .. } => Some((20_103, car)),
            _ => None,
        }
    }
}

/// A level square on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Its middle.
    pub centre: Vec3,
    /// The [heading](crate::heading) of the toes.
    pub yaw: f32,
    /// Half its side, m.
    pub half_size: f32,
    /// True for the right foot, whose picture is mirrored.
    pub is_mirrored: bool,
}
