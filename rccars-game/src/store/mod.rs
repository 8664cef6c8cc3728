//! What the game keeps between runs. Nothing here writes into the game's folder.

mod bests;
mod document;
mod ghosts;
mod hints;
mod installer;
mod looks;
mod mod_list;
mod online;
mod options;
mod options_text;
mod player_file;
mod players;
mod recovery;
pub(crate) mod replays;
mod saver;
mod saves;
mod survey;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use rccars_formats::{Error, read_at_most, write_atomically};

pub(crate) use bests::{Best, Bests, course_id, mirrored_id};
pub(crate) use document::Document;
pub(crate) use ghosts::GhostStore;
pub(crate) use hints::{Hint, Hints};
pub(crate) use installer::{Installer, Origin};
pub(crate) use looks::{Cameras, Enhanced, Grade, StyleChoice, Toggle, View};
pub(crate) use mod_list::ModList;
pub(crate) use online::{Limit, Online, Opponents, Reach};
pub(crate) use options::{Bounded, Detail, Display, MusicStyle, Options};
pub(crate) use players::{DEFAULT_PORTRAIT, Player, Players, records_id, records_name};
pub(crate) use saver::Saver;
pub(crate) use saves::Saves;

/// The user's folders. They are made when first written to.
#[derive(Clone, Debug)]
pub(crate) struct Folders {
    config: PathBuf,
    data: PathBuf,
    logs: PathBuf,
    cache: PathBuf,
}

impl Folders {
    /// Puts everything under `root`, or without one in the system's standard places.
    pub(crate) fn new(root: Option<&Path>) -> Self {
        if let (None, Some(standard)) = (root, ProjectDirs::from("", "", "rccars")) {
            return Self {
                config: standard.config_dir().to_owned(),
                data: standard.data_dir().to_owned(),
                logs: standard
                    .state_dir()
                    .unwrap_or(standard.data_local_dir())
                    .to_owned(),
                cache: std::env::var_os("RCCARS_CACHE_DIR")
                    .filter(|folder| !folder.is_empty())
                    .map_or_else(|| standard.cache_dir().to_owned(), PathBuf::from),
            };
        }
        // Without a home folder, the temporary one is used. The working folder could be the game's.
        let root = root.map_or_else(|| std::env::temp_dir().join("rccars"), Path::to_owned);
        Self {
            config: root.clone(),
            data: root.clone(),
            cache: root.clone(),
            logs: root,
        }
    }

    pub(crate) fn options(&self) -> PathBuf {
        self.config.join("options.toml")
    }

    pub(crate) fn mod_list(&self) -> PathBuf {
        self.config.join("mods.toml")
    }

    pub(crate) fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }

    pub(crate) fn logs(&self) -> &Path {
        &self.logs
    }

    pub(crate) fn screenshots(&self) -> PathBuf {
        self.data.join("screenshots")
    }

    /// Where the replays are that the player has chosen to keep.
    pub(crate) fn replays(&self) -> PathBuf {
        self.data.join("replays")
    }

    /// Where the added tracks and cars of hosts are kept.
    pub(crate) fn downloads(&self) -> PathBuf {
        self.cache.join("downloads")
    }

    /// Where the replays of online races that went out of step are kept.
    pub(crate) fn mismatches(&self) -> PathBuf {
        self.data.join("out-of-step")
    }

    /// The folder above all [`Saves`].
    pub(crate) fn data(&self) -> &Path {
        &self.data
    }
}

/// Replaces a file in one step, making its folder if need be.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, &cause))?;
    }
    write_atomically(path, bytes)
}

/// Adds a file to `folder` in one step, named after the present time. It never replaces one.
pub(crate) fn save_new(folder: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    let failed = |cause: std::io::Error| Error::io(folder, &cause);
    fs::create_dir_all(folder).map_err(failed)?;
    // `create_new` keeps the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".rccars-")
        .make_in(folder, |path| fs::File::create_new(path))
        .map_err(failed)?;
    draft
        .write_all(bytes)
        .and_then(|()| draft.as_file().sync_all())
        .map_err(failed)?;
    loop {
        let path = folder
            .join(crate::diagnostics::timestamp())
            .with_added_extension(extension);
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            // The name changes with every millisecond.
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => draft = taken.file,
            Err(other) => return Err(failed(other.error)),
        }
    }
}

/// Saves `bytes` under the first of the numbered names that is free or already holds them.
fn keep_copy(bytes: &[u8], named: impl Fn(u32) -> PathBuf) -> Result<PathBuf, Error> {
    let is_usable = |path: &PathBuf| {
        !path.exists() || read_at_most(path, bytes.len() as u64).is_ok_and(|held| held == bytes)
    };
    let path = (1..).map(named).find(is_usable);
    let path = path.expect("no folder holds that many files");
    save(&path, bytes)?;
    Ok(path)
}

/// A hash as it is written in file names and TOML, whose integers are signed.
fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}
