//! Keeps a window presentable through resizing, minimising and the loss of its surface.

use std::sync::Arc;

use ash::vk;

use super::health::{Health, Repair};
use super::swapchain::{Choice, Swapchain};
use super::{Device, FrameSlot, Surface};
use crate::error::{Error, Result};

/// A hidden window may never give an image. Dropping the frame keeps the program responsive.
const ACQUIRE_TIMEOUT_NANOS: u64 = 250_000_000;

/// One of the window's images, between acquiring and presenting.
pub(crate) struct WindowImage {
    index: u32,
    pub(super) image: vk::Image,
    /// Signalled when the picture is in it.
    pub(super) written: vk::Semaphore,
}

/// Called just before each present.
pub(crate) type BeforePresent = Arc<dyn Fn() + Send + Sync>;

pub(crate) struct Display {
    /// Dropped before its surface.
    swapchain: Option<Swapchain>,
    surface: Surface,
    device: Arc<Device>,
    before_present: BeforePresent,
    health: Health,
    asked: ([u32; 2], bool),
    /// The image that has been acquired for the next frame, with the semaphore of that frame's
    /// slot.
    held: Option<WindowImage>,
    /// Whether the surface had no area when it was last asked, as a minimised window may.
    is_empty: bool,
}

impl Display {
    pub(crate) fn new(
        device: &Arc<Device>,
        surface: Surface,
        before_present: BeforePresent,
    ) -> Self {
        Self {
            swapchain: None,
            surface,
            device: Arc::clone(device),
            before_present,
            health: Health::default(),
            asked: ([0; 2], true),
            held: None,
            is_empty: false,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Makes the swapchain fit the window, for the frame in `slot`. Gives the size of its images
    /// and whether blue comes first in them, or `None` while nothing can be shown.
    pub(crate) fn refresh(
        &mut self,
        window_size: [u32; 2],
        vsync: bool,
        slot: &mut FrameSlot,
    ) -> Result<Option<([u32; 2], bool)>> {
        if std::mem::replace(&mut self.asked, (window_size, vsync)) != self.asked {
            self.abandon_image(slot)?;
            self.health.needs(Repair::Check);
            self.health.forget_failures();
        }
        if self.held.is_none() && self.health.repair != Repair::None {
            std::thread::sleep(self.health.pause());
            self.repair()?;
        }
        let usable = self
            .swapchain
            .as_ref()
            .filter(|_| self.held.is_some() || self.health.repair == Repair::None);
        Ok(usable.map(|swapchain| (swapchain.choice.size, swapchain.choice.is_blue_first())))
    }

    /// Gives up an image that was acquired for `slot` and not drawn to. Vulkan can take such an
    /// image back only by making a new swapchain.
    pub(crate) fn abandon_image(&mut self, slot: &mut FrameSlot) -> Result<()> {
        if let Some(image) = self.held.take() {
            self.health.needs(Repair::NewSwapchain);
            slot.submit_nothing(&image)?;
        }
        Ok(())
    }

    fn repair(&mut self) -> Result<()> {
        let adapter = &self.device.adapter;
        if self.health.repair == Repair::NewSurface {
            self.device.wait_idle()?;
            self.swapchain = None;
            self.surface.renew()?;
            if !self
                .surface
                .is_reached_by(adapter.raw, adapter.queue_family)
            {
                return Err(Error::Unsupported(format!(
                    "{} can no longer reach the window",
                    adapter.name
                )));
            }
            self.health.repair = Repair::NewSwapchain;
        }
        let support = self.surface.support(adapter.raw);
        let Some(support) = self.health.check(support, "describe the window")? else {
            return Ok(());
        };
        let choice = Choice::new(&support, self.asked.0, self.asked.1)?;
        self.is_empty = choice.size.contains(&0);
        if self.is_empty {
            return Ok(());
        }
        // Some drivers call every frame suboptimal; rebuilding for that would stall each one.
        let unchanged = self
            .swapchain
            .as_ref()
            .is_some_and(|swapchain| swapchain.choice == choice);
        if self.health.repair == Repair::Check && unchanged {
            self.health.repair = Repair::None;
            return Ok(());
        }
        self.device.wait_idle()?;
        self.health.repair = Repair::NewSwapchain;
        let created = Swapchain::new(&self.device, &self.surface, choice, self.swapchain.take());
        self.swapchain = self.health.check(created, "set up the window's images")?;
        if self.swapchain.is_some() {
            self.health.repair = Repair::None;
        }
        Ok(())
    }

    /// Waits for an image for the frame in `slot`, whose last frame must be done, unless one is
    /// held already. Tells whether there is one.
    pub(crate) fn acquire(&mut self, slot: &FrameSlot) -> Result<bool> {
        if let Some(chain) = self.swapchain.as_ref().filter(|_| self.held.is_none()) {
            // SAFETY: the slot's last frame is done, so nothing waits on its semaphore or signals it.
            let acquired = unsafe {
                chain.api.acquire_next_image(
                    chain.raw,
                    ACQUIRE_TIMEOUT_NANOS,
                    slot.acquired.raw(),
                    vk::Fence::null(),
                )
            };
            let index = self
                .health
                .check_image(acquired, "get an image of the window")?;
            self.held = index.map(|index| WindowImage {
                index,
                image: chain.images[index as usize],
                written: chain.written[index as usize].raw(),
            });
        }
        Ok(self.held.is_some())
    }

    /// The acquired image. The frame must now be submitted with it.
    pub(crate) fn take_image(&mut self) -> Option<WindowImage> {
        self.held.take()
    }

    /// Tells whether the window took the image.
    pub(crate) fn present(&mut self, image: WindowImage) -> Result<bool> {
        let chain = self.swapchain.as_ref().expect("the image came from it");
        let waits = [image.written];
        let chains = [chain.raw];
        let indices = [image.index];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        (self.before_present)();
        // SAFETY: a submitted frame signals the semaphore and leaves the image presentable.
        let presented = unsafe { chain.api.queue_present(self.device.queue, &info) };
        let presented = presented.map(|is_suboptimal| ((), is_suboptimal));
        let is_shown = self
            .health
            .check_image(presented, "show a frame")?
            .is_some();
        if is_shown {
            self.health.forget_failures();
        }
        Ok(is_shown)
    }
}
