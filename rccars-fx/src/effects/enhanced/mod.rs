//! What the enhanced style adds to a car's trail: boost, dust plumes and splashes. It needs no data
//! of an install. The sizes of its particles are half their side, in metres.

mod boost;
mod pictures;
mod plume;
mod splash;
#[cfg(test)]
mod tests;

use rccars_physics::Vec3;

use self::boost::Boost;
pub(super) use self::pictures::textures;
use self::plume::Plume;
use self::splash::Splash;
use super::particle::Particle;
use super::sprites::Picture;
use super::{CarMotion, SpriteSink, TrailSettings};
use crate::draw::Sprite;
use crate::math::{Random, ramp};

/// A car that looks further away than this, in metres, stirs nothing up.
const RANGE: f32 = 25.0;
/// A cloud is gone and whole at these depths, against its half size. Nearer, it would hide the race.
const CLOUD_FADE: [f32; 2] = [2.5, 7.0];

/// Where a car's particles are born.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Air {
    /// From the nearest eye, in metres.
    pub(crate) distance: f32,
    /// Of the light there, up to 1.
    pub(crate) brightness: f32,
    /// Whether to spare the GPU, with fewer clouds.
    pub(crate) is_thin: bool,
}

#[derive(Debug)]
pub(crate) struct EnhancedTrail {
    boost: Boost,
    plume: Plume,
    splash: Splash,
}

impl EnhancedTrail {
    /// Only a car that `is_seated` has air rushing past it.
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
        air: Air,
        random: &mut Random,
    ) {
        self.boost.advance(car.is_boosting);
        self.plume.advance();
        self.splash.advance();
        if air.distance > RANGE {
            return;
        }
        self.boost.emit(car, random);
        if let Some(dust) = &settings.dust {
            self.plume.emit(dust, car, air, random);
        }
        self.splash.emit(car, air, random);
    }

    /// How hard the car is boosting, from 0 to 1, with no sudden change.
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
fn sprite(particle: &Particle, picture: Picture, half_size: [f32; 2], alpha: f32) -> Sprite {
    let [r, g, b, a] = particle.colour;
    Sprite {
        colour: [r, g, b, (f32::from(a) * alpha) as u8],
        texture: picture as u32,
        ..Sprite::new(particle.position, half_size)
    }
}

/// A cloud that swells to `growth` times its size as it thins out.
fn cloud(sink: &SpriteSink<'_>, particle: &Particle, growth: f32) -> Sprite {
    let spent = particle.spent();
    let size = particle.size[0] * (1.0 + (growth - 1.0) * spent.sqrt());
    let depth = sink.camera.depth(&particle.position.into());
    let alpha = ramp(0.0, 0.04, spent)
        * (1.0 - spent).powi(2)
        * ramp(CLOUD_FADE[0], CLOUD_FADE[1], depth / size);
    Sprite {
        // Its picture is lit from above, so it stays nearly upright.
        angle: 0.25 * particle.angle,
        depth_pull: sink.clearing_pull(particle.position, size).min(6.0 * size),
        ..sprite(particle, Picture::Puff, [size; 2], alpha)
    }
}

/// A dot that is drawn out along `way`, as a fast one is on a photograph.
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
            Picture::Drop,
            [width + length / 2.0, width],
            alpha,
        )
    }
}

/// A way to scatter particles, at most `reach` along each axis.
fn scatter(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from_fn(|_, _| random.within(reach))
}
