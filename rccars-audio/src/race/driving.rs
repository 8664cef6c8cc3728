//! What a player's car did in one tick, in the terms of the sound rules.

use rccars_physics::car::Impact;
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
    pub(super) ground: Option<Ground>,
    /// The speed into the obstacle.
    pub(super) impact: f32,
    /// False for a scrape.
    pub(super) is_hit: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Driving {
    /// Between the start and this player's finish.
    pub(super) is_racing: bool,
    pub(super) speed: f32,
    pub(super) throttle: bool,
    pub(super) reverse: bool,
    pub(super) jump: bool,
    pub(super) is_braking: bool,
    pub(super) has_turbo_on: bool,
    /// The larger of the rear wheels', from 0 to 1.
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

impl Driving {
    pub(super) fn of(race: &Race, index: usize, map: &GroundMap) -> Self {
        let (racer, track) = (&race.cars()[index], race.assets().track());
        let (car, input) = (racer.car(), racer.car().input());
        let reverse = input.back > PEDAL_DOWN;
        let happened = race.world().events();
        let on_track = racer
            .step_events()
            .impact
            .map(|impact| (impact, map.struck(track, &impact)));
        let on_props = happened.iter().filter_map(|event| match *event {
            WorldEvent::PropTouched { car, impact, .. } if car == index => {
                Some((impact, Some(Ground::Wood)))
            }
            _ => None,
        });
        let strongest = on_track
            .into_iter()
            .chain(on_props)
            .reduce(|a, b| if b.0.outranks(&a.0) { b } else { a });
        let grounds = car
            .wheels()
            .iter()
            .filter_map(|wheel| match wheel.water_depth > 0.0 {
                true => Some(Ground::Water),
                false => map.under(wheel.contact.as_ref()?),
            });
        Self {
            is_racing: race.phase() == Phase::Racing && racer.course().finish_time().is_none(),
            speed: speed_of(car),
            // A recording has no pedals, so its engine pulls whenever the car rolls.
            throttle: input.forward > PEDAL_DOWN
                || (car.role() == Role::Replaying && speed_of(car) >= ROLLING_SPEED),
            reverse,
            jump: input.jump,
            is_braking: input.lock || reverse && car.forward_speed() * KMH > 1.0,
            has_turbo_on: car.is_boosting(),
            rear_slip: car.wheels()[REAR_WHEELS]
                .iter()
                .map(|wheel| wheel.slip)
                .fold(0.0, f32::max),
            is_clear: car.wheels().iter().all(|wheel| {
                wheel.water_depth <= 0.0
                    && wheel.contact.is_none_or(|touch| !map.has_material(&touch))
            }),
            is_in_water: track.water_over(car.body().position()).is_some(),
            ground: grounds.max(),
            contact: strongest.map(
                |(
                    Impact {
                        speed, is_head_on, ..
                    },
                    ground,
                )| Contact {
                    ground,
                    impact: speed * KMH,
                    is_hit: is_head_on,
                },
            ),
            was_shot: happened
                .iter()
                .any(|event| matches!(*event, WorldEvent::Shot { car, .. } if car == index)),
            hit_a_car: race.events().iter().any(
                |event| matches!(event, Event::CarsTouched { cars, .. } if cars.contains(&index)),
            ),
            bumped: happened
                .iter()
                .any(|event| matches!(*event, WorldEvent::Bumped { car, .. } if car == index)),
        }
    }

    pub(super) fn has_key(&self) -> bool {
        self.throttle || self.reverse
    }
}

pub(super) fn speed_of(car: &Car) -> f32 {
    car.speed() * KMH
}
