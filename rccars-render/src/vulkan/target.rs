//! A render target: a colour image, a depth buffer or both, and a multisampled image if it is
//! anti-aliased.

use std::sync::Arc;

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use super::memory::ImageShape;
use super::render_pass::{Part, render_pass};
use super::{Device, Image, Owned};
use crate::error::Result;

/// What a pixel of a target holds. Every GPU can draw to all of these and sample them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TargetPixels {
    /// Never sRGB: the original blends stored values.
    Rgba,
    /// The same with blue first, as most windows want it.
    Bgra,
    /// Half floats, which may be brighter than white.
    Hdr,
    /// Two floats, which cannot be filtered or blended.
    Floats,
    /// A depth of 16 bits and no colour.
    Shadow,
}

/// What targets must agree on to share pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetFormat {
    pub(crate) pixels: TargetPixels,
    /// Whether there is a depth buffer beside the colour.
    pub(crate) has_depth: bool,
    /// One of the adapter's sample counts.
    pub(crate) samples: u32,
}

impl TargetFormat {
    /// One sample of these pixels and nothing else.
    pub(crate) fn plain(pixels: TargetPixels) -> Self {
        Self {
            pixels,
            has_depth: false,
            samples: 1,
        }
    }

    pub(super) fn colour_format(self) -> Option<vk::Format> {
        match self.pixels {
            TargetPixels::Rgba => Some(vk::Format::R8G8B8A8_UNORM),
            TargetPixels::Bgra => Some(vk::Format::B8G8R8A8_UNORM),
            TargetPixels::Hdr => Some(vk::Format::R16G16B16A16_SFLOAT),
            TargetPixels::Floats => Some(vk::Format::R32G32_SFLOAT),
            TargetPixels::Shadow => None,
        }
    }

    pub(super) fn depth_format(self, device: &Device) -> Option<vk::Format> {
        if self.pixels == TargetPixels::Shadow {
            return Some(vk::Format::D16_UNORM);
        }
        self.has_depth.then_some(device.adapter.depth_format)
    }

    pub(super) fn sample_flag(self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(self.samples)
    }
}

/// How a target's image is used once it has been drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextUse {
    Copy,
    Sample,
}

/// The description of a [`Target`].
#[derive(Clone, Copy)]
pub(crate) struct TargetInfo {
    pub(crate) name: &'static str,
    pub(crate) size: [u32; 2],
    pub(crate) format: TargetFormat,
    pub(crate) next: NextUse,
    /// Whether it is drawn in two [parts](Part), with its depth sampled in between.
    pub(crate) is_split: bool,
}

/// What begins a render pass. It obeys the frame rule.
#[derive(Clone, Copy)]
pub(crate) struct PassStart {
    pub(super) render_pass: vk::RenderPass,
    pub(super) framebuffer: vk::Framebuffer,
    pub(super) size: [u32; 2],
    /// What the colour is cleared to, if there is any.
    pub(super) colour: Option<[f32; 3]>,
}

pub(crate) struct Target {
    framebuffer: Owned<vk::Framebuffer>,
    /// One render pass, or two if the target is split.
    render_passes: Vec<Owned<vk::RenderPass>>,
    picture: Option<Image>,
    depth: Option<Arc<Image>>,
    _samples: Option<Image>,
    size: [u32; 2],
    format: TargetFormat,
}

impl Target {
    pub(crate) fn new(device: &Arc<Device>, info: TargetInfo) -> Result<Self> {
        Self::with_depth(device, info, None)
    }

    /// A target that is drawn after `earlier` is finished, and so can use the same depth buffer if that
    /// has the right size and samples.
    pub(crate) fn after(device: &Arc<Device>, info: TargetInfo, earlier: &Self) -> Result<Self> {
        let fits = earlier.size == info.size && earlier.format.samples == info.format.samples;
        Self::with_depth(device, info, earlier.depth.clone().filter(|_| fits))
    }

    fn with_depth(
        device: &Arc<Device>,
        info: TargetInfo,
        shared_depth: Option<Arc<Image>>,
    ) -> Result<Self> {
        let TargetInfo { size, format, .. } = info;
        let image = |name, format: Option<vk::Format>, samples, usage| {
            let shape = format.map(|format| ImageShape {
                size,
                format,
                levels: 1,
                samples,
                usage,
            });
            shape
                .map(|shape| Image::new(device, name, &shape))
                .transpose()
        };
        let (usage, layout) = match info.next {
            NextUse::Copy => (Usage::TRANSFER_SRC, Layout::TRANSFER_SRC_OPTIMAL),
            NextUse::Sample => (Usage::SAMPLED, Layout::SHADER_READ_ONLY_OPTIMAL),
        };
        let colour = format.colour_format();
        let picture = image(
            info.name,
            colour,
            vk::SampleCountFlags::TYPE_1,
            Usage::COLOR_ATTACHMENT | usage,
        )?;
        let mut depth_usage = Usage::DEPTH_STENCIL_ATTACHMENT;
        if info.is_split || colour.is_none() {
            depth_usage |= Usage::SAMPLED;
        }
        let depth_name = colour.map_or(info.name, |_| "the depth buffer");
        let depth = match shared_depth {
            Some(depth) => Some(depth),
            None => image(
                depth_name,
                format.depth_format(device),
                format.sample_flag(),
                depth_usage,
            )?
            .map(Arc::new),
        };
        let samples = image(
            "anti-aliasing",
            colour.filter(|_| format.samples > 1),
            format.sample_flag(),
            Usage::COLOR_ATTACHMENT,
        )?;

        let parts: &[_] = if info.is_split {
            &[Part::First, Part::Rest]
        } else {
            &[Part::Whole]
        };
        let render_passes = parts
            .iter()
            .map(|&part| render_pass(device, format, part, layout))
            .collect::<Result<Vec<_>>>()?;
        let attachments = if samples.is_some() {
            [samples.as_ref(), depth.as_deref(), picture.as_ref()]
        } else {
            [picture.as_ref(), depth.as_deref(), None]
        };
        let views: Vec<_> = attachments.into_iter().flatten().map(Image::view).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(render_passes[0].raw())
            .attachments(&views)
            .width(size[0])
            .height(size[1])
            .layers(1);
        // SAFETY: the views match the render passes' attachments, in order.
        let framebuffer = unsafe { Owned::new(device, &info) }?;
        Ok(Self {
            framebuffer,
            render_passes,
            picture,
            depth,
            _samples: samples,
            size,
            format,
        })
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    pub(crate) fn format(&self) -> TargetFormat {
        self.format
    }

    /// What is drawn: the picture, or for shadows the depth.
    pub(crate) fn image(&self) -> &Image {
        self.picture
            .as_ref()
            .or(self.depth())
            .expect("every format has one of the two")
    }

    pub(crate) fn depth(&self) -> Option<&Image> {
        self.depth.as_deref()
    }

    /// Begins the target's first render pass, which clears it to `colour`.
    pub(crate) fn start(&self, colour: [f32; 3]) -> PassStart {
        PassStart {
            render_pass: self.render_pass(),
            framebuffer: self.framebuffer.raw(),
            size: self.size,
            colour: self.picture.as_ref().map(|_| colour),
        }
    }

    /// Begins the second render pass of a split target.
    pub(crate) fn resume(&self) -> PassStart {
        PassStart {
            render_pass: self.render_passes[1].raw(),
            ..self.start([0.0; 3])
        }
    }

    pub(super) fn render_pass(&self) -> vk::RenderPass {
        self.render_passes[0].raw()
    }
}
