//! The races that nobody drives: the one behind the menus, and the demo.

use std::time::Duration;

use gilrs::Button;

use rccars_fx::draw::Frame;
use rccars_sim::{Attract, RaceSetup};

use super::Game;
use super::mode::Mode;
use crate::input::{Held, Input, Move};
use crate::menu::Screen;
use crate::notices::Notices;
use crate::session::{LoadOptions, LoadPlan, Loading, Session};
use crate::state::State;

/// The race behind the menus. It is silent, and goes from track to track as the demo does.
#[derive(Default)]
pub(super) struct Backdrop {
    /// The revision of the mods that the race was loaded with.
    revision: u64,
    pub(super) session: Option<Box<Session>>,
    loading: Option<Loading>,
    /// After a failed load no other is tried, until the mods change or the menus are left.
    has_failed: bool,
}

impl Backdrop {
    fn advance(&mut self, elapsed: Duration, state: &State) {
        if self.revision != state.content.revision {
            *self = Self {
                revision: state.content.revision,
                ..Self::default()
            };
        }
        if let Some(result) = self.loading.as_mut().and_then(Loading::take_result) {
            self.loading = None;
            let loaded = result
                .inspect_err(|error| log::warn!("the menus have no race behind them: {error:#}"));
            self.session = loaded.ok().map(|loaded| loaded.session);
            self.has_failed = self.session.is_none();
        }
        let next = match &mut self.session {
            Some(session) => {
                let held = Held::default();
                for _ in 0..session.ticks_due(elapsed, &held) {
                    session.tick(&held, &mut Notices::default());
                }
                let race = session.race();
                race.attract()
                    .filter(|attract| attract.is_over(race))
                    .map(|attract| &attract.next)
            }
            // The first race is on a retail track, because an added one may take long to compile.
            None => Some(&state.championship_track().id),
        };
        if let Some(track) = next
            && self.loading.is_none()
            && !self.has_failed
        {
            let plan = LoadPlan::Race(RaceSetup::attract(track));
            self.loading = Some(Loading::start(plan, state, LoadOptions::default()));
        }
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, state: &State) {
        if let Some(session) = &mut self.session {
            session.draw_behind_menus(frame, state);
        }
    }
}

impl Game {
    /// Runs the race behind the menus, and starts the demo when the main menu has been left alone.
    pub(super) fn update_attract(&mut self, elapsed: Duration) {
        let is_in_menus = matches!(self.mode, Mode::Menu) && self.has_menus;
        let is_wanted = self
            .state
            .options
            .picture
            .menu_race
            .is_on(!self.state.gpu.is_software);
        if !is_in_menus || !is_wanted {
            self.backdrop = Backdrop::default();
        } else if !self.view.shows_start_screen() {
            self.backdrop.advance(elapsed, &self.state);
        }

        let Some(idle) = &mut self.idle else { return };
        if is_in_menus && *self.main_menu.screen() == Screen::Main {
            *idle += elapsed;
        } else {
            *idle = Duration::ZERO;
        }
        if idle.as_secs_f32() >= Attract::IDLE_SECONDS {
            *idle = Duration::ZERO;
            self.start_demo();
        }
    }

    pub(super) fn start_demo(&mut self) {
        if let Some(track) = Attract::first_track(&self.state.content.install) {
            self.load(LoadPlan::Race(RaceSetup::attract(track)));
        }
    }

    /// Goes on to the demo's next track.
    pub(super) fn continue_demo(&mut self) {
        if let Some(attract) = self
            .mode
            .session()
            .and_then(|session| session.race().attract())
        {
            self.load(LoadPlan::Race(RaceSetup::attract(&attract.next)));
        }
    }

    pub(super) fn handle_in_demo(&mut self, input: &Input, pressed: Option<Button>) {
        let step = if let Some(key) = input.pressed_key() {
            Move::of_key(key)
        } else if matches!(input, Input::MouseDown | Input::MouseBack) {
            Some(Move::Back)
        } else {
            pressed.and_then(Move::of_button)
        };
        if step == Some(Move::Accept) {
            self.continue_demo();
        } else if step == Some(Move::Back) {
            self.leave_race();
        }
    }
}
