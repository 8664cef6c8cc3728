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
    /// The share of packets that have one byte changed, as only a hostile sender would.
    pub damage: f32,
    /// When nothing gets through, by the [simulation's time](super::Simulation::now).
    pub outage: Range<Duration>,
}

#[derive(Debug, Default)]
pub(super) struct Line {
    /// By their time of arrival, and then in the order of sending.
    packets: BTreeMap<(Duration, u64), Packet>,
    count: u64,
    last_reliable: Duration,
    pub(super) bytes: u64,
}

impl Line {
    pub(super) fn send(
        &mut self,
        now: Duration,
        mut packet: Packet,
        conditions: &Conditions,
        random: &mut Rand32,
    ) {
        let cost = packet.bytes.len() as u64 + OVERHEAD;
        self.bytes += cost;
        if random.rand_float() < conditions.damage {
            let index = random.rand_range(0..packet.bytes.len() as u32);
            packet.bytes[index as usize] =
                [0, 1, 127, 255, random.rand_u32() as u8][random.rand_range(0..5) as usize];
        }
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
        self.count += 1;
        self.packets.insert((arrival, self.count), packet);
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
