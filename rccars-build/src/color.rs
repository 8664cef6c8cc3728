//! Colours as the engine blends them: stored values over 255, with no gamma.

use std::ops::{Add, Mul};

use super::math::mix;

/// Red, green, blue and straight alpha, each nominally 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::grey(1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::grey(0.0);
    /// Nothing at all.
    pub const CLEAR: Self = Self::BLACK.with_alpha(0.0);

    /// An opaque colour.
    #[inline(always)]
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque grey.
    #[inline(always)]
    pub const fn grey(level: f32) -> Self {
        Self::rgb(level, level, level)
    }

    /// An opaque colour written `0xRRGGBB`.
    #[inline(always)]
    pub const fn hex(rgb: u32) -> Self {
        Self::from_bytes([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
    }

    /// The colour of an RGBA8 pixel.
    #[inline(always)]
    pub const fn from_bytes([r, g, b, a]: [u8; 4]) -> Self {
        const STEP: f32 = 1.0 / 255.0;
        Self {
            r: r as f32 * STEP,
            g: g as f32 * STEP,
            b: b as f32 * STEP,
            a: a as f32 * STEP,
        }
    }

    /// The opaque colour of linear light, as glTF stores it.
    pub(crate) fn from_linear(linear: [f32; 3]) -> Self {
        let [r, g, b] = linear.map(|part| match part {
            1.0.. => 1.0,
            0.003_130_8.. => 1.055 * libm::powf(part, 1.0 / 2.4) - 0.055,
            _ => 12.92 * part.max(0.0),
        });
        Self::rgb(r, g, b)
    }

    /// Its red, green and blue as linear light.
    pub(crate) fn to_linear(self) -> [f32; 3] {
        [self.r, self.g, self.b].map(|part| match part {
            1.0.. => 1.0,
            0.040_45.. => libm::powf((part + 0.055) / 1.055, 2.4),
            _ => part.max(0.0) / 12.92,
        })
    }

    /// The nearest RGBA8 pixel.
    #[inline(always)]
    pub fn to_bytes(self) -> [u8; 4] {
        let byte = |value: f32| (value * 255.0 + 0.5) as u8;
        [byte(self.r), byte(self.g), byte(self.b), byte(self.a)]
    }

    /// The same colour with another opacity.
    #[inline(always)]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// This colour at `t` = 0 and `other` at `t` = 1, alpha included.
    #[inline(always)]
    pub fn mix(self, other: Self, t: f32) -> Self {
        Self {
            r: mix(self.r, other.r, t),
            g: mix(self.g, other.g, t),
            b: mix(self.b, other.b, t),
            a: mix(self.a, other.a, t),
        }
    }

    /// This colour laid over `under` by its opacity.
    #[inline(always)]
    pub fn over(self, under: Self) -> Self {
        let a = self.a + under.a * (1.0 - self.a);
        if a <= 0.0 {
            under
        } else {
            under.mix(self, self.a / a).with_alpha(a)
        }
    }

    /// The colour at `t` on a gradient of `(position, colour)` stops in ascending order.
    #[inline]
    pub fn gradient(stops: &[(f32, Self)], t: f32) -> Self {
        let mut color = stops.first().map_or(Self::BLACK, |stop| stop.1);
        for pair in stops.windows(2) {
            if t <= pair[0].0 {
                break;
            }
            color = pair[0]
                .1
                .mix(pair[1].1, super::math::ramp(pair[0].0, pair[1].0, t));
        }
        color
    }
}

/// Brightens or darkens; alpha stays.
impl Mul<f32> for Color {
    type Output = Self;

    #[inline(always)]
    fn mul(self, k: f32) -> Self {
        Self {
            r: self.r * k,
            g: self.g * k,
            b: self.b * k,
            a: self.a,
        }
    }
}

/// Tints; the left alpha stays.
impl Mul for Color {
    type Output = Self;

    #[inline(always)]
    fn mul(self, tint: Self) -> Self {
        Self {
            r: self.r * tint.r,
            g: self.g * tint.g,
            b: self.b * tint.b,
            a: self.a,
        }
    }
}

/// Adds light; the left alpha stays.
impl Add for Color {
    type Output = Self;

    #[inline(always)]
    fn add(self, light: Self) -> Self {
        Self {
            r: self.r + light.r,
            g: self.g + light.g,
            b: self.b + light.b,
            a: self.a,
        }
    }
}
