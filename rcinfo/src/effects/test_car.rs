//! A car without physics, so that only the effects' settings decide what it stirs up.

use rccars_fx::effects::{CarMotion, Contact, Hull, WheelMotion};
use rccars_physics::{KMH, Surface, Vec3};

/// The radius of its wheels, m.
const RADIUS: f32 = 0.05;

/// What the car drives over.
#[derive(Clone, Copy, Debug)]
pub(super) enum Terrain {
    /// Dry, level ground of a surface, or of none.
    Ground(Option<Surface>),
    /// Sand under water that reaches the hubs.
    Shallows,
}

/// The car after `seconds` along +Z at a speed in km/h, with its throttle open.
pub(super) fn cruising(terrain: Terrain, kmh: f32, seconds: f32) -> CarMotion {
    let (surface, water_level) = match terrain {
        Terrain::Ground(surface) => (surface, None),
        Terrain::Shallows => (Some(Surface::Sand), Some(RADIUS)),
    };
    let origin = Vec3::z() * (kmh / KMH * seconds);
    let wheel = |[x, z]: [f32; 2]| WheelMotion {
        hub: origin + Vec3::new(x, RADIUS, z),
        radius: RADIUS,
        heading: Vec3::z(),
        contact: Some(Contact {
            point: origin + Vec3::new(x, 0.0, z),
            normal: Vec3::y(),
            surface,
            face: 0,
        }),
        water_level,
        spin: kmh / KMH / RADIUS,
        slip: 0.0,
    };
    CarMotion {
        pose: origin.into(),
        velocity: Vec3::z() * kmh / KMH,
        wheels: [[0.15, 0.15], [-0.15, 0.15], [0.15, -0.15], [-0.15, -0.15]]
            .into_iter()
            .map(wheel)
            .collect(),
        hull: Hull {
            centre: origin + Vec3::y() * 0.15,
            height: 0.12,
            water_level,
        },
        exhaust: Some([origin + Vec3::new(0.0, 0.15, -0.25), -Vec3::z()]),
        tyre_width: 0.95,
        is_accelerating: true,
        is_braking: false,
        is_boosting: false,
        is_jumping: false,
    }
}
