//! The running order, for the quarter of the screen that three players leave free.

use rccars_sim::Race;

use super::seat::Seat;
use super::times::{Difference, divide};
use super::{driver_name, palette};
use crate::draw::{Rect, Rgba};
use crate::ui::{Align, Face, Painter, Style};

const TALLEST_ROW: f32 = 44.0;
const STRIPE: Rgba = [255, 255, 255, 30];

/// Each car with its gap to the leader. The seats' cars are in their colours.
pub(super) fn draw(painter: &mut Painter, area: Rect, race: &Race, seats: &[Seat]) {
    let count = race.order().len() as f32;
    let height = TALLEST_ROW.min(area.height / count);
    let top = area.centre()[1] - height * count / 2.0;
    let mut behind_leader = 0.0;
    for (index, &car) in race.order().iter().enumerate() {
        let centre = [area.centre()[0], top + (index as f32 + 0.5) * height];
        let seat = seats.iter().position(|seat| seat.car == car);
        if seat.is_some() {
            painter.rounded(
                Rect::centred(centre, [area.width, height - 4.0]),
                9.0,
                STRIPE,
            );
        }
        let colour = seat.map_or(palette::CAPTION, |seat| palette::SEATS[seat]);
        let style = Style::new(Face::Large).coloured(colour);
        let [caption, value] = divide(Rect::centred(centre, [area.width - 24.0, height]), 72.0);
        let [number, name] = divide(caption, caption.width - 30.0);
        painter.label(index + 1, number, style);
        painter.label(driver_name(painter.kit(), race, car), name, style);
        if let Some(gap) = race.times(car).ahead {
            behind_leader += gap.seconds;
            painter.label(
                Difference(behind_leader, 1),
                value,
                style.aligned(Align::End),
            );
        }
    }
}
