//! The ways in which the damage sweep spoils packets.

use std::collections::BTreeMap;

use oorandom::Rand32;

use crate::protocol::{Channel, Packet, ToGuest, frame};

/// The variants of `ToHost`, in order. A message's first byte is an index into this.
const TO_HOST: &[&str] = &[
    "Hello",
    "Request",
    "Data",
    "Fetch",
    "Loaded",
    "Pedals",
    "OutOfStep",
    "Pong",
];
/// The same for `ToGuest`.
const TO_GUEST: &[&str] = &[
    "Refused",
    "Welcome",
    "Lobby",
    "Notice",
    "Inventory",
    "Chunk",
    "Start",
    "Frames",
    "Results",
    "Ping",
];

/// Numbers at the edges of the protocol's types and limits.
const ABSURD_NUMBERS: [u64; 12] = [
    0,
    1,
    8,
    9,
    127,
    255,
    65_535,
    647_999,
    i32::MAX as u64,
    u32::MAX as u64,
    u64::MAX - 1,
    u64::MAX,
];
const ABSURD_FLOATS: [f32; 4] = [f32::NAN, f32::INFINITY, -1.0, f32::MAX];

#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    ToHost,
    ToGuest,
}

impl Direction {
    /// The names of the messages that travel this way.
    pub(super) fn messages(self) -> &'static [&'static str] {
        match self {
            Self::ToHost => TO_HOST,
            Self::ToGuest => TO_GUEST,
        }
    }
}

/// Which of a connection's messages are damaged. Most damage ends a connection, so one that had all
/// its messages damaged would seldom get as far as a race.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    /// A few of every kind.
    Any,
    /// Those of a running race.
    Race,
    /// Half of those of this name.
    Only(&'static str),
}

/// Damages packets at random.
pub(super) struct Damage {
    random: Rand32,
    /// How many messages of each name have been damaged.
    pub(super) counts: BTreeMap<&'static str, u32>,
    /// The latest intact message of each name, to be replayed out of turn.
    latest: BTreeMap<&'static str, Packet>,
}

impl Damage {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            random: Rand32::new(seed),
            counts: BTreeMap::new(),
            latest: BTreeMap::new(),
        }
    }

    /// A random number below `count`.
    pub(super) fn pick(&mut self, count: usize) -> usize {
        self.random.rand_range(0..count as u32) as usize
    }

    pub(super) fn pick_target(&mut self) -> Target {
        let names = [TO_HOST, TO_GUEST].concat();
        match self.pick(4) {
            0 => Target::Any,
            1 => Target::Only(names[self.pick(names.len())]),
            _ => Target::Race,
        }
    }

    /// What arrives in place of an honest `packet`.
    pub(super) fn apply(
        &mut self,
        target: Target,
        direction: Direction,
        packet: Packet,
    ) -> Vec<Packet> {
        let name = direction.messages()[usize::from(packet.bytes[0])];
        self.latest.insert(name, packet.clone());
        let one_in = match (target, name) {
            // This makes sure that even a short sweep covers the rare messages.
            _ if !self.counts.contains_key(name) => 1,
            (_, "Results" | "OutOfStep") => 1,
            (Target::Only(wanted), _) if wanted == name => 2,
            (Target::Any | Target::Race, "Pedals" | "Frames") => 12,
            (Target::Any, _) => 6,
            (Target::Race | Target::Only(_), _) => return vec![packet],
        };
        if self.pick(one_in) != 0 {
            return vec![packet];
        }
        *self.counts.entry(name).or_default() += 1;
        if name == "Frames" && self.pick(2) == 0 {
            return vec![self.forge_frames(&packet)];
        }
        self.spoil(direction, packet)
    }

    /// A well-formed batch whose last frame is not the host's.
    fn forge_frames(&mut self, packet: &Packet) -> Packet {
        let Ok(ToGuest::Frames(mut batch)) = postcard::from_bytes(&packet.bytes) else {
            panic!("the names in `TO_GUEST` are out of date");
        };
        let mut frames = frame::unpack(&batch.frames).unwrap();
        let last = frames.last_mut().unwrap();
        match self.pick(4) {
            0 => last.retired = self.pick(256) as u8,
            1 => last.ends_race = true,
            _ => last.pedals = last.pedals.map(|_| self.random.rand_u32().to_le_bytes()),
        }
        batch.frames = frame::pack(&frames);
        Packet::new(packet.channel, &ToGuest::Frames(batch))
    }

    fn spoil(&mut self, direction: Direction, mut packet: Packet) -> Vec<Packet> {
        let names = direction.messages();
        match self.pick(14) {
            0 => return Vec::new(),
            1 => return vec![packet; 2 + self.pick(3)],
            // This is more than a host allows at once.
            2 if packet.bytes.len() < 100 => return vec![packet; 600],
            3 => {
                let name = names[self.pick(names.len())];
                return [Some(packet), self.latest.get(name).cloned()]
                    .into_iter()
                    .flatten()
                    .collect();
            }
            4 => {
                packet.channel = match packet.channel {
                    Channel::Reliable => Channel::Datagram,
                    Channel::Datagram => Channel::Reliable,
                };
            }
            5 => packet.bytes[0] = self.pick(names.len()) as u8,
            _ => self.spoil_bytes(&mut packet.bytes),
        }
        vec![packet]
    }

    fn spoil_bytes(&mut self, bytes: &mut Vec<u8>) {
        // The fields of a long message are mostly at its start, before its payload.
        let reach = [8, 64, bytes.len()][self.pick(3)].min(bytes.len());
        let at = 1 + self.pick(reach - 1);
        match self.pick(10) {
            0 => bytes.truncate(at - self.pick(2)),
            1 => bytes.resize(bytes.len() + [1, 1100, 200_000, 300_000][self.pick(4)], 0),
            2 => bytes[at] ^= 1 << self.pick(8),
            3 => bytes[at] = bytes[at].wrapping_add([1, 255][self.pick(2)]),
            4 => {
                let float = ABSURD_FLOATS[self.pick(ABSURD_FLOATS.len())].to_le_bytes();
                bytes.splice(at..bytes.len().min(at + float.len()), float);
            }
            _ => {
                // postcard writes a number as a varint, whose last byte is below 128. If a number
                // starts here, the message stays well-formed and only that field becomes absurd.
                let length = bytes[at..].iter().position(|&byte| byte < 128).unwrap_or(0) + 1;
                let number = ABSURD_NUMBERS[self.pick(ABSURD_NUMBERS.len())];
                bytes.splice(at..at + length, postcard::to_stdvec(&number).unwrap());
            }
        }
    }
}
