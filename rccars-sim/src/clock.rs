//! The tick, and how wall time becomes ticks.

use std::time::Duration;

/// Ticks in a second of a race.
pub const TICKS_PER_SECOND: u32 = 60;

/// The length of a tick, s.
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The whole number of ticks nearest to a time in seconds; 0 for a negative time or NaN.
pub fn ticks_in(seconds: f32) -> u32 {
    (f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u32
}

/// The length of a number of ticks, s.
pub fn seconds_in(ticks: u32) -> f32 {
    (f64::from(ticks) / f64::from(TICKS_PER_SECOND)) as f32
}

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Turns the time between frames into ticks. It counts in whole numbers, so it never drifts from
/// the wall clock. To pause, stop calling it.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = rccars_sim::FixedStep::default();
/// assert_eq!(clock.advance(Duration::from_millis(25)), 1);
/// assert_eq!(clock.blend(), 0.5);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FixedStep {
    /// The time not yet simulated, in billionths of a tick.
    owed: u64,
}

impl FixedStep {
    /// A longer frame is a stall: the race loses the excess rather than rush to catch up.
    pub(crate) const LONGEST_FRAME: Duration = Duration::from_millis(100);

    /// Adds the time since the last frame and tells how many ticks are now due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let nanos = u64::from(elapsed.min(Self::LONGEST_FRAME).subsec_nanos());
        self.owed += nanos * u64::from(TICKS_PER_SECOND);
        let due = self.owed / NANOS_PER_SECOND;
        self.owed %= NANOS_PER_SECOND;
        due as u32
    }

    /// Where to draw between the previous tick (0) and the latest (1).
    pub fn blend(&self) -> f32 {
        (self.owed as f64 / NANOS_PER_SECOND as f64) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_has_the_same_ticks_at_every_frame_rate() {
        for rate in [30_u64, 60, 144, 240] {
            let wall_time = |frame: u64| Duration::from_nanos(frame * NANOS_PER_SECOND / rate);
            let mut clock = FixedStep::default();
            let ticks: u32 = (0..3600 * rate)
                .map(|frame| clock.advance(wall_time(frame + 1) - wall_time(frame)))
                .sum();
            assert_eq!(ticks, 216_000, "at {rate} frames a second");
        }
    }

    #[test]
    fn a_stall_causes_no_burst() {
        let mut clock = FixedStep::default();
        assert_eq!(clock.advance(Duration::from_secs(30)), 6);
        assert_eq!(clock.advance(Duration::from_millis(17)), 1);
    }
}
