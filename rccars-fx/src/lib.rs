//! Turns a race of the rccars engine into plain draw data.

pub mod cockpit;
pub mod draw;
mod scenery;

pub use scenery::{Scenery, SceneryMoment};
pub mod ui;
