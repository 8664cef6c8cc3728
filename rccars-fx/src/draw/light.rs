//! The light and the haze in which a view is drawn.

use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

/// Haze: at depth w a surface keeps `exp(-density * w)` of its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// Red, green and blue, 0 to 1.
    pub colour: [f32; 3],
    /// Per metre.
    pub density: f32,
}

impl Fog {
    /// Haze of this colour and density.
    pub const fn new(colour: [f32; 3], density: f32) -> Self {
        Self { colour, density }
    }

    /// The fog of a track such as `beach_1`, from `Settings/fog_<track>`. Without that file it has none.
    pub fn load(install: &Install, track: &str, warnings: &mut Warnings) -> Self {
        let mut sliders = SliderReader::open_optional(install, &format!("fog_{track}"), warnings);
        Self {
            density: sliders.number("Density", 0).max(0.0) / 1000.0,
            colour: ["ColorR", "ColorG", "ColorB"]
                .map(|key| sliders.raw_within(key, 0, [0, 255]) as f32 / 255.0),
        }
    }
}

/// What a draw's colour is multiplied by: `min(1, ambient + direct * max(0, normal · light))`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The light that comes from all sides.
    pub ambient: f32,
    /// The light that comes from the view's [`light_direction`](super::View::light_direction).
    pub direct: f32,
}

impl Light {
    /// Light from all sides and from one.
    pub const fn new(ambient: f32, direct: f32) -> Self {
        Self { ambient, direct }
    }

    /// The same brightness from all sides.
    pub(crate) const fn even(brightness: f32) -> Self {
        Self {
            ambient: brightness,
            direct: 0.0,
        }
    }
}

/// How dark a track's baked shadows are, so that the shadows of moving things can match them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shade {
    /// The share of its sunlit brightness that ground keeps in shadow.
    pub share: f32,
    /// The brightness of a lightmap in the sun, 0 to 1. No shadow darkens one below `share` of this.
    pub sunlit: f32,
}

impl Default for Shade {
    fn default() -> Self {
        Self {
            share: 0.55,
            sunlit: 1.0,
        }
    }
}
