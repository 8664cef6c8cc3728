//! Spring lengths are not integrated: after each move they are fitted to the ground.

use arrayvec::ArrayVec;

use super::chassis::Chassis;
use super::{MAX_WHEELS, Springs, Wheel};
use crate::geometry::{KMH, Sphere, UP, Vec3, toward};
use crate::simd::Region;
use crate::track::Search;

/// A face within this many radii of the point as far above a wheel's centre cramps the car.
const HEADROOM: f32 = 1.5;
/// Below this speed, in m/s, a car that is cramped or has hit something draws its wheels in.
const SLOW: f32 = 5.0 / KMH;
/// Drawn-in wheels stand at this share of the sag.
const DRAWN_IN_SAG: f32 = 0.95;
/// The most, in radii, that the ground may push a wheel up in one fit.
const MAX_PUSH: f32 = 0.95;
/// The most, in radii, that a free wheel moves in one fit.
const MAX_TRAVEL: f32 = 0.99;
/// A free wheel extends by one radius a second, plus `EXTENSION_GAIN` for each second of
/// extension time up to `EXTENSION_RAMP`.
const EXTENSION_GAIN: f32 = 18.0;
const EXTENSION_RAMP: f32 = 0.5;
/// In radii a second.
const SETTLING_RATE: f32 = 10.0;
const LIFT_ROUNDS: usize = 5;
/// A lifted wheel ends this many radii clear of the ground.
const LIFT_CLEARANCE: f32 = 0.01;
/// A spring this near to its shortest, in metres, is at its stop.
const STOP_TOLERANCE: f32 = 1e-4;

/// The circumstances of a fit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fitting {
    /// The seconds that the move took.
    pub(super) time: f32,
    pub(super) after_hit: bool,
    pub(super) is_settling: bool,
}

/// How a fit went.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fit {
    /// Something is close above or beside a wheel.
    pub(super) is_cramped: bool,
    /// A wheel could not get clear.
    pub(super) is_blocked: bool,
}

impl Chassis {
    pub(super) fn fit_springs(
        &mut self,
        search: Search<'_>,
        springs: &Springs,
        fitting: Fitting,
    ) -> Fit {
        let body = &self.body;
        let headroom = |wheel: &Wheel| {
            Sphere::new(
                wheel.centre(body) + UP * (HEADROOM * wheel.radius),
                HEADROOM * wheel.radius,
            )
        };
        let headrooms: ArrayVec<_, MAX_WHEELS> = self.wheels.iter().map(headroom).collect();
        let is_cramped = search.is_within(&headrooms, 0.0);
        let is_slow = body.velocity().norm_squared() < SLOW * SLOW;
        let drawn_in = springs.length - DRAWN_IN_SAG * springs.sag;

        let mut is_blocked = false;
        for wheel in &mut self.wheels {
            let old = wheel.length;
            let radius = wheel.radius;
            let top = body.point(wheel.top);
            let up = body.up();
            let shortest = springs.min_length.min(drawn_in).min(old);
            let longest = springs.max_length.max(drawn_in).max(old);
            let travel = Region::between(top - up * shortest, top - up * longest).grown(radius);
            let strut = Strut {
                search: search.narrowed(travel),
                springs,
                wheel,
                top,
                up,
            };
            let fitted = if !strut.is_inside(old) {
                let draws_in = is_slow && (fitting.after_hit || is_cramped);
                if draws_in {
                    self.extension_time = 0.0;
                }
                let rate = if fitting.is_settling {
                    SETTLING_RATE
                } else {
                    1.0 + EXTENSION_GAIN * self.extension_time.min(EXTENSION_RAMP)
                };
                let target = if draws_in { drawn_in } else { springs.length };
                Some(strut.relax(target, radius * (rate * fitting.time).min(MAX_TRAVEL)))
            } else if is_cramped {
                let length = Some(toward(old, drawn_in, MAX_PUSH * radius * fitting.time))
                    .filter(|&length| !strut.is_inside(length));
                if length.is_some() && is_slow {
                    self.extension_time = 0.0;
                }
                length
            } else {
                strut.lift(old, MAX_PUSH * radius)
            };
            let Some(length) = fitted.filter(|&length| !strut.passes_through(length)) else {
                is_blocked = true;
                break;
            };
            wheel.length = length;
            wheel.length_change = length - old;
        }
        if is_blocked {
            for wheel in &mut self.wheels {
                wheel.length_change = 0.0;
            }
        }
        Fit {
            is_cramped,
            is_blocked,
        }
    }
}

/// One wheel, sliding along its spring.
struct Strut<'a> {
    search: Search<'a>,
    springs: &'a Springs,
    wheel: &'a Wheel,
    /// The top of the spring, and the direction in which it shortens.
    top: Vec3,
    up: Vec3,
}

impl Strut<'_> {
    /// The wheel's centre when the spring has that `length`.
    #[inline]
    fn centre(&self, length: f32) -> Vec3 {
        self.top - self.up * length
    }

    #[inline]
    fn is_inside(&self, length: f32) -> bool {
        self.search
            .overlaps(self.centre(length), self.wheel.solid_radius())
    }

    /// Whether the centre meets a face on its way to `length`, at which the wheel is clear.
    fn passes_through(&self, length: f32) -> bool {
        (length - self.wheel.length).abs() >= self.wheel.solid_radius()
            && self
                .search
                .crosses(self.centre(self.wheel.length), self.centre(length))
    }

    /// The length, at most `limit` shorter than `start`, at which the wheel is clear.
    fn lift(&self, start: f32, limit: f32) -> Option<f32> {
        let radius = self.wheel.radius;
        let mut length = start;
        let mut total = 0.0;
        for _ in 0..LIFT_ROUNDS {
            let centre = self.centre(length);
            let Some(point) = self.search.nearest_point(centre, self.wheel.solid_radius()) else {
                return Some(length);
            };
            let offset = centre - point;
            let along = offset.dot(&self.up);
            total += (along * along + radius * radius - offset.norm_squared())
                .max(0.0)
                .sqrt()
                - along;
            if length < self.springs.min_length + STOP_TOLERANCE || total > limit {
                return None;
            }
            length = (start - total - LIFT_CLEARANCE * radius).max(self.springs.min_length);
        }
        None
    }

    /// Moves a free wheel towards `target` by up to `travel`, as far as the ground allows.
    fn relax(&self, target: f32, travel: f32) -> f32 {
        let mut length = self.wheel.length;
        if length < target {
            let stretched = (length + travel).min(self.springs.max_length);
            length = self
                .lift(stretched, MAX_TRAVEL * self.wheel.radius)
                .map_or(length, |lifted| lifted.max(length));
        }
        let shortened = toward(length, target, travel);
        if length > target && !self.is_inside(shortened) {
            shortened
        } else {
            length
        }
    }
}
