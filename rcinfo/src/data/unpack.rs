//! `unpack`: the whole install as a loose edition.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use rayon::prelude::*;
use rccars_formats::{AssetPath, Install, write_atomically};
use serde::Serialize;

use super::files;
use crate::report::Report;

/// Write the whole install to a folder, every file loose
///
/// The folder is then an install of its own, with any mods applied.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo ~/Games/RCCars unpack loose\n  rcinfo demo unpack demo-files"
)]
pub(crate) struct Args {
    /// The folder to fill, outside the game folder; it is created if need be
    dir: PathBuf,
    /// Replace files that are already there with other content
    #[arg(long)]
    force: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct Unpacked {
    folder: String,
    files: usize,
    bytes: u64,
}

impl Args {
    pub(super) fn run(&self, install: &Install) -> anyhow::Result<Unpacked> {
        let folder = self.dir.display().to_string();
        ensure!(
            files::within_game(install, &self.dir).is_none(),
            "{folder} is in the game folder, which is never changed. Name a folder outside it"
        );
        fs::create_dir_all(&self.dir).with_context(|| format!("cannot create {folder}"))?;
        let mut tree = Tree::default();
        let targets = install
            .files()
            .map(|path| Ok((path, tree.prepare(&self.dir, path)?)));
        let targets = targets.collect::<anyhow::Result<Vec<_>>>()?;

        let progress = files::progress_bar("Unpacking", targets.len());
        let written = targets.par_iter().map(|(path, target)| {
            progress.inc(1);
            self.write(&install.read(path.as_str())?, target)
        });
        let bytes = written.sum::<anyhow::Result<u64>>()?;
        Ok(Unpacked {
            folder,
            files: targets.len(),
            bytes,
        })
    }

    fn write(&self, content: &[u8], target: &Path) -> anyhow::Result<u64> {
        let size = content.len() as u64;
        let present = target.symlink_metadata().ok();
        let may_be_same = present
            .as_ref()
            .is_some_and(|file| file.is_file() && file.len() == size);
        if !(may_be_same && fs::read(target).is_ok_and(|old| old == content)) {
            ensure!(
                present.is_none() || self.force,
                "{} exists with other content. Use --force to replace such files",
                target.display()
            );
            write_atomically(target, content)?;
        }
        Ok(size)
    }
}

/// The folders being filled, each with the spelling of its entries by their lower-case names.
/// The data spells one folder in several ways, which must not become several folders.
#[derive(Default)]
struct Tree(HashMap<PathBuf, HashMap<OsString, OsString>>);

impl Tree {
    /// Creates the folders of `path` below `root`, and returns where the file goes.
    fn prepare(&mut self, root: &Path, path: &AssetPath) -> anyhow::Result<PathBuf> {
        let mut target = root.to_owned();
        for (depth, name) in path.below(Path::new("")).iter().enumerate() {
            if depth > 0 && !self.0.contains_key(&target) {
                let shown = target.display();
                ensure!(
                    !target.is_symlink(),
                    "{shown} is a link, which could lead out of the folder"
                );
                fs::create_dir_all(&target).with_context(|| format!("cannot create {shown}"))?;
            }
            let spellings = self.0.entry(target.clone()).or_insert_with(|| {
                let names = fs::read_dir(&target)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.file_name());
                names
                    .map(|name| (name.to_ascii_lowercase(), name))
                    .collect()
            });
            target.push(
                spellings
                    .entry(name.to_ascii_lowercase())
                    .or_insert_with(|| name.to_owned()),
            );
        }
        Ok(target)
    }
}

impl Display for Unpacked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Unpacked {} files ({} bytes) into {}",
            self.files, self.bytes, self.folder
        )
    }
}

impl Report for Unpacked {}
