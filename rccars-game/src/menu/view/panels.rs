//! The card beside a page's items.

use std::fmt::Display;

use rccars_formats::catalog::TrackInfo;
use rccars_fx::draw::Rect;
use rccars_fx::ui::{Align, Painter};
use rccars_sim::career::{Part, RecordKind};
use rccars_sim::{Mode, PlayerSetup, RaceTime};

use super::Banner;
use super::gallery::Gallery;
use super::layout::{between, inset, take_top};
use super::theme::{
    ACCENT, BODY, FAINT, FIGURE, HEADING, LINE, MUTED, NOTE, PADDING, PLATE, RADIUS, WARNING,
};
use super::{chat, room, standings, tables};
use crate::menu::money::Money;
use crate::menu::page::Panel;
use crate::menu::screens::part_label;
use crate::state::State;

/// The part of a track's photo that holds the picture, in UV.
const PHOTO: Rect = Rect::new(0.109, 0.203, 0.782, 0.59);
const PHOTO_ASPECT: f32 = 4.0 / 3.0;
const PLAYER_CARD_HEIGHT: f32 = 160.0;
const REPORT_HEADING: f32 = 38.0;
/// The sizes that a long text may have, as shares of the usual.
const SMALL_PRINT: [f32; 4] = [0.9, 0.8, 0.7, 0.6];

pub(super) fn draw(
    painter: &mut Painter,
    panel: &Panel,
    mut area: Rect,
    state: &State,
    gallery: &mut Gallery,
) {
    let inside = inset(area, PADDING);
    match panel {
        Panel::Nothing | Panel::Results => return,
        Panel::Player => {
            let note =
                game_note(state).map(|note| painter.paragraph_height(note, inside, LINE, NOTE));
            area.height = PLAYER_CARD_HEIGHT + note.map_or(0.0, |height| height + 12.0);
        }
        Panel::Text { body, .. } => {
            area.height = 2.0 * PADDING + 48.0 + painter.paragraph_height(body, inside, 26.0, BODY)
        }
        Panel::Report { body, .. } => {
            let room = Rect {
                height: inside.height - REPORT_HEADING,
                ..inside
            };
            area.height = 2.0 * PADDING + REPORT_HEADING + fit(painter, body, room).1;
        }
        _ => {}
    }
    painter.rounded(area, RADIUS, PLATE);
    let mut area = inset(area, PADDING);
    match *panel {
        Panel::Nothing | Panel::Results => {}
        Panel::Player => draw_player(painter, area, state),
        Panel::Track(ref track) => draw_track(painter, area, track, state, gallery),
        Panel::Championship(ref track) => {
            tables::draw_championship(painter, area, track, state, gallery)
        }
        Panel::Records(ref track, kind) => tables::draw_records(painter, area, track, kind, state),
        Panel::LineUp(ref starters) => tables::draw_line_up(painter, area, starters, state),
        Panel::Room(marked) => room::draw(painter, inset(area, -5.0), marked, state, gallery),
        Panel::Chat => {
            if let Some(room) = &state.online.room {
                chat::draw(painter, area, &room.chat, true);
            }
        }
        Panel::Standings(ref standings) => standings::draw(painter, area, standings),
        Panel::Car(ref car, ref words) => draw_car(painter, area, car, words, state, gallery),
        Panel::Text {
            ref heading,
            ref body,
        } => {
            painter.label(heading, take_top(&mut area, 40.0), HEADING.coloured(ACCENT));
            take_top(&mut area, 7.0);
            painter.paragraph(body, area, 26.0, BODY);
        }
        Panel::Report {
            ref heading,
            ref body,
        } => {
            let line = take_top(&mut area, REPORT_HEADING);
            painter.label(
                heading,
                Rect {
                    height: 30.0,
                    ..line
                },
                HEADING.scaled(1.1).coloured(ACCENT),
            );
            draw_fitted(painter, body, area);
        }
    }
}

/// A plate at the bottom of the screen, between the gauges, which grows upwards with the message.
pub(super) fn draw_fault(painter: &mut Painter, message: &str) {
    const BOTTOM: f32 = 578.0;
    const HEADING_HEIGHT: f32 = 24.0;
    let mut area = Rect::new(130.0, 0.0, 540.0, 300.0);
    area.height = HEADING_HEIGHT + fit(painter, message, area).1;
    area.y = BOTTOM - area.height;
    painter.rounded(inset(area, -12.0), RADIUS, PLATE);
    painter.label(
        "The last save cannot be raced, so this is the one before.",
        take_top(&mut area, HEADING_HEIGHT),
        BODY.coloured(WARNING),
    );
    draw_fitted(painter, message, area);
}

/// A few words over the race, between the clock and the cockpit's messages.
pub(super) fn draw_banner(painter: &mut Painter, banner: &Banner) {
    let heading = HEADING.scaled(1.0).coloured(ACCENT).aligned(Align::Centre);
    let note = NOTE.scaled(0.82).aligned(Align::Centre);
    let width = painter
        .measure(&banner.heading, heading)
        .max(painter.measure(&banner.note, note))
        .min(420.0);
    let height = if banner.note.is_empty() { 26.0 } else { 45.0 };
    let mut area = Rect::centred([400.0, 106.0], [width + 1.0, height]);
    painter.rounded(
        Rect::centred(area.centre(), [width + 32.0, height + 12.0]),
        RADIUS,
        PLATE,
    );
    painter.label(&banner.heading, take_top(&mut area, 26.0), heading);
    painter.label(&banner.note, area, note);
}

/// The largest size at which `text` fits into `area`, as a share of the usual, and its height at that.
fn fit(painter: &Painter, text: &str, area: Rect) -> (f32, f32) {
    let endless = Rect {
        height: 2.0 * area.height + LINE,
        ..area
    };
    let height =
        |scale: f32| painter.paragraph_height(text, endless, LINE * scale, BODY.scaled(scale));
    let [larger @ .., smallest] = SMALL_PRINT;
    let scale = larger
        .into_iter()
        .find(|&scale| height(scale) <= area.height)
        .unwrap_or(smallest);
    (scale, height(scale).min(area.height))
}

fn draw_fitted(painter: &mut Painter, text: &str, mut area: Rect) {
    // Rounding must not cost the last line.
    area.height += 0.1;
    let (scale, _) = fit(painter, text, area);
    painter.paragraph(text, area, LINE * scale, BODY.scaled(scale));
}

/// Where the car stands in a [`Panel::Car`].
pub(super) fn turntable(panel: Rect) -> Rect {
    Rect {
        y: panel.y + 46.0,
        height: 250.0,
        ..inset(panel, PADDING)
    }
}

pub(super) fn draw_face(painter: &mut Painter, file: &str, area: Rect) {
    match painter.kit().portrait(file) {
        Some(face) => painter.picture(&face, area),
        None => painter.rounded(area, 6.0, FAINT),
    }
}

/// The place of a face in the middle of a table's cell.
pub(super) fn face_in(cell: Rect) -> Rect {
    let height = 0.88 * cell.height;
    Rect::centred(cell.centre(), [height * 128.0 / 158.0, height])
}

/// The middle of a track's photo, or failing that of its map, cut to fit.
pub(super) fn draw_photo(
    painter: &mut Painter,
    area: Rect,
    track: &TrackInfo,
    state: &State,
    gallery: &mut Gallery,
) {
    let (picture, part, aspect) = match gallery.picture(state, &track.picture_texture(0)) {
        None if !gallery.is_loading() => (gallery.map(state, track), Rect::UNIT, 1.0),
        photo => (photo, PHOTO, PHOTO_ASPECT),
    };
    let Some(picture) = picture else {
        painter.rounded(area, 6.0, FAINT);
        let words = if gallery.is_loading() {
            painter.kit().text(41920, "Loading")
        } else {
            "No picture"
        };
        return painter.label(words, area, NOTE.aligned(Align::Centre));
    };
    let stretch = area.aspect() / aspect;
    let size = [
        part.width * stretch.min(1.0),
        part.height / stretch.max(1.0),
    ];
    painter.picture(&picture.showing(Rect::centred(part.centre(), size)), area);
}

fn draw_player(painter: &mut Painter, mut area: Rect, state: &State) {
    let (kit, player) = (painter.kit(), state.players.current());
    let card = take_top(&mut area, PLAYER_CARD_HEIGHT - 2.0 * PADDING);
    draw_face(
        painter,
        &player.portrait,
        Rect {
            width: 100.0,
            ..card
        },
    );
    let (profile, mut text) = (
        &player.profile,
        Rect {
            x: card.x + 118.0,
            width: card.width - 118.0,
            ..card
        },
    );
    painter.label(&profile.name, take_top(&mut text, 32.0), HEADING);
    painter.label(
        kit.text(40_550 + profile.rank() as u32, ""),
        take_top(&mut text, 24.0),
        BODY.coloured(ACCENT),
    );
    draw_figure(
        painter,
        &mut text,
        kit.text(41600, "Cash"),
        Money(profile.cash),
    );
    draw_figure(painter, &mut text, kit.text(41601, "Score"), profile.score);
    draw_figure(
        painter,
        &mut text,
        "Raced",
        format_args!("{:.1} km", profile.metres_driven / 1000.0),
    );
    if let Some(note) = game_note(state) {
        take_top(&mut area, 11.0);
        painter.paragraph(note, area, LINE, NOTE);
    }
}

/// What the player should know about the game that this career belongs to.
fn game_note(state: &State) -> Option<&'static str> {
    if state.saves.is_modded {
        return Some(
            "Your mods change the race, so they have their own careers, records and ghosts.",
        );
    }
    let note =
        "This is the built-in game. To play RC Cars itself, choose it under Options, Game folder.";
    state.content.is_demo().then_some(note)
}

fn draw_track(
    painter: &mut Painter,
    mut area: Rect,
    track: &TrackInfo,
    state: &State,
    gallery: &mut Gallery,
) {
    let photo = take_top(&mut area, 250.0);
    draw_photo(painter, photo, track, state, gallery);
    if let Some(map) = gallery.map(state, track) {
        let corner = Rect::new(
            photo.x + photo.width - 106.0,
            photo.y + photo.height - 106.0,
            98.0,
            98.0,
        );
        painter.rounded(inset(corner, -2.0), 3.0, PLATE);
        painter.picture(&map, corner);
    }
    take_top(&mut area, 8.0);
    let heading = take_top(&mut area, 36.0);
    painter.label(
        state.shown_content().track_name(track),
        between(heading, 0.0, 0.62),
        HEADING,
    );
    let added_car = state
        .car(Mode::Quick)
        .added()
        .and_then(|name| state.content.rules.added_car(name))
        .map(crate::store::records_name);
    let records = state.records_id(&track.id);
    if let Some(lap) =
        records.and_then(|id| state.profile().record_in(added_car, &id, RecordKind::Lap))
    {
        let label = painter.kit().text(41304, "Best lap");
        painter.label(
            format_args!("{label} {}", RaceTime(lap.value)),
            between(heading, 0.64, 1.0),
            FIGURE.coloured(ACCENT),
        );
    }
    if let Some(slot) = track.id.slot() {
        let description = painter.kit().text(40_020 + slot.index() as u32, "");
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    } else if let Some(Err(_)) = state.inspections.of(&track.id) {
        let advice = "This track has errors. Start its race, or look under Mods, to read them.";
        painter.paragraph(advice, area, LINE, BODY.coloured(WARNING));
    } else if let Some(Ok(opened)) = state.content.mod_of(&track.id).map(|entry| &entry.opened) {
        let manifest = opened.manifest();
        if let Some(author) = &manifest.author {
            painter.label(
                format_args!("By {author}"),
                take_top(&mut area, LINE),
                BODY.coloured(MUTED),
            );
        }
        let description = manifest.description.as_deref().unwrap_or_default();
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    }
}

fn draw_car(
    painter: &mut Painter,
    mut area: Rect,
    car: &PlayerSetup,
    words: &str,
    state: &State,
    gallery: &mut Gallery,
) {
    painter.label(
        state.shown_content().car_name(car.car()),
        take_top(&mut area, 28.0),
        HEADING,
    );
    let stage = take_top(&mut area, 252.0);
    if let Some(name) = car.added {
        match gallery.added_car(state, name) {
            None => painter.label(
                painter.kit().text(41920, "Loading"),
                stage,
                NOTE.aligned(Align::Centre),
            ),
            Some(Err(error)) => {
                painter.paragraph(
                    error,
                    inset(stage, 8.0),
                    LINE * 0.8,
                    BODY.scaled(0.8).aligned(Align::Start),
                );
            }
            Some(Ok(())) => {}
        }
        painter.paragraph(
            words,
            area,
            LINE,
            BODY.coloured(MUTED).aligned(Align::Start),
        );
        return;
    }
    let levels = take_top(&mut area, 40.0);
    for (column, part) in Part::ALL.into_iter().enumerate() {
        let cell = between(levels, column as f32 / 3.0, (column as f32 + 0.92) / 3.0);
        painter.label(
            part_label(state, part),
            Rect {
                height: 22.0,
                ..cell
            },
            NOTE,
        );
        for step in 0..3 {
            let pip = between(
                Rect {
                    y: cell.y + 24.0,
                    height: 7.0,
                    ..cell
                },
                f32::from(step) / 3.0,
                (f32::from(step) + 0.9) / 3.0,
            );
            painter.rounded(
                pip,
                3.5,
                if step < part.level(car.upgrades) {
                    ACCENT
                } else {
                    FAINT
                },
            );
        }
    }
    // The original's data sheets have a line for each figure.
    let scale = if words.lines().count() > 3 { 0.6 } else { 1.0 };
    painter.paragraph(
        words,
        Rect {
            height: area.height + PADDING / 2.0,
            ..area
        },
        LINE * scale,
        BODY.scaled(scale).coloured(MUTED).aligned(Align::Start),
    );
}

fn draw_figure(painter: &mut Painter, area: &mut Rect, label: &str, figure: impl Display) {
    let line = take_top(area, LINE);
    painter.label(label, between(line, 0.0, 0.5), NOTE);
    painter.label(figure, between(line, 0.5, 1.0), FIGURE);
}
