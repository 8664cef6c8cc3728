//! The mods: on, off, their order, what each holds and what is wrong with it.

use std::collections::HashSet;
use std::path::Path;

use rccars_build::Mod;
use rccars_formats::catalog::TrackId;
use rccars_fx::tr;

use super::{Screen, browse};
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::paging::{self, page_of};
use crate::menu::report;
use crate::mods::ModEntry;
use crate::state::State;

const MODS_ON_A_PAGE: usize = 6;

pub(super) fn mods(state: &State) -> Page {
    let (entries, turn) = page_of(
        state,
        state.mods.all(),
        MODS_ON_A_PAGE,
        state.choices.mods_page,
        |state, page| state.choices.mods_page = page,
    );
    let rows = entries.into_iter().map(|entry| {
        let path = entry.path.clone();
        let row = Item::button(&entry.title, move |state| {
            state.choices.text_page = 0;
            Outcome::Open(Screen::Mod(path.clone()))
        });
        row.with_value(status(state, entry))
            .with_hint(tr!(
                state,
                "Where two mods change the same thing, the later one wins"
            ))
            .with_panel(report::opening(&entry.title, &describe(state, entry)))
    });
    let others = [
        Item::link(tr!(state, "Add a mod"), Screen::AddMod)
            .with_hint(tr!(state, "Or drop it on this window")),
        Item::request(tr!(state, "Open the folder"), Request::ShowModsFolder)
            .with_hint(state.folders.mods().display()),
        Item::back(state),
    ];
    let items = turn.into_iter().chain(rows).chain(others);
    Page::new(tr!(state, "Mods"), help(state), items)
}

pub(super) fn add(state: &State) -> Page {
    let items = [
        Item::request(tr!(state, "Choose a file"), Request::PickMod)
            .with_hint(tr!(state, "Opens your desktop's file picker")),
        browse::link(state, Screen::BrowseMods),
        Item::back(state),
    ];
    Page::new(tr!(state, "Add a mod"), help(state), items)
}

pub(super) fn one(state: &State, path: &Path) -> Page {
    let Some(entry) = state.mods.get(path) else {
        let panel = report::opening(
            tr!(state, "This mod is gone"),
            &tr!(state, "It was {path}", path = path.display()).to_string(),
        );
        return Page::new(tr!(state, "Mods"), panel, [Item::back(state)]);
    };
    let all = state.mods.all();
    let place = all.iter().take_while(|other| other.path != path).count();
    let fixed = entry.name.is_none().then_some(tr!(
        state,
        "A mod from the command line is always on, and overrides the others"
    ));
    let name = entry.name.clone().unwrap_or_default();
    let shifted = name.clone();
    let (panel, turn) = report::paged(state, &entry.title, &describe(state, entry));
    let race = entry.tracks.first().map(|track| {
        let track = track.clone();
        let race = Item::button(state.content.kit.text(10014, "Quick race"), move |state| {
            state.profile_mut().choice.track = track.clone();
            Outcome::Open(Screen::QuickRace)
        });
        race.disabled_by((!state.mods.is_on(entry)).then_some(tr!(state, "Turn the mod on first")))
    });
    let switch = Item::switch(
        state,
        tr!(state, "Mod"),
        state.mods.is_on(entry),
        move |state, is_on| state.mods.turn(&name, is_on),
    );
    let order = Item::stepper(
        tr!(state, "Order"),
        paging::place(state, place + 1, all.len()),
        move |state, by| state.mods.shift(&shifted, by),
    )
    .with_value_count(all.len())
    .with_hint(tr!(
        state,
        "Where two mods change the same thing, the later one wins"
    ));
    let mut items = vec![switch.disabled_by(fixed), order.disabled_by(fixed)];
    items.extend(turn);
    items.extend(race);
    items.push(Item::back(state));
    Page::new(tr!(state, "Mods"), panel, items)
}

/// Why a track cannot be raced.
pub(super) fn fault(state: &State, title: &str, message: &str) -> Page {
    let text = format!(
        "{message}\n\n{}",
        tr!(
            state,
            "Fix the file and save it while this screen is open, and the race starts."
        )
    );
    let (panel, turn) = report::paged(state, tr!(state, "The race cannot start"), &text);
    Page::new(title, panel, turn.into_iter().chain([Item::back(state)]))
}

fn help(state: &State) -> Panel {
    let folder = state.folders.mods();
    let text = tr!(state, "Drop a mod's archive, its folder or a track's glTF model on this window, or put it into\n\n{folder}\n\nA track that you export again to the same place is rebuilt as you drive on it.", folder = folder.display()).to_string();
    report::opening(tr!(state, "Adding mods"), &text)
}

fn status<'a>(state: &'a State, entry: &ModEntry) -> &'a str {
    if !state.mods.is_on(entry) {
        tr!(state, "Off")
    } else if !errors(state, entry).is_empty() {
        tr!(state, "Broken")
    } else if state
        .inspections
        .review_of(entry)
        .is_some_and(|review| !review.errors.is_empty())
    {
        tr!(state, "Errors")
    } else if entry.name.is_none() {
        tr!(state, "Always on")
    } else {
        tr!(state, "On")
    }
}

/// The tracks of a mod that is in use, but for those whose names a later mod has taken.
fn tracks_in_use<'a>(state: &'a State, entry: &'a ModEntry) -> impl Iterator<Item = &'a TrackId> {
    entry.tracks.iter().filter(|track| {
        state
            .content
            .mod_of(track)
            .is_some_and(|owner| owner.path == entry.path)
    })
}

/// What keeps a mod, or one of its tracks, from working at all.
fn errors(state: &State, entry: &ModEntry) -> Vec<String> {
    let laid = state
        .content
        .layers
        .iter()
        .find(|laid| laid.path == entry.path && laid.stamp == entry.stamp);
    let own = laid.unwrap_or(entry).opened.as_ref().err();
    let of_tracks =
        tracks_in_use(state, entry).filter_map(|track| state.inspections.of(track)?.as_ref().err());
    own.into_iter()
        .chain(of_tracks)
        .map(ToString::to_string)
        .collect()
}

/// A mod's errors, then its description and its notes.
fn describe(state: &State, entry: &ModEntry) -> String {
    let mut parts = errors(state, entry);
    parts.extend(entry.opened.iter().map(|opened| about(state, opened)));
    if let Some(review) = state.inspections.review_of(entry) {
        parts.extend(
            review
                .errors
                .iter()
                .chain(&review.notes)
                .map(ToString::to_string),
        );
    }
    for track in entry.tracks.iter().filter(|_| state.mods.is_on(entry)) {
        match (state.content.mod_of(track), state.inspections.of(track)) {
            (Some(owner), _) if owner.path != entry.path => {
                parts.push(
                    tr!(
                        state,
                        "{other} also has a track called {track}, which is used instead.",
                        other = &owner.title,
                        track = track
                    )
                    .to_string(),
                );
            }
            (_, Some(Ok(inspection))) => parts.extend(inspection.notes.iter().cloned()),
            (_, Some(Err(_))) => {}
            (_, None) => parts.push(tr!(state, "Checking {track} ...", track = track).to_string()),
        }
    }
    parts.push(match &entry.origin {
        Some(origin) => tr!(state, "Updated from {path}", path = origin.path.display()).to_string(),
        None => tr!(state, "Located at {path}", path = entry.path.display()).to_string(),
    });
    // Compiling a track reports some of the same problems as the review.
    let mut seen = HashSet::new();
    parts.retain(|part| seen.insert(part.clone()));
    parts.join("\n\n")
}

/// A mod's description, author and version, and a count of what it holds.
fn about(state: &State, opened: &Mod) -> String {
    let manifest = opened.manifest();
    let contents = opened.contents();
    let listed = |names: Vec<String>| (!names.is_empty()).then(|| names.join(", "));
    let counted = |count: usize| (count > 0).then(|| count.to_string());
    let facts = [
        (tr!(state, "Author"), manifest.author.clone()),
        (tr!(state, "Version"), manifest.version.clone()),
        (tr!(state, "Licence"), manifest.licence.clone()),
        (
            tr!(state, "Tracks"),
            listed(contents.tracks.iter().map(TrackId::to_string).collect()),
        ),
        (
            tr!(state, "Cars"),
            listed(contents.cars.iter().map(ToString::to_string).collect()),
        ),
        (tr!(state, "Pictures"), counted(contents.textures)),
        (tr!(state, "Sounds"), counted(contents.sounds)),
        (tr!(state, "Pieces of music"), counted(contents.music)),
        (tr!(state, "Other files"), counted(contents.other_files)),
    ];
    let facts = facts
        .into_iter()
        .filter_map(|(label, value)| Some(format!("{label}: {}", value?)));
    let lines: Vec<_> = manifest.description.iter().cloned().chain(facts).collect();
    if lines.is_empty() {
        tr!(state, "It holds nothing that the game reads.").into()
    } else {
        lines.join("\n")
    }
}
