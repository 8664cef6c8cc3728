//! The window, the renderer and the gamepads: all that connects [`Game`] to the machine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rccars_fx::draw::Frame;
use rccars_render::{Error as RenderError, Renderer, Setup};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, Window, WindowId};

use crate::game::Game;
use crate::input::{Gamepads, Input};
use crate::{diagnostics, store};

const SMALLEST: [u32; 2] = [320, 240];
/// How often a hidden window looks for work.
const IDLE: Duration = Duration::from_millis(50);
/// The pause between frames during loading, so that a software driver leaves it the CPU.
const LOADING_PAUSE: Duration = Duration::from_millis(120);
/// How often to look whether a race that has just begun to load is ready.
const GLANCE: Duration = Duration::from_millis(5);
/// What a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// Runs until the player leaves. The program began at `started`.
pub(crate) fn run(game: Game, setup: Setup, started: Instant) -> Result<()> {
    let events = EventLoop::new().map_err(|cause| {
        log::debug!("{cause}");
        anyhow!("there is no display to open a window on. Start the game from a desktop, or set DISPLAY or WAYLAND_DISPLAY; rcshot and rcinfo need neither")
    })?;
    let mut shell = Shell {
        game,
        setup,
        gamepads: Gamepads::open(),
        output: None,
        frame: Frame::default(),
        last_update: Instant::now(),
        quiet_since: None,
        started: Some(started),
    };
    let ended = events.run_app(&mut shell);
    shell.game.shut_down();
    ended.context("the connection to the display was lost")?;
    shell.game.wishes.exit.take().unwrap_or(Ok(()))
}

#[derive(Clone, Copy, PartialEq)]
enum Focus {
    /// As in a new window, which may be told that it lacks the focus all the same.
    NeverHad,
    Held,
    Lost,
}

struct Output {
    renderer: Renderer,
    window: Arc<Window>,
    /// What was last asked of the renderer, and of the window.
    options: Option<rccars_render::Options>,
    is_fullscreen: bool,
    has_pointer: bool,
    focus: Focus,
    is_hidden: bool,
}

struct Shell {
    game: Game,
    setup: Setup,
    gamepads: Gamepads,
    output: Option<Output>,
    frame: Frame,
    last_update: Instant,
    /// When the last frame was finished, unless there has been input since.
    quiet_since: Option<Instant>,
    /// When the program began, until the first frame that is no loading screen.
    started: Option<Instant>,
}

impl Shell {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<Output> {
        let state = &mut self.game.state;
        let display = &state.options.display;
        let attributes = Window::default_attributes()
            .with_title("rccars")
            .with_min_inner_size(LogicalSize::<u32>::from(SMALLEST))
            .with_inner_size(LogicalSize::new(
                display.width.0.max(SMALLEST[0]),
                display.height.0.max(SMALLEST[1]),
            ));
        let window = Arc::new(
            events
                .create_window(attributes)
                .context("the window could not be opened")?,
        );

        let began = Instant::now();
        let start =
            |setup: &Setup| Renderer::for_window(window.clone(), window.inner_size().into(), setup);
        // A remembered GPU may be gone or unable to reach the window, and must not lock the player
        // out of the options. Only one named on the command line has to work.
        let renderer = if self.setup.gpu.is_none() && !display.gpu.is_empty() {
            let mut remembered = self.setup.clone();
            remembered.gpu = Some(display.gpu.clone());
            start(&remembered).or_else(|error| {
                state
                    .notices
                    .warn(format!("The GPU of the options is not used: {error}"));
                start(&self.setup)
            })?
        } else {
            start(&self.setup)?
        };
        log::info!(
            "the driver started in {:.2} s",
            began.elapsed().as_secs_f32()
        );
        state.gpu_names = renderer.gpu_names()?;
        Ok(Output {
            renderer,
            window,
            options: None,
            is_fullscreen: false,
            has_pointer: true,
            focus: Focus::NeverHad,
            is_hidden: false,
        })
    }

    fn update(&mut self) {
        // Gamepads are heard whichever program the player is using them in.
        let is_away = self
            .output
            .as_ref()
            .is_some_and(|output| output.focus == Focus::Lost);
        while let Some(input) = self.gamepads.next_input() {
            self.game
                .handle(&if is_away { input.released() } else { input });
        }
        let now = Instant::now();
        self.game
            .update(now - std::mem::replace(&mut self.last_update, now));
        for (pad, strength) in self.game.wishes.rumble.drain(..) {
            self.gamepads.rumble(pad, strength);
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some(output) = &mut self.output else {
            return Ok(());
        };
        output.follow(&self.game)?;
        self.frame.begin(output.renderer.size());
        self.game.draw(&mut self.frame);
        let handed_over = Instant::now();
        let stats = match output.renderer.draw(&self.frame) {
            Ok(stats) => stats,
            Err(RenderError::Memory { .. }) if self.game.lighten_picture() => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        self.quiet_since = Some(Instant::now());
        if let Some(started) = self.started.take_if(|_| !self.game.is_loading()) {
            log::info!(
                "first frame recorded after {:.2} s, shown after {:.2} s",
                (handed_over - started + stats.recording).as_secs_f32(),
                started.elapsed().as_secs_f32()
            );
        }
        if std::mem::take(&mut self.game.wishes.screenshot) {
            let state = &mut self.game.state;
            let path = state
                .folders
                .screenshots()
                .join(format!("{}.png", diagnostics::timestamp()));
            let saved = output
                .renderer
                .read_back()
                .map_err(anyhow::Error::from)
                .and_then(|picture| Ok(store::save(&path, &picture.to_png())?));
            match saved {
                Ok(()) => state.notices.tell(format!("Saved {}", path.display())),
                Err(error) => state
                    .notices
                    .warn(format!("Could not save the screenshot: {error}")),
            }
        }
        Ok(())
    }
}

impl Output {
    /// Puts changed options into effect.
    fn follow(&mut self, game: &Game) -> Result<()> {
        let options = &game.state.options;
        let rendering = options.rendering(self.renderer.recommended_options());
        if self.options.replace(rendering) != Some(rendering) {
            self.renderer.set_options(rendering)?;
        }
        if std::mem::replace(&mut self.is_fullscreen, options.display.fullscreen)
            != self.is_fullscreen
        {
            self.window
                .set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if std::mem::replace(&mut self.has_pointer, game.wants_pointer()) != self.has_pointer {
            self.window.set_cursor_visible(self.has_pointer);
        }
        Ok(())
    }

    fn is_visible(&self) -> bool {
        !self.is_hidden && !self.renderer.size().contains(&0)
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.output.is_none() {
            match self.open(events) {
                Ok(output) => self.output = Some(output),
                Err(error) => self.game.wishes.exit = Some(Err(error)),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(output) = &mut self.output else {
            return;
        };
        match event {
            WindowEvent::CloseRequested => self.game.wishes.exit = Some(Ok(())),
            WindowEvent::Resized(size) => output.renderer.resize(size.into()),
            WindowEvent::Occluded(is_hidden) => output.is_hidden = is_hidden,
            WindowEvent::Focused(true) => output.focus = Focus::Held,
            WindowEvent::Focused(false) if output.focus == Focus::Held => {
                output.focus = Focus::Lost;
                self.game.handle(&Input::FocusLost);
            }
            WindowEvent::RedrawRequested if self.game.is_about_to_race() => {}
            WindowEvent::RedrawRequested if self.game.wishes.exit.is_none() => {
                if let Err(error) = self.draw() {
                    self.game.wishes.exit = Some(Err(error));
                }
            }
            other => {
                if let Some(input) = translate(other) {
                    self.quiet_since = None;
                    self.game.handle(&input);
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.game.wishes.exit.is_none() {
            self.update();
        }
        let rests = self.game.is_waiting()
            && self
                .quiet_since
                .is_some_and(|since| since.elapsed() < LOADING_PAUSE);
        match &self.output {
            _ if self.game.wishes.exit.is_some() => events.exit(),
            _ if self.game.is_about_to_race() => {
                return events.set_control_flow(ControlFlow::wait_duration(GLANCE));
            }
            Some(output) if rests && output.renderer.is_software() => {}
            Some(output) if output.is_visible() => output.window.request_redraw(),
            _ => {}
        }
        // A compositor may also withhold redraws without saying so.
        events.set_control_flow(ControlFlow::wait_duration(IDLE));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still there.
        self.output = None;
    }
}

fn translate(event: WindowEvent) -> Option<Input> {
    Some(match event {
        WindowEvent::KeyboardInput {
            event:
                KeyEvent {
                    physical_key: PhysicalKey::Code(key),
                    state,
                    text,
                    repeat,
                    ..
                },
            is_synthetic,
            ..
        } => match state {
            // A key that was already down when the focus came was not pressed for us.
            ElementState::Pressed => Input::KeyDown {
                key,
                text: text.and_then(|text| text.chars().next()),
                is_repeat: repeat || is_synthetic,
            },
            ElementState::Released => Input::KeyUp(key),
        },
        WindowEvent::CursorMoved { position, .. } => Input::PointerMoved(position.into()),
        WindowEvent::MouseInput {
            button: MouseButton::Left,
            state,
            ..
        } => {
            if state.is_pressed() {
                Input::MouseDown
            } else {
                Input::MouseUp
            }
        }
        WindowEvent::MouseInput {
            button: MouseButton::Right | MouseButton::Back,
            state: ElementState::Pressed,
            ..
        } => Input::MouseBack,
        WindowEvent::MouseWheel {
            delta: MouseScrollDelta::LineDelta(_, notches),
            ..
        } => Input::Wheel(notches),
        WindowEvent::MouseWheel {
            delta: MouseScrollDelta::PixelDelta(pixels),
            ..
        } => Input::Wheel(pixels.y as f32 / PIXELS_PER_NOTCH),
        WindowEvent::DroppedFile(path) => Input::Dropped(path),
        _ => return None,
    })
}
