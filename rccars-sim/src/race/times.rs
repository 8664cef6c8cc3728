//! The times that a cockpit shows: laps, splits and gaps.
//!
//! What they need of the past is kept in the race's state, so a rollback or a seek restores it. It is
//! only shown, so it is in no checksum.

use super::{Phase, Race};
use crate::clock::{TICK, seconds_in};
use crate::clone::clone_in_place;
use crate::route::Route;
use crate::{Event, RaceCar, Splits};

/// A car's time is noted at this many marks in each lap, and kept for two laps.
const MARKS_PER_LAP: f32 = 128.0;
const KEPT_MARKS: i32 = 256;

/// One car's times. All are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Times {
    /// The lap in progress. There is none before a ghost race's first lap, or once the car's race is over.
    pub lap: Option<f32>,
    /// The latest completed lap.
    pub last_lap: Option<f32>,
    /// The shortest lap of this race.
    pub best_lap: Option<f32>,
    /// The lap that the next split is compared with: the [record](crate::RaceSetup::record), or a
    /// quicker one of this race.
    pub lap_to_beat: Option<f32>,
    /// The checkpoint that a player passed last.
    pub split: Option<Split>,
    /// To the car that is one place ahead.
    pub ahead: Option<Gap>,
    /// To the car that is one place behind.
    pub behind: Option<Gap>,
    /// From 1. A ghost has none.
    pub place: Option<usize>,
    /// The number of cars that have a place.
    pub field: usize,
}

/// A player's time at a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// Which, from 0 for the finish line.
    pub checkpoint: usize,
    /// Since the lap began, s.
    pub time: f32,
    /// How much later that is than in the lap to beat, s. It is negative for a gain.
    pub delta: Option<f32>,
    /// How long ago it was, s.
    pub age: f32,
}

/// How far apart two cars are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The other car, as an index into [`Race::cars`].
    pub car: usize,
    /// The time since the leading car was where the trailing one is, s. It is never negative.
    pub seconds: f32,
    /// The whole laps between them.
    pub laps: u32,
}

#[derive(Debug, Default)]
pub(super) struct Stopwatch {
    /// By car, without the ghosts.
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

    /// Takes in the tick that has brought the race clock to `clock`.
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

    fn best(&self, car: usize, route: &Route) -> Option<&[f32]> {
        self.laps
            .chunks_exact(2 * route.checkpoint_count())
            .nth(car)
            .map(|laps| &laps[laps.len() / 2..])
    }
}

/// The checkpoint times of the quicker lap, if there is either.
fn lap_to_beat<'a>(best: &'a [f32], record: Option<&'a Splits>) -> Option<&'a [f32]> {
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

/// When a car was at each of the marks behind it.
#[derive(Clone, Copy, Debug)]
struct Trail {
    /// A ring of race clocks, s.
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

    /// Moves the head in the tick that ends `now`. A car that goes back passes its marks anew.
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
    place.floor() as i32
}

impl Race {
    /// A car's laps, split and gaps as they stand. It allocates nothing.
    pub fn times(&self, car: usize) -> Times {
        let Some(racer) = self.cars().get(car) else {
            return Times::default();
        };
        let course = racer.course();
        let stopwatch = &self.state.stopwatch;
        let is_stopped = racer.player().is_some() && self.phase() >= Phase::Finished;
        let is_racing = racer.place().is_some() && !course.is_finished() && !is_stopped;
        let best = self.route().and_then(|route| stopwatch.best(car, route));
        let neighbour = |place: Option<usize>| self.order().get(place?.checked_sub(1)?).copied();
        let ahead = neighbour(racer.place().map(|place| place - 1));
        let behind = neighbour(racer.place().map(|place| place + 1));
        let split = stopwatch.splits.get(car).copied().flatten();
        Times {
            lap: course
                .lap_time_at(self.state.referee.timeline.clock())
                .filter(|_| is_racing),
            last_lap: course.lap_times().last().copied(),
            best_lap: course.best_lap(),
            lap_to_beat: best.and_then(|best| {
                lap_to_beat(best, self.fixed.record.as_ref())?
                    .last()
                    .copied()
            }),
            split: split.map(|(split, at)| Split {
                age: self.clock() - at,
                ..split
            }),
            ahead: ahead.and_then(|other| self.gap(other, car, other)),
            behind: behind.and_then(|other| self.gap(car, other, other)),
            place: racer.place(),
            field: self.order().len(),
        }
    }

    /// The checkpoint times of a player's shortest lap in this race, to keep as a [record](crate::RaceSetup::record).
    pub fn best_splits(&self, player: usize) -> Option<Splits> {
        Splits::new(self.state.stopwatch.best(player, self.route()?)?)
    }

    fn gap(&self, leader: usize, follower: usize, other: usize) -> Option<Gap> {
        let route = self.route().filter(|_| self.clock() > 0.0)?;
        let [first, second] = [leader, follower].map(|car| &self.cars()[car]);
        if first.is_retired() || second.is_retired() {
            return None;
        }
        if let Some((first, second)) = first
            .course()
            .finish_time()
            .zip(second.course().finish_time())
        {
            return Some(Gap {
                car: other,
                seconds: (second - first).max(0.0),
                laps: 0,
            });
        }
        let trail = self.state.stopwatch.trails.get(leader)?;
        let place = in_marks(second, route);
        Some(Gap {
            car: other,
            seconds: trail.since(place, self.clock()),
            laps: ((trail.head - place) / MARKS_PER_LAP) as u32,
        })
    }
}
