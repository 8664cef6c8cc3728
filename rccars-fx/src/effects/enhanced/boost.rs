//! The turbo: a jet of flame, sparks, and air that rushes past the eye.

use rccars_physics::Vec3;
use rccars_sim::TICK;

use super::{scatter, sprite, streak};
use crate::draw::Sprite;
use crate::effects::particle::{Emitter, Particle};
use crate::effects::sprites::ParticleTexture;
use crate::effects::{CarMotion, SpriteSink};
use crate::math::{Random, mix, ramp, smoothstep, toward};

const FLAMES_PER_TICK: usize = 5;
/// The speed at which a flame leaves the pipe, in m/s.
const FLAME_SPEED: f32 = 2.6;
/// A flame's colour at birth, halfway, and at its end.
const FLAME_COLOURS: [[f32; 3]; 3] = [
    [110.0, 150.0, 255.0],
    [255.0, 140.0, 30.0],
    [230.0, 50.0, 10.0],
];
/// The sparks and the streaks of wind that are emitted in a second.
const SPARK_RATE: f32 = 50.0;
const WIND_RATE: f32 = 90.0;
/// The seconds that the boost's strength takes to rise and to fall.
const RUSH_TIMES: [f32; 2] = [0.3, 0.5];

#[derive(Debug)]
pub(super) struct Boost {
    pub(super) flames: Emitter,
    sparks: Emitter,
    wind: Emitter,
    /// The boost's strength from 0 to 1, a tick ago and now.
    rush: [f32; 2],
    /// The car's velocity, in m/s.
    velocity: Vec3,
}

impl Boost {
    pub(super) fn new(has_wind: bool) -> Self {
        Self {
            flames: Emitter::new(48),
            sparks: Emitter::new(24),
            wind: Emitter::new(if has_wind { 64 } else { 0 }),
            rush: [0.0; 2],
            velocity: Vec3::zeros(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.flames.clear();
        self.sparks.clear();
        self.wind.clear();
        self.rush = [0.0; 2];
    }

    pub(super) fn advance(&mut self, is_boosting: bool) {
        let step = TICK / RUSH_TIMES[usize::from(!is_boosting)];
        self.rush = [
            self.rush[1],
            toward(self.rush[1], f32::from(is_boosting), step),
        ];
        self.flames.advance(|flame| flame.travel(flame.velocity));
        self.wind.advance(|_| {});
        self.sparks.advance(|spark| {
            spark.velocity.y -= 4.0 * TICK;
            spark.travel(spark.velocity);
        });
    }

    pub(super) fn emit(&mut self, car: &CarMotion, random: &mut Random) {
        self.velocity = car.velocity;
        if !car.is_boosting {
            return;
        }
        let [mouth, direction] = car.exhaust.unwrap_or([car.hull.centre, -car.forward()]);
        let flicker = random.between(0.85, 1.15);
        self.flames.add(FLAMES_PER_TICK, |number| {
            // Each flame is born at its own moment of the tick, so that the jet has no gaps.
            let age = TICK * number as f32 / FLAMES_PER_TICK as f32;
            let jet = direction * FLAME_SPEED + scatter(random, 0.14);
            let life = random.between(0.08, 0.13);
            Particle {
                age,
                ..Particle::new(
                    mouth + jet * age,
                    car.velocity + jet,
                    life,
                    [0.014 * flicker; 2],
                    [255; 4],
                    random,
                )
            }
        });
        self.sparks.emit(SPARK_RATE, || {
            let velocity =
                car.velocity * 0.9 + direction * 1.5 + scatter(random, 0.9) + Vec3::y() * 0.6;
            let life = random.between(0.15, 0.35);
            Particle::new(
                mouth,
                velocity,
                life,
                [0.0028; 2],
                [255, 170, 60, 255],
                random,
            )
        });
        self.wind
            .emit(WIND_RATE * ramp(2.0, 8.0, car.velocity.norm()), || {
                let (up, aside) = random.between(-0.15, 3.3).sin_cos();
                let offset =
                    (car.left() * aside * 1.5 + Vec3::y() * up) * random.between(0.55, 1.1);
                let ahead = car.hull.centre + car.velocity * random.between(0.08, 0.25);
                Particle::new(
                    ahead + offset,
                    Vec3::zeros(),
                    0.4,
                    [0.0035; 2],
                    [255, 255, 255, 120],
                    random,
                )
            });
    }

    pub(super) fn rush(&self, blend: f32) -> f32 {
        smoothstep(mix(self.rush[0], self.rush[1], blend))
    }

    pub(super) fn draw(&self, has_wind: bool, sink: &mut SpriteSink<'_>) {
        sink.add_enhanced(&self.flames, |_, flame| {
            let life_fraction = flame.life_fraction();
            let [young, middle, old] = FLAME_COLOURS.map(Vec3::from);
            let colour = young
                .lerp(&middle, ramp(0.05, 0.4, life_fraction))
                .lerp(&old, ramp(0.4, 1.0, life_fraction));
            let flame = Particle {
                colour: [colour.x as u8, colour.y as u8, colour.z as u8, 170],
                ..*flame
            };
            let size = flame.size[0] * (1.0 + 3.6 * life_fraction * (1.0 - 0.8 * life_fraction));
            Sprite {
                // Over bright sand a flame that only added light would be white.
                glow: mix(0.6, 0.15, life_fraction),
                depth_pull: size,
                ..sprite(
                    &flame,
                    ParticleTexture::Drop,
                    [size; 2],
                    1.0 - life_fraction * life_fraction,
                )
            }
        });
        sink.add_enhanced(&self.sparks, |sink, spark| Sprite {
            glow: 0.5,
            ..streak(
                sink,
                spark,
                (spark.velocity - self.velocity) * 0.025,
                1.0 - spark.life_fraction(),
            )
        });
        if has_wind {
            sink.add_enhanced(&self.wind, |sink, mote| {
                streak(
                    sink,
                    mote,
                    self.velocity * 0.055,
                    ramp(0.0, 0.3, mote.life_fraction()),
                )
            });
        }
    }
}
