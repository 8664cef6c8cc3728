//! The camera of photo mode.

use rccars_physics::{UP, Vec3};
use rccars_sim::camera::Viewpoint;
use rccars_sim::{Race, heading};

use super::smoothing::centre_of;
use super::{Shot, boom};

/// How far the camera may travel from where it began, in metres. Further off, the world is not
/// simulated.
const MOST_TRAVEL: f32 = 40.0;
/// The narrowest and the widest vertical field of view, in radians.
const ZOOM: [f32; 2] = [4_f32.to_radians(), 100_f32.to_radians()];
/// The nearest and the furthest focus, in metres.
const FOCUS: [f32; 2] = [0.15, 200.0];
/// The focus when the camera points at the sky, in metres.
const DEFAULT_FOCUS: f32 = 10.0;

/// A free camera that stays out of the ground, the walls and the water. Set it as
/// [`CameraOptions::photo`](super::CameraOptions::photo).
///
/// Left and right are the screen's, in a mirrored race too. A move that is not finite is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhotoCamera {
    view: Viewpoint,
    vertical_fov: f32,
    /// The focus in metres, or `None` for autofocus.
    focus: Option<f32>,
    home: Vec3,
    /// -1 if the picture is flipped, else 1.
    handedness: f32,
}

impl PhotoCamera {
    /// A camera that starts where `shot` was taken. If that was inside a car, it starts just behind
    /// and above the car.
    pub fn new(race: &Race, shot: Shot) -> Self {
        let mut camera = Self {
            view: shot.viewpoint,
            vertical_fov: shot.vertical_fov,
            focus: None,
            home: shot.viewpoint.eye,
            handedness: if race.setup().is_mirrored { -1.0 } else { 1.0 },
        };
        if shot.hidden_car.is_some() {
            camera.travel(race, [-0.6, 0.0, 0.2]);
        }
        camera
    }

    /// Moves by these metres: along the view, to its right and straight up. It slides along what it
    /// meets, and stays within 40 m of where it began.
    pub fn travel(&mut self, race: &Race, [forward, right, up]: [f32; 3]) {
        let sideways = heading(self.view.yaw()).cross(&UP) * self.handedness;
        let goal = self.view.eye + self.view.forward * forward + sideways * right + UP * up;
        let way = self.home + (goal - self.home).cap_magnitude(MOST_TRAVEL) - self.view.eye;
        if way.norm().is_finite() {
            let share = boom::clear_share(race.assets().track(), self.view.eye, way);
            self.view.eye = boom::keep_clear(race, self.view.eye + way * share);
        }
    }

    /// Turns to the right and upwards, by these shares of the picture's height. So it turns more
    /// finely when zoomed in.
    pub fn turn(&mut self, [right, up]: [f32; 2]) {
        let yaw = self.view.yaw() - right * self.handedness * self.vertical_fov;
        let pitch = self.view.pitch() + up * self.vertical_fov;
        if yaw.is_finite() && pitch.is_finite() {
            self.view = Viewpoint::from_angles(self.view.eye, yaw, pitch);
        }
    }

    /// Magnifies the picture by `factor`, to a vertical angle between 4° and 100°.
    pub fn zoom(&mut self, factor: f32) {
        if factor > 0.0 {
            self.vertical_fov = (self.vertical_fov / factor).clamp(ZOOM[0], ZOOM[1]);
        }
    }

    /// Sets the focus, in metres. With `None`, the default, the camera focuses on the car nearest
    /// the middle of the picture, or else on the track there.
    pub fn set_focus(&mut self, metres: Option<f32>) {
        let metres = metres.filter(|metres| !metres.is_nan());
        self.focus = metres.map(|metres| metres.clamp(FOCUS[0], FOCUS[1]));
    }

    pub(super) fn shot(&self, race: &Race, blend: f32) -> Shot {
        let mut shot = Shot::fixed(race, self.view, self.vertical_fov, blend);
        shot.focus = self.focus.unwrap_or(shot.focus);
        shot
    }
}

/// The distance to the car that is seen nearest to the middle of `view`, or else to the track
/// there, in metres.
pub(super) fn autofocus(race: &Race, view: Viewpoint, vertical_fov: f32, blend: f32) -> f32 {
    let track = race.assets().track();
    let cars = race.cars().iter().filter(|car| car.is_visible());
    let subject = cars
        .map(|car| centre_of(car, blend) - view.eye)
        .map(|offset| (offset.angle(&view.forward), offset))
        .filter(|&(angle, offset)| {
            angle < vertical_fov / 2.0 && !track.crosses(view.eye, view.eye + offset)
        })
        // Of two cars that are about as central, the nearer one is the subject.
        .min_by(|a, b| {
            let miss = |(angle, offset): &(f32, Vec3)| (angle + 0.1 * vertical_fov) * offset.norm();
            miss(a).total_cmp(&miss(b))
        });
    let distance = subject.map(|(_, offset)| offset.norm()).or_else(|| {
        let ground = track.cast(view.eye, view.forward, FOCUS[1])?;
        Some(ground.distance)
    });
    distance.unwrap_or(DEFAULT_FOCUS).max(FOCUS[0])
}
