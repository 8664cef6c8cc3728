//! Recording draws. Handles given here must obey the frame rule.

use std::ops::Range;
use std::ptr;

use ash::vk;

use super::PassStart;
use super::memory::extent;

/// Depth is reversed, which spreads a float's precision evenly: 1 is near and 0 is far.
const FARTHEST: vk::ClearValue = vk::ClearValue {
    depth_stencil: vk::ClearDepthStencilValue {
        depth: 0.0,
        stencil: 0,
    },
};

/// A command buffer that is being recorded.
pub(crate) struct Commands<'a> {
    pub(super) device: &'a ash::Device,
    pub(super) raw: vk::CommandBuffer,
    /// The one that all pipelines have.
    pub(super) layout: vk::PipelineLayout,
}

impl Commands<'_> {
    /// Draws to a target until [`Commands::end_target`].
    pub(crate) fn begin_target(&self, start: &PassStart) {
        let clears = [start.colour.map_or(FARTHEST, opaque), FARTHEST];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(start.render_pass)
            .framebuffer(start.framebuffer)
            .render_area(extent(start.size).into())
            .clear_values(&clears);
        // SAFETY: the framebuffer was made for this render pass and size.
        unsafe {
            self.device
                .cmd_begin_render_pass(self.raw, &info, vk::SubpassContents::INLINE)
        };
    }

    pub(crate) fn end_target(&self) {
        // SAFETY: follows `begin_target`.
        unsafe { self.device.cmd_end_render_pass(self.raw) };
    }

    /// Clears depth, and colour if one is given, in an area of the target that is not empty.
    pub(crate) fn clear(&self, area: vk::Rect2D, colour: Option<[f32; 3]>) {
        let attachment = |aspect_mask, clear_value| vk::ClearAttachment {
            aspect_mask,
            color_attachment: 0,
            clear_value,
        };
        let both = [
            attachment(vk::ImageAspectFlags::DEPTH, FARTHEST),
            attachment(
                vk::ImageAspectFlags::COLOR,
                opaque(colour.unwrap_or_default()),
            ),
        ];
        let wanted = &both[..1 + usize::from(colour.is_some())];
        let rect = vk::ClearRect {
            rect: area,
            base_array_layer: 0,
            layer_count: 1,
        };
        // SAFETY: views are drawn only to targets that have both attachments.
        unsafe { self.device.cmd_clear_attachments(self.raw, wanted, &[rect]) };
    }

    pub(crate) fn set_area(&self, viewport: vk::Viewport, scissor: vk::Rect2D) {
        // SAFETY: both are dynamic in every pipeline.
        unsafe {
            self.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.device.cmd_set_scissor(self.raw, 0, &[scissor]);
        }
    }

    pub(crate) fn bind_pipeline(&self, pipeline: vk::Pipeline) {
        // SAFETY: by the frame rule.
        unsafe {
            self.device
                .cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::GRAPHICS, pipeline)
        };
    }

    /// Binds the frame's stream, with the view's uniform at `offset` in it.
    pub(crate) fn bind_view(&self, stream: vk::DescriptorSet, offset: u32) {
        self.bind_set(0, stream, Some(offset));
    }

    pub(crate) fn bind_textures(&self, textures: vk::DescriptorSet) {
        self.bind_set(1, textures, None);
    }

    /// Binds what earlier passes have drawn.
    pub(crate) fn bind_inputs(&self, inputs: vk::DescriptorSet) {
        self.bind_set(2, inputs, None);
    }

    fn bind_set(&self, index: u32, set: vk::DescriptorSet, offset: Option<u32>) {
        // `ash` would pass a pointer even for no offsets, and Mesa then allocates a copy of them.
        let first_offset = offset.as_ref().map_or(ptr::null(), ptr::from_ref);
        // SAFETY: its callers pass the sets and offsets that the layout declares.
        unsafe {
            (self.device.fp_v1_0().cmd_bind_descriptor_sets)(
                self.raw,
                vk::PipelineBindPoint::GRAPHICS,
                self.layout,
                index,
                1,
                &set,
                offset.is_some().into(),
                first_offset,
            )
        };
    }

    pub(crate) fn bind_vertices(&self, buffer: vk::Buffer, offset: u64) {
        // SAFETY: by the frame rule.
        unsafe {
            self.device
                .cmd_bind_vertex_buffers(self.raw, 0, &[buffer], &[offset])
        };
    }

    pub(crate) fn bind_indices(&self, buffer: vk::Buffer, offset: u64) {
        // SAFETY: by the frame rule.
        unsafe {
            self.device
                .cmd_bind_index_buffer(self.raw, buffer, offset, vk::IndexType::UINT32)
        };
    }

    pub(crate) fn push_constants(&self, bytes: &[u8; super::descriptors::CONSTANT_BYTES]) {
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        // SAFETY: exactly the layout's range.
        unsafe {
            self.device
                .cmd_push_constants(self.raw, self.layout, stages, 0, bytes)
        };
    }

    /// `elements` are indices if `indexed`, else vertices.
    pub(crate) fn draw(&self, indexed: bool, elements: &Range<u32>, instances: &Range<u32>) {
        let count = elements.len() as u32;
        let copies = instances.len() as u32;
        // SAFETY: planning keeps ranges inside their buffers, and meshes and batches check their
        // indices when they are made.
        unsafe {
            if indexed {
                self.device.cmd_draw_indexed(
                    self.raw,
                    count,
                    copies,
                    elements.start,
                    0,
                    instances.start,
                );
            } else {
                self.device
                    .cmd_draw(self.raw, count, copies, elements.start, instances.start);
            }
        }
    }
}

fn opaque([red, green, blue]: [f32; 3]) -> vk::ClearValue {
    vk::ClearValue {
        color: vk::ClearColorValue {
            float32: [red, green, blue, 1.0],
        },
    }
}
