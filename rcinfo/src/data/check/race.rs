//! Starting a race on a track with each car, through the game's own loader.

use std::fmt::{self, Display};
use std::sync::Arc;

use anyhow::ensure;
use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::ui::Kit;
use rccars_sim::{
    Assets, CarKind, Difficulty, Pedals, PlayerSetup, Race, RaceSetup, TICKS_PER_SECOND, TickInput,
};
use serde::Serialize;

/// How long each race runs.
const SECONDS: u32 = 5;

#[derive(Debug, Default, Serialize)]
pub(super) struct RaceFacts {
    /// Metres; `None` without a route.
    lap_length: Option<f32>,
    opponents: usize,
    /// How far each car got from its start on full throttle, in metres; `None` if it failed.
    distances: [Option<f32>; CarModel::ALL.len()],
}

/// What came of one track.
pub(super) struct Trial {
    pub(super) track: TrackSlot,
    pub(super) facts: RaceFacts,
    pub(super) fallbacks: Warnings,
    pub(super) failures: Vec<String>,
}

impl Trial {
    pub(super) fn run(install: &Install, track: TrackSlot) -> Self {
        let mut trial = Self {
            track,
            facts: RaceFacts::default(),
            fallbacks: Warnings::new(),
            failures: Vec::new(),
        };
        match Assets::load(install, track.name(), &mut trial.fallbacks).map(Arc::new) {
            Err(error) => trial.failures.push(error.to_string()),
            Ok(assets) => {
                trial.facts.lap_length = assets.route().map(|route| route.length());
                for model in CarModel::ALL {
                    match trial.race(install, &assets, model) {
                        Ok(distance) => trial.facts.distances[model.index()] = Some(distance),
                        Err(error) => trial.failures.push(format!("{error:#}")),
                    }
                }
                trial.load_looks_and_sounds(install, assets);
            }
        }
        trial
    }

    /// Loads all that the game shows and plays in a race of the cars that work, for its fallbacks.
    fn load_looks_and_sounds(&mut self, install: &Install, assets: Arc<Assets>) {
        let working = CarModel::ALL
            .into_iter()
            .filter(|model| self.facts.distances[model.index()].is_some());
        let mut setup = RaceSetup::new(self.track);
        (setup.players, setup.opponents) = (
            working.map(PlayerSetup::new).collect(),
            Some(Difficulty::Hard),
        );
        let warnings = &mut self.fallbacks;
        match Race::on_track(install, assets, &setup, warnings) {
            Ok(race) => {
                let language = Language::load(install, None, warnings);
                Presenter::load(
                    install,
                    &race,
                    language.folder().unwrap_or_default(),
                    warnings,
                );
                Cockpit::load(
                    install,
                    &Arc::new(Kit::load(install, language, warnings)),
                    &race,
                    warnings,
                );
                RaceSound::load(&Bank::open(install, warnings), &race, warnings);
            }
            Err(error) => self.failures.push(error.to_string()),
        }
    }

    fn race(
        &mut self,
        install: &Install,
        assets: &Arc<Assets>,
        model: CarModel,
    ) -> anyhow::Result<f32> {
        let mut setup = RaceSetup::solo(self.track, PlayerSetup::new(model));
        setup.opponents = Some(Difficulty::Hard);
        let mut race = Race::on_track(install, assets.clone(), &setup, &mut self.fallbacks)?;
        self.facts.opponents = race
            .cars()
            .iter()
            .filter(|car| car.kind() == CarKind::Opponent)
            .count();
        let start = race.cars()[0].car().origin();
        for _ in 0..SECONDS * TICKS_PER_SECOND {
            race.step(&TickInput::new(Pedals::drive(1.0, 0.0)));
        }
        let is_finite = race
            .cars()
            .iter()
            .all(|car| car.car().origin().iter().all(|value| value.is_finite()));
        ensure!(
            is_finite,
            "{}: a position is not finite after {SECONDS} s with {model}",
            self.track
        );
        Ok((race.cars()[0].car().origin() - start).norm())
    }
}

impl RaceFacts {
    pub(super) const HEADINGS: &str = "  lap, m  opponents   m in 5 s: Car1    Car2    Car3";
}

impl Display for RaceFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metres =
            |value: Option<f32>| value.map_or("-".to_owned(), |metres| format!("{metres:.1}"));
        let [first, second, third] = self.distances.map(metres);
        write!(
            f,
            "{:>8}{:>11}{first:>17}{second:>8}{third:>8}",
            metres(self.lap_length),
            self.opponents
        )
    }
}
