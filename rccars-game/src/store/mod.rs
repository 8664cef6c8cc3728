//! What the game keeps between runs. Nothing here writes into the game's folder.

mod document;
mod ghosts;
mod options;
mod options_text;
mod player_file;
mod players;

use std::fs;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use rccars_formats::{Error, write_atomically};
use rccars_sim::replay::Replay;

pub(crate) use document::Document;
pub(crate) use ghosts::GhostStore;
pub(crate) use options::{Bounded, Detail, MusicStyle, Options};
pub(crate) use players::{Player, Players};

use crate::content::Content;

/// The user's folders. They are made when first written to.
#[derive(Clone, Debug)]
pub(crate) struct Folders {
    config: PathBuf,
    data: PathBuf,
    logs: PathBuf,
}

impl Folders {
    /// Everything under `root`, or else in the system's standard places.
    pub(crate) fn new(root: Option<&Path>) -> Self {
        if let (None, Some(standard)) = (root, ProjectDirs::from("", "", "rccars")) {
            return Self {
                config: standard.config_dir().to_owned(),
                data: standard.data_dir().to_owned(),
                logs: standard
                    .state_dir()
                    .unwrap_or(standard.data_local_dir())
                    .to_owned(),
            };
        }
        // With no home, the working folder will not do: it may be the game's.
        let root = root.map_or_else(|| std::env::temp_dir().join("rccars"), Path::to_owned);
        Self {
            config: root.clone(),
            data: root.clone(),
            logs: root,
        }
    }

    pub(crate) fn options(&self) -> PathBuf {
        self.config.join("options.toml")
    }

    pub(crate) fn logs(&self) -> &Path {
        &self.logs
    }

    pub(crate) fn screenshots(&self) -> PathBuf {
        self.data.join("screenshots")
    }

    /// The demo and the real game use the same track names, so each has its own careers and ghosts.
    pub(crate) fn saves(&self, content: &Content) -> PathBuf {
        self.data
            .join(if content.is_demo() { "demo" } else { "retail" })
    }

    pub(crate) fn last_replay(&self, content: &Content) -> PathBuf {
        self.saves(content)
            .join("last")
            .with_extension(Replay::EXTENSION)
    }
}

/// Replaces a file in one step, making its folder if need be.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, &cause))?;
    }
    write_atomically(path, bytes)
}

/// Reads a plain file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let failed = |cause| Error::io(path, &cause);
    match fs::metadata(path).map_err(failed)? {
        file if file.is_file() && file.len() <= limit => fs::read(path).map_err(failed),
        _ => Err(
            Error::invalid(format!("expected a plain file of at most {limit} bytes"))
                .in_file(path.display()),
        ),
    }
}

/// Renames a file to a free name that ends in `label` and a number, and returns that.
fn set_aside(path: &Path, label: &str) -> Result<PathBuf, Error> {
    let named = |number: u64| path.with_added_extension(format!("{label}-{number}"));
    let taken = (1..).take_while(|&number| named(number).exists()).last();
    let aside = named(taken.unwrap_or(0) + 1);
    fs::rename(path, &aside).map_err(|cause| Error::io(path, &cause))?;
    Ok(aside)
}
