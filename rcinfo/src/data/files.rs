//! The files that commands read from the disk and write to it.

use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rccars_formats::{Error, Install, write_atomically_with};
use serde::Serialize;

use crate::report::Report;

/// The largest file that is read from the disk, in bytes.
const MAX_INPUT_BYTES: u64 = 1 << 30;

/// The extensions of the files that lie in the game folder itself.
const GAME_EXTENSIONS: [&str; 6] = ["pack", "sb", "gm", "crs", "exe", "dll"];

/// The report of a command that writes one file.
#[derive(Debug, Serialize)]
pub(crate) struct Written {
    file: String,
    bytes: u64,
    content: String,
}

impl Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Wrote {} ({} bytes): {}",
            self.file, self.bytes, self.content
        )
    }
}

impl Report for Written {}

/// Writes `bytes` to `path`, whole or not at all. `content` describes them in the report.
pub(crate) fn save(
    install: &Install,
    path: &Path,
    content: impl Display,
    bytes: &[u8],
) -> anyhow::Result<Written> {
    save_text(install, path, content, |out| out.write_all(bytes))
}

/// Like [`save`], for content that `fill` streams.
pub(crate) fn save_text(
    install: &Install,
    path: &Path,
    content: impl Display,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<Written> {
    save_with(install, path, content, |out| {
        fill(out).map_err(|cause| Error::io(path, &cause))
    })
}

/// Like [`save`], for content whose making can fail.
pub(super) fn save_with(
    install: &Install,
    path: &Path,
    content: impl Display,
    fill: impl FnOnce(&mut dyn Write) -> rccars_formats::Result<()>,
) -> anyhow::Result<Written> {
    if let Some(inside) = within_game(install, path).filter(|_| path.is_file()) {
        let is_games = inside.components().count() > 1
            || GAME_EXTENSIONS
                .iter()
                .any(|known| has_extension(path, known));
        ensure!(
            !is_games,
            "{} belongs to the install and is not replaced. Write to another folder, and use that with --mod",
            path.display()
        );
    }
    write_atomically_with(path, fill)?;
    let bytes = fs::metadata(path)
        .map_err(|cause| Error::io(path, &cause))?
        .len();
    Ok(Written {
        file: path.display().to_string(),
        bytes,
        content: content.to_string(),
    })
}

/// Where `path`, which need not exist, lies in the game folder.
pub(super) fn within_game(install: &Install, path: &Path) -> Option<PathBuf> {
    let game = install.folder()?.canonicalize().ok()?;
    let path = std::path::absolute(path).ok()?;
    let resolved = path.ancestors().find_map(|existing| {
        Some(
            existing
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(existing).ok()?),
        )
    })?;
    resolved.strip_prefix(game).ok().map(Path::to_owned)
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The content of the install's file `name`, else of the file at that path on the disk.
pub(crate) fn read_input(install: &Install, name: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    if let Some(name) = name.to_str().filter(|name| install.contains(name)) {
        return Ok(Some(install.read(name)?));
    }
    // The pack lies in the game folder without being one of the install's files.
    let beside = install.folder().map(|game| game.join(name));
    let Some(path) = [Some(name.to_owned()), beside]
        .into_iter()
        .flatten()
        .find(|path| path.is_file())
    else {
        return Ok(None);
    };
    if path
        .metadata()
        .is_ok_and(|file| file.len() > MAX_INPUT_BYTES)
    {
        bail!("{} is larger than 1 GiB", name.display());
    }
    fs::read(&path)
        .map(Some)
        .with_context(|| format!("cannot read {}", name.display()))
}

/// The error for a name that is not in the install, with the paths that end in that name.
pub(super) fn absent(install: &Install, name: &str) -> anyhow::Error {
    const MOST_HINTS: usize = 4;
    let wanted = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let similar = install.files().filter(|path| {
        path.file_name().eq_ignore_ascii_case(wanted) || path.stem().eq_ignore_ascii_case(wanted)
    });
    let hints: Vec<_> = similar.take(MOST_HINTS).map(|path| path.as_str()).collect();
    match hints.is_empty() {
        true => anyhow::anyhow!("the install has no `{name}`. `pack <folder>` lists its files"),
        false => anyhow::anyhow!("the install has no `{name}`. It has {}", hints.join(", ")),
    }
}

/// A bar on standard error that counts files. It shows only on a terminal, and clears itself.
pub(super) fn progress_bar(action: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} files");
    ProgressBar::new(files as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(action)
        .with_finish(ProgressFinish::AndClear)
}
