//! Setting up a race on a split screen.

use rccars_formats::catalog::CarModel;
use rccars_fx::tr;
use rccars_physics::Upgrades;
use rccars_sim::{Difficulty, MAX_SEATS, Mode, PlayerSetup, RaceSetup};

use super::races::{self, difficulty_name, laps_name};
use super::{Screen, garage};
use crate::input::{Control, Scheme, pad_of_seat};
use crate::menu::page::{Item, Page, Panel, Request};
use crate::state::State;

/// How long the others have once a player has finished, in seconds.
const FINISH_WAIT: u16 = 30;

pub(super) fn split_screen(state: &State) -> Page {
    let kit = &state.content.kit;
    let setup = setup(state);
    let seats = setup.players.len();
    let goals = races::offered_laps(state, 1..=5)
        .map(|laps| (Mode::Quick, laps))
        .chain([200, 400, 600].map(|metres| (Mode::Gap { metres }, 1)));
    let goal = |&(mode, laps): &(Mode, u32)| match mode {
        Mode::Gap { metres } => tr!(state, "{metres} m lead", metres = metres).to_string(),
        _ => laps_name(state, laps),
    };
    let hint = if state.pads + 2 < seats {
        tr!(
            state,
            "Players 3 and 4 need a gamepad each. Press one of its buttons to join"
        )
    } else {
        tr!(
            state,
            "Players 1 and 2 have half the keyboard each, and anyone may use a gamepad"
        )
    };
    let refusal = state
        .content
        .rules
        .championship
        .check_open(state.profile(), &state.track().id)
        .err();
    let levels = [None]
        .into_iter()
        .chain(Difficulty::ALL.iter().copied().map(Some));
    let mut items = vec![
        Item::request(kit.text(10007, "Race"), Request::Start(setup.clone()))
            .with_hint(hint)
            .disabled_by_career(state, refusal),
        races::track(state),
        Item::choice(
            tr!(state, "Goal"),
            (setup.mode, setup.laps),
            goals,
            goal,
            |state, (mode, laps)| {
                state.choices.split.mode = mode;
                if mode != Mode::Quick || !races::set_own_laps(state, laps) {
                    state.choices.split.laps = laps;
                }
            },
        ),
        Item::choice(
            tr!(state, "Players"),
            seats,
            2..=MAX_SEATS,
            |&seats| seats,
            |state, seats| {
                let players = &mut state.choices.split.players;
                players.truncate(seats);
                for seat in players.len()..seats {
                    let mut player = PlayerSetup::default();
                    player.paint = seat as u8;
                    players.push(player);
                }
            },
        )
        .with_hint(hint),
        Item::choice(
            kit.text(41105, "Opponents"),
            setup.opponents,
            levels,
            |&level| difficulty_name(state, level),
            |state, level| state.choices.split.opponents = level,
        )
        .disabled_by(
            setup
                .lap_limit()
                .is_none()
                .then_some(tr!(state, "A race for a lead has no opponents")),
        ),
        races::mirror(state),
    ];
    items.extend(setup.players.iter().enumerate().map(|(seat, player)| {
        Item::link(player_name(state, seat), Screen::Seat(seat))
            .with_value(state.content.car_name(player.car()))
            .with_panel(panel(state, seat))
    }));
    items.push(Item::back(state));
    Page::new(
        tr!(state, "Split screen"),
        Panel::Track(state.track().clone(), setup.players.first().cloned()),
        items,
    )
}

pub(super) fn seat(state: &State, seat: usize) -> Page {
    let kit = &state.content.kit;
    let player = &state.choices.split.players[seat];
    let levels = (0..=Upgrades::MAX_LEVEL).map(Upgrades::all);
    Page::new(
        player_name(state, seat),
        panel(state, seat),
        [
            Item::choice(
                kit.text(10059, "Car"),
                player.car(),
                state.content.cars(CarModel::ALL),
                |&car| state.content.car_name(car),
                move |state, car| {
                    let player = &mut state.choices.split.players[seat];
                    player.set_car(car);
                    player.paint %= state.content.paint_count(car);
                },
            ),
            Item::choice(
                tr!(state, "Parts"),
                player.upgrades,
                levels,
                |parts| garage::level_name(state, parts.booster),
                move |state, parts| state.choices.split.players[seat].upgrades = parts,
            ),
            Item::paint(
                state,
                tr!(state, "Paint"),
                player.car(),
                player.paint,
                move |state, paint| state.choices.split.players[seat].paint = paint,
            ),
            Item::back(state),
        ],
    )
}

pub(super) fn player_name(state: &State, seat: usize) -> String {
    tr!(state, "Player {number}", number = seat + 1).to_string()
}

fn setup(state: &State) -> RaceSetup {
    let mut setup = state.choices.split.clone();
    setup.track = state.track().id.to_string();
    setup.is_mirrored = state.options.mirror;
    for (seat, player) in setup.players.iter_mut().enumerate() {
        player.name = player_name(state, seat);
    }
    if setup.mode == Mode::Quick {
        setup.laps = state.own_laps().unwrap_or(setup.laps);
        setup.finish_wait = Some(FINISH_WAIT);
    } else {
        setup.opponents = None;
    }
    setup
}

/// A seat's car, and what it is driven with.
fn panel(state: &State, seat: usize) -> Panel {
    let players = &state.choices.split.players;
    let scheme = Scheme::of_seat(seat, players.len());
    let keys = [
        Control::Throttle,
        Control::Left,
        Control::Brake,
        Control::Right,
    ]
    .iter()
    .filter_map(|&control| {
        let &key = state.options.controls.keys(scheme, control).first()?;
        Some(state.key_labels.label(key, state.catalogue()))
    });
    let pad = pad_of_seat(seat, players.len(), state.pads)
        .map(|pad| tr!(state, "gamepad {number}", number = pad + 1).to_string());
    let devices: Vec<_> = keys.chain(pad).collect();
    let words = if devices.is_empty() {
        tr!(state, "Needs a gamepad. Press one of its buttons to join.").to_owned()
    } else {
        tr!(
            state,
            "Drives with: {devices}",
            devices = devices.join(", ")
        )
        .to_string()
    };
    Panel::of_car(players[seat].clone(), words)
}
