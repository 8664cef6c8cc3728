//! Turns a race of the rccars engine into plain draw data.
//!
//! This crate only reads a race and never changes it. A [`Presenter`] follows a race and fills a
//! [`draw::Frame`] with its track, water, cars and effects; a [`cockpit::Cockpit`] adds the gauges,
//! and a [`Showroom`] draws a car for a menu. None of it needs a GPU.

pub mod camera;
pub mod cockpit;
pub mod draw;
pub mod effects;
pub mod ui;

mod car;
#[cfg(test)]
mod fixture;
mod ground;
mod loader;
mod math;
mod model;
mod objects;
mod presenter;
mod scenery;
mod shade;
mod showroom;
mod spot;
mod sun;
mod viewer;
mod water;

pub use car::Outfit;
pub use presenter::{Presenter, ViewOptions};
pub(crate) use scenery::{Scenery, SceneryParams};
pub use showroom::Showroom;
