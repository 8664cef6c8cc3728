//! A guest's clock, which keeps a steady distance from the host's.

use std::collections::VecDeque;
use std::time::Duration;

use rccars_sim::TICKS_PER_SECOND;

/// It goes by the samples of this long a time, or by the last so many.
const WINDOW: Duration = Duration::from_millis(1500);
const MOST_SAMPLES: usize = 128;
/// It closes a gap over about this many ticks, and by running at most this share fast or slow.
const SLEW_TICKS: f64 = 20.0;
const MOST_SLEW: f64 = 0.08;
/// Across a wider gap it jumps ahead or stands still, in ticks.
const WIDEST_GAP: f64 = 12.0;
/// A player is this many ticks earlier than need be, so that pedals are in time although one datagram is lost.
const SPARE_TICKS: f64 = 1.0;
/// The longest time between updates that a player's lead makes up for, in ticks.
const LONGEST_FRAME: f64 = 15.0;
/// A spectator keeps this many frames in hand.
const TRAIL_TICKS: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    /// Ahead of the host, so that pedals arrive just before their tick.
    Leading,
    /// Behind it, so that nothing has to be guessed.
    Trailing,
}

#[derive(Debug)]
pub(super) struct Clock {
    pub(super) pace: Pace,
    /// When each was taken, and what it says to add to this machine's time, in ticks.
    samples: VecDeque<(Duration, f64)>,
    /// The race's time in ticks, once there has been a sample.
    position: Option<f64>,
    updated_at: Duration,
    /// The usual time between updates, in ticks.
    frame: f64,
}

impl Clock {
    pub(super) fn new(now: Duration, pace: Pace) -> Self {
        Self {
            pace,
            samples: VecDeque::new(),
            position: None,
            updated_at: now,
            frame: 1.0,
        }
    }

    /// Notes that `offset` ticks, added to this machine's time, have just been the right time.
    pub(super) fn sample(&mut self, now: Duration, offset: f64) {
        self.samples.truncate(MOST_SAMPLES - 1);
        self.samples.retain(|&(taken, _)| taken + WINDOW > now);
        self.samples.push_front((now, offset));
    }

    /// Moves on to `now`, but not past the tick `limit`.
    pub(super) fn update(&mut self, now: Duration, limit: u32) {
        let elapsed = ticks(now.saturating_sub(self.updated_at));
        self.updated_at = now;
        self.frame += (elapsed.min(LONGEST_FRAME) - self.frame) / 8.0;
        let Some(target) = self.offset().map(|offset| ticks(now) + offset) else {
            return;
        };
        let before = self.position.unwrap_or(0.0);
        let gap = target - (before + elapsed);
        let position = if gap > WIDEST_GAP || self.position.is_none() {
            target
        } else if gap < -WIDEST_GAP {
            before
        } else {
            before + elapsed * (1.0 + (gap / SLEW_TICKS).clamp(-MOST_SLEW, MOST_SLEW))
        };
        self.position = Some(position.min(limit.into()).max(before));
    }

    /// Goes by the packets that were slower than nine in ten.
    fn offset(&self) -> Option<f64> {
        let mut offsets: Vec<_> = self.samples.iter().map(|&(_, offset)| offset).collect();
        offsets.sort_by(f64::total_cmp);
        let tenth = offsets.len() / 10;
        match self.pace {
            Pace::Leading => Some(offsets.iter().nth_back(tenth)? + self.frame + SPARE_TICKS),
            Pace::Trailing => Some(offsets.get(tenth)? - TRAIL_TICKS),
        }
    }

    /// The number of ticks that the race should have made, once the clock runs.
    pub(super) fn due(&self) -> Option<u32> {
        self.position.map(|position| position as u32)
    }

    /// The share of the next tick that has passed.
    pub(super) fn blend(&self) -> f32 {
        // A clock that has run into its limit shows the last tick whole.
        self.position
            .map(f64::fract)
            .filter(|&share| share > 0.0)
            .unwrap_or(1.0) as f32
    }
}

pub(super) fn ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}
