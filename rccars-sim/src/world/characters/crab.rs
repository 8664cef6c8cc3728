//! Crabs, which threaten the player and then run sideways to the sea.

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::Vec3;

use super::actor::{Actor, DEAD_ZONE};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat_distance, yaw_of};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::spawn::Spawn;

/// A crab's speed, m/s, and rate of turn, rad/s.
const SPEED: f32 = 0.6;
const TURN_RATE: f32 = 0.5;
/// A crab vanishes this near to its hole, m.
const HOLE_REACH: f32 = 0.1;
/// A car squashes a crab of scale 1 within this distance, m.
const SQUASH_REACH: f32 = 0.25;

#[derive(Debug, serde::Serialize)]
struct Params {
    visibility: Volume,
    land_hole: Vec3,
    sea_hole: Vec3,
    squash_reach: f32,
    threatening: Animation,
    running: Animation,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
enum State {
    Underground,
    Threatening,
    Running,
    Squashed,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Crab {
    params: Shared<Params>,
    state: State,
}

impl Crab {
    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let params = Params {
            visibility: spawn.volume("visibilityVolume")?,
            land_hole: spawn.marker("landhole1")?,
            sea_hole: spawn.marker("seahole1")?,
            squash_reach: SQUASH_REACH * spawn.node.transform.scale[0].abs(),
            threatening: Animation::once(spawn, "HIT"),
            running: Animation::looping(spawn, "WALK"),
        };
        Ok(Self {
            params: Shared::new(params),
            state: State::Underground,
        })
    }

    pub(super) fn step(&mut self, actor: &mut Actor, context: &mut Context) {
        let params = &*self.params;
        if !context.is_watched_from(&params.visibility) {
            self.state = State::Underground;
            actor.set_active(false);
            return;
        }
        match self.state {
            State::Squashed => return,
            State::Underground => {
                let point = params
                    .land_hole
                    .lerp(&params.sea_hole, context.random_share());
                actor.appear(
                    context.track,
                    point,
                    yaw_of(sideways_heading(point, context)),
                );
                actor.animator.start(params.threatening);
                self.state = State::Threatening;
            }
            State::Threatening => {
                actor.turn_to(
                    sideways_heading(actor.position, context),
                    TURN_RATE,
                    DEAD_ZONE,
                );
                actor.animator.play(params.threatening, TICK);
                if actor.animator.is_over() {
                    self.state = State::Running;
                }
            }
            State::Running => {
                let way = params.sea_hole - actor.position;
                let end = actor.forward().dot(&way).signum();
                actor.turn_to(way * end, TURN_RATE, DEAD_ZONE);
                actor.run(context.track, SPEED * end, 0.0);
                actor.animator.play(params.running, TICK * end);
                if flat_distance(actor.position, params.sea_hole) <= HOLE_REACH {
                    self.state = State::Underground;
                }
            }
        }
        if context.squash(actor.position, params.squash_reach) {
            self.state = State::Squashed;
        }
        actor.set_active(self.state != State::Squashed);
    }
}

/// The heading that turns a crab's claws, which are on its side, to the nearest player.
fn sideways_heading(position: Vec3, context: &Context) -> Vec3 {
    let ways = context.watchers.iter().map(|watcher| watcher - position);
    let way = ways
        .min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
        .unwrap_or_default();
    Vec3::new(way.z, 0.0, -way.x)
}
