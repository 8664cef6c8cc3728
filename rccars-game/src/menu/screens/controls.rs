//! Rebinding keys and buttons, and the gamepad's feel.

use super::options::percent;
use super::{Screen, confirmation};
use crate::input::{Bindings, Control, Scheme, button_label};
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

pub(super) fn controls(state: &State) -> Page {
    let controls = &state.options.controls;
    let schemes = Scheme::ALL.map(|scheme| {
        Item::button(scheme_name(scheme), move |state| {
            state.plans.scheme = scheme;
            Outcome::Open(Screen::Bindings)
        })
    });
    let reset = Item::link("Restore defaults", Screen::RestoreControls);
    Page::new(
        "Controls",
        Panel::Nothing,
        schemes.into_iter().chain([
            percent("Dead zone", controls.dead_zone, 2, |options| {
                &mut options.controls.dead_zone
            })
            .hinting("How far a stick or trigger moves before it counts"),
            percent("Rumble", controls.rumble, 10, |options| {
                &mut options.controls.rumble
            }),
            Item::switch("Gamepads", controls.gamepads, |state, is_on| {
                state.options.controls.gamepads = is_on
            })
            .hinting("A gamepad joins when one of its buttons is first pressed"),
            reset,
            Item::back(state),
        ]),
    )
}

pub(super) fn restore(state: &State) -> Page {
    let body = "All keys and buttons that you have chosen are forgotten.";
    confirmation(state, "Restore defaults", body.into(), |state| {
        state.options.controls = Bindings::default();
    })
}

pub(super) fn bindings(state: &State) -> Page {
    let scheme = state.plans.scheme;
    let items = Control::ALL.map(|control| {
        let hint = if scheme == Scheme::Gamepad {
            "The left stick always steers"
        } else {
            "Keys go by position, whatever the layout"
        };
        Item::link(control.label(), Screen::Binding(control))
            .showing(labels(state, scheme, control))
            .hinting(hint)
    });
    Page::new(
        scheme_name(scheme),
        Panel::Nothing,
        items.into_iter().chain([Item::back(state)]),
    )
}

pub(super) fn binding(state: &State, control: Control) -> Page {
    let heading = if state.plans.scheme == Scheme::Gamepad {
        "Press a button or a pedal"
    } else {
        "Press a key"
    };
    let panel = Panel::Text {
        heading: heading.into(),
        body: format!(
            "Now: {}\n\nAn action can have two, and a third replaces the older. To keep only one, press that one again. Esc or Start cancels.",
            labels(state, state.plans.scheme, control)
        ),
    };
    Page::new(control.label(), panel, [Item::back(state)])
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
            let whose = if scheme == state.plans.scheme {
                ""
            } else {
                " of the other player"
            };
            state.notices.inform(format!(
                "{}{whose} was {old}, and is now {new}",
                other.label()
            ));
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
            .map(button_label)
            .chain(controls.gamepad_axes.get(&control).map(|axis| axis.label()))
            .collect(),
        _ => controls
            .keys(scheme, control)
            .iter()
            .map(|&key| state.key_labels.label(key))
            .collect(),
    };
    if labels.is_empty() {
        "none".into()
    } else {
        labels.join(", ")
    }
}

fn scheme_name(scheme: Scheme) -> &'static str {
    [
        "Keyboard",
        "Keys of the top player",
        "Keys of the bottom player",
        "Gamepad",
    ][scheme as usize]
}
