//! A car from a modder's glTF file, as the files that the engine reads.

mod paints;
mod scene;
mod settings;
mod shadow;
#[cfg(test)]
mod tests;
mod wheels;

use std::collections::BTreeSet;
use std::sync::Arc;

use rccars_formats::catalog::CarName;
use rccars_formats::{AssetPath, Error, Install, Result};
use xxhash_rust::xxh3::Xxh3;

use self::settings::Settings;
use crate::diagnostics::read_notes;
use crate::generate::{Registry, texture_path};
use crate::model_file::ModelFile;

/// The compiler's notes on an added `car`, about things that the modder may not have meant.
pub fn car_notes(install: &Install, car: CarName) -> Vec<String> {
    read_notes(install, &notes_path(car))
}

fn notes_path(car: CarName) -> String {
    format!("Notes/cars/{car}.txt")
}

/// A glTF file in a mod's `cars` folder.
#[derive(Debug)]
pub(crate) struct AddedCar {
    pub(crate) name: CarName,
    file: ModelFile,
}

impl AddedCar {
    /// `None` if no car can have the file's name. A name that the game has taken gets `_mod`.
    pub(crate) fn new(files: &Install, path: &AssetPath) -> Option<Self> {
        let name = CarName::new(path.stem())
            .or_else(|| CarName::new(&format!("{}_mod", path.stem().trim())))?;
        AssetPath::new(&name.scene_path()).ok()?;
        Some(Self {
            name,
            file: ModelFile::new(files, path),
        })
    }

    /// The files of the mod that the car is made from, or would be if they were there.
    pub(crate) fn sources(&self) -> BTreeSet<AssetPath> {
        let mut sources = self.file.sources();
        sources.extend(self.settings().pictures().cloned());
        sources
    }

    /// The errors in its settings, and the notes on them. Finding these compiles nothing.
    pub(crate) fn settings_problems(&self) -> (Vec<Error>, Vec<Error>) {
        let settings = self.settings();
        (settings.errors, settings.notes)
    }

    /// Registers the recipes for all of the car's files.
    pub(crate) fn register(self, registry: &mut Registry) {
        let name = self.name;
        let car = Arc::new(self);
        // The game reads the description at every start, so it compiles nothing and never fails.
        let described = Arc::clone(&car);
        registry.file(name.description_path(), move |_| {
            described.settings().info.to_bytes()
        });
        let keyed = Arc::clone(&car);
        registry.files_by_content(
            [
                name.scene_path(),
                texture_path(&name.shadow_texture()),
                notes_path(name),
            ],
            move |_| keyed.key(),
            move |_| scene::compile(&car).map_err(|error| error.in_file(&car.file.path)),
        );
    }

    /// A hash of all that the scene is made from.
    fn key(&self) -> Result<u64> {
        let mut hasher = Xxh3::new();
        for path in self.sources() {
            hasher.update(path.as_str().as_bytes());
            if self.file.files.contains(path.as_str()) {
                let mut file = self.file.files.reader(path.as_str())?;
                hasher.update(&file.remaining().to_le_bytes());
                std::io::copy(&mut file, &mut hasher).map_err(Error::invalid)?;
            }
        }
        Ok(hasher.digest())
    }

    fn settings(&self) -> Settings {
        Settings::read(self)
    }
}
