//! Fonts as textures, with the built-in one behind each.

use std::sync::{Arc, LazyLock};

use rccars_formats::csi::Image;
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
    font: Arc<Font>,
    pages: Vec<Arc<Texture>>,
}

static BUILTIN: LazyLock<Atlas> = LazyLock::new(|| Atlas::new(builtin_font::rasterise()));

impl Atlas {
    fn new(font: Font) -> Self {
        let font = Arc::new(font);
        let texture = |(index, page): (usize, &Image)| {
            let font = Arc::clone(&font);
            Texture::on_demand("font", [page.width(), page.height()], true, move || {
                Ok(font.pages()[index].clone().into_mip_chain())
            })
        };
        let pages = font.pages().iter().enumerate().map(texture).collect();
        Self { font, pages }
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
        let picture = self.font.glyph(character).map(picture);
        (picture.is_some() || character == ' ').then(|| Letter {
            picture,
            advance: self.font.advance(character) * scale,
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

    pub(super) fn letter(&self, character: char) -> Option<Letter<'_>> {
        let own = self
            .installed
            .as_ref()
            .and_then(|atlas| atlas.letter(character, 1.0, -self.face.overhang()));
        let (scale, top) = self.face.stand_in();
        own.or_else(|| BUILTIN.letter(character, scale, top))
            .or_else(|| BUILTIN.letter('?', scale, top))
    }
}
