//! Buying and selling cars and parts.

use rccars_formats::catalog::{CarId, CarInfo, CarModel};
use rccars_fx::{msgid, tr};
use rccars_physics::Upgrades;
use rccars_sim::career::{Garage, OwnedCar, Part, Profile, Refusal};
use rccars_sim::{Mode, PlayerSetup};

use super::Screen;
use crate::menu::money::Money;
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

/// Opens the garage at the player's car for races of this mode.
pub(super) fn link(state: &State, mode: Mode) -> Item {
    Item::button(state.content.kit.text(10052, "Garage"), move |state| {
        state.choices.garage_car = state.car(mode);
        Outcome::Open(Screen::Garage)
    })
}

pub(super) fn garage(state: &State) -> Page {
    let added = state
        .choices
        .garage_car
        .added()
        .and_then(|name| state.content.rules.added_car(name));
    added.map_or_else(|| retail_car(state), |car| added_car(state, car))
}

/// The retail car that the garage shows. If it shows an added car, this is the player's own retail
/// car.
fn model(state: &State) -> CarModel {
    match state.choices.garage_car {
        CarId::Retail(model) => model,
        CarId::Added(_) => state.profile().choice.car,
    }
}

fn car_choice(state: &State, current: CarId) -> Item {
    let content = &state.content;
    Item::choice(
        content.kit.text(10059, "Car"),
        current,
        content.cars(CarModel::ALL),
        |&car| content.car_name(car),
        |state, car| {
            state.choices.garage_car = car;
            if state.content.rules.player(state.profile(), car).is_ok() {
                state.profile_mut().choice.set_car(car);
            }
        },
    )
}

/// The garage's page for an added car, which has no price and no parts.
fn added_car(state: &State, car: &CarInfo) -> Page {
    let name = car.name;
    let player = state
        .content
        .rules
        .player(state.profile(), name.into())
        .unwrap_or_default();
    let repaint = move |state: &mut State, paint| {
        state.profile_mut().added_paints.insert(name, paint);
    };
    let items = [
        car_choice(state, name.into()).with_hint(tr!(
            state,
            "An added car is free, and is not in the championship"
        )),
        Item::paint(
            state,
            tr!(state, "Paint"),
            name.into(),
            player.paint,
            repaint,
        )
        .with_hint(tr!(state, "Paint is free")),
        Item::back(state),
    ];
    let words = tr!(
        state,
        "Built on the {car}.",
        car = state.content.car_name(car.chassis)
    );
    Page::new(
        state.content.kit.text(10052, "Garage"),
        Panel::of_car(player, words),
        items,
    )
}

fn retail_car(state: &State) -> Page {
    let kit = &state.content.kit;
    let shop = &state.content.rules.garage;
    let model = model(state);
    let owned = state.profile().cars.get(&model).copied();
    let not_owned = owned.is_none().then_some(Refusal::NotOwned);
    let OwnedCar {
        upgrades, paint, ..
    } = owned.unwrap_or_default();

    let mut items = vec![car_choice(state, model.into())];
    items.extend(Part::ALL.map(|part| {
        Item::link(part_label(state, part), Screen::Part(part))
            .with_value(part_name(state, part, part.level(upgrades)))
            .with_panel(comparison(state, part, part.level(upgrades) + 1))
            .disabled_by_career(state, not_owned)
    }));
    let repaint = move |state: &mut State, paint| {
        state
            .profile_mut()
            .cars
            .entry(model)
            .and_modify(|car| car.paint = paint);
    };
    items.push(
        Item::paint(state, tr!(state, "Paint"), model.into(), paint, repaint)
            .with_hint(tr!(state, "Paint is free"))
            .disabled_by_career(state, not_owned),
    );
    items.push(match owned {
        Some(_) => deal(
            state,
            kit.text(10060, "Sell"),
            Some(shop.car_value(model, upgrades)),
            move |shop, player| shop.sell_car(player, model),
        )
        .with_hint(tr!(state, "A car is sold with its parts")),
        None => deal(
            state,
            kit.text(10013, "Buy"),
            Some(shop.car_price(model)),
            move |shop, player| shop.buy_car(player, model),
        ),
    });
    items.push(Item::back(state));
    Page::new(
        kit.text(10052, "Garage"),
        Panel::of_car(
            shown_car(state),
            kit.text(40_102 + 4 * model.index() as u32, ""),
        ),
        items,
    )
}

pub(super) fn part(state: &State, part: Part) -> Page {
    let kit = &state.content.kit;
    let shop = &state.content.rules.garage;
    let model = model(state);
    let level = state
        .profile()
        .cars
        .get(&model)
        .map_or(0, |car| part.level(car.upgrades));
    let price = shop.part_price(model, part, level + 1);
    let best = level + u8::from(price.is_some());
    let label = |deal: &str, level| format!("{deal}: {}", part_name(state, part, level));
    Page::new(
        part_label(state, part),
        comparison(state, part, best),
        [
            deal(
                state,
                &label(kit.text(10013, "Buy"), best),
                price,
                move |shop, player| shop.buy_part(player, model, part),
            ),
            deal(
                state,
                &label(kit.text(10060, "Sell"), level),
                shop.part_value(model, part, level),
                move |shop, player| shop.sell_part(player, model, part),
            )
            .with_panel(comparison(state, part, level.saturating_sub(1))),
            Item::back(state),
        ],
    )
}

/// A purchase or a sale. It is tried on a copy of the player to learn whether it would be refused.
fn deal(
    state: &State,
    label: &str,
    sum: Option<u32>,
    make: impl Fn(&Garage, &mut Profile) -> Result<(), Refusal> + Send + 'static,
) -> Item {
    let refusal = make(&state.content.rules.garage, &mut state.profile().clone()).err();
    let item = Item::button(label, move |state| {
        if let Err(refusal) = make(
            &state.content.rules.garage,
            &mut state.players.current_mut().profile,
        ) {
            state.notices.inform(crate::words::of_refusal(refusal));
        }
        Outcome::Stay
    });
    item.with_value(sum.map(|sum| Money(sum).to_string()).unwrap_or_default())
        .disabled_by_career(state, refusal)
}

fn shown_car(state: &State) -> PlayerSetup {
    let mut car = PlayerSetup::new(model(state));
    if let Some(owned) = state.profile().cars.get(&car.model) {
        car.upgrades = owned.upgrades;
        car.paint = owned.paint;
    }
    car
}

/// The car, and what it would be with `part` at another `level`.
fn comparison(state: &State, part: Part, level: u8) -> Panel {
    let car = shown_car(state);
    let level = level.min(Upgrades::MAX_LEVEL);
    let mut offer = car.upgrades;
    match part {
        Part::Booster => offer.booster = level,
        Part::Resonator => offer.resonator = level,
        Part::Tyres => offer.tyres = level,
    }
    let effect = if level == 0 {
        ""
    } else {
        state
            .content
            .kit
            .text(part_text(car.model, part, level) + 1, "")
    };
    let words = format!("{}. {effect}", part_name(state, part, level));
    Panel::Car {
        car,
        offer: Some(offer),
        words,
    }
}

/// The name of a level that suits parts of any kind, on any car.
pub(super) fn level_name(state: &State, level: u8) -> String {
    match level {
        0 => tr!(state, "Stock").into(),
        level => tr!(state, "Level {level}", level = level).to_string(),
    }
}

pub(super) fn part_label(state: &State, part: Part) -> &str {
    let (id, builtin) = [
        (10057, msgid!("Booster")),
        (10058, msgid!("Engine")),
        (10056, msgid!("Tyres")),
    ][part as usize];
    state.content.kit.text(id, builtin)
}

fn part_name(state: &State, part: Part, level: u8) -> &str {
    match level {
        0 => state.content.kit.text(41_800 + part as u32, "Stock"),
        _ => state.content.kit.text(
            part_text(model(state), part, level),
            [msgid!("Level 1"), msgid!("Level 2"), msgid!("Level 3")]
                [usize::from(level.min(3)) - 1],
        ),
    }
}

/// The text id of the name of a part above level 0. Its description has the next id.
fn part_text(car: CarModel, part: Part, level: u8) -> u32 {
    [40_112, 40_140, 40_170][part as usize]
        + 6 * car.index() as u32
        + 2 * u32::from(level.saturating_sub(1))
}
