//! From keys and gamepads to driving controls and menu moves. Only `gamepads` touches a device.

mod axes;
mod bindings;
mod gamepads;
mod held;
mod ignore_list;
mod labels;
mod roster;

use std::path::PathBuf;

use gilrs::Button;
use winit::keyboard::KeyCode;

pub(crate) use axes::HalfAxis;
pub(crate) use bindings::{Bindings, Control, Scheme};
pub(crate) use gamepads::Gamepads;
pub(crate) use held::{Held, pad_of_seat};
pub(crate) use labels::{KeyLabels, button_label};

/// Switches between the two styles of picture, unless the player drives with it.
pub(crate) const STYLE_KEY: KeyCode = KeyCode::KeyI;

/// Something that the player did.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    /// `key` is the position on the keyboard, and `text` what the layout makes of it.
    KeyDown {
        key: KeyCode,
        text: Option<char>,
        is_repeat: bool,
    },
    KeyUp(KeyCode),
    /// In pixels of the frame.
    PointerMoved([f32; 2]),
    MouseDown,
    MouseUp,
    /// The right button, which goes back.
    MouseBack,
    /// One notch: 1 away from the player, or -1.
    Wheel(f32),
    Pad(usize, PadInput),
    FocusLost,
    Dropped(PathBuf),
    /// The game's folder from a picker, or `None` if any picker was cancelled or the desktop has
    /// none.
    Picked(Option<PathBuf>),
    Clipboard(ClipboardReply),
}

/// What has come of a request to the clipboard.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClipboardReply {
    Copied,
    Pasted(String),
    /// Why it cannot be used.
    Failed(String),
}

impl Input {
    /// The key that has just gone down. The repeats of a held key do not count.
    pub(crate) fn pressed_key(&self) -> Option<KeyCode> {
        match *self {
            Self::KeyDown {
                key,
                is_repeat: false,
                ..
            } => Some(key),
            _ => None,
        }
    }

    /// The input that releases the same key, button or stick. Other inputs are returned unchanged.
    pub(crate) fn released(&self) -> Self {
        match *self {
            Self::KeyDown { key, .. } => Self::KeyUp(key),
            Self::Pad(id, input) => Self::Pad(id, input.released()),
            _ => self.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PadInput {
    Connected,
    Disconnected,
    /// From 0 to 1.
    Button(Button, f32),
    /// The left stick, from -1 to 1: axis 0 is to the right and axis 1 up.
    Stick(usize, f32),
    /// Any other axis, or a button without a name, by its code: from -1 to 1, and 0 at rest.
    Axis(u32, f32),
}

impl PadInput {
    fn released(self) -> Self {
        match self {
            Self::Button(button, _) => Self::Button(button, 0.0),
            Self::Stick(axis, _) => Self::Stick(axis, 0.0),
            Self::Axis(code, _) => Self::Axis(code, 0.0),
            Self::Connected | Self::Disconnected => self,
        }
    }
}

/// A move in a menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

impl Move {
    pub(crate) fn of_key(key: KeyCode) -> Option<Self> {
        Some(match key {
            KeyCode::ArrowUp | KeyCode::Numpad8 | KeyCode::KeyW => Self::Up,
            KeyCode::ArrowDown | KeyCode::Numpad2 | KeyCode::KeyS | KeyCode::Tab => Self::Down,
            KeyCode::ArrowLeft | KeyCode::Numpad4 | KeyCode::KeyA => Self::Left,
            KeyCode::ArrowRight | KeyCode::Numpad6 | KeyCode::KeyD => Self::Right,
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space => Self::Accept,
            KeyCode::Escape | KeyCode::Backspace => Self::Back,
            _ => return None,
        })
    }

    /// The move of a gamepad button. Directions repeat, so they come from [`Held::pad_move`]
    /// instead.
    pub(crate) fn of_button(button: Button) -> Option<Self> {
        match button {
            Button::South | Button::Start => Some(Self::Accept),
            Button::East => Some(Self::Back),
            _ => None,
        }
    }
}
