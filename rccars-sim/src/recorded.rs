//! Between the frames of a recording and the state of a car.

use nalgebra::{Quaternion, UnitQuaternion};
use rccars_formats::recording::{Drive, Frame};
use rccars_formats::{Error, Result};
use rccars_physics::car::Snapshot;
use rccars_physics::{BodyState, Car, Vec3};

use crate::math::is_sane;

/// Beyond this a clock in single precision runs unevenly, s.
const LATEST_TIME: f32 = 3600.0;
/// The game stores this share of each wheel's radius.
const WHEEL_MARGIN: f32 = 0.02;
/// The spring slots that every car uses. The others may hold junk, which a car clamps or ignores.
const CORNER_WHEELS: usize = 4;

/// The car as a frame of a recording, `time` seconds into it.
pub fn frame_of(car: &Car, time: f32) -> Frame {
    let Snapshot {
        body,
        spring_lengths,
        spring_changes,
        wheel_angle,
        ..
    } = car.snapshot();
    let turn = body.rotation;
    Frame {
        time,
        position: body.position.into(),
        rotation: [turn.w, turn.i, turn.j, turn.k],
        velocity: body.velocity.into(),
        angular_momentum: body.angular_momentum.into(),
        springs: spring_lengths,
        spring_changes,
        steering: wheel_angle.to_degrees(),
        wheel_margins: std::array::from_fn(|index| {
            car.wheels()
                .get(index)
                .map_or(0.0, |wheel| wheel.radius * WHEEL_MARGIN)
        }),
        keys: if car.input().forward > 0.0 {
            Frame::THROTTLE
        } else {
            0
        },
    }
}

/// The state of a car that passes through `frame` at `rate` times the recorded pace.
#[inline]
pub(crate) fn snapshot_of(frame: &Frame, rate: f32) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.body = BodyState {
        position: position(frame),
        rotation: rotation(frame.rotation),
        velocity: Vec3::from(frame.velocity) * rate,
        angular_momentum: Vec3::zeros(),
    };
    snapshot.spring_lengths = frame.springs;
    snapshot.wheel_angle = frame.steering.to_radians();
    snapshot
}

/// The rotation nearest to a stored quaternion; none for one of no length.
#[inline]
pub(crate) fn rotation([w, x, y, z]: [f32; 4]) -> UnitQuaternion<f32> {
    UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 1e-6).unwrap_or_default()
}

#[inline]
pub(crate) fn position(frame: &Frame) -> Vec3 {
    frame.position.into()
}

/// Refuses a recording that is empty, or whose numbers would overflow once computed with.
pub(crate) fn check_frames(drive: &Drive) -> Result<()> {
    let is_usable = |frame: &Frame| {
        frame.time.abs() <= LATEST_TIME
            && is_sane(&position(frame))
            && is_sane(&frame.velocity.into())
            && frame
                .rotation
                .iter()
                .chain(&frame.springs[..CORNER_WHEELS])
                .all(|part| part.abs() <= 2.0)
            && frame.steering.abs() <= 360.0
    };
    match drive.frames.iter().position(|frame| !is_usable(frame)) {
        _ if drive.frames.is_empty() => Err(Error::invalid("it has no frames")),
        Some(index) => Err(Error::invalid(format_args!(
            "frame {index} holds an impossible value"
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::catalog::CarModel;

    use super::*;

    #[test]
    fn junk_in_a_spring_slot_is_damage_only_if_every_car_uses_that_slot() {
        let is_usable = |slot: usize, junk: f32| {
            let mut frame = Frame::default();
            frame.springs[slot] = junk;
            let file = Drive::new(CarModel::Buggy, vec![frame]).to_bytes().unwrap();
            Drive::parse(&file).is_ok_and(|drive| check_frames(&drive).is_ok())
        };
        for junk in [f32::NAN, f32::INFINITY, -4.3e8] {
            assert_eq!(
                [3, 4, 5].map(|slot| is_usable(slot, junk)),
                [false, true, true]
            );
        }
    }
}
