//! Checkpoints, laps and the finish.

use super::Race;
use crate::course::{Lap, Pass};
use crate::{Event, Mode};

/// The turbo units that a checkpoint earns.
const CHECKPOINT_TURBO: f32 = 10.0;

impl Race {
    /// Lets each player pass the checkpoint that the car has reached.
    pub(super) fn pass_checkpoints(&mut self) {
        for car in 0..self.players.len() {
            let Some(route) = self.assets.route().filter(|_| self.timeline.has_started()) else {
                return;
            };
            let racer = &mut self.cars[car];
            if let Some(pass) =
                racer
                    .course
                    .advance(route, racer.car.origin(), self.timeline.clock())
            {
                self.player_passes(car, pass);
            }
        }
    }

    pub(super) fn player_passes(&mut self, car: usize, Pass { checkpoint, lap }: Pass) {
        self.events
            .tell(Event::CheckpointPassed { car, checkpoint });
        self.cars[car].car.add_turbo(CHECKPOINT_TURBO);
        let counts = !self.players[car].is_assisted();
        let is_new_ghost = checkpoint == 0
            && self
                .ghosts
                .cross_line(&self.cars[car], &self.assets, counts);
        if let Some(mut lap) = lap {
            if let Mode::Ghost(_) = self.setup.mode {
                lap.beats_earlier = is_new_ghost;
            }
            self.complete_lap(car, lap);
        }
    }

    pub(super) fn opponent_crosses_line(&mut self, car: usize) {
        let racer = &mut self.cars[car];
        let Some(lap) = racer.course.cross_line(self.timeline.clock()) else {
            return;
        };
        if racer.course.is_finished()
            && let Some(opponent) = self.opponents.get_mut(car - self.players.len())
        {
            opponent.finish(&mut racer.car);
        }
        self.complete_lap(car, lap);
    }

    fn complete_lap(&mut self, car: usize, lap: Lap) {
        let is_last = self.cars[car].course.is_finished();
        let best = lap.beats_earlier && !is_last;
        self.events.tell(Event::LapCompleted {
            car,
            lap: lap.number,
            time: lap.time,
            best,
        });
        if is_last {
            self.finish(car);
        }
    }

    pub(super) fn finish(&mut self, car: usize) {
        self.cars[car].course.finish(self.timeline.clock());
        let place = self.ranking.finish(car);
        self.events.tell(Event::Finished {
            car,
            place,
            time: self.clock(),
        });
        let deciders = if self.players.is_empty() {
            self.racer_count()
        } else {
            self.players.len()
        };
        if self.cars[..deciders]
            .iter()
            .all(|racer| racer.course.is_finished())
        {
            self.timeline.finish();
        }
    }

    /// Measures how far each car has come, and orders them.
    pub(super) fn update_progress(&mut self) {
        let count = self.racer_count();
        if let Some(route) = self.assets.route() {
            for racer in &mut self.cars[..count] {
                racer.course.measure(route, racer.car.origin());
            }
        }
        self.ranking.update(&mut self.cars);
    }

    /// Ends a race by gap once the lead has been held for long enough.
    pub(super) fn judge_gap(&mut self) {
        let (Mode::Gap { metres }, &[first, second, ..]) = (self.setup.mode, self.order()) else {
            return;
        };
        let [first, second] = [first, second].map(|car| self.cars[car].course());
        let is_open = self.timeline.has_started() && !first.is_finished();
        if is_open
            && self
                .ranking
                .is_decided_by(first.progress() - second.progress(), metres)
        {
            for place in 0..self.order().len() {
                self.finish(self.order()[place]);
            }
        }
    }

    pub(super) fn guide_players(&mut self) {
        let Some(route) = self.assets.route() else {
            return;
        };
        for (car, (player, racer)) in self.players.iter_mut().zip(&self.cars).enumerate() {
            let (position, nose) = (racer.car.origin(), racer.car.body().forward());
            let notices = player.guidance.update(
                route,
                &racer.course,
                position,
                nose,
                self.timeline.has_started(),
            );
            if notices.wrong_way {
                self.events.tell(Event::WrongWay { car });
            }
            if notices.near_miss {
                self.events.tell(Event::NearMiss { car });
            }
        }
    }
}
