//! One wheel: where it hangs, what it stands on and how it is seen to turn.

use std::f32::consts::TAU;

use super::{CarParams, Input, WheelMount};
use crate::body::RigidBody;
use crate::geometry::{Sphere, Vec3, toward};
use crate::track::Touch;

/// A wheel may sink this far into the track, in metres. Without it one on a slope never gets clear.
pub(super) const WHEEL_TOLERANCE: f32 = 0.002;

/// How fast the rolling rate follows the ground, and dies away in the air, in rad/s².
const ROLL_RESPONSE: f32 = 200.0;
const ROLL_RESPONSE_IN_AIR: f32 = 5.0;
/// How fast wheelspin builds up and dies away, in rad/s².
const WHEELSPIN_RISE: f32 = 70.0;
const WHEELSPIN_FALL: f32 = 35.0;
/// A pedal further down than this spins the wheels.
const WHEELSPIN_PEDAL: f32 = 0.3;
/// On the ground there is no wheelspin above this many m/s.
const WHEELSPIN_END_SPEED: f32 = 4.0;
/// The difference from the rolling rate that is a slip of 1, in rad/s.
const FULL_SLIP: f32 = 20.0;

/// The state of one wheel.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Wheel {
    /// In metres.
    pub radius: f32,
    /// Of its spring, in metres.
    pub length: f32,
    /// What the last step added to that.
    pub(crate) length_change: f32,
    /// Where it stands. The surface is that under any decal.
    pub contact: Option<Touch>,
    /// How far its lowest point is under still water, in metres; 0 when dry.
    pub water_depth: f32,
    /// How far it has turned forwards about its axle, from 0 to 2π.
    pub spin_angle: f32,
    /// How fast it turns, in rad/s. Spin is only seen: it has no effect on the car.
    pub spin_rate: f32,
    /// How much it skids or spins, from 0 to 1.
    pub slip: f32,
    /// The top of its spring, from the centre of mass in the car's axes.
    pub(super) top: Vec3,
    roll_rate: f32,
    wheelspin: f32,
}

impl Wheel {
    /// The wheel of a car at rest on its springs.
    pub(super) fn new(params: &CarParams, mount: &WheelMount) -> Self {
        Self {
            radius: mount.radius,
            length: params.springs.length - params.springs.sag,
            length_change: 0.0,
            contact: None,
            water_depth: 0.0,
            spin_angle: 0.0,
            spin_rate: 0.0,
            slip: 0.0,
            top: mount.spring_top - params.centre_of_mass(),
            roll_rate: 0.0,
            wheelspin: 0.0,
        }
    }

    /// Its centre in the world, on the car with this `body`.
    #[inline]
    pub fn centre(&self, body: &RigidBody) -> Vec3 {
        self.centre_at(body, self.length)
    }

    #[inline]
    pub(super) fn centre_at(&self, body: &RigidBody, length: f32) -> Vec3 {
        body.point_under(self.top, length)
    }

    #[inline]
    pub(super) fn sphere(&self, body: &RigidBody) -> Sphere {
        Sphere::new(self.centre(body), self.radius)
    }

    /// The radius within which a face counts as inside the wheel.
    #[inline]
    pub(super) fn solid_radius(&self) -> f32 {
        self.radius - WHEEL_TOLERANCE
    }

    /// Turns the wheel, which points along `heading`, as the ground and the pedals drive it.
    pub(super) fn spin(&mut self, body: &RigidBody, heading: Vec3, drive: &SpinDrive, dt: f32) {
        let ground_rate = self.contact.map_or(0.0, |_| {
            body.point_velocity(self.centre_at(body, self.length + self.radius))
                .dot(&heading)
                / self.radius
        });
        if drive.is_braking {
            self.roll_rate = 0.0;
            self.wheelspin = 0.0;
        } else {
            self.roll_rate = toward(self.roll_rate, ground_rate, drive.roll_response * dt);
            self.wheelspin = toward(
                self.wheelspin,
                drive.wheelspin,
                drive.wheelspin_response * dt,
            );
        }
        self.turn(dt);
        self.slip = ((self.spin_rate - ground_rate).abs() / FULL_SLIP).min(1.0);
    }

    /// Turns the wheel as if it rolled at `speed` m/s.
    #[inline]
    pub(super) fn roll(&mut self, speed: f32, dt: f32) {
        self.roll_rate = speed / self.radius;
        self.wheelspin = 0.0;
        self.slip = 0.0;
        self.turn(dt);
    }

    #[inline]
    fn turn(&mut self, dt: f32) {
        self.spin_rate = self.roll_rate + self.wheelspin;
        let angle = self.spin_angle + self.spin_rate * dt;
        // The remainder is slow, and a wheel rarely turns more than once in a step.
        self.spin_angle = if (0.0..TAU).contains(&angle) {
            angle
        } else if (TAU..2.0 * TAU).contains(&angle) {
            angle - TAU
        } else {
            angle.rem_euclid(TAU)
        };
    }
}

/// What turns all the wheels of a car during one frame.
pub(super) struct SpinDrive {
    is_braking: bool,
    roll_response: f32,
    wheelspin: f32,
    wheelspin_response: f32,
}

impl SpinDrive {
    pub(super) fn new(
        params: &CarParams,
        input: &Input,
        speed: f32,
        is_grounded: bool,
        is_braking: bool,
    ) -> Self {
        let (direction, wheelspin_response) = match (
            input.forward > WHEELSPIN_PEDAL,
            input.back > WHEELSPIN_PEDAL,
        ) {
            (true, _) => (1.0, WHEELSPIN_RISE),
            (false, true) => (-1.0, WHEELSPIN_RISE),
            (false, false) => (0.0, WHEELSPIN_FALL),
        };
        let (share, roll_response) = if is_grounded {
            ((1.0 - speed / WHEELSPIN_END_SPEED).max(0.0), ROLL_RESPONSE)
        } else {
            (1.0, ROLL_RESPONSE_IN_AIR)
        };
        Self {
            is_braking,
            roll_response,
            wheelspin: direction * share * params.tyres.wheelspin,
            wheelspin_response,
        }
    }
}
