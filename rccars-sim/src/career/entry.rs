//! The races that a player may start, and those that count.

use rccars_formats::catalog::TrackSlot;

use super::{CareerRules, Profile, Refusal};
use crate::{Difficulty, Mode, Race, RaceSetup};

impl CareerRules {
    /// The race of this mode with the player's chosen car, if the rules allow it. It takes no fee.
    pub fn race(
        &self,
        profile: &Profile,
        track: TrackSlot,
        mode: Mode,
    ) -> Result<RaceSetup, Refusal> {
        match mode {
            Mode::Championship => self.championship.check_entry(profile, track)?,
            Mode::Training => self.championship.check_earned(profile, track)?,
            _ => self.championship.check_open(profile, track)?,
        }
        let car = profile.chosen_car()?;
        let mut setup = RaceSetup::new(track);
        let player = &mut setup.players[0];
        player.name.clone_from(&profile.name);
        (player.model, player.upgrades, player.paint) =
            (profile.choice.car, car.upgrades, car.paint);
        setup.mode = mode;
        (setup.laps, setup.opponents) = match mode {
            Mode::Championship => (5, Some(Difficulty::Hard)),
            Mode::Training => (3, Some(Difficulty::Easy)),
            Mode::Quick => (profile.choice.laps, Some(profile.choice.difficulty)),
            _ => (setup.laps, None),
        };
        Ok(setup)
    }

    /// Whether `race` counts for the player's records and totals: it is driven alone, on a track
    /// that is open to the player, in a car and with parts that the player owns.
    pub fn counts(&self, profile: &Profile, race: &Race) -> bool {
        let ([_], Some(track)) = (race.players(), race.assets().slot()) else {
            return false;
        };
        let racer = &race.cars()[0];
        let owned = profile.cars.get(&racer.model());
        owned.is_some_and(|owned| owned.upgrades == racer.upgrades())
            && self.championship.check_open(profile, track).is_ok()
    }
}
