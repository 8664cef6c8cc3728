//! Finding Microsoft ADPCM samples whose step size runs away, on which symphonia overflows.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_ADPCM_MS;

/// A channel's bytes at the start of a block: a predictor's number, the step size and two samples.
const PREAMBLE: usize = 7;
/// What a sample multiplies the step size by, in 256ths, by the sample's magnitude.
const GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
const LEAST_STEP: i32 = 16;

/// The layout of a file's blocks.
pub(super) struct Blocks {
    channels: usize,
    bytes: usize,
}

impl Blocks {
    /// `None` for any other encoding.
    pub(super) fn of(format: &AudioCodecParameters, channels: usize) -> Option<Self> {
        let frames = usize::try_from(format.frames_per_block?).ok()?;
        (format.codec == CODEC_ID_ADPCM_MS).then(|| Self {
            channels,
            bytes: PREAMBLE * channels + frames.saturating_sub(2) * channels / 2,
        })
    }

    /// Whether a step size in these blocks outgrows 32 bits, as none does for 16-bit sound.
    pub(super) fn overflows(&self, packet: &[u8]) -> bool {
        packet
            .chunks_exact(self.bytes)
            .any(|block| (0..self.channels).any(|channel| self.last_step(block, channel).is_none()))
    }

    fn last_step(&self, block: &[u8], channel: usize) -> Option<i32> {
        let at = self.channels + 2 * channel;
        let first = i32::from(i16::from_le_bytes([block[at], block[at + 1]]));
        block[PREAMBLE * self.channels..]
            .iter()
            .flat_map(|&byte| [byte, byte << 4].map(|high| high.cast_signed() >> 4))
            .skip(channel)
            .step_by(self.channels)
            .try_fold(first, |step, sample| {
                let grown = step.checked_mul(GROWTH[usize::from(sample.unsigned_abs())])?;
                Some((grown / 256).max(LEAST_STEP))
            })
    }
}
