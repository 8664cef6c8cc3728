//! Rebinding keys and buttons, and the gamepad's feel.

use rccars_fx::{phrase, tr};

use super::options::percent;
use super::{Screen, confirmation};
use crate::input::{Bindings, Control, Scheme, button_label};
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

pub(super) fn controls(state: &State) -> Page {
    let controls = &state.options.controls;
    let schemes = Scheme::ALL.map(|scheme| {
        Item::button(scheme_name(state, scheme), move |state| {
            state.plans.scheme = scheme;
            Outcome::Open(Screen::Bindings)
        })
    });
    let reset = Item::link(tr!(state, "Restore defaults"), Screen::RestoreControls);
    Page::new(
        tr!(state, "Controls"),
        Panel::Nothing,
        schemes.into_iter().chain([
            percent(tr!(state, "Dead zone"), controls.dead_zone, 2, |options| {
                &mut options.controls.dead_zone
            })
            .hinting(tr!(
                state,
                "How far a stick or trigger moves before it counts"
            )),
            percent(tr!(state, "Rumble"), controls.rumble, 10, |options| {
                &mut options.controls.rumble
            }),
            Item::switch(
                state,
                tr!(state, "Gamepads"),
                controls.gamepads,
                |state, is_on| state.options.controls.gamepads = is_on,
            )
            .hinting(tr!(
                state,
                "A gamepad joins when one of its buttons is first pressed"
            )),
            reset,
            Item::back(state),
        ]),
    )
}

pub(super) fn restore(state: &State) -> Page {
    let body = tr!(
        state,
        "All keys and buttons that you have chosen are forgotten."
    );
    confirmation(
        state,
        tr!(state, "Restore defaults"),
        body.into(),
        |state| {
            state.options.controls = Bindings::default();
        },
    )
}

pub(super) fn bindings(state: &State) -> Page {
    let scheme = state.plans.scheme;
    let items = Control::ALL.map(|control| {
        let hint = if scheme == Scheme::Gamepad {
            tr!(state, "The left stick always steers")
        } else {
            tr!(state, "Keys go by position, whatever the layout")
        };
        Item::link(control.label(state.catalogue()), Screen::Binding(control))
            .showing(labels(state, scheme, control))
            .hinting(hint)
    });
    Page::new(
        scheme_name(state, scheme),
        Panel::Nothing,
        items.into_iter().chain([Item::back(state)]),
    )
}

pub(super) fn binding(state: &State, control: Control) -> Page {
    let heading = if state.plans.scheme == Scheme::Gamepad {
        tr!(state, "Press a button or a pedal")
    } else {
        tr!(state, "Press a key")
    };
    let panel = Panel::Text {
        heading: heading.into(),
        body: tr!(state, "Now: {keys}\n\nAn action can have two, and a third replaces the older. To keep only one, press that one again. Esc or Start cancels.", keys = labels(state, state.plans.scheme, control)).to_string(),
    };
    Page::new(control.label(state.catalogue()), panel, [Item::back(state)])
}

/// Makes a `change` to the bindings of `control`, and tells the player what it took from others.
pub(in crate::menu) fn rebind(
    state: &mut State,
    control: Control,
    change: impl FnOnce(&mut Bindings),
) {
    let all = Scheme::ALL
        .into_iter()
        .flat_map(|scheme| Control::ALL.map(|control| (scheme, control)));
    let others = all.filter(|&other| other != (state.plans.scheme, control));
    let before: Vec<_> = others
        .map(|(scheme, other)| (scheme, other, labels(state, scheme, other)))
        .collect();
    change(&mut state.options.controls);
    for (scheme, other, old) in before {
        let new = labels(state, scheme, other);
        if new != old {
            let action = other.label(state.catalogue());
            let notice = if scheme == state.plans.scheme {
                phrase!(
                    "{action} was {old}, and is now {new}",
                    action = action,
                    old = old,
                    new = new
                )
            } else {
                phrase!(
                    "{action} of the other player was {old}, and is now {new}",
                    action = action,
                    old = old,
                    new = new
                )
            };
            state.notices.inform(notice);
        }
    }
}

/// The keys or buttons of a control.
fn labels(state: &State, scheme: Scheme, control: Control) -> String {
    let controls = &state.options.controls;
    let labels: Vec<_> = match scheme {
        Scheme::Gamepad => controls
            .buttons(control)
            .iter()
            .copied()
            .map(|button| button_label(button, state.catalogue()))
            .chain(
                controls
                    .gamepad_axes
                    .get(&control)
                    .map(|axis| axis.label(state.catalogue())),
            )
            .collect(),
        _ => controls
            .keys(scheme, control)
            .iter()
            .map(|&key| state.key_labels.label(key, state.catalogue()))
            .collect(),
    };
    if labels.is_empty() {
        tr!(state, "None").into()
    } else {
        labels.join(", ")
    }
}

fn scheme_name(state: &State, scheme: Scheme) -> &str {
    [
        tr!(state, "Keyboard"),
        tr!(state, "Keys of player 1"),
        tr!(state, "Keys of player 2"),
        tr!(state, "Gamepad"),
    ][scheme as usize]
}
