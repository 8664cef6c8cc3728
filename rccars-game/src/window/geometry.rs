//! The window's size and mode: fitted to the monitor, and remembered as the player changes them.

use std::time::{Duration, Instant};

use winit::dpi::{LogicalSize, PhysicalSize};

use crate::store::{Bounded, Display};

/// The smallest window. It is in pixels, because a desktop's scale may be far off: it is 4.5 on a
/// Steam Deck.
pub(super) const SMALLEST: PhysicalSize<u32> = PhysicalSize::new(320, 240);
/// The share of a monitor's height that a title bar and a task bar leave.
const USABLE_HEIGHT: f64 = 0.9;
const LONGEST_SIDE: u32 = 16_384;
/// How long a desktop may take to change the mode. During that time, a report of the old mode is
/// ignored.
const MODE_CHANGE_TIME: Duration = Duration::from_secs(1);

/// The size that the options ask for, made smaller in proportion if it would not fit a monitor of
/// this many pixels and this scale.
pub(super) fn fitted(
    display: &Display,
    monitor: Option<PhysicalSize<u32>>,
    scale: f64,
) -> LogicalSize<f64> {
    let width = f64::from(display.width.0.max(SMALLEST.width));
    let height = f64::from(display.height.0.max(SMALLEST.height));
    let mut share = 1.0_f64;
    if let Some(monitor) = monitor.filter(|size| size.width > 0 && size.height > 0) {
        let room = monitor.to_logical::<f64>(scale);
        share = share
            .min(room.width / width)
            .min(USABLE_HEIGHT * room.height / height);
    }
    LogicalSize::new(share * width, share * height)
}

/// The window as the desktop has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Geometry {
    pub(super) size: LogicalSize<u32>,
    pub(super) is_fullscreen: bool,
    pub(super) is_maximized: bool,
}

/// Copies into the options the changes that the player makes to the window through the desktop.
pub(super) struct GeometryTracker {
    /// The geometry at the last observation.
    seen: Geometry,
    /// The geometry that was last copied into the options.
    adopted: Geometry,
    mode_requested: Option<Instant>,
}

impl GeometryTracker {
    pub(super) fn new(opened: Geometry) -> Self {
        Self {
            seen: opened,
            adopted: opened,
            mode_requested: None,
        }
    }

    /// Notes that the game itself has asked for full screen, or for its end.
    pub(super) fn note_mode_request(&mut self, now: Instant) {
        self.mode_requested = Some(now);
    }

    /// Puts a change into `display` once it has been seen twice, as a desktop changes the size and
    /// the mode one after the other.
    pub(super) fn follow(&mut self, geometry: Geometry, display: &mut Display, now: Instant) {
        let is_steady = std::mem::replace(&mut self.seen, geometry) == geometry;
        let is_changing = geometry.is_fullscreen != display.fullscreen
            && self
                .mode_requested
                .is_some_and(|time| now - time < MODE_CHANGE_TIME);
        let is_minimized = geometry.size.width == 0 || geometry.size.height == 0;
        if !is_steady || is_changing || is_minimized {
            return;
        }
        if self.adopted.is_fullscreen != geometry.is_fullscreen {
            self.adopted.is_fullscreen = geometry.is_fullscreen;
            display.fullscreen = geometry.is_fullscreen;
        }
        if geometry.is_fullscreen {
            return;
        }
        if self.adopted.is_maximized != geometry.is_maximized {
            self.adopted.is_maximized = geometry.is_maximized;
            display.maximized = geometry.is_maximized;
        }
        if !geometry.is_maximized && self.adopted.size != geometry.size {
            self.adopted.size = geometry.size;
            display.width = Bounded(geometry.size.width.min(LONGEST_SIDE));
            display.height = Bounded(geometry.size.height.min(LONGEST_SIDE));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_window_fits_each_monitor_and_keeps_its_shape() {
        let cases = [
            ([1280, 800], 4.5, [1280, 720]),
            ([1920, 1080], 1.5, [1728, 972]),
            ([1920, 1080], 1.0, [1280, 720]),
            ([3840, 2160], 2.0, [2560, 1440]),
            ([1024, 768], 1.0, [1024, 576]),
            ([0, 0], 1.0, [1280, 720]),
        ];
        for (monitor, scale, expected) in cases {
            let size = fitted(&Display::default(), Some(monitor.into()), scale);
            assert_eq!(
                size.to_physical::<u32>(scale),
                expected.into(),
                "{monitor:?} at {scale}"
            );
        }
    }

    #[test]
    fn only_a_size_that_the_player_gave_a_plain_window_is_remembered() {
        let plain = |width| Geometry {
            size: LogicalSize::new(width, 500),
            is_fullscreen: false,
            is_maximized: false,
        };
        let fullscreen = Geometry {
            is_fullscreen: true,
            ..plain(1920)
        };
        let maximized = Geometry {
            is_maximized: true,
            ..plain(1900)
        };
        let mut tracker = GeometryTracker::new(plain(900));
        let mut display = Display::default();
        let mut after = |looks: &[Geometry]| {
            for &geometry in looks {
                tracker.follow(geometry, &mut display, Instant::now());
            }
            (display.width.0, display.fullscreen, display.maximized)
        };
        assert_eq!(after(&[plain(900); 2]), (1280, false, false));
        assert_eq!(after(&[plain(700); 2]), (700, false, false));
        assert_eq!(
            after(&[plain(1920), fullscreen, fullscreen]),
            (700, true, false)
        );
        assert_eq!(after(&[maximized; 2]), (700, false, true));
        assert_eq!(after(&[plain(0); 2]), (700, false, true));
    }
}
