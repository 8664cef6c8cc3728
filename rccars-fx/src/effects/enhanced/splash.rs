//! Water that a car throws up: drops that fly and fall back, and the mist between them.

use rccars_physics::Vec3;
use rccars_sim::TICK;

use super::{Surroundings, cloud, scatter, streak};
use crate::effects::particle::{Emitter, Particle};
use crate::effects::{CarMotion, SpriteSink};
use crate::math::{Random, flat, ramp};

const GRAVITY: f32 = 9.81;
/// The speeds at which water begins to fly and flies its highest, in m/s.
const SPEEDS: [f32; 2] = [0.6, 3.5];
/// Drops from each wet wheel at full speed, in a tick and on entering the water.
const STEADY_DROPS: f32 = 3.5;
const ENTRY_DROPS: f32 = 30.0;
/// One drop in so many has mist with it.
const DROPS_PER_CLOUD: f32 = 7.0;

#[derive(Debug)]
pub(super) struct Splash {
    pub(super) drops: Emitter,
    mist: Emitter,
    /// A bit for each wheel that was wet in the last tick.
    wet: u8,
    /// The car's velocity, in m/s.
    velocity: Vec3,
}

impl Splash {
    pub(super) fn new() -> Self {
        Self {
            drops: Emitter::new(420),
            mist: Emitter::new(80),
            wet: 0,
            velocity: Vec3::zeros(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.drops.clear();
        self.mist.clear();
        self.wet = 0;
    }

    pub(super) fn advance(&mut self) {
        for (emitter, gravity, drag) in [
            (&mut self.drops, GRAVITY, 0.0),
            (&mut self.mist, GRAVITY / 3.0, 2.0),
        ] {
            emitter.advance(|drop| {
                drop.velocity -= (Vec3::y() * gravity + drop.velocity * drag) * TICK;
                drop.travel(drop.velocity);
            });
        }
    }

    pub(super) fn emit(
        &mut self,
        car: &CarMotion,
        surroundings: Surroundings,
        random: &mut Random,
    ) {
        let were_wet = std::mem::take(&mut self.wet);
        let force = ramp(SPEEDS[0], SPEEDS[1], car.velocity.norm());
        let colour = [235.0, 245.0, 255.0].map(|channel| (channel * surroundings.brightness) as u8);
        let tinted = |alpha| [colour[0], colour[1], colour[2], alpha];
        self.velocity = car.velocity;
        for (index, wheel) in car.wheels.iter().enumerate() {
            let Some(level) = wheel.water_level else {
                continue;
            };
            self.wet |= 1 << index;
            if level > car.hull.centre.y + car.hull.height {
                continue;
            }
            let drops = if were_wet & 1 << index == 0 {
                ENTRY_DROPS
            } else {
                STEADY_DROPS
            } * force;
            let outwards = car.left() * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let origin = Vec3::new(wheel.hub.x, level, wheel.hub.z);
            let throw = |size: f32, alpha, random: &mut Random| {
                let rise = random.between(0.6, 2.6) * force.sqrt();
                let velocity = flat(car.velocity) * random.between(0.55, 0.95)
                    + (outwards * random.between(0.2, 0.8)
                        + flat(scatter(random, 0.2))
                        + Vec3::y())
                        * rise;
                // It lives until it is back in the water.
                let life = 2.0 * rise / GRAVITY;
                let size = size * random.between(0.6, 1.4);
                Particle::new(
                    origin + flat(scatter(random, wheel.radius)),
                    velocity,
                    life,
                    [size; 2],
                    tinted(alpha),
                    random,
                )
            };
            let clouds = drops / DROPS_PER_CLOUD * if surroundings.is_sparse { 0.5 } else { 1.0 };
            let [drops, clouds] =
                [drops, clouds].map(|mean| (mean + random.between(0.0, 1.0)) as usize);
            self.drops.add(drops, |_| throw(0.006, 240, random));
            self.mist.add(clouds, |_| throw(0.04, 255, random));
        }
    }

    pub(super) fn draw(&self, sink: &mut SpriteSink<'_>) {
        sink.add_enhanced(&self.mist, |sink, particle| cloud(sink, particle, 3.2));
        sink.add_enhanced(&self.drops, |sink, drop| {
            // The camera moves with the car, so a drop is blurred by its motion relative to the
            // car.
            streak(
                sink,
                drop,
                (drop.velocity - self.velocity) * 0.008,
                1.0 - drop.life_fraction().powi(3),
            )
        });
    }
}
