//! The inventory of a host's data, with which a guest compares its own and finds what it has to fetch.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rccars_formats::catalog::TrackId;
use rccars_sim::Difficulty;
use serde::{Deserialize, Serialize};

use crate::Text;
use crate::protocol::wire;

/// The most added tracks and cars that a room offers at once.
pub(crate) const MAX_OFFERS: usize = 64;
/// The most bytes in one offer.
pub(crate) const MAX_OFFER_BYTES: u32 = 256 << 20;
/// The most bytes in all of a room's offers together.
pub(crate) const MAX_OFFERED_BYTES: u64 = 512 << 20;
/// The most files that an inventory lists. The digest finds a difference, and the list only serves to
/// name it.
pub(crate) const MAX_FILES: usize = 400;

/// The host's data for a race on one track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inventory {
    #[serde(with = "wire::named")]
    pub(crate) track: TrackId,
    #[serde(with = "wire::opponents")]
    pub(crate) opponents: Option<Difficulty>,
    /// The [digest](rccars_sim::Race::digest) of a race of one stock car there.
    pub(crate) digest: u64,
    /// The files that were read to load that race.
    pub(crate) files: Vec<FileHash>,
    /// The track if it is an added one, and the added cars that may start.
    pub(crate) offers: ArrayVec<Offer, MAX_OFFERS>,
}

impl Inventory {
    pub(crate) fn is_valid(&self) -> bool {
        let total: u64 = self.offers.iter().map(|offer| u64::from(offer.size)).sum();
        let is_sized = |offer: &Offer| (1..=MAX_OFFER_BYTES).contains(&offer.size);
        self.files.len() <= MAX_FILES
            && total <= MAX_OFFERED_BYTES
            && self.offers.iter().all(is_sized)
    }
}

/// The path and the hash of a file that a race has read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileHash {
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
    /// The size of its zip, in bytes.
    pub size: u32,
    /// The SHA-256 of those bytes.
    pub(crate) hash: [u8; 32],
}

/// An inventory, with the bytes of each of its offers.
#[derive(Clone, Debug)]
pub(crate) struct HostContent {
    pub(crate) inventory: Inventory,
    pub(crate) parcels: Vec<Arc<[u8]>>,
}

/// What a guest finds on comparing its data with an inventory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// The guest's race is the same as the host's.
    Same,
    /// These must be fetched first.
    Lacks(Vec<Offer>),
    /// A sentence that names what differs.
    Differs(String),
}
