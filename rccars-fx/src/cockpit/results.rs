//! The table at the end of a race.

use std::fmt::Display;

use rccars_formats::Warnings;
use rccars_physics::KMH;
use rccars_sim::course::Course;
use rccars_sim::{CarKind, Medal, Race, RaceCar, RaceTime, Seats, Standing};

use super::{banner, draw_medal, driver_name, palette};
use crate::draw::{Rect, Rgba, WHITE};
use crate::ui::{Align, Face, Kit, Painter, Picture, Style};
use crate::{msgid, tr};

const FADE_SECONDS: f32 = 0.5;
const DIMMING: Rgba = [0, 0, 0x20, 0x7F];
const OTHERS: Rgba = [0xD0, 0xD0, 0xD0, 0xFF];
const HIGHLIGHT: Rgba = [255, 255, 255, 40];
const FRAME: Rect = Rect::new(5.0, 20.0, 788.0, 570.0);
const CORNER: f32 = 32.0;
const TITLE: Rect = Rect::new(60.0, 32.0, 678.0, 48.0);
const AWARDS: Rect = Rect::new(40.0, 84.0, 718.0, 36.0);
const TABLE: Rect = Rect::new(40.0, 122.0, 718.0, 396.0);
const HEADER_HEIGHT: f32 = 36.0;
const ROW_HEIGHT: f32 = 60.0;
/// Each column's share of the width, the id of its heading, and the built-in heading.
const COLUMNS: [(f32, u32, &str); 7] = [
    (0.08, 0, ""),
    (0.19, 41300, msgid!("Player")),
    (0.09, 41301, msgid!("Place")),
    (0.16, 41302, msgid!("Time")),
    (0.14, 41303, msgid!("Gap")),
    (0.14, 41304, msgid!("Best lap")),
    (0.20, 41305, msgid!("Average km/h")),
];
const MOST_LAPS_IN_A_COLUMN: usize = 10;

/// Something that a race has earned, such as a medal, a record or a prize.
#[derive(Clone, Debug, PartialEq)]
pub struct Award {
    /// Its picture, if it is a medal.
    pub medal: Option<Medal>,
    /// A few words, in the player's language.
    pub words: String,
}

#[derive(Debug)]
pub(super) struct Results {
    pub(super) awards: Vec<Award>,
    /// Seconds since it opened.
    pub(super) age: f32,
    frame: Option<Picture>,
    /// The seats, whose rows are highlighted. Gaps are measured from the first.
    pub(super) seats: Seats,
    /// The portrait of each car's driver.
    faces: Vec<Option<Picture>>,
}

impl Results {
    pub(super) fn load(kit: &Kit, race: &Race, seats: &Seats, warnings: &mut Warnings) -> Self {
        let faces = race
            .cars()
            .iter()
            .map(|car| kit.portrait(car.driver().face.as_deref().unwrap_or("Face1.tga")));
        Self {
            awards: Vec::new(),
            age: 0.0,
            frame: kit.art("messagebox", warnings),
            seats: seats.clone(),
            faces: faces.collect(),
        }
    }

    pub(super) fn set_face(&mut self, car: usize, face: Option<Picture>) {
        if let Some(slot) = self.faces.get_mut(car) {
            *slot = face;
        }
    }

    pub(super) fn draw(&self, painter: &mut Painter, race: &Race, is_watching: bool) {
        painter.set_opacity(self.age / FADE_SECONDS);
        painter.fill(painter.bounds(), DIMMING);
        self.draw_frame(painter);
        self.draw_title(painter, race, is_watching);
        self.draw_awards(painter);
        for (column, (_, id, builtin)) in COLUMNS.into_iter().enumerate().skip(1) {
            let heading = painter.kit().text(id, builtin);
            painter.label(
                heading,
                cell(column, TABLE.y, HEADER_HEIGHT),
                Style::new(Face::Large)
                    .scaled(0.85)
                    .aligned(Align::Centre)
                    .coloured(palette::BEST),
            );
        }
        let height = ROW_HEIGHT.min((TABLE.height - HEADER_HEIGHT) / race.order().len() as f32);
        for (row, standing) in race.standings().enumerate() {
            self.draw_row(
                painter,
                race,
                &standing,
                TABLE.y + HEADER_HEIGHT + row as f32 * height,
                height,
            );
        }
        if let [only] = race.order() {
            draw_laps(painter, race.cars()[*only].course());
        }
    }

    fn draw_title(&self, painter: &mut Painter, race: &Race, is_watching: bool) {
        let style = Style::new(Face::Large).scaled(1.7).aligned(Align::Centre);
        let Some((winner, _)) = banner::winner(race) else {
            return painter.label(tr!(painter, "Results"), TITLE, style);
        };
        let is_you = !is_watching
            && *self.seats == [winner]
            && race.cars()[winner].kind() == CarKind::Player;
        banner::headline(painter, race, (winner, is_you), |painter, words| {
            painter.label(words, TITLE, style)
        });
    }

    /// Draws the awards in one row, which is scaled down if it would not fit.
    fn draw_awards(&self, painter: &mut Painter) {
        const PADDING: f32 = 14.0;
        const SPACING: f32 = 10.0;
        const MEDAL: f32 = 30.0;

        let style = Style::new(Face::Large).coloured(palette::BEST);
        let indent = |award: &Award| PADDING + award.medal.map_or(0.0, |_| MEDAL);
        let width = |painter: &Painter, award: &Award| {
            indent(award) + painter.measure(&award.words, style) + PADDING
        };
        let widths = self
            .awards
            .iter()
            .map(|award| width(painter, award) + SPACING);
        let total = widths.sum::<f32>() - SPACING;
        let fit = (AWARDS.width / total).min(1.0);
        let [middle, y] = AWARDS.centre();
        let mut x = middle - fit * total / 2.0;
        for award in &self.awards {
            let chip = Rect {
                x,
                width: fit * width(painter, award),
                ..AWARDS
            };
            painter.rounded(chip, chip.height, HIGHLIGHT);
            if let Some(medal) = award.medal {
                draw_medal(
                    painter,
                    medal,
                    [x + fit * (PADDING + MEDAL / 3.0), y],
                    fit * MEDAL,
                );
            }
            painter.label(
                &award.words,
                Rect {
                    x: x + fit * indent(award),
                    ..chip
                },
                style.scaled(fit),
            );
            x += chip.width + fit * SPACING;
        }
    }

    fn draw_row(
        &self,
        painter: &mut Painter,
        race: &Race,
        standing: &Standing,
        y: f32,
        height: f32,
    ) {
        let is_player = self.seats.contains(&standing.car);
        if is_player {
            painter.rounded(Rect { y, height, ..TABLE }, 8.0, HIGHLIGHT);
        }
        if let Some(Some(face)) = self.faces.get(standing.car) {
            let size = [128.0 / 158.0, 1.0].map(|share| share * (height - 10.0));
            painter.picture(face, Rect::centred(cell(0, y, height).centre(), size));
        }
        let kit = painter.kit();
        let style = Style::new(Face::Small)
            .scaled(1.15)
            .aligned(Align::Centre)
            .coloured(if is_player { WHITE } else { OTHERS });
        let mut write =
            |column, text: &dyn Display| painter.label(text, cell(column, y, height), style);
        let nothing = kit.text(41306, "---");
        write(1, &driver_name(kit, race, standing.car));
        write(2, &standing.place);
        let own = self.seats.first().filter(|&&car| car != standing.car);
        let own = own.and_then(|&car| race.standings().find(|row| row.car == car && row.finished));
        let finish = standing
            .finished
            .then_some((standing.time, own.map(|own| standing.time - own.time)));
        let car = &race.cars()[standing.car];
        let [time, gap] = time_and_gap(finish, status(kit, car), nothing);
        write(3, &time);
        write(4, &gap);
        match standing.best_lap {
            Some(lap) => write(5, &RaceTime(lap)),
            None => write(5, &nothing),
        }
        if standing.finished || car.player().is_none() {
            write(6, &format_args!("{:.2}", standing.average_speed * KMH));
        } else {
            write(6, &nothing);
        }
    }

    /// Draws the panel. The left quarter of its picture holds the left half of a box, which is
    /// stretched in six slices and mirrored.
    fn draw_frame(&self, painter: &mut Painter) {
        let Some(art) = &self.frame else {
            return painter.rounded(FRAME, CORNER, DIMMING);
        };
        let xs = [0.0, CORNER, FRAME.width / 2.0];
        let ys = [0.0, CORNER, FRAME.height - CORNER, FRAME.height];
        let us = [0.0, 32.0, 63.0];
        let vs = [0.0, 32.0, 96.0, 128.0];
        for (i, j) in (0..6).map(|piece| (piece % 2, piece / 2)) {
            let piece = art.texels([us[i], vs[j], us[i + 1], vs[j + 1]], [256.0, 128.0]);
            let left = Rect::new(
                FRAME.x + xs[i],
                FRAME.y + ys[j],
                xs[i + 1] - xs[i],
                ys[j + 1] - ys[j],
            );
            painter.picture(&piece, left);
            painter.picture(
                &piece.mirrored(),
                Rect {
                    x: FRAME.x + FRAME.width - xs[i + 1],
                    ..left
                },
            );
        }
    }
}

/// What stands for the time of a car that has not finished. Only opponents race on after the end.
pub(super) fn status<'a>(kit: &'a Kit, car: &RaceCar) -> &'a str {
    if car.is_retired() {
        tr!(kit, "Retired")
    } else if car.player().is_some() {
        tr!(kit, "Out of time")
    } else {
        tr!(kit, "Racing")
    }
}

/// The two cells for a car's finishing time and its gap to the player. A car that is still out has
/// its `status` instead, as the running clock would look final.
fn time_and_gap(finish: Option<(f32, Option<f32>)>, status: &str, nothing: &str) -> [String; 2] {
    let Some((time, gap)) = finish else {
        return [status.into(), nothing.into()];
    };
    let gap = gap.map_or(nothing.into(), |gap| {
        let sign = if gap < 0.0 { '-' } else { '+' };
        format!("{sign}{}", RaceTime(gap.abs()))
    });
    [RaceTime(time).to_string(), gap]
}

fn cell(column: usize, y: f32, height: f32) -> Rect {
    let before: f32 = COLUMNS[..column].iter().map(|(share, ..)| share).sum();
    Rect::new(
        TABLE.x + before * TABLE.width + 3.0,
        y,
        COLUMNS[column].0 * TABLE.width - 6.0,
        height,
    )
}

/// Every lap of a player who raced alone, below that player's row.
fn draw_laps(painter: &mut Painter, course: &Course) {
    let columns = course.lap_times().len().div_ceil(MOST_LAPS_IN_A_COLUMN) as f32;
    let width = (TABLE.width / columns).min(240.0);
    for (index, &time) in course.lap_times().iter().enumerate() {
        let column = index / MOST_LAPS_IN_A_COLUMN;
        let row = index % MOST_LAPS_IN_A_COLUMN;
        let left = TABLE.centre()[0] + (column as f32 - columns / 2.0) * width;
        let area = Rect::new(
            left + 4.0,
            TABLE.y + 106.0 + row as f32 * 29.0,
            width - 8.0,
            29.0,
        );
        let colour = if course.best_lap() == Some(time) {
            palette::BEST
        } else {
            OTHERS
        };
        let style = Style::new(Face::Large)
            .aligned(Align::Centre)
            .coloured(colour);
        let lap = tr!(painter, "Lap {lap}", lap = index + 1);
        painter.label(format_args!("{lap}    {}", RaceTime(time)), area, style);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_car_that_has_finished_shows_a_time_and_a_gap() {
        assert_eq!(time_and_gap(None, "Racing", "---"), ["Racing", "---"]);
        assert_eq!(
            time_and_gap(Some((61.5, Some(-2.0))), "Racing", "---"),
            ["1:01.50", "-0:02.00"]
        );
    }
}
