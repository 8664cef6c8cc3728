//! The races that a player may start, and those that count.

use rccars_formats::catalog::TrackId;

use super::{CareerRules, Profile, Refusal};
use crate::{Difficulty, Mode, Race, RaceCar, RaceSetup};

impl CareerRules {
    /// The race of this mode with the player's chosen car, if the rules allow it. It takes no fee.
    pub fn race(
        &self,
        profile: &Profile,
        track: &TrackId,
        mode: Mode,
    ) -> Result<RaceSetup, Refusal> {
        let slot = track.slot().ok_or(Refusal::NotInChampionship);
        match mode {
            Mode::Championship => self.championship.check_entry(profile, slot?)?,
            Mode::Training => self.championship.check_earned(profile, slot?)?,
            Mode::Quick | Mode::Ghost(_) | Mode::Gap { .. } => {
                self.championship.check_open(profile, track)?
            }
        }
        let car = profile.chosen_car()?;
        let mut setup = RaceSetup::new(track);
        let player = &mut setup.players[0];
        player.name.clone_from(&profile.name);
        player.model = profile.choice.car;
        player.upgrades = car.upgrades;
        player.paint = car.paint;
        setup.mode = mode;
        (setup.laps, setup.opponents) = match mode {
            Mode::Championship => (5, Some(Difficulty::Hard)),
            Mode::Training => (3, Some(Difficulty::Easy)),
            Mode::Quick => (profile.choice.laps, Some(profile.choice.difficulty)),
            Mode::Ghost(_) | Mode::Gap { .. } => (setup.laps, None),
        };
        Ok(setup)
    }

    /// Whether driving `car` in `race` counts for the player's records and totals: the track is open
    /// to the player, who owns that car with those parts.
    pub fn counts(&self, profile: &Profile, race: &Race, car: usize) -> bool {
        let is_owned = |car: &RaceCar| {
            let owned = profile.cars.get(&car.model());
            owned.is_some_and(|owned| owned.upgrades == car.upgrades())
        };
        race.cars().get(car).is_some_and(is_owned)
            && self
                .championship
                .check_open(profile, race.assets().id())
                .is_ok()
    }
}
