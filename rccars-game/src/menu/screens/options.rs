//! The options, but for the controls.

use rccars_formats::text::Language;

use super::{Screen, game_folder};
use crate::menu::page::{Item, Page, Panel};
use crate::state::State;
use crate::store::{Bounded, Detail, MusicStyle, Options};

const NEXT_RACE: &str = "Takes effect in the next race";

pub(super) fn options(state: &State) -> Page {
    let (content, language) = (&state.content, state.content.kit.language().name());
    let capitalised = |name: &String| {
        name.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(name.chars().skip(1))
            .collect::<String>()
    };
    Page::new(
        content.kit.text(10044, "Options"),
        Panel::Nothing,
        [
            Item::link("Display", Screen::Display),
            Item::link("Picture", Screen::Picture),
            Item::link("Sound", Screen::Sound),
            Item::link("Cockpit", Screen::Cockpit),
            Item::link("Controls", Screen::Controls),
            Item::choice(
                "Language",
                language.to_owned(),
                Language::installed(&content.install),
                capitalised,
                |state, name| {
                    state.content.set_language(&name);
                    state.options.language = name;
                },
            )
            .hinting("The languages that your copy of the game has"),
            game_folder::link(),
            Item::back(state),
        ],
    )
}

pub(super) fn display(state: &State) -> Page {
    let display = &state.options.display;
    let gpus = [String::new()].into_iter().chain(state.gpu_names.clone());
    let gpu = |name: &String| {
        if name.is_empty() {
            "Automatic".into()
        } else {
            name.clone()
        }
    };
    Page::new(
        "Display",
        Panel::Nothing,
        [
            Item::choice(
                "Mode",
                display.fullscreen,
                [false, true],
                |&full| if full { "Borderless" } else { "Window" },
                |state, full| state.options.display.fullscreen = full,
            )
            .hinting("Alt+Enter switches at any time"),
            Item::switch("Vertical sync", display.vsync, |state, is_on| {
                state.options.display.vsync = is_on
            }),
            number(
                "Frame limit",
                display.frame_limit,
                [0, 30, 60, 90, 120, 144, 240],
                ["None", ""],
                |options| &mut options.display.frame_limit,
            ),
            Item::choice("GPU", display.gpu.clone(), gpus, gpu, |state, name| {
                state.options.display.gpu = name
            })
            .hinting("Takes effect when the game next starts"),
            Item::back(state),
        ],
    )
}

pub(super) fn picture(state: &State) -> Page {
    let picture = &state.options.picture;
    let detail = |label, now: Detail, field: fn(&mut Options) -> &mut Detail| {
        Item::choice(
            label,
            now,
            Detail::ALL,
            |level| format!("{level:?}"),
            move |state, level| *field(&mut state.options) = level,
        )
    };
    Page::new(
        "Picture",
        Panel::Nothing,
        [
            number(
                "Anti-aliasing",
                picture.antialiasing,
                [0, 1, 2, 4, 8],
                ["Automatic", "x"],
                |options| &mut options.picture.antialiasing,
            )
            .hinting("Smooths jagged edges"),
            number(
                "Anisotropy",
                picture.anisotropy,
                [0, 1, 2, 4, 8, 16],
                ["Automatic", "x"],
                |options| &mut options.picture.anisotropy,
            )
            .hinting("Keeps distant ground sharp"),
            number(
                "Render scale",
                picture.render_scale,
                [0, 25, 50, 75, 100, 150, 200],
                ["Automatic", "%"],
                |options| &mut options.picture.render_scale,
            )
            .hinting("Lower is faster"),
            detail("Scenery", picture.scenery, |options| {
                &mut options.picture.scenery
            }),
            detail("Effects", picture.effects, |options| {
                &mut options.picture.effects
            }),
            detail("Textures", picture.textures, |options| {
                &mut options.picture.textures
            })
            .hinting(NEXT_RACE),
            Item::back(state),
        ],
    )
}

pub(super) fn sound(state: &State) -> Page {
    let sound = &state.options.sound;
    let styles = [MusicStyle::Both, MusicStyle::Rock, MusicStyle::Techno];
    Page::new(
        "Sound",
        Panel::Nothing,
        [
            percent("Effects", sound.effects, 10, |options| {
                &mut options.sound.effects
            }),
            percent("Music", sound.music, 10, |options| &mut options.sound.music),
            Item::choice(
                "Music style",
                sound.music_style,
                styles,
                |style| format!("{style:?}"),
                |state, style| state.options.sound.music_style = style,
            ),
            Item::back(state),
        ],
    )
}

pub(super) fn cockpit(state: &State) -> Page {
    let cockpit = &state.options.cockpit;
    Page::new(
        "Cockpit",
        Panel::Nothing,
        [
            Item::switch("Direction arrow", cockpit.arrow, |state, is_on| {
                state.options.cockpit.arrow = is_on
            }),
            Item::switch("Map", cockpit.map, |state, is_on| {
                state.options.cockpit.map = is_on
            }),
            Item::switch("News", cockpit.news, |state, is_on| {
                state.options.cockpit.news = is_on
            })
            .hinting("Lines on what happens to each car"),
            Item::back(state),
        ],
    )
}

type Field<const MAX: u32> = fn(&mut Options) -> &mut Bounded<MAX>;

/// One of some numbers, with a word for 0 and a unit for the rest.
fn number<const MAX: u32>(
    label: &str,
    now: Bounded<MAX>,
    all: impl IntoIterator<Item = u32>,
    [zero, unit]: [&str; 2],
    field: Field<MAX>,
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

/// It stops at both ends, so that a volume never leaps from silent to full.
pub(super) fn percent<const MAX: u32>(
    label: &str,
    now: Bounded<MAX>,
    step: i32,
    field: Field<MAX>,
) -> Item {
    Item::stepper(label, format!("{}%", now.0), move |state, by| {
        field(&mut state.options).0 = now.0.saturating_add_signed(step * by as i32).min(MAX)
    })
}
