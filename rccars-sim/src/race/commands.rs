//! Applying the commands of a tick to the cars.

use rccars_physics::{BodyState, Placement, Track};

use super::driving::hand_over_knocked_cars;
use crate::event::Events;
use crate::math::{heading, is_sane};
use crate::race_car::{competitors, players};
use crate::racer::Racer;
use crate::{Assets, Command, FlightKeys, Player, RaceCar, flight};

/// Applies one command. A command for a car or a checkpoint that does not exist does nothing.
pub(super) fn apply(
    command: Command,
    cars: &mut [RaceCar],
    assets: &Assets,
    has_started: bool,
    events: &mut Events,
) {
    let track = assets.track();
    match command {
        // These change more than the cars, so `State::begin_tick` applies them.
        Command::Restart | Command::EndRace => {}
        Command::SetRetired { player, is_retired } => {
            if let Some((player, _)) = player_at(cars, player) {
                player.is_retired = is_retired;
            }
        }
        Command::SetUpgrades { player, upgrades } => {
            if let Some((player, Racer { car, .. })) = player_at(cars, player) {
                car.set_upgrades(upgrades);
                car.set_body_state(BodyState::at_rest(
                    car.body().position(),
                    car.body().rotation(),
                ));
                player.is_assisted = true;
            }
        }
        Command::ToggleFlight { player } => {
            if let Some((player, racer)) = player_at(cars, player) {
                toggle_flight(player, racer);
                player.is_assisted = true;
            }
        }
        Command::Fly { player, keys } => {
            if let Some((player, _)) = player_at(cars, player)
                && player.flight.is_some()
            {
                player.flight = Some(keys);
            }
        }
        Command::SkipToCheckpoint { player } => {
            if let Some((player, racer)) = player_at(cars, player)
                && let Some(route) = assets.route()
                && has_started
                && !racer.course.is_finished()
            {
                let target = racer.course.target();
                racer.lift_to(track, route.placement(target), route.index_of(target));
                player.is_assisted = true;
            }
        }
        Command::StandUp { player } => {
            if let Some((player, racer)) = player_at(cars, player) {
                let here = Placement::facing(racer.car.origin(), racer.car.body().forward());
                racer.lift_to(track, here, racer.course.piece());
                player.is_assisted = true;
            }
        }
        Command::SetTarget { player, checkpoint } => {
            if let Some((player, racer)) = player_at(cars, player)
                && let Some(route) = assets.route()
                && checkpoint < route.checkpoint_count()
            {
                racer.course.set_target(route, checkpoint);
                player.is_assisted = true;
            }
        }
        Command::Place { car, at, speed } => {
            let is_usable = is_sane(&at.position) && is_sane(&(heading(at.yaw) * speed));
            if let Some(car) = competitors(cars).get_mut(car)
                && is_usable
            {
                place(car, track, at, speed);
                hand_over_knocked_cars(cars, events);
            }
        }
    }
}

fn player_at(cars: &mut [RaceCar], index: usize) -> Option<(&mut Player, &mut Racer)> {
    let (_, player, racer) = players(cars).find(|&(car, ..)| car == index)?;
    Some((player, racer))
}

fn toggle_flight(player: &mut Player, racer: &mut Racer) {
    if player.flight.is_some() {
        player.land(racer);
    } else {
        flight::take_off(&mut racer.car);
        player.flight = Some(FlightKeys::default());
    }
}

fn place(car: &mut RaceCar, track: &Track, at: Placement, speed: f32) {
    let racer = &mut car.racer;
    racer.car.knock_off();
    racer.lift_to(track, at, racer.course.piece());
    racer.car.set_velocity(heading(at.yaw) * speed);
    if let Some(player) = car.player_mut() {
        player.is_assisted = true;
    }
}
