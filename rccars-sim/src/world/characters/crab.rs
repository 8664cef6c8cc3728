//! Crabs, which threaten the player and then run sideways to the sea.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::Vec3;

use super::playback::Act;
use super::puppet::{DEAD_ZONE, Puppet};
use super::{is_run_over, marker, volume};
use crate::clock::TICK;
use crate::math::{flat_distance, yaw_of};
use crate::world::load::Casting;
use crate::world::stage::Stage;

/// In m/s and rad/s.
const SPEED: f32 = 0.6;
const TURN_RATE: f32 = 0.5;
/// In metres; the second for a crab of scale 1.
const HOLE_REACH: f32 = 0.1;
const SQUASH_REACH: f32 = 0.25;

#[derive(Debug, serde::Serialize)]
struct Traits {
    visibility: Volume,
    land_hole: Vec3,
    sea_hole: Vec3,
    squash_reach: f32,
    threatening: Act,
    running: Act,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, serde::Serialize)]
enum State {
    Underground,
    Threatening,
    Running,
    Squashed,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Crab {
    traits: Arc<Traits>,
    state: State,
}

impl Crab {
    pub(super) fn load(casting: &mut Casting) -> Result<Self> {
        let traits = Traits {
            visibility: volume(casting, "visibilityVolume")?,
            land_hole: marker(casting, "landhole1")?,
            sea_hole: marker(casting, "seahole1")?,
            squash_reach: SQUASH_REACH * casting.node.transform.scale[0].abs(),
            threatening: Act::once(casting, "HIT"),
            running: Act::looping(casting, "WALK"),
        };
        Ok(Self {
            traits: Arc::new(traits),
            state: State::Underground,
        })
    }

    pub(super) fn step(&mut self, puppet: &mut Puppet, stage: &mut Stage) {
        let traits = &*self.traits;
        if !stage.is_watched_from(&traits.visibility) {
            self.state = State::Underground;
            puppet.set_active(false);
            return;
        }
        match self.state {
            State::Squashed => return,
            State::Underground => {
                let point = traits
                    .land_hole
                    .lerp(&traits.sea_hole, stage.random_share());
                puppet.appear(stage.track, point, yaw_of(sidelong(point, stage)));
                puppet.playback.start(traits.threatening);
                self.state = State::Threatening;
            }
            State::Threatening => {
                puppet.turn_to(sidelong(puppet.position, stage), TURN_RATE, DEAD_ZONE);
                puppet.playback.play(traits.threatening, TICK);
                if puppet.playback.is_over() {
                    self.state = State::Running;
                }
            }
            State::Running => {
                let way = traits.sea_hole - puppet.position;
                let end = puppet.forward().dot(&way).signum();
                puppet.turn_to(way * end, TURN_RATE, DEAD_ZONE);
                puppet.run(stage.track, SPEED * end, 0.0);
                puppet.playback.play(traits.running, TICK * end);
                if flat_distance(puppet.position, traits.sea_hole) <= HOLE_REACH {
                    self.state = State::Underground;
                }
            }
        }
        if is_run_over(puppet.position, traits.squash_reach, stage) {
            self.state = State::Squashed;
        }
        puppet.set_active(self.state != State::Squashed);
    }
}

/// The heading that turns a crab's claws, which are on its side, to the nearest player.
fn sidelong(position: Vec3, stage: &Stage) -> Vec3 {
    let ways = stage.watchers.iter().map(|watcher| watcher - position);
    let way = ways
        .min_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))
        .unwrap_or_default();
    Vec3::new(way.z, 0.0, -way.x)
}

impl Hash for Crab {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.state.hash(state);
    }
}
