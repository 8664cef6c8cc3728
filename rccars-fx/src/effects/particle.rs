//! What all particles share: emitting and ageing.

use std::f32::consts::PI;

use rccars_physics::Vec3;
use rccars_sim::TICK;

use crate::draw::Rgba;
use crate::loader::EffectSliders;
use crate::math::{Random, Spread, ramp};

/// A spinning particle's angle is multiplied in every tick, so it is held to this, in radians, or
/// it would overflow.
const MOST_ANGLE: f32 = 1e4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Particle {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// How far it moved in the last tick.
    pub(crate) step: Vec3,
    /// In seconds.
    pub(crate) age: f32,
    pub(crate) life: f32,
    /// Its rotation on the screen, in radians.
    pub(crate) angle: f32,
    /// Half its width and height at birth, in the original's pixels.
    pub(crate) size: [f32; 2],
    /// Its colour at birth.
    pub(crate) colour: Rgba,
}

impl Particle {
    /// A newborn particle with a random rotation.
    pub(crate) fn new(
        position: Vec3,
        velocity: Vec3,
        life: f32,
        size: [f32; 2],
        colour: Rgba,
        random: &mut Random,
    ) -> Self {
        Self {
            position,
            velocity,
            step: velocity * TICK,
            age: 0.0,
            life,
            angle: random.within(PI),
            size,
            colour,
        }
    }

    /// The share of its life that has passed.
    pub(crate) fn life_fraction(&self) -> f32 {
        ramp(0.0, self.life, self.age)
    }

    /// Moves it for a tick at `velocity`.
    pub(crate) fn travel(&mut self, velocity: Vec3) {
        self.step = velocity * TICK;
        self.position += self.step;
    }

    pub(crate) fn spin(&mut self, factor: f32) {
        self.angle = (self.angle * factor).clamp(-MOST_ANGLE, MOST_ANGLE);
    }
}

/// What `per_second` multiplies by in one tick.
pub(crate) fn per_tick(per_second: f32) -> f32 {
    per_second.max(0.0).powf(TICK)
}

/// The size of new particles.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pixels: [f32; 2],
    scales: [Spread; 2],
}

impl Sizes {
    /// Sizes that are the same for every particle.
    pub(crate) fn fixed(group: &mut EffectSliders<'_>) -> Self {
        Self {
            pixels: ["DX", "DY"].map(|key| group.get(key, 10.0)),
            scales: [Spread {
                mean: 1.0,
                reach: 0.0,
            }; 2],
        }
    }

    /// Sizes with a random scale along each side.
    pub(crate) fn scattered(group: &mut EffectSliders<'_>) -> Self {
        Self {
            pixels: Self::fixed(group).pixels,
            scales: ["ScaleX", "ScaleY"].map(|key| group.spread(key, 100.0)),
        }
    }

    pub(crate) fn pick(&self, random: &mut Random) -> [f32; 2] {
        [0, 1].map(|side| self.pixels[side] * self.scales[side].pick(random))
    }
}

/// How dust and exhaust fumes hang in the air.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Drift {
    spin: f32,
    slowing: f32,
    /// In m/s², upwards.
    gravity: f32,
}

impl Drift {
    pub(crate) fn load(group: &mut EffectSliders<'_>) -> Self {
        Self {
            spin: per_tick(group.get("TwistSpeed", 100.0)),
            slowing: per_tick(group.get("SpeedAtt", 100.0)),
            gravity: group.get("GravityY", -100.0),
        }
    }

    pub(crate) fn apply(&self, particle: &mut Particle) {
        particle.travel(particle.velocity);
        particle.velocity.x *= self.slowing;
        particle.velocity.z *= self.slowing;
        particle.velocity.y += self.gravity * TICK;
        particle.spin(self.spin);
    }
}

/// Turns a rate of emission into whole particles, and carries the fraction over to the next tick.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct EmissionAccumulator {
    owed: f32,
}

impl EmissionAccumulator {
    /// No emitter has room for more in one tick.
    const MOST: f32 = 1000.0;

    /// How many are born in this tick at `rate` a second. The fraction is carried over.
    pub(crate) fn due(&mut self, rate: f32) -> usize {
        self.owed += if rate > 0.0 {
            (rate * TICK).min(Self::MOST)
        } else {
            0.0
        };
        let due = self.owed as usize;
        self.owed -= due as f32;
        due
    }
}

/// The live particles of one source. It never allocates after it is made.
#[derive(Debug)]
pub(crate) struct Emitter {
    particles: Vec<Particle>,
    limit: usize,
    pub(crate) accumulator: EmissionAccumulator,
}

impl Emitter {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            particles: Vec::with_capacity(limit),
            limit,
            accumulator: EmissionAccumulator::default(),
        }
    }

    pub(crate) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    pub(crate) fn clear(&mut self) {
        self.particles.clear();
        self.accumulator = EmissionAccumulator::default();
    }

    /// Moves each particle by `motion`, ages it by a tick, and removes the dead.
    pub(crate) fn advance(&mut self, mut motion: impl FnMut(&mut Particle)) {
        self.particles.retain_mut(|particle| {
            motion(particle);
            particle.age += TICK;
            particle.age <= particle.life
        });
    }

    /// Adds `count` particles, or as many as there is room for. `make` gets each one's number.
    pub(crate) fn add(&mut self, count: usize, make: impl FnMut(usize) -> Particle) {
        let room = self.limit - self.particles.len();
        self.particles.extend((0..count.min(room)).map(make));
    }

    /// Adds one tick's particles at `rate` a second.
    pub(crate) fn emit(&mut self, rate: f32, mut make: impl FnMut() -> Particle) {
        let count = self.accumulator.due(rate);
        self.add(count, |_| make());
    }
}

/// An emitter that runs for a moment at a time.
#[derive(Debug)]
pub(crate) struct Burst {
    pub(crate) emitter: Emitter,
    pub(crate) origin: Vec3,
    /// In seconds.
    remaining: f32,
}

impl Burst {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            emitter: Emitter::new(limit),
            origin: Vec3::zeros(),
            remaining: 0.0,
        }
    }

    pub(crate) fn start(&mut self, origin: Vec3, seconds: f32) {
        self.origin = origin;
        self.remaining = seconds;
    }

    /// Stops emitting. The live particles go on until they die.
    pub(crate) fn stop(&mut self) {
        self.remaining = 0.0;
    }

    pub(crate) fn clear(&mut self) {
        self.stop();
        self.emitter.clear();
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.remaining <= 0.0 && self.emitter.particles.is_empty()
    }

    /// While it runs, adds one tick's particles. `make` gets the origin.
    pub(crate) fn emit(&mut self, rate: f32, mut make: impl FnMut(Vec3) -> Particle) {
        if self.remaining > 0.0 {
            let origin = self.origin;
            let share = (self.remaining / TICK).min(1.0);
            self.emitter.emit(rate * share, || make(origin));
            self.remaining -= TICK;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_of_a_particle_are_carried_over() {
        let mut accumulator = EmissionAccumulator::default();
        assert!((249..=251).contains(&(0..600).map(|_| accumulator.due(25.0)).sum::<usize>()));
        assert_eq!(
            [-5.0, f32::NAN, f32::INFINITY].map(|rate| EmissionAccumulator::default().due(rate)),
            [0, 0, 1000]
        );
    }

    #[test]
    fn a_full_emitter_drops_new_particles_and_keeps_the_old() {
        let mut emitter = Emitter::new(3);
        let living = |life| {
            Particle::new(
                Vec3::zeros(),
                Vec3::zeros(),
                life,
                [1.0; 2],
                [255; 4],
                &mut Random::new(0),
            )
        };
        emitter.add(2, |_| living(0.02));
        emitter.add(5, |_| living(9.0));
        let lives = |emitter: &Emitter| {
            emitter
                .particles()
                .iter()
                .map(|particle| particle.life)
                .collect::<Vec<_>>()
        };
        emitter.advance(|_| ());
        assert_eq!(lives(&emitter), [0.02, 0.02, 9.0]);
        emitter.advance(|_| ());
        assert_eq!(lives(&emitter), [9.0]);
    }
}
