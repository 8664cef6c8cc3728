//! Changing the sample rate of a stream with a windowed sinc.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use crate::Frame;

/// The rates that files and devices may have, in Hz.
pub(crate) const RATES: RangeInclusive<u32> = 1_000..=768_000;

/// The filter's length, in samples of the lower rate.
const TAPS: usize = 48;
/// The filter is tabled for this many places between two samples, and blended between them.
const PHASES: usize = 128;
/// The middle of the filter's slope, as a share of the lower rate.
const CUTOFF: f64 = 0.45;
/// Sums are kept apart in this many lanes, so that they compile to vector instructions.
const LANES: usize = 8;

/// Converts a stream a frame at a time, without allocating. Equal rates pass through untouched.
#[derive(Debug)]
pub(crate) struct Resampler {
    from: u32,
    to: u32,
    /// How far past the middle of `history` the next output lies. One input frame is `to` of these
    /// units.
    position: u32,
    taps: usize,
    /// The filter's weights: `PHASES + 1` rows of `taps` each.
    table: Vec<f32>,
    /// The last `taps` inputs of each side, stored twice so that they are always contiguous.
    history: [Vec<f32>; 2],
    oldest: usize,
}

impl Resampler {
    /// A converter between two rates in Hz, which are clamped to [`RATES`].
    pub(crate) fn new(from: u32, to: u32) -> Self {
        let [from, to] = [from, to].map(|rate| rate.clamp(*RATES.start(), *RATES.end()));
        let stretch = (f64::from(from) / f64::from(to)).max(1.0);
        let (taps, table) = if from == to {
            (1, Vec::new())
        } else {
            let taps = ((TAPS as f64 * stretch) as usize).next_multiple_of(LANES);
            (
                taps,
                (0..=PHASES)
                    .flat_map(|phase| row(taps, phase, CUTOFF / stretch))
                    .collect(),
            )
        };
        Self {
            from,
            to,
            // Reading ahead by half the filter puts the first output on the first input.
            position: to * (taps as u32 / 2 + 1),
            taps,
            table,
            history: [vec![0.0; 2 * taps], vec![0.0; 2 * taps]],
            oldest: 0,
        }
    }

    /// The inputs that must follow a stream's last before all of it has come out.
    pub(crate) fn delay(&self) -> usize {
        self.taps / 2
    }

    /// Takes an input. Call it only when [`pop`](Self::pop) has nothing.
    pub(crate) fn push(&mut self, frame: Frame) {
        for (history, sample) in self.history.iter_mut().zip(frame) {
            history[self.oldest] = sample;
            history[self.oldest + self.taps] = sample;
        }
        self.oldest = if self.oldest + 1 == self.taps {
            0
        } else {
            self.oldest + 1
        };
        self.position -= self.to;
    }

    /// The next output, unless it needs more input.
    pub(crate) fn pop(&mut self) -> Option<Frame> {
        if self.position >= self.to {
            return None;
        }
        let phase = self.position as f32 / self.to as f32 * PHASES as f32;
        self.position += self.from;
        let [left, right] = self
            .history
            .each_ref()
            .map(|side| &side[self.oldest..][..self.taps]);
        if self.table.is_empty() {
            return Some([left[0], right[0]]);
        }
        let row = (phase as usize).min(PHASES - 1);
        let share = phase - row as f32;
        let (before, after) = self.table[row * self.taps..][..2 * self.taps].split_at(self.taps);
        let [before, after, left, right] =
            [before, after, left, right].map(|all| all.as_chunks::<LANES>().0);
        let mut sums = [[0.0; LANES]; 2];
        for (((before, after), left), right) in before.iter().zip(after).zip(left).zip(right) {
            for lane in 0..LANES {
                let weight = before[lane] + (after[lane] - before[lane]) * share;
                sums[0][lane] += left[lane] * weight;
                sums[1][lane] += right[lane] * weight;
            }
        }
        Some(sums.map(|lanes| lanes.iter().sum()))
    }
}

/// The weights for an output `phase` past the middle: a sinc under a Blackman window, summing to 1.
fn row(taps: usize, phase: usize, cutoff: f64) -> Vec<f32> {
    let weight = |tap: usize| {
        let x = (tap + 1) as f64 - (taps / 2) as f64 - phase as f64 / PHASES as f64;
        let angle = 2.0 * PI * cutoff * x;
        let window_angle = 2.0 * PI * x / taps as f64;
        let sinc = if angle == 0.0 {
            1.0
        } else {
            libm::sin(angle) / angle
        };
        sinc * (0.42 + 0.5 * libm::cos(window_angle) + 0.08 * libm::cos(2.0 * window_angle))
    };
    let weights: Vec<_> = (0..taps).map(weight).collect();
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / sum) as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sine(hertz: f64, rate: u32, index: usize) -> f32 {
        (2.0 * PI * hertz * index as f64 / f64::from(rate)).sin() as f32
    }

    /// The largest difference between a resampled sine and the true one times `gain`.
    fn error(hertz: f64, from: u32, to: u32, gain: f32) -> f32 {
        let mut resampler = Resampler::new(from, to);
        let mut out = Vec::new();
        for index in 0..2000 {
            resampler.push([sine(hertz, from, index), 0.0]);
            out.extend(std::iter::from_fn(|| resampler.pop()));
        }
        assert!(out.len() > 300);
        assert!(out.iter().all(|frame| frame[1] == 0.0));
        let errors = out
            .iter()
            .enumerate()
            .map(|(index, frame)| (frame[0] - gain * sine(hertz, to, index)).abs());
        errors.skip(200).fold(0.0, f32::max)
    }

    #[test]
    fn tones_come_out_within_66_db_of_the_true_wave() {
        for (hertz, from, to) in [
            (440.0, 44_100, 48_000),
            (16_000.0, 44_100, 48_000),
            (9_000.0, 44_100, 192_000),
            (2_000.0, 44_100, 8_000),
            (3_000.0, 11_025, 44_100),
        ] {
            let error = error(hertz, from, to, 1.0);
            assert!(error < 5e-4, "{hertz} Hz from {from} to {to}: {error}");
        }
    }

    #[test]
    fn what_the_new_rate_cannot_hold_is_removed() {
        assert!(error(13_000.0, 44_100, 22_050, 0.0) < 5e-4);
    }

    #[test]
    fn equal_rates_change_nothing() {
        assert_eq!(error(21_000.0, 44_100, 44_100, 1.0), 0.0);
    }
}
