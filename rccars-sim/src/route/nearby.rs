//! The place on the route to which a lost car returns, where that is not the last checkpoint.

use rccars_physics::{Placement, Track, UP, Vec3};

use super::Route;
use crate::course::{Course, PASS_RADIUS};
use crate::math::{distance_to_segment, flat};

/// A metre back along the route counts as this much further from the car. A car that falls off a
/// bridge thus returns to the bridge, not to the road that it drove under it long before.
const BACKTRACKING_COST: f32 = 0.25;
/// Every return loses this much, m. A car that is off the road also loses the distance by which it
/// is, up to the second figure, so that a return is never the quicker way back.
const LEAST_LOSS: f32 = 1.0;
const MOST_OFF_ROAD: f32 = 8.0;
/// A car that has missed its target returns this far before it, m.
const BEFORE_TARGET: f32 = PASS_RADIUS + 3.0;
/// Places are tried a metre apart for this far back, and at most this far before the finish line, m.
const SEARCH: u8 = 60;
const BEFORE_LINE: f32 = 5.0;
/// The road ahead of a place is tried at steps of this length, and may rise or fall by this much in each, m.
const STEP: f32 = 0.5;
const HIGHEST_STEP: f32 = 0.35;
/// A car needs room for the first steps, and an open road for all, which give it the speed for a jump.
const ROOMY_STEPS: u8 = 4;
const RUN_UP_STEPS: u8 = 20;
/// The road is at most this far above or below the straight line between two points, m.
const GROUND_REACH: f32 = 2.0;
/// Deeper water is a hazard, m.
const FORD: f32 = 0.2;
/// A car needs a free ball of this radius this far over the ground, m.
const ROOM: [f32; 2] = [0.3, 0.42];
/// The cosine of the steepest ground on which a car is set down: 30°.
const STEEPEST: f32 = 0.866;

/// A car this near the line between two points of the route is surely on that road, m.
const ON_ROAD: f32 = 2.0;

/// How far round the lap a car can really have come. Its progress is measured from above, and so
/// may leap to the far side of a hairpin, or to a bridge that it passes under.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub(crate) metres: f32,
    /// `None` after the car was lifted.
    position: Option<Vec3>,
}

impl Reach {
    /// Follows a car whose progress is `in_lap` metres, on `piece`.
    pub(crate) fn update(&mut self, route: &Route, piece: usize, in_lap: f32, position: Vec3) {
        let [from, to] = [piece, piece + 1].map(|index| route.point(index).position);
        let is_on_road = distance_to_segment(position, from, to) < ON_ROAD;
        self.metres = match self.position.replace(position) {
            Some(before) if !is_on_road => in_lap.min(self.metres + (position - before).norm()),
            _ => in_lap,
        };
    }

    pub(crate) fn lift(&mut self) {
        self.position = None;
    }
}

impl Route {
    /// A safe place a little behind a car that is at `position` on its `course`, with its piece of
    /// the route. It is never ahead of the car's progress, past its target, or where it `is_barred`.
    pub(crate) fn place_behind(
        &self,
        track: &Track,
        course: &Course,
        position: Vec3,
        is_barred: impl Fn(Vec3) -> bool,
    ) -> Option<(Placement, usize)> {
        let last = self.leg(course.target()).end - 1;
        let target = self.pieces[last].flat_start + self.pieces[last].flat_length;
        let reached = self.pieces[1..].partition_point(|piece| piece.flat_start <= course.reach());
        let (along, off_road) = self.nearest_up_to(course.piece().min(last).min(reached), position);
        let loss = LEAST_LOSS + off_road.clamp(0.0, MOST_OFF_ROAD);
        let first = (along.min(course.reach()) - loss).min(target - BEFORE_TARGET);

        let safe_ground = |along: f32| {
            let point = self.at(along).0;
            let hit = track
                .ground_under(point)
                .or_else(|| track.ground_under(point + UP))?;
            let is_hazard = point.y - hit.point.y > GROUND_REACH
                || track.is_outside(hit.point + UP * FORD)
                || track.water_over(hit.point + UP * FORD).is_some()
                || track.reset_volume_at(hit.point + UP * FORD).is_some();
            (!is_hazard).then_some(hit)
        };
        let has_room = |along: f32| {
            safe_ground(along).is_some_and(|hit| {
                hit.normal.y >= STEEPEST
                    && !track.overlaps(hit.point + UP * ROOM[1], ROOM[0])
                    && !is_barred(hit.point + UP * FORD)
            })
        };
        let is_open_after = |along: f32| {
            let ends = safe_ground(along).zip(safe_ground(along + STEP));
            ends.is_some_and(|(from, to)| {
                (to.point.y - from.point.y).abs() <= HIGHEST_STEP
                    && !track.crosses(from.point + UP * ROOM[1], to.point + UP * ROOM[1])
            })
        };
        let is_fit = |&along: &f32| {
            let ahead = |steps: u8| (0..steps).map(move |step| along + f32::from(step) * STEP);
            ahead(ROOMY_STEPS).all(has_room) && ahead(RUN_UP_STEPS).all(is_open_after)
        };
        let along = (0..=SEARCH)
            .map(|back| first - f32::from(back))
            .take_while(|&along| along >= -BEFORE_LINE)
            .find(is_fit)?;
        let (_, piece) = self.at(along);
        let placement = Placement::facing(safe_ground(along)?.point, self.heading_from(piece));
        // Before the line a car is measured on the first piece, as it is on the grid.
        Some((placement, if along < 0.0 { 0 } else { piece }))
    }

    /// The point this many metres from the finish line, and its piece.
    fn at(&self, along: f32) -> (Vec3, usize) {
        let along = along.rem_euclid(self.flat_length.max(f32::MIN_POSITIVE));
        let index = self
            .pieces
            .partition_point(|piece| piece.flat_start <= along)
            .saturating_sub(1);
        let piece = &self.pieces[index];
        let share = (along - piece.flat_start) / piece.flat_length.max(1e-6);
        let [from, to] = [index, index + 1].map(|index| self.point(index).position);
        (from.lerp(&to, share.min(1.0)), index)
    }

    /// Where `position` is on the pieces up to `last`: the metres from the finish line, and from the road's edge.
    fn nearest_up_to(&self, last: usize, position: Vec3) -> (f32, f32) {
        let mut best = (f32::INFINITY, 0.0, 0.0);
        for (index, piece) in self.pieces[..=last].iter().enumerate() {
            let [from, to] = [index, index + 1].map(|index| self.point(index));
            let offset = flat(position - from.position);
            let along = offset.dot(&piece.flat_along).clamp(0.0, piece.flat_length);
            let cost = distance_to_segment(position, from.position, to.position)
                - BACKTRACKING_COST * (piece.flat_start + along);
            if cost < best.0 {
                let aside = (offset - piece.flat_along * along).norm();
                best = (
                    cost,
                    piece.flat_start + along,
                    aside - from.guide_width / 2.0,
                );
            }
        }
        (best.1, best.2)
    }
}
