//! Deciding that a prop has come to rest.

use crate::body::RigidBody;

/// In m/s, and also in kg·m/s.
const SLOW_SPEED: f32 = 0.556;
/// In rad/s.
const SLOW_SPIN: f32 = 1.0;
/// Seconds of slowness ...
const SLOW_TIME: f32 = 2.0;
/// ... and of touching the track that put a prop to sleep.
const GROUNDED_TIME: f32 = 1.0;
/// A hop shorter than this, in seconds, still counts as touching.
const MAX_HOP: f32 = 0.1;

/// How long, in seconds, each condition for sleep has held.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(super) struct Sleep {
    pub(super) slow: f32,
    pub(super) grounded: f32,
    pub(super) airborne: f32,
}

impl Sleep {
    pub(super) const ASLEEP: Self = Self {
        slow: SLOW_TIME,
        grounded: GROUNDED_TIME,
        airborne: 0.0,
    };

    pub(super) fn is_asleep(&self) -> bool {
        self.slow >= SLOW_TIME && self.grounded >= GROUNDED_TIME
    }

    pub(super) fn watch(&mut self, body: &RigidBody, mass: f32, touching: bool, dt: f32) {
        let slow =
            body.speed() * mass.max(1.0) < SLOW_SPEED && body.angular_velocity().norm() < SLOW_SPIN;
        self.slow = if slow {
            (self.slow + dt).min(SLOW_TIME)
        } else {
            0.0
        };
        self.airborne = if touching { 0.0 } else { self.airborne + dt };
        self.grounded = if self.airborne < MAX_HOP {
            (self.grounded + dt).min(GROUNDED_TIME)
        } else {
            0.0
        };
    }
}
