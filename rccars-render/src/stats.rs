//! What drawing cost.

use std::fmt;
use std::time::Duration;

use rccars_fx::draw::Pass;

/// The work of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// False if the frame was dropped, because the window is hidden or is changing size.
    pub drawn: bool,
    /// Draw commands recorded.
    pub draw_calls: u32,
    /// Triangles in them.
    pub triangles: u64,
    /// The textures and meshes uploaded, and the pipelines built. Each may stall the frame, so a
    /// race preloads them all in its first.
    pub new_resources: u32,
    /// The time taken to turn the frame into commands, without submitting them or any waiting.
    pub recording: Duration,
}

/// A part of a frame that is timed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Section {
    /// Clearing.
    Prepare,
    /// What casts the sun's shadows.
    Shadows,
    /// What water reflects.
    Mirror,
    /// One layer of all views.
    Pass(Pass),
    /// Turning the depth buffer into metres.
    Depth,
    /// Ambient occlusion.
    Occlusion,
    /// The glow of bright light.
    Bloom,
    /// Depth of field.
    Focus,
    /// Tone mapping, and adding the bloom and the depth of field to the picture.
    ToneMap,
    /// The canvas with its insets, and scaling the world.
    Canvas,
    /// Resolving samples and copying to the window.
    Finish,
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Pass(pass) => format!("{pass:?}"),
            other => format!("{other:?}"),
        };
        f.pad(&name.to_lowercase())
    }
}

/// The cost of one [`Section`] of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SectionCost {
    /// Draw commands recorded.
    pub draw_calls: u32,
    /// Triangles in them.
    pub triangles: u64,
    /// The time taken to plan and record them.
    pub cpu: Duration,
    /// The time taken to run them, if the GPU has a clock.
    pub gpu: Option<Duration>,
}

/// The graphics memory that a renderer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Live buffers and images.
    pub allocations: usize,
    /// Their size.
    pub bytes: u64,
    /// The size of the blocks that they lie in.
    pub reserved_bytes: u64,
}
