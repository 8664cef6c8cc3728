//! Drawing whatever is showing, and what the window needs to know to pace its frames.

use rccars_fx::draw::Frame;
use rccars_fx::phrase;
use rccars_net::DataState;

use super::Game;
use super::mode::Mode;
use crate::menu::MenuView;
use crate::session::Session;

impl Game {
    /// Fills a frame that has been begun.
    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        if self.shows_loading_screen() {
            self.draw_loading_screen(frame);
        } else if let Some(session) = self.mode.session_mut() {
            session.draw(frame, &self.state);
            // Nothing may lie over a photo that is being saved.
            if session.is_in_photo_mode() && self.requests.screenshot {
                return;
            }
            self.draw_over_race(frame);
        } else if let Mode::Lobby(menu) = &mut self.mode {
            self.view.draw(menu, &self.state, frame);
        } else if self.has_menus {
            self.backdrop.draw(frame, &self.state);
            self.view.draw(&mut self.main_menu, &self.state, frame);
        }
        self.state.notices.draw(&self.state.content.kit, frame);
    }

    /// A race stays on the screen while another one on the same track loads.
    fn shows_loading_screen(&self) -> bool {
        let Mode::Loading { loading, previous } = &self.mode else {
            return false;
        };
        previous
            .session()
            .is_none_or(|session| loading.track.as_ref() != Some(session.race().assets().id()))
    }

    fn draw_loading_screen(&mut self, frame: &mut Frame) {
        let Mode::Loading { loading, .. } = &mut self.mode else {
            return;
        };
        // A draft shows no photo, because loading one would compile the finished track as well.
        let track = match &loading.track {
            Some(track) if !loading.is_draft => self.state.shown_content().track(track),
            Some(_) | None => None,
        };
        self.view
            .draw_loading(track, loading.progress(), &self.state, frame);
    }

    /// Draws the menu, the hints, the chat or the controls that lie over the race.
    fn draw_over_race(&mut self, frame: &mut Frame) {
        let banner = self.banner();
        let Some(session) = self.mode.session_mut() else {
            return;
        };
        if session.is_in_photo_mode() {
            session.draw_photo_mode(&self.held, &self.state, frame);
        } else if let Some(menu) = &mut session.menu {
            self.view.draw(menu, &self.state, frame);
        } else {
            session.draw_viewer(self.has_menus, &self.held, &self.state, frame);
            session.draw_hints(&self.held, &self.state, frame);
            MenuView::draw_over_race(banner.as_ref(), &self.state, frame);
        }
        if let Some(fault) = &self.reloading.fault {
            MenuView::draw_fault(fault, &self.state, frame);
        }
    }

    /// Notes that the renderer has copied what the frame that was last filled preloads.
    pub(crate) fn preloads_were_copied(&mut self) {
        if let Mode::Racing(session, _) | Mode::Watching(session) = &mut self.mode {
            session.drop_uploads();
        } else if let (Mode::Menu, Some(session)) = (&self.mode, &mut self.backdrop.session) {
            session.drop_uploads();
        }
    }

    /// Whether a load has only just begun. No frame is drawn then: a loading screen would only
    /// flash, and would slow the load.
    pub(crate) fn is_about_to_race(&self) -> bool {
        matches!(&self.mode, Mode::Loading { loading, .. } if loading.has_just_begun())
    }

    /// Whether the screen is almost static while other threads work. A software driver then draws
    /// less often, to leave them the CPU.
    pub(crate) fn is_waiting(&self) -> bool {
        match self.mode {
            Mode::Menu if self.backdrop.session.is_some() => false,
            Mode::Menu => {
                self.view.is_loading()
                    || self.state.medals.is_running()
                    || self.reloading.is_busy()
                    || self.state.inspections.is_running()
            }
            Mode::Lobby(_) => {
                let room = self.room();
                self.view.is_loading()
                    || room.is_some_and(|room| room.client.data() == DataState::Checking)
            }
            Mode::Loading { .. } => true,
            Mode::Racing(..) => self.reloading.is_busy() && !self.is_race_running(),
            Mode::Watching(_) => false,
        }
    }

    /// Whether a race or a replay is moving, with no menu over it.
    pub(crate) fn shows_running_race(&self) -> bool {
        self.shows_bare_race() && self.is_race_running()
    }

    /// Whether the mouse has anything to point at.
    pub(crate) fn wants_pointer(&self) -> bool {
        let takes_mouse =
            |session: &Session| session.is_in_photo_mode() || session.source.playback().is_some();
        self.cli.dev || !self.shows_bare_race() || self.mode.session().is_some_and(takes_mouse)
    }

    /// Lowers the picture options after the GPU has run out of memory, since the saved ones would
    /// otherwise fail at every start. Returns false if they cannot be lowered further.
    pub(crate) fn reduce_graphics_memory(&mut self) -> bool {
        let is_lighter = self.state.options.picture.reduce_memory_use();
        if is_lighter {
            self.state.notices.warn(phrase!(
                "Out of graphics memory: the render scale or the anti-aliasing is lowered."
            ));
            self.state.save();
            self.refresh_menus();
        }
        is_lighter
    }
}
