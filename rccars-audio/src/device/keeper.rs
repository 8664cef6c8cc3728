//! The work of the thread behind the speakers: keeping a device open, and the music topped up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use rccars_formats::{Install, Warnings};

use crate::{Jukebox, MusicFeed, MusicStyle, Remote};

/// A stream that asks for no samples for this long is dead, whether or not it says so.
const STALL: Duration = Duration::from_secs(3);
/// One that has reported an error is given less time. The error alone proves nothing: PulseAudio
/// gives one for an underrun, and plays on.
const STALL_AFTER_ERROR: Duration = Duration::from_secs(1);
/// A gap between two rounds counts for no more than this. If this thread did not run, as in a
/// suspended program, the stream's thread may not have either.
const LONGEST_ROUND: Duration = Duration::from_millis(100);
/// The wait before the next try doubles from the first of these to the second.
const RETRY: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(4)];

/// What a stream's callbacks tell.
#[derive(Debug, Default)]
pub(super) struct Health {
    has_beaten: AtomicBool,
    /// Since the last beat.
    has_error: AtomicBool,
    is_gone: AtomicBool,
}

impl Health {
    pub(super) fn beat(&self) {
        self.has_beaten.store(true, Ordering::Relaxed);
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
    /// Plays until it is dropped.
    pub(super) _stream: S,
    pub(super) health: Arc<Health>,
    pub(super) feed: MusicFeed,
    /// Until the game has been sent it.
    pub(super) remote: Option<Remote>,
}

/// From the game.
#[derive(Debug)]
pub(super) enum Order {
    Music(Install),
    Piece(String),
    Style(MusicStyle),
}

/// To the game.
#[derive(Debug)]
pub(super) enum News {
    Opened(Remote),
    Lost,
    Warning(String),
}

pub(super) struct Keeper<S, C> {
    connect: C,
    news: Sender<News>,
    connection: Option<Connection<S>>,
    last_round: Instant,
    /// For how long the stream has asked for no samples.
    silence: Duration,
    next_try: Option<Instant>,
    retry_wait: Duration,
    has_had_a_device: bool,
    style: MusicStyle,
    jukebox: Option<Jukebox>,
    /// All so far, so that none is sent twice.
    warnings: Warnings,
    warnings_sent: usize,
}

impl<S, C: FnMut() -> Result<Connection<S>, String>> Keeper<S, C> {
    pub(super) fn new(connect: C, news: Sender<News>, now: Instant) -> Self {
        Self {
            connect,
            news,
            connection: None,
            last_round: now,
            silence: Duration::ZERO,
            next_try: Some(now),
            retry_wait: RETRY[0],
            has_had_a_device: false,
            style: MusicStyle::Both,
            jukebox: None,
            warnings: Warnings::new(),
            warnings_sent: 0,
        }
    }

    pub(super) fn apply(&mut self, order: Order) {
        match order {
            Order::Music(install) => {
                let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
                self.jukebox =
                    Some(Jukebox::open(&install, self.style, &mut self.warnings).shuffled(seed));
            }
            Order::Piece(name) => {
                if let Some(jukebox) = &mut self.jukebox {
                    jukebox.play(&name, &mut self.warnings);
                }
            }
            Order::Style(style) => {
                self.style = style;
                if let Some(jukebox) = &mut self.jukebox {
                    jukebox.set_style(style);
                }
            }
        }
    }

    pub(super) fn work(&mut self, now: Instant) {
        self.watch(now);
        if self.next_try.take_if(|time| *time <= now).is_some() {
            self.open(now);
        }
        if let (Some(jukebox), Some(connection)) = (&mut self.jukebox, &mut self.connection) {
            jukebox.top_up(&mut connection.feed, &mut self.warnings);
        }
        for warning in self.warnings.iter().skip(self.warnings_sent) {
            self.send(News::Warning(warning.to_owned()));
        }
        self.warnings_sent = self.warnings.len();
    }

    fn watch(&mut self, now: Instant) {
        let round = now - std::mem::replace(&mut self.last_round, now);
        let Some(Connection { health, .. }) = &self.connection else {
            return;
        };
        if health.has_beaten.swap(false, Ordering::Relaxed) {
            self.silence = Duration::ZERO;
            self.retry_wait = RETRY[0];
        } else {
            self.silence += round.min(LONGEST_ROUND);
        }
        let patience = if health.has_error.load(Ordering::Relaxed) {
            STALL_AFTER_ERROR
        } else {
            STALL
        };
        if health.is_gone.load(Ordering::Relaxed) || self.silence > patience {
            log::info!("the sound device is gone; waiting for one");
            self.connection = None;
            self.send(News::Lost);
            self.try_later(now);
        }
    }

    fn open(&mut self, now: Instant) {
        match (self.connect)() {
            Ok(mut connection) => {
                if let Some(remote) = connection.remote.take() {
                    self.send(News::Opened(remote));
                }
                self.connection = Some(connection);
                self.silence = Duration::ZERO;
                self.has_had_a_device = true;
            }
            Err(cause) => {
                // Only the very first try is worth a warning.
                if !self.has_had_a_device && self.retry_wait == RETRY[0] {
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
        self.retry_wait = (2 * self.retry_wait).min(RETRY[1]);
    }

    fn send(&self, news: News) {
        // Nobody listens only when the thread is about to end.
        let _ = self.news.send(news);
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

    /// The news of a device that is in each state for five seconds.
    fn news_of(states: &[Device]) -> Vec<&'static str> {
        let (state, health) = (Cell::new(Device::Absent), Arc::new(Health::default()));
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
        let ((sender, news), mut now) = (mpsc::channel(), Instant::now());
        let mut keeper = Keeper::new(connect, sender, now);
        for &next in states.iter().flat_map(|state| [state; 50]) {
            state.set(next);
            match next {
                Device::Working => health.beat(),
                Device::Absent => health.report(ErrorKind::DeviceNotAvailable),
                Device::Hiccuping => {
                    health.beat();
                    health.report(ErrorKind::BackendError);
                }
                Device::Failing => health.report(ErrorKind::BackendError),
                Device::Replaced => {
                    health.report(ErrorKind::StreamInvalidated);
                    health.beat();
                }
                Device::Hung => {}
            }
            keeper.work(now);
            now += Duration::from_millis(100);
        }
        let name = |news| match news {
            News::Opened(_) => "opened",
            News::Lost => "lost",
            News::Warning(_) => "warning",
        };
        news.try_iter().map(name).collect()
    }

    #[test]
    fn no_device_is_one_warning() {
        assert_eq!(news_of(&[Device::Absent; 3]), ["warning"]);
    }

    #[test]
    fn a_device_that_appears_after_the_start_is_used() {
        assert_eq!(
            news_of(&[Device::Absent, Device::Absent, Device::Working]),
            ["warning", "opened"]
        );
    }

    #[test]
    fn errors_are_no_loss_while_the_device_plays() {
        assert_eq!(news_of(&[Device::Working, Device::Hiccuping]), ["opened"]);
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
                news_of(&[Device::Working, fault, fault, Device::Working]),
                ["opened", "lost", "opened"]
            );
        }
    }
}
