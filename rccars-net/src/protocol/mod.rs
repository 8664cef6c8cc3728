//! The messages between a host and a guest. The order of the fields and variants is the protocol.

pub(crate) mod frame;
pub(crate) mod wire;

use std::fmt::{self, Debug, Display};

use arrayvec::ArrayVec;
use rccars_sim::TICKS_PER_SECOND;
use rccars_sim::replay::RULES_VERSION;
use serde::{Deserialize, Serialize};

use crate::survey::Survey;
use crate::{DataState, Entry, Lobby, MemberId, Notice, RaceCard, Refusal, Request, Results, Text};

/// Raised by every change to a message.
const PROTOCOL_VERSION: u32 = 1;
/// The most bytes in a message to a host, and in one to a guest.
pub(crate) const LONGEST_TO_HOST: usize = 1024;
pub(crate) const LONGEST_TO_GUEST: usize = 256 << 10;
/// The bytes of an offer that one message carries.
pub(crate) const CHUNK_BYTES: usize = 48 << 10;
/// The most ticks of one player's pedals in a message.
pub(crate) const MOST_PEDALS: usize = 32;
/// No race has more ticks: three hours.
pub(crate) const MOST_TICKS: u32 = 3 * 3600 * TICKS_PER_SECOND;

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

/// The comparison takes as long wherever the two differ.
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

/// What a guest shows at the door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Credentials {
    /// The room's secret, from its invite.
    pub room: Secret,
    /// What the room knows this player by, on coming back and in a ban.
    pub player: Secret,
}

/// What has to agree between two programs.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) version: Version,
    pub(crate) credentials: Credentials,
    pub(crate) is_built_in_game: bool,
    pub(crate) entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToHost {
    /// Every version has this first, with its version first.
    Hello(Hello),
    Request(Request),
    /// How the guest's data stands to the survey of this serial number.
    Data(u32, DataState),
    /// Asks for one chunk of one offer of a survey.
    Fetch(Chunk),
    /// The guest has loaded the race of this number, and wants its ticks.
    Loaded(u32),
    Pedals(PedalBatch),
    /// The guest's checksum of the race of this number differs.
    OutOfStep(u32),
    /// A ping's time, plus as long as the guest took to answer it, ms.
    Pong(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub(crate) survey: u32,
    pub(crate) offer: u8,
    /// It counts [`CHUNK_BYTES`].
    pub(crate) index: u32,
}

/// A guest's latest pedals. Each is sent many times, so a lost datagram is not missed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PedalBatch {
    pub(crate) race: u32,
    /// The guest's own clock, ms.
    pub(crate) sent: u32,
    /// The number of frames that the guest has, if later ones have come with a gap before them.
    pub(crate) stuck_at: Option<u32>,
    /// The tick of the first pedals.
    pub(crate) first: u32,
    pub(crate) pedals: ArrayVec<[u8; 4], MOST_PEDALS>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToGuest {
    /// Every version has this first.
    Refused(Refusal),
    Welcome(MemberId),
    Lobby(Box<Lobby>),
    Notice(Notice),
    /// The host's data, with a serial number.
    Survey(u32, Box<Survey>),
    Chunk(Chunk, Vec<u8>),
    /// A race to load, with its digest.
    Start(Box<RaceCard>, u64),
    Frames(FrameBatch),
    Results(Box<Results>),
    /// The host's clock, ms.
    Ping(u32),
}

/// Confirmed inputs.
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

/// A clock's milliseconds, which start again after 49 days.
pub(crate) fn millis(time: std::time::Duration) -> u32 {
    time.as_millis() as u32
}
