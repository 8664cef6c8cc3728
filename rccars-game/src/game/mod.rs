//! The game as a whole, with no window: inputs and time go in, and a frame comes out.

mod attract;
mod drawing;
mod dropping;
mod install;
mod loading;
mod medals;
mod menus;
mod mode;
mod online;
mod online_race;
mod race_input;
mod racing;
mod recordings;
mod reloading;
mod requests;
mod results;
#[cfg(test)]
mod tests;
mod typing;

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use gilrs::Button;
use rccars_audio::Speakers;
use rccars_formats::read_at_most;
use rccars_fx::phrase;

use rccars_sim::RaceSetup;
use rccars_sim::replay::Replay;
use winit::keyboard::KeyCode;

use self::attract::Backdrop;
use self::mode::Mode;
use self::reloading::Reloading;
pub(crate) use self::requests::{ClipboardRequest, Pick, WindowRequests};
use crate::cli::Cli;
use crate::input::{Held, Input, PadInput};
use crate::menu::{Menu, MenuView, Screen};
use crate::mods::Watcher;
use crate::session::{LoadPlan, Session};
use crate::sound::Sound;
use crate::state::{State, suggested_laps};
use crate::store::{Folders, replays};

pub(crate) struct Game {
    pub(crate) state: State,
    pub(crate) requests: WindowRequests,
    cli: Cli,
    held: Held,
    mode: Mode,
    /// False when a race was started from the command line, since leaving that ends the program.
    has_menus: bool,
    /// The main menu keeps its screen and focus during a race.
    main_menu: Menu,
    view: MenuView,
    backdrop: Backdrop,
    /// How long the main menu has had no input. It is `None` while the window lacks the focus.
    idle: Option<Duration>,
    sound: Sound,
    watcher: Watcher,
    reloading: Reloading,
}

impl Game {
    pub(crate) fn start(cli: Cli, folders: Folders) -> Result<Self> {
        if let Some(path) = &cli.record {
            replays::check_target(path).context("--record")?;
        }
        let has_menus = !cli.is_direct() && cli.replay.is_none();
        let state = State::load(folders, has_menus, |options, notices| {
            install::open_at_start(&cli, options, notices)
        })?;
        let mut game = Self::new(cli, state, || Some(Speakers::open()))?;
        if let Mode::Menu = game.mode {
            game.view.open_start_screen();
        }
        Ok(game)
    }

    fn new(cli: Cli, mut state: State, open_speakers: fn() -> Option<Speakers>) -> Result<Self> {
        let first = first_plan(&cli, &state)?;
        state.online.bind = cli.bind.or(state.online.bind);
        state.save();
        let sound = if cli.no_sound {
            Sound::default()
        } else {
            Sound::new(&state.content.install, open_speakers())
        };
        let mut game = Self {
            requests: WindowRequests::default(),
            held: Held::default(),
            mode: Mode::Menu,
            has_menus: first.is_none(),
            main_menu: Menu::new(Screen::Main, &state),
            view: MenuView::default(),
            backdrop: Backdrop::default(),
            idle: Some(Duration::ZERO),
            sound,
            watcher: Watcher::start(&state.folders, state.mods.all()),
            reloading: Reloading::default(),
            cli,
            state,
        };
        if let Some(plan) = first {
            game.start_loading(plan, false);
        }
        game.enter_named_room()?;
        Ok(game)
    }

    /// Handles one input from the keyboard, the mouse, a gamepad or the desktop.
    pub(crate) fn handle(&mut self, input: &Input) {
        let pressed = self.held.apply(input);
        // Any press closes the start screen. A key then also reaches the menu, but a click must not
        // hit a button that was hidden.
        let is_press =
            pressed.is_some() || matches!(input, Input::KeyDown { .. } | Input::MouseDown);
        if is_press || matches!(input, Input::PointerMoved(_) | Input::Wheel(_)) {
            self.idle = Some(Duration::ZERO);
        } else if *input == Input::FocusLost {
            self.idle = None;
        }
        if self.state.pads != self.held.pad_count() {
            self.state.pads = self.held.pad_count();
            self.refresh_menus();
        }
        if is_press && self.view.close_start_screen() && *input == Input::MouseDown {
            return;
        }
        match *input {
            Input::KeyDown {
                key: KeyCode::F12,
                is_repeat,
                ..
            } => {
                if !is_repeat {
                    self.requests.screenshot = true;
                }
            }
            Input::KeyDown {
                key: KeyCode::F11, ..
            } if self.cli.dev => self.requests.exit = Some(Ok(())),
            Input::KeyDown {
                key: KeyCode::Enter | KeyCode::NumpadEnter,
                is_repeat,
                ..
            } if self.held.alt() => {
                if !is_repeat {
                    self.toggle_fullscreen();
                }
            }
            Input::Dropped(ref path) => self.handle_drop(path),
            Input::Picked(Some(ref path)) => self.change_game(path),
            Input::Picked(None) => self.state.notices.inform(phrase!(
                "Nothing was chosen. If no picker opened, use \"Browse here\"."
            )),
            Input::FocusLost | Input::Pad(_, PadInput::Disconnected) => self.interrupt(),
            _ if self.handle_typing(input, pressed.is_some()) => {}
            _ => self.route(input, pressed),
        }
        self.read_controls();
        // A hidden window may get no further update, so a pause must silence the sound now.
        self.play_sound();
    }

    /// Advances everything by the real time that has `elapsed`.
    pub(crate) fn update(&mut self, elapsed: Duration) {
        let seconds = elapsed.as_secs_f32().min(0.1);
        self.view.advance(seconds);
        self.main_menu.advance(seconds, &self.state);
        self.state.saver.report(&mut self.state.notices);
        self.state.notices.advance(seconds);
        self.sound.update_menu(elapsed, []);
        if let Some(step) = self.held.pad_move(seconds) {
            self.idle = Some(Duration::ZERO);
            self.change_watched_car(step);
            if let Mode::Watching(session) = &mut self.mode {
                session.apply_viewer_move(step);
            }
            self.use_menu(|menu, state| menu.apply_move(step, state));
        }
        self.update_network();
        self.update_mods();
        self.update_medals();
        self.update_attract(elapsed);
        if let Some(session) = self.mode.session_mut() {
            session.advance_viewer(seconds);
            session.move_photo_camera(&self.held, &self.state.options.controls, seconds);
        }
        if let Mode::Loading { loading, .. } = &mut self.mode {
            if let Some(result) = loading.take_result() {
                self.finish_loading(result);
            }
        } else if self.is_in_room() {
            self.run_online_race();
        } else {
            self.run_race(elapsed);
        }
        if let Mode::Racing(session, _) = &mut self.mode {
            session.update_hints(&self.held, &mut self.state);
        }
        self.play_sound();
    }

    pub(crate) fn is_loading(&self) -> bool {
        matches!(self.mode, Mode::Loading { .. })
    }

    /// Whether a race or a replay is on the screen, with no menu over it.
    fn shows_bare_race(&self) -> bool {
        self.mode
            .session()
            .is_some_and(|session| session.menu.is_none())
    }

    /// Leaves any race or room and saves everything. If a file cannot be saved, the program ends
    /// with an error.
    pub(crate) fn shut_down(&mut self) {
        self.leave_room();
        self.state.save();
        let unsaved = self.state.saver.flush();
        let has_failed_already = matches!(self.requests.exit, Some(Err(_)));
        if let Some(file) = unsaved.first()
            && !has_failed_already
        {
            self.requests.exit = Some(Err(anyhow!(phrase!(
                "{file} could not be saved",
                file = file.display()
            ))));
        }
    }

    fn toggle_fullscreen(&mut self) {
        let display = &mut self.state.options.display;
        display.fullscreen = !display.fullscreen;
        self.state.save();
        self.refresh_menus();
    }

    /// Passes an input to the loading screen, the race or the menu, whichever is showing.
    fn route(&mut self, input: &Input, pressed: Option<Button>) {
        if let Input::KeyDown {
            key,
            text: Some(text),
            ..
        } = *input
        {
            self.state.key_labels.learn(key, text);
        }
        if self.is_loading() {
            let is_escape = input.pressed_key() == Some(KeyCode::Escape);
            // The host starts an online race, so a press that was meant for the lobby must not
            // cancel the load.
            if (is_escape || pressed == Some(Button::East)) && !self.is_in_room() {
                self.mode.end_loading();
                if self.mode.session().is_none_or(Session::is_demo) {
                    self.leave_race();
                }
            }
        } else if self.shows_bare_race() {
            self.handle_in_race(input, pressed);
        } else {
            self.use_menu(|menu, state| menu.handle(input, pressed, state));
            // The key that closed the menu may also be a control, such as the jump, and must not
            // act as one.
            if self.shows_bare_race() {
                self.held.apply(&input.released());
            }
        }
    }

    fn play_sound(&mut self) {
        let is_running = self.is_race_running();
        let race = self
            .mode
            .session()
            .map(|session| if is_running { session.voices() } else { &[] });
        self.sound
            .play(race, &self.state.content.install, &self.state.options);
        for warning in self.sound.take_warnings() {
            self.state.notices.warn(warning);
        }
    }
}

/// What the command line asks to load at once, unless it asks for the menus.
fn first_plan(cli: &Cli, state: &State) -> Result<Option<LoadPlan>> {
    if let Some(path) = &cli.replay {
        return Ok(Some(LoadPlan::Replay(Box::new(replays::read(path)?))));
    }
    if !cli.is_direct() {
        return Ok(None);
    }
    let mut setup = direct_race(cli, state)?;
    Ok(Some(match &cli.ghost {
        Some(path) => LoadPlan::Challenge {
            file: read_at_most(path, Replay::MAX_BYTES)?,
            player: setup.players.remove(0),
        },
        None => LoadPlan::Race(setup),
    }))
}

/// The race that the command line describes.
fn direct_race(cli: &Cli, state: &State) -> Result<RaceSetup> {
    let tracks = &state.content.tracks;
    let track = cli.track.as_ref().unwrap_or(&tracks[0].id);
    let names: Vec<_> = tracks.iter().map(|track| track.id.name()).collect();
    anyhow::ensure!(
        state.content.track(track).is_some(),
        "this install has no track {track}. Choose one of {} with -l",
        names.join(", ")
    );
    let mut setup = RaceSetup::new(track);
    setup.players[0].set_car(cli.car.unwrap_or_default());
    setup.players[0].name = state.content.kit.text(40507, "Player").into();
    let suggested = state.content.track(track).and_then(suggested_laps);
    setup.laps = cli.laps.or(suggested).unwrap_or(setup.laps);
    setup.opponents = cli
        .opponents
        .map_or(setup.opponents, |opponents| opponents.0);
    Ok(setup)
}
