//! The queue that carries music from its decoder to the mixer.

use rtrb::{Consumer, Producer, RingBuffer};

use super::bus::{BLOCK, Bus, Declicker};
use crate::{Frame, SAMPLE_RATE, Volumes};

/// The length of the queue. Half a second bridges a stall of the decoding thread, and is also how
/// long a change of music takes to be heard.
const QUEUE_FRAMES: usize = SAMPLE_RATE as usize / 2;
/// The most that the gain changes in a frame: all the way in a quarter of a second.
const GAIN_STEP: f32 = 4.0 / SAMPLE_RATE as f32;

/// Where a [`Jukebox`](crate::Jukebox) puts the music for one mixer.
#[derive(Debug)]
pub struct MusicFeed {
    queue: Producer<Frame>,
    last: Frame,
    /// Whether the next frame does not continue `last`.
    is_cut: bool,
    declicker: Declicker,
}

impl MusicFeed {
    /// Queues as many of `frames` as fit, and says how many that was.
    pub(crate) fn push(&mut self, frames: &[Frame]) -> usize {
        let count = frames.len().min(self.queue.slots());
        for frame in &frames[..count] {
            if std::mem::take(&mut self.is_cut) {
                self.declicker = Declicker([0, 1].map(|side| self.last[side] - frame[side]));
            }
            let declicker = self.declicker.next();
            self.last = [frame[0] + declicker[0], frame[1] + declicker[1]];
            // This cannot fail: `count` frames fit, and nobody else fills the queue.
            let _ = self.queue.push(self.last);
        }
        count
    }

    /// Says that the next frame does not continue the last.
    pub(crate) fn cut(&mut self) {
        self.is_cut = true;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.queue.is_full()
    }
}

/// The mixer's end of the queue.
#[derive(Debug)]
pub(super) struct MusicInput {
    queue: Option<Consumer<Frame>>,
    pub(super) target_gain: f32,
    gain: f32,
    /// The latest frame as it was mixed, unless the queue ran dry.
    last: Option<Frame>,
}

impl MusicInput {
    pub(super) fn new() -> Self {
        Self {
            queue: None,
            target_gain: Volumes::FULL.music,
            gain: 0.0,
            last: None,
        }
    }

    pub(super) fn connect(&mut self) -> MusicFeed {
        let (producer, consumer) = RingBuffer::new(QUEUE_FRAMES);
        self.queue = Some(consumer);
        MusicFeed {
            queue: producer,
            last: [0.0; 2],
            is_cut: false,
            declicker: Declicker::default(),
        }
    }

    pub(super) fn mix(&mut self, bus: &mut Bus) {
        let Some(queue) = self
            .queue
            .as_mut()
            .filter(|_| self.gain > 0.0 || self.target_gain > 0.0)
        else {
            return;
        };
        for at in 0..BLOCK {
            let Ok(frame) = queue.pop() else {
                bus.declick(at, self.last.take().unwrap_or_default());
                return;
            };
            self.gain = self
                .target_gain
                .clamp(self.gain - GAIN_STEP, self.gain + GAIN_STEP);
            let frame = frame.map(|sample| sample * self.gain);
            if self.last.replace(frame).is_none() {
                bus.declick(at, frame.map(|sample| -sample));
            }
            bus.add(at, frame);
        }
    }
}
