//! Letting each controller move its car.

use arrayvec::ArrayVec;
use rccars_physics::{Input, Track};

use super::referee::Referee;
use crate::camera::Viewpoint;
use crate::event::Events;
use crate::race_car::{Controller, players};
use crate::{Assets, Event, MAX_PLAYERS, RaceCar, TickInput};

/// The players' pedals count only while the race `is_open`: from "GO" to its end.
pub(super) fn drive_players(
    cars: &mut [RaceCar],
    assets: &Assets,
    input: &TickInput,
    is_open: bool,
) {
    for (index, player, racer) in players(cars) {
        let is_free = is_open && !racer.course.is_finished() && !player.is_retired;
        player.drive(racer, assets, input.pedals(index), is_free);
    }
}

/// Moves the opponents and the cars that nobody controls.
pub(super) fn drive_opponents(
    cars: &mut [RaceCar],
    track: &Track,
    referee: &mut Referee,
    events: &mut Events,
) {
    // The rubber band ties the opponents to the leading player, until that player has finished.
    let mut order = referee.ranking.order().iter().map(|&index| &cars[index]);
    let leader = order
        .find(|car| car.player().is_some() && !car.is_retired())
        .map(RaceCar::course);
    let mark = leader
        .filter(|course| !course.is_finished())
        .map(|course| course.progress());
    let cameras: ArrayVec<Viewpoint, MAX_PLAYERS> = players(cars)
        .map(|(_, player, _)| player.camera.view(1.0))
        .collect();

    for index in 0..cars.len() {
        let RaceCar {
            controller, racer, ..
        } = &mut cars[index];
        match controller {
            Controller::Opponent(opponent) if referee.timeline.has_started() => {
                let lead = mark.map(|mark| racer.course.progress() - mark);
                let is_seen = |point| cameras.iter().any(|camera| camera.sees(point));
                let outcome = opponent.race(racer, track, lead, is_seen);
                if outcome.rejoined {
                    events.emit(Event::Rejoined { car: index });
                }
                if outcome.crossed_line {
                    referee.opponent_crosses_line(cars, index, events);
                }
            }
            Controller::Opponent(_) | Controller::Nobody => racer.drive(track, &Input::LOCKED),
            Controller::Player(_) | Controller::Ghost(_) => {}
        }
    }
}

/// Hands every opponent that something has touched to its autopilot.
pub(super) fn notice_knocks(cars: &mut [RaceCar], events: &mut Events) {
    for (index, car) in cars.iter_mut().enumerate() {
        if let Controller::Opponent(opponent) = &mut car.controller
            && opponent.notice_knock(&car.racer.car)
        {
            events.emit(Event::KnockedOff { car: index });
        }
    }
}
