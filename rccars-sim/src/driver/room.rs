//! How far to either side of a line a car can drive.

use rccars_physics::{Surface, Track, UP, Vec3};

/// The ground is tried at steps of this length, m.
const STEP: f32 = 0.25;
/// A greater rise or fall within a step is a bank or an edge, m.
const STEEPEST_STEP: f32 = 0.08;
/// What a car keeps between its middle and any hazard, m.
const MARGIN: f32 = 0.75;
/// A ball of this radius, this far over the ground, finds walls and posts, m.
const FEELER_RADIUS: f32 = 0.3;
const FEELER_HEIGHT: f32 = 0.42;
/// Water shallower than the first depth does not slow a car, and a car cannot ford water deeper
/// than the second, m.
const PUDDLE: f32 = 0.03;
const FORD: f32 = 0.15;
/// If the line is blocked, free ground is sought this far to either side, m.
const DETOUR: f32 = 3.0;
/// No road reaches further than this to either side, m.
const WIDEST: f32 = 12.0;

/// A range of distances to the left of a line, m.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Room {
    pub(super) right: f32,
    pub(super) left: f32,
}

impl Room {
    pub(super) fn around(middle: f32, reach: f32) -> Self {
        Self {
            right: middle - reach,
            left: middle + reach,
        }
    }

    /// Finds the drivable ground within `reach` of `centre` in the direction `left` and its
    /// opposite. `centre` must be on the ground. Of the two sides of an obstacle it takes the one
    /// nearer to the offset `near`. Where there is no such ground, as over a jump, the room is only
    /// the line itself. With `wade`, shallow water and deep sand count as drivable.
    pub(super) fn probe(
        track: &Track,
        centre: Vec3,
        left: Vec3,
        reach: f32,
        near: f32,
        wade: bool,
    ) -> Self {
        let steps = ((reach.min(WIDEST) + MARGIN) / STEP) as i32;
        let free_ground = |point| {
            open_ground(track, point).filter(|&ground| wade || !is_slow_ground(track, ground))
        };
        let free = |step: i32| free_ground(centre + left * (step as f32 * STEP));
        let mut seeds: Vec<i32> = (-steps..=steps)
            .filter(|&step| (step as f32 * STEP).abs() <= DETOUR)
            .collect();
        seeds.sort_by_key(|&step| (step - (near / STEP) as i32).abs());
        let Some((seed, ground)) = seeds.into_iter().find_map(|step| Some((step, free(step)?)))
        else {
            return Self::default();
        };

        let edge = |direction: i32| {
            let mut step = seed;
            let mut ground = ground;
            while (step + direction).abs() <= steps
                && let Some(next) = free_ground(ground + left * (direction as f32 * STEP))
                && (next.y - ground.y).abs() <= STEEPEST_STEP
            {
                step += direction;
                ground = next;
            }
            step as f32 * STEP
        };
        let right = edge(-1);
        let left = edge(1);
        Self::around(
            (right + left) / 2.0,
            ((left - right) / 2.0 - MARGIN).max(0.0),
        )
    }

    pub(super) fn middle(self) -> f32 {
        (self.right + self.left) / 2.0
    }

    pub(super) fn clamp(self, offset: f32) -> f32 {
        offset.max(self.right).min(self.left)
    }

    /// The part of it in `other`, or else the nearest end of `other`.
    pub(super) fn within(self, other: Self) -> Self {
        Self {
            right: other.clamp(self.right),
            left: other.clamp(self.left),
        }
    }
}

/// Whether water or deep sand would slow a car on this `ground`.
pub(super) fn is_slow_ground(track: &Track, ground: Vec3) -> bool {
    track.water_over(ground + UP * PUDDLE).is_some()
        || track.surface_under(ground) == Some(Surface::DeepSand)
}

/// The ground near the height of `point`, if a car can cross it.
fn open_ground(track: &Track, point: Vec3) -> Option<Vec3> {
    let ground = track
        .cast(point + UP * FEELER_HEIGHT, -UP, 2.0 * FEELER_HEIGHT)?
        .point;
    let is_hazard = track.overlaps(ground + UP * FEELER_HEIGHT, FEELER_RADIUS)
        || track.water_over(ground + UP * FORD).is_some()
        || track.reset_volume_at(ground + UP * PUDDLE).is_some();
    (!is_hazard).then_some(ground)
}

#[cfg(test)]
mod tests {
    use rccars_physics::Bounds;

    use super::*;
    use crate::fixture::ground;

    #[test]
    fn room_ends_short_of_walls_and_water_and_goes_round_a_post() {
        let block =
            |from: f32, to: f32| Bounds::new(Vec3::new(from, 0.0, -1.0), Vec3::new(to, 1.0, 1.0));
        let lane = ground()
            .block(block(2.4, 3.0), None)
            .pool([-9.0, -9.0], [-3.1, 9.0], 0.2);
        let room = Room::probe(&lane.build(), Vec3::zeros(), Vec3::x(), 5.0, 0.0, false);
        assert_eq!(
            room,
            Room {
                right: -2.25,
                left: 1.25
            }
        );

        let post = ground().block(block(-0.1, 0.1), None).build();
        assert_eq!(
            Room::probe(&post, Vec3::zeros(), Vec3::x(), 4.0, -0.5, false),
            Room {
                right: -4.0,
                left: -1.25
            }
        );
    }
}
