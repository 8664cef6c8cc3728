//! DejaVu Sans, for whatever the install's own fonts cannot show. It is slanted and has a dark
//! border, as those fonts have, so that it can be read over a race.

use std::sync::{Arc, LazyLock, OnceLock};

use ab_glyph::{Font as _, FontRef, OutlinedGlyph, ScaleFont as _, point};
use dejavu::sans_condensed;
use rccars_formats::csi::Image;

use super::typeface::Letter;
use crate::draw::{Rect, Texture};

/// A page has this many rows and columns, for a run of code points.
const COLUMNS: u32 = 8;
const CELLS: usize = (COLUMNS * COLUMNS) as usize;
/// These are in texels: the side of a cell, the pen's place in it, and the height of a capital.
const CELL: u32 = 80;
const PEN: [f32; 2] = [8.0, 60.0];
const CAPITAL: f32 = 37.5;
/// The share of the font's height that a capital takes.
const CAPITAL_SHARE: f32 = 0.626;
/// The width of the border, in texels, and its colour.
const BORDER: f32 = 2.3;
const BORDER_COLOUR: [u8; 3] = [16, 26, 48];
/// How far the border can lie from the ink, in whole texels.
const REACH: i32 = BORDER as i32 + 1;
/// The font has nothing of use beyond this code point.
const END: usize = 0x1_0000;

/// The slanted font, and then the upright one, which has some scripts that the slanted one lacks.
static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [sans_condensed::bold_oblique(), sans_condensed::bold()]
        .map(|file| FontRef::try_from_slice(file).expect("the bundled typeface is valid"))
});
/// The pages of glyphs. Each is laid out when one of its characters is first needed.
static PAGES: [OnceLock<Page>; END / CELLS] = [const { OnceLock::new() }; END / CELLS];

struct Page {
    texture: Arc<Texture>,
    /// Each character's ink within its cell, if it has any, and its advance, in texels.
    cells: Vec<(Option<Rect>, f32)>,
}

/// A character whose capitals are `height` units tall and stand `baseline` units below the top
/// of the line, if the font has it.
pub(super) fn letter(character: char, height: f32, baseline: f32) -> Option<Letter> {
    let number = character as usize / CELLS;
    let index = character as usize % CELLS;
    let page = PAGES
        .get(number)
        .filter(|_| font_of(character).is_some())?
        .get_or_init(|| lay_out(number));
    let (ink, advance) = page.cells[index];
    let scale = height / CAPITAL;
    let picture = ink.map(|ink| {
        let [left, top] = corner(index).map(|texel| texel as f32);
        let [x, y, width, height] = [left + ink.x, top + ink.y, ink.width, ink.height]
            .map(|texels| texels / (COLUMNS * CELL) as f32);
        let area = Rect::new(
            (ink.x - PEN[0]) * scale,
            baseline + (ink.y - PEN[1]) * scale,
            ink.width * scale,
            ink.height * scale,
        );
        (
            Arc::clone(&page.texture),
            Rect::new(x, y, width, height),
            area,
        )
    });
    let advance = advance * scale;
    let overhang = picture.as_ref().map_or([0.0; 2], |(.., area)| {
        [-area.x, area.x + area.width - advance]
    });
    Some(Letter {
        picture,
        advance,
        overhang: overhang.map(|units| units.max(0.0) + 0.01),
    })
}

/// The pages that have been needed so far.
pub(super) fn pages<'a>() -> impl Iterator<Item = &'a Arc<Texture>> {
    PAGES.iter().filter_map(|page| Some(&page.get()?.texture))
}

fn font_of(character: char) -> Option<&'static FontRef<'static>> {
    FONTS.iter().find(|font| font.glyph_id(character).0 != 0)
}

fn corner(index: usize) -> [u32; 2] {
    [index as u32 % COLUMNS, index as u32 / COLUMNS].map(|cell| cell * CELL)
}

/// The outline of a page's glyph within its cell, if it has ink, and its advance, in texels.
fn glyph(page: usize, index: usize) -> (Option<OutlinedGlyph>, f32) {
    let character = char::from_u32((page * CELLS + index) as u32).unwrap_or(' ');
    let Some(font) = font_of(character) else {
        return (None, 0.0);
    };
    let font = font.as_scaled(CAPITAL / CAPITAL_SHARE);
    let mut glyph = font.scaled_glyph(character);
    glyph.position = point(PEN[0], PEN[1]);
    let advance = font.h_advance(glyph.id);
    (font.outline_glyph(glyph), advance)
}

fn lay_out(page: usize) -> Page {
    let cells = (0..CELLS).map(|index| glyph(page, index));
    Page {
        texture: Texture::painted("font", [COLUMNS * CELL; 2], move || Ok(rasterise(page))),
        cells: cells
            .map(|(outline, advance)| (outline.as_ref().map(ink), advance))
            .collect(),
    }
}

/// The part of its cell that a glyph and its border take.
fn ink(outline: &OutlinedGlyph) -> Rect {
    let bounds = outline.px_bounds();
    let edge = |at: f32, side: i32| (at + (side * REACH) as f32).clamp(0.0, CELL as f32);
    let [left, top] = [bounds.min.x, bounds.min.y].map(|at| edge(at, -1));
    let [right, bottom] = [bounds.max.x, bounds.max.y].map(|at| edge(at, 1));
    Rect::new(left, top, right - left, bottom - top)
}

fn rasterise(page: usize) -> Image {
    let [red, green, blue] = BORDER_COLOUR;
    let mut picture = Image::filled(COLUMNS * CELL, COLUMNS * CELL, [red, green, blue, 0]);
    for index in 0..CELLS {
        if let (Some(outline), _) = glyph(page, index) {
            draw_cell(&mut picture, &outline, corner(index));
        }
    }
    picture
}

fn draw_cell(picture: &mut Image, outline: &OutlinedGlyph, corner: [u32; 2]) {
    let bounds = outline.px_bounds();
    let place = |x: i32, y: i32| {
        let [x, y] = [x + bounds.min.x as i32, y + bounds.min.y as i32].map(|at| at as u32);
        (x < CELL && y < CELL).then(|| ((corner[1] + y) * COLUMNS * CELL + corner[0] + x) as usize)
    };
    let pen: Vec<_> = (-REACH..=REACH)
        .flat_map(|dx| (-REACH..=REACH).map(move |dy| (dx, dy)))
        .map(|(dx, dy)| (dx, dy, BORDER + 1.0 - ((dx * dx + dy * dy) as f32).sqrt()))
        .filter(|&(.., strength)| strength > 0.0)
        .collect();
    let texels = picture.pixels_mut();
    outline.draw(|x, y, coverage| {
        let coverage = coverage.min(1.0);
        if coverage < 0.01 {
            return;
        }
        for &(dx, dy, strength) in &pen {
            if let Some(index) = place(x as i32 + dx, y as i32 + dy) {
                let alpha = 255.0 * (strength + coverage - 1.0).min(1.0);
                texels[index][3] = texels[index][3].max(alpha as u8);
            }
        }
        if let Some(index) = place(x as i32, y as i32) {
            for (channel, dark) in texels[index].iter_mut().zip(BORDER_COLOUR) {
                *channel = dark + (f32::from(255 - dark) * coverage) as u8;
            }
        }
    });
}
