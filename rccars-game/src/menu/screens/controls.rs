//! Rebinding keys and buttons, and the gamepad's feel.

use super::Screen;
use super::options::percent;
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
    let reset = Item::button("Restore defaults", |state| {
        state.options.controls = Bindings::default();
        state.notices.tell("The controls are as they first were");
        Outcome::Stay
    });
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
            reset,
            Item::back(state),
        ]),
    )
}

pub(super) fn bindings(state: &State) -> Page {
    let (controls, scheme) = (&state.options.controls, state.plans.scheme);
    let items = Control::ALL.map(|control| {
        let labels: Vec<_> = match scheme {
            Scheme::Gamepad => controls
                .buttons(control)
                .iter()
                .copied()
                .map(button_label)
                .collect(),
            _ => controls
                .keys(scheme, control)
                .iter()
                .map(|&key| state.key_labels.label(key))
                .collect(),
        };
        let hint = if scheme == Scheme::Gamepad {
            "The left stick always steers"
        } else {
            "Keys go by position, whatever the layout"
        };
        Item::link(control.label(), Screen::Binding(control))
            .showing(labels.join(", "))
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
        "Press a button"
    } else {
        "Press a key"
    };
    let panel = Panel::Text {
        heading: heading.into(),
        body: "Esc or Start keeps it as it is.".into(),
    };
    Page::new(control.label(), panel, [Item::back(state)])
}

fn scheme_name(scheme: Scheme) -> &'static str {
    [
        "Keyboard",
        "Keys of the top player",
        "Keys of the bottom player",
        "Gamepad",
    ][scheme as usize]
}
