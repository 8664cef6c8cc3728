//! Keeps a window presentable through resizing, minimising and the loss of its surface.

use std::sync::Arc;

use ash::vk;

use super::swapchain::{Choice, Swapchain};
use super::{Device, FrameSlot, Surface};
use crate::error::{During, Error, Result};

/// A hidden window may never give an image. Dropping the frame keeps the program responsive.
const ACQUIRE_TIMEOUT_NANOS: u64 = 250_000_000;

/// One of the window's images, between acquiring and presenting.
pub(crate) struct WindowImage {
    index: u32,
    pub(super) image: vk::Image,
    /// Signalled when the picture is in it.
    pub(super) written: vk::Semaphore,
}

/// What must be done before the next frame, in rising order of effort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Health {
    Good,
    /// The swapchain works, but may no longer be the one to ask for.
    Doubtful,
    OutOfDate,
    SurfaceLost,
}

impl Health {
    /// `None` for a code that no repair helps against.
    fn after(code: vk::Result) -> Option<Self> {
        match code {
            vk::Result::TIMEOUT | vk::Result::NOT_READY => Some(Self::Good),
            vk::Result::SUBOPTIMAL_KHR => Some(Self::Doubtful),
            vk::Result::ERROR_OUT_OF_DATE_KHR => Some(Self::OutOfDate),
            vk::Result::ERROR_SURFACE_LOST_KHR => Some(Self::SurfaceLost),
            _ => None,
        }
    }
}

pub(crate) struct Display {
    /// Dropped before its surface.
    swapchain: Option<Swapchain>,
    surface: Surface,
    device: Arc<Device>,
    health: Health,
    asked: ([u32; 2], bool),
}

impl Display {
    pub(crate) fn new(device: &Arc<Device>, surface: Surface) -> Self {
        Self {
            swapchain: None,
            surface,
            device: Arc::clone(device),
            health: Health::OutOfDate,
            asked: ([0; 2], true),
        }
    }

    /// Makes the swapchain fit the window. Gives the size of its images and whether blue comes
    /// first in them, or `None` while nothing can be shown.
    pub(crate) fn refresh(
        &mut self,
        window_size: [u32; 2],
        vsync: bool,
    ) -> Result<Option<([u32; 2], bool)>> {
        if std::mem::replace(&mut self.asked, (window_size, vsync)) != self.asked {
            self.health = self.health.max(Health::Doubtful);
        }
        if self.health != Health::Good {
            self.repair()?;
        }
        let usable = self
            .swapchain
            .as_ref()
            .filter(|_| self.health == Health::Good);
        Ok(usable.map(|swapchain| (swapchain.choice.size, swapchain.choice.is_blue_first())))
    }

    fn repair(&mut self) -> Result<()> {
        let adapter = &self.device.adapter;
        if self.health == Health::SurfaceLost {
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
            self.health = Health::OutOfDate;
        }
        let support = self.surface.support(adapter.raw);
        let Some(support) = self.survive(support, "describe the window")? else {
            return Ok(());
        };
        let choice = Choice::new(&support, self.asked.0, self.asked.1)?;
        if choice.size.contains(&0) {
            return Ok(());
        }
        // Some drivers call every frame suboptimal; rebuilding for that would stall each one.
        let unchanged = self
            .swapchain
            .as_ref()
            .is_some_and(|swapchain| swapchain.choice == choice);
        if self.health == Health::Doubtful && unchanged {
            self.health = Health::Good;
            return Ok(());
        }
        self.device.wait_idle()?;
        let created = Swapchain::new(&self.device, &self.surface, choice, self.swapchain.take());
        self.swapchain = self.survive(created, "set up the window's images")?;
        if self.swapchain.is_some() {
            self.health = Health::Good;
        }
        Ok(())
    }

    /// The image for the frame in `slot`, which must then be submitted with it. `None` drops the
    /// frame.
    pub(crate) fn acquire(&mut self, slot: &FrameSlot) -> Result<Option<WindowImage>> {
        let Some(chain) = &self.swapchain else {
            return Ok(None);
        };
        // SAFETY: the slot's last frame is done, so nothing waits on its semaphore or signals it.
        let acquired = unsafe {
            chain.api.acquire_next_image(
                chain.raw,
                ACQUIRE_TIMEOUT_NANOS,
                slot.acquired.raw(),
                vk::Fence::null(),
            )
        };
        // A suboptimal image is used all the same; presenting it reports that again.
        let image = acquired.map(|(index, _)| WindowImage {
            index,
            image: chain.images[index as usize],
            written: chain.written[index as usize].raw(),
        });
        self.survive(image, "get an image of the window")
    }

    pub(crate) fn present(&mut self, image: WindowImage) -> Result<()> {
        let chain = self.swapchain.as_ref().expect("the image came from it");
        let (waits, chains, indices) = ([image.written], [chain.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        // SAFETY: a submitted frame signals the semaphore and leaves the image presentable.
        let presented = match unsafe { chain.api.queue_present(self.device.queue, &info) } {
            Ok(true) => Err(vk::Result::SUBOPTIMAL_KHR),
            other => other,
        };
        self.survive(presented, "show a frame").map(drop)
    }

    /// Turns the failures that are routine for a window into `None` and a note to repair it.
    fn survive<T>(
        &mut self,
        result: Result<T, vk::Result>,
        action: &'static str,
    ) -> Result<Option<T>> {
        match result.as_ref().err().copied().and_then(Health::after) {
            Some(health) => {
                self.health = self.health.max(health);
                Ok(None)
            }
            None => result.during(action).map(Some),
        }
    }
}
