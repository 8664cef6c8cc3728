//! Smoke that rises and swells: from a bullet's impact, a car that was hit, or a cooler.

use rccars_physics::Vec3;

use super::particle::{Emitter, Particle, Sizes, per_tick};
use super::sprites::{ParticleTexture, SpriteParams, SpriteSink, metres};
use crate::draw::Rgba;
use crate::loader::EffectSliders;
use crate::math::{Random, Spread, mix, ramp};

/// The widest that a puff gets, in metres.
const LARGEST: f32 = 10.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct PuffSettings {
    /// In puffs a second.
    pub(super) rate: f32,
    colour: Rgba,
    sizes: Sizes,
    life: Spread,
    /// At birth, in m/s.
    rise: f32,
    /// What each tick multiplies the speed and the angle by.
    slowing: f32,
    spin: f32,
    /// How many times its first size a puff grows to, and in how many seconds.
    growth: f32,
    growing_time: f32,
}

impl PuffSettings {
    pub(super) fn load(group: &mut EffectSliders<'_>, sizes: Sizes, life: Spread) -> Self {
        Self {
            rate: group.get("Intensity", 1.0),
            colour: group.rgba("Color"),
            sizes,
            life,
            rise: group.get("SpeedY", 100.0),
            slowing: group.get("SpeedDecay", 100.0),
            spin: per_tick(group.get("TwistSpeed", 100.0)),
            growth: group.get("DynamicScale", 10.0),
            growing_time: (life.mean + life.reach.abs()) * group.get("DynamicScaleTime", 100.0),
        }
    }

    pub(super) fn puff(&self, position: Vec3, random: &mut Random) -> Particle {
        Particle::new(
            position,
            Vec3::y() * self.rise,
            self.life.pick(random),
            self.sizes.pick(random),
            self.colour,
            random,
        )
    }

    pub(super) fn advance(&self, emitter: &mut Emitter) {
        emitter.advance(|puff| {
            puff.travel(puff.velocity);
            puff.velocity *= self.slowing;
            puff.spin(self.spin);
        });
    }

    pub(super) fn draw(
        &self,
        emitter: &Emitter,
        depth_pull: Option<f32>,
        sink: &mut SpriteSink<'_>,
    ) {
        sink.add(emitter, |puff| {
            let largest = LARGEST / (2.0 * metres(puff.size[0].max(puff.size[1])));
            let scale = mix(1.0, self.growth, ramp(0.0, self.growing_time, puff.age)).min(largest);
            SpriteParams {
                depth_pull,
                ..SpriteParams::fading(ParticleTexture::Puff, puff, scale)
            }
        });
    }
}
