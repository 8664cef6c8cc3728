//! Noticing that a car gets no further.

/// Counts the ticks since a car last got noticeably further than it had been before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StallTimer {
    /// The progress at which the count began, m.
    furthest: f32,
    ticks: u32,
}

impl Default for StallTimer {
    fn default() -> Self {
        Self {
            furthest: f32::MIN,
            ticks: 0,
        }
    }
}

impl StallTimer {
    /// A smaller gain does not count, so that a car which creeps along a wall stalls too, m.
    pub(crate) const LEAST_GAIN: f32 = 1.0;

    /// Counts one tick, after which the car has made this much `progress`, m.
    pub(crate) fn tick(&mut self, progress: f32) {
        self.ticks += 1;
        if progress > self.furthest + Self::LEAST_GAIN {
            self.restart(progress);
        }
    }

    /// Counts from 0 again, for a car that is now at `progress`.
    pub(crate) fn restart(&mut self, progress: f32) {
        *self = Self {
            furthest: progress,
            ticks: 0,
        };
    }

    pub(crate) fn ticks(&self) -> u32 {
        self.ticks
    }
}
