//! Buying and selling cars and parts.

use rccars_formats::catalog::CarModel;
use rccars_sim::career::{Garage, OwnedCar, Part, Profile, Refusal};
use rccars_sim::{PAINTS, PlayerSetup};

use super::Screen;
use crate::menu::money::Money;
use crate::menu::page::{Item, Outcome, Page, Panel};
use crate::state::State;

pub(super) fn link(state: &State) -> Item {
    Item::button(state.content.kit.text(10052, "Garage"), |state| {
        state.plans.garage_car = state.profile().choice.car;
        Outcome::Open(Screen::Garage)
    })
}

pub(super) fn garage(state: &State) -> Page {
    let (content, model) = (&state.content, state.plans.garage_car);
    let (kit, shop, owned) = (
        &content.kit,
        &content.rules.garage,
        state.profile().cars.get(&model).copied(),
    );
    let not_owned = owned.is_none().then_some(Refusal::NotOwned);
    let OwnedCar {
        upgrades, paint, ..
    } = owned.unwrap_or_default();

    let mut items = vec![Item::choice(
        kit.text(10059, "Car"),
        model,
        CarModel::ALL,
        |&car| content.car_name(car),
        |state, car| {
            state.plans.garage_car = car;
            if state.profile().cars.contains_key(&car) {
                state.profile_mut().choice.car = car;
            }
        },
    )];
    items.extend(Part::ALL.map(|part| {
        Item::link(part_label(state, part), Screen::Part(part))
            .showing(part_name(state, part, part.level(upgrades)))
            .unless(not_owned)
    }));
    let repaint = move |state: &mut State, paint| {
        state
            .profile_mut()
            .cars
            .entry(model)
            .and_modify(|car| car.paint = paint);
    };
    items.push(
        Item::choice("Paint", paint, 0..PAINTS, |paint| paint + 1, repaint)
            .hinting("Paint is free")
            .unless(not_owned),
    );
    items.push(match owned {
        Some(_) => deal(
            state,
            kit.text(10060, "Sell"),
            Some(shop.car_value(model, upgrades)),
            move |shop, player| shop.sell_car(player, model),
        )
        .hinting("A car is sold with its parts"),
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
        turntable(state, 40_102 + 4 * model.index() as u32),
        items,
    )
}

pub(super) fn part(state: &State, part: Part) -> Page {
    let (kit, shop, model) = (
        &state.content.kit,
        &state.content.rules.garage,
        state.plans.garage_car,
    );
    let level = state
        .profile()
        .cars
        .get(&model)
        .map_or(0, |car| part.level(car.upgrades));
    let price = shop.part_price(model, part, level + 1);
    let best = level + u8::from(price.is_some());
    let label = |id, builtin, level| {
        format!(
            "{}: {}",
            kit.text(id, builtin),
            part_name(state, part, level)
        )
    };
    Page::new(
        part_label(state, part),
        turntable(state, part_text(model, part, best) + 1),
        [
            deal(
                state,
                &label(10013, "Buy", best),
                price,
                move |shop, player| shop.buy_part(player, model, part),
            ),
            deal(
                state,
                &label(10060, "Sell", level),
                shop.part_value(model, part, level),
                move |shop, player| shop.sell_part(player, model, part),
            ),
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
            state.notices.inform(refusal);
        }
        Outcome::Stay
    });
    item.showing(sum.map(|sum| Money(sum).to_string()).unwrap_or_default())
        .unless(refusal)
}

fn turntable(state: &State, description: u32) -> Panel {
    let mut car = PlayerSetup::new(state.plans.garage_car);
    if let Some(owned) = state.profile().cars.get(&car.model) {
        (car.upgrades, car.paint) = (owned.upgrades, owned.paint);
    }
    Panel::Car(car, state.content.kit.text(description, "").into())
}

pub(in crate::menu) fn part_label(state: &State, part: Part) -> &str {
    let (id, builtin) = [(10057, "Booster"), (10058, "Engine"), (10056, "Tyres")][part as usize];
    state.content.kit.text(id, builtin)
}

fn part_name(state: &State, part: Part, level: u8) -> &str {
    match level {
        0 => state.content.kit.text(41_800 + part as u32, "Stock"),
        _ => state.content.kit.text(
            part_text(state.plans.garage_car, part, level),
            ["Level 1", "Level 2", "Level 3"][usize::from(level.min(3)) - 1],
        ),
    }
}

/// The id of the name of a part above level 0; its description has the next.
fn part_text(car: CarModel, part: Part, level: u8) -> u32 {
    [40_112, 40_140, 40_170][part as usize]
        + 6 * car.index() as u32
        + 2 * u32::from(level.saturating_sub(1))
}
