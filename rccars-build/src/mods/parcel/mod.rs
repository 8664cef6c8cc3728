//! One added track or car by itself, as a host sends it to its guests.

mod parts;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;

use rccars_formats::catalog::{CarName, TrackId};
use rccars_formats::{
    AssetPath, Edition, Error, FileReader, Install, MemorySource, Result, Source,
};

use self::parts::Item;
use super::layer::Layer;
use super::layout::{self, Kind};
use super::{Manifest, Mod, archive, lone_file};
use crate::generate::{Generation, Registry};

/// The most bytes that a parcel unpacks to.
const LARGEST_TOTAL: u64 = 512 << 20;
/// Above this many bytes, it may not unpack to more than [`archive::HIGHEST_RATIO`] times its size.
const SMALL_TOTAL: u64 = 64 << 20;
/// The list of a parcel's files that are copies of the game's, each with the path of its original.
const COPIES: &str = "copies.json";
/// In bytes.
const LARGEST_COPIES: u64 = 1 << 20;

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
        Item::find(self, addition).is_some()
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
        let item = Item::of(self, addition)?;
        let mut layer = Layer::new(self, game)?;
        let is_replacement = |path: &AssetPath| {
            let mut entries = layer.entries.iter();
            entries
                .any(|(target, entry)| entry.source == *path && parts::is_the_games(target, game))
        };
        // A glTF file may name any file of its mod.
        let may_be_sent = |path: &AssetPath| {
            let is_part = layout::is_model(path) || lone_file::may_be_taken(path);
            is_part
                && path.key() != super::manifest::PATH
                && self.files.contains(path.as_str())
                && !is_replacement(path)
        };
        let sources = item.sources().into_iter().filter(may_be_sent);
        let mut paths: BTreeMap<_, _> = sources.map(|path| (path.clone(), path)).collect();

        let mut made = MemorySource::new();
        item.keep_parts(&mut layer, game);
        for (target, entry) in &layer.entries {
            match entry.made() {
                Some(content) => made.insert(target.as_str(), content)?,
                None => {
                    _ = paths.insert(name_in_parcel(target, &entry.source)?, entry.source.clone())
                }
            }
        }
        paths.retain(|_, source| !self.is_linked_from_outside(source));

        let mut own = Aliases {
            files: self.files.clone(),
            paths,
        };
        check_total(&own, u64::MAX)?;
        let copies = own.take_copies_of(game)?;
        // The list is there even when empty, so that no folder of a parcel seems to wrap it.
        made.insert(COPIES, serde_json::to_vec(&copies).map_err(Error::invalid)?)?;
        let files = Install::from_source(own).with_source(made);
        let mut zip = Vec::new();
        archive::write(&files, &Vec::from_iter(files.files()), &mut zip)?;
        Ok(zip)
    }
}

/// The path that a mod's `source` needs to be read as `target`, without any script to declare it.
fn name_in_parcel(target: &AssetPath, source: &AssetPath) -> Result<AssetPath> {
    // In this folder a piece plays only for the track that names it.
    if matches!(Kind::of(source), Kind::Music(_)) {
        return AssetPath::new(&format!("Tracks/{}", source.file_name()));
    }
    let (name, _) = target.as_str().rsplit_once('.').unwrap_or_default();
    AssetPath::new(&format!("{name}.{}", source.extension()))
}

/// Refuses `files` that are too large for a parcel of `packed` bytes.
fn check_total(files: &Aliases, packed: u64) -> Result<()> {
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
    compiled: Aliases,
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
        check_total(&Aliases::of(&files, |_| true), packed)?;
        let copies = Aliases::of_copies(&files, game)?;
        check_total(&copies, u64::MAX)?;
        let opened = Mod {
            path: PathBuf::new(),
            files: files.with_source(copies),
            watched: vec![PathBuf::new()],
            manifest: Manifest::default(),
        };

        let item = Item::of(&opened, addition)?;
        let mut layer = Layer::new(&opened, game)?;
        item.keep_parts(&mut layer, game);
        let mut registry = Registry::default();
        item.register(&mut registry);
        let all = registry.lay_over(game.clone().with_source(layer), &generation.finished());
        let is_new =
            |path: &AssetPath| all.is_modded(path.as_str()) && !parts::is_the_games(path, game);
        Ok(Self {
            addition: addition.clone(),
            compiled: Aliases::of(&all, is_new),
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

/// Some files of an install, under names of their own.
#[derive(Clone, Debug)]
struct Aliases {
    files: Install,
    /// Each name, with the path in `files`.
    paths: BTreeMap<AssetPath, AssetPath>,
}

impl Aliases {
    fn of(files: &Install, is_wanted: impl Fn(&AssetPath) -> bool) -> Self {
        let wanted = files.files().filter(|path| is_wanted(path));
        Self {
            files: files.clone(),
            paths: wanted.map(|path| (path.clone(), path.clone())).collect(),
        }
    }

    /// The files of `game` that the parcel of these `files` only names.
    fn of_copies(files: &Install, game: &Install) -> Result<Self> {
        let mut paths = BTreeMap::new();
        if files.size(COPIES).is_ok_and(|size| size <= LARGEST_COPIES) {
            let parse = |list: &[u8]| serde_json::from_slice(list).map_err(Error::invalid);
            let copies: BTreeMap<String, String> = files.parse(COPIES, parse)?;
            for (copy, original) in copies
                .iter()
                .filter(|(_, original)| game.contains(original))
            {
                paths.insert(AssetPath::new(copy)?, AssetPath::new(original)?);
            }
        }
        Ok(Self {
            files: game.clone(),
            paths,
        })
    }

    /// Takes out the files that `game` has too, and returns each name with the path in `game`.
    fn take_copies_of(&mut self, game: &Install) -> Result<BTreeMap<String, String>> {
        let mut copies = BTreeMap::new();
        // The built-in game is free to pass on, and all of it would have to be generated to compare it.
        if game.edition() == Edition::Generated {
            return Ok(copies);
        }
        let sized = |path| Some((game.size(AssetPath::as_str(path)).ok()?, path));
        let originals: Vec<_> = game.files().filter_map(sized).collect();
        for path in self.paths() {
            let size = self.size(&path)?;
            for (_, original) in originals
                .iter()
                .filter(|(other, _)| size > 0 && *other == size)
            {
                if game.read(original.as_str())? == self.read(&path)? {
                    copies.insert(path.to_string(), original.key().to_owned());
                    self.paths.remove(&path);
                    break;
                }
            }
        }
        Ok(copies)
    }

    fn original(&self, path: &AssetPath) -> Result<&str> {
        self.paths
            .get(path)
            .map(AssetPath::as_str)
            .ok_or_else(|| Error::not_found(path))
    }
}

impl Source for Aliases {
    fn paths(&self) -> Vec<AssetPath> {
        self.paths.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        self.files.read(self.original(path)?)
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        self.files.size(self.original(path)?)
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        self.files.reader(self.original(path)?)
    }
}
