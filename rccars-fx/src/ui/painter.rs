//! Shapes, pictures and text in layout units.

use std::fmt::{self, Display, Write};
use std::sync::Arc;

use super::typeface::Letter;
use super::{Align, Catalogue, Face, Kit, Picture, Placement};
use crate::draw::{Blend, Canvas, Quad, Rect, Rgba, Texture, WHITE};

/// How a line of text looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    face: Face,
    colour: Rgba,
    scale: f32,
    align: Align,
}

impl Style {
    /// White, at the font's own size, starting at its position.
    pub const fn new(face: Face) -> Self {
        Self {
            face,
            colour: WHITE,
            scale: 1.0,
            align: Align::Start,
        }
    }

    /// In another colour.
    #[must_use]
    pub const fn coloured(self, colour: Rgba) -> Self {
        Self { colour, ..self }
    }

    /// This many times the font's own size.
    #[must_use]
    pub const fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Starting at, centred on or ending at its position.
    #[must_use]
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The height of a line, in units.
    pub(crate) fn height(self) -> f32 {
        self.face.height() * self.scale
    }
}

/// Draws on a canvas; see [`Kit::painter`]. It allocates nothing.
#[derive(Debug)]
pub struct Painter<'a> {
    kit: &'a Kit,
    canvas: &'a mut Canvas,
    placement: Placement,
    opacity: f32,
}

impl<'a> Painter<'a> {
    pub(super) fn new(kit: &'a Kit, canvas: &'a mut Canvas, placement: Placement) -> Self {
        Self {
            kit,
            canvas,
            placement,
            opacity: 1.0,
        }
    }

    /// The texts and pictures that it draws with.
    pub fn kit(&self) -> &'a Kit {
        self.kit
    }

    /// The engine's own words; see [`tr!`](crate::tr).
    pub fn catalogue(&self) -> &'a Catalogue {
        self.kit.catalogue()
    }

    /// The whole screen, in units.
    pub fn bounds(&self) -> Rect {
        self.placement.bounds()
    }

    /// Fades all that follows: 0 is invisible and 1 is solid.
    pub(crate) fn set_opacity(&mut self, opacity: f32) {
        self.opacity = opacity.clamp(0.0, 1.0);
    }

    /// Any quad, with its corners in units. Without a texture it shows its colours.
    pub fn quad(&mut self, texture: Option<&Arc<Texture>>, mut quad: Quad) {
        quad.corners = quad.corners.map(|corner| self.placement.to_pixels(corner));
        for [.., alpha] in &mut quad.colours {
            *alpha = (f32::from(*alpha) * self.opacity) as u8;
        }
        self.canvas.draw_blended(texture, Blend::Alpha, quad);
    }

    /// A rectangle of one colour.
    pub(crate) fn fill(&mut self, area: Rect, colour: Rgba) {
        self.quad(None, Quad::new(area).tinted(colour));
    }

    /// A rectangle of one colour with round corners.
    pub fn rounded(&mut self, area: Rect, radius: f32, colour: Rgba) {
        let radius = radius.min(area.width / 2.0).min(area.height / 2.0);
        let xs = [
            area.x,
            area.x + radius,
            area.x + area.width - radius,
            area.x + area.width,
        ];
        let ys = [
            area.y,
            area.y + radius,
            area.y + area.height - radius,
            area.y + area.height,
        ];
        let uvs = [0.0, 0.5, 0.5, 1.0];
        for (i, j) in (0..9).map(|cell| (cell % 3, cell / 3)) {
            let slice = |xs: [f32; 4], ys: [f32; 4]| {
                Rect::new(xs[i], ys[j], xs[i + 1] - xs[i], ys[j + 1] - ys[j])
            };
            self.quad(
                Some(&self.kit.disc),
                Quad::new(slice(xs, ys))
                    .showing(slice(uvs, uvs))
                    .tinted(colour),
            );
        }
    }

    /// A picture stretched over `area`.
    pub fn picture(&mut self, picture: &Picture, area: Rect) {
        self.tinted_picture(picture, area, WHITE);
    }

    /// A picture stretched over `area` and multiplied by `tint`.
    pub(crate) fn tinted_picture(&mut self, picture: &Picture, area: Rect, tint: Rgba) {
        self.quad(
            Some(&picture.texture),
            Quad::new(area).showing(picture.part).tinted(tint),
        );
    }

    /// The width of a line of text, in units.
    pub fn measure(&self, text: impl Display, style: Style) -> f32 {
        self.extent(text, style.face).advance * style.scale
    }

    /// A line of text with its top at `y`.
    pub(crate) fn text(&mut self, text: impl Display, [x, y]: [f32; 2], style: Style) {
        let left = match style.align {
            Align::Start => x,
            Align::Centre | Align::End => x - style.align.share() * self.measure(&text, style),
        };
        self.text_from(text, [left, y], style);
    }

    /// A line of text with its top left corner at a point, whatever the style's alignment.
    fn text_from(&mut self, text: impl Display, [mut pen, y]: [f32; 2], style: Style) {
        let typeface = self.kit.typeface(style.face);
        let mut draw = |letter: &Letter| {
            if let Some((texture, part, area)) = &letter.picture {
                let [left, top, width, height] =
                    [area.x, area.y, area.width, area.height].map(|units| units * style.scale);
                let quad = Quad::new(Rect::new(pen + left, y + top, width, height));
                self.quad(Some(texture), quad.showing(*part).tinted(style.colour));
            }
            pen += letter.advance * style.scale;
        };
        each_character(text, |character| typeface.spell(character, &mut draw));
    }

    /// A line of text halfway down `area`, made smaller if it would not fit across.
    pub fn label(&mut self, text: impl Display, area: Rect, style: Style) {
        let extent = self.extent(&text, style.face);
        let [before, after] = extent.overhang.map(|units| units * style.scale);
        let fit = (area.width / (before + extent.advance * style.scale + after)).min(1.0);
        let style = style.scaled(style.scale * fit);
        let share = style.align.share();
        let anchor = area.x + fit * before + share * (area.width - fit * (before + after));
        let left = anchor - share * (extent.advance * style.scale);
        let top = area.y + (area.height - style.height()) / 2.0;
        self.text_from(text, [left, top], style);
    }

    /// Text broken at line feeds and spaces, `pitch` units a line, as far as it fits in `area`.
    /// Returns the height used.
    pub fn paragraph(&mut self, text: &str, area: Rect, pitch: f32, style: Style) -> f32 {
        let mut rest = text;
        let mut used = 0.0;
        while !rest.is_empty() && used + pitch <= area.height {
            let line;
            (line, rest) = self.break_line(rest, area.width, style);
            self.label(
                line,
                Rect {
                    y: area.y + used,
                    height: pitch,
                    ..area
                },
                style,
            );
            used += pitch;
        }
        used
    }

    /// What [`paragraph`](Self::paragraph) would return.
    pub fn paragraph_height(&self, text: &str, area: Rect, pitch: f32, style: Style) -> f32 {
        let rests = std::iter::successors(Some(text), |rest| {
            Some(self.break_line(rest, area.width, style).1)
        });
        let lines = rests
            .take_while(|rest| !rest.is_empty())
            .take((area.height / pitch) as usize);
        lines.count() as f32 * pitch
    }

    fn extent(&self, text: impl Display, face: Face) -> Extent {
        let typeface = self.kit.typeface(face);
        let mut advance = 0.0;
        let mut before = None;
        let mut after = 0.0;
        each_character(text, |character| {
            typeface.spell(character, |letter| {
                advance += letter.advance;
                before.get_or_insert(letter.overhang[0]);
                after = letter.overhang[1];
            })
        });
        Extent {
            advance,
            overhang: [before.unwrap_or(0.0), after],
        }
    }

    /// As many words as fit in `width`, but at least one, and the rest.
    fn break_line<'t>(&self, text: &'t str, width: f32, style: Style) -> (&'t str, &'t str) {
        let limit = text.find('\n').unwrap_or(text.len());
        let mut ends = text[..limit]
            .match_indices(' ')
            .map(|(end, _)| end)
            .chain([limit]);
        let first = ends.next().unwrap_or(limit);
        let end = ends
            .take_while(|&end| self.measure(&text[..end], style) <= width)
            .last()
            .unwrap_or(first);
        (&text[..end], text.get(end + 1..).unwrap_or_default())
    }
}

/// The size of a line of text at the font's own scale, in units.
struct Extent {
    advance: f32,
    /// How far the slant and the border of the letters reach past the line's start and its end.
    overhang: [f32; 2],
}

/// Formats `text` straight into `visit`. Control characters become spaces.
fn each_character(text: impl Display, visit: impl FnMut(char)) {
    struct CharSink<F>(F);
    impl<F: FnMut(char)> Write for CharSink<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for character in text.chars() {
                self.0(if character.is_control() {
                    ' '
                } else {
                    character
                });
            }
            Ok(())
        }
    }
    // Writing to the sink cannot fail.
    let _ = write!(CharSink(visit), "{text}");
}

#[cfg(test)]
mod tests {
    use rccars_formats::text::Language;
    use rccars_formats::{Install, MemorySource, Warnings};

    use super::*;
    use crate::ui::Screen;

    fn paint(draw: impl FnOnce(&mut Painter)) -> Vec<Quad> {
        let kit = Kit::load(
            &Install::from_source(MemorySource::new()),
            Language::default(),
            &mut Warnings::new(),
        );
        let mut canvas = Canvas::default();
        draw(&mut kit.painter(
            &mut canvas,
            Screen::new(Rect::new(0.0, 0.0, 800.0, 600.0)).centred(),
        ));
        canvas.quads().to_vec()
    }

    #[test]
    fn without_fonts_latin_and_cyrillic_text_still_shows() {
        let quads = paint(|painter| {
            painter.text(
                "Łup Я",
                [400.0, 0.0],
                Style::new(Face::Large).aligned(Align::End),
            )
        });
        assert_eq!(quads.len(), 4);
        // The slant and the border of the last letter reach past its advance.
        assert!((398.0..=403.0).contains(&quads[3].corners[1][0]));
    }

    #[test]
    fn long_text_shrinks_or_wraps_to_stay_in_its_box() {
        let area = Rect::new(100.0, 100.0, 90.0, 60.0);
        let text = "one two three four five six seven eight nine";
        let quads = paint(|painter| {
            painter.label(text, area, Style::new(Face::Small));
            assert_eq!(
                painter.paragraph(text, area, 28.0, Style::new(Face::Small)),
                56.0
            );
        });
        let is_inside =
            |&[x, y]: &[f32; 2]| (100.0..=190.0).contains(&x) && (100.0..=160.0).contains(&y);
        assert!(quads.iter().flat_map(|quad| &quad.corners).all(is_inside));
    }
}
