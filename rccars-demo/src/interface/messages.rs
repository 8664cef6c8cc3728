//! The cockpit's large words, places and lap label.

use super::sketch::{Shape, Sketch};
use super::{AMBER, GREEN, ORANGE, RED, SILVER, register_lettering};
use crate::Registry;
use crate::kit::Color;

const HOT: [Color; 3] = [Color::hex(0xFF_F3B0), AMBER, ORANGE];
const COOL: [Color; 3] = [Color::WHITE, Color::WHITE, SILVER];
const GOOD: [Color; 3] = [Color::hex(0xE6_FFC8), GREEN, Color::hex(0x17_A04A)];
const BAD: [Color; 3] = [Color::hex(0xFF_C9B8), RED, Color::hex(0xB0_1224)];

/// Words, the middle of their box, its width, the height of a capital, and their colours.
type Line = (&'static str, [f32; 2], f32, f32, [Color; 3]);

const SHEETS: [(&str, [u32; 2], &[Line]); 7] = [
    (
        "msg_321_s_f",
        [512, 256],
        &[
            ("3", [64.0, 64.0], 100.0, 88.0, BAD),
            ("2", [64.0, 192.0], 100.0, 88.0, HOT),
            ("1", [164.0, 192.0], 56.0, 88.0, HOT),
            ("GO!", [320.0, 64.0], 340.0, 92.0, GOOD),
            ("FINISH", [357.0, 192.0], 285.0, 62.0, COOL),
        ],
    ),
    (
        "msg_hits",
        [256, 256],
        &[
            ("HIT!", [128.0, 64.0], 230.0, 46.0, HOT),
            ("BIG HIT!", [128.0, 192.0], 234.0, 50.0, BAD),
        ],
    ),
    (
        "msg_wrong_way",
        [512, 128],
        &[("WRONG WAY", [256.0, 64.0], 480.0, 48.0, BAD)],
    ),
    (
        "msg_bestlap",
        [512, 128],
        &[("BEST LAP", [256.0, 64.0], 480.0, 48.0, GOOD)],
    ),
    (
        "msg_low_signal",
        [512, 128],
        &[("LOW SIGNAL", [256.0, 64.0], 480.0, 48.0, HOT)],
    ),
    (
        "msg_pause",
        [256, 128],
        &[("PAUSE", [128.0, 64.0], 230.0, 46.0, COOL)],
    ),
    ("lap", [128, 128], &[("LAP", [80.0, 65.0], 60.0, 18.0, HOT)]),
];

pub(super) fn register(registry: &mut Registry) {
    for (name, size, lines) in SHEETS {
        register_lettering(registry, name, move || sheet(size, lines));
    }
    let places = [
        ("1", "st"),
        ("2", "nd"),
        ("3", "rd"),
        ("4", "th"),
        ("5", "th"),
        ("6", "th"),
        ("7", "th"),
        ("8", "th"),
    ];
    for (number, ending) in places {
        let colors = if number == "1" { HOT } else { COOL };
        let lines = [
            (number, [32.0, 68.0], 50.0, 58.0, colors),
            (ending, [82.0, 52.0], 42.0, 24.0, colors),
        ];
        register_lettering(registry, &format!("place{number}"), move || {
            sheet([128, 128], &lines)
        });
    }
}

fn sheet(size: [u32; 2], lines: &[Line]) -> Sketch {
    let mut sheet = Sketch::new(size, 2);
    for &(text, [x, y], width, height, colors) in lines {
        sheet.raised(
            &Shape::words(text, [x, y + height / 2.0], [width, height]),
            1.0 + height / 20.0,
            &colors,
        );
    }
    sheet
}
