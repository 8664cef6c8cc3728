//! One mod, whether or not it opens.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use rccars_build::Mod;
use rccars_formats::Error;
use rccars_formats::catalog::TrackId;
use xxhash_rust::xxh3::Xxh3;

use crate::files::{children, file_name, has_extension};
use crate::store::{Installer, Origin};

/// Only this many entries of a folder are read to decide whether it is a mod.
const MAX_ENTRIES: usize = 2000;

/// A mod as it was when it was opened.
#[derive(Clone, Debug)]
pub(crate) struct ModEntry {
    pub(crate) path: PathBuf,
    /// Its name in the mods folder, if it lies there.
    pub(crate) name: Option<String>,
    /// The original that it was installed from, if that is watched for changes.
    pub(crate) origin: Option<Origin>,
    pub(crate) title: String,
    pub(crate) opened: Result<Mod, Error>,
    /// The tracks that it adds.
    pub(crate) tracks: Vec<TrackId>,
    /// A hash of its files' names, sizes and dates, which changes whenever it is saved.
    pub(crate) stamp: u64,
}

impl ModEntry {
    pub(super) fn open(path: &Path) -> Self {
        let opened = Mod::open(path).map_err(|error| error.in_file(path.display()));
        let mut entry = Self {
            path: path.to_owned(),
            name: None,
            origin: None,
            title: opened.as_ref().map_or_else(|_| file_name(path), Mod::name),
            tracks: opened
                .as_ref()
                .map(|opened| opened.contents().tracks)
                .unwrap_or_default(),
            opened,
            stamp: 0,
        };
        entry.stamp = entry.present_stamp();
        entry
    }

    /// Opens a mod in the mods folder.
    pub(super) fn installed(path: &Path, installer: &Installer) -> Self {
        let name = file_name(path);
        Self {
            origin: installer.origin(&name),
            name: Some(name),
            ..Self::open(path)
        }
    }

    pub(super) fn reopened(&self) -> Self {
        Self {
            name: self.name.clone(),
            origin: self.origin.clone(),
            ..Self::open(&self.path)
        }
    }

    /// The stamp that its files have now.
    pub(super) fn present_stamp(&self) -> u64 {
        self.opened
            .as_ref()
            .map_or_else(|_| file_stamp(&self.path), Mod::stamp)
    }
}

/// A hash of the name, size and date of a file or of a folder itself.
pub(super) fn file_stamp(path: &Path) -> u64 {
    let mut hasher = Xxh3::new();
    let file = path.metadata().ok();
    (path, file.map(|file| (file.len(), file.modified().ok()))).hash(&mut hasher);
    hasher.digest()
}

/// The mods in the mods folder, by name.
pub(super) fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = visible_children(folder)
        .filter(|path| path.is_dir() || is_mod_file(path))
        .collect();
    paths.sort();
    paths
}

pub(crate) fn is_mod_file(path: &Path) -> bool {
    has_extension(path, &["zip", "glb", "gltf"]) && path.is_file()
}

/// Whether `path` looks like a mod's folder, or like a folder that unpacking an archive has put
/// around one.
pub(crate) fn is_mod_folder(path: &Path) -> bool {
    let listing = |folder: &Path| Vec::from_iter(visible_children(folder).take(MAX_ENTRIES));
    let is_sign = |child: &PathBuf| {
        Mod::is_known_entry(&file_name(child)) || has_extension(child, &["glb", "gltf"])
    };
    let top = listing(path);
    let folders: Vec<_> = top.iter().filter(|child| child.is_dir()).collect();
    top.iter().any(is_sign) || matches!(folders[..], [only] if listing(only).iter().any(is_sign))
}

/// The entries of `folder` that are not hidden.
fn visible_children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(folder).filter(|path| {
        let name = file_name(path);
        !name.starts_with('.') && name != "__MACOSX"
    })
}
