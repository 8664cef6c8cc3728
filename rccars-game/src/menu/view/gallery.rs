//! The menus' pictures and cars. They load on other threads, because the built-in game may have to
//! generate them first.

use std::collections::HashMap;

use rccars_formats::Warnings;
use rccars_formats::catalog::{CarId, CarName, TrackInfo};
use rccars_fx::Showroom;
use rccars_fx::draw::Rgba;
use rccars_fx::ui::Picture;
use rccars_sim::PlayerSetup;

use super::figures::Figures;
use super::swatches;
use crate::content::log_all;

use crate::state::State;
use crate::task::Task;

#[derive(Default)]
pub(super) struct Gallery {
    pictures: HashMap<String, Task<Option<Picture>>>,
    /// The pictures from before a mod changed. Each is shown until its replacement has loaded.
    earlier: HashMap<String, Picture>,
    showroom: Option<Task<Option<Showroom>>>,
    added_cars: HashMap<CarName, Task<Result<(), String>>>,
    paints: HashMap<CarId, Task<Vec<Rgba>>>,
    figures: HashMap<CarId, Task<Option<Figures>>>,
}

impl Gallery {
    pub(super) fn is_loading(&self) -> bool {
        self.pictures.values().any(Task::is_running)
            || self.showroom.iter().any(Task::is_running)
            || self.added_cars.values().any(Task::is_running)
            || self.paints.values().any(Task::is_running)
            || self.figures.values().any(Task::is_running)
    }

    /// The picture called `name`. `None` while it loads, or if the install lacks it.
    pub(super) fn picture(&mut self, state: &State, name: &str) -> Option<Picture> {
        let task = self
            .pictures
            .entry(name.to_owned())
            .or_insert_with_key(|name| {
                let kit = state.shown_content().kit.clone();
                let name = name.clone();
                Task::start(move || kit.picture(&name))
            });
        match task.poll() {
            Some(picture) => {
                self.earlier.remove(name);
                picture.clone()
            }
            None => self.earlier.get(name).cloned(),
        }
    }

    /// Drops everything, so that it is loaded again when it is next needed.
    pub(super) fn refresh(&mut self) {
        let loaded = self
            .pictures
            .drain()
            .filter_map(|(name, mut task)| Some((name, task.poll().take()??)));
        self.earlier.extend(loaded);
        self.showroom = None;
        self.added_cars.clear();
        self.paints.clear();
        self.figures.clear();
    }

    /// The picture of a track's map.
    pub(super) fn map(&mut self, state: &State, track: &TrackInfo) -> Option<Picture> {
        self.picture(state, &track.map.as_ref()?.texture)
    }

    /// Whether an added car compiles, or why not. `None` until that is known.
    pub(super) fn added_car(
        &mut self,
        state: &State,
        name: CarName,
    ) -> Option<&Result<(), String>> {
        let task = self.added_cars.entry(name).or_insert_with(|| {
            let install = state.shown_content().install.clone();
            Task::start(move || {
                install
                    .read(&name.scene_path())
                    .map(drop)
                    .map_err(|error| error.to_string())
            })
        });
        task.poll().as_ref()
    }

    /// The colours of a car's paints. There are none until they are loaded.
    pub(super) fn paints(&mut self, state: &State, car: CarId) -> &[Rgba] {
        let task = self.paints.entry(car).or_insert_with(|| {
            let install = state.shown_content().install.clone();
            let count = state.shown_content().paint_count(car);
            Task::start(move || swatches::load(&install, car, count))
        });
        task.poll().as_deref().unwrap_or_default()
    }

    /// `None` until the car's parameters are loaded, and for ever if they cannot be.
    pub(super) fn figures(&mut self, state: &State, car: CarId) -> Option<&Figures> {
        let task = self.figures.entry(car).or_insert_with(|| {
            let install = state.shown_content().install.clone();
            Task::start(move || Figures::load(&install, car))
        });
        task.poll().as_ref()?.as_ref()
    }

    /// The showroom that draws `car`. `None` while either is loading.
    pub(super) fn showroom(&mut self, state: &State, car: &PlayerSetup) -> Option<&mut Showroom> {
        if self.showroom.is_none() {
            let install = state.shown_content().install.clone();
            self.showroom = Some(Task::start(move || {
                let mut warnings = Warnings::new();
                let showroom = Showroom::load(&install, &mut warnings);
                let showroom = warnings.or_warn(showroom, "the garage shows no car");
                log_all(&warnings);
                showroom
            }));
        }
        // An added car must be compiled on another thread first, or the showroom would stall a
        // frame with that.
        if let Some(name) = car.added {
            self.added_car(state, name)?.as_ref().ok()?;
        }
        self.showroom.as_mut()?.poll().as_mut()?.as_mut()
    }
}
