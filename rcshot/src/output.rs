//! Where the picture goes.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use rccars_formats::{install_containing, is_preview, mark_as_preview, write_atomically};

/// Refuses a `path` that is no place for a picture, before any work is done for it.
pub(crate) fn check(path: &Path, force: bool) -> anyhow::Result<()> {
    let shown = path.display();
    if !force && let Some(game) = install_containing(path) {
        bail!(
            "{shown} belongs to the install in {}. Write to another folder, or add --force",
            game.display()
        );
    }
    ensure!(!path.is_dir(), "{shown} is a folder, not a file");
    let holds_work = path.metadata().is_ok_and(|old| old.len() > 0) && !is_preview(path);
    ensure!(
        force || !holds_work,
        "{shown} exists, and rcshot did not make it. Add --force to replace it"
    );
    Ok(())
}

/// Writes the picture whole or not at all, and makes its folders.
pub(crate) fn save(path: &Path, mut png: Vec<u8>) -> anyhow::Result<()> {
    mark_as_preview(&mut png);
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    write_atomically(path, &png).context("the picture was not saved")
}
