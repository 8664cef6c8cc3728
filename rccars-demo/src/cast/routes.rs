//! The recorded paths of people, vultures and road cars.

use rccars_formats::recording::{FlightKey, FlightPath, RoadKey, RoadPath, Step, Walk};

use super::motions::WALKING_SPEED;
use super::placement::Ground;
use crate::kit::math::{cos, sin, unit};
use crate::kit::{Vec2, Vec3, vec3};
use crate::track::Path;

/// Seconds between records.
const STEP: f32 = 0.1;
/// The number of records for which a person rests at each stop.
const REST: usize = 25;
/// The state of a walk's record in which footprints are left.
const ON_SOFT_GROUND: f32 = 1.0;
/// The game flies vultures this far below their path, in metres.
const FLIGHT_DROP: f32 = 4.4;
const FLIGHT_SPEED: f32 = 5.0;
/// The game's measures of a road car, in metres.
const PATH_HEIGHT: f32 = 0.75;
const WHEELBASE: f32 = 4.2;
/// The middle of a lane is at most this far from the middle of the road, in metres.
const LANE: f32 = 1.6;

/// A walk that visits `stops` and returns to the first.
pub(super) fn walk(stops: &[[f32; 2]], ground: Ground) -> Walk {
    let mut places = Vec::new();
    for (index, &from) in stops.iter().enumerate() {
        let from = Vec2::from(from);
        let to = Vec2::from(stops[(index + 1) % stops.len()]);
        let count = ((to - from).norm() / (WALKING_SPEED * STEP)).max(1.0) as usize;
        let facing = unit(vec3(to.x - from.x, 0.0, to.y - from.y));
        places.extend((0..count).map(|step| (from.lerp(&to, step as f32 / count as f32), facing)));
        places.extend([(to, facing); REST]);
    }
    let steps = places.iter().enumerate().flat_map(|(index, (at, facing))| {
        let position = [at.x, ground([at.x, at.y]), at.y];
        // The game plays every other record.
        [0.0, 0.5].map(|half| Step {
            time: (index as f32 + half) * STEP,
            position,
            facing: (*facing).into(),
            state: ON_SOFT_GROUND,
        })
    });
    Walk::new(steps.collect())
}

/// A banked circle that rises and falls; clockwise if `radius` is negative.
pub(super) fn flight(centre: Vec3, radius: f32) -> FlightPath {
    let period = std::f32::consts::TAU * radius.abs() / FLIGHT_SPEED;
    let place = |angle: f32| {
        centre
            + vec3(
                radius * sin(angle),
                FLIGHT_DROP + 0.8 * sin(2.0 * angle),
                radius.abs() * cos(angle),
            )
    };
    let keys = (0..=120).map(|step| {
        let angle = 3.0 * step as f32;
        let inward = -vec3(radius.signum() * sin(angle), 0.0, cos(angle));
        FlightKey {
            time: period * angle / 360.0,
            position: place(angle).into(),
            forward: unit(place(angle + 1.0) - place(angle - 1.0)).into(),
            up: unit(Vec3::y() + inward * (0.3 + 0.12 * sin(5.0 * angle))).into(),
        }
    });
    FlightPath::new(keys.collect())
}

/// A trip from one end of `path` to the other at `speed` m/s, in the right-hand lane or down the middle.
pub(super) fn drive(
    path: &Path,
    speed: f32,
    keeps_right: bool,
    is_back: bool,
    ground: Ground,
) -> RoadPath {
    let way = if is_back { -1.0 } else { 1.0 };
    let place = |along: f32| {
        let station = path.at(if is_back {
            path.length() - along
        } else {
            along
        });
        let aside = if keeps_right {
            -way * LANE.min(station.half_width / 2.0)
        } else {
            0.0
        };
        let point = station.aside(aside);
        // On a raised stretch it floats wherever the ground lies lower.
        let afloat = if station.raised { point.y } else { f32::MIN };
        vec3(point.x, ground([point.x, point.z]).max(afloat), point.z)
    };
    let count = (path.length() / (speed * STEP)) as usize;
    let keys = (0..=count).map(|index| {
        let along = path.length() * index as f32 / count as f32;
        let [rear, middle, front] = [-0.5, 0.0, 0.5].map(|end| place(along + end * WHEELBASE));
        let level = |span: Vec3| vec3(span.x, 0.0, span.z);
        let first_half = level(middle - rear);
        let second_half = level(front - middle);
        let bend = libm::atan2f(
            first_half.cross(&second_half).y,
            first_half.dot(&second_half),
        );
        RoadKey {
            time: along / speed,
            position: (middle + Vec3::y() * PATH_HEIGHT).into(),
            direction: unit(level(front - rear)).into(),
            steering: (1.5 * bend.to_degrees() / 150.0).clamp(-0.2, 0.2),
            tilt: (front.y - rear.y) * WHEELBASE / level(front - rear).norm(),
        }
    });
    RoadPath::new(keys.collect())
}
