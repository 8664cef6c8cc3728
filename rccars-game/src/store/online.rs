//! The player's choices for online races, which are a part of the options.

use rccars_formats::catalog::{CarId, CarModel, TrackId};
use rccars_net::{Entry, Settings};
use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, MAX_LAPS, MAX_PLAYERS, PAINTS};
use serde::{Deserialize, Serialize};

use super::Bounded;
use crate::content::Content;

const MAX_LEVEL: u32 = Upgrades::MAX_LEVEL as u32;
/// The shortest wait after the winner that a room has, in seconds.
const SHORTEST_WAIT: u32 = 5;

/// Who can get into a room that the player hosts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reach {
    /// Those on the local network who have the invite
    #[default]
    Lan,
    /// Anyone on the local network
    Listed,
    /// Those anywhere who have the invite
    Internet,
}

/// The computer's opponents in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Opponents {
    #[default]
    Off,
    Easy,
    Normal,
    Hard,
}

impl Opponents {
    pub(crate) const ALL: [Self; 4] = [Self::Off, Self::Easy, Self::Normal, Self::Hard];

    pub(crate) fn of(level: Option<Difficulty>) -> Self {
        let same = Self::ALL.into_iter().find(|all| all.level() == level);
        same.unwrap_or_default()
    }

    pub(crate) fn level(self) -> Option<Difficulty> {
        match self {
            Self::Off => None,
            Self::Easy => Some(Difficulty::Easy),
            Self::Normal => Some(Difficulty::Normal),
            Self::Hard => Some(Difficulty::Hard),
        }
    }
}

/// Whether a car may start, and with which parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Limit {
    Barred,
    Stock,
    Level1,
    Level2,
    #[default]
    Level3,
}

impl Limit {
    pub(crate) const ALL: [Self; 5] = [
        Self::Barred,
        Self::Stock,
        Self::Level1,
        Self::Level2,
        Self::Level3,
    ];

    /// The highest level of the car's parts, unless it is barred.
    pub(crate) fn level(self) -> Option<u8> {
        (self as u8).checked_sub(1)
    }
}

/// The keys are explained in `options_text.rs`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OnlineOptions {
    pub(crate) relays: Vec<String>,
    pub(crate) car: String,
    pub(crate) parts: [Bounded<MAX_LEVEL>; 3],
    pub(crate) paint: Bounded<{ PAINTS as u32 - 1 }>,
    pub(crate) reach: Reach,
    pub(crate) track: String,
    pub(crate) laps: Bounded<MAX_LAPS>,
    pub(crate) opponents: Opponents,
    /// For the three retail cars, and then for every added one.
    pub(crate) limits: [Limit; CarModel::ALL.len() + 1],
    pub(crate) most_players: Bounded<{ MAX_PLAYERS as u32 }>,
    pub(crate) series: Bounded<255>,
    pub(crate) finish_wait: Bounded<600>,
}

impl Default for OnlineOptions {
    fn default() -> Self {
        Self {
            relays: Vec::new(),
            car: CarId::default().to_string(),
            // The default is the best parts that the room allows, which is what the others will
            // have.
            parts: [Bounded(MAX_LEVEL); 3],
            paint: Bounded(0),
            reach: Reach::default(),
            track: String::new(),
            laps: Bounded(3),
            opponents: Opponents::default(),
            limits: Default::default(),
            most_players: Bounded(MAX_PLAYERS as u32),
            series: Bounded(1),
            finish_wait: Bounded(45),
        }
    }
}

impl OnlineOptions {
    /// The player's chosen entry, before a room's limits are applied.
    pub(crate) fn entry(&self, name: &str) -> Entry {
        let [booster, resonator, tyres] = self.parts.map(|level| level.0 as u8);
        let mut entry = Entry::new(name);
        entry.car = CarId::new(&self.car).unwrap_or_default();
        entry.upgrades = Upgrades {
            booster,
            resonator,
            tyres,
        };
        entry.paint = self.paint.0 as u8;
        entry
    }

    /// The settings for a hosted room called `name`. If the chosen track is not installed, the
    /// first one is used.
    pub(crate) fn settings(&self, name: &str, content: &Content) -> Settings {
        let chosen = TrackId::new(&self.track).and_then(|track| content.track(&track));
        let mut settings = Settings::new(name, chosen.unwrap_or(&content.tracks[0]).id.clone());
        let [retail @ .., added] = self.limits.map(Limit::level);
        settings.laps = self.laps.0.max(1);
        settings.opponents = self.opponents.level();
        settings.limits.retail = retail;
        settings.limits.added = added;
        settings.max_players = self.most_players.0.max(1) as u8;
        settings.series = self.series.0.max(1) as u8;
        settings.finish_wait = self.finish_wait.0.max(SHORTEST_WAIT) as u16;
        settings
    }
}
