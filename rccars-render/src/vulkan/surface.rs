//! A window as Vulkan knows it.

use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Instance;
use crate::error::{Result, VulkanContext};

/// A window of any toolkit.
pub(crate) trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for T {}

/// What a GPU can do with a surface at the moment.
pub(super) struct Support {
    pub(super) capabilities: vk::SurfaceCapabilitiesKHR,
    pub(super) formats: Vec<vk::SurfaceFormatKHR>,
    pub(super) present_modes: Vec<vk::PresentModeKHR>,
}

pub(crate) struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    api: khr::surface::Instance,
    instance: Arc<Instance>,
    window: Arc<dyn Window>,
}

impl Surface {
    /// The instance must have been made for this window's display.
    pub(crate) fn new(instance: &Arc<Instance>, window: Arc<dyn Window>) -> Result<Self> {
        let api = khr::surface::Instance::new(&instance.entry, &instance.raw);
        let mut surface = Self {
            raw: vk::SurfaceKHR::null(),
            api,
            instance: Arc::clone(instance),
            window,
        };
        surface.renew()?;
        Ok(surface)
    }

    /// Replaces a lost surface. Its swapchain must be gone.
    pub(super) fn renew(&mut self) -> Result<()> {
        self.destroy();
        let display = self.window.display_handle()?.as_raw();
        let window = self.window.window_handle()?.as_raw();
        // SAFETY: the handles are valid while the window lives, and the surface holds it.
        self.raw = unsafe {
            ash_window::create_surface(
                &self.instance.entry,
                &self.instance.raw,
                display,
                window,
                None,
            )
        }
        .during("attach to the window")?;
        Ok(())
    }

    pub(super) fn is_reached_by(&self, gpu: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the GPU is this instance's and has the family.
        unsafe {
            self.api
                .get_physical_device_surface_support(gpu, queue_family, self.raw)
        }
        .unwrap_or(false)
    }

    pub(super) fn support(&self, gpu: vk::PhysicalDevice) -> Result<Support, vk::Result> {
        // SAFETY: the GPU is this instance's and reaches the surface.
        unsafe {
            Ok(Support {
                capabilities: self
                    .api
                    .get_physical_device_surface_capabilities(gpu, self.raw)?,
                formats: self
                    .api
                    .get_physical_device_surface_formats(gpu, self.raw)?,
                present_modes: self
                    .api
                    .get_physical_device_surface_present_modes(gpu, self.raw)?,
            })
        }
    }

    fn destroy(&mut self) {
        // SAFETY: `Display` drops its swapchain first. A null handle is allowed.
        unsafe {
            self.api
                .destroy_surface(std::mem::take(&mut self.raw), None)
        };
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.destroy();
    }
}
