//! The bitmap fonts: `Smash20` and `Smash26` of each language, and the cockpit's digits.
//!
//! Neither kind stores the widths of its glyphs; they are measured in the picture. Measures are in
//! units of the game's 800x600 screen. A retail picture has one texel to the unit, and a picture
//! of a multiple of that size is read as a sharper copy.

use std::collections::BTreeMap;

use crate::csi::{Csi, Image, Rgba};
use crate::slider::Sliders;
use crate::text::{CodePage, Language};
use crate::{Error, Install, Result};

/// The width of either kind of picture, in units.
const PAGE_WIDTH: u32 = 256;
const COLUMNS: u32 = 10;
/// Texels with more alpha than this belong to a glyph.
const INK_ALPHA: u8 = 40;

const DIGITS: &str = "0123456789:'/.,";
const DIGIT_CELL: [u32; 2] = [32, 64];
const DIGIT_COLUMNS: u32 = 8;
const MARKER_ROW: u32 = 47;
const MARKER_WIDTH: u32 = 2;
const DIGIT_TOP: u32 = 16;
const DIGIT_HEIGHT: u32 = 40;

/// One of a language's two fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// `Smash20`.
    Small,
    /// `Smash26`.
    Large,
}

impl Size {
    /// The stem of its picture, its list of codes and its settings.
    pub const fn stem(self) -> &'static str {
        match self {
            Self::Small => "Smash20",
            Self::Large => "Smash26",
        }
    }
}

/// How a font is laid out and spaced, in units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The width and height of a cell. Cells do not divide the picture evenly.
    pub cell: [u32; 2],
    /// Added after each glyph.
    pub letter_gap: f32,
    /// The width of a space.
    pub space: f32,
    /// Added between lines.
    pub line_gap: f32,
    /// From the top of a cell.
    pub baseline: f32,
}

impl Metrics {
    /// The values that the game ships with.
    pub fn retail(size: Size) -> Self {
        let (letter_gap, line_gap, baseline) = match size {
            Size::Small => (1.0, -5.0, 20.0),
            Size::Large => (0.0, 0.0, 25.0),
        };
        Self {
            cell: [25, 28],
            letter_gap,
            space: 6.0,
            line_gap,
            baseline,
        }
    }

    /// The values of `Settings/smash20.ini` or `smash26.ini`. A key that is missing, or larger
    /// than a page, keeps its retail value.
    pub(crate) fn from_sliders(size: Size, sliders: &Sliders) -> Self {
        let retail = Self::retail(size);
        let get = |key, default: f32| {
            let value = sliders.get(key).map(|slider| slider.real());
            value
                .filter(|value| value.abs() <= PAGE_WIDTH as f32)
                .unwrap_or(default)
        };
        let side = |key, default: u32| get(key, default as f32).round().max(1.0) as u32;
        Self {
            cell: [
                side("letSizeX", retail.cell[0]),
                side("letSizeY", retail.cell[1]),
            ],
            letter_gap: get("letSpace", retail.letter_gap),
            space: get("spaceLen", retail.space),
            line_gap: get("lineSpace", retail.line_gap),
            baseline: get("letBaseLine", retail.baseline),
        }
    }
}

/// Where a character's picture is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glyph {
    /// An index into [`Font::pages`].
    pub page: usize,
    /// Left, top, right and bottom on that page, in texels.
    pub texels: [u32; 4],
    /// Its width and height on the screen, in units.
    pub size: [f32; 2],
}

/// Pictures and the glyphs in them.
#[derive(Clone, Debug)]
pub struct Font {
    metrics: Metrics,
    pages: Vec<Image>,
    glyphs: BTreeMap<char, Glyph>,
}

impl Font {
    /// A font without pages.
    pub fn new(metrics: Metrics) -> Self {
        Self {
            metrics,
            pages: Vec::new(),
            glyphs: BTreeMap::new(),
        }
    }

    /// Loads the first page of a language's font, and pages `b`, `c` and so on while they exist.
    ///
    /// # Errors
    /// If the first page is missing, or any page or the settings are damaged.
    pub fn load(install: &Install, language: &Language, size: Size) -> Result<Self> {
        let sliders = Sliders::load(install, size.stem())?.unwrap_or_default();
        let mut font = Self::new(Metrics::from_sliders(size, &sliders));
        let first = format!(
            "Language/{}/{}",
            language.folder().unwrap_or("English"),
            size.stem()
        );
        let further = ('b'..='z').map(|suffix| format!("{first}{suffix}"));
        let further = further.take_while(|stem| install.contains(&format!("{stem}.csi")));
        for stem in std::iter::once(first.clone()).chain(further) {
            let picture = install.parse(&format!("{stem}.csi"), Csi::parse)?.decode();
            let codes = install.read(&format!("{stem}.dat"))?;
            font.add_page(picture, &Self::parse_codes(&codes, language.code_page()));
        }
        Ok(font)
    }

    /// Reads a `.dat` file: the characters of a page's cells, in order.
    pub fn parse_codes(bytes: &[u8], page: CodePage) -> String {
        page.decode(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
    }

    /// Writes a `.dat` file.
    ///
    /// # Errors
    /// If a character is NUL or is not in the code page.
    pub fn codes_to_bytes(characters: &str, page: CodePage) -> Result<Vec<u8>> {
        if characters.contains('\0') {
            return Err(Error::invalid("a font cannot have a cell for NUL"));
        }
        page.encode(&format!("{characters}\0"))
    }

    /// Measures the cells of `picture`, which hold `characters`. They replace earlier glyphs.
    pub fn add_page(&mut self, picture: Image, characters: &str) {
        let scale = texels_per_unit(&picture);
        let [width, height] = self
            .metrics
            .cell
            .map(|side| side.saturating_mul(scale).max(1));
        let cells = (0..picture.height() / height).flat_map(|row| {
            (0..COLUMNS).map(move |column| (column.saturating_mul(width), row * height))
        });
        for ((left, top), character) in cells.zip(characters.chars()) {
            let has_ink =
                |&x: &u32| (top..top + height).any(|y| picture.pixel(x, y)[3] > INK_ALPHA);
            let columns = left..left.saturating_add(width).min(picture.width());
            if let Some((first, last)) = ends(columns.filter(has_ink)) {
                self.add_glyph(character, [first, top, last + 1, top + height], scale);
            }
        }
        self.pages.push(picture);
    }

    /// The cockpit's digits, from the picture `cock_num`, in which marker texels bracket each glyph.
    pub fn from_digits(picture: Image) -> Self {
        let mut font = Self::new(Metrics {
            cell: [DIGIT_CELL[0], DIGIT_HEIGHT],
            letter_gap: 0.0,
            baseline: (MARKER_ROW - DIGIT_TOP) as f32,
            ..Metrics::retail(Size::Large)
        });
        let scale = texels_per_unit(&picture);
        let is_marker = |[r, g, b, alpha]: Rgba| alpha < 10 && r.max(g).max(b) > 200;
        for (index, digit) in (0..).zip(DIGITS.chars()) {
            let [left, top] = [
                index % DIGIT_COLUMNS * DIGIT_CELL[0],
                index / DIGIT_COLUMNS * DIGIT_CELL[1],
            ];
            let row = (top + MARKER_ROW) * scale;
            let columns = left * scale..((left + DIGIT_CELL[0]) * scale).min(picture.width());
            let markers =
                columns.filter(|&x| row < picture.height() && is_marker(picture.pixel(x, row)));
            let Some((first, last)) = ends(markers) else {
                continue;
            };
            let start = first + MARKER_WIDTH * scale;
            let end = (last + 1).saturating_sub(MARKER_WIDTH * scale);
            if start < end {
                let top = (top + DIGIT_TOP) * scale;
                font.add_glyph(digit, [start, top, end, top + DIGIT_HEIGHT * scale], scale);
            }
        }
        font.pages.push(picture);
        font
    }

    /// The pictures.
    pub fn pages(&self) -> &[Image] {
        &self.pages
    }

    /// The pictures, without copying them.
    pub fn into_pages(self) -> Vec<Image> {
        self.pages
    }

    /// Every character that has a picture, in ascending order.
    pub fn glyphs(&self) -> impl Iterator<Item = (char, &Glyph)> {
        self.glyphs
            .iter()
            .map(|(&character, glyph)| (character, glyph))
    }

    /// The picture of a character. A space has none.
    pub fn glyph(&self, character: char) -> Option<&Glyph> {
        self.glyphs.get(&character)
    }

    /// How far a character moves the pen, in units: not at all if the font lacks it.
    pub fn advance(&self, character: char) -> f32 {
        match self.glyph(character) {
            Some(glyph) => glyph.size[0] + self.metrics.letter_gap,
            None if character == ' ' => self.metrics.space,
            None => 0.0,
        }
    }

    fn add_glyph(&mut self, character: char, texels: [u32; 4], scale: u32) {
        let size = [0, 1].map(|axis| (texels[axis + 2] - texels[axis]) as f32 / scale as f32);
        self.glyphs.insert(
            character,
            Glyph {
                page: self.pages.len(),
                texels,
                size,
            },
        );
    }
}

fn texels_per_unit(picture: &Image) -> u32 {
    (picture.width() / PAGE_WIDTH).max(1)
}

fn ends(mut columns: impl DoubleEndedIterator<Item = u32>) -> Option<(u32, u32)> {
    let first = columns.next()?;
    Some((first, columns.next_back().unwrap_or(first)))
}
