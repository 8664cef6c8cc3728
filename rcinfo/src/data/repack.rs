//! `repack`: a folder as a pack.

use std::path::PathBuf;

use anyhow::ensure;
use rccars_formats::{Install, MemorySource, Warnings, pack};

use super::files;
use crate::output::{Output, Written, not_misnamed};

/// Write a folder as a pack
///
/// Of an install, only the folders that the Steam edition packs are taken: the game expects the
/// other files loose. Of any other folder, every file is.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo unpack loose\n  rcinfo demo repack loose RCCars.pack"
)]
pub(crate) struct Args {
    /// The folder to pack
    dir: PathBuf,
    /// The pack to write
    #[arg(value_name = "OUT.pack", value_parser = not_misnamed("pack"))]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(&self, warnings: &mut Warnings) -> anyhow::Result<Written> {
        let is_install = Install::is_game_folder(&self.dir);
        let source = if is_install {
            Install::open(&self.dir)?
        } else {
            Install::from_source(MemorySource::new()).with_mod(&self.dir)?
        };
        files::ensure_listed(&source)?;
        for error in source.listing_errors() {
            warnings.warn(error);
        }
        let mut paths: Vec<_> = if is_install {
            super::pack::archive(&source).collect()
        } else {
            source.files().collect()
        };
        // An earlier run may have left the pack in the folder.
        if let Ok(out) = self.out.canonicalize() {
            paths.retain(|path| path.below(&self.dir).canonicalize().ok().as_ref() != Some(&out));
        }
        ensure!(
            !paths.is_empty(),
            "{} has no files to pack",
            self.dir.display()
        );
        let sized = paths
            .into_iter()
            .map(|path| Ok((path.clone(), source.size(path.as_str())?)));
        let sized = sized.collect::<anyhow::Result<Vec<_>>>()?;

        let progress = files::progress_bar("Packing", sized.len());
        self.output
            .save_with(&self.out, format!("{} files", sized.len()), |out| {
                pack::write(out, &sized, |path| {
                    progress.inc(1);
                    source.read(path.as_str())
                })
            })
    }
}
