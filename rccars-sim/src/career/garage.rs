//! Buying and selling cars and parts.

use std::collections::BTreeMap;

use rccars_formats::catalog::CarModel;
use rccars_physics::Upgrades;

use super::{Amounts, OwnedCar, Profile, Refusal};

/// One of the three things on a car that can be upgraded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Refills the turbo tank.
    Booster,
    /// The engine: top speed and acceleration.
    Resonator,
    /// Grip.
    Tyres,
}

impl Part {
    /// Every part, in the shop's order.
    pub const ALL: [Self; 3] = [Self::Booster, Self::Resonator, Self::Tyres];

    /// This part's level, from 0 to 3.
    pub fn level(self, mut upgrades: Upgrades) -> u8 {
        *self.level_mut(&mut upgrades)
    }

    /// This part's level, to change it.
    pub(crate) fn level_mut(self, upgrades: &mut Upgrades) -> &mut u8 {
        match self {
            Self::Booster => &mut upgrades.booster,
            Self::Resonator => &mut upgrades.resonator,
            Self::Tyres => &mut upgrades.tyres,
        }
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
struct Prices {
    given_at_start: bool,
    car: u32,
    booster: [u32; 3],
    resonator: [u32; 3],
}

/// The shop.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Garage {
    prices: [Prices; 3],
}

impl Garage {
    pub(super) fn read(amounts: &mut Amounts) -> Self {
        let prices = CarModel::ALL.map(|car| {
            let name = car.model_name();
            let [booster, resonator] = ["Boost", "Resonator"].map(|part| {
                let section = format!("{part}-{name}");
                ["Level1", "Level2", "Level3"].map(|key| amounts.get(&section, key))
            });
            Prices {
                given_at_start: amounts.get(name, "IsEnabled") != 0,
                car: amounts.get(name, "AccessCash"),
                booster,
                resonator,
            }
        });
        Self { prices }
    }

    pub(super) fn starting_cars(&self) -> BTreeMap<CarModel, OwnedCar> {
        let given = |car: &CarModel| self.prices[car.index()].given_at_start;
        let mut cars: Vec<_> = CarModel::ALL.into_iter().filter(given).collect();
        if cars.is_empty() {
            cars.push(CarModel::default());
        }
        cars.into_iter()
            .map(|car| (car, OwnedCar::default()))
            .collect()
    }

    /// What a car costs.
    pub fn car_price(&self, car: CarModel) -> u32 {
        self.prices[car.index()].car
    }

    /// What the step up to `level` costs, if there is such a level.
    pub fn part_price(&self, car: CarModel, part: Part, level: u8) -> Option<u32> {
        let prices = &self.prices[car.index()];
        let levels = match part {
            Part::Booster => prices.booster,
            // The original's shop never reads the tyres' own prices.
            Part::Resonator | Part::Tyres => prices.resonator,
        };
        levels.get(usize::from(level).checked_sub(1)?).copied()
    }

    /// What selling the step up to `level` pays, if there is such a level.
    pub fn part_value(&self, car: CarModel, part: Part, level: u8) -> Option<u32> {
        self.part_price(car, part, level).map(resale)
    }

    /// What selling a car pays, with its upgrades.
    pub fn car_value(&self, car: CarModel, upgrades: Upgrades) -> u32 {
        let steps = |part: Part| (1..=part.level(upgrades)).map(move |level| (part, level));
        let parts = Part::ALL.into_iter().flat_map(steps);
        parts
            .filter_map(|(part, level)| self.part_value(car, part, level))
            .fold(resale(self.car_price(car)), u32::saturating_add)
    }

    /// Buys a stock car and chooses it for the next race.
    pub fn buy_car(&self, profile: &mut Profile, car: CarModel) -> Result<(), Refusal> {
        if profile.owned(car).is_ok() {
            return Err(Refusal::AlreadyOwned);
        }
        profile.pay(self.car_price(car))?;
        profile.cars.insert(car, OwnedCar::default());
        profile.choice.set_car(car.into());
        Ok(())
    }

    /// Sells a car with its upgrades.
    pub fn sell_car(&self, profile: &mut Profile, car: CarModel) -> Result<(), Refusal> {
        let value = self.car_value(car, profile.owned(car)?.upgrades);
        let cash = profile.cash.saturating_add(value);
        let affordable = |other: &CarModel| *other != car && self.car_price(*other) <= cash;
        if profile.cars.len() == 1 && !CarModel::ALL.iter().any(affordable) {
            return Err(Refusal::LastCar);
        }
        profile.cash = cash;
        profile.cars.remove(&car);
        profile.choose_an_owned_car();
        Ok(())
    }

    /// Buys the next level of a part.
    pub fn buy_part(
        &self,
        profile: &mut Profile,
        car: CarModel,
        part: Part,
    ) -> Result<(), Refusal> {
        let mut owned = profile.owned(car)?;
        let level = part.level_mut(&mut owned.upgrades);
        *level = level.saturating_add(1);
        profile.pay(
            self.part_price(car, part, *level)
                .ok_or(Refusal::FullyUpgraded)?,
        )?;
        profile.cars.insert(car, owned);
        Ok(())
    }

    /// Sells the top level of a part.
    pub fn sell_part(
        &self,
        profile: &mut Profile,
        car: CarModel,
        part: Part,
    ) -> Result<(), Refusal> {
        let mut owned = profile.owned(car)?;
        let level = part.level_mut(&mut owned.upgrades);
        let value = self
            .part_value(car, part, *level)
            .ok_or(Refusal::StockPart)?;
        *level -= 1;
        profile.cash = profile.cash.saturating_add(value);
        profile.cars.insert(car, owned);
        Ok(())
    }
}

/// The shop pays nine tenths, rounded down.
fn resale(price: u32) -> u32 {
    (u64::from(price) * 9 / 10) as u32
}
