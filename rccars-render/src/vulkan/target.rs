//! Something to draw to: a picture, a depth buffer, and samples if it is anti-aliased.

use std::sync::Arc;

use ash::vk::{
    self, AccessFlags as Access, ImageLayout as Layout, ImageUsageFlags as Usage,
    PipelineStageFlags as Stage,
};

use super::memory::ImageShape;
use super::{Device, Image, Owned};
use crate::error::Result;

/// What targets must agree on to share pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TargetFormat {
    /// Whether the bytes are blue, green, red, alpha, as most windows want them.
    pub(crate) blue_first: bool,
    /// One of the adapter's sample counts.
    pub(crate) samples: u32,
}

impl TargetFormat {
    /// Never sRGB: the original blends stored values.
    fn colour(self) -> vk::Format {
        if self.blue_first {
            vk::Format::B8G8R8A8_UNORM
        } else {
            vk::Format::R8G8B8A8_UNORM
        }
    }

    pub(super) fn sample_flag(self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(self.samples)
    }
}

/// What becomes of a finished picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NextUse {
    Copy,
    Sample,
}

pub(crate) struct Target {
    framebuffer: Owned<vk::Framebuffer>,
    render_pass: Owned<vk::RenderPass>,
    picture: Image,
    _depth: Image,
    _samples: Option<Image>,
    size: [u32; 2],
    format: TargetFormat,
}

impl Target {
    pub(crate) fn new(
        device: &Arc<Device>,
        size: [u32; 2],
        format: TargetFormat,
        next: NextUse,
    ) -> Result<Self> {
        let image = |name, format, samples, usage| {
            Image::new(
                device,
                name,
                &ImageShape {
                    size,
                    format,
                    levels: 1,
                    samples,
                    usage,
                },
            )
        };
        let (usage, layout) = match next {
            NextUse::Copy => (Usage::TRANSFER_SRC, Layout::TRANSFER_SRC_OPTIMAL),
            NextUse::Sample => (Usage::SAMPLED, Layout::SHADER_READ_ONLY_OPTIMAL),
        };
        let (one, many) = (vk::SampleCountFlags::TYPE_1, format.sample_flag());
        let picture = image(
            "the picture",
            format.colour(),
            one,
            Usage::COLOR_ATTACHMENT | usage,
        )?;
        let depth = image(
            "the depth buffer",
            device.adapter.depth_format,
            many,
            Usage::DEPTH_STENCIL_ATTACHMENT,
        )?;
        let samples = (many != one)
            .then(|| {
                image(
                    "anti-aliasing",
                    format.colour(),
                    many,
                    Usage::COLOR_ATTACHMENT,
                )
            })
            .transpose()?;

        let render_pass = render_pass(device, format, layout)?;
        let views = match &samples {
            Some(samples) => vec![samples.view(), depth.view(), picture.view()],
            None => vec![picture.view(), depth.view()],
        };
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(render_pass.raw())
            .attachments(&views)
            .width(size[0])
            .height(size[1])
            .layers(1);
        // SAFETY: the views match the render pass's attachments, in order.
        let framebuffer = unsafe { Owned::new(device, &info) }?;
        Ok(Self {
            framebuffer,
            render_pass,
            picture,
            _depth: depth,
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

    pub(crate) fn image(&self) -> &Image {
        &self.picture
    }

    pub(super) fn render_pass(&self) -> vk::RenderPass {
        self.render_pass.raw()
    }

    pub(super) fn framebuffer(&self) -> vk::Framebuffer {
        self.framebuffer.raw()
    }
}

/// Attachment 0 is drawn to and 1 is depth. With several samples, 0 is resolved into 2.
fn render_pass(
    device: &Arc<Device>,
    format: TargetFormat,
    final_layout: Layout,
) -> Result<Owned<vk::RenderPass>> {
    let scratch = |image_format, layout| {
        vk::AttachmentDescription::default()
            .format(image_format)
            .samples(format.sample_flag())
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .store_op(vk::AttachmentStoreOp::DONT_CARE)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
            .final_layout(layout)
    };
    let colour = scratch(format.colour(), Layout::COLOR_ATTACHMENT_OPTIMAL);
    let depth = scratch(
        device.adapter.depth_format,
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    let kept = colour
        .store_op(vk::AttachmentStoreOp::STORE)
        .final_layout(final_layout);

    let reference = |attachment, layout| vk::AttachmentReference { attachment, layout };
    let drawn = [reference(0, Layout::COLOR_ATTACHMENT_OPTIMAL)];
    let tested = reference(1, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    let resolved = [reference(2, Layout::COLOR_ATTACHMENT_OPTIMAL)];
    let subpass = vk::SubpassDescription::default()
        .color_attachments(&drawn)
        .depth_stencil_attachment(&tested);
    let (attachments, subpasses) = if format.samples > 1 {
        let resolve = kept
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::DONT_CARE);
        (
            vec![colour, depth, resolve],
            [subpass.resolve_attachments(&resolved)],
        )
    } else {
        (vec![kept, depth], [subpass])
    };

    let dependencies = dependencies();
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: the references name the attachments above.
    unsafe { Owned::new(device, &info) }
}

/// Frames in flight share a target, so each waits for the last one's writes and reads. Both next
/// uses are covered, as render passes with different dependencies cannot share pipelines.
fn dependencies() -> [vk::SubpassDependency; 2] {
    let drawing =
        Stage::COLOR_ATTACHMENT_OUTPUT | Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let using = Stage::TRANSFER | Stage::FRAGMENT_SHADER;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let reads = Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ;
    [
        vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing | using)
            .src_access_mask(writes)
            .dst_stage_mask(drawing)
            .dst_access_mask(writes | reads),
        vk::SubpassDependency::default()
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing)
            .src_access_mask(writes)
            .dst_stage_mask(using)
            .dst_access_mask(Access::TRANSFER_READ | Access::SHADER_READ),
    ]
}
