//! The keys, buttons and mouse during a race or a replay that has no menu over it.

use gilrs::Button;
use rccars_fx::draw::Style;
use rccars_fx::phrase;
use winit::keyboard::KeyCode;

use super::Game;
use super::mode::Mode;
use crate::input::{Held, Input, Move, STYLE_KEY};
use crate::menu::{Menu, RoomScreen, Screen};
use crate::session::{PhotoRequest, Shortcut};
use crate::store::StyleChoice;

impl Game {
    /// Offers `input` in turn to the style key, the demo, photo mode, the developer's keys and the
    /// replay viewer. The race gets what none of them uses.
    pub(super) fn handle_in_race(&mut self, input: &Input, pressed: Option<Button>) {
        let Some(session) = self.mode.session_mut() else {
            return;
        };
        let is_replay = session.source.playback().is_some();
        let is_driving = !is_replay && !session.is_in_photo_mode();
        let controls = &self.state.options.controls;
        if input.pressed_key() == Some(STYLE_KEY)
            && !(is_driving && controls.drives(STYLE_KEY, session.seats.len()))
        {
            return self.switch_style();
        }
        if session.is_demo() {
            return self.handle_in_demo(input, pressed);
        }
        if session.is_in_photo_mode() {
            match session.handle_photo_input(input, pressed) {
                Some(PhotoRequest::Save) => self.requests.screenshot = true,
                Some(PhotoRequest::Leave) if !is_replay => self.open_pause_menu(),
                Some(PhotoRequest::Leave) | None => {}
            }
            return;
        }
        if self.cli.dev && !session.is_online() && session.handle_developer_input(input, &self.held)
        {
            return;
        }
        if session.handle_viewer_input(input, pressed) {
            return;
        }

        if let Some(key) = input.pressed_key() {
            self.handle_race_key(key);
        } else if pressed == Some(Button::Start) {
            self.open_pause_menu();
        } else if pressed == Some(Button::Select)
            && session.is_online()
            && !controls.binds(Button::Select)
        {
            session.menu = Some(Menu::new(Screen::Room(RoomScreen::Chat), &self.state));
        } else if *input == Input::MouseBack && (session.is_online() || is_replay) {
            self.open_pause_menu();
        } else if *input == Input::MouseDown {
            self.change_watched_car(Move::Right);
        }
    }

    fn handle_race_key(&mut self, key: KeyCode) {
        if key == KeyCode::Escape {
            if self.has_menus {
                self.open_pause_menu();
            } else {
                self.leave_race();
            }
            return;
        }
        if let Some(step) = Move::of_key(key) {
            self.change_watched_car(step);
        }
        let Some(session) = self.mode.session_mut() else {
            return;
        };
        if session.is_online() || self.state.options.controls.drives(key, session.seats.len()) {
            return;
        }
        if matches!(key, KeyCode::KeyP | KeyCode::Pause) {
            session.is_paused = !session.is_paused;
        }
        // A shortcut would throw away the result of a race that was started from the menus.
        if !self.has_menus
            && let Some(shortcut) = Shortcut::of_key(key)
            && let Some(plan) = session.apply(shortcut)
        {
            self.load(plan);
        }
    }

    /// Changes to the style that is not on the screen.
    fn switch_style(&mut self) {
        let Some(session) = self.mode.session() else {
            return;
        };
        let (style, notice) = match session.style(&self.state.options) {
            Style::Original => (StyleChoice::Enhanced, phrase!("Enhanced style")),
            Style::Enhanced => (StyleChoice::Original, phrase!("Original style")),
        };
        let is_retail = session.is_on_retail_track();
        let is_automatic = style.on_track(is_retail) == StyleChoice::Automatic.on_track(is_retail);
        self.state.options.picture.style = if is_automatic {
            StyleChoice::Automatic
        } else {
            style
        };
        self.state.notices.inform(notice);
        self.state.save();
    }

    /// Lets a spectator follow the previous or the next player.
    pub(super) fn change_watched_car(&mut self, step: Move) {
        if let Some(session) = self.mode.session_mut()
            && session.menu.is_none()
            && session.is_spectating()
        {
            match step {
                Move::Left => session.follow_next(-1),
                Move::Right => session.follow_next(1),
                Move::Up | Move::Down | Move::Accept | Move::Back => {}
            }
        }
    }

    /// Passes the held keys and buttons to the cars, unless a menu or the chat is using them.
    pub(super) fn read_controls(&mut self) {
        let is_typing = self.is_typing();
        let Mode::Racing(session, _) = &mut self.mode else {
            return;
        };
        let controls = &self.state.options.controls;
        if session.menu.is_none() && !session.is_paused && !session.is_in_photo_mode() && !is_typing
        {
            session.read_controls(&self.held, controls);
            let changes = session.read_camera_controls(&self.held, controls);
            for (seat, is_changed) in changes.into_iter().enumerate() {
                if is_changed {
                    let view = &mut self.state.options.cameras.views[seat];
                    *view = view.next();
                    self.state.save();
                }
            }
        } else if session.is_online() {
            // An online race goes on meanwhile, with all controls released.
            session.read_controls(&Held::default(), controls);
        }
    }
}
