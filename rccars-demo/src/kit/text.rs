//! Lettering on pictures.

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::{Color, Picture};

/// Draws one line of bold text around `centre`, as large as fits in a box of `size` pixels.
pub(crate) fn draw_text(
    picture: &mut Picture,
    text: &str,
    centre: [f32; 2],
    size: [f32; 2],
    color: Color,
) {
    /// The share of the font's height that a capital takes.
    const CAPITAL_HEIGHT: f32 = 0.63;
    let font = FontRef::try_from_slice(dejavu::sans_condensed::bold())
        .expect("the bundled typeface is a valid font");
    let width_at = |scale: f32| -> f32 {
        text.chars()
            .map(|c| font.as_scaled(scale).h_advance(font.glyph_id(c)))
            .sum()
    };
    let tallest = size[1] / CAPITAL_HEIGHT;
    let scale = tallest * (size[0] / width_at(tallest)).min(1.0);
    let mut pen = point(
        centre[0] - width_at(scale) / 2.0,
        centre[1] + scale * CAPITAL_HEIGHT / 2.0,
    );
    for id in text.chars().map(|c| font.glyph_id(c)) {
        if let Some(outline) = font.outline_glyph(id.with_scale_and_position(scale, pen)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let x = corner.x as i32 + x as i32;
                let y = corner.y as i32 + y as i32;
                if let Some(pixel) = picture.pixel_mut(x, y) {
                    *pixel = color.with_alpha(color.a * coverage.min(1.0)).over(*pixel);
                }
            });
        }
        pen.x += font.as_scaled(scale).h_advance(id);
    }
}
