//! Choosing, making, renaming and deleting players.

use rccars_formats::player::portrait;
use rccars_fx::tr;
use rccars_sim::career::Profile;

use super::{Screen, confirmation};
use crate::menu::Field;
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::menu::paging;
use crate::state::State;

pub(super) fn players(state: &State) -> Page {
    let kit = &state.content.kit;
    let player = state.players.current();
    let portraits = portrait::list(&state.content.install).map(|path| path.file_name().to_owned());
    let portraits: Vec<_> = portraits.collect();
    // The panel shows the portrait, so the item needs only its number.
    let number = |file: &String| {
        let index = portraits
            .iter()
            .position(|other| other.eq_ignore_ascii_case(file));
        index.map_or("-".into(), |index| {
            paging::place(state, index + 1, portraits.len())
        })
    };
    Page::new(
        kit.text(10021, "Change player"),
        Panel::Player,
        [
            Item::stepper(
                kit.text(41300, "Player"),
                &player.profile.name,
                |state, by| state.players.step(by),
            )
            .with_value_count(state.players.all().len()),
            Item::choice(
                tr!(state, "Portrait"),
                player.portrait.clone(),
                portraits.clone(),
                number,
                |state, file| state.players.current_mut().portrait = file,
            ),
            Item::button(tr!(state, "Rename"), |state| {
                state.choices.name = state.profile().name.clone();
                Outcome::Open(Screen::RenamePlayer)
            }),
            Item::button(kit.text(10023, "New player"), |state| {
                state.choices.name.clear();
                Outcome::Open(Screen::NewPlayer)
            }),
            Item::link(tr!(state, "Delete player"), Screen::RemovePlayer).disabled_by(
                (state.players.all().len() == 1)
                    .then_some(tr!(state, "The only player cannot be deleted")),
            ),
            Item::back(state),
        ],
    )
}

pub(super) fn new_player(state: &State) -> Page {
    let create = Item::button(tr!(state, "Create"), |state| {
        state.players.add(
            state.content.rules.new_profile(state.choices.name.trim()),
            &mut state.notices,
        );
        Outcome::Back
    });
    naming(
        state,
        state.content.kit.text(10023, "New player"),
        create,
        None,
    )
}

pub(super) fn rename_player(state: &State) -> Page {
    let rename = Item::button(tr!(state, "Rename"), |state| {
        let is_renamed = state.players.rename(
            state.choices.name.trim(),
            state.folders.data(),
            &state.saver,
            &mut state.notices,
        );
        if is_renamed {
            Outcome::Back
        } else {
            Outcome::Stay
        }
    });
    let own = state.players.position(&state.profile().name);
    naming(
        state,
        tr!(state, "Rename"),
        rename.with_hint(tr!(state, "The career and the records stay")),
        own,
    )
}

/// The page for entering a name. `accept` is disabled if the name is empty, or belongs to any
/// player but the one at the index `own`.
fn naming(state: &State, title: &str, accept: Item, own: Option<usize>) -> Page {
    let name = &state.choices.name;
    let refusal = match name.trim() {
        "" => Some(tr!(state, "Type a name")),
        name => state
            .players
            .position(name)
            .filter(|&other| Some(other) != own)
            .map(|_| tr!(state, "There is a player of that name")),
    };
    let body = tr!(
        state,
        "Type up to {n} letter. With a gamepad, choose and add them one by one."
            | "Type up to {n} letters. With a gamepad, choose and add them one by one.",
        n = Profile::MAX_NAME_LEN
    );
    Page::new(
        title,
        Panel::text(format!("{name}_"), body),
        [accept.disabled_by(refusal)]
            .into_iter()
            .chain(Field::Name.spelling(state))
            .chain([Item::back(state)]),
    )
}

pub(super) fn remove_player(state: &State) -> Page {
    let body = tr!(
        state,
        "The career and records of {name} will be removed.",
        name = &state.profile().name
    )
    .to_string();
    confirmation(state, tr!(state, "Delete player"), body, |state| {
        state.players.remove(&state.saver)
    })
}
