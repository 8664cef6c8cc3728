//! The top row: place, clock, last lap time and lap.

use rccars_formats::Warnings;
use rccars_sim::course::Course;
use rccars_sim::{Attract, MAX_PLAYERS, Race, RaceCar, RaceTime};

use super::layout::Layout;
use super::margins::{bounds, visible_bounds, visible_texels};
use super::palette;
use crate::draw::{Rect, WHITE};
use crate::ui::{Align, Face, Kit, Painter, Picture, Screen, Style};
use crate::{msgid, tr};

/// The side of the pictures of a place and of the lap label.
const SIDE: f32 = 128.0;
/// The original has pictures for this many places. An install may bring more.
const RETAIL_PLACES: usize = 6;
const MIDDLE: f32 = Screen::SIZE[0] / 2.0;

/// The seconds for which a lap time is on, and then off.
const BLINK: [f32; 2] = [0.3, 0.2];
/// The attract demo's hint: 0.3 to 0.7 of the screen's width, and 0.125 to 0.183 of its height.
const ATTRACT_HINT: Rect = Rect::new(240.0, 75.0, 320.0, 34.8);

#[derive(Debug)]
struct PlaceArt {
    picture: Picture,
    /// The part of it that can be seen, in UV.
    visible: Rect,
    /// Where the lower part of the picture ends, in U. The number of cars is written there, under
    /// the raised "st" or "th".
    foot: f32,
}

impl PlaceArt {
    fn new(picture: Picture) -> Self {
        let visible = visible_bounds(&picture);
        let top = visible.y + visible.height - Face::Digits.height() * 0.75 / SIDE;
        let lower = bounds(visible_texels(&picture).filter(|&[_, v]| v > top)).unwrap_or(visible);
        Self {
            picture,
            visible,
            foot: lower.x + lower.width,
        }
    }
}

#[derive(Debug)]
pub(super) struct Readouts {
    places: [Option<PlaceArt>; MAX_PLAYERS],
    lap: Option<Picture>,
}

impl Readouts {
    pub(super) fn load(kit: &Kit, warnings: &mut Warnings) -> Self {
        let places = std::array::from_fn(|index| {
            let name = format!("place{}", index + 1);
            if index < RETAIL_PLACES {
                kit.art(&name, warnings)
            } else {
                kit.picture(&name)
            }
        });
        // These pictures hold words, so they are used only in the install's own language.
        let usable = |picture: Option<Picture>| picture.filter(|_| kit.is_install_translated());
        Self {
            places: places.map(|picture| usable(picture).map(PlaceArt::new)),
            lap: usable(kit.art("lap", warnings)),
        }
    }

    /// Draws the place and the size of the field, and returns their bottom right corner.
    pub(super) fn draw_place(
        &self,
        painter: &mut Painter,
        layout: &Layout,
        race: &Race,
        racer: &RaceCar,
    ) -> [f32; 2] {
        let field = race.order().len();
        let [x, y] = layout.place;
        let Some(place) = racer.place().filter(|_| field > 1) else {
            return [0.0; 2];
        };
        let digits = Style::new(Face::Digits);
        let [right, bottom] = if let Some(Some(PlaceArt {
            picture,
            visible,
            foot,
        })) = self.places.get(place - 1)
        {
            let x = x.max(layout.margin - visible.x * SIDE);
            painter.picture(picture, Rect::new(x, y, SIDE, SIDE));
            [
                x + foot * SIDE + 2.0,
                y + (visible.y + visible.height) * SIDE,
            ]
        } else {
            let large = digits.scaled(1.8);
            let left = layout.margin + 4.0;
            painter.text(place, [left, y + 26.0], large);
            let right = left + painter.measure(place, large);
            // The English pictures of the first six places have a raised ending, so the later ones get one too.
            if place > RETAIL_PLACES && painter.kit().language_name() == "english" {
                painter.text(
                    "th",
                    [right + 2.0, y + 32.0],
                    Style::new(Face::Large).scaled(1.1),
                );
            }
            [right, y + 92.0]
        };
        let field = format_args!("/{field}");
        painter.text(field, [right + 1.0, bottom - 36.0], digits);
        [right + painter.measure(field, digits), bottom]
    }

    pub(super) fn draw_lap(
        &self,
        painter: &mut Painter,
        layout: &Layout,
        race: &Race,
        racer: &RaceCar,
    ) {
        let [x, y] = layout.lap_label;
        let [number_x, number_y] = layout.lap_number;
        match &self.lap {
            Some(picture) => painter.picture(picture, Rect::new(x, y, SIDE, SIDE)),
            None => painter.text(
                tr!(painter, "Lap"),
                [number_x - 8.0, number_y + 10.0],
                Style::new(Face::Large)
                    .aligned(Align::End)
                    .coloured(palette::BEST),
            ),
        }
        // A number of two digits would run off the screen.
        let area = Rect::new(
            number_x,
            number_y,
            Screen::SIZE[0] - number_x - 4.0,
            Face::Digits.height(),
        );
        let lap = racer.course().lap();
        let style = Style::new(Face::Digits);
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

/// `seconds` are those for which the track has been shown.
pub(super) fn draw_attract_hint(painter: &mut Painter, seconds: f32) {
    if Attract::shows_hint(seconds) {
        let words = painter
            .kit()
            .text(Attract::HINT_TEXT, msgid!("Demo. Press Esc for the menu"));
        painter.label(words, ATTRACT_HINT, Style::new(Face::Large).scaled(1.2));
    }
}

/// `age` is the seconds since the lap ended.
pub(super) fn draw_lap_time(painter: &mut Painter, layout: &Layout, course: &Course, age: f32) {
    let is_lit = age < layout.lap_time_life && age % (BLINK[0] + BLINK[1]) < BLINK[0];
    let Some(&time) = course.lap_times().last().filter(|_| is_lit) else {
        return;
    };
    let colour = if course.best_lap() == Some(time) {
        palette::BEST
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
