//! The asset pipeline of the rccars engine: meshes and pictures in, the formats of RC Cars out.
//!
//! [`ModelBuilder`] writes a model, and [`track`] compiles a track. Both take [`Mesh`]es, which
//! borrow the names of their textures. [`with_mods`] lays mods over an install, and [`generate`]
//! makes and caches files when they are first read. Transcendental functions come from `libm`, so
//! the same input gives the same bytes on every machine.

mod added_car;
mod added_track;
mod color;
mod diagnostics;
mod draw;
pub mod generate;
pub mod gltf;
mod image_file;
mod import;
pub mod math;
mod mesh;
mod model;
mod model_file;
mod mods;
mod picture;
mod png_file;
pub mod raster;
pub mod shapes;
mod text_file;
pub mod track;

pub use added_car::car_notes;
pub use added_track::track_notes;
pub use color::Color;
pub use mesh::{Corner, Material, Mesh, Triangle};
pub use model::{ModelBuilder, Part, Welder};
pub use mods::{Addition, Contents, Manifest, Mod, Parcel, Review, Usage, with_mods};
pub use picture::{Picture, Relief, encode_texture};
pub use png_file::encode_png;
