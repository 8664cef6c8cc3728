//! The races that a player may start, and those that count.

use rccars_formats::catalog::{CarId, TrackId};

use super::{CareerRules, Profile, Refusal};
use crate::{Difficulty, Mode, PlayerSetup, Race, RaceCar, RaceSetup};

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
        let mut setup = RaceSetup::new(track);
        setup.players[0] = self.player(profile, self.chosen_car(profile, mode))?;
        setup.mode = mode;
        (setup.laps, setup.opponents) = match mode {
            Mode::Championship => (5, Some(Difficulty::Hard)),
            Mode::Training => (3, Some(Difficulty::Easy)),
            Mode::Quick => (profile.choice.laps, Some(profile.choice.difficulty)),
            Mode::Ghost(_) | Mode::Gap { .. } => (setup.laps, None),
        };
        Ok(setup)
    }

    /// The car that the player has chosen for races of this mode. The chosen retail car is used in
    /// place of an added one in the championship, and while the added one is not installed.
    pub fn chosen_car(&self, profile: &Profile, mode: Mode) -> CarId {
        let added = match mode {
            Mode::Championship | Mode::Training => None,
            Mode::Quick | Mode::Ghost(_) | Mode::Gap { .. } => profile.choice.added_car,
        };
        added
            .filter(|&name| self.added_car(name).is_some())
            .map_or(profile.choice.car.into(), CarId::Added)
    }

    /// The set-up of the player in `car`, with its parts and paint, if the player owns it. Every
    /// player may drive every added car.
    pub fn player(&self, profile: &Profile, car: CarId) -> Result<PlayerSetup, Refusal> {
        let mut player = PlayerSetup::of(car);
        player.name.clone_from(&profile.name);
        match car {
            CarId::Retail(model) => {
                let owned = profile.owned(model)?;
                player.upgrades = owned.upgrades;
                player.paint = owned.paint;
            }
            CarId::Added(name) => {
                let info = self.added_car(name).ok_or(Refusal::NotOwned)?;
                player.model = info.chassis;
                player.paint = profile
                    .added_paints
                    .get(&name)
                    .map_or(0, |paint| paint % info.paints.max(1));
            }
        }
        Ok(player)
    }

    /// Whether driving `car` in `race` counts for the player's records and totals: the track is open
    /// to the player, who owns that car with those parts.
    pub fn counts(&self, profile: &Profile, race: &Race, car: usize) -> bool {
        let is_owned = |car: &RaceCar| {
            self.player(profile, car.id())
                .is_ok_and(|own| own.upgrades == car.upgrades())
        };
        race.cars().get(car).is_some_and(is_owned)
            && self
                .championship
                .check_open(profile, race.assets().id())
                .is_ok()
    }
}
