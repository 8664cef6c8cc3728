//! The sky, the sun and the fog of an added track.

use rccars_formats::scene::{Node, Transform};
use rccars_formats::slider::{Slider, Sliders};
use rccars_physics::Bounds;

use super::textures::TrackTextures;
use crate::import::Primitive;
use crate::math::{Vec3, direction, floor, mix, power, smoothstep};
use crate::shapes::surface;
use crate::track::{Daylight, Lighting, TrackModel};
use crate::{Color, Picture};

/// The engine knows a sky by a texture whose name starts like this one.
pub(super) const SKY_TEXTURE: &str = "sky_added";

/// The values of `sky` in a track's settings. The first is the default.
pub(super) const PRESETS: [(&str, Weather); 4] = [
    (
        "day",
        Weather {
            sun_yaw: 50.0,
            sun_pitch: 48.0,
            fog: 2.0,
            sunlight: Color::rgb(0.66, 0.6, 0.46),
            skylight: Color::rgb(0.52, 0.58, 0.68),
            bounce: Color::rgb(0.36, 0.37, 0.38),
            horizon: Color::hex(0xCFE2F0),
            zenith: Color::hex(0x3F7FD6),
            cloud: Color::hex(0xFFFFFF),
            cloud_cover: 0.42,
        },
    ),
    (
        "sunset",
        Weather {
            sun_yaw: -70.0,
            sun_pitch: 17.0,
            fog: 3.0,
            sunlight: Color::rgb(1.15, 0.72, 0.34),
            skylight: Color::rgb(0.54, 0.5, 0.6),
            bounce: Color::rgb(0.35, 0.3, 0.32),
            horizon: Color::hex(0xF6C08E),
            zenith: Color::hex(0x4A5AA0),
            cloud: Color::hex(0xFFB9A0),
            cloud_cover: 0.45,
        },
    ),
    (
        "overcast",
        Weather {
            sun_yaw: 50.0,
            sun_pitch: 60.0,
            fog: 6.0,
            sunlight: Color::grey(0.14),
            skylight: Color::rgb(0.74, 0.76, 0.8),
            bounce: Color::grey(0.36),
            horizon: Color::hex(0xC6CBD1),
            zenith: Color::hex(0x8794A6),
            cloud: Color::hex(0xD4D8DD),
            cloud_cover: 0.65,
        },
    ),
    (
        "night",
        Weather {
            sun_yaw: 120.0,
            sun_pitch: 42.0,
            fog: 5.0,
            sunlight: Color::rgb(0.26, 0.3, 0.38),
            skylight: Color::rgb(0.24, 0.28, 0.42),
            bounce: Color::rgb(0.16, 0.17, 0.24),
            horizon: Color::hex(0x26304E),
            zenith: Color::hex(0x070B1C),
            cloud: Color::hex(0x394566),
            cloud_cover: 0.35,
        },
    ),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Weather {
    /// In degrees.
    pub(super) sun_yaw: f32,
    pub(super) sun_pitch: f32,
    /// The fog's density, per kilometre.
    pub(super) fog: f32,
    sunlight: Color,
    skylight: Color,
    bounce: Color,
    /// The colour of the sky at the horizon, which is also that of the fog.
    pub(super) horizon: Color,
    zenith: Color,
    cloud: Color,
    /// From 0 for a clear sky to 1 for a closed one.
    cloud_cover: f32,
}

impl Weather {
    pub(super) fn daylight(&self) -> Daylight {
        Daylight {
            towards_sun: direction(self.sun_yaw, self.sun_pitch),
            sun: self.sunlight,
            sky: self.skylight,
            bounce: self.bounce,
        }
    }

    /// The direction of the sun, if that is bright enough to have a disc and a flare.
    pub(super) fn visible_sun(&self) -> Option<Vec3> {
        (self.sunlight.r > 0.5).then(|| self.daylight().towards_sun)
    }

    pub(super) fn fog_sliders(&self) -> Sliders {
        let [red, green, blue, _] = self.horizon.to_bytes().map(i32::from);
        let keys = [
            ("Density", self.fog.round() as i32),
            ("ColorR", red),
            ("ColorG", green),
            ("ColorB", blue),
        ];
        keys.into_iter()
            .map(|(key, value)| (key, Slider::new(0, 255, value)))
            .collect()
    }

    /// A panorama from straight up to straight down.
    pub(super) fn paint(&self) -> Picture {
        let towards_sun = self.daylight().towards_sun;
        Picture::from_fn(1024, 512, |u, v| {
            let way = panorama_direction(u, v);
            if way.y <= 0.0 {
                return self
                    .horizon
                    .mix(self.zenith * 0.8, 0.55 * smoothstep(-0.03, -0.7, way.y));
            }
            let clear = self.horizon.mix(self.zenith, 1.0 - power(1.0 - way.y, 4));
            // The clouds lie on a layer that curves down to the horizon.
            let density = value_noise(2.2 * way.x / (way.y + 0.25), 2.2 * way.z / (way.y + 0.25))
                + self.cloud_cover
                - 1.0;
            let cloud = self.cloud * (1.0 - 0.2 * smoothstep(0.08, 0.35, density));
            let cloudy = clear.mix(
                cloud,
                0.92 * smoothstep(0.0, 0.16, density) * smoothstep(0.02, 0.2, way.y),
            );
            let glow =
                0.3 * power(way.dot(&towards_sun).max(0.0), 24) * smoothstep(0.0, 0.1, way.y);
            cloudy + self.sunlight * glow
        })
    }
}

/// Adds the meshes that the modder has named as sky.
pub(super) fn add_own<'a>(
    model: &mut TrackModel<'a>,
    sky: &[Primitive],
    textures: &'a TrackTextures,
) {
    for Primitive { material, mesh } in sky {
        let mesh = mesh
            .clone()
            .textured(textures.sky_name(*material))
            .two_sided();
        model.batch("own_sky").untiled().add(mesh, Lighting::Unlit);
    }
}

/// Adds a sphere around `centre` that holds all of `scene`, and shows a panorama on its inside.
/// With a direction for the `sun`, the engine also draws its disc.
pub(super) fn add_dome(model: &mut TrackModel, centre: Vec3, scene: &Bounds, sun: Option<Vec3>) {
    let radius = ((scene.centre() - centre).norm() + scene.size().norm()).max(300.0);
    let dome = surface(48, 24, |s, t| {
        centre + panorama_direction(s, 1.0 - t) * radius
    });
    model
        .batch("dome")
        .untiled()
        .add(dome.textured(SKY_TEXTURE), Lighting::Unlit);
    if let Some(towards_sun) = sun {
        let position = centre + towards_sun * (0.95 * radius);
        model
            .nodes
            .push(Node::marker("SUN_AF", Transform::at(position.into())));
    }
}

/// The direction of a place in a panorama, whose middle is Blender's +X as in its own worlds.
fn panorama_direction(u: f32, v: f32) -> Vec3 {
    direction(270.0 - 360.0 * u, 90.0 - 180.0 * v)
}

/// Five octaves of value noise, from 0 to 1.
pub(super) fn value_noise(x: f32, y: f32) -> f32 {
    let lattice = |i: i32, j: i32| {
        let mixed = (i as u32).wrapping_mul(0x9E37_79B1) ^ (j as u32).wrapping_mul(0x85EB_CA77);
        ((mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D) >> 8) as f32 / (1 << 24) as f32
    };
    let octave = |frequency: f32| {
        let [x, y] = [x, y].map(|at| at * frequency + 1.7 * frequency);
        let [i, j] = [x, y].map(floor);
        let across = smoothstep(0.0, 1.0, x - i as f32);
        let row = |j| mix(lattice(i, j), lattice(i + 1, j), across);
        mix(row(j), row(j + 1), smoothstep(0.0, 1.0, y - j as f32)) / frequency
    };
    [1.0, 2.0, 4.0, 8.0, 16.0].map(octave).iter().sum::<f32>() / 1.9375
}
