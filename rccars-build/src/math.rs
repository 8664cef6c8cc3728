//! Small numeric helpers. Angles are in degrees, as in scene files.

/// A point or direction on the ground plan (x, z) or in a picture (u, v).
pub type Vec2 = nalgebra::Vector2<f32>;
/// A point or direction in space: metres, Y up.
pub type Vec3 = nalgebra::Vector3<f32>;

/// Shorthand for [`Vec3::new`].
#[inline]
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// `from` at `t` = 0 and `to` at `t` = 1.
#[inline(always)]
pub fn mix(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

/// 0 at `from`, 1 at `to`, straight between them and level beyond. `from` may exceed `to`.
#[inline(always)]
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

/// Like [`ramp`], with both ends eased.
#[inline(always)]
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

/// The largest integer not above `x`. `f32::floor` would be a library call on baseline x86-64.
#[inline(always)]
pub fn floor(x: f32) -> i32 {
    let truncated = x as i32;
    truncated.wrapping_sub((x < truncated as f32) as i32)
}

/// The part of `x` above its [`floor`].
#[inline(always)]
pub fn fract(x: f32) -> f32 {
    x - floor(x) as f32
}

/// `index` brought into `0..period`, without a division in the usual case.
#[inline(always)]
pub fn wrap(index: i32, period: i32) -> i32 {
    if (index as u32) < period as u32 {
        index
    } else {
        index.rem_euclid(period)
    }
}

/// The length of (x, y).
#[inline(always)]
pub fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// `base` to the `exponent`. The rounding of `f32::powi` depends on the platform.
#[inline(always)]
pub fn power(mut base: f32, mut exponent: u32) -> f32 {
    let mut product = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            product *= base;
        }
        base *= base;
        exponent /= 2;
    }
    product
}

/// The sine of an angle in degrees.
#[inline]
pub fn sin(degrees: f32) -> f32 {
    libm::sinf(degrees.to_radians())
}

/// The cosine of an angle in degrees.
#[inline]
pub fn cos(degrees: f32) -> f32 {
    libm::cosf(degrees.to_radians())
}

/// The yaw that turns +Z towards (x, z): 0 along +Z, 90 along +X.
#[inline]
pub fn yaw_of(x: f32, z: f32) -> f32 {
    libm::atan2f(x, z).to_degrees()
}

/// The unit direction of a yaw and a pitch above the horizon.
#[inline]
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    vec3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch))
}

/// `vector` scaled to length 1, or straight up if it has no length.
#[inline]
pub fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1e-12).unwrap_or_else(Vec3::y)
}

/// The distance from `point` to the segment `a`-`b`, and how far along it (0 to 1) that is.
#[inline(always)]
pub fn to_segment(point: [f32; 2], a: [f32; 2], b: [f32; 2]) -> (f32, f32) {
    let ex = b[0] - a[0];
    let ey = b[1] - a[1];
    let px = point[0] - a[0];
    let py = point[1] - a[1];
    let along = ((px * ex + py * ey) / (ex * ex + ey * ey).max(1e-12)).clamp(0.0, 1.0);
    (length(px - ex * along, py - ey * along), along)
}

/// The distance from `point` to the outline of a polygon: positive inside, negative outside.
#[inline]
pub fn depth_in_polygon(point: [f32; 2], polygon: &[[f32; 2]]) -> f32 {
    let Some(&last) = polygon.last() else {
        return f32::NEG_INFINITY;
    };
    let mut nearest = f32::INFINITY;
    let mut inside = false;
    let mut a = last;
    for &b in polygon {
        nearest = nearest.min(to_segment(point, a, b).0);
        if (a[1] > point[1]) != (b[1] > point[1]) {
            inside ^= point[0] < mix(a[0], b[0], (point[1] - a[1]) / (b[1] - a[1]));
        }
        a = b;
    }
    if inside { nearest } else { -nearest }
}

/// Straight lines through `(x, y)` points in ascending x, level beyond both ends.
#[inline]
pub fn profile(points: &[(f32, f32)], x: f32) -> f32 {
    let mut value = points.first().map_or(0.0, |first| first.1);
    for pair in points.windows(2) {
        if x <= pair[0].0 {
            break;
        }
        value = mix(pair[0].1, pair[1].1, ramp(pair[0].0, pair[1].0, x));
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floor_rounds_down_on_both_sides_of_zero() {
        assert_eq!(
            [-1.5, -1.0, -0.25, 0.0, 2.75].map(floor),
            [-2, -1, -1, 0, 2]
        );
    }

    #[test]
    fn polygon_depth_is_positive_inside() {
        let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
        assert_eq!(depth_in_polygon([1.0, 2.0], &square), 1.0);
        assert_eq!(depth_in_polygon([7.0, 2.0], &square), -3.0);
    }

    #[test]
    fn profile_is_level_beyond_its_ends() {
        let points = [(0.0, 1.0), (2.0, 5.0), (4.0, 3.0)];
        assert_eq!(
            [-1.0, 1.0, 3.0, 9.0].map(|x| profile(&points, x)),
            [1.0, 3.0, 4.0, 3.0]
        );
    }
}
