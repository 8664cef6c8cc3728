//! Collisions of the cars with each other and with the world, and the hits that players earn by
//! them.

use arrayvec::ArrayVec;
use rccars_physics::Track;

use crate::event::Events;
use crate::race_car::{Controller, competitors};
use crate::rules::Rules;
use crate::setup::MAX_CARS;
use crate::world::{Participant, World, WorldEvent};
use crate::{Event, Player, RaceCar};

/// In the attract demo, the cars' collision spheres are enlarged by this factor.
const ATTRACT_SCALE: f32 = 1.1;

/// Bounces apart the cars that touch.
pub(super) fn collide_cars(cars: &mut [RaceCar], is_attract: bool, events: &mut Events) {
    let cars = competitors(cars);
    for second in 0..cars.len() {
        let (earlier, later) = cars.split_at_mut(second);
        let car = &mut later[0];
        let touched_before = std::mem::take(&mut car.racer.touching_cars);
        car.racer.is_jostled = false;
        for (first, other) in earlier.iter_mut().enumerate() {
            if car.is_intangible() || other.is_intangible() {
                continue;
            }
            let collision = if is_attract {
                other
                    .racer
                    .car
                    .meet_enlarged(&mut car.racer.car, ATTRACT_SCALE)
            } else {
                other.racer.car.meet(&mut car.racer.car)
            };
            let Some(collision) = collision else {
                continue;
            };
            other.racer.is_jostled = true;
            car.racer.is_jostled = true;
            car.racer.touching_cars |= 1 << first;
            if touched_before & (1 << first) == 0 {
                events.emit(Event::CarsTouched {
                    cars: [first, second],
                    collision,
                });
            }
            if let Some(player) = other.player_mut()
                && collision.is_fresh
                && car.player().is_none()
            {
                player.ran_into(second);
            }
        }
    }
    judge_victims(cars, events);
}

/// Rewards each player who has sent an opponent spinning.
fn judge_victims(cars: &mut [RaceCar], events: &mut Events) {
    for index in 0..cars.len() {
        let Some(victim) = cars[index].player().and_then(Player::victim) else {
            continue;
        };
        let body = cars[victim].car().body();
        let spin = body.to_local(body.angular_velocity());
        if let Some(great) = cars[index]
            .player_mut()
            .and_then(|player| player.judge_victim(spin))
        {
            reward_hit(&mut cars[index], index, great, events);
        }
    }
}

/// Steps the props, characters and traffic, which may push the cars, and rewards the players' hits
/// on them.
pub(super) fn step_world(
    world: &mut World,
    cars: &mut [RaceCar],
    track: &Track,
    rules: &Rules,
    has_started: bool,
    events: &mut Events,
) {
    let participants = competitors(cars).iter_mut().map(|car| {
        if car.is_intangible() {
            Participant::intangible(&mut car.racer.car)
        } else {
            Participant::new(&mut car.racer.car)
        }
    });
    world.step(
        track,
        rules,
        &mut participants.collect::<ArrayVec<_, MAX_CARS>>(),
        has_started,
    );
    for &event in world.events() {
        if let WorldEvent::Scored { car, great } = event {
            reward_hit(&mut cars[car], car, great, events);
        } else if let WorldEvent::PropTouched { car, .. } = event {
            cars[car].racer.is_jostled = true;
        }
    }
}

fn reward_hit(car: &mut RaceCar, index: usize, great: bool, events: &mut Events) {
    if let Controller::Player(player) = &mut car.controller
        && !car.racer.course.is_finished()
    {
        player.reward_hit(&mut car.racer.car);
        events.emit(Event::Hit { car: index, great });
    }
}
