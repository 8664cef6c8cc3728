//! The settings for baking a track's light.

use rccars_formats::Result;
use rccars_formats::csi::Image;

use crate::Color;
use crate::math::Vec3;

/// The light of the sun and the sky.
#[derive(Clone, Copy, Debug)]
pub struct Daylight {
    /// The unit direction of the sun, which must be above the horizon.
    pub towards_sun: Vec3,
    /// What the sun adds to a face that is square to it.
    pub sun: Color,
    /// What the open sky gives to level ground.
    pub sky: Color,
    /// The light that reaches a place from which no sky is seen.
    pub bounce: Color,
}

/// The upright cylinder within which shadows are worked out.
#[derive(Clone, Copy, Debug)]
pub struct ShadowVolume {
    /// The middle of its floor, in metres.
    pub base: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
    /// Its height, in metres.
    pub height: f32,
    /// Pixels of the sun's shadow map across its diameter. Ten to the metre give crisp shadows.
    pub resolution: usize,
}

/// Gentle ground that has one height at each point of the plan.
pub trait Terrain: Sync {
    /// The height at `[x, z]`, in metres.
    fn height(&self, point: [f32; 2]) -> f32;

    /// The unit normal at `[x, z]`.
    fn normal(&self, point: [f32; 2]) -> Vec3;
}

/// A tint that varies slowly over all lit faces, which hides the repeats of textures.
#[derive(Clone, Copy)]
pub struct Stain<'a> {
    /// The tint at its strongest.
    pub color: Color,
    /// Its strength, from 0 to 1, at a position with a normal.
    pub strength: &'a (dyn Fn([f32; 3], [f32; 3]) -> f32 + Sync),
}

/// How a [`Lightmap`](super::Lightmap) is baked.
#[derive(Clone, Copy)]
pub struct BakeSettings<'a> {
    /// The sun and the sky.
    pub daylight: Daylight,
    /// Where there are shadows, if anywhere.
    pub shadows: Option<ShadowVolume>,
    /// The picture of a [leaf's](crate::track::Lighting::Leaf) texture, whose holes let light through.
    pub holes: &'a dyn Fn(&str) -> Result<Image>,
    /// The surface that the faces with [`Lighting::Ground`](crate::track::Lighting::Ground) lie on.
    pub ground: Option<&'a dyn Terrain>,
    /// Metres from `[x, z]` to the edge of the nearest way that is driven. Texels are finest there.
    pub route_distance: &'a (dyn Fn([f32; 2]) -> f32 + Sync),
    /// The height in metres above which faces count as further from the route.
    pub route_top: f32,
    /// How fine the texels of faces are. At 1 there are 3.5 to the metre beside the route.
    pub detail: f32,
    /// The detail is lowered until the faces have no more texels than this, or four each.
    pub most_texels: usize,
    /// Mottling, if there is to be any.
    pub stain: Option<Stain<'a>>,
    /// The share of the sky's light and its bounces that reaches a position, for caves.
    pub openness: &'a (dyn Fn([f32; 3]) -> f32 + Sync),
}
