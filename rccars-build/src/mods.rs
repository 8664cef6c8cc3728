//! Opening an install with mods.

use std::path::PathBuf;

use rccars_formats::{Install, Result};

/// `install` with the folders `mods` laid over it in order, so that a later mod's file wins.
///
/// # Errors
/// If a mod's folder cannot be listed.
pub fn with_mods(install: Install, mods: &[PathBuf]) -> Result<Install> {
    mods.iter().try_fold(install, Install::with_mod)
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::*;

    #[test]
    fn the_last_mod_wins_and_an_absent_one_is_an_error() {
        let root = tempfile::tempdir().unwrap();
        let mods = ["first", "second"].map(|name| {
            let folder = root.path().join(name);
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(folder.join("Autoexec.gm"), name).unwrap();
            folder
        });
        let game = Install::from_source(MemorySource::new().with("Autoexec.gm", "game").unwrap());
        let modded = with_mods(game.clone(), &mods).unwrap();
        assert_eq!(modded.read("Autoexec.gm").unwrap(), b"second");
        assert!(with_mods(game, &[root.path().join("absent")]).is_err());
    }
}
