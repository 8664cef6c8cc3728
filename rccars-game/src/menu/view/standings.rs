//! The results of an online race.

use std::fmt::Display;

use rccars_fx::draw::{Rect, WHITE};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_sim::MAX_PLAYERS;

use super::layout::{between, take_top};
use super::panels::{draw_face, face_in};
use super::theme::{ACCENT, BODY, FAINT, HEADING, MUTED, NOTE};
use crate::online::Standings;

/// The edges of the columns, as shares of the width. The place and the portrait come first, and
/// then the columns that have a heading.
const EDGES: [f32; 9] = [0.0, 0.05, 0.125, 0.36, 0.53, 0.68, 0.81, 0.9, 0.99];
const FIRST_FIGURE: usize = 4;

pub(super) fn draw(painter: &mut Painter, mut area: Rect, standings: &Standings) {
    painter.label(
        &standings.headline,
        take_top(&mut area, 34.0),
        HEADING.coloured(ACCENT),
    );
    if !standings.detail.is_empty() {
        painter.label(&standings.detail, take_top(&mut area, 24.0), BODY);
    }
    take_top(&mut area, 6.0);
    let cell = |row, column: usize| between(row, EDGES[column] + 0.008, EDGES[column + 1]);
    let align = |column| {
        if column < FIRST_FIGURE {
            Align::Start
        } else {
            Align::End
        }
    };
    let kit = painter.kit();
    let headings = [
        kit.text(41300, "Player"),
        kit.text(10059, "Car"),
        kit.text(41302, "Time"),
        kit.text(41304, "Best lap"),
        tr!(kit, "Points"),
        if standings.is_series {
            tr!(kit, "Series")
        } else {
            ""
        },
    ];
    let row = take_top(&mut area, 20.0);
    for (column, heading) in (2..).zip(headings) {
        painter.label(
            heading,
            cell(row, column),
            NOTE.scaled(0.75).aligned(align(column)),
        );
    }
    let height = area.height / MAX_PLAYERS as f32;
    for (place, driver) in (1..).zip(&standings.rows) {
        let row = take_top(&mut area, height);
        if driver.is_own {
            painter.rounded(row, 8.0, FAINT);
        }
        painter.label(
            place,
            cell(row, 0),
            HEADING.scaled(1.0).aligned(Align::Centre),
        );
        draw_face(
            painter,
            driver.portrait.as_deref().unwrap_or_default(),
            face_in(cell(row, 1)),
        );
        let mut write = |column, text: &dyn Display, colour| {
            painter.label(
                text,
                cell(row, column),
                BODY.scaled(0.92).coloured(colour).aligned(align(column)),
            );
        };
        write(2, &driver.name, WHITE);
        write(3, &driver.car, MUTED);
        match driver.time {
            Some(time) => write(4, &time, WHITE),
            None => write(4, &tr!(kit, "No finish"), MUTED),
        }
        match driver.best_lap {
            Some(time) => write(5, &time, MUTED),
            None => write(5, &"-", MUTED),
        }
        if let Some([points, total]) = driver.points {
            write(6, &points, ACCENT);
            if standings.is_series {
                write(7, &total, WHITE);
            }
        }
    }
}
