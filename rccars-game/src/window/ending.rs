//! The ways in which the system ends a program. Each must save what closing the window saves.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::FAILURE;
use crate::game::Game;

pub(super) const DISPLAY_LOST: &str = "the connection to the display was lost";

/// A second signal this long after the first means that the game hangs. One that comes sooner is
/// part of the same request: a logout sends both SIGTERM and SIGHUP.
const HANG_TIME: Duration = Duration::from_secs(5);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

thread_local! {
    static RUNNING: RefCell<Weak<SharedGame>> = const { RefCell::new(Weak::new()) };
}

/// The game, stored so that system callbacks that never return to the event loop can still save it.
///
/// No call to the window or the renderer may be made while the game is [locked](Self::lock), since
/// those callbacks come from within such calls.
pub(super) struct SharedGame {
    /// A mutex is used for its poisoning, which tells a game that has panicked from one that is
    /// safe to save.
    game: Mutex<Game>,
    is_shut_down: Cell<bool>,
}

impl SharedGame {
    pub(super) fn new(game: Game) -> Rc<Self> {
        let shared = Rc::new(Self {
            game: Mutex::new(game),
            is_shut_down: Cell::new(false),
        });
        RUNNING.set(Rc::downgrade(&shared));
        shared
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Game> {
        self.game.try_lock().expect("the game is not in use")
    }

    /// Saves the game once. It does nothing if the game has panicked or is in the middle of a call.
    pub(super) fn shut_down(&self) {
        if let Ok(mut game) = self.game.try_lock()
            && !self.is_shut_down.replace(true)
        {
            game.shut_down();
        }
    }
}

impl Drop for SharedGame {
    fn drop(&mut self) {
        // winit panics in many of its calls once the display is gone.
        self.shut_down();
    }
}

/// Whether a signal has asked the game to end.
pub(super) fn is_requested() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// Catches SIGINT, SIGTERM and SIGHUP, or their like, and the end of the desktop around `window`.
pub(super) fn watch(window: &Window) {
    if let Err(error) = system::watch(window) {
        log::warn!("the game will not be saved if the system ends it: {error}");
    }
}

fn on_signal() {
    if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > HANG_TIME {
        std::process::exit(FAILURE.into());
    }
}

#[cfg(any(target_os = "linux", windows))]
fn shut_down_from_callback() {
    if let Some(game) = RUNNING.with_borrow(Weak::upgrade) {
        game.shut_down();
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod system {
    use std::ffi::c_int;

    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use winit::window::Window;
    use x11_dl::xlib::{Display, Xlib};

    pub(super) fn watch(window: &Window) -> anyhow::Result<()> {
        // SAFETY: ignoring a signal runs no code.
        let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
        let is_under_nohup = ignore_hang_up() == libc::SIG_IGN;
        ctrlc::set_handler(super::on_signal)?;
        if is_under_nohup {
            ignore_hang_up();
        }
        if let RawWindowHandle::Xlib(_) = window.window_handle()?.as_raw() {
            // SAFETY: the handler has the right signature, and winit keeps Xlib loaded.
            unsafe { (Xlib::open()?.XSetIOErrorHandler)(Some(on_display_lost)) };
        }
        Ok(())
    }

    /// Xlib ends the program if this returns.
    extern "C" fn on_display_lost(_: *mut Display) -> c_int {
        super::shut_down_from_callback();
        log::error!("{}", super::DISPLAY_LOST);
        crate::terminal::flush();
        std::process::exit(crate::FAILURE.into())
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod system {
    use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
    use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
    use windows_sys::Win32::UI::WindowsAndMessaging::WM_ENDSESSION;
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use winit::window::Window;

    pub(super) fn watch(window: &Window) -> anyhow::Result<()> {
        ctrlc::set_handler(super::on_signal)?;
        // SAFETY: the handler has the right signature and may run on any thread.
        unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) };
        if let RawWindowHandle::Win32(handle) = window.window_handle()?.as_raw() {
            // SAFETY: the window is alive and belongs to this thread.
            unsafe { SetWindowSubclass(handle.hwnd.get() as HWND, Some(on_message), 0, 0) };
        }
        Ok(())
    }

    /// When its console closes, a program is ended as soon as a handler returns, which ctrlc's
    /// does at once. This one is asked first, and waits for the main thread to finish.
    extern "system" fn on_console_event(event: u32) -> i32 {
        if event != CTRL_CLOSE_EVENT {
            return 0;
        }
        super::on_signal();
        loop {
            std::thread::park();
        }
    }

    /// A program with a window hears of a logoff only by this message, which winit drops.
    unsafe extern "system" fn on_message(
        window: HWND,
        message: u32,
        wparam: WPARAM,
        lparam: LPARAM,
        _: usize,
        _: usize,
    ) -> LRESULT {
        if message == WM_ENDSESSION && wparam != 0 {
            super::shut_down_from_callback();
            std::process::exit(0);
        }
        // SAFETY: the message is passed on as it came.
        unsafe { DefSubclassProc(window, message, wparam, lparam) }
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub(super) fn watch(_: &winit::window::Window) -> anyhow::Result<()> {
        Ok(ctrlc::set_handler(super::on_signal)?)
    }
}
