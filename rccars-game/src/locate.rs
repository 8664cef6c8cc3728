//! Finding the player's copy of the game.

use std::env;
use std::path::{Path, PathBuf};

use rccars_formats::Install;
use steamlocate::SteamDir;

/// What the game's folder is called in a Steam library.
const STEAM_FOLDERS: [&str; 2] = ["RCCars", "RC Cars"];

/// Searches the working folder, the `remembered` one, the program's, then every Steam library.
pub(crate) fn find_install(remembered: Option<&Path>) -> Option<PathBuf> {
    let beside_program = env::current_exe()
        .ok()
        .and_then(|program| Some(program.parent()?.to_owned()));
    let near = [
        env::current_dir().ok(),
        remembered.map(Path::to_owned),
        beside_program,
    ];
    let mut steams = std::iter::once_with(steamlocate::locate_all)
        .flatten()
        .flatten();
    let found = near
        .into_iter()
        .flatten()
        .find(|folder| Install::is_game_folder(folder));
    found.or_else(|| steams.find_map(|steam| in_steam(&steam)))
}

/// The install that something dropped on the window is, or lies in.
pub(crate) fn install_around(dropped: &Path) -> Option<&Path> {
    dropped
        .ancestors()
        .take(3)
        .find(|folder| Install::is_game_folder(folder))
}

fn in_steam(steam: &SteamDir) -> Option<PathBuf> {
    let libraries =
        std::iter::once(steam.path().to_owned()).chain(steam.library_paths().unwrap_or_default());
    let mut folders = libraries
        .flat_map(|library| STEAM_FOLDERS.map(|name| library.join("steamapps/common").join(name)));
    folders.find(|folder| Install::is_game_folder(folder))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_game_is_found_in_a_second_steam_library_and_around_a_dropped_file() {
        let root = tempfile::tempdir().unwrap();
        let (steam, library) = (root.path().join("Steam"), root.path().join("Игры"));
        let game = library.join("steamapps/common/RC Cars");
        fs::create_dir_all(game.join("rccarsdb")).unwrap();
        fs::write(game.join("rccarsdb/STONE.SB"), []).unwrap();
        fs::create_dir_all(steam.join("steamapps")).unwrap();
        let path = library.display().to_string().replace('\\', "/");
        fs::write(
            steam.join("steamapps/libraryfolders.vdf"),
            format!("\"libraryfolders\" {{ \"0\" {{ \"path\" \"{path}\" }} }}"),
        )
        .unwrap();

        assert_eq!(
            in_steam(&SteamDir::from_dir(&steam).unwrap()),
            Some(game.clone())
        );
        assert_eq!(
            install_around(&game.join("RCCars.exe")),
            Some(game.as_path())
        );
        assert_eq!(install_around(&steam), None);
    }
}
