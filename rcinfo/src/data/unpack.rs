//! `unpack`: the whole install as a loose edition.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use rayon::prelude::*;
use rccars_formats::{AssetPath, Error, Install, Printable, Warnings, write_atomically};
use serde::Serialize;

use super::{files, sound};
use crate::output::{Output, check_not_blocked, create_folders, has_content};
use crate::report::Report;

/// Write the whole install to a folder, every file loose
///
/// The folder is then an install of its own, with any mods applied.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo ~/Games/RCCars unpack loose\n  rcinfo demo unpack demo-files"
)]
pub(crate) struct Args {
    /// The folder to fill, outside any install; it is created if need be
    dir: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Unpacked {
    folder: String,
    files: usize,
    bytes: u64,
}

/// A file of the install, and where it goes.
type FileCopy<'a> = (&'a AssetPath, PathBuf);

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Unpacked> {
        files::ensure_listed(install)?;
        for repeat in super::pack::repeated_entries(install) {
            warnings.warn(repeat);
        }
        let mut tree = Tree::default();
        let mut copies = Vec::new();
        // A file that a mod supersedes is left out. In the unpacked copy it would be read in place
        // of the mod's.
        for path in install.files().filter(|path| !install.is_superseded(path)) {
            if sound::is_misnamed(install, path) {
                warnings.warn(format_args!("a mod's {path} is no MP3, so the original game may not play it; this engine does"));
            }
            copies.push((path, tree.place(&self.dir, path)?));
        }
        let pending = pending(install, &copies)?;
        self.check(&pending)?;

        let progress = files::progress_bar("Unpacking", pending.len());
        pending.par_iter().try_for_each(|(path, target)| {
            progress.inc(1);
            create_folders(target)?;
            anyhow::Ok(write_atomically(
                target,
                &sound::read_as_named(install, path)?,
            )?)
        })?;
        let sizes = copies.iter().map(|(_, target)| fs::metadata(target));
        Ok(Unpacked {
            folder: self.dir.display().to_string(),
            files: copies.len(),
            bytes: sizes.flatten().map(|file| file.len()).sum(),
        })
    }

    /// Refuses the whole job if any one of its writes would be refused.
    fn check(&self, pending: &[&FileCopy<'_>]) -> anyhow::Result<()> {
        let targets = || pending.iter().map(|(_, target)| target.as_path());
        let folders: BTreeSet<_> = targets()
            .flat_map(|target| target.ancestors().skip(1))
            .filter(|folder| folder.starts_with(&self.dir))
            .collect();
        for target in targets() {
            check_not_blocked(target)?;
            ensure!(
                !folders.contains(target),
                "the install has both a file and a folder for {}",
                target.display()
            );
        }

        let mut reasons = Vec::new();
        let mut changed = targets().filter(|target| self.output.protects(target));
        if let Some(first) = changed.next() {
            let count = 1 + changed.count();
            reasons.push(format!(
                "{} exists with other content; --force replaces such files, {count} in all",
                first.display()
            ));
        }
        let outside = folders
            .iter()
            .try_for_each(|folder| self.output.check_outside_installs(folder));
        reasons.extend(outside.err().map(|refusal| refusal.to_string()));
        if !reasons.is_empty() {
            bail!("{}. Nothing was written", reasons.join(". "));
        }
        Ok(())
    }
}

/// Those of `copies` whose target does not yet hold the file.
fn pending<'a, 'b>(
    install: &Install,
    copies: &'b [FileCopy<'a>],
) -> anyhow::Result<Vec<&'b FileCopy<'a>>> {
    let if_pending = |step: &'b FileCopy<'a>| {
        let (path, target) = step;
        let is_done = has_content(target, |out| {
            out.write_all(&sound::read_as_named(install, path)?)
                .map_err(|cause| Error::io(target, &cause))
        })?;
        anyhow::Ok((!is_done).then_some(step))
    };
    let steps = copies.par_iter().map(if_pending);
    steps.filter_map(Result::transpose).collect()
}

/// A name in lower case, and whether it is a folder's.
type Entry = (OsString, bool);

/// The spelling of the entries of each folder that is to be filled. The data spells a folder's name
/// in several letter cases, and these must not become several folders.
#[derive(Default)]
struct Tree(HashMap<PathBuf, HashMap<Entry, OsString>>);

impl Tree {
    /// Where the file `path` goes below `root`.
    fn place(&mut self, root: &Path, path: &AssetPath) -> anyhow::Result<PathBuf> {
        let mut target = root.to_owned();
        let relative = path.below(Path::new(""));
        let mut names = relative.iter().peekable();
        while let Some(name) = names.next() {
            let is_folder = names.peek().is_some();
            let spellings = self.0.entry(target.clone());
            let spelling = spellings
                .or_insert_with(|| spellings_in(&target))
                .entry((name.to_ascii_lowercase(), is_folder))
                .or_insert_with(|| name.to_owned());
            target.push(spelling);
            ensure!(
                !target.is_symlink(),
                "{} is a link, which could lead out of the folder",
                target.display()
            );
        }
        Ok(target)
    }
}

/// The entries that `folder` already has. Of two spellings the first in order counts, as in an install.
fn spellings_in(folder: &Path) -> HashMap<Entry, OsString> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names: BTreeSet<_> = entries.map(|entry| entry.file_name()).collect();
    let by_entry = |name: OsString| {
        let is_folder = folder.join(&name).is_dir();
        ((name.to_ascii_lowercase(), is_folder), name)
    };
    names.into_iter().rev().map(by_entry).collect()
}

impl Display for Unpacked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Unpacked {} files ({} bytes) into {}",
            self.files,
            self.bytes,
            Printable(&self.folder)
        )
    }
}

impl Report for Unpacked {}
