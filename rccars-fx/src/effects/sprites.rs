//! Turning particles into sprites.

use std::sync::Arc;

use rccars_physics::Vec3;

use super::enhanced;
use super::particle::{Emitter, Particle};
use crate::draw::{Camera, FogMode, Pass, Sprite, Texture, View};
use crate::loader::Loader;
use crate::viewer::ViewContext;

/// The screen on which the original measures particles is this many pixels wide.
const SCREEN_WIDTH: f32 = 640.0;
/// What one of those pixels spans at a depth of one metre, with 80° across.
const METRES_PER_PIXEL: f32 = 0.002_622_2;
/// The half size that a screen-sized particle counts as having, in metres.
const SCREEN_SIZED_REACH: f32 = 0.05;
/// In the depth bias, the eye counts as at least this far above a particle, in metres.
const LEAST_EYE_HEIGHT: f32 = 0.1;

/// Which of the two pictures a particle shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ParticleTexture {
    Puff,
    Drop,
}

/// How a particle is drawn at its present age.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SpriteParams {
    pub(crate) picture: ParticleTexture,
    /// Multiplies its size.
    pub(crate) scale: f32,
    /// Multiplies its alpha.
    pub(crate) alpha: f32,
    /// Whether its size is on the screen, whatever its distance.
    pub(crate) is_screen_sized: bool,
    /// From its position to where it is drawn.
    pub(crate) shift: Vec3,
    /// How much nearer its depth is tested, in metres. `None` is enough to clear the ground.
    pub(crate) depth_pull: Option<f32>,
}

impl SpriteParams {
    /// Sized in the world, and fading evenly over its life.
    pub(crate) fn fading(picture: ParticleTexture, particle: &Particle, scale: f32) -> Self {
        Self {
            picture,
            scale,
            alpha: 1.0 - particle.life_fraction(),
            is_screen_sized: false,
            shift: Vec3::zeros(),
            depth_pull: None,
        }
    }
}

/// Half a world-sized particle's side in metres, from its size in the original's pixels.
pub(crate) fn metres(pixels: f32) -> f32 {
    pixels * METRES_PER_PIXEL
}

/// Gathers the particles of every effect, so that they are sorted together and drawn in one go.
#[derive(Debug)]
pub(crate) struct Sprites {
    /// By [`ParticleTexture`].
    textures: [Arc<Texture>; 2],
    gathered: Vec<Sprite>,
    /// The textures of the enhanced style's own particles.
    enhanced_textures: [Arc<Texture>; 2],
    enhanced: Vec<Sprite>,
}

impl Sprites {
    /// Enough for a busy race. Beyond it the list grows once.
    const USUAL_MOST: usize = 4096;

    pub(crate) fn load(loader: &mut Loader<'_>) -> Self {
        let textures = ["dust", "particle"].map(|name| {
            loader
                .picture(name)
                .unwrap_or_else(|| Texture::solid([0; 4]))
        });
        Self {
            textures,
            gathered: Vec::with_capacity(Self::USUAL_MOST),
            enhanced_textures: enhanced::textures(),
            enhanced: Vec::with_capacity(Self::USUAL_MOST / 2),
        }
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.textures.iter().chain(&self.enhanced_textures)
    }

    /// Draws all that `gather` adds.
    pub(crate) fn draw(
        &mut self,
        view: &mut View,
        context: &ViewContext,
        gather: impl FnOnce(&mut SpriteSink<'_>),
    ) {
        let pixel_scale = view.viewport.width / SCREEN_WIDTH;
        gather(&mut SpriteSink {
            context,
            camera: view.camera,
            pixel_scale,
            sprites: &mut self.gathered,
            enhanced: &mut self.enhanced,
        });
        view.draw_sprites(
            Pass::Particles,
            self.textures.each_ref(),
            FogMode::Normal,
            self.gathered.drain(..),
        );
        view.draw_sprites(
            Pass::Particles,
            self.enhanced_textures.each_ref(),
            FogMode::Normal,
            self.enhanced.drain(..),
        );
    }
}

/// Collects the visible particles of one view.
pub(crate) struct SpriteSink<'a> {
    pub(crate) context: &'a ViewContext,
    pub(super) camera: Camera,
    pixel_scale: f32,
    sprites: &'a mut Vec<Sprite>,
    enhanced: &'a mut Vec<Sprite>,
}

impl SpriteSink<'_> {
    /// The particle as it is between the last two ticks.
    fn blended(&self, particle: &Particle) -> Particle {
        Particle {
            position: particle.position - particle.step * (1.0 - self.context.blend),
            age: (particle.age - self.context.lag()).max(0.0),
            ..*particle
        }
    }

    /// The [`Sprite::depth_pull`] that keeps a sprite from cutting into the ground. `reach` is half
    /// its size, in metres.
    pub(super) fn ground_depth_bias(&self, centre: Vec3, reach: f32) -> f32 {
        let seen = centre - self.context.eye;
        reach + seen.dot(&self.camera.forward) * reach / (-seen.y).max(LEAST_EYE_HEIGHT)
    }

    /// Adds particles of the enhanced style, whose sprites show its [own pictures](enhanced::textures).
    pub(super) fn add_enhanced(
        &mut self,
        emitter: &Emitter,
        sprite: impl Fn(&Self, &Particle) -> Sprite,
    ) {
        for particle in emitter.particles() {
            let sprite = sprite(self, &self.blended(particle));
            let [x, y] = sprite.half_size;
            if sprite.colour[3] > 0 && self.context.sees(sprite.centre.into(), x + y) {
                self.enhanced.push(sprite);
            }
        }
    }

    /// Adds the particles that are in view. `params` gets each as it is between the last two ticks.
    pub(crate) fn add(&mut self, emitter: &Emitter, params: impl Fn(&Particle) -> SpriteParams) {
        for particle in emitter.particles() {
            let particle = self.blended(particle);
            let params = params(&particle);
            let centre = particle.position + params.shift;
            let size = particle.size.map(|side| (side * params.scale).max(0.0));
            let reach = if params.is_screen_sized {
                SCREEN_SIZED_REACH
            } else {
                metres(size[0].max(size[1]))
            };
            let alpha = (f32::from(particle.colour[3]) * params.alpha + 0.5) as u8;
            if alpha == 0 || !self.context.sees(centre, reach * std::f32::consts::SQRT_2) {
                continue;
            }
            let (half_size, half_pixels) = if params.is_screen_sized {
                ([0.0; 2], size.map(|side| side * self.pixel_scale))
            } else {
                (size.map(metres), [0.0; 2])
            };
            let [r, g, b, _] = particle.colour;
            self.sprites.push(Sprite {
                centre: centre.into(),
                angle: particle.angle,
                half_size,
                half_pixels,
                depth_pull: params
                    .depth_pull
                    .unwrap_or_else(|| self.ground_depth_bias(centre, reach)),
                colour: [r, g, b, alpha],
                texture: params.picture as u32,
                glow: 0.0,
            });
        }
    }
}
