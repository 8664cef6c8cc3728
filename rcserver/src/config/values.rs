//! The values in the room's file. Each checks itself as it is read, so that an error has its line.

use std::net::SocketAddr;

use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, MAX_LAPS, MAX_PLAYERS};
use serde::Deserialize;
use toml::Value;

use crate::args::{parse_address, parse_relay};

pub(super) type Laps = Within<1, MAX_LAPS>;
pub(super) type Players = Within<1, { MAX_PLAYERS as u32 }>;

/// A whole number in a range.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Within<const MIN: u32, const MAX: u32>(pub(super) u32);

impl<const MIN: u32, const MAX: u32> TryFrom<Value> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.try_into() {
            Ok(number) if (MIN..=MAX).contains(&number) => Ok(Self(number)),
            _ => Err(format!("expected a whole number from {MIN} to {MAX}")),
        }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Address(pub(super) SocketAddr);

impl TryFrom<Value> for Address {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        parse_address(&text).map(Self)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Relay(pub(super) String);

impl TryFrom<String> for Relay {
    type Error = rccars_net::Failure;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        parse_relay(&url).map(Self)
    }
}

/// One race of the rotation: a track's name, or a table of that and its laps.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct RotationEntry {
    pub(super) track: String,
    pub(super) laps: Option<Laps>,
}

impl TryFrom<Value> for RotationEntry {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(
            deny_unknown_fields,
            expecting = "a track's name, or { track = \"name\", laps = 3 }"
        )]
        struct Table {
            track: String,
            laps: Option<Laps>,
        }
        if let Value::String(track) = value {
            return Ok(Self { track, laps: None });
        }
        let Table { track, laps } = value
            .try_into()
            .map_err(|error| error.message().to_owned())?;
        Ok(Self { track, laps })
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Opponents(pub(super) Option<Difficulty>);

impl TryFrom<Value> for Opponents {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let name = value.as_str().unwrap_or_default();
        let level = Difficulty::from_name(name);
        if level.is_none() && !name.eq_ignore_ascii_case("none") {
            return Err(r#"expected "none", "easy", "normal" or "hard""#);
        }
        Ok(Self(level))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section [limits]")]
pub(super) struct CarLimits {
    pub(super) car1: Level,
    pub(super) car2: Level,
    pub(super) car3: Level,
    pub(super) added: Level,
}

/// The highest level of a car's parts, unless the car is barred.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Level(pub(super) Option<u8>);

impl Default for Level {
    fn default() -> Self {
        Self(Some(Upgrades::MAX_LEVEL))
    }
}

impl TryFrom<Value> for Level {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if let Value::Boolean(is_allowed) = value {
            return Ok(Self(is_allowed.then_some(Upgrades::MAX_LEVEL)));
        }
        match Within::<0, { Upgrades::MAX_LEVEL as u32 }>::try_from(value) {
            Ok(level) => Ok(Self(Some(level.0 as u8))),
            Err(expected) => Err(format!("{expected}, or false to bar the car")),
        }
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section [votes]")]
pub(super) struct Votes {
    pub(super) track: bool,
    pub(super) kick: bool,
}

impl Default for Votes {
    fn default() -> Self {
        Self {
            track: true,
            kick: true,
        }
    }
}
