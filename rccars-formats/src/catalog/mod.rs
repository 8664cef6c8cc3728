//! What the game's tracks and cars are called, and where their files are.
//!
//! A [`TrackId`] names any track, and a [`TrackInfo`] describes it. The retail game has ten
//! [`TrackSlot`]s and three [`CarModel`]s.

mod car;
mod id;
mod info;
mod slot;

pub use car::CarModel;
pub use id::TrackId;
pub use info::{MapProjection, TrackInfo, TrackMap};
pub use slot::TrackSlot;
