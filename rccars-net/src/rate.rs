//! Limits on how often something may happen.

use std::time::Duration;

/// Allows one use in each `interval` on average, and a `burst` of them at once.
#[derive(Clone, Debug)]
pub(crate) struct RateLimit {
    interval: Duration,
    burst: u32,
    /// The time by which the uses so far would have happened at the steady rate.
    paid_at: Duration,
}

impl RateLimit {
    pub(crate) const fn new(interval: Duration, burst: u32) -> Self {
        Self {
            interval,
            burst,
            paid_at: Duration::ZERO,
        }
    }

    /// Counts a use at `now`, if the limit allows one.
    pub(crate) fn allows(&mut self, now: Duration) -> bool {
        let paid_at = self.paid_at.max(now) + self.interval;
        let is_allowed = paid_at <= now + self.interval * self.burst;
        if is_allowed {
            self.paid_at = paid_at;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_steady_rate() {
        let mut limit = RateLimit::new(Duration::from_secs(2), 3);
        let answers = [5, 5, 5, 5, 6, 7, 7].map(|second| limit.allows(Duration::from_secs(second)));
        assert_eq!(answers, [true, true, true, false, false, true, false]);
    }
}
