//! What the game keeps between runs. Nothing here writes into the game's folder.

mod bests;
mod document;
mod folders;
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
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use rccars_formats::{Error, read_at_most, write_atomically};

pub(crate) use bests::{Best, Bests, course_id, mirrored_id};
pub(crate) use document::Document;
pub(crate) use folders::Folders;
pub(crate) use ghosts::GhostStore;
pub(crate) use hints::{Hint, Hints};
pub(crate) use installer::{Installer, Origin};
pub(crate) use looks::{Cameras, Enhanced, Grade, StyleChoice, Toggle, View};
pub(crate) use mod_list::ModList;
pub(crate) use online::{Limit, OnlineOptions, Opponents, Reach};
pub(crate) use options::{Bounded, Detail, Display, MusicStyle, Options};
pub(crate) use players::{DEFAULT_PORTRAIT, Player, Players, records_id, records_name};
pub(crate) use saver::Saver;
pub(crate) use saves::Saves;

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
