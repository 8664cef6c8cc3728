//! The frame limit.

use std::time::{Duration, Instant};

/// Spaces frames evenly.
#[derive(Debug, Default)]
pub(crate) struct Pacer {
    due: Option<Instant>,
}

impl Pacer {
    /// How long to wait at `now` to stay at `limit` frames a second. Oversleeping is made up for
    /// in the next frame, but a slow frame is not followed by a burst.
    pub(crate) fn delay(&mut self, now: Instant, limit: u32) -> Duration {
        let period = Duration::from_secs(1) / limit;
        let due = self.due.filter(|&due| now < due + period).unwrap_or(now);
        self.due = Some(due + period);
        due.saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_frames_wait_and_a_stall_is_forgotten() {
        let start = Instant::now();
        let mut pacer = Pacer::default();
        let delays = [0, 5, 27, 500, 504].map(|ms| {
            pacer
                .delay(start + Duration::from_millis(ms), 50)
                .as_millis()
        });
        assert_eq!(delays, [0, 15, 13, 0, 16]);
    }
}
