//! Finding the menu that is showing, and carrying out what it asks for.

use std::time::Duration;

use super::mode::Mode;
use super::{ClipboardRequest, Game, Pick};
use crate::menu::{Menu, Request, Screen};
use crate::session::LoadPlan;
use crate::state::State;

impl Game {
    /// The top screen of the menu that is showing, if one is.
    pub(super) fn showing_screen(&self) -> Option<&Screen> {
        if let Mode::Menu = self.mode {
            return self.has_menus.then(|| self.main_menu.screen());
        }
        self.mode.menu().map(Menu::screen)
    }

    /// Calls `act` on the menu that is showing, if there is one, and carries out the request that
    /// it returns.
    pub(super) fn use_menu(&mut self, act: impl FnOnce(&mut Menu, &mut State) -> Option<Request>) {
        let showing = if let Mode::Menu = self.mode {
            self.has_menus.then_some(&mut self.main_menu)
        } else {
            self.mode.menu_mut()
        };
        let Some(menu) = showing else { return };
        let request = act(menu, &mut self.state);
        self.sound.update_menu(Duration::ZERO, menu.cues.drain(..));
        if let Some(request) = request {
            self.carry_out(request);
        }
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Start(setup) => self.load(LoadPlan::Race(setup)),
            Request::Replay(recording, purpose) => self.use_replay(&recording, purpose),
            Request::RaceFile(path) => self.race_file(&path),
            Request::Demo => self.start_demo(),
            Request::PhotoMode => {
                if let Some(session) = self.resume() {
                    session.enter_photo_mode();
                }
            }
            Request::Resume if matches!(self.mode, Mode::Lobby(_)) => self.show_lobby([]),
            Request::Resume => _ = self.resume(),
            Request::BackToTrack { seat } => {
                if let Some(session) = self.resume() {
                    session.return_to_track(seat);
                }
            }
            Request::ChangeGame(folder) => self.change_game(&folder),
            Request::PickGameFolder => self.requests.picker = Some(Pick::GameFolder),
            Request::PickMod => self.requests.picker = Some(Pick::Mod),
            Request::InstallMod(path) => self.watcher.install(&path),
            Request::ShowModsFolder => self.requests.shows_mods_folder = true,
            Request::RaceAgain => self.race_again(),
            Request::LeaveRace if self.is_in_room() => self.give_up(),
            Request::LeaveRace => self.leave_race(),
            Request::Enter(target) => self.enter_room(target),
            Request::FindGames => self.find_games(),
            Request::LeaveRoom => self.leave_room(),
            Request::Copy(text) => self.requests.clipboard = Some(ClipboardRequest::Copy(text)),
            Request::Paste => self.requests.clipboard = Some(ClipboardRequest::Paste),
            Request::Quit => self.requests.exit = Some(Ok(())),
        }
    }

    pub(crate) fn refresh_menus(&mut self) {
        self.main_menu.refresh(&self.state);
        let menu = match &mut self.mode {
            Mode::Lobby(menu) => Some(&mut **menu),
            mode => mode.session_mut().and_then(|session| session.menu.as_mut()),
        };
        if let Some(menu) = menu {
            menu.refresh(&self.state);
        }
    }

    /// Opens `screens` in turn from the main menu.
    pub(super) fn show_screens(&mut self, screens: impl IntoIterator<Item = Screen>) {
        self.main_menu = Menu::new(Screen::Main, &self.state);
        for screen in screens {
            self.main_menu.open(screen, &self.state);
        }
    }
}
