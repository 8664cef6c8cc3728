//! The open window with its renderer, kept in step with the options.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use rccars_fx::draw::Frame;
use rccars_fx::phrase;
use rccars_render::{FrameStats, Renderer, Setup};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Icon, Window};

use super::desktop::{self, Desktop};
use super::ending::{self, SharedGame};
use super::geometry::{self, Geometry, GeometryTracker};
use super::wake_lock::WakeLock;
use crate::allocator;
use crate::state::Gpu;
use crate::store::Display;

pub(super) struct Output {
    pub(super) renderer: Renderer,
    desktop: Box<dyn Desktop>,
    pub(super) window: Arc<Window>,
    /// Whether winit last reported the window as hidden.
    pub(super) is_occluded: bool,
    /// Whether the desktop last reported the window as shown.
    is_shown: bool,
    /// What was last asked of the renderer, and of the window.
    options: Option<rccars_render::Options>,
    is_fullscreen: bool,
    has_pointer: bool,
    tracker: GeometryTracker,
    wake_lock: WakeLock,
}

impl Output {
    pub(super) fn open(events: &ActiveEventLoop, game: &SharedGame, setup: &Setup) -> Result<Self> {
        let display = game.lock().state.options.display.clone();
        let (window, opened) = open_window(events, &display)?;
        ending::watch(&window);

        let began = Instant::now();
        let start = |setup: &Setup| {
            Renderer::for_window(
                window.clone(),
                window.inner_size().into(),
                setup,
                Window::pre_present_notify,
            )
        };
        // A remembered GPU may be gone or unable to reach the window, and must not lock the player
        // out of the options. Only one named on the command line has to work.
        let renderer = if setup.gpu.is_none() && !display.gpu.is_empty() {
            let mut remembered = setup.clone();
            remembered.gpu = Some(display.gpu.clone());
            start(&remembered).or_else(|error| {
                let warning = phrase!("The GPU of the options is not used: {error}", error = error);
                game.lock().state.notices.warn(warning);
                start(setup)
            })?
        } else {
            start(setup)?
        };
        let desktop = desktop::connect(&window);
        log::info!(
            "the driver started in {:.2} s",
            began.elapsed().as_secs_f32()
        );
        let gpu_names = renderer.gpu_names()?;
        game.lock().state.gpu_names = gpu_names;
        game.lock().state.gpu = Gpu {
            is_software: renderer.is_software(),
            preset: renderer.recommended_preset(),
        };
        let mut output = Self {
            renderer,
            desktop,
            window,
            is_occluded: false,
            is_shown: true,
            options: None,
            is_fullscreen: false,
            has_pointer: true,
            tracker: GeometryTracker::new(opened),
            wake_lock: WakeLock::default(),
        };
        output.read_layout(game);
        Ok(output)
    }

    pub(super) fn is_visible(&self) -> bool {
        self.is_shown && !self.is_occluded && !self.renderer.size().contains(&0)
    }

    /// Draws `frame`. What it preloads is uploaded and freed first, because a software driver needs
    /// most memory while it draws a race's first frame.
    pub(super) fn draw(
        &mut self,
        frame: &Frame,
        game: &SharedGame,
    ) -> rccars_render::Result<FrameStats> {
        if !frame.preloads().is_empty() && self.renderer.prepare(frame)? {
            game.lock().preloads_were_copied();
            allocator::collect();
        }
        self.renderer.draw(frame)
    }

    /// Puts changed options into effect.
    pub(super) fn apply_options(&mut self, game: &SharedGame) -> Result<()> {
        let recommended = self.renderer.recommended_options();
        let rendering = game.lock().state.options.rendering(recommended);
        if self.options.replace(rendering) != Some(rendering) {
            self.renderer.set_options(rendering)?;
        }
        let is_fullscreen = game.lock().state.options.display.fullscreen;
        if is_fullscreen != self.is_fullscreen {
            self.tracker.note_mode_request(Instant::now());
            self.set_fullscreen(is_fullscreen);
        }
        let wants_pointer = game.lock().wants_pointer();
        if self.has_pointer != wants_pointer {
            self.has_pointer = wants_pointer;
            self.window.set_cursor_visible(wants_pointer);
        }
        Ok(())
    }

    /// Looks at what the desktop has done to the window, and carries that into the options.
    pub(super) fn observe(&mut self, game: &SharedGame) {
        self.is_shown = self.desktop.is_shown();
        if !self.is_shown {
            // A window manager may forget the mode of a window that it has unmapped.
            return;
        }
        let geometry = Geometry {
            size: winit::dpi::PhysicalSize::<u32>::from(self.renderer.size())
                .to_logical(self.window.scale_factor()),
            is_fullscreen: self
                .desktop
                .is_fullscreen()
                .unwrap_or_else(|| self.window.fullscreen().is_some()),
            is_maximized: self.window.is_maximized(),
        };
        let mut game = game.lock();
        let display = &mut game.state.options.display;
        let was_fullscreen = display.fullscreen;
        self.tracker.follow(geometry, display, Instant::now());
        if display.fullscreen != was_fullscreen {
            game.state.save();
            game.refresh_menus();
            drop(game);
            // winit ignores a request for the mode that it last asked for, so it must be told.
            self.set_fullscreen(!was_fullscreen);
        }
    }

    /// Holds the screen saver off while `is_wanted`, since it does not notice a gamepad.
    pub(super) fn keep_awake(&mut self, is_wanted: bool) {
        let is_wanted = is_wanted && self.is_visible();
        self.desktop.keep_awake(is_wanted);
        self.wake_lock.set(is_wanted);
    }

    /// Names the keys after the present keyboard layout.
    pub(super) fn read_layout(&mut self, game: &SharedGame) {
        let layout = self.desktop.layout();
        game.lock().state.key_labels.set_layout(layout);
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.is_fullscreen = is_fullscreen;
        self.window
            .set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
    }
}

/// Opens the window, and also returns the geometry that was asked for.
fn open_window(events: &ActiveEventLoop, display: &Display) -> Result<(Arc<Window>, Geometry)> {
    let fitted = |monitor: Option<&MonitorHandle>| {
        let scale = monitor.map_or(1.0, MonitorHandle::scale_factor);
        geometry::fitted(display, monitor.map(MonitorHandle::size), scale)
    };
    let likely_monitor = events
        .primary_monitor()
        .or_else(|| events.available_monitors().next());
    let mut size = fitted(likely_monitor.as_ref());
    let attributes = Window::default_attributes()
        .with_title("rccars")
        .with_window_icon(icon())
        .with_min_inner_size(geometry::SMALLEST)
        .with_inner_size(size)
        .with_maximized(display.maximized);
    // This is Wayland's app id and X11's class alike.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes,
        super::APP_ID,
        super::APP_ID,
    );
    #[cfg(windows)]
    let attributes =
        winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon());
    let window = events
        .create_window(attributes)
        .context("the window could not be opened")?;

    let monitor = window.current_monitor();
    if monitor.is_some() && monitor != likely_monitor && !display.maximized {
        size = fitted(monitor.as_ref());
        // Either the size is there for the renderer to read, or an event will bring it.
        let _ = window.request_inner_size(size);
    }
    let scale = window.scale_factor();
    let opened = Geometry {
        size: size.to_physical::<u32>(scale).to_logical(scale),
        is_fullscreen: false,
        is_maximized: display.maximized,
    };
    Ok((Arc::new(window), opened))
}

fn icon() -> Option<Icon> {
    let file = Cursor::new(include_bytes!("../../assets/icon.png"));
    let mut reader = png::Decoder::new(file).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let picture = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, picture.width, picture.height).ok()
}
