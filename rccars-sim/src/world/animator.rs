//! Playing a model's sequences.

use super::spawn::Spawn;

/// One of a model's sequences. A sequence that the model lacks shows the saved pose and has no
/// duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(super) struct Animation {
    clip: Option<usize>,
    duration: f32,
    loops: bool,
}

impl Animation {
    pub(super) fn looping(spawn: &mut Spawn, name: &str) -> Self {
        Self {
            loops: true,
            ..Self::once(spawn, name)
        }
    }

    pub(super) fn once(spawn: &mut Spawn, name: &str) -> Self {
        let skeleton = spawn.object.skeleton();
        let clip = skeleton.clip(name);
        let duration = clip.map_or(0.0, |clip| skeleton.clips()[clip].duration());
        if clip.is_none() {
            let model = spawn.object.model_name().to_owned();
            spawn.warn(format_args!(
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

/// The sequence that is playing, and the time within it.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(super) struct Animator {
    animation: Animation,
    time: f32,
    /// What the latest tick added to `time`.
    step: f32,
}

impl Animator {
    /// Begins `animation`, even if it is playing.
    pub(super) fn start(&mut self, animation: Animation) {
        *self = Self {
            animation,
            ..Self::default()
        };
    }

    /// Moves `animation` on by `seconds`, which may be negative, or begins it if another is playing.
    pub(super) fn play(&mut self, animation: Animation, seconds: f32) {
        if !self.is_playing(animation) {
            self.start(animation);
            return;
        }
        let time = self.limited(self.time + seconds);
        self.step = if animation.loops {
            seconds
        } else {
            time - self.time
        };
        self.time = time;
    }

    pub(super) fn is_playing(&self, animation: Animation) -> bool {
        self.animation == animation
    }

    /// Whether a sequence that does not loop has reached its end.
    pub(super) fn is_over(&self) -> bool {
        self.time >= self.animation.duration
    }

    pub(super) fn time(&self) -> f32 {
        self.time
    }

    pub(super) fn clip(&self) -> Option<usize> {
        self.animation.clip
    }

    pub(super) fn time_at(&self, blend: f32) -> f32 {
        self.limited(self.time - self.step * (1.0 - blend))
    }

    fn limited(&self, time: f32) -> f32 {
        if self.animation.loops && self.animation.exists() {
            time.rem_euclid(self.animation.duration)
        } else {
            time.clamp(0.0, self.animation.duration)
        }
    }
}
