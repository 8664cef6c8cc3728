//! One race of a room: who starts in it, and how it ended.

use arrayvec::ArrayVec;
use rccars_formats::catalog::{CarId, TrackId};
use rccars_sim::{Difficulty, MAX_LAPS, MAX_PLAYERS, PAINTS, PlayerSetup, RaceSetup, TICK};
use serde::{Deserialize, Serialize};

use crate::protocol::{MAX_TICKS, wire};
use crate::{Entry, MemberId, Name};

/// All that makes every machine load the same race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RaceCard {
    /// The race's number in the room, from 1.
    pub number: u32,
    /// Who drives each player's car.
    pub starters: ArrayVec<(MemberId, Entry), MAX_PLAYERS>,
    #[serde(with = "wire::named")]
    pub(crate) track: TrackId,
    pub(crate) laps: u32,
    #[serde(with = "wire::opponents")]
    pub(crate) opponents: Option<Difficulty>,
    pub(crate) seed: u64,
}

impl RaceCard {
    /// The race to load.
    pub fn setup(&self) -> RaceSetup {
        let player = |(_, entry): &(MemberId, Entry)| {
            let mut player = PlayerSetup::of(entry.car).with_upgrades(entry.upgrades);
            player.name = entry.name.to_string();
            player.paint = entry.paint;
            player
        };
        let mut setup = RaceSetup::new(&self.track);
        setup.players = self.starters.iter().map(player).collect();
        setup.laps = self.laps;
        setup.opponents = self.opponents;
        setup.seed = self.seed;
        setup.is_online = true;
        setup
    }

    /// Whether every value is in the range that a program may count on.
    pub(crate) fn is_valid(&self) -> bool {
        let is_valid = |(_, entry): &(MemberId, Entry)| {
            entry.paint < PAINTS && entry.upgrades == entry.upgrades.clamped()
        };
        !self.starters.is_empty()
            && (1..=MAX_LAPS).contains(&self.laps)
            && self.starters.iter().all(is_valid)
    }

    /// The car that a member drives, as an index into the race's.
    pub fn car_of(&self, member: MemberId) -> Option<usize> {
        self.starters.iter().position(|&(id, _)| id == member)
    }
}

/// How a race ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The [number](RaceCard::number) of the race.
    pub number: u32,
    /// Its length in ticks.
    pub ticks: u32,
    /// The [hash of its last state](rccars_sim::Race::state_hash).
    pub checksum: u64,
    /// First place first.
    pub placings: ArrayVec<Placing, MAX_PLAYERS>,
    /// Which race of its series it was, from 1.
    pub round: u8,
    /// The number of races in that series.
    pub rounds: u8,
}

impl Results {
    /// Whether every value is in the range that a program may count on.
    pub(crate) fn is_valid(&self) -> bool {
        let is_time = |seconds: f32| (0.0..=MAX_TICKS as f32 * TICK).contains(&seconds);
        let is_valid = |placing: &Placing| {
            usize::from(placing.index) < MAX_PLAYERS
                && placing.time.is_none_or(is_time)
                && placing.best_lap.is_none_or(is_time)
        };
        (1..=self.rounds).contains(&self.round) && self.placings.iter().all(is_valid)
    }
}

/// One car's row of the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placing {
    /// An index into the race's cars.
    pub index: u8,
    /// Who drove it, unless the computer did.
    pub member: Option<MemberId>,
    /// The driver's name.
    pub name: Name,
    /// The car.
    #[serde(with = "wire::named")]
    pub car: CarId,
    /// The finishing time, s.
    pub time: Option<f32>,
    /// The shortest lap, s.
    pub best_lap: Option<f32>,
    /// The points for this race.
    pub points: u16,
    /// The points in the series so far.
    pub total: u16,
}
