//! A file browser, for machines with no picker or no mouse.

use std::path::{Path, PathBuf};

use rccars_formats::Install;
use rccars_fx::tr;

use super::Screen;
use crate::files::file_name;
use crate::locate::{entries_in, subfolders};
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::paging::page_of;
use crate::mods::{is_mod_file, is_mod_folder};
use crate::state::State;

/// How many paths fit on a page.
const PATHS_ON_A_PAGE: usize = 6;
const LONGEST_PATH: usize = 40;

/// An item that opens the browser `screen`. It starts in the folder above the game, or in the home
/// folder when looking for a mod.
pub(super) fn link(state: &State, screen: Screen) -> Item {
    let link = Item::button(tr!(state, "Browse here"), move |state| {
        let game = state
            .content
            .install
            .folder()
            .filter(|_| screen == Screen::Browse);
        let start = game.and_then(Path::parent).map(Path::to_owned);
        enter(state, start.or_else(std::env::home_dir).unwrap_or_default());
        Outcome::Open(screen.clone())
    });
    link.with_hint(tr!(
        state,
        "Go through your folders with the keys or a gamepad"
    ))
}

pub(super) fn for_game(state: &State) -> Page {
    let play = |folder: &Path| {
        let request = Request::ChangeGame(folder.to_owned());
        Install::is_game_folder(folder)
            .then(|| Item::request(name(state, folder), request).with_value(tr!(state, "Play")))
    };
    let advice = tr!(state, "A folder that holds RC Cars is marked \"Play\".");
    page(
        state,
        tr!(state, "Game folder"),
        advice,
        folders_in(&state.choices.browsed.0),
        play,
    )
}

pub(super) fn for_mod(state: &State) -> Page {
    let here = &state.choices.browsed.0;
    let install = |label: &str, path: &Path| {
        Item::request(label, Request::InstallMod(path.to_owned())).with_value(tr!(state, "Install"))
    };
    let paths = [entries_in(here, is_mod_file), folders_in(here)].concat();
    let advice = tr!(state, "Archives and glTF models are marked \"Install\".");
    let mut page = page(state, tr!(state, "Add a mod"), advice, paths, |path| {
        is_mod_file(path).then(|| install(&name(state, path), path))
    });
    if is_mod_folder(here) && !Install::is_game_folder(here) {
        page.items.insert(
            page.items.len() - 1,
            install(tr!(state, "This folder"), here),
        );
    }
    page
}

/// A page of `paths`. `choice` makes the item for a path that can be chosen; any other path is a
/// folder to enter.
fn page(
    state: &State,
    title: &str,
    advice: &str,
    paths: Vec<PathBuf>,
    choice: impl Fn(&Path) -> Option<Item>,
) -> Page {
    let (here, page) = &state.choices.browsed;
    let (paths, turn) = page_of(state, paths, PATHS_ON_A_PAGE, *page, |state, page| {
        state.choices.browsed.1 = page
    });
    let up = Item::button(tr!(state, "Up one level"), |state| {
        let above = state.choices.browsed.0.parent().unwrap_or(Path::new(""));
        enter(state, above.to_owned());
        Outcome::Stay
    });
    let shown = paths.into_iter().map(|path| {
        choice(&path).unwrap_or_else(|| {
            Item::button(name(state, &path), move |state| {
                enter(state, path.clone());
                Outcome::Stay
            })
        })
    });
    let items = [up].into_iter().chain(turn).chain(shown);
    let panel = Panel::Text {
        heading: name(state, here),
        body: format!("{}\n\n{advice}", shortened(here)),
    };
    Page::new(title, panel, items.chain([Item::back(state)]))
}

fn enter(state: &mut State, folder: PathBuf) {
    state.choices.browsed = (folder, 0);
}

/// The empty path stands for what is above the roots: on Windows, the list of drives.
fn folders_in(folder: &Path) -> Vec<PathBuf> {
    if folder != Path::new("") {
        return subfolders(folder);
    }
    if !cfg!(windows) {
        return vec!["/".into()];
    }
    let drives = ('C'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
    drives.filter(|drive| drive.is_dir()).collect()
}

pub(super) fn name(state: &State, folder: &Path) -> String {
    if folder == Path::new("") {
        tr!(state, "This computer").into()
    } else {
        file_name(folder)
    }
}

/// A path, with its start cut off if it is too long for a line.
pub(super) fn shortened(path: &Path) -> String {
    let text = path.display().to_string();
    match text.char_indices().nth_back(LONGEST_PATH) {
        Some((cut, _)) => format!("...{}", &text[cut..]),
        None => text,
    }
}
