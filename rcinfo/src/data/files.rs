//! The files that commands read.

use std::path::Path;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rccars_formats::{ErrorKind, Install, Warnings, is_disk_path, read_at_most};

/// The largest named file that is read, in bytes. A texture of 8192 x 8192 with all levels fits.
pub(crate) const MAX_INPUT_BYTES: u64 = 384 << 20;
/// The same for a pack. The Steam edition's has 470 MiB.
pub(super) const MAX_PACK_BYTES: u64 = 1 << 30;

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The content of the file `name`, if there is one and it has at most `limit` bytes.
///
/// A path that is plainly on the disk is read from there alone. Any other is sought in the
/// install, in the current folder and in the game folder, in this order.
pub(crate) fn read_input(
    install: &Install,
    name: &Path,
    limit: u64,
    warnings: &mut Warnings,
) -> anyhow::Result<Option<Vec<u8>>> {
    if is_disk_path(name) {
        return Ok(Some(read_at_most(name, limit)?));
    }
    let text = name.to_string_lossy();
    if install.contains(&text) {
        let size = install.size(&text)?;
        ensure!(
            size <= limit,
            "{text}: {size} bytes, over the limit of {} MiB",
            limit >> 20
        );
        let content = install.read(&text)?;
        warn_of_local_copy(name, &content, warnings);
        return Ok(Some(content));
    }
    // The pack lies in the game folder without being one of the install's files.
    let beside = install.folder().map(|game| game.join(name));
    for path in [Some(name), beside.as_deref()].into_iter().flatten() {
        // A file that cannot be examined is read all the same, for the cause of the failure.
        if path.is_file() || path.try_exists().is_err() {
            return Ok(Some(read_at_most(path, limit)?));
        }
    }
    Ok(None)
}

/// Warns if `name` was read from the install while the current folder has a different file of that
/// name.
fn warn_of_local_copy(name: &Path, content: &[u8], warnings: &mut Warnings) {
    if name.is_file() && !read_at_most(name, content.len() as u64).is_ok_and(|own| own == content) {
        let name = name.display();
        warnings.warn(format_args!(
            "{name} is read from the install; for the file in this folder, write ./{name}"
        ));
    }
}

/// Fails if the install has a folder that cannot be read, so that no copy of it can be whole.
pub(super) fn ensure_listed(install: &Install) -> anyhow::Result<()> {
    let mut errors = install.listing_errors().iter();
    match errors.find(|error| error.kind() == ErrorKind::Io) {
        Some(error) => anyhow::bail!("{error}. Nothing was written"),
        None => Ok(()),
    }
}

/// The error for a name that is not in the install. It suggests the paths that end in that name.
pub(super) fn absent(install: &Install, name: &str) -> anyhow::Error {
    const MOST_HINTS: usize = 4;
    let wanted = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let similar = install.files().filter(|path| {
        path.file_name().eq_ignore_ascii_case(wanted) || path.stem().eq_ignore_ascii_case(wanted)
    });
    let hints: Vec<_> = similar.take(MOST_HINTS).map(|path| path.as_str()).collect();
    if hints.is_empty() {
        anyhow::anyhow!("the install has no `{name}`. `pack <folder>` lists its files")
    } else {
        anyhow::anyhow!("the install has no `{name}`. It has {}", hints.join(", "))
    }
}

/// A bar on standard error that counts files. It shows only on a terminal, and clears itself.
pub(super) fn progress_bar(action: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} files");
    ProgressBar::new(files as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(action)
        .with_finish(ProgressFinish::AndClear)
}
