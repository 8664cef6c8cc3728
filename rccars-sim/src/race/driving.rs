//! Letting each controller move its car.

use arrayvec::ArrayVec;
use rccars_physics::Input;

use super::referee::Referee;
use super::state::Fixed;
use crate::camera::Viewpoint;
use crate::clock::TICKS_PER_SECOND;
use crate::event::Events;
use crate::opponent::LINE_RADIUS;
use crate::race_car::{Controller, players};
use crate::{Assets, Event, MAX_PLAYERS, RaceCar, TickInput};

/// An opponent brakes for this long after its finish, and then has no physics.
const BRAKING_TICKS: u32 = 2 * TICKS_PER_SECOND;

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
    fixed: &Fixed,
    referee: &mut Referee,
    events: &mut Events,
) {
    let track = fixed.assets.track();
    let rules = &fixed.rules;
    let followed = fixed
        .attract
        .as_ref()
        .and_then(|attract| cars.get(attract.followed));
    // The rubber band ties the opponents to the leading player, until that player has finished.
    let mut order = referee.ranking.order().iter().map(|&index| &cars[index]);
    let leader = order
        .find(|car| car.player().is_some() && !car.is_retired())
        .or(followed)
        .map(RaceCar::course);
    let mark = leader
        .filter(|course| !course.is_finished())
        .map(|course| course.progress());
    let watched = cars
        .iter()
        .filter(|car| car.player().is_some())
        .chain(followed);
    let cameras: ArrayVec<Viewpoint, MAX_PLAYERS> = watched
        .filter_map(RaceCar::camera)
        .map(|camera| camera.view(1.0))
        .collect();
    let clock = referee.timeline.clock();
    for index in 0..cars.len() {
        let RaceCar {
            controller, racer, ..
        } = &mut cars[index];
        let has_braked = racer
            .course
            .finished_at()
            .is_some_and(|tick| clock > tick + BRAKING_TICKS);
        match controller {
            Controller::Opponent(_) if has_braked && !rules.has_early_opponents => {
                racer.stand(track)
            }
            Controller::Opponent(opponent) if referee.timeline.has_started() => {
                let lead = mark.map(|mark| racer.course.progress() - mark);
                let is_seen = |point| cameras.iter().any(|camera| camera.sees(point, rules));
                let outcome = opponent.race(racer, track, lead, rules, is_seen);
                if outcome.rejoined {
                    events.emit(Event::Rejoined { car: index });
                }
                // A demo's recording holds several laps, so those are counted on the route.
                let crossed_line = match fixed.assets.route().filter(|_| fixed.attract.is_some()) {
                    Some(route) => {
                        !racer.course.is_finished()
                            && racer.course.in_lap(route) >= route.flat_length() - LINE_RADIUS
                    }
                    None => outcome.crossed_line,
                };
                if crossed_line {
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
