//! What a player's car did in one tick, in the terms of the sound rules.

use rccars_physics::{Car, KMH, Role};
use rccars_sim::world::WorldEvent;
use rccars_sim::{Event, Phase, Race};

use super::body::ROLLING_SPEED;
use super::ground::{Ground, GroundMap};

/// A pedal further down than this counts as a key that is held.
const PEDAL_DOWN: f32 = 0.05;
/// The numbers of the rear wheels.
const REAR_WHEELS: std::ops::Range<usize> = 2..4;

/// A collision with the track or a prop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// What was hit.
    pub(super) ground: Option<Ground>,
    /// The speed into the obstacle.
    pub(super) impact: f32,
    /// False for a scrape.
    pub(super) is_hit: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CarState {
    /// Whether it is between the start and this player's finish.
    pub(super) is_racing: bool,
    pub(super) speed: f32,
    pub(super) throttle: bool,
    pub(super) reverse: bool,
    pub(super) jump: bool,
    pub(super) is_braking: bool,
    pub(super) has_turbo_on: bool,
    /// The larger slip of the two rear wheels, from 0 to 1.
    pub(super) rear_slip: f32,
    /// No wheel is in water or on ground that has a material.
    pub(super) is_clear: bool,
    pub(super) is_in_water: bool,
    /// The highest class under the wheels.
    pub(super) ground: Option<Ground>,
    pub(super) contact: Option<Contact>,
    pub(super) was_shot: bool,
    pub(super) hit_a_car: bool,
    /// It touched a person, a dog or a road car.
    pub(super) bumped: bool,
}

impl CarState {
    pub(super) fn of(race: &Race, index: usize, map: &GroundMap) -> Self {
        let racer = &race.cars()[index];
        let car = racer.car();
        let input = car.input();
        let speed = speed_of(car);
        let reverse = input.back > PEDAL_DOWN;
        // A recording has no pedals, so its engine pulls whenever the car rolls.
        let is_rolling_replay = car.role() == Role::Replaying && speed >= ROLLING_SPEED;
        let wheels = car.wheels();
        let grounds = wheels.iter().filter_map(|wheel| {
            if wheel.water_depth > 0.0 {
                Some(Ground::Water)
            } else {
                map.under(wheel.contact.as_ref()?)
            }
        });
        let is_clear = wheels.iter().all(|wheel| {
            wheel.water_depth <= 0.0 && wheel.contact.is_none_or(|touch| !map.has_material(&touch))
        });
        let rear_slips = wheels[REAR_WHEELS].iter().map(|wheel| wheel.slip);
        let world_events = race.world().events();
        Self {
            is_racing: race.phase() == Phase::Racing && racer.course().finish_time().is_none(),
            speed,
            throttle: input.forward > PEDAL_DOWN || is_rolling_replay,
            reverse,
            jump: input.jump,
            is_braking: input.lock || (reverse && car.forward_speed() * KMH > 1.0),
            has_turbo_on: car.is_boosting(),
            rear_slip: rear_slips.fold(0.0, f32::max),
            is_clear,
            is_in_water: race
                .assets()
                .track()
                .water_over(car.body().position())
                .is_some(),
            ground: grounds.max(),
            contact: strongest_contact(race, index, map),
            was_shot: world_events
                .iter()
                .any(|event| matches!(*event, WorldEvent::Shot { car, .. } if car == index)),
            hit_a_car: race.events().iter().any(
                |event| matches!(event, Event::CarsTouched { cars, .. } if cars.contains(&index)),
            ),
            bumped: world_events
                .iter()
                .any(|event| matches!(*event, WorldEvent::Bumped { car, .. } if car == index)),
        }
    }

    /// Whether the throttle or the reverse pedal is down.
    pub(super) fn has_pedal_down(&self) -> bool {
        self.throttle || self.reverse
    }
}

/// The strongest of a car's collisions with the track and with props in the latest tick.
fn strongest_contact(race: &Race, index: usize, map: &GroundMap) -> Option<Contact> {
    let on_track = race.cars()[index].step_events().impact;
    let mut strongest = on_track.map(|impact| (impact, map.struck(race.assets().track(), &impact)));
    for event in race.world().events() {
        if let WorldEvent::PropTouched { car, impact, .. } = *event
            && car == index
            && strongest.is_none_or(|(other, _)| impact.outranks(&other))
        {
            strongest = Some((impact, Some(Ground::Wood)));
        }
    }
    let (impact, ground) = strongest?;
    Some(Contact {
        ground,
        impact: impact.speed * KMH,
        is_hit: impact.is_head_on,
    })
}

/// A car's speed in km/h.
pub(super) fn speed_of(car: &Car) -> f32 {
    car.speed() * KMH
}
