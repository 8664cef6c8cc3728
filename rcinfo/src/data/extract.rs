//! `extract`: one file of the install.

use std::path::{Path, PathBuf};

use rccars_formats::{AssetPath, Install};

use super::files::{self, has_extension};
use crate::output::{Output, Written, names_folder, promised_conversion};
use crate::report::UsageError;

/// Write one file of the install, deciphered
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  rcinfo demo extract Scripts/upgrades.ini upgrades.ini\n  rcinfo demo extract settings/ENGINE1.ini ."
)]
pub(crate) struct Args {
    /// The file's path in the install, in any letter case and with either slash
    name: String,
    /// The file to write, or the folder to write it into
    out: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(&self, install: &Install) -> anyhow::Result<Written> {
        let wanted = AssetPath::new(&self.name)?;
        let path = install.files().find(|&path| *path == wanted);
        let path = path.ok_or_else(|| files::absent(install, &self.name))?;
        let out = self.target(path);
        // A sound that is named `.au` holds a WAV file.
        let is_wav = path.extension() == "au" && has_extension(&out, "wav");
        if let Some(format) = promised_conversion(&out, path.extension())
            && !is_wav
        {
            return Err(UsageError(format!(
                "`extract` copies {path} as it is, and makes no .{format} of it. `csi`, `obj`, `gltf` and `dump` convert files"
            ))
            .into());
        }
        self.output
            .save(&out, path, &super::sound::read_as_named(install, path)?)
    }

    /// Where the file goes. `my-mod/Settings` is the folder for a file of `Settings` even before it
    /// is made.
    fn target(&self, path: &AssetPath) -> PathBuf {
        let relative = path.below(Path::new(""));
        let own_folder = relative.parent().and_then(Path::file_name);
        let is_own_folder = own_folder
            .zip(self.out.file_name())
            .is_some_and(|(own, named)| own.eq_ignore_ascii_case(named));
        if names_folder(&self.out) || (is_own_folder && !self.out.exists()) {
            return self.out.join(relative.file_name().unwrap_or_default());
        }
        self.out.clone()
    }
}
