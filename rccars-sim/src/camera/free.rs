//! The camera that a developer moves by hand.

use rccars_physics::{UP, Vec3};

use super::{STEEPEST_PITCH, Viewpoint};
use crate::math::heading;

/// The speed at first and its limits, m/s.
const FIRST_SPEED: f32 = 8.0;
const SLOWEST: f32 = 0.1;
const FASTEST: f32 = 500.0;
const FAST_FACTOR: f32 = 4.0;
const NOTCH_FACTOR: f32 = 1.25;
const TURN_PER_PIXEL: f32 = 0.2_f32.to_radians();
const TURN_PER_SECOND: f32 = 90_f32.to_radians();

/// A camera that goes anywhere. It runs on wall time, and no race knows of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeCamera {
    eye: Vec3,
    yaw: f32,
    pitch: f32,
    speed: f32,
}

impl FreeCamera {
    /// A camera that begins with this view.
    pub fn new(view: Viewpoint) -> Self {
        Self {
            eye: view.eye,
            yaw: view.yaw(),
            pitch: view.pitch(),
            speed: FIRST_SPEED,
        }
    }

    /// Moves for `seconds`: along the view, to its right and straight up, each from -1 to 1.
    pub fn travel(&mut self, [forward, right, up]: [f32; 3], fast: bool, seconds: f32) {
        let direction =
            self.view().forward * forward + heading(self.yaw).cross(&UP) * right + UP * up;
        let factor = if fast { FAST_FACTOR } else { 1.0 };
        self.eye += direction * self.speed * factor * seconds;
    }

    /// Turns by keys held for `seconds`: to the right and upwards, each from -1 to 1.
    pub fn turn(&mut self, [right, up]: [f32; 2], seconds: f32) {
        self.rotate(
            right * TURN_PER_SECOND * seconds,
            up * TURN_PER_SECOND * seconds,
        );
    }

    /// Turns by a drag of the mouse, in pixels to the right and down.
    pub fn drag(&mut self, [right, down]: [f32; 2]) {
        self.rotate(right * TURN_PER_PIXEL, -down * TURN_PER_PIXEL);
    }

    /// Goes faster, or for negative `notches` of the mouse wheel slower.
    pub fn scroll(&mut self, notches: f32) {
        self.speed = (self.speed * libm::powf(NOTCH_FACTOR, notches)).clamp(SLOWEST, FASTEST);
    }

    /// The camera's present view.
    pub fn view(&self) -> Viewpoint {
        Viewpoint::from_angles(self.eye, self.yaw, self.pitch)
    }

    fn rotate(&mut self, right: f32, up: f32) {
        self.yaw -= right;
        self.pitch = (self.pitch + up).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera() -> FreeCamera {
        FreeCamera::new(Viewpoint::from_angles(Vec3::zeros(), 0.0, 0.0))
    }

    #[test]
    fn speed_follows_the_wheel_and_the_fast_key() {
        let mut camera = camera();
        camera.travel([1.0, 0.0, 0.0], false, 1.0);
        camera.scroll(1.0);
        camera.travel([0.0, 1.0, 0.0], true, 0.5);
        assert_eq!(camera.view().eye, Vec3::new(-20.0, 0.0, 8.0));
    }

    #[test]
    fn dragging_right_and_up_turns_right_and_stops_short_of_the_zenith() {
        let mut camera = camera();
        camera.drag([450.0, -9000.0]);
        let view = camera.view();
        assert!((view.yaw().to_degrees() + 90.0).abs() < 1e-3);
        assert!((view.pitch().to_degrees() - 89.0).abs() < 1e-3);
    }
}
