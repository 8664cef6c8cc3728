//! The texts that the player writes, by keys or letter by letter with a gamepad.

use rccars_fx::tr;
use rccars_net::Line;
use rccars_sim::career::Profile;
use winit::keyboard::KeyCode;

use super::page::{Item, Outcome};
use crate::input::{ClipboardReply, Input};
use crate::state::State;

/// Far more characters than an invite has.
const LONGEST_INVITE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Field {
    /// A player's name.
    Name,
    Invite,
    Chat,
}

impl Field {
    /// Takes a typed letter, Backspace or pasted text. Returns whether `input` was one of those.
    pub(crate) fn edit(self, input: &Input, state: &mut State) -> bool {
        match input {
            Input::KeyDown {
                key: KeyCode::Backspace,
                ..
            } => self.delete_last(state),
            &Input::KeyDown {
                text: Some(letter), ..
            } if !letter.is_control() => self.add([letter], state),
            // A pasted invite replaces the text, since an invite is always pasted whole.
            Input::Clipboard(ClipboardReply::Pasted(text)) if self == Self::Invite => {
                state.online.invite.clear();
                self.add(text.trim().chars(), state);
            }
            Input::Clipboard(ClipboardReply::Pasted(text)) => self.add(text.trim().chars(), state),
            _ => return false,
        }
        true
    }

    /// The items with which a gamepad chooses a letter, adds it, and takes one back.
    pub(super) fn spelling(self, state: &State) -> [Item; 3] {
        let letter = state.choices.letter;
        let marks = if self == Self::Chat { " .,!?'-:)" } else { "" };
        let alphabet =
            tr!(state, "the letters that a gamepad offers" => "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
                .chars()
                .chain('0'..='9')
                .chain(marks.chars());
        let name = |&letter: &char| match letter {
            ' ' => tr!(state, "key" => "Space").to_owned(),
            letter => letter.into(),
        };
        [
            Item::choice(
                tr!(state, "Letter"),
                letter,
                alphabet,
                name,
                |state, letter| state.choices.letter = letter,
            ),
            Item::button(
                tr!(state, "Add {letter}", letter = name(&letter)),
                move |state| {
                    self.add([letter], state);
                    Outcome::Stay
                },
            ),
            Item::button(tr!(state, "the last letter" => "Delete"), move |state| {
                self.delete_last(state);
                Outcome::Stay
            }),
        ]
    }

    fn add(self, letters: impl IntoIterator<Item = char>, state: &mut State) {
        let longest = match self {
            Self::Name => Profile::MAX_NAME_LEN,
            Self::Invite => LONGEST_INVITE,
            Self::Chat => Line::LONGEST,
        };
        let spaced = |letter: char| if letter.is_control() { ' ' } else { letter };
        if let Some(text) = self.text(state) {
            let room = longest.saturating_sub(text.chars().count());
            text.extend(letters.into_iter().map(spaced).take(room));
        }
    }

    fn delete_last(self, state: &mut State) {
        if let Some(text) = self.text(state) {
            text.pop();
        }
    }

    fn text(self, state: &mut State) -> Option<&mut String> {
        match self {
            Self::Name => Some(&mut state.choices.name),
            Self::Invite => Some(&mut state.online.invite),
            Self::Chat => Some(&mut state.online.room.as_mut()?.chat.draft),
        }
    }
}
