//! The top row: place, clock, last lap time and lap.

use rccars_formats::Warnings;
use rccars_sim::course::Course;
use rccars_sim::{Race, RaceCar, RaceTime};

use super::layout::Layout;
use crate::draw::{Rect, Rgba, WHITE};
use crate::ui::{Align, Face, Kit, Painter, Picture, Screen, Style};

/// The side of the pictures of a place and of the lap label.
const SIDE: f32 = 128.0;
const MIDDLE: f32 = Screen::SIZE[0] / 2.0;
pub(super) const BEST_COLOUR: Rgba = [255, 225, 60, 255];
/// The seconds for which a lap time is on, and then off.
const BLINK: [f32; 2] = [0.3, 0.2];

#[derive(Debug)]
pub(super) struct Readouts {
    places: [Option<Picture>; 6],
    lap: Option<Picture>,
}

impl Readouts {
    pub(super) fn load(kit: &Kit, warnings: &mut Warnings) -> Self {
        Self {
            places: std::array::from_fn(|index| kit.art(&format!("place{}", index + 1), warnings)),
            lap: kit.art("lap", warnings),
        }
    }

    pub(super) fn draw_place(
        &self,
        painter: &mut Painter,
        layout: &Layout,
        race: &Race,
        racer: &RaceCar,
    ) {
        let (field, [x, y]) = (race.order().len(), layout.place);
        let Some(place) = racer.place().filter(|_| field > 1) else {
            return;
        };
        match self.places.get(place - 1) {
            Some(Some(picture)) => painter.picture(picture, Rect::new(x, y, SIDE, SIDE)),
            _ => painter.text(
                format_args!("{place}/{field}"),
                [x, y + 44.0],
                Style::new(Face::Digits),
            ),
        }
    }

    pub(super) fn draw_lap(
        &self,
        painter: &mut Painter,
        layout: &Layout,
        race: &Race,
        racer: &RaceCar,
    ) {
        let ([x, y], [number_x, number_y]) = (layout.lap_label, layout.lap_number);
        match &self.lap {
            Some(picture) => painter.picture(picture, Rect::new(x, y, SIDE, SIDE)),
            None => painter.text(
                "Lap",
                [number_x - 8.0, number_y + 12.0],
                Style::new(Face::Large).aligned(Align::End),
            ),
        }
        // A number of two digits would run off the screen.
        let area = Rect::new(
            number_x,
            number_y,
            Screen::SIZE[0] - number_x - 4.0,
            Face::Digits.height(),
        );
        let (lap, style) = (racer.course().lap(), Style::new(Face::Digits));
        match race.setup().lap_limit() {
            Some(laps) => painter.label(format_args!("{lap}/{laps}"), area, style),
            None => painter.label(lap, area, style),
        }
    }
}

pub(super) fn draw_clock(painter: &mut Painter, layout: &Layout, seconds: f32) {
    painter.text(
        RaceTime(seconds),
        [MIDDLE, layout.clock_top],
        Style::new(Face::Digits).aligned(Align::Centre),
    );
}

/// Advice on a dark plate, below the place of the large messages.
pub(super) fn draw_hint(painter: &mut Painter, layout: &Layout, hint: &str) {
    let style = Style::new(Face::Large).aligned(Align::Centre);
    let width = painter.measure(hint, style) + 40.0;
    let area = Rect::centred([MIDDLE, layout.message_y + 90.0], [width, 46.0]);
    painter.rounded(area, 12.0, [10, 16, 34, 200]);
    painter.label(hint, area, style);
}

/// `age` is the seconds since the lap ended.
pub(super) fn draw_lap_time(painter: &mut Painter, layout: &Layout, course: &Course, age: f32) {
    let is_lit = age < layout.lap_time_life && age % (BLINK[0] + BLINK[1]) < BLINK[0];
    let Some(&time) = course.lap_times().last().filter(|_| is_lit) else {
        return;
    };
    let colour = if course.best_lap() == Some(time) {
        BEST_COLOUR
    } else {
        WHITE
    };
    painter.text(
        RaceTime(time),
        [MIDDLE, layout.lap_time_top],
        Style::new(Face::Large)
            .aligned(Align::Centre)
            .coloured(colour),
    );
}
