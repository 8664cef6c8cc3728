//! Getting an overturned car back on its wheels.

use super::chassis::{Chassis, TOUCH_MARGIN};
use super::{Car, CarParams, Placement, ReturnCause};
use crate::body::BodyState;
use crate::geometry::{UP, Vec3};
use crate::track::{Search, Track};

/// A car is stood up this far from the track, in metres, and drops from there.
const CLEARANCE: f32 = 0.5;
const CLEARING_ROUNDS: usize = 10;
/// Steering rolls a car that moves no faster than this, in m/s ...
const ROLL_OVER_SPEED: f32 = 0.8;
/// ... whose nose is within 30° of level ...
const ROLL_OVER_PITCH_SINE: f32 = 0.5;
/// ... and that is rolled by 70° or more.
const ROLL_OVER_ROLL_COSINE: f32 = 0.342_020_15;
/// A roll that the ground stops is tried again this much higher, in metres.
const ROLL_OVER_RAISE: f32 = 0.009;

impl Car {
    /// Whether a wheel or the body touches the track.
    pub(crate) fn touches(&self, track: &Track) -> bool {
        track.is_within(&self.spheres(), TOUCH_MARGIN)
    }

    /// Whether the body, as opposed to a wheel, touches the track.
    pub fn body_touches(&self, track: &Track) -> bool {
        track.is_within(&self.spheres()[self.wheels().len()..], TOUCH_MARGIN)
    }

    /// Levels the car and lifts it clear. Where there is no room it asks for a return instead.
    pub(super) fn set_upright(&mut self, track: &Track) -> bool {
        // The model's origin can be under the ground, but a sphere's centre never is.
        let roof = self.spheres()[self.wheels().len() + 1].centre;
        let mut origin = if track.crosses(roof, self.origin()) {
            roof
        } else {
            self.origin()
        };
        let mut has_room = true;
        for _ in 0..CLEARING_ROUNDS {
            let Some(touch) = track.nearest(origin, CLEARANCE) else {
                break;
            };
            let away = touch.point + touch.normal * CLEARANCE;
            has_room &= !track.crosses(origin, away);
            origin = away;
        }
        let mut body = self.chassis.body;
        let rotation = Placement::facing(origin, body.forward()).rotation();
        body.set_state(BodyState::at_rest(
            origin + self.params.centre_of_mass(),
            rotation,
        ));
        if !has_room
            || self
                .chassis
                .spheres(&body)
                .iter()
                .any(|sphere| track.crosses(origin, sphere.centre))
        {
            self.returns.request(ReturnCause::Wedged);
            return false;
        }
        self.chassis.body = body;
        self.chassis.lift_off();
        self.sleep = Default::default();
        true
    }
}

/// Lets steering roll a car that lies on its side or roof. If it does, that replaces the step.
pub(super) fn roll_over(
    chassis: &mut Chassis,
    search: Search<'_>,
    params: &CarParams,
    steer: f32,
    time: f32,
) -> bool {
    let mut body = chassis.body;
    if steer == 0.0 || params.roll_over_torque == 0.0 || body.speed() > ROLL_OVER_SPEED {
        return false;
    }
    let pitch_sine = body.forward().y;
    let pitch_cosine = (1.0 - pitch_sine * pitch_sine).max(0.0).sqrt();
    if pitch_sine.abs() > ROLL_OVER_PITCH_SINE || body.up().y > ROLL_OVER_ROLL_COSINE * pitch_cosine
    {
        return false;
    }
    let torque = body.forward() * (params.roll_over_torque * (1.0 + steer.abs())).copysign(-steer);
    body = body.advanced(Vec3::zeros(), torque, time);
    body.limit(&params.limits);
    chassis.try_move(search, body) || {
        body.set_position(body.position() + UP * ROLL_OVER_RAISE);
        chassis.try_move(search, body)
    }
}
