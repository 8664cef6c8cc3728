//! The drops that a wheel throws out of water.

use rccars_formats::curve::Curve;
use rccars_physics::Vec3;

use super::motion::{CarMotion, WheelMotion};
use super::particle::{Emitter, Particle, Sizes};
use super::sprites::{ParticleTexture, SpriteParams, SpriteSink};
use crate::draw::Rgba;
use crate::loader::Loader;
use crate::math::{Random, Spread, flat, mix, quick_sin_cos, ramp, unit_or};

const MAX_DROPS: usize = 200;
/// There is no spray up to this speed, in km/h.
const LEAST_SPEED: f32 = 15.0;
/// A drop whose horizontal speed is below this, in m/s, moves straight up.
const LEAST_DRIFT: f32 = 0.05;
/// The life of a drop thrown under the car, against one thrown outwards.
const INWARD_LIFE: f32 = 1.0 / 3.0;
/// A drop's angle and age, times this, give the phase of its jitter, which then differs in every
/// tick.
const JITTER_RATE: f32 = 1237.7;

#[derive(Debug, Clone)]
pub(super) struct SpraySettings {
    colour: Rgba,
    /// The angle of the drops above the horizontal, in degrees.
    elevation: Spread,
    /// The tangent of how far the fan opens to the front and the rear.
    opening: f32,
    sizes: Sizes,
    last_scale: f32,
    scaling_time: f32,
    life: Spread,
    speed: Spread,
    /// How far a drop jitters along the car, in metres.
    jitter: f32,
    /// The share of the car's speed at which drops go along with it.
    carried_share: f32,
    /// How far from the hub a drop starts, against its direction, in metres.
    inset: f32,
    /// From km/h to drops a second.
    rate: Curve,
}

impl SpraySettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let rate = loader.curve("wspr_int")?;
        let mut group = loader.effect("water_spray")?;
        Some(Self {
            colour: group.rgba("Color"),
            elevation: group.spread("AngleIncidence", 1.0),
            opening: group
                .get("AngleSpan", 1.0)
                .clamp(0.1, 89.9)
                .to_radians()
                .tan(),
            sizes: Sizes::fixed(&mut group),
            last_scale: group.get("Scale", 10.0),
            scaling_time: group.get("TimeScale", 100.0),
            life: group.spread("TimeLife", 100.0),
            speed: group.spread("VelLen", 100.0),
            jitter: group.get("OscillationLen", 100.0),
            carried_share: group.get("SpeedDecay", 100.0),
            inset: group.get("ShiftX", 1000.0) - 0.5,
            rate,
        })
    }

    /// In drops a second.
    pub(super) fn rate(&self, car: &CarMotion, wheel: &WheelMotion) -> f32 {
        let kmh = car.kmh();
        let half_chord = waterline(wheel)
            .filter(|_| kmh > LEAST_SPEED)
            .map_or(0.0, |(_, half_chord)| half_chord);
        self.rate.sample(kmh).max(0.0) * 2.0 * half_chord / wheel.radius
    }
}

/// The level at which the water cuts a wheel, and half the length of that cut.
fn waterline(wheel: &WheelMotion) -> Option<(f32, f32)> {
    let level = wheel.water_level?;
    let square = wheel.radius.powi(2) - (level - wheel.hub.y).powi(2);
    (square > 0.0).then(|| (level, square.sqrt()))
}

/// One wheel's spray.
#[derive(Debug)]
pub(super) struct Spray {
    pub(super) emitter: Emitter,
    /// The car's horizontal direction.
    heading: Vec3,
}

impl Spray {
    pub(super) fn new() -> Self {
        Self {
            emitter: Emitter::new(MAX_DROPS),
            heading: Vec3::z(),
        }
    }

    pub(super) fn tick(
        &mut self,
        settings: &SpraySettings,
        car: &CarMotion,
        index: usize,
        random: &mut Random,
    ) {
        let heading = unit_or(flat(car.forward()), self.heading);
        self.heading = heading;
        let tow = heading * car.velocity.dot(&heading) * settings.carried_share;
        self.emitter.advance(|drop| {
            let velocity = drop.velocity + tow;
            drop.travel(if flat(velocity).norm() < LEAST_DRIFT {
                Vec3::y() * velocity.y
            } else {
                velocity
            });
        });

        let wheel = &car.wheels[index];
        let Some((level, half_chord)) = waterline(wheel) else {
            return;
        };
        let outwards = Vec3::y().cross(&heading) * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        self.emitter.emit(settings.rate(car, wheel), || {
            let (side, life_share) = if random.coin() {
                (outwards, 1.0)
            } else {
                (-outwards, INWARD_LIFE)
            };
            let along = heading * random.within(half_chord);
            let (sine, cosine) = settings.elevation.pick(random).to_radians().sin_cos();
            let direction = unit_or(
                (side * cosine + Vec3::y() * sine) * (half_chord / settings.opening) + along,
                Vec3::y(),
            );
            let start = Vec3::new(wheel.hub.x, level, wheel.hub.z) + along - side * settings.inset;
            let velocity = direction * settings.speed.pick(random);
            let life = settings.life.pick(random) * life_share;
            Particle::new(
                start,
                velocity,
                life,
                settings.sizes.pick(random),
                settings.colour,
                random,
            )
        });
    }

    pub(super) fn draw(&self, settings: &SpraySettings, sink: &mut SpriteSink<'_>) {
        sink.add(&self.emitter, |drop| SpriteParams {
            is_screen_sized: true,
            shift: self.heading
                * settings.jitter
                * quick_sin_cos((drop.angle + drop.age) * JITTER_RATE)[0],
            ..SpriteParams::fading(
                ParticleTexture::Drop,
                drop,
                mix(
                    1.0,
                    settings.last_scale,
                    ramp(0.0, settings.scaling_time, drop.age),
                ),
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near, sprites};

    fn settings() -> SpraySettings {
        Files::effects().load(SpraySettings::load).unwrap()
    }

    #[test]
    fn spray_is_thickest_with_the_water_at_the_hub_and_needs_speed() {
        for (kmh, level, rate) in [
            (20.0, 0.05, 200.0),
            (20.0, 0.08, 160.0),
            (20.0, 0.02, 160.0),
            (14.99, 0.05, 0.0),
            (20.0, 0.11, 0.0),
        ] {
            let car = CarMotion::cruising(0.0, kmh, None, Some(level));
            assert_near(settings().rate(&car, &car.wheels[0]), rate, 0.01);
        }
    }

    #[test]
    fn drops_keep_their_size_on_the_screen_and_fly_up_to_both_sides() {
        let settings = settings();
        let mut spray = Spray::new();
        let mut random = Random::new(3);
        for distance in [0.0, 9.0] {
            spray.emitter.clear();
            spray.tick(
                &settings,
                &CarMotion::cruising(distance, 20.0, None, Some(0.05)),
                0,
                &mut random,
            );
            let sprite = sprites(|sink| spray.draw(&settings, sink))[0];
            assert_eq!((sprite.half_pixels, sprite.half_size), ([4.0; 2], [0.0; 2]));
        }
        for _ in 0..6 {
            spray.tick(
                &settings,
                &CarMotion::cruising(0.0, 20.0, None, Some(0.05)),
                0,
                &mut random,
            );
        }
        let drops = spray.emitter.particles();
        assert!(drops.iter().any(|drop| drop.velocity.x < 0.0));
        assert!(drops.iter().any(|drop| drop.velocity.x > 0.0));
        for drop in drops {
            assert!(drop.velocity.y > 0.0);
            assert_near(
                drop.life,
                if drop.velocity.x > 0.0 { 0.6 } else { 0.2 },
                1e-6,
            );
        }
    }
}
