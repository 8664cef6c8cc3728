//! Fonts as textures, with the built-in one behind each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rccars_formats::csi::Image;
use rccars_formats::font::{Font, Glyph};
use rccars_formats::{Error, Result};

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

    /// The height of a capital of the built-in font when it stands in for this one, and its
    /// baseline below the top of the line, in units.
    fn stand_in(self) -> [f32; 2] {
        match self {
            Self::Small => [11.6, 20.0],
            Self::Large => [15.0, 17.5],
            Self::Digits => [24.0, 30.0],
        }
    }
}

/// One of an install's fonts.
#[derive(Debug)]
pub(super) struct Atlas {
    /// Each character's picture, if it is not a space, and its advance.
    characters: BTreeMap<char, (Option<Glyph>, f32)>,
    pages: Vec<Arc<Texture>>,
}

impl Atlas {
    /// It keeps no texels: `read` is called again when a renderer asks for a page.
    pub(super) fn load(read: impl Fn() -> Result<Font> + Send + Sync + 'static) -> Result<Self> {
        let font = read()?;
        let characters = font.glyphs().map(|(character, _)| character).chain([' ']);
        let entry = |character| {
            (
                character,
                (font.glyph(character).cloned(), font.advance(character)),
            )
        };
        let characters = characters.map(entry).collect();
        let read = Arc::new(read);
        let texture = |(index, page): (usize, &Image)| {
            let read = Arc::clone(&read);
            let size = [page.width(), page.height()];
            Texture::painted("font", size, move || {
                let page = read()?.into_pages().into_iter().nth(index);
                page.ok_or_else(|| Error::not_found("a page of a font"))
            })
        };
        let pages = font.pages().iter().enumerate().map(texture).collect();
        Ok(Self { characters, pages })
    }

    fn has_glyph(&self, character: char) -> bool {
        matches!(self.characters.get(&character), Some((Some(_), _)))
    }

    fn letter(&self, character: char, top: f32) -> Option<Letter> {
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
                Arc::clone(texture),
                part,
                Rect::new(0.0, top, glyph.size[0], glyph.size[1]),
            )
        };
        let (glyph, advance) = self.characters.get(&character)?;
        Some(Letter {
            picture: glyph.as_ref().map(picture),
            advance: *advance,
            overhang: [0.0; 2],
        })
    }
}

/// One character, measured from the pen at the top of the line.
#[derive(Debug)]
pub(super) struct Letter {
    /// The texture, the part of it, and where that goes.
    pub(super) picture: Option<(Arc<Texture>, Rect, Rect)>,
    pub(super) advance: f32,
    /// The room to leave before it at the start of a box, and after it at the end.
    pub(super) overhang: [f32; 2],
}

#[derive(Debug)]
pub(super) struct Typeface {
    face: Face,
    installed: Option<Atlas>,
    /// The ASCII letters by their codes, which saves looking each one up in every frame.
    ascii: Vec<Option<Letter>>,
}

impl Typeface {
    /// Uses the `installed` font only if it has every letter of the language's `alphabet`, so that
    /// no word is set in two typefaces.
    pub(super) fn new(face: Face, installed: Option<Atlas>, alphabet: &BTreeSet<char>) -> Self {
        let has_all = |atlas: &Atlas| {
            let mut letters = alphabet.iter().filter(|letter| letter.is_alphabetic());
            face == Face::Digits || letters.all(|&letter| atlas.has_glyph(letter))
        };
        let mut typeface = Self {
            face,
            installed: installed.filter(has_all),
            ascii: Vec::new(),
        };
        // The built-in font's pages are large, so they are left alone until a text needs one.
        let ready = |character| match &typeface.installed {
            Some(atlas) => atlas.letter(character, -face.overhang()),
            None => typeface.letter(character),
        };
        typeface.ascii = ('\0'..='~').map(ready).collect();
        // The pages that the language needs are then preloaded, and not rasterised during a race.
        if face != Face::Digits {
            for &character in alphabet {
                typeface.letter(character);
            }
        }
        typeface
    }

    /// Its own pages, and those of the built-in font that have been needed so far.
    pub(super) fn pages(&self) -> impl Iterator<Item = &Arc<Texture>> {
        let own = self.installed.iter().flat_map(|atlas| &atlas.pages);
        own.chain(builtin_font::pages())
    }

    /// Gives `visit` the character's letter. One that no font has is spelt by its code, as in
    /// `[4E2D]`, so that different names never look alike.
    pub(super) fn spell(&self, character: char, mut visit: impl FnMut(&Letter)) {
        if let Some(Some(letter)) = self.ascii.get(character as usize) {
            return visit(letter);
        }
        if let Some(letter) = self.letter(character) {
            return visit(&letter);
        }
        let code = character.escape_unicode().filter(char::is_ascii_hexdigit);
        for part in ['['].into_iter().chain(code).chain([']']) {
            if let Some(letter) = self.letter(part.to_ascii_uppercase()) {
                visit(&letter);
            }
        }
    }

    fn letter(&self, character: char) -> Option<Letter> {
        let own = self
            .installed
            .as_ref()
            .and_then(|atlas| atlas.letter(character, -self.face.overhang()));
        own.or_else(|| {
            let [height, baseline] = self.face.stand_in();
            builtin_font::letter(character, height, baseline)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_of_many_scripts_has_a_picture_of_its_own() {
        let typeface = Typeface::new(Face::Large, None, &BTreeSet::new());
        let mut seen = Vec::new();
        for character in "?AŁșệЯҐәαβΩάաბש€№".chars() {
            let (page, part, _) = typeface.letter(character).unwrap().picture.unwrap();
            let place = (Arc::as_ptr(&page), part);
            assert!(!seen.contains(&place), "{character}");
            seen.push(place);
        }
    }

    #[test]
    fn a_character_that_no_font_has_is_spelt_by_its_code() {
        let typeface = Typeface::new(Face::Large, None, &BTreeSet::new());
        let parts = |text: &str| {
            let mut parts = Vec::new();
            for character in text.chars() {
                typeface.spell(character, |letter| {
                    parts.push(letter.picture.as_ref().map(|&(_, part, _)| part))
                });
            }
            parts
        };
        assert_eq!(parts("中\u{a0}"), parts("[4E2D] "));
        assert_eq!(parts("中").len(), 6);
    }
}
