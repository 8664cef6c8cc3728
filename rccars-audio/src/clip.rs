//! A sound effect in memory.

use std::fmt;

use rccars_formats::{Error, Result};

use crate::Frame;
use crate::decode::Stream;

/// The rate of every [`Clip`] and of all mixing, in Hz. It is that of the game's files, so they are
/// added up as they are and only their sum is resampled for the device.
pub const SAMPLE_RATE: u32 = 44_100;

/// The factor from a stored sample to a full scale of 1.
pub(crate) const SAMPLE_UNIT: f32 = 1.0 / 32_768.0;

/// A decoded sound: 16-bit mono or stereo at [`SAMPLE_RATE`].
#[derive(Clone)]
pub struct Clip {
    name: String,
    is_stereo: bool,
    /// The samples, with left and right interleaved if it is stereo.
    samples: Vec<i16>,
}

impl Clip {
    /// A longer file is cut to this many seconds.
    pub const MAX_SECONDS: u32 = 300;

    /// A clip of one channel, from samples whose full scale is 1.
    pub fn mono(name: impl Into<String>, samples: impl IntoIterator<Item = f32>) -> Self {
        Self {
            name: name.into(),
            is_stereo: false,
            samples: samples.into_iter().map(quantise).collect(),
        }
    }

    /// Decodes as much as it can of a WAV, MP3, Ogg Vorbis or FLAC file. If that is not all of it,
    /// the second value says why.
    ///
    /// # Errors
    /// If not one sample can be decoded.
    pub fn decode(name: impl Into<String>, file: Vec<u8>) -> Result<(Self, Option<Error>)> {
        let mut stream = Stream::open(file.into())?;
        let channels = stream.channels().min(2);
        let limit = (Self::MAX_SECONDS * SAMPLE_RATE) as usize * channels;
        let mut samples = Vec::new();
        while samples.len() <= limit
            && let Some(frames) = stream.next_frames()
        {
            if channels == 1 {
                samples.extend(frames.iter().map(|frame| quantise(frame[0])));
            } else {
                samples.extend(frames.as_flattened().iter().copied().map(quantise));
            }
        }
        let too_long = (samples.len() > limit)
            .then(|| Error::invalid(format_args!("longer than {} s", Self::MAX_SECONDS)));
        let damage = too_long.or(stream.finish()?);
        samples.truncate(limit);
        samples.shrink_to_fit();
        Ok((
            Self {
                name: name.into(),
                is_stereo: channels == 2,
                samples,
            },
            damage,
        ))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether left and right differ.
    pub fn is_stereo(&self) -> bool {
        self.is_stereo
    }

    /// Its length in samples of one channel.
    pub fn frames(&self) -> usize {
        if self.is_stereo {
            self.samples.len() / 2
        } else {
            self.samples.len()
        }
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(SAMPLE_RATE)
    }

    /// Left and right at one moment, with a full scale of 1; silence past the end.
    pub fn frame(&self, index: usize) -> Frame {
        let first = index.saturating_mul(1 + usize::from(self.is_stereo));
        [first, first.saturating_add(self.is_stereo.into())].map(|at| {
            self.samples
                .get(at)
                .map_or(0.0, |&sample| f32::from(sample) * SAMPLE_UNIT)
        })
    }

    pub(crate) fn samples(&self) -> &[i16] {
        &self.samples
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({}, {:.3} s)", self.name, self.seconds())
    }
}

fn quantise(sample: f32) -> i16 {
    (sample / SAMPLE_UNIT + 0.5_f32.copysign(sample)) as i16
}
