//! Playing on the system's sound device.

mod keeper;
mod stream;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rccars_formats::Install;

use crate::{MusicStyle, Remote, Voice, Volumes};
use keeper::{Keeper, News, Order};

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
    orders: Option<Sender<Order>>,
    news: Receiver<News>,
    remote: Option<Remote>,
    warnings: Vec<String>,
}

impl Speakers {
    /// Begins to open the device.
    pub fn open() -> Self {
        let ((orders, inbox), (outbox, news)) = (mpsc::channel(), mpsc::channel());
        let keep = move || {
            let mut keeper = Keeper::new(stream::connect, outbox, Instant::now());
            loop {
                keeper.work(Instant::now());
                match inbox.recv_timeout(ROUND) {
                    Ok(order) => keeper.apply(order),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        };
        let failure = thread::Builder::new()
            .name("sound".into())
            .spawn(keep)
            .err();
        let warnings = failure.map(|cause| {
            format!("The sound thread did not start ({cause}); playing without sound")
        });
        Self {
            orders: Some(orders),
            news,
            remote: None,
            warnings: warnings.into_iter().collect(),
        }
    }

    /// Plays the music of `install` from its first piece, in place of any other.
    pub fn play_music(&self, install: &Install) {
        self.order(Order::Music(install.clone()));
    }

    /// See [`Jukebox::play`](crate::Jukebox::play).
    pub fn play_piece(&self, name: &str) {
        self.order(Order::Piece(name.to_owned()));
    }

    /// See [`Jukebox::set_style`](crate::Jukebox::set_style). It also holds for later installs.
    pub fn set_music_style(&self, style: MusicStyle) {
        self.order(Order::Style(style));
    }

    /// See [`Remote::play`]. Call it every frame: a device that has just opened picks up from there.
    pub fn play<'a>(
        &mut self,
        voices: impl IntoIterator<Item = &'a Voice> + Clone,
        volumes: Volumes,
    ) {
        for news in self.news.try_iter() {
            match news {
                News::Opened(remote) => self.remote = Some(remote),
                News::Lost => self.remote = None,
                News::Warning(warning) => self.warnings.push(warning),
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

    fn order(&self, order: Order) {
        // A thread that is gone leaves a silent game.
        if let Some(orders) = &self.orders {
            let _ = orders.send(order);
        }
    }
}

impl Drop for Speakers {
    fn drop(&mut self) {
        // The news ends with the thread. It is not joined, as a driver may hang.
        self.orders = None;
        while self.news.recv_timeout(CLOSING_TIME).is_ok() {}
    }
}
