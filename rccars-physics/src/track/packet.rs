//! Four triangles side by side, and the exact tests on them.
//!
//! Only operations that IEEE 754 defines exactly are used, so every processor gives the same bits.

use std::ops::{Mul, Sub};

use wide::f32x4;

use super::{Surface, Triangle, TriangleId};
use crate::geometry::{Bounds, Vec3};
use crate::simd::{Region, store};

pub(crate) const LANES: usize = 4;

/// Four vectors, one to a lane.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WideVec(pub(crate) [f32x4; 3]);

impl WideVec {
    #[inline]
    pub(crate) fn splat(vector: Vec3) -> Self {
        Self([
            f32x4::splat(vector.x),
            f32x4::splat(vector.y),
            f32x4::splat(vector.z),
        ])
    }

    #[inline]
    fn of([a, b, c, d]: [Vec3; LANES]) -> Self {
        Self([
            f32x4::from_array([a.x, b.x, c.x, d.x]),
            f32x4::from_array([a.y, b.y, c.y, d.y]),
            f32x4::from_array([a.z, b.z, c.z, d.z]),
        ])
    }

    #[inline]
    pub(crate) fn lane(&self, lane: usize) -> Vec3 {
        let [x, y, z] = &self.0;
        Vec3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane])
    }

    #[inline]
    pub(crate) fn set_lane(&mut self, lane: usize, vector: Vec3) {
        let [x, y, z] = &mut self.0;
        x.as_mut_array()[lane] = vector.x;
        y.as_mut_array()[lane] = vector.y;
        z.as_mut_array()[lane] = vector.z;
    }

    #[inline]
    fn dot(self, other: Self) -> f32x4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline]
    fn cross(self, other: Self) -> Self {
        let [ax, ay, az] = self.0;
        let [bx, by, bz] = other.0;
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    #[inline]
    fn select(mask: f32x4, yes: Self, no: Self) -> Self {
        Self([
            mask.select(yes.0[0], no.0[0]),
            mask.select(yes.0[1], no.0[1]),
            mask.select(yes.0[2], no.0[2]),
        ])
    }
}

impl Sub for WideVec {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self([
            self.0[0] - other.0[0],
            self.0[1] - other.0[1],
            self.0[2] - other.0[2],
        ])
    }
}

impl Mul<f32x4> for WideVec {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32x4) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// The lanes that a comparison was true for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Lanes(u32);

impl Lanes {
    pub(crate) const NONE: Self = Self(0);

    /// Lane 0 is the lowest bit.
    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub(crate) fn set_if(&mut self, lane: usize, condition: bool) {
        self.0 |= u32::from(condition) << lane;
    }

    #[inline]
    pub(crate) fn of(mask: f32x4) -> Self {
        Self(mask.to_bitmask())
    }

    #[inline]
    pub(crate) fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % LANES)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// A ray, prepared for testing triangles.
pub(crate) trait Ray {
    /// A corner as the ray sees it: two coordinates across the ray, then the distance along it.
    fn project(&self, corner: &WideVec) -> [f32x4; 3];
}

/// A ray straight up or down, which needs no shearing.
pub(crate) struct UprightRay {
    origin: Vec3,
    /// The inverse of the direction's y.
    scale: f32,
}

impl UprightRay {
    #[inline(always)]
    pub(crate) fn new(origin: Vec3, direction: Vec3) -> Self {
        Self {
            origin,
            scale: 1.0 / direction.y,
        }
    }
}

impl Ray for UprightRay {
    #[inline(always)]
    fn project(&self, corner: &WideVec) -> [f32x4; 3] {
        let [x, y, z] = (*corner - WideVec::splat(self.origin)).0;
        [z, x, y * self.scale]
    }
}

/// A ray, sheared so that it runs along one axis (Woop, Benthin and Wald's method). Two triangles
/// then compute the same value for the edge they share, and no ray slips between them.
pub(crate) struct ShearedRay {
    origin: WideVec,
    /// The two axes across the ray, then the one it mostly runs along.
    axes: [usize; 3],
    shear: [f32x4; 3],
}

impl ShearedRay {
    /// Distances along the ray come out in lengths of `direction`.
    #[inline(always)]
    pub(crate) fn new(origin: Vec3, direction: Vec3) -> Self {
        let x = direction.x.abs();
        let y = direction.y.abs();
        let z = direction.z.abs();
        let axes = if y >= x && y >= z {
            [2, 0, 1]
        } else if x >= z {
            [1, 2, 0]
        } else {
            [0, 1, 2]
        };
        let scale = 1.0 / direction[axes[2]];
        let shear = [
            direction[axes[0]] * scale,
            direction[axes[1]] * scale,
            scale,
        ];
        Self {
            origin: WideVec::splat(origin),
            axes,
            shear: shear.map(f32x4::splat),
        }
    }
}

impl Ray for ShearedRay {
    #[inline(always)]
    fn project(&self, corner: &WideVec) -> [f32x4; 3] {
        let relative = |axis: usize| corner.0[self.axes[axis]] - self.origin.0[self.axes[axis]];
        let depth = relative(2);
        [
            relative(0) - self.shear[0] * depth,
            relative(1) - self.shear[1] * depth,
            self.shear[2] * depth,
        ]
    }
}

/// How far a point is from each triangle of a packet.
pub(crate) struct Gaps {
    /// The lanes that are nearer than the radius asked for.
    pub(crate) within: Lanes,
    /// From each triangle's nearest point to the point.
    pub(crate) offset: WideVec,
    pub(crate) squared: f32x4,
}

/// Up to four triangles. Unused lanes hold NaN, which fails every comparison.
#[derive(Debug, Clone)]
#[repr(C)]
pub(crate) struct Packet {
    /// For the edges from each corner to the next, the unit direction across the face.
    inward: [WideVec; 3],
    /// From the second edge to the first corner.
    altitude: f32x4,
    /// Unit length. For a triangle without area it is zero, like the two fields above.
    normal: WideVec,
    corners: [WideVec; 3],
    pub(crate) ids: [TriangleId; LANES],
    pub(crate) surfaces: [Option<Surface>; LANES],
}

impl Packet {
    /// The `triangles` with those `ids`.
    pub(crate) fn new(ids: [Option<TriangleId>; LANES], triangles: &[Triangle]) -> Self {
        const UNUSED: Triangle = Triangle {
            corners: [Vec3::new(f32::NAN, f32::NAN, f32::NAN); 3],
            surface: None,
        };
        let lanes = ids.map(|id| id.map_or(&UNUSED, |id| &triangles[id.index()]));
        let corner = |corner: usize| WideVec::of(lanes.map(|triangle| triangle.corners[corner]));
        let [a, b, c] = [corner(0), corner(1), corner(2)];
        let normal = WideVec::of(lanes.map(Triangle::normal));
        let across = |edge: WideVec| {
            let across = normal.cross(edge);
            across * (f32x4::ONE / (across.dot(across) + f32x4::splat(f32::MIN_POSITIVE)).sqrt())
        };
        let inward = [across(b - a), across(c - b), across(a - c)];
        Self {
            inward,
            altitude: (a - b).dot(inward[1]),
            normal,
            corners: [a, b, c],
            ids: ids.map(|id| id.unwrap_or(TriangleId(0))),
            surfaces: lanes.map(|triangle| triangle.surface),
        }
    }

    /// The box around the triangles.
    pub(crate) fn bounds(&self) -> Bounds {
        let [a, b, c] = &self.corners;
        let mut bounds = Bounds::EMPTY;
        for axis in 0..3 {
            let low = a.0[axis].fast_min(b.0[axis]).fast_min(c.0[axis]);
            let high = a.0[axis].fast_max(b.0[axis]).fast_max(c.0[axis]);
            // These pass over the NaN of an unused lane.
            bounds.min[axis] = low.to_array().into_iter().fold(f32::INFINITY, f32::min);
            bounds.max[axis] = high
                .to_array()
                .into_iter()
                .fold(f32::NEG_INFINITY, f32::max);
        }
        bounds
    }

    pub(crate) fn normal(&self, lane: usize) -> Vec3 {
        self.normal.lane(lane)
    }

    /// The signed distance from each triangle's plane.
    #[inline]
    pub(crate) fn height(&self, point: WideVec) -> f32x4 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// False only if the plane of every triangle passes clear of `region`.
    #[inline]
    pub(crate) fn may_cut(&self, region: &Region) -> bool {
        /// More than rounding amounts to anywhere on a track, in metres.
        const TOLERANCE: f32 = 0.02;
        let centre = WideVec::splat(store((region.min + region.max) * 0.5));
        let half = WideVec::splat(store((region.max - region.min) * 0.5));
        let reach = half.dot(WideVec(self.normal.0.map(f32x4::abs)));
        self.height(centre).abs().simd_le(reach + TOLERANCE).any()
    }

    /// Measures from `point` to each triangle, or says that none is nearer than `radius`.
    #[inline(always)]
    pub(crate) fn gaps(&self, point: WideVec, radius: f32x4) -> Option<Gaps> {
        let from_a = point - self.corners[0];
        let height = from_a.dot(self.normal);
        let height_squared = height * height;
        let radius_squared = radius * radius;
        if height_squared.simd_lt(radius_squared).none() {
            return None;
        }
        // How far the point is inside the edge that it is least inside bounds its distance, which
        // spares most calls the search along the edges.
        let [ab, bc, ca] = self.inward;
        let inside = from_a
            .dot(ab)
            .fast_min(from_a.dot(ca))
            .fast_min(from_a.dot(bc) + self.altitude);
        let outside = inside.fast_min(f32x4::ZERO);
        let in_reach = (height_squared + outside * outside).simd_lt(radius_squared);
        if in_reach.none() {
            return None;
        }
        let over_face = inside.simd_gt(f32x4::ZERO);
        let mut gaps = Gaps {
            within: Lanes::of(in_reach),
            offset: self.normal * height,
            squared: height_squared,
        };
        if (in_reach & !over_face).any() {
            let (offset, squared) = self.nearest_edge(point);
            gaps.offset = WideVec::select(over_face, gaps.offset, offset);
            gaps.squared = over_face.select(height_squared, squared);
            gaps.within = Lanes::of(in_reach & gaps.squared.simd_lt(radius_squared));
        }
        (!gaps.within.is_empty()).then_some(gaps)
    }

    #[inline(never)]
    fn nearest_edge(&self, point: WideVec) -> (WideVec, f32x4) {
        let [a, b, c] = self.corners;
        nearer(
            nearer(from_edge(b - a, point - a), from_edge(c - b, point - b)),
            from_edge(a - c, point - c),
        )
    }

    /// The lanes that `ray` meets, from either side, no further than `limit`, and how far each is.
    #[inline(always)]
    pub(crate) fn hits(&self, ray: &impl Ray, limit: f32) -> (Lanes, f32x4) {
        let [ax, ay, az] = ray.project(&self.corners[0]);
        let [bx, by, bz] = ray.project(&self.corners[1]);
        let [cx, cy, cz] = ray.project(&self.corners[2]);
        let u = cx * by - cy * bx;
        let v = ax * cy - ay * cx;
        let w = bx * ay - by * ax;
        let zero = f32x4::ZERO;
        let front = u.simd_ge(zero) & v.simd_ge(zero) & w.simd_ge(zero);
        let back = u.simd_le(zero) & v.simd_le(zero) & w.simd_le(zero);
        if (front | back).none() {
            return (Lanes::NONE, zero);
        }
        // A triangle seen edge-on gives 0/0 here, which fails the range test.
        let distance = (u * az + v * bz + w * cz) / (u + v + w);
        let in_range = distance.simd_ge(zero) & distance.simd_le(f32x4::splat(limit));
        (Lanes::of((front | back) & in_range), distance)
    }
}

/// The offset to a point from the nearest place on an edge, and its squared length.
#[inline]
fn from_edge(edge: WideVec, from_start: WideVec) -> (WideVec, f32x4) {
    let length_squared = edge.dot(edge) + f32x4::splat(f32::MIN_POSITIVE);
    let along = (from_start.dot(edge) / length_squared)
        .fast_max(f32x4::ZERO)
        .fast_min(f32x4::ONE);
    let offset = from_start - edge * along;
    (offset, offset.dot(offset))
}

#[inline]
fn nearer(a: (WideVec, f32x4), b: (WideVec, f32x4)) -> (WideVec, f32x4) {
    let mask = b.1.simd_lt(a.1);
    (WideVec::select(mask, b.0, a.0), mask.select(b.1, a.1))
}
