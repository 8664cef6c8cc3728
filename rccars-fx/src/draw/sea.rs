//! The sea: flat triangles and the waves that a renderer raises on them.

use bytemuck::{Pod, Zeroable};

/// A corner of one of the sea's own triangles. The renderer subdivides them near the eye.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct SeaCorner {
    /// In the world, at the still level.
    pub position: [f32; 3],
    /// The distance to the shore, in metres. Finite.
    pub shore: f32,
    /// Into the texture, with this moment's shimmer added.
    pub uv: [f32; 2],
}

impl SeaCorner {
    /// A corner that lies `shore` metres from the shore.
    pub fn new(position: [f32; 3], shore: f32, uv: [f32; 2]) -> Self {
        Self {
            position,
            shore,
            uv,
        }
    }
}

/// A sea at one moment. With `p` = (x, z), its surface lies above the still level by
/// `mix(shore_lift, swell + rings, saturate(shore / calm_radius))`, where
///
/// - `swell = swell_amplitude * (0.75 * sin(dot(swell_vector, p) + swell_phase) + 0.25)`
/// - `rings = ring_amplitude * sin(distance(p, ring_centre) / ring_length + ring_phase)`
///
/// Lengths are in metres and phases in radians. Keep phases small, for precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sea {
    /// Of the straight wave.
    pub swell_amplitude: f32,
    /// Its direction times its wave number, in rad/m.
    pub swell_vector: [f32; 2],
    /// Its phase at the origin.
    pub swell_phase: f32,
    /// Of the circular wave.
    pub ring_amplitude: f32,
    /// Its centre.
    pub ring_centre: [f32; 2],
    /// Its wavelength over 2π.
    pub ring_length: f32,
    /// Its phase at the centre.
    pub ring_phase: f32,
    /// The surface's height at the shore.
    pub shore_lift: f32,
    /// Waves die out within this distance of the shore; 0 for not at all.
    pub calm_radius: f32,
    /// The width of the see-through rim along the shore; 0 for none.
    pub rim_radius: f32,
    /// The point about which the rim is see-through: the player's car.
    pub clear_centre: [f32; 3],
    /// The distances from it at which the rim starts to close and is opaque.
    pub clear_range: [f32; 2],
    /// What the texture is multiplied by in troughs and on crests.
    pub greys: [f32; 2],
    /// The strength of the environment picture.
    pub reflection: f32,
}
