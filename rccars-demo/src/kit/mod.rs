//! The tools that all content is made with: the meshes and pictures of `rccars-build`, with noise,
//! random numbers and lettering. They give the same bytes on every machine.

pub(crate) mod noise;
mod random;
mod text;

pub(crate) use random::Random;
pub(crate) use rccars_build::math::{self, Vec2, Vec3, vec3};
pub(crate) use rccars_build::{Color, Corner, ModelBuilder, Picture, Welder, shapes};
pub(crate) use text::draw_text;

// The names of the built-in textures are all constants.
pub(crate) type Material = rccars_build::Material<'static>;
pub(crate) type Mesh = rccars_build::Mesh<'static>;
pub(crate) type Part = rccars_build::Part<'static>;
pub(crate) type Triangle = rccars_build::Triangle<'static>;
