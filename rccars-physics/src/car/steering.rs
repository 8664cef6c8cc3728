//! From the steering input to the angle of the front wheels.

use super::{CarParams, Steering};
use crate::geometry::{limited, toward};

/// How fast the position returns to the centre, per second.
const CENTRING_RATE: f32 = 6.0;
/// How fast it leaves the centre at a standstill ...
const FASTEST_TURN_IN: f32 = 4.5;
/// ... how much slower for each m/s ...
const TURN_IN_LOSS: f32 = 0.5;
/// ... and at speed.
const SLOWEST_TURN_IN: f32 = 1.0;

#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub(super) struct SteeringRack {
    /// The argument of the car's steering curve, signed.
    pub(super) position: f32,
    /// Of the front wheels, in radians to the left.
    pub(super) angle: f32,
}

impl SteeringRack {
    pub(super) fn step(&mut self, params: &CarParams, steering: Steering, speed: f32, dt: f32) {
        if let Steering::Angle(angle) = steering {
            *self = Self {
                position: 0.0,
                angle: limited(angle, params.steering_lock),
            };
            return;
        }
        let share = steering.share();
        let angle_at = |position: f32| params.steering.sample(position).to_radians();
        if share == 0.0 {
            self.position = toward(self.position, 0.0, CENTRING_RATE * dt);
        } else if share * self.position < 0.0 {
            self.position += (CENTRING_RATE * dt).copysign(share);
        } else {
            let from = self.position.abs();
            let wanted = share.abs() * params.steering_lock;
            let to = if angle_at(from) < wanted {
                let rate = (FASTEST_TURN_IN - TURN_IN_LOSS * speed).max(SLOWEST_TURN_IN);
                // A curve that never reaches the lock must not wind the position up for ever.
                let end = params.steering.x_range().map_or(0.0, |[_, last]| last);
                (from + rate * dt).min(end).max(from)
            } else if matches!(steering, Steering::Proportional(_)) && share.abs() < 1.0 {
                (from - CENTRING_RATE * dt).max(0.0)
            } else {
                from
            };
            let before = angle_at(from) - wanted;
            let after = angle_at(to) - wanted;
            let passes_wanted = before != after && before * after <= 0.0;
            let reached = if passes_wanted {
                from + (to - from) * before / (before - after)
            } else {
                to
            };
            self.position = reached.copysign(share);
        }
        self.angle = if self.position == 0.0 {
            0.0
        } else {
            angle_at(self.position.abs()) * self.position.signum()
        };
    }
}
