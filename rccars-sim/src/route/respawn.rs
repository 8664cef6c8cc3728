//! Choosing where a lost car returns to the route, under rules that do not use the last checkpoint.

use rccars_physics::{Placement, RayHit, Track, UP, Vec3};

use super::Route;
use crate::course::{Course, PASS_RADIUS};
use crate::math::{distance_to_segment, flat};

/// Each metre back along the route counts as this much further from the car. A car that falls off a
/// bridge thus returns to the bridge, and not to the road under it that it drove long before.
const BACKTRACKING_COST: f32 = 0.25;
/// The distance that every return loses, m.
const LEAST_LOSS: f32 = 1.0;
/// A car also loses its distance from the road, up to this much, so that a return is never quicker
/// than driving back, m.
const MOST_OFF_ROAD: f32 = 8.0;
/// A car that has missed its target returns this far before it, m.
const BEFORE_TARGET: f32 = PASS_RADIUS + 3.0;
/// Places are tried a metre apart, for this far back, m.
const SEARCH_LENGTH: u8 = 60;
/// No place is further than this before the finish line, m.
const BEFORE_LINE: f32 = 5.0;
/// The road ahead of a place is tested in steps of this length, m.
const STEP: f32 = 0.5;
/// The road may rise or fall by this much in a step, m.
const HIGHEST_STEP: f32 = 0.35;
/// A car needs room to stand for this many steps.
const ROOMY_STEPS: u8 = 4;
/// A car needs an open road for this many steps, which give it the speed for a jump.
const RUN_UP_STEPS: u8 = 20;
/// The road is at most this far below the straight line between two route points, m.
const GROUND_REACH: f32 = 2.0;
/// Deeper water is a hazard, m.
const FORDING_DEPTH: f32 = 0.2;
/// A car needs a free ball of this radius, with its centre at this height over the ground, m.
const ROOM_RADIUS: f32 = 0.3;
const ROOM_HEIGHT: f32 = 0.42;
/// The cosine of the steepest ground on which a car is set down: 30°.
const STEEPEST: f32 = 0.866;

/// Whether a car that stands on the ground at `point` is out of bounds, in deep water or in a
/// volume that resets it.
pub(crate) fn is_hazard(track: &Track, point: Vec3) -> bool {
    let probe = point + UP * FORDING_DEPTH;
    track.is_outside(probe)
        || track.water_over(probe).is_some()
        || track.reset_volume_at(probe).is_some()
}

impl Route {
    /// A safe place a little behind a car that is at `position` on its `course`, and the piece of the
    /// route there. The place is never ahead of the car's progress, past its target, or at a point
    /// for which `is_barred` holds.
    pub(crate) fn place_behind(
        &self,
        track: &Track,
        course: &Course,
        position: Vec3,
        is_barred: impl Fn(Vec3) -> bool,
    ) -> Option<(Placement, usize)> {
        let is_fit = |&distance: &f32| {
            let ahead = |steps: u8| (0..steps).map(move |step| distance + f32::from(step) * STEP);
            ahead(ROOMY_STEPS).all(|distance| self.has_room(track, distance, &is_barred))
                && ahead(RUN_UP_STEPS).all(|distance| self.is_open_after(track, distance))
        };
        let furthest = self.furthest_return(course, position);
        let distance = (0..=SEARCH_LENGTH)
            .map(|back| furthest - f32::from(back))
            .take_while(|&distance| distance >= -BEFORE_LINE)
            .find(is_fit)?;
        let (_, piece) = self.locate(distance);
        let ground = self.safe_ground(track, distance)?;
        let placement = Placement::facing(ground.point, self.heading_from(piece));
        // Before the line a car is measured on the first piece, as it is on the grid.
        Some((placement, if distance < 0.0 { 0 } else { piece }))
    }

    /// The greatest distance from the finish line to which a car may return, m.
    fn furthest_return(&self, course: &Course, position: Vec3) -> f32 {
        let last = self.leg(course.target()).end - 1;
        let reached = self.pieces[1..].partition_point(|piece| piece.flat_start <= course.reach());
        let (distance, off_road) =
            self.nearest_up_to(course.piece().min(last).min(reached), position);
        let loss = LEAST_LOSS + off_road.clamp(0.0, MOST_OFF_ROAD);
        (distance.min(course.reach()) - loss).min(self.distance_to(course.target()) - BEFORE_TARGET)
    }

    /// The ground under the route at `distance` from the finish line, unless it is a hazard.
    fn safe_ground(&self, track: &Track, distance: f32) -> Option<RayHit> {
        let (point, _) = self.locate(distance);
        let hit = track
            .ground_under(point)
            .or_else(|| track.ground_under(point + UP))?;
        let is_unsafe = point.y - hit.point.y > GROUND_REACH || is_hazard(track, hit.point);
        (!is_unsafe).then_some(hit)
    }

    fn has_room(&self, track: &Track, distance: f32, is_barred: impl Fn(Vec3) -> bool) -> bool {
        self.safe_ground(track, distance).is_some_and(|hit| {
            hit.normal.y >= STEEPEST
                && !track.overlaps(hit.point + UP * ROOM_HEIGHT, ROOM_RADIUS)
                && !is_barred(hit.point + UP * FORDING_DEPTH)
        })
    }

    /// Whether a car can drive the step that begins at `distance`.
    fn is_open_after(&self, track: &Track, distance: f32) -> bool {
        let Some(from) = self.safe_ground(track, distance) else {
            return false;
        };
        let Some(to) = self.safe_ground(track, distance + STEP) else {
            return false;
        };
        (to.point.y - from.point.y).abs() <= HIGHEST_STEP
            && !track.crosses(from.point + UP * ROOM_HEIGHT, to.point + UP * ROOM_HEIGHT)
    }

    /// Projects `position` on the pieces up to `last`. Returns its distance from the finish line and
    /// its distance outside the road's edge, both in metres.
    fn nearest_up_to(&self, last: usize, position: Vec3) -> (f32, f32) {
        let mut least_cost = f32::INFINITY;
        let mut nearest = (0.0, 0.0);
        for (index, piece) in self.pieces[..=last].iter().enumerate() {
            let from = self.point(index);
            let to = self.point(index + 1);
            let offset = flat(position - from.position);
            let along = offset.dot(&piece.flat_along).clamp(0.0, piece.flat_length);
            let distance = piece.flat_start + along;
            let cost = distance_to_segment(position, from.position, to.position)
                - BACKTRACKING_COST * distance;
            if cost < least_cost {
                let aside = (offset - piece.flat_along * along).norm();
                least_cost = cost;
                nearest = (distance, aside - from.guide_width / 2.0);
            }
        }
        nearest
    }
}
