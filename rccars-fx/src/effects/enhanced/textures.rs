//! The two pictures of the enhanced particles, made in code so that every install has them.

use std::sync::Arc;

use rccars_formats::csi::Image;

use crate::draw::{Rgba, Texture};
use crate::math::{Random, byte, mix, ramp};

const SIDE: u32 = 64;
const LUMPS: usize = 22;

/// A cloud and a dot, by [`ParticleTexture`](crate::effects::sprites::ParticleTexture).
pub(in crate::effects) fn textures() -> [Arc<Texture>; 2] {
    let mut random = Random::new(3);
    let lumps: [_; LUMPS] = std::array::from_fn(|_| {
        let at = random.bearing() * random.between(0.1, 0.62);
        [at.x, at.z, random.between(0.2, 0.4)]
    });
    let density = |x: f32, y: f32| {
        let lump = |&[u, v, radius]: &[f32; 3]| bell((x - u).hypot(y - v) / radius);
        0.3 * lumps.iter().map(lump).sum::<f32>() + 0.6 * bell(x.hypot(y))
    };
    let cloud = picture("a cloud", |x, y| {
        let here = density(x, y);
        // The side of each lump that faces up is the brighter.
        let light = ramp(-0.35, 0.25, here - density(x, y - 0.15));
        let grey = byte(mix(0.8, 1.0, light));
        [
            grey,
            grey,
            grey,
            byte((1.0 - (-1.8 * here).exp()) * ramp(0.0, 0.25, 1.0 - x.hypot(y))),
        ]
    });
    let dot = picture("a dot", |x, y| [255, 255, 255, byte(bell(x.hypot(y)))]);
    [cloud, dot]
}

/// From 1 at 0 smoothly down to 0 at 1.
fn bell(distance: f32) -> f32 {
    (1.0 - distance * distance).max(0.0).powi(2)
}

/// `texel` gets a place from -1 to 1, with y downwards.
fn picture(name: &str, texel: impl Fn(f32, f32) -> Rgba) -> Arc<Texture> {
    let place = |index: u32| (2 * index + 1) as f32 / SIDE as f32 - 1.0;
    Texture::with_mips(
        name,
        Image::from_fn(SIDE, SIDE, |x, y| texel(place(x), place(y))),
    )
}
