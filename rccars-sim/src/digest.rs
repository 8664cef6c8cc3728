//! Hashes that are derived from types, so that a new field cannot be missed.
//!
//! The data of a race and its state derive `Serialize`, and a field counts unless it is marked
//! `#[serde(skip)]`. Skip only what is merely seen or heard, or what follows from other fields.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

/// The XXH3 of `data` in postcard's encoding, which is the same on every machine.
pub(crate) fn digest(data: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_stdvec(data).expect("plain data always serialises"))
}

/// Loaded data that a state refers to. Clones share it. It serialises as its digest, so that
/// hashing the state does not hash the data again.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    value: Arc<T>,
    digest: u64,
}

impl<T: Serialize> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self {
            digest: digest(&value),
            value: Arc::new(value),
        }
    }
}

impl<T: Serialize + Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self {
            value: Arc::clone(&self.value),
            digest: self.digest,
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}
