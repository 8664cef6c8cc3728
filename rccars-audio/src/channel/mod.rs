//! The game's channels: lists of sounds that play one at a time.

#[cfg(test)]
pub(crate) mod tests;

mod rack;

pub(crate) use rack::Rack;

use std::sync::Arc;

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, Sound, SoundChannel, Typed};
use rccars_physics::Vec3;
use rccars_sim::camera::Viewpoint;

use crate::level::{FAINT, gain, placed};
use crate::{Bank, Clip, Voice, VoiceId};

/// One of a channel's sounds. Times are in seconds and levels in dB.
#[derive(Clone, Debug)]
struct Entry {
    name: Arc<str>,
    clip: Option<Arc<Clip>>,
    flags: u32,
    table_level: f32,
    fade_in: f64,
    tail: f64,
    /// These two are set by the rules that play it.
    level: f32,
    offset: f64,
}

impl Entry {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// A sound without a file has none, and so is over at once.
    fn length(&self) -> f64 {
        self.clip.as_ref().map_or(0.0, |clip| clip.seconds())
    }
}

/// One playing of an entry.
#[derive(Clone, Copy, Debug)]
struct Turn {
    index: usize,
    voice: VoiceId,
    position: f64,
    age: f64,
    loops: bool,
    tail: Option<Tail>,
}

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
    entries: Vec<Entry>,
    /// Where it sounds from. Without a place it is heard as it is, whatever its range.
    pub(crate) source: Option<Vec3>,
    /// On top of each sound's own, in dB.
    pub(crate) level: f32,
    current: Option<Turn>,
    pending: Option<Turn>,
    has_reported_a_gap: bool,
}

impl Channel {
    /// Loads all of its sounds.
    pub(crate) fn load(
        channel: Typed<'_, SoundChannel>,
        bank: &Bank,
        warnings: &mut Warnings,
    ) -> Self {
        let entry = |sound: Typed<'_, Sound>| Entry {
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
            self.report_gap(name);
        }
        index
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let mut entries = self.entries.iter();
        entries.position(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// The index of the current sound, even if that is in its tail.
    pub(crate) fn playing(&self) -> Option<usize> {
        self.current.map(|turn| turn.index)
    }

    /// Whether the sound `index` is playing or pending.
    pub(crate) fn has_in_hand(&self, index: usize) -> bool {
        self.current
            .iter()
            .chain(&self.pending)
            .any(|turn| turn.index == index)
    }

    /// Multiplies the gain of every sound, for good.
    pub(crate) fn scale(&mut self, gain: f32) {
        self.entries
            .iter_mut()
            .for_each(|entry| entry.table_level += 20.0 * libm::log10f(gain));
    }

    /// The seconds into the sound `index`, if that is playing.
    pub(crate) fn position_of(&self, index: usize) -> Option<f64> {
        self.current
            .filter(|turn| turn.index == index)
            .map(|turn| turn.position)
    }

    /// Sets a sound's level in dB, from now on.
    pub(crate) fn set_level(&mut self, index: usize, level: f32) {
        self.entries
            .get_mut(index)
            .into_iter()
            .for_each(|entry| entry.level = level);
    }

    /// Sets the seconds into a sound at which it starts.
    pub(crate) fn set_offset(&mut self, index: usize, seconds: f64) {
        self.entries
            .get_mut(index)
            .into_iter()
            .for_each(|entry| entry.offset = seconds);
    }

    /// Sets the seconds for which a sound plays on when it is cut off.
    pub(crate) fn set_tail(&mut self, index: usize, seconds: f64) {
        self.entries
            .get_mut(index)
            .into_iter()
            .for_each(|entry| entry.tail = seconds);
    }

    /// Asks for a sound. Its flags and the current sound's tail decide if and when it plays.
    pub(crate) fn request(&mut self, index: usize) {
        let Some(entry) = self.entries.get(index) else {
            return self.report_gap(index);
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
            self.pending = Some(Turn {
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
        while let Some(turn) = &mut self.current {
            let length = self.entries[turn.index].length();
            let to_end = if turn.loops {
                f64::INFINITY
            } else {
                length - turn.position
            };
            let left = turn.tail.map_or(to_end, |tail| tail.left.min(to_end));
            if seconds < left {
                turn.position = (turn.position + seconds) % length;
                turn.age += seconds;
                turn.tail.iter_mut().for_each(|tail| tail.left -= seconds);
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
        let sides = self
            .source
            .map_or([1.0; 2], |source| placed(self.range, source, listeners));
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

    fn voice(&self, turn: Turn, sides: [f32; 2]) -> Option<Voice> {
        let entry = &self.entries[turn.index];
        let fade = if turn.age < entry.fade_in {
            1.0 - turn.age / entry.fade_in
        } else {
            0.0
        };
        let tail = turn.tail.map_or(0.0, |tail| 1.0 - tail.left / tail.length);
        let gain =
            gain(entry.table_level + entry.level + self.level + FAINT * (fade + tail) as f32);
        Some(Voice {
            id: turn.voice,
            clip: entry.clip.clone()?,
            position: turn.position,
            gains: sides.map(|side| side * gain),
            pitch: 1.0,
            loops: turn.loops,
            follows: None,
        })
    }

    fn cut_off(&mut self) {
        let Some(turn) = &mut self.current else {
            return;
        };
        match self.entries[turn.index].tail {
            length if length > 0.0 => {
                _ = turn.tail.get_or_insert(Tail {
                    length,
                    left: length,
                })
            }
            _ => self.current = None,
        }
    }

    fn start_pending(&mut self) {
        self.current = self.pending.take().and_then(|turn| {
            let entry = &self.entries[turn.index];
            (entry.offset < entry.length()).then_some(Turn {
                position: entry.offset,
                ..turn
            })
        });
    }

    fn report_gap(&mut self, sound: impl std::fmt::Display) {
        if !self.entries.is_empty() && !std::mem::replace(&mut self.has_reported_a_gap, true) {
            log::warn!(
                "the sound channel `{}` has no sound {sound}; it is silent",
                self.name
            );
        }
    }
}
