//! WAV, MP3, Ogg Vorbis and FLAC files, decoded a packet at a time.

mod adpcm;
mod riff;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use rccars_formats::{Error, FileReader, Result};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::probe::{Hint, Probe};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::units::Duration;
use symphonia::default::formats::{FlacReader, MpaReader, OggReader, WavReader};
use symphonia::default::meta::Id3v2Reader;

use crate::resample::{RATES, Resampler};
use crate::{Frame, SAMPLE_RATE};

/// What a sound file holds, before any resampling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The number of channels. Only the first two are played.
    pub channels: usize,
    /// The sample rate, in Hz.
    pub rate: u32,
    /// The samples of one channel that could be decoded.
    pub frames: u64,
    /// Why there are no more, or some are missing.
    pub damage: Option<Error>,
}

impl Summary {
    /// Decodes a whole sound file, keeping none of it.
    ///
    /// # Errors
    /// If not one sample can be had from it.
    pub fn of(file: Vec<u8>) -> Result<Self> {
        let mut stream = Stream::open(file.into())?;
        while stream.decode_packet() {}
        Ok(Self {
            channels: stream.channels,
            rate: stream.rate,
            frames: stream.decoded,
            damage: stream.finish()?,
        })
    }

    /// The length in seconds.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }
}

/// A file as stereo frames at [`SAMPLE_RATE`]. Its content says what format it has.
pub(crate) struct Stream {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    adpcm: Option<adpcm::Blocks>,
    channels: usize,
    rate: u32,
    resampler: Resampler,
    /// The latest packet, interleaved.
    packet: Vec<f32>,
    frames: Vec<Frame>,
    decoded: u64,
    /// The samples of one channel that the header announces, and its padding after them.
    announced: Option<[u64; 2]>,
    has_ended: bool,
    /// The first thing that was wrong.
    damage: Option<Error>,
}

impl Stream {
    pub(crate) fn open(file: FileReader) -> Result<Self> {
        let unreadable = |cause: CodecError| {
            Error::invalid(format_args!(
                "not a WAV, MP3, Ogg Vorbis or FLAC file that can be played ({cause})"
            ))
        };
        let riff::Checked {
            file,
            is_wave,
            damage,
        } = riff::repair(file)?;
        // symphonia's probe skips leading rubbish. The WAV reader is registered only for a repaired
        // file, so that it never meets an unchecked header.
        let mut probe = Probe::new();
        if is_wave {
            probe.register_format::<WavReader<'_>>();
        } else {
            probe.register_format::<MpaReader<'_>>();
            probe.register_format::<OggReader<'_>>();
            probe.register_format::<FlacReader<'_>>();
            probe.register_metadata::<Id3v2Reader<'_>>();
        }
        let source =
            MediaSourceStream::new(Box::new(ReadOnlySource::new(file)), Default::default());
        let reader = catch_panic(|| {
            probe.probe(&Hint::new(), source, Default::default(), Default::default())
        })
        .map_err(unreadable)?;
        let track = reader.default_track(TrackType::Audio);
        let announced =
            track.and_then(|track| Some([track.num_frames?, track.padding.unwrap_or(0).into()]));
        let format = track
            .and_then(|track| track.codec_params.as_ref()?.audio())
            .ok_or_else(|| Error::invalid("the file holds no sound"))?;
        let (Some(rate), Some(channels @ 1..)) = (
            format.sample_rate.filter(|rate| RATES.contains(rate)),
            format.channels.as_ref().map(|channels| channels.count()),
        ) else {
            return Err(Error::invalid(
                "the file gives no usable sample rate or channels",
            ));
        };
        let codecs = symphonia::default::get_codecs();
        let decoder = catch_panic(|| codecs.make_audio_decoder(format, &Default::default()))
            .map_err(unreadable)?;
        Ok(Self {
            adpcm: adpcm::Blocks::of(format, channels),
            reader,
            decoder,
            channels,
            rate,
            resampler: Resampler::new(rate, SAMPLE_RATE),
            packet: Vec::new(),
            frames: Vec::new(),
            decoded: 0,
            announced,
            has_ended: false,
            damage,
        })
    }

    pub(crate) fn channels(&self) -> usize {
        self.channels
    }

    /// The next frames, of which there may be none. It is `None` at the end of the file.
    pub(crate) fn next_frames(&mut self) -> Option<&[Frame]> {
        if self.has_ended {
            return None;
        }
        if !self.decode_packet() {
            self.has_ended = true;
            self.packet.clear();
            self.packet
                .resize(self.resampler.delay() * self.channels, 0.0);
        }
        let right = usize::from(self.channels > 1);
        let sanitise = |sample: f32| {
            if sample.is_nan() {
                0.0
            } else {
                sample.clamp(-2.0, 2.0)
            }
        };
        let input = self
            .packet
            .chunks_exact(self.channels)
            .map(|frame| [sanitise(frame[0]), sanitise(frame[right])]);
        self.frames.clear();
        if self.rate == SAMPLE_RATE {
            self.frames.extend(input);
        } else {
            for frame in input {
                self.resampler.push(frame);
                self.frames
                    .extend(std::iter::from_fn(|| self.resampler.pop()));
            }
        }
        Some(&self.frames)
    }

    /// The first damage that was found, if any. It is an error if it has left nothing to play.
    pub(crate) fn finish(self) -> Result<Option<Error>> {
        if self.decoded > 0 {
            return Ok(self.damage);
        }
        Err(self
            .damage
            .unwrap_or_else(|| Error::invalid("the file holds no samples")))
    }

    /// Fills `packet`, skipping any that is damaged. False at the end.
    fn decode_packet(&mut self) -> bool {
        catch_panic(|| Ok(self.decode_next())).unwrap_or_else(|cause| {
            self.record_damage(cause);
            false
        })
    }

    fn decode_next(&mut self) -> bool {
        loop {
            let decoded = match self.reader.next_packet() {
                Ok(Some(mut packet)) => {
                    // In joined MP3 files the header covers only the first. The rest is no padding.
                    if let Some([length, padding]) = self.announced
                        && packet.pts.get() >= length.saturating_add(padding) as i64
                    {
                        packet.trim_end = Duration::ZERO;
                    }
                    match &self.adpcm {
                        Some(blocks) if blocks.overflows(&packet.data) => {
                            Err(CodecError::DecodeError("the ADPCM step size runs away"))
                        }
                        _ => self.decoder.decode(&packet),
                    }
                }
                Ok(None) => {
                    // Encoders miscount by a frame or two, so up to a second may be missing.
                    let reached = self.decoded + u64::from(self.rate);
                    if self.announced.is_some_and(|[length, _]| length > reached) {
                        self.record_damage("the file ends before the length in its header");
                    }
                    return false;
                }
                Err(cause) => {
                    self.record_damage(cause);
                    return false;
                }
            };
            match decoded {
                Ok(samples) if samples.num_planes() == self.channels => {
                    samples.copy_to_vec_interleaved(&mut self.packet);
                    self.decoded += samples.frames() as u64;
                    return true;
                }
                Ok(_) => self.record_damage("the number of channels changes"),
                Err(cause) => self.record_damage(cause),
            }
        }
    }

    /// Records damage at the present position, unless there was some earlier.
    fn record_damage(&mut self, cause: impl std::fmt::Display) {
        let seconds = self.decoded as f64 / f64::from(self.rate);
        self.damage.get_or_insert_with(|| {
            Error::invalid(format_args!("damaged after {seconds:.2} s ({cause})"))
        });
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread now would only make a sound file count as damaged. A panic hook
/// can ask this, so as not to report a crash.
pub fn is_panic_caught() -> bool {
    IS_CATCHING.get()
}

/// Turns a panic of symphonia into an error. Its Vorbis decoder overflows on some damaged codebooks.
fn catch_panic<T>(work: impl FnOnce() -> Result<T, CodecError>) -> Result<T, CodecError> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.unwrap_or(Err(CodecError::DecodeError("the decoder gave up")))
}
