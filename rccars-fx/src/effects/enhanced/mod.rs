//! What the enhanced style adds to a car's effects: boost, dust plumes and splashes. It needs no
//! data from an install. A particle's size here is half its side, in metres.

mod boost;
mod plume;
mod splash;
#[cfg(test)]
mod tests;
mod textures;

use rccars_physics::Vec3;

use self::boost::Boost;
use self::plume::Plume;
use self::splash::Splash;
pub(super) use self::textures::textures;
use super::particle::Particle;
use super::sprites::ParticleTexture;
use super::{CarMotion, SpriteSink, TrailSettings};
use crate::draw::Sprite;
use crate::math::{Random, ramp};

/// A car whose apparent distance is over this, in metres, emits nothing.
const RANGE: f32 = 25.0;
/// A cloud is invisible at the first depth and fully drawn from the second, in multiples of its
/// half size. Any nearer, it would hide the race.
const CLOUD_FADE: [f32; 2] = [2.5, 7.0];

/// What a car's new particles depend on, besides the car itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Surroundings {
    /// The car's distance from the nearest camera, in metres.
    pub(crate) distance: f32,
    /// The brightness of the light on the car, up to 1.
    pub(crate) brightness: f32,
    /// Whether to emit fewer clouds, to spare the GPU.
    pub(crate) is_sparse: bool,
}

#[derive(Debug)]
pub(crate) struct EnhancedTrail {
    boost: Boost,
    plume: Plume,
    splash: Splash,
}

impl EnhancedTrail {
    /// Only a car that `is_seated` gets streaks of wind while it boosts.
    pub(crate) fn new(is_seated: bool) -> Self {
        Self {
            boost: Boost::new(is_seated),
            plume: Plume::new(),
            splash: Splash::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.boost.clear();
        self.plume.clear();
        self.splash.clear();
    }

    pub(crate) fn tick(
        &mut self,
        settings: &TrailSettings,
        car: &CarMotion,
        surroundings: Surroundings,
        random: &mut Random,
    ) {
        self.boost.advance(car.is_boosting);
        self.plume.advance();
        self.splash.advance();
        if surroundings.distance > RANGE {
            return;
        }
        self.boost.emit(car, random);
        if let Some(dust) = &settings.dust {
            self.plume.emit(dust, car, surroundings, random);
        }
        self.splash.emit(car, surroundings, random);
    }

    /// How hard the car is boosting, smoothed, from 0 to 1.
    pub(crate) fn rush(&self, blend: f32) -> f32 {
        self.boost.rush(blend)
    }

    /// `is_own` says that the view follows this car.
    pub(crate) fn draw(&self, is_own: bool, sink: &mut SpriteSink<'_>) {
        self.plume.draw(sink);
        self.splash.draw(sink);
        self.boost.draw(is_own, sink);
    }
}

/// A particle's sprite in its own colour, with its alpha multiplied.
fn sprite(
    particle: &Particle,
    picture: ParticleTexture,
    half_size: [f32; 2],
    alpha: f32,
) -> Sprite {
    let [r, g, b, a] = particle.colour;
    Sprite {
        colour: [r, g, b, (f32::from(a) * alpha) as u8],
        texture: picture as u32,
        ..Sprite::new(particle.position, half_size)
    }
}

/// A cloud that swells to `growth` times its size as it thins out.
fn cloud(sink: &SpriteSink<'_>, particle: &Particle, growth: f32) -> Sprite {
    let life_fraction = particle.life_fraction();
    let size = particle.size[0] * (1.0 + (growth - 1.0) * life_fraction.sqrt());
    let depth = sink.camera.depth(&particle.position.into());
    let alpha = ramp(0.0, 0.04, life_fraction)
        * (1.0 - life_fraction).powi(2)
        * ramp(CLOUD_FADE[0], CLOUD_FADE[1], depth / size);
    Sprite {
        // Its picture is lit from above, so it stays nearly upright.
        angle: 0.25 * particle.angle,
        depth_pull: sink
            .ground_depth_bias(particle.position, size)
            .min(6.0 * size),
        ..sprite(particle, ParticleTexture::Puff, [size; 2], alpha)
    }
}

/// A dot that is stretched along `way`, like motion blur.
fn streak(sink: &SpriteSink<'_>, particle: &Particle, way: Vec3, alpha: f32) -> Sprite {
    let camera = &sink.camera;
    let seen = particle.position - camera.eye.coords;
    let depth = seen.dot(&camera.forward).max(camera.near);
    // Motion along the ray to the eye does not show.
    let across = way - seen * (way.dot(&camera.forward) / depth);
    let x = across.dot(&camera.right());
    let y = across.dot(&camera.up());
    let width = particle.size[0];
    let length = x.hypot(y).min(depth / 2.0);
    Sprite {
        angle: y.atan2(x),
        ..sprite(
            particle,
            ParticleTexture::Drop,
            [width + length / 2.0, width],
            alpha,
        )
    }
}

/// A random offset of at most `reach` along each axis.
fn scatter(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from_fn(|_, _| random.within(reach))
}
