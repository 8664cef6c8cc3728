//! One frame of a simulated car.

use super::chassis::{CORNER_WHEELS, TOUCH_MARGIN};
use super::forces::Driver;
use super::motion::{Motion, WEDGED_STEPS};
use super::wheel::SpinDrive;
use super::{Car, Impact, Input, ReturnCause, Role, righting};
use crate::track::Track;

/// The longest frame, in seconds. A longer one is cut to this.
pub(crate) const MAX_FRAME: f32 = 0.1;
/// Frames are split into spans of at most this many seconds ...
const SPAN: f32 = 0.02;
/// ... with the last `LAST_SPANS` seconds or less as two equal ones ...
const LAST_SPANS: f32 = 0.038;
/// ... and those into steps of at most this. With longer ones a parked car shakes on rough ground.
const MAX_STEP: f32 = 1.0 / 120.0;
/// Keeps rounding from giving a tick of 1/60 s a third step.
const STEP_ROUNDING: f32 = 1e-3;
/// The least time between two jumps, in seconds.
const JUMP_PAUSE: f32 = 0.5;
/// The cosine of 80°. Beyond that tilt the jump key stands the car up instead.
const STEEPEST_JUMP: f32 = 0.173_648_18;
/// A jump multiplies the car's yaw by this.
const JUMP_TWIST: f32 = 1.5;
/// The share of the wheel angle with which the middle wheels roll.
const MIDDLE_STEERING: f32 = 1.0 / 3.0;

/// What happened during one [`Car::step`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct StepEvents {
    /// The car hopped.
    pub jumped: bool,
    /// The jump key stood the car up, which moves it at once.
    pub righted: bool,
    /// The strongest collision with the track.
    pub impact: Option<Impact>,
}

#[derive(Debug, Clone, Copy, serde::Serialize)]
pub(super) struct JumpKey {
    /// This press has had its effect.
    is_spent: bool,
    since_jump: f32,
}

impl Default for JumpKey {
    fn default() -> Self {
        Self {
            is_spent: false,
            since_jump: f32::INFINITY,
        }
    }
}

impl Car {
    /// Drives for `dt` seconds, at most 0.1. It allocates nothing.
    ///
    /// A car that is replaying or being carried stays where it is. When all cars have moved and
    /// met, call [`Self::recover`].
    pub fn step(&mut self, track: &Track, input: &Input, dt: f32) -> StepEvents {
        let mut events = StepEvents::default();
        let Some(dt) = frame_time(dt) else {
            return events;
        };
        self.input = if self.is_held() {
            Input::LOCKED
        } else {
            input.sanitised()
        };
        self.since_fresh_collision += dt;
        self.chassis.extension_time += dt;
        self.turbo.step(
            &self.tuning,
            self.params.engine.turbo_drain,
            self.input.boost,
            dt,
        );
        if self.role == Role::Replaying {
            return events;
        }
        self.steering.step(
            &self.params,
            self.input.steer,
            self.chassis.body.speed(),
            dt,
        );
        let driver = Driver {
            input: self.input,
            tuning: self.tuning,
            is_boosting: self.turbo.is_boosting,
            wheel_angle: self.steering.angle,
            wheel_direction: libm::sincosf(self.steering.angle),
        };
        if !self.is_carried {
            self.jump(track, dt, &mut events);
            for span in spans(dt) {
                let count = (span / MAX_STEP - STEP_ROUNDING).ceil().max(1.0);
                for _ in 0..count as usize {
                    self.substep(track, &driver, span / count, &mut events.impact);
                }
            }
        }
        self.spin_wheels(&driver, dt);
        events
    }

    fn substep(&mut self, track: &Track, driver: &Driver, time: f32, impact: &mut Option<Impact>) {
        let region = self.look_around(track);
        let search = track.search(&self.nearby);
        if righting::roll_over(
            &mut self.chassis,
            search,
            &self.params,
            driver.input.steer.share(),
            time,
        ) {
            self.sleep = Default::default();
            return;
        }
        if self
            .sleep
            .step(&mut self.chassis, search, driver.input.is_active(), time)
        {
            return;
        }
        self.chassis.find_water(track, &region);
        Motion {
            chassis: &mut self.chassis,
            params: &self.params,
            search,
            driver: Some(driver),
            impact,
        }
        .run(time);
        self.chassis.body.limit(&self.params.limits);
        if self.chassis.stuck_steps == WEDGED_STEPS {
            self.returns.request(ReturnCause::Wedged);
        }
    }

    fn jump(&mut self, track: &Track, dt: f32, events: &mut StepEvents) {
        self.jump_key.since_jump += dt;
        self.jump_key.is_spent &= self.input.jump;
        if !self.input.jump || self.jump_key.is_spent {
            return;
        }
        let is_ready = self.jump_key.since_jump >= JUMP_PAUSE;
        let body = &mut self.chassis.body;
        if body.up().y < STEEPEST_JUMP {
            // The key stays live until the car comes down.
            if is_ready && self.touches(track) {
                self.jump_key.is_spent = true;
                events.righted = self.set_upright(track);
            }
            return;
        }
        self.jump_key.is_spent = true;
        let mut wheels = self.chassis.wheels.iter();
        if is_ready
            && wheels.any(|wheel| track.overlaps(wheel.centre(body), wheel.radius + TOUCH_MARGIN))
        {
            let mut momentum = body.angular_momentum();
            momentum.y *= JUMP_TWIST;
            body.set_angular_momentum(momentum);
            body.set_velocity(body.velocity() + body.up() * self.params.jump_speed);
            self.jump_key.since_jump = 0.0;
            events.jumped = true;
        }
    }

    fn spin_wheels(&mut self, driver: &Driver, dt: f32) {
        let chassis = &mut self.chassis;
        let drive = SpinDrive::new(
            &self.params,
            &driver.input,
            chassis.body.speed(),
            chassis.is_grounded(),
            chassis.is_braking,
        );
        let body = &chassis.body;
        for (index, wheel) in chassis.wheels.iter_mut().enumerate() {
            let heading = match index {
                0 | 1 => driver.front_heading(body),
                CORNER_WHEELS.. => {
                    let (sin, cos) = libm::sincosf(MIDDLE_STEERING * driver.wheel_angle);
                    body.forward() * cos + body.left() * sin
                }
                _ => body.forward(),
            };
            wheel.spin(body, heading, &drive, dt);
        }
    }
}

/// `dt` cut to the longest frame, unless no time passes.
pub(super) fn frame_time(dt: f32) -> Option<f32> {
    (dt > 0.0).then(|| dt.min(MAX_FRAME))
}

/// The spans into which the original splits a frame.
fn spans(dt: f32) -> impl Iterator<Item = f32> {
    let mut whole = 0;
    let mut rest = dt;
    while rest > LAST_SPANS {
        whole += 1;
        rest -= SPAN;
    }
    let last = if dt < SPAN {
        std::iter::repeat_n(dt, 1)
    } else {
        std::iter::repeat_n(0.5 * rest, 2)
    };
    std::iter::repeat_n(SPAN, whole).chain(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_frames_split_as_in_the_original() {
        let milliseconds = |dt| {
            spans(dt)
                .map(|span| (span * 1000.0).round() as u32)
                .collect::<Vec<_>>()
        };
        assert_eq!(milliseconds(0.016), [16]);
        assert_eq!(milliseconds(0.03), [15, 15]);
        assert_eq!(milliseconds(0.05), [20, 15, 15]);
    }

    #[test]
    fn the_state_of_the_jump_key_is_serialised() {
        let fresh = Car::new(
            crate::CarParams::stock(Default::default()),
            crate::Role::Player,
        );
        let [mut spent, mut jumped] = [fresh.clone(), fresh.clone()];
        spent.jump_key.is_spent = true;
        jumped.jump_key.since_jump = 0.0;
        let [fresh, spent, jumped] =
            [fresh, spent, jumped].map(|car| postcard::to_stdvec(&car).unwrap());
        assert_ne!(spent, fresh);
        assert_ne!(jumped, fresh);
    }
}
