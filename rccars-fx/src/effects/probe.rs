//! The cars' effects on their own, for tools that show what an install's settings do.

use rccars_formats::{Install, Warnings};
use rccars_physics::{KMH, Surface, Vec3};

use super::motion::{CarMotion, Contact, Hull, WheelMotion};
use super::trail::{Trail, TrailSettings};
use crate::draw::Textures;
use crate::loader::{Loader, Setting};
use crate::math::Random;

impl CarMotion {
    /// A car without physics to run a [`Probe`] with. It has four wheels of 5 cm radius and its
    /// throttle open, and has driven `distance` metres along +Z over level ground at a height of 0.
    pub fn cruising(
        distance: f32,
        kmh: f32,
        surface: Option<Surface>,
        water_level: Option<f32>,
    ) -> Self {
        const RADIUS: f32 = 0.05;
        let origin = Vec3::z() * distance;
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
        Self {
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
}

/// How many particles a car makes in a second.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Rates {
    /// From one rear wheel.
    pub dust: f32,
    /// From one wheel.
    pub spray: f32,
    /// With the throttle open.
    pub exhaust: f32,
}

/// How many particles and quads are alive at the end of a run.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Particles of dust.
    pub dust: usize,
    /// Drops of spray.
    pub spray: usize,
    /// Puffs from the exhaust.
    pub exhaust: usize,
    /// Quads of tyre track.
    pub marks: usize,
    /// Quads of wake.
    pub wake: usize,
    /// Quads of foam.
    pub foam: usize,
    /// From 0 for a clean car to 2.
    pub dirt: f32,
}

/// The effects of a player's car, without a race or a picture.
#[derive(Debug, Clone)]
pub struct Probe {
    effects: TrailSettings,
    settings: Vec<Setting>,
}

impl Probe {
    /// Reads the effects as a race does. One that lacks a file is off, with a warning.
    pub fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let mut textures = Textures::new(install, "");
        let mut loader = Loader::new(install, &mut textures, warnings);
        Self {
            effects: TrailSettings::load(&mut loader),
            settings: loader.settings_read,
        }
    }

    /// Every value that the effects use, group by group.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The rates of emission for a car with this motion.
    pub fn rates(&self, car: &CarMotion) -> Rates {
        const REAR_WHEEL: usize = 2;
        let Some(wheel) = car.wheels.get(REAR_WHEEL) else {
            return Rates::default();
        };
        let effects = &self.effects;
        Rates {
            dust: effects
                .dust
                .as_ref()
                .and_then(|dust| dust.emission(car, REAR_WHEEL))
                .map_or(0.0, |emission| emission.rate),
            spray: effects
                .spray
                .as_ref()
                .map_or(0.0, |spray| spray.rate(car, wheel)),
            exhaust: effects
                .exhaust
                .as_ref()
                .and_then(|exhaust| exhaust.fumes(car, false))
                .map_or(0.0, |fumes| fumes.rate.max(0.0)),
        }
    }

    /// Follows a car through its motion in each tick. The same run always gives the same tally.
    pub fn run(&self, ticks: impl IntoIterator<Item = CarMotion>) -> Tally {
        let mut ticks = ticks.into_iter().peekable();
        let wheel_count = ticks.peek().map_or(0, |car| car.wheels.len());
        let mut trail = Trail::of_player(wheel_count);
        let mut random = Random::new(0);
        for car in ticks.take_while(|car| car.wheels.len() == wheel_count) {
            trail.tick(&self.effects, &car, |_| 0.0, &mut random);
        }
        let mut tally = Tally {
            dirt: trail.dirt(),
            ..Tally::default()
        };
        for wheel in &trail.wheels {
            tally.dust += wheel.dust.emitter.particles().len();
            tally.spray += wheel.spray.emitter.particles().len();
            tally.marks += wheel.track.quad_count();
        }
        if let Some(player_effects) = &trail.player_effects {
            tally.exhaust = player_effects.exhaust.emitter.particles().len();
            tally.wake = player_effects.wake.quads.len();
            tally.foam = player_effects.foam.quads.len();
        }
        tally
    }
}
