//! One added track or car by itself, as a host sends it to its guests.

mod mapped;
mod parts;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;

use rccars_formats::catalog::{CarName, TrackId};
use rccars_formats::{AssetPath, Error, Install, MemorySource, Result, Source};

use self::mapped::{COPIES, MappedFiles};
use self::parts::AdditionSource;
use super::layer::Layer;
use super::layout::{self, Kind};
use super::{Manifest, Mod, archive, lone_file};
use crate::generate::{Generation, Registry};

/// The most bytes that a parcel unpacks to.
const LARGEST_TOTAL: u64 = 512 << 20;
/// Above this many bytes, it may not unpack to more than [`archive::HIGHEST_RATIO`] times its size.
const SMALL_TOTAL: u64 = 64 << 20;

/// A track or a car that a mod adds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Addition {
    /// A track, from a glTF file or a scene.
    Track(TrackId),
    /// A car.
    Car(CarName),
}

impl Addition {
    /// The path of its scene in an install.
    pub fn scene_path(&self) -> String {
        match self {
            Self::Track(id) => id.scene_path(),
            Self::Car(name) => name.scene_path(),
        }
    }
}

impl Display for Addition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Track(id) => write!(f, "track `{id}`"),
            Self::Car(name) => write!(f, "car `{name}`"),
        }
    }
}

impl Mod {
    /// Whether it has this track or car.
    pub fn adds(&self, addition: &Addition) -> bool {
        AdditionSource::find(self, addition).is_some()
    }

    /// A zip of just the files of one of its tracks or cars, for [`Parcel::open`]. The same files
    /// give the same bytes.
    ///
    /// It holds no file that replaces one of `game`, which is an install without mods, and none that
    /// a link brings in from outside. Of a copy of a file of an installed game it holds only the name.
    ///
    /// # Errors
    /// If the mod does not have it, or its files cannot be read or have over 512 MiB.
    pub fn pack(&self, addition: &Addition, game: &Install) -> Result<Vec<u8>> {
        let item = AdditionSource::of(self, addition)?;
        let mut layer = Layer::new(self, game)?;
        let is_replacement = |path: &AssetPath| {
            let mut entries = layer.entries.iter();
            entries.any(|(target, entry)| {
                entry.source == *path && parts::replaces_game_file(target, game)
            })
        };
        // A glTF file may name any file of its mod.
        let may_be_sent = |path: &AssetPath| {
            let is_part = layout::is_model(path) || lone_file::is_allowed_beside(path);
            is_part
                && path.key() != super::manifest::PATH
                && self.files.contains(path.as_str())
                && !is_replacement(path)
        };
        let sources = item.sources().into_iter().filter(may_be_sent);
        let mut paths: BTreeMap<_, _> = sources.map(|path| (path.clone(), path)).collect();

        let mut generated = MemorySource::new();
        item.keep_parts(&mut layer, game);
        for (target, entry) in &layer.entries {
            match entry.generated() {
                Some(content) => generated.insert(target.as_str(), content)?,
                None => {
                    paths.insert(name_in_parcel(target, &entry.source)?, entry.source.clone());
                }
            }
        }
        paths.retain(|_, source| !self.is_linked_from_outside(source));

        let mut own = MappedFiles {
            files: self.files.clone(),
            paths,
        };
        check_total(&own, u64::MAX)?;
        let copies = own.remove_copies_of(game)?;
        // The list is written even when it is empty. A file at the top keeps the parcel's only
        // folder from being taken for a wrapping one.
        generated.insert(COPIES, serde_json::to_vec(&copies).map_err(Error::invalid)?)?;
        let files = Install::from_source(own).with_source(generated);
        let mut zip = Vec::new();
        archive::write(&files, &Vec::from_iter(files.files()), &mut zip)?;
        Ok(zip)
    }
}

/// The path that a mod's `source` needs to be read as `target`, without any script to declare it.
fn name_in_parcel(target: &AssetPath, source: &AssetPath) -> Result<AssetPath> {
    // In `Tracks`, a piece of music plays only for the track that names it.
    if matches!(Kind::of(source), Kind::Music(_)) {
        return AssetPath::new(&format!("Tracks/{}", source.file_name()));
    }
    let (name, _) = target.as_str().rsplit_once('.').unwrap_or_default();
    AssetPath::new(&format!("{name}.{}", source.extension()))
}

/// Refuses `files` that are too large for a parcel of `packed` bytes.
fn check_total(files: &MappedFiles, packed: u64) -> Result<()> {
    let sizes = files.paths.keys().map(|path| files.size(path));
    let total: u64 = sizes.sum::<Result<_>>()?;
    if total > LARGEST_TOTAL || (total > SMALL_TOTAL && total / archive::HIGHEST_RATIO > packed) {
        return Err(Error::invalid(format_args!(
            "it unpacks to over 512 MiB, or to over 64 MiB and {} times its size",
            archive::HIGHEST_RATIO
        )));
    }
    Ok(())
}

/// One added track or car from a zip that may be a stranger's. It is cheap to clone.
///
/// It is compiled for the game without mods and never as a draft, so it races the same wherever it is opened.
#[derive(Clone, Debug)]
pub struct Parcel {
    addition: Addition,
    /// Its files under the game's names.
    compiled: MappedFiles,
}

impl Parcel {
    /// Lists what [`Mod::pack`] wrote. `game` is an install without mods. Whatever in the zip is
    /// not read for `addition` alone, or would replace a file of `game`, is left out.
    ///
    /// # Errors
    /// If the zip is damaged or lacks that track or car, or it unpacks to over 512 MiB, or to over
    /// 64 MiB and 100 times its size.
    pub fn open(
        addition: &Addition,
        zip: Arc<[u8]>,
        game: &Install,
        generation: &Generation,
    ) -> Result<Self> {
        let packed = zip.len() as u64;
        let files = archive::in_memory(zip)?;
        check_total(&MappedFiles::of(&files, |_| true), packed)?;
        let copies = MappedFiles::of_copies(&files, game)?;
        check_total(&copies, u64::MAX)?;
        let opened = Mod {
            path: PathBuf::new(),
            files: files.with_source(copies),
            watched: vec![PathBuf::new()],
            manifest: Manifest::default(),
        };

        let item = AdditionSource::of(&opened, addition)?;
        let mut layer = Layer::new(&opened, game)?;
        item.keep_parts(&mut layer, game);
        let mut registry = Registry::default();
        item.register(&mut registry);
        let all = registry.lay_over(game.clone().with_source(layer), &generation.finished());
        let is_new = |path: &AssetPath| {
            all.is_modded(path.as_str()) && !parts::replaces_game_file(path, game)
        };
        Ok(Self {
            addition: addition.clone(),
            compiled: MappedFiles::of(&all, is_new),
        })
    }

    /// Whether it gives an install the file at `path`.
    pub fn contains(&self, path: &AssetPath) -> bool {
        self.compiled.paths.contains_key(path)
    }

    /// `install` with this track or car, in place of any of that name that its mods add.
    pub fn lay_over(&self, install: Install) -> Install {
        let is_left_over = |path: &&AssetPath| match &self.addition {
            Addition::Track(id) => {
                parts::is_named_after(path, id) && !self.compiled.files.contains(path.as_str())
            }
            Addition::Car(_) => false,
        };
        let left_over = install.files().filter(is_left_over);
        let cleared = left_over.fold(install.clone(), |install, path| {
            install.without(path.as_str())
        });
        cleared.with_source(self.compiled.clone())
    }
}
