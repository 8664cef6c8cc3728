//! The camera behind a player's car.

use rccars_physics::{RigidBody, Track, UP, Vec3};

use super::spring::Spring;
use super::{CameraSettings, Viewpoint, pitch_of};
use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::{flat, flat_direction, heading, toward, turn_between, yaw_of};
use crate::rollback::smoothing;

/// The eye falls back by half its distance between these speeds, m/s.
const PULL_BACK_SPEEDS: [f32; 2] = [4.0, 8.0];
/// The rate at which the eye falls back with speed, m/s.
const PULL_BACK_RATE: f32 = 1.0;
/// The rate at which a boost moves the eye back by another fifth of its distance, m/s.
const BOOST_PULL_RATE: f32 = 0.5;
/// The rate at which the eye returns after a boost, m/s.
const BOOST_RELEASE_RATE: f32 = 0.3;
/// Within this angle to either side the eye returns behind the car ever more slowly, degrees.
const ANGLE_BAND: f32 = 20.0;
/// A car that turns faster than this, rad/s, is followed only at [`SPIN_ANGLE_RATE`], degrees/s.
const SPIN: f32 = std::f32::consts::PI;
const SPIN_ANGLE_RATE: f32 = 30.0;
/// When the nose points higher than this (the cosine of 30° from straight up), the heading also
/// uses the roof's direction.
const REARING: f32 = 0.866;
/// Where the eye waits while a person holds the car, m, and for how many ticks at least.
const GRAB_DISTANCE: f32 = 2.0;
const GRAB_HEIGHT: f32 = 1.0;
const GRAB_TICKS: u32 = 3 * TICKS_PER_SECOND;
/// Where the eye is in the developer's flight, m.
const FLIGHT_DISTANCE: f32 = 1.0443;
const FLIGHT_HEIGHT: f32 = 0.4091;
/// The line of sight runs from this far above the car to this far below the eye, m.
const SIGHT_ABOVE_CAR: f32 = 0.15;
const SIGHT_BELOW_EYE: f32 = 0.06;
/// An eye that comes this near to the water rises to twice as much, m.
const WATER_CLEARANCE: f32 = 0.07;
/// Water further above the eye than this is on another level of the track, m.
const WATER_RANGE: f32 = 3.0;

/// What the camera needs to know of its car.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject {
    centre: Vec3,
    nose: Vec3,
    roof: Vec3,
    speed: f32,
    spin: f32,
    /// Whether the boost and the throttle are both held.
    pub(crate) boosting: bool,
    pub(crate) carried: bool,
}

impl Subject {
    pub(crate) fn of(body: &RigidBody) -> Self {
        Self {
            centre: body.position(),
            nose: body.forward(),
            roof: body.up(),
            speed: body.speed(),
            spin: body.angular_velocity().norm(),
            boosting: false,
            carried: false,
        }
    }

    fn heading(&self) -> Option<Vec3> {
        flat_direction(if self.nose.y > REARING {
            self.nose - self.roof
        } else {
            self.nose
        })
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct ChaseCamera {
    settings: CameraSettings,
    /// Where the springs hold the eye. Obstacles and water move the final view, but not this.
    eye: Vec3,
    heading: Vec3,
    speed_pull: f32,
    boost_pull: f32,
    swing: f32,
    swing_tilt: f32,
    /// Ticks since a person picked the car up, while the eye waits.
    grabbed: Option<u32>,
    previous: Viewpoint,
    view: Viewpoint,
}

impl ChaseCamera {
    /// A camera at rest behind the car.
    pub(crate) fn new(settings: CameraSettings, car: &Subject) -> Self {
        let heading = car.heading().unwrap_or_else(Vec3::z);
        let eye = car.centre - heading * settings.distance + UP * settings.height;
        let view = Viewpoint::above(eye, car.centre, settings.tilt.to_radians());
        Self {
            settings,
            eye,
            heading,
            speed_pull: 0.0,
            boost_pull: 0.0,
            swing: 0.0,
            swing_tilt: 0.0,
            grabbed: None,
            previous: view,
            view,
        }
    }

    /// The view between the previous tick (0) and the latest (1).
    pub(crate) fn view(&self, blend: f32) -> Viewpoint {
        self.previous.blended(&self.view, blend)
    }

    /// Cuts to the resting place behind the car. `time` is the time of the waves, s.
    pub(crate) fn snap(&mut self, car: &Subject, track: &Track, time: f32) {
        *self = Self::new(self.settings, car);
        self.keep_above_water(track, time);
        self.cut();
    }

    /// Ends the blending from the previous tick.
    pub(crate) fn cut(&mut self) {
        self.previous = self.view;
    }

    /// Hides a correction by continuing from the view that `earlier` had. `is_still` means that the
    /// race has not ticked since.
    pub(crate) fn smooth_from(&mut self, earlier: &Self, is_still: bool) {
        let is_grab = self.grabbed == Some(0);
        let from = if is_still { self.view } else { self.previous };
        match smoothing::view(&earlier.view, &from, &self.view).filter(|_| !is_grab) {
            Some(view) => {
                self.previous = earlier.view;
                self.view = view;
            }
            None => self.cut(),
        }
    }

    /// Follows the car for one tick.
    pub(crate) fn follow(&mut self, car: &Subject, track: &Track, time: f32) {
        self.heading = car.heading().unwrap_or(self.heading);
        let is_grab = car.carried && self.grabbed.is_none();
        self.grabbed = match self.grabbed {
            Some(ticks) => Some(ticks + 1).filter(|&ticks| car.carried || ticks < GRAB_TICKS),
            None => is_grab.then_some(0),
        };
        if is_grab {
            self.move_eye(car, GRAB_DISTANCE, GRAB_HEIGHT);
        } else if self.grabbed.is_none() {
            let distance = self.pull_back(car);
            self.move_eye(car, distance, self.settings.height);
        }

        self.previous = self.view;
        self.view = self.look_over_obstacles(car, track);
        self.keep_above_water(track, time);
        if is_grab {
            self.cut();
        }
    }

    /// Stays rigidly behind a flying car.
    pub(crate) fn follow_flight(&mut self, car: &Subject) {
        self.heading = car.heading().unwrap_or(self.heading);
        self.eye = car.centre - self.heading * FLIGHT_DISTANCE + UP * FLIGHT_HEIGHT;
        self.previous = self.view;
        self.view = Viewpoint::above(self.eye, car.centre, self.settings.tilt.to_radians());
    }

    /// Updates how far speed and boost pull the eye back, and returns the distance at which to
    /// follow, m.
    fn pull_back(&mut self, car: &Subject) -> f32 {
        let distance = self.settings.distance;
        let [slow, fast] = PULL_BACK_SPEEDS;
        let share = ((car.speed - slow) / (fast - slow)).clamp(0.0, 1.0);
        self.speed_pull = toward(
            self.speed_pull,
            0.5 * distance * share,
            PULL_BACK_RATE * TICK,
        );
        self.boost_pull = if car.boosting {
            toward(self.boost_pull, 0.2 * distance, BOOST_PULL_RATE * TICK)
        } else {
            toward(self.boost_pull, 0.0, BOOST_RELEASE_RATE * TICK)
        };
        distance + self.speed_pull + self.boost_pull
    }

    fn move_eye(&mut self, car: &Subject, distance: f32, height: f32) {
        let offset = self.eye - car.centre;
        let height = self.height_spring(height).step(offset.y);
        let angle = flat_direction(offset).map_or(0.0, |side| turn_between(-self.heading, side));
        let angle = self
            .angle_spring(car.spin)
            .step(angle.to_degrees())
            .to_radians();
        self.eye = car.centre + heading(yaw_of(-self.heading) + angle) * distance + UP * height;
    }

    fn height_spring(&self, target: f32) -> Spring {
        Spring {
            target,
            band: 0.75 * self.settings.height,
            rate: self.settings.height_rate,
            outer_rate: f32::INFINITY,
            eases: false,
        }
    }

    fn angle_spring(&self, spin: f32) -> Spring {
        let rate = if spin >= SPIN {
            SPIN_ANGLE_RATE
        } else {
            self.settings.angle_rate
        };
        Spring {
            target: 0.0,
            band: ANGLE_BAND,
            rate,
            outer_rate: rate,
            eases: true,
        }
    }

    fn look_over_obstacles(&mut self, car: &Subject, track: &Track) -> Viewpoint {
        let settings = &self.settings;
        let hidden = track.crosses(
            car.centre + UP * SIGHT_ABOVE_CAR,
            self.eye - UP * SIGHT_BELOW_EYE,
        );
        let swing = if hidden { settings.swing } else { 0.0 };
        self.swing = toward(self.swing, swing, settings.swing_rate * TICK);
        let tilt = settings.swing_tilt * self.swing / settings.swing.max(f32::MIN_POSITIVE);
        self.swing_tilt = toward(self.swing_tilt, tilt, settings.swing_tilt_rate * TICK);

        let mut eye = self.eye;
        if self.swing > 0.0 {
            let offset = eye - car.centre;
            let (sin, cos) = libm::sincosf(pitch_of(offset) + self.swing.to_radians());
            let side = flat(offset).try_normalize(1e-6).unwrap_or(-self.heading);
            eye = car.centre + (side * cos + UP * sin) * offset.norm();
        }
        Viewpoint::above(
            eye,
            car.centre,
            (settings.tilt + self.swing_tilt).to_radians(),
        )
    }

    fn keep_above_water(&mut self, track: &Track, time: f32) {
        let eye = &mut self.view.eye;
        if let Some(surface) = track.wave_level(*eye, WATER_RANGE, time)
            && eye.y - WATER_CLEARANCE < surface
        {
            eye.y = surface + 2.0 * WATER_CLEARANCE;
        }
    }
}

#[cfg(test)]
mod tests;
