//! `zip`: a mod as one file, once it has passed its check.

use std::fmt::{self, Display};
use std::path::PathBuf;

use rccars_build::Mod;
use serde::Serialize;

use super::check::Check;
use crate::context::Context;
use crate::output::{Output, Written, named_as};
use crate::report::{Report, Status};

/// Check a mod, and zip it for sharing if nothing fails
///
/// Decodes the mod's files and races its tracks and cars, as `check` does. The zip leaves out hidden files,
/// .blend files and other zips. A lone .glb or .gltf is zipped with the files beside it that it uses.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo zip my-mod my-mod.zip\n  rcinfo demo zip attic.glb attic.zip"
)]
pub(crate) struct Args {
    /// A folder, a .glb or a .gltf
    #[arg(value_name = "MOD")]
    source: PathBuf,
    /// The .zip to write
    #[arg(value_parser = named_as(&["zip"]))]
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(Debug, Serialize)]
pub(super) struct Zipped {
    check: Check,
    /// `None` if the check failed.
    zip: Option<Written>,
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> anyhow::Result<Zipped> {
        // The game knows a zip by its extension.
        let out = self.out.with_extension("zip");
        self.output.check_place(&out)?;
        let source = Mod::open(&self.source)?;
        let count = source.shared_files().count();
        anyhow::ensure!(count > 0, "{} has no files", self.source.display());
        let install = source.lay_over(context.install.clone(), &context.generation)?;
        let check = Check::of_mod(&install, &source);
        let save = || {
            self.output
                .save_with(&out, format!("{count} files"), |out| source.write_zip(out))
        };
        let zip = (check.status() == Status::Success).then(save).transpose()?;
        Ok(Zipped { check, zip })
    }
}

impl Display for Zipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.check.write_findings(f)?;
        match &self.zip {
            Some(zip) => write!(f, "\n{zip}"),
            None => write!(f, "\nNo zip was written. Put the failures right first."),
        }
    }
}

impl Report for Zipped {
    fn status(&self) -> Status {
        self.check.status()
    }
}
