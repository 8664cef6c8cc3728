//! The asset pipeline of the rccars engine: meshes and pictures in, the formats of RC Cars out.
//!
//! [`ModelBuilder`] writes a model, and [`track`] compiles a track. Both take [`Mesh`]es, which
//! borrow the names of their textures. Transcendental functions come from `libm`, so the same input
//! gives the same bytes on every machine.

mod color;
mod draw;
pub mod gltf;
pub mod math;
mod mesh;
mod model;
mod mods;
mod picture;
mod png_file;
pub mod raster;
pub mod shapes;
pub mod track;

pub use color::Color;
pub use mesh::{Corner, Material, Mesh, Triangle};
pub use model::{ModelBuilder, Part, Welder};
pub use mods::with_mods;
pub use picture::Picture;
pub use png_file::encode_png;
