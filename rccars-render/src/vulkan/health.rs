//! Tracks the repairs that a window's swapchain needs after the driver's errors, and when to give
//! up on it.

use std::time::Duration;

use ash::vk;

use crate::error::{Error, Result, VulkanContext};

/// This many repairs in a row are tried at once. Later ones each wait for [`PAUSE`], so that
/// [`MOST_FAILURES`] outlasts a change of monitors or of graphics mode.
const QUICK_REPAIRS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(50);
const MOST_FAILURES: u32 = 300;

/// What must be done before the next frame, in rising order of effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Repair {
    None,
    /// The swapchain works, but may no longer be the one to ask for.
    Check,
    #[default]
    NewSwapchain,
    NewSurface,
}

#[derive(Debug, Default)]
pub(super) struct Health {
    pub(super) repair: Repair,
    /// How often the swapchain has failed since it last showed a frame or the window changed.
    failures: u32,
}

impl Health {
    pub(super) fn needs(&mut self, repair: Repair) {
        self.repair = self.repair.max(repair);
    }

    /// Resets the count of failures, after a frame has been shown or the window has changed.
    pub(super) fn forget_failures(&mut self) {
        self.failures = 0;
    }

    /// How long to wait before a repair.
    pub(super) fn pause(&self) -> Duration {
        if self.failures > QUICK_REPAIRS {
            PAUSE
        } else {
            Duration::ZERO
        }
    }

    /// Turns the failures that are routine for a window into `None` and a repair, until there have
    /// been too many.
    pub(super) fn check<T>(
        &mut self,
        result: Result<T, vk::Result>,
        action: &'static str,
    ) -> Result<Option<T>> {
        match result {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(None),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.needs(Repair::NewSwapchain),
            Err(vk::Result::ERROR_SURFACE_LOST_KHR) => self.needs(Repair::NewSurface),
            other => return other.during(action).map(Some),
        }
        self.failures += 1;
        if self.failures > MOST_FAILURES {
            return Err(Error::Unsupported(
                "the window no longer takes the GPU's frames".into(),
            ));
        }
        Ok(None)
    }

    /// The same for acquiring and presenting, which also tell whether the image is suboptimal. Such
    /// an image is used all the same. Some drivers say so in only one of the two calls.
    pub(super) fn check_image<T>(
        &mut self,
        result: Result<(T, bool), vk::Result>,
        action: &'static str,
    ) -> Result<Option<T>> {
        if let Ok((_, true)) = result {
            self.needs(Repair::Check);
        }
        self.check(result.map(|(image, _)| image), action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_of_the_driver_asks_for_its_repair() {
        let cases = [
            (Ok((7, false)), Some(7), Repair::None),
            (Ok((7, true)), Some(7), Repair::Check),
            (Err(vk::Result::TIMEOUT), None, Repair::None),
            (
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR),
                None,
                Repair::NewSwapchain,
            ),
            (
                Err(vk::Result::ERROR_SURFACE_LOST_KHR),
                None,
                Repair::NewSurface,
            ),
        ];
        for (answer, image, repair) in cases {
            let mut health = Health {
                repair: Repair::None,
                failures: 0,
            };
            assert_eq!(health.check_image(answer, "acquire").unwrap(), image);
            assert_eq!(health.repair, repair);
        }
    }

    #[test]
    fn repairs_slow_down_and_then_end_unless_a_frame_gets_through() {
        let fail = |health: &mut Health| {
            health.check::<()>(Err(vk::Result::ERROR_OUT_OF_DATE_KHR), "present")
        };
        let mut health = Health::default();
        for _ in 0..1000 {
            fail(&mut health).unwrap();
            assert_eq!(health.pause(), Duration::ZERO);
            health.forget_failures();
        }
        let is_split = (0..1000).map_while(|_| fail(&mut health).ok().map(|_| health.pause()));
        assert_eq!(is_split.sum::<Duration>(), Duration::from_millis(14_850));
    }
}
