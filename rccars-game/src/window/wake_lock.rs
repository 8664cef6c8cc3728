//! Keeps the screen on by the system's service: D-Bus on Linux, and the power manager elsewhere.

use std::sync::mpsc::{Sender, channel};

use super::APP_ID;

/// A thread of its own talks to the service, which may be slow to answer.
#[derive(Default)]
pub(super) struct WakeLock {
    is_held: bool,
    /// Started by the first race.
    worker: Option<Sender<bool>>,
}

impl WakeLock {
    pub(super) fn set(&mut self, is_held: bool) {
        if self.is_held != is_held {
            self.is_held = is_held;
            let _ = self.worker.get_or_insert_with(start_worker).send(is_held);
        }
    }
}

fn start_worker() -> Sender<bool> {
    let (sender, requests) = channel();
    std::thread::spawn(move || {
        let mut lock = None;
        for is_held in requests {
            lock = if is_held { acquire() } else { None };
        }
        // The lock ends with the program. At a logout the service may be gone already, and
        // releasing it would then panic.
        std::mem::forget(lock);
    });
    sender
}

fn acquire() -> Option<keepawake::KeepAwake> {
    keepawake::Builder::default()
        .display(true)
        .reason("A race is on")
        .app_name(APP_ID)
        .app_reverse_domain(APP_ID)
        .create()
        .inspect_err(|error| log::debug!("no service keeps the screen on: {error}"))
        .ok()
}
