//! DejaVu Sans, for whatever the install's own fonts cannot show.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, point};
use rccars_formats::csi::Image;
use rccars_formats::font::{Font, Metrics, Size};

const TEXELS_PER_UNIT: u32 = 2;
const PAGE_SIDE: u32 = 256 * TEXELS_PER_UNIT;
const COLUMNS: usize = 10;
/// How many characters fit on a page.
pub(super) const CELLS: usize = 90;
/// In units.
const LINE_HEIGHT: f32 = 25.0;
/// From the top of a cell, in units.
const BASELINE: f32 = 23.0;

static OUTLINES: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_condensed::bold()).expect("the bundled typeface is valid")
});

pub(super) fn has(character: char) -> bool {
    OUTLINES.glyph_id(character).0 != 0
}

/// Those of `characters` that the typeface has, laid out as the large font is.
pub(super) fn rasterise(characters: impl Iterator<Item = char>) -> Font {
    let characters: Vec<char> = characters.filter(|&character| has(character)).collect();
    let mut metrics = Metrics::retail(Size::Large);
    metrics.letter_gap = 2.0;
    let mut font = Font::new(metrics);
    for page in characters.chunks(CELLS) {
        let mut picture = Image::filled(PAGE_SIDE, PAGE_SIDE, [255, 255, 255, 0]);
        for (index, &character) in page.iter().enumerate() {
            draw_cell(&mut picture, &OUTLINES, character, index, metrics.cell);
        }
        font.add_page(picture, &String::from_iter(page));
    }
    font
}

fn draw_cell(
    picture: &mut Image,
    outlines: &FontRef,
    character: char,
    index: usize,
    cell: [u32; 2],
) {
    let [width, height] = cell.map(|side| side * TEXELS_PER_UNIT);
    let [left, top] = [
        (index % COLUMNS) as u32 * width,
        (index / COLUMNS) as u32 * height,
    ];
    let [size, baseline] = [LINE_HEIGHT, BASELINE].map(|units| units * TEXELS_PER_UNIT as f32);
    let glyph = outlines
        .glyph_id(character)
        .with_scale_and_position(size, point(0.0, baseline));
    let Some(outline) = outlines.outline_glyph(glyph) else {
        return;
    };
    let bounds = outline.px_bounds();
    let margin = ((width as f32 - bounds.width()) / 2.0) as u32;
    outline.draw(|x, y, coverage| {
        let (x, y) = (x + margin, y.wrapping_add_signed(bounds.min.y as i32));
        if x < width && y < height {
            picture.pixels_mut()[((top + y) * PAGE_SIDE + left + x) as usize][3] =
                (coverage * 255.0) as u8;
        }
    });
}
