//! The panels that are lists: the championship, records and a race's line-up.

use std::fmt::Display;

use rccars_formats::catalog::TrackInfo;
use rccars_fx::draw::{Rect, Rgba, WHITE};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_sim::RaceTime;
use rccars_sim::career::{Date, RecordKind, leaderboard_in};

use super::gallery::Gallery;
use super::layout::{between, take_top};
use super::panels::{draw_face, take_stage};
use super::theme::{ACCENT, BODY, DISABLED, FAINT, FIGURE, HEADING, MUTED};
use super::track::draw_photo;
use crate::menu::GridEntry;
use crate::menu::money::Money;
use crate::state::State;

const ROW: f32 = 26.0;

pub(super) fn draw_championship(
    painter: &mut Painter,
    mut area: Rect,
    chosen: &TrackInfo,
    has_car: bool,
    state: &State,
    gallery: &mut Gallery,
) -> Option<Rect> {
    const EDGES: [f32; 6] = [0.02, 0.4, 0.55, 0.7, 0.87, 0.98];
    let championship = &state.content.rules.championship;
    let profile = state.profile();
    let photo_height = area.height - ROW * (championship.stages().len() + 1) as f32 - 8.0;
    let mut photo = take_top(&mut area, photo_height);
    let car_place = has_car.then(|| take_stage(painter, &mut photo));
    draw_photo(painter, photo, chosen, state, gallery);
    take_top(&mut area, 8.0);
    draw_row(
        painter,
        take_top(&mut area, ROW),
        EDGES,
        MUTED,
        [
            &tr!(state, "Track"),
            &painter.kit().text(41601, "Score"),
            &tr!(state, "Fee"),
            &tr!(state, "Prize"),
            &tr!(state, "Best"),
        ],
    );
    for stage in championship.stages() {
        let row = take_top(&mut area, ROW);
        if chosen.id == stage.track {
            painter.rounded(row, 6.0, FAINT);
        }
        let colour = match championship.check_earned(profile, stage.track) {
            Err(_) => DISABLED,
            Ok(()) if profile.has_won(stage.track) => ACCENT,
            Ok(()) => WHITE,
        };
        let track = TrackInfo::from(stage.track);
        let best = profile
            .tracks
            .get(&track.id)
            .and_then(|records| records.best_place);
        let best: &dyn Display = best.as_ref().map_or(&"-", |place| place);
        let name = state.content.track_name(&track);
        draw_row(
            painter,
            row,
            EDGES,
            colour,
            [
                &name,
                &stage.score_needed,
                &Money(stage.fee),
                &Money(stage.prizes[0]),
                best,
            ],
        );
    }
    car_place
}

pub(super) fn draw_records(
    painter: &mut Painter,
    mut area: Rect,
    track: &TrackInfo,
    kind: RecordKind,
    state: &State,
) {
    const EDGES: [f32; 5] = [0.02, 0.3, 0.5, 0.76, 0.98];
    painter.label(
        state.content.track_name(track),
        take_top(&mut area, 40.0),
        HEADING,
    );
    let Some(id) = state.records_id(&track.id) else {
        let words = match state.inspections.of(&track.id) {
            Some(_) => tr!(state, "This track has errors."),
            None => painter.kit().text(41920, "Loading"),
        };
        return painter.label(words, take_top(&mut area, ROW), BODY.coloured(MUTED));
    };
    let board = leaderboard_in(
        state.choices.record_car,
        state.players.all().map(|player| &player.profile),
        &id,
        kind,
    );
    if board.is_empty() {
        painter.label(
            tr!(state, "Nobody has set this record yet."),
            take_top(&mut area, ROW),
            BODY.coloured(MUTED),
        );
    }
    let room = (area.height / ROW) as usize;
    for (rank, (player, record)) in (1..).zip(board).take(room) {
        let colour = if player.name == state.profile().name {
            ACCENT
        } else {
            WHITE
        };
        let value: &dyn Display = if kind == RecordKind::Prize {
            &Money(record.value as u32)
        } else {
            &RaceTime(record.value)
        };
        let Date { year, month, day } = record.date;
        let car = record.added_car.map_or_else(
            || state.content.car_name(record.car),
            |name| state.content.record_car_name(name).0,
        );
        let cells: [&dyn Display; 4] = [
            &format_args!("{rank}. {}", player.name),
            value,
            &car,
            &format_args!("{year}-{month:02}-{day:02}"),
        ];
        draw_row(painter, take_top(&mut area, ROW), EDGES, colour, cells);
    }
}

pub(super) fn draw_line_up(
    painter: &mut Painter,
    mut area: Rect,
    starters: &[GridEntry],
    state: &State,
) {
    let height = area.height / starters.len().max(6) as f32;
    for starter in starters {
        let row = take_top(&mut area, height);
        draw_face(
            painter,
            &starter.portrait,
            Rect::new(
                row.x,
                row.y + 3.0,
                (height - 6.0) * 128.0 / 158.0,
                height - 6.0,
            ),
        );
        painter.label(
            &starter.name,
            between(row, 0.17, 0.6),
            HEADING
                .scaled(1.0)
                .coloured(if starter.is_seated { ACCENT } else { WHITE }),
        );
        painter.label(
            state.content.car_name(starter.car),
            between(row, 0.62, 1.0),
            FIGURE.coloured(MUTED),
        );
    }
}

/// `edges` are shares of the row's width; the first cell keeps left and the others right.
fn draw_row<const EDGES: usize, const CELLS: usize>(
    painter: &mut Painter,
    row: Rect,
    edges: [f32; EDGES],
    colour: Rgba,
    cells: [&dyn Display; CELLS],
) {
    for (column, (cell, ends)) in cells.into_iter().zip(edges.windows(2)).enumerate() {
        let (align, gap) = if column == 0 {
            (Align::Start, 0.0)
        } else {
            (Align::End, 0.015)
        };
        painter.label(
            cell,
            between(row, ends[0] + gap, ends[1]),
            BODY.scaled(0.9).coloured(colour).aligned(align),
        );
    }
}
