//! The brightness of things that move over a track's baked shadows.

use rccars_formats::curve::Curve;
use rccars_sim::TICK;

use crate::draw::Light;
use crate::loader::Loader;
use crate::math::{mix, ramp, toward};

/// The original's curve from a lightmap's grey to a brightness, both out of 255.
const USUAL_CURVE: [[f32; 2]; 2] = [[112.6, 158.9], [200.9, 260.0]];

/// The brightness at which a thing is wholly in a baked shadow, and wholly in the sun.
const SHADED: f32 = 0.72;
pub(crate) const SUNLIT: f32 = 0.95;

/// The enhanced style's light on a thing of this brightness. A baked shadow takes its sun away.
pub(crate) fn enhanced_light(brightness: f32) -> Light {
    let sun = ramp(SHADED, SUNLIT, brightness);
    Light::new(mix(brightness.min(SHADED), 0.66, sun), 0.52 * sun)
}

/// How a brightness follows the lightmap.
#[derive(Debug, Clone)]
pub(crate) struct BrightnessModel {
    curve: Curve,
    /// Per second.
    rate: f32,
    /// It stays as it is while this near its target.
    tolerance: f32,
}

impl BrightnessModel {
    pub(crate) fn load(curve: &str, rate: f32, tolerance: f32, loader: &mut Loader<'_>) -> Self {
        Self {
            curve: Curve::load_or(loader.install, curve, &USUAL_CURVE, loader.warnings),
            rate,
            tolerance,
        }
    }

    /// The brightness over a lightmap's `grey`, which is out of 255. It may be a little over 1.
    pub(crate) fn target(&self, grey: f32) -> f32 {
        (self.curve.sample(grey) / 255.0).max(0.0)
    }

    /// `brightness` a tick later.
    pub(crate) fn follow(&self, brightness: f32, target: f32) -> f32 {
        if (target - brightness).abs() > self.tolerance {
            toward(brightness, target, self.rate.abs() * TICK)
        } else {
            brightness
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near};

    #[test]
    fn brightness_follows_the_lightmap_until_it_is_near_enough() {
        let shading =
            Files::new().load(|loader| BrightnessModel::load("light_car", 1.27, 0.05, loader));
        for (grey, brightness) in [(50.0, 0.623), (156.75, 0.821), (255.0, 1.020)] {
            assert_near(shading.target(grey), brightness, 0.002);
        }
        let after = |ticks| (0..ticks).fold(1.0, |brightness, _| shading.follow(brightness, 0.623));
        assert_near(after(6), 0.873, 1e-5);
        assert_near(after(600), 0.661, 0.001);
    }
}
