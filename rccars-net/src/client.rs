//! Runs a guest with a real clock and connection, and checks its data on another thread.

use std::ops::{Deref, DerefMut};
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use rccars_formats::Install;

use crate::inventory::Verdict;
use crate::link::{Inbox, Link, LinkEvent};
use crate::{Credentials, Entry, Guest, Library};

/// The most bytes from the host that may be unread. All of the longest race's frames fit.
const INBOX_BYTES: usize = 32 << 20;

/// A member of a room. It is a [`Guest`], which [`update`](Self::update) keeps in touch with its
/// host. Dropping it leaves the room.
#[derive(Debug)]
pub struct Client {
    guest: Guest,
    epoch: Instant,
    /// `None` once the guest has left.
    link: Option<Box<dyn Link>>,
    arrivals: Receiver<LinkEvent>,
    library: Library,
    install: Install,
    /// The comparison that is running, with the serial number of its inventory.
    check: Option<(u32, JoinHandle<(Verdict, Install)>)>,
}

impl Client {
    /// `connect` is given the receiving end of the connection, and returns the sending end.
    pub(crate) fn new(
        credentials: Credentials,
        entry: Entry,
        library: Library,
        connect: impl FnOnce(Inbox) -> Box<dyn Link>,
    ) -> Self {
        let (sender, arrivals) = channel();
        let inbox = Inbox::new(INBOX_BYTES, move |arrival| sender.send(arrival).is_ok());
        let mut client = Self {
            guest: Guest::new(credentials, entry, library.is_built_in_game()),
            epoch: Instant::now(),
            link: Some(connect(inbox)),
            arrivals,
            install: library.install().clone(),
            library,
            check: None,
        };
        client.flush();
        client
    }

    /// Reads what has come, moves the clock on and sends what is due. Call it for every frame, and
    /// at least twenty times a second. It never blocks.
    pub fn update(&mut self) {
        let now = Instant::now();
        for arrival in self.arrivals.try_iter() {
            match arrival {
                LinkEvent::Packet(received) => {
                    self.guest.receive(
                        received.at.saturating_duration_since(self.epoch),
                        &received.packet,
                    );
                    // Later packets wait for the next update, so that a flood cannot block this
                    // one.
                    if received.at > now {
                        break;
                    }
                }
                LinkEvent::Closed(failure) => self.guest.fail(failure),
            }
        }
        self.poll_check();
        self.guest.update(self.epoch.elapsed());
        self.flush();
    }

    /// What to load the room's races from: this machine's game, with the host's added tracks and cars over it.
    pub fn install(&self) -> &Install {
        &self.install
    }

    /// Collects the result of a finished data check, and starts the next one if the guest wants
    /// one.
    fn poll_check(&mut self) {
        if let Some((serial, thread)) = self.check.take_if(|(_, thread)| thread.is_finished()) {
            let (verdict, install) = thread.join().unwrap_or_else(|_| {
                // A panic in compiling a host's files must not end the guest's program.
                let reason = "This game failed while it was loading the host's track and cars.";
                (Verdict::Differs(reason.into()), self.install.clone())
            });
            if self.guest.checked(serial, verdict) {
                self.install = install;
            }
        }
        if self.check.is_none()
            && let Some(check) = self.guest.next_check()
        {
            let library = self.library.clone();
            self.check = Some((check.serial, thread::spawn(move || library.check(&check))));
        }
    }

    /// Sends the guest's queued packets. Call it after a frame's ticks, so that their pedals do not
    /// wait for the next frame.
    pub fn flush(&mut self) {
        while let Some(packet) = self.guest.next_packet() {
            if let Some(link) = &mut self.link {
                link.send(packet);
            }
        }
        if self.guest.has_left() {
            self.link = None;
        }
    }
}

impl Deref for Client {
    type Target = Guest;

    fn deref(&self) -> &Guest {
        &self.guest
    }
}

impl DerefMut for Client {
    fn deref_mut(&mut self) -> &mut Guest {
        &mut self.guest
    }
}
