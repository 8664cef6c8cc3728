//! One player's possessions and history.

use std::collections::BTreeMap;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId, TrackSlot};
use rccars_physics::Upgrades;

use super::{Refusal, TrackRecords};
use crate::Difficulty;

/// The scores at which the rank steps up.
const RANK_SCORES: [u32; 8] = [100, 250, 500, 1000, 2000, 4000, 7000, 10_000];
/// With less than this of both cash and score, a player who has tried several tracks has failed.
const FAILURE_LIMIT: u32 = 50;

/// A car in a player's garage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnedCar {
    /// The level of each part.
    pub upgrades: Upgrades,
    /// Its skin, from 0 to 3.
    pub paint: u8,
}

/// What the player last chose to race.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RaceChoice {
    /// The track.
    pub track: TrackId,
    /// The retail car.
    pub car: CarModel,
    /// The added car that is used in place of `car` outside the championship, while it is
    /// installed.
    pub added_car: Option<CarName>,
    /// The number of laps.
    pub laps: u32,
    /// The opponents' level.
    pub difficulty: Difficulty,
}

impl RaceChoice {
    /// Chooses any car. An added one leaves the choice for the championship as it is.
    pub fn set_car(&mut self, car: CarId) {
        self.added_car = car.added();
        if let CarId::Retail(model) = car {
            self.car = model;
        }
    }
}

/// A player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// What the player is called. It is text to show, never a file name.
    pub name: String,
    /// Money to spend.
    pub cash: u32,
    /// All prize money ever won in this championship.
    pub score: u32,
    /// The length of all finished races, in seconds.
    pub seconds_raced: f64,
    /// The length of all finished races, in metres.
    pub metres_driven: f64,
    /// What the player last chose to race.
    pub choice: RaceChoice,
    /// The cars owned.
    pub cars: BTreeMap<CarModel, OwnedCar>,
    /// The paint chosen for each added car, from 0, whether or not it is still installed.
    pub added_paints: BTreeMap<CarName, u8>,
    /// The best results on each track that has been raced, whether or not it is still installed.
    pub tracks: BTreeMap<TrackId, TrackRecords>,
}

impl Profile {
    /// The most characters that a new name may have.
    pub const MAX_NAME_LEN: usize = 10;

    /// A player with nothing at all; [`CareerRules::new_profile`](super::CareerRules::new_profile)
    /// gives one who can start.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            cash: 0,
            score: 0,
            seconds_raced: 0.0,
            metres_driven: 0.0,
            choice: RaceChoice {
                track: TrackSlot::FIRST.into(),
                car: CarModel::default(),
                added_car: None,
                laps: 3,
                difficulty: Difficulty::Easy,
            },
            cars: BTreeMap::new(),
            added_paints: BTreeMap::new(),
            tracks: BTreeMap::new(),
        }
    }

    /// The car chosen for the next race, if the player owns it.
    pub fn chosen_car(&self) -> Result<OwnedCar, Refusal> {
        self.owned(self.choice.car)
    }

    /// Whether the player has won a championship race on `track`.
    pub fn has_won(&self, track: TrackSlot) -> bool {
        self.tracks
            .get(&track.into())
            .is_some_and(|records| records.best_place == Some(1))
    }

    /// The player's rank, from 0 to 9. A new player has 1. A player who has raced on several tracks
    /// and has almost no cash or score has 0.
    pub fn rank(&self) -> usize {
        let raced = self
            .tracks
            .iter()
            .filter(|(id, track)| id.slot().is_some() && track.races_finished > 0);
        if self.score.max(self.cash) < FAILURE_LIMIT && raced.count() > 1 {
            return 0;
        }
        1 + RANK_SCORES.partition_point(|&step| step <= self.score)
    }

    pub(super) fn owned(&self, car: CarModel) -> Result<OwnedCar, Refusal> {
        self.cars.get(&car).copied().ok_or(Refusal::NotOwned)
    }

    pub(super) fn can_pay(&self, price: u32) -> Result<(), Refusal> {
        match price.saturating_sub(self.cash) {
            0 => Ok(()),
            missing => Err(Refusal::TooPoor { missing }),
        }
    }

    pub(super) fn pay(&mut self, price: u32) -> Result<(), Refusal> {
        self.can_pay(price)?;
        self.cash -= price;
        Ok(())
    }

    pub(super) fn choose_an_owned_car(&mut self) {
        if self.chosen_car().is_err()
            && let Some(&first) = self.cars.keys().next()
        {
            self.choice.car = first;
        }
    }
}
