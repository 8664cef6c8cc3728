//! Spiders, which run from hole to hole and out of a car's way.

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{Car, UP, Vec3};

use super::actor::{Actor, DEAD_ZONE};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat, flat_distance, yaw_of};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::spawn::{Spawn, hundredths};

/// How fast a spider turns, rad/s.
const TURN_RATE: f32 = 0.67;
/// A spider's ordinary speed, and its speed when it flees, m/s.
const SPEED: f32 = 0.25;
const FLEEING_SPEED: f32 = 1.65;
/// A car slower than this is standing.
const STANDING_SPEED: f32 = 0.05;
/// The sequence of a fleeing spider plays this many times as fast.
const FLEEING_RATE: f32 = 3.0;
/// A spider flees from a car this near, m.
const FRIGHT_RANGE: f32 = 1.8;
const HOLE_REACH: f32 = 0.05;
const SQUASH_MARGIN: f32 = 0.1;
const MAX_HOLES: usize = 64;

#[derive(Debug, serde::Serialize)]
struct Params {
    visibility: Volume,
    /// At least two.
    holes: Vec<Vec3>,
    squash_reach: f32,
    /// Above the ground, m.
    clearance: f32,
    dead_clearance: f32,
    running: Animation,
    fleeing: Animation,
    dying: Animation,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Spider {
    params: Shared<Params>,
    goal: usize,
    is_dead: bool,
}

impl Spider {
    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let visibility = spawn.volume("visibilityVolume")?;
        let hole = |number: usize| spawn.marker(&format!("hole{number}"));
        let mut holes = vec![hole(1)?, hole(2)?];
        holes.extend((3..=MAX_HOLES).map_while(|number| hole(number).ok()));
        let [running, fleeing] = ["run", "runQuick"].map(|name| Animation::looping(spawn, name));
        let dying = Animation::once(spawn, "hide");
        let sliders = &mut spawn.sliders("spider");
        let params = Params {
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
            params: Shared::new(params),
            goal: 0,
            is_dead: false,
        })
    }

    pub(super) fn step(&mut self, actor: &mut Actor, context: &mut Context) {
        if actor.set_active(context.is_watched_from(&self.params.visibility)) {
            self.leave_hole(actor, context);
        }
        if !actor.is_active() {
            return;
        }
        let params = &*self.params;
        if !self.is_dead && context.squash(actor.position, params.squash_reach) {
            self.is_dead = true;
            actor.snap_to_ground(context.track, params.dead_clearance);
        }
        let is_near = |car: &Car| flat_distance(car.origin(), actor.position) <= FRIGHT_RANGE;
        if self.is_dead {
            actor.animator.play(params.dying, TICK);
        } else if let Some((_, car)) = context.nearest_car(actor.position, is_near) {
            actor.turn_to(way_out(actor, car), TURN_RATE, DEAD_ZONE);
            actor.run(context.track, FLEEING_SPEED, params.clearance);
            actor.animator.play(params.fleeing, FLEEING_RATE * TICK);
        } else {
            let goal = params.holes[self.goal];
            actor.turn_to(goal - actor.position, TURN_RATE, DEAD_ZONE);
            actor.run(context.track, SPEED, params.clearance);
            actor.animator.play(params.running, TICK);
            if flat_distance(goal, actor.position) <= HOLE_REACH {
                self.leave_hole(actor, context);
            }
        }
    }

    fn leave_hole(&mut self, actor: &mut Actor, context: &mut Context) {
        let holes = &self.params.holes;
        let start = context.random_index(holes.len());
        self.goal = (start + 1 + context.random_index(holes.len() - 1)) % holes.len();
        self.is_dead = false;
        actor.appear(
            context.track,
            holes[start],
            yaw_of(holes[self.goal] - holes[start]),
        );
        actor.position.y += self.params.clearance;
        actor.animator.start(self.params.running);
    }
}

/// The direction in which to flee: out of the path of a moving car, or round a standing one.
fn way_out(actor: &Actor, car: &Car) -> Vec3 {
    let offset = flat(actor.position - car.origin());
    let velocity = flat(car.velocity());
    let (line, side) = if velocity.norm() < STANDING_SPEED {
        (offset, actor.forward())
    } else {
        (velocity, offset)
    };
    let across = UP.cross(&line);
    across * across.dot(&side).signum()
}
