//! Playing a model's sequences.

use std::hash::{Hash, Hasher};

use crate::world::load::Casting;

/// One of a model's sequences. If the model lacks it, it is the saved pose and takes no time.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(super) struct Act {
    clip: Option<usize>,
    duration: f32,
    loops: bool,
}

impl Act {
    pub(super) fn looping(casting: &mut Casting, name: &str) -> Self {
        Self {
            loops: true,
            ..Self::once(casting, name)
        }
    }

    pub(super) fn once(casting: &mut Casting, name: &str) -> Self {
        let skeleton = casting.object.skeleton();
        let clip = skeleton.clip(name);
        let duration = clip.map_or(0.0, |clip| skeleton.clips()[clip].duration());
        if clip.is_none() {
            let model = casting.object.model_name().to_owned();
            casting.warn(format_args!(
                "the model `{model}` has no sequence `{name}`; doing without"
            ));
        }
        Self {
            clip,
            duration,
            loops: false,
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.duration > 0.0
    }
}

/// How far a sequence has come.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(in crate::world) struct Playback {
    act: Act,
    time: f32,
    /// What the latest tick added to `time`.
    step: f32,
}

impl Playback {
    /// Begins `act`, even if it is playing.
    pub(super) fn start(&mut self, act: Act) {
        *self = Self {
            act,
            ..Self::default()
        };
    }

    /// Moves `act` on by `seconds`, which may be negative, or begins it if another is playing.
    pub(super) fn play(&mut self, act: Act, seconds: f32) {
        if !self.is_playing(act) {
            return self.start(act);
        }
        let time = self.limited(self.time + seconds);
        self.step = if act.loops { seconds } else { time - self.time };
        self.time = time;
    }

    pub(super) fn is_playing(&self, act: Act) -> bool {
        self.act == act
    }

    /// Whether a sequence that does not loop has reached its end.
    pub(super) fn is_over(&self) -> bool {
        self.time >= self.act.duration
    }

    pub(super) fn time(&self) -> f32 {
        self.time
    }

    pub(in crate::world) fn clip(&self) -> Option<usize> {
        self.act.clip
    }

    pub(in crate::world) fn time_at(&self, blend: f32) -> f32 {
        self.limited(self.time - self.step * (1.0 - blend))
    }

    fn limited(&self, time: f32) -> f32 {
        if self.act.loops && self.act.exists() {
            time.rem_euclid(self.act.duration)
        } else {
            time.clamp(0.0, self.act.duration)
        }
    }
}

impl Hash for Playback {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.act.clip, self.time.to_bits()).hash(state);
    }
}
