//! Camera collision: keeps a camera out of the ground, the walls and the water.
//!
//! A camera hangs on a boom that starts at the car and is shortened by whatever is in its way.

use rccars_physics::{Track, UP, Vec3};
use rccars_sim::Race;

use crate::math::flat;

/// The corners of the near plane lie within this distance of the eye, in metres.
pub(super) const CLEARANCE: f32 = 0.11;
/// Water further above the eye than this is on another level of the track, in metres.
const WATER_RANGE: f32 = 3.0;

/// How far a boom is extended upwards and outwards, each from 0 to 1.
pub(super) type Reach = [f32; 2];

pub(super) const FULL_REACH: Reach = [1.0; 2];

/// Extends a boom from `pivot` towards `eye`, up to `most` or as far as the track has room.
///
/// The boom goes up first and then out. That lets the camera duck under a roof, and with a wall
/// behind the car it ends above the car instead of inside it.
pub(super) fn extend(track: &Track, pivot: Vec3, eye: Vec3, most: Reach) -> (Vec3, Reach) {
    let offset = eye - pivot;
    let mut end = pivot;
    let mut reach = most;
    for (leg, share) in [UP * offset.y, flat(offset)].into_iter().zip(&mut reach) {
        *share = share.min(clear_share(track, end, leg));
        end += leg * *share;
    }
    (end, reach)
}

/// The share of `way`, from 0 to 1, that a camera at `from` can travel before it comes too near a
/// face.
pub(super) fn clear_share(track: &Track, from: Vec3, way: Vec3) -> f32 {
    let length = way.norm();
    track
        .cast(from, way, length + CLEARANCE)
        .map_or(1.0, |hit| {
            ((hit.distance - CLEARANCE) / length.max(f32::EPSILON)).clamp(0.0, 1.0)
        })
}

/// `eye` moved above the waves, and away from the faces that would cut the near plane.
pub(super) fn keep_clear(race: &Race, mut eye: Vec3) -> Vec3 {
    let track = race.assets().track();
    if let Some(surface) = track.wave_level(eye, WATER_RANGE, race.time()) {
        let lift = UP * (surface + CLEARANCE - eye.y).max(0.0);
        eye += lift * clear_share(track, eye, lift);
    }
    // Each step pushes the eye off the nearest face, and a corner of a room has three.
    for _ in 0..3 {
        let Some(touch) = track.nearest(eye, CLEARANCE) else {
            break;
        };
        eye += touch.normal * (CLEARANCE - touch.distance);
    }
    eye
}
