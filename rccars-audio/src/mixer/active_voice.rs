//! One voice inside the mixer.

use std::sync::Arc;

use super::bus::{BLOCK, Bus};
use super::remote::Controls;
use crate::clip::SAMPLE_UNIT;
use crate::{Clip, Frame, SAMPLE_RATE, Voice, VoiceId};

/// The blocks that a change of gain or pitch takes: a tick of the game, so that changes join up.
const GLIDE_BLOCKS: u32 = 12;
/// The blocks that stopping takes, and starting in the middle of a clip.
const FADE_BLOCKS: u32 = 6;
/// A voice with fewer frames left is allowed to end by itself when it is stopped. The game's clock
/// and the device's can differ by that much.
const LAST_FRAMES: f64 = 0.1 * SAMPLE_RATE as f64;
/// The frames at the end of a loop against whose steps its seam is judged.
const SEAM_CONTEXT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum VoiceState {
    /// It starts when this other voice ends.
    Waiting(VoiceId),
    /// Its first frame is still to come.
    Starting,
    Sounding,
    Stopping,
    /// It has no more frames from this one of the present block on.
    Ended(usize),
}

#[derive(Debug)]
pub(super) struct ActiveVoice {
    pub(super) id: VoiceId,
    pub(super) state: VoiceState,
    clip: Arc<Clip>,
    /// The position in the clip, in frames.
    position: f64,
    gains: [f32; 2],
    pitch: f32,
    target: Controls,
    blocks_to_target: u32,
}

impl ActiveVoice {
    pub(super) fn new(voice: Voice, controls: Controls) -> Self {
        let position = (voice.position * f64::from(SAMPLE_RATE)).round().max(0.0);
        Self {
            id: voice.id,
            state: match voice.follows {
                _ if position >= voice.clip.frames() as f64 => VoiceState::Ended(0),
                Some(leader) => VoiceState::Waiting(leader),
                None => VoiceState::Starting,
            },
            clip: voice.clip,
            position,
            gains: controls.gains,
            pitch: controls.pitch,
            target: controls,
            blocks_to_target: 0,
        }
    }

    pub(super) fn adjust(&mut self, controls: Controls) {
        self.target = controls;
        self.blocks_to_target = GLIDE_BLOCKS;
    }

    pub(super) fn stop(&mut self) {
        let is_ending =
            !self.target.loops && self.clip.frames() as f64 - self.position < LAST_FRAMES;
        match self.state {
            VoiceState::Starting | VoiceState::Sounding if is_ending => {}
            VoiceState::Waiting(_) | VoiceState::Starting => self.state = VoiceState::Ended(0),
            VoiceState::Sounding => {
                self.state = VoiceState::Stopping;
                self.target.gains = [0.0; 2];
                self.blocks_to_target = FADE_BLOCKS;
            }
            VoiceState::Stopping | VoiceState::Ended(_) => {}
        }
    }

    /// Adds the voice to the block, from the frame `at` on.
    pub(super) fn mix(&mut self, bus: &mut Bus, mut at: usize) {
        match self.state {
            VoiceState::Waiting(_) | VoiceState::Ended(_) => return,
            VoiceState::Starting => self.begin(bus, at),
            VoiceState::Sounding | VoiceState::Stopping => {}
        }
        let ramp = self.glide();
        let length = self.clip.frames() as f64;
        while at < BLOCK {
            at = if self.pitch == 1.0 && self.position.fract() == 0.0 {
                self.add_plain(bus, at, ramp)
            } else {
                self.add_pitched(bus, at, ramp)
            };
            if self.position < length {
                continue;
            }
            if !self.target.loops {
                bus.declick(at, ramp.apply(at, self.clip.frame(self.clip.frames() - 1)));
                self.state = VoiceState::Ended(at);
                return;
            }
            bus.declick(at, ramp.apply(at, seam_drop(&self.clip)));
            self.position %= length;
        }
        if self.state == VoiceState::Stopping && self.blocks_to_target == 0 {
            self.state = VoiceState::Ended(BLOCK);
        }
    }

    /// Starts the voice. From the start of its clip it keeps the clip's own attack, and from
    /// anywhere else it fades in.
    fn begin(&mut self, bus: &mut Bus, at: usize) {
        self.state = VoiceState::Sounding;
        self.gains = self.target.gains;
        self.pitch = self.target.pitch;
        if self.position == 0.0 {
            let first = self.clip.frame(0);
            bus.declick(at, [0, 1].map(|side| -first[side] * self.gains[side]));
        } else {
            self.gains = [0.0; 2];
            self.blocks_to_target = FADE_BLOCKS;
        }
    }

    /// Moves one block towards the target.
    fn glide(&mut self) -> Ramp {
        let from = self.gains;
        self.blocks_to_target = self.blocks_to_target.saturating_sub(1);
        let rest = self.blocks_to_target as f32 / (self.blocks_to_target + 1) as f32;
        let nearer = |now: f32, target: f32| target + (now - target) * rest;
        self.gains = [0, 1].map(|side| nearer(from[side], self.target.gains[side]));
        self.pitch = nearer(self.pitch, self.target.pitch);
        Ramp {
            from,
            step: [0, 1].map(|side| (self.gains[side] - from[side]) / BLOCK as f32),
        }
    }

    /// Adds samples as they are, to the end of the block or the clip. Returns the frame reached.
    fn add_plain(&mut self, bus: &mut Bus, at: usize, ramp: Ramp) -> usize {
        let first = self.position as usize;
        let count = (BLOCK - at).min(self.clip.frames() - first);
        let samples = self.clip.samples();
        for (side, out) in [&mut bus.left, &mut bus.right].into_iter().enumerate() {
            let from = ramp.from[side] * SAMPLE_UNIT;
            let step = ramp.step[side] * SAMPLE_UNIT;
            let out = out[at..at + count].iter_mut().zip(&FRAME_NUMBERS[at..]);
            let add = |((out, number), sample): ((&mut f32, &f32), &i16)| {
                *out += f32::from(*sample) * (from + step * number)
            };
            if self.clip.is_stereo() {
                out.zip(
                    samples.as_chunks::<2>().0[first..]
                        .iter()
                        .map(|pair| &pair[side]),
                )
                .for_each(add);
            } else {
                out.zip(&samples[first..]).for_each(add);
            }
        }
        self.position += count as f64;
        at + count
    }

    /// Like [`add_plain`](Self::add_plain) at any pitch, along a Catmull-Rom spline through the
    /// samples.
    fn add_pitched(&mut self, bus: &mut Bus, mut at: usize, ramp: Ramp) -> usize {
        let frames = self.clip.frames();
        // Nearly every block lies well inside a mono clip, where no tap needs any care.
        let reach = self.position + f64::from(self.pitch) * BLOCK as f64 + 3.0;
        if at == 0 && self.position >= 1.0 && reach < frames as f64 && !self.clip.is_stereo() {
            self.add_pitched_block(bus, ramp);
            return BLOCK;
        }
        while at < BLOCK && self.position < frames as f64 {
            let index = self.position as usize;
            let t = (self.position - index as f64) as f32;
            let taps = [0, 1, 2, 3].map(|tap| {
                self.clip.frame(match (index + tap).checked_sub(1) {
                    Some(near) if near < frames => near,
                    _ if self.target.loops => (index + tap + frames - 1) % frames,
                    _ => index,
                })
            });
            let frame = [0, 1].map(|side| spline(taps.map(|tap| tap[side]), t));
            bus.add(at, ramp.apply(at, frame));
            self.position += f64::from(self.pitch);
            at += 1;
        }
        at
    }

    /// Gathers the taps first, so that the arithmetic compiles to vector instructions.
    fn add_pitched_block(&mut self, bus: &mut Bus, ramp: Ramp) {
        /// A position in fixed point, with 32 bits of fraction.
        const ONE_FRAME: f64 = (1_u64 << 32) as f64;
        let samples = self.clip.samples();
        let [mut position, step] =
            [self.position, self.pitch.into()].map(|frames| (frames * ONE_FRAME) as u64);
        let mut taps = [[0_i16; BLOCK]; 4];
        let mut fractions = [0; BLOCK];
        for at in 0..BLOCK {
            let near = &samples[(position >> 32) as usize - 1..][..4];
            for (tap, &sample) in taps.iter_mut().zip(near) {
                tap[at] = sample;
            }
            fractions[at] = (position >> 16) as u16;
            position += step;
        }
        for at in 0..BLOCK {
            let t = f32::from(fractions[at]) / 65_536.0;
            // Spelt out: an array's `map` is not inlined here, and the loop then stays scalar.
            let tap = |number: usize| f32::from(taps[number][at]);
            let sample = spline([tap(0), tap(1), tap(2), tap(3)], t) * SAMPLE_UNIT;
            let gain = |side: usize| ramp.from[side] + ramp.step[side] * FRAME_NUMBERS[at];
            bus.left[at] += sample * gain(0);
            bus.right[at] += sample * gain(1);
        }
        self.position += f64::from(self.pitch) * BLOCK as f64;
    }
}

/// The Catmull-Rom spline through four samples, a share `t` of the way from the second to the third.
fn spline([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// The numbers 0, 1, 2 and so on. Loading them is quicker than converting an index to a float.
const FRAME_NUMBERS: [f32; BLOCK] = {
    let mut numbers = [0.0; BLOCK];
    let mut at = 0;
    while at < BLOCK {
        numbers[at] = at as f32;
        at += 1;
    }
    numbers
};

/// The gains across one block.
#[derive(Clone, Copy)]
struct Ramp {
    from: [f32; 2],
    step: [f32; 2],
}

impl Ramp {
    fn apply(self, at: usize, frame: Frame) -> Frame {
        [0, 1].map(|side| frame[side] * (self.from[side] + self.step[side] * at as f32))
    }
}

/// How far a badly cut loop falls at its seam; 0 where the step is like those before it.
fn seam_drop(clip: &Clip) -> Frame {
    let last = clip.frames() - 1;
    [0, 1].map(|side| {
        let drop = |from: usize, to: usize| clip.frame(from)[side] - clip.frame(to)[side];
        let usual = (last.saturating_sub(SEAM_CONTEXT)..last)
            .map(|at| drop(at, at + 1).abs())
            .fold(0.0, f32::max);
        let seam = drop(last, 0);
        if seam.abs() > 2.0 * usual { seam } else { 0.0 }
    })
}
