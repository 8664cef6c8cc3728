//! A driver that follows a racing line.

use rccars_physics::{Car, GRAVITY, UP, Vec3};

use super::{Lane, RacingLine, StallTimer, TestDriver};
use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::math::{flat, flat_distance, toward, turn_between};
use crate::route::Route;
use crate::{Pedals, Race, RaceCar};

/// The driver aims this far ahead, m, and as far again as the car goes in this time, s.
const AIM_DISTANCE: f32 = 0.9;
const AIM_TIME: f32 = 0.28;
/// The driver brakes for bends within this many of the line's points, using this share of the
/// tyres' grip.
const BRAKING_POINTS: usize = 18;
const BRAKING_GRIP: f32 = 0.6;
/// The throttle closes over this much speed below the limit, and the brake opens this far above, m/s.
const THROTTLE_BAND: f32 = 0.3;
const BRAKE_BAND: f32 = 0.5;
/// The speed at which to turn round, m/s, when the aim is more than this far to the side, radians.
const TURNING_SPEED: f32 = 2.5;
const TURNING_ANGLE: f32 = 0.8;
/// A boost begins with this share of the tank and this much speed to spare, m/s.
const BOOST_TANK: f32 = 0.25;
const BOOST_HEADROOM: f32 = 1.5;
/// A car beside its line, as on the grid, closes this many metres for each that it drives.
const MERGE_SLOPE: f32 = 0.08;
/// A checkpoint is missed once the car is this many points past it.
const MISSED_BY: usize = 3;
/// After this many ticks without progress, the driver presses the reset key.
const PATIENCE: u32 = 8 * TICKS_PER_SECOND;

/// How hard a [`RacingDriver`] tries.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skill {
    /// The share of the tyres' grip that it uses in corners.
    pub cornering: f32,
    /// Whether it uses the turbo.
    pub boosts: bool,
    /// The speed that it keeps under, m/s.
    pub top_speed: f32,
}

impl Skill {
    /// Near the limit, with the turbo.
    pub const EXPERT: Self = Self::new(0.85, true);

    /// A skill without a speed limit.
    pub const fn new(cornering: f32, boosts: bool) -> Self {
        Self {
            cornering,
            boosts,
            top_speed: f32::INFINITY,
        }
    }

    /// The same with a [`top_speed`](Self::top_speed).
    #[must_use]
    pub const fn no_faster_than(self, top_speed: f32) -> Self {
        Self { top_speed, ..self }
    }
}

/// Follows a [`RacingLine`] as fast as its bends allow. It does not look out for other cars, but it
/// finds its way back after a knock.
#[derive(Clone, Debug)]
pub struct RacingDriver {
    line: RacingLine,
    /// By point, 1/m.
    curvatures: Vec<f32>,
    skill: Skill,
    /// The nearest point, once the car has been found on the line.
    point: Option<usize>,
    /// How far to the left of the line it drives for now, m.
    merge: f32,
    is_boosting: bool,
    stall: StallTimer,
    fallback: TestDriver,
}

impl RacingDriver {
    /// A driver for `line`.
    pub fn new(line: RacingLine, skill: Skill) -> Self {
        Self {
            curvatures: (0..line.points().len())
                .map(|index| line.curvature(index))
                .collect(),
            line,
            skill,
            point: None,
            merge: 0.0,
            is_boosting: false,
            stall: StallTimer::default(),
            fallback: TestDriver::default(),
        }
    }

    /// A driver for the race's track, unless that has no route. It learns the way from an
    /// opponent if there is one.
    pub fn for_race(race: &Race, skill: Skill) -> Option<Self> {
        let track = race.assets().track();
        let route = race.route()?;
        let line = match race.line_up().entrants.first() {
            Some(entrant) => RacingLine::near_recording(track, route, &entrant.variants()[0]),
            None => RacingLine::plan(track, route, Lane::FREE),
        };
        Some(Self::new(line, skill))
    }

    /// A player's pedals for the next tick. Call it before every tick.
    pub fn drive(&mut self, race: &Race, player: usize) -> Pedals {
        let (Some(racer), Some(route)) = (race.cars().get(player), race.route()) else {
            return Pedals::NONE;
        };
        let car = racer.car();
        let point = self.locate(racer);
        if self.has_given_up(racer, race.clock()) {
            return Pedals {
                reset: true,
                ..Pedals::NONE
            };
        }
        if let Some(checkpoint) = self.missed_checkpoint(racer, route, point) {
            return self.fallback.drive(car, checkpoint);
        }

        self.merge = toward(self.merge, 0.0, MERGE_SLOPE * car.speed() * TICK);
        let to_aim = flat(self.aim(car, point) - car.origin());
        let angle = turn_between(car.body().forward(), to_aim);
        let limit = if angle.abs() > TURNING_ANGLE {
            TURNING_SPEED
        } else {
            self.speed_limit(car, point)
        };
        let spare = limit.min(self.skill.top_speed) - car.forward_speed();
        let tank = car.turbo() / car.tuning().turbo_capacity;
        self.is_boosting = if self.is_boosting {
            spare > THROTTLE_BAND && car.turbo() > 1.0
        } else {
            self.skill.boosts && spare > BOOST_HEADROOM && tank > BOOST_TANK
        };
        let pedals = Pedals {
            // The lock brakes as well as the pedal, and starts no drift.
            lock: spare < -BRAKE_BAND,
            boost: self.is_boosting,
            ..Pedals::drive(
                (spare / THROTTLE_BAND).clamp(0.0, 1.0),
                steering(car, angle, to_aim.norm()),
            )
        };
        self.fallback.unstick(car, pedals)
    }

    /// How often it has reversed out of an obstacle.
    pub fn reversals(&self) -> u32 {
        self.fallback.reversals()
    }

    /// The line's point that is nearest to the car.
    fn locate(&mut self, racer: &RaceCar) -> usize {
        let position = racer.car().origin();
        let count = self.line.points().len();
        let known = self.point.filter(|_| !racer.was_moved());
        let candidates = known.map_or(0..count, |point| point + count - 2..point + count + 4);
        let point = self.line.nearest(candidates, position);
        if known.is_none() {
            self.merge =
                (position - self.line.point(point)).dot(&UP.cross(&self.line.heading(point)));
            self.stall = StallTimer::default();
        }
        *self.point.insert(point)
    }

    fn has_given_up(&mut self, racer: &RaceCar, clock: f32) -> bool {
        let progress = racer.course().progress();
        if clock == 0.0 {
            self.stall.restart(progress);
        } else {
            self.stall.tick(progress);
        }
        self.stall.ticks() > PATIENCE
    }

    /// The target's marker, if the car has gone by it.
    fn missed_checkpoint(&self, racer: &RaceCar, route: &Route, point: usize) -> Option<Vec3> {
        let count = self.line.points().len();
        let target = racer.course().target();
        let past = (point + count - self.line.checkpoint(target)) % count;
        let last = self.line.checkpoint(route.checkpoint_before(target));
        let room = (last + count - self.line.checkpoint(target)) % count;
        (MISSED_BY..room / 2)
            .contains(&past)
            .then(|| route.checkpoint(target).position)
    }

    fn aim(&self, car: &Car, point: usize) -> Vec3 {
        let passed = (car.origin() - self.line.point(point)).dot(&self.line.heading(point));
        let mut distance = (AIM_DISTANCE + AIM_TIME * car.speed() + passed).max(0.0);
        for index in point..point + BRAKING_POINTS {
            let from = self.line.point(index);
            let heading = self.line.heading(index);
            let length = flat_distance(from, self.line.point(index + 1));
            if distance <= length {
                return from + heading * distance + UP.cross(&heading) * self.merge;
            }
            distance -= length;
        }
        self.line.point(point + BRAKING_POINTS)
    }

    /// The speed from which every bend ahead can still be taken, m/s.
    fn speed_limit(&self, car: &Car, point: usize) -> f32 {
        let tyres = &car.params().tyres;
        let grip = GRAVITY * tyres.front_grip.min(tyres.rear_grip) * car.tuning().grip;
        let squared = |ahead: usize| {
            // A point's curvature is that of the line two points on.
            let index = (point + ahead + self.curvatures.len() - 2) % self.curvatures.len();
            let distance = flat_distance(self.line.point(point), self.line.point(point + ahead));
            grip * (self.skill.cornering / self.curvatures[index].max(1e-4)
                + 2.0 * BRAKING_GRIP * distance)
        };
        (0..BRAKING_POINTS)
            .map(squared)
            .fold(f32::MAX, f32::min)
            .sqrt()
            .max(TURNING_SPEED)
    }
}

/// The share of full lock for the arc that ends `distance` away and `angle` to the left.
fn steering(car: &Car, angle: f32, distance: f32) -> f32 {
    if angle.abs() > TURNING_ANGLE {
        return angle.signum();
    }
    let params = car.params();
    let wheelbase = params.wheels[0].hub.z - params.wheels[2].hub.z;
    let wheel = libm::atanf(2.0 * wheelbase * libm::sinf(angle) / distance.max(0.1));
    (wheel / params.steering_lock).clamp(-1.0, 1.0)
}
