//! The steadied motion of a car, and the views that ride on it.

use std::f32::consts::{PI, TAU};

use rccars_physics::{UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{RaceCar, TICK, heading, yaw_of};

use crate::math::{flat, mix, ramp};

/// How quickly each part catches up with the car, in shares of its lag a second.
const TRAIL_RATE: f32 = 5.0;
const SLOPE_RATE: f32 = 2.5;
const GAZE_RATE: f32 = 30.0;
const PITCH_RATE: f32 = 12.0;
const HEIGHT_RATE: f32 = 9.0;
/// The trailing camera turns no faster than this however the car spins, in radians a second.
const FASTEST_TRAIL: f32 = 3.5;
/// The steadied height stays this near to the car's, in metres.
const HEIGHT_BAND: f32 = 0.2;
/// A car whose roof points upwards less than this is tumbling, and its nose tells nothing.
const LEAST_UPRIGHT: f32 = 0.25;
/// The bumper camera's place before and above the middle of the car, in metres.
const BUMPER: [f32; 2] = [0.1, 0.02];
/// The orbit's radius and height, in metres.
const ORBIT: [f32; 2] = [1.15, 0.36];
/// A boom starts this far above the middle of the car, in metres.
const PIVOT_HEIGHT: f32 = 0.02;

/// A place behind a car.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    /// In metres, at rest and at speed.
    distances: [f32; 2],
    height: f32,
    /// How far above the car the view points, in radians.
    tilt: f32,
}

impl Trail {
    /// Much like the original's chase camera, which cannot look back.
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
pub(super) struct Follow {
    /// The middle of the car, as it is.
    pub(super) centre: Vec3,
    height: f32,
    /// The yaw and pitch of the nose, slowly for a camera behind it and quickly for one in it.
    trail: f32,
    slope: f32,
    gaze: f32,
    pitch: f32,
    /// From 0 when slow to 1 at speed.
    pace: f32,
}

impl Follow {
    /// Caught up with `car`.
    pub(super) fn of(car: &RaceCar) -> Self {
        let centre = centre_of(car, 1.0);
        let nose = car.pose(1.0) * Vec3::z();
        let pitch = nose.y.atan2(flat(nose).norm());
        Self {
            centre,
            height: centre.y,
            trail: yaw_of(nose),
            slope: pitch,
            gaze: yaw_of(nose),
            pitch,
            pace: ramp(4.0, 8.0, car.car().speed()),
        }
    }

    /// One tick later.
    pub(super) fn after(&self, car: &RaceCar) -> Self {
        let mut goal = Self::of(car);
        if (car.pose(1.0) * UP).y < LEAST_UPRIGHT {
            goal.trail = self.trail;
            goal.gaze = self.gaze;
            goal.slope = 0.0;
            goal.pitch = 0.0;
        }
        let swing = turn(self.trail, goal.trail) * TRAIL_RATE;
        let height = mix(self.height, goal.height, HEIGHT_RATE * TICK);
        Self {
            centre: goal.centre,
            height: goal.height + (height - goal.height).clamp(-HEIGHT_BAND, HEIGHT_BAND),
            trail: self.trail + swing.clamp(-FASTEST_TRAIL, FASTEST_TRAIL) * TICK,
            slope: mix(self.slope, goal.slope, SLOPE_RATE * TICK),
            gaze: self.gaze + turn(self.gaze, goal.gaze) * GAZE_RATE * TICK,
            pitch: mix(self.pitch, goal.pitch, PITCH_RATE * TICK),
            pace: mix(self.pace, goal.pace, SLOPE_RATE * TICK),
        }
    }

    /// `share` of the way to `next`, with the car where it is drawn then.
    pub(super) fn blended(&self, next: &Self, share: f32, car: &RaceCar) -> Self {
        Self {
            centre: centre_of(car, share),
            height: mix(self.height, next.height, share),
            trail: mix(self.trail, next.trail, share),
            slope: mix(self.slope, next.slope, share),
            gaze: mix(self.gaze, next.gaze, share),
            pitch: mix(self.pitch, next.pitch, share),
            pace: mix(self.pace, next.pace, share),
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
    pub(super) fn astern(&self) -> f32 {
        self.trail + PI
    }

    pub(super) fn trailing(&self, trail: Trail, looks_back: bool) -> Viewpoint {
        let (bearing, slope) = if looks_back {
            (self.trail, -self.slope)
        } else {
            (self.astern(), self.slope)
        };
        let distance = mix(trail.distances[0], trail.distances[1], self.pace);
        // On the way down a hill, the ground behind the car is higher.
        let height = (trail.height - 0.6 * distance * slope.sin()).max(trail.height / 2.0);
        let view = Viewpoint::around(self.target(), bearing, distance, height);
        Viewpoint::from_angles(view.eye, view.yaw(), view.pitch() + trail.tilt)
    }

    pub(super) fn on_board(&self, looks_back: bool) -> Viewpoint {
        let (yaw, pitch) = if looks_back {
            (self.gaze + PI, -self.pitch)
        } else {
            (self.gaze, self.pitch)
        };
        let eye = self.centre + heading(yaw) * BUMPER[0] + UP * BUMPER[1];
        Viewpoint::from_angles(eye, yaw, pitch)
    }

    pub(super) fn orbiting(&self, bearing: f32) -> Viewpoint {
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
