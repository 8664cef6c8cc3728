//! The options, but for the graphics and the controls.

use rccars_fx::tr;
use rccars_fx::ui::Catalogue;

use super::{Screen, game_folder};
use crate::menu::page::{Item, Page, Panel};
use crate::state::State;
use crate::store::{Bounded, Hints, MusicStyle, Options, View};
use crate::words::camera_name;

pub(super) fn options(state: &State, is_in_race: bool) -> Page {
    let content = &state.content;
    Page::new(
        content.kit.text(10044, "Options"),
        Panel::Nothing,
        [
            Item::link(tr!(state, "Display"), Screen::Display),
            Item::link(tr!(state, "Graphics"), Screen::Picture),
            Item::link(tr!(state, "Sound"), Screen::Sound),
            Item::link(tr!(state, "Camera and HUD"), Screen::Cockpit),
            Item::link(tr!(state, "Controls"), Screen::Controls),
            Item::choice(
                tr!(state, "Language"),
                content.kit.language_name().to_owned(),
                Catalogue::languages(&content.install),
                |_| content.kit.language_title(),
                |state, name| {
                    state.content.set_language(&name);
                    state.options.language = name;
                },
            )
            .with_hint(tr!(state, "Mods can add more languages"))
            .disabled_by(is_in_race.then_some(tr!(state, "Leave the race first"))),
            game_folder::link(state),
            Item::back(state),
        ],
    )
}

pub(super) fn display(state: &State) -> Page {
    let display = &state.options.display;
    let gpus = [String::new()].into_iter().chain(state.gpu_names.clone());
    let gpu = |name: &String| {
        if name.is_empty() {
            tr!(state, "Automatic").into()
        } else {
            name.clone()
        }
    };
    Page::new(
        tr!(state, "Display"),
        Panel::Nothing,
        [
            Item::choice(
                tr!(state, "Mode"),
                display.fullscreen,
                [false, true],
                |&full| {
                    if full {
                        tr!(state, "Borderless")
                    } else {
                        tr!(state, "Window")
                    }
                },
                |state, full| state.options.display.fullscreen = full,
            )
            .with_hint(tr!(state, "Alt+Enter switches at any time")),
            Item::switch(
                state,
                tr!(state, "Vertical sync"),
                display.vsync,
                |state, is_on| state.options.display.vsync = is_on,
            ),
            number(
                tr!(state, "Frame limit"),
                display.frame_limit,
                [0, 30, 60, 90, 120, 144, 240],
                [tr!(state, "None"), ""],
                |options| &mut options.display.frame_limit,
            ),
            Item::choice(
                tr!(state, "Graphics card"),
                display.gpu.clone(),
                gpus,
                gpu,
                |state, name| state.options.display.gpu = name,
            )
            .with_hint(tr!(state, "Takes effect when the game next starts")),
            Item::back(state),
        ],
    )
}

pub(super) fn sound(state: &State) -> Page {
    let sound = &state.options.sound;
    let styles = [MusicStyle::Both, MusicStyle::Rock, MusicStyle::Techno];
    Page::new(
        tr!(state, "Sound"),
        Panel::Nothing,
        [
            percent(tr!(state, "Effects"), sound.effects, 10, |options| {
                &mut options.sound.effects
            }),
            percent(tr!(state, "Music"), sound.music, 10, |options| {
                &mut options.sound.music
            }),
            Item::choice(
                tr!(state, "Music style"),
                sound.music_style,
                styles,
                |style| match style {
                    MusicStyle::Both => tr!(state, "Both"),
                    MusicStyle::Rock => tr!(state, "Rock"),
                    MusicStyle::Techno => tr!(state, "Techno"),
                },
                |state, style| state.options.sound.music_style = style,
            ),
            Item::back(state),
        ],
    )
}

pub(super) fn cockpit(state: &State) -> Page {
    let cockpit = &state.options.cockpit;
    let cameras = &state.options.cameras;
    Page::new(
        tr!(state, "Camera and HUD"),
        Panel::Nothing,
        [
            Item::choice(
                tr!(state, "Camera"),
                cameras.views[0],
                View::ALL,
                |view| camera_name(state.catalogue(), view.mode()),
                |state, view| state.options.cameras.views[0] = view,
            )
            .with_hint(tr!(state, "Each player also has a key or button for it")),
            number(
                tr!(state, "Field of view"),
                cameras.field_of_view,
                [50, 55, 60, 0, 70, 75, 80, 90, 100],
                [tr!(state, "Original"), "°"],
                |options| &mut options.cameras.field_of_view,
            )
            .with_hint(tr!(
                state,
                "From the bottom of the screen to its top. The original's is 64°"
            )),
            Item::switch(state, tr!(state, "Times"), cockpit.times, |state, is_on| {
                state.options.cockpit.times = is_on
            })
            .with_hint(tr!(state, "Lap times, splits, gaps and the next medal")),
            Item::switch(
                state,
                tr!(state, "Direction arrow"),
                cockpit.arrow,
                |state, is_on| state.options.cockpit.arrow = is_on,
            ),
            Item::switch(state, tr!(state, "Map"), cockpit.map, |state, is_on| {
                state.options.cockpit.map = is_on
            }),
            Item::switch(state, tr!(state, "News"), cockpit.news, |state, is_on| {
                state.options.cockpit.news = is_on
            })
            .with_hint(tr!(state, "Messages about what happens to each car")),
            Item::switch(
                state,
                tr!(state, "Hints"),
                state.options.hints.on,
                |state, is_on| {
                    state.options.hints = Hints::default();
                    state.options.hints.on = is_on;
                },
            )
            .with_hint(tr!(state, "Turn them off and on to see them all again")),
            Item::back(state),
        ],
    )
}

type OptionField<const MAX: u32> = fn(&mut Options) -> &mut Bounded<MAX>;

/// A choice among `all` the numbers. 0 is shown as the word `zero`, and the others with their
/// `unit`.
pub(super) fn number<const MAX: u32>(
    label: &str,
    now: Bounded<MAX>,
    all: impl IntoIterator<Item = u32>,
    [zero, unit]: [&str; 2],
    field: OptionField<MAX>,
) -> Item {
    let name = |&number: &u32| {
        if number == 0 {
            zero.to_owned()
        } else {
            format!("{number}{unit}")
        }
    };
    Item::choice(label, now.0, all, name, move |state, number| {
        field(&mut state.options).0 = number
    })
}

/// A percentage that changes by `step`. It stops at both ends, so that a volume never jumps from
/// silent to full.
pub(super) fn percent<const MAX: u32>(
    label: &str,
    now: Bounded<MAX>,
    step: i32,
    field: OptionField<MAX>,
) -> Item {
    Item::stepper(label, format!("{}%", now.0), move |state, by| {
        field(&mut state.options).0 = now.0.saturating_add_signed(step * by as i32).min(MAX)
    })
}
