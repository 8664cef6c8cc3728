//! The picture and the name of a medal.

use rccars_sim::Medal;

use crate::draw::{Quad, Rect, Rgba};
use crate::tr;
use crate::ui::{Kit, Painter};

const RIBBONS: [Rgba; 2] = [[44, 110, 220, 255], [225, 52, 52, 255]];

/// Draws a medal on its ribbon, `height` units tall and three quarters as wide.
pub fn draw_medal(painter: &mut Painter, medal: Medal, [x, y]: [f32; 2], height: f32) {
    let at = |[across, down]: [f32; 2]| [x + across * height, y + down * height];
    for (side, colour) in [-1.0, 1.0].into_iter().zip(RIBBONS) {
        let corners = [[0.34, -0.5], [0.1, -0.5], [-0.12, 0.0], [0.12, 0.0]];
        let corners = corners.map(|[across, down]| at([side * across, down]));
        let quad = Quad::new(Rect::UNIT).tinted(colour);
        painter.quad(None, Quad { corners, ..quad });
    }
    let face = colour_of(medal);
    let shaded = |share: f32| {
        let [red, green, blue, _] = face.map(|part| (f32::from(part) * share) as u8);
        [red, green, blue, u8::MAX]
    };
    for (diameter, light) in [(0.75, 0.5), (0.67, 1.0), (0.5, 0.72), (0.42, 1.12)] {
        let disc = Rect::centred(at([0.0, 0.125]), [diameter * height; 2]);
        painter.rounded(disc, height, shaded(light));
    }
}

pub(super) fn colour_of(medal: Medal) -> Rgba {
    match medal {
        Medal::Bronze => [226, 144, 80, 255],
        Medal::Silver => [212, 220, 232, 255],
        Medal::Gold => [255, 204, 48, 255],
    }
}

/// What a medal is called, in the kit's language.
pub fn medal_name(kit: &Kit, medal: Medal) -> &str {
    match medal {
        Medal::Bronze => tr!(kit, "Bronze"),
        Medal::Silver => tr!(kit, "Silver"),
        Medal::Gold => tr!(kit, "Gold"),
    }
}
