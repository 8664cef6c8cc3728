//! Handles that destroy themselves.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::{Result, VulkanContext};

/// A handle that a device makes from a description and destroys with one call.
pub(crate) trait Object: Copy {
    type Info<'a>;
    /// Continues "the graphics driver could not ...".
    const ACTION: &'static str;

    /// # Safety
    /// As for the Vulkan call.
    unsafe fn create(device: &ash::Device, info: &Self::Info<'_>) -> Result<Self, vk::Result>;

    /// # Safety
    /// As for the Vulkan call.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! objects {
    ($($handle:ident: $info:ident, $create:path, $destroy:ident;)*) => {$(
        impl Object for vk::$handle {
            type Info<'a> = vk::$info<'a>;
            const ACTION: &'static str = concat!("create a Vk", stringify!($handle));

            unsafe fn create(device: &ash::Device, info: &Self::Info<'_>) -> Result<Self, vk::Result> {
                // SAFETY: passed on to the caller.
                unsafe { $create(device, info, None) }
            }

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: passed on to the caller.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

objects! {
    Buffer: BufferCreateInfo, ash::Device::create_buffer, destroy_buffer;
    CommandPool: CommandPoolCreateInfo, ash::Device::create_command_pool, destroy_command_pool;
    DescriptorPool: DescriptorPoolCreateInfo, ash::Device::create_descriptor_pool, destroy_descriptor_pool;
    DescriptorSetLayout: DescriptorSetLayoutCreateInfo, ash::Device::create_descriptor_set_layout, destroy_descriptor_set_layout;
    Fence: FenceCreateInfo, ash::Device::create_fence, destroy_fence;
    Framebuffer: FramebufferCreateInfo, ash::Device::create_framebuffer, destroy_framebuffer;
    Image: ImageCreateInfo, ash::Device::create_image, destroy_image;
    ImageView: ImageViewCreateInfo, ash::Device::create_image_view, destroy_image_view;
    Pipeline: GraphicsPipelineCreateInfo, create_pipeline, destroy_pipeline;
    PipelineLayout: PipelineLayoutCreateInfo, ash::Device::create_pipeline_layout, destroy_pipeline_layout;
    QueryPool: QueryPoolCreateInfo, ash::Device::create_query_pool, destroy_query_pool;
    RenderPass: RenderPassCreateInfo, ash::Device::create_render_pass, destroy_render_pass;
    Sampler: SamplerCreateInfo, ash::Device::create_sampler, destroy_sampler;
    Semaphore: SemaphoreCreateInfo, ash::Device::create_semaphore, destroy_semaphore;
    ShaderModule: ShaderModuleCreateInfo, ash::Device::create_shader_module, destroy_shader_module;
}

unsafe fn create_pipeline(
    device: &ash::Device,
    info: &vk::GraphicsPipelineCreateInfo<'_>,
    callbacks: Option<&vk::AllocationCallbacks<'_>>,
) -> Result<vk::Pipeline, vk::Result> {
    // SAFETY: passed on to the caller.
    let created =
        unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[*info], callbacks) };
    created
        .map(|pipelines| pipelines[0])
        .map_err(|(_, code)| code)
}

/// The one owner of a handle.
pub(crate) struct Owned<T: Object> {
    raw: T,
    pub(super) device: Arc<Device>,
}

impl<T: Object> Owned<T> {
    /// # Safety
    /// `info` must be valid for this device, as the Vulkan specification defines it.
    pub(super) unsafe fn new(device: &Arc<Device>, info: &T::Info<'_>) -> Result<Self> {
        // SAFETY: passed on to the caller.
        let raw = unsafe { T::create(&device.raw, info) }.during(T::ACTION)?;
        Ok(Self {
            raw,
            device: Arc::clone(device),
        })
    }

    pub(crate) fn raw(&self) -> T {
        self.raw
    }
}

impl Owned<vk::Semaphore> {
    pub(super) fn semaphore(device: &Arc<Device>) -> Result<Self> {
        // SAFETY: the default description is valid.
        unsafe { Self::new(device, &vk::SemaphoreCreateInfo::default()) }
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this device made the handle, and by the frame rule the GPU is done with it.
        unsafe { self.raw.destroy(&self.device.raw) }
    }
}
