//! Rectangles that face the screen: particles and the sun's disc.

use bytemuck::{Pod, Zeroable};

use super::{Rgba, WHITE};

/// A screen-aligned rectangle at a point of the world: alpha-blended, depth-tested, and fogged at
/// the depth of its centre.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct Sprite {
    /// In the world.
    pub centre: [f32; 3],
    /// Its turn on the screen, in radians, counter-clockwise.
    pub angle: f32,
    /// Half its width and height, in metres.
    pub half_size: [f32; 2],
    /// Added to `half_size`, in pixels of the frame: for sprites that do not shrink with distance.
    pub half_pixels: [f32; 2],
    /// The sprite's depth is tested as if it were this many metres nearer, but never nearer than
    /// the near plane. That keeps it from cutting into the ground.
    pub depth_pull: f32,
    /// Multiplies the texture.
    pub colour: Rgba,
    /// Which of its draw's two textures it shows, 0 or 1.
    pub texture: u32,
    /// In the enhanced style, from 0 for a sprite that covers what is behind it to 1 for one that adds light.
    pub glow: f32,
}

impl Sprite {
    /// An upright white sprite of the first texture, sized in metres.
    pub fn new(centre: impl Into<[f32; 3]>, half_size: [f32; 2]) -> Self {
        Self {
            centre: centre.into(),
            angle: 0.0,
            half_size,
            half_pixels: [0.0; 2],
            depth_pull: 0.0,
            colour: WHITE,
            texture: 0,
            glow: 0.0,
        }
    }
}
