//! The settings with which the built-in tracks' light is baked.

use rccars_build::track::{self, BakeSettings, Daylight, Lightmap, ShadowVolume, Stain, Terrain};
use rccars_formats::{Install, Result, Textures};

use super::{Ground, Site, Weather};
use crate::kit::math::{mix, ramp, smoothstep, to_segment};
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
            strength: &|position, normal| mottling(site, position, normal),
        }),
        openness: &|position| openness(site, position),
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

/// How stained a point is, from 0 to 1: in patches and along the route's edges on the ground, and
/// in bands on walls.
fn mottling(site: &Site, [x, y, z]: [f32; 3], normal: [f32; 3]) -> f32 {
    let patches =
        0.4 * smooth(x / 5.0, z / 5.0 + 0.3 * y, 41) + 0.3 * smooth(x / 1.1 + y, z / 1.1, 42);
    let wall = ramp(0.85, 0.55, normal[1]);
    let bands = if wall > 0.0 {
        0.5 * wall * smooth((x + z) / 30.0, 0.7 * y, 43)
    } else {
        0.0
    };
    let verge = 0.3 * (1.0 - wall) * ramp(1.4, 0.3, (site.clearance([x, z]) + 0.3).abs());
    (0.15 + patches + bands + verge).clamp(0.0, 1.0)
}

/// The share of daylight that is left at a point, which falls with the depth into a tunnel. The
/// wider the tunnel, the more gets in.
fn openness(site: &Site, [x, y, z]: [f32; 3]) -> f32 {
    let mut openness = 1.0;
    for ([first, last], height) in &site.tunnels {
        let (aside, share) = to_segment([x, z], first.plan(), last.plan());
        if aside < first.half_width + 2.0 && y < first.position.y + height + 1.5 {
            let depth = share.min(1.0 - share) * (last.along - first.along);
            let darkest = mix(0.2, 0.65, ramp(2.0, 6.0, first.half_width));
            openness *= mix(1.0, darkest, smoothstep(0.0, 2.0 * first.half_width, depth));
        }
    }
    openness
}
