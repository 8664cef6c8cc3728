//! The tools that all content is made with: shapes, pictures, noise and model scenes.
//!
//! Everything here is deterministic. Transcendental functions come from `libm`, so the same bytes
//! are generated on every machine.

mod color;
mod draw;
pub(crate) mod math;
mod mesh;
mod model;
pub(crate) mod noise;
mod picture;
mod random;
pub(crate) mod shapes;

pub(crate) use color::Color;
pub(crate) use math::{Vec2, Vec3, vec3};
pub(crate) use mesh::{Corner, Material, Mesh, Triangle};
pub(crate) use model::Welder;
pub(crate) use model::{ModelBuilder, Part};
pub(crate) use picture::Picture;
pub(crate) use random::Random;
