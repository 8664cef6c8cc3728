//! The settings with which an added track's light is baked.

use rccars_formats::{Error, Result};
use rccars_physics::Bounds;

use super::course::{Course, RouteDistances};
use super::ground::Ground;
use super::scene::SURROUNDINGS;
use super::sky::{self, Weather};
use super::textures::TrackTextures;
use super::water::Water;
use crate::Color;
use crate::generate::Job;
use crate::math::{Vec3, smoothstep};
use crate::track::{self, BakeSettings, Lightmap, ShadowVolume, Stain, TrackModel};

/// That many texels make about 20 MB of lightmaps.
const MOST_TEXELS: usize = 6 << 20;

/// All that decides a track's light, apart from its faces.
pub(super) struct LightSetup<'a> {
    pub(super) weather: &'a Weather,
    pub(super) textures: &'a TrackTextures,
    pub(super) course: &'a Course,
    pub(super) distances: &'a RouteDistances,
    pub(super) ground: &'a Ground,
    pub(super) water: Option<&'a Water>,
    /// The box around all faces but the sky dome.
    pub(super) bounds: Bounds,
}

impl LightSetup<'_> {
    /// A draft gets no shadows, no stains and the fewest texels.
    pub(super) fn bake(&self, model: &TrackModel, job: &Job) -> Result<Lightmap> {
        let is_final = !job.is_draft();
        let holes = |name: &str| {
            let material = self.textures.material_named(name);
            Ok(material
                .ok_or_else(|| Error::not_found(name))?
                .picture
                .clone())
        };
        let stain = Stain {
            color: self.water.map_or(Color::grey(0.8), Water::deep_tint),
            strength: &|position, normal| self.stain_strength(position, normal),
        };
        let settings = BakeSettings {
            daylight: self.weather.daylight(),
            shadows: is_final.then(|| shadow_volume(&self.course.bounds, &self.bounds)),
            holes: &holes,
            ground: None,
            route_distance: &|point| self.distances.at(point),
            route_top: self.course.bounds.max.y + 4.0,
            detail: 2.2,
            most_texels: if is_final { MOST_TEXELS } else { 0 },
            openness: &|_| 1.0,
            stain: is_final.then_some(stain),
        };
        track::bake(model, &settings, &|done| job.report(0.3 + 0.55 * done))
    }

    /// A bake has only one stain. On a track with water that is the tint of the deep, and dry
    /// ground is mottled with a little of it.
    fn stain_strength(&self, position: [f32; 3], normal: [f32; 3]) -> f32 {
        let mottling = mottling(position, normal);
        match self.water {
            Some(water) => water
                .opacity_above(position.into(), self.ground)
                .max(0.25 * mottling),
            None => mottling,
        }
    }
}

/// Faint patches on level faces, without which a plain colour gives no feeling of speed.
fn mottling([x, _, z]: [f32; 3], normal: [f32; 3]) -> f32 {
    smoothstep(0.5, 0.9, normal[1]) * smoothstep(0.3, 0.8, sky::value_noise(x / 3.0, z / 3.0))
}

fn shadow_volume(course: &Bounds, scene: &Bounds) -> ShadowVolume {
    /// Pixels of the sun's shadow map to the metre, and to a side.
    const SHARPNESS: f32 = 20.0;
    const LARGEST_MAP: f32 = 4096.0;
    let radius = course.size().xz().norm() / 2.0 + SURROUNDINGS;
    let floor = scene.min.y.max(course.min.y - SURROUNDINGS);
    ShadowVolume {
        base: Vec3::new(course.centre().x, floor, course.centre().z),
        radius,
        height: scene.max.y.min(course.max.y + SURROUNDINGS) - floor + 1.0,
        resolution: (2.0 * radius * SHARPNESS).min(LARGEST_MAP) as usize,
    }
}
