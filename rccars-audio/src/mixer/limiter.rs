//! Keeping the mix within full scale without clipping it.

use super::bus::BLOCK;
use crate::Frame;

/// No sample comes out larger than this.
const CEILING: f32 = 0.98;
/// The time constant with which the gain comes back, in seconds.
const RELEASE: f32 = 0.15;

/// Holds one block back, so that the gain is already down when a peak arrives.
#[derive(Debug)]
pub(super) struct Limiter {
    held: [Frame; BLOCK],
    /// The most gain that `held` can take.
    held_limit: f32,
    gain: f32,
    /// The share of the way back to 1 that the gain goes in a block.
    recovery: f32,
}

impl Limiter {
    pub(super) fn new(rate: u32) -> Self {
        Self {
            held: [[0.0; 2]; BLOCK],
            held_limit: 1.0,
            gain: 1.0,
            recovery: (BLOCK as f32 / (RELEASE * rate as f32)).min(1.0),
        }
    }

    /// Takes `block`, and leaves the one before it in its place.
    pub(super) fn exchange(&mut self, block: &mut [Frame; BLOCK]) {
        let samples = block.as_flattened().iter();
        let peak = samples.fold(CEILING, |peak, sample| peak.max(sample.abs()));
        let limit = CEILING / peak;
        std::mem::swap(&mut self.held, block);
        // Both ends of the ramp are within the block's limit, so all of it is.
        let end = (self.gain + (1.0 - self.gain) * self.recovery)
            .min(self.held_limit)
            .min(limit);
        let step = (end - self.gain) / BLOCK as f32;
        for (at, frame) in block.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * (self.gain + step * at as f32));
        }
        self.gain = end;
        self.held_limit = limit;
    }
}
