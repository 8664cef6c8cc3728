//! The small nodes: volumes, instances, scripts and sounds.

use super::Vec3;

/// The data of an `EVOL` node, in world space however it is nested.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Volume {
    /// [`Self::PRISM`] in all known files. Other shapes are kept, and contain nothing.
    pub shape: u32,
    /// For a prism: least Y, greatest Y, then x and z of each corner.
    pub values: Vec<f32>,
}

impl Volume {
    /// The shape of an upright prism.
    pub const PRISM: u32 = 2;

    /// An upright prism from `bottom` to `top` over the polygon of (x, z) `corners`.
    pub fn prism(bottom: f32, top: f32, corners: &[[f32; 2]]) -> Self {
        Self {
            shape: Self::PRISM,
            values: [&[bottom, top], corners.as_flattened()].concat(),
        }
    }

    /// The least and greatest Y of a prism.
    pub fn heights(&self) -> Option<[f32; 2]> {
        self.pairs().first().copied()
    }

    /// The (x, z) corners of a prism, in either direction.
    pub fn corners(&self) -> &[[f32; 2]] {
        self.pairs().get(1..).unwrap_or_default()
    }

    /// Whether `point` is inside, by the even-odd rule.
    pub fn contains(&self, [x, y, z]: Vec3) -> bool {
        let [[bottom, top], corners @ ..] = self.pairs() else {
            return false;
        };
        if !(*bottom..=*top).contains(&y) {
            return false;
        }
        let mut is_inside = false;
        for (index, &[x0, z0]) in corners.iter().enumerate() {
            let &[x1, z1] = corners.get(index + 1).unwrap_or(&corners[0]);
            is_inside ^= (z0 > z) != (z1 > z) && x < x0 + (z - z0) / (z1 - z0) * (x1 - x0);
        }
        is_inside
    }

    fn pairs(&self) -> &[[f32; 2]] {
        if self.shape == Self::PRISM {
            self.values.as_chunks().0
        } else {
            &[]
        }
    }
}

/// The data of an `INST` node. Markers, volumes and scripts below it belong to it alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// The name of the model.
    pub model: String,
    /// The scene that holds the model, without `.sb`; empty to try all of [`Self::MODEL_SCENES`].
    pub scene: String,
    /// The word in chunk 0x300A, whose meaning is unknown: 3, or 2 on props that lie on their side.
    pub unknown: Option<u32>,
}

impl Instance {
    /// The scenes of `RCCarsDB` to search, in order, when an instance names none.
    pub const MODEL_SCENES: &[&str] = &["Car", "stone", "people", "AIChars", "Roadcar"];

    /// An instance of `model` from `scene`, which may be empty.
    pub fn new(model: impl Into<String>, scene: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            scene: scene.into(),
            unknown: Some(3),
        }
    }

    /// The names of the scenes in which to look for the model, in order.
    pub fn scenes(&self) -> Vec<&str> {
        if self.scene.is_empty() {
            Self::MODEL_SCENES.to_vec()
        } else {
            vec![&self.scene]
        }
    }
}

/// The data of a `SCRI` node.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// Settings (`Section Keys "Params"` ...) or a timeline (`1.0 Show3` ...). Each character
    /// stands for the byte of the same value.
    pub text: String,
}

/// The data of a `SNCH` node. The game addresses its sounds by their place among its children.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoundChannel {
    /// Distance in metres at which sounds are 20 dB down; 0 if they have no position.
    pub far: f32,
    /// Distance in metres within which sounds have their full volume.
    pub near: f32,
}

impl SoundChannel {
    /// A channel that fades between those distances; the default one has no position.
    pub const fn new(far: f32, near: f32) -> Self {
        Self { far, near }
    }
}

/// The data of a `SOND` node, whose name stands for the file `Sound/<name>.wav`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// Milliseconds to rise from -20 dB.
    pub fade_in_ms: u32,
    /// Milliseconds for which it fades on once replaced or stopped.
    pub tail_ms: u32,
}

impl Sound {
    /// In [`Node::flags`](super::Node::flags): repeats until stopped.
    pub const LOOP: u32 = 0x20;
    /// In [`Node::flags`](super::Node::flags): starts only if the channel is silent.
    pub const ONLY_IF_SILENT: u32 = 0x100;
    /// In [`Node::flags`](super::Node::flags): does not start again while it plays.
    pub const NO_RESTART: u32 = 0x400;
    /// In [`Node::flags`](super::Node::flags): waits for the channel's present sound to end.
    pub const QUEUE: u32 = 0x800;

    /// A sound with those fades.
    pub const fn new(fade_in_ms: u32, tail_ms: u32) -> Self {
        Self {
            fade_in_ms,
            tail_ms,
        }
    }
}
