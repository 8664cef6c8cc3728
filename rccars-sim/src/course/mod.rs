//! One car's way through a race: its checkpoints, laps and progress.

mod guidance;

pub use guidance::Guidance;

use arrayvec::ArrayVec;
use rccars_physics::Vec3;

use crate::MAX_LAPS;
use crate::clock::seconds_in;
use crate::math::distance_to_segment;
use crate::route::{Projection, Reach, Route};

/// A player passes a checkpoint within this distance of its marker, m.
pub const PASS_RADIUS: f32 = 1.6;
/// A longer move in one tick is a teleport, which passes no checkpoints on its way, m.
const LONGEST_MOVE: f32 = 5.0;

/// A checkpoint passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pass {
    /// Which, from 0 for the finish line.
    pub(crate) checkpoint: usize,
    /// The lap that it ended, if any.
    pub(crate) lap: Option<Lap>,
}

/// A lap completed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lap {
    /// From 1.
    pub(crate) number: u32,
    /// How long it took, s.
    pub(crate) time: f32,
    /// Whether there were earlier laps and it beat them all.
    pub(crate) beats_earlier: bool,
}

/// A car's checkpoints, laps and progress.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Course {
    lap_limit: Option<u32>,
    target: usize,
    last_passed: Option<usize>,
    /// The tick of the race clock at which the present lap began. After a flying start it is `None`
    /// until the car crosses the line.
    lap_began: Option<u32>,
    laps_done: u32,
    lap_times: ArrayVec<f32, { MAX_LAPS as usize }>,
    best_lap: Option<f32>,
    finished_at: Option<u32>,
    projection: Projection,
    progress: f32,
    /// `None` after a teleport.
    last_position: Option<Vec3>,
    /// The checksum leaves this out: it follows from the car's path, and stored replays were hashed
    /// without it.
    #[serde(skip)]
    reach: Reach,
}

impl Course {
    /// A standing start. The first lap runs from tick 0, and the first target is the checkpoint
    /// after the finish line. With no lap limit the car never finishes.
    pub(crate) fn new(lap_limit: Option<u32>) -> Self {
        Self {
            lap_limit,
            target: 1,
            last_passed: None,
            lap_began: Some(0),
            laps_done: 0,
            lap_times: ArrayVec::new(),
            best_lap: None,
            finished_at: None,
            projection: Projection::default(),
            progress: 0.0,
            last_position: None,
            reach: Reach::default(),
        }
    }

    /// Endless laps, of which the first begins on passing the finish line.
    pub(crate) fn flying_start() -> Self {
        Self {
            target: 0,
            lap_began: None,
            ..Self::new(None)
        }
    }

    /// Moves the car to `position` at `tick` of the race clock.
    pub(crate) fn advance(&mut self, route: &Route, position: Vec3, tick: u32) -> Option<Pass> {
        let from = self
            .last_position
            .replace(position)
            .filter(|from| (position - from).norm() < LONGEST_MOVE)
            .unwrap_or(position);
        let marker = route.checkpoint(self.target).position;
        let passes =
            !self.is_finished() && distance_to_segment(marker, from, position) <= PASS_RADIUS;
        let pass = passes.then(|| self.pass(route, tick));
        self.measure(route, position);
        pass
    }

    /// Passes the target, wherever the car is.
    pub(crate) fn pass(&mut self, route: &Route, tick: u32) -> Pass {
        let checkpoint = self.target;
        self.last_passed = Some(checkpoint);
        self.target = (checkpoint + 1) % route.checkpoint_count();
        let lap = (checkpoint == 0).then(|| self.cross_line(tick)).flatten();
        Pass { checkpoint, lap }
    }

    /// Ends the present lap, if one is running, and begins the next.
    pub(crate) fn cross_line(&mut self, tick: u32) -> Option<Lap> {
        self.projection = Projection::default();
        let time = seconds_in(tick.saturating_sub(self.lap_began.replace(tick)?));
        let beats_earlier = self.best_lap.is_some_and(|best| time < best);
        self.best_lap = Some(self.best_lap.map_or(time, |best| best.min(time)));
        if self.lap_times.is_full() {
            self.lap_times.remove(0);
        }
        self.lap_times.push(time);
        self.laps_done += 1;
        if self.lap_limit.is_some_and(|limit| self.laps_done >= limit) {
            self.finish(tick);
        }
        Some(Lap {
            number: self.laps_done,
            time,
            beats_earlier,
        })
    }

    /// Updates the progress alone.
    pub(crate) fn measure(&mut self, route: &Route, position: Vec3) {
        let in_lap = self.projection.update(route, position);
        self.reach
            .update(route, self.projection.piece, in_lap, position);
        self.progress = self.laps_done as f32 * route.flat_length() + in_lap;
    }

    pub(crate) fn finish(&mut self, tick: u32) {
        self.finished_at.get_or_insert(tick);
    }

    /// Copies the laps and the finish from `other`, but keeps this car's position on the route.
    pub(crate) fn keep_laps_of(&mut self, other: &Self) {
        *self = Self {
            target: self.target,
            last_passed: self.last_passed,
            projection: self.projection,
            progress: self.progress,
            last_position: self.last_position,
            reach: self.reach,
            ..other.clone()
        };
    }

    /// How far round the lap the car can really have come, m.
    pub(crate) fn reach(&self) -> f32 {
        self.reach.metres
    }

    /// Notes that the car was lifted to the start of a piece of the route.
    pub(crate) fn teleport(&mut self, piece: usize) {
        self.projection = Projection { piece };
        self.last_position = None;
        self.reach.lift();
    }

    pub(crate) fn set_target(&mut self, route: &Route, checkpoint: usize) {
        let before = route.checkpoint_before(checkpoint);
        self.target = checkpoint;
        self.last_passed = Some(before);
        self.teleport(route.index_of(before));
    }

    /// Changes from the route `old` to `new`, with the car at `position`.
    pub(crate) fn reroute(&mut self, old: &Route, new: &Route, position: Vec3) {
        if old.points() == new.points() {
            return;
        }
        // On the grid, the nearest piece is the last of the lap before.
        let piece = match self.piece() {
            0 => 0,
            _ => new.piece_behind(new.points().len() - 1, position),
        };
        self.teleport(piece);
        if self.last_passed.is_some() && old.checkpoint_count() != new.checkpoint_count() {
            let passed = new.checkpoint_behind(piece);
            self.last_passed = Some(passed);
            self.target = (passed + 1) % new.checkpoint_count();
        }
    }

    /// The piece of the route that the car has reached.
    pub(crate) fn piece(&self) -> usize {
        self.projection.piece
    }

    /// The part of the [progress](Self::progress) that is in the present lap, m.
    pub(crate) fn in_lap(&self, route: &Route) -> f32 {
        self.progress - self.laps_done as f32 * route.flat_length()
    }

    /// The tick of the race clock at the finish.
    pub(crate) fn finished_at(&self) -> Option<u32> {
        self.finished_at
    }

    /// The seconds that the present lap has run at `tick` of the race clock, if one is running.
    pub(crate) fn lap_time_at(&self, tick: u32) -> Option<f32> {
        self.lap_began
            .map(|began| seconds_in(tick.saturating_sub(began)))
    }

    /// The checkpoint that a player must pass next, from 0 for the finish line.
    pub fn target(&self) -> usize {
        self.target
    }

    /// The checkpoint that a player passed last.
    pub fn last_passed(&self) -> Option<usize> {
        self.last_passed
    }

    /// The number of laps completed.
    pub fn laps_done(&self) -> u32 {
        self.laps_done
    }

    /// The lap to show, from 1. It stays on the last after the finish.
    pub fn lap(&self) -> u32 {
        (self.laps_done + 1).min(self.lap_limit.unwrap_or(u32::MAX))
    }

    /// The times of the completed laps, s; in an endless race, of the last [`MAX_LAPS`].
    pub fn lap_times(&self) -> &[f32] {
        &self.lap_times
    }

    /// The shortest lap time, s.
    pub fn best_lap(&self) -> Option<f32> {
        self.best_lap
    }

    /// The race clock when the present lap began, s. A ghost race has none before the line.
    pub(crate) fn lap_began(&self) -> Option<f32> {
        self.lap_began.map(seconds_in)
    }

    /// Whether the car's race is over.
    pub fn is_finished(&self) -> bool {
        self.finished_at.is_some()
    }

    /// The race clock at the finish, s.
    pub fn finish_time(&self) -> Option<f32> {
        self.finished_at.map(seconds_in)
    }

    /// The distance covered along the route, m. It is negative on the grid.
    pub fn progress(&self) -> f32 {
        self.progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::square;

    fn passes_along(x: f32, y: f32) -> bool {
        let route = square();
        let mut course = Course::new(Some(1));
        (0..500).any(|tick| {
            course
                .advance(&route, Vec3::new(x, y, tick as f32 * 0.1), tick)
                .is_some()
        })
    }

    /// Hops from checkpoint to checkpoint, ending a lap at each of `ticks`.
    fn laps(course: &mut Course, ticks: &[u32]) -> Vec<Lap> {
        let route = square();
        let hops = ticks
            .iter()
            .flat_map(|&tick| (1..=4).map(move |next| (next, tick)));
        hops.filter_map(|(next, tick)| {
            course
                .advance(&route, route.checkpoint(next).position, tick)?
                .lap
        })
        .collect()
    }

    #[test]
    fn a_checkpoint_is_a_sphere() {
        assert!(passes_along(1.5, 0.0));
        assert!(!passes_along(1.9, 0.0));
        assert!(!passes_along(1.2, 1.2));
    }

    #[test]
    fn a_fast_move_passes_a_checkpoint_but_a_jump_does_not() {
        let step = |from: f32, to: f32, teleported: bool| {
            let route = square();
            let mut course = Course::new(Some(1));
            course.advance(&route, Vec3::new(0.0, 0.0, from), 0);
            if teleported {
                course.teleport(0);
            }
            course.advance(&route, Vec3::new(0.0, 0.0, to), 1).is_some()
        };
        assert!(step(38.0, 42.0, false));
        assert!(!step(38.0, 42.0, true));
        assert!(!step(37.0, 43.0, false));
    }

    #[test]
    fn only_the_target_counts() {
        let route = square();
        let mut course = Course::new(Some(1));
        for other in [0, 2, 3] {
            assert_eq!(
                course.advance(&route, route.checkpoint(other).position, 0),
                None
            );
        }
        assert_eq!(course.target(), 1);
    }

    #[test]
    fn laps_are_timed_from_line_to_line_until_the_finish() {
        let mut course = Course::new(Some(3));
        let laps = laps(&mut course, &[600, 1140, 1800, 2000]);
        let beats: Vec<bool> = laps.iter().map(|lap| lap.beats_earlier).collect();
        assert_eq!(beats, [false, true, false]);
        assert_eq!(course.lap_times(), [10.0, 9.0, 11.0]);
        assert_eq!(
            (course.best_lap(), course.finish_time()),
            (Some(9.0), Some(30.0))
        );
        assert_eq!(course.lap(), 3);
    }

    #[test]
    fn the_opening_pass_of_a_flying_start_ends_no_lap() {
        let mut course = Course::flying_start();
        assert_eq!(laps(&mut course, &[120]), []);
        assert_eq!(laps(&mut course, &[720])[0].time, 10.0);
    }

    #[test]
    fn an_endless_race_keeps_the_latest_lap_times() {
        let mut course = Course::new(None);
        laps(
            &mut course,
            &(1..=150).map(|lap| lap * 60).collect::<Vec<_>>(),
        );
        assert_eq!((course.laps_done(), course.lap_times().len()), (150, 99));
    }
}
