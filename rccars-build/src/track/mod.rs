//! The track compiler: from meshes and a route to all the files of a track.
//!
//! 1. Fill a [`TrackModel`] with [`Batch`]es of faces, and with the [`route_nodes`] of a [`Path`].
//! 2. [`bake`] its light.
//! 3. [`assemble`] both into a scene, with its collision grid.
//! 4. Draw the map and the menu's pictures from that scene with a [`Photographer`].
//! 5. Once an install has the scene, record the opponents with a [`LapRecorder`].
//!
//! The *plan* is the track as seen from above. Points on it are `[x, z]`, in metres.

mod assemble;
mod grid;
mod laps;
mod light;
mod markers;
mod model;
mod path;
mod photo;
#[cfg(test)]
mod tests;

pub use assemble::{SceneSettings, assemble};
pub use grid::Grid;
pub use laps::{LapError, LapRecorder, LapSpec, REFERENCE_SKILL};
pub use light::{BakeSettings, Daylight, Lightmap, ShadowVolume, Stain, Terrain, bake};
pub(crate) use markers::even_route_nodes;
pub use markers::route_nodes;
use model::PointLight;
pub use model::{Batch, Face, Lighting, Mask, TrackModel, Uvs};
pub use path::{Path, PathNode, Station};
pub use photo::{Fog, LapOnMap, MENU_WINDOW, Photographer, menu_picture};
