//! One namespace over the pack, loose files and mods.

mod folder;
mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use folder::Folder;
pub use source::{FileReader, MemorySource, Source};

use crate::catalog::TrackSlot;
use crate::pack::{self, Pack};
use crate::{AssetPath, Error, Result};

/// The file that makes a folder a game folder. Every edition has it loose.
const MARKER: &str = "RCCarsDB/stone.sb";

/// How an install keeps its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edition {
    /// With `RCCars.pack`, as Steam installs it.
    Packed,
    /// All loose: installed from the disc, or unpacked.
    Loose,
    /// Not from a folder, but from a [`Source`].
    Generated,
}

/// The game's files under one set of names, whatever edition holds them.
///
/// Names ignore ASCII case and take either slash. A loose file hides one of the same name in the
/// pack, and a mod hides both. Nothing is ever written. Clones are cheap and share everything.
///
/// Folders are listed once, on opening, to a depth of 8 and up to 200,000 entries; a loose file
/// may have up to 1 GiB.
///
/// ```
/// use rccars_formats::{Install, MemorySource};
///
/// let install = Install::from_source(MemorySource::new().with("Scripts/a.ini", "old")?)
///     .with_source(MemorySource::new().with("SCRIPTS/A.INI", "new")?);
/// assert_eq!(install.read(r"scripts\a.ini")?, b"new");
/// # Ok::<(), rccars_formats::Error>(())
/// ```
#[derive(Clone)]
pub struct Install {
    files: Arc<BTreeMap<AssetPath, Arc<dyn Source>>>,
    edition: Edition,
    folder: Option<PathBuf>,
    pack: Option<Arc<Pack>>,
}

impl Install {
    /// Whether `folder` holds the game, in any edition.
    pub fn is_game_folder(folder: &Path) -> bool {
        folder::has_file(folder, MARKER)
    }

    /// Opens the game installed in `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if !Self::is_game_folder(folder) {
            let cause = match folder.read_dir() {
                Ok(_) => format!("it has no {MARKER}"),
                Err(cause) => cause.to_string(),
            };
            let message =
                format!("not an RC Cars install: {cause}. Name the folder that holds RCCarsDB");
            return Err(Error::missing(message).in_file(folder.display()));
        }

        let mut loose = Folder::open(folder)?;
        let pack = match loose.remove(&AssetPath::new(pack::FILE_NAME)?) {
            Some(path) => Some(Arc::new(Pack::open(&path)?)),
            None => None,
        };
        let mut install = Self::empty(Edition::Loose);
        if let Some(pack) = pack {
            install = Self::empty(Edition::Packed).with_layer(pack.clone());
            install.pack = Some(pack);
        }
        install.folder = Some(folder.to_owned());
        Ok(install.with_source(loose))
    }

    /// An install of just the files in `source`.
    pub fn from_source(source: impl Source + 'static) -> Self {
        Self::empty(Edition::Generated).with_source(source)
    }

    /// Lays `source` over the install.
    #[must_use]
    pub fn with_source(self, source: impl Source + 'static) -> Self {
        self.with_layer(Arc::new(source))
    }

    /// Lays a folder, arranged like the game folder, over the install.
    pub fn with_mod(self, folder: impl AsRef<Path>) -> Result<Self> {
        Ok(self.with_source(Folder::open(folder.as_ref())?))
    }

    /// The install without one file, as if it had been deleted from every layer.
    #[must_use]
    pub fn without(mut self, path: &str) -> Self {
        if let Ok(path) = AssetPath::new(path) {
            Arc::make_mut(&mut self.files).remove(&path);
        }
        self
    }

    fn empty(edition: Edition) -> Self {
        Self {
            files: Arc::default(),
            edition,
            folder: None,
            pack: None,
        }
    }

    fn with_layer(mut self, source: Arc<dyn Source>) -> Self {
        let files = Arc::make_mut(&mut self.files);
        for path in source.paths() {
            files.insert(path, source.clone());
        }
        self
    }

    /// How the bottom layer keeps its files.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The game folder, as given to [`open`](Self::open).
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The pack, if the edition has one.
    pub fn pack(&self) -> Option<&Pack> {
        self.pack.as_deref()
    }

    /// Whether there is a file at `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.locate(path).is_ok()
    }

    /// The content of a file.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let (path, source) = self.locate(path)?;
        source.read(path).map_err(|error| error.in_file(path))
    }

    /// A file to be read piece by piece, so that a large loose one need not be in memory.
    pub fn reader(&self, path: &str) -> Result<FileReader> {
        let (path, source) = self.locate(path)?;
        source.reader(path).map_err(|error| error.in_file(path))
    }

    /// The content of a file that may be absent.
    pub fn read_optional(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.contains(path).then(|| self.read(path)).transpose()
    }

    /// Reads a file and gives it to `parse`, naming the file in any error.
    pub fn parse<T>(&self, path: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let (stored_as, _) = self.locate(path)?;
        parse(&self.read(path)?).map_err(|error| error.in_file(stored_as))
    }

    /// The size of a file in bytes.
    pub fn size(&self, path: &str) -> Result<u64> {
        let (path, source) = self.locate(path)?;
        source.size(path).map_err(|error| error.in_file(path))
    }

    /// Every file, sorted without case. The pack's files are among them; the pack is not.
    pub fn files(&self) -> impl Iterator<Item = &AssetPath> {
        self.files.keys()
    }

    /// The files in `folder`, at any depth, sorted without case.
    pub fn list(&self, folder: &str) -> impl Iterator<Item = &AssetPath> + use<'_> {
        let folder = AssetPath::new(folder).ok();
        self.files()
            .filter(move |path| folder.as_ref().is_some_and(|folder| path.is_under(folder)))
    }

    /// The slots that have a scene, in championship order.
    pub fn tracks(&self) -> Vec<TrackSlot> {
        let installed = |slot: &TrackSlot| self.contains(&slot.scene_path());
        TrackSlot::ALL.into_iter().filter(installed).collect()
    }

    fn locate(&self, path: &str) -> Result<(&AssetPath, &Arc<dyn Source>)> {
        let path = AssetPath::new(path)?;
        let found = self.files.get_key_value(&path);
        found.ok_or_else(|| Error::not_found(path))
    }
}

impl fmt::Debug for Install {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Install")
            .field("edition", &self.edition)
            .field("folder", &self.folder)
            .field("files", &self.files.len())
            .finish()
    }
}
