//! One namespace over the pack, loose files and mods.

mod folder;
mod mapping;
mod source;
mod strays;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use folder::Folder;
pub use source::{FileReader, MemorySource, Source};

use crate::catalog::{CarName, TrackId, TrackSlot};
use crate::lines::MAX_TEXT_BYTES;
use crate::pack::{self, Pack};
use crate::scene::Scene;
use crate::{AssetPath, Error, Result, Warnings};

/// The file that makes a folder a game folder. Every edition has it loose.
const MARKER: &str = "RCCarsDB/stone.sb";

/// The folder from which a community launcher lays mods over the game. The game alone does not
/// read it, and its files may depend on that launcher's code, so it is no part of an install.
const LAUNCHER_FOLDER: &str = "update";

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
    files: Arc<BTreeMap<AssetPath, Layer>>,
    /// How many sources lie over the game's own files.
    mods: usize,
    /// The launcher's folder, if it has files and has not been given as a mod.
    unused_launcher_folder: Option<PathBuf>,
    strays: Arc<Warnings>,
    edition: Edition,
    folder: Option<PathBuf>,
    pack: Option<Arc<Pack>>,
    /// The game folder's own loose files.
    loose: Option<Arc<Folder>>,
    listing_errors: Vec<Error>,
    /// Who is told of each file that is read.
    read_log: Option<Sender<AssetPath>>,
}

/// Where a file comes from.
#[derive(Clone)]
struct Layer {
    source: Arc<dyn Source>,
    /// 0 for the game's own files, packed or loose, and from 1 up for each mod in turn.
    rank: usize,
    /// The file of the same name that this one hides.
    hidden: Option<Arc<Layer>>,
}

impl Install {
    /// Whether `folder` holds the game, in any edition.
    pub fn is_game_folder(folder: &Path) -> bool {
        folder::has_file(folder, MARKER)
    }

    /// Whether `folder` holds the game, and not just a mod that has the props' scene.
    pub(crate) fn is_whole_game(folder: &Path) -> bool {
        let mut signs = [pack::FILE_NAME, "RCCarsDB/Car.sb"].into_iter();
        Self::is_game_folder(folder) && signs.any(|sign| folder::has_file(folder, sign))
    }

    /// Opens the game installed in `folder`, or in its `RCCars`, where Steam may put it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if !Self::is_game_folder(folder) {
            let nested = folder.join("RCCars");
            if Self::is_game_folder(&nested) {
                return Self::open(nested);
            }
            let cause = match folder.read_dir() {
                Ok(_) => folder::why_no_file(folder, MARKER),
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
        for path in loose
            .paths()
            .iter()
            .filter(|path| path.is_in(LAUNCHER_FOLDER))
        {
            loose.remove(path);
            install.unused_launcher_folder = path.top_folder().map(|name| folder.join(name));
        }
        install.listing_errors = loose.take_errors();
        let loose = Arc::new(loose);
        install.loose = Some(Arc::clone(&loose));
        Ok(install.with_layer(loose))
    }

    /// An install of just the files in `source`.
    pub fn from_source(source: impl Source + 'static) -> Self {
        Self::empty(Edition::Generated).with_layer(Arc::new(source))
    }

    /// Lays `source` over the install, as a mod.
    #[must_use]
    pub fn with_source(mut self, source: impl Source + 'static) -> Self {
        self.mods += 1;
        self.with_layer(Arc::new(source))
    }

    /// Lays a folder, arranged like the game folder, over the install.
    pub fn with_mod(self, folder: impl AsRef<Path>) -> Result<Self> {
        let mut files = Folder::open(folder.as_ref())?;
        let errors = files.take_errors();
        Ok(self.with_mod_source(files, folder.as_ref(), &errors))
    }

    /// Like [`with_mod`](Self::with_mod), for the mod at `origin` whose `files` have been listed
    /// already, with those [`listing_errors`](Self::listing_errors).
    #[must_use]
    pub fn with_mod_source(
        mut self,
        files: impl Source + 'static,
        origin: &Path,
        listing_errors: &[Error],
    ) -> Self {
        self.listing_errors.extend_from_slice(listing_errors);
        let mut strays = Warnings::clone(&self.strays);
        let paths = BTreeSet::from_iter(files.paths());
        for path in &paths {
            if let Some(missed) = self
                .missed_by(path)
                .filter(|missed| !paths.contains(missed))
            {
                strays.warn(format_args!(
                    "a mod's {path} is not read; the game reads {missed}"
                ));
            }
        }
        self.strays = Arc::new(strays);
        self.unused_launcher_folder
            .take_if(|unused| unused.canonicalize().ok() == origin.canonicalize().ok());
        self.with_source(files)
    }

    /// Warns of files that seem meant to change the game, but lie where it does not look.
    pub fn warn_of_unread_files(&self, warnings: &mut Warnings) {
        if self.unused_launcher_folder.is_some() {
            warnings.warn(format_args!(
                "the game's folder `{LAUNCHER_FOLDER}` holds a launcher's mods, which are not \
                 read; give that folder to `--mod` to play with them"
            ));
        }
        warnings.append(Warnings::clone(&self.strays));
    }

    /// The install without one file, as if it had been deleted from every layer.
    #[must_use]
    pub fn without(mut self, path: &str) -> Self {
        if let Ok(path) = AssetPath::new(path) {
            Arc::make_mut(&mut self.files).remove(&path);
        }
        self
    }

    /// The same install, which sends the path of each file that is [read](Self::read) to `log`.
    #[must_use]
    pub fn logging_reads(mut self, log: Sender<AssetPath>) -> Self {
        self.read_log = Some(log);
        self
    }

    /// The game's own files, as they were before any mod was laid over them.
    #[must_use]
    pub fn without_mods(&self) -> Self {
        let own = |(path, top): (&AssetPath, &Layer)| {
            let mut layers = std::iter::successors(Some(top), |layer| layer.hidden.as_deref());
            Some((path.clone(), layers.find(|layer| layer.rank == 0)?.clone()))
        };
        Self {
            files: Arc::new(self.files.iter().filter_map(own).collect()),
            mods: 0,
            strays: Arc::default(),
            ..self.clone()
        }
    }

    /// The install as if the last mod that has the file at `path` did not, so that a damaged file
    /// can give way. `None` if the file is no mod's.
    pub fn beneath(&self, path: &str) -> Option<Self> {
        let (path, layer) = self
            .files
            .get_key_value(&AssetPath::new(path).ok()?)
            .filter(|(_, layer)| layer.rank > 0)?;
        let mut install = self.clone().without(path.as_str());
        if let Some(hidden) = &layer.hidden {
            Arc::make_mut(&mut install.files).insert(path.clone(), Layer::clone(hidden));
        }
        Some(install)
    }

    fn empty(edition: Edition) -> Self {
        Self {
            files: Arc::default(),
            mods: 0,
            unused_launcher_folder: None,
            strays: Arc::default(),
            edition,
            folder: None,
            pack: None,
            loose: None,
            listing_errors: Vec::new(),
            read_log: None,
        }
    }

    fn with_layer(mut self, source: Arc<dyn Source>) -> Self {
        let files = Arc::make_mut(&mut self.files);
        for path in source.paths() {
            let layer = Layer {
                source: source.clone(),
                rank: self.mods,
                hidden: files.get(&path).cloned().map(Arc::new),
            };
            files.insert(path, layer);
        }
        self
    }

    /// How the bottom layer keeps its files.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The folder in which [`open`](Self::open) found the game.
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
        self.log_read(path);
        source.read(path).map_err(|error| error.in_file(path))
    }

    fn log_read(&self, path: &AssetPath) {
        if let Some(log) = &self.read_log {
            // Whoever asked may have stopped listening.
            let _ = log.send(path.clone());
        }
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
    ///
    /// On Linux a large file of the game folder is mapped meanwhile. Replace such a file by renaming, as
    /// [`write_atomically`](crate::write_atomically) does: cutting it short in that moment ends the process.
    pub fn parse<T>(&self, path: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let (stored_as, source) = self.locate(path)?;
        if matches!(stored_as.extension(), "ini" | "gm" | "spl") {
            let size = self.size(path)?;
            let limit = MAX_TEXT_BYTES as u64;
            if size > limit {
                return Err(Error::too_large(size, limit).in_file(stored_as));
            }
        }
        self.log_read(stored_as);
        let parsed = match self.map(stored_as, source) {
            Some(map) => {
                let parsed = parse(&map);
                mapping::release(map);
                parsed
            }
            None => source.read(stored_as).and_then(|content| parse(&content)),
        };
        parsed.map_err(|error| error.in_file(stored_as))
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

    /// The tracks that have a scene: the retail ones in championship order, then added ones by name.
    ///
    /// A scene in `RCCarsDB` with a new name is an added track if it has a description or a line-up,
    /// or if a mod brings it and it has a collision grid.
    pub fn tracks(&self) -> Vec<TrackId> {
        let is_track = |id: &TrackId| {
            let has_script = |suffix| self.contains(&format!("Scripts/{id}_{suffix}.ini"));
            let Some(rank) = self.rank(&id.scene_path()) else {
                return false;
            };
            // A damaged scene is listed, so that loading it tells what is wrong.
            let holds_only_models = || {
                self.parse(&id.scene_path(), Scene::parse)
                    .is_ok_and(|scene| scene.collision().is_none())
            };
            let is_added =
                || has_script("track") || has_script("ai") || (rank > 0 && !holds_only_models());
            id.slot().is_some() || (!id.is_reserved() && is_added())
        };
        let scenes = self
            .list("RCCarsDB")
            .filter_map(|path| TrackId::new(path.key()));
        Vec::from_iter(BTreeSet::from_iter(scenes.filter(is_track)))
    }

    /// The cars that mods add to the game's three, by name. Listing them compiles none.
    pub fn added_cars(&self) -> Vec<CarName> {
        let names = self
            .list("AddedCars")
            .filter_map(|path| CarName::new(path.stem()));
        let present = names.filter(|name| self.contains(&name.scene_path()));
        Vec::from_iter(BTreeSet::from_iter(present))
    }

    /// The retail slots that have a scene, in championship order.
    pub fn slots(&self) -> Vec<TrackSlot> {
        self.tracks().iter().filter_map(TrackId::slot).collect()
    }

    /// Of `paths` that stand for one another, the first that the last mod to have any has.
    pub(crate) fn topmost(&self, paths: impl IntoIterator<Item = String>) -> Option<String> {
        let present = paths
            .into_iter()
            .filter_map(|path| Some((self.rank(&path)?, path)));
        let (_, path) = present.min_by_key(|&(rank, _)| Reverse(rank))?;
        Some(path)
    }

    /// Whether a later mod has the same thing as `path` in another form, which the game reads
    /// instead: a `.crs` for an `.ini`, a `.spl` for a `.bspl`, or a full-size picture for its copy.
    pub fn is_superseded(&self, path: &AssetPath) -> bool {
        let stem = path.stem();
        let other = match path.extension() {
            "ini" if path.is_in("Settings") => format!("Settings/{stem}.crs"),
            "bspl" if path.is_in("Splines") => format!("Splines/{stem}.spl"),
            "csi" => format!("Textures.1/{stem}.csi"),
            _ => return false,
        };
        self.rank(&other) > self.rank(path.as_str())
    }

    /// Whether the file at `path` is a mod's.
    pub fn is_modded(&self, path: &str) -> bool {
        self.rank(path) > Some(0)
    }

    pub(crate) fn has_mods(&self) -> bool {
        self.mods > 0
    }

    fn rank(&self, path: &str) -> Option<usize> {
        Some(self.files.get(&AssetPath::new(path).ok()?)?.rank)
    }

    fn locate(&self, path: &str) -> Result<(&AssetPath, &Arc<dyn Source>)> {
        let path = AssetPath::new(path)?;
        let found = self.files.get_key_value(&path);
        let (path, layer) = found.ok_or_else(|| self.why_unlisted(&path))?;
        Ok((path, &layer.source))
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
