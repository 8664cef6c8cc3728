//! The GPUs of the machine, and the choice between them.

use ash::khr;
use ash::vk::{self, FormatFeatureFlags as Uses};

use super::instance::{API_VERSION, has_extension};
use super::texels::TexelFormat;
use super::{Instance, Surface};
use crate::error::{Error, Result};

/// A GPU that can run the renderer.
pub(crate) struct Adapter {
    pub(crate) name: String,
    pub(crate) is_software: bool,
    pub(crate) is_discrete: bool,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) limits: vk::PhysicalDeviceLimits,
    pub(super) queue_family: u32,
    /// 0 if the queue has no clock.
    pub(super) timestamp_bits: u32,
    pub(super) depth_format: vk::Format,
    pub(super) has_anisotropy: bool,
    /// Whether textures can have 16-bit texels.
    pub(super) has_packed_texels: bool,
    pub(super) is_portability_subset: bool,
}

/// A GPU, whether or not it will do.
struct Listed {
    raw: vk::PhysicalDevice,
    name: String,
    properties: vk::PhysicalDeviceProperties,
}

impl Adapter {
    /// The names of all GPUs, in the driver's order.
    pub(crate) fn names(instance: &Instance) -> Result<Vec<String>> {
        Ok(list(instance)?.into_iter().map(|gpu| gpu.name).collect())
    }

    /// The GPUs that `wanted` matches, the most capable first. Each is `Ok` if it reports that it
    /// can draw to `surface`, and otherwise says what it lacks.
    pub(crate) fn candidates(
        instance: &Instance,
        surface: Option<&Surface>,
        wanted: Option<&str>,
    ) -> Result<Vec<Result<Self, String>>> {
        let all = list(instance)?;
        let numbered = || all.iter().enumerate();
        let mut candidates: Vec<_> = numbered()
            .filter(|(index, gpu)| {
                wanted.is_none_or(|wanted| matches(wanted, *index, &gpu.name, all.len()))
            })
            .map(|(_, gpu)| gpu)
            .collect();
        if candidates.is_empty() {
            let found: Vec<_> = numbered()
                .map(|(index, gpu)| format!("{index} = {}", gpu.name))
                .collect();
            return Err(Error::NoSuchGpu {
                wanted: wanted.unwrap_or_default().to_owned(),
                found: found.join(", "),
            });
        }
        candidates.sort_by_key(|gpu| rank(gpu.properties.device_type));

        let inspect = |gpu: &Listed| {
            Self::inspect(instance, gpu, surface)
                .map_err(|lack| format!("{} lacks {lack}", gpu.name))
        };
        Ok(candidates.into_iter().map(inspect).collect())
    }

    /// Checks that the GPU has all that the renderer needs. The error is what it lacks.
    fn inspect(
        instance: &Instance,
        gpu: &Listed,
        surface: Option<&Surface>,
    ) -> Result<Self, &'static str> {
        if gpu.properties.api_version < API_VERSION {
            return Err("Vulkan 1.1");
        }
        // SAFETY: queries about a GPU that this instance listed.
        let (extensions, families, features) = unsafe {
            (
                instance
                    .raw
                    .enumerate_device_extension_properties(gpu.raw)
                    .unwrap_or_default(),
                instance
                    .raw
                    .get_physical_device_queue_family_properties(gpu.raw),
                instance.raw.get_physical_device_features(gpu.raw),
            )
        };
        if surface.is_some() && !has_extension(&extensions, khr::swapchain::NAME) {
            return Err("the extension VK_KHR_swapchain");
        }
        let (queue_family, family) = (0..)
            .zip(&families)
            .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))
            .find(|(index, _)| surface.is_none_or(|surface| surface.is_reached_by(gpu.raw, *index)))
            .ok_or(match surface {
                Some(_) => "a graphics queue that can present to this window",
                None => "a graphics queue",
            })?;
        let offers = |format, wanted| {
            // SAFETY: as above.
            let uses = unsafe {
                instance
                    .raw
                    .get_physical_device_format_properties(gpu.raw, format)
            };
            uses.optimal_tiling_features.contains(wanted)
        };
        // Vulkan promises one of the two.
        let depth_format = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32]
            .into_iter()
            .find(|&format| offers(format, Uses::DEPTH_STENCIL_ATTACHMENT | Uses::SAMPLED_IMAGE))
            .ok_or("a depth buffer of 24 or 32 bits")?;
        // Vulkan promises both of these too, but a driver that translates it to another API may
        // lack them.
        let filtered = Uses::SAMPLED_IMAGE | Uses::SAMPLED_IMAGE_FILTER_LINEAR | Uses::TRANSFER_DST;
        let has_packed_texels = [TexelFormat::Rgb565, TexelFormat::Bgra4]
            .iter()
            .all(|format| offers(format.raw(), filtered));

        let is_software = gpu.properties.device_type == vk::PhysicalDeviceType::CPU;
        Ok(Self {
            name: gpu.name.clone(),
            is_software,
            is_discrete: gpu.properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU,
            raw: gpu.raw,
            limits: gpu.properties.limits,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            depth_format,
            has_anisotropy: features.sampler_anisotropy == vk::TRUE,
            has_packed_texels,
            is_portability_subset: has_extension(&extensions, khr::portability_subset::NAME),
        })
    }

    /// A bit for each number of samples that a target can have.
    pub(crate) fn sample_counts(&self) -> u32 {
        (self.limits.framebuffer_color_sample_counts
            & self.limits.framebuffer_depth_sample_counts
            & self.limits.sampled_image_depth_sample_counts)
            .as_raw()
    }

    /// The most that a sampler may ask for.
    pub(crate) fn anisotropy_limit(&self) -> u32 {
        if self.has_anisotropy {
            self.limits.max_sampler_anisotropy as u32
        } else {
            1
        }
    }

    /// The most that the options offer. Mesa 22's software filter can take minutes over one frame
    /// of ground at a low angle.
    pub(crate) fn most_anisotropy(&self) -> u32 {
        if self.is_software {
            1
        } else {
            self.anisotropy_limit()
        }
    }

    /// The longest side of a texture or target, in pixels.
    pub(crate) fn longest_side(&self) -> u32 {
        let limits = &self.limits;
        limits
            .max_image_dimension2_d
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height)
    }
}

fn list(instance: &Instance) -> Result<Vec<Listed>> {
    // SAFETY: the instance is alive. The loader fails here when no driver finds its hardware.
    let gpus = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
    if gpus.is_empty() {
        return Err(Error::NoDriver("Vulkan lists no GPU".into()));
    }
    let describe = |raw| {
        // SAFETY: the instance has just listed it.
        let properties = unsafe { instance.raw.get_physical_device_properties(raw) };
        let name = properties.device_name_as_c_str().unwrap_or(c"unnamed GPU");
        Listed {
            raw,
            name: name.to_string_lossy().into_owned(),
            properties,
        }
    };
    Ok(gpus.into_iter().map(describe).collect())
}

/// Whether `wanted` names the GPU with this index and name. A number that is too large to be an
/// index counts as part of a name, as in "RTX 3060".
fn matches(wanted: &str, index: usize, name: &str, count: usize) -> bool {
    const LEAST_MODEL_NUMBER: usize = 100;
    match wanted.parse::<usize>() {
        Ok(number) if number < count.max(LEAST_MODEL_NUMBER) => number == index,
        _ => name.to_lowercase().contains(&wanted.to_lowercase()),
    }
}

fn rank(kind: vk::PhysicalDeviceType) -> u8 {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_is_chosen_by_index_or_by_part_of_its_name() {
        let chosen = |wanted| matches(wanted, 1, "GeForce RTX 3060", 2);
        assert_eq!(["1", "rtx", "3060"].map(chosen), [true; 3]);
        assert_eq!(["0", "6", "radeon"].map(chosen), [false; 3]);
    }
}
