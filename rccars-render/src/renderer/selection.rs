//! Finding a GPU that works. One may claim that it can present to a window and then fail to, as
//! the discrete GPU of a hybrid laptop does on some Wayland desktops.

use crate::error::{Error, Result};

/// A window that is being placed and sized may refuse a few frames from a sound GPU.
const TRIAL_FRAMES: usize = 10;

/// Starts each GPU in turn until one succeeds. A candidate is a GPU with its name, or the reason
/// why it is not worth trying.
pub(crate) fn first_working<G, R>(
    candidates: impl IntoIterator<Item = Result<(String, G), String>>,
    mut start: impl FnMut(G) -> Result<R>,
) -> Result<R> {
    let mut refusals = Vec::new();
    for candidate in candidates {
        match candidate.map(|(name, gpu)| (name, start(gpu))) {
            Ok((_, Ok(started))) => {
                for refusal in refusals {
                    log::info!("passed over: {refusal}");
                }
                return Ok(started);
            }
            Ok((name, Err(Error::Unsupported(cause)))) => refusals.push(format!("{name}: {cause}")),
            Ok((name, Err(error))) => refusals.push(format!("{name}: {error}")),
            Err(lack) => refusals.push(lack),
        }
    }
    Err(Error::Unsupported(refusals.join("; ")))
}

/// Calls `show_frame` until it reports that a frame has reached the window, and fails after
/// [`TRIAL_FRAMES`] tries.
pub(crate) fn trial(mut show_frame: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..TRIAL_FRAMES {
        if show_frame()? {
            return Ok(());
        }
    }
    Err(Error::Unsupported(
        "the window takes none of its frames".into(),
    ))
}

#[cfg(test)]
mod tests {
    use ash::vk;

    use super::*;
    use crate::error::VulkanContext;

    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Gpu {
        FailsItsSwapchain,
        AlwaysOutOfDate,
        OutOfDateTwice,
        Sound,
    }

    fn chosen(gpus: &[Gpu]) -> Result<Gpu> {
        let unfit = Err("Old lacks Vulkan 1.1".to_owned());
        let named = gpus.iter().map(|&gpu| Ok((format!("{gpu:?}"), gpu)));
        first_working([unfit].into_iter().chain(named), |gpu| {
            let mut frames = 0;
            trial(|| {
                frames += 1;
                match gpu {
                    Gpu::FailsItsSwapchain => {
                        Err(vk::Result::ERROR_INITIALIZATION_FAILED).during("set up")
                    }
                    Gpu::AlwaysOutOfDate => Ok(false),
                    Gpu::OutOfDateTwice => Ok(frames > 2),
                    Gpu::Sound => Ok(true),
                }
            })?;
            Ok(gpu)
        })
    }

    #[test]
    fn a_gpu_that_cannot_present_gives_way_to_the_next() {
        let broken_first = [Gpu::FailsItsSwapchain, Gpu::AlwaysOutOfDate, Gpu::Sound];
        assert_eq!(chosen(&broken_first).unwrap(), Gpu::Sound);
        assert_eq!(
            chosen(&[Gpu::OutOfDateTwice, Gpu::Sound]).unwrap(),
            Gpu::OutOfDateTwice
        );
    }

    #[test]
    fn when_none_works_the_error_has_the_reason_of_each() {
        let error = chosen(&[Gpu::FailsItsSwapchain, Gpu::AlwaysOutOfDate]).unwrap_err();
        assert_eq!(
            error.to_string(),
            "Old lacks Vulkan 1.1; FailsItsSwapchain: the graphics driver could not set up: \
             ERROR_INITIALIZATION_FAILED; AlwaysOutOfDate: the window takes none of its frames. \
             Update the graphics driver or choose another GPU"
        );
    }
}
