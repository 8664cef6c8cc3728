//! `pack`: what the archive holds.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use anyhow::ensure;
use rccars_formats::{AssetPath, Install, pack};
use serde::Serialize;

use crate::report::{Name, Report};

/// Count the archive's files by folder, or list one folder
///
/// The archive is RCCars.pack and its folders, whether the install has them packed or loose.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  rcinfo demo pack\n  rcinfo demo pack Settings")]
pub(crate) struct Args {
    /// List the files in this folder of the install, with their sizes
    folder: Option<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Contents {
    entries: usize,
    bytes: u64,
    folders: Vec<Folder>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<File>,
}

#[derive(Debug, Serialize)]
struct Folder {
    name: Name,
    entries: usize,
    bytes: u64,
}

#[derive(Debug, Serialize)]
struct File {
    path: Name,
    bytes: u64,
}

/// Whether a file is in the pack, or would be in the Steam edition's.
pub(super) fn is_in_archive(install: &Install, path: &AssetPath) -> bool {
    install
        .pack()
        .is_some_and(|pack| pack.entry(path).is_some())
        || pack::FOLDERS.iter().any(|folder| path.is_in(folder))
}

pub(super) fn archive(install: &Install) -> impl Iterator<Item = &AssetPath> {
    install.files().filter(|path| is_in_archive(install, path))
}

/// A line for each entry of the pack that a later one with the same name hides.
pub(super) fn repeated_entries(install: &Install) -> Vec<String> {
    let Some(pack) = install.pack() else {
        return Vec::new();
    };
    let entries = pack.entries().iter();
    entries
        .filter(|&entry| pack.entry(&entry.path) != Some(entry))
        .map(|entry| {
            format!(
                "{}: the pack has this name again; only the last file counts",
                entry.path
            )
        })
        .collect()
}

impl Args {
    pub(super) fn run(&self, install: &Install) -> anyhow::Result<Contents> {
        let paths: Vec<_> = match &self.folder {
            Some(folder) => install.list(folder).collect(),
            None => archive(install).collect(),
        };
        if let Some(folder) = &self.folder {
            ensure!(
                !paths.is_empty(),
                "the install has no folder `{folder}`. `pack` alone lists the folders"
            );
        }
        let mut folders = BTreeMap::new();
        let mut files = Vec::new();
        for path in &paths {
            let name = path.top_folder().unwrap_or(".");
            let bytes = install.size(path.as_str())?;
            let empty = || Folder {
                name: name.into(),
                entries: 0,
                bytes: 0,
            };
            let folder = folders
                .entry(name.to_ascii_lowercase())
                .or_insert_with(empty);
            folder.entries += 1;
            folder.bytes += bytes;
            if self.folder.is_some() {
                files.push(File {
                    path: path.as_str().into(),
                    bytes,
                });
            }
        }
        let bytes = folders.values().map(|folder| folder.bytes).sum();
        Ok(Contents {
            entries: paths.len(),
            bytes,
            folders: folders.into_values().collect(),
            files,
        })
    }
}

impl Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} entries, {} bytes", self.entries, self.bytes)?;
        if self.files.is_empty() {
            for Folder {
                name,
                entries,
                bytes,
            } in &self.folders
            {
                writeln!(f, "  {name:<14}{entries:>6} entries{bytes:>12} bytes")?;
            }
        }
        for file in &self.files {
            writeln!(f, "{:>11}  {}", file.bytes, file.path)?;
        }
        Ok(())
    }
}

impl Report for Contents {}
