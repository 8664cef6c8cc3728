//! Textures (`.csi`): a 160-byte header and uncompressed mip levels.
//!
//! [`Textures`](crate::Textures) finds them by name in an install.
//!
//! ```
//! use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
//!
//! let stripes = Image::from_fn(8, 4, |x, _| if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
//! let file = Csi::encode(&stripes, PixelFormat::RGB565, Mips::Full).to_bytes();
//!
//! let texture = Csi::parse(&file)?;
//! assert_eq!(texture.level_count(), 3);
//! assert_eq!(texture.decode(), stripes);
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod format;
mod image;

use std::fmt;
use std::ops::Range;

pub use format::PixelFormat;
pub use image::{Image, Rgba, Transparency};

use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"MISC";

/// Offsets of the header's fields.
mod field {
    pub(super) const HEADER_SIZE: usize = 0x08;
    pub(super) const PIXEL_OFFSET: usize = 0x0C;
    pub(super) const WIDTH: usize = 0x10;
    pub(super) const HEIGHT: usize = 0x14;
    pub(super) const BYTES_PER_PIXEL: usize = 0x18;
    pub(super) const LEVELS: usize = 0x1C;
    pub(super) const CHANNELS: usize = 0x20;
    pub(super) const LETTERS: usize = 0x24;
    pub(super) const BIT_RANGES: usize = 0x2C;
}

/// Which levels [`Csi::encode`] stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mips {
    /// Only the full size, as lightmaps and interface pictures have.
    None,
    /// Down to a side of one pixel, and at most [`Csi::MAX_LEVELS`].
    Full,
}

/// A texture, still in its stored pixel format.
#[derive(Clone, PartialEq, Eq)]
pub struct Csi {
    /// The whole file, so that nothing in it is lost.
    bytes: Vec<u8>,
    format: PixelFormat,
    width: u32,
    height: u32,
    levels: Vec<Range<usize>>,
}

impl Csi {
    /// The size of the header in bytes.
    pub const HEADER_SIZE: usize = 160;
    /// The longest side that [`Self::parse`] accepts, in pixels.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most levels that the original game accepts.
    pub const MAX_LEVELS: usize = 10;

    /// Reads a texture. Levels that the header promises but the file lacks are left out.
    ///
    /// # Errors
    /// If the header is not that of a texture, a side is 0 or above [`Self::MAX_SIDE`], the
    /// channels do not fit the pixel, or the full-size level is incomplete.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::at(
                0,
                "expected a texture, which starts with \"MISC\"",
            ));
        }
        let Some(header) = bytes.first_chunk().map(Header) else {
            return Err(Error::at(
                bytes.len(),
                "the file ends inside the 160-byte header",
            ));
        };
        let width = header.in_range(field::WIDTH, "a width", Self::MAX_SIDE)?;
        let height = header.in_range(field::HEIGHT, "a height", Self::MAX_SIDE)?;
        let format = header.format()?;
        let size = |level: u32| {
            (width >> level) as usize * (height >> level) as usize * format.bytes_per_pixel()
        };
        // Some tools leave the offset 0, and then the pixels follow the header.
        let fits = |start: &usize| {
            *start >= Self::HEADER_SIZE && bytes.len().saturating_sub(*start) >= size(0)
        };
        let starts = [header.word(field::PIXEL_OFFSET) as usize, Self::HEADER_SIZE];
        let Some(mut start) = starts.into_iter().find(fits) else {
            let wanted = size(0);
            let found = bytes.len() - Self::HEADER_SIZE;
            let problem = format!(
                "expected {wanted} bytes for {width}x{height} pixels of {format}, found {found}"
            );
            return Err(Error::at(Self::HEADER_SIZE, problem));
        };
        let possible = width.min(height).ilog2() + 1;
        let levels = (0..header.word(field::LEVELS).clamp(1, possible)).map_while(|level| {
            let range = start..start + size(level);
            start = range.end;
            (range.end <= bytes.len()).then_some(range)
        });
        Ok(Self {
            levels: levels.collect(),
            bytes: bytes.to_vec(),
            format,
            width,
            height,
        })
    }

    /// Stores `image` in `format`. Sides above [`Self::MAX_SIDE`] give a file that cannot be read.
    pub fn encode(image: &Image, format: PixelFormat, mips: Mips) -> Self {
        let width = image.width();
        let height = image.height();
        let count = match mips {
            Mips::None => 1,
            Mips::Full => (width.min(height).ilog2() as usize + 1).min(Self::MAX_LEVELS),
        };
        let mut bytes = Header::write(width, height, format, count).to_vec();
        let smaller = std::iter::successors(Some(image.halved()).filter(|_| count > 1), |level| {
            Some(level.halved())
        });
        let smaller: Vec<Image> = smaller.take(count - 1).collect();
        let levels = std::iter::once(image).chain(&smaller).map(|level| {
            let start = bytes.len();
            format.encode(level.pixels(), &mut bytes);
            start..bytes.len()
        });
        Self {
            levels: levels.collect(),
            bytes,
            format,
            width,
            height,
        }
    }

    /// One opaque white pixel: what stands in for a missing texture.
    pub fn white() -> Self {
        Self::encode(
            &Image::filled(1, 1, [u8::MAX; 4]),
            PixelFormat::RGB888,
            Mips::None,
        )
    }

    /// The file: exactly the bytes that were parsed.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    /// The width of the full-size level in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height of the full-size level in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The stored pixel format.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// How many levels are stored, the full-size one included.
    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// Where each stored level lies in the file, largest first.
    pub fn level_ranges(&self) -> &[Range<usize>] {
        &self.levels
    }

    /// The full-size level.
    pub fn decode(&self) -> Image {
        self.decode_level(0)
            .expect("every texture has a complete first level")
    }

    /// A stored level; 0 is the full size.
    pub fn decode_level(&self, level: usize) -> Option<Image> {
        let stored = &self.bytes[self.levels.get(level)?.clone()];
        Image::new(
            self.width >> level,
            self.height >> level,
            self.format.decode(stored),
        )
    }

    /// A whole mip chain as a GPU wants it: the stored levels, then generated ones down to 1x1.
    pub fn decode_mip_chain(&self) -> Vec<Image> {
        let mut chain: Vec<Image> = (0..).map_while(|level| self.decode_level(level)).collect();
        let last = chain.pop();
        chain.extend(last.into_iter().flat_map(Image::into_mip_chain));
        chain
    }
}

impl fmt::Debug for Csi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Csi({}x{} {}, {} levels)",
            self.width,
            self.height,
            self.format,
            self.levels.len()
        )
    }
}

struct Header<'a>(&'a [u8; Csi::HEADER_SIZE]);

impl Header<'_> {
    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[offset / 4])
    }

    fn in_range(&self, offset: usize, what: &str, most: u32) -> Result<u32> {
        match self.word(offset) {
            value if (1..=most).contains(&value) => Ok(value),
            value => Err(Error::at(
                offset,
                format!("expected {what} of 1 to {most}, found {value}"),
            )),
        }
    }

    fn format(&self) -> Result<PixelFormat> {
        let bytes = self.in_range(field::BYTES_PER_PIXEL, "a pixel size in bytes", 4)?;
        let channels = self.in_range(field::CHANNELS, "a channel count", 4)? as usize;
        let letters = &self.0[field::LETTERS..][..channels];
        PixelFormat::described(bytes, letters, self.0[field::BIT_RANGES..].as_chunks().0)
            .map_err(|problem| Error::at(field::LETTERS, problem))
    }

    fn write(
        width: u32,
        height: u32,
        format: PixelFormat,
        levels: usize,
    ) -> [u8; Csi::HEADER_SIZE] {
        let mut header = [0; Csi::HEADER_SIZE];
        header[..4].copy_from_slice(MAGIC);
        for (offset, word) in [
            (field::HEADER_SIZE, Csi::HEADER_SIZE as u32),
            (field::PIXEL_OFFSET, Csi::HEADER_SIZE as u32),
            (field::WIDTH, width),
            (field::HEIGHT, height),
            (field::BYTES_PER_PIXEL, format.bytes_per_pixel() as u32),
            (field::LEVELS, levels as u32),
            (field::CHANNELS, format.channels().count() as u32),
        ] {
            header[offset..][..4].copy_from_slice(&word.to_le_bytes());
        }
        for (index, channel) in format.channels().enumerate() {
            header[field::LETTERS + index] = channel.letter;
            header[field::BIT_RANGES + 2 * index..][..2].copy_from_slice(&[channel.lo, channel.hi]);
        }
        header
    }
}
