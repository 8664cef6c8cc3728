//! The waves that a renderer raises on a sea.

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
    /// The clock of the texture's shimmer, in seconds.
    pub time: f32,
}

impl Sea {
    /// How far the surface can lie from the still level, in metres.
    pub fn wave_height(&self) -> f32 {
        let waves = self.swell_amplitude.abs() + self.ring_amplitude.abs();
        waves.max(self.shore_lift.abs())
    }
}
