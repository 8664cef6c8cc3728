//! Mono sound, and the few operations that all of the demo's is made with.

use std::f32::consts::{PI, TAU};

use crate::kit::Random;
use crate::kit::math::{fract, mix, power};

/// In Hz.
pub(super) const RATE: u32 = 44_100;
const STEP: f32 = 1.0 / RATE as f32;
/// Envelopes, pitches and filters are worked out once in this many samples.
const CONTROL_STEP: usize = 32;
/// A ringing mode is kept for this many of its time constants, down to -52 dB.
const RING_LENGTH: f32 = 6.0;

/// The number of samples in `seconds`.
pub(super) fn samples_in(seconds: f32) -> usize {
    (f64::from(seconds) * f64::from(RATE)).round() as usize
}

/// The sine of a number of turns, good to a thousandth and much quicker than the true one.
pub(super) fn sine(turns: f32) -> f32 {
    let x = 1.0 - 2.0 * fract(turns);
    let parabola = 4.0 * x * (1.0 - x.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// The frequency of a MIDI note number.
pub(super) fn hertz(note: i32) -> f32 {
    440.0 * libm::exp2f((note - 69) as f32 / 12.0)
}

/// What a filter lets through.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pass {
    Low,
    Band,
    High,
}

/// Samples at [`RATE`]. Closures are given the time in seconds.
#[derive(Clone, Debug, Default)]
pub(super) struct Wave(pub(super) Vec<f32>);

impl Wave {
    pub(super) fn silence(seconds: f32) -> Self {
        Self(vec![0.0; samples_in(seconds)])
    }

    pub(super) fn noise(seconds: f32, seed: u32) -> Self {
        let mut random = Random::new(seed);
        Self(
            (0..samples_in(seconds))
                .map(|_| random.spread(1.0))
                .collect(),
        )
    }

    /// Clicks at random, `rate` a second, most of them small.
    pub(super) fn crackle(seconds: f32, rate: f32, seed: u32) -> Self {
        let mut wave = Self::silence(seconds);
        let mut random = Random::new(seed);
        for _ in 0..(seconds * rate) as usize {
            let at = samples_in(random.range(0.0, seconds)).min(wave.0.len() - 1);
            wave.0[at] += random.mostly_small(0.15, 1.0) * random.pick(&[-1.0, 1.0]);
        }
        wave
    }

    /// `shape` is given the phase, from 0 to 1, and its step from one sample to the next.
    pub(super) fn oscillator(
        seconds: f32,
        hertz: impl Fn(f32) -> f32,
        mut shape: impl FnMut(f32, f32) -> f32,
    ) -> Self {
        let mut wave = Self::silence(seconds);
        let mut phase = 0.0_f64;
        for (time, part) in wave.parts() {
            let step = hertz(time) * STEP;
            for sample in part {
                *sample = shape(phase as f32, step);
                phase += f64::from(step);
                phase -= f64::from(u8::from(phase >= 1.0));
            }
        }
        wave
    }

    pub(super) fn sine(seconds: f32, hertz: impl Fn(f32) -> f32) -> Self {
        Self::oscillator(seconds, hertz, |phase, _| sine(phase))
    }

    /// A sawtooth whose edge is rounded over two samples, against aliasing.
    pub(super) fn saw(seconds: f32, hertz: impl Fn(f32) -> f32) -> Self {
        Self::oscillator(seconds, hertz, saw)
    }

    /// Something struck: each mode's frequency, time constant and gain.
    pub(super) fn ring(modes: &[(f32, f32, f32)]) -> Self {
        let mode = |&(hertz, time, gain): &(f32, f32, f32)| {
            (
                Self::sine(time * RING_LENGTH, |_| hertz).decaying(time),
                gain,
            )
        };
        modes
            .iter()
            .map(mode)
            .fold(Self::default(), |sum, (mode, gain)| {
                sum.with(0.0, &mode, gain)
            })
    }

    pub(super) fn seconds(&self) -> f32 {
        self.0.len() as f32 * STEP
    }

    /// Adds `other` from the time `at`, growing if need be.
    pub(super) fn add(&mut self, at: f32, other: &Self, gain: f32) {
        let start = samples_in(at);
        self.0.resize(self.0.len().max(start + other.0.len()), 0.0);
        for (sum, sample) in self.0[start..].iter_mut().zip(&other.0) {
            *sum += sample * gain;
        }
    }

    pub(super) fn with(mut self, at: f32, other: &Self, gain: f32) -> Self {
        self.add(at, other, gain);
        self
    }

    /// Adds `other` at `share` of this wave's loudness.
    pub(super) fn blend(self, other: Self, share: f32) -> Self {
        let gain = share * self.loudness() / other.loudness();
        self.with(0.0, &other, gain)
    }

    pub(super) fn shaped(mut self, gain: impl Fn(f32) -> f32) -> Self {
        let mut from = gain(0.0);
        for (time, part) in self.parts() {
            let to = gain(time + CONTROL_STEP as f32 * STEP);
            for (index, sample) in part.iter_mut().enumerate() {
                *sample *= mix(from, to, index as f32 / CONTROL_STEP as f32);
            }
            from = to;
        }
        self
    }

    /// Dying away with that time constant.
    pub(super) fn decaying(self, time: f32) -> Self {
        self.shaped(|now| libm::expf(-now / time))
    }

    /// Rising from silence over `attack` seconds, and falling to it over the last `release`.
    pub(super) fn faded(self, attack: f32, release: f32) -> Self {
        let end = self.seconds();
        self.shaped(|time| {
            (time / attack.max(STEP))
                .min((end - time) / release)
                .clamp(0.0, 1.0)
        })
    }

    pub(super) fn filtered(self, pass: Pass, hertz: f32, q: f32) -> Self {
        self.swept(pass, |_| hertz, q)
    }

    /// Through a state-variable filter of 12 dB an octave.
    pub(super) fn swept(mut self, pass: Pass, hertz: impl Fn(f32) -> f32, q: f32) -> Self {
        /// A tiny offset that keeps a decay from ending in denormal numbers, which are slow.
        const FLOOR: f32 = 1e-18;
        let damping = q.recip();
        let mut state = [0.0; 2];
        for (time, part) in self.parts() {
            let tuning = libm::tanf(PI * (hertz(time) * STEP).min(0.45));
            let scale = (1.0 + tuning * (tuning + damping)).recip();
            for sample in part {
                let high = (*sample + FLOOR - (damping + tuning) * state[0] - state[1]) * scale;
                let band = tuning * high + state[0];
                let low = tuning * band + state[1];
                state = [tuning * high + band + FLOOR, tuning * band + low];
                *sample = match pass {
                    Pass::Low => low,
                    Pass::Band => band * damping,
                    Pass::High => high,
                };
            }
        }
        self
    }

    /// Through resonances side by side: each one's frequency and gain.
    pub(super) fn resonating(&self, peaks: &[(f32, f32)], q: f32) -> Self {
        peaks.iter().fold(Self::default(), |sum, &(hertz, gain)| {
            sum.with(0.0, &self.clone().filtered(Pass::Band, hertz, q), gain)
        })
    }

    /// Softly clipped, after its peak has been raised to `drive`.
    pub(super) fn overdriven(self, drive: f32) -> Self {
        let mut wave = self.peaking_at(drive);
        for sample in &mut wave.0 {
            *sample /= (1.0 + *sample * *sample).sqrt();
        }
        wave
    }

    pub(super) fn peaking_at(mut self, level: f32) -> Self {
        let gain = level / self.peak();
        for sample in &mut self.0 {
            *sample *= gain;
        }
        self
    }

    pub(super) fn peak(&self) -> f32 {
        self.0
            .iter()
            .fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()))
    }

    /// Cut to `seconds`, with what came after faded into the start, so that it loops without a seam.
    pub(super) fn looped(mut self, seconds: f32) -> Self {
        let rest = self.0.split_off(samples_in(seconds));
        let start = &mut self.0[..rest.len()];
        // Tones add up in amplitude and noise in power; this keeps the level for both.
        let likeness =
            (dot(start, &rest) / (dot(start, start) * dot(&rest, &rest)).sqrt()).clamp(0.0, 1.0);
        for (index, (sample, later)) in start.iter_mut().zip(&rest).enumerate() {
            let new = 0.5 - 0.5 * libm::cosf(0.5 * TAU * index as f32 / rest.len() as f32);
            let old = 1.0 - new;
            *sample = (*sample * new + later * old)
                / (new * new + old * old + 2.0 * new * old * likeness).sqrt();
        }
        self
    }

    /// The root mean square.
    fn loudness(&self) -> f32 {
        (dot(&self.0, &self.0) / self.0.len() as f32).sqrt()
    }

    fn parts(&mut self) -> impl Iterator<Item = (f32, &mut [f32])> {
        self.0
            .chunks_mut(CONTROL_STEP)
            .enumerate()
            .map(|(index, part)| ((index * CONTROL_STEP) as f32 * STEP, part))
    }
}

/// See [`Wave::saw`].
pub(super) fn saw(phase: f32, step: f32) -> f32 {
    let rounding = |distance: f32| power((1.0 - distance / step).max(0.0), 2);
    2.0 * phase - 1.0 + rounding(phase) - rounding(1.0 - phase)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() + f32::MIN_POSITIVE.sqrt()
}
