//! The cameras: the chase camera that the rules use, and the developer's free camera.

mod chase;
mod free;
mod settings;
mod spring;

pub(crate) use chase::{ChaseCamera, Subject};
pub use free::FreeCamera;
pub(crate) use settings::CameraSettings;

use rccars_physics::{Bounds, UP, Vec3};

use crate::math::{flat, heading, yaw_of};
use crate::route::Route;
use crate::rules::Rules;

/// A view straight up or down would have no defined sideways direction, so the pitch is limited,
/// radians.
const STEEPEST_PITCH: f32 = 89_f32.to_radians();

/// A place to look from and a direction to look in. The view never rolls.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The place.
    pub eye: Vec3,
    /// The direction, of unit length.
    pub forward: Vec3,
}

impl Viewpoint {
    /// Yaw 0 looks along +Z and a quarter turn along +X; positive pitch looks up, by 89° at most.
    /// Both are in radians.
    pub fn from_angles(eye: Vec3, yaw: f32, pitch: f32) -> Self {
        let (sin, cos) = libm::sincosf(pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH));
        Self {
            eye,
            forward: heading(yaw) * cos + UP * sin,
        }
    }

    /// From `eye` towards `target`.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        Self::above(eye, target, 0.0)
    }

    /// From `eye` towards `target`, and then `tilt` radians higher.
    fn above(eye: Vec3, target: Vec3, tilt: f32) -> Self {
        let aim = target - eye;
        Self::from_angles(eye, yaw_of(aim), pitch_of(aim) + tilt)
    }

    /// Looks at `target` from a horizontal `distance` and from `height` above it, both in metres.
    /// `bearing` is the yaw from the target to the eye, in radians.
    pub fn around(target: Vec3, bearing: f32, distance: f32, height: f32) -> Self {
        Self::looking_at(target + heading(bearing) * distance + UP * height, target)
    }

    /// The view of a track without a car: over the finish line, or else over all of `bounds`.
    pub(crate) fn overview(route: Option<&Route>, bounds: &Bounds) -> Self {
        if let Some(route) = route {
            let eye = route.point(0).position - route.heading_from(0) * 4.0 + UP * 1.5;
            return Self::looking_at(eye, route.point(1).position + UP * 0.3);
        }
        let centre = (bounds.min + bounds.max) / 2.0;
        Self::looking_at(
            Vec3::new(centre.x, bounds.max.y + 10.0, bounds.min.z),
            centre,
        )
    }

    /// See [`from_angles`](Self::from_angles).
    pub fn yaw(&self) -> f32 {
        yaw_of(self.forward)
    }

    /// See [`from_angles`](Self::from_angles).
    pub fn pitch(&self) -> f32 {
        pitch_of(self.forward)
    }

    /// The view `share` of the way from this one to `next`.
    #[must_use]
    pub(crate) fn blended(&self, next: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return *next;
        }
        let forward = self.forward.lerp(&next.forward, share).try_normalize(1e-6);
        Self {
            eye: self.eye.lerp(&next.eye, share),
            forward: forward.unwrap_or(next.forward),
        }
    }

    /// Whether the rules count a point as seen. The test ignores the field of view, because the
    /// rules must not depend on the window's shape.
    pub(crate) fn sees(&self, point: Vec3, rules: &Rules) -> bool {
        let offset = point - self.eye;
        if offset.dot(&self.forward) > 0.0 {
            offset.norm() < rules.sight
        } else {
            !rules.has_early_opponents && offset.norm() < rules.sight / 2.0
        }
    }
}

fn pitch_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.y, flat(direction).norm())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::square;

    #[test]
    fn a_bearing_of_a_quarter_turn_is_on_the_x_side() {
        let view = Viewpoint::around(UP * 0.1, 90_f32.to_radians(), 0.6, 0.15);
        assert!((view.eye - Vec3::new(0.6, 0.25, 0.0)).norm() < 1e-6);
        assert!((view.yaw().to_degrees() + 90.0).abs() < 1e-3);
    }

    #[test]
    fn a_camera_sees_25_metres_ahead_and_half_that_behind() {
        let view = Viewpoint::from_angles(Vec3::zeros(), 0.0, 0.0);
        let sees = |z: f32| view.sees(Vec3::z() * z, &Rules::RETAIL);
        assert_eq!(
            [25.1, 24.9, -12.4, -12.6].map(sees),
            [false, true, true, false]
        );
    }

    #[test]
    fn the_overview_is_behind_the_finish_line_or_over_the_scene() {
        let bounds = Bounds::new(Vec3::zeros(), Vec3::new(10.0, 2.0, 20.0));
        assert_eq!(
            Viewpoint::overview(Some(&square()), &bounds).eye,
            Vec3::new(0.0, 1.5, -4.0)
        );
        assert_eq!(
            Viewpoint::overview(None, &bounds).eye,
            Vec3::new(5.0, 12.0, 0.0)
        );
    }
}
