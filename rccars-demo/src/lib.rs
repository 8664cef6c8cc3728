//! Original content for the rccars engine, generated in code and written in the formats of RC Cars.
//!
//! The content is an [`Install`] like any other, so it loads through the same readers as the retail
//! game. A file is generated when it is first read.

mod cars;
mod cast;
mod content;
mod effects;

mod interface;
mod kit;
mod opponents;
mod places;
mod proving_ground;
mod retail_sized;
mod scenery;
mod settings;
mod sound;
mod starter;
mod textures;
mod things;
mod track;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rccars_formats::{Install, Result};

use rccars_build::generate::{self, Registry};

pub use generate::{Activity, Generation, Progress};

pub use starter::starter_mod;

/// A hash of the code that generates the content.
const CONTENT_VERSION: &str = env!("CONTENT_VERSION");

/// The game folder that stands for the built-in content.
pub const DEMO_FOLDER: &str = "demo";
/// Names the install that [`test_install`] opens in place of the built-in content.
pub const GAME_DIR_VARIABLE: &str = "RCCARS_GAME_DIR";

/// Whether `folder` is the word [`DEMO_FOLDER`] and no install of that name exists.
fn names_demo(folder: &Path) -> bool {
    folder == Path::new(DEMO_FOLDER) && !Install::is_game_folder(folder)
}

/// Opens the game folder that a user named, with `mods` laid over it in order.
///
/// # Errors
/// If `folder` is neither an install nor [`DEMO_FOLDER`], or a mod cannot be listed.
pub fn open_game(folder: &Path, mods: &[PathBuf], generation: &Generation) -> Result<Install> {
    let game = if names_demo(folder) {
        install_with(generation)
    } else {
        Install::open(folder)?
    };
    rccars_build::with_mods(game, mods, generation)
}

/// The built-in content, keeping nothing on disk.
pub fn install() -> Install {
    install_with(&Generation::default())
}

/// The built-in content, cached and watched as `generation` says.
pub fn install_with(generation: &Generation) -> Install {
    content::demo().into_install(generation, CONTENT_VERSION)
}

/// An install whose only track, `beach_1`, is a small yard that never changes. It is for pinned
/// hashes and reference pictures.
pub fn proving_ground() -> Install {
    content::proving_ground().into_install(&Generation::default(), CONTENT_VERSION)
}

/// An install for benchmarks, with 1,300 textures and one track, `beach_1`, as large as the retail
/// game's largest: over 51,000 triangles in 606 meshes, and a grid of 254 x 11 x 309 cells. It has a
/// sea, props, characters and traffic.
///
/// `scale` (1 to 64) multiplies the track's area, triangles, meshes and cells; the lap stays the same.
pub fn retail_sized(scale: usize) -> Install {
    retail_sized::with_retail_textures(
        content::retail_sized(scale).into_install(&Generation::default(), CONTENT_VERSION),
    )
}

/// The install for tests that need a whole game: the one in [`GAME_DIR_VARIABLE`], or else the
/// built-in content, shared by the process and cached beside the test program.
///
/// # Panics
/// If the variable names a folder that cannot be opened.
pub fn test_install() -> Install {
    static INSTALL: OnceLock<Install> = OnceLock::new();
    let open = || {
        let folder = std::env::var_os(GAME_DIR_VARIABLE).filter(|folder| !folder.is_empty());
        let folder = folder.map_or_else(|| DEMO_FOLDER.into(), PathBuf::from);
        open_game(&folder, &[], &Generation::cached_beside_program())
            .unwrap_or_else(|error| panic!("{GAME_DIR_VARIABLE}: {error}"))
    };
    INSTALL.get_or_init(open).clone()
}
