//! The images that a frame is drawn to.

use std::sync::Arc;

use crate::error::Result;
use crate::vulkan::{
    Bindings, DescriptorSet, Device, NextUse, Sampling, TEXTURE_SLOTS, Target, TargetFormat,
};

/// All that the targets depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetShape {
    pub(crate) size: [u32; 2],
    pub(crate) format: TargetFormat,
    pub(crate) render_scale: f32,
}

/// The world at another resolution than the picture's, and the set that reads it.
pub(crate) struct ScaledWorld {
    pub(crate) set: DescriptorSet,
    pub(crate) target: Target,
}

pub(crate) struct Targets {
    pub(crate) shape: TargetShape,
    pub(crate) picture: Target,
    pub(crate) scaled: Option<ScaledWorld>,
    /// Whether the picture holds a frame.
    pub(crate) is_drawn: bool,
}

impl Targets {
    pub(crate) fn new(
        device: &Arc<Device>,
        bindings: &mut Bindings,
        shape: TargetShape,
    ) -> Result<Self> {
        let picture = Target::new(device, shape.size, shape.format, NextUse::Copy)?;
        let scale = |side: u32| {
            ((side as f32 * shape.render_scale).round() as u32)
                .clamp(1, device.adapter.longest_side())
        };
        let world_size = shape.size.map(scale);
        let scaled = if world_size == shape.size {
            None
        } else {
            let target = Target::new(device, world_size, shape.format, NextUse::Sample)?;
            let slot = (
                target.image().view(),
                Sampling {
                    clamp: [true; 2],
                    slanted: false,
                },
            );
            Some(ScaledWorld {
                set: bindings.texture_set([slot; TEXTURE_SLOTS])?,
                target,
            })
        };
        Ok(Self {
            shape,
            picture,
            scaled,
            is_drawn: false,
        })
    }

    /// Where the views of the world go.
    pub(crate) fn world(&self) -> &Target {
        self.scaled
            .as_ref()
            .map_or(&self.picture, |scaled| &scaled.target)
    }
}
