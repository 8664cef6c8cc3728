//! A window's images, and the choices made in asking for them.

use std::sync::Arc;

use ash::{khr, vk};

use super::memory::extent;
use super::surface::Support;
use super::{Device, Owned, Surface};
use crate::error::{Error, Result};

/// One is shown, one waits and one is drawn. More would only add delay and take memory.
const IMAGES: u32 = 3;

/// The parameters of a swapchain, chosen from what its surface supports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Choice {
    pub(super) size: [u32; 2],
    format: vk::Format,
    present_mode: vk::PresentModeKHR,
    image_count: u32,
    transform: vk::SurfaceTransformFlagsKHR,
    alpha: vk::CompositeAlphaFlagsKHR,
}

impl Choice {
    /// Any of these takes a copy of the picture's bits unchanged.
    const FORMATS: [vk::Format; 4] = [
        vk::Format::B8G8R8A8_UNORM,
        vk::Format::R8G8B8A8_UNORM,
        vk::Format::B8G8R8A8_SRGB,
        vk::Format::R8G8B8A8_SRGB,
    ];
    const COLOUR_SPACE: vk::ColorSpaceKHR = vk::ColorSpaceKHR::SRGB_NONLINEAR;

    pub(super) fn new(support: &Support, window_size: [u32; 2], vsync: bool) -> Result<Self> {
        let can = &support.capabilities;
        let lacks = |what| Error::Unsupported(format!("the window's surface lacks {what}"));
        if !can
            .supported_usage_flags
            .contains(vk::ImageUsageFlags::TRANSFER_DST)
        {
            return Err(lacks("support for being copied to"));
        }
        let offered = |&format: &vk::Format| {
            support.formats.contains(&vk::SurfaceFormatKHR {
                format,
                color_space: Self::COLOUR_SPACE,
            })
        };
        let format = Self::FORMATS
            .into_iter()
            .find(offered)
            .ok_or_else(|| lacks("an 8-bit RGBA or BGRA format"))?;

        // On Wayland the swapchain decides the window's size; elsewhere it must follow it.
        let size = match can.current_extent {
            vk::Extent2D {
                width: u32::MAX, ..
            } => [
                window_size[0]
                    .max(can.min_image_extent.width)
                    .min(can.max_image_extent.width),
                window_size[1]
                    .max(can.min_image_extent.height)
                    .min(can.max_image_extent.height),
            ],
            vk::Extent2D { width, height } => [width, height],
        };
        let unpaced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let present_mode = unpaced
            .into_iter()
            .find(|mode| !vsync && support.present_modes.contains(mode));
        let most_images = if can.max_image_count == 0 {
            u32::MAX
        } else {
            can.max_image_count
        };
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // The lowest bit is OPAQUE where that is offered; the picture's alpha is 1 in any case.
        let alphas = can.supported_composite_alpha.as_raw();
        Ok(Self {
            size,
            format,
            present_mode: present_mode.unwrap_or(vk::PresentModeKHR::FIFO),
            image_count: can.min_image_count.max(IMAGES).min(most_images),
            transform: if can.supported_transforms.contains(upright) {
                upright
            } else {
                can.current_transform
            },
            alpha: vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()),
        })
    }

    pub(super) fn is_blue_first(&self) -> bool {
        matches!(
            self.format,
            vk::Format::B8G8R8A8_UNORM | vk::Format::B8G8R8A8_SRGB
        )
    }
}

pub(super) struct Swapchain {
    pub(super) raw: vk::SwapchainKHR,
    pub(super) api: khr::swapchain::Device,
    pub(super) choice: Choice,
    pub(super) images: Vec<vk::Image>,
    /// One for each image, not for each frame in flight: only acquiring an image again proves that
    /// the presentation which waited on its semaphore is over.
    pub(super) written: Vec<Owned<vk::Semaphore>>,
    _device: Arc<Device>,
}

impl Swapchain {
    /// The size must not be empty. `old` is retired even if this fails.
    pub(super) fn new(
        device: &Arc<Device>,
        surface: &Surface,
        choice: Choice,
        old: Option<Self>,
    ) -> Result<Self, vk::Result> {
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(choice.image_count)
            .image_format(choice.format)
            .image_color_space(Choice::COLOUR_SPACE)
            .image_extent(extent(choice.size))
            .image_array_layers(1)
            // Nothing draws to the images, but that is the use which every driver expects.
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(choice.transform)
            .composite_alpha(choice.alpha)
            .present_mode(choice.present_mode)
            .clipped(true)
            .old_swapchain(old.as_ref().map(|old| old.raw).unwrap_or_default());
        let api = khr::swapchain::Device::new(&device.instance.raw, &device.raw);
        // SAFETY: the choice was made from what the surface supports.
        let raw = unsafe { api.create_swapchain(&info, None) }?;
        let mut swapchain = Self {
            raw,
            api,
            choice,
            images: Vec::new(),
            written: Vec::new(),
            _device: Arc::clone(device),
        };
        // SAFETY: it has just been made.
        swapchain.images = unsafe { swapchain.api.get_swapchain_images(raw) }?;
        let semaphores = swapchain.images.iter().map(|_| Owned::semaphore(device));
        // Memory is all that a semaphore can lack.
        swapchain.written = semaphores
            .collect::<Result<_>>()
            .map_err(|_| vk::Result::ERROR_OUT_OF_HOST_MEMORY)?;
        Ok(swapchain)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: by the frame rule.
        unsafe { self.api.destroy_swapchain(self.raw, None) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn desktop(formats: &[vk::Format]) -> Support {
        Support {
            capabilities: vk::SurfaceCapabilitiesKHR::default()
                .min_image_count(2)
                .current_extent(extent([800, 600]))
                .min_image_extent(extent([1, 1]))
                .max_image_extent(extent([4096, 4096]))
                .supported_composite_alpha(
                    vk::CompositeAlphaFlagsKHR::OPAQUE | vk::CompositeAlphaFlagsKHR::INHERIT,
                )
                .supported_usage_flags(vk::ImageUsageFlags::TRANSFER_DST),
            formats: formats
                .iter()
                .map(|&format| vk::SurfaceFormatKHR {
                    format,
                    color_space: Choice::COLOUR_SPACE,
                })
                .collect(),
            present_modes: vec![vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::FIFO],
        }
    }

    #[test]
    fn a_plain_format_is_preferred_to_srgb_and_others_are_named_as_missing() {
        let format =
            |offered| Choice::new(&desktop(offered), [1, 1], true).map(|choice| choice.format);
        let both = [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_UNORM];
        assert_eq!(format(&both).unwrap(), both[1]);
        assert_eq!(format(&both[..1]).unwrap(), both[0]);
        let error = format(&[vk::Format::R5G6B5_UNORM_PACK16]).unwrap_err();
        assert!(error.to_string().contains("8-bit RGBA or BGRA"), "{error}");
    }

    #[test]
    fn the_surface_decides_the_size_unless_it_leaves_that_open() {
        let mut support = desktop(&Choice::FORMATS);
        let size = |support: &Support| Choice::new(support, [640, 9999], true).unwrap().size;
        assert_eq!(size(&support), [800, 600]);
        support.capabilities.current_extent = extent([u32::MAX; 2]);
        assert_eq!(size(&support), [640, 4096]);
    }

    #[test]
    fn only_what_the_surface_offers_is_asked_for() {
        let mut support = desktop(&Choice::FORMATS);
        let paced = Choice::new(&support, [1, 1], true).unwrap();
        assert_eq!(
            (paced.present_mode, paced.image_count),
            (vk::PresentModeKHR::FIFO, 3)
        );
        assert_eq!(paced.alpha, vk::CompositeAlphaFlagsKHR::OPAQUE);
        support.capabilities.max_image_count = 2;
        let free = Choice::new(&support, [1, 1], false).unwrap();
        assert_eq!(
            (free.present_mode, free.image_count),
            (vk::PresentModeKHR::MAILBOX, 2)
        );
    }
}
