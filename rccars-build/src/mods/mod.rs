//! Mods: opening one, and laying it over an install.

mod lone_file;

use std::path::{Path, PathBuf};

use rccars_formats::{AssetPath, Install, MemorySource, Result};

use crate::added_car::AddedCar;
use crate::added_track::AddedTrack;
use crate::generate::{Generation, Registry};

/// `install` with the mods at `paths` laid over it in order, so that a later mod's file wins.
///
/// # Errors
/// If a mod cannot be [opened](Mod::open).
pub fn with_mods(install: Install, paths: &[PathBuf], generation: &Generation) -> Result<Install> {
    paths.iter().try_fold(install, |install, path| {
        Mod::open(path)?.lay_over(install, generation)
    })
}

/// A mod whose files have been listed. Nothing in it is compiled until it is read from an install.
#[derive(Clone, Debug)]
pub struct Mod {
    path: PathBuf,
    /// The mod's own files, under their paths inside it.
    files: Install,
}

impl Mod {
    /// Opens a folder, or one `.glb` or `.gltf` file as a track.
    ///
    /// # Errors
    /// If it cannot be listed.
    pub fn open(path: &Path) -> Result<Self> {
        let files = if path.is_file() {
            lone_file::open(path)?
        } else {
            Install::from_source(MemorySource::new()).with_mod(path)?
        };
        Ok(Self {
            path: path.to_owned(),
            files,
        })
    }

    /// `install` with this mod over it. Its tracks are compiled when they are first read.
    ///
    /// # Errors
    /// If its files can no longer be listed.
    pub fn lay_over(&self, mut install: Install, generation: &Generation) -> Result<Install> {
        if self.path.is_dir() {
            install = install.with_mod(&self.path)?;
        }
        let mut registry = Registry::default();
        for path in self.models_in("tracks") {
            if let Some(track) = AddedTrack::new(&self.files, path) {
                track.register(&mut registry);
            }
        }
        for path in self.models_in("cars") {
            if let Some(car) = AddedCar::new(&self.files, path) {
                car.register(&mut registry);
            }
        }
        Ok(registry.lay_over(install, generation))
    }

    /// The glTF files in one of its folders.
    fn models_in(&self, folder: &str) -> impl Iterator<Item = &AssetPath> {
        self.files
            .list(folder)
            .filter(|path| matches!(path.extension(), "glb" | "gltf"))
    }
}
