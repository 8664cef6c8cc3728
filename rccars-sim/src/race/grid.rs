//! Where the players start.

use rccars_physics::{Placement, Track, UP};

use crate::math::{flat_distance, heading};
use crate::setup::MAX_CARS;

/// The distance between neighbours, m.
const SPACING: f32 = 0.8;
/// A slot's ground is at most this far above or below the first slot's, m.
const LARGEST_STEP: f32 = 0.4;
/// The number of rows that are searched. If none has room, the car shares the first slot.
const ROWS: u8 = MAX_CARS as u8;

/// A slot beside or behind `first` that is on the same ground and clear of those `taken`.
pub(super) fn free_slot(track: &Track, first: Placement, taken: &[Placement]) -> Placement {
    let ground = |point| track.ground_under(point).map(|hit| hit.point);
    let origin = ground(first.position).unwrap_or(first.position);
    let forward = heading(first.yaw);
    let left = UP.cross(&forward);
    let slots = (0..ROWS)
        .flat_map(|row| [-1.0, 1.0, 0.0].map(|side| left * side - forward * f32::from(row)));
    let eye_level = UP * LARGEST_STEP / 2.0;
    slots
        .filter_map(|offset| ground(origin + offset * SPACING))
        .filter(|point| (point.y - origin.y).abs() <= LARGEST_STEP)
        .filter(|point| !track.crosses(origin + eye_level, point + eye_level))
        .find(|&point| {
            taken
                .iter()
                .all(|other| flat_distance(point, other.position) > 0.9 * SPACING)
        })
        .map_or(first, |point| Placement::new(point, first.yaw))
}
