//! All that lives on a track besides the racing cars: props, people, animals, traffic and gunfire.
//!
//! A [`World`] is made from the instances in a track's scene. Each becomes a [`Figure`], which is
//! all that drawing and sound need to know of it.

mod animator;
mod characters;
mod collisions;
mod context;
mod display;
mod event;
mod figure;
mod gunfire;
mod load;
mod models;
mod object;
mod props;
mod rig;
mod spawn;
mod state;
#[cfg(test)]
mod tests;
mod traffic;

pub(crate) use context::Participant;
pub use event::{Footprint, WorldEvent};
pub use figure::{Figure, SoundRequest};
pub use gunfire::{BurstSettings, hit_chance};
pub use object::{Kind, Object};
pub use props::{MAX_PROPS, PlacedProp};
pub use state::{Omission, Omitted, World};
pub use traffic::{Spot, Traffic, TrafficSettings, Vehicle};
