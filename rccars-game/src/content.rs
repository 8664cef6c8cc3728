//! The install being played, with what the menus need of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rccars_demo::Generation;
use rccars_formats::catalog::{CarId, CarModel, TrackId, TrackInfo};
use rccars_formats::text::Language;
use rccars_formats::{Edition, Install, MemorySource, Warnings};
use rccars_fx::ui::Kit;
use rccars_sim::career::CareerRules;

use crate::locate;

/// Cheap to clone, for loading on another thread.
#[derive(Clone, Debug)]
pub(crate) struct Content {
    /// The game with its mods.
    pub(crate) install: Install,
    pub(crate) unmodded: Install,
    /// The files of the mods alone, and where those lie.
    pub(crate) mods: Install,
    pub(crate) mod_folders: Vec<PathBuf>,
    pub(crate) kit: Arc<Kit>,
    pub(crate) rules: CareerRules,
    /// The retail ones in championship order, then the added ones. It is never empty.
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
        let install = rccars_build::with_mods(unmodded.clone(), mods, &generation)?;
        ensure!(
            !install.tracks().is_empty(),
            "{} has no tracks in RCCarsDB. Reinstall the game, or name another folder",
            unmodded.folder().unwrap_or(Path::new("the game")).display()
        );
        log::info!(
            "install: {:?}, {} tracks, {} mods",
            install.edition(),
            install.tracks().len(),
            mods.len()
        );
        let mut warnings = Warnings::new();
        let rules = CareerRules::load(&install, &mut warnings);
        let describe = |id| TrackInfo::load(&install, id, &mut warnings);
        let tracks = install.tracks().iter().map(describe).collect();
        log_all(&warnings);
        let original = install.folder().and_then(|_| locate::original_language());
        Ok(Self {
            kit: load_kit(&install, language.or(original.as_deref())),
            tracks,
            rules,
            install,
            unmodded,
            mods: (mods.iter())
                .try_fold(Install::from_source(MemorySource::new()), Install::with_mod)?,
            mod_folders: mods.to_vec(),
            generation,
        })
    }

    pub(crate) fn set_language(&mut self, language: &str) {
        self.kit = load_kit(&self.install, Some(language));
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

fn load_kit(install: &Install, language: Option<&str>) -> Arc<Kit> {
    let mut warnings = Warnings::new();
    let language = Language::load(install, language, &mut warnings);
    let kit = Kit::load(install, language, &mut warnings);
    log_all(&warnings);
    Arc::new(kit)
}

pub(crate) fn log_all(warnings: &Warnings) {
    for warning in warnings.iter() {
        log::warn!("{warning}");
    }
}
