//! Node transforms and the little matrix arithmetic that they need.

use std::ops::Mul;

/// A point or a direction: right-handed, Y up, in metres.
pub type Vec3 = [f32; 3];

/// Scale, then rotation about the fixed X, Y and Z axes in that order, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Transform {
    /// Translation in metres.
    pub position: Vec3,
    /// Euler angles in degrees, not normalised.
    pub rotation: Vec3,
    /// Factor along each local axis; a negative one mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at([0.0; 3]);

    /// A pure translation.
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: [0.0; 3],
            scale: [1.0; 3],
        }
    }

    /// Replaces the Euler angles (degrees).
    pub const fn rotated(self, rotation: Vec3) -> Self {
        Self { rotation, ..self }
    }

    /// Replaces the rotation by a turn about Y (degrees): 0 faces +Z and 90 faces +X.
    pub const fn facing(self, yaw: f32) -> Self {
        self.rotated([0.0, yaw, 0.0])
    }

    /// Replaces the scale.
    pub const fn scaled(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The matrix `T * Rz * Ry * Rx * S`. Its bits are the same on every platform.
    pub fn matrix(&self) -> Matrix {
        let [(sx, cx), (sy, cy), (sz, cz)] = self.rotation.map(|a| libm::sincosf(a.to_radians()));
        let axes = [
            [cz * cy, sz * cy, -sy],
            [cz * sy * sx - sz * cx, sz * sy * sx + cz * cx, cy * sx],
            [cz * sy * cx + sz * sx, sz * sy * cx - cz * sx, cy * cx],
        ];
        Matrix::from_axes(
            [0, 1, 2].map(|i| scale(axes[i], self.scale[i])),
            self.position,
        )
    }

    /// The rotation as a unit quaternion `[x, y, z, w]`.
    pub fn quaternion(&self) -> [f32; 4] {
        let [(sx, cx), (sy, cy), (sz, cz)] =
            self.rotation.map(|a| libm::sincosf(a.to_radians() / 2.0));
        [
            sx * cy * cz - cx * sy * sz,
            cx * sy * cz + sx * cy * sz,
            cx * cy * sz - sx * sy * cz,
            cx * cy * cz + sx * sy * sz,
        ]
    }

    /// Whether all nine numbers are finite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        is_finite(self.position) && is_finite(self.rotation) && is_finite(self.scale)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// An affine matrix for column vectors, stored as four columns.
///
/// The array converts directly to nalgebra's `Matrix4` (`.into()`) and glam's `Mat4`
/// (`from_cols_array_2d`).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Matrix(pub [[f32; 4]; 4]);

impl Matrix {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self::from_axes(
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [0.0; 3],
    );

    /// The matrix that takes X, Y and Z to `axes` and the origin to `position`.
    pub const fn from_axes(axes: [Vec3; 3], position: Vec3) -> Self {
        let [x, y, z] = axes;
        let p = position;
        Self([
            [x[0], x[1], x[2], 0.0],
            [y[0], y[1], y[2], 0.0],
            [z[0], z[1], z[2], 0.0],
            [p[0], p[1], p[2], 1.0],
        ])
    }

    /// Where the X, Y and Z axes go, scale included.
    #[inline]
    pub fn axes(&self) -> [Vec3; 3] {
        [self.column(0), self.column(1), self.column(2)]
    }

    /// Where the origin goes.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.column(3)
    }

    /// Transforms a point.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        add(self.vector(point), self.position())
    }

    /// Transforms a direction, ignoring the translation.
    #[inline]
    pub(crate) fn vector(&self, vector: Vec3) -> Vec3 {
        combine(self.axes(), vector)
    }

    /// Transforms a surface normal, allowing for uneven scale and mirroring. The result has
    /// length 1, or is zero if the normal or the matrix is degenerate.
    pub(crate) fn normal(&self, normal: Vec3) -> Vec3 {
        normalise(scale(
            combine(self.cofactors(), normal),
            self.determinant().signum(),
        ))
    }

    /// The factor by which volumes grow; negative if the matrix mirrors.
    #[inline]
    pub fn determinant(&self) -> f32 {
        let [x, y, z] = self.axes();
        dot(x, cross(y, z))
    }

    /// The inverse, or `None` if the matrix flattens space or is not finite.
    pub fn inverse(&self) -> Option<Self> {
        let rows = self
            .cofactors()
            .map(|row| scale(row, 1.0 / self.determinant()));
        let axes = [0, 1, 2].map(|i| rows.map(|row| row[i]));
        let inverse = Self::from_axes(axes, rows.map(|row| -dot(row, self.position())));
        inverse.is_finite().then_some(inverse)
    }

    /// Whether every element is finite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.0.as_flattened().iter().all(|value| value.is_finite())
    }

    #[inline]
    fn column(&self, index: usize) -> Vec3 {
        let [x, y, z, _] = self.0[index];
        [x, y, z]
    }

    fn cofactors(&self) -> [Vec3; 3] {
        let [x, y, z] = self.axes();
        [cross(y, z), cross(z, x), cross(x, y)]
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self::from_axes(
            inner.axes().map(|axis| self.vector(axis)),
            self.point(inner.position()),
        )
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The box around `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
    }

    /// The box around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|i| self.min[i].min(other.min[i])),
            max: [0, 1, 2].map(|i| self.max[i].max(other.max[i])),
        }
    }

    /// The box with every side moved outwards by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min.map(|v| v - margin),
            max: self.max.map(|v| v + margin),
        }
    }

    /// Whether the boxes overlap or touch.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|i| self.min[i] <= other.max[i] && other.min[i] <= self.max[i])
    }

    /// The length of each side.
    pub fn size(&self) -> Vec3 {
        sub(self.max, self.min)
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        scale(add(self.min, self.max), 0.5)
    }
}

#[inline]
pub(super) fn add(a: Vec3, b: Vec3) -> Vec3 {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn sub(a: Vec3, b: Vec3) -> Vec3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(super) fn scale(v: Vec3, factor: f32) -> Vec3 {
    [v[0] * factor, v[1] * factor, v[2] * factor]
}

pub(super) fn length(v: Vec3) -> f32 {
    dot(v, v).sqrt()
}

#[inline]
pub(super) fn is_finite(v: Vec3) -> bool {
    v.iter().all(|value| value.is_finite())
}

/// The unit normal on the side from which the corners run counter-clockwise; zero if degenerate.
pub(super) fn triangle_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    normalise(cross(sub(b, a), sub(c, a)))
}

pub(super) fn normalise(v: Vec3) -> Vec3 {
    let length = length(v);
    if length.is_normal() {
        v.map(|value| value / length)
    } else {
        [0.0; 3]
    }
}

#[inline]
fn dot(a: Vec3, b: Vec3) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn cross(a: Vec3, b: Vec3) -> Vec3 {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

#[inline]
fn combine([x, y, z]: [Vec3; 3], weights: Vec3) -> Vec3 {
    add(
        add(scale(x, weights[0]), scale(y, weights[1])),
        scale(z, weights[2]),
    )
}
