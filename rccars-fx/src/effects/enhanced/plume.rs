//! The cloud of dust that hangs behind a car on loose ground.

use rccars_physics::Vec3;
use rccars_sim::TICK;

use super::{Surroundings, cloud, scatter};
use crate::effects::dust::DustSettings;
use crate::effects::particle::{Emitter, Particle};
use crate::effects::{CarMotion, SpriteSink};
use crate::math::{Random, mix, ramp};

/// The most clouds in a second, and the share of them that is emitted when they are sparse.
const RATE: f32 = 42.0;
const SPARSE_SHARE: f32 = 0.4;
/// The rate of the original's dust at which the plume is at its thickest, in particles a second.
const THICKEST_DUST: f32 = 60.0;
const GROWTH: f32 = 5.5;

#[derive(Debug)]
pub(super) struct Plume(pub(super) Emitter);

impl Plume {
    pub(super) fn new() -> Self {
        Self(Emitter::new(72))
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn advance(&mut self) {
        self.0.advance(|cloud| {
            cloud.velocity = cloud.velocity.lerp(&(Vec3::y() * 0.16), 3.0 * TICK);
            cloud.travel(cloud.velocity);
        });
    }

    /// The install's settings say which grounds are dusty, and in what colour.
    pub(super) fn emit(
        &mut self,
        dust: &DustSettings,
        car: &CarMotion,
        surroundings: Surroundings,
        random: &mut Random,
    ) {
        let wheel = car.wheels.len() - 1 - usize::from(random.coin());
        let Some((emission, contact)) = dust.emission(car, wheel).zip(car.wheels[wheel].contact)
        else {
            return;
        };
        let slip = car.wheels[wheel].slip;
        let strength =
            ramp(0.0, THICKEST_DUST, emission.rate) * (ramp(5.0, 30.0, car.kmh()) + slip).min(1.0);
        let [r, g, b, _] = emission
            .colour()
            .map(|channel| (mix(f32::from(channel), 255.0, 0.15) * surroundings.brightness) as u8);
        let colour = [r, g, b, mix(130.0, 210.0, slip) as u8];
        self.0.emit(
            RATE * strength
                * if surroundings.is_sparse {
                    SPARSE_SHARE
                } else {
                    1.0
                },
            || {
                let velocity = car.velocity * 0.45 + scatter(random, 0.35) + Vec3::y() * 0.4;
                let life = random.between(0.9, 1.6);
                let size = random.between(0.04, 0.06);
                Particle::new(
                    contact.point + Vec3::y() * 0.03,
                    velocity,
                    life,
                    [size; 2],
                    colour,
                    random,
                )
            },
        );
    }

    pub(super) fn draw(&self, sink: &mut SpriteSink<'_>) {
        sink.add_enhanced(&self.0, |sink, particle| cloud(sink, particle, GROWTH));
    }
}
