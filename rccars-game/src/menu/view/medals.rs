//! The three medals of a track, with their times.

use rccars_formats::catalog::TrackId;
use rccars_fx::cockpit::draw_medal;
use rccars_fx::draw::{Rect, WHITE};
use rccars_fx::tr;
use rccars_fx::ui::{Align, Painter};
use rccars_sim::{Medal, PlayerSetup, RaceTime};

use super::layout::{between, inset};
use super::theme::{BODY, FAINT, GOOD, MUTED, NOTE};
use crate::medals::MedalKey;
use crate::state::State;

pub(super) const HEIGHT: f32 = 40.0;

/// Draws the medals for `car`. Returns false, and draws nothing, if they are not known.
pub(super) fn draw(
    painter: &mut Painter,
    area: Rect,
    track: &TrackId,
    car: &PlayerSetup,
    state: &State,
) -> bool {
    let Some(Some(medals)) = state.medals.of(&MedalKey::new(&state.content, track, car)) else {
        return false;
    };
    let Some(course) = state.records_id(track) else {
        return false;
    };
    let earned = state
        .players
        .current()
        .bests
        .of(&course, state.content.records_car(car.car()))
        .medal;
    for (index, medal) in Medal::ALL.into_iter().enumerate() {
        let cell = inset(
            between(area, index as f32 / 3.0, (index + 1) as f32 / 3.0),
            2.0,
        );
        let is_earned = Some(medal) <= earned;
        painter.rounded(
            cell,
            8.0,
            if is_earned {
                [130, 226, 140, 56]
            } else {
                FAINT
            },
        );
        draw_medal(
            painter,
            medal,
            [cell.x + 19.0, cell.centre()[1]],
            0.8 * cell.height,
        );
        let mut words = Rect {
            x: cell.x + 36.0,
            width: cell.width - 42.0,
            ..cell
        };
        if is_earned {
            words.height /= 2.0;
            let below = Rect {
                y: words.y + words.height - 2.0,
                ..words
            };
            painter.label(
                tr!(state, "Earned"),
                below,
                NOTE.scaled(0.72).coloured(GOOD).aligned(Align::Centre),
            );
            words.y += 1.0;
        }
        let colour = if is_earned { WHITE } else { MUTED };
        painter.label(
            RaceTime(medals.time(medal)),
            words,
            BODY.coloured(colour).aligned(Align::Centre),
        );
    }
    true
}
