//! Setting up each kind of race, and the records that races leave.

use std::collections::BTreeSet;

use rccars_formats::catalog::{CarId, CarName, TrackInfo};
use rccars_fx::cockpit::medal_name;
use rccars_fx::{msgid, tr};
use rccars_sim::career::RecordKind;
use rccars_sim::{Difficulty, GhostKind, Medal, Mode, RaceTime};

use super::{Screen, confirmation, garage};
use crate::menu::money::Money;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::state::{State, suggested_laps};

const LAPS: [u32; 5] = [1, 2, 3, 5, 7];

pub(super) fn quick(state: &State) -> Page {
    let kit = &state.content.kit;
    let choice = &state.profile().choice;
    let level = |&level: &Difficulty| difficulty_name(state, Some(level));
    Page::new(
        kit.text(10014, "Quick race"),
        Panel::Track(state.track().clone(), state.player_setup(Mode::Quick)),
        [
            start(state, kit.text(10007, "Race"), Mode::Quick),
            track(state),
            car(state),
            Item::choice(
                kit.text(41104, "Laps"),
                state.own_laps().unwrap_or(choice.laps),
                offered_laps(state, LAPS),
                |&laps| laps,
                |state, laps| {
                    if !set_own_laps(state, laps) {
                        state.profile_mut().choice.laps = laps;
                    }
                },
            ),
            Item::choice(
                kit.text(41105, "Opponents"),
                choice.difficulty,
                Difficulty::ALL.iter().copied(),
                level,
                |state, level| state.profile_mut().choice.difficulty = level,
            ),
            mirror(state),
            garage::link(state, Mode::Quick),
            Item::back(state),
        ],
    )
}

pub(super) fn championship(state: &State) -> Page {
    let kit = &state.content.kit;
    let fee = state.championship_stage().map_or(0, |stage| stage.fee);
    Page::new(
        kit.text(10051, "Championship"),
        Panel::Championship(
            state.championship_track().clone(),
            state.player_setup(Mode::Championship),
        ),
        [
            start(state, kit.text(10007, "Race"), Mode::Championship)
                .with_value(Money(fee))
                .with_hint(tr!(
                    state,
                    "Five laps against the full field. The first three win prizes"
                )),
            track_choice(state, state.championship_track(), |track| {
                track.id.slot().is_some()
            }),
            championship_car(state),
            start(state, tr!(state, "Training"), Mode::Training)
                .with_hint(tr!(state, "Three easy laps, with no fee and no prize")),
            garage::link(state, Mode::Championship),
            Item::link(tr!(state, "New championship"), Screen::NewChampionship),
            Item::back(state),
        ],
    )
}

pub(super) fn new_championship(state: &State) -> Page {
    let body = tr!(
        state,
        "Your cash, score, cars and parts go back to those of a new player. Best places and records stay."
    );
    confirmation(
        state,
        tr!(state, "New championship"),
        body.into(),
        |state| {
            state
                .content
                .rules
                .restart(&mut state.players.current_mut().profile)
        },
    )
}

pub(super) fn ghost(state: &State) -> Page {
    let kit = &state.content.kit;
    let kind = state.choices.ghosts;
    let [bronze, silver, gold] = Medal::ALL.map(|medal| medal_run(state, medal));
    let (name, hint) = match kind {
        GhostKind::PerModel => (
            kit.text(41113, "Saved"),
            tr!(state, "The best lap ever driven in each car"),
        ),
        GhostKind::Single => (
            kit.text(41112, "This visit"),
            tr!(state, "One ghost, forgotten when you leave"),
        ),
    };
    Page::new(
        kit.text(10050, "Ghost race"),
        Panel::Track(state.track().clone(), state.player_setup(Mode::Quick)),
        [
            start(state, kit.text(10007, "Race"), Mode::Ghost(kind)),
            track(state),
            car(state),
            Item::choice(
                tr!(state, "Ghosts"),
                kind,
                [GhostKind::PerModel, GhostKind::Single],
                |_| name,
                |state, kind| state.choices.ghosts = kind,
            )
            .with_hint(hint),
            mirror(state),
            bronze,
            silver,
            gold,
            garage::link(state, Mode::Quick),
            Item::back(state),
        ],
    )
}

/// A race against the ghost of a medal.
fn medal_run(state: &State, medal: Medal) -> Item {
    let label = match medal {
        Medal::Bronze => tr!(state, "Race for bronze"),
        Medal::Silver => tr!(state, "Race for silver"),
        Medal::Gold => tr!(state, "Race for gold"),
    };
    let refused = Item::button(label, |_| Outcome::Stay);
    let mut setup = match state.race(Mode::Ghost(GhostKind::Single)) {
        Ok(setup) => setup,
        Err(refusal) => return refused.disabled_by_career(state, Some(refusal)),
    };
    let medals = match state.medal_key().and_then(|key| state.medals.of(&key)) {
        Some(Some(medals)) => medals,
        Some(None) => {
            return refused.disabled_by(Some(tr!(
                state,
                "No medals: the computer cannot lap this track in this car"
            )));
        }
        None => return refused.disabled_by(Some(tr!(state, "Working out the medal times"))),
    };
    setup.challengers = vec![
        medals
            .ghost(medal)
            .clone()
            .named(medal_name(&state.content.kit, medal)),
    ];
    Item::request(label, Request::Start(setup))
        .with_value(RaceTime(medals.time(medal)))
        .with_hint(tr!(state, "Match this ghost's lap to earn the medal"))
}

pub(super) fn mirror(state: &State) -> Item {
    Item::switch(
        state,
        tr!(state, "Mirror"),
        state.options.mirror,
        |state, is_on| state.options.mirror = is_on,
    )
    .with_hint(tr!(
        state,
        "Swaps left and right. A mirrored track has its own records, medals and ghosts"
    ))
}

pub(super) fn records(state: &State) -> Page {
    let kit = &state.content.kit;
    let kind = state.choices.record_kind;
    let kinds = [RecordKind::Lap]
        .into_iter()
        .chain(offered_laps(state, LAPS).map(RecordKind::Race))
        .chain([RecordKind::Prize]);
    let name = |kind: &RecordKind| match kind {
        RecordKind::Race(laps) => laps_name(state, *laps),
        RecordKind::Prize => tr!(state, "Prize").into(),
        RecordKind::Lap => kit.text(41304, "Best lap").into(),
    };
    let mut items = vec![
        track(state),
        Item::choice(tr!(state, "Record"), kind, kinds, name, |state, kind| {
            state.choices.record_kind = kind
        }),
    ];
    let cars = record_cars(state);
    if cars.len() > 1 {
        let name = |car: &Option<CarName>| {
            let Some(records) = *car else {
                return tr!(state, "Standard cars").into();
            };
            let (title, is_present) = state.content.record_car_name(records);
            let tuning = records.as_str().rsplit('@').next().unwrap_or_default();
            if is_present {
                title
            } else {
                format!("{title} ({tuning:.4})")
            }
        };
        let choice = Item::choice(
            kit.text(10059, "Car"),
            state.choices.record_car,
            cars,
            name,
            |state, car| state.choices.record_car = car,
        );
        items.push(choice.with_hint(tr!(
            state,
            "Each added car has records of its own. A code marks a tuning that is not installed"
        )));
    }
    items.extend([mirror(state), Item::back(state)]);
    Page::new(
        kit.text(10017, "Records"),
        Panel::Records(state.track().clone(), kind),
        items,
    )
}

/// The name of a difficulty. `None` is a race without opponents.
pub(in crate::menu) fn difficulty_name(state: &State, level: Option<Difficulty>) -> &str {
    let Some(level) = level else {
        return tr!(state, "Off");
    };
    let names = [msgid!("Easy"), msgid!("Normal"), msgid!("Hard")];
    state
        .content
        .kit
        .text(41_107 + level as u32, names[level as usize])
}

pub(in crate::menu) fn laps_name(state: &State, laps: u32) -> String {
    tr!(state, "{n} lap" | "{n} laps", n = laps).to_string()
}

/// The cars that have separate records: `None` for the retail cars, then each tuning of an added
/// car that is installed or holds a record.
fn record_cars(state: &State) -> BTreeSet<Option<CarName>> {
    let tracks = state
        .players
        .all()
        .flat_map(|player| player.profile.tracks.values());
    let raced = tracks.flat_map(|track| track.best_in_added.keys().copied());
    let installed = state
        .content
        .rules
        .added_cars
        .iter()
        .map(crate::store::records_name);
    installed
        .chain(raced)
        .map(Some)
        .chain([None, state.choices.record_car])
        .collect()
}

/// The `usual` numbers of laps and the one that the player's track suggests, in order.
pub(super) fn offered_laps<Laps: IntoIterator<Item = u32>>(
    state: &State,
    usual: Laps,
) -> impl Iterator<Item = u32> + use<Laps> {
    BTreeSet::from_iter(usual.into_iter().chain(suggested_laps(state.track()))).into_iter()
}

/// Sets the laps for the player's track only, if that track suggests its own number. Returns
/// whether it does.
pub(super) fn set_own_laps(state: &mut State, laps: u32) -> bool {
    let has_own = state.own_laps().is_some();
    if has_own {
        state.choices.laps.insert(state.track().id.clone(), laps);
    }
    has_own
}

fn start(state: &State, label: &str, mode: Mode) -> Item {
    match state.race(mode) {
        Ok(setup) => Item::request(label, Request::Start(setup)),
        Err(refusal) => {
            Item::button(label, |_| Outcome::Stay).disabled_by_career(state, Some(refusal))
        }
    }
}

pub(super) fn track(state: &State) -> Item {
    track_choice(state, state.track(), |_| true)
}

fn track_choice(state: &State, current: &TrackInfo, is_offered: fn(&&TrackInfo) -> bool) -> Item {
    let content = &state.content;
    Item::choice(
        tr!(state, "Track"),
        current.id.clone(),
        content
            .tracks
            .iter()
            .filter(is_offered)
            .map(|track| track.id.clone()),
        |_| content.track_name(current),
        |state, track| state.profile_mut().choice.track = track,
    )
}

fn car(state: &State) -> Item {
    let cars = state.content.cars(state.profile().cars.keys().copied());
    car_choice(state, Mode::Quick, cars, |state, car| {
        state.profile_mut().choice.set_car(car)
    })
}

fn championship_car(state: &State) -> Item {
    let cars = state
        .profile()
        .cars
        .keys()
        .map(|&model| model.into())
        .collect();
    car_choice(state, Mode::Championship, cars, |state, car| {
        if let CarId::Retail(model) = car {
            state.profile_mut().choice.car = model;
        }
    })
}

fn car_choice(state: &State, mode: Mode, cars: Vec<CarId>, set: fn(&mut State, CarId)) -> Item {
    let current = state.car(mode);
    let name = if cars.contains(&current) {
        state.content.car_name(current)
    } else {
        tr!(state, "None").into()
    };
    Item::choice(
        state.content.kit.text(10059, "Car"),
        current,
        cars,
        |_| &name,
        set,
    )
    .with_hint(tr!(state, "Buy more cars in the garage"))
}
