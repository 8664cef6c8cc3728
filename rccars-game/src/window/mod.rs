//! The window, the renderer and the gamepads: all that connects [`Game`] to the machine.
//!
//! A frame first waits for the display, then lets the desktop's events in, and only then reads the
//! gamepads, advances the game and draws. That way it shows the newest input.

mod clipboard;
mod desktop;
mod ending;
mod events;
mod geometry;
mod output;
mod picker;
mod wake_lock;

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rccars_fx::draw::Frame;
use rccars_fx::phrase;
use rccars_render::{Error as RenderError, Renderer, Setup};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::clipboard::Clipboard;
use self::ending::SharedGame;
use self::events::InputTranslator;
use self::output::Output;
use self::picker::Picker;
use crate::game::Game;
use crate::input::{Gamepads, Input, PadInput};
use crate::store;

/// What desktops know the game by. Its desktop entry has the same name.
const APP_ID: &str = "rccars";
/// How often a hidden window looks for work.
const IDLE: Duration = Duration::from_millis(50);
/// How often a hidden window updates in a room, where the race goes on and the host expects inputs.
const IDLE_IN_ROOM: Duration = Duration::from_millis(25);
/// The pause between frames during loading, so that a software driver leaves it the CPU.
const LOADING_PAUSE: Duration = Duration::from_millis(120);
/// How often to check whether a load that has just begun is ready, and to retry a dropped frame.
const SHORT_POLL: Duration = Duration::from_millis(5);
/// How often the desktop is asked what has become of the window.
const OBSERVATION_PERIOD: Duration = Duration::from_millis(100);
/// For how long a gamepad's button keeps the screen on in a menu.
const GAMEPAD_WAKE_TIME: Duration = Duration::from_secs(60);

/// Runs until the player leaves. The program began at `started`.
pub(crate) fn run(game: Game, setup: Setup, started: Instant) -> Result<()> {
    let events = EventLoop::new().map_err(|cause| {
        log::debug!("{cause}");
        anyhow!("there is no display to open a window on. Start the game from a desktop, or set DISPLAY or WAYLAND_DISPLAY; rcshot and rcinfo need neither")
    })?;
    let mut app = App {
        game: SharedGame::new(game),
        setup,
        gamepads: Gamepads::open(),
        translator: InputTranslator::default(),
        picker: Picker::default(),
        clipboard: Clipboard::default(),
        output: None,
        frame: Frame::default(),
        focus: Focus::NeverHad,
        was_frame_dropped: false,
        last_update: Instant::now(),
        last_frame: Instant::now(),
        last_observation: Instant::now(),
        last_gamepad_button: None,
        quiet_since: None,
        started: Some(started),
    };
    let ended = events.run_app(&mut app);
    app.game.shut_down();
    ended.context(ending::DISPLAY_LOST)?;
    app.game.lock().requests.exit.take().unwrap_or(Ok(()))
}

#[derive(Clone, Copy, PartialEq)]
enum Focus {
    /// The window has not had the focus yet. A new window may be told that it lost the focus, which
    /// is then ignored.
    NeverHad,
    Held,
    Lost,
}

struct App {
    game: Rc<SharedGame>,
    setup: Setup,
    gamepads: Gamepads,
    translator: InputTranslator,
    picker: Picker,
    clipboard: Clipboard,
    output: Option<Output>,
    frame: Frame,
    focus: Focus,
    was_frame_dropped: bool,
    last_update: Instant,
    /// When the last frame was finished.
    last_frame: Instant,
    last_observation: Instant,
    last_gamepad_button: Option<Instant>,
    /// When the last frame was finished, unless there has been input since.
    quiet_since: Option<Instant>,
    /// When the program began, until the first frame that is no loading screen.
    started: Option<Instant>,
}

impl App {
    /// Asks the program to end with `result`, unless it is ending already.
    fn end(&self, result: Result<()>) {
        self.game.lock().requests.exit.get_or_insert(result);
    }

    fn is_ending(&self) -> bool {
        self.game.lock().requests.exit.is_some()
    }

    fn update(&mut self) {
        if self.is_ending() {
            return;
        }
        let mut game = self.game.lock();
        let now = Instant::now();
        for input in self.gamepads.poll(game.state.options.controls.gamepads) {
            // Gamepad events arrive even while another program has the focus, and must then do
            // nothing.
            let input = if self.focus == Focus::Lost {
                input.released()
            } else {
                input
            };
            if matches!(input, Input::Pad(_, PadInput::Button(_, 1.0))) {
                self.last_gamepad_button = Some(now);
            }
            game.handle(&input);
        }
        if let Some(request) = game.requests.clipboard.take() {
            self.clipboard.ask(request);
        }
        for answer in [self.picker.poll(), self.clipboard.poll()]
            .into_iter()
            .flatten()
        {
            game.handle(&answer);
        }
        game.update(now - std::mem::replace(&mut self.last_update, now));
        for (pad, strength) in game.requests.rumble.drain(..) {
            self.gamepads.rumble(pad, strength);
        }
    }

    fn observe(&mut self) {
        let Some(output) = &mut self.output else {
            return;
        };
        self.last_observation = Instant::now();
        output.observe(&self.game);
        let pick = self.game.lock().requests.picker.take();
        if let Some(pick) = pick {
            let kit = self.game.lock().state.content.kit.clone();
            self.picker.open(pick, &output.window, kit);
        }
        if std::mem::take(&mut self.game.lock().requests.shows_mods_folder) {
            let state = &mut self.game.lock().state;
            let folder = state.folders.mods();
            if let Err(cause) = picker::show_folder(&folder) {
                // The error is about the file manager, and on the screen it would read as if the
                // folder were missing.
                log::warn!("no file manager starts: {cause}");
                state.notices.warn(phrase!(
                    "No file manager could be started. The folder is {folder}",
                    folder = folder.display()
                ));
            }
        }
        let uses_gamepad = self
            .last_gamepad_button
            .is_some_and(|time| time.elapsed() < GAMEPAD_WAKE_TIME);
        let shows_race = self.game.lock().shows_running_race();
        output.keep_awake(shows_race || uses_gamepad);
    }

    /// Waits for the display and asks for a redraw, if one is due. Returns how long to sleep if no
    /// event comes: a compositor withholds redraws from a hidden window without saying so.
    fn schedule_frame(&mut self) -> Result<Duration> {
        if self.game.lock().is_about_to_race() {
            return Ok(SHORT_POLL);
        }
        let Some(output) = self.output.as_mut().filter(|output| output.is_visible()) else {
            return Ok(IDLE);
        };
        let is_quiet = self
            .quiet_since
            .is_some_and(|since| since.elapsed() < LOADING_PAUSE);
        if is_quiet && output.renderer.is_software() && self.game.lock().is_waiting() {
            return Ok(IDLE);
        }
        if self.was_frame_dropped {
            // Wayland grants the next redraw only after a frame that was shown.
            self.draw()?;
            return Ok(SHORT_POLL);
        }
        output.apply_options(&self.game)?;
        output.renderer.wait_for_frame()?;
        output.window.request_redraw();
        Ok(IDLE)
    }

    fn draw(&mut self) -> Result<()> {
        self.update();
        if self.is_ending() || self.game.lock().is_about_to_race() {
            return Ok(());
        }
        let Some(output) = &mut self.output else {
            return Ok(());
        };
        output.apply_options(&self.game)?;
        self.frame.begin(output.renderer.size());
        self.game.lock().draw(&mut self.frame);
        let handed_over = Instant::now();
        let stats = match output.draw(&self.frame, &self.game) {
            Ok(stats) => stats,
            Err(RenderError::Memory { .. }) if self.game.lock().reduce_graphics_memory() => {
                return Ok(());
            }
            Err(error) => return Err(error.into()),
        };
        self.was_frame_dropped = !stats.drawn;

        self.last_frame = Instant::now();
        self.quiet_since = Some(self.last_frame);
        if !self.game.lock().is_loading()
            && let Some(started) = self.started.take()
        {
            log::info!(
                "first frame recorded after {:.2} s, shown after {:.2} s",
                (handed_over - started + stats.recording).as_secs_f32(),
                started.elapsed().as_secs_f32()
            );
        }
        if stats.drawn && std::mem::take(&mut self.game.lock().requests.screenshot) {
            save_screenshot(&mut output.renderer, &self.game);
        }
        Ok(())
    }
}

fn save_screenshot(renderer: &mut Renderer, game: &SharedGame) {
    let picture = renderer.read_back();
    let state = &mut game.lock().state;
    let folder = state.folders.screenshots();
    let saved = picture
        .map_err(anyhow::Error::from)
        .and_then(|picture| Ok(store::save_new(&folder, "png", &picture.to_png())?));
    match saved {
        Ok(path) => {
            log::info!("Saved {}", path.display());
            state.notices.inform(phrase!(
                "The screenshot is in {folder}",
                folder = folder.display()
            ));
        }
        Err(error) => state.notices.warn(phrase!(
            "Could not save the screenshot: {error}",
            error = error
        )),
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.output.is_none() {
            match Output::open(events, &self.game, &self.setup) {
                Ok(output) => self.output = Some(output),
                Err(error) => self.end(Err(error)),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(output) = &mut self.output else {
            return;
        };
        match &event {
            WindowEvent::CloseRequested => self.game.lock().ask_to_close(),
            &WindowEvent::Resized(size) => output.renderer.resize(size.into()),
            &WindowEvent::Occluded(is_occluded) => output.is_occluded = is_occluded,
            WindowEvent::Focused(true) => self.focus = Focus::Held,
            WindowEvent::Focused(false) if self.focus == Focus::Held => {
                self.focus = Focus::Lost;
                self.game.lock().handle(&Input::FocusLost);
            }
            // No event tells of a new layout, and only a menu shows the names of keys.
            WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. }
                if self.game.lock().wants_pointer() =>
            {
                output.read_layout(&self.game);
            }
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.draw() {
                    self.end(Err(error));
                }
            }
            _ => {}
        }
        self.translator.translate(event, |input| {
            self.quiet_since = None;
            self.game.lock().handle(&input);
        });
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if ending::is_requested() {
            self.end(Ok(()));
        }
        // Each frame updates the game, so this is only for when no frames are drawn. An online
        // race's clock relies on the usual time between updates, which an extra update right after
        // a slow frame would halve.
        let (since, idle) = if self.game.lock().is_in_room() {
            (self.last_update.max(self.last_frame), IDLE_IN_ROOM)
        } else {
            (self.last_update, IDLE)
        };
        if since.elapsed() >= idle || self.game.lock().is_about_to_race() {
            self.update();
        }
        if self.last_observation.elapsed() >= OBSERVATION_PERIOD {
            self.observe();
        }
        if !self.is_ending() {
            match self.schedule_frame() {
                Ok(sleep) => events.set_control_flow(ControlFlow::wait_duration(sleep.min(idle))),
                Err(error) => self.end(Err(error)),
            }
        }
        if self.is_ending() {
            events.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A change to the window counts once it has been seen twice.
        self.observe();
        self.observe();
        self.game.shut_down();
        // The surface must go while the display is still there.
        self.output = None;
    }
}
