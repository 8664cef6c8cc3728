//! Finding the player's copy of the game.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, bail};
use rccars_formats::Install;
use rccars_fx::phrase;
use rccars_fx::ui::Phrase;
use steamlocate::{Library, SteamDir};

use crate::files::{children, file_name};

const STEAM_APP_ID: u32 = 289_460;
/// What the game's folder is usually called in a Steam library.
const STEAM_FOLDERS: [&str; 2] = ["RC Cars", "RCCars"];
/// Only this many entries of a folder are read, so that a huge one cannot stall the menu.
const MAX_ENTRIES: usize = 2000;

/// The outcome of looking for the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    /// The installs, the preferred one first.
    pub(crate) found: Vec<PathBuf>,
    /// Every place that was searched, in order.
    pub(crate) tried: Vec<PathBuf>,
    /// Why the player's chosen folder holds no install, if it does not.
    pub(crate) chosen_folder_error: Option<Phrase>,
}

impl Search {
    /// Tries the working folder, the `chosen` one unless that is empty, the program's, and then
    /// every Steam library.
    pub(crate) fn run(chosen: &Path) -> Self {
        let mut search = Self::default();
        if let Ok(working) = env::current_dir() {
            search.record(
                &working,
                Install::is_game_folder(&working).then(|| working.clone()),
            );
        }
        if chosen != Path::new("") {
            let found = install_near(chosen);
            search.chosen_folder_error = found.as_ref().err().map(crate::words::of_error);
            search.record(chosen, found.ok());
        }
        if let Some(beside) = env::current_exe().ok().as_deref().and_then(Path::parent) {
            search.record(beside, install_around(beside));
        }
        // steamlocate does not know where newer Snap packages keep Steam.
        let snap =
            env::home_dir().map(|home| home.join(".snap/data/steam/common/.local/share/Steam"));
        let snap = snap.and_then(|folder| SteamDir::from_dir(&folder).ok());
        for steam in steamlocate::locate_all().into_iter().flatten().chain(snap) {
            search.try_steam(&steam);
        }
        search
    }

    fn try_steam(&mut self, steam: &SteamDir) {
        let others = steam.library_paths().unwrap_or_default();
        for library in [steam.path().to_owned()].into_iter().chain(others) {
            let listed = Library::from_dir(&library).ok();
            let app = listed.and_then(|library| library.app(STEAM_APP_ID)?.ok());
            let names = app.iter().map(|app| &*app.install_dir).chain(STEAM_FOLDERS);
            let folders = names.flat_map(|name| {
                ["steamapps", "SteamApps"].map(|apps| library.join(apps).join("common").join(name))
            });
            let found = folders
                .filter(|folder| folder.is_dir())
                .find_map(|folder| install_near(&folder).ok());
            self.record(&library, found);
        }
    }

    /// Records that `place` was searched, and the `install` that it led to.
    fn record(&mut self, place: &Path, install: Option<PathBuf>) {
        if !self.tried.iter().any(|tried| tried == place) {
            self.tried.push(place.to_owned());
        }
        if let Some(install) = install
            && !self.found.contains(&install)
        {
            self.found.push(install);
        }
    }
}

/// The install that `path` is, lies in, or holds one level down. A leading `~` is the home folder.
pub(crate) fn install_near(path: &Path) -> Result<PathBuf> {
    let path = match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => std::path::absolute(path)?,
    };
    if let Err(cause) = fs::metadata(&path) {
        bail!(unreadable(&path, &cause));
    }
    if Install::is_game_folder(&path) {
        return Ok(path);
    }
    let mut below = subfolders(&path);
    below.retain(|folder| Install::is_game_folder(folder));
    if let [first, second, ..] = &below[..] {
        bail!(phrase!(
            "{folder} holds several copies of RC Cars. Name one, such as {first} or {second}",
            folder = path.display(),
            first = first.display(),
            second = second.display()
        ));
    }
    let Some(install) = below.pop().or_else(|| install_around(&path)) else {
        bail!(match fs::read_dir(&path) {
            Err(cause) if path.is_dir() => unreadable(&path, &cause),
            _ => phrase!(
                "{folder} is not an RC Cars install: the game is not in it, above it or one level down",
                folder = path.display()
            ),
        });
    };
    Ok(install)
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Phrase {
    phrase!(
        "{folder} is not an RC Cars install: {cause}",
        folder = path.display(),
        cause = cause
    )
}

/// The install that `path` is, or lies up to two levels deep in.
fn install_around(path: &Path) -> Option<PathBuf> {
    let mut folders = path.ancestors().take(3);
    folders
        .find(|folder| Install::is_game_folder(folder))
        .map(Path::to_owned)
}

/// The folders in `folder`, sorted by name with the hidden ones last.
pub(crate) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    entries_in(folder, Path::is_dir)
}

/// The files and folders in `folder` that are wanted, sorted by name with the hidden ones last.
pub(crate) fn entries_in(folder: &Path, is_wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut paths: Vec<_> = children(folder)
        .take(MAX_ENTRIES)
        .filter(|path| is_wanted(path))
        .collect();
    paths.sort_by_cached_key(|path| {
        let name = file_name(path);
        (name.starts_with('.'), name.to_lowercase())
    });
    paths
}

/// The language that the original game is set to.
#[cfg(windows)]
pub(crate) fn original_language() -> Option<String> {
    let settings = winreg::HKCU.open_subkey(r"SOFTWARE\CREAT Studio\SmashCars");
    settings.and_then(|key| key.get_value("Language")).ok()
}

/// The original keeps its language in the registry, which only Windows has.
#[cfg(not(windows))]
pub(crate) fn original_language() -> Option<String> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::folder_with;

    #[test]
    fn the_game_is_found_in_any_steam_library_by_its_app_id_or_its_usual_name() {
        let manifest = br#""AppState" { "appid" "289460" "installdir" "Smash" }"#;
        for game in [
            "steamapps/common/RC Cars",
            "SteamApps/common/RCCars",
            "steamapps/common/Smash/RCCars",
        ] {
            let root = folder_with(&[
                (&format!("Игры/{game}/rccarsdb/STONE.SB"), b""),
                ("Игры/steamapps/appmanifest_289460.acf", manifest),
            ]);
            let library = root.path().join("Игры");
            let path = library.display().to_string().replace('\\', "/");
            let libraries = format!(r#""libraryfolders" {{ "0" {{ "path" "{path}" }} }}"#);
            let steam = folder_with(&[("steamapps/libraryfolders.vdf", libraries.as_bytes())]);

            let mut search = Search::default();
            search.try_steam(&SteamDir::from_dir(steam.path()).unwrap());
            let found: Vec<_> = search
                .found
                .iter()
                .map(|game| game.canonicalize().unwrap())
                .collect();
            assert_eq!(found, [library.join(game).canonicalize().unwrap()]);
            assert_eq!(search.tried, [steam.path(), &library]);
        }
    }

    #[test]
    fn a_path_that_is_one_level_off_finds_the_install() {
        let root = folder_with(&[
            ("Games/RC Cars/RCCarsDB/stone.sb", b""),
            ("Games/RC Cars/RCCars.exe", b""),
        ]);
        for near in [
            "Games",
            "Games/RC Cars/RCCarsDB",
            "Games/RC Cars/RCCars.exe",
        ] {
            let found = install_near(&root.path().join(near)).unwrap();
            assert_eq!(found, root.path().join("Games/RC Cars"));
        }
    }

    #[test]
    fn a_failure_names_the_folder_and_the_cause() {
        let root = folder_with(&[
            ("two/a/RCCarsDB/stone.sb", b""),
            ("two/b/RCCarsDB/stone.sb", b""),
            ("none/notes.txt", b""),
        ]);
        for (name, cause) in [
            ("two", "several copies"),
            ("none", "the game is not in it"),
            ("gone", "os error"),
        ] {
            let path = root.path().join(name);
            let message = install_near(&path).unwrap_err().to_string();
            assert!(
                message.starts_with(&path.display().to_string()),
                "{message}"
            );
            assert!(message.contains(cause), "{message}");
        }
        let message = install_near(Path::new("~/no such game"))
            .unwrap_err()
            .to_string();
        let expanded = env::home_dir().unwrap().join("no such game");
        assert!(
            message.starts_with(&expanded.display().to_string()),
            "{message}"
        );
    }
}
