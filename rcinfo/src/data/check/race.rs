//! Trying a race on a track with each car, through the game's own loader.

use std::fmt::{self, Display};
use std::sync::Arc;

use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::ui::Kit;
use rccars_sim::{Assets, Difficulty, PlayerSetup, Race, RaceSetup};
use serde::Serialize;

use super::course;
use super::start::{self, Run};
use crate::driving::alone;

#[derive(Debug, Default, Serialize)]
pub(super) struct RaceFacts {
    /// Metres; `None` without a route.
    lap_length: Option<f32>,
    opponents: usize,
    /// How far each car got from its start on full throttle, in metres; `None` if it cannot be loaded.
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
                let mut sound_car = None;
                for model in CarModel::ALL {
                    match trial.try_car(install, &assets, model) {
                        Ok(true) => sound_car = sound_car.or(Some(model)),
                        Ok(false) => {}
                        Err(error) => trial.failures.push(error.to_string()),
                    }
                }
                match course::faults(install, &assets, track, sound_car, &mut trial.fallbacks) {
                    Ok(faults) => faults.iter().for_each(|fault| trial.fail(fault)),
                    Err(error) => trial.failures.push(format!("{error:#}")),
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

    /// Whether a car gets off both of its starts: the grid, and the one for driving alone.
    fn try_car(
        &mut self,
        install: &Install,
        assets: &Arc<Assets>,
        model: CarModel,
    ) -> rccars_formats::Result<bool> {
        let mut load = |setup| Race::on_track(install, assets.clone(), &setup, &mut self.fallbacks);
        let mut setup = RaceSetup::solo(self.track, PlayerSetup::new(model));
        setup.opponents = Some(Difficulty::Hard);
        let on_grid = load(setup)?;
        let by_itself = load(alone(self.track.name(), model))?;

        let straight = Run::straight(&on_grid);
        self.facts.opponents = on_grid.line_up().entrants.len();
        self.facts.distances[model.index()] = Some(straight.distance);
        if let Err(fault) = start::check(&on_grid, &straight) {
            self.fail(format_args!("on the grid, the {model} {fault}"));
            return Ok(false);
        }
        if let Err(fault) = start::check(&by_itself, &Run::straight(&by_itself)) {
            self.fail(format_args!("without opponents, the {model} {fault}"));
            return Ok(false);
        }
        Ok(true)
    }

    fn fail(&mut self, fault: impl Display) {
        self.failures.push(format!("{}: {fault}", self.track));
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
