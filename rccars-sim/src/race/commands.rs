//! Carrying out the commands of a tick.

use rccars_physics::{BodyState, Placement};

use super::Race;
use super::timeline::RESTART_COUNTDOWN;
use crate::math::{heading, is_sane};
use crate::{Command, Event, flight};

impl Race {
    pub(super) fn obey(&mut self, command: Command) {
        let track = self.assets.track();
        match command {
            Command::Restart => {
                self.begin(RESTART_COUNTDOWN);
                self.events.clear();
                self.events.tell(Event::Restarted);
            }
            Command::Place { car, at, speed } => self.place(car, at, speed),
            Command::SetUpgrades { player, .. }
            | Command::ToggleFlight { player }
            | Command::Fly { player, .. }
            | Command::SkipToCheckpoint { player }
            | Command::StandUp { player }
            | Command::SetTarget { player, .. }
                if player >= self.players.len() => {}
            Command::SetUpgrades { player, upgrades } => {
                let car = &mut self.cars[player].car;
                car.set_upgrades(upgrades);
                car.set_body_state(BodyState::at_rest(
                    car.body().position(),
                    car.body().rotation(),
                ));
                self.players[player].is_assisted = true;
            }
            Command::ToggleFlight { player } => self.toggle_flight(player),
            Command::Fly { player, keys } => {
                let flight = &mut self.players[player].flight;
                *flight = flight.and(Some(keys));
            }
            Command::SkipToCheckpoint { player } => {
                let racer = &mut self.cars[player];
                let is_racing = self.timeline.has_started() && !racer.course.is_finished();
                if let Some(route) = self.assets.route().filter(|_| is_racing) {
                    let target = racer.course.target();
                    racer.lift_to(track, route.placement(target), route.index_of(target));
                    self.players[player].is_assisted = true;
                }
            }
            Command::StandUp { player } => {
                let racer = &mut self.cars[player];
                let here = Placement::facing(racer.car.origin(), racer.car.body().forward());
                racer.lift_to(track, here, racer.course.piece());
                self.players[player].is_assisted = true;
            }
            Command::SetTarget { player, checkpoint } => {
                if let Some(route) = self
                    .assets
                    .route()
                    .filter(|route| checkpoint < route.checkpoint_count())
                {
                    self.cars[player].course.set_target(route, checkpoint);
                    self.players[player].is_assisted = true;
                }
            }
        }
    }

    fn toggle_flight(&mut self, index: usize) {
        let (player, racer) = (&mut self.players[index], &mut self.cars[index]);
        if player.is_flying() {
            player.land(racer);
        } else {
            flight::take_off(&mut racer.car);
            player.flight = Some(Default::default());
            player.is_assisted = true;
        }
    }

    fn place(&mut self, car: usize, at: Placement, speed: f32) {
        let velocity = heading(at.yaw) * speed;
        if car >= self.racer_count() || !is_sane(&at.position) || !is_sane(&velocity) {
            return;
        }
        let racer = &mut self.cars[car];
        racer.car.knock_off();
        racer.lift_to(self.assets.track(), at, racer.course.piece());
        racer.car.set_velocity(velocity);
        if let Some(player) = self.players.get_mut(car) {
            player.is_assisted = true;
        }
        self.notice_knocks();
    }
}
