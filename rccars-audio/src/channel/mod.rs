//! The game's channels: lists of sounds that play one at a time.

#[cfg(test)]
pub(crate) mod tests;

mod loader;

pub(crate) use loader::ChannelLoader;

use std::sync::Arc;

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, Sound, SoundChannel, Typed};
use rccars_physics::Vec3;
use rccars_sim::camera::Viewpoint;

use crate::level::{FADE_FLOOR, gain, spatial_gains};
use crate::{Bank, Clip, Voice, VoiceId};

/// One of a channel's sounds. Times are in seconds and levels in dB.
#[derive(Clone, Debug)]
struct ChannelSound {
    name: Arc<str>,
    clip: Option<Arc<Clip>>,
    flags: u32,
    table_level: f32,
    fade_in: f64,
    tail: f64,
    /// The level that the rules have set, on top of the table's.
    level: f32,
    /// Where in the clip it starts.
    offset: f64,
}

impl ChannelSound {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Its length in seconds. A sound without a file has none, and so ends at once.
    fn length(&self) -> f64 {
        self.clip.as_ref().map_or(0.0, |clip| clip.seconds())
    }
}

/// One playback of a sound. Times are in seconds.
#[derive(Clone, Copy, Debug)]
struct Playback {
    index: usize,
    voice: VoiceId,
    position: f64,
    age: f64,
    loops: bool,
    tail: Option<Tail>,
}

/// The fade-out of a sound that has been cut off, in seconds.
#[derive(Clone, Copy, Debug)]
struct Tail {
    length: f64,
    left: f64,
}

/// One owner's copy of a channel. The default one has no sounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Channel {
    name: Arc<str>,
    range: SoundChannel,
    entries: Vec<ChannelSound>,
    /// The position of the source. Without one, the channel is heard at full level whatever its
    /// range.
    pub(crate) source: Option<Vec3>,
    /// The level of the whole channel in dB, which adds to that of each sound.
    pub(crate) level: f32,
    current: Option<Playback>,
    pending: Option<Playback>,
    has_warned: bool,
}

impl Channel {
    /// Loads all of its sounds.
    pub(crate) fn load(
        channel: Typed<'_, SoundChannel>,
        bank: &Bank,
        warnings: &mut Warnings,
    ) -> Self {
        let entry = |sound: Typed<'_, Sound>| ChannelSound {
            name: sound.name().into(),
            clip: bank.clip(sound.name(), warnings),
            flags: sound.node.flags(),
            table_level: bank.level(sound.name()),
            fade_in: f64::from(sound.fade_in_ms) / 1000.0,
            tail: f64::from(sound.tail_ms) / 1000.0,
            level: 0.0,
            offset: 0.0,
        };
        Self {
            name: channel.name().into(),
            range: *channel.data,
            entries: channel.node.all().map(entry).collect(),
            ..Self::default()
        }
    }

    /// The first channel inside a model, whatever its name; silent if there is none.
    pub(crate) fn of_model(model: &Node, bank: &Bank, warnings: &mut Warnings) -> Self {
        model
            .all()
            .next()
            .map(|channel| Self::load(channel, bank, warnings))
            .unwrap_or_default()
    }

    /// The index of the sound `name`, in any letter case.
    pub(crate) fn find(&mut self, name: &str) -> Option<usize> {
        let index = self.index_of(name);
        if index.is_none() {
            self.warn_of_missing(name);
        }
        index
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let mut entries = self.entries.iter();
        entries.position(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// The index of the current sound, even if that is in its tail.
    pub(crate) fn playing(&self) -> Option<usize> {
        self.current.map(|playback| playback.index)
    }

    /// Whether the sound `index` is playing or pending.
    pub(crate) fn is_playing_or_pending(&self, index: usize) -> bool {
        self.current
            .iter()
            .chain(&self.pending)
            .any(|playback| playback.index == index)
    }

    /// Multiplies the gain of every sound by `gain`, permanently.
    pub(crate) fn scale(&mut self, gain: f32) {
        for entry in &mut self.entries {
            entry.table_level += 20.0 * libm::log10f(gain);
        }
    }

    /// The seconds into the sound `index`, if that is playing.
    pub(crate) fn position_of(&self, index: usize) -> Option<f64> {
        self.current
            .filter(|playback| playback.index == index)
            .map(|playback| playback.position)
    }

    /// Sets a sound's level in dB, from now on.
    pub(crate) fn set_level(&mut self, index: usize, level: f32) {
        if let Some(entry) = self.entries.get_mut(index) {
            entry.level = level;
        }
    }

    /// Sets the seconds into a sound at which it starts.
    pub(crate) fn set_offset(&mut self, index: usize, seconds: f64) {
        if let Some(entry) = self.entries.get_mut(index) {
            entry.offset = seconds;
        }
    }

    /// Sets the seconds for which a sound plays on when it is cut off.
    pub(crate) fn set_tail(&mut self, index: usize, seconds: f64) {
        if let Some(entry) = self.entries.get_mut(index) {
            entry.tail = seconds;
        }
    }

    /// Asks for a sound. Its flags and the current sound's tail decide if and when it plays.
    pub(crate) fn request(&mut self, index: usize) {
        let Some(entry) = self.entries.get(index) else {
            return self.warn_of_missing(index);
        };
        if let Some(current) = &mut self.current {
            let is_running = current.index == index && current.tail.is_none();
            if entry.has(Sound::ONLY_IF_SILENT) || is_running && entry.has(Sound::NO_RESTART) {
                return;
            }
            if entry.has(Sound::QUEUE) {
                current.loops = false;
            } else {
                self.cut_off();
            }
        }
        if self.pending.is_none_or(|pending| pending.index != index) {
            self.pending = Some(Playback {
                index,
                voice: VoiceId::fresh(),
                position: 0.0,
                age: 0.0,
                loops: self.entries[index].has(Sound::LOOP),
                tail: None,
            });
        }
        if self.current.is_none() {
            self.start_pending();
        }
    }

    /// Keeps the first sound going, whatever its flags.
    pub(crate) fn sustain(&mut self) {
        if self.current.is_none() {
            self.request(0);
        }
    }

    /// Ends the current sound, through its tail if it has one, and forgets the pending one.
    pub(crate) fn stop(&mut self) {
        self.pending = None;
        self.cut_off();
    }

    /// Lets time pass.
    pub(crate) fn advance(&mut self, mut seconds: f64) {
        while let Some(playback) = &mut self.current {
            let length = self.entries[playback.index].length();
            let to_end = if playback.loops {
                f64::INFINITY
            } else {
                length - playback.position
            };
            let left = playback.tail.map_or(to_end, |tail| tail.left.min(to_end));
            if seconds < left {
                playback.position = (playback.position + seconds) % length;
                playback.age += seconds;
                if let Some(tail) = &mut playback.tail {
                    tail.left -= seconds;
                }
                return;
            }
            seconds -= left;
            self.start_pending();
        }
    }

    /// Adds what `listeners` hear of the channel. A sound that waits for the current one to play
    /// out is added too, so that the mixer can join them without a gap.
    pub(crate) fn add_voices(&self, listeners: &[Viewpoint], voices: &mut Vec<Voice>) {
        let Some(current) = self.current else { return };
        let sides = self.source.map_or([1.0; 2], |source| {
            spatial_gains(self.range, source, listeners)
        });
        if sides == [0.0; 2] {
            return;
        }
        voices.extend(self.voice(current, sides));
        if let Some(pending) = self.pending.filter(|_| current.tail.is_none()) {
            let position = self.entries[pending.index].offset;
            voices.extend(self.voice(pending, sides).map(|voice| Voice {
                position,
                follows: Some(current.voice),
                ..voice
            }));
        }
    }

    fn voice(&self, playback: Playback, sides: [f32; 2]) -> Option<Voice> {
        let entry = &self.entries[playback.index];
        let fade = if playback.age < entry.fade_in {
            1.0 - playback.age / entry.fade_in
        } else {
            0.0
        };
        let tail = playback
            .tail
            .map_or(0.0, |tail| 1.0 - tail.left / tail.length);
        let gain =
            gain(entry.table_level + entry.level + self.level + FADE_FLOOR * (fade + tail) as f32);
        Some(Voice {
            id: playback.voice,
            clip: entry.clip.clone()?,
            position: playback.position,
            gains: sides.map(|side| side * gain),
            pitch: 1.0,
            loops: playback.loops,
            follows: None,
        })
    }

    /// Ends the current sound, or starts its tail if it has one.
    fn cut_off(&mut self) {
        let Some(playback) = &mut self.current else {
            return;
        };
        let length = self.entries[playback.index].tail;
        if length <= 0.0 {
            self.current = None;
        } else if playback.tail.is_none() {
            playback.tail = Some(Tail {
                length,
                left: length,
            });
        }
    }

    /// Makes the pending sound the current one. It is dropped if its offset lies past its end.
    fn start_pending(&mut self) {
        self.current = self.pending.take().and_then(|playback| {
            let entry = &self.entries[playback.index];
            (entry.offset < entry.length()).then_some(Playback {
                position: entry.offset,
                ..playback
            })
        });
    }

    /// Warns, once for each channel, that a sound was asked for which the channel lacks.
    fn warn_of_missing(&mut self, sound: impl std::fmt::Display) {
        if !self.entries.is_empty() && !self.has_warned {
            self.has_warned = true;
            log::warn!(
                "the sound channel `{}` has no sound {sound}; it is silent",
                self.name
            );
        }
    }
}
