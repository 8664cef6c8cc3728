//! The deterministic race of the rccars engine.
//!
//! A [`Race`] is loaded from an install and a [`RaceSetup`], and then advances in ticks of 1/60 s
//! from a [`TickInput`] alone. It knows no wall clock, window or sound: programs turn time into
//! ticks with [`FixedStep`], and read the [`cars`](Race::cars), the [`camera`](Race::camera) and
//! the [`events`](Race::events) after each.
//!
//! To train a driver, start at [`bot`].
//!
//! Lengths are in metres, times in seconds and angles in radians, unless an item says otherwise.

pub mod bot;
pub mod camera;
pub mod career;
pub mod course;
pub mod driver;
pub mod opponent;
pub mod replay;
pub mod route;
pub mod world;

mod added_car;
mod assets;
mod attract;
mod clock;
mod clone;
mod digest;
mod error;
mod event;
#[cfg(test)]
mod fixture;
mod flight;
mod ghost;
mod input;
mod lineage;
mod math;
mod medals;
mod player;
mod queue;
mod race;
mod race_car;
mod racer;
mod recorded;
mod results;
mod rollback;
mod rules;
mod scenes;
mod seats;
mod setup;
mod splits;
mod stored;

pub use added_car::{AddedCar, load_car_params};
pub use assets::Assets;
pub use attract::Attract;
pub use clock::{FixedStep, TICK, TICKS_PER_SECOND, seconds_in, ticks_in};
pub use event::Event;
pub use ghost::{Ghost, GhostError};
pub use input::{Command, FlightKeys, InputLatch, Pedals, TickInput};
pub use lineage::Lineage;
pub use math::{heading, turn_between, yaw_of};
pub use medals::{Medal, MedalError, Medals};
pub use player::Player;
pub use race::{Gap, Phase, Race, Split, Times};
pub use race_car::{CarKind, Driver, RaceCar};
pub use recorded::frame_of;
pub use results::{RaceTime, Standing};
pub use rollback::Rollback;
pub use scenes::Scenes;
pub use seats::{MAX_SEATS, Seats};
pub use setup::{
    Difficulty, GhostKind, MAX_CHALLENGERS, MAX_LAPS, MAX_PLAYERS, Mode, PAINTS, PlayerSetup,
    RaceSetup,
};
pub use splits::Splits;
pub use stored::FileError;
/// The crates whose types are in this one's interfaces, so that a program need not depend on them.
pub use {rccars_formats, rccars_physics};
