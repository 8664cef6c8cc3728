//! The fumes of the exhaust, and the dark puff when the jump key goes down.

use rccars_formats::curve::Curve;
use rccars_sim::TICK;

use super::motion::CarMotion;
use super::particle::{Drift, Emitter, Particle, Sizes};
use super::sprites::{ParticleTexture, SpriteParams, SpriteSink};
use crate::loader::Loader;
use crate::math::{Random, Spread, byte};

const MAX_PUFFS: usize = 100;
const WHITE: f32 = 255.0;
/// How fast the fumes darken in a backfire and clear again, in grey levels a second.
const DARKENING: f32 = 512.0;
const CLEARING: f32 = 256.0;
/// The speeds above which the throttle and the turbo smoke and a jump backfires, in km/h.
const THROTTLE_SPEED: f32 = 0.25;
const TURBO_SPEED: f32 = 5.0;
const BACKFIRE_SPEED: f32 = 10.0;
/// A backfire smokes twice as much as the engine at this speed, in km/h.
const BACKFIRE_EQUIVALENT_SPEED: f32 = 50.0;

#[derive(Debug, Clone)]
pub(super) struct ExhaustSettings {
    sizes: Sizes,
    drift: Drift,
    /// How many times its first size a puff is after a second.
    growth: f32,
    /// The speed at which a puff leaves the pipe, in m/s.
    speed: f32,
    life: Spread,
    backfire_time: f32,
    /// The grey level that a backfire darkens the fumes to, from 0 to 1.
    backfire_grey: f32,
    backfire_alpha: f32,
    /// The slip beyond which the engine races.
    spin_slip: f32,
    /// From km/h to puffs a second.
    rate: Curve,
}

/// What the exhaust gives off in one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Fumes {
    /// In puffs a second.
    pub(super) rate: f32,
    life_share: f32,
    alpha: f32,
}

impl ExhaustSettings {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let rate = loader.curve("eg_int")?;
        let mut group = loader.effect("exhausted_gas")?;
        Some(Self {
            sizes: Sizes::scattered(&mut group),
            drift: Drift::load(&mut group),
            growth: group.get("DynamicScale", 100.0),
            speed: group.get("Speed", 100.0),
            life: group.spread("TimeLife", 100.0),
            backfire_time: group.get("ExplodeTime", 100.0),
            backfire_grey: group.get("ExplodeColor", 100.0),
            backfire_alpha: group.get("ExplodeAlpha", 100.0),
            spin_slip: group.get("WheelSpin", 100.0),
            rate,
        })
    }

    pub(super) fn fumes(&self, car: &CarMotion, is_backfiring: bool) -> Option<Fumes> {
        let fumes = |intensity: f32, pace, life_share, alpha| {
            Some(Fumes {
                rate: intensity * self.rate.sample(pace),
                life_share,
                alpha,
            })
        };
        let kmh = car.kmh();
        let slipping = std::cmp::max_by(&car.wheels[2], &car.wheels[3], |a, b| {
            a.slip.total_cmp(&b.slip)
        });
        if is_backfiring {
            fumes(2.0, BACKFIRE_EQUIVALENT_SPEED, 3.0, self.backfire_alpha)
        } else if car.is_driven() && slipping.slip > self.spin_slip {
            fumes(1.0, 2.0 * slipping.spin.abs(), 2.5, 1.0)
        } else if car.is_boosting && kmh > TURBO_SPEED {
            fumes(1.5, kmh, 1.5, 1.0)
        } else if car.is_accelerating && kmh > THROTTLE_SPEED {
            fumes(0.75, kmh, 1.0, 1.0)
        } else {
            None
        }
    }
}

#[derive(Debug)]
pub(super) struct Exhaust {
    pub(super) emitter: Emitter,
    /// The grey level of new puffs, up to 255.
    grey: f32,
    backfire_ticks: u32,
    was_jumping: bool,
}

impl Exhaust {
    pub(super) fn new() -> Self {
        Self {
            emitter: Emitter::new(MAX_PUFFS),
            grey: WHITE,
            backfire_ticks: 0,
            was_jumping: false,
        }
    }

    pub(super) fn clear(&mut self) {
        self.emitter.clear();
        self.grey = WHITE;
        self.backfire_ticks = 0;
    }

    pub(super) fn tick(
        &mut self,
        settings: &ExhaustSettings,
        car: &CarMotion,
        random: &mut Random,
    ) {
        self.emitter.advance(|puff| settings.drift.apply(puff));
        if car.is_jumping && !self.was_jumping && car.kmh() > BACKFIRE_SPEED {
            self.backfire_ticks = rccars_sim::ticks_in(settings.backfire_time);
        }
        self.was_jumping = car.is_jumping;
        let is_backfiring = self.backfire_ticks > 0;
        self.backfire_ticks = self.backfire_ticks.saturating_sub(1);
        let grey = if is_backfiring {
            (self.grey - DARKENING * TICK).max(settings.backfire_grey * WHITE)
        } else {
            self.grey + CLEARING * TICK
        };
        self.grey = grey.min(WHITE);

        let (Some([mouth, direction]), Some(fumes)) =
            (car.exhaust, settings.fumes(car, is_backfiring))
        else {
            return;
        };
        let grey = self.grey.round() as u8;
        self.emitter.emit(fumes.rate, || {
            let velocity = direction * settings.speed + car.velocity;
            let life = settings.life.pick(random) * fumes.life_share;
            Particle::new(
                mouth,
                velocity,
                life,
                settings.sizes.pick(random),
                [grey, grey, grey, byte(fumes.alpha)],
                random,
            )
        });
    }

    pub(super) fn draw(&self, settings: &ExhaustSettings, sink: &mut SpriteSink<'_>) {
        sink.add(&self.emitter, |puff| {
            SpriteParams::fading(
                ParticleTexture::Puff,
                puff,
                1.0 + (settings.growth - 1.0) * puff.age,
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near};

    fn settings() -> ExhaustSettings {
        Files::effects().load(ExhaustSettings::load).unwrap()
    }

    #[test]
    fn the_turbo_and_spinning_wheels_smoke_more_than_the_throttle() {
        let mut car = CarMotion::cruising(0.0, 20.0, None, None);
        let rate = |car: &CarMotion, is_backfiring| {
            settings()
                .fumes(car, is_backfiring)
                .map(|fumes| (fumes.rate, fumes.life_share))
        };
        assert_eq!(
            rate(
                &CarMotion {
                    is_accelerating: false,
                    ..car.clone()
                },
                false
            ),
            None
        );
        assert_eq!(rate(&car, false), Some((75.0, 1.0)));
        car.is_boosting = true;
        assert_eq!(rate(&car, false), Some((150.0, 1.5)));
        car.wheels[3].slip = 0.2;
        assert_eq!(rate(&car, false), Some((100.0, 2.5)));
        assert_eq!(rate(&car, true), Some((200.0, 3.0)));
    }

    #[test]
    fn a_spinning_wheel_smokes_by_its_rate_of_turn() {
        let settings = ExhaustSettings {
            rate: Curve::through([[0.0, 0.0], [100.0, 100.0]]),
            ..settings()
        };
        let rate = |kmh, spin, slip| {
            let mut car = CarMotion::cruising(0.0, kmh, None, None);
            car.wheels[2].spin = spin;
            car.wheels[2].slip = slip;
            settings.fumes(&car, false).unwrap().rate
        };
        assert_near(rate(0.0, 10.7, 0.535), 21.4, 1e-3);
        assert_near(rate(0.0, -10.7, 0.535), 21.4, 1e-3);
        assert_near(rate(20.0, 10.7, 0.05), 15.0, 1e-3);
    }

    #[test]
    fn only_the_jump_key_going_down_above_10_kmh_starts_a_backfire() {
        let backfires = |kmh, was_jumping, is_jumping| {
            let mut exhaust = Exhaust {
                was_jumping,
                ..Exhaust::new()
            };
            let car = CarMotion {
                is_jumping,
                is_boosting: true,
                ..CarMotion::cruising(0.0, kmh, None, None)
            };
            exhaust.tick(&settings(), &car, &mut Random::new(1));
            exhaust.backfire_ticks > 0
        };
        assert!(backfires(11.0, false, true));
        assert!(!backfires(9.0, false, true));
        assert!(!backfires(11.0, true, true));
        assert!(!backfires(30.0, false, false));
    }

    #[test]
    fn a_backfire_darkens_the_fumes_and_then_they_clear() {
        let settings = settings();
        let mut exhaust = Exhaust::new();
        let mut random = Random::new(1);
        let car = CarMotion {
            is_jumping: true,
            ..CarMotion::cruising(0.0, 20.0, None, None)
        };
        let mut newest_after = |ticks| {
            for _ in 0..ticks {
                exhaust.tick(&settings, &car, &mut random);
            }
            *exhaust.emitter.particles().last().unwrap()
        };
        let puff = newest_after(15);
        assert_eq!(puff.colour, [127, 127, 127, 23]);
        assert_near(puff.life, 0.18, 1e-6);
        assert_eq!(newest_after(9).colour[0], 50);
        assert_eq!(newest_after(51).colour, [255; 4]);
    }
}
