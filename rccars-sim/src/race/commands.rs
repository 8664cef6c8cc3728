//! Applying the commands of a tick to the cars.

use rccars_physics::{BodyState, Placement};

use super::driving::notice_knocks;
use crate::event::Events;
use crate::math::{heading, is_sane};
use crate::race_car::{competitors, players};
use crate::racer::Racer;
use crate::{Assets, Command, FlightKeys, Player, RaceCar, flight};

pub(super) fn apply(
    command: Command,
    cars: &mut [RaceCar],
    assets: &Assets,
    has_started: bool,
    events: &mut Events,
) {
    let track = assets.track();
    // Runs `change` on a player's car, if there is one. It tells whether it has helped the player.
    let mut change_player = |index: usize, change: &dyn Fn(&mut Player, &mut Racer) -> bool| {
        if let Some((_, player, racer)) = players(cars).find(|&(car, ..)| car == index) {
            player.is_assisted |= change(player, racer);
        }
    };
    match command {
        // These concern the whole state, which sees to them.
        Command::Restart | Command::EndRace => {}
        Command::SetRetired { player, is_retired } => change_player(player, &|player, _| {
            player.is_retired = is_retired;
            false
        }),
        Command::SetUpgrades { player, upgrades } => {
            change_player(player, &|_, Racer { car, .. }| {
                car.set_upgrades(upgrades);
                car.set_body_state(BodyState::at_rest(
                    car.body().position(),
                    car.body().rotation(),
                ));
                true
            })
        }
        Command::ToggleFlight { player } => change_player(player, &|player, racer| {
            if player.flight.is_some() {
                player.land(racer);
            } else {
                flight::take_off(&mut racer.car);
                player.flight = Some(FlightKeys::default());
            }
            true
        }),
        Command::Fly { player, keys } => change_player(player, &|player, _| {
            player.flight = player.flight.and(Some(keys));
            false
        }),
        Command::SkipToCheckpoint { player } => change_player(player, &|_, racer| {
            let is_racing = has_started && !racer.course.is_finished();
            let Some(route) = assets.route().filter(|_| is_racing) else {
                return false;
            };
            let target = racer.course.target();
            racer.lift_to(track, route.placement(target), route.index_of(target));
            true
        }),
        Command::StandUp { player } => change_player(player, &|_, racer| {
            let here = Placement::facing(racer.car.origin(), racer.car.body().forward());
            racer.lift_to(track, here, racer.course.piece());
            true
        }),
        Command::SetTarget { player, checkpoint } => change_player(player, &|_, racer| {
            let Some(route) = assets
                .route()
                .filter(|route| checkpoint < route.checkpoint_count())
            else {
                return false;
            };
            racer.course.set_target(route, checkpoint);
            true
        }),
        Command::Place { car, at, speed } => {
            let velocity = heading(at.yaw) * speed;
            let is_usable = is_sane(&at.position) && is_sane(&velocity);
            let Some(car) = competitors(cars).get_mut(car).filter(|_| is_usable) else {
                return;
            };
            let racer = &mut car.racer;
            racer.car.knock_off();
            racer.lift_to(track, at, racer.course.piece());
            racer.car.set_velocity(velocity);
            if let Some(player) = car.player_mut() {
                player.is_assisted = true;
            }
            notice_knocks(cars, events);
        }
    }
}
