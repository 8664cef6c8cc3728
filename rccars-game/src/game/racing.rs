//! Starting, running, interrupting and leaving a race.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::Result;
use gilrs::Button;
use rccars_sim::{Event, Mode, Phase};
use winit::keyboard::KeyCode;

use super::{Game, career};
use crate::input::Input;
use crate::menu::{Menu, Screen};
use crate::session::{Loaded, Loading, Plan, Session, Shortcut};

impl Game {
    pub(super) fn load(&mut self, mut plan: Plan) {
        if let Plan::Race(setup) = &mut plan {
            setup.seed = RandomState::new().hash_one(());
        }
        // The race may need a ghost that is still on its way to the disk.
        self.state.saver.flush();
        let may_count = self.main_menu.is_some();
        self.loading = Some(Loading::start(
            plan,
            &self.state,
            may_count,
            self.sound.bank(),
        ));
    }

    /// Takes what a load has ended in. After a failure, whatever was on the screen stays.
    pub(super) fn begin(&mut self, result: Result<Loaded>) {
        let was_interrupted = self
            .loading
            .take()
            .is_some_and(|loading| loading.was_interrupted);
        match result {
            Ok(Loaded {
                mut session,
                saves,
                notices,
            }) => {
                self.close_race();
                self.state.notices.append(notices);
                if saves.folder != self.state.saves.folder {
                    self.state.notices.tell(
                        "The game's files have changed, and with them its rules and records.",
                    );
                    self.state.content.reload_rules();
                    self.state.open_saves(saves);
                }
                if self.main_menu.is_some() && !session.is_replay() {
                    session.cockpit.set_face(
                        0,
                        self.state
                            .content
                            .kit
                            .portrait(&self.state.players.current().portrait),
                    );
                    if session.race().setup().mode == Mode::Championship {
                        self.race_menu = Some(Menu::new(
                            Screen::LineUp(career::starters(session.race(), &self.state)),
                            &self.state,
                        ));
                    }
                }
                self.session = Some(session);
                if was_interrupted {
                    self.interrupt();
                }
                self.read_controls();
            }
            Err(error) if self.session.is_none() && self.main_menu.is_none() => {
                self.wishes.exit = Some(Err(error))
            }
            Err(error) => self.state.notices.warn(format!("{error:#}")),
        }
    }

    pub(super) fn handle_in_race(&mut self, input: &Input, pressed: Option<Button>) {
        let Some(session) = &mut self.session else {
            return;
        };
        if self.cli.dev && session.handle_as_developer(input, &self.held) {
            return;
        }
        match *input {
            Input::KeyDown {
                is_repeat: true, ..
            } => {}
            Input::KeyDown {
                key: KeyCode::Escape,
                ..
            } if self.main_menu.is_none() => self.leave_race(),
            Input::KeyDown {
                key: KeyCode::Escape,
                ..
            } => self.open_pause_menu(),
            Input::KeyDown { key, .. }
                if self
                    .state
                    .options
                    .controls
                    .drives(key, session.race().players().len()) => {}
            Input::KeyDown {
                key: KeyCode::KeyP | KeyCode::Pause,
                ..
            } => session.is_paused ^= true,
            // A race from the menus has a result at stake, which a stray key must not throw away.
            Input::KeyDown { key, .. } if self.main_menu.is_none() => {
                if let Some(plan) =
                    Shortcut::of_key(key).and_then(|shortcut| session.apply(shortcut))
                {
                    self.load(plan);
                }
            }
            _ if pressed == Some(Button::Start) => self.open_pause_menu(),
            _ => {}
        }
    }

    /// While a menu is open, its keys and buttons are not the car's.
    pub(super) fn read_controls(&mut self) {
        if let Some(session) = self
            .session
            .as_mut()
            .filter(|session| self.race_menu.is_none() && !session.is_paused)
        {
            session.read_controls(&self.held, &self.state.options.controls);
        }
    }

    /// Whether a menu holds the race still. Later finishers drop into the results, so the race goes
    /// on behind those.
    fn is_race_held(&self) -> bool {
        self.race_menu
            .as_ref()
            .is_some_and(|menu| !matches!(menu.screen(), Screen::Results { .. }))
    }

    pub(super) fn is_race_running(&self) -> bool {
        let runs = |session: &Session| !session.is_paused && !session.is_over();
        self.loading.is_none() && !self.is_race_held() && self.session.as_ref().is_some_and(runs)
    }

    pub(super) fn run_race(&mut self, elapsed: Duration) {
        let (is_career, is_held) = (self.is_career(), self.is_race_held());
        let Some(session) = self.session.as_mut().filter(|_| !is_held) else {
            return;
        };
        for _ in 0..session.ticks_due(elapsed, &self.held) {
            if !session.tick(&self.held, &self.state.saver, &mut self.state.notices) {
                break;
            }
            // After each tick, so that a slow frame cuts no sound's attack.
            self.sound.play(
                Some(session.voices()),
                &self.state.content.install,
                &self.state.options,
            );
            if is_career {
                career::follow(session, &mut self.state);
            }
            if session.is_replay() {
                continue;
            }
            if session.has_just_finished() {
                session.save_replay(self.cli.record.as_deref(), &self.state);
            }
            let race = session.race();
            for player in (0..race.players().len()).filter(|_| race.phase() == Phase::Racing) {
                let strength = session.jolt(player) * self.state.options.controls.rumble.share();
                let pads = self
                    .held
                    .pads_of(player, race.players().len())
                    .filter(|_| strength > 0.0);
                self.wishes.rumble.extend(pads.map(|pad| (pad, strength)));
            }
            if race.events().contains(&Event::ResultsOpened) {
                let can_repeat = race.setup().mode != Mode::Championship;
                self.race_menu = Some(Menu::new(Screen::Results { can_repeat }, &self.state));
            }
        }
        if session.is_over() {
            self.open_pause_menu();
        }
    }

    /// Pauses, as the player can no longer drive.
    pub(super) fn interrupt(&mut self) {
        if let Some(loading) = &mut self.loading {
            loading.was_interrupted = true;
        }
        match &mut self.session {
            Some(session) if self.main_menu.is_none() && self.race_menu.is_none() => {
                session.is_paused = true
            }
            _ => self.open_pause_menu(),
        }
    }

    fn open_pause_menu(&mut self) {
        let Some(session) = self.session.as_ref().filter(|_| self.race_menu.is_none()) else {
            return;
        };
        let screen = match (session.is_replay(), session.is_over()) {
            (false, _) => Screen::Pause {
                mode: session.race().setup().mode,
                players: session.race().players().len(),
            },
            (true, is_over) => Screen::Replay { is_over },
        };
        log::info!("paused");
        self.race_menu = Some(Menu::new(screen, &self.state));
    }

    /// Closes the menu over the race, and returns the race.
    pub(super) fn resume(&mut self) -> Option<&mut Session> {
        self.race_menu = None;
        let session = self.session.as_mut()?;
        session.is_paused = false;
        Some(session)
    }

    pub(super) fn leave_race(&mut self) {
        let next = self.close_race();
        // The main menu offers the replay once it is on the disk.
        self.state.saver.flush();
        self.refresh_menus();
        match (&mut self.main_menu, next) {
            (None, _) => self.wishes.exit = Some(Ok(())),
            (Some(menu), Some(screen)) => menu.open(screen, &self.state),
            (Some(_), None) => {}
        }
    }

    /// Ends the race and saves its replay. Returns the screen that should follow, if any.
    pub(super) fn close_race(&mut self) -> Option<Screen> {
        let mut session = self.session.take()?;
        self.race_menu = None;
        session.save_replay(self.cli.record.as_deref(), &self.state);
        let (finish, prize) = session.prize?;
        Some(Screen::Prize {
            track: finish.track,
            place: finish.place,
            prize,
        })
    }

    /// Whether the race is the current player's own: begun from the menu, and within the rules.
    pub(super) fn is_career(&self) -> bool {
        let (rules, profile) = (&self.state.content.rules, self.state.profile());
        let is_own =
            |session: &Session| !session.is_replay() && rules.counts(profile, session.race());
        self.main_menu.is_some() && self.session.as_ref().is_some_and(is_own)
    }
}
