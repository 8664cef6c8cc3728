//! What happens when cars, props, characters and road cars touch.

use arrayvec::ArrayVec;
use rccars_physics::impulse::{exchange, first_overlap};
use rccars_physics::{KMH, Role, Vec3};

use super::characters::Character;
use super::context::Context;
use super::event::WorldEvent;
use super::figure::SoundRequest;
use super::object::Kind;
use super::props::{MAX_PROPS, PlacedProp};
use super::traffic::{Traffic, Vehicle};
use crate::clock::TICKS_PER_SECOND;
use crate::math::flat_distance;
use crate::setup::MAX_CARS;

/// Only objects this near to a player collide, m.
const PLAYER_RANGE: f32 = 10.0;
/// Two things are tested when their origins are nearer than this, m.
const PAIR_RANGE: f32 = 2.5;
/// A hit prop's centre is displaced by this much in a random direction, so that props scatter, m.
const SCATTER: f32 = 0.01;
/// A player scores on a prop above this speed, km/h.
const PROP_HIT_SPEED: f32 = 7.0;
/// What a road car's wheel adds to a prop's speed in each tick, m/s.
const WHEEL_SHOVE: f32 = 1.0;

/// The events that are followed by a pause, in which the same car cannot cause them again.
#[derive(Clone, Copy, PartialEq)]
enum Cooldown {
    PropHit,
    PersonHit,
    GuardHit,
    DogHit,
    RunOver,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Collisions {
    /// For each car and [`Cooldown`], the tick at which the pause ends. The list grows on demand,
    /// so that the checksum does not depend on `MAX_CARS`.
    quiet_until: ArrayVec<[u32; 5], MAX_CARS>,
}

impl Collisions {
    pub(super) fn step(
        &mut self,
        props: &mut [PlacedProp],
        characters: &mut [Character],
        traffic: &Traffic,
        context: &mut Context,
    ) {
        let mut near_props = ArrayVec::<u16, MAX_PROPS>::new();
        for index in 0..props.len() {
            if !is_near_player(props[index].figure.position(), context) {
                continue;
            }
            let (earlier, later) = props.split_at_mut(index);
            self.collide_cars_with_prop(&mut later[0], index, context);
            for &other in &near_props {
                collide_props(&mut earlier[usize::from(other)], &mut later[0]);
            }
            near_props.push(index as u16);
        }
        for character in characters {
            if character.is_solid() && is_near_player(character.figure().position(), context) {
                self.collide_cars_with_character(character, context);
            }
        }
        for vehicle in traffic.vehicles() {
            if vehicle.figure().is_visible() && is_near_player(vehicle.figure().position(), context)
            {
                self.collide_cars_with_vehicle(vehicle, traffic.settings().push(), context);
                for &prop in &near_props {
                    collide_vehicle_with_prop(vehicle, &mut props[usize::from(prop)]);
                }
            }
        }
    }

    fn collide_cars_with_prop(
        &mut self,
        placed: &mut PlacedProp,
        prop: usize,
        context: &mut Context,
    ) {
        for car in cars_near(placed.figure.position(), context) {
            if context
                .car(car)
                .and_then(|car| car.touch_point(&placed.prop.spheres()))
                .is_none()
            {
                continue;
            }
            let shift = context.random_direction() * SCATTER;
            let Some(racer) = context.car_mut(car) else {
                continue;
            };
            let scores = racer.role() == Role::Player && racer.speed() * KMH > PROP_HIT_SPEED;
            let impact = racer.hit_prop(placed.prop.body_mut(), shift);
            placed.figure.sound = SoundRequest::First;
            context.emit(WorldEvent::PropTouched { car, prop, impact });
            if scores && self.may_emit(Cooldown::PropHit, car, context) {
                context.emit(WorldEvent::Scored { car, great: false });
            }
        }
    }

    fn collide_cars_with_character(&mut self, character: &mut Character, context: &mut Context) {
        // Above the first speed a touch is heard, and above the second it is a great hit. Both are
        // in km/h.
        let (cooldown, heard_speed, hit_speed) = match character.figure().object().kind() {
            Kind::Guard => (Cooldown::GuardHit, 10.0, 10.0),
            Kind::Dog => (Cooldown::DogHit, 15.0, 15.0),
            Kind::Person => (Cooldown::PersonHit, 10.0, 15.0),
            Kind::Prop
            | Kind::Seagull
            | Kind::Crab
            | Kind::Spider
            | Kind::Vulture
            | Kind::RoadCar => return,
        };
        for car in cars_near(character.figure().position(), context) {
            let Some(racer) = context.car_mut(car).filter(|racer| !racer.is_carried()) else {
                continue;
            };
            let Some(point) = racer.touch_point(&character.spheres()) else {
                continue;
            };
            let speed = racer.speed() * KMH;
            let is_player = racer.role() == Role::Player;
            racer.bump(point);
            character.repel(racer);
            if speed > heard_speed {
                context.emit(WorldEvent::Bumped { car });
            }
            if speed > hit_speed {
                if is_player && self.may_emit(cooldown, car, context) {
                    context.emit(WorldEvent::Scored { car, great: true });
                }
                character.hurt(context);
            }
        }
    }

    fn collide_cars_with_vehicle(
        &mut self,
        vehicle: &Vehicle,
        [away, up]: [f32; 2],
        context: &mut Context,
    ) {
        let position = vehicle.figure().position();
        for car in cars_near(position, context) {
            let Some(racer) = context.car_mut(car) else {
                continue;
            };
            if racer.touch_point(&vehicle.spheres()).is_none() {
                continue;
            }
            racer.push(position, away, up);
            context.emit(WorldEvent::Bumped { car });
            if self.may_emit(Cooldown::RunOver, car, context) {
                context.emit(WorldEvent::RunOver { car });
            }
        }
    }

    /// Whether the `cooldown` of `car` has run out. If it has, it starts again.
    fn may_emit(&mut self, cooldown: Cooldown, car: usize, context: &Context) -> bool {
        let pause = if cooldown == Cooldown::PropHit {
            TICKS_PER_SECOND * 3 / 10
        } else {
            TICKS_PER_SECOND * 2
        };
        while self.quiet_until.len() <= car {
            self.quiet_until.push([0; 5]);
        }
        let quiet_until = &mut self.quiet_until[car][cooldown as usize];
        let may = context.ticks >= *quiet_until;
        if may {
            *quiet_until = context.ticks.saturating_add(pause);
        }
        may
    }
}

fn is_near_player(origin: Vec3, context: &Context) -> bool {
    context.is_watched(|watcher| flat_distance(watcher, origin) <= PLAYER_RANGE)
}

fn are_near(a: Vec3, b: Vec3) -> bool {
    (a - b).norm_squared() < PAIR_RANGE * PAIR_RANGE
}

fn cars_near(origin: Vec3, context: &Context) -> ArrayVec<usize, MAX_CARS> {
    context
        .cars()
        .filter(|(_, car)| are_near(car.origin(), origin))
        .map(|(index, _)| index)
        .collect()
}

fn collide_props(a: &mut PlacedProp, b: &mut PlacedProp) {
    if are_near(a.figure.position(), b.figure.position()) && a.prop.touches(&b.prop) {
        exchange(
            a.prop.body_mut(),
            Vec3::zeros(),
            b.prop.body_mut(),
            Vec3::zeros(),
        );
        a.figure.sound = SoundRequest::First;
        b.figure.sound = SoundRequest::First;
    }
}

fn collide_vehicle_with_prop(vehicle: &Vehicle, placed: &mut PlacedProp) {
    if !are_near(vehicle.figure().position(), placed.figure.position()) {
        return;
    }
    let wheels = vehicle.spheres();
    let spheres = placed.prop.spheres();
    if let Some((wheel, sphere)) = first_overlap(&wheels, &spheres) {
        let away = (spheres[sphere].centre - wheels[wheel].centre)
            .try_normalize(1e-6)
            .unwrap_or(Vec3::y());
        let body = placed.prop.body_mut();
        body.set_velocity(body.velocity() + away * WHEEL_SHOVE);
        placed.figure.sound = SoundRequest::First;
    }
}
