//! An environment in which to train a driver, in the manner of Gymnasium.
//!
//! An [`Env`] is one player's race. [`reset`](Env::reset) begins an episode and gives the first
//! [`Observation`], and [`step`](Env::step) takes [`Pedals`] and gives the next.
//!
//! ```no_run
//! use rccars_sim::bot::{Config, Env, Install, Pedals, RaceSetup, Status, Warnings};
//!
//! fn main() -> rccars_sim::bot::Result<()> {
//!     let install = Install::open("RCCars")?;
//!     let setup = RaceSetup::new("beach_1");
//!     let mut env = Env::load(&install, &setup, Config::default(), &mut Warnings::new())?;
//!
//!     let mut observation = env.reset(7);
//!     while env.status() == Status::Running {
//!         let steer = observation.route_ahead[0].bearing;
//!         observation = env.step(Pedals::drive(0.5, steer)).observation;
//!     }
//!     env.save_replay("bot.rcreplay")
//! }
//! ```

mod config;
mod env;
mod observation;
mod rays;
mod saving;
#[cfg(test)]
mod tests;

pub use config::Config;
pub use env::{Env, Start, Status, Step};
pub use observation::{Observation, Waypoint};
pub use rays::{Obstacle, Ray};
pub use rccars_formats::catalog::CarModel;
pub use rccars_formats::{Error, Install, Result, Warnings};
pub use rccars_physics::Upgrades;

pub use crate::{Difficulty, Pedals, PlayerSetup, RaceSetup};

/// The index of the bot's car among the race's cars.
const CAR: usize = 0;
