//! Particles and marks: dust, spray, smoke, tyre tracks and the like.
//!
//! A [`Presenter`](crate::Presenter) runs them all. [`Trial`] runs a car's without a race.

mod coolers;
mod decals;
mod drops;
mod dust;
mod exhaust;
mod gunfire;
mod motion;
mod particle;
mod puffs;
mod spray;
mod sprites;
mod tracks;
mod trail;
mod trial;
mod wake;

pub(crate) use coolers::Coolers;
pub(crate) use decals::{Decal, Decals};
pub(crate) use drops::DropSettings;
pub(crate) use gunfire::Gunfire;
pub(crate) use motion::CarMotion;
pub(crate) use particle::Burst;
pub(crate) use sprites::{SpriteSink, Sprites};
pub(crate) use trail::{Trail, TrailSettings};
#[doc(hidden)]
pub use trial::{Rates, Tally, Terrain, Trial};
pub(crate) use wake::{Patch, masked_material};

#[doc(hidden)]
pub use crate::loader::Setting;
