//! The few shapes and vector helpers that the rest of the crate shares.

use nalgebra::Vector3;

use crate::simd::Region;

/// A point or a direction in metres: right-handed, with Y up.
pub type Vec3 = Vector3<f32>;

/// The world's up direction.
pub const UP: Vec3 = Vec3::new(0.0, 1.0, 0.0);

/// Nothing lies further from the origin than this many metres along any axis.
pub const MAX_COORDINATE: f32 = 100_000.0;

/// Kilometres an hour in one metre a second.
pub const KMH: f32 = 3.6;

/// A ball. Every moving thing collides as a set of these.
#[derive(Debug, Clone, Copy, PartialEq, Default, serde::Serialize)]
pub struct Sphere {
    /// Its centre.
    pub centre: Vec3,
    /// Its radius, in metres.
    pub radius: f32,
}

impl Sphere {
    /// A sphere of `radius` metres around `centre`.
    pub const fn new(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius }
    }

    /// Whether the two share any volume.
    #[inline]
    pub(crate) fn overlaps(&self, other: &Sphere) -> bool {
        let reach = self.radius + other.radius;
        (self.centre - other.centre).norm_squared() < reach * reach
    }
}

/// A box aligned with the axes.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The box that contains nothing. Including a point makes it that point.
    pub const EMPTY: Self = Self {
        min: Vec3::new(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        max: Vec3::new(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest box around `points`.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// The cube that reaches `radius` from `centre` along each axis.
    #[inline]
    pub fn around(centre: Vec3, radius: f32) -> Self {
        Self::new(centre, centre).grown(radius)
    }

    /// This box, widened to take in `point`.
    #[inline]
    #[must_use]
    pub(crate) fn including(self, point: Vec3) -> Self {
        self.union(Self::new(point, point))
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let low = |a: f32, b: f32| if b < a { b } else { a };
        let high = |a: f32, b: f32| if b > a { b } else { a };
        let a = self.min;
        let b = other.min;
        let c = self.max;
        let d = other.max;
        Self {
            min: Vec3::new(low(a.x, b.x), low(a.y, b.y), low(a.z, b.z)),
            max: Vec3::new(high(c.x, d.x), high(c.y, d.y), high(c.z, d.z)),
        }
    }

    /// This box with every face moved outwards by `margin`.
    #[inline]
    #[must_use]
    pub(crate) fn grown(self, margin: f32) -> Self {
        let margin = Vec3::new(margin, margin, margin);
        Self::new(self.min - margin, self.max + margin)
    }

    /// Whether `point` is in the box or on its boundary.
    #[inline]
    pub(crate) fn contains(&self, point: Vec3) -> bool {
        Region::from(*self).encloses(&Region::between(point, point))
    }

    /// Whether the box holds no point at all.
    pub fn is_empty(&self) -> bool {
        !self.contains(self.min)
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Its middle.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }
}

/// Vectors shorter than this have no usable direction.
const MIN_LENGTH: f32 = 1e-6;

/// The direction of `vector`, unless it is too short to have one.
#[inline]
pub(crate) fn unit(vector: Vec3) -> Option<Vec3> {
    let length = vector.norm();
    (length >= MIN_LENGTH).then(|| vector * (1.0 / length))
}

/// What is left of `vector` in the plane with the unit `normal`.
#[inline]
pub(crate) fn tangential(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(&normal)
}

/// `vector` without its vertical part.
#[inline]
pub(crate) fn horizontal(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// Moves `value` to `target` by at most `step`.
#[inline]
pub(crate) fn toward(value: f32, target: f32, step: f32) -> f32 {
    if value < target {
        (value + step).min(target)
    } else {
        (value - step).max(target)
    }
}

/// Holds `value` within `±limit`. Unlike `f32::clamp`, no limit makes it panic.
#[inline]
pub(crate) fn limited(value: f32, limit: f32) -> f32 {
    value.min(limit).max(-limit)
}

/// Whether every coordinate is a number within [`MAX_COORDINATE`] of zero.
#[inline]
pub(crate) fn is_in_range(vector: Vec3) -> bool {
    (vector.x.abs() <= MAX_COORDINATE)
        & (vector.y.abs() <= MAX_COORDINATE)
        & (vector.z.abs() <= MAX_COORDINATE)
}
