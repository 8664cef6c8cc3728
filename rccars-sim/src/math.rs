//! Small helpers for a world whose ground is the XZ plane.

use std::f32::consts::{PI, TAU};

use rccars_physics::Vec3;

/// Positions and speeds in data beyond this are taken for damage.
pub(crate) const WORLD_LIMIT: f32 = 1e5;

/// Whether a vector from outside is fit to compute with.
pub(crate) fn is_sane(vector: &Vec3) -> bool {
    vector.iter().all(|part| part.abs() <= WORLD_LIMIT)
}

/// The vector without its height.
pub(crate) fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// The distance between two points seen from above.
pub(crate) fn flat_distance(a: Vec3, b: Vec3) -> f32 {
    flat(a - b).norm()
}

/// The direction of a vector seen from above, unless it is vertical.
pub(crate) fn flat_direction(vector: Vec3) -> Option<Vec3> {
    flat(vector).try_normalize(1e-6)
}

/// The level direction of a yaw in radians: 0 is +Z, a quarter turn +X.
pub fn heading(yaw: f32) -> Vec3 {
    Vec3::new(libm::sinf(yaw), 0.0, libm::cosf(yaw))
}

/// The yaw of a direction, radians; the inverse of [`heading`].
pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z)
}

/// The turn about the vertical from one direction to another, radians, positive to the left.
pub fn turn_between(from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z)
}

/// The same angle within ±π.
pub(crate) fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI {
        angle
    } else {
        (angle + PI).rem_euclid(TAU) - PI
    }
}

/// `value` moved towards `target` by at most `step`.
pub(crate) fn toward(value: f32, target: f32, step: f32) -> f32 {
    if (target - value).abs() <= step {
        target
    } else {
        value + step.copysign(target - value)
    }
}

/// The distance from `point` to the segment from `start` to `end`.
pub(crate) fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let span = end - start;
    let share = (point - start).dot(&span) / span.norm_squared().max(f32::MIN_POSITIVE);
    (start + span * share.clamp(0.0, 1.0) - point).norm()
}

/// The place `share` of the way from the second point to the third, on a smooth curve through all
/// four. Each end's speed is held to the span's length, so a short span between long ones makes no loop.
pub(crate) fn catmull_rom([before, from, to, after]: [Vec3; 4], share: f32) -> Vec3 {
    let span = to - from;
    let [leaving, arriving] =
        [to - before, after - from].map(|chord| (chord / 2.0).cap_magnitude(span.norm() * 1.25));
    let rest = 1.0 - share;
    from + span * share + ((leaving - span) * rest - (arriving - span) * share) * (share * rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::FRAC_PI_2;

    #[test]
    fn a_left_turn_from_z_leads_to_x() {
        assert_eq!(turn_between(Vec3::z(), Vec3::x()), FRAC_PI_2);
        assert_eq!(yaw_of(Vec3::x()), FRAC_PI_2);
        assert!((Vec3::x() - heading(FRAC_PI_2)).norm() < 1e-6);
    }
}
