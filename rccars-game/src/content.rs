//! The install being played, with what the menus need of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rccars_demo::Generation;
use rccars_formats::catalog::{CarModel, TrackSlot};
use rccars_formats::text::Language;
use rccars_formats::{Edition, Install, Warnings};
use rccars_fx::ui::Kit;
use rccars_sim::career::CareerRules;

/// Cheap to clone, for loading on another thread.
#[derive(Clone, Debug)]
pub(crate) struct Content {
    pub(crate) install: Install,
    pub(crate) kit: Arc<Kit>,
    pub(crate) rules: CareerRules,
    /// In championship order; never empty.
    pub(crate) tracks: Vec<TrackSlot>,
    pub(crate) generation: Generation,
}

impl Content {
    pub(crate) fn open(folder: &Path, mods: &[PathBuf], language: Option<&str>) -> Result<Self> {
        let generation = Generation::cached_for_user();
        let install = rccars_demo::open_game(folder, mods, &generation)?;
        ensure!(
            !install.tracks().is_empty(),
            "{} has no tracks in RCCarsDB. Reinstall the game, or name another folder",
            folder.display()
        );
        log::info!(
            "install: {:?}, {} tracks, {} mods",
            install.edition(),
            install.tracks().len(),
            mods.len()
        );
        Ok(Self::of(install, generation, language))
    }

    pub(crate) fn of(install: Install, generation: Generation, language: Option<&str>) -> Self {
        let mut warnings = Warnings::new();
        let language = Language::load(&install, language, &mut warnings);
        let kit = Arc::new(Kit::load(&install, language, &mut warnings));
        let rules = CareerRules::load(&install, &mut warnings);
        log_all(&warnings);
        let tracks = rules
            .championship
            .stages()
            .iter()
            .map(|stage| stage.track)
            .collect();
        Self {
            install,
            kit,
            rules,
            tracks,
            generation,
        }
    }

    pub(crate) fn is_demo(&self) -> bool {
        self.install.edition() == Edition::Generated
    }

    pub(crate) fn track_name(&self, track: TrackSlot) -> &str {
        self.kit.text(track.title_text_id(), track.english_name())
    }

    pub(crate) fn car_name(&self, car: CarModel) -> &str {
        self.kit
            .text(40_100 + 4 * car.index() as u32, car.english_name())
    }
}

pub(crate) fn log_all(warnings: &Warnings) {
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
}
