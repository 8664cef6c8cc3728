//! What a machine has to race on, and how that compares with a host's.

use std::path::PathBuf;

use rccars_build::Mod;
use rccars_build::generate::Generation;
use rccars_formats::{Edition, Install, Result, Warnings};
use rccars_sim::{Race, RaceSetup};

use crate::Settings;
use crate::guest::Check;
use crate::survey::{Stock, Survey, Verdict};

/// A game with its mods, and a folder for what hosts send. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Library {
    install: Install,
    mods: Vec<Mod>,
    generation: Generation,
    cache: PathBuf,
}

impl Library {
    /// `install` has the `mods` laid over it already, lowest first. Added tracks and cars that come
    /// from a host are kept in the folder `cache`, and compiled with `generation`.
    pub fn new(install: Install, mods: Vec<Mod>, generation: Generation, cache: PathBuf) -> Self {
        Self {
            install,
            mods,
            generation,
            cache,
        }
    }

    pub(crate) fn install(&self) -> &Install {
        &self.install
    }

    pub(crate) fn is_built_in_game(&self) -> bool {
        self.install.edition() == Edition::Generated
    }

    pub(crate) fn load(&self, setup: &RaceSetup) -> Result<Race> {
        Race::load(&self.install, setup, &mut Warnings::new())
    }

    /// What a host tells its guests of the race that `settings` describe.
    pub(crate) fn survey(&self, settings: &Settings) -> Result<Stock> {
        let mut setup = RaceSetup::new(&settings.track);
        setup.opponents = settings.opponents;
        let survey = Survey {
            track: settings.track.clone(),
            opponents: settings.opponents,
            digest: self.load(&setup)?.digest(),
            files: Vec::new(),
            offers: Default::default(),
        };
        Ok(Stock {
            survey,
            parcels: Vec::new(),
        })
    }

    /// Carries out a guest's check. Also returns the install that it has compared.
    pub(crate) fn check(&self, check: &Check) -> (Verdict, Install) {
        let mut setup = RaceSetup::new(&check.survey.track);
        setup.opponents = check.survey.opponents;
        let verdict = match self.load(&setup) {
            Ok(race) if race.digest() == check.survey.digest => Verdict::Same,
            Ok(_) => Verdict::Differs("This game's data differs from the host's.".into()),
            Err(error) => Verdict::Differs(error.to_string()),
        };
        (verdict, self.install.clone())
    }
}
