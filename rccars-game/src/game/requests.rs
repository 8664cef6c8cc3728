//! What the game asks of the window, the desktop and the gamepads.

use anyhow::Result;

/// Requests from the game to the window and the devices. The window clears each one as it handles
/// it.
#[derive(Debug, Default)]
pub(crate) struct WindowRequests {
    /// To end the program, with this result.
    pub(crate) exit: Option<Result<()>>,
    pub(crate) screenshot: bool,
    /// To open one of the desktop's pickers.
    pub(crate) picker: Option<Pick>,
    /// To have the desktop show the mods folder.
    pub(crate) shows_mods_folder: bool,
    pub(crate) clipboard: Option<ClipboardRequest>,
    /// Gamepads to shake, each with a strength from 0 to 1.
    pub(crate) rumble: Vec<(usize, f32)>,
}

/// The answer comes back as [`Input::Clipboard`](crate::input::Input::Clipboard).
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClipboardRequest {
    Copy(String),
    Paste,
}

/// What a picker asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pick {
    /// The answer comes back as [`Input::Picked`](crate::input::Input::Picked).
    GameFolder,
    /// A file that is chosen comes back as [`Input::Dropped`](crate::input::Input::Dropped).
    Mod,
}
