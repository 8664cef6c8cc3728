//! The racing cars: their models, moving parts, light and shadows.

mod added_rig;
mod antenna;
mod chain;
mod fleet;
mod look;
mod outfit;
mod rig;
mod settings;
mod shadow;
mod shown;

pub(crate) use fleet::Fleet;
pub(crate) use look::{CarLook, Owner};
pub use outfit::Outfit;
pub(crate) use rig::{STEERING_SHARES, Stance};
pub(crate) use settings::CarSettings;
pub(crate) use shadow::Shadow;
