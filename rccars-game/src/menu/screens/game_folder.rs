//! Choosing between the copies of RC Cars on this machine and the built-in game.

use std::path::{Path, PathBuf};

use rccars_demo::DEMO_FOLDER;
use rccars_formats::Install;

use super::Screen;
use crate::locate::{Search, subfolders};
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::state::State;

/// What fits on the page.
const MOST_COPIES: usize = 5;
const MOST_PLACES: usize = 4;
const FOLDERS_ON_A_PAGE: usize = 6;
const LONGEST_PATH: usize = 40;

pub(super) fn link() -> Item {
    let link = Item::button("Game folder", |state| {
        state.plans.search = Search::run(&state.options.game_folder);
        Outcome::Open(Screen::GameFolder)
    });
    link.hinting("Play your copy of RC Cars, or the built-in game")
}

pub(super) fn game_folder(state: &State) -> Page {
    let search = &state.plans.search;
    let playing = state.content.install.folder();
    let play = |label: &str, folder: &Path, is_playing: bool| {
        Item::request(label, Request::ChangeGame(folder.to_owned())).showing(if is_playing {
            "Playing"
        } else {
            ""
        })
    };
    let copies = search.found.iter().take(MOST_COPIES).map(|folder| {
        play(&name(folder), folder, playing == Some(folder)).hinting(folder.display())
    });
    let browse = Item::button("Browse here", |state| {
        let start = state
            .content
            .install
            .folder()
            .and_then(Path::parent)
            .map(Path::to_owned);
        enter(state, start.or_else(std::env::home_dir).unwrap_or_default());
        Outcome::Open(Screen::Browse)
    });
    let others = [
        play(
            "The built-in game",
            Path::new(DEMO_FOLDER),
            playing.is_none(),
        ),
        Item::request("Choose a folder", Request::PickGameFolder)
            .hinting("Opens your desktop's folder picker"),
        browse.hinting("Go through your folders with the keys or a gamepad"),
        Item::back(state),
    ];

    let mut body = playing.map_or("The built-in game".into(), shortened);
    if search.trouble.is_some() {
        body += &format!(
            "\n\nNot found in the chosen folder:\n{}",
            shortened(&state.options.game_folder)
        );
    }
    body += "\n\nLooked for RC Cars in:";
    for place in search.tried.iter().take(MOST_PLACES) {
        body += &format!("\n{}", shortened(place));
    }
    if search.tried.len() > MOST_PLACES {
        body += &format!("\nand {} more", search.tried.len() - MOST_PLACES);
    }
    let heading = "Now playing".into();
    Page::new(
        "Game folder",
        Panel::Text { heading, body },
        copies.chain(others),
    )
}

pub(super) fn browse(state: &State) -> Page {
    let (here, page) = &state.plans.browsed;
    let folders = folders_in(here);
    let pages = folders.len().div_ceil(FOLDERS_ON_A_PAGE).max(1);
    let up = Item::button("Up one level", |state| {
        enter(
            state,
            state
                .plans
                .browsed
                .0
                .parent()
                .unwrap_or(Path::new(""))
                .to_owned(),
        );
        Outcome::Stay
    });
    let turn = Item::choice(
        "Page",
        *page,
        0..pages,
        |page| format!("{} of {pages}", page + 1),
        |state, page| state.plans.browsed.1 = page,
    );
    let shown = folders
        .into_iter()
        .skip(page * FOLDERS_ON_A_PAGE)
        .take(FOLDERS_ON_A_PAGE);
    let folders = shown.map(|folder| {
        if Install::is_game_folder(&folder) {
            return Item::request(name(&folder), Request::ChangeGame(folder)).showing("Play");
        }
        Item::button(name(&folder), move |state| {
            enter(state, folder.clone());
            Outcome::Stay
        })
    });
    let items = [up]
        .into_iter()
        .chain((pages > 1).then_some(turn))
        .chain(folders);
    let panel = Panel::Text {
        heading: name(here),
        body: format!(
            "{}\n\nA folder that holds RC Cars is marked \"Play\".",
            shortened(here)
        ),
    };
    Page::new("Game folder", panel, items.chain([Item::back(state)]))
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

fn name(folder: &Path) -> String {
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
fn shortened(path: &Path) -> String {
    let text = path.display().to_string();
    match text.char_indices().nth_back(LONGEST_PATH) {
        Some((cut, _)) => format!("...{}", &text[cut..]),
        None => text,
    }
}
