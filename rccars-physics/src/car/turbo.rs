//! The turbo tank.

use super::Tuning;

/// A tank with fewer units is empty.
const EMPTY: f32 = 0.01;
/// The seconds for which an emptied tank gives nothing.
const PAUSE: f32 = 0.9;
/// The units that an emptied tank needs before a key that is still held works again.
const RESUME_LEVEL: f32 = 10.0;

#[derive(Debug, Clone, Copy, serde::Serialize)]
pub(super) struct Turbo {
    pub(super) tank: f32,
    pub(super) is_boosting: bool,
    since_emptied: f32,
    is_dry: bool,
}

impl Turbo {
    pub(super) fn full(tuning: &Tuning) -> Self {
        Self {
            tank: tuning.turbo_capacity,
            is_boosting: false,
            since_emptied: f32::INFINITY,
            is_dry: false,
        }
    }

    pub(super) fn step(&mut self, tuning: &Tuning, drain: f32, wanted: bool, dt: f32) {
        self.since_emptied += dt;
        self.is_boosting = false;
        if !wanted {
            self.is_dry = false;
        } else if self.since_emptied > PAUSE {
            if self.is_dry {
                self.is_dry = self.tank <= RESUME_LEVEL;
            } else if self.tank < EMPTY {
                self.is_dry = true;
                self.since_emptied = 0.0;
            }
            self.is_boosting = !self.is_dry;
        }
        self.add(tuning, tuning.turbo_refill * dt);
        if self.is_boosting {
            self.add(tuning, -drain * dt);
        }
    }

    pub(super) fn add(&mut self, tuning: &Tuning, units: f32) {
        if !units.is_nan() {
            self.tank = (self.tank + units).min(tuning.turbo_capacity).max(0.0);
        }
    }
}
