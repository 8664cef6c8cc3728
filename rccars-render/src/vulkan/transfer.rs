//! Copies to and from the GPU, and the barriers around them.

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};

use super::memory::{all_levels, extent};
use super::{Buffer, Commands, Target, WindowImage};

/// A copy from a staging buffer that fills a part of a buffer, or a whole image.
pub(super) enum Transfer {
    Buffer(vk::Buffer, vk::BufferCopy),
    Image(vk::Image, Vec<vk::BufferImageCopy>),
}

/// One side of a barrier: who uses a resource, how, and for an image in which layout.
#[derive(Clone, Copy)]
struct Use(Stage, Access, Layout);

/// The stage is the one at which a frame waits for the window's image.
const DISCARDED: Use = Use(Stage::TRANSFER, Access::empty(), Layout::UNDEFINED);
const COPIED_TO: Use = Use(
    Stage::TRANSFER,
    Access::TRANSFER_WRITE,
    Layout::TRANSFER_DST_OPTIMAL,
);
const SAMPLED: Use = Use(
    Stage::FRAGMENT_SHADER,
    Access::SHADER_READ,
    Layout::SHADER_READ_ONLY_OPTIMAL,
);
const PRESENTED: Use = Use(
    Stage::BOTTOM_OF_PIPE,
    Access::empty(),
    Layout::PRESENT_SRC_KHR,
);

/// These are recorded outside render passes.
impl Commands<'_> {
    /// Both ends must live until the copy is done.
    pub(super) fn upload(&self, staging: &Buffer, transfer: &Transfer) {
        let source = staging.raw();
        match transfer {
            Transfer::Buffer(buffer, region) => {
                // SAFETY: the region lies within both buffers.
                unsafe {
                    self.device
                        .cmd_copy_buffer(self.raw, source, *buffer, &[*region])
                };
                self.after_copy(
                    *buffer,
                    Stage::VERTEX_INPUT,
                    Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ,
                );
            }
            Transfer::Image(image, regions) => {
                self.transition(*image, DISCARDED, COPIED_TO);
                // SAFETY: the regions are the image's levels, at multiples of 4 bytes.
                unsafe {
                    self.device.cmd_copy_buffer_to_image(
                        self.raw,
                        source,
                        *image,
                        COPIED_TO.2,
                        regions,
                    )
                };
                self.transition(*image, COPIED_TO, SAMPLED);
            }
        }
    }

    /// Copies bits, not colours: an sRGB window shows the values as they were stored.
    pub(crate) fn copy_to_window(&self, picture: &Target, window: &WindowImage) {
        let region = vk::ImageCopy::default()
            .src_subresource(colour_level(0))
            .dst_subresource(colour_level(0))
            .extent(extent(picture.size()).into());
        let source = picture.image().raw();
        self.transition(window.image, DISCARDED, COPIED_TO);
        // SAFETY: the target has the window's size and texel size, and its render pass left it
        // ready to be copied.
        unsafe {
            self.device.cmd_copy_image(
                self.raw,
                source,
                Layout::TRANSFER_SRC_OPTIMAL,
                window.image,
                COPIED_TO.2,
                &[region],
            );
        }
        self.transition(window.image, COPIED_TO, PRESENTED);
    }

    /// Copies a drawn target to where the CPU can read it once the frame is done.
    pub(crate) fn copy_to_host(&self, picture: &Target, buffer: &Buffer) {
        let [width, height] = picture.size();
        assert!(buffer.size() >= width as usize * height as usize * 4);
        let source = picture.image().raw();
        let region = whole_level(0, picture.size());
        // SAFETY: the buffer is large enough, and the render pass left the image ready.
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.raw,
                source,
                Layout::TRANSFER_SRC_OPTIMAL,
                buffer.raw(),
                &[region],
            );
        }
        self.after_copy(buffer.raw(), Stage::HOST, Access::HOST_READ);
    }

    fn after_copy(&self, buffer: vk::Buffer, stage: Stage, access: Access) {
        let barrier = vk::BufferMemoryBarrier::default()
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_access_mask(access)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .buffer(buffer)
            .size(vk::WHOLE_SIZE);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: each access is one that its stage performs.
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.raw,
                Stage::TRANSFER,
                stage,
                flags,
                &[],
                &[barrier],
                &[],
            )
        };
    }

    fn transition(&self, image: vk::Image, from: Use, to: Use) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from.1)
            .dst_access_mask(to.1)
            .old_layout(from.2)
            .new_layout(to.2)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image)
            .subresource_range(all_levels(vk::ImageAspectFlags::COLOR));
        let flags = vk::DependencyFlags::empty();
        // SAFETY: each access is one that its stage performs.
        unsafe {
            self.device
                .cmd_pipeline_barrier(self.raw, from.0, to.0, flags, &[], &[], &[barrier])
        };
    }
}

fn colour_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

pub(super) fn whole_level(level: u32, size: [u32; 2]) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(colour_level(level))
        .image_extent(extent(size).into())
}
