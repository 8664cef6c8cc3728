//! Planning a racing line: the smoothest way round that the ground allows.

use std::f32::consts::{PI, TAU};

use rccars_physics::{Track, UP, Vec3};

use super::room::{Room, is_slow_ground};
use crate::math::{catmull_rom, flat, flat_direction, flat_distance, turn_between};
use crate::opponent::Variant;
use crate::recorded::position;
use crate::route::Route;

/// The distance between a line's points, m, unless that would make more than [`MOST_POINTS`].
const SPACING: f32 = 1.0;
const MOST_POINTS: usize = 20_000;
const FEWEST_POINTS: usize = 8;
/// A line passes this near to each checkpoint's marker, m.
const CHECKPOINT_REACH: f32 = 0.7;
/// How far a line strays from a recorded lap, m.
const RECORDING_REACH: f32 = 1.5;
/// The ground under a point is sought from this far above it to this far below, m.
const GROUND_SEARCH: [f32; 2] = [0.6, 3.5];
/// Within this many points of a place where the road itself is wet or sandy, a line does not try to
/// avoid water and sand.
const FORD_REACH: usize = 5;
/// The iterations of smoothing. This many settle a bend that is 60 m long.
const SMOOTHING_ROUNDS: usize = 600;

/// The part of the road that a line keeps to, so that several can share it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lane {
    /// From -1 for the right edge to 1 for the left.
    pub side: f32,
    /// From 0, to use the whole road, to 1, to stay at [`side`](Self::side).
    pub discipline: f32,
    /// How often in a lap the lane swings from side to side. At the finish line it is always at
    /// [`side`](Self::side).
    pub swings: f32,
}

impl Lane {
    /// The whole road.
    pub const FREE: Self = Self::new(0.0, 0.0, 0.0);

    /// A lane with these values of its fields.
    pub const fn new(side: f32, discipline: f32, swings: f32) -> Self {
        Self {
            side,
            discipline,
            swings,
        }
    }

    /// The part of `room` that the lane uses, `share` of the way round the lap.
    fn narrow(self, room: Room, share: f32) -> Room {
        let swing = libm::sinf(TAU * self.swings * share) * libm::sinf(PI * share);
        let side = (self.side + swing).clamp(-1.0, 1.0);
        let keep_to = room.middle() + side * (room.left - room.right) / 2.0;
        let [right, left] = [room.right, room.left]
            .map(|edge| edge + (keep_to - edge) * self.discipline.clamp(0.0, 1.0));
        Room { right, left }
    }
}

/// A closed line through every checkpoint, as points about a metre apart.
#[derive(Clone, Debug)]
pub struct RacingLine {
    points: Vec<Vec3>,
    /// For each checkpoint, the point nearest to it.
    checkpoints: Vec<usize>,
}

/// A cross-section of the road, along which one point of the line may move.
#[derive(Clone, Copy)]
struct Station {
    centre: Vec3,
    left: Vec3,
    room: Room,
    offset: f32,
}

impl Station {
    fn point(&self) -> Vec3 {
        self.centre + self.left * self.offset
    }
}

impl RacingLine {
    /// A line that stays within the route's width and clear of walls, banks, water and deep sand.
    /// The route's points must be close enough for a curve through them to follow the road.
    pub fn plan(track: &Track, route: &Route, lane: Lane) -> Self {
        const PARTS: usize = 16;
        let count = route.points().len();
        let curve = (0..count * PARTS).map(|part| {
            let piece = part / PARTS;
            let share = (part % PARTS) as f32 / PARTS as f32;
            let points = [count - 1, 0, 1, 2].map(|step| route.point(piece + step).position);
            let [from, to] = [0, 1].map(|step| route.point(piece + step).guide_width / 2.0);
            (catmull_rom(points, share), from + (to - from) * share)
        });
        Self::along(track, route, &curve.collect::<Vec<_>>(), lane)
    }

    /// A line near an opponent's lap. It suits any track, however few points its route has.
    pub(crate) fn near_recording(track: &Track, route: &Route, recording: &Variant) -> Self {
        let lap: Vec<_> = recording
            .lap()
            .iter()
            .map(|frame| (position(frame), RECORDING_REACH))
            .collect();
        Self::along(track, route, &lap, Lane::FREE)
    }

    /// `guide` is a closed line of points, each with how far to the side the road reaches.
    fn along(track: &Track, route: &Route, guide: &[(Vec3, f32)], lane: Lane) -> Self {
        let mut stations = survey(track, &spaced_evenly(guide));
        let count = stations.len();
        for (index, station) in stations.iter_mut().enumerate() {
            station.room = lane.narrow(station.room, index as f32 / count as f32);
        }

        let mut checkpoints = Vec::new();
        for checkpoint in 0..route.checkpoint_count() {
            let marker = route.checkpoint(checkpoint).position;
            let nearest = nearest(0..count, marker, |index| stations[index].centre);
            let station = &mut stations[nearest];
            let gate = Room::around(
                (marker - station.centre).dot(&station.left),
                CHECKPOINT_REACH,
            );
            station.room = station.room.within(gate);
            checkpoints.push(nearest);
        }
        smooth(&mut stations);
        Self {
            points: stations.iter().map(Station::point).collect(),
            checkpoints,
        }
    }

    /// Its points in driving order.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// A point, counting on round the lap.
    pub(super) fn point(&self, index: usize) -> Vec3 {
        self.points[index % self.points.len()]
    }

    pub(super) fn checkpoint(&self, checkpoint: usize) -> usize {
        self.checkpoints[checkpoint % self.checkpoints.len()]
    }

    /// The level direction from a point to the next.
    pub(super) fn heading(&self, index: usize) -> Vec3 {
        flat_direction(self.point(index + 1) - self.point(index)).unwrap_or_else(Vec3::z)
    }

    /// Of the points at `indices`, the one nearest to `position`.
    pub(super) fn nearest(&self, indices: std::ops::Range<usize>, position: Vec3) -> usize {
        nearest(indices, position, |index| self.point(index)) % self.points.len()
    }

    /// How sharply it bends just after a point, 1/m.
    pub(super) fn curvature(&self, index: usize) -> f32 {
        let [a, b, c] = [0, 2, 4].map(|step| self.point(index + step));
        2.0 * turn_between(b - a, c - b).abs()
            / (flat_distance(a, b) + flat_distance(b, c)).max(1e-3)
    }
}

fn nearest(
    indices: std::ops::Range<usize>,
    position: Vec3,
    point: impl Fn(usize) -> Vec3,
) -> usize {
    let gap = |&index: &usize| (point(index) - position).norm_squared();
    indices
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(0)
}

/// Resamples a closed line of points, each with its half-width, at equal distances.
fn spaced_evenly(guide: &[(Vec3, f32)]) -> Vec<(Vec3, f32)> {
    let point = |index: usize| guide[index % guide.len()].0;
    let length_of = |index: usize| flat(point(index + 1) - point(index)).norm();
    let length: f32 = (0..guide.len()).map(length_of).sum();
    let count = ((length / SPACING) as usize).clamp(FEWEST_POINTS, MOST_POINTS);
    let mut spaced = Vec::with_capacity(count);
    let mut index = 0;
    let mut start = 0.0;
    for step in 0..count {
        let along = length * step as f32 / count as f32;
        while index + 1 < guide.len() && start + length_of(index) < along {
            start += length_of(index);
            index += 1;
        }
        let share = ((along - start) / length_of(index).max(1e-6)).min(1.0);
        spaced.push((point(index).lerp(&point(index + 1), share), guide[index].1));
    }
    spaced
}

/// Finds the ground and the room at each point of an evenly spaced line.
fn survey(track: &Track, guide: &[(Vec3, f32)]) -> Vec<Station> {
    let count = guide.len();
    let mut height = f32::MIN;
    let grounded = guide.iter().map(|&(point, _)| {
        // A curve through the markers may cut under the brow of a hill.
        let top = Vec3::new(point.x, point.y.max(height) + GROUND_SEARCH[0], point.z);
        let ground = track
            .cast(top, -UP, GROUND_SEARCH[1])
            .map_or(point, |hit| hit.point);
        height = ground.y;
        (ground, is_slow_ground(track, ground))
    });
    let grounded: Vec<_> = grounded.collect();

    let mut near = 0.0;
    let station = |index: usize| {
        let around = |step: usize| grounded[(index + count - FORD_REACH + step) % count];
        let centre = grounded[index].0;
        let chord = around(FORD_REACH + 1).0 - around(FORD_REACH - 1).0;
        let left = UP.cross(&flat_direction(chord).unwrap_or_else(Vec3::z));
        let wade = (0..=2 * FORD_REACH).any(|step| around(step).1);
        let room = Room::probe(track, centre, left, guide[index].1, near, wade);
        near = room.clamp(0.0);
        Station {
            centre,
            left,
            room,
            offset: room.middle(),
        }
    };
    (0..count).map(station).collect()
}

/// Moves each station across the road until the sum of the line's squared bends is least, by
/// projected gradient descent with Nesterov's momentum.
fn smooth(stations: &mut [Station]) {
    /// The inverse of the largest eigenvalue of a fourth difference.
    const STEP: f32 = 1.0 / 16.0;
    let count = stations.len();
    let second_differences = |values: &[Vec3], out: &mut Vec<Vec3>| {
        out.clear();
        out.push(values[count - 1] - values[0] * 2.0 + values[1]);
        out.extend(
            values
                .windows(3)
                .map(|three| three[0] - three[1] * 2.0 + three[2]),
        );
        out.push(values[count - 2] - values[count - 1] * 2.0 + values[0]);
    };
    // Points far from the origin would drown their small differences in rounding, so the bends of
    // the centres are found once and those of the shifts added.
    let mut centre_bends = Vec::new();
    let mut bends = Vec::new();
    let mut slopes = Vec::new();
    second_differences(
        &stations
            .iter()
            .map(|station| station.centre)
            .collect::<Vec<_>>(),
        &mut centre_bends,
    );
    let mut shifts: Vec<Vec3> = stations
        .iter()
        .map(|station| station.left * station.offset)
        .collect();
    for round in 0..SMOOTHING_ROUNDS {
        second_differences(&shifts, &mut bends);
        for (bend, centre_bend) in bends.iter_mut().zip(&centre_bends) {
            *bend += centre_bend;
        }
        second_differences(&bends, &mut slopes);
        let momentum = round as f32 / (round + 3) as f32;
        for ((station, shift), slope) in stations.iter_mut().zip(&mut shifts).zip(&slopes) {
            let offset = station
                .room
                .clamp((*shift - slope * STEP).dot(&station.left));
            *shift = station.left * (offset + (offset - station.offset) * momentum);
            station.offset = offset;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{circle_route, ground};
    use crate::route::{RoutePoint, square};

    #[test]
    fn a_line_rounds_the_corners_and_still_reaches_every_checkpoint() {
        let line = RacingLine::plan(&ground().build(), &square(), Lane::FREE);
        let sharpest = (0..line.points().len())
            .map(|index| line.curvature(index))
            .fold(0.0, f32::max);
        assert!(sharpest < 1.0 / 12.0, "{sharpest}");
        for checkpoint in 0..4 {
            let gap = (line.point(line.checkpoint(checkpoint))
                - square().checkpoint(checkpoint).position)
                .norm();
            assert!(gap < 1.0, "{gap}");
        }
    }

    #[test]
    fn lanes_keep_to_their_sides() {
        let radius = |side| {
            let line = RacingLine::plan(
                &ground().build(),
                &circle_route(),
                Lane::new(side, 1.0, 0.0),
            );
            (line.point(15) - Vec3::x() * 20.0).norm()
        };
        assert!((radius(1.0) - 17.0).abs() < 0.1);
        assert!((radius(-1.0) - 23.0).abs() < 0.1);
    }

    #[test]
    fn a_line_goes_straight_through_a_ford_that_it_cannot_avoid() {
        let stream =
            ground()
                .pool([-20.0, 10.0], [4.0, 11.5], 0.1)
                .pool([2.0, 11.5], [20.0, 13.0], 0.1);
        let [dry, wet] = [ground(), stream]
            .map(|ground| RacingLine::plan(&ground.build(), &circle_route(), Lane::FREE));
        assert_eq!(dry.points(), wet.points());
    }

    #[test]
    fn a_route_of_no_length_gives_a_finite_line() {
        let route = Route::new(vec![RoutePoint::new("", Vec3::zeros(), true); 2]).unwrap();
        let line = RacingLine::plan(&ground().build(), &route, Lane::FREE);
        assert!(line.points().iter().all(crate::math::is_sane));
    }
}
