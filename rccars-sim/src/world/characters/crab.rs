//! Crabs, which threaten the player and then run sideways to the sea.

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::Vec3;

use super::puppet::{DEAD_ZONE, Puppet};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::math::{flat_distance, yaw_of};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::spawn::Spawn;

/// In m/s and rad/s.
const SPEED: f32 = 0.6;
const TURN_RATE: f32 = 0.5;
/// In metres; the second for a crab of scale 1.
const HOLE_REACH: f32 = 0.1;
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

    pub(super) fn step(&mut self, puppet: &mut Puppet, context: &mut Context) {
        let params = &*self.params;
        if !context.is_watched_from(&params.visibility) {
            self.state = State::Underground;
            puppet.set_active(false);
            return;
        }
        match self.state {
            State::Squashed => return,
            State::Underground => {
                let point = params
                    .land_hole
                    .lerp(&params.sea_hole, context.random_share());
                puppet.appear(context.track, point, yaw_of(sidelong(point, context)));
                puppet.animator.start(params.threatening);
                self.state = State::Threatening;
            }
            State::Threatening => {
                puppet.turn_to(sidelong(puppet.position, context), TURN_RATE, DEAD_ZONE);
                puppet.animator.play(params.threatening, TICK);
                if puppet.animator.is_over() {
                    self.state = State::Running;
                }
            }
            State::Running => {
                let way = params.sea_hole - puppet.position;
                let end = puppet.forward().dot(&way).signum();
                puppet.turn_to(way * end, TURN_RATE, DEAD_ZONE);
                puppet.run(context.track, SPEED * end, 0.0);
                puppet.animator.play(params.running, TICK * end);
                if flat_distance(puppet.position, params.sea_hole) <= HOLE_REACH {
                    self.state = State::Underground;
                }
            }
        }
        if context.squash(puppet.position, params.squash_reach) {
            self.state = State::Squashed;
        }
        puppet.set_active(self.state != State::Squashed);
    }
}

/// The heading that turns a crab's claws, which are on its side, to the nearest player.
fn sidelong(position: Vec3, context: &Context) -> Vec3 {
    let ways = context.watchers.iter().map(|watcher| watcher - position);
    let way = ways
        .min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
        .unwrap_or_default();
    Vec3::new(way.z, 0.0, -way.x)
}
