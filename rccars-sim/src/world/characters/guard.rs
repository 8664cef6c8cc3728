//! Guards, who shoot at every car near their post.

use std::f32::consts::TAU;

use rccars_formats::Result;
use rccars_formats::scene::Volume;
use rccars_physics::{UP, Vec3};

use super::actor::Actor;
use super::melee::{AttackKind, Melee, is_underfoot};
use crate::clock::TICK;
use crate::digest::Shared;
use crate::world::animator::Animation;
use crate::world::context::{Context, FireOrder};
use crate::world::gunfire::{FirePattern, Targeting};
use crate::world::spawn::Spawn;

/// How fast a guard turns to a target, rad/s.
const TURN_RATE: f32 = TAU;
/// The gun's height above the feet, m.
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
    targeting: Targeting,
    melee: Melee,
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
            targeting: Targeting::new(FirePattern::GUARD),
            melee: Melee::default(),
        })
    }

    pub(super) fn guards(&self, point: Vec3) -> bool {
        self.params.guarded.contains(point.into())
    }

    pub(super) fn is_solid(&self) -> bool {
        self.melee.is_solid()
    }

    pub(super) fn step(&mut self, actor: &mut Actor, context: &mut Context) {
        let params = &*self.params;
        if actor.set_active(context.is_watched_from(&params.visibility)) {
            self.targeting.drop_lock();
            self.melee = Melee::default();
            actor.animator.start(params.standing);
        }
        if !actor.is_active() {
            return;
        }
        let is_guarded = |car: Vec3| params.guarded.contains(car.into());
        let victim = self
            .targeting
            .step(context, actor.position, is_guarded, is_guarded);
        self.melee.step(actor, 1.0, context);
        if self.melee.is_running() {
            return;
        }

        let is_shooting = actor.animator.is_playing(params.shooting) && !actor.animator.is_over();
        if is_shooting {
            actor.animator.play(params.shooting, TICK);
        } else if victim.is_some() {
            actor.animator.start(params.shooting);
        } else {
            actor.animator.play(params.standing, TICK);
        }
        if let Some(target) = self.targeting.target(context) {
            actor.turn_to(target - actor.position, TURN_RATE, 0.0);
        }
        if let Some((car, _)) =
            context.nearest_player(actor.position, |car| is_underfoot(actor, car))
        {
            self.melee
                .begin(actor, AttackKind::Kick, params.kicking, car);
        }
        if let Some(car) = victim.filter(|_| !self.melee.is_running()) {
            context.order = Some(FireOrder {
                gun: actor.position + UP * GUN_HEIGHT,
                car,
            });
        }
    }
}
