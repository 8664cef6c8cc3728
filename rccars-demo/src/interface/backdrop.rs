//! The menus' background and logo.

use super::sketch::{Shape, Sketch};
use super::{AMBER, NAVY, ORANGE, register_lettering};
use crate::Registry;
use crate::kit::Color;
use crate::kit::math::sin;

const SIZE: [u32; 2] = [800, 600];
const HORIZON: f32 = 372.0;

pub(super) fn register(registry: &mut Registry) {
    register_lettering(registry, "Desktop", evening_beach);
    register_lettering(registry, "logoRC", logo);
}

fn logo() -> Sketch {
    let mut art = Sketch::new([512, 128], 2);
    for (column, row) in (0..16_u8).map(|cell| (f32::from(cell / 4), f32::from(cell % 4))) {
        let square = Shape::polygon([[0.0, 0.0], [18.0, 0.0], [14.5, 18.0], [-3.5, 18.0]]);
        let color = if (column + row) % 2.0 == 0.0 {
            Color::WHITE
        } else {
            NAVY
        };
        art.outlined(
            &square.moved([26.0 + 18.0 * column - 3.5 * row, 30.0 + 18.0 * row]),
            1.0,
            &[color],
        );
    }
    art.raised(
        &Shape::words("rccars", [300.0, 102.0], [390.0, 96.0]),
        5.0,
        &[Color::hex(0xFF_F3B0), AMBER, ORANGE],
    );
    art
}

fn evening_beach() -> Sketch {
    let mut art = Sketch::new(SIZE, 2);
    let band = |top: f32, bottom: f32| {
        Shape::polygon([[0.0, top], [800.0, top], [800.0, bottom], [0.0, bottom]])
    };
    art.shade(
        &band(0.0, HORIZON),
        &[0x0E_1838, 0x1E_2C66, 0x5A_3C86, 0xD0_5A6A, 0xFF_A850].map(Color::hex),
    );
    for ring in 0..24_u8 {
        art.fill(
            &Shape::circle([590.0, 338.0], 60.0 + 7.0 * f32::from(ring)),
            AMBER.with_alpha(0.016),
        );
    }
    art.shade(
        &Shape::circle([590.0, 338.0], 58.0),
        &[Color::hex(0xFF_F4C0), AMBER],
    );
    art.shade(
        &band(HORIZON, 600.0),
        &[0x7A_4C84, 0x23_2C66, 0x14_1C44].map(Color::hex),
    );
    for ripple in (0..12_u8).map(f32::from) {
        let centre = [
            590.0 + 14.0 * sin(ripple * 137.0),
            HORIZON + 3.0 + ripple * (4.0 + 0.22 * ripple),
        ];
        art.fill(
            &Shape::oval(centre, [56.0 - 3.2 * ripple, 1.2]),
            AMBER.with_alpha(0.8 - 0.055 * ripple),
        );
    }
    // Each dune's height at the left and right edges, and its colour.
    for (left, right, color) in [
        (330.0, 520.0, 0x3A_2A5C),
        (420.0, 500.0, 0x24_1E48),
        (540.0, 470.0, 0x12_1430),
    ] {
        let crest = (0..=100_u8).map(|step| {
            let x = 8.0 * f32::from(step);
            [
                x,
                left + (right - left) * x / 800.0
                    + 16.0 * sin(0.62 * x + left)
                    + 5.0 * sin(1.7 * x + right),
            ]
        });
        art.shade(
            &Shape::polygon(crest.chain([[800.0, 600.0], [0.0, 600.0]])),
            &[Color::hex(color), Color::hex(color) * 0.6],
        );
    }

    art
}
