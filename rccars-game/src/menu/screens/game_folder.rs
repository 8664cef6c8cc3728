//! Choosing between the copies of RC Cars on this machine and the built-in game.

use std::path::Path;

use rccars_demo::DEMO_FOLDER;

use super::Screen;
use super::browse::{self, name, shortened};
use crate::locate::Search;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::state::State;

/// What fits on the page.
const MOST_COPIES: usize = 5;
const MOST_PLACES: usize = 4;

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
    let others = [
        play(
            "The built-in game",
            Path::new(DEMO_FOLDER),
            playing.is_none(),
        ),
        Item::request("Choose a folder", Request::PickGameFolder)
            .hinting("Opens your desktop's folder picker"),
        browse::link(Screen::Browse),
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
