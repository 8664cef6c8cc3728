//! Buffers and images with their memory.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Device, Owned};
use crate::error::{Error, Result, VulkanContext};

/// A named share of one of the allocator's blocks, or a block of its own.
struct Memory {
    allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
        allocation_scheme: AllocationScheme,
    ) -> Result<Self> {
        let request = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        let allocation = device
            .allocator()
            .allocate(&request)
            .map_err(|cause| Error::Memory {
                name: name.to_owned(),
                cause: cause.to_string(),
            })?;
        Ok(Self {
            allocation,
            device: Arc::clone(device),
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Err(error) = self
            .device
            .allocator()
            .free(std::mem::take(&mut self.allocation))
        {
            log::error!("graphics memory was not freed: {error}");
        }
    }
}

pub(crate) struct Buffer {
    handle: Owned<vk::Buffer>,
    memory: Memory,
    size: usize,
}

impl Buffer {
    /// For the GPU alone, to be filled by an upload.
    pub(super) fn device_local(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(
            device,
            name,
            size,
            usage | vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuOnly,
        )
    }

    /// For the CPU to write. The allocator takes coherent memory, which needs no flush.
    pub(super) fn writable(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        Self::new(device, name, size, usage, MemoryLocation::CpuToGpu)
    }

    /// For the CPU to write and the GPU to copy from.
    pub(super) fn staging(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::writable(device, name, size, vk::BufferUsageFlags::TRANSFER_SRC)
    }

    /// For the CPU to read what a copy leaves there.
    pub(crate) fn readable(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::new(
            device,
            name,
            size,
            vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )
    }

    fn new(
        device: &Arc<Device>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let info = vk::BufferCreateInfo::default()
            .size(size.max(1) as u64)
            .usage(usage);
        // SAFETY: the size is not 0, and the memory is bound once, as the buffer requires it.
        unsafe {
            let handle = Owned::<vk::Buffer>::new(device, &info)?;
            let needs = device.raw.get_buffer_memory_requirements(handle.raw());
            // A staging buffer is short-lived, and only a block of its own goes back to the system.
            let scheme = if usage.contains(vk::BufferUsageFlags::TRANSFER_SRC) {
                AllocationScheme::DedicatedBuffer(handle.raw())
            } else {
                AllocationScheme::GpuAllocatorManaged
            };
            let memory = Memory::new(device, name, needs, location, true, scheme)?;
            let block = memory.allocation.memory();
            let offset = memory.allocation.offset();
            device
                .raw
                .bind_buffer_memory(handle.raw(), block, offset)
                .during("give a buffer memory")?;
            Ok(Self {
                handle,
                memory,
                size,
            })
        }
    }

    pub(crate) fn raw(&self) -> vk::Buffer {
        self.handle.raw()
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// The content of a readable or writable buffer.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        let mapped = self.memory.allocation.mapped_slice_mut();
        &mut mapped.expect("only buffers for the CPU are accessed")[..self.size]
    }
}

/// The description of an [`Image`].
pub(super) struct ImageShape {
    pub(super) size: [u32; 2],
    pub(super) format: vk::Format,
    pub(super) levels: u32,
    pub(super) samples: vk::SampleCountFlags,
    pub(super) usage: vk::ImageUsageFlags,
}

/// A two-dimensional image in device-local memory, with a view of all of it.
pub(crate) struct Image {
    view: Owned<vk::ImageView>,
    handle: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    pub(super) fn new(device: &Arc<Device>, name: &str, shape: &ImageShape) -> Result<Self> {
        let most = device.adapter.longest_side();
        if shape.size.iter().any(|side| !(1..=most).contains(side)) {
            return Err(Error::Size {
                size: shape.size,
                most,
            });
        }
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(shape.format)
            .extent(extent(shape.size).into())
            .mip_levels(shape.levels)
            .array_layers(1)
            .samples(shape.samples)
            .usage(shape.usage);
        let is_depth = shape
            .usage
            .contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        };

        // SAFETY: the size is within the limits; the formats are ones that every
        // GPU takes for these uses, or ones that the adapter offers. The view follows the binding.
        unsafe {
            let handle = Owned::<vk::Image>::new(device, &info)?;
            let needs = device.raw.get_image_memory_requirements(handle.raw());
            let memory = Memory::new(
                device,
                name,
                needs,
                MemoryLocation::GpuOnly,
                false,
                AllocationScheme::GpuAllocatorManaged,
            )?;
            let block = memory.allocation.memory();
            let offset = memory.allocation.offset();
            device
                .raw
                .bind_image_memory(handle.raw(), block, offset)
                .during("give an image memory")?;
            let view = vk::ImageViewCreateInfo::default()
                .image(handle.raw())
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(shape.format)
                .subresource_range(all_levels(aspect));
            Ok(Self {
                view: Owned::new(device, &view)?,
                handle,
                _memory: memory,
            })
        }
    }

    pub(super) fn raw(&self) -> vk::Image {
        self.handle.raw()
    }

    pub(crate) fn view(&self) -> vk::ImageView {
        self.view.raw()
    }
}

pub(super) fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

pub(super) fn all_levels(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect)
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(1)
}
