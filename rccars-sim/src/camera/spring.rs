//! The original's rule for moving a value back to its target.

use crate::clock::TICK;
use crate::math::toward;

/// A value is first brought into a band round the target, then drifts to the target itself.
pub(super) struct Spring {
    pub(super) target: f32,
    /// Half the band's width.
    pub(super) band: f32,
    /// Units a second inside the band.
    pub(super) rate: f32,
    /// Units a second outside it.
    pub(super) outer_rate: f32,
    /// Whether `rate` holds only at the band's edge, and falls with the square towards the target.
    pub(super) eases: bool,
}

impl Spring {
    /// The value one tick later.
    pub(super) fn step(&self, value: f32) -> f32 {
        let edge = value.clamp(self.target - self.band, self.target + self.band);
        let inside = toward(value, edge, self.outer_rate * TICK);
        if (inside - edge).abs() > 1e-6 {
            return inside;
        }
        let share = if self.eases {
            (inside - self.target) / self.band
        } else {
            1.0
        };
        let step = self.rate * share * share * TICK - (inside - value).abs();
        toward(inside, self.target, step.max(0.0))
    }
}
