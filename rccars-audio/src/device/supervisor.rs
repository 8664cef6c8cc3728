//! The sound thread, which keeps a device open and its music queue full.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use rccars_formats::{Install, Warnings};

use crate::{Jukebox, MusicFeed, MusicStyle, Remote};

/// A stream that asks for no samples for this long is dead, whether or not it says so.
const STALL: Duration = Duration::from_secs(3);
/// A stream that has reported an error is given less time. The error alone proves nothing:
/// PulseAudio reports one for an underrun, and plays on.
const STALL_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A gap between two rounds counts for no more than this. If this thread did not run, as in a
/// suspended program, the stream's thread may not have either.
const MAX_ROUND: Duration = Duration::from_millis(100);
/// The wait before the next try to open a device starts at this, and doubles up to the next
/// constant.
const FIRST_RETRY_WAIT: Duration = Duration::from_millis(250);
const MAX_RETRY_WAIT: Duration = Duration::from_secs(4);

/// What a stream's callbacks report to the supervising thread.
#[derive(Debug, Default)]
pub(super) struct Health {
    /// Whether the stream has asked for samples since the last round.
    is_alive: AtomicBool,
    /// Whether it has reported an error since it last asked for samples.
    has_error: AtomicBool,
    is_gone: AtomicBool,
}

impl Health {
    pub(super) fn mark_alive(&self) {
        self.is_alive.store(true, Ordering::Relaxed);
        self.has_error.store(false, Ordering::Relaxed);
    }

    pub(super) fn report(&self, error: ErrorKind) {
        match error {
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            // Windows goes on playing a stream whose device is no longer the default one.
            ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => {
                self.is_gone.store(true, Ordering::Relaxed);
            }
            _ => self.has_error.store(true, Ordering::Relaxed),
        }
    }
}

/// An open device and the ways into its mixer.
pub(super) struct Connection<S> {
    /// The stream, which plays until it is dropped.
    pub(super) _stream: S,
    pub(super) health: Arc<Health>,
    pub(super) feed: MusicFeed,
    /// It is `None` once it has been sent to the game.
    pub(super) remote: Option<Remote>,
}

/// A message from the game to the sound thread.
#[derive(Debug)]
pub(super) enum Request {
    Music(Install),
    Piece(String),
    Style(MusicStyle),
}

/// A message from the sound thread to the game.
#[derive(Debug)]
pub(super) enum Report {
    Opened(Remote),
    Lost,
    Warning(String),
}

/// Opens the device, reopens it when it is lost, and keeps its music queue full.
pub(super) struct Supervisor<S, C> {
    connect: C,
    reports: Sender<Report>,
    connection: Option<Connection<S>>,
    last_round: Instant,
    /// For how long the stream has asked for no samples.
    silence: Duration,
    next_try: Option<Instant>,
    retry_wait: Duration,
    has_had_a_device: bool,
    style: MusicStyle,
    jukebox: Option<Jukebox>,
    /// Every warning so far, so that none is sent twice.
    warnings: Warnings,
    warnings_sent: usize,
}

impl<S, C: FnMut() -> Result<Connection<S>, String>> Supervisor<S, C> {
    pub(super) fn new(connect: C, reports: Sender<Report>, now: Instant) -> Self {
        Self {
            connect,
            reports,
            connection: None,
            last_round: now,
            silence: Duration::ZERO,
            next_try: Some(now),
            retry_wait: FIRST_RETRY_WAIT,
            has_had_a_device: false,
            style: MusicStyle::Both,
            jukebox: None,
            warnings: Warnings::new(),
            warnings_sent: 0,
        }
    }

    pub(super) fn apply(&mut self, request: Request) {
        match request {
            Request::Music(install) => {
                let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
                self.jukebox =
                    Some(Jukebox::open(&install, self.style, &mut self.warnings).shuffled(seed));
            }
            Request::Piece(name) => {
                if let Some(jukebox) = &mut self.jukebox {
                    jukebox.play(&name, &mut self.warnings);
                }
            }
            Request::Style(style) => {
                self.style = style;
                if let Some(jukebox) = &mut self.jukebox {
                    jukebox.set_style(style);
                }
            }
        }
    }

    /// Runs one round.
    pub(super) fn work(&mut self, now: Instant) {
        self.watch(now);
        if self.next_try.take_if(|time| *time <= now).is_some() {
            self.open(now);
        }
        if let (Some(jukebox), Some(connection)) = (&mut self.jukebox, &mut self.connection) {
            jukebox.top_up(&mut connection.feed, &mut self.warnings);
        }
        for warning in self.warnings.iter().skip(self.warnings_sent) {
            self.send(Report::Warning(warning.to_owned()));
        }
        self.warnings_sent = self.warnings.len();
    }

    /// Drops the connection if its stream has died.
    fn watch(&mut self, now: Instant) {
        let round = now - self.last_round;
        self.last_round = now;
        let Some(Connection { health, .. }) = &self.connection else {
            return;
        };
        if health.is_alive.swap(false, Ordering::Relaxed) {
            self.silence = Duration::ZERO;
            self.retry_wait = FIRST_RETRY_WAIT;
        } else {
            self.silence += round.min(MAX_ROUND);
        }
        let patience = if health.has_error.load(Ordering::Relaxed) {
            STALL_AFTER_ERROR
        } else {
            STALL
        };
        if health.is_gone.load(Ordering::Relaxed) || self.silence > patience {
            log::info!("the sound device is gone; waiting for one");
            self.connection = None;
            self.send(Report::Lost);
            self.try_later(now);
        }
    }

    fn open(&mut self, now: Instant) {
        match (self.connect)() {
            Ok(mut connection) => {
                if let Some(remote) = connection.remote.take() {
                    self.send(Report::Opened(remote));
                }
                self.connection = Some(connection);
                self.silence = Duration::ZERO;
                self.has_had_a_device = true;
            }
            Err(cause) => {
                // Only the very first try is worth a warning.
                if !self.has_had_a_device && self.retry_wait == FIRST_RETRY_WAIT {
                    self.warnings.warn(format_args!(
                        "No sound device could be opened ({}); playing without sound",
                        cause.trim_end_matches('.')
                    ));
                }
                self.try_later(now);
            }
        }
    }

    fn try_later(&mut self, now: Instant) {
        self.next_try = Some(now + self.retry_wait);
        self.retry_wait = (2 * self.retry_wait).min(MAX_RETRY_WAIT);
    }

    fn send(&self, report: Report) {
        // A send fails only when the speakers are dropped and this thread is about to end.
        let _ = self.reports.send(report);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::mpsc;

    use super::*;
    use crate::Mixer;

    #[derive(Clone, Copy, PartialEq)]
    enum Device {
        Working,
        Absent,
        /// Open, and neither failing nor playing.
        Hung,
        /// Playing, with an error for each underrun.
        Hiccuping,
        /// Reporting errors without end, as on a sound server that has died.
        Failing,
        /// Playing, but no longer the system's default.
        Replaced,
    }

    /// The reports about a device that is in each state for five seconds.
    fn reports_of(states: &[Device]) -> Vec<&'static str> {
        let state = Cell::new(Device::Absent);
        let health = Arc::new(Health::default());
        let connect = || {
            let (mut mixer, remote) = Mixer::new(crate::SAMPLE_RATE);
            health.is_gone.store(false, Ordering::Relaxed);
            let connection = Connection {
                _stream: (),
                health: health.clone(),
                feed: mixer.connect_music(),
                remote: Some(remote),
            };
            (state.get() == Device::Working)
                .then_some(connection)
                .ok_or("unplugged".to_owned())
        };
        let (sender, reports) = mpsc::channel();
        let mut now = Instant::now();
        let mut supervisor = Supervisor::new(connect, sender, now);
        for &next in states.iter().flat_map(|state| [state; 50]) {
            state.set(next);
            match next {
                Device::Working => health.mark_alive(),
                Device::Absent => health.report(ErrorKind::DeviceNotAvailable),
                Device::Hiccuping => {
                    health.mark_alive();
                    health.report(ErrorKind::BackendError);
                }
                Device::Failing => health.report(ErrorKind::BackendError),
                Device::Replaced => {
                    health.report(ErrorKind::StreamInvalidated);
                    health.mark_alive();
                }
                Device::Hung => {}
            }
            supervisor.work(now);
            now += Duration::from_millis(100);
        }
        let name = |report| match report {
            Report::Opened(_) => "opened",
            Report::Lost => "lost",
            Report::Warning(_) => "warning",
        };
        reports.try_iter().map(name).collect()
    }

    #[test]
    fn no_device_is_one_warning() {
        assert_eq!(reports_of(&[Device::Absent; 3]), ["warning"]);
    }

    #[test]
    fn a_device_that_appears_after_the_start_is_used() {
        assert_eq!(
            reports_of(&[Device::Absent, Device::Absent, Device::Working]),
            ["warning", "opened"]
        );
    }

    #[test]
    fn errors_are_no_loss_while_the_device_plays() {
        assert_eq!(
            reports_of(&[Device::Working, Device::Hiccuping]),
            ["opened"]
        );
    }

    #[test]
    fn a_device_that_fails_or_hangs_is_reopened_when_it_is_back() {
        for fault in [
            Device::Absent,
            Device::Hung,
            Device::Failing,
            Device::Replaced,
        ] {
            assert_eq!(
                reports_of(&[Device::Working, fault, fault, Device::Working]),
                ["opened", "lost", "opened"]
            );
        }
    }
}
