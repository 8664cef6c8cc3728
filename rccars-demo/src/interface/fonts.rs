//! The two text fonts and the cockpit's digits, set in DejaVu Sans.

use rccars_formats::csi::{Csi, Mips, PixelFormat};
use rccars_formats::font::{Font, Size};
use rccars_formats::text::CodePage;

use super::sketch::{Shape, Sketch};
use super::{LANGUAGE_FOLDER, SILVER, register_lettering};
use crate::Registry;
use crate::kit::Color;

const SHARPNESS: u32 = 3;
const CELL: [f32; 2] = [25.0, 28.0];
const CHARACTERS: &str =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!\"#$%&'()*+,-./:;<=>?@[\\]^_~";

pub(super) fn register(registry: &mut Registry) {
    // Capital height, baseline and border, in texels.
    for (size, measures @ [_, baseline, _]) in [
        (Size::Small, [12.0, 20.0, 0.7]),
        (Size::Large, [15.0, 22.5, 1.0]),
    ] {
        register_lettering(registry, size.stem(), move || page(measures));
        registry.file(format!("{LANGUAGE_FOLDER}/{}.dat", size.stem()), |_| {
            Font::codes_to_bytes(CHARACTERS, CodePage::Western)
        });
        // Slanted letters with a border overlap their neighbours' columns.
        let gap = if size == Size::Small { -1 } else { -2 };
        let keys = [
            ("letSizeX", 25),
            ("letSizeY", 28),
            ("letSpace", gap),
            ("spaceLen", 5),
            ("lineSpace", 0),
            ("letBaseLine", baseline as i32),
        ];
        registry.sliders(size.stem().to_lowercase(), &keys);
    }
}

fn page([height, baseline, border]: [f32; 3]) -> Sketch {
    let mut page = Sketch::new([256, 256], SHARPNESS);
    for (index, character) in CHARACTERS.chars().enumerate() {
        let [column, row] = [index % 10, index / 10].map(|cell| cell as f32);
        let at = [(column + 0.5) * CELL[0], row * CELL[1] + baseline];
        page.outlined(
            &Shape::words(&character.to_string(), at, [CELL[0] - 5.0, height]),
            border,
            &[Color::WHITE],
        );
    }
    page
}

/// `cock_num`, with the marker texels that give each glyph's width.
pub(super) fn digits() -> Csi {
    const MARKER_ROW: u32 = 47;
    let cells = || {
        (0..)
            .zip("0123456789:'/.,".chars())
            .map(|(index, digit): (u32, char)| (index % 8 * 32, index / 8 * 64, digit))
    };
    let half_width = |digit: char| match digit {
        '0'..='9' => 11,
        '/' => 8,
        _ => 6,
    };
    let mut sheet = Sketch::new([256, 128], SHARPNESS);
    for (left, top, digit) in cells() {
        let size = [2.0 * half_width(digit) as f32 - 4.0, 24.0];
        let shape = Shape::words(
            &digit.to_string(),
            [left as f32 + 15.8, top as f32 + 46.0],
            size,
        );
        sheet.raised(&shape, 1.5, &[Color::WHITE, Color::WHITE, SILVER]);
    }
    let mut image = sheet.to_image();
    for (left, top, digit) in cells() {
        let row = (top + MARKER_ROW) * SHARPNESS * image.width();
        for start in [left + 14 - half_width(digit), left + 16 + half_width(digit)] {
            image.pixels_mut()[(row + start * SHARPNESS) as usize..][..2 * SHARPNESS as usize]
                .fill([255, 0, 255, 0]);
        }
    }
    Csi::encode(&image, PixelFormat::ARGB8888, Mips::None)
}
