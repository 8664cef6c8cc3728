//! The bar between two players' views, with the race time and how far each has come.

use rccars_sim::{Mode, Race, RaceTime};

use crate::draw::{Rect, Rgba};
use crate::ui::{Align, Face, Painter, Style};

const MIDDLE: [f32; 2] = [400.0, 300.0];
const TRACK_WIDTH: f32 = 380.0;
const PLAYER_COLOURS: [Rgba; 2] = [[255, 194, 51, 255], [92, 200, 255, 255]];

pub(super) fn draw_bar(painter: &mut Painter, race: &Race) {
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
    for (player, colour) in PLAYER_COLOURS.into_iter().enumerate() {
        let lane = Rect::new(left, y - 8.0 + 9.0 * player as f32, TRACK_WIDTH, 7.0);
        painter.rounded(lane, 3.5, [255, 255, 255, 40]);
        painter.rounded(
            Rect {
                width: TRACK_WIDTH * share_done(race, player).clamp(0.0, 1.0),
                ..lane
            },
            3.5,
            colour,
        );
    }
}

/// Of the race, or in a race by gap of the lead that wins it.
fn share_done(race: &Race, player: usize) -> f32 {
    let progress = |player: usize| race.cars()[player].course().progress();
    match (race.setup().mode, race.route()) {
        (Mode::Gap { metres }, _) => {
            (progress(player) - progress(1 - player)) / f32::from(metres.max(1))
        }
        (_, Some(route)) => progress(player) / (route.flat_length() * race.setup().laps as f32),
        (_, None) => 0.0,
    }
}
