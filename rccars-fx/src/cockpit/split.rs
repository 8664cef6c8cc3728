//! The bar between the seats' views, with the race time and how far each has come.

use rccars_sim::{MAX_SEATS, Mode, Race, RaceTime};

use super::seat::Seat;
use crate::draw::{Rect, Rgba};
use crate::ui::{Align, Face, Painter, Style};

const MIDDLE: [f32; 2] = [400.0, 300.0];
const TRACK_WIDTH: f32 = 380.0;
const SEAT_COLOURS: [Rgba; MAX_SEATS] = [
    [255, 194, 51, 255],
    [92, 200, 255, 255],
    [120, 230, 110, 255],
    [255, 120, 170, 255],
];

pub(super) fn draw_bar(painter: &mut Painter, race: &Race, seats: &[Seat]) {
    let [x, y] = MIDDLE;
    let left = x - 140.0;
    painter.rounded(
        Rect::centred(MIDDLE, [TRACK_WIDTH + 130.0, 30.0]),
        15.0,
        [8, 12, 26, 255],
    );
    painter.label(
        RaceTime(race.clock()),
        Rect::centred([left - 58.0, y], [88.0, 26.0]),
        Style::new(Face::Digits).scaled(0.55).aligned(Align::Centre),
    );
    // The lanes share 18 units of height, with 2 between neighbours.
    let pitch = 18.0 / seats.len() as f32;
    for (index, (seat, colour)) in seats.iter().zip(SEAT_COLOURS).enumerate() {
        let lane = Rect::new(
            left,
            y - 8.0 + pitch * index as f32,
            TRACK_WIDTH,
            pitch - 2.0,
        );
        let width = TRACK_WIDTH * share_done(race, seat.car).clamp(0.0, 1.0);
        painter.rounded(lane, lane.height / 2.0, [255, 255, 255, 40]);
        painter.rounded(Rect { width, ..lane }, lane.height / 2.0, colour);
    }
}

/// How much of the race a car has driven, or in a race by gap how much of the winning lead it has.
fn share_done(race: &Race, car: usize) -> f32 {
    let progress = |car: usize| {
        race.cars()
            .get(car)
            .map_or(0.0, |car| car.course().progress())
    };
    if let Mode::Gap { metres } = race.setup().mode {
        let best_other = race.order().iter().find(|&&other| other != car);
        return best_other.map_or(0.0, |&other| progress(car) - progress(other))
            / f32::from(metres.max(1));
    }
    race.route().map_or(0.0, |route| {
        progress(car) / (route.flat_length() * race.setup().laps as f32)
    })
}
