//! Render passes: what is loaded and kept of a target's images, and what waits for what.

use std::sync::Arc;

use ash::vk::{
    self, AccessFlags as Access, AttachmentLoadOp as Load, AttachmentStoreOp as Store,
    ImageLayout as Layout, PipelineStageFlags as Stage,
};

use super::{Device, Owned, TargetFormat};
use crate::error::Result;

/// How much of a target's drawing one render pass does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    /// The first half of a split pass, which leaves the depth ready to be sampled.
    First,
    /// The second half, which continues where the first stopped.
    Rest,
}

/// The attachments are those of colour, depth and resolved colour that `format` has, in that
/// order. The target's result ends in `final_layout`.
pub(super) fn render_pass(
    device: &Arc<Device>,
    format: TargetFormat,
    part: Part,
    final_layout: Layout,
) -> Result<Owned<vk::RenderPass>> {
    // `paused` is the attachment's layout between the two parts of a split pass.
    let attachment = |image_format, drawn: Layout, paused: Layout, is_result: bool| {
        let (store, last) = match part {
            Part::First => (Store::STORE, paused),
            Part::Whole | Part::Rest if is_result => (Store::STORE, final_layout),
            Part::Whole | Part::Rest => (Store::DONT_CARE, drawn),
        };
        let (load, first) = if part == Part::Rest {
            (Load::LOAD, paused)
        } else {
            (Load::CLEAR, Layout::UNDEFINED)
        };
        vk::AttachmentDescription::default()
            .format(image_format)
            .samples(format.sample_flag())
            .load_op(load)
            .store_op(store)
            .stencil_load_op(Load::DONT_CARE)
            .stencil_store_op(Store::DONT_CARE)
            .initial_layout(first)
            .final_layout(last)
    };
    let mut attachments = Vec::new();
    let mut add = |description, layout| {
        attachments.push(description);
        vk::AttachmentReference {
            attachment: attachments.len() as u32 - 1,
            layout,
        }
    };

    const COLOUR: Layout = Layout::COLOR_ATTACHMENT_OPTIMAL;
    const DEPTH: Layout = Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    let colour = format.colour_format();
    let drawn = colour.map(|colour| {
        add(
            attachment(colour, COLOUR, COLOUR, format.samples == 1),
            COLOUR,
        )
    });
    let tested = format.depth_format(device).map(|depth| {
        add(
            attachment(
                depth,
                DEPTH,
                Layout::SHADER_READ_ONLY_OPTIMAL,
                colour.is_none(),
            ),
            DEPTH,
        )
    });
    let resolved = colour.filter(|_| format.samples > 1).map(|colour| {
        let description = attachment(colour, COLOUR, COLOUR, true)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(Load::DONT_CARE)
            .initial_layout(Layout::UNDEFINED);
        add(description, COLOUR)
    });

    let mut subpass = vk::SubpassDescription::default().color_attachments(drawn.as_slice());
    if let Some(tested) = &tested {
        subpass = subpass.depth_stencil_attachment(tested);
    }
    // Only depth is read between the parts. The first still lists the resolved image, so that both fit
    // one framebuffer, and Vulkan lets passes of one subpass differ in resolving and share pipelines.
    if resolved.is_some() && part != Part::First {
        subpass = subpass.resolve_attachments(resolved.as_slice());
    }
    let subpasses = [subpass];
    let dependencies = dependencies();
    let info = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses)
        .dependencies(&dependencies);
    // SAFETY: the references name the attachments above.
    unsafe { Owned::new(device, &info) }
}

/// Frames in flight share a target, so each pass waits for the last one's writes and reads. The
/// dependencies cover both copying and sampling the result, because render passes with different
/// dependencies cannot share pipelines.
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
