//! What a player keeps between races, and the rules that change it: the championship, the garage
//! and records.
//!
//! It is all plain data. The caller supplies dates and does the saving.

mod championship;
mod entry;
mod garage;
mod import;
mod profile;
mod records;
mod refusal;
#[cfg(test)]
mod tests;

use rccars_formats::catalog::{CarInfo, CarName, TrackSlot};
use rccars_formats::script::Script;
use rccars_formats::{Install, Warnings};

pub use championship::{Championship, Prize, Stage};
pub use garage::{Garage, Part};
pub use profile::{OwnedCar, Profile, RaceChoice};
pub use records::{Date, Finish, Record, RecordKind, TrackRecords, leaderboard_in};
pub use refusal::Refusal;

/// The fees, prizes and prices of one install.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct CareerRules {
    /// The installed tracks and what they cost and pay.
    pub championship: Championship,
    /// What cars and parts cost.
    pub garage: Garage,
    /// The cars that mods add, by name. They are free, and no part of the championship or of the
    /// [digest](Self::digest).
    #[serde(skip)]
    pub added_cars: Vec<CarInfo>,
    starting_cash: u32,
}

impl CareerRules {
    /// Reads `Scripts/championship.ini`. Without it, everything is free and pays nothing.
    pub fn load(install: &Install, warnings: &mut Warnings) -> Self {
        let script = Script::load_or_empty(install, "championship", warnings);
        let mut rules = Self::from_script(&script, &install.slots(), warnings);
        let describe = |name| CarInfo::load(install, name, warnings);
        rules.added_cars = install.added_cars().into_iter().map(describe).collect();
        rules
    }

    /// The rules that `script` gives for the `installed` tracks.
    pub(crate) fn from_script(
        script: &Script,
        installed: &[TrackSlot],
        warnings: &mut Warnings,
    ) -> Self {
        let amounts = &mut Amounts { script, warnings };
        Self {
            championship: Championship::read(amounts, installed),
            garage: Garage::read(amounts),
            added_cars: Vec::new(),
            starting_cash: amounts.get("Common", "DefaultCash"),
        }
    }

    /// A hash of the tracks, fees, prizes and prices, like [`Race::digest`](crate::Race::digest).
    pub fn digest(&self) -> u64 {
        crate::digest::digest(self)
    }

    /// The description of an added car, if it is installed.
    pub fn added_car(&self, name: CarName) -> Option<&CarInfo> {
        self.added_cars.iter().find(|car| car.name == name)
    }

    /// A player who has not raced yet.
    pub fn new_profile(&self, name: &str) -> Profile {
        let mut profile = Profile::new(name);
        self.restart(&mut profile);
        profile
    }

    /// Begins the championship anew. Best places and records stay.
    pub fn restart(&self, profile: &mut Profile) {
        profile.cash = self.starting_cash;
        profile.score = 0;
        profile.cars = self.garage.starting_cars();
        profile.choose_an_owned_car();
    }
}

/// The sums of money and points in `championship.ini`.
struct Amounts<'a> {
    script: &'a Script,
    warnings: &'a mut Warnings,
}

impl Amounts<'_> {
    /// Reads an amount. A missing one is 0, as it is in the original.
    fn get(&mut self, section: &str, key: &str) -> u32 {
        let value = self
            .script
            .int(section, key)
            .and_then(|value| value.try_into().ok());
        if value.is_none() && !self.script.sections.is_empty() {
            self.warnings.warn(format_args!(
                "Scripts/championship.ini: key `{key}` of {section} is missing or negative; using 0"
            ));
        }
        value.unwrap_or(0)
    }
}
