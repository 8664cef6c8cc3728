//! Walking through the folders, on a machine with no picker or no mouse.

use std::path::{Path, PathBuf};

use rccars_formats::Install;

use super::Screen;
use crate::locate::{entries_in, subfolders};
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::mods::{is_mod_file, is_mod_folder};
use crate::state::State;

/// What fits on the page.
const PATHS_ON_A_PAGE: usize = 6;
const LONGEST_PATH: usize = 40;

/// Opens `screen` beside the game's folder, or for a mod in the player's own.
pub(super) fn link(screen: Screen) -> Item {
    let link = Item::button("Browse here", move |state| {
        let game = state
            .content
            .install
            .folder()
            .filter(|_| screen == Screen::Browse);
        let start = game.and_then(Path::parent).map(Path::to_owned);
        enter(state, start.or_else(std::env::home_dir).unwrap_or_default());
        Outcome::Open(screen.clone())
    });
    link.hinting("Go through your folders with the keys or a gamepad")
}

pub(super) fn for_game(state: &State) -> Page {
    let play = |folder: &Path| {
        let request = Request::ChangeGame(folder.to_owned());
        Install::is_game_folder(folder)
            .then(|| Item::request(name(folder), request).showing("Play"))
    };
    let advice = "A folder that holds RC Cars is marked \"Play\".";
    page(
        state,
        "Game folder",
        advice,
        folders_in(&state.plans.browsed.0),
        play,
    )
}

pub(super) fn for_mod(state: &State) -> Page {
    let here = &state.plans.browsed.0;
    let install = |label: &str, path: &Path| {
        Item::request(label, Request::InstallMod(path.to_owned())).showing("Install")
    };
    let paths = [entries_in(here, is_mod_file), folders_in(here)].concat();
    let advice = "A zip, a .glb and a .gltf are marked \"Install\".";
    let mut page = page(state, "Add a mod", advice, paths, |path| {
        is_mod_file(path).then(|| install(&name(path), path))
    });
    if is_mod_folder(here) && !Install::is_game_folder(here) {
        page.items
            .insert(page.items.len() - 1, install("This folder", here));
    }
    page
}

/// A page of `paths`. One for which there is no `choice` is a folder to go into.
fn page(
    state: &State,
    title: &str,
    advice: &str,
    paths: Vec<PathBuf>,
    choice: impl Fn(&Path) -> Option<Item>,
) -> Page {
    let (here, page) = &state.plans.browsed;
    let pages = paths.len().div_ceil(PATHS_ON_A_PAGE).max(1);
    let up = Item::button("Up one level", |state| {
        let above = state.plans.browsed.0.parent().unwrap_or(Path::new(""));
        enter(state, above.to_owned());
        Outcome::Stay
    });
    let turn = Item::choice(
        "Page",
        *page,
        0..pages,
        |page| format!("{} of {pages}", page + 1),
        |state, page| state.plans.browsed.1 = page,
    );
    let shown = paths
        .into_iter()
        .skip(page * PATHS_ON_A_PAGE)
        .take(PATHS_ON_A_PAGE)
        .map(|path| {
            choice(&path).unwrap_or_else(|| {
                Item::button(name(&path), move |state| {
                    enter(state, path.clone());
                    Outcome::Stay
                })
            })
        });
    let items = [up]
        .into_iter()
        .chain((pages > 1).then_some(turn))
        .chain(shown);
    let panel = Panel::Text {
        heading: name(here),
        body: format!("{}\n\n{advice}", shortened(here)),
    };
    Page::new(title, panel, items.chain([Item::back(state)]))
}

fn enter(state: &mut State, folder: PathBuf) {
    state.plans.browsed = (folder, 0);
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

pub(super) fn name(folder: &Path) -> String {
    match folder
        .file_name()
        .unwrap_or(folder.as_os_str())
        .to_string_lossy()
    {
        name if name.is_empty() => "This computer".into(),
        name => name.into_owned(),
    }
}

/// A path without the start that does not fit on a line.
pub(super) fn shortened(path: &Path) -> String {
    let text = path.display().to_string();
    match text.char_indices().nth_back(LONGEST_PATH) {
        Some((cut, _)) => format!("...{}", &text[cut..]),
        None => text,
    }
}
