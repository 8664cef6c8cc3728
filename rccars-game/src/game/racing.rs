//! Starting, running, interrupting and leaving a race or a replay.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::Result;
use gilrs::Button;
use rccars_formats::catalog::TrackId;
use rccars_fx::draw::Style;
use rccars_fx::phrase;
use rccars_sim::{Event, Phase, RaceCar, RaceSetup};
use winit::keyboard::KeyCode;

use super::Game;
use super::mode::Mode;
use super::results::{Results, best_of};
use crate::input::{Held, Input, Move, STYLE_KEY};
use crate::menu::{Menu, RoomScreen, Screen, Starter};
use crate::session::{Loaded, Loading, PhotoRequest, Plan, Session, Shortcut};
use crate::state::State;
use crate::store::StyleChoice;
use crate::words;

impl Game {
    pub(super) fn load(&mut self, plan: Plan) {
        self.load_afresh(plan, false);
    }

    /// Like [`load`](Self::load), for a track that was just edited. Its shadows are compiled during
    /// the race.
    pub(super) fn load_draft(&mut self, plan: Plan) {
        self.load_afresh(plan, true);
    }

    fn load_afresh(&mut self, mut plan: Plan, is_draft: bool) {
        if let Plan::Race(setup) = &mut plan {
            setup.seed = RandomState::new().hash_one(());
        }
        // The race may need a ghost that is still on its way to the disk.
        self.state.saver.flush();
        self.start_loading(plan, is_draft);
    }

    pub(super) fn start_loading(&mut self, plan: Plan, is_draft: bool) {
        let may_count = self.has_menus && !matches!(&plan, Plan::Race(setup) if setup.is_attract);
        let loading = Loading::start(plan, &self.state, may_count, is_draft, self.sound.bank());
        self.mode = Mode::Loading {
            loading: Box::new(loading),
            previous: Box::new(std::mem::take(&mut self.mode)),
        };
    }

    /// Starts the race that has loaded. If the load has failed, the screen stays as it was.
    pub(super) fn finish_loading(&mut self, result: Result<Loaded>) {
        let Some(loading) = self.mode.end_loading() else {
            return;
        };
        if self.is_in_room() {
            return self.begin_online(result);
        }
        match result {
            Ok(loaded) => {
                self.begin(loaded);
                if loading.was_interrupted {
                    self.interrupt();
                }
                self.read_controls();
            }
            Err(error) if !self.has_menus && self.mode.session().is_none() => {
                self.requests.exit = Some(Err(error));
            }
            Err(error) if self.mode.session().is_some_and(Session::is_demo) => {
                self.state.notices.warn(words::of_error(&error));
                self.leave_race();
            }
            Err(error) => match loading.setup.filter(has_added_parts) {
                Some(setup) => self.show_fault(setup, format!("{error:#}")),
                None => self.state.notices.warn(words::of_error(&error)),
            },
        }
    }

    /// Shows why a race with an added track or car failed to load. The message may be too long for
    /// a notice.
    fn show_fault(&mut self, setup: RaceSetup, message: String) {
        log::warn!("{message}");
        let track = TrackId::new(&setup.track).and_then(|track| self.state.content.track(&track));
        let title = track
            .map_or(&*setup.track, |track| self.state.content.track_name(track))
            .to_owned();
        self.reloading.retry = Some(setup);
        if self.mode.session().is_some() {
            self.reloading.fault = Some(message);
            // A race that is over can be left only through a menu.
            if self
                .mode
                .session()
                .is_some_and(|session| session.race().phase() == Phase::Results)
            {
                self.open_pause_menu();
            }
            return;
        }
        self.state.plans.text_page = 0;
        self.main_menu
            .open(Screen::Fault { title, message }, &self.state);
    }

    fn begin(
        &mut self,
        Loaded {
            mut session,
            ghosts,
            saves,
            notices,
        }: Loaded,
    ) {
        let follows_finish = self.has_menus
            && matches!(&self.mode, Mode::Racing(_, results) if results.has_saved_finish || results.follows_finish);
        // If the player watches the replay first, the prize screen waits in the main menu.
        if let Some(screen) = self.close_race() {
            self.main_menu.open(screen, &self.state);
        }
        let state = &mut self.state;
        state.notices.append(notices);
        state.follow_rules(saves);
        self.sound.play_music_of(session.race().assets().info());
        if session.source.playback().is_some() || session.is_demo() {
            self.mode = Mode::Watching(session);
            return;
        }
        if self.has_menus {
            let race = session.race();
            let championship = &state.content.rules.championship;
            if !race.setup().challengers.is_empty()
                && championship
                    .check_open(state.profile(), race.assets().id())
                    .is_err()
            {
                state.notices.inform(phrase!(
                    "You have not opened this track yet, so it earns you no records or medals."
                ));
            }
            session.show_face(state);
            if session.race().setup().mode == rccars_sim::Mode::Championship {
                session.menu = Some(Menu::new(Screen::LineUp(starters(&session, state)), state));
            }
        }
        let mut results = Box::new(Results::new(ghosts));
        results.follows_finish = follows_finish && session.race().setup().lap_limit().is_some();
        self.mode = Mode::Racing(session, results);
    }

    /// Restarts the race. The lap to beat is fixed when a race loads, so after a new best lap the
    /// race is loaded again.
    pub(super) fn race_again(&mut self) {
        let outdone = self
            .career_car()
            .zip(self.mode.session())
            .and_then(|(car, session)| {
                let setup = session.race().setup();
                let is_outdone = setup.lap_limit().is_some()
                    && best_of(&self.state, session.race(), car).splits != setup.record;
                is_outdone.then(|| Plan::Race(setup.clone()))
            });
        if let Some(plan) = outdone.or_else(|| self.resume()?.restart()) {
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

    pub(super) fn handle_in_race(&mut self, input: &Input, pressed: Option<Button>) {
        let Some(session) = self.mode.session_mut() else {
            return;
        };
        let is_watching = session.source.playback().is_some();
        if matches!(
            input,
            Input::KeyDown {
                key: STYLE_KEY,
                is_repeat: false,
                ..
            }
        ) && (is_watching
            || session.is_in_photo_mode()
            || !self
                .state
                .options
                .controls
                .drives(STYLE_KEY, session.seats.len()))
        {
            return self.switch_style();
        }
        if session.is_demo() {
            return self.handle_in_demo(input, pressed);
        }
        if session.is_in_photo_mode() {
            match session.handle_as_photographer(input, pressed) {
                Some(PhotoRequest::Save) => self.requests.screenshot = true,
                Some(PhotoRequest::Leave) if !is_watching => self.open_pause_menu(),
                Some(PhotoRequest::Leave) | None => {}
            }
            return;
        }
        if self.cli.dev && !session.is_online() && session.handle_as_developer(input, &self.held) {
            return;
        }
        if session.handle_as_viewer(input, pressed) {
            return;
        }
        let Input::KeyDown {
            key,
            is_repeat: false,
            ..
        } = *input
        else {
            let is_free = |button| !self.state.options.controls.binds(button);
            match (input, pressed) {
                (_, Some(Button::Start)) => self.open_pause_menu(),
                (_, Some(Button::Select)) if session.is_online() && is_free(Button::Select) => {
                    session.menu = Some(Menu::new(Screen::Room(RoomScreen::Chat), &self.state));
                }
                (Input::MouseBack, _) if session.is_online() || is_watching => {
                    self.open_pause_menu()
                }
                (Input::MouseDown, _) => self.change_watched_car(Move::Right),
                _ => {}
            }
            return;
        };
        match key {
            KeyCode::Escape if self.has_menus => self.open_pause_menu(),
            KeyCode::Escape => self.leave_race(),
            _ if session.is_spectating()
                && let Some(step @ (Move::Left | Move::Right)) = Move::of_key(key) =>
            {
                self.change_watched_car(step)
            }
            _ if session.is_online()
                || self.state.options.controls.drives(key, session.seats.len()) => {}
            KeyCode::KeyP | KeyCode::Pause => session.is_paused ^= true,
            // The shortcuts below would throw away the result of a race that was started from the
            // menus.
            _ if self.has_menus => {}
            _ => {
                if let Some(plan) =
                    Shortcut::of_key(key).and_then(|shortcut| session.apply(shortcut))
                {
                    self.load(plan);
                }
            }
        }
    }

    /// Lets a spectator follow the previous or the next player.
    pub(super) fn change_watched_car(&mut self, step: Move) {
        let session = self
            .mode
            .session_mut()
            .filter(|session| session.menu.is_none() && session.is_spectating());
        match (session, step) {
            (Some(session), Move::Left) => session.follow_next(-1),
            (Some(session), Move::Right) => session.follow_next(1),
            _ => {}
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
            for seat in (0..changes.len()).filter(|&seat| changes[seat]) {
                let view = &mut self.state.options.cameras.views[seat];
                *view = view.next();
                self.state.save();
            }
        } else if session.is_online() {
            // An online race goes on meanwhile, with all controls released.
            session.read_controls(&Held::default(), controls);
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

            self.requests
                .rumble
                .extend(rumble(session, &self.held, state));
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

/// The gamepads that the last tick shakes, each with a strength from 0 to 1.
pub(super) fn rumble<'a>(
    session: &'a Session,
    held: &'a Held,
    state: &State,
) -> impl Iterator<Item = (usize, f32)> + use<'a> {
    let share = state.options.controls.rumble.share();
    let is_racing = session.race().phase() == Phase::Racing;
    session
        .seats
        .iter()
        .enumerate()
        .flat_map(move |(seat, &car)| {
            let strength = session.jolt(car) * share;
            let pads = held.pads_of(seat, session.seats.len());
            pads.filter(move |_| is_racing && strength > 0.0)
                .map(move |pad| (pad, strength))
        })
}

fn has_added_parts(setup: &RaceSetup) -> bool {
    TrackId::new(&setup.track).is_some_and(|track| track.slot().is_none())
        || setup.players.iter().any(|player| player.added.is_some())
}

fn starters(session: &Session, state: &State) -> Vec<Starter> {
    let starter = |(index, car): (usize, &RaceCar)| {
        let driver = car.driver();
        Starter {
            name: state.content.kit.driver_name(driver).into(),
            portrait: driver
                .face
                .as_ref()
                .unwrap_or(&state.players.current().portrait)
                .clone(),
            car: car.model(),
            is_seated: session.seats.contains(&index),
        }
    };
    session
        .race()
        .cars()
        .iter()
        .enumerate()
        .map(starter)
        .collect()
}
