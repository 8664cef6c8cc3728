//! The cars' effects on their own, for tools that show what an install's settings do.

use rccars_formats::{Install, Warnings};
use rccars_physics::{KMH, Surface};
use rccars_sim::{seconds_in, ticks_in};

use super::motion::CarMotion;
use super::trail::{Trail, TrailSettings};
use crate::draw::Textures;
use crate::loader::{Loader, Setting};
use crate::math::Random;

/// The height of the trial car's hubs, in metres.
const HUB_HEIGHT: f32 = 0.05;
/// The longest run, in seconds.
const LONGEST_RUN: f32 = 600.0;

/// What a [`Trial`] drives over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Terrain {
    /// Dry, level ground of a surface, or of none.
    Ground(Option<Surface>),
    /// Sand under water that reaches the hubs.
    Shallows,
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

/// What there is at the end of a run.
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

/// Drives a player's car with four wheels of 5 cm radius straight ahead, with no physics.
#[derive(Debug, Clone)]
pub struct Trial {
    effects: TrailSettings,
    settings: Vec<Setting>,
}

impl Trial {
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

    /// The rates at a speed in km/h.
    pub fn rates(&self, terrain: Terrain, kmh: f32) -> Rates {
        let (car, effects) = (car_on(terrain, kmh, 0.0), &self.effects);
        Rates {
            dust: effects
                .dust
                .as_ref()
                .and_then(|dust| dust.throw(&car, 2))
                .map_or(0.0, |throw| throw.rate),
            spray: effects
                .spray
                .as_ref()
                .map_or(0.0, |spray| spray.rate(&car, &car.wheels[2])),
            exhaust: effects
                .exhaust
                .as_ref()
                .and_then(|exhaust| exhaust.fumes(&car, false))
                .map_or(0.0, |fumes| fumes.rate.max(0.0)),
        }
    }

    /// Drives for `seconds`, ten minutes at most. The same run always gives the same tally.
    pub fn run(&self, terrain: Terrain, kmh: f32, seconds: f32) -> Tally {
        let (mut trail, mut random) = (Trail::of_player(4), Random::new(0));
        for tick in 0..ticks_in(seconds.min(LONGEST_RUN)) {
            trail.tick(
                &self.effects,
                &car_on(terrain, kmh, seconds_in(tick)),
                |_| 0.0,
                &mut random,
            );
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
        if let Some(extras) = &trail.extras {
            (tally.exhaust, tally.wake, tally.foam) = (
                extras.exhaust.emitter.particles().len(),
                extras.wake.patches.len(),
                extras.foam.patches.len(),
            );
        }
        tally
    }
}

fn car_on(terrain: Terrain, kmh: f32, time: f32) -> CarMotion {
    let (surface, water_level) = match terrain {
        Terrain::Ground(surface) => (surface, None),
        Terrain::Shallows => (Some(Surface::Sand), Some(HUB_HEIGHT)),
    };
    CarMotion::cruising(kmh / KMH * time, kmh, surface, water_level)
}
