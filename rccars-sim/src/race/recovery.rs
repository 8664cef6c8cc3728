//! Standing cars up, and putting them back on the track.

use rccars_physics::car::{Recovery, ReturnCause};

use super::referee::Referee;
use super::state::Fixed;
use crate::clock::TICK;
use crate::event::Events;
use crate::race_car::{Controller, competitors};
use crate::world::World;
use crate::{Event, RaceCar};

/// Stands overturned cars up, and returns those that cannot go on.
pub(super) fn recover_cars(
    cars: &mut [RaceCar],
    fixed: &Fixed,
    world: &World,
    referee: &mut Referee,
    events: &mut Events,
) {
    for (index, car) in competitors(cars).iter_mut().enumerate() {
        if car.is_intangible() {
            continue;
        }
        match car.racer.car.recover(fixed.assets.track(), TICK) {
            None => {}
            Some(Recovery::Righted) => car.racer.was_moved = true,
            Some(Recovery::Return(cause)) => {
                events.emit(Event::Returned { car: index, cause });
                if cause == ReturnCause::ResetKey {
                    referee.abandon_ghost_lap(&mut car.racer);
                }
                put_back(car, fixed, world);
            }
        }
    }
}

fn put_back(car: &mut RaceCar, fixed: &Fixed, world: &World) {
    let RaceCar {
        controller, racer, ..
    } = car;
    let assets = &fixed.assets;
    let track = assets.track();
    let Some(route) = assets.route() else {
        racer.lift_to(track, racer.start, 0);
        return;
    };
    match controller {
        Controller::Player(player) => {
            let course = &racer.course;
            // Before the first lap of a ghost race the car has no progress to return to.
            let nearby = (fixed.rules.resets_nearby && course.lap_began().is_some()).then(|| {
                route.place_behind(track, course, racer.car.origin(), |point| {
                    world.is_guarded(point)
                })
            });
            let checkpoint = course
                .last_passed()
                .map(|last| (route.placement(last), route.index_of(last)));
            let (at, piece) = nearby.flatten().or(checkpoint).unwrap_or((racer.start, 0));
            racer.lift_to(track, at, piece);
            player.guidance.note_return(route, &racer.course);
        }
        Controller::Opponent(opponent) => opponent.put_back(racer, track, route),
        Controller::Ghost(_) | Controller::Nobody => racer.lift_to(track, racer.start, 0),
    }
}
