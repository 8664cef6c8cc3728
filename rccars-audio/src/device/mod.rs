//! Playing on the system's sound device.

mod stream;
mod supervisor;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rccars_formats::Install;

use crate::{MusicStyle, Remote, Voice, Volumes};
use supervisor::{Report, Request, Supervisor};

/// How often the music is topped up and the device looked at.
const ROUND: Duration = Duration::from_millis(40);
/// How long closing waits for the device to be let go.
const CLOSING_TIME: Duration = Duration::from_millis(300);

/// The system's default output, with a mixer and the music on it.
///
/// A thread of its own opens the device, reopens it if it disappears, and decodes the music, so no
/// method waits for any of that. Without a device there is one warning, and no sound until
/// one appears.
#[derive(Debug)]
pub struct Speakers {
    /// Dropping this ends the thread.
    requests: Option<Sender<Request>>,
    reports: Receiver<Report>,
    remote: Option<Remote>,
    warnings: Vec<String>,
}

impl Speakers {
    /// Begins to open the device.
    pub fn open() -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let supervise = move || {
            let mut supervisor = Supervisor::new(stream::connect, outbox, Instant::now());
            loop {
                supervisor.work(Instant::now());
                match inbox.recv_timeout(ROUND) {
                    Ok(request) => supervisor.apply(request),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        };
        let mut warnings = Vec::new();
        if let Err(cause) = thread::Builder::new().name("sound".into()).spawn(supervise) {
            warnings.push(format!(
                "The sound thread did not start ({cause}); playing without sound"
            ));
        }
        Self {
            requests: Some(requests),
            reports,
            remote: None,
            warnings,
        }
    }

    /// Plays the music of `install` from its first piece, in place of any other.
    pub fn play_music(&self, install: &Install) {
        self.request(Request::Music(install.clone()));
    }

    /// See [`Jukebox::play`](crate::Jukebox::play).
    pub fn play_piece(&self, name: &str) {
        self.request(Request::Piece(name.to_owned()));
    }

    /// See [`Jukebox::set_style`](crate::Jukebox::set_style). It also holds for later installs.
    pub fn set_music_style(&self, style: MusicStyle) {
        self.request(Request::Style(style));
    }

    /// See [`Remote::play`]. Call it every frame: a device that has just opened picks up from there.
    pub fn play<'a>(
        &mut self,
        voices: impl IntoIterator<Item = &'a Voice> + Clone,
        volumes: Volumes,
    ) {
        for report in self.reports.try_iter() {
            match report {
                Report::Opened(remote) => self.remote = Some(remote),
                Report::Lost => self.remote = None,
                Report::Warning(warning) => self.warnings.push(warning),
            }
        }
        if let Some(remote) = &mut self.remote {
            remote.play(voices, volumes);
        }
    }

    /// Whether a device was open at the last [`play`](Self::play).
    pub fn has_device(&self) -> bool {
        self.remote.is_some()
    }

    /// What has gone wrong with the device or the music, up to the last [`play`](Self::play).
    /// Each warning comes once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn request(&self, request: Request) {
        // If the thread has gone, the game just stays silent.
        if let Some(requests) = &self.requests {
            let _ = requests.send(request);
        }
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        // The channel closes when the thread ends. The thread is not joined, because a driver may
        // hang.
        self.requests = None;
        while self.reports.recv_timeout(CLOSING_TIME).is_ok() {}
    }
}
