//! The settings with which the built-in tracks' light is baked.

use rccars_build::track::{self, BakeSettings, Daylight, Lightmap, ShadowVolume, Stain, Terrain};
use rccars_formats::{Install, Result, Textures};

use super::{Ground, Site, Weather};
use crate::kit::noise::smooth;
use crate::kit::{Color, Vec3, vec3};

const SHADOWS: ShadowVolume = ShadowVolume {
    base: vec3(0.0, 0.0, 0.0),
    radius: 98.0,
    height: 30.0,
    resolution: 2048,
};
/// The tint of the darkest mottling.
const STAIN: Color = Color::rgb(0.78, 0.72, 0.66);

pub(super) fn bake(
    site: &Site,
    weather: &Weather,
    install: &Install,
    progress: &dyn Fn(f32),
) -> Result<Lightmap> {
    let settings = BakeSettings {
        daylight: Daylight {
            towards_sun: weather.towards_sun(),
            sun: weather.sunlight,
            sky: weather.skylight,
            bounce: weather.bounce,
        },
        shadows: Some(SHADOWS),
        holes: &|name| Ok(Textures::new(install, "").load(name)?.decode()),
        ground: Some(&site.ground),
        route_distance: &|point| site.clearance(point),
        route_top: 8.0,
        detail: 1.0,
        most_texels: usize::MAX,
        stain: Some(Stain {
            color: STAIN,
            strength: &mottling,
        }),
    };
    track::bake(&site.model, &settings, progress)
}

impl Terrain for Ground {
    fn height(&self, point: [f32; 2]) -> f32 {
        Ground::height(self, point)
    }

    fn normal(&self, point: [f32; 2]) -> Vec3 {
        Ground::normal(self, point)
    }
}

/// How stained a point is, from 0 to 1: in patches on the ground and in bands on walls.
fn mottling([x, y, z]: [f32; 3], normal: [f32; 3]) -> f32 {
    let patches =
        0.3 * smooth(x / 5.0, z / 5.0 + 0.3 * y, 41) + 0.28 * smooth(x / 1.1 + y, z / 1.1, 42);
    let bands = if normal[1] < 0.7 {
        0.6 * smooth((x + z) / 30.0, 0.7 * y, 43)
    } else {
        0.0
    };
    (0.2 + patches + bands).clamp(0.0, 1.0)
}
