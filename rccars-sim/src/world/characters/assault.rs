//! Kicking a car, or picking it up and throwing it.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use nalgebra::{Isometry3, UnitQuaternion};
use rccars_physics::{Car, UP, Vec3};

use super::puppet::Puppet;
use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::{flat_distance, is_sane};
use crate::world::animator::Animation;
use crate::world::context::Context;
use crate::world::event::WorldEvent;

/// A car this near is attacked, m ...
const CLOSE_RANGE: f32 = 0.8;
/// ... and none that is further above or below the feet than this.
const LEVEL: f32 = 0.6;
/// In rad/s.
const TURN_RATE: f32 = TAU;
/// From this moment of the sequence a car that is out of reach has escaped, s.
const ESCAPE_TIME: f32 = 0.5;
const KICK_REACH: f32 = 1.1;
const KICK_TIME: RangeInclusive<f32> = 0.65..=1.0;
/// Away and up, m/s.
const KICK_SPEED: [f32; 2] = [4.0, 7.0];
const GRAB_REACH: f32 = 1.4;
const GRAB_TIME: RangeInclusive<f32> = 0.6..=1.0;
const RELEASE_TIME: f32 = 2.0;
/// Ahead and up, m/s.
const THROW_SPEED: [f32; 2] = [7.0, 4.0];
/// The car passes through its attacker for this long, so that it gets clear.
const INTANGIBLE_TICKS: u32 = TICKS_PER_SECOND / 2;

/// Whether `car` is free and at the level of the feet.
pub(super) fn is_attackable(puppet: &Puppet, car: &Car) -> bool {
    !car.is_carried() && (car.origin().y - puppet.position.y).abs() <= LEVEL
}

/// Whether `car` is near enough to be attacked whatever it does.
pub(super) fn is_underfoot(puppet: &Puppet, car: &Car) -> bool {
    flat_distance(car.origin(), puppet.position) < CLOSE_RANGE && is_attackable(puppet, car)
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) enum Blow {
    Kick,
    /// With the bone of the hand.
    Throw(usize),
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
enum Progress {
    Reaching,
    /// With the car's attitude in the axes of the hand.
    Holding(UnitQuaternion<f32>),
    /// The sequence plays out, after a blow or an escape.
    Done,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Attack {
    blow: Blow,
    animation: Animation,
    car: usize,
    progress: Progress,
}

/// One attacker's attack, if there is one.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Assault {
    attack: Option<Attack>,
    intangible_ticks: u32,
}

impl Assault {
    pub(super) fn is_running(&self) -> bool {
        self.attack.is_some()
    }

    pub(super) fn is_solid(&self) -> bool {
        self.intangible_ticks == 0
    }

    /// Nothing begins if the model lacks the sequence.
    pub(super) fn begin(
        &mut self,
        puppet: &mut Puppet,
        blow: Blow,
        animation: Animation,
        car: usize,
    ) {
        if animation.exists() {
            puppet.animator.start(animation);
            self.attack = Some(Attack {
                blow,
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
    pub(super) fn step(&mut self, puppet: &mut Puppet, rate: f32, context: &mut Context) {
        self.intangible_ticks = self.intangible_ticks.saturating_sub(1);
        let Some(attack) = &mut self.attack else {
            return;
        };
        puppet.animator.play(attack.animation, rate * TICK);
        let has_hands_on = match attack.progress {
            Progress::Reaching => attack.reach(puppet, rate, context),
            Progress::Holding(grip) => attack.hold(puppet, grip, context),
            Progress::Done => false,
        };
        if has_hands_on {
            self.intangible_ticks = INTANGIBLE_TICKS;
        }
        if puppet.animator.is_over() {
            self.abandon(context);
        }
    }
}

impl Attack {
    /// Says whether the car was kicked or grabbed.
    fn reach(&mut self, puppet: &mut Puppet, rate: f32, context: &mut Context) -> bool {
        let time = puppet.animator.time();
        let reach = if let Blow::Kick = self.blow {
            KICK_REACH
        } else {
            GRAB_REACH
        };
        let is_there = |car: &&mut Car| {
            !car.is_carried()
                && (time < ESCAPE_TIME || flat_distance(car.origin(), puppet.position) <= reach)
        };
        let Some(car) = context.car_mut(self.car).filter(is_there) else {
            self.progress = Progress::Done;
            return false;
        };
        puppet.turn_to(car.origin() - puppet.position, TURN_RATE * rate, 0.0);
        match self.blow {
            Blow::Kick if KICK_TIME.contains(&time) => {
                car.push(puppet.position, KICK_SPEED[0], KICK_SPEED[1]);
                self.progress = Progress::Done;
                context.emit(WorldEvent::Kicked { car: self.car });
            }
            Blow::Throw(bone) if GRAB_TIME.contains(&time) => {
                let hand = hand_pose(puppet, bone);
                let attitude = car.body().rotation();
                car.carry(&Isometry3::from_parts(hand.translation, attitude));
                self.progress = Progress::Holding(hand.rotation.inverse() * attitude);
                context.emit(WorldEvent::Grabbed { car: self.car });
            }
            Blow::Kick | Blow::Throw(_) => return false,
        }
        true
    }

    /// Says whether the car was still in hand: a return to the track takes it away.
    fn hold(&mut self, puppet: &Puppet, grip: UnitQuaternion<f32>, context: &mut Context) -> bool {
        let takes_part = context.car(self.car).is_some();
        self.progress = Progress::Done;
        let (Blow::Throw(bone), Some(car)) = (self.blow, context.held_car(self.car)) else {
            return false;
        };
        if !takes_part {
            car.release(Vec3::zeros());
            return false;
        }
        car.carry(&(hand_pose(puppet, bone) * grip));
        if puppet.animator.time() > RELEASE_TIME || puppet.animator.is_over() {
            car.release(puppet.forward() * THROW_SPEED[0] + UP * THROW_SPEED[1]);
            context.emit(WorldEvent::Thrown { car: self.car });
        } else {
            self.progress = Progress::Holding(grip);
        }
        true
    }
}

/// A bone in the world, without its scale. A damaged one is replaced by a place above the feet.
fn hand_pose(puppet: &Puppet, bone: usize) -> Isometry3<f32> {
    let matrix = puppet.bone(bone);
    let position = Some(Vec3::from(matrix.position()))
        .filter(is_sane)
        .unwrap_or(puppet.position + UP);
    let [_, up, forward] = matrix.axes().map(Vec3::from);
    let rotation = Some(UnitQuaternion::face_towards(&forward, &up))
        .filter(|rotation| rotation.norm().is_normal());
    Isometry3::from_parts(position.into(), rotation.unwrap_or_default())
}
