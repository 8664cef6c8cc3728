//! The install being played, with what the menus need of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rccars_build::Mod;
use rccars_demo::Generation;
use rccars_formats::catalog::{CarId, CarModel, CarName, TrackId, TrackInfo};

use rccars_formats::{Edition, Install, MemorySource, Warnings};
use rccars_fx::ui::{Catalogue, Kit};
use rccars_sim::career::CareerRules;

use crate::mods::{self, FileSubset, ModEntry};
use crate::store::records_name;
use crate::{error_box, locate, words};

/// The game's files and the data read from them. It is cheap to clone, so a loading thread can have
/// its own.
#[derive(Clone, Debug)]
pub(crate) struct Content {
    /// The game with its mods.
    pub(crate) install: Install,
    pub(crate) unmodded: Install,
    /// The enabled mods, lowest first. This includes those that failed to open.
    pub(crate) layers: Vec<ModEntry>,
    /// The [`mods::revision`] of `layers`.
    pub(crate) revision: u64,
    /// Whether added tracks lack their shadows.
    pub(crate) is_draft: bool,
    /// The language that was asked for. `None` takes the system's.
    pub(crate) language: Option<String>,
    pub(crate) kit: Arc<Kit>,
    pub(crate) rules: CareerRules,
    /// The retail tracks in championship order, then the added ones. It is never empty.
    pub(crate) tracks: Vec<TrackInfo>,
    pub(crate) generation: Generation,
}

impl Content {
    pub(crate) fn open(folder: &Path, mods: &[PathBuf], language: Option<&str>) -> Result<Self> {
        let generation = Generation::cached_for_user();
        let unmodded = rccars_demo::open_game(folder, &[], &generation)?;
        Self::with_mods(unmodded, mods, generation, language)
    }

    pub(crate) fn with_mods(
        unmodded: Install,
        mods: &[PathBuf],
        generation: Generation,
        language: Option<&str>,
    ) -> Result<Self> {
        let original = unmodded.folder().and_then(|_| locate::original_language());
        let language = language.map(str::to_owned).or(original);
        let content = Self::new(unmodded, mods::open_named(mods)?, generation, language);
        ensure!(
            !content.tracks.is_empty(),
            "{} has no tracks in RCCarsDB. Reinstall the game, or name another folder",
            content
                .unmodded
                .folder()
                .unwrap_or(Path::new("the game"))
                .display()
        );
        Ok(content)
    }

    fn new(
        unmodded: Install,
        mut layers: Vec<ModEntry>,
        generation: Generation,
        language: Option<String>,
    ) -> Self {
        let install = lay(&unmodded, &mut layers, &generation);
        log::info!(
            "install: {:?}, {} tracks, {} mods",
            install.edition(),
            install.tracks().len(),
            layers.len()
        );
        let (rules, tracks) = load_catalog(&install);
        Self {
            kit: load_kit(&install, language.as_deref()),
            tracks,
            rules,
            install,
            unmodded,
            revision: mods::revision(&layers),
            layers,
            is_draft: false,
            language,
            generation,
        }
    }

    /// The same game with other mods.
    pub(crate) fn with_layers(self, layers: Vec<ModEntry>) -> Self {
        if mods::revision(&layers) == self.revision {
            return self;
        }
        let content = Self::new(
            self.unmodded.clone(),
            layers,
            self.generation.clone(),
            self.language.clone(),
        );
        // The menus need at least one track. If the only ones were a mod's, their entries stay.
        if content.tracks.is_empty() {
            Self {
                tracks: self.tracks,
                ..content
            }
        } else {
            content
        }
    }

    /// Switches to drafts of the added tracks, which have no shadows and compile quickly. To save
    /// more time, a track's opponent laps and map can be reused from `earlier` content.
    pub(crate) fn draft(mut self, earlier: Option<(&Self, &TrackId)>) -> Self {
        self.install = lay(&self.unmodded, &mut self.layers, &self.generation.draft());
        if let Some((earlier, track)) = earlier {
            let map = earlier.track(track).and_then(|track| track.map.as_ref());
            let is_map = |name: &str| map.is_some_and(|map| map.texture.eq_ignore_ascii_case(name));
            let slow = FileSubset::of(&earlier.install, |path| {
                path.is_in("CarProfiles") || is_map(path.stem())
            });
            self.install = self.install.with_source(slow);
        }
        self.kit = load_kit(&self.install, self.language.as_deref());
        self.is_draft = true;
        self
    }

    /// Switches to the tracks and cars of `install`, which is this game with an online host's files
    /// laid over it.
    pub(crate) fn with_install(self, install: Install) -> Self {
        let (rules, tracks) = load_catalog(&install);
        Self {
            kit: load_kit(&install, self.language.as_deref()),
            install,
            rules,
            tracks,
            ..self
        }
    }

    /// The mod whose track of this name is played.
    pub(crate) fn mod_of(&self, track: &TrackId) -> Option<&ModEntry> {
        self.layers
            .iter()
            .rfind(|entry| entry.opened.is_ok() && entry.tracks.contains(track))
    }

    /// The mods that work, lowest first.
    pub(crate) fn mods(&self) -> impl Iterator<Item = &Mod> {
        self.layers.iter().flat_map(|entry| &entry.opened)
    }

    /// The files of the mods that may change the retail rules, without the game beneath them.
    pub(crate) fn rule_mods(&self) -> Install {
        let nothing = Install::from_source(MemorySource::new());
        self.mods()
            .fold(nothing, |files, layer| layer.lay_rules_over(files))
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        self.kit.catalogue()
    }

    pub(crate) fn set_language(&mut self, language: &str) {
        self.kit = load_kit(&self.install, Some(language));
        self.language = Some(language.to_owned());
    }

    /// Reads the fees, prizes and prices again, after their file may have been edited.
    pub(crate) fn reload_rules(&mut self) {
        let mut warnings = Warnings::new();
        self.rules = CareerRules::load(&self.install, &mut warnings);
        log_all(&warnings);
    }

    pub(crate) fn is_demo(&self) -> bool {
        self.install.edition() == Edition::Generated
    }

    /// The description of a track, if the install has it.
    pub(crate) fn track(&self, id: &TrackId) -> Option<&TrackInfo> {
        self.tracks.iter().find(|track| track.id == *id)
    }

    pub(crate) fn track_name<'a>(&'a self, track: &'a TrackInfo) -> &'a str {
        track
            .title_text_id
            .map_or(&track.title, |id| self.kit.text(id, &track.title))
    }

    /// The title of a track. One that is not installed has only its name.
    pub(crate) fn track_title(&self, id: &TrackId) -> String {
        self.track(id)
            .map_or(id.name(), |track| self.track_name(track))
            .to_owned()
    }

    /// The title of a car. An added one that is not installed has only its name.
    pub(crate) fn car_name(&self, car: impl Into<CarId>) -> String {
        match car.into() {
            CarId::Retail(model) => self
                .kit
                .text(40_100 + 4 * model.index() as u32, model.english_name())
                .into(),
            CarId::Added(name) => self
                .rules
                .added_car(name)
                .map_or_else(|| name.to_string(), |car| car.title.clone()),
        }
    }

    /// The title of the added car with this [`records_name`], and whether the car is installed with
    /// that tuning.
    pub(crate) fn record_car_name(&self, records: CarName) -> (String, bool) {
        if let Some(car) = self
            .rules
            .added_cars
            .iter()
            .find(|car| records_name(car) == records)
        {
            return (car.title.clone(), true);
        }
        let name = records
            .as_str()
            .rsplit_once('@')
            .and_then(|(name, _)| CarName::new(name));
        (self.car_name(name.unwrap_or(records)), false)
    }

    /// The key under which a car's medals and splits are stored.
    pub(crate) fn records_car(&self, car: CarId) -> CarId {
        let added = car.added().and_then(|name| self.rules.added_car(name));
        added.map_or(car, |added| records_name(added).into())
    }

    /// The `retail` cars, and then every added one.
    pub(crate) fn cars(&self, retail: impl IntoIterator<Item = CarModel>) -> Vec<CarId> {
        let added = self.rules.added_cars.iter().map(|car| car.name.into());
        retail.into_iter().map(CarId::from).chain(added).collect()
    }

    pub(crate) fn paint_count(&self, car: CarId) -> u8 {
        let added = car.added().and_then(|name| self.rules.added_car(name));
        added.map_or(rccars_sim::PAINTS, |car| car.paints)
    }
}

/// Lays `layers` over `game`. A mod that fails is left out, and its entry keeps the error.
fn lay(game: &Install, layers: &mut [ModEntry], generation: &Generation) -> Install {
    let mut install = game.clone();
    for entry in layers {
        let Ok(opened) = &entry.opened else { continue };
        match opened.lay_over(install.clone(), generation) {
            Ok(modded) => install = modded,
            Err(error) => {
                log::warn!("the mod {} is left out: {error}", entry.title);
                entry.opened = Err(error);
            }
        }
    }
    install
}

fn load_catalog(install: &Install) -> (CareerRules, Vec<TrackInfo>) {
    let mut warnings = Warnings::new();
    let rules = CareerRules::load(install, &mut warnings);
    let describe = |id| TrackInfo::load(install, id, &mut warnings);
    let tracks = install.tracks().iter().map(describe).collect();
    log_all(&warnings);
    (rules, tracks)
}

/// Loads the texts and fonts of `language`, or of the system's language if that is `None`.
fn load_kit(install: &Install, language: Option<&str>) -> Arc<Kit> {
    let mut warnings = Warnings::new();
    let language = language
        .map(str::to_owned)
        .or_else(|| words::system_language(install));
    let kit = Kit::in_language(install, language.as_deref(), &mut warnings);
    error_box::set_language(kit.language_name());
    log_all(&warnings);
    Arc::new(kit)
}

pub(crate) fn log_all(warnings: &Warnings) {
    for warning in warnings.iter() {
        log::warn!("{warning}");
    }
}
