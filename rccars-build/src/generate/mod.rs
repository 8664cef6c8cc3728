//! Files that are made when first read: the list of recipes, running them, and keeping the results.

mod cache;
mod progress;
mod registry;
mod source;

use std::path::PathBuf;

use rccars_formats::install_containing;

pub use progress::{Activity, Progress};
pub use registry::{Registry, texture_path};
pub use source::Job;

/// Names the cache folder in place of the user's own. Set but empty, it turns the cache off.
const CACHE_VARIABLE: &str = "RCCARS_CACHE_DIR";

/// The options for generating the built-in game and compiling mods: where the results are cached,
/// and where progress is reported.
///
/// The default keeps nothing on disk.
#[derive(Clone, Debug, Default)]
pub struct Generation {
    cache_folder: Option<PathBuf>,
    progress: Progress,
    is_draft: bool,
}

impl Generation {
    /// Keeps generated files under `folder`, which may be absent, unwritable, damaged or in use by
    /// other processes. Nothing is kept if `folder` is inside an install, which is never written to.
    pub fn cached_in(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            cache_folder: install_containing(&folder).is_none().then_some(folder),
            ..Self::default()
        }
    }

    /// Keeps generated files in `RCCARS_CACHE_DIR`, or else in the user's cache folder.
    pub fn cached_for_user() -> Self {
        let folder = match std::env::var_os(CACHE_VARIABLE) {
            Some(folder) => (!folder.is_empty()).then(|| PathBuf::from(folder)),
            None => directories::ProjectDirs::from("", "", "rccars")
                .map(|folders| folders.cache_dir().to_owned()),
        };
        folder.map_or_else(Self::default, Self::cached_in)
    }

    /// Keeps generated files beside the running program. This is for tests, which may write into the
    /// build folder but not into the user's cache.
    pub fn cached_beside_program() -> Self {
        match std::env::current_exe() {
            Ok(program) => Self::cached_in(program.with_file_name("rccars-cache")),
            Err(_) => Self::default(),
        }
    }

    /// The same options, but added tracks get no shadows, which makes them several times quicker to
    /// compile. Their course is that of the finished track.
    #[must_use]
    pub fn draft(&self) -> Self {
        Self {
            is_draft: true,
            ..self.clone()
        }
    }

    /// The same options, but with added tracks fully lit. This undoes [`draft`](Self::draft).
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
