//! The handle through which the game controls a mixer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rtrb::Producer;

use crate::{Clip, Volumes};

/// The most voices that sound at once. Further ones wait for a place.
pub const MAX_VOICES: usize = 128;

/// No gain is more than this.
const MAX_GAIN: f32 = 16.0;
/// Pitch stays within three octaves.
const MAX_PITCH: f32 = 8.0;

/// Identifies one playback of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoiceId(u64);

impl VoiceId {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A clip that should be sounding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Voice {
    /// It stays the same for as long as this playback lasts.
    pub id: VoiceId,
    /// What it plays.
    pub clip: Arc<Clip>,
    /// Seconds into the clip. A mixer reads this only when the voice is new to it.
    pub position: f64,
    /// The factors for left and right.
    pub gains: [f32; 2],
    /// The speed of playing: 2 is an octave up.
    pub pitch: f32,
    /// Whether it starts over at its end.
    pub loops: bool,
    /// A voice for which it waits, to begin on the sample after that one's last.
    pub follows: Option<VoiceId>,
}

impl Voice {
    /// A new playing of `clip`: once, from its start and as it is.
    pub fn new(clip: Arc<Clip>) -> Self {
        Self {
            id: VoiceId::fresh(),
            clip,
            position: 0.0,
            gains: [1.0; 2],
            pitch: 1.0,
            loops: false,
            follows: None,
        }
    }
}

/// What may change while a voice plays. The numbers are within their limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Controls {
    pub(super) gains: [f32; 2],
    pub(super) pitch: f32,
    pub(super) loops: bool,
}

#[derive(Debug)]
pub(super) enum Command {
    Start(Voice, Controls),
    Adjust(VoiceId, Controls),
    Stop(VoiceId),
    MusicGain(f32),
}

/// Steers a [`Mixer`](super::Mixer), which may be on another thread. It never waits for it: what
/// does not fit into the queue between them is sent with the next call.
#[derive(Debug)]
pub struct Remote {
    commands: Producer<Command>,
    /// The voices and their controls, as they were last sent to the mixer.
    sent: Vec<(VoiceId, Controls)>,
    sent_music_gain: f32,
    /// Every clip that the mixer may hold. Keeping a reference here means that the audio thread
    /// never frees one.
    retained_clips: Vec<Arc<Clip>>,
}

impl Remote {
    pub(super) fn new(commands: Producer<Command>) -> Self {
        Self {
            commands,
            sent: Vec::new(),
            sent_music_gain: Volumes::FULL.music,
            retained_clips: Vec::new(),
        }
    }

    /// Makes `voices` all that sounds. New ones start at their position, known ones glide to their
    /// gains and pitch, and all others fade out; but a voice in its last 0.1 s is left to end.
    pub fn play<'a>(
        &mut self,
        voices: impl IntoIterator<Item = &'a Voice> + Clone,
        volumes: Volumes,
    ) {
        let audible = || {
            let controlled = voices
                .clone()
                .into_iter()
                .map(|voice| (voice, controls(voice, volumes.effects)));
            controlled.filter(|(_, controls)| controls.gains != [0.0; 2])
        };
        let mut send = |command| self.commands.push(command).is_ok();
        self.sent.retain(|&(id, _)| {
            audible().any(|(voice, _)| voice.id == id) || !send(Command::Stop(id))
        });
        for (voice, controls) in audible() {
            if let Some((_, sent)) = self.sent.iter_mut().find(|(id, _)| *id == voice.id) {
                if *sent != controls && send(Command::Adjust(voice.id, controls)) {
                    *sent = controls;
                }
            } else if self.sent.len() < MAX_VOICES && send(Command::Start(voice.clone(), controls))
            {
                self.sent.push((voice.id, controls));
                if !self
                    .retained_clips
                    .iter()
                    .any(|clip| Arc::ptr_eq(clip, &voice.clip))
                {
                    self.retained_clips.push(voice.clip.clone());
                }
            }
        }
        let music_gain = clamp_gain(volumes.music);
        if music_gain != self.sent_music_gain && send(Command::MusicGain(music_gain)) {
            self.sent_music_gain = music_gain;
        }
        self.retained_clips
            .retain(|clip| Arc::strong_count(clip) > 1);
    }
}

fn controls(voice: &Voice, volume: f32) -> Controls {
    Controls {
        gains: voice.gains.map(|gain| clamp_gain(gain * volume)),
        pitch: if voice.pitch.is_nan() {
            1.0
        } else {
            voice.pitch.clamp(MAX_PITCH.recip(), MAX_PITCH)
        },
        loops: voice.loops,
    }
}

fn clamp_gain(gain: f32) -> f32 {
    if gain > 0.0 { gain.min(MAX_GAIN) } else { 0.0 }
}
