//! Says who has won, and how long the others have left.

use std::fmt::Display;

use rccars_sim::{Phase, Race, RaceCar, RaceTime};

use super::results::status;
use super::{driver_name, palette};
use crate::draw::{Rect, Rgba, WHITE};
use crate::math::ramp;
use crate::tr;
use crate::ui::{Align, Face, Painter, Style};

/// The banner's greatest width, which fits between the two gauges of a 4:3 screen, and its height.
/// Both are in layout units.
const WIDEST: f32 = 420.0;
const HEIGHT: f32 = 70.0;
const OPENING_SECONDS: f32 = 0.3;
/// How long the players who are still racing are shown who has won, in seconds.
const NOTICE_SECONDS: f32 = 4.0;
/// The countdown is red for this many of its last seconds.
const URGENT_SECONDS: f32 = 5.0;

/// The car that has won a race against others, and its time in seconds.
pub(super) fn winner(race: &Race) -> Option<(usize, f32)> {
    let &[first, _, ..] = race.order() else {
        return None;
    };
    Some((first, race.cars()[first].course().finish_time()?))
}

/// Whether `car` has finished, or the race has ended without it.
pub(super) fn is_over_for(race: &Race, car: &RaceCar) -> bool {
    car.course().is_finished() || (car.player().is_some() && race.phase() >= Phase::Finished)
}

/// Calls `write` with the headline for `winner`: "You win!" if `is_you`, or else one with the
/// winner's name.
pub(super) fn headline(
    painter: &mut Painter,
    race: &Race,
    (winner, is_you): (usize, bool),
    write: impl FnOnce(&mut Painter, &dyn Display),
) {
    let kit = painter.kit();
    if is_you {
        write(painter, &tr!(kit, "You win!"));
    } else {
        let name = driver_name(kit, race, winner);
        write(painter, &tr!(kit, "{name} wins!", name = name));
    }
}

/// Draws the banner for `car`, whose race is over. `is_you` is false if the race is only being
/// watched.
pub(super) fn draw_finish(
    painter: &mut Painter,
    centre: [f32; 2],
    race: &Race,
    car: usize,
    is_you: bool,
) {
    let racer = &race.cars()[car];
    let kit = painter.kit();
    let Some(time) = racer.course().finish_time() else {
        if let Some((winner, _)) = winner(race) {
            headline(painter, race, (winner, false), |painter, title| {
                draw_plate(painter, centre, 1.0, [title, &status(kit, racer)], WHITE)
            });
        }
        return;
    };
    let opened = ramp(0.0, OPENING_SECONDS, race.clock() - time);
    let draw = |painter: &mut Painter, title: &dyn Display, detail: &dyn Display, colour| {
        draw_plate(painter, centre, opened, [title, detail], colour)
    };
    match (winner(race), racer.place()) {
        (Some((winner, _)), _) if winner == car => {
            headline(painter, race, (car, is_you), |painter, title| {
                draw(painter, title, &RaceTime(time), palette::BEST)
            })
        }
        (Some((winner, _)), Some(place)) => {
            let field = race.order().len();
            let detail = tr!(
                kit,
                "Place {place} of {field}",
                place = place,
                field = field
            );
            headline(painter, race, (winner, false), |painter, title| {
                draw(painter, title, &detail, WHITE)
            })
        }
        _ => {
            let best = RaceTime(racer.course().best_lap().unwrap_or(time));
            let detail = tr!(kit, "Best lap {time}", time = best);
            draw(painter, &RaceTime(time), &detail, WHITE)
        }
    }
}

/// Draws a title and a detail between two chequered ends. `opened` is the progress of its opening
/// animation, from 0 to 1.
fn draw_plate(
    painter: &mut Painter,
    centre: [f32; 2],
    opened: f32,
    [title, detail]: [&dyn Display; 2],
    colour: Rgba,
) {
    const SQUARES: [u8; 2] = [3, 7];
    const SIDE: f32 = HEIGHT / SQUARES[1] as f32;
    const END: f32 = SIDE * SQUARES[0] as f32;
    const MARGINS: f32 = 2.0 * (END + 16.0);

    let large = Style::new(Face::Large).aligned(Align::Centre);
    let styles = [large.scaled(1.55).coloured(colour), large.scaled(0.85)];
    let words = painter
        .measure(title, styles[0])
        .max(painter.measure(detail, styles[1]))
        .clamp(150.0, WIDEST - MARGINS);
    let eased = 1.0 - (1.0 - opened).powi(3);
    let plate = Rect::centred(centre, [words * eased + MARGINS, HEIGHT]);
    painter.set_opacity(eased);
    painter.fill(plate, palette::PANEL);
    for left in [plate.x, plate.x + plate.width - END] {
        for square in (0..SQUARES[0] * SQUARES[1]).step_by(2) {
            let [column, row] = [square % SQUARES[0], square / SQUARES[0]].map(f32::from);
            let area = Rect::new(left + column * SIDE, plate.y + row * SIDE, SIDE, SIDE);
            painter.fill(area, WHITE);
        }
    }
    for ((text, style), drop) in [title, detail].into_iter().zip(styles).zip([-11.0, 21.0]) {
        let line = Rect::centred([centre[0], centre[1] + drop], [words * eased, 0.0]);
        painter.label(text, line, style);
    }
    painter.set_opacity(1.0);
}

/// Tells a player who is still racing who has won, and how many seconds are left.
pub(super) fn draw_notice(painter: &mut Painter, centre: [f32; 2], race: &Race) {
    let kit = painter.kit();
    let news = winner(race).filter(|&(_, time)| race.clock() - time < NOTICE_SECONDS);
    let mut y = centre[1];
    let mut write = |painter: &mut Painter, words: &dyn Display, plate| {
        let style = Style::new(Face::Large).scaled(0.9).aligned(Align::Centre);
        let width = painter.measure(words, style).min(260.0);
        painter.rounded(
            Rect::centred([centre[0], y], [width + 28.0, 28.0]),
            14.0,
            plate,
        );
        painter.label(words, Rect::centred([centre[0], y], [width, 28.0]), style);
        y += 31.0;
    };
    if let Some(left) = race.time_left() {
        let plate = if left <= URGENT_SECONDS {
            palette::SLOWER
        } else {
            palette::PANEL
        };
        let words = tr!(
            kit,
            "Race ends in {seconds} s",
            seconds = left.ceil() as u32
        );
        write(painter, &words, plate);
    }
    if let Some((winner, _)) = news {
        headline(painter, race, (winner, false), |painter, words| {
            write(painter, words, palette::PANEL)
        });
    }
}
