//! What a host tells of its data, so that a guest can compare its own and fetch what it lacks.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rccars_formats::catalog::TrackId;
use rccars_sim::Difficulty;
use serde::{Deserialize, Serialize};

use crate::Text;
use crate::protocol::wire;

/// The most added tracks and cars that a room offers at once.
pub(crate) const MAX_OFFERS: usize = 64;
/// The most bytes in one offer, and in all together.
pub(crate) const MAX_OFFER_BYTES: u32 = 256 << 20;
pub(crate) const MAX_OFFERED_BYTES: u64 = 512 << 20;
/// The most files that a survey lists. They only put a name to a difference.
pub(crate) const MAX_FILES: usize = 400;

/// The host's data for a race on one track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey {
    #[serde(with = "wire::named")]
    pub(crate) track: TrackId,
    #[serde(with = "wire::opponents")]
    pub(crate) opponents: Option<Difficulty>,
    /// The [digest](rccars_sim::Race::digest) of a race of one stock car there.
    pub(crate) digest: u64,
    /// What loading that race has read.
    pub(crate) files: Vec<FileStamp>,
    /// The track if it is an added one, and the added cars that may start.
    pub(crate) offers: ArrayVec<Offer, MAX_OFFERS>,
}

impl Survey {
    pub(crate) fn is_within_limits(&self) -> bool {
        let total: u64 = self.offers.iter().map(|offer| u64::from(offer.size)).sum();
        let is_sized = |offer: &Offer| (1..=MAX_OFFER_BYTES).contains(&offer.size);
        self.files.len() <= MAX_FILES
            && total <= MAX_OFFERED_BYTES
            && self.offers.iter().all(is_sized)
    }
}

/// One file, without its content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    pub(crate) path: Text<96>,
    pub(crate) hash: u64,
    pub(crate) is_modded: bool,
}

/// What a mod adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OfferKind {
    /// A track.
    Track,
    /// A car.
    Car,
}

/// An added track or car that guests may fetch from the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// Whether it is a track or a car.
    pub kind: OfferKind,
    /// The name that the game knows it by.
    pub name: Text<255>,
    /// In bytes.
    pub size: u32,
    /// The SHA-256 of those bytes.
    pub(crate) hash: [u8; 32],
}

/// A survey, with the bytes of each of its offers.
#[derive(Clone, Debug)]
pub(crate) struct Stock {
    pub(crate) survey: Survey,
    pub(crate) parcels: Vec<Arc<[u8]>>,
}

/// What a guest finds on comparing its data with a survey.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Same,
    /// These must be fetched first.
    Lacks(Vec<Offer>),
    /// A sentence that names what differs.
    Differs(String),
}
