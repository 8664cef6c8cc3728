//! One direction of a bad connection.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use oorandom::Rand32;

use crate::protocol::{Channel, Packet};

/// What QUIC, UDP and IPv4 add to a message, in bytes.
const OVERHEAD: u64 = 98;

/// What a connection does to packets. The default is a perfect one.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The mean time there and back.
    pub round_trip: Duration,
    /// Each packet is up to this much early or late, so one may overtake another.
    pub jitter: Duration,
    /// The share of packets that are lost.
    pub loss: f32,
    /// When nothing gets through, by the [simulation's time](super::Simulation::now).
    pub outage: Range<Duration>,
}

/// The packets that are on their way in one direction.
#[derive(Debug, Default)]
pub(crate) struct Pipe {
    /// By their time of arrival, and then in the order of sending.
    packets: BTreeMap<(Duration, u64), Packet>,
    /// The number of packets so far.
    count: u64,
    /// When the latest reliable packet arrives. No later one may overtake it.
    last_reliable: Duration,
    /// All that has been sent, with headers and repeats.
    pub(super) bytes: u64,
    /// The `count` when `tamper` was last called.
    #[cfg(test)]
    tampered: u64,
}

impl Pipe {
    pub(super) fn send(
        &mut self,
        now: Duration,
        packet: Packet,
        conditions: &Conditions,
        random: &mut Rand32,
    ) {
        let cost = packet.bytes.len() as u64 + OVERHEAD;
        self.bytes += cost;
        let mut sent = now;
        while conditions.outage.contains(&sent) || random.rand_float() < conditions.loss {
            if packet.channel == Channel::Datagram {
                return;
            }
            // The sender learns of a loss a round trip later.
            sent += conditions.round_trip + Duration::from_millis(30);
            self.bytes += cost;
        }
        let delay =
            conditions.round_trip / 2 + conditions.jitter.mul_f32(2.0 * random.rand_float());
        let mut arrival = sent + delay.saturating_sub(conditions.jitter);
        if packet.channel == Channel::Reliable {
            arrival = arrival.max(self.last_reliable);
            self.last_reliable = arrival;
        }
        self.insert(arrival, packet);
    }

    fn insert(&mut self, arrival: Duration, packet: Packet) {
        self.count += 1;
        self.packets.insert((arrival, self.count), packet);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.packets.is_empty()
    }

    /// Replaces each packet that has been sent since the last call by what `change` makes of it.
    #[cfg(test)]
    pub(crate) fn tamper(&mut self, mut change: impl FnMut(Packet) -> Vec<Packet>) {
        let new: Vec<_> = self
            .packets
            .extract_if(.., |&(_, number), _| number > self.tampered)
            .collect();
        for ((arrival, _), packet) in new {
            for packet in change(packet) {
                self.insert(arrival, packet);
            }
        }
        self.tampered = self.count;
    }

    /// The next packet that has come by `now`, and when it did.
    pub(super) fn receive(&mut self, now: Duration) -> Option<(Duration, Packet)> {
        let entry = self
            .packets
            .first_entry()
            .filter(|entry| entry.key().0 <= now)?;
        Some((entry.key().0, entry.remove()))
    }
}
