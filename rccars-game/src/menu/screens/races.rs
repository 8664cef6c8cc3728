//! Setting up each kind of race, and the records that races leave.

use std::collections::BTreeSet;

use rccars_formats::catalog::{CarId, CarModel, CarName, TrackInfo};
use rccars_fx::{msgid, tr};
use rccars_physics::Upgrades;
use rccars_sim::career::RecordKind;
use rccars_sim::{Difficulty, GhostKind, Mode};

use super::{Screen, confirmation, garage};
use crate::menu::money::Money;
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::state::{State, suggested_laps};

const LAPS: [u32; 3] = [3, 5, 7];

pub(super) fn quick(state: &State) -> Page {
    let kit = &state.content.kit;
    let choice = &state.profile().choice;
    let level = |&level: &Difficulty| difficulty_name(state, Some(level));
    Page::new(
        kit.text(10014, "Quick race"),
        Panel::Track(state.track().clone(), state.outfit(Mode::Quick)),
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
            state.outfit(Mode::Championship),
        ),
        [
            start(state, kit.text(10007, "Race"), Mode::Championship)
                .showing(Money(fee))
                .hinting(tr!(
                    state,
                    "Five laps against the full field. The first three win prizes"
                )),
            track_choice(state, state.championship_track(), |track| {
                track.id.slot().is_some()
            }),
            championship_car(state),
            start(state, tr!(state, "Training"), Mode::Training)
                .hinting(tr!(state, "Three easy laps, with no fee and no prize")),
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
    let (kit, kind) = (&state.content.kit, state.plans.ghosts);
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
        Panel::Track(state.track().clone(), state.outfit(Mode::Quick)),
        [
            start(state, kit.text(10007, "Race"), Mode::Ghost(kind)),
            track(state),
            car(state),
            Item::choice(
                tr!(state, "Ghosts"),
                kind,
                [GhostKind::PerModel, GhostKind::Single],
                |_| name,
                |state, kind| state.plans.ghosts = kind,
            )
            .hinting(hint),
            garage::link(state, Mode::Quick),
            Item::back(state),
        ],
    )
}

pub(super) fn two_players(state: &State) -> Page {
    let (kit, duel) = (&state.content.kit, &state.plans.duel);
    let goals = offered_laps(state, 1..=5)
        .map(|laps| (Mode::Quick, laps))
        .chain([200, 400, 600].map(|metres| (Mode::Gap { metres }, 1)));
    let goal = |&(mode, laps): &(Mode, u32)| match mode {
        Mode::Gap { metres } => tr!(state, "{metres} m lead", metres = metres).to_string(),
        _ => laps_name(state, laps),
    };
    let race = Item::button(kit.text(10007, "Race"), |state| {
        let mut setup = state.plans.duel.clone();
        setup.track = state.track().id.to_string();
        (setup.mode, setup.laps) = duel_goal(state);
        Outcome::Ask(Request::Start(setup))
    });
    let mut items = vec![
        race.hinting(tr!(
            state,
            "Each player has half the keyboard, and a gamepad if there is one"
        ))
        .unless_refused(
            state,
            state
                .content
                .rules
                .championship
                .check_open(state.profile(), &state.track().id)
                .err(),
        ),
        track(state),
        Item::choice(
            tr!(state, "Goal"),
            duel_goal(state),
            goals,
            goal,
            |state, (mode, laps)| {
                state.plans.duel.mode = mode;
                if mode != Mode::Quick || !set_own_laps(state, laps) {
                    state.plans.duel.laps = laps;
                }
            },
        ),
    ];
    let labels = [
        [
            tr!(state, "Top car"),
            tr!(state, "Top parts"),
            tr!(state, "Top paint"),
        ],
        [
            tr!(state, "Bottom car"),
            tr!(state, "Bottom parts"),
            tr!(state, "Bottom paint"),
        ],
    ];
    for (index, (player, [car, parts, paint])) in duel.players.iter().zip(labels).enumerate() {
        let levels = (0..=Upgrades::MAX_LEVEL).map(Upgrades::all);
        items.extend(
            [
                Item::choice(
                    car,
                    player.car(),
                    state.content.cars(CarModel::ALL),
                    |&car| state.content.car_name(car),
                    move |state, car| {
                        let player = &mut state.plans.duel.players[index];
                        player.set_car(car);
                        player.paint %= state.content.paint_count(car);
                    },
                ),
                Item::choice(
                    parts,
                    player.upgrades,
                    levels,
                    |parts| garage::level_name(state, parts.booster),
                    move |state, parts| state.plans.duel.players[index].upgrades = parts,
                ),
                Item::paint(
                    state,
                    paint,
                    player.car(),
                    player.paint,
                    move |state, paint| state.plans.duel.players[index].paint = paint,
                ),
            ]
            .map(|item| item.explaining(Panel::of_car(player.clone(), ""))),
        );
    }
    items.push(Item::back(state));
    Page::new(
        kit.text(10130, "Two players"),
        Panel::Track(state.track().clone(), duel.players.first().cloned()),
        items,
    )
}

pub(super) fn records(state: &State) -> Page {
    let (kit, kind) = (&state.content.kit, state.plans.record_kind);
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
            state.plans.record_kind = kind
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
            state.plans.record_car,
            cars,
            name,
            |state, car| state.plans.record_car = car,
        );
        items.push(choice.hinting(tr!(
            state,
            "Each added car has records of its own. A code marks a tuning that is not installed"
        )));
    }
    items.push(Item::back(state));
    Page::new(
        kit.text(10017, "Records"),
        Panel::Records(state.track().clone(), kind),
        items,
    )
}

/// `None` is a race without opponents.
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

/// `None` for the retail cars, then each tuning of an added car that is installed or holds a record.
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
        .chain([None, state.plans.record_car])
        .collect()
}

/// The `usual` numbers of laps and the one that the player's track suggests, in order.
fn offered_laps<Laps: IntoIterator<Item = u32>>(
    state: &State,
    usual: Laps,
) -> impl Iterator<Item = u32> + use<Laps> {
    BTreeSet::from_iter(usual.into_iter().chain(suggested_laps(state.track()))).into_iter()
}

/// Keeps a choice of laps for the player's track alone, if that suggests a number. Tells whether it does.
fn set_own_laps(state: &mut State, laps: u32) -> bool {
    let has_own = state.own_laps().is_some();
    if has_own {
        state.plans.laps.insert(state.track().id.clone(), laps);
    }
    has_own
}

fn duel_goal(state: &State) -> (Mode, u32) {
    let duel = &state.plans.duel;
    let own = state.own_laps().filter(|_| duel.mode == Mode::Quick);
    (duel.mode, own.unwrap_or(duel.laps))
}

fn start(state: &State, label: &str, mode: Mode) -> Item {
    match state.race(mode) {
        Ok(setup) => Item::request(label, Request::Start(setup)),
        Err(refusal) => Item::button(label, |_| Outcome::Stay).unless_refused(state, Some(refusal)),
    }
}

fn track(state: &State) -> Item {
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
    .hinting(tr!(state, "Buy more cars in the garage"))
}
