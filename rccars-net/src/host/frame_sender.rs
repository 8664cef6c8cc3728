//! Sending a race's confirmed inputs to one guest.

use super::outbox::{Outbox, PeerId};
use super::race::HostedRace;
use crate::protocol::{FrameBatch, ToGuest};

/// Each frame goes out in this many datagrams.
const REDUNDANCY: u32 = 5;
/// The most frames in one reliable message.
const MAX_BATCH_FRAMES: u32 = 1800;

/// Tracks which frames one guest has been sent.
#[derive(Debug, Default, PartialEq)]
pub(super) struct FrameSender {
    /// The guest has every frame before this one, or will get it over the reliable channel. No
    /// frame is sent that way twice, so a guest cannot make the host flood it by asking again.
    reliable_end: u32,
    /// The frames before this have gone out in datagrams.
    sent: u32,
    /// The highest [`FrameBatch::clock_offset`] that was measured since the last datagram.
    clock_offset: Option<i64>,
}

impl FrameSender {
    pub(super) fn record_clock_offset(&mut self, offset: i64) {
        self.clock_offset = self.clock_offset.max(Some(offset));
    }

    /// Sends the latest frames, if there are new ones.
    pub(super) fn send_latest(&mut self, peer: PeerId, race: &HostedRace, out: &mut Outbox) {
        let end = race.ticks();
        if end > self.sent {
            let first = (self.sent + 1)
                .saturating_sub(REDUNDANCY)
                .max(end.saturating_sub(4 * REDUNDANCY));
            let batch = FrameBatch {
                clock_offset: self.clock_offset.take(),
                ..race.batch(first..end)
            };
            out.send_datagram(peer, &ToGuest::Frames(batch));
            self.sent = end;
        }
    }

    /// Sends reliably whatever may be missing after the first `received` frames.
    pub(super) fn resend_reliably(
        &mut self,
        peer: PeerId,
        received: u32,
        race: &HostedRace,
        out: &mut Outbox,
    ) {
        let end = race.ticks();
        for first in (self.reliable_end.max(received)..end).step_by(MAX_BATCH_FRAMES as usize) {
            out.send(
                peer,
                &ToGuest::Frames(race.batch(first..end.min(first + MAX_BATCH_FRAMES))),
            );
        }
        self.reliable_end = end;
    }
}
