//! The game as a whole, with no window: inputs and time go in, and a frame comes out.

mod attract;
mod dropping;
mod install;
mod medals;
mod mode;
mod online;
mod online_race;
mod racing;
mod recordings;
mod reloading;
mod results;
#[cfg(test)]
mod tests;
mod typing;

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use gilrs::Button;
use rccars_audio::Speakers;
use rccars_fx::draw::Frame;
use rccars_fx::phrase;
use rccars_net::DataState;
use rccars_sim::RaceSetup;
use winit::keyboard::KeyCode;

use self::attract::Backdrop;
use self::mode::Mode;
use self::reloading::Reloading;
use crate::cli::Cli;
use crate::input::{Held, Input, PadInput};
use crate::menu::{Menu, MenuView, Request, Screen};
use crate::mods::Watcher;
use crate::session::{Plan, Session};
use crate::sound::Sound;
use crate::state::{State, suggested_laps};
use crate::store::{Folders, replays};

/// Requests from the game to the window and the devices. The window clears each one as it handles
/// it.
#[derive(Debug, Default)]
pub(crate) struct WindowRequests {
    /// To end the program, with this result.
    pub(crate) exit: Option<Result<()>>,
    pub(crate) screenshot: bool,
    /// To open one of the desktop's pickers.
    pub(crate) picker: Option<Pick>,
    /// To have the desktop show the mods folder.
    pub(crate) shows_mods_folder: bool,
    pub(crate) clipboard: Option<ClipboardRequest>,
    /// Gamepads to shake, each with a strength from 0 to 1.
    pub(crate) rumble: Vec<(usize, f32)>,
}

/// The answer comes back as [`Input::Clipboard`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClipboardRequest {
    Copy(String),
    Paste,
}

/// What a picker asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pick {
    /// The answer comes back as [`Input::Picked`].
    GameFolder,
    /// A file that is chosen comes back as [`Input::Dropped`].
    Mod,
}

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
        let first = match &cli.replay {
            Some(path) => Some(Plan::replay_of(path)?),
            None if cli.is_direct() => Some(Plan::Race(direct_race(&cli, &state)?)),
            None => None,
        };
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
        let pressed = self.held.note(input);
        // Any press closes the start screen. A key then also reaches the menu, but a click must not
        // hit a button that was hidden.
        let is_press =
            pressed.is_some() || matches!(input, Input::KeyDown { .. } | Input::MouseDown);
        if is_press || matches!(input, Input::PointerMoved(_) | Input::Wheel(_)) {
            self.idle = Some(Duration::ZERO);
        } else if *input == Input::FocusLost {
            self.idle = None;
        }
        if std::mem::replace(&mut self.state.pads, self.held.pad_count()) != self.state.pads {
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
            } => self.requests.screenshot |= !is_repeat,
            Input::KeyDown {
                key: KeyCode::F11, ..
            } if self.cli.dev => self.requests.exit = Some(Ok(())),
            Input::KeyDown {
                key: KeyCode::Enter | KeyCode::NumpadEnter,
                is_repeat,
                ..
            } if self.held.alt() => {
                self.state.options.display.fullscreen ^= !is_repeat;
                self.state.save();
                self.refresh_menus();
            }
            Input::Dropped(ref path) => self.take_drop(path),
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
        self.sound.follow_menu(elapsed, []);
        if let Some(step) = self.held.pad_move(seconds) {
            self.idle = Some(Duration::ZERO);
            self.change_watched_car(step);
            if let Mode::Watching(session) = &mut self.mode {
                session.move_as_viewer(step);
            }
            self.use_menu(|menu, state| menu.make(step, state));
        }
        self.follow_network();
        self.follow_mods();
        self.follow_medals();
        self.follow_attract(elapsed);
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
            session.advise(&self.held, &mut self.state);
        }
        self.play_sound();
    }

    /// Fills a frame that has been begun.
    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        let banner = self.banner();
        // A race stays on the screen while another one on its track loads.
        let shown_track = self
            .mode
            .session()
            .map(|session| session.race().assets().id().clone());
        if let Mode::Loading { loading, .. } = &mut self.mode
            && (shown_track.is_none() || shown_track != loading.track)
        {
            // A draft shows no photo, because loading one would compile the finished track as well.
            let track = loading
                .track
                .as_ref()
                .filter(|_| !loading.is_draft)
                .and_then(|track| self.state.shown_content().track(track));
            self.view
                .draw_loading(track, loading.progress(), &self.state, frame);
        } else if let Some(session) = self.mode.session_mut() {
            session.draw(frame, &self.state);
            if session.is_in_photo_mode() {
                // Nothing may lie over the picture that is saved.
                if self.requests.screenshot {
                    return;
                }
                session.draw_photo_mode(&self.held, &self.state, frame);
            } else if let Some(menu) = &mut session.menu {
                self.view.draw(menu, &self.state, frame);
            } else {
                session.draw_viewer(&self.held, &self.state, frame);
                session.draw_hints(&self.held, &self.state, frame);
                MenuView::draw_over_race(banner.as_ref(), &self.state, frame);
            }
            if let Some(fault) = &self.reloading.fault {
                MenuView::draw_fault(fault, &self.state, frame);
            }
        } else if let Mode::Lobby(menu) = &mut self.mode {
            self.view.draw(menu, &self.state, frame);
        } else if self.has_menus {
            self.backdrop.draw(frame, &self.state);
            self.view.draw(&mut self.main_menu, &self.state, frame);
        }
        self.state.notices.draw(&self.state.content.kit, frame);
    }

    /// Notes that the renderer has drawn the frame that was last filled.
    pub(crate) fn frame_was_drawn(&mut self) {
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

    pub(crate) fn is_loading(&self) -> bool {
        matches!(self.mode, Mode::Loading { .. })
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
                let room = self.state.online.room.as_ref();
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
        if let (Some(file), None | Some(Ok(()))) = (unsaved.first(), &self.requests.exit) {
            self.requests.exit = Some(Err(anyhow!(phrase!(
                "{file} could not be saved",
                file = file.display()
            ))));
        }
    }

    /// Lowers the picture options after the GPU has run out of memory, since the saved ones would
    /// otherwise fail at every start. Returns false if they cannot be lowered further.
    pub(crate) fn lighten_picture(&mut self) -> bool {
        let is_lighter = self.state.options.picture.lighten();
        if is_lighter {
            self.state.notices.warn(phrase!(
                "Out of graphics memory: the render scale or the anti-aliasing is lowered."
            ));
            self.state.save();
            self.refresh_menus();
        }
        is_lighter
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
            let is_escape = matches!(
                input,
                Input::KeyDown {
                    key: KeyCode::Escape,
                    is_repeat: false,
                    ..
                }
            );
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
                self.held.note(&input.released());
            }
        }
    }

    /// The top screen of the menu that is showing, if one is.
    fn showing_screen(&self) -> Option<&Screen> {
        if let Mode::Menu = self.mode {
            return self.has_menus.then(|| self.main_menu.screen());
        }
        self.mode.menu().map(Menu::screen)
    }

    /// Calls `act` on the menu that is showing, if there is one, and carries out the request that
    /// it returns.
    fn use_menu(&mut self, act: impl FnOnce(&mut Menu, &mut State) -> Option<Request>) {
        let showing = if let Mode::Menu = self.mode {
            self.has_menus.then_some(&mut self.main_menu)
        } else {
            self.mode.menu_mut()
        };
        let Some(menu) = showing else { return };
        let request = act(menu, &mut self.state);
        self.sound.follow_menu(Duration::ZERO, menu.cues.drain(..));
        match request {
            None => {}
            Some(Request::Start(setup)) => self.load(Plan::Race(setup)),
            Some(Request::Replay(recording, purpose)) => self.use_replay(&recording, purpose),
            Some(Request::RaceFile(path)) => self.race_file(&path),
            Some(Request::Demo) => self.start_demo(),
            Some(Request::PhotoMode) => {
                if let Some(session) = self.resume() {
                    session.enter_photo_mode();
                }
            }
            Some(Request::Resume) if matches!(self.mode, Mode::Lobby(_)) => self.show_lobby([]),
            Some(Request::Resume) => _ = self.resume(),
            Some(Request::BackToTrack { seat }) => {
                if let Some(session) = self.resume() {
                    session.return_to_track(seat);
                }
            }
            Some(Request::ChangeGame(folder)) => self.change_game(&folder),
            Some(Request::PickGameFolder) => self.requests.picker = Some(Pick::GameFolder),
            Some(Request::PickMod) => self.requests.picker = Some(Pick::Mod),
            Some(Request::InstallMod(path)) => self.watcher.install(&path),
            Some(Request::ShowModsFolder) => self.requests.shows_mods_folder = true,
            Some(Request::RaceAgain) => self.race_again(),
            Some(Request::LeaveRace) if self.is_in_room() => self.give_up(),
            Some(Request::LeaveRace) => self.leave_race(),
            Some(Request::Enter(way_in)) => self.enter_room(way_in),
            Some(Request::FindGames) => self.find_games(),
            Some(Request::LeaveRoom) => self.leave_room(),
            Some(Request::Copy(text)) => {
                self.requests.clipboard = Some(ClipboardRequest::Copy(text))
            }
            Some(Request::Paste) => self.requests.clipboard = Some(ClipboardRequest::Paste),
            Some(Request::Quit) => self.requests.exit = Some(Ok(())),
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
