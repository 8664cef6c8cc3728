//! Loading a race.

use std::sync::Arc;

use rccars_formats::{Install, Result, Warnings};

use super::state::{Fixed, State};
use super::timeline::FIRST_COUNTDOWN;
use super::{Race, entries};
use crate::replay::RULES_VERSION;
use crate::world::World;
use crate::{Assets, Attract, CarKind, RaceCar, RaceSetup, Scenes, Splits};

impl Race {
    /// Loads the set-up's track and puts the cars on its grid.
    ///
    /// # Errors
    /// If the set-up is impossible, or the track or a player's car cannot be loaded. Anything else
    /// that is missing or broken is a warning.
    pub fn load(install: &Install, setup: &RaceSetup, warnings: &mut Warnings) -> Result<Self> {
        setup.check()?;
        let scenes = Scenes::load(install, &setup.track)?;
        let assets = Assets::from_scenes(install, &scenes, warnings)?;
        Self::on_track(install, &scenes, Arc::new(assets), setup, warnings)
    }

    /// Like [`load`](Self::load), on the already loaded track of `assets`, whichever track the
    /// set-up names. The objects come from `scenes`, which should be those that the `assets` were
    /// made from.
    ///
    /// # Errors
    /// If the set-up is impossible, or a player's car could not be loaded.
    pub fn on_track(
        install: &Install,
        scenes: &Scenes,
        assets: Arc<Assets>,
        setup: &RaceSetup,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        Self::under_rules(RULES_VERSION, install, scenes, assets, setup, warnings)
    }

    /// Like [`on_track`](Self::on_track), under the rules of that `version`.
    pub(crate) fn under_rules(
        version: u32,
        install: &Install,
        scenes: &Scenes,
        assets: Arc<Assets>,
        setup: &RaceSetup,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        setup.check()?;
        let added_cars = entries::load_added_cars(install, &assets, setup, warnings)?;
        let mut setup = setup.clone();
        setup.track = assets.id().name().into();
        for player in &mut setup.players {
            if let Some(car) = entries::find_added(&added_cars, player.car()) {
                player.model = car.info().chassis;
            }
        }
        let (cars, line_up) = entries::enter_cars(install, &assets, &setup, &added_cars, warnings)?;
        let attract = setup
            .is_attract
            .then(|| Attract::read(install, scenes, cars.len(), warnings));

        let world = if setup.objects {
            World::load(
                install,
                &setup.track,
                &scenes.track,
                assets.track(),
                setup.seed,
                warnings,
            )
        } else {
            World::default()
        };
        let fixed = Fixed {
            rules: assets.rules.in_race(&setup, version),
            record: record(&assets, &setup, &cars),
            setup,
            attract,
            assets,
            line_up,
            world,
            added_cars,
        };
        Ok(Self::on_grid(fixed, cars))
    }

    /// A copy of a race that has not been stepped, exactly as loading it with another
    /// [seed](RaceSetup::seed) would give it. It reads no files.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut fixed = Fixed::clone(&self.fixed);
        fixed.setup.seed = seed;
        if fixed.setup.objects {
            fixed.world.seed(seed);
        }
        Self::on_grid(fixed, self.state.cars.clone())
    }

    fn on_grid(fixed: Fixed, cars: Vec<RaceCar>) -> Self {
        let mut race = Self {
            state: State::new(&fixed, cars, FIRST_COUNTDOWN),
            fixed: Arc::new(fixed),
        };
        if race.setup().is_attract {
            race.film_opponents();
        }
        race
    }
}

/// The lap that splits are shown against at first: see [`RaceSetup::record`].
fn record(assets: &Assets, setup: &RaceSetup, cars: &[RaceCar]) -> Option<Splits> {
    let route = assets.route()?;
    let splits = |car: &RaceCar| car.ghost()?.splits(route);
    let stated = setup
        .record
        .clone()
        .filter(|record| record.times().len() == route.checkpoint_count());
    let challenger = cars
        .iter()
        .filter(|car| car.is_challenger())
        .find_map(splits);
    let own = || {
        cars.iter()
            .find(|car| car.kind() == CarKind::Ghost)
            .and_then(splits)
    };
    challenger.or(stated).or_else(own)
}
