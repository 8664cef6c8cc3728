//! The times that a cockpit shows: laps, splits and gaps.

use super::stopwatch::lap_to_beat;
use super::{Phase, Race};
use crate::Splits;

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
        let split = stopwatch.latest_split(car);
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
        let first = &self.cars()[leader];
        let second = &self.cars()[follower];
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
        let (seconds, laps) = self
            .state
            .stopwatch
            .gap(leader, second, route, self.clock())?;
        Some(Gap {
            car: other,
            seconds,
            laps,
        })
    }
}
