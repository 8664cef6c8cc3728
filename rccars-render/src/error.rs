//! What can go wrong, in words that say what to do about it.

use std::fmt;

use ash::vk;

/// The result of setting up or drawing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the renderer could not start or go on.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Vulkan's loader or a driver is missing.
    #[error(
        "no Vulkan driver was found ({0}). Install your graphics card's driver; on Debian and \
         Ubuntu the packages are libvulkan1 and mesa-vulkan-drivers"
    )]
    NoDriver(String),
    /// No GPU has the index or name that was asked for.
    #[error("no GPU matches \"{wanted}\". Give an index or a part of a name: {found}")]
    #[non_exhaustive]
    NoSuchGpu {
        /// The choice.
        wanted: String,
        /// The GPUs that there are.
        found: String,
    },
    /// The GPU lacks something that the renderer needs, named here.
    #[error("{0}. Update the graphics driver or choose another GPU")]
    Unsupported(String),
    /// The window's system gave no handle to draw to.
    #[error("the window cannot be drawn to: {0}")]
    Window(#[from] raw_window_handle::HandleError),
    /// The picture is empty or larger than the GPU allows.
    #[error("a picture of {} x {} pixels cannot be drawn: each side must be 1 to {most}", size[0], size[1])]
    #[non_exhaustive]
    Size {
        /// What was asked for.
        size: [u32; 2],
        /// The longest side that the GPU takes.
        most: u32,
    },
    /// There is no room for something.
    #[error(
        "out of graphics memory for {name} ({cause}). Lower the resolution, the render scale or \
         the anti-aliasing"
    )]
    #[non_exhaustive]
    Memory {
        /// What it was wanted for.
        name: String,
        /// The allocator's reason.
        cause: String,
    },
    /// [`Renderer::read_back`](crate::Renderer::read_back) came before any picture of the present
    /// size and options.
    #[error("there is no picture to read back yet")]
    NothingDrawn,
    /// The driver refused a call.
    #[error("the graphics driver could not {action}: {cause}")]
    #[non_exhaustive]
    Driver {
        /// What it was asked to do.
        action: &'static str,
        /// Vulkan's answer.
        cause: String,
    },
}

/// `unwrap` and a `main` that returns an error print this, so it is the readable message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Says what a failed Vulkan call was for.
pub(crate) trait VulkanContext<T> {
    /// `action` continues "the graphics driver could not ...".
    fn during(self, action: &'static str) -> Result<T>;
}

impl<T> VulkanContext<T> for Result<T, vk::Result> {
    fn during(self, action: &'static str) -> Result<T> {
        self.map_err(|code| Error::Driver {
            action,
            cause: format!("{code:?}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debug_prints_the_readable_message_with_its_cause() {
        let lost = Err::<(), _>(vk::Result::ERROR_DEVICE_LOST).during("show a frame");
        assert_eq!(
            format!("{:?}", lost.unwrap_err()),
            "the graphics driver could not show a frame: ERROR_DEVICE_LOST"
        );
    }
}
