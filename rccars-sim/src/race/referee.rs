//! Checkpoints, laps, places and the finish.

use super::ghosts::LapRecorder;
use super::ranking::Ranking;
use super::timeline::{Phase, Timeline};
use crate::clock::{TICKS_PER_SECOND, seconds_in};
use crate::clone::clone_in_place;
use crate::course::{Course, Lap, Pass};
use crate::event::Events;
use crate::race_car::{Controller, competitors, players};
use crate::racer::Racer;
use crate::route::Route;
use crate::{Event, RaceCar};

/// The turbo units that a checkpoint earns.
const CHECKPOINT_TURBO: f32 = 10.0;

/// Keeps the time and the order of a race.
#[derive(Debug, serde::Serialize)]
pub(super) struct Referee {
    pub(super) timeline: Timeline,
    pub(super) ranking: Ranking,
    /// Only a ghost race has one.
    pub(super) lap_recorder: Option<LapRecorder>,
}

clone_in_place!(Referee {
    timeline,
    ranking,
    lap_recorder
});

impl Referee {
    /// Lets each player pass the checkpoint that the car has reached. A player who has not finished
    /// when the race ends passes no more checkpoints, and so cannot finish by sliding over the
    /// line.
    pub(super) fn pass_checkpoints(
        &mut self,
        cars: &mut [RaceCar],
        route: Option<&Route>,
        events: &mut Events,
    ) {
        let Some(route) = route.filter(|_| self.timeline.has_started()) else {
            return;
        };
        let has_ended = self.timeline.phase() >= Phase::Finished;
        for index in 0..cars.len() {
            let RaceCar {
                controller, racer, ..
            } = &mut cars[index];
            let is_stopped = has_ended && !racer.course.is_finished();
            if let Controller::Player(_) = controller
                && !is_stopped
                && let Some(pass) =
                    racer
                        .course
                        .advance(route, racer.car.origin(), self.timeline.clock())
            {
                self.player_passes(cars, index, pass, events);
            }
        }
    }

    pub(super) fn player_passes(
        &mut self,
        cars: &mut [RaceCar],
        car: usize,
        pass: Pass,
        events: &mut Events,
    ) {
        let Pass {
            checkpoint,
            mut lap,
        } = pass;
        events.emit(Event::CheckpointPassed { car, checkpoint });
        cars[car].racer.car.add_turbo(CHECKPOINT_TURBO);
        if checkpoint == 0
            && let Some(recorder) = &mut self.lap_recorder
        {
            let is_new_ghost = recorder.cross_line(cars, car);
            lap = lap.map(|lap| Lap {
                beats_earlier: is_new_ghost,
                ..lap
            });
        }
        if let Some(lap) = lap {
            self.complete_lap(cars, car, lap, events);
        }
    }

    pub(super) fn opponent_crosses_line(
        &mut self,
        cars: &mut [RaceCar],
        car: usize,
        events: &mut Events,
    ) {
        let RaceCar {
            controller, racer, ..
        } = &mut cars[car];
        let Some(lap) = racer.course.cross_line(self.timeline.clock()) else {
            return;
        };
        if let Controller::Opponent(opponent) = controller
            && racer.course.is_finished()
        {
            opponent.finish(&mut racer.car);
        }
        self.complete_lap(cars, car, lap, events);
    }

    fn complete_lap(&mut self, cars: &mut [RaceCar], car: usize, lap: Lap, events: &mut Events) {
        let is_last = cars[car].course().is_finished();
        events.emit(Event::LapCompleted {
            car,
            lap: lap.number,
            time: lap.time,
            best: lap.beats_earlier && !is_last,
        });
        if is_last {
            self.finish(cars, car, events);
        }
    }

    pub(super) fn finish(&mut self, cars: &mut [RaceCar], car: usize, events: &mut Events) {
        let clock = self.timeline.clock();
        cars[car].racer.course.finish(clock);
        let place = self.ranking.finish(car);
        events.emit(Event::Finished {
            car,
            place,
            time: seconds_in(clock),
        });

        self.end_if_all_finished(cars);
    }

    /// Ends the race once all its players have finished. A race without players waits for all its
    /// opponents. Retired players are not waited for, but at least one car must have finished.
    pub(super) fn end_if_all_finished(&mut self, cars: &mut [RaceCar]) {
        let has_player = cars.iter().any(|car| car.player().is_some());
        let mut awaited = competitors(cars)
            .iter()
            .filter(|car| car.player().is_some() || !has_player);
        let has_finished = |car: &RaceCar| car.course().is_finished();
        if awaited.clone().any(has_finished)
            && awaited.all(|car| has_finished(car) || car.is_retired())
        {
            self.timeline.finish();
        }
    }

    /// The ticks that the unfinished players have left, once the first player has finished a race
    /// that has a `finish_wait`.
    pub(super) fn ticks_left(&self, cars: &[RaceCar], finish_wait: Option<u16>) -> Option<u32> {
        let wait =
            u32::from(finish_wait.filter(|_| self.timeline.is_under_way())?) * TICKS_PER_SECOND;
        let players = cars.iter().filter(|car| car.player().is_some());
        let first = players.filter_map(|car| car.course().finished_at()).min()?;
        Some((first + wait).saturating_sub(self.timeline.clock()))
    }

    /// Ends the race as [`Command::EndRace`](crate::Command::EndRace) does, once the wait is over.
    pub(super) fn end_when_time_is_up(&mut self, cars: &[RaceCar], finish_wait: Option<u16>) {
        if self.ticks_left(cars, finish_wait) == Some(0) {
            self.timeline.finish();
            self.ranking.freeze_player_places(cars);
        }
    }

    /// In a ghost race, discards the lap in progress, so that the next begins at the line. In other
    /// modes it does nothing.
    pub(super) fn abandon_ghost_lap(&mut self, racer: &mut Racer) {
        if let Some(recorder) = &mut self.lap_recorder {
            racer.course = Course::flying_start();
            recorder.stop();
        }
    }

    /// Measures how far each car has come, and orders them.
    pub(super) fn rank(&mut self, cars: &mut [RaceCar], route: Option<&Route>) {
        if let Some(route) = route {
            for RaceCar { racer, .. } in competitors(cars) {
                racer.course.measure(route, racer.car.origin());
            }
        }
        self.ranking.update(cars);
    }

    /// Ends a race by gap once a lead of this many `metres` has been held for long enough.
    pub(super) fn judge_gap(&mut self, cars: &mut [RaceCar], metres: u16, events: &mut Events) {
        let &[first, second, ..] = self.ranking.order() else {
            return;
        };
        let first = cars[first].course();
        let second = cars[second].course();
        let is_under_way = self.timeline.has_started() && !first.is_finished();
        if is_under_way
            && self
                .ranking
                .count_lead(first.progress() - second.progress(), metres)
        {
            for place in 0..self.ranking.order().len() {
                self.finish(cars, self.ranking.order()[place], events);
            }
        }
    }
}

/// Points each player's arrow. While the race `is_under_way`, it also warns players who go the
/// wrong way or miss a checkpoint.
pub(super) fn guide_players(
    cars: &mut [RaceCar],
    route: &Route,
    is_under_way: bool,
    events: &mut Events,
) {
    for (car, player, racer) in players(cars) {
        let nose = racer.car.body().forward();
        let is_racing = is_under_way && !player.is_retired;
        let alerts =
            player
                .guidance
                .update(route, &racer.course, racer.car.origin(), nose, is_racing);
        if alerts.wrong_way {
            events.emit(Event::WrongWay { car });
        }
        if alerts.near_miss {
            events.emit(Event::NearMiss { car });
        }
    }
}
