//! The two ends of a connection, whatever carries it.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::Failure;
use crate::protocol::{Channel, Packet};

/// With this many bytes unread, datagrams are dropped.
const MAX_UNREAD_DATAGRAM_BYTES: usize = 256 << 10;
/// The bytes of memory that a queued packet is counted for, besides its content.
const OVERHEAD: usize = 128;

/// The sending end. It never blocks. Dropping it ends the connection, after the reliable packets
/// that it was given.
pub(crate) trait Link: Debug + Send {
    fn send(&mut self, packet: Packet);
}

/// What comes out of a connection.
#[derive(Debug)]
pub(crate) enum LinkEvent {
    Packet(Received),
    Closed(Failure),
}

/// A packet that counts as unread until it is dropped.
#[derive(Debug)]
pub(crate) struct Received {
    pub(crate) packet: Packet,
    pub(crate) at: Instant,
    unread: Arc<AtomicUsize>,
}

impl Drop for Received {
    fn drop(&mut self) {
        self.unread
            .fetch_sub(self.packet.bytes.len() + OVERHEAD, Relaxed);
    }
}

/// The receiving end, which a transport fills. It never blocks. Dropping it tells the reader that
/// the connection is lost.
pub(crate) struct Inbox {
    /// Passes an arrival to the reader, and returns false if the reader has gone.
    forward: Box<dyn Fn(LinkEvent) -> bool + Send + Sync>,
    unread: Arc<AtomicUsize>,
    /// The most bytes that may be unread.
    capacity: usize,
    failure: Failure,
}

impl Inbox {
    pub(crate) fn new(
        capacity: usize,
        forward: impl Fn(LinkEvent) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self {
            forward: Box::new(forward),
            unread: Arc::default(),
            capacity,
            failure: Failure::Lost,
        }
    }

    /// Passes a packet to the reader. Returns false if the reader has gone or has too much unread,
    /// and the connection must then end.
    #[must_use]
    pub(crate) fn deliver(&self, packet: Packet) -> bool {
        let unread = self
            .unread
            .fetch_add(packet.bytes.len() + OVERHEAD, Relaxed);
        let channel = packet.channel;
        let received = Received {
            packet,
            at: Instant::now(),
            unread: Arc::clone(&self.unread),
        };
        if channel == Channel::Datagram && unread > MAX_UNREAD_DATAGRAM_BYTES {
            return true;
        }
        unread <= self.capacity && (self.forward)(LinkEvent::Packet(received))
    }

    /// Ends the connection, and gives the reader `failure` in place of [`Failure::Lost`].
    #[cfg(feature = "iroh")]
    pub(crate) fn close(mut self, failure: Failure) {
        self.failure = failure;
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        (self.forward)(LinkEvent::Closed(self.failure.clone()));
    }
}

impl Debug for Inbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Inbox")
    }
}

/// A link to an inbox in the same program.
#[derive(Debug)]
pub(crate) struct LocalLink(pub(crate) Option<Inbox>);

impl Link for LocalLink {
    fn send(&mut self, packet: Packet) {
        if let Some(inbox) = &self.0
            && !inbox.deliver(packet)
        {
            // Dropping the inbox tells the reader that the connection is lost.
            self.0 = None;
        }
    }
}
