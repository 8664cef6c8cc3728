//! Sending a race's confirmed inputs to one guest.

use super::outbox::{Outbox, PeerId};
use super::race::HostedRace;
use crate::protocol::{FrameBatch, ToGuest};

/// Each frame goes out in this many datagrams.
const COPIES: u32 = 5;
/// The most frames in one reliable message.
const LONGEST_BATCH: u32 = 1800;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Feed {
    /// The guest has every frame before this, or will get it reliably. No frame is sent that way
    /// twice, so asking again and again gains a guest nothing.
    safe: u32,
    /// The frames before this have gone out in datagrams.
    sent: u32,
    /// The highest since the last datagram. See [`FrameBatch::clock_offset`].
    clock_offset: Option<i64>,
}

impl Feed {
    pub(super) fn note_clock(&mut self, offset: i64) {
        self.clock_offset = self.clock_offset.max(Some(offset));
    }

    /// Sends the latest frames, if there are new ones.
    pub(super) fn send_news(&mut self, peer: PeerId, race: &HostedRace, out: &mut Outbox) {
        let end = race.ticks();
        if end > self.sent {
            let first = (self.sent + 1)
                .saturating_sub(COPIES)
                .max(end.saturating_sub(4 * COPIES));
            let batch = FrameBatch {
                clock_offset: self.clock_offset.take(),
                ..race.batch(first..end)
            };
            out.send_datagram(peer, &ToGuest::Frames(batch));
            self.sent = end;
        }
    }

    /// Sends reliably whatever may be missing after the first `received` frames.
    pub(super) fn repair(
        &mut self,
        peer: PeerId,
        received: u32,
        race: &HostedRace,
        out: &mut Outbox,
    ) {
        let end = race.ticks();
        for first in (self.safe.max(received)..end).step_by(LONGEST_BATCH as usize) {
            out.send(
                peer,
                &ToGuest::Frames(race.batch(first..end.min(first + LONGEST_BATCH))),
            );
        }
        self.safe = end;
    }
}
