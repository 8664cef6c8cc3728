//! The clipboard, and the line of chat that is typed over the lobby or the race.

use rccars_fx::phrase;
use winit::keyboard::KeyCode;

use super::{ClipboardRequest, Game};
use crate::input::{ClipboardReply, Input};
use crate::menu::{Field, RoomScreen, Screen};

impl Game {
    pub(super) fn is_typing(&self) -> bool {
        self.room().is_some_and(|room| room.chat.is_typing)
    }

    pub(super) fn stop_typing(&mut self) {
        if let Some(room) = &mut self.state.online.room {
            room.chat.is_typing = false;
        }
    }

    /// Handles pasting, and opening, editing and sending a line of chat. Returns whether it used
    /// `input`.
    pub(super) fn handle_typing(&mut self, input: &Input, is_pad_press: bool) -> bool {
        let screen = self.showing_screen().cloned();
        if let Input::Clipboard(reply) = input {
            self.report_clipboard(reply);
        }
        let takes_text = self.is_typing() || screen.as_ref().and_then(Screen::field).is_some();
        if self.is_paste(input) && (takes_text || screen == Some(Screen::Online)) {
            if screen == Some(Screen::Online) {
                self.main_menu.open(Screen::Join, &self.state);
            }
            self.requests.clipboard = Some(ClipboardRequest::Paste);
            return true;
        }
        if is_pad_press || matches!(input, Input::MouseDown | Input::MouseBack) {
            self.stop_typing();
        }
        if self.is_typing() && Field::Chat.edit(input, &mut self.state) {
            return true;
        }
        let is_in_race = self.shows_bare_race() && !self.is_loading();
        let (&Input::KeyDown { key, is_repeat, .. }, Some(room)) =
            (input, &mut self.state.online.room)
        else {
            return false;
        };
        let is_enter = matches!(key, KeyCode::Enter | KeyCode::NumpadEnter);
        if !room.chat.is_typing {
            let opens = if is_in_race {
                (key == KeyCode::KeyT || is_enter) && !self.state.options.controls.drives(key, 1)
            } else {
                key == KeyCode::KeyT && screen == Some(Screen::Room(RoomScreen::Lobby))
            };
            room.chat.is_typing = opens && !is_repeat;
            return room.chat.is_typing;
        }
        if is_enter && !is_repeat {
            room.send_draft();
            room.chat.is_typing = false;
        } else if key == KeyCode::Escape {
            room.chat.draft.clear();
            room.chat.is_typing = false;
        }
        true
    }

    fn is_paste(&self, input: &Input) -> bool {
        let &Input::KeyDown { key, text, .. } = input else {
            return false;
        };
        // On a layout without Latin letters, the key in the US layout's place counts as V.
        let is_v = match text {
            Some(letter) if letter.is_ascii_graphic() => letter.eq_ignore_ascii_case(&'v'),
            Some(_) | None => key == KeyCode::KeyV,
        };
        let has_control = self
            .held
            .any(&[KeyCode::ControlLeft, KeyCode::ControlRight]);
        (is_v && has_control && !self.held.alt()) || (key == KeyCode::Insert && self.held.shift())
    }

    fn report_clipboard(&mut self, reply: &ClipboardReply) {
        let notices = &mut self.state.notices;
        match reply {
            ClipboardReply::Copied => notices.inform(phrase!("The invite is on the clipboard.")),
            ClipboardReply::Pasted(text) if text.is_empty() => {
                notices.inform(phrase!("There is no text on the clipboard."))
            }
            ClipboardReply::Pasted(text) => log::info!("pasted {} bytes", text.len()),
            ClipboardReply::Failed(cause) => notices.warn(phrase!(
                "The clipboard cannot be used: {cause}",
                cause = cause
            )),
        }
    }
}
