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

/// An opponent brakes for this long after its finish. After that it stands without physics.
const BRAKING_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// Moves the players' cars. Their pedals count only while the race `is_under_way`, from "GO" to its
/// end.
pub(super) fn drive_players(
    cars: &mut [RaceCar],
    assets: &Assets,
    input: &TickInput,
    is_under_way: bool,
) {
    for (index, player, racer) in players(cars) {
        let is_free = is_under_way && !racer.course.is_finished() && !player.is_retired;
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
    let leader_progress = leader_progress(cars, referee, followed);
    let cameras = watching_cameras(cars, followed);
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
                let lead = leader_progress.map(|leader| racer.course.progress() - leader);
                let is_seen = |point| cameras.iter().any(|camera| camera.sees(point, rules));
                let outcome = opponent.race(racer, track, lead, rules, is_seen);
                if outcome.rejoined {
                    events.emit(Event::Rejoined { car: index });
                }
                // The attract demo's recordings hold several laps each, so its laps are counted by
                // the car's progress on the route.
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

/// The progress that the rubber band ties the opponents to, m: that of the leading player, or of the
/// car that the attract demo follows. Once that car has finished, there is none.
fn leader_progress(cars: &[RaceCar], referee: &Referee, followed: Option<&RaceCar>) -> Option<f32> {
    let mut order = referee.ranking.order().iter().map(|&index| &cars[index]);
    let leading_player = order.find(|car| car.player().is_some() && !car.is_retired());
    let course = leading_player.or(followed)?.course();
    (!course.is_finished()).then(|| course.progress())
}

/// The chase cameras in whose sight a knocked opponent must not jump back to its recording.
fn watching_cameras(
    cars: &[RaceCar],
    followed: Option<&RaceCar>,
) -> ArrayVec<Viewpoint, MAX_PLAYERS> {
    let watched = cars
        .iter()
        .filter(|car| car.player().is_some())
        .chain(followed);
    watched
        .filter_map(RaceCar::camera)
        .map(|camera| camera.view(1.0))
        .collect()
}

/// Hands every opponent that something has touched to its autopilot.
pub(super) fn hand_over_knocked_cars(cars: &mut [RaceCar], events: &mut Events) {
    for (index, car) in cars.iter_mut().enumerate() {
        if let Controller::Opponent(opponent) = &mut car.controller
            && opponent.notice_knock(&car.racer.car)
        {
            events.emit(Event::KnockedOff { car: index });
        }
    }
}
