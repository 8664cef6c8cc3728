//! The last race, the replays and ghosts that are kept, and one that has been dropped on the window.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use rccars_formats::catalog::TrackId;
use rccars_formats::{Error, read_at_most};
use rccars_fx::tr;
use rccars_sim::replay::Replay;
use rccars_sim::{Ghost, RaceTime};

use super::{Screen, laps_name};
use crate::menu::page::{Item, Outcome, Page, Panel, Recording, ReplayUse, Request};
use crate::menu::paging::page_of;
use crate::menu::report;
use crate::state::State;
use crate::store::replays;
use crate::words;

const ON_A_PAGE: usize = 6;

pub(super) fn replays(state: &State) -> Page {
    let folder = state.folders.replays();
    let no_race = replays::latest(&state.saves.last_replay())
        .is_none()
        .then_some(tr!(state, "Drive a race first"));
    let mut items = vec![
        Item::request(
            tr!(state, "Watch last race"),
            Request::Replay(Recording::Last, ReplayUse::Watch),
        )
        .disabled_by(no_race),
        Item::request(
            tr!(state, "Keep last race"),
            Request::Replay(Recording::Last, ReplayUse::Keep),
        )
        .with_hint(tr!(state, "Otherwise the next race takes its place"))
        .disabled_by(no_race),
    ];
    let (kept, turn) = page_of(
        state,
        replays::kept(&folder),
        ON_A_PAGE,
        state.choices.replays_page,
        |state, page| state.choices.replays_page = page,
    );
    for (saved, path) in kept {
        let (title, panel) = describe(state, &path);
        items.push(
            Item::link(title, Screen::ReplayFile(path))
                .with_value(date(saved))
                .with_panel(panel),
        );
    }
    items.extend(turn);
    items.push(Item::back(state));
    let body = tr!(
        state,
        "Drop a friend's replay or ghost on this window to race it. Any that you put into the folder of kept replays is listed here too."
    );
    let panel = report::opening(tr!(state, "Race a friend"), body);
    Page::new(tr!(state, "Replays"), panel, items)
}

pub(super) fn one(state: &State, path: &Path) -> Page {
    let ask = |label, purpose| {
        Item::request(
            label,
            Request::Replay(Recording::File(path.to_owned()), purpose),
        )
    };
    let last = if path.parent() == Some(&state.folders.replays()) {
        Item::link(tr!(state, "Delete"), Screen::DeleteReplay(path.to_owned()))
    } else {
        ask(tr!(state, "Keep this replay"), ReplayUse::Keep)
    };
    let race = |label| Item::request(label, Request::RaceFile(path.to_owned()));
    let (title, uses) = if replays::is_ghost(path) {
        (
            tr!(state, "Ghost"),
            vec![race(tr!(state, "Race this ghost"))],
        )
    } else {
        (
            tr!(state, "Replay"),
            vec![
                ask(tr!(state, "Watch replay"), ReplayUse::Watch),
                race(tr!(state, "Race its best lap")),
            ],
        )
    };
    Page::new(
        title,
        describe(state, path).1,
        uses.into_iter().chain([last, Item::back(state)]),
    )
}

pub(super) fn delete(state: &State, path: &Path) -> Page {
    let path = path.to_owned();
    let delete = Item::button(tr!(state, "Delete"), move |state| {
        if let Err(cause) = std::fs::remove_file(&path) {
            state.notices.warn(Error::io(&path, &cause).to_string());
        }
        Outcome::BackTwice
    });
    let panel = Panel::question(state, tr!(state, "This cannot be undone."));
    Page::new(tr!(state, "Delete"), panel, [delete, Item::back(state)])
}

/// A title for the replay or the ghost at `path`, and a panel about it.
fn describe(state: &State, path: &Path) -> (String, Panel) {
    let facts = if replays::is_ghost(path) {
        of_ghost(state, path)
    } else {
        of_replay(state, path)
    };
    let (title, lines) = facts.unwrap_or_else(|error| {
        let cause = words::of_unread_replay(&error).translated(state.catalogue());
        (tr!(state, "Unreadable file").to_owned(), vec![cause])
    });
    let panel = report::opening(&title, &lines.join("\n"));
    (title, panel)
}

fn of_ghost(state: &State, path: &Path) -> Result<(String, Vec<String>)> {
    let ghost = Ghost::from_bytes(&read_at_most(path, Replay::MAX_BYTES)?)?;
    let kind = tr!(state, "Ghost");
    let title = ghost.track().map_or_else(
        || kind.to_owned(),
        |track| format!("{kind}: {}", state.content.track_title(track)),
    );
    let mut lines = vec![format!(
        "{}, {}",
        state.content.car_name(ghost.car()),
        RaceTime(ghost.lap_time())
    )];
    lines.extend(ghost.is_mirrored().then(|| tr!(state, "Mirror").to_owned()));
    Ok((title, lines))
}

fn of_replay(state: &State, path: &Path) -> Result<(String, Vec<String>)> {
    let replay = replays::read(path)?;
    let setup = replay.setup();
    let title = TrackId::new(&setup.track).map_or_else(
        || setup.track.clone(),
        |track| state.content.track_title(&track),
    );
    let mut lines =
        vec![tr!(state, "Length: {time}", time = RaceTime(replay.duration())).to_string()];
    lines.extend(setup.lap_limit().map(|laps| laps_name(state, laps)));
    if setup.is_mirrored {
        lines.push(tr!(state, "Mirror").into());
    }
    for (place, &(car, time)) in (1..).zip(&replay.ending().order) {
        let Some(player) = setup.players.get(car) else {
            continue;
        };
        let name = if player.name.is_empty() {
            super::split::player_name(state, car)
        } else {
            player.name.clone()
        };
        let driver = format!("{name}, {}", state.content.car_name(player.car()));
        lines.push(match time {
            Some(time) => format!("{place}. {driver}, {}", RaceTime(time)),
            None => driver,
        });
    }
    Ok((title, lines))
}

fn date(time: SystemTime) -> String {
    jiff::Zoned::try_from(time)
        .map(|time| time.strftime("%Y-%m-%d %H:%M").to_string())
        .unwrap_or_default()
}
