//! Adding voices and music up into samples.

mod active_voice;
mod bus;
mod feed;
mod limiter;
mod remote;

use rtrb::{Consumer, RingBuffer};

pub use feed::MusicFeed;
pub use remote::{MAX_VOICES, Remote, Voice, VoiceId};

use crate::resample::Resampler;
use crate::{Frame, SAMPLE_RATE};
use active_voice::{ActiveVoice, VoiceState};
use bus::{BLOCK, Bus};
use feed::MusicInput;
use limiter::Limiter;
use remote::Command;

/// Room for every voice to change on several ticks between two calls from the device.
const QUEUE_LENGTH: usize = 8 * MAX_VOICES;

/// Fills buffers with what its [`Remote`] asks for, at any rate and for any number of channels.
///
/// ```
/// use std::sync::Arc;
/// use rccars_audio::{Clip, Mixer, Voice, Volumes};
///
/// let (mut mixer, mut remote) = Mixer::new(48_000);
/// let beep = Clip::mono("beep", (0..4410).map(|n| 0.5 * (n as f32 * 0.1).sin()));
/// remote.play(&[Voice::new(Arc::new(beep))], Volumes::FULL);
/// let mut stereo = [0.0; 2 * 480];
/// mixer.fill(&mut stereo, 2);
/// assert!(stereo.iter().any(|&sample| sample > 0.49));
/// ```
#[derive(Debug)]
pub struct Mixer {
    commands: Consumer<Command>,
    /// It never grows past its first capacity, so that `fill` does not allocate.
    voices: Vec<ActiveVoice>,
    music: MusicInput,
    bus: Bus,
    bus_read: usize,
    resampler: Resampler,
    limiter: Limiter,
    ready: [Frame; BLOCK],
    ready_read: usize,
}

impl Mixer {
    /// A silent mixer for `rate` samples a second, held to 1 to 768 kHz.
    pub fn new(rate: u32) -> (Self, Remote) {
        let (producer, commands) = RingBuffer::new(QUEUE_LENGTH);
        let mixer = Self {
            commands,
            // Voices that are fading out no longer count against the limit.
            voices: Vec::with_capacity(2 * MAX_VOICES),
            music: MusicInput::new(),
            bus: Bus::SILENT,
            bus_read: BLOCK,
            resampler: Resampler::new(SAMPLE_RATE, rate),
            limiter: Limiter::new(rate),
            ready: [[0.0; 2]; BLOCK],
            ready_read: BLOCK,
        };
        (mixer, Remote::new(producer))
    }

    /// Returns a new queue for music, which replaces any earlier one.
    pub fn connect_music(&mut self) -> MusicFeed {
        self.music.connect()
    }

    /// Writes the next samples, interleaved and within ±1. One channel gets the mean of left and
    /// right; of more than two, the others are silent. It never locks, allocates or frees.
    pub fn fill(&mut self, samples: &mut [f32], channels: usize) {
        for _ in 0..self.commands.slots() {
            if let Ok(command) = self.commands.pop() {
                self.apply(command);
            }
        }
        for out in samples.chunks_mut(channels.max(1)) {
            let [left, right] = self.next_frame();
            match out {
                [first, second] => {
                    *first = left;
                    *second = right;
                }
                [first, second, others @ ..] => {
                    *first = left;
                    *second = right;
                    others.fill(0.0);
                }
                _ => out.fill(0.5 * (left + right)),
            }
        }
    }

    fn apply(&mut self, command: Command) {
        match command {
            Command::Start(voice, controls) => {
                // A voice that comes back while it is being left to end would be heard twice.
                if let Some(earlier) = self.find_live(voice.id) {
                    earlier.adjust(controls);
                } else if self.voices.len() < self.voices.capacity() {
                    self.voices.push(ActiveVoice::new(voice, controls));
                }
            }
            Command::Adjust(id, controls) => {
                if let Some(voice) = self.find_live(id) {
                    voice.adjust(controls);
                }
            }
            Command::Stop(id) => {
                if let Some(voice) = self.find_live(id) {
                    voice.stop();
                }
            }
            Command::MusicGain(gain) => self.music.target_gain = gain,
        }
    }

    /// The voice `id`, unless it is fading out or over.
    fn find_live(&mut self, id: VoiceId) -> Option<&mut ActiveVoice> {
        self.voices.iter_mut().find(|voice| {
            voice.id == id && !matches!(voice.state, VoiceState::Stopping | VoiceState::Ended(_))
        })
    }

    fn next_frame(&mut self) -> Frame {
        if self.ready_read == BLOCK {
            for at in 0..BLOCK {
                self.ready[at] = self.next_resampled();
            }
            self.limiter.exchange(&mut self.ready);
            self.ready_read = 0;
        }
        self.ready_read += 1;
        self.ready[self.ready_read - 1]
    }

    fn next_resampled(&mut self) -> Frame {
        loop {
            if let Some(frame) = self.resampler.pop() {
                return frame;
            }
            if self.bus_read == BLOCK {
                self.mix_block();
                self.bus_read = 0;
            }
            self.resampler
                .push([self.bus.left[self.bus_read], self.bus.right[self.bus_read]]);
            self.bus_read += 1;
        }
    }

    fn mix_block(&mut self) {
        self.bus.clear();
        self.music.mix(&mut self.bus);
        for voice in &mut self.voices {
            voice.mix(&mut self.bus, 0);
        }
        for index in 0..self.voices.len() {
            if let VoiceState::Waiting(leader) = self.voices[index].state
                && let Some(at) = self.end_of(leader)
            {
                self.voices[index].state = VoiceState::Starting;
                self.voices[index].mix(&mut self.bus, at);
            }
        }
        self.voices
            .retain(|voice| !matches!(voice.state, VoiceState::Ended(_)));
    }

    /// The frame of this block from which the voice `id` is over or fading out. It is `None` if the
    /// voice plays on.
    fn end_of(&self, id: VoiceId) -> Option<usize> {
        match self
            .voices
            .iter()
            .rfind(|voice| voice.id == id)
            .map(|voice| voice.state)
        {
            None | Some(VoiceState::Stopping) => Some(0),
            Some(VoiceState::Ended(at)) => Some(at),
            Some(VoiceState::Waiting(_) | VoiceState::Starting | VoiceState::Sounding) => None,
        }
    }
}
