//! The mods: on, off, their order, what each holds and what is wrong with it.

use std::collections::HashSet;
use std::path::Path;

use rccars_build::Mod;
use rccars_formats::catalog::TrackId;

use super::{Screen, browse};
use crate::menu::page::{Item, Outcome, Page, Panel, Request};
use crate::menu::report;
use crate::mods::Entry;
use crate::state::State;

const MODS_ON_A_PAGE: usize = 6;

pub(super) fn mods(state: &State) -> Page {
    let all = state.mods.all();
    let pages = all.len().div_ceil(MODS_ON_A_PAGE).max(1);
    let page = state.plans.mods_page.min(pages - 1);
    let turn = Item::choice(
        "Page",
        page,
        0..pages,
        |page| format!("{} of {pages}", page + 1),
        |state, page| state.plans.mods_page = page,
    );
    let rows = all
        .iter()
        .skip(page * MODS_ON_A_PAGE)
        .take(MODS_ON_A_PAGE)
        .map(|entry| {
            let path = entry.path.clone();
            let row = Item::button(&entry.title, move |state| {
                state.plans.text_page = 0;
                Outcome::Open(Screen::Mod(path.clone()))
            });
            row.showing(status(state, entry))
                .hinting("Where two mods change the same thing, the later one wins")
                .explaining(report::opening(&entry.title, &describe(state, entry)))
        });
    let others = [
        Item::link("Add a mod", Screen::AddMod).hinting("Or drop it on this window"),
        Item::request("Open the folder", Request::ShowModsFolder)
            .hinting(state.folders.mods().display()),
        Item::back(state),
    ];
    let items = (pages > 1)
        .then_some(turn)
        .into_iter()
        .chain(rows)
        .chain(others);
    Page::new("Mods", help(state), items)
}

pub(super) fn add(state: &State) -> Page {
    let items = [
        Item::request("Choose a file", Request::PickMod)
            .hinting("Opens your desktop's file picker"),
        browse::link(Screen::BrowseMods),
        Item::back(state),
    ];
    Page::new("Add a mod", help(state), items)
}

pub(super) fn one(state: &State, path: &Path) -> Page {
    let Some(entry) = state.mods.get(path) else {
        let panel = report::opening("This mod is gone", &format!("It was {}", path.display()));
        return Page::new("Mods", panel, [Item::back(state)]);
    };
    let all = state.mods.all();
    let place = all.iter().take_while(|other| other.path != path).count();
    let fixed = entry
        .name
        .is_none()
        .then_some("A mod that is named with --mod is on, over all others");
    let name = entry.name.clone().unwrap_or_default();
    let shifted = name.clone();
    let (panel, turn) = report::paged(state, &entry.title, &describe(state, entry));
    let race = entry.tracks.first().map(|track| {
        let track = track.clone();
        let race = Item::button(state.content.kit.text(10014, "Quick race"), move |state| {
            state.profile_mut().choice.track = track.clone();
            Outcome::Open(Screen::QuickRace)
        });
        race.unless((!state.mods.is_on(entry)).then_some("Turn the mod on first"))
    });
    let items = [
        Some(
            Item::switch("Mod", state.mods.is_on(entry), move |state, is_on| {
                state.mods.turn(&name, is_on)
            })
            .unless(fixed),
        ),
        Some(
            Item::stepper(
                "Order",
                format!("{} of {}", place + 1, all.len()),
                move |state, by| state.mods.shift(&shifted, by),
            )
            .hinting("Where two mods change the same thing, the later one wins")
            .unless(fixed),
        ),
        turn,
        race,
        Some(Item::back(state)),
    ];
    Page::new("Mods", panel, items.into_iter().flatten())
}

/// Why a track cannot be raced.
pub(super) fn fault(state: &State, title: &str, message: &str) -> Page {
    let text = format!("{message}\n\nSave it again while this is showing, and the race starts.");
    let (panel, turn) = report::paged(state, "The race cannot start", &text);
    Page::new(title, panel, turn.into_iter().chain([Item::back(state)]))
}

fn help(state: &State) -> Panel {
    let text = format!(
        "Drop a zip, a mod's folder or a track's .glb file on this window, or put it into\n\n{}\n\nA track that you export again to the same place is rebuilt as you drive on it.",
        state.folders.mods().display()
    );
    report::opening("Adding mods", &text)
}

fn status(state: &State, entry: &Entry) -> &'static str {
    if !state.mods.is_on(entry) {
        "Off"
    } else if !errors(state, entry).is_empty() {
        "Broken"
    } else if state
        .inspections
        .review_of(entry)
        .is_some_and(|review| !review.errors.is_empty())
    {
        "Errors"
    } else if entry.name.is_none() {
        "--mod"
    } else {
        "On"
    }
}

/// The tracks of a mod that is in use, but for those whose names a later mod has taken.
fn tracks_in_use<'a>(state: &'a State, entry: &'a Entry) -> impl Iterator<Item = &'a TrackId> {
    entry.tracks.iter().filter(|track| {
        state
            .content
            .mod_of(track)
            .is_some_and(|owner| owner.path == entry.path)
    })
}

/// What keeps a mod, or one of its tracks, from working at all.
fn errors(state: &State, entry: &Entry) -> Vec<String> {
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

/// All that is known of a mod, the worst first.
fn describe(state: &State, entry: &Entry) -> String {
    let mut parts = errors(state, entry);
    parts.extend(entry.opened.iter().map(about));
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
                parts.push(format!(
                    "{} has a track called {track} too, and wins.",
                    owner.title
                ));
            }
            (_, Some(Ok(inspection))) => parts.extend(inspection.notes.iter().cloned()),
            (_, Some(Err(_))) => {}
            (_, None) => parts.push(format!("Checking {track} ...")),
        }
    }
    parts.push(match &entry.origin {
        Some(origin) => format!("Follows {}", origin.path.display()),
        None => format!("Lies at {}", entry.path.display()),
    });
    // Compiling repeats what the review has found of its files.
    let mut seen = HashSet::new();
    parts.retain(|part| seen.insert(part.clone()));
    parts.join("\n\n")
}

/// What a mod says of itself, and what it holds.
fn about(opened: &Mod) -> String {
    let manifest = opened.manifest();
    let contents = opened.contents();
    let listed = |names: Vec<String>| (!names.is_empty()).then(|| names.join(", "));
    let counted = |count: usize| (count > 0).then(|| count.to_string());
    let facts = [
        ("By", manifest.author.clone()),
        ("Version", manifest.version.clone()),
        ("Licence", manifest.licence.clone()),
        (
            "Tracks",
            listed(contents.tracks.iter().map(TrackId::to_string).collect()),
        ),
        (
            "Cars",
            listed(contents.cars.iter().map(ToString::to_string).collect()),
        ),
        ("Pictures", counted(contents.textures)),
        ("Sounds", counted(contents.sounds)),
        ("Pieces of music", counted(contents.music)),
        ("Other files", counted(contents.other_files)),
    ];
    let facts = facts
        .into_iter()
        .filter_map(|(label, value)| Some(format!("{label}: {}", value?)));
    let lines: Vec<_> = manifest.description.iter().cloned().chain(facts).collect();
    if lines.is_empty() {
        "It holds nothing that the game reads.".into()
    } else {
        lines.join("\n")
    }
}
