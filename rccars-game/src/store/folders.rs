//! Where the game keeps its files.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use rccars_formats::install_containing;
use rccars_fx::phrase;
use rccars_fx::ui::Phrase;

/// The user's folders. They are made when first written to.
#[derive(Clone, Debug)]
pub(crate) struct Folders {
    config: PathBuf,
    data: PathBuf,
    logs: PathBuf,
    cache: PathBuf,
}

impl Folders {
    /// Puts everything under `root`, or without one in the system's standard places.
    pub(crate) fn new(root: Option<&Path>) -> Self {
        if root.is_none()
            && let Some(standard) = standard_folders()
            && let Some(cache) = system_cache()
        {
            return Self {
                config: standard.config_dir().to_owned(),
                data: standard.data_dir().to_owned(),
                logs: standard
                    .state_dir()
                    .unwrap_or(standard.data_local_dir())
                    .to_owned(),
                cache,
            };
        }
        // Without a home folder, the temporary one is used. The working folder could be the game's.
        let root = root.map_or_else(|| std::env::temp_dir().join("rccars"), Path::to_owned);
        Self {
            config: root.clone(),
            data: root.clone(),
            cache: root.clone(),
            logs: root,
        }
    }

    /// Fails if a folder that the game writes to is inside an install of RC Cars. It must be called
    /// before anything is written, even the log.
    pub(crate) fn check_outside_game(&self) -> Result<(), Phrase> {
        let mut folders = vec![
            self.config.clone(),
            self.data.clone(),
            self.logs.clone(),
            self.cache.clone(),
        ];
        // Any of these may be a link. The mods folder is checked by the installer, because no mod may
        // stop the game from starting.
        folders.extend([
            self.screenshots(),
            self.replays(),
            self.downloads(),
            self.mismatches(),
            self.replaced(),
        ]);
        // Generated tracks are cached there even with `--user-dir`.
        folders.extend(system_cache());
        for folder in folders {
            if let Some(game) = install_containing(&folder) {
                return Err(phrase!(
                    "{folder} is inside the game's folder, {game}, which rccars never writes to. Choose another place with --user-dir, or with RCCARS_CACHE_DIR for the cache.",
                    folder = folder.display(),
                    game = game.display()
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn options(&self) -> PathBuf {
        self.config.join("options.toml")
    }

    pub(crate) fn mod_list(&self) -> PathBuf {
        self.config.join("mods.toml")
    }

    pub(crate) fn mods(&self) -> PathBuf {
        self.data.join("mods")
    }

    /// Where the files are kept that installing a mod has replaced.
    pub(crate) fn replaced(&self) -> PathBuf {
        self.data.join("replaced")
    }

    pub(crate) fn logs(&self) -> &Path {
        &self.logs
    }

    pub(crate) fn screenshots(&self) -> PathBuf {
        self.data.join("screenshots")
    }

    /// Where the replays are that the player has chosen to keep.
    pub(crate) fn replays(&self) -> PathBuf {
        self.data.join("replays")
    }

    /// Where the added tracks and cars of hosts are kept.
    pub(crate) fn downloads(&self) -> PathBuf {
        self.cache.join("downloads")
    }

    /// Where the replays of online races that went out of step are kept.
    pub(crate) fn mismatches(&self) -> PathBuf {
        self.data.join("out-of-step")
    }

    /// The folder above all [`Saves`](super::Saves).
    pub(crate) fn data(&self) -> &Path {
        &self.data
    }
}

/// The folder that `RCCARS_CACHE_DIR` names, or else the system's cache folder for the game.
fn system_cache() -> Option<PathBuf> {
    let named = std::env::var_os("RCCARS_CACHE_DIR").filter(|folder| !folder.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| Some(standard_folders()?.cache_dir().to_owned()))
}

fn standard_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "rccars")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::folder_with;

    #[test]
    fn a_user_folder_may_hold_the_game_but_not_lie_in_it() {
        let home = folder_with(&[
            ("RCCars/RCCarsDB/stone.sb", b""),
            ("RCCars/RCCarsDB/Car.sb", b""),
        ]);
        let check = |root: &str| Folders::new(Some(&home.path().join(root))).check_outside_game();
        for inside in ["RCCars", "RCCars/saves", "other/../RCCars/RCCarsDB/saves"] {
            let message = check(inside).unwrap_err().to_string();
            assert!(message.contains("is inside the game's folder"), "{message}");
        }
        assert_eq!(check(""), Ok(()));
        assert_eq!(check("RCCars saves"), Ok(()));

        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("RCCars", home.path().join("screenshots")).unwrap();
            assert!(check("").unwrap_err().to_string().contains("screenshots"));
        }
    }
}
