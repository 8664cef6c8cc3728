//! Textures in the retail game's number and sizes.

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::{AssetPath, Error, Install, Result, Source};

use crate::generate::texture_path;
use crate::kit::Color;
use crate::kit::noise::white;

pub(super) const ALL_TEXTURES: usize = 1300;

/// The built-in pictures that are larger than the retail ones: the start of their path, how many times
/// as wide they are, and the format that they are given.
const OVERSIZED: [(&str, u32, PixelFormat); 7] = [
    ("language/english/smash", 3, PixelFormat::ARGB8888),
    ("language/english/", 2, PixelFormat::ARGB8888),
    ("textures.1/cockpit_", 2, PixelFormat::ARGB8888),
    ("textures.1/split_", 2, PixelFormat::ARGB8888),
    ("textures.1/messagebox", 3, PixelFormat::ARGB8888),
    ("textures.1/car_askin", 1, PixelFormat::RGB565),
    ("textures.1/car_bskin", 1, PixelFormat::RGB565),
];

/// `install` with its fonts, cockpit and paints at the retail size, and enough plain textures added to
/// make up the count.
pub(crate) fn with_retail_textures(install: Install) -> Install {
    let present = install
        .files()
        .filter(|path| path.extension() == "csi")
        .count();
    install
        .clone()
        .with_source(Shrunk(install))
        .with_source(Filler(ALL_TEXTURES.saturating_sub(present)))
}

/// The [`OVERSIZED`] pictures of an install, at the retail size.
struct Shrunk(Install);

fn oversize(path: &AssetPath) -> Option<(u32, PixelFormat)> {
    let (_, factor, format) = OVERSIZED
        .iter()
        .find(|(start, ..)| path.key().starts_with(start))?;
    (path.extension() == "csi").then_some((*factor, *format))
}

impl Source for Shrunk {
    fn paths(&self) -> Vec<AssetPath> {
        self.0
            .files()
            .filter(|path| oversize(path).is_some())
            .cloned()
            .collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let (factor, format) = oversize(path).ok_or_else(|| Error::not_found(path))?;
        let file = self.0.parse(path.as_str(), Csi::parse)?;
        let mips = if file.level_count() > 1 {
            Mips::Full
        } else {
            Mips::None
        };
        let large = file.decode();
        let small = Image::from_fn(large.width() / factor, large.height() / factor, |x, y| {
            large.pixel(x * factor, y * factor)
        });
        Ok(Csi::encode(&small, format, mips).to_bytes())
    }
}

pub(super) fn filler_name(number: usize) -> String {
    format!("filler_{number}")
}

/// So many textures of the commonest retail shape. They are painted on every read, because keeping
/// them would spoil measurements of memory.
struct Filler(usize);

impl Source for Filler {
    fn paths(&self) -> Vec<AssetPath> {
        (0..self.0)
            .filter_map(|number| AssetPath::new(&texture_path(&filler_name(number))).ok())
            .collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let seed = xxhash_rust::xxh3::xxh3_64(path.key().as_bytes()) as u32;
        let color = Color::hex(seed | 0x80_80_80);
        let image = Image::from_fn(256, 256, |x, y| {
            (color * (0.7 + 0.3 * white(x as i32 / 8, y as i32 / 8, seed))).to_bytes()
        });
        Ok(Csi::encode(&image, PixelFormat::RGB565, Mips::Full).to_bytes())
    }
}
