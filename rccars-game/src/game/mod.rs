//! The game as a whole, with no window: inputs and time go in, and a frame comes out.

mod career;
mod install;
mod racing;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use gilrs::Button;
use rccars_audio::Speakers;
use rccars_fx::draw::Frame;
use rccars_sim::RaceSetup;
use winit::keyboard::KeyCode;

use crate::cli::Cli;
use crate::input::{Held, Input, PadInput};
use crate::menu::{Menu, MenuView, Request, Screen};
use crate::session::{Loading, Plan, Session};
use crate::sound::Sound;
use crate::state::State;
use crate::store::{Folders, replays};

/// What the game wants of the window and the devices, until they take it.
#[derive(Debug, Default)]
pub(crate) struct Wishes {
    /// To end the program, with this result.
    pub(crate) exit: Option<Result<()>>,
    pub(crate) screenshot: bool,
    /// To open a folder picker, whose answer comes back as [`Input::Picked`].
    pub(crate) folder_picker: bool,
    /// Gamepads to shake, each with a strength from 0 to 1.
    pub(crate) rumble: Vec<(usize, f32)>,
}

pub(crate) struct Game {
    pub(crate) state: State,
    pub(crate) wishes: Wishes,
    cli: Cli,
    held: Held,
    /// `None` when a race was started from the command line: leaving that ends the program.
    main_menu: Option<Menu>,
    /// Over the race: its line-up, pause or results.
    race_menu: Option<Menu>,
    view: MenuView,
    loading: Option<Loading>,
    session: Option<Session>,
    sound: Sound,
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
        Self::new(cli, state, || Some(Speakers::open()))
    }

    fn new(cli: Cli, mut state: State, open_speakers: fn() -> Option<Speakers>) -> Result<Self> {
        let first = match &cli.replay {
            Some(path) => Some(Plan::replay_of(path)?),
            None if cli.is_direct() => Some(Plan::Race(direct_race(&cli, &state)?)),
            None => None,
        };
        state.save();
        let sound = match cli.no_sound {
            true => Sound::default(),
            false => Sound::new(&state.content.install, open_speakers()),
        };
        Ok(Self {
            wishes: Wishes::default(),
            held: Held::default(),
            main_menu: first.is_none().then(|| Menu::new(Screen::Main, &state)),
            race_menu: None,
            view: MenuView::default(),
            loading: first.map(|plan| Loading::start(plan, &state, false, sound.bank())),
            session: None,
            sound,
            cli,
            state,
        })
    }

    pub(crate) fn handle(&mut self, input: &Input) {
        let pressed = self.held.note(input);
        match *input {
            Input::KeyDown {
                key: KeyCode::F12,
                is_repeat,
                ..
            } => self.wishes.screenshot |= !is_repeat,
            Input::KeyDown {
                key: KeyCode::F11, ..
            } if self.cli.dev => self.wishes.exit = Some(Ok(())),
            Input::KeyDown {
                key: KeyCode::Enter | KeyCode::NumpadEnter,
                is_repeat,
                ..
            } if self.held.alt() => {
                self.state.options.display.fullscreen ^= !is_repeat;
                self.state.save();
                self.refresh_menus();
            }
            Input::Dropped(ref path) | Input::Picked(Some(ref path)) => self.change_game(path),
            Input::Picked(None) => self
                .state
                .notices
                .tell("No folder was chosen. If no picker opened, use \"Browse here\"."),
            Input::FocusLost | Input::Pad(_, PadInput::Disconnected) => self.interrupt(),
            _ => self.route(input, pressed),
        }
        self.read_controls();
        // A hidden window gets no further update in which a pause could be heard.
        self.play_sound();
    }

    pub(crate) fn update(&mut self, elapsed: Duration) {
        let seconds = elapsed.as_secs_f32().min(0.1);
        self.view.advance(seconds);
        self.state.saver.report(&mut self.state.notices);
        self.state.notices.advance(seconds);
        self.sound.follow_menu(elapsed, []);
        if let Some(step) = self.held.pad_move(seconds) {
            self.use_menu(|menu, state| menu.make(step, state));
        }
        match &mut self.loading {
            Some(loading) => loading
                .take_result()
                .into_iter()
                .for_each(|result| self.begin(result)),
            None => self.run_race(elapsed),
        }
        self.play_sound();
    }

    /// Fills a frame that has been begun.
    pub(crate) fn draw(&mut self, frame: &mut Frame) {
        let is_new_track = |loading: &Loading| {
            self.session
                .as_ref()
                .is_none_or(|session| session.race().assets().slot() != loading.track)
        };
        if let Some(loading) = self
            .loading
            .as_mut()
            .filter(|loading| is_new_track(loading))
        {
            self.view
                .draw_loading(loading.track, loading.progress(), &self.state, frame);
        } else if let Some(session) = &mut self.session {
            let has_cockpit = self
                .race_menu
                .as_ref()
                .is_none_or(|menu| matches!(menu.screen(), Screen::Results { .. }));
            session.set_reset_hints(&self.held, &self.state);
            session.draw(frame, &self.state.options, has_cockpit);
            self.race_menu
                .iter_mut()
                .for_each(|menu| self.view.draw(menu, &self.state, frame));
        } else if let Some(menu) = &mut self.main_menu {
            self.view.draw(menu, &self.state, frame);
        }
        self.state.notices.draw(&self.state.content.kit, frame);
    }

    /// Whether a race may be ready so soon that a loading screen would only flash, and delay it.
    pub(crate) fn is_about_to_race(&self) -> bool {
        self.loading.as_ref().is_some_and(Loading::has_just_begun)
    }

    /// Whether a race is being loaded.
    pub(crate) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Whether the screen is all but still, while other threads have work to finish.
    pub(crate) fn is_waiting(&self) -> bool {
        self.loading.is_some() || (self.session.is_none() && self.view.is_loading())
    }

    /// Whether a race or a replay is moving, with no menu over it.
    pub(crate) fn shows_running_race(&self) -> bool {
        self.race_menu.is_none() && self.is_race_running()
    }

    /// Whether the mouse has anything to point at.
    pub(crate) fn wants_pointer(&self) -> bool {
        self.cli.dev || self.session.is_none() || self.race_menu.is_some()
    }

    /// Saves what leaving in any other way would. A file that cannot be saved fails the program.
    pub(crate) fn shut_down(&mut self) {
        self.close_race();
        self.state.save();
        let unsaved = self.state.saver.flush();
        if let (Some(file), None | Some(Ok(()))) = (unsaved.first(), &self.wishes.exit) {
            self.wishes.exit = Some(Err(anyhow!("{} could not be saved", file.display())));
        }
    }

    /// For when the GPU has run out of memory: the saved options would otherwise end every start
    /// the same way. Tells whether there was anything to give up.
    pub(crate) fn lighten_picture(&mut self) -> bool {
        let is_lighter = self.state.options.picture.lighten();
        if is_lighter {
            self.state
                .notices
                .warn("Out of graphics memory: the render scale or the anti-aliasing is lowered.");
            self.state.save();
            self.refresh_menus();
        }
        is_lighter
    }

    fn route(&mut self, input: &Input, pressed: Option<Button>) {
        if let Input::KeyDown {
            key,
            text: Some(text),
            ..
        } = *input
        {
            self.state.key_labels.learn(key, text);
        }
        if self.loading.is_some() {
            if matches!(
                input,
                Input::KeyDown {
                    key: KeyCode::Escape,
                    is_repeat: false,
                    ..
                }
            ) || pressed == Some(Button::East)
            {
                self.loading = None;
                if self.session.is_none() {
                    self.leave_race();
                }
            }
        } else if self.session.is_some() && self.race_menu.is_none() {
            self.handle_in_race(input, pressed);
        } else {
            self.use_menu(|menu, state| menu.handle(input, pressed, state));
            // What closes a menu may also be a control, such as the jump.
            if self.session.is_some() && self.race_menu.is_none() {
                self.held.note(&input.released());
            }
        }
    }

    /// Lets `act` work on the menu that is showing, if one is, and does what that asks for.
    fn use_menu(&mut self, act: impl FnOnce(&mut Menu, &mut State) -> Option<Request>) {
        let showing = if self.session.is_some() {
            &mut self.race_menu
        } else {
            &mut self.main_menu
        };
        let Some(menu) = showing.as_mut().filter(|_| self.loading.is_none()) else {
            return;
        };
        let request = act(menu, &mut self.state);
        self.sound.follow_menu(Duration::ZERO, menu.cues.drain(..));
        match request {
            None => {}
            Some(Request::Start(setup)) => self.load(Plan::Race(setup)),
            Some(Request::WatchLastRace) => {
                let last = self.state.saves.last_replay();
                match Plan::replay_of(&replays::latest(&last).unwrap_or(last)) {
                    Ok(plan) => self.load(plan),
                    Err(error) => self.state.notices.warn(format!("{error:#}")),
                }
            }
            Some(Request::Resume) => _ = self.resume(),
            Some(Request::BackToTrack { player }) => {
                if let Some(session) = self.resume() {
                    session.return_to_track(player);
                }
            }
            Some(Request::ChangeGame(folder)) => self.change_game(&folder),
            Some(Request::PickGameFolder) => self.wishes.folder_picker = true,
            Some(Request::RaceAgain) => self
                .resume()
                .and_then(Session::restart)
                .into_iter()
                .for_each(|plan| self.load(plan)),
            Some(Request::LeaveRace) => self.leave_race(),
            Some(Request::Quit) => self.wishes.exit = Some(Ok(())),
        }
    }

    fn play_sound(&mut self) {
        let is_running = self.is_race_running();
        let race = self
            .session
            .as_ref()
            .map(|session| if is_running { session.voices() } else { &[] });
        self.sound
            .play(race, &self.state.content.install, &self.state.options);
        self.sound
            .take_warnings()
            .into_iter()
            .for_each(|warning| self.state.notices.warn(warning));
    }

    pub(crate) fn refresh_menus(&mut self) {
        self.main_menu
            .iter_mut()
            .chain(&mut self.race_menu)
            .for_each(|menu| menu.refresh(&self.state));
    }
}

fn direct_race(cli: &Cli, state: &State) -> Result<RaceSetup> {
    let tracks = &state.content.tracks;
    let track = cli.track.unwrap_or(tracks[0]);
    let names: Vec<_> = tracks.iter().map(|track| track.name()).collect();
    anyhow::ensure!(
        tracks.contains(&track),
        "this install has no track {track}. Choose one of {} with -l",
        names.join(", ")
    );
    let mut setup = RaceSetup::new(track);
    setup.players[0].model = cli.car.unwrap_or_default();
    setup.laps = cli.laps.unwrap_or(setup.laps);
    setup.opponents = cli
        .opponents
        .map_or(setup.opponents, |opponents| opponents.0);
    Ok(setup)
}
