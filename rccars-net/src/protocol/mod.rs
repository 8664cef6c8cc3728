//! The messages between a host and a guest. The order of the fields and variants is the protocol.

pub(crate) mod frame;
pub(crate) mod wire;

use std::fmt::{self, Debug, Display};

use arrayvec::ArrayVec;
use rccars_sim::TICKS_PER_SECOND;
use rccars_sim::replay::RULES_VERSION;
use serde::{Deserialize, Serialize};

use crate::inventory::Inventory;
use crate::{DataState, Entry, Lobby, MemberId, Notice, RaceCard, Refusal, Request, Results, Text};

/// Raised by every change to a message.
const PROTOCOL_VERSION: u32 = 1;
/// The most bytes in a message to a host.
pub(crate) const MAX_BYTES_TO_HOST: usize = 1024;
/// The most bytes in a message to a guest.
pub(crate) const MAX_BYTES_TO_GUEST: usize = 256 << 10;
/// The bytes of an offer that one message carries.
pub(crate) const CHUNK_BYTES: usize = 48 << 10;
/// The most ticks of one player's pedals in a message.
pub(crate) const MAX_PEDALS: usize = 32;
/// No race has more ticks: three hours.
pub(crate) const MAX_TICKS: u32 = 3 * 3600 * TICKS_PER_SECOND;

/// How a packet travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    /// It arrives once, and in order with the others of this channel.
    Reliable,
    /// It may be lost or overtaken, and is never sent again. It has at most 1,000 bytes.
    Datagram,
}

/// One message as bytes.
#[derive(Clone, Debug)]
pub(crate) struct Packet {
    pub(crate) channel: Channel,
    pub(crate) bytes: Vec<u8>,
}

impl Packet {
    pub(crate) fn new(channel: Channel, message: &impl Serialize) -> Self {
        Self {
            channel,
            bytes: postcard::to_stdvec(message).expect("plain data always serialises"),
        }
    }
}

/// 128 bits that nobody can guess. It does not show in logs.
#[derive(Clone, Copy, Default, Eq, Serialize, Deserialize)]
pub struct Secret(pub [u8; 16]);

/// The comparison takes constant time, so its timing gives nothing of a secret away.
impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        u128::from_le_bytes(self.0) == u128::from_le_bytes(other.0)
    }
}

impl Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// What a guest presents in order to join a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Credentials {
    /// The room's secret, from its invite.
    pub room: Secret,
    /// What the room knows this player by, on coming back and in a ban.
    pub player: Secret,
}

/// The versions that two programs must share in order to race each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version {
    pub(crate) protocol: u32,
    pub(crate) rules: u32,
}

impl Version {
    pub(crate) const fn ours() -> Self {
        Self {
            protocol: PROTOCOL_VERSION,
            rules: RULES_VERSION,
        }
    }

    /// The version in a guest's first message, whatever else a later protocol has put there.
    pub(crate) fn of_hello(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(&[0])?).ok()
    }

    /// What a guest of any other version is told.
    pub(crate) fn refusal() -> Refusal {
        Refusal::Version {
            host: Text::new(&Self::ours().to_string()),
        }
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (protocol {}, rules {})",
            env!("CARGO_PKG_VERSION"),
            self.protocol,
            self.rules
        )
    }
}

/// A guest's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) version: Version,
    pub(crate) credentials: Credentials,
    pub(crate) is_built_in_game: bool,
    pub(crate) entry: Entry,
}

/// A message from a guest to its host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHost {
    /// This stays the first variant, with the version as its first field, so that every version can
    /// read that much.
    Hello(Hello),
    Request(Request),
    /// How the guest's data stands to the inventory of this serial number.
    Data(u32, DataState),
    /// Asks for one chunk of one offer of an inventory.
    Fetch(Chunk),
    /// The guest has loaded the race of this number, and wants its ticks.
    Loaded(u32),
    Pedals(PedalBatch),
    /// The guest's checksum of the race of this number differs.
    OutOfStep(u32),
    /// A ping's time, plus as long as the guest took to answer it, ms.
    Pong(u32),
}

/// Names one piece of an offer's zip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chunk {
    /// The serial number of the inventory that lists the offer.
    pub(crate) inventory: u32,
    /// An index into that inventory's offers.
    pub(crate) offer: u8,
    /// The piece starts at this many times [`CHUNK_BYTES`].
    pub(crate) index: u32,
}

/// A guest's latest pedals. Each is sent many times, so a lost datagram is not missed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PedalBatch {
    pub(crate) race: u32,
    /// The guest's own clock, ms.
    pub(crate) sent: u32,
    /// If the guest has seen frames beyond a gap, the number of frames before that gap.
    pub(crate) stuck_at: Option<u32>,
    /// The tick of the first pedals.
    pub(crate) first: u32,
    pub(crate) pedals: ArrayVec<[u8; 4], MAX_PEDALS>,
}

/// A message from a host to a guest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToGuest {
    /// This stays the first variant, so that every version can read it.
    Refused(Refusal),
    Welcome(MemberId),
    Lobby(Box<Lobby>),
    Notice(Notice),
    /// The host's data, with a serial number.
    Inventory(u32, Box<Inventory>),
    Chunk(Chunk, Vec<u8>),
    /// A race to load, with its digest.
    Start(Box<RaceCard>, u64),
    Frames(FrameBatch),
    Results(Box<Results>),
    /// The host's clock, ms.
    Ping(u32),
}

impl ToGuest {
    /// Whether every value is in the range that a program may count on. Chunks and frames are
    /// checked where they are used, since their limits depend on what came before them.
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Self::Lobby(lobby) => lobby.is_valid(),
            Self::Inventory(_, inventory) => inventory.is_valid(),
            Self::Start(card, _) => card.is_valid(),
            Self::Results(results) => results.is_valid(),
            Self::Refused(_)
            | Self::Welcome(_)
            | Self::Notice(_)
            | Self::Chunk(..)
            | Self::Frames(_)
            | Self::Ping(_) => true,
        }
    }
}

/// The confirmed inputs of some consecutive ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameBatch {
    pub(crate) race: u32,
    /// The tick of the first frame.
    pub(crate) first: u32,
    /// See [`frame::pack`].
    pub(crate) frames: Vec<u8>,
    /// A number of ticks that one of these frames completes, and the checksum after it.
    pub(crate) checksum: Option<(u32, u64)>,
    /// The race's time when a batch of pedals arrived, less the guest's clock on sending it, ms.
    pub(crate) clock_offset: Option<i64>,
}

/// A time in milliseconds. It wraps around after 49 days.
pub(crate) fn millis(time: std::time::Duration) -> u32 {
    time.as_millis() as u32
}
