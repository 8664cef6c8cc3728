//! Spiders, which run from hole to hole and out of a car's way.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{Car, UP, Vec3};

use super::playback::Act;
use super::puppet::{DEAD_ZONE, Puppet};
use super::{is_run_over, marker, volume};
use crate::clock::TICK;
use crate::math::{flat, flat_distance, yaw_of};
use crate::world::load::{Casting, hundredths};
use crate::world::stage::Stage;

/// In rad/s.
const TURN_RATE: f32 = 0.67;
/// In m/s.
const SPEED: f32 = 0.25;
const FLEEING_SPEED: f32 = 1.65;
/// A car slower than this is standing.
const STANDING_SPEED: f32 = 0.05;
/// The sequence of a fleeing spider plays this many times as fast.
const FLEEING_RATE: f32 = 3.0;
/// In metres.
const FRIGHT_RANGE: f32 = 1.8;
const HOLE_REACH: f32 = 0.05;
const SQUASH_MARGIN: f32 = 0.1;
const MAX_HOLES: usize = 64;

#[derive(Debug, serde::Serialize)]
struct Traits {
    visibility: Volume,
    /// At least two.
    holes: Vec<Vec3>,
    squash_reach: f32,
    /// Above the ground, m.
    clearance: f32,
    dead_clearance: f32,
    running: Act,
    fleeing: Act,
    dying: Act,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Spider {
    traits: Arc<Traits>,
    goal: usize,
    is_dead: bool,
}

impl Spider {
    pub(super) fn load(casting: &mut Casting) -> Result<Self> {
        let visibility = volume(casting, "visibilityVolume")?;
        let hole = |number: usize| marker(casting, &format!("hole{number}"));
        let mut holes = vec![hole(1)?, hole(2)?];
        holes.extend((3..=MAX_HOLES).map_while(|number| hole(number).ok()));
        let [running, fleeing] = ["run", "runQuick"].map(|name| Act::looping(casting, name));
        let dying = Act::once(casting, "hide");
        let sliders = &mut casting.sliders("spider");
        let traits = Traits {
            visibility,
            holes,
            squash_reach: hundredths(sliders, "CdtRad", 23) + SQUASH_MARGIN,
            clearance: hundredths(sliders, "HeightFloor", 10) / 10.0,
            dead_clearance: hundredths(sliders, "HeightFloorDead", 0) / 10.0,
            running,
            fleeing,
            dying,
        };
        Ok(Self {
            traits: Arc::new(traits),
            goal: 0,
            is_dead: false,
        })
    }

    pub(super) fn step(&mut self, puppet: &mut Puppet, stage: &mut Stage) {
        if puppet.set_active(stage.is_watched_from(&self.traits.visibility)) {
            self.come_out(puppet, stage);
        }
        if !puppet.is_active() {
            return;
        }
        let traits = &*self.traits;
        if !self.is_dead && is_run_over(puppet.position, traits.squash_reach, stage) {
            self.is_dead = true;
            puppet.keep_down(stage.track, traits.dead_clearance);
        }
        let is_near = |car: &Car| flat_distance(car.origin(), puppet.position) <= FRIGHT_RANGE;
        if self.is_dead {
            puppet.playback.play(traits.dying, TICK);
        } else if let Some((_, car)) = stage.nearest_car(puppet.position, is_near) {
            puppet.turn_to(way_out(puppet, car), TURN_RATE, DEAD_ZONE);
            puppet.run(stage.track, FLEEING_SPEED, traits.clearance);
            puppet.playback.play(traits.fleeing, FLEEING_RATE * TICK);
        } else {
            let goal = traits.holes[self.goal];
            puppet.turn_to(goal - puppet.position, TURN_RATE, DEAD_ZONE);
            puppet.run(stage.track, SPEED, traits.clearance);
            puppet.playback.play(traits.running, TICK);
            if flat_distance(goal, puppet.position) <= HOLE_REACH {
                self.come_out(puppet, stage);
            }
        }
    }

    fn come_out(&mut self, puppet: &mut Puppet, stage: &mut Stage) {
        let holes = &self.traits.holes;
        let start = stage.random_index(holes.len());
        self.goal = (start + 1 + stage.random_index(holes.len() - 1)) % holes.len();
        self.is_dead = false;
        puppet.appear(
            stage.track,
            holes[start],
            yaw_of(holes[self.goal] - holes[start]),
        );
        puppet.position.y += self.traits.clearance;
        puppet.playback.start(self.traits.running);
    }
}

/// Off the track of a moving car, or round a standing one.
fn way_out(puppet: &Puppet, car: &Car) -> Vec3 {
    let (offset, velocity) = (flat(puppet.position - car.origin()), flat(car.velocity()));
    let (line, side) = if velocity.norm() < STANDING_SPEED {
        (offset, puppet.forward())
    } else {
        (velocity, offset)
    };
    let across = UP.cross(&line);
    across * across.dot(&side).signum()
}

impl Hash for Spider {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.goal, self.is_dead).hash(state);
    }
}
