//! Particles and marks: dust, spray, smoke, tyre tracks and the like.
//!
//! A [`Presenter`](crate::Presenter) runs them all. A [`Probe`] measures what they make of a
//! [`CarMotion`].

mod coolers;
mod decals;
mod drops;
mod dust;
mod enhanced;
mod exhaust;
mod gunfire;
mod motion;
mod particle;
mod probe;
mod puffs;
mod spray;
mod sprites;
mod tracks;
mod trail;
mod wake;

pub(crate) use coolers::Coolers;
pub(crate) use decals::{Decal, Decals};
pub(crate) use drops::DropSettings;
pub(crate) use enhanced::{EnhancedTrail, Surroundings};
pub(crate) use gunfire::Gunfire;
pub use motion::{CarMotion, Contact, Hull, WheelMotion};
pub(crate) use particle::Burst;
pub use probe::{Probe, Rates, Tally};
pub(crate) use sprites::{SpriteSink, Sprites};
pub(crate) use trail::{Trail, TrailSettings};
pub(crate) use wake::{MaskedQuad, masked_material};

pub use crate::loader::Setting;
