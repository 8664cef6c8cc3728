//! Serde adapters for the engine's own types. Cars, tracks and levels travel by name.

use std::fmt::Display;

use rccars_formats::catalog::{CarId, TrackId};
use rccars_physics::Upgrades;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Upgrades")]
pub(crate) struct Parts {
    booster: u8,
    resonator: u8,
    tyres: u8,
}

/// A type that travels as its name.
pub(crate) trait Named: Display + Sized {
    fn named(name: &str) -> Option<Self>;
}

impl Named for CarId {
    fn named(name: &str) -> Option<Self> {
        Self::new(name)
    }
}

impl Named for TrackId {
    fn named(name: &str) -> Option<Self> {
        Self::new(name)
    }
}

pub(crate) mod named {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(value: &impl Named, out: S) -> Result<S::Ok, S::Error> {
        value.to_string().serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Named>(
        input: D,
    ) -> Result<T, D::Error> {
        T::named(<&str>::deserialize(input)?).ok_or(D::Error::custom("an impossible name"))
    }
}

pub(crate) mod list {
    use arrayvec::ArrayVec;

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        values: &[impl Named],
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_seq(values.iter().map(ToString::to_string))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Named, const MOST: usize>(
        input: D,
    ) -> Result<ArrayVec<T, MOST>, D::Error> {
        let names = ArrayVec::<&str, MOST>::deserialize(input)?;
        let values: Option<_> = names.into_iter().map(T::named).collect();
        values.ok_or(D::Error::custom("an impossible name"))
    }
}

pub(crate) mod opponents {
    use rccars_sim::Difficulty;

    use super::*;

    pub(crate) fn serialize<S: Serializer>(
        level: &Option<Difficulty>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        level.map(Difficulty::name).serialize(out)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Option<Difficulty>, D::Error> {
        let level = |name| Difficulty::from_name(name).ok_or(D::Error::custom("an unknown level"));
        Option::<&str>::deserialize(input)?.map(level).transpose()
    }
}
