//! Fading a correction out, so that nothing is seen to jump.
//!
//! Each function takes what was `shown` last, where the corrected race has that moment (`from`), and
//! where it is now (`to`). It gives what to show now, or `None` if only a cut will do.

use nalgebra::{Isometry3, UnitQuaternion};

use crate::camera::Viewpoint;

/// The share of an error that remains after each tick. That leaves 18 % after 0.1 s and 3 % after
/// 0.2 s.
const KEPT: f32 = 0.75;
/// A longer correction is a cut, m.
const LONGEST: f32 = 2.0;
/// An error below this is dropped, in metres or radians.
const NEGLIGIBLE: f32 = 1e-3;
/// Any error is negligible after this many ticks.
pub(super) const FADING_TICKS: u32 = 40;

pub(crate) fn pose(
    shown: &Isometry3<f32>,
    from: &Isometry3<f32>,
    to: &Isometry3<f32>,
) -> Option<Isometry3<f32>> {
    if shown == from {
        return Some(*to);
    }
    let shift = shown.translation.vector - from.translation.vector;
    let turn = (shown.rotation * from.rotation.inverse()).into_inner();
    if shift.norm().max(2.0 * turn.imag().norm()) < NEGLIGIBLE {
        return Some(*to);
    }
    let shorter_turn = UnitQuaternion::new_unchecked(turn * turn.w.signum());
    (shift.norm() <= LONGEST).then(|| {
        Isometry3::from_parts(
            (to.translation.vector + shift * KEPT).into(),
            UnitQuaternion::identity().nlerp(&shorter_turn, KEPT) * to.rotation,
        )
    })
}

pub(crate) fn view(shown: &Viewpoint, from: &Viewpoint, to: &Viewpoint) -> Option<Viewpoint> {
    let shift = shown.eye - from.eye;
    let swing = shown.forward - from.forward;
    if shift.norm().max(swing.norm()) < NEGLIGIBLE {
        return Some(*to);
    }
    let forward = (to.forward + swing * KEPT).try_normalize(1e-6)?;
    (shift.norm() <= LONGEST).then(|| Viewpoint {
        eye: to.eye + shift * KEPT,
        forward,
    })
}
