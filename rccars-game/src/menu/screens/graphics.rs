//! The options of the picture.

use rccars_fx::draw::Preset;
use rccars_fx::tr;

use super::Screen;
use super::options::number;
use crate::menu::page::{Item, Page, Panel};
use crate::state::State;
use crate::store::{Detail, Enhanced, Grade, Options, StyleChoice, Toggle};

pub(super) fn picture(state: &State) -> Page {
    let picture = &state.options.picture;
    let detail = |label, now: Detail, field: fn(&mut Options) -> &mut Detail| {
        Item::choice(
            label,
            now,
            Detail::ALL,
            |level| match level {
                Detail::Low => tr!(state, "Low"),
                Detail::Medium => tr!(state, "Medium"),
                Detail::High => tr!(state, "High"),
            },
            move |state, level| *field(&mut state.options) = level,
        )
    };
    Page::new(
        tr!(state, "Graphics"),
        Panel::Nothing,
        [
            Item::choice(
                tr!(state, "Style"),
                picture.style,
                StyleChoice::ALL,
                |style| match style {
                    StyleChoice::Automatic => tr!(state, "Automatic"),
                    StyleChoice::Original => tr!(state, "Original"),
                    StyleChoice::Enhanced => tr!(state, "Enhanced"),
                },
                |state, style| state.options.picture.style = style,
            )
            .with_hint(tr!(
                state,
                "Automatic uses Original only on the tracks of RC Cars. In a race, {key} switches",
                key = state
                    .key_labels
                    .label(crate::input::STYLE_KEY, state.catalogue())
            )),
            preset(state),
            Item::link(tr!(state, "Enhanced effects"), Screen::Effects)
                .with_hint(tr!(state, "Shadows, reflections and the rest, one by one")),
            number(
                tr!(state, "Anti-aliasing"),
                picture.antialiasing,
                [0, 1, 2, 4, 8],
                [tr!(state, "Automatic"), "x"],
                |options| &mut options.picture.antialiasing,
            )
            .with_hint(tr!(state, "Smooths jagged edges")),
            number(
                tr!(state, "Anisotropy"),
                picture.anisotropy,
                [0, 1, 2, 4, 8, 16],
                [tr!(state, "Automatic"), "x"],
                |options| &mut options.picture.anisotropy,
            )
            .with_hint(tr!(state, "Keeps distant ground sharp")),
            number(
                tr!(state, "Render scale"),
                picture.render_scale,
                [0, 25, 50, 75, 100, 150, 200],
                [tr!(state, "Automatic"), "%"],
                |options| &mut options.picture.render_scale,
            )
            .with_hint(tr!(state, "Lower is faster")),
            detail(tr!(state, "Scenery"), picture.scenery, |options| {
                &mut options.picture.scenery
            }),
            detail(tr!(state, "Effects"), picture.effects, |options| {
                &mut options.picture.effects
            }),
            detail(tr!(state, "Textures"), picture.textures, |options| {
                &mut options.picture.textures
            })
            .with_hint(tr!(state, "Takes effect in the next race")),
            Item::choice(
                tr!(state, "Menu race"),
                picture.menu_race,
                Toggle::ALL,
                |&toggle| toggle_name(state, toggle, !state.gpu.is_software),
                |state, toggle| state.options.picture.menu_race = toggle,
            )
            .with_hint(tr!(state, "A live race behind the menus")),
            Item::back(state),
        ],
    )
}

pub(super) fn effects(state: &State) -> Page {
    let enhanced = state.options.enhanced;
    let of_preset = Enhanced {
        preset: enhanced.preset,
        ..Enhanced::default()
    }
    .effects(state.gpu.preset);
    let effect = |label, now, automatic, field: fn(&mut Enhanced) -> &mut Toggle| {
        Item::choice(
            label,
            now,
            Toggle::ALL,
            |&toggle| toggle_name(state, toggle, automatic),
            move |state, toggle| *field(&mut state.options.enhanced) = toggle,
        )
    };
    Page::new(
        tr!(state, "Enhanced style"),
        Panel::Nothing,
        [
            preset(state),
            Item::choice(
                tr!(state, "Shadows"),
                enhanced.shadows,
                Grade::ALL,
                |&grade| grade_name(state, grade, of_preset.shadows),
                |state, grade| state.options.enhanced.shadows = grade,
            )
            .with_hint(tr!(state, "The sun's shadows of everything that moves")),
            effect(
                tr!(state, "Ambient occlusion"),
                enhanced.ambient_occlusion,
                of_preset.ambient_occlusion,
                |enhanced| &mut enhanced.ambient_occlusion,
            )
            .with_hint(tr!(state, "Darkens corners, and the ground under things")),
            effect(
                tr!(state, "Reflections"),
                enhanced.reflections,
                of_preset.reflections,
                |enhanced| &mut enhanced.reflections,
            )
            .with_hint(tr!(state, "Water mirrors the scene")),
            effect(
                tr!(state, "Soft edges"),
                enhanced.soft_edges,
                of_preset.soft_edges,
                |enhanced| &mut enhanced.soft_edges,
            )
            .with_hint(tr!(state, "Dust and water fade where they meet the ground")),
            effect(
                tr!(state, "Bloom"),
                enhanced.bloom,
                of_preset.bloom,
                |enhanced| &mut enhanced.bloom,
            )
            .with_hint(tr!(state, "Bright light glows")),
            effect(
                tr!(state, "Depth of field"),
                enhanced.depth_of_field,
                of_preset.depth_of_field,
                |enhanced| &mut enhanced.depth_of_field,
            )
            .with_hint(tr!(
                state,
                "Blurs what is out of focus in replays and photos"
            )),
            Item::back(state),
        ],
    )
}

fn preset(state: &State) -> Item {
    let presets = Grade::ALL.into_iter().filter(|&grade| grade != Grade::Off);
    Item::choice(
        tr!(state, "Preset"),
        state.options.enhanced.preset,
        presets,
        |&grade| grade_name(state, grade, Some(state.gpu.preset)),
        |state, preset| {
            state.options.enhanced = Enhanced {
                preset,
                ..Enhanced::default()
            }
        },
    )
    .with_hint(tr!(
        state,
        "Sets every effect of the enhanced style. Lower is faster"
    ))
}

/// The name of a grade. That of the automatic grade includes the level that it resolves to.
fn grade_name(state: &State, grade: Grade, automatic: Option<Preset>) -> String {
    let name = match grade.preset(automatic) {
        None => tr!(state, "Off"),
        Some(Preset::Low) => tr!(state, "Low"),
        Some(Preset::Medium) => tr!(state, "Medium"),
        Some(Preset::High) => tr!(state, "High"),
        Some(Preset::Ultra) => tr!(state, "Ultra"),
    };
    marked(state, name, grade == Grade::Automatic)
}

fn toggle_name(state: &State, toggle: Toggle, automatic: bool) -> String {
    let name = if toggle.is_on(automatic) {
        tr!(state, "On")
    } else {
        tr!(state, "Off")
    };
    marked(state, name, toggle == Toggle::Automatic)
}

fn marked(state: &State, name: &str, is_automatic: bool) -> String {
    if is_automatic {
        tr!(state, "Auto ({value})", value = name).to_string()
    } else {
        name.into()
    }
}
