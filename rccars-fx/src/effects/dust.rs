//! The dust behind a wheel, in the colour of the ground.

use rccars_formats::curve::Curve;
use rccars_physics::{Surface, Vec3};

use super::motion::{CarMotion, is_front};
use super::particle::{Drift, Emitter, Particle, Sizes};
use super::sprites::{ParticleTexture, SpriteParams, SpriteSink};
use crate::draw::Rgba;
use crate::loader::Loader;
use crate::math::{Random, Spread, mix};

const MAX_PARTICLES: usize = 300;
/// A wheel raises no dust when it is further than this from every camera, in metres.
pub(super) const RANGE: f32 = 12.0;
/// Below this, in km/h, rad/s or m/s, a wheel counts as still.
const STILL: f32 = 0.25;
/// The original scales its curve by this.
const RATE_SCALE: f32 = 2.0 / 3.0;
/// A particle reaches its full size at this age, in seconds.
const GROWING_TIME: f32 = 1.0;
/// The surfaces that have a slider group of their own.
const GROUNDS: [(Option<Surface>, &str); 5] = [
    (None, "surf_default"),
    (Some(Surface::WetSand), "surf_wetsand"),
    (Some(Surface::Sand), "surf_sand"),
    (Some(Surface::DeepSand), "surf_dunesand"),
    (Some(Surface::Gravel), "surf_gravel"),
];

#[derive(Debug, Clone, Copy, Default)]
struct GroundDust {
    intensity: f32,
    colour: Rgba,
    life: Spread,
}

#[derive(Debug, Clone)]
pub(super) struct DustSettings {
    sizes: Sizes,
    drift: Drift,
    /// How many times its first size a front wheel's and a rear wheel's dust grows to.
    growth: [f32; 2],
    /// The slip beyond which a driven wheel spins.
    spin_slip: f32,
    spin_intensity: f32,
    /// Converts a spinning wheel's rad/s to the speed of its dust in m/s.
    spin_speed: f32,
    /// A front wheel's dust starts this share of the way to the other.
    front_shift: f32,
    /// From km/h to particles a second.
    rate: Curve,
    /// From m/s to the percentage of it that the dust keeps.
    speed: Curve,
    /// The dust of each of the [`GROUNDS`].
    grounds: [GroundDust; GROUNDS.len()],
}

/// The dust that one wheel emits in one tick.
#[derive(Debug, Clone, Copy)]
pub(super) struct DustEmission {
    /// In particles a second.
    pub(super) rate: f32,
    origin: Vec3,
    velocity: Vec3,
    soil: GroundDust,
}

impl DustEmission {
    /// The colour of the ground's dust.
    pub(super) fn colour(&self) -> Rgba {
        self.soil.colour
    }
}

impl DustSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let rate = loader.curve("dust_int")?;
        let speed = loader.curve("dust_speed")?;
        let mut group = loader.effect("car_dustx")?;
        let sizes = Sizes::scattered(&mut group);
        let drift = Drift::load(&mut group);
        let growth = ["DynamicScaleForw", "DynamicScale"].map(|key| group.get(key, 10.0));
        let [spin_slip, spin_intensity, spin_speed, front_shift] = [
            "WheelSpinThresh",
            "WheelSpinScale",
            "WheelSpinSpeed",
            "ShiftX",
        ]
        .map(|key| group.get(key, 100.0));
        let grounds = GROUNDS.map(|(_, name)| {
            loader
                .effect(name)
                .map_or_else(GroundDust::default, |mut group| GroundDust {
                    intensity: group.get("DustX_IntScale", 100.0),
                    colour: group.rgba("DustX_Color"),
                    life: group.spread("DustX_TimeLife", 100.0),
                })
        });
        Some(Self {
            sizes,
            drift,
            growth,
            spin_slip,
            spin_intensity,
            spin_speed,
            front_shift,
            rate,
            speed,
            grounds,
        })
    }

    /// `None` if the wheel with this number raises no dust.
    pub(super) fn emission(&self, car: &CarMotion, index: usize) -> Option<DustEmission> {
        let wheel = &car.wheels[index];
        let contact = wheel.dry_contact()?;
        let (pace, velocity, intensity, is_backward) =
            if car.is_driven() && wheel.slip > self.spin_slip {
                (
                    wheel.spin.abs(),
                    car.forward() * -wheel.spin * self.spin_speed,
                    self.spin_intensity,
                    wheel.spin < 0.0,
                )
            } else {
                (car.kmh(), car.velocity, 1.0, car.is_reversing())
            };
        let is_trailing = is_front(index) == is_backward;
        let share = if !is_backward {
            1.0
        } else if is_front(index) {
            0.5
        } else {
            0.25
        };
        let soil = self.grounds[GROUNDS
            .iter()
            .position(|&(surface, _)| surface == contact.surface)
            .unwrap_or(0)];
        let rate = self.rate.sample(pace) * intensity * share * RATE_SCALE * soil.intensity;
        let inwards = if is_front(index) {
            (car.wheels[index ^ 1].hub - wheel.hub) * self.front_shift
        } else {
            Vec3::zeros()
        };
        let speed = velocity.norm();
        let kept = if speed < STILL {
            0.0
        } else {
            self.speed.sample(speed) / 100.0
        };
        (pace > STILL && rate > 0.0 && (is_trailing || contact.surface == Some(Surface::DeepSand)))
            .then_some(DustEmission {
                rate,
                origin: contact.point + inwards,
                velocity: velocity * kept,
                soil,
            })
    }
}

/// One wheel's dust.
#[derive(Debug)]
pub(super) struct Dust {
    pub(super) emitter: Emitter,
    /// Where dust was emitted in the tick before. New particles are spread along the way from
    /// there.
    last_origin: Option<Vec3>,
    life_share: f32,
    is_front: bool,
}

impl Dust {
    /// Its particles live for `life_share` of the usual time.
    pub(super) fn new(wheel: usize, life_share: f32) -> Self {
        Self {
            emitter: Emitter::new(MAX_PARTICLES),
            last_origin: None,
            life_share,
            is_front: is_front(wheel),
        }
    }

    pub(super) fn clear(&mut self) {
        self.emitter.clear();
        self.last_origin = None;
    }

    pub(super) fn tick(
        &mut self,
        settings: &DustSettings,
        emission: Option<DustEmission>,
        random: &mut Random,
    ) {
        self.emitter
            .advance(|particle| settings.drift.apply(particle));
        let last_origin = std::mem::replace(
            &mut self.last_origin,
            emission.map(|emission| emission.origin),
        );
        let Some(emission) = emission else { return };
        let from = last_origin.unwrap_or(emission.origin);
        let due = self.emitter.accumulator.due(emission.rate);
        let count = if from == emission.origin {
            due.min(1)
        } else {
            due
        };
        self.emitter.add(count, |number| {
            let position = from.lerp(&emission.origin, number as f32 / count as f32);
            let life = emission.soil.life.pick(random) * self.life_share;
            Particle::new(
                position,
                emission.velocity,
                life,
                settings.sizes.pick(random),
                emission.soil.colour,
                random,
            )
        });
    }

    pub(super) fn draw(&self, settings: &DustSettings, sink: &mut SpriteSink<'_>) {
        let growth = settings.growth[usize::from(!self.is_front)];
        sink.add(&self.emitter, |particle| {
            SpriteParams::fading(
                ParticleTexture::Puff,
                particle,
                mix(1.0, growth, (particle.age / GROWING_TIME).min(1.0)),
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near, sprites};

    fn settings() -> DustSettings {
        Files::effects().load(DustSettings::load).unwrap()
    }

    /// Of a front wheel and a rear one.
    fn rates(car: &CarMotion) -> [f32; 2] {
        [0, 2].map(|wheel| {
            settings()
                .emission(car, wheel)
                .map_or(0.0, |emission| (emission.rate * 10.0).round() / 10.0)
        })
    }

    #[test]
    fn only_the_trailing_wheels_raise_dust_except_on_deep_sand() {
        let on = |surface, kmh| rates(&CarMotion::cruising(0.0, kmh, Some(surface), None));
        assert_eq!(
            [on(Surface::Sand, 20.0), on(Surface::Sand, -10.0)],
            [[0.0, 72.0], [36.0, 0.0]]
        );
        assert_eq!(
            [on(Surface::DeepSand, 10.0), on(Surface::DeepSand, -10.0)],
            [[72.0, 72.0], [36.0, 18.0]]
        );
        assert_eq!(
            [on(Surface::Asphalt, 20.0), on(Surface::Sand, 0.2)],
            [[0.0; 2]; 2]
        );
        assert_eq!(
            rates(&CarMotion::cruising(
                0.0,
                20.0,
                Some(Surface::Sand),
                Some(0.01)
            )),
            [0.0; 2]
        );
    }

    #[test]
    fn a_spinning_wheel_throws_dust_backwards_from_a_standing_car() {
        let mut car = CarMotion::cruising(0.0, 0.0, Some(Surface::Sand), None);
        car.wheels[2].spin = 10.0;
        car.wheels[2].slip = 0.5;
        let emission = settings().emission(&car, 2).unwrap();
        assert_near(emission.rate, 72.0 * 0.49, 1e-3);
        assert_near(emission.velocity.z, -10.0 * 0.25 * 0.2, 1e-5);
        car.is_accelerating = false;
        assert!(settings().emission(&car, 2).is_none());
    }

    #[test]
    fn dust_grows_fades_slows_and_twists() {
        let settings = settings();
        let mut dust = Dust::new(2, 1.0);
        let mut random = Random::new(1);
        let born = Particle::new(
            Vec3::zeros(),
            Vec3::z() * 0.1,
            1.0,
            [1.5 * 6.1; 2],
            [250, 220, 140, 150],
            &mut random,
        );
        dust.emitter.add(2, |number| Particle {
            angle: 90_f32.to_radians(),
            life: [1.0, 3.0][number],
            ..born
        });
        let mut after = |ticks| {
            for _ in 0..ticks {
                dust.tick(&settings, None, &mut random);
            }
            let faintest = sprites(|sink| dust.draw(&settings, sink))
                .into_iter()
                .min_by_key(|sprite| sprite.colour[3]);
            (faintest.unwrap(), dust.emitter.particles()[0].velocity.z)
        };
        assert_near(after(0).0.half_size[0], 0.024, 0.001);
        let (sprite, speed) = after(30);
        assert_near(sprite.half_size[1], 0.402, 0.001);
        assert_eq!(sprite.colour, [250, 220, 140, 75]);
        assert_near(speed, 0.0316, 1e-4);
        assert_near(sprite.angle.to_degrees(), 115.3, 0.05);
        assert_near(after(60).0.half_size[0], 0.78, 0.001);
    }

    #[test]
    fn dust_is_spread_along_the_wheels_path() {
        let settings = settings();
        let mut dust = Dust::new(2, 1.0);
        let mut random = Random::new(1);
        for z in [0.0, 0.4] {
            let emission = DustEmission {
                rate: 241.0,
                origin: Vec3::z() * z,
                velocity: Vec3::zeros(),
                soil: settings.grounds[2],
            };
            dust.tick(&settings, Some(emission), &mut random);
        }
        let places: Vec<_> = dust
            .emitter
            .particles()
            .iter()
            .map(|particle| (particle.position.z * 100.0).round())
            .collect();
        assert_eq!(places, [0.0, 0.0, 10.0, 20.0, 30.0]);
    }
}
