//! What a bot sees.

use rccars_physics::{Car, UP, Vec3};

use super::rays::{self, Obstacle, Ray};
use super::{CAR, Config};
use crate::Race;
use crate::course::Course;
use crate::math::{flat_distance, turn_between};
use crate::route::Route;

/// Off the road, progress may run this far ahead of the distance driven, m. That is enough for the inside of a
/// bend, but keeps progress from leaping to the far side of a hairpin or to a bridge overhead.
const LONGEST_SHORTCUT: f32 = 10.0;

/// The car's motion, its place on the route and what is around it.
///
/// Nothing in it is in world coordinates, so a policy carries over to other tracks. Angles and
/// sideways values are positive to the left, as [steering](crate::Pedals::steer) is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Observation {
    /// The speed along the nose, m/s. It is negative in reverse.
    pub speed: f32,
    /// The speed at which the car slides sideways, m/s.
    pub side_speed: f32,
    /// How fast the car turns, rad/s.
    pub yaw_rate: f32,
    /// The angle of the front wheels, radians. They take a moment to follow the steering.
    pub wheel_angle: f32,
    /// The cosine of the car's tilt: 1 when level, 0 on its side and -1 on its roof.
    pub uprightness: f32,
    /// How full the turbo tank is, from 0 to 1.
    pub turbo: f32,
    /// Whether any wheel is on the ground.
    pub is_grounded: bool,
    /// How far the car is to the side of the route, m.
    pub offset: f32,
    /// The angle from the route's direction to the car's nose, -π to π radians.
    pub heading_error: f32,
    /// The next checkpoint. The car must come within [1.6 m](crate::course::PASS_RADIUS) of it.
    pub checkpoint: Waypoint,
    /// The route at each distance of [`Config::look_ahead`].
    pub route_ahead: Vec<Waypoint>,
    /// The fan of rays, from left to right.
    pub rays: Vec<Ray>,
}

/// A point as the car sees it from above.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The distance in a straight line, m.
    pub distance: f32,
    /// The angle from the car's nose, -π to π radians, positive to the left.
    pub bearing: f32,
}

impl Waypoint {
    fn of(point: Vec3, car: &Car) -> Self {
        Self {
            distance: flat_distance(point, car.origin()),
            bearing: turn_between(car.body().forward(), point - car.origin()),
        }
    }
}

impl Observation {
    pub(super) fn of(race: &Race, route: &Route, config: &Config) -> Self {
        let car = race.cars()[CAR].car();
        let course = race.cars()[CAR].course();
        let body = car.body();
        let distance = lap_distance(course, route);
        let (on_route, piece) = route.locate(distance);
        let direction = route.heading_from(piece);
        let ahead = |&further: &f32| Waypoint::of(route.locate(distance + further).0, car);
        Self {
            speed: car.forward_speed(),
            side_speed: car.velocity().dot(&body.left()),
            yaw_rate: body.angular_velocity().dot(&body.up()),
            wheel_angle: car.wheel_angle(),
            uprightness: body.up().y,
            turbo: car.turbo() / car.tuning().turbo_capacity.max(f32::MIN_POSITIVE),
            is_grounded: car.is_grounded(),
            offset: (car.origin() - on_route).dot(&UP.cross(&direction)),
            heading_error: turn_between(direction, body.forward()),
            checkpoint: Waypoint::of(route.checkpoint(course.target()).position, car),
            route_ahead: config.look_ahead.iter().map(ahead).collect(),
            rays: rays::cast_fan(race, config),
        }
    }

    /// The observation as the input of a neural network, in the order of the fields and not normalised.
    ///
    /// A flag is 0 or 1, and a waypoint is its distance and its bearing. A ray is its distance and then a
    /// flag for each of [`Obstacle::ALL`]. The length depends only on the [`Config`]: it is 11, plus 2 for
    /// each point ahead, plus 5 for each ray.
    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = vec![
            self.speed,
            self.side_speed,
            self.yaw_rate,
            self.wheel_angle,
            self.uprightness,
            self.turbo,
            f32::from(self.is_grounded),
            self.offset,
            self.heading_error,
            self.checkpoint.distance,
            self.checkpoint.bearing,
        ];
        for point in &self.route_ahead {
            values.extend([point.distance, point.bearing]);
        }
        for ray in &self.rays {
            values.push(ray.distance);
            values.extend(Obstacle::ALL.map(|kind| f32::from(ray.obstacle == Some(kind))));
        }
        values
    }
}

/// How far a car has come in its present lap, m, but no further than its next checkpoint.
pub(super) fn lap_distance(course: &Course, route: &Route) -> f32 {
    let driven = course.in_lap(route).min(course.reach() + LONGEST_SHORTCUT);
    driven.min(route.distance_to(course.target()))
}
