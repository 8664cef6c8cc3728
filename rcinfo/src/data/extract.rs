//! `extract`: one file of the install.

use std::path::PathBuf;

use rccars_formats::{AssetPath, Install};

use super::files::{self, Written};

/// Write one file of the install, deciphered
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo extract Scripts/upgrades.ini upgrades.ini\n  rcinfo demo extract settings/ENGINE1.ini ."
)]
pub(crate) struct Args {
    /// The file's path in the install, in any letter case and with either slash
    name: String,
    /// The file to write, or an existing folder to write it into
    out: PathBuf,
}

impl Args {
    pub(super) fn run(&self, install: &Install) -> anyhow::Result<Written> {
        let wanted = AssetPath::new(&self.name)?;
        let path = install.files().find(|&path| *path == wanted);
        let path = path.ok_or_else(|| files::absent(install, &self.name))?;
        let out = match self.out.is_dir() {
            true => self.out.join(path.file_name()),
            false => self.out.clone(),
        };
        files::save(install, &out, path, &install.read(path.as_str())?)
    }
}
