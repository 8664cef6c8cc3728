//! Files of an install under other names. A parcel is packed from these, and read through them.

use std::collections::BTreeMap;

use rccars_formats::{AssetPath, Edition, Error, FileReader, Install, Result, Source};

/// The list of a parcel's files that are copies of the game's, each with the path of its original.
pub(super) const COPIES: &str = "copies.json";

/// In bytes.
const LARGEST_COPIES: u64 = 1 << 20;

/// Some files of an install, under names of their own.
#[derive(Clone, Debug)]
pub(super) struct MappedFiles {
    pub(super) files: Install,
    /// Each name, with the path in `files`.
    pub(super) paths: BTreeMap<AssetPath, AssetPath>,
}

impl MappedFiles {
    pub(super) fn of(files: &Install, is_wanted: impl Fn(&AssetPath) -> bool) -> Self {
        let wanted = files.files().filter(|path| is_wanted(path));
        Self {
            files: files.clone(),
            paths: wanted.map(|path| (path.clone(), path.clone())).collect(),
        }
    }

    /// The files of `game` that the parcel of these `files` only names.
    pub(super) fn of_copies(files: &Install, game: &Install) -> Result<Self> {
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
    pub(super) fn remove_copies_of(&mut self, game: &Install) -> Result<BTreeMap<String, String>> {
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

impl Source for MappedFiles {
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
