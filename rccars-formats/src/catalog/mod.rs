//! What the game's tracks and cars are called, and where their files are.
//!
//! A [`TrackId`] names any track, and a [`TrackInfo`] describes it. The retail game has ten
//! [`TrackSlot`]s and three [`CarModel`]s. A [`CarId`] names any car, and a [`CarInfo`] describes an added one.

mod car;
mod car_id;
mod car_info;
mod id;
mod info;
mod slot;

pub use car::CarModel;
pub use car_id::{CarId, CarName};
pub use car_info::{CarInfo, Performance};
pub use id::TrackId;
pub use info::{MapProjection, TrackInfo, TrackMap};
pub use slot::TrackSlot;
