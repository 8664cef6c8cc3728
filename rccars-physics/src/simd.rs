//! Vectors and boxes with x, y and z side by side in one register, for the innermost loops.
//!
//! Each lane is computed as the plain form would compute it, so the bits are the same.

use wide::f32x4;

use crate::geometry::{Bounds, Vec3};

/// The bits of a comparison's mask that belong to x, y and z.
const XYZ: u32 = 0b111;

/// `vector` in the first three lanes. The fourth means nothing.
#[inline(always)]
pub(crate) fn load(vector: Vec3) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, 0.0])
}

/// The inverse of [`load`].
#[inline(always)]
pub(crate) fn store(vector: f32x4) -> Vec3 {
    let [x, y, z, _] = vector.to_array();
    Vec3::new(x, y, z)
}

/// The box that a search looks in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Region {
    pub(crate) min: f32x4,
    pub(crate) max: f32x4,
}

impl Region {
    pub(crate) const EMPTY: Self = Self {
        min: f32x4::from_array([f32::INFINITY; 4]),
        max: f32x4::from_array([f32::NEG_INFINITY; 4]),
    };

    /// The cube that reaches `radius` from `centre` along each axis.
    #[inline(always)]
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        let centre = load(centre);
        Self {
            min: centre,
            max: centre,
        }
        .grown(radius)
    }

    /// The box with two opposite corners.
    #[inline(always)]
    pub(crate) fn between(a: Vec3, b: Vec3) -> Self {
        Self {
            min: load(a).fast_min(load(b)),
            max: load(a).fast_max(load(b)),
        }
    }

    #[inline(always)]
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - f32x4::splat(margin),
            max: self.max + f32x4::splat(margin),
        }
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.fast_min(other.min),
            max: self.max.fast_max(other.max),
        }
    }

    /// The box that this one passes through on a move by `shift`.
    #[inline]
    pub(crate) fn swept(self, shift: Vec3) -> Self {
        self.union(Self {
            min: self.min + load(shift),
            max: self.max + load(shift),
        })
    }

    /// Whether all of `other` is in the box.
    #[inline(always)]
    pub(crate) fn encloses(&self, other: &Self) -> bool {
        (self.min.simd_le(other.min) & other.max.simd_le(self.max)).to_bitmask() & XYZ == XYZ
    }

    /// The height of the box's floor.
    #[inline]
    pub(crate) fn bottom(&self) -> f32 {
        store(self.min).y
    }
}

impl From<Bounds> for Region {
    #[inline]
    fn from(bounds: Bounds) -> Self {
        Self {
            min: load(bounds.min),
            max: load(bounds.max),
        }
    }
}
