//! Frustum culling.

use nalgebra::{Point3, Vector3, Vector4};
use rccars_physics::Bounds;
use wide::f32x8;

/// The space that a view shows. Its tests are conservative: they may report a hidden shape near a
/// corner as seen, but never a seen one as hidden.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// The x, y and z of the planes' inward unit normals, with a plane in each SIMD lane.
    normals: [f32x8; 3],
    offsets: f32x8,
}

impl Frustum {
    /// Takes each plane as its inward unit normal followed by its offset.
    pub(super) fn new(planes: [Vector4<f32>; 6]) -> Self {
        // The two spare lanes repeat the first planes.
        let lanes =
            |part: usize| f32x8::from_array(std::array::from_fn(|lane| planes[lane % 6][part]));
        Self {
            normals: [lanes(0), lanes(1), lanes(2)],
            offsets: lanes(3),
        }
    }

    /// The space that the frustum sweeps when it is moved by `way`, or a little more.
    pub(crate) fn swept(mut self, way: Vector3<f32>) -> Self {
        self.offsets += (-self.along_normals(&way)).max(f32x8::ZERO);
        self
    }

    /// Whether any of the sphere may be seen. A radius of 0 tests a point.
    #[inline]
    pub fn sees_sphere(&self, centre: &Point3<f32>, radius: f32) -> bool {
        self.planes_outside(centre, radius) == 0
    }

    /// A bit for each plane that the sphere lies wholly outside of. A polygon is hidden if its
    /// corners have a bit in common.
    #[inline]
    pub fn planes_outside(&self, centre: &Point3<f32>, radius: f32) -> u8 {
        const PLANES: u8 = 0b11_1111;
        let distances = self.along_normals(&centre.coords) + self.offsets;
        let inside = distances.simd_ge(f32x8::splat(-radius)).to_bitmask();
        !(inside as u8) & PLANES
    }

    /// Whether any of the box may be seen.
    #[inline]
    pub(crate) fn sees_box(&self, bounds: &Bounds) -> bool {
        // Each plane is tested against the corner that lies furthest inside it.
        let mut distances = self.offsets;
        for (axis, &normal) in self.normals.iter().enumerate() {
            distances += (normal * bounds.min[axis]).fast_max(normal * bounds.max[axis]);
        }
        distances.simd_ge(f32x8::ZERO).all()
    }

    #[inline]
    fn along_normals(&self, vector: &Vector3<f32>) -> f32x8 {
        let [x, y, z] = self.normals;
        x * vector.x + y * vector.y + z * vector.z
    }
}
