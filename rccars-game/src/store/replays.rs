//! Saving and listing replays. An unfinished race never overwrites a finished one, and nothing
//! overwrites a kept one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use rccars_formats::{ErrorKind, install_containing, read_at_most};
use rccars_fx::phrase;
use rccars_sim::replay::Replay;
use rccars_sim::{FileError, Ghost};

use super::Saver;
use crate::files::{children, has_extension};

/// What becomes of a finished race when another finished one is saved in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Earlier {
    Replace,
    /// It moves to `NAME-1`, `NAME-2` and so on.
    Keep,
}

/// Fails unless a replay could be saved at `path` without harm.
pub(crate) fn check_target(path: &Path) -> Result<()> {
    if let Some(game) = install_containing(path) {
        bail!(
            "{} belongs to the install in {}. Name a file in another folder",
            path.display(),
            game.display()
        );
    }
    match read_at_most(path, Replay::MAX_BYTES) {
        Ok(old) if old.is_empty() => {}
        Ok(old) => {
            if let Err(error @ FileError::WrongKind { .. }) = Replay::from_bytes(&old) {
                bail!("{} exists, and {error}", path.display());
            }
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error.into()),
    }
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().unwrap_or(&absolute);
    fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("{} cannot be written", path.display()))?;
    Ok(())
}

/// Queues `replay` for `path`. If it is unfinished and that file is not, it goes to
/// `NAME-unfinished` instead.
pub(crate) fn save(replay: Replay, path: PathBuf, earlier: Earlier, saver: &Saver) {
    let unfinished = sibling(&path, "unfinished");
    // A write replaces a failed one with the same key in the queue. An unfinished race must not
    // replace a finished one there either.
    let place = if replay.is_finished() {
        &path
    } else {
        &unfinished
    };
    saver.queue(place.clone(), move |notices| {
        let old = read_at_most(&path, Replay::MAX_BYTES).unwrap_or_default();
        // A file that cannot be understood may hold a finished race too.
        let holds_result =
            !old.is_empty() && Replay::from_bytes(&old).map_or(true, |old| old.is_finished());
        if holds_result && !replay.is_finished() {
            log::info!("saving the unfinished race as {}", unfinished.display());
            return super::save(&unfinished, &replay.to_bytes());
        }
        if holds_result && earlier == Earlier::Keep {
            let copy = super::keep_copy(&old, |number| sibling(&path, number))?;
            notices.inform(phrase!(
                "The earlier replay is kept as {file}",
                file = copy.display()
            ));
        }
        super::save(&path, &replay.to_bytes())
    });
}

/// The file of the race that was last saved for `path`, finished or not.
pub(crate) fn latest(path: &Path) -> Option<PathBuf> {
    let files = [sibling(path, "unfinished"), path.to_owned()].into_iter();
    let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
    dated.max_by_key(|&(date, _)| date).map(|(_, file)| file)
}

/// The replays and ghosts in `folder`, newest first, with when each was saved.
pub(crate) fn kept(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let replays =
        children(folder).filter(|file| (is_replay(file) || is_ghost(file)) && file.is_file());
    let mut dated: Vec<_> = replays
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)))
        .collect();
    dated.sort_by(|a, b| b.cmp(a));
    dated
}

/// Adds `replay` to those in `folder`, unless it is among them.
pub(crate) fn keep(folder: &Path, replay: &Replay) -> Result<()> {
    let bytes = replay.to_bytes();
    let holds_it = |file: &Path| {
        file.metadata()
            .is_ok_and(|data| data.len() == bytes.len() as u64)
            && fs::read(file).is_ok_and(|held| held == bytes)
    };
    if !kept(folder).iter().any(|(_, file)| holds_it(file)) {
        super::save_new(folder, Replay::EXTENSION, &bytes)?;
    }
    Ok(())
}

pub(crate) fn read(path: &Path) -> Result<Replay> {
    Replay::from_bytes(&read_at_most(path, Replay::MAX_BYTES)?)
        .with_context(|| path.display().to_string())
}

/// Goes by the extension, in any letter case.
pub(crate) fn is_replay(path: &Path) -> bool {
    has_extension(path, &[Replay::EXTENSION])
}

/// Goes by the extension, in any letter case.
pub(crate) fn is_ghost(path: &Path) -> bool {
    has_extension(path, &[Ghost::EXTENSION])
}

/// `race.rcreplay` becomes `race-LABEL.rcreplay`.
fn sibling(path: &Path, label: impl std::fmt::Display) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{label}.{}", Replay::EXTENSION));
    path.with_file_name(name)
}
