//! A guest's clock, which keeps a steady distance from the host's.

use std::collections::VecDeque;
use std::time::Duration;

use rccars_sim::TICKS_PER_SECOND;

/// Samples older than this are forgotten.
const SAMPLE_WINDOW: Duration = Duration::from_millis(1500);
/// The most samples that are kept.
const MAX_SAMPLES: usize = 128;
/// The clock closes a small gap to its target over about this many ticks.
const SLEW_TICKS: f64 = 20.0;
/// To do that, it runs fast or slow by at most this share.
const MAX_SLEW: f64 = 0.08;
/// Across a gap of more ticks than this, the clock jumps ahead or stands still.
const MAX_SLEWED_GAP: f64 = 12.0;
/// A player leads by this many extra ticks, so that pedals still arrive in time when one datagram
/// is lost.
const SPARE_TICKS: f64 = 1.0;
/// The longest time between updates that a player's lead makes up for, in ticks.
const MAX_FRAME_TICKS: f64 = 15.0;
/// A spectator stays this many ticks behind the latest frame, to ride out jitter.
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
    /// Newest first: the time of each sample, and the offset in ticks from this machine's time to
    /// the race's.
    samples: VecDeque<(Duration, f64)>,
    /// The race's time in ticks, once there has been a sample.
    position: Option<f64>,
    updated_at: Duration,
    /// The usual time between updates, in ticks.
    frame_ticks: f64,
}

impl Clock {
    pub(super) fn new(pace: Pace) -> Self {
        Self {
            pace,
            samples: VecDeque::new(),
            position: None,
            updated_at: Duration::ZERO,
            frame_ticks: 1.0,
        }
    }

    /// Records a measured `offset` in ticks from this machine's time to the race's.
    pub(super) fn sample(&mut self, now: Duration, offset: f64) {
        self.samples.truncate(MAX_SAMPLES - 1);
        self.samples
            .retain(|&(taken, _)| taken + SAMPLE_WINDOW > now);
        self.samples.push_front((now, offset));
    }

    /// Moves on to `now`, but not past the tick `limit`.
    pub(super) fn update(&mut self, now: Duration, limit: u32) {
        let elapsed = ticks(now.saturating_sub(self.updated_at));
        self.updated_at = now;
        self.frame_ticks += (elapsed.min(MAX_FRAME_TICKS) - self.frame_ticks) / 8.0;
        let Some(target) = self.offset().map(|offset| ticks(now) + offset) else {
            return;
        };
        let before = self.position.unwrap_or(0.0);
        let gap = target - (before + elapsed);
        let position = if gap > MAX_SLEWED_GAP || self.position.is_none() {
            target
        } else if gap < -MAX_SLEWED_GAP {
            before
        } else {
            before + elapsed * (1.0 + (gap / SLEW_TICKS).clamp(-MAX_SLEW, MAX_SLEW))
        };
        self.position = Some(position.min(limit.into()).max(before));
    }

    /// The offset to aim for. It allows for the delay of nine packets in ten, so that a few very
    /// slow ones do not move the clock.
    fn offset(&self) -> Option<f64> {
        let mut offsets: Vec<_> = self.samples.iter().map(|&(_, offset)| offset).collect();
        offsets.sort_by(f64::total_cmp);
        let tenth = offsets.len() / 10;
        match self.pace {
            Pace::Leading => Some(offsets.iter().nth_back(tenth)? + self.frame_ticks + SPARE_TICKS),
            Pace::Trailing => Some(offsets.get(tenth)? - TRAIL_TICKS),
        }
    }

    /// The number of ticks that the race should have made, once the clock runs.
    pub(super) fn due(&self) -> Option<u32> {
        self.position.map(|position| position as u32)
    }

    /// The share of the next tick that has passed.
    pub(super) fn blend(&self) -> f32 {
        match self.position.map(f64::fract) {
            Some(share) if share > 0.0 => share as f32,
            // A clock that has run into its limit shows the last tick whole.
            Some(_) | None => 1.0,
        }
    }
}

/// A duration in ticks.
pub(super) fn ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}
