//! Choosing, making and removing players.

use rccars_formats::player::portrait;
use rccars_sim::career::Profile;

use super::{Screen, confirmation};
use crate::menu::Field;
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

pub(super) fn players(state: &State) -> Page {
    let (kit, player) = (&state.content.kit, state.players.current());
    let portraits = portrait::list(&state.content.install).map(|path| path.file_name().to_owned());
    let stem = |file: &String| {
        file.rsplit_once('.')
            .map_or(file.clone(), |(stem, _)| stem.into())
    };
    Page::new(
        kit.text(10021, "Change player"),
        Panel::Player,
        [
            Item::stepper(
                kit.text(41300, "Player"),
                &player.profile.name,
                |state, by| state.players.step(by),
            ),
            Item::choice(
                "Portrait",
                player.portrait.clone(),
                portraits,
                stem,
                |state, file| state.players.current_mut().portrait = file,
            ),
            Item::button(kit.text(10023, "New player"), |state| {
                state.plans.name.clear();
                Outcome::Open(Screen::NewPlayer)
            }),
            Item::link(kit.text(10024, "Remove player"), Screen::RemovePlayer).unless(
                (state.players.all().len() == 1).then_some("The only player cannot be removed"),
            ),
            Item::back(state),
        ],
    )
}

pub(super) fn new_player(state: &State) -> Page {
    let name = &state.plans.name;
    let refusal = match name.trim() {
        "" => Some("Type a name"),
        name => state
            .players
            .position(name)
            .map(|_| "There is a player of that name"),
    };
    let create = Item::button("Create", |state| {
        state.players.add(
            state.content.rules.new_profile(state.plans.name.trim()),
            &mut state.notices,
        );
        Outcome::Back
    });
    let body = format!(
        "Type up to {} letters. With a gamepad, choose and add them one by one.",
        Profile::MAX_NAME_LEN
    );
    Page::new(
        state.content.kit.text(10023, "New player"),
        Panel::Text {
            heading: format!("{name}_"),
            body,
        },
        [create.unless(refusal)]
            .into_iter()
            .chain(Field::Name.spelling(state))
            .chain([Item::back(state)]),
    )
}

pub(super) fn remove_player(state: &State) -> Page {
    let body = format!(
        "The career and records of {} leave the game.",
        state.profile().name
    );
    confirmation(
        state,
        state.content.kit.text(10024, "Remove player"),
        body,
        |state| state.players.remove(&state.saver),
    )
}
