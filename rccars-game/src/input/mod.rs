//! From keys and gamepads to driving controls and menu moves. Only `gamepads` touches a device.

mod bindings;
mod gamepads;
mod held;
mod labels;

use std::path::PathBuf;

use gilrs::Button;
use winit::keyboard::KeyCode;

pub(crate) use bindings::{Bindings, Control, Scheme};
pub(crate) use gamepads::Gamepads;
pub(crate) use held::Held;
pub(crate) use labels::{KeyLabels, button_label};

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
    /// In notches, away from the player.
    Wheel(f32),
    Pad(usize, PadInput),
    FocusLost,
    Dropped(PathBuf),
}

impl Input {
    /// The letting go of the same key, button or stick. Any other input stays as it is.
    pub(crate) fn released(&self) -> Self {
        match *self {
            Self::KeyDown { key, .. } => Self::KeyUp(key),
            Self::Pad(id, PadInput::Button(button, _)) => {
                Self::Pad(id, PadInput::Button(button, 0.0))
            }
            Self::Pad(id, PadInput::Stick(axis, _)) => Self::Pad(id, PadInput::Stick(axis, 0.0)),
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
            KeyCode::ArrowUp | KeyCode::KeyW => Self::Up,
            KeyCode::ArrowDown | KeyCode::KeyS | KeyCode::Tab => Self::Down,
            KeyCode::ArrowLeft | KeyCode::KeyA => Self::Left,
            KeyCode::ArrowRight | KeyCode::KeyD => Self::Right,
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Space => Self::Accept,
            KeyCode::Escape | KeyCode::Backspace => Self::Back,
            _ => return None,
        })
    }

    /// Directions are not here: they repeat, so they come from [`Held::pad_move`].
    pub(crate) fn of_button(button: Button) -> Option<Self> {
        match button {
            Button::South | Button::Start => Some(Self::Accept),
            Button::East => Some(Self::Back),
            _ => None,
        }
    }
}
