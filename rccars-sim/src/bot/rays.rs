//! Rays that follow the ground to the first thing that a driver must avoid.
//!
//! A straight ray would take every hill for a wall, and would see neither water nor a cliff's edge.

use rccars_physics::{Sphere, Track, UP, Vec3};

use super::{CAR, Config};
use crate::math::{flat, heading, yaw_of};
use crate::route::respawn::is_hazard;
use crate::{CarKind, Race};

/// A ray runs this far above the ground, m. A car drives over what is lower.
const HEIGHT: f32 = 0.12;
/// A ray looks for the ground at steps of this length, m.
const STEP: f32 = 0.5;
/// A step that ends on a slope still advances this far, so that every ray ends, m.
const SHORTEST_STEP: f32 = 0.05;
/// The edge of a hazard is found by halving the last step this often.
const EDGE_HALVINGS: u32 = 4;
/// A steeper face is a wall: the cosine of 45°.
const STEEPEST_SLOPE: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Ground that falls by more than this within a step is a hazard, m.
const DEEPEST_DROP: f32 = 1.0;
/// The rays of a car in the air start on the ground, if that is at most this far below, m.
const HIGHEST_JUMP: f32 = 5.0;
/// A car or an object is in the way if it comes within this height of a ray, m.
const CLEARANCE: f32 = 0.2;
/// No part of an object is further than this from its origin, m. A trailer's wheels are the furthest.
const OBJECT_SIZE: f32 = 15.0;

/// What a ray has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A part of the track that is steeper than 45° and over 12 cm high.
    Wall,
    /// Water over 20 cm deep, a drop of over 1 m, the end of the track's ground, or a region that
    /// returns cars to the track.
    Hazard,
    /// An opponent.
    Car,
    /// A prop, a person, a dog, or a wheel of a road car.
    Object,
}

impl Obstacle {
    /// Every kind, in the order of [`Observation::to_vec`](super::Observation::to_vec).
    pub const ALL: [Self; 4] = [Self::Wall, Self::Hazard, Self::Car, Self::Object];
}

/// How far the car could drive in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The angle from the car's nose, radians, positive to the left.
    pub angle: f32,
    /// The distance from the middle of the car to the obstacle as seen from above, m. Without an
    /// obstacle it is [`Config::ray_range`].
    pub distance: f32,
    /// What is there.
    pub obstacle: Option<Obstacle>,
}

pub(super) fn cast_fan(race: &Race, config: &Config) -> Vec<Ray> {
    if config.rays == 0 {
        return Vec::new();
    }
    let track = race.assets().track();
    let car = race.cars()[CAR].car();
    let centre = car.body().position();
    let ground = track
        .cast(centre, -UP, HIGHEST_JUMP)
        .map_or(centre, |hit| hit.point);
    let start = ground + UP * HEIGHT;
    let yaw = yaw_of(car.body().forward());
    let spheres = moving_obstacles(race, start, config.ray_range);

    let mut path = Vec::new();
    let mut rays = Vec::with_capacity(config.rays);
    for angle in config.ray_angles() {
        let direction = heading(yaw + angle);
        let (distance, obstacle) =
            follow_ground(track, start, direction, config.ray_range, &mut path);
        let mut ray = Ray {
            angle,
            distance,
            obstacle,
        };
        for (sphere, obstacle) in &spheres {
            if let Some(distance) = distance_to_sphere(start, direction, sphere)
                && distance < ray.distance
                && (sphere.centre.y - height_at(&path, distance)).abs() <= sphere.radius + CLEARANCE
            {
                ray.distance = distance;
                ray.obstacle = Some(*obstacle);
            }
        }
        rays.push(ray);
    }
    rays
}

/// The collision spheres of the opponents and objects that may be within `range` of `centre`.
fn moving_obstacles(race: &Race, centre: Vec3, range: f32) -> Vec<(Sphere, Obstacle)> {
    let range = range + OBJECT_SIZE;
    let objects = race.world().obstacles_near(centre, range);
    let mut spheres: Vec<_> = objects
        .into_iter()
        .map(|sphere| (sphere, Obstacle::Object))
        .collect();
    for other in race.cars() {
        if other.kind() == CarKind::Opponent && (other.car().origin() - centre).norm() <= range {
            spheres.extend(
                other
                    .car()
                    .spheres()
                    .iter()
                    .map(|&sphere| (sphere, Obstacle::Car)),
            );
        }
    }
    spheres
}

/// Walks from `start` in a level `direction`, keeping [`HEIGHT`] above the ground, and returns the
/// distance to the first wall or hazard. `path` is filled with the distance and height after each step.
fn follow_ground(
    track: &Track,
    start: Vec3,
    direction: Vec3,
    range: f32,
    path: &mut Vec<(f32, f32)>,
) -> (f32, Option<Obstacle>) {
    path.clear();
    let mut point = start;
    let mut distance = 0.0;
    loop {
        path.push((distance, point.y));
        if distance >= range {
            return (range, None);
        }
        let mut step = STEP.min(range - distance);
        let mut next = point + direction * step;
        if let Some(hit) = track.cast_between(point, next) {
            if hit.normal.y < STEEPEST_SLOPE {
                return (distance + hit.distance, Some(Obstacle::Wall));
            }
            // The ground rises, so the ray goes on from above the place where it met the slope.
            step = hit.distance.max(SHORTEST_STEP);
            next = point + direction * step + UP * HEIGHT;
        }
        let Some(ground) = safe_ground(track, next) else {
            return (
                distance + distance_to_edge(track, point, direction, step),
                Some(Obstacle::Hazard),
            );
        };
        point = ground + UP * HEIGHT;
        distance += step;
    }
}

/// The ground under a point of a ray, unless it is a hazard.
fn safe_ground(track: &Track, point: Vec3) -> Option<Vec3> {
    let ground = track.cast(point, -UP, HEIGHT + DEEPEST_DROP)?.point;
    (!is_hazard(track, ground)).then_some(ground)
}

/// How far from `point` a hazard begins, which is known to be within `step`.
fn distance_to_edge(track: &Track, point: Vec3, direction: Vec3, step: f32) -> f32 {
    let mut safe = 0.0;
    let mut lost = step;
    for _ in 0..EDGE_HALVINGS {
        let middle = (safe + lost) / 2.0;
        if safe_ground(track, point + direction * middle).is_some() {
            safe = middle;
        } else {
            lost = middle;
        }
    }
    safe
}

/// The distance along a ray to a sphere, with both seen from above. It is 0 from inside the sphere.
fn distance_to_sphere(start: Vec3, direction: Vec3, sphere: &Sphere) -> Option<f32> {
    let offset = flat(sphere.centre - start);
    let along = offset.dot(&direction);
    let squared_half_chord =
        sphere.radius * sphere.radius - (offset.norm_squared() - along * along);
    if squared_half_chord < 0.0 {
        return None;
    }
    let half_chord = squared_half_chord.sqrt();
    (along + half_chord >= 0.0).then(|| (along - half_chord).max(0.0))
}

/// A ray's height after the last step before `distance`.
fn height_at(path: &[(f32, f32)], distance: f32) -> f32 {
    let passed = path.partition_point(|&(along, _)| along <= distance);
    path[passed.saturating_sub(1)].1
}
