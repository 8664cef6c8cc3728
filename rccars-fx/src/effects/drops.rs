//! Specks that fly straight for a moment: the grit of a bullet, and the splash on a rock.

use rccars_physics::Vec3;

use super::particle::{Emitter, Particle, Sizes};
use super::sprites::{ParticleTexture, SpriteParams, SpriteSink};
use crate::draw::Rgba;
use crate::loader::EffectSliders;
use crate::math::{Random, Spread, mix, ramp};

#[derive(Debug, Clone, Copy)]
pub(crate) struct DropSettings {
    /// The drops emitted in a second.
    pub(crate) rate: f32,
    /// How long a burst emits, in seconds.
    pub(crate) duration: f32,
    /// The most that a drop's direction leans from straight up, in radians.
    pub(crate) lean: f32,
    colour: Rgba,
    sizes: Sizes,
    life: Spread,
    speed: Spread,
    last_scale: f32,
    scaling_time: f32,
    /// The share of its life after which a drop fades.
    fades_from: f32,
}

impl DropSettings {
    pub(crate) fn load(group: &mut EffectSliders<'_>) -> Self {
        Self {
            rate: group.get("Intensity", 1.0),
            duration: group.get("EmitLife", 100.0),
            lean: group.get("AngleSpan", 1.0).to_radians(),
            colour: group.rgb("Color"),
            sizes: Sizes::fixed(group),
            life: group.spread("TimeLife", 100.0),
            speed: group.spread("VelLen", 100.0),
            last_scale: group.get("Scale", 10.0),
            scaling_time: group.get("TimeScale", 100.0),
            fades_from: group.get("AlphaAttenuation", 100.0),
        }
    }

    pub(crate) fn drop_from(
        &self,
        position: Vec3,
        direction: Vec3,
        random: &mut Random,
    ) -> Particle {
        Particle::new(
            position,
            direction * self.speed.pick(random),
            self.life.pick(random),
            self.sizes.pick(random),
            self.colour,
            random,
        )
    }

    pub(crate) fn draw(&self, emitter: &Emitter, sink: &mut SpriteSink<'_>) {
        sink.add(emitter, |drop| SpriteParams {
            alpha: 1.0 - ramp(self.fades_from, 1.0, drop.life_fraction()),
            ..SpriteParams::fading(
                ParticleTexture::Drop,
                drop,
                mix(1.0, self.last_scale, ramp(0.0, self.scaling_time, drop.age)),
            )
        });
    }
}
