//! Moving the cars, letting them meet, and putting them back on the track.

use rccars_physics::car::{Recovery, ReturnCause};

use super::Race;
use crate::clock::TICK;
use crate::{Event, TickInput};

impl Race {
    pub(super) fn move_players(&mut self, input: &TickInput) {
        for (index, (player, racer)) in self.players.iter_mut().zip(&mut self.cars).enumerate() {
            let free = self.timeline.has_started() && !racer.course.is_finished();
            player.drive(racer, &self.assets, input.pedals(index), free);
        }
    }

    pub(super) fn move_opponents(&mut self) {
        let pace_setter = self.order().iter().find(|&&car| car < self.players.len());
        let pace_setter = pace_setter
            .map(|&car| self.cars[car].course())
            .filter(|course| !course.is_finished());
        let mark = pace_setter.map(|course| course.progress());

        for index in 0..self.opponents.len() {
            let car = self.players.len() + index;
            let (opponent, racer, track) = (
                &mut self.opponents[index],
                &mut self.cars[car],
                self.assets.track(),
            );
            if !self.timeline.has_started() {
                opponent.wait(racer, track);
                continue;
            }
            let lead = mark.map(|mark| racer.course.progress() - mark);
            let is_seen = |point| {
                self.players
                    .iter()
                    .any(|player| player.camera.view(1.0).sees(point))
            };
            let doings = opponent.race(racer, track, lead, is_seen);
            if doings.rejoined {
                self.events.tell(Event::Rejoined { car });
            }
            if doings.crossed_line {
                self.opponent_crosses_line(car);
            }
        }
    }

    /// Bounces apart the cars that touch.
    pub(super) fn meet(&mut self) {
        let count = self.racer_count();
        for second in 0..count {
            let (earlier, later) = self.cars.split_at_mut(second);
            let racer = &mut later[0];
            let touched_before = std::mem::take(&mut racer.touching_cars);
            racer.is_jostled = false;
            for (first, other) in earlier.iter_mut().enumerate() {
                let is_flying = |car: usize| {
                    self.players
                        .get(car)
                        .is_some_and(|player| player.is_flying())
                };
                if is_flying(first) || is_flying(second) {
                    continue;
                }
                let Some(meeting) = other.car.meet(&mut racer.car) else {
                    continue;
                };
                (other.is_jostled, racer.is_jostled) = (true, true);
                racer.touching_cars |= 1 << first;
                if touched_before & (1 << first) == 0 {
                    self.events.tell(Event::CarsTouched {
                        cars: [first, second],
                        meeting,
                    });
                }
                if meeting.is_fresh && first < self.players.len() && second >= self.players.len() {
                    self.players[first].ran_into(second);
                }
            }
        }
        for car in 0..self.players.len() {
            if let Some(great) = self.players[car].judge_victim(&self.cars) {
                self.reward_hit(car, great);
            }
        }
    }

    pub(super) fn reward_hit(&mut self, car: usize, great: bool) {
        if !self.cars[car].course.is_finished() {
            self.players[car].reward_hit(&mut self.cars[car].car);
            self.events.tell(Event::Hit { car, great });
        }
    }

    /// Hands every opponent that something has touched to its autopilot.
    pub(super) fn notice_knocks(&mut self) {
        for (car, opponent) in (self.players.len()..).zip(&mut self.opponents) {
            if opponent.notice_knock(&self.cars[car].car) {
                self.events.tell(Event::KnockedOff { car });
            }
        }
    }

    /// Stands overturned cars up, and returns those that cannot go on.
    pub(super) fn recover(&mut self) {
        for car in 0..self.racer_count() {
            if self
                .players
                .get(car)
                .is_some_and(|player| player.is_flying())
            {
                continue;
            }
            match self.cars[car].car.recover(self.assets.track(), TICK) {
                Some(Recovery::Righted) => self.cars[car].was_moved = true,
                Some(Recovery::Return(cause)) => self.put_back(car, cause),
                _ => {}
            }
        }
    }

    fn put_back(&mut self, car: usize, cause: ReturnCause) {
        self.events.tell(Event::Returned { car, cause });
        if self.starts_over_after(cause) {
            self.start_over(car);
        }
        let (racer, track, route) = (
            &mut self.cars[car],
            self.assets.track(),
            self.assets.route(),
        );
        if let Some(player) = self.players.get_mut(car) {
            match route.zip(racer.course.last_passed()) {
                Some((route, last)) => {
                    racer.lift_to(track, route.placement(last), route.index_of(last))
                }
                None => racer.lift_to(track, racer.start, 0),
            }
            if let Some(route) = route {
                player.guidance.note_return(route, &racer.course);
            }
        } else if let Some((route, opponent)) =
            route.zip(self.opponents.get_mut(car - self.players.len()))
        {
            opponent.put_back(racer, track, route);
        }
    }
}
