//! Kicking a car, or picking it up and throwing it.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use nalgebra::{Isometry3, UnitQuaternion};
use rccars_physics::{Car, UP, Vec3};

use super::actor::Actor;
use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::{flat_distance, is_sane};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::event::WorldEvent;

/// A car this near is attacked, m.
const CLOSE_RANGE: f32 = 0.8;
/// A car further above or below the feet than this is not attacked, m.
const LEVEL: f32 = 0.6;
/// How fast the attacker turns to the car, rad/s.
const TURN_RATE: f32 = TAU;
/// From this moment of the sequence a car that is out of reach has escaped, s.
const ESCAPE_TIME: f32 = 0.5;
const KICK_REACH: f32 = 1.1;
const KICK_TIME: RangeInclusive<f32> = 0.65..=1.0;
/// The speed that a kick adds away from the attacker and upwards, m/s.
const KICK_AWAY: f32 = 4.0;
const KICK_UP: f32 = 7.0;
const GRAB_REACH: f32 = 1.4;
const GRAB_TIME: RangeInclusive<f32> = 0.6..=1.0;
const RELEASE_TIME: f32 = 2.0;
/// The speed of a thrown car ahead and upwards, m/s.
const THROW_AHEAD: f32 = 7.0;
const THROW_UP: f32 = 4.0;
/// The car passes through its attacker for this long, so that it gets clear.
const INTANGIBLE_TICKS: u32 = TICKS_PER_SECOND / 2;

/// Whether `car` is free and at the level of the feet.
pub(super) fn is_attackable(actor: &Actor, car: &Car) -> bool {
    !car.is_carried() && (car.origin().y - actor.position.y).abs() <= LEVEL
}

/// Whether `car` is near enough to be attacked whatever it does.
pub(super) fn is_underfoot(actor: &Actor, car: &Car) -> bool {
    flat_distance(car.origin(), actor.position) < CLOSE_RANGE && is_attackable(actor, car)
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) enum AttackKind {
    Kick,
    /// Holds the index of the hand's bone.
    Throw(usize),
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
enum Progress {
    Reaching,
    /// Holds the car's rotation in the axes of the hand.
    Holding(UnitQuaternion<f32>),
    /// The attack has landed or the car has escaped, and the sequence plays to its end.
    Done,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Attack {
    kind: AttackKind,
    animation: Animation,
    car: usize,
    progress: Progress,
}

/// One attacker's attack, if there is one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Melee {
    attack: Option<Attack>,
    intangible_ticks: u32,
}

impl Melee {
    pub(super) fn is_running(&self) -> bool {
        self.attack.is_some()
    }

    pub(super) fn is_solid(&self) -> bool {
        self.intangible_ticks == 0
    }

    /// Begins an attack, unless the model lacks its sequence.
    pub(super) fn begin(
        &mut self,
        actor: &mut Actor,
        kind: AttackKind,
        animation: Animation,
        car: usize,
    ) {
        if animation.exists() {
            actor.animator.start(animation);
            self.attack = Some(Attack {
                kind,
                animation,
                car,
                progress: Progress::Reaching,
            });
        }
    }

    /// Ends the attack, and drops a car that is held.
    pub(super) fn abandon(&mut self, context: &mut Context) {
        if let Some(Attack {
            car,
            progress: Progress::Holding(_),
            ..
        }) = self.attack.take()
            && let Some(car) = context.held_car(car)
        {
            car.release(Vec3::zeros());
        }
    }

    /// Plays one tick, with the attacker's clock at `rate` times real time.
    pub(super) fn step(&mut self, actor: &mut Actor, rate: f32, context: &mut Context) {
        self.intangible_ticks = self.intangible_ticks.saturating_sub(1);
        let Some(attack) = &mut self.attack else {
            return;
        };
        actor.animator.play(attack.animation, rate * TICK);
        let has_hands_on = match attack.progress {
            Progress::Reaching => attack.reach(actor, rate, context),
            Progress::Holding(grip) => attack.hold(actor, grip, context),
            Progress::Done => false,
        };
        if has_hands_on {
            self.intangible_ticks = INTANGIBLE_TICKS;
        }
        if actor.animator.is_over() {
            self.abandon(context);
        }
    }
}

impl Attack {
    /// Reaches for the car for one tick, and returns whether it was kicked or grabbed.
    fn reach(&mut self, actor: &mut Actor, rate: f32, context: &mut Context) -> bool {
        let time = actor.animator.time();
        let reach = if let AttackKind::Kick = self.kind {
            KICK_REACH
        } else {
            GRAB_REACH
        };
        let is_there = |car: &&mut Car| {
            !car.is_carried()
                && (time < ESCAPE_TIME || flat_distance(car.origin(), actor.position) <= reach)
        };
        let Some(car) = context.car_mut(self.car).filter(is_there) else {
            self.progress = Progress::Done;
            return false;
        };
        actor.turn_to(car.origin() - actor.position, TURN_RATE * rate, 0.0);
        match self.kind {
            AttackKind::Kick if KICK_TIME.contains(&time) => {
                car.push(actor.position, KICK_AWAY, KICK_UP);
                self.progress = Progress::Done;
                context.emit(WorldEvent::Kicked { car: self.car });
            }
            AttackKind::Throw(bone) if GRAB_TIME.contains(&time) => {
                let hand = hand_pose(actor, bone);
                let attitude = car.body().rotation();
                car.carry(&Isometry3::from_parts(hand.translation, attitude));
                self.progress = Progress::Holding(hand.rotation.inverse() * attitude);
                context.emit(WorldEvent::Grabbed { car: self.car });
            }
            AttackKind::Kick | AttackKind::Throw(_) => return false,
        }
        true
    }

    /// Carries or throws the car, and returns whether it was still in the hand. A return to the
    /// track takes it away.
    fn hold(&mut self, actor: &Actor, grip: UnitQuaternion<f32>, context: &mut Context) -> bool {
        let takes_part = context.car(self.car).is_some();
        self.progress = Progress::Done;
        let (AttackKind::Throw(bone), Some(car)) = (self.kind, context.held_car(self.car)) else {
            return false;
        };
        if !takes_part {
            car.release(Vec3::zeros());
            return false;
        }
        car.carry(&(hand_pose(actor, bone) * grip));
        if actor.animator.time() > RELEASE_TIME || actor.animator.is_over() {
            car.release(actor.forward() * THROW_AHEAD + UP * THROW_UP);
            context.emit(WorldEvent::Thrown { car: self.car });
        } else {
            self.progress = Progress::Holding(grip);
        }
        true
    }
}

/// A bone in the world, without its scale. A damaged one is replaced by a place above the feet.
fn hand_pose(actor: &Actor, bone: usize) -> Isometry3<f32> {
    let matrix = actor.bone(bone);
    let position = Some(Vec3::from(matrix.position()))
        .filter(is_sane)
        .unwrap_or(actor.position + UP);
    let [_, up, forward] = matrix.axes().map(Vec3::from);
    let rotation = Some(UnitQuaternion::face_towards(&forward, &up))
        .filter(|rotation| rotation.norm().is_normal());
    Isometry3::from_parts(position.into(), rotation.unwrap_or_default())
}
