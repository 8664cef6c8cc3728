//! The past times that splits and gaps are computed from.
//!
//! They are part of the race's state, so that a rollback or a seek restores them. They decide nothing
//! in the race, so the checksum leaves them out.

use super::Split;
use crate::clock::{TICK, seconds_in};
use crate::clone::clone_in_place;
use crate::route::Route;
use crate::{Event, RaceCar, Splits};

/// Each lap is divided by this many timing marks, and a car's times at the marks are kept for two
/// laps.
const MARKS_PER_LAP: f32 = 128.0;
const KEPT_MARKS: i32 = 256;

#[derive(Debug, Default)]
pub(super) struct Stopwatch {
    /// One for each player and opponent.
    trails: Vec<Trail>,
    /// For each player, the checkpoint times of the present lap and then those of the best. A time
    /// that is not known is 0.
    laps: Vec<f32>,
    /// For each player, the latest split and the race clock then.
    splits: Vec<Option<(Split, f32)>>,
}

clone_in_place!(Stopwatch {
    trails,
    laps,
    splits
});

impl Stopwatch {
    /// Forgets everything. It allocates only the first time.
    pub(super) fn restart(&mut self, cars: &[RaceCar], route: Option<&Route>) {
        let Some(route) = route else { return };
        let players = cars.iter().filter(|car| car.player().is_some()).count();
        let competitors = cars.iter().filter(|car| car.place().is_some());
        self.trails.clear();
        self.trails
            .extend(competitors.map(|car| Trail::new(in_marks(car, route))));
        self.laps.clear();
        self.laps
            .resize(2 * players * route.checkpoint_count(), 0.0);
        self.splits.clear();
        self.splits.resize(players, None);
    }

    /// Records the tick that has brought the race clock to `clock`.
    pub(super) fn follow(
        &mut self,
        cars: &[RaceCar],
        route: &Route,
        record: Option<&Splits>,
        events: &[Event],
        clock: u32,
    ) {
        let now = seconds_in(clock);
        for (trail, car) in self.trails.iter_mut().zip(cars) {
            trail.extend(in_marks(car, route), now);
        }
        let count = route.checkpoint_count();
        for event in events {
            let (car, checkpoint, time) = if let Event::LapCompleted { car, time, .. } = *event {
                (car, 0, time)
            } else if let Event::CheckpointPassed { car, checkpoint } = *event
                && checkpoint > 0
                && let Some(time) = cars[car].course().lap_time_at(clock)
            {
                (car, checkpoint, time)
            } else {
                continue;
            };
            let Some(laps) = self.laps.chunks_exact_mut(2 * count).nth(car) else {
                continue;
            };
            let (present, best) = laps.split_at_mut(count);
            let index = (checkpoint + count - 1) % count;
            present[index] = time;
            let to_beat = lap_to_beat(best, record).map(|lap| lap[index]);
            let delta = to_beat.filter(|&old| old > 0.0).map(|old| time - old);
            self.splits[car] = Some((
                Split {
                    checkpoint,
                    time,
                    delta,
                    age: 0.0,
                },
                now,
            ));
            if checkpoint == 0 {
                if best[index] == 0.0 || time < best[index] {
                    best.copy_from_slice(present);
                }
                present.fill(0.0);
            }
        }
    }

    /// A player's latest split, and the race clock when it was taken, s.
    pub(super) fn latest_split(&self, car: usize) -> Option<(Split, f32)> {
        *self.splits.get(car)?
    }

    /// The seconds and the whole laps by which `follower` trails the car with the index `leader`.
    pub(super) fn gap(
        &self,
        leader: usize,
        follower: &RaceCar,
        route: &Route,
        now: f32,
    ) -> Option<(f32, u32)> {
        let trail = self.trails.get(leader)?;
        let place = in_marks(follower, route);
        let laps = (trail.head - place) / MARKS_PER_LAP;
        Some((trail.since(place, now), laps as u32))
    }

    /// The checkpoint times of a player's best lap, s.
    pub(super) fn best(&self, car: usize, route: &Route) -> Option<&[f32]> {
        self.laps
            .chunks_exact(2 * route.checkpoint_count())
            .nth(car)
            .map(|laps| &laps[laps.len() / 2..])
    }
}

/// The checkpoint times of the quicker of the two laps. It is `None` if neither exists.
pub(super) fn lap_to_beat<'a>(best: &'a [f32], record: Option<&'a Splits>) -> Option<&'a [f32]> {
    let lap_time = |lap: &[f32]| lap[lap.len() - 1];
    let laps = record.map(Splits::times).into_iter().chain([best]);
    laps.filter(|lap| lap_time(lap) > 0.0)
        .min_by(|a, b| lap_time(a).total_cmp(&lap_time(b)))
}

/// A car's progress, counted in marks.
fn in_marks(car: &RaceCar, route: &Route) -> f32 {
    let marks = car.course().progress() * MARKS_PER_LAP / route.flat_length().max(1.0);
    marks.clamp(-1e7, 1e7)
}

/// The times at which a car passed the marks behind it.
#[derive(Clone, Copy, Debug)]
struct Trail {
    /// The race clock at each mark, s, as a ring buffer.
    times: [f32; KEPT_MARKS as usize],
    /// The first mark that the ring still has.
    oldest: i32,
    /// Where the car is, in marks.
    head: f32,
}

impl Trail {
    fn new(head: f32) -> Self {
        Self {
            times: [0.0; KEPT_MARKS as usize],
            oldest: mark_behind(head),
            head,
        }
    }

    fn slot(mark: i32) -> usize {
        mark.rem_euclid(KEPT_MARKS) as usize
    }

    /// Moves the car to `head` in the tick that ends `now`. A car that drives backwards is timed
    /// again when it passes the same marks.
    fn extend(&mut self, head: f32, now: f32) {
        let from = std::mem::replace(&mut self.head, head);
        let last = mark_behind(head);
        if last < self.oldest {
            self.oldest = last;
            self.times[Self::slot(last)] = now;
        }
        self.oldest = self.oldest.max(last - KEPT_MARKS + 1);
        for mark in (mark_behind(from) + 1).max(self.oldest)..=last {
            self.times[Self::slot(mark)] = now - TICK * (head - mark as f32) / (head - from);
        }
    }

    /// The seconds since the car was at `place`.
    fn since(&self, place: f32, now: f32) -> f32 {
        if place >= self.head {
            return 0.0;
        }
        let mark = mark_behind(place).max(self.oldest);
        let start = self.times[Self::slot(mark)];
        // Before the oldest mark, the car counts as having had its mean speed since then.
        let (end, length) = if mark == mark_behind(self.head) || place < mark as f32 {
            (now, (self.head - mark as f32).max(1e-3))
        } else {
            (self.times[Self::slot(mark + 1)], 1.0)
        };
        let then = start + (end - start) * (place - mark as f32) / length;
        (now - then).clamp(0.0, now)
    }
}

fn mark_behind(place: f32) -> i32 {
    // Without SSE 4.1, `floor` is a call into the C library.
    let whole = place as i32;
    whole - i32::from(place < whole as f32)
}
