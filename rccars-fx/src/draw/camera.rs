//! Where a view looks from, and what it can see.

use nalgebra::{Matrix4, Point3, Vector3, Vector4};

use super::Frustum;

/// A perspective camera that never rolls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Its place in the world.
    pub eye: Point3<f32>,
    /// The way it looks, of unit length.
    pub forward: Vector3<f32>,
    /// In radians.
    pub(crate) vertical_fov: f32,
    /// The nearest depth drawn, in metres.
    pub near: f32,
    /// The farthest depth drawn, in metres.
    pub far: f32,
    /// Width over height, to stretch the picture. `None` takes the viewport's.
    pub(crate) aspect: Option<f32>,
    /// Whether the picture is flipped from left to right.
    pub is_mirrored: bool,
}

impl Camera {
    /// The original's 80° across a 4:3 screen, as a vertical angle in radians.
    pub(crate) const VERTICAL_FOV: f32 = 1.123_406_4;
    /// The near plane, in metres.
    pub(crate) const NEAR: f32 = 0.05;
    /// The far plane of any track smaller than this, in metres.
    pub(crate) const FAR: f32 = 600.0;

    /// The game's camera at `eye`. A `forward` of no length looks along +Z.
    pub fn new(eye: Point3<f32>, forward: Vector3<f32>) -> Self {
        Self {
            eye,
            forward: forward
                .try_normalize(f32::MIN_POSITIVE)
                .unwrap_or_else(Vector3::z),
            vertical_fov: Self::VERTICAL_FOV,
            near: Self::NEAR,
            far: Self::FAR,
            aspect: None,
            is_mirrored: false,
        }
    }

    /// The screen's right, in the world.
    pub(crate) fn right(&self) -> Vector3<f32> {
        if self.is_mirrored {
            -self.unmirrored_right()
        } else {
            self.unmirrored_right()
        }
    }

    /// The screen's right in the world, if the picture were not flipped.
    fn unmirrored_right(&self) -> Vector3<f32> {
        let right = self.forward.cross(&Vector3::y());
        right
            .try_normalize(f32::MIN_POSITIVE)
            .unwrap_or_else(|| -Vector3::x())
    }

    /// The camera that sees what level water at this height mirrors, upside down.
    pub(crate) fn reflected(mut self, level: f32) -> Self {
        self.eye.y = 2.0 * level - self.eye.y;
        self.forward.y = -self.forward.y;
        self
    }

    /// How many times nearer things look than through the game's usual lens; at least 1.
    pub(crate) fn zoom(&self) -> f32 {
        (libm::tanf(Self::VERTICAL_FOV / 2.0) / libm::tanf(self.vertical_fov / 2.0)).max(1.0)
    }

    /// The screen's up, in the world.
    pub(crate) fn up(&self) -> Vector3<f32> {
        self.unmirrored_right().cross(&self.forward)
    }

    /// How far `point` lies in front of the eye, along the view.
    pub(crate) fn depth(&self, point: &Point3<f32>) -> f32 {
        (point - self.eye).dot(&self.forward)
    }

    /// Half the width and height of what is seen at a depth of 1.
    pub fn half_extent(&self, viewport_aspect: f32) -> [f32; 2] {
        let half_height = libm::tanf(self.vertical_fov / 2.0);
        [
            half_height * self.aspect.unwrap_or(viewport_aspect),
            half_height,
        ]
    }

    /// From the world to camera space: x right, y up, z forward.
    pub fn view_matrix(&self) -> Matrix4<f32> {
        let row = |axis: Vector3<f32>| axis.push(-axis.dot(&self.eye.coords)).transpose();
        let last = Vector4::w().transpose();
        Matrix4::from_rows(&[row(self.right()), row(self.up()), row(self.forward), last])
    }

    /// What is seen through a viewport of this width over height.
    pub(crate) fn frustum(&self, viewport_aspect: f32) -> Frustum {
        let [half_width, half_height] = self.half_extent(viewport_aspect);
        let right = self.right();
        let up = self.up();
        let forward = self.forward;
        let plane = |inward: Vector3<f32>, offset: f32| {
            let normal = inward.normalize();
            normal.push(offset - normal.dot(&self.eye.coords))
        };
        Frustum::new([
            plane(forward * half_width + right, 0.0),
            plane(forward * half_width - right, 0.0),
            plane(forward, -self.near),
            plane(forward * half_height + up, 0.0),
            plane(forward * half_height - up, 0.0),
            plane(-forward, self.far),
        ])
    }
}

#[cfg(test)]
mod tests {
    use rccars_physics::Bounds;

    use super::*;

    fn along_z() -> Camera {
        Camera::new(Point3::origin(), Vector3::z())
    }

    #[test]
    fn wider_screens_show_more_at_the_sides() {
        let across = |aspect| 2.0 * along_z().half_extent(aspect)[0].atan().to_degrees();
        assert!((across(4.0 / 3.0) - 80.0).abs() < 0.001);
        assert!((across(16.0 / 9.0) - 96.42).abs() < 0.05);
    }

    #[test]
    fn looking_along_z_has_x_on_the_left() {
        let seen = along_z()
            .view_matrix()
            .transform_point(&Point3::new(1.0, 2.0, 5.0));
        assert_eq!(seen, Point3::new(-1.0, 2.0, 5.0));
    }

    #[test]
    fn the_frustum_ends_at_the_edges_of_the_screen() {
        let frustum = along_z().frustum(4.0 / 3.0);
        let sees = |x, z, radius| frustum.sees_sphere(&Point3::new(x, 0.0, z), radius);
        assert!(sees(8.3, 10.0, 0.0));
        assert!(!sees(8.5, 10.0, 0.0));
        assert!(sees(8.5, 10.0, 0.2));
        assert!(!sees(0.0, -1.0, 0.5));
        assert!(!sees(0.0, 602.0, 1.0));
        let from = |x| Bounds {
            min: Vector3::new(x, -1.0, 9.0),
            max: Vector3::new(20.0, 1.0, 10.0),
        };
        let outside = |x, z| frustum.planes_outside(&Point3::new(x, 0.0, z), 0.1);
        assert_eq!(outside(8.5, 10.0), 0);
        assert_eq!(outside(9.0, 10.0).count_ones(), 1);
        assert_eq!(outside(9.0, 10.0) & outside(-9.0, 10.0), 0);
        assert!(frustum.sees_box(&from(8.3)));
        assert!(!frustum.sees_box(&from(8.5)));
    }
}
