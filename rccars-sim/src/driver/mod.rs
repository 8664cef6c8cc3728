//! Programs that drive a player's car, with the same pedals that a person has.

mod line;
mod racing;
mod room;
mod simple;
mod stall;

pub use line::{Lane, RacingLine};
pub use racing::{RacingDriver, Skill};
pub use simple::TestDriver;
pub(crate) use stall::StallTimer;
