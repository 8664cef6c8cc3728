//! Running, pausing, restarting and leaving a race or a replay.

use std::time::Duration;

use rccars_sim::{Event, Phase};

use super::Game;
use super::mode::Mode;
use super::results::best_of;
use crate::input::Held;
use crate::menu::{Menu, RoomScreen, Screen};
use crate::session::{LoadPlan, Session};
use crate::state::State;

impl Game {
    /// Restarts the race. The lap to beat is fixed when a race loads, so after a new best lap the
    /// race is loaded again.
    pub(super) fn race_again(&mut self) {
        if let Some(car) = self.career_car()
            && let Some(session) = self.mode.session()
        {
            let setup = session.race().setup();
            let best = best_of(&self.state, session.race(), car);
            if setup.lap_limit().is_some() && best.splits != setup.record {
                return self.load(LoadPlan::Race(setup.clone()));
            }
        }
        if let Some(plan) = self.resume().and_then(Session::restart) {
            self.load(plan);
        }
    }

    pub(super) fn is_race_running(&self) -> bool {
        match &self.mode {
            Mode::Menu | Mode::Lobby(_) | Mode::Loading { .. } => false,
            Mode::Racing(session, _) | Mode::Watching(session) => {
                !session.is_held() && !session.is_paused && !session.is_over()
            }
        }
    }

    /// Runs the ticks of a local race or a replay that are due after `elapsed`.
    pub(super) fn run_race(&mut self, elapsed: Duration) {
        let career_car = self.career_car();
        let (session, mut results) = match &mut self.mode {
            Mode::Menu | Mode::Lobby(_) | Mode::Loading { .. } => return,
            Mode::Racing(session, results) => (session, Some(results)),
            Mode::Watching(session) => (session, None),
        };
        if session.is_held() {
            return;
        }
        let state = &mut self.state;
        for _ in 0..session.ticks_due(elapsed, &self.held) {
            if !session.tick(&self.held, &mut state.notices) {
                break;
            }
            // The sound is updated after each tick, so that a slow frame does not cut off the start
            // of a sound.
            self.sound.play(
                Some(session.voices()),
                &state.content.install,
                &state.options,
            );
            let Some(results) = &mut results else {
                continue;
            };
            if let Some(car) = career_car {
                results.save_career(session, car, state);
            }
            results.save_laps(session, self.cli.record.as_deref(), state);

            rumble(session, &self.held, state, &mut self.requests.rumble);
            let race = session.race();
            if race.events().contains(&Event::ResultsOpened) {
                let can_repeat = race.setup().mode != rccars_sim::Mode::Championship;
                session.menu = Some(Menu::new(Screen::Results { can_repeat }, state));
            }
        }
        let race = session.race();
        if race.attract().is_some_and(|attract| attract.is_over(race)) {
            self.continue_demo();
        }
    }

    /// Pauses because the focus or a gamepad was lost. An online race and the demo go on.
    pub(super) fn interrupt(&mut self) {
        let needs_no_pause = |session: &Session| session.is_demo() || session.is_in_photo_mode();
        if self.is_in_room() || self.mode.session().is_some_and(needs_no_pause) {
            return;
        }
        if let Mode::Loading { loading, .. } = &mut self.mode {
            loading.was_interrupted = true;
        }
        if self.has_menus {
            self.open_pause_menu();
        } else if let Some(session) = self.mode.session_mut() {
            session.is_paused |= session.menu.is_none();
        }
    }

    pub(super) fn open_pause_menu(&mut self) {
        let Some(session) = self
            .mode
            .session_mut()
            .filter(|session| session.menu.is_none())
        else {
            return;
        };
        if session.is_online() {
            session.menu = Some(Menu::new(Screen::Room(RoomScreen::Race), &self.state));
            return;
        }
        let screen = match session.source.playback() {
            Some(_) => Screen::Replay,
            None => Screen::Pause {
                mode: session.race().setup().mode,
                seats: session.seats.len(),
            },
        };
        log::info!("paused");
        session.menu = Some(Menu::new(screen, &self.state));
    }

    /// Closes the menu over the race, and returns the race.
    pub(super) fn resume(&mut self) -> Option<&mut Session> {
        let session = self.mode.session_mut()?;
        session.menu = None;
        session.is_paused = false;
        Some(session)
    }

    pub(super) fn leave_race(&mut self) {
        let next = self.close_race();
        // The main menu offers the replay once it is on the disk.
        self.state.saver.flush();
        self.refresh_menus();
        if !self.has_menus {
            self.requests.exit = Some(Ok(()));
        } else if let Some(screen) = next {
            self.main_menu.open(screen, &self.state);
        }
    }

    /// Ends any load and any race, and saves its replay. Returns the screen that should follow.
    pub(super) fn close_race(&mut self) -> Option<Screen> {
        self.mode.end_loading();
        self.reloading.forget_race();
        let Mode::Racing(session, mut results) = std::mem::take(&mut self.mode) else {
            return None;
        };
        results.save_replay(&session, self.cli.record.as_deref(), &self.state);
        results.prize_screen()
    }

    /// The car whose results go into the current player's career. There is one only in a race from
    /// the menus with a single seat, in a car and on a track that the career allows.
    pub(super) fn career_car(&self) -> Option<usize> {
        let Mode::Racing(session, _) = &self.mode else {
            return None;
        };
        let [car] = *session.seats else { return None };
        let counts = self
            .state
            .content
            .rules
            .counts(self.state.profile(), session.race(), car);
        (self.has_menus && counts && !session.is_spliced).then_some(car)
    }
}

/// Adds to `requests` the gamepads that the last tick shakes, each with a strength from 0 to 1.
pub(super) fn rumble(
    session: &Session,
    held: &Held,
    state: &State,
    requests: &mut Vec<(usize, f32)>,
) {
    if session.race().phase() != Phase::Racing {
        return;
    }
    for (seat, &car) in session.seats.iter().enumerate() {
        let strength = session.jolt(car) * state.options.controls.rumble.share();
        if strength > 0.0 {
            let pads = held.pads_of(seat, session.seats.len());
            requests.extend(pads.map(|pad| (pad, strength)));
        }
    }
}
