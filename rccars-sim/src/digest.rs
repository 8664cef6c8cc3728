//! One number for all the data that a race is simulated from.
//!
//! The data's types derive `Serialize`, so a new field counts unless it is marked
//! `#[serde(skip)]`. Skip only what is merely seen or heard, or what follows from other fields.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

/// The XXH3 of `data` in postcard's encoding, which is the same on every machine.
pub(crate) fn digest(data: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_stdvec(data).expect("plain data always serialises"))
}
