//! The racing cars: their models, moving parts, light and shadows.

mod added_rig;
mod antenna;
mod chain;
mod fleet;
mod look;
mod rig;
mod settings;
mod shadow;
mod shown;

pub(crate) use fleet::Fleet;
pub use look::Outfit;
pub(crate) use look::{CarLook, Owner};
pub(crate) use rig::{STEERING_SHARES, Stance};
pub(crate) use settings::CarSettings;
pub(crate) use shadow::Shadow;
