//! Choosing between the copies of RC Cars on this machine and the built-in game.

use std::path::Path;

use rccars_demo::DEMO_FOLDER;
use rccars_fx::tr;

use super::Screen;
use super::browse::{self, name, shortened};
use crate::locate::Search;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::state::State;

/// How many installs and how many searched places fit on the page.
const MAX_COPIES: usize = 5;
const MAX_PLACES: usize = 4;

pub(super) fn link(state: &State) -> Item {
    let link = Item::button(tr!(state, "Game folder"), |state| {
        state.choices.search = Search::run(&state.options.game_folder);
        Outcome::Open(Screen::GameFolder)
    });
    link.with_hint(tr!(
        state,
        "Play your copy of RC Cars, or the built-in game"
    ))
}

pub(super) fn game_folder(state: &State) -> Page {
    let search = &state.choices.search;
    let playing = state.content.install.folder();
    let play = |label: &str, folder: &Path, is_playing: bool| {
        Item::request(label, Request::ChangeGame(folder.to_owned())).with_value(if is_playing {
            tr!(state, "Playing")
        } else {
            ""
        })
    };
    let copies = search.found.iter().take(MAX_COPIES).map(|folder| {
        play(&name(state, folder), folder, playing == Some(folder)).with_hint(folder.display())
    });
    let others = [
        play(
            tr!(state, "The built-in game"),
            Path::new(DEMO_FOLDER),
            playing.is_none(),
        ),
        Item::request(tr!(state, "Choose a folder"), Request::PickGameFolder)
            .with_hint(tr!(state, "Opens your desktop's folder picker")),
        browse::link(state, Screen::Browse),
        Item::back(state),
    ];

    let mut body = playing.map_or(tr!(state, "The built-in game").into(), shortened);
    if search.chosen_folder_error.is_some() {
        body += &format!(
            "\n\n{}\n{}",
            tr!(state, "Not found in the chosen folder:"),
            shortened(&state.options.game_folder)
        );
    }
    body += &format!("\n\n{}", tr!(state, "Looked for RC Cars in:"));
    for place in search.tried.iter().take(MAX_PLACES) {
        body += &format!("\n{}", shortened(place));
    }
    if search.tried.len() > MAX_PLACES {
        body += &format!(
            "\n{}",
            tr!(
                state,
                "and {count} more",
                count = search.tried.len() - MAX_PLACES
            )
        );
    }
    let heading = tr!(state, "Now playing").into();
    Page::new(
        tr!(state, "Game folder"),
        Panel::Text { heading, body },
        copies.chain(others),
    )
}
