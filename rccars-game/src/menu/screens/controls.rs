//! Rebinding keys and buttons, and the gamepad's feel.

use gilrs::Button;
use rccars_fx::{phrase, tr};

use super::options::percent;
use super::{Screen, confirmation};
use crate::input::{Bindings, Control, HalfAxis, Input, PadInput, Scheme, button_label};
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

pub(super) fn controls(state: &State) -> Page {
    let controls = &state.options.controls;
    let schemes = Scheme::ALL.map(|scheme| {
        Item::button(scheme_name(state, scheme), move |state| {
            state.choices.scheme = scheme;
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
            .with_hint(tr!(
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
            .with_hint(tr!(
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
    let scheme = state.choices.scheme;
    let items = Control::ALL.map(|control| {
        let hint = if scheme == Scheme::Gamepad {
            tr!(state, "The left stick always steers")
        } else {
            tr!(state, "Keys go by position, whatever the layout")
        };
        Item::link(control.label(state.catalogue()), Screen::Binding(control))
            .with_value(labels(state, scheme, control))
            .with_hint(hint)
    });
    Page::new(
        scheme_name(state, scheme),
        Panel::Nothing,
        items.into_iter().chain([Item::back(state)]),
    )
}

pub(super) fn binding(state: &State, control: Control) -> Page {
    let heading = if state.choices.scheme == Scheme::Gamepad {
        tr!(state, "Press a button or a pedal")
    } else {
        tr!(state, "Press a key")
    };
    let panel = Panel::Text {
        heading: heading.into(),
        body: tr!(state, "Now: {keys}\n\nAn action can have two, and a third replaces the older. To keep only one, press that one again. Esc or Start cancels.", keys = labels(state, state.choices.scheme, control)).to_string(),
    };
    Page::new(control.label(state.catalogue()), panel, [Item::back(state)])
}

/// Binds the key, button or axis of `input` to `control`. `None` if the scheme cannot use it.
pub(in crate::menu) fn capture_binding(
    state: &mut State,
    control: Control,
    input: &Input,
    pressed: Option<Button>,
) -> Option<Outcome> {
    // The key that opened the screen may still be down.
    if let Input::KeyDown {
        is_repeat: true, ..
    } = input
    {
        return Some(Outcome::Stay);
    }
    let scheme = state.choices.scheme;
    if scheme != Scheme::Gamepad {
        let key = input.pressed_key()?;
        rebind(state, control, |bindings| {
            bindings.bind_key(scheme, control, key)
        });
    } else if let Some(button) = pressed {
        rebind(state, control, |bindings| {
            bindings.bind_button(control, button)
        });
    } else if let Input::Pad(_, PadInput::Axis(code, value)) = *input {
        let axis = HalfAxis::pushed(code, value)?;
        rebind(state, control, |bindings| bindings.bind_axis(control, axis));
    } else {
        return None;
    }
    Some(Outcome::Back)
}

/// Makes a `change` to the bindings of `control`, and tells the player what it took from others.
fn rebind(state: &mut State, control: Control, change: impl FnOnce(&mut Bindings)) {
    let all = Scheme::ALL
        .into_iter()
        .flat_map(|scheme| Control::ALL.map(|control| (scheme, control)));
    let others = all.filter(|&other| other != (state.choices.scheme, control));
    let before: Vec<_> = others
        .map(|(scheme, other)| (scheme, other, labels(state, scheme, other)))
        .collect();
    change(&mut state.options.controls);
    for (scheme, other, old) in before {
        let new = labels(state, scheme, other);
        if new != old {
            let action = other.label(state.catalogue());
            let notice = if scheme == state.choices.scheme {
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
    let catalogue = state.catalogue();
    let mut labels = Vec::new();
    for &key in controls.keys(scheme, control) {
        labels.push(state.key_labels.label(key, catalogue));
    }
    if scheme == Scheme::Gamepad {
        for &button in controls.buttons(control) {
            labels.push(button_label(button, catalogue));
        }
        if let Some(axis) = controls.gamepad_axes.get(&control) {
            labels.push(axis.label(catalogue));
        }
    }
    if labels.is_empty() {
        tr!(state, "None").into()
    } else {
        labels.join(", ")
    }
}

fn scheme_name(state: &State, scheme: Scheme) -> &str {
    match scheme {
        Scheme::Keyboard => tr!(state, "Keyboard"),
        Scheme::FirstPlayer => tr!(state, "Keys of player 1"),
        Scheme::SecondPlayer => tr!(state, "Keys of player 2"),
        Scheme::Gamepad => tr!(state, "Gamepad"),
    }
}
