//! What bullets do: grit, dust and holes in the ground, and smoke from a car that was hit.

use std::sync::Arc;

use rccars_physics::Vec3;

use super::decals::{Decal, Decals};
use super::drops::DropSettings;
use super::particle::{Burst, Particle, Sizes};
use super::puffs::PuffSettings;
use super::sprites::SpriteSink;
use crate::draw::{Material, View};
use crate::loader::Loader;
use crate::math::{Random, Spread, unit_or};
use crate::viewer::ViewContext;

/// How many impacts show at once. A further one takes over the oldest's emitters.
const IMPACTS: usize = 8;
const MAX_PARTICLES: usize = 64;
/// Half the side of a bullet hole, and its height over its face, in metres.
const HOLE_HALF_SIDE: f32 = 0.05;
const HOLE_LIFT: f32 = 0.01;
/// The most that grit is turned on the screen.
const GRIT_TURN: f32 = 10_f32.to_radians();

/// Emitters of puffs that run for a set time.
#[derive(Debug)]
struct Smoke {
    settings: PuffSettings,
    /// In seconds.
    duration: f32,
    bursts: Vec<Burst>,
}

impl Smoke {
    fn load(group: &str, count: usize, loader: &mut Loader<'_>) -> Option<Self> {
        let mut group = loader.effect(group)?;
        let sizes = Sizes::scattered(&mut group);
        let life = Spread {
            mean: group.get("TimePart", 100.0),
            reach: 0.0,
        };
        Some(Self {
            settings: PuffSettings::load(&mut group, sizes, life),
            duration: group.get("TimeEmit", 100.0),
            bursts: bursts(count),
        })
    }

    fn tick(&mut self, random: &mut Random) {
        for burst in &mut self.bursts {
            self.settings.advance(&mut burst.emitter);
            burst.emit(self.settings.rate, |origin| {
                self.settings.puff(origin, random)
            });
        }
    }
}

fn bursts(count: usize) -> Vec<Burst> {
    (0..count).map(|_| Burst::new(MAX_PARTICLES)).collect()
}

#[derive(Debug)]
pub(crate) struct Gunfire {
    grit: Option<(DropSettings, Vec<Burst>)>,
    dust: Option<Smoke>,
    /// The smoke of cars that were hit, with a burst for each car.
    smoke: Option<Smoke>,
    holes: Decals,
    next_impact: usize,
}

impl Gunfire {
    pub(crate) fn load(cars: usize, loader: &mut Loader<'_>) -> Self {
        Self {
            grit: loader
                .effect("bullet_explode")
                .map(|mut group| (DropSettings::load(&mut group), bursts(IMPACTS))),
            dust: Smoke::load("bullet_dust", IMPACTS, loader),
            smoke: Smoke::load("bullet_smoke", cars, loader),
            holes: Decals::bullet_holes(loader),
            next_impact: 0,
        }
    }

    /// Adds the effects of a bullet that hit the track at `point`, on a face with this `normal`.
    pub(crate) fn add_impact(&mut self, point: Vec3, normal: Vec3, random: &mut Random) {
        let impact = self.next_impact;
        self.next_impact = (impact + 1) % IMPACTS;
        if let Some((settings, bursts)) = &mut self.grit {
            bursts[impact].start(point, settings.duration);
        }
        if let Some(dust) = &mut self.dust {
            dust.bursts[impact].start(point, dust.duration);
        }
        let any_way = random.bearing() + Vec3::y() * random.within(1.0);
        let across = unit_or(normal.cross(&any_way), Vec3::x()) * HOLE_HALF_SIDE;
        self.holes.add(Decal {
            centre: point + normal * HOLE_LIFT,
            axes: [across, normal.cross(&across)],
        });
    }

    /// Makes a car smoke for a while.
    pub(crate) fn start_smoke(&mut self, car: usize) {
        if let Some(Smoke {
            bursts, duration, ..
        }) = &mut self.smoke
            && let Some(burst) = bursts.get_mut(car)
        {
            burst.start(burst.origin, *duration);
        }
    }

    /// Moves a car's smoke to `centre`, the middle of its body. A car that `was_moved` stops
    /// smoking.
    pub(crate) fn follow(&mut self, car: usize, centre: Vec3, was_moved: bool) {
        if let Some(burst) = self
            .smoke
            .as_mut()
            .and_then(|smoke| smoke.bursts.get_mut(car))
        {
            burst.origin = centre;
            if was_moved {
                burst.stop();
            }
        }
    }

    pub(crate) fn hole_material(&self) -> Option<&Arc<Material>> {
        self.holes.material()
    }

    pub(crate) fn clear(&mut self) {
        let grit = self.grit.as_mut().map(|(_, bursts)| bursts);
        let dust = self.dust.as_mut().map(|dust| &mut dust.bursts);
        let smoke = self.smoke.as_mut().map(|smoke| &mut smoke.bursts);
        for burst in [grit, dust, smoke].into_iter().flatten().flatten() {
            burst.clear();
        }
        self.holes.clear();
    }

    pub(crate) fn tick(&mut self, random: &mut Random) {
        if let Some((settings, bursts)) = &mut self.grit {
            for burst in bursts {
                burst.emitter.advance(|speck| speck.travel(speck.velocity));
                burst.emit(settings.rate, |origin| {
                    let (sine, cosine) = random.between(0.0, settings.lean).sin_cos();
                    let direction = random.bearing() * sine + Vec3::y() * cosine;
                    Particle {
                        angle: random.between(0.0, GRIT_TURN),
                        ..settings.drop_from(origin, direction, random)
                    }
                });
            }
        }
        for smoke in [&mut self.dust, &mut self.smoke].into_iter().flatten() {
            smoke.tick(random);
        }
        self.holes.tick();
    }

    pub(crate) fn draw(&self, view: &mut View, context: &ViewContext) {
        self.holes.draw(view, context);
    }

    pub(crate) fn draw_particles(&self, sink: &mut SpriteSink<'_>) {
        if let Some((settings, bursts)) = &self.grit {
            for burst in bursts.iter() {
                settings.draw(&burst.emitter, sink);
            }
        }
        for smoke in [&self.dust, &self.smoke].into_iter().flatten() {
            for burst in smoke.bursts.iter() {
                smoke.settings.draw(&burst.emitter, None, sink);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Files, assert_near, drawn};

    fn gunfire() -> Gunfire {
        Files::effects().load(|loader| Gunfire::load(2, loader))
    }

    #[test]
    fn every_shot_into_the_ground_leaves_a_hole_on_its_face() {
        let mut gunfire = gunfire();
        let mut random = Random::new(1);
        let normal = Vec3::new(0.0, 0.8, -0.6);
        for shot in 0..6_u8 {
            gunfire.add_impact(Vec3::x() * 0.2 * f32::from(shot), normal, &mut random);
            for _ in 0..6 {
                gunfire.tick(&mut random);
            }
        }
        let view = drawn(|view, context| gunfire.draw(view, context));
        assert_eq!(view.vertices().len(), 6 * 4);
        for corners in view.vertices().chunks(4) {
            assert_near(Vec3::from(corners[0].position).dot(&normal), 0.01, 1e-6);
            assert_near(
                (Vec3::from(corners[0].position) - Vec3::from(corners[1].position)).norm(),
                0.1,
                1e-6,
            );
        }
    }

    #[test]
    fn an_impact_throws_grit_upwards_and_its_dust_slows_as_it_rises() {
        let mut gunfire = gunfire();
        let mut random = Random::new(1);
        gunfire.add_impact(Vec3::zeros(), Vec3::y(), &mut random);
        for _ in 0..11 {
            gunfire.tick(&mut random);
        }
        assert_near(
            gunfire.dust.as_ref().unwrap().bursts[0].emitter.particles()[0]
                .velocity
                .y,
            0.349,
            0.001,
        );
        let grit = gunfire.grit.as_ref().unwrap().1[0].emitter.particles();
        assert_eq!(grit.len(), 64);
        assert!(
            grit.iter()
                .all(|speck| speck.velocity.angle(&Vec3::y()) <= 45.01_f32.to_radians())
        );
    }

    #[test]
    fn smoke_follows_the_car_that_was_hit_until_it_is_returned() {
        let mut gunfire = gunfire();
        let mut random = Random::new(1);
        gunfire.start_smoke(1);
        for (x, was_moved) in [(1.0, false), (2.0, false), (9.0, true), (9.0, false)] {
            gunfire.follow(1, Vec3::x() * x, was_moved);
            gunfire.tick(&mut random);
        }
        let places: Vec<_> = gunfire.smoke.unwrap().bursts[1]
            .emitter
            .particles()
            .iter()
            .map(|puff| puff.position.x)
            .collect();
        assert_eq!(places, [1.0, 2.0]);
    }
}
