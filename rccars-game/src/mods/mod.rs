//! The mods that the player has: those in the mods folder, and those named with `--mod`.

mod entry;
mod file_subset;
mod inspection;
mod watcher;

use std::path::{Path, PathBuf};

pub(crate) use entry::{ModEntry, is_mod_file, is_mod_folder};
pub(crate) use file_subset::FileSubset;
pub(crate) use inspection::Inspections;
use rccars_fx::phrase;
pub(crate) use watcher::{Watcher, WatcherEvent};
use xxhash_rust::xxh3::Xxh3;

use crate::notices::Notices;
use crate::store::{Document, Folders, Installer, ModList, Saver};

/// All mods, in the order in which they are laid over the game.
#[derive(Debug)]
pub(crate) struct Mods {
    entries: Vec<ModEntry>,
    list: ModList,
    file: Document<ModList>,
}

impl Mods {
    /// Opens the mods in the mods folder, and puts those `named` on the command line over them.
    pub(crate) fn open(folders: &Folders, named: &[ModEntry], notices: &mut Notices) -> Self {
        let file = Document::<ModList>::open(folders.mod_list(), notices);
        let mut list = file.value().cloned().unwrap_or_default();
        // Removed mods are forgotten, so that one that is put back is enabled like any new one.
        if folders.mods().is_dir() {
            list.order.retain(|name| folders.mods().join(name).exists());
            list.off.retain(|name| folders.mods().join(name).exists());
        } else if let Err(cause) = std::fs::create_dir_all(folders.mods()) {
            log::warn!("{} cannot be made: {cause}", folders.mods().display());
        }
        let installer = Installer::new(folders);
        installer.forget_removed();
        let installed = entry::paths_in(&folders.mods())
            .into_iter()
            .map(|path| ModEntry::installed(&path, &installer));
        let mut mods = Self {
            entries: Vec::new(),
            list,
            file,
        };
        mods.set_entries(installed.chain(named.iter().cloned()).collect(), notices);
        mods
    }

    /// Takes a new listing, and tells the player of the mods in it that have just broken.
    pub(crate) fn set_entries(&mut self, entries: Vec<ModEntry>, notices: &mut Notices) {
        for entry in &entries {
            let known = self.get(&entry.path).map(|known| known.stamp);
            if let Err(error) = &entry.opened
                && known != Some(entry.stamp)
                && self.is_on(entry)
            {
                notices.warn(phrase!("A mod is left out. {error}", error = error));
            }
            if let Some(name) = &entry.name
                && !self.list.order.contains(name)
            {
                self.list.order.push(name.clone());
            }
        }
        for old in &self.entries {
            let is_gone = entries.iter().all(|entry| entry.path != old.path);
            if is_gone && let Some(name) = &old.name {
                self.list.off.remove(name);
            }
        }
        self.entries = entries;
        self.sort();
    }

    pub(crate) fn all(&self) -> &[ModEntry] {
        &self.entries
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&ModEntry> {
        self.entries.iter().find(|entry| entry.path == path)
    }

    pub(crate) fn is_on(&self, entry: &ModEntry) -> bool {
        entry
            .name
            .as_ref()
            .is_none_or(|name| !self.list.off.contains(name))
    }

    /// The mods that are turned on, lowest first.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = &ModEntry> {
        self.entries.iter().filter(|entry| self.is_on(entry))
    }

    pub(crate) fn turn(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.list.off.remove(name);
        } else {
            self.list.off.insert(name.to_owned());
        }
    }

    /// Moves an installed mod this many places later, as far as the ends allow.
    pub(crate) fn shift(&mut self, name: &str, places: isize) {
        let mut order: Vec<_> = self
            .entries
            .iter()
            .filter_map(|entry| entry.name.clone())
            .collect();
        if let Some(from) = order.iter().position(|other| other == name) {
            let moved = order.remove(from);
            order.insert(from.saturating_add_signed(places).min(order.len()), moved);
            self.list.order = order;
            self.sort();
        }
    }

    /// Queues the list for writing, if it has changed.
    pub(crate) fn save(&mut self, saver: &Saver) {
        if self.file.value().is_some() || self.list != ModList::default() {
            self.file.save(&self.list, saver);
        }
    }

    fn sort(&mut self) {
        let order = &self.list.order;
        self.entries.sort_by_cached_key(|entry| {
            let place = order
                .iter()
                .position(|name| Some(name) == entry.name.as_ref());
            place.unwrap_or(usize::MAX)
        });
    }
}

/// A hash that changes with any of `mods`, and with their order.
pub(crate) fn revision<'a>(mods: impl IntoIterator<Item = &'a ModEntry>) -> u64 {
    let mut hasher = Xxh3::new();
    for entry in mods {
        hasher.update(entry.path.as_os_str().as_encoded_bytes());
        hasher.update(&entry.stamp.to_le_bytes());
    }
    hasher.digest()
}

/// Opens the mods of the command line. Only one that does not exist is an error.
pub(crate) fn open_named(paths: &[PathBuf]) -> anyhow::Result<Vec<ModEntry>> {
    let open = |path: &PathBuf| {
        path.metadata()
            .map_err(|cause| rccars_formats::Error::io(path, &cause))?;
        Ok(ModEntry::open(path))
    };
    paths.iter().map(open).collect()
}
