//! What the game needs of a desktop and winit does not offer.

#[cfg(target_os = "linux")]
mod wayland;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::Arc;

use winit::keyboard::KeyCode;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// The keys that type, by their scan codes, which Linux and Windows share for them. The row of
/// digits is left out, as its keys are known by those even where they need Shift.
const TYPING_KEYS: [std::ops::RangeInclusive<u32>; 5] =
    [12..=13, 16..=27, 30..=41, 43..=53, 86..=86];

/// A desktop's extra services. Each default method gives the answer for a desktop that offers none.
pub(super) trait Desktop {
    /// False while the window is on another workspace, or the like.
    fn is_shown(&self) -> bool {
        true
    }

    /// Whether the window is in full screen, where winit knows only what it has asked for.
    fn is_fullscreen(&self) -> Option<bool> {
        None
    }

    /// Holds the screen saver off or lets it run. It is called several times a second.
    fn keep_awake(&mut self, _is_wanted: bool) {}

    /// What each of these keys types by itself in the present layout.
    fn characters(&mut self, _scan_codes: &[u32]) -> Vec<Option<char>> {
        Vec::new()
    }

    /// The characters on the keys, as far as they are known.
    fn layout(&mut self) -> Vec<(KeyCode, char)> {
        let scan_codes: Vec<u32> = TYPING_KEYS.into_iter().flatten().collect();
        let characters = self.characters(&scan_codes);
        let entry = |(&scan_code, character): (&u32, Option<char>)| {
            let winit::keyboard::PhysicalKey::Code(key) = KeyCode::from_scancode(scan_code) else {
                return None;
            };
            Some((
                key,
                character.filter(|character| !character.is_control() && *character != ' ')?,
            ))
        };
        scan_codes
            .iter()
            .zip(characters)
            .filter_map(entry)
            .collect()
    }
}

struct Unknown;

impl Desktop for Unknown {}

/// The desktop that `window` is on.
pub(super) fn connect(window: &Arc<Window>) -> Box<dyn Desktop> {
    let connect = || -> anyhow::Result<Box<dyn Desktop>> {
        Ok(match window.window_handle()?.as_raw() {
            #[cfg(target_os = "linux")]
            RawWindowHandle::Xlib(handle) => Box::new(x11::X11::connect(handle.window as u32)?),
            #[cfg(target_os = "linux")]
            RawWindowHandle::Wayland(_) => Box::new(wayland::Wayland::connect(window)?),
            #[cfg(windows)]
            RawWindowHandle::Win32(_) => Box::new(windows::Windows),
            _ => Box::new(Unknown),
        })
    };
    connect().unwrap_or_else(|error| {
        log::warn!(
            "the desktop does not tell its keyboard layout or hold off its screen saver: {error}"
        );
        Box::new(Unknown)
    })
}

/// The character on a key with this X keysym. A dead key has its accent.
#[cfg(target_os = "linux")]
fn character_of(keysym: u32) -> Option<char> {
    use xkeysym::Keysym;
    match Keysym::new(keysym) {
        Keysym::dead_grave => Some('`'),
        Keysym::dead_acute => Some('´'),
        Keysym::dead_circumflex => Some('^'),
        Keysym::dead_tilde => Some('~'),
        Keysym::dead_diaeresis => Some('¨'),
        other => other.key_char(),
    }
}

/// From a Linux scan code to the key code of X11 and xkbcommon.
#[cfg(target_os = "linux")]
const XKB_OFFSET: u32 = 8;
