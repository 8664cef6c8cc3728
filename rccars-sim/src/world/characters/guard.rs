//! Guards, who shoot at every car near their post.

use std::f32::consts::TAU;

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{UP, Vec3};

use super::assault::{Assault, Blow, is_underfoot};
use super::puppet::Puppet;
use crate::clock::TICK;
use crate::digest::Shared;
use crate::world::animator::Animation;
use crate::world::context::{Context, FireOrder};
use crate::world::gunfire::{Detector, Rhythm};
use crate::world::spawn::Spawn;

/// In rad/s.
const TURN_RATE: f32 = TAU;
/// Above the feet, m.
const GUN_HEIGHT: f32 = 1.5;

#[derive(Debug, serde::Serialize)]
struct Params {
    visibility: Volume,
    guarded: Volume,
    standing: Animation,
    kicking: Animation,
    shooting: Animation,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Guard {
    params: Shared<Params>,
    detector: Detector,
    assault: Assault,
}

impl Guard {
    pub(super) fn load(spawn: &mut Spawn) -> Result<Self> {
        let params = Params {
            visibility: spawn.volume("visibilityVolume")?,
            guarded: spawn.volume("guardVolume")?,
            standing: Animation::looping(spawn, "stand"),
            kicking: Animation::once(spawn, "kick"),
            shooting: Animation::once(spawn, "shoot"),
        };
        Ok(Self {
            params: Shared::new(params),
            detector: Detector::new(Rhythm::GUARD),
            assault: Assault::default(),
        })
    }

    pub(super) fn guards(&self, point: Vec3) -> bool {
        self.params.guarded.contains(point.into())
    }

    pub(super) fn is_solid(&self) -> bool {
        self.assault.is_solid()
    }

    pub(super) fn step(&mut self, puppet: &mut Puppet, context: &mut Context) {
        let params = &*self.params;
        if puppet.set_active(context.is_watched_from(&params.visibility)) {
            self.detector.drop_lock();
            self.assault = Assault::default();
            puppet.animator.start(params.standing);
        }
        if !puppet.is_active() {
            return;
        }
        let is_guarded = |car: Vec3| params.guarded.contains(car.into());
        let victim = self
            .detector
            .step(context, puppet.position, is_guarded, is_guarded);
        self.assault.step(puppet, 1.0, context);
        if self.assault.is_running() {
            return;
        }

        let is_shooting = puppet.animator.is_playing(params.shooting) && !puppet.animator.is_over();
        match victim {
            _ if is_shooting => puppet.animator.play(params.shooting, TICK),
            Some(_) => puppet.animator.start(params.shooting),
            None => puppet.animator.play(params.standing, TICK),
        }
        if let Some(target) = self.detector.target(context) {
            puppet.turn_to(target - puppet.position, TURN_RATE, 0.0);
        }
        if let Some((car, _)) =
            context.nearest_player(puppet.position, |car| is_underfoot(puppet, car))
        {
            self.assault.begin(puppet, Blow::Kick, params.kicking, car);
        }
        if let Some(car) = victim.filter(|_| !self.assault.is_running()) {
            context.order = Some(FireOrder {
                gun: puppet.position + UP * GUN_HEIGHT,
                car,
            });
        }
    }
}
