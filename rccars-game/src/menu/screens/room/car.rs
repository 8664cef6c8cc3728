//! The player's car in a room. Any that the host allows is free, with its parts.

use rccars_fx::tr;
use rccars_sim::PlayerSetup;
use rccars_sim::career::Part;

use super::RoomContext;
use crate::menu::page::{Item, Page, Panel};
use crate::menu::screens::garage::{level_name, part_label};
use crate::online::is_grid_full;

pub(super) fn car(context: RoomContext) -> Page {
    let RoomContext {
        state, lobby, me, ..
    } = context;
    let content = state.shown_content();
    let label = state.content.kit.text(10059, "Car");
    let entry = lobby.allowed(state.wanted_entry());
    let highest = lobby.settings.limits.level(entry.car).unwrap_or(0);
    let paints = content.paint_count(entry.car).max(1);
    let mut items = vec![
        Item::choice(
            label,
            entry.car,
            lobby.cars.iter().copied(),
            |&car| content.car_name(car),
            |state, car| state.options.online.car = car.to_string(),
        )
        .with_hint(tr!(state, "Every car that the host allows is free here")),
    ];
    items.extend(Part::ALL.map(|part| {
        Item::choice(
            part_label(state, part),
            part.level(entry.upgrades),
            0..=highest,
            |&level| level_name(state, level),
            move |state, level| state.options.online.parts[part as usize].0 = level.into(),
        )
        .with_hint(tr!(
            state,
            "Records count in a car that you own, with the parts that it has in your garage"
        ))
        .disabled_by(
            (highest == 0).then_some(tr!(state, "The host allows this car only with stock parts")),
        )
    }));
    let is_shut_out = me.entry.is_spectator && is_grid_full(lobby);
    items.extend([
        Item::paint(
            state,
            tr!(state, "Paint"),
            entry.car,
            entry.paint % paints,
            |state, paint| state.options.online.paint.0 = paint.into(),
        ),
        Item::choice(
            tr!(state, "Role"),
            entry.is_spectator,
            [false, true],
            |&is_spectator| {
                if is_spectator {
                    tr!(state, "Watch")
                } else {
                    tr!(state, "Drive")
                }
            },
            |state, is_spectator| state.online.is_spectator = is_spectator,
        )
        .with_hint(if is_shut_out {
            tr!(
                state,
                "The grid is full, so you watch until a place comes free"
            )
        } else {
            tr!(state, "Takes effect from the next race")
        }),
        Item::back(state),
    ]);
    let is_missing = entry
        .car
        .added()
        .is_some_and(|name| content.rules.added_car(name).is_none());
    let panel = if is_missing {
        Panel::Text {
            heading: content.car_name(entry.car),
            body: tr!(
                state,
                "This car is the host's. It shows once it has been downloaded."
            )
            .into(),
        }
    } else {
        let mut player = PlayerSetup::of(entry.car).with_upgrades(entry.upgrades);
        player.paint = entry.paint % paints;
        let words = match highest {
            0 => tr!(state, "The host allows stock parts.").into(),
            level => tr!(
                state,
                "The host allows parts up to level {level}.",
                level = level
            )
            .to_string(),
        };
        Panel::of_car(player, words)
    };
    Page::new(label, panel, items)
}
