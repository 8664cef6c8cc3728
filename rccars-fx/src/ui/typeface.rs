//! Fonts as textures, with the built-in one behind each.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rccars_formats::font::{Font, Glyph};

use super::builtin_font;
use crate::draw::{Rect, Texture};

/// One of the game's fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Face {
    /// For tables and running text.
    Small,
    /// For titles and buttons.
    Large,
    /// The cockpit's digits and their punctuation.
    Digits,
}

impl Face {
    /// The height of a line, in units.
    pub(crate) fn height(self) -> f32 {
        match self {
            Self::Small => 28.0,
            Self::Large => 21.0,
            Self::Digits => 40.0,
        }
    }

    /// How far a glyph's picture reaches above its line, in units.
    fn overhang(self) -> f32 {
        if self == Self::Large { 5.0 } else { 0.0 }
    }

    /// The size of the built-in font when it stands in for this one, and where its cells start
    /// below the top of the line.
    fn stand_in(self) -> (f32, f32) {
        match self {
            Self::Small => (0.75, 2.5),
            Self::Large => (1.0, -5.0),
            Self::Digits => (1.5, -3.0),
        }
    }
}

#[derive(Debug)]
struct Atlas {
    /// Each character's picture, if it is not a space, and its advance.
    characters: BTreeMap<char, (Option<Glyph>, f32)>,
    pages: Vec<Arc<Texture>>,
}

/// The built-in font has nothing of use beyond this code point.
const BUILTIN_END: usize = 0x1_0000;
const BLOCKS: usize = BUILTIN_END.div_ceil(builtin_font::CELLS);

/// The built-in font in blocks of one page, each rasterised when a character of it is first needed.
static BUILTIN: [OnceLock<Atlas>; BLOCKS] = [const { OnceLock::new() }; BLOCKS];

/// The block that has `character`, if the built-in font has it.
fn builtin_block(character: char) -> Option<&'static Atlas> {
    let index = character as usize / builtin_font::CELLS;
    let block = BUILTIN
        .get(index)
        .filter(|_| builtin_font::has(character))?;
    Some(block.get_or_init(|| {
        let codes = (index * builtin_font::CELLS..).take(builtin_font::CELLS);
        Atlas::new(builtin_font::rasterise(
            codes.filter_map(|code| char::from_u32(code as u32)),
        ))
    }))
}

impl Atlas {
    fn new(font: Font) -> Self {
        let characters = font.glyphs().map(|(character, _)| character).chain([' ']);
        let entry = |character| {
            (
                character,
                (font.glyph(character).cloned(), font.advance(character)),
            )
        };
        let characters = characters.map(entry).collect();
        let pages = font.into_pages().into_iter();
        let pages = pages.map(|page| Texture::with_mips("font", page)).collect();
        Self { characters, pages }
    }

    fn letter(&self, character: char, scale: f32, top: f32) -> Option<Letter<'_>> {
        let picture = |glyph: &Glyph| {
            let texture = &self.pages[glyph.page];
            let [width, height] = texture.size().map(|side| side as f32);
            let [left, upper, right, lower] = glyph.texels.map(|texel| texel as f32);
            let part = Rect::new(
                left / width,
                upper / height,
                (right - left) / width,
                (lower - upper) / height,
            );
            (
                texture,
                part,
                Rect::new(0.0, top, glyph.size[0] * scale, glyph.size[1] * scale),
            )
        };
        let (glyph, advance) = self.characters.get(&character)?;
        Some(Letter {
            picture: glyph.as_ref().map(picture),
            advance: advance * scale,
        })
    }
}

/// One character, measured from the pen at the top of the line.
pub(super) struct Letter<'a> {
    /// The texture, the part of it, and where that goes.
    pub(super) picture: Option<(&'a Arc<Texture>, Rect, Rect)>,
    pub(super) advance: f32,
}

#[derive(Debug)]
pub(super) struct Typeface {
    face: Face,
    installed: Option<Atlas>,
}

impl Typeface {
    pub(super) fn new(face: Face, installed: Option<Font>) -> Self {
        Self {
            face,
            installed: installed.map(Atlas::new),
        }
    }

    /// The pages of its own, of ASCII, and of whatever else the built-in font has shown so far.
    pub(super) fn pages(&self) -> impl Iterator<Item = &Arc<Texture>> {
        let ascii = ['A', 'a'].into_iter().filter_map(builtin_block);
        let builtin = ascii.chain(BUILTIN.iter().filter_map(OnceLock::get));
        // The closure shortens the lifetime to that of `self`.
        let atlases = self
            .installed
            .iter()
            .chain(builtin.map(|atlas| -> &Atlas { atlas }));
        atlases.flat_map(|atlas| &atlas.pages)
    }

    /// Gives `visit` the character's letter. One that no font has is spelt by its code, as in
    /// `[4E2D]`, so that different names never look alike.
    pub(super) fn spell<'a>(&'a self, character: char, mut visit: impl FnMut(Letter<'a>)) {
        if let Some(letter) = self.letter(character) {
            return visit(letter);
        }
        let code = character.escape_unicode().filter(char::is_ascii_hexdigit);
        let spelling = ['['].into_iter().chain(code).chain([']']);
        spelling
            .filter_map(|part| self.letter(part.to_ascii_uppercase()))
            .for_each(visit);
    }

    fn letter(&self, character: char) -> Option<Letter<'_>> {
        let own = self
            .installed
            .as_ref()
            .and_then(|atlas| atlas.letter(character, 1.0, -self.face.overhang()));
        own.or_else(|| {
            let (scale, top) = self.face.stand_in();
            let block = builtin_block(character)?;
            // A character without ink is some kind of space.
            block
                .letter(character, scale, top)
                .or_else(|| block.letter(' ', scale, top))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_of_many_scripts_has_a_picture_of_its_own() {
        let typeface = Typeface::new(Face::Large, None);
        let mut seen = Vec::new();
        for character in "?AŁșệЯҐәαβΩάաბש€№".chars() {
            let (page, part, _) = typeface.letter(character).unwrap().picture.unwrap();
            let place = (Arc::as_ptr(page), part);
            assert!(!seen.contains(&place), "{character}");
            seen.push(place);
        }
    }

    #[test]
    fn a_character_that_no_font_has_is_spelt_by_its_code() {
        let typeface = Typeface::new(Face::Large, None);
        let parts = |text: &str| {
            let mut parts = Vec::new();
            for character in text.chars() {
                typeface.spell(character, |letter| {
                    parts.push(letter.picture.map(|(_, part, _)| part))
                });
            }
            parts
        };
        assert_eq!(parts("中\u{a0}"), parts("[4E2D] "));
        assert_eq!(parts("中").len(), 6);
    }
}
