//! The opened GPU: its one queue and its memory.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::{Adapter, Instance};
use crate::MemoryUse;
use crate::error::{Error, Result, VulkanContext};

/// A whole track fits in two or three blocks of this many bytes, and a small card in not many more.
const DEVICE_BLOCK: u64 = 64 << 20;
const HOST_BLOCK: u64 = 32 << 20;

pub(crate) struct Device {
    pub(crate) adapter: Adapter,
    pub(crate) instance: Arc<Instance>,
    pub(super) raw: ash::Device,
    /// Vulkan wants one thread at a time on a queue. Only `&mut Renderer` leads to it.
    pub(super) queue: vk::Queue,
    allocator: ManuallyDrop<Mutex<Allocator>>,
}

impl Device {
    pub(crate) fn new(
        instance: Arc<Instance>,
        adapter: Adapter,
        presents: bool,
    ) -> Result<Arc<Self>> {
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(adapter.queue_family)
            .queue_priorities(&[1.0])];
        let wanted = [
            (khr::swapchain::NAME, presents),
            (khr::portability_subset::NAME, adapter.is_portability_subset),
        ];
        let extensions: Vec<_> = wanted
            .iter()
            .filter(|(_, on)| *on)
            .map(|(name, _)| name.as_ptr())
            .collect();
        let features =
            vk::PhysicalDeviceFeatures::default().sampler_anisotropy(adapter.has_anisotropy);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features);
        // SAFETY: the adapter has the queue family, the extensions and the feature.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }
            .during("open the GPU")?;
        // SAFETY: the device was made with this queue.
        let queue = unsafe { raw.get_device_queue(adapter.queue_family, 0) };

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK, HOST_BLOCK),
        });
        let allocator = allocator.map_err(|cause| {
            // SAFETY: nothing was made from the device.
            unsafe { raw.destroy_device(None) };
            Error::Driver {
                action: "describe its memory",
                cause: cause.to_string(),
            }
        })?;
        let allocator = ManuallyDrop::new(Mutex::new(allocator));
        Ok(Arc::new(Self {
            adapter,
            instance,
            raw,
            queue,
            allocator,
        }))
    }

    /// Returns once no frame is in flight.
    pub(crate) fn wait_idle(&self) -> Result<()> {
        // SAFETY: no other thread uses the queue.
        unsafe { self.raw.device_wait_idle() }.during("finish its work")
    }

    pub(crate) fn memory_use(&self) -> MemoryUse {
        let report = self.allocator().generate_report();
        MemoryUse {
            allocations: report.allocations.len(),
            bytes: report.total_allocated_bytes,
            reserved_bytes: report.total_capacity_bytes,
        }
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object holds the device, so none is left. The allocator frees its blocks
        // through the device and is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
