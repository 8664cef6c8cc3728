//! Trying a race on a track with each car, through the game's own loader.

use std::fmt::{self, Display};
use std::sync::Arc;

use rccars_audio::{Bank, RaceSound};
use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId};
use rccars_formats::text::Language;
use rccars_formats::{Install, Warnings};
use rccars_fx::Presenter;
use rccars_fx::cockpit::Cockpit;
use rccars_fx::draw::Textures;
use rccars_fx::ui::Kit;
use rccars_sim::{Difficulty, PlayerSetup, RaceSetup, Seats};
use serde::Serialize;

use super::course;
use super::start::{self, Run};
use crate::driving::solo_setup;
use crate::loaded_track::LoadedTrack;

#[derive(Debug, Default, Serialize)]
pub(super) struct RaceFacts {
    /// Metres; `None` without a route.
    lap_length: Option<f32>,
    opponents: usize,
    /// How far each car got from its start on full throttle, in metres; `None` if it cannot be loaded.
    distances: [Option<f32>; CarModel::ALL.len()],
}

/// The result of trying races on one track.
pub(super) struct Trial {
    pub(super) track: TrackId,
    pub(super) facts: RaceFacts,
    /// With the distance that each got, as in [`RaceFacts`].
    pub(super) added_cars: Vec<(CarName, Option<f32>)>,
    pub(super) fallbacks: Warnings,
    pub(super) failures: Vec<String>,
}

impl Trial {
    pub(super) fn run(install: &Install, track: &TrackId, added_cars: &[CarName]) -> Self {
        let mut trial = Self {
            track: track.clone(),
            facts: RaceFacts::default(),
            added_cars: added_cars.iter().map(|&car| (car, None)).collect(),
            fallbacks: Warnings::new(),
            failures: Vec::new(),
        };
        match LoadedTrack::load(install, track.name(), &mut trial.fallbacks) {
            Ok(track) => trial.try_track(&track),
            Err(error) => trial.failures.push(error.to_string()),
        }
        trial
    }

    fn try_track(&mut self, track: &LoadedTrack) {
        self.facts.lap_length = track.assets.route().map(|route| route.length());
        let mut working_car = None;
        for model in CarModel::ALL {
            match self.try_car(track, model.into()) {
                Ok(true) => working_car = working_car.or(Some(model)),
                Ok(false) => {}
                Err(error) => self.failures.push(error.to_string()),
            }
        }
        match course::faults(track, working_car, &mut self.fallbacks) {
            Ok(faults) => {
                for fault in faults {
                    self.fail(fault);
                }
            }
            Err(error) => self.failures.push(format!("{error:#}")),
        }
        let working = CarModel::ALL
            .into_iter()
            .filter(|model| self.facts.distances[model.index()].is_some());
        if let Err(error) =
            self.load_pictures_and_sounds(track, working.map(PlayerSetup::new).collect())
        {
            self.failures.push(error.to_string());
        }
        for (name, _) in self.added_cars.clone() {
            let players = vec![PlayerSetup::of(name.into())];
            let outcome = self
                .try_car(track, name.into())
                .and_then(|_| self.load_pictures_and_sounds(track, players));
            self.failures
                .extend(outcome.err().map(|error| error.to_string()));
        }
    }

    /// Loads all that the game shows and plays in a race of these players, for its fallbacks.
    fn load_pictures_and_sounds(
        &mut self,
        track: &LoadedTrack,
        players: Vec<PlayerSetup>,
    ) -> rccars_formats::Result<()> {
        let LoadedTrack {
            install, scenes, ..
        } = track;
        let mut setup = RaceSetup::new(track.name());
        setup.players = players;
        setup.opponents = Some(Difficulty::Hard);
        let warnings = &mut self.fallbacks;
        let race = track.race(&setup, warnings)?;
        let seats = Seats::local(&race);
        let language = Language::load(install, None, warnings);
        let textures = Textures::new(install, language.folder().unwrap_or_default());
        Presenter::load_with(install, scenes, &race, &seats, textures, warnings);
        let kit = Arc::new(Kit::load(install, language, warnings));
        Cockpit::load(install, &kit, &race, &seats, warnings);
        let bank = Bank::open(install, warnings);
        RaceSound::load_with(&bank, scenes, &race, &seats, warnings);
        Ok(())
    }

    /// Whether a car gets off both of its starts: the grid, and the one for driving alone.
    fn try_car(&mut self, track: &LoadedTrack, car: CarId) -> rccars_formats::Result<bool> {
        let mut setup = RaceSetup::solo(track.name(), PlayerSetup::of(car));
        setup.opponents = Some(Difficulty::Hard);
        let on_grid = track.race(&setup, &mut self.fallbacks)?;
        let by_itself = track.race(&solo_setup(track.name(), car), &mut self.fallbacks)?;

        let straight = Run::straight(&on_grid);
        self.facts.opponents = on_grid.line_up().entrants.len();
        let retail = CarModel::ALL
            .map(CarId::from)
            .into_iter()
            .zip(&mut self.facts.distances);
        let added = self
            .added_cars
            .iter_mut()
            .map(|(name, distance)| (CarId::from(*name), distance));
        if let Some((_, distance)) = retail.chain(added).find(|(other, _)| *other == car) {
            *distance = Some(straight.distance);
        }
        if let Err(fault) = start::check(&on_grid, &straight) {
            self.fail(format_args!("on the grid, the {car} {fault}"));
            return Ok(false);
        }
        if let Err(fault) = start::check(&by_itself, &Run::straight(&by_itself)) {
            self.fail(format_args!("without opponents, the {car} {fault}"));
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
        let [first, second, third] = self.distances.map(metres);
        write!(
            f,
            "{:>8}{:>11}{first:>17}{second:>8}{third:>8}",
            metres(self.lap_length),
            self.opponents
        )
    }
}

pub(super) fn metres(value: Option<f32>) -> String {
    value.map_or("-".to_owned(), |metres| format!("{metres:.1}"))
}
