//! Files that are made when first read: the list of recipes, running them, and keeping the results.

mod cache;
mod progress;
mod registry;
mod source;

use std::path::PathBuf;

pub use progress::{Activity, Progress};
pub use registry::{Registry, texture_path};
pub use source::Job;

/// Names the cache folder in place of the user's own. Set but empty, it turns the cache off.
const CACHE_VARIABLE: &str = "RCCARS_CACHE_DIR";

/// How the built-in content and mods are compiled: where it is kept, and who hears of the progress.
///
/// The default keeps nothing on disk.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    cache_folder: Option<PathBuf>,
    progress: Progress,
    is_draft: bool,
}

impl Generation {
    /// Keeps slow files under `folder`, which may be absent, unwritable, damaged or in use by
    /// other processes.
    pub fn cached_in(folder: impl Into<PathBuf>) -> Self {
        Self {
            cache_folder: Some(folder.into()),
            ..Self::default()
        }
    }

    /// Keeps slow files in `RCCARS_CACHE_DIR`, or else in the user's cache folder.
    pub fn cached_for_user() -> Self {
        let cache_folder = match std::env::var_os(CACHE_VARIABLE) {
            Some(folder) => (!folder.is_empty()).then(|| folder.into()),
            None => directories::ProjectDirs::from("", "", "rccars")
                .map(|folders| folders.cache_dir().to_owned()),
        };
        Self {
            cache_folder,
            ..Self::default()
        }
    }

    /// For tests: the build folder is theirs to write in, and the user's cache is not.
    pub fn cached_beside_program() -> Self {
        let program = std::env::current_exe().ok();
        let cache_folder = program.map(|program| program.with_file_name("rccars-cache"));
        Self {
            cache_folder,
            ..Self::default()
        }
    }

    /// The same, but added tracks get no shadows, which makes them several times quicker to compile.
    /// Their course is that of the finished track.
    #[must_use]
    pub fn draft(&self) -> Self {
        Self {
            is_draft: true,
            ..self.clone()
        }
    }

    /// The same, but no [draft](Self::draft).
    pub(crate) fn finished(&self) -> Self {
        Self {
            is_draft: false,
            ..self.clone()
        }
    }

    /// A handle that another thread can watch while files are being generated.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }
}
