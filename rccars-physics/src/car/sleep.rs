//! A car that has been left alone stops dead, so that it neither creeps nor shakes.

use super::chassis::Chassis;
use crate::geometry::KMH;
use crate::track::Search;

/// A car is still below this speed, in m/s, and this spin, in rad/s.
const STILL_SPEED: f32 = 1.3 / KMH;
const STILL_SPIN: f32 = 1.0;
/// The seconds for which it must be still.
const STILL_TIME: f32 = 2.0;
/// The seconds for which it must be on the track, with no gap of `CONTACT_GAP`.
const SUPPORTED_TIME: f32 = 1.0;
const CONTACT_GAP: f32 = 0.1;
/// A sleeping car is on the track while it is this near, in metres.
const RESTING_MARGIN: f32 = 0.03;

/// The seconds for which each condition has held.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub(super) struct Sleep {
    slow: f32,
    steady: f32,
    supported: f32,
}

impl Sleep {
    pub(super) fn is_asleep(&self) -> bool {
        self.slow > STILL_TIME && self.steady > STILL_TIME && self.supported > SUPPORTED_TIME
    }

    /// Lets `time` seconds pass, and says whether the car sleeps through them.
    pub(super) fn step(
        &mut self,
        chassis: &mut Chassis,
        search: Search<'_>,
        is_driven: bool,
        time: f32,
    ) -> bool {
        if is_driven {
            *self = Self::default();
            chassis.since_contact = f32::INFINITY;
            return false;
        }
        let count = |timer: f32, holds: bool| if holds { timer + time } else { 0.0 };
        chassis.since_contact += time;
        self.slow = count(self.slow, chassis.body.speed() < STILL_SPEED);
        self.steady = count(
            self.steady,
            chassis.body.angular_velocity().norm() < STILL_SPIN,
        );
        self.supported = count(self.supported, chassis.since_contact < CONTACT_GAP);
        if self.is_asleep() {
            chassis.body.stop();
            if search.is_within(&chassis.spheres(&chassis.body), RESTING_MARGIN) {
                chassis.since_contact = 0.0;
            }
        }
        self.is_asleep()
    }
}
