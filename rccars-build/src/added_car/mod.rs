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
use rccars_formats::{AssetPath, Install, Result};
use xxhash_rust::xxh3::Xxh3;

use self::settings::Settings;
use crate::generate::{Registry, texture_path};
use crate::import::GltfFile;

/// The notes of compiling an added `car`: what the modder may not have meant.
pub fn car_notes(install: &Install, car: CarName) -> Vec<String> {
    let notes = install.read(&notes_path(car)).unwrap_or_default();
    String::from_utf8_lossy(&notes)
        .lines()
        .map(str::to_owned)
        .collect()
}

fn notes_path(car: CarName) -> String {
    format!("Notes/cars/{car}.txt")
}

/// A glTF file in a mod's `cars` folder.
#[derive(Debug)]
pub(crate) struct AddedCar {
    pub(crate) name: CarName,
    /// The files of the mod, and this one's place among them.
    files: Install,
    path: AssetPath,
}

impl AddedCar {
    /// `None` if no car can have the file's name. A name that the game has taken gets `_mod`.
    pub(crate) fn new(files: &Install, path: &AssetPath) -> Option<Self> {
        let name = CarName::new(path.stem())
            .or_else(|| CarName::new(&format!("{}_mod", path.stem().trim())))?;
        AssetPath::new(&name.scene_path()).ok()?;
        Some(Self {
            name,
            files: files.clone(),
            path: path.clone(),
        })
    }

    /// The files of the mod that the car is made from, or would be if they were there.
    pub(crate) fn sources(&self) -> BTreeSet<AssetPath> {
        let mut sources = BTreeSet::from([self.path.clone()]);
        sources.extend(AssetPath::new(&self.settings_path()));
        sources.extend(self.settings().pictures().cloned());
        sources.extend(
            GltfFile::open(&self.files, &self.path)
                .iter()
                .flat_map(GltfFile::references),
        );
        sources
    }

    /// The errors in its settings and the notes on them, which take no compiling.
    pub(crate) fn settings_problems(&self) -> [Vec<rccars_formats::Error>; 2] {
        let settings = self.settings();
        [settings.errors, settings.notes]
    }

    /// Offers all of the car's files.
    pub(crate) fn register(self, registry: &mut Registry) {
        let name = self.name;
        let car = Arc::new(self);
        // It is read whenever the game starts, so it needs no compiling and never fails.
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
            move |_| scene::compile(&car).map_err(|error| error.in_file(&car.path)),
        );
    }

    /// A hash of all that the scene is made from.
    fn key(&self) -> Result<u64> {
        let mut hasher = Xxh3::new();
        for path in self.sources() {
            hasher.update(path.as_str().as_bytes());
            if self.files.contains(path.as_str()) {
                let mut file = self.files.reader(path.as_str())?;
                hasher.update(&file.remaining().to_le_bytes());
                std::io::copy(&mut file, &mut hasher).map_err(rccars_formats::Error::invalid)?;
            }
        }
        Ok(hasher.digest())
    }

    fn settings_path(&self) -> String {
        let (stem, _) = self.path.as_str().rsplit_once('.').unwrap_or_default();
        format!("{stem}.toml")
    }

    fn settings(&self) -> Settings {
        Settings::read(self)
    }
}
