//! The card beside a page's items.

use std::fmt::Display;

use rccars_formats::catalog::TrackInfo;
use rccars_fx::draw::{Quad, Rect, Rgba};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_physics::Upgrades;
use rccars_sim::career::RecordKind;
use rccars_sim::{Mode, PlayerSetup, RaceTime};

use super::Banner;
use super::gallery::Gallery;
use super::layout::{between, inset, take_top};
use super::theme::{
    ACCENT, BODY, FAINT, FIGURE, HEADING, LINE, MUTED, NOTE, PADDING, PLATE, RADIUS, WARNING,
};
use super::{chat, medals, room, standings, tables};
use crate::menu::money::Money;
use crate::menu::page::Panel;

use crate::state::State;

/// The part of a track's photo that holds the picture, in UV.
const PHOTO: Rect = Rect::new(0.109, 0.203, 0.782, 0.59);
const PHOTO_ASPECT: f32 = 4.0 / 3.0;
/// The colours behind a car, at the top and on the floor.
const STAGE: [Rgba; 2] = [[26, 36, 72, 255], [118, 134, 178, 255]];
const PLAYER_CARD_HEIGHT: f32 = 160.0;
const REPORT_HEADING: f32 = 38.0;
/// The sizes that a long text may have, as shares of the usual.
const SMALL_PRINT: [f32; 4] = [0.9, 0.8, 0.7, 0.6];

/// Draws `panel` in `area`. Returns the area for the panel's [car](Panel::car), which the caller
/// draws.
pub(super) fn draw(
    painter: &mut Painter,
    panel: &Panel,
    mut area: Rect,
    state: &State,
    gallery: &mut Gallery,
) -> Option<Rect> {
    let inside = inset(area, PADDING);
    match panel {
        Panel::Nothing | Panel::Results | Panel::Credits(_) => return None,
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
        Panel::Nothing | Panel::Results | Panel::Credits(_) => {}
        Panel::Player => draw_player(painter, area, state),
        Panel::Track(ref track, ref car) => {
            return draw_track(painter, area, track, car.as_ref(), state, gallery);
        }
        Panel::Championship(ref track, ref car) => {
            return tables::draw_championship(painter, area, track, car.is_some(), state, gallery);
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
        Panel::Car {
            ref car,
            offer,
            ref words,
        } => return Some(draw_car(painter, area, car, offer, words, state, gallery)),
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
    None
}

/// Draws a mod's error at the bottom of the screen, between the gauges. The plate grows upwards
/// with the message.
pub(super) fn draw_fault(painter: &mut Painter, message: &str) {
    const BOTTOM: f32 = 578.0;
    const HEADING_HEIGHT: f32 = 24.0;
    let message = &crate::words::with_plain_quotes(message);
    let mut area = Rect::new(130.0, 0.0, 540.0, 300.0);
    area.height = HEADING_HEIGHT + fit(painter, message, area).1;
    area.y = BOTTOM - area.height;
    painter.rounded(inset(area, -12.0), RADIUS, PLATE);
    painter.label(
        tr!(
            painter,
            "The last save cannot be raced, so this is the one before."
        ),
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

/// Cuts a place for the car off the right of a track's `photo`.
pub(super) fn take_stage(painter: &mut Painter, photo: &mut Rect) -> Rect {
    let stage = between(*photo, 0.56, 1.0);
    *photo = between(*photo, 0.0, 0.545);
    draw_stage(painter, stage);
    stage
}

/// A backdrop that grows lighter towards the floor, so that dark tyres and the shadow show.
fn draw_stage(painter: &mut Painter, area: Rect) {
    let [top, floor] = STAGE;
    let mut backdrop = Quad::new(area);
    backdrop.colours = [top, top, floor, floor];
    painter.quad(None, backdrop);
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
            tr!(state, "No picture")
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
        tr!(state, "Raced"),
        tr!(
            state,
            "{distance} km",
            distance = format!("{:.1}", profile.metres_driven / 1000.0)
        ),
    );
    if let Some(note) = game_note(state) {
        take_top(&mut area, 11.0);
        painter.paragraph(note, area, LINE, NOTE);
    }
}

/// What the player should know about the game that this career belongs to.
fn game_note(state: &State) -> Option<&str> {
    if state.saves.is_modded {
        return Some(tr!(
            state,
            "Your mods change the race, so they have their own careers, records and ghosts."
        ));
    }
    let note = tr!(
        state,
        "This is the built-in game. To play RC Cars itself, choose it under Options, Game folder."
    );
    state.content.is_demo().then_some(note)
}

fn draw_track(
    painter: &mut Painter,
    mut area: Rect,
    track: &TrackInfo,
    car: Option<&PlayerSetup>,
    state: &State,
    gallery: &mut Gallery,
) -> Option<Rect> {
    let mut photo = take_top(&mut area, if car.is_some() { 216.0 } else { 250.0 });
    let stage = car.map(|_| take_stage(painter, &mut photo));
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
    let strip = Rect {
        y: area.y + area.height - medals::HEIGHT + 6.0,
        height: medals::HEIGHT,
        ..area
    };
    if car.is_some_and(|car| medals::draw(painter, strip, &track.id, car, state)) {
        area.height = strip.y - area.y;
    }
    if let Some(slot) = track.id.slot() {
        let description = painter.kit().text(40_020 + slot.index() as u32, "");
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    } else if let Some(Err(_)) = state.inspections.of(&track.id) {
        let advice = tr!(
            state,
            "This track has errors. Start its race, or look under Mods, to read them."
        );
        painter.paragraph(advice, area, LINE, BODY.coloured(WARNING));
    } else if let Some(Ok(opened)) = state.content.mod_of(&track.id).map(|entry| &entry.opened) {
        let manifest = opened.manifest();
        if let Some(author) = &manifest.author {
            painter.label(
                tr!(state, "By {author}", author = author),
                take_top(&mut area, LINE),
                BODY.coloured(MUTED),
            );
        }
        let description = manifest.description.as_deref().unwrap_or_default();
        painter.paragraph(description, area, LINE, BODY.coloured(MUTED));
    }
    stage
}

fn draw_car(
    painter: &mut Painter,
    area: Rect,
    car: &PlayerSetup,
    offer: Option<Upgrades>,
    words: &str,
    state: &State,
    gallery: &mut Gallery,
) -> Rect {
    let mut area = inset(area, -6.0);
    let stage = take_top(&mut area, 280.0);
    draw_stage(painter, stage);
    let name = Rect {
        height: 28.0,
        ..inset(stage, 10.0)
    };
    painter.label(state.shown_content().car_name(car.car()), name, HEADING);
    match car.added.map(|name| gallery.added_car(state, name)) {
        Some(None) => painter.label(
            painter.kit().text(41920, "Loading"),
            stage,
            BODY.aligned(Align::Centre),
        ),
        Some(Some(Err(error))) => draw_fitted(
            painter,
            &crate::words::with_plain_quotes(error),
            inset(stage, 44.0),
        ),
        Some(Some(Ok(()))) | None => {}
    }
    take_top(&mut area, 4.0);
    let bars = take_top(&mut area, 70.0);
    if let Some(figures) = gallery.figures(state, car.car()) {
        figures.draw(painter, bars, car.upgrades, offer);
    }
    // The original's descriptions have a line for each figure, which would not fit here.
    draw_fitted(painter, &Vec::from_iter(words.lines()).join("  "), area);
    // The showroom leaves room above the car for its antenna, which may reach past the stage.
    Rect {
        y: stage.y - 0.22 * stage.height,
        height: 1.26 * stage.height,
        ..stage
    }
}

fn draw_figure(painter: &mut Painter, area: &mut Rect, label: &str, figure: impl Display) {
    let line = take_top(area, LINE);
    painter.label(label, between(line, 0.0, 0.5), NOTE);
    painter.label(figure, between(line, 0.5, 1.0), FIGURE);
}
