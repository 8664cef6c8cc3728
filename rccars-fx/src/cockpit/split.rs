//! The bar between the seats' views, with the race time and how far each has come.

use rccars_sim::{Mode, Race, RaceTime};

use super::margins::visible_bounds;
use super::palette;
use super::seat::Seat;
use crate::draw::{Quad, Rect, Rgba};
use crate::ui::{Align, Face, Kit, Painter, Picture, Screen, Style};

/// The original's 16 and 32 pixels of 640 x 480, in units.
const HEIGHT: f32 = 20.0;
const MARGIN: f32 = 40.0;
const CAPSULE: [f32; 2] = [116.0, 32.0];
const BORDER: f32 = 3.0;
/// More laps than this get no ticks.
const MOST_TICKS: u32 = 30;
const DARK: Rgba = [8, 12, 26, 255];
const GREY: Rgba = [96, 102, 116, 255];
const RED: Rgba = [222, 44, 40, 255];
const YELLOW: Rgba = [255, 208, 48, 255];

#[derive(Debug)]
pub(super) struct Bar {
    capsule: Option<Picture>,
}

impl Bar {
    pub(super) fn load(kit: &Kit) -> Self {
        let capsule = kit.picture("split_uzel");
        Self {
            capsule: capsule.map(|picture| picture.showing(visible_bounds(&picture))),
        }
    }

    /// Draws across the middle of the screen.
    pub(super) fn draw(&self, painter: &mut Painter, race: &Race, seats: &[Seat]) {
        let screen = painter.bounds();
        let y = Screen::SIZE[1] / 2.0;
        let capsule = Rect::centred([screen.x + MARGIN + CAPSULE[0] / 2.0, y], CAPSULE);
        let left = capsule.x + capsule.width + 8.0;
        let width = screen.x + screen.width - MARGIN - left;
        painter.rounded(Rect::new(left, y - HEIGHT / 2.0, width, HEIGHT), 5.0, DARK);
        match &self.capsule {
            Some(picture) => painter.picture(picture, capsule),
            None => painter.rounded(capsule, capsule.height, DARK),
        }
        painter.label(
            RaceTime(race.clock()),
            Rect::centred(capsule.centre(), [CAPSULE[0] - 20.0, 0.0]),
            Style::new(Face::Digits).scaled(0.66).aligned(Align::Centre),
        );

        let x_at = |share: f32| left + BORDER + (width - 2.0 * BORDER) * share;
        let shares = || seats.iter().map(|seat| share_done(race, seat.car));
        let trailing = shares().fold(1.0, f32::min);
        let leading = shares().fold(0.0, f32::max);
        let inner = HEIGHT - 2.0 * BORDER;
        for (from, to, colour) in [
            (0.0, trailing, RED),
            (trailing, leading, YELLOW),
            (leading, 1.0, GREY),
        ] {
            let lane = Rect::new(x_at(from), y - inner / 2.0, x_at(to) - x_at(from), inner);
            painter.fill(lane, colour);
        }
        let laps = race.setup().lap_limit().filter(|&laps| laps <= MOST_TICKS);
        for lap in 1..laps.unwrap_or(1) {
            let x = x_at(lap as f32 / race.setup().laps as f32);
            painter.fill(Rect::centred([x, y], [2.0, inner]), DARK);
        }
        for &car in race.order() {
            if seats.iter().all(|seat| seat.car != car) {
                let centre = [x_at(share_done(race, car)), y];
                painter.rounded(Rect::centred(centre, [9.0; 2]), 9.0, DARK);
                painter.rounded(Rect::centred(centre, [5.0; 2]), 5.0, palette::CAPTION);
            }
        }
        for (index, (share, colour)) in shares().zip(palette::SEATS).enumerate() {
            // The mark of a seat in the upper row points down from there.
            let side = if index < seats.len().div_ceil(2) {
                -1.0
            } else {
                1.0
            };
            draw_mark(painter, [x_at(share), y - side * 3.0], side * 21.0, DARK);
            draw_mark(painter, [x_at(share), y + side * 1.0], side * 15.0, colour);
        }
    }
}

/// A triangle whose base lies `length` below its tip.
fn draw_mark(painter: &mut Painter, [x, y]: [f32; 2], length: f32, colour: Rgba) {
    let half = 0.55 * length;
    let corners = [
        [x, y],
        [x - half, y + length],
        [x + half, y + length],
        [x, y],
    ];
    let quad = Quad::new(Rect::UNIT).tinted(colour);
    painter.quad(None, Quad { corners, ..quad });
}

/// Where a car's mark is on the bar, from 0 to 1.
pub(super) fn share_done(race: &Race, car: usize) -> f32 {
    let progress = |car: usize| {
        race.cars()
            .get(car)
            .map_or(0.0, |car| car.course().progress())
    };
    let share = match (race.setup().mode, race.order()) {
        // The first two part from the middle, and reach the ends at the lead that wins.
        (Mode::Gap { metres }, &[first, second, ..]) => {
            let between = (progress(first) + progress(second)) / 2.0;
            0.5 + (progress(car) - between) / f32::from(metres.max(1))
        }
        _ => race.route().map_or(0.0, |route| {
            progress(car) / (route.flat_length() * race.setup().laps as f32).max(1.0)
        }),
    };
    share.clamp(0.0, 1.0)
}
