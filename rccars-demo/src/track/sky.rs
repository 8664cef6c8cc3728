//! A track's sun, haze and sky.

use super::SKY_RADIUS;
use crate::kit::math::{cos, direction, mix, power, ramp, sin, smoothstep};
use crate::kit::noise::{fractal, tiled_fractal};
use crate::kit::shapes::surface;
use crate::kit::{Color, Mesh, Picture, Vec3};

/// The dome starts this many degrees above the horizon: just below it.
const LOWEST_PITCH: f32 = -4.0;
const SUN_GLOW: Color = Color::rgb(1.1, 1.0, 0.8);

/// The time of day and the air.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weather {
    /// The dome's texture. The engine knows the dome by a name that starts with `sky`.
    pub(crate) sky_texture: &'static str,
    /// The sun's yaw and pitch.
    pub(crate) sun: [f32; 2],
    /// What the sun adds to a face that is square to it.
    pub(crate) sunlight: Color,
    /// What the open sky gives to level ground.
    pub(crate) skylight: Color,
    /// The light that reaches a place from which no sky is seen.
    pub(crate) bounce: Color,
    pub(crate) haze: Color,
    /// The fog's density, per kilometre.
    pub(crate) haze_density: i32,
    /// The sky's colours by degrees above the horizon.
    pub(crate) sky: [(f32, Color); 4],
    /// The lit and the shaded side of clouds.
    pub(crate) clouds: [Color; 2],
    /// From 0 for a clear sky to 1 for an overcast one.
    pub(crate) cloud_cover: f32,
    /// The colour of far hills, and the yaw at which they are highest.
    pub(crate) hills: (Color, f32),
}

/// The pitch of a row of the texture. Rows crowd near the horizon, which is what players see.
fn pitch_at(v: f32) -> f32 {
    mix(LOWEST_PITCH, 90.0, (1.0 - v) * (1.35 - v) / 1.35)
}

impl Weather {
    pub(crate) fn towards_sun(&self) -> Vec3 {
        direction(self.sun[0], self.sun[1])
    }

    pub(super) fn dome(&self) -> Mesh {
        let point = |s: f32, t: f32| direction(360.0 * s, pitch_at(1.0 - t)) * SKY_RADIUS;
        surface(32, 12, point).flipped().textured(self.sky_texture)
    }

    pub(super) fn paint_sky(&self) -> Picture {
        const SIZE: [usize; 2] = [2048, 384];
        let turn = |x: usize| (x as f32 + 0.5) / SIZE[0] as f32;
        let columns: Vec<_> = (0..SIZE[0])
            .map(|x| (direction(360.0 * turn(x), 0.0), self.skylines(turn(x))))
            .collect();
        let pitches = (0..SIZE[1]).map(|y| pitch_at((y as f32 + 0.5) / SIZE[1] as f32));
        let rows: Vec<_> = pitches
            .map(|pitch| {
                (
                    pitch,
                    sin(pitch),
                    cos(pitch),
                    Color::gradient(&self.sky, pitch),
                )
            })
            .collect();
        let sun = self.towards_sun();
        Picture::from_fn(SIZE[0], SIZE[1], |u, v| {
            let (bearing, skylines) = &columns[(u * SIZE[0] as f32) as usize];
            let (pitch, up, out, clear) = rows[(v * SIZE[1] as f32) as usize];
            let [x, z] = [bearing.x * out, bearing.z * out];
            let sunward = (x * sun.x + up * sun.y + z * sun.z).max(0.0);
            let glow = 0.3 * power(sunward, 8) + 0.6 * power(sunward, 96);
            let mut color = self
                .cloud([x, up.max(0.0), z])
                .over(clear)
                .mix(SUN_GLOW, glow);
            for (&top, clarity) in skylines.iter().zip([0.35, 0.7]) {
                if pitch < top + 0.1 {
                    let relief =
                        1.0 + 0.12 * tiled_fractal(u + 0.002 * pitch, 0.02 * pitch, [90, 30], 2, 8);
                    let hill = self.sky[0].1.mix(
                        self.hills.0 * relief,
                        clarity * mix(0.6, 1.0, ramp(0.0, 5.0, pitch)),
                    );
                    color = color.mix(hill, ramp(top + 0.1, top - 0.1, pitch));
                }
            }
            color
        })
    }

    /// The pitch of the tops of a far and a near range of hills, a share of a turn round.
    fn skylines(&self, turn: f32) -> [f32; 2] {
        let presence = smoothstep(-0.75, 0.3, cos(360.0 * turn - self.hills.1));
        [(21, 6.0), (22, 3.2)].map(|(seed, height)| {
            let crags = tiled_fractal(turn, 0.3, [13, 1], 5, seed);
            presence * height * (1.0 + 0.75 * crags) - 1.5 * (1.0 - presence)
        })
    }

    /// The cloud in a direction, on a layer that curves down to the horizon.
    fn cloud(&self, [x, up, z]: [f32; 3]) -> Color {
        let threshold = 0.5 - self.cloud_cover;
        let density = |up: f32, octaves| {
            fractal(1.5 * x / (up + 0.22), 1.5 * z / (up + 0.22), octaves, 31) - threshold
        };
        // The coarsest octave alone rules out much of the clear sky.
        if up == 0.0 || density(up, 1) < -0.4 {
            return Color::CLEAR;
        }
        let here = density(up, 5);
        if here <= 0.0 {
            return Color::CLEAR;
        }
        let shade = smoothstep(-0.05, 0.5, density(up + 0.025, 3));
        let opacity = smoothstep(0.0, 0.22, here) * smoothstep(0.0, 0.12, up);
        self.clouds[0]
            .mix(self.clouds[1], shade)
            .with_alpha(0.95 * opacity)
    }
}
