//! Small numeric helpers, and the random numbers of the effects.

use std::f32::consts::TAU;

use nalgebra::{Matrix4, Unit, UnitQuaternion};
use rccars_physics::Vec3;
use wide::f32x4;

use crate::draw::Rgba;

/// `from` at a `share` of 0 and `to` at 1.
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// How far `value` has come from `from` to `to`, held to 0..=1. An empty span is a step.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    if value >= to {
        1.0
    } else if value <= from {
        0.0
    } else {
        (value - from) / (to - from)
    }
}

/// Eases a `share` from 0 to 1, so that it starts and ends gently.
pub(crate) fn smoothstep(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// `value` moved towards `target` by at most `step`.
pub(crate) fn toward(value: f32, target: f32, step: f32) -> f32 {
    value + (target - value).min(step).max(-step)
}

/// A share from 0 to 1 as a colour channel.
pub(crate) fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// White at this opacity, from 0 to 1.
pub(crate) fn faded(alpha: f32) -> Rgba {
    [255, 255, 255, byte(alpha)]
}

/// The vector without its height.
pub(crate) fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// The direction of `vector`, or `fallback` if it has none.
pub(crate) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    vector.try_normalize(1e-6).unwrap_or(fallback)
}

/// The shortest turn from one direction to another; none if that is not defined.
pub(crate) fn arc(from: Vec3, to: Vec3) -> UnitQuaternion<f32> {
    let halfway = from.norm() * to.norm() + from.dot(&to);
    let turn = nalgebra::Quaternion::from_parts(halfway, from.cross(&to));
    Unit::try_new(turn, 1e-12).unwrap_or_default()
}

/// Blends two rotations the shorter way round. Between the close ones of two ticks it is as good as a
/// slerp, and needs no trigonometry.
pub(crate) fn nlerp(
    from: &UnitQuaternion<f32>,
    to: &UnitQuaternion<f32>,
    share: f32,
) -> UnitQuaternion<f32> {
    let nearer = to.into_inner() * from.dot(to).signum();
    Unit::new_normalize(from.lerp(&Unit::new_unchecked(nearer), share))
}

/// Turns `change`, a transform about the origin, into the same one about `pivot`.
pub(crate) fn about(pivot: Vec3, change: Matrix4<f32>) -> Matrix4<f32> {
    change
        .prepend_translation(&-pivot)
        .append_translation(&pivot)
}

/// Where an affine `matrix` takes `point`.
pub(crate) fn moved(matrix: &Matrix4<f32>, point: Vec3) -> Vec3 {
    (matrix * point.push(1.0)).xyz()
}

/// The sine and the cosine of an angle of up to four million turns either way, within 0.002. It is for
/// the thousands of vertices that sway in every frame.
#[inline]
pub(crate) fn quick_sin_cos(turns: f32) -> [f32; 2] {
    /// Adding this to a float and taking it away again rounds it to a whole number.
    const ROUNDER: f32 = (3 << (f32::MANTISSA_DIGITS - 2)) as f32;

    let turns = f32x4::splat(turns) + f32x4::from_array([0.0, 0.25, 0.0, 0.0]);
    let within = turns - ((turns + ROUNDER) - ROUNDER);
    let parabola = within * (8.0 - 16.0 * within.abs());
    let [sine, cosine, ..] = (parabola * (0.775 + 0.225 * parabola.abs())).to_array();
    [sine, cosine]
}

/// The effects' own generator: the race never sees what is drawn from it.
#[derive(Debug, Clone)]
pub(crate) struct Random(oorandom::Rand32);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    /// A generator seeded by a position's x and z, rounded to a centimetre, so that meshes which
    /// share a corner get the same numbers there.
    pub(crate) fn at(position: Vec3) -> Self {
        let [x, z] = [position.x, position.z].map(|metres| (metres * 100.0).round() as i32 as u32);
        Self::new((u64::from(x) << 32 | u64::from(z)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, self.0.rand_float())
    }

    /// From `-reach` to `reach`.
    pub(crate) fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub(crate) fn coin(&mut self) -> bool {
        self.0.rand_u32() & 1 == 0
    }

    /// A level unit vector.
    pub(crate) fn bearing(&mut self) -> Vec3 {
        rccars_sim::heading(self.between(0.0, TAU))
    }
}

/// A setting with its random scatter.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spread {
    pub(crate) mean: f32,
    /// The most that a value differs from the mean.
    pub(crate) reach: f32,
}

impl Spread {
    pub(crate) fn pick(self, random: &mut Random) -> f32 {
        self.mean + random.within(self.reach)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_sine_follows_the_true_one_both_ways_from_zero() {
        for step in -300..300 {
            let turns = step as f32 * 0.013;
            let [sine, cosine] = quick_sin_cos(turns);
            assert!(
                (sine - (turns * TAU).sin()).hypot(cosine - (turns * TAU).cos()) < 0.002,
                "{turns}"
            );
        }
    }

    #[test]
    fn an_arc_aims_one_direction_along_another_whatever_their_lengths() {
        let turned = arc(Vec3::x() * 0.1, Vec3::new(0.0, 3.0, 4.0)) * Vec3::x();
        assert!((turned - Vec3::new(0.0, 0.6, 0.8)).norm() < 1e-6);
        assert_eq!(arc(Vec3::zeros(), Vec3::x()), UnitQuaternion::identity());
    }
}
