//! The sun, the sky and lamps as sources of light.

use rayon::prelude::*;

use super::shadow::{Caster, ShadowMap};
use super::{Daylight, ShadowVolume};
use crate::Color;
use crate::math::{Vec3, direction};

use crate::track::PointLight;

/// The yaws and pitches that stand for the whole sky.
const SKY_DIRECTIONS: [[f32; 2]; 11] = [
    [10.0, 72.0],
    [130.0, 66.0],
    [250.0, 60.0],
    [55.0, 44.0],
    [145.0, 40.0],
    [215.0, 38.0],
    [320.0, 42.0],
    [5.0, 24.0],
    [98.0, 22.0],
    [182.0, 24.0],
    [272.0, 22.0],
];
/// Metres beyond which a caster hides less of the sky than one direction stands for.
const SKY_RANGE: f32 = 2.5;
/// Metres at which a lamp's light has faded away.
const LAMP_RANGE: f32 = 7.5;
/// How much of the light from behind passes through a leaf.
const TRANSLUCENCY: f32 = 0.55;

/// A point of a face.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) position: [f32; 3],
    pub(super) normal: [f32; 3],
    pub(super) tint: Color,
    pub(super) leaf: bool,
}

impl Sample {
    /// The cosine of the light's angle to the face, and the point just off the face's lit side.
    #[inline(always)]
    fn facing(&self, light: &Vec3, clearance: f32) -> (f32, [f32; 3]) {
        let [x, y, z] = self.position;
        let [nx, ny, nz] = self.normal;
        let [lx, ly, lz] = light.data.0[0];
        let cosine = nx * lx + ny * ly + nz * lz;
        if self.leaf {
            let off = 0.3 + clearance;
            (
                TRANSLUCENCY + (1.0 - TRANSLUCENCY) * cosine,
                [x + lx * off, y + ly * off + 0.1, z + lz * off],
            )
        } else {
            (
                cosine,
                [x + nx * clearance, y + ny * clearance, z + nz * clearance],
            )
        }
    }
}

pub(super) struct Lights<'a> {
    daylight: Daylight,
    lamps: &'a [PointLight],
    sun: ShadowMap,
    sky: Vec<ShadowMap>,
    /// The sky's light on open level ground, by which [`Self::ambient`] divides.
    open_sky: f32,
}

impl<'a> Lights<'a> {
    pub(super) fn new(
        daylight: Daylight,
        lamps: &'a [PointLight],
        volume: &ShadowVolume,
        casters: &[Caster],
    ) -> Self {
        // The sky's shadows are soft, so coarser maps will do.
        let sky_size = volume.resolution * 3 / 8;
        let sky_map = |&[yaw, pitch]: &[f32; 2]| {
            ShadowMap::new(direction(yaw, pitch), volume, sky_size, casters)
        };
        let (sun, sky): (_, Vec<_>) = rayon::join(
            || ShadowMap::new(daylight.towards_sun, volume, volume.resolution, casters),
            || SKY_DIRECTIONS.par_iter().map(sky_map).collect(),
        );
        Self {
            daylight,
            lamps,
            sun,
            open_sky: sky.iter().map(|map| map.towards_light.y).sum(),
            sky,
        }
    }

    pub(super) fn direct(&self, sample: &Sample) -> Color {
        let (cosine, point) = sample.facing(&self.sun.towards_light, 2.0 * self.sun.clearance);
        if cosine <= 0.0 {
            return Color::BLACK;
        }
        self.daylight.sun * (cosine * self.sun.reaching::<4>(point, f32::MAX / 8.0))
    }

    pub(super) fn ambient(&self, sample: &Sample, openness: f32) -> Color {
        let mut seen = 0.0;
        for map in &self.sky {
            let (cosine, point) = sample.facing(&map.towards_light, map.clearance);
            if cosine > 0.0 {
                seen += cosine * map.reaching::<2>(point, SKY_RANGE);
            }
        }
        // Walls see less sky than the ground does, but are lit by the ground in return.
        let from_ground = (self.daylight.bounce + self.daylight.sun * 0.5)
            * (0.27 * (1.0 - sample.normal[1]).min(1.0));
        let daylight = self
            .daylight
            .bounce
            .mix(self.daylight.sky, seen / self.open_sky)
            + from_ground;
        daylight * openness + self.lamplight(sample)
    }

    fn lamplight(&self, sample: &Sample) -> Color {
        let [x, y, z] = sample.position;
        let mut light = Color::BLACK;
        for lamp in self.lamps {
            let to_lamp = [
                lamp.position.x - x,
                lamp.position.y - y,
                lamp.position.z - z,
            ];
            let distance = dot(to_lamp, to_lamp).sqrt();
            if distance < LAMP_RANGE {
                let facing = dot(to_lamp, sample.normal).max(0.0) / (distance + 0.01);
                let fade = 1.0 - distance / LAMP_RANGE;
                light = light + lamp.color * (1.5 * facing * fade * fade);
            }
        }
        light
    }
}

/// Samples hold arrays and not vectors, which are several times slower in a development build.
#[inline(always)]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
