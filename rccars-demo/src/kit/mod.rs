//! The tools that all content is made with: shapes, pictures, noise and model scenes.
//!
//! Everything here is deterministic. Transcendental functions come from `libm`, so the same bytes
//! are generated on every machine.

mod color;
mod draw;
pub mod math;
mod mesh;
mod model;
pub mod noise;
mod picture;
mod random;
pub mod shapes;

pub use color::Color;
pub use math::{Vec2, Vec3, vec2, vec3};
pub use mesh::{Corner, Material, Mesh, Triangle};
pub(crate) use model::Welder;
pub use model::{ModelBuilder, Part};
pub use picture::Picture;
pub use random::Random;
