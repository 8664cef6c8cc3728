//! What all particles share: emitting, ageing and becoming sprites.

use std::f32::consts::PI;
use std::sync::Arc;

use rccars_physics::Vec3;
use rccars_sim::TICK;

use crate::draw::{FogMode, Pass, Rgba, Sprite, Texture, View};
use crate::loader::{Group, Loader};
use crate::math::{Random, Spread, ramp};
use crate::sight::Sight;

/// The screen on which the original measures particles is this many pixels wide.
const SCREEN_WIDTH: f32 = 640.0;
/// What one of those pixels spans at a depth of one metre, with 80° across.
const METRES_PER_PIXEL: f32 = 0.002_622_2;
/// The half size that a screen-sized particle counts as having, in metres.
const SCREEN_SIZED_REACH: f32 = 0.05;
/// The eye counts as at least this far above a particle, in metres.
const LEAST_EYE_HEIGHT: f32 = 0.1;
/// A twisting particle stops at this angle, in radians, before it overflows.
const MOST_TWIST: f32 = 1e4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Particle {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// How far it moved in the last tick.
    pub(crate) step: Vec3,
    /// In seconds.
    pub(crate) age: f32,
    pub(crate) life: f32,
    /// On the screen, in radians.
    pub(crate) angle: f32,
    /// Half its width and height at birth, in the original's pixels.
    pub(crate) size: [f32; 2],
    /// At birth.
    pub(crate) colour: Rgba,
}

impl Particle {
    /// Turned by up to half a turn, either way.
    pub(crate) fn new(
        position: Vec3,
        velocity: Vec3,
        life: f32,
        size: [f32; 2],
        colour: Rgba,
        random: &mut Random,
    ) -> Self {
        Self {
            position,
            velocity,
            step: velocity * TICK,
            age: 0.0,
            life,
            angle: random.within(PI),
            size,
            colour,
        }
    }

    /// The share of its life that has passed.
    pub(crate) fn spent(&self) -> f32 {
        ramp(0.0, self.life, self.age)
    }

    /// Moves it for a tick at `velocity`.
    pub(crate) fn travel(&mut self, velocity: Vec3) {
        self.step = velocity * TICK;
        self.position += self.step;
    }

    pub(crate) fn twist(&mut self, factor: f32) {
        self.angle = (self.angle * factor).clamp(-MOST_TWIST, MOST_TWIST);
    }
}

/// What `per_second` multiplies by in one tick.
pub(crate) fn per_tick(per_second: f32) -> f32 {
    per_second.max(0.0).powf(TICK)
}

/// The size of new particles.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pixels: [f32; 2],
    scales: [Spread; 2],
}

impl Sizes {
    /// All the same.
    pub(crate) fn fixed(group: &mut Group<'_>) -> Self {
        Self {
            pixels: ["DX", "DY"].map(|key| group.get(key, 10.0)),
            scales: [Spread {
                mean: 1.0,
                reach: 0.0,
            }; 2],
        }
    }

    /// With a random scale along each side.
    pub(crate) fn scattered(group: &mut Group<'_>) -> Self {
        Self {
            pixels: Self::fixed(group).pixels,
            scales: ["ScaleX", "ScaleY"].map(|key| group.spread(key, 100.0)),
        }
    }

    pub(crate) fn pick(&self, random: &mut Random) -> [f32; 2] {
        [0, 1].map(|side| self.pixels[side] * self.scales[side].pick(random))
    }
}

/// How dust and exhaust fumes hang in the air.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Drift {
    twist: f32,
    slowing: f32,
    /// In m/s², upwards.
    gravity: f32,
}

impl Drift {
    pub(crate) fn load(group: &mut Group<'_>) -> Self {
        Self {
            twist: per_tick(group.get("TwistSpeed", 100.0)),
            slowing: per_tick(group.get("SpeedAtt", 100.0)),
            gravity: group.get("GravityY", -100.0),
        }
    }

    pub(crate) fn apply(&self, particle: &mut Particle) {
        particle.travel(particle.velocity);
        particle.velocity.x *= self.slowing;
        particle.velocity.z *= self.slowing;
        particle.velocity.y += self.gravity * TICK;
        particle.twist(self.twist);
    }
}

/// Turns a rate into whole particles.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Meter {
    owed: f32,
}

impl Meter {
    /// No emitter has room for more in one tick.
    const MOST: f32 = 1000.0;

    /// How many are born in this tick at `rate` a second. The fraction is carried over.
    pub(crate) fn due(&mut self, rate: f32) -> usize {
        self.owed += if rate > 0.0 {
            (rate * TICK).min(Self::MOST)
        } else {
            0.0
        };
        let due = self.owed as usize;
        self.owed -= due as f32;
        due
    }
}

/// The live particles of one source. It never allocates after it is made.
#[derive(Debug)]
pub(crate) struct Emitter {
    particles: Vec<Particle>,
    limit: usize,
    pub(crate) meter: Meter,
}

impl Emitter {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            particles: Vec::with_capacity(limit),
            limit,
            meter: Meter::default(),
        }
    }

    pub(crate) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    pub(crate) fn clear(&mut self) {
        self.particles.clear();
        self.meter = Meter::default();
    }

    /// Moves each particle by `motion`, ages it by a tick, and removes the dead.
    pub(crate) fn advance(&mut self, mut motion: impl FnMut(&mut Particle)) {
        self.particles.retain_mut(|particle| {
            motion(particle);
            particle.age += TICK;
            particle.age <= particle.life
        });
    }

    /// Adds `count` particles, or as many as there is room for. `make` gets each one's number.
    pub(crate) fn add(&mut self, count: usize, make: impl FnMut(usize) -> Particle) {
        let room = self.limit - self.particles.len();
        self.particles.extend((0..count.min(room)).map(make));
    }

    /// Adds one tick's particles at `rate` a second.
    pub(crate) fn emit(&mut self, rate: f32, mut make: impl FnMut() -> Particle) {
        let count = self.meter.due(rate);
        self.add(count, |_| make());
    }
}

/// An emitter that runs for a moment at a time.
#[derive(Debug)]
pub(crate) struct Burst {
    pub(crate) emitter: Emitter,
    pub(crate) origin: Vec3,
    /// In seconds.
    remaining: f32,
}

impl Burst {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            emitter: Emitter::new(limit),
            origin: Vec3::zeros(),
            remaining: 0.0,
        }
    }

    pub(crate) fn start(&mut self, origin: Vec3, seconds: f32) {
        (self.origin, self.remaining) = (origin, seconds);
    }

    /// Lets the particles that there are live on.
    pub(crate) fn stop(&mut self) {
        self.remaining = 0.0;
    }

    pub(crate) fn clear(&mut self) {
        self.stop();
        self.emitter.clear();
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.remaining <= 0.0 && self.emitter.particles.is_empty()
    }

    /// While it runs, adds one tick's particles. `make` gets the origin.
    pub(crate) fn emit(&mut self, rate: f32, mut make: impl FnMut(Vec3) -> Particle) {
        if self.remaining > 0.0 {
            let (origin, share) = (self.origin, (self.remaining / TICK).min(1.0));
            self.emitter.emit(rate * share, || make(origin));
            self.remaining -= TICK;
        }
    }
}

/// Which of the two pictures a particle shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Picture {
    Puff,
    Drop,
}

/// How a particle has changed since its birth.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Look {
    pub(crate) picture: Picture,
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

impl Look {
    /// Sized in the world, and fading evenly over its life.
    pub(crate) fn fading(picture: Picture, particle: &Particle, scale: f32) -> Self {
        Self {
            picture,
            scale,
            alpha: 1.0 - particle.spent(),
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
    /// By [`Picture`].
    textures: [Arc<Texture>; 2],
    gathered: Vec<Sprite>,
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
        }
    }

    /// Draws all that `gather` adds.
    pub(crate) fn draw(
        &mut self,
        view: &mut View,
        sight: &Sight,
        gather: impl FnOnce(&mut SpriteSink<'_>),
    ) {
        let pixel_scale = view.viewport.width / SCREEN_WIDTH;
        gather(&mut SpriteSink {
            sight,
            forward: view.camera.forward,
            pixel_scale,
            sprites: &mut self.gathered,
        });
        view.draw_sprites(
            Pass::Particles,
            self.textures.each_ref(),
            FogMode::Normal,
            self.gathered.drain(..),
        );
    }
}

/// Takes the particles of one view.
pub(crate) struct SpriteSink<'a> {
    pub(crate) sight: &'a Sight,
    forward: Vec3,
    pixel_scale: f32,
    sprites: &'a mut Vec<Sprite>,
}

impl SpriteSink<'_> {
    /// Adds the particles that are in view. `look` gets each as it is between the last two ticks.
    pub(crate) fn add(&mut self, emitter: &Emitter, look: impl Fn(&Particle) -> Look) {
        for particle in emitter.particles() {
            let particle = Particle {
                position: particle.position - particle.step * (1.0 - self.sight.blend),
                age: (particle.age - self.sight.lag()).max(0.0),
                ..*particle
            };
            let look = look(&particle);
            let (centre, size) = (
                particle.position + look.shift,
                particle.size.map(|side| (side * look.scale).max(0.0)),
            );
            let reach = if look.is_screen_sized {
                SCREEN_SIZED_REACH
            } else {
                metres(size[0].max(size[1]))
            };
            let alpha = (f32::from(particle.colour[3]) * look.alpha + 0.5) as u8;
            if alpha == 0 || !self.sight.sees(centre, reach * std::f32::consts::SQRT_2) {
                continue;
            }
            let seen = centre - self.sight.eye;
            let (half_size, half_pixels) = if look.is_screen_sized {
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
                depth_pull: look.depth_pull.unwrap_or_else(|| {
                    reach + seen.dot(&self.forward) * reach / (-seen.y).max(LEAST_EYE_HEIGHT)
                }),
                colour: [r, g, b, alpha],
                texture: look.picture as u32,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_of_a_particle_are_carried_over() {
        let mut meter = Meter::default();
        assert!((249..=251).contains(&(0..600).map(|_| meter.due(25.0)).sum::<usize>()));
        assert_eq!(
            [-5.0, f32::NAN, f32::INFINITY].map(|rate| Meter::default().due(rate)),
            [0, 0, 1000]
        );
    }

    #[test]
    fn a_full_emitter_drops_new_particles_and_keeps_the_old() {
        let mut emitter = Emitter::new(3);
        let living = |life| {
            Particle::new(
                Vec3::zeros(),
                Vec3::zeros(),
                life,
                [1.0; 2],
                [255; 4],
                &mut Random::new(0),
            )
        };
        emitter.add(2, |_| living(0.02));
        emitter.add(5, |_| living(9.0));
        let lives = |emitter: &Emitter| {
            emitter
                .particles()
                .iter()
                .map(|particle| particle.life)
                .collect::<Vec<_>>()
        };
        emitter.advance(|_| ());
        assert_eq!(lives(&emitter), [0.02, 0.02, 9.0]);
        emitter.advance(|_| ());
        assert_eq!(lives(&emitter), [9.0]);
    }
}
