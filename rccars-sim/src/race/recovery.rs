//! Standing cars up, and putting them back on the track.

use rccars_physics::car::{Recovery, ReturnCause};

use super::referee::Referee;
use crate::clock::TICK;
use crate::event::Events;
use crate::race_car::{Controller, competitors};
use crate::{Assets, Event, RaceCar};

/// Stands overturned cars up, and returns those that cannot go on.
pub(super) fn recover_cars(
    cars: &mut [RaceCar],
    assets: &Assets,
    referee: &mut Referee,
    events: &mut Events,
) {
    for (index, car) in competitors(cars).iter_mut().enumerate() {
        if car.is_intangible() {
            continue;
        }
        match car.racer.car.recover(assets.track(), TICK) {
            None => {}
            Some(Recovery::Righted) => car.racer.was_moved = true,
            Some(Recovery::Return(cause)) => {
                events.emit(Event::Returned { car: index, cause });
                if cause == ReturnCause::ResetKey {
                    referee.abandon_ghost_lap(&mut car.racer);
                }
                put_back(car, assets);
            }
        }
    }
}

fn put_back(
    RaceCar {
        controller, racer, ..
    }: &mut RaceCar,
    assets: &Assets,
) {
    let track = assets.track();
    let Some(route) = assets.route() else {
        return racer.lift_to(track, racer.start, 0);
    };
    match controller {
        Controller::Player(player) => {
            match racer.course.last_passed() {
                Some(last) => racer.lift_to(track, route.placement(last), route.index_of(last)),
                None => racer.lift_to(track, racer.start, 0),
            }
            player.guidance.note_return(route, &racer.course);
        }
        Controller::Opponent(opponent) => opponent.put_back(racer, track, route),
        Controller::Ghost(_) | Controller::Nobody => racer.lift_to(track, racer.start, 0),
    }
}
