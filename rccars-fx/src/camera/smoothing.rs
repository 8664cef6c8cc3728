//! The smoothed motion of a car, and the camera positions that are derived from it.

use std::f32::consts::{PI, TAU};

use rccars_physics::{UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{RaceCar, TICK, heading, yaw_of};

use crate::math::{flat, mix, ramp};

/// How quickly each smoothed value catches up with the car, as the share of its lag that it makes
/// up in a second.
const CHASE_YAW_RATE: f32 = 5.0;
const CHASE_PITCH_RATE: f32 = 2.5;
const BUMPER_YAW_RATE: f32 = 30.0;
const BUMPER_PITCH_RATE: f32 = 12.0;
const HEIGHT_RATE: f32 = 9.0;
/// A chase camera turns no faster than this however the car spins, in radians a second.
const FASTEST_CHASE_TURN: f32 = 3.5;
/// The smoothed height stays this near the car's real height, in metres.
const HEIGHT_BAND: f32 = 0.2;
/// A car is tumbling when the y of its up vector is less than this. The camera then ignores the way
/// that its nose points.
const LEAST_UPRIGHT: f32 = 0.25;
/// The bumper camera's place before and above the middle of the car, in metres.
const BUMPER: [f32; 2] = [0.1, 0.02];
/// The orbit's radius and height, in metres.
const ORBIT: [f32; 2] = [1.15, 0.36];
/// A boom starts this far above the middle of the car, in metres.
const PIVOT_HEIGHT: f32 = 0.02;

/// Where a chase camera hangs behind a car.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChaseOffset {
    /// The distance behind the car at rest and at speed, in metres.
    distances: [f32; 2],
    height: f32,
    /// How far above the car the view points, in radians.
    tilt: f32,
}

impl ChaseOffset {
    /// Close to the original's chase camera. It stands in for that one when the player looks back.
    pub(super) const CLOSE: Self = Self {
        distances: [0.9, 1.2],
        height: 0.38,
        tilt: 11_f32.to_radians(),
    };
    pub(super) const FAR: Self = Self {
        distances: [1.7, 2.1],
        height: 0.78,
        tilt: 10_f32.to_radians(),
    };
}

/// A car's motion without its jolts. Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub(super) struct SmoothedMotion {
    /// The middle of the car, which is not smoothed.
    pub(super) centre: Vec3,
    height: f32,
    /// The yaw and pitch of the nose. They follow it slowly for a chase camera and quickly for the
    /// bumper camera.
    chase_yaw: f32,
    chase_pitch: f32,
    bumper_yaw: f32,
    bumper_pitch: f32,
    /// From 0 when slow to 1 at speed.
    speed_share: f32,
}

impl SmoothedMotion {
    /// The present motion of `car`, with no lag.
    pub(super) fn of(car: &RaceCar) -> Self {
        let centre = centre_of(car, 1.0);
        let nose = car.pose(1.0) * Vec3::z();
        let pitch = nose.y.atan2(flat(nose).norm());
        Self {
            centre,
            height: centre.y,
            chase_yaw: yaw_of(nose),
            chase_pitch: pitch,
            bumper_yaw: yaw_of(nose),
            bumper_pitch: pitch,
            speed_share: ramp(4.0, 8.0, car.car().speed()),
        }
    }

    /// The motion after one more tick of following `car`.
    pub(super) fn after(&self, car: &RaceCar) -> Self {
        let mut goal = Self::of(car);
        if (car.pose(1.0) * UP).y < LEAST_UPRIGHT {
            goal.chase_yaw = self.chase_yaw;
            goal.bumper_yaw = self.bumper_yaw;
            goal.chase_pitch = 0.0;
            goal.bumper_pitch = 0.0;
        }
        let swing = turn(self.chase_yaw, goal.chase_yaw) * CHASE_YAW_RATE;
        let height = mix(self.height, goal.height, HEIGHT_RATE * TICK);
        Self {
            centre: goal.centre,
            height: goal.height + (height - goal.height).clamp(-HEIGHT_BAND, HEIGHT_BAND),
            chase_yaw: self.chase_yaw + swing.clamp(-FASTEST_CHASE_TURN, FASTEST_CHASE_TURN) * TICK,
            chase_pitch: mix(self.chase_pitch, goal.chase_pitch, CHASE_PITCH_RATE * TICK),
            bumper_yaw: self.bumper_yaw
                + turn(self.bumper_yaw, goal.bumper_yaw) * BUMPER_YAW_RATE * TICK,
            bumper_pitch: mix(
                self.bumper_pitch,
                goal.bumper_pitch,
                BUMPER_PITCH_RATE * TICK,
            ),
            speed_share: mix(self.speed_share, goal.speed_share, CHASE_PITCH_RATE * TICK),
        }
    }

    /// Blends `share` of the way to `next`. The centre is where `car` is drawn at that moment.
    pub(super) fn blended(&self, next: &Self, share: f32, car: &RaceCar) -> Self {
        Self {
            centre: centre_of(car, share),
            height: mix(self.height, next.height, share),
            chase_yaw: mix(self.chase_yaw, next.chase_yaw, share),
            chase_pitch: mix(self.chase_pitch, next.chase_pitch, share),
            bumper_yaw: mix(self.bumper_yaw, next.bumper_yaw, share),
            bumper_pitch: mix(self.bumper_pitch, next.bumper_pitch, share),
            speed_share: mix(self.speed_share, next.speed_share, share),
        }
    }

    /// What a camera aims at.
    pub(super) fn target(&self) -> Vec3 {
        flat(self.centre) + UP * self.height
    }

    pub(super) fn pivot(&self) -> Vec3 {
        self.centre + UP * PIVOT_HEIGHT
    }

    /// The bearing of the place behind the car.
    pub(super) fn bearing_behind(&self) -> f32 {
        self.chase_yaw + PI
    }

    pub(super) fn chase_view(&self, offset: ChaseOffset, looks_back: bool) -> Viewpoint {
        let (bearing, slope) = if looks_back {
            (self.chase_yaw, -self.chase_pitch)
        } else {
            (self.bearing_behind(), self.chase_pitch)
        };
        let distance = mix(offset.distances[0], offset.distances[1], self.speed_share);
        // On the way down a hill, the ground behind the car is higher.
        let height = (offset.height - 0.6 * distance * slope.sin()).max(offset.height / 2.0);
        let view = Viewpoint::around(self.target(), bearing, distance, height);
        Viewpoint::from_angles(view.eye, view.yaw(), view.pitch() + offset.tilt)
    }

    pub(super) fn bumper_view(&self, looks_back: bool) -> Viewpoint {
        let (yaw, pitch) = if looks_back {
            (self.bumper_yaw + PI, -self.bumper_pitch)
        } else {
            (self.bumper_yaw, self.bumper_pitch)
        };
        let eye = self.centre + heading(yaw) * BUMPER[0] + UP * BUMPER[1];
        Viewpoint::from_angles(eye, yaw, pitch)
    }

    pub(super) fn orbit_view(&self, bearing: f32) -> Viewpoint {
        Viewpoint::around(self.target(), bearing, ORBIT[0], ORBIT[1])
    }
}

/// The middle of a car's body, between the previous tick (`blend` 0) and the latest (1).
pub(super) fn centre_of(car: &RaceCar, blend: f32) -> Vec3 {
    let centre = car.car().params().shape.shell.centre();
    car.pose(blend).transform_point(&centre.into()).coords
}

/// The shorter turn from one angle to another.
fn turn(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}
