//! The card beside a page's items.

use std::fmt::Display;

use rccars_fx::draw::{Quad, Rect, Rgba};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_physics::Upgrades;

use rccars_sim::PlayerSetup;

use super::Banner;
use super::gallery::Gallery;
use super::layout::{between, inset, take_top};
use super::theme::{
    ACCENT, BODY, FAINT, FIGURE, HEADING, LINE, NOTE, PADDING, PLATE, RADIUS, WARNING,
};
use super::{chat, room, standings, tables, track};
use crate::menu::money::Money;
use crate::menu::page::Panel;

use crate::state::State;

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
            return track::draw(painter, area, track, car.as_ref(), state, gallery);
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
            "Your last save has an error, so this is the previous version."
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

fn draw_player(painter: &mut Painter, mut area: Rect, state: &State) {
    let kit = painter.kit();
    let player = state.players.current();
    let card = take_top(&mut area, PLAYER_CARD_HEIGHT - 2.0 * PADDING);
    draw_face(
        painter,
        &player.portrait,
        Rect {
            width: 100.0,
            ..card
        },
    );
    let profile = &player.profile;
    let mut text = Rect {
        x: card.x + 118.0,
        width: card.width - 118.0,
        ..card
    };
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
