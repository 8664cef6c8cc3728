//! Saving replays, never over another file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use rccars_sim::replay::Replay;

use crate::args::Args;
use crate::make_folder;
use crate::output::say;

#[derive(Debug)]
pub(crate) struct Replays {
    record: Option<PathBuf>,
    mismatches: PathBuf,
}

impl Replays {
    /// Without `--record`, only mismatches are saved, and in `server_folder`.
    pub(crate) fn new(args: &Args, server_folder: &Path) -> anyhow::Result<Self> {
        if let Some(folder) = &args.record {
            make_folder(folder, "--record")?;
        }
        Ok(Self {
            record: args.record.clone(),
            mismatches: args.record.as_deref().unwrap_or(server_folder).to_owned(),
        })
    }

    pub(crate) fn record(&self, replay: &Replay) -> anyhow::Result<()> {
        self.record
            .as_ref()
            .map_or(Ok(()), |folder| save(folder, "", replay))
    }

    pub(crate) fn keep_mismatch(&self, replay: &Replay) -> anyhow::Result<()> {
        save(&self.mismatches, "mismatch_", replay)
    }
}

fn save(folder: &Path, prefix: &str, replay: &Replay) -> anyhow::Result<()> {
    // The track's name may be a stranger's.
    let track = replay
        .setup()
        .track
        .replace(|letter: char| !letter.is_alphanumeric(), "_");
    let time = jiff::Zoned::now().strftime("%F_%H-%M-%S");
    let path = save_new(
        folder,
        &format!("{prefix}{time}_{track:.40}"),
        &replay.to_bytes(),
    )
    .with_context(|| format!("cannot save a replay in {}", folder.display()))?;
    say!("replay: {}", path.display());
    Ok(())
}

/// Writes a file whole or not at all, and adds a number to `stem` if that name is taken.
fn save_new(folder: &Path, stem: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    // `create_new` keeps the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".rccars-")
        .make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    let mut name = stem.to_owned();
    let mut number = 1;
    loop {
        let path = folder.join(format!("{name}.{}", Replay::EXTENSION));
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(stuck) if stuck.error.kind() == io::ErrorKind::AlreadyExists => draft = stuck.file,
            Err(stuck) => return Err(stuck.error),
        }
        number += 1;
        name = format!("{stem}_{number}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_taken_gets_a_number() {
        let folder = tempfile::tempdir().unwrap();
        let first = save_new(folder.path(), "race", b"first").unwrap();
        let second = save_new(folder.path(), "race", b"second").unwrap();
        assert!(second.ends_with("race_2.rcreplay"));
        assert_eq!(std::fs::read(first).unwrap(), b"first");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
