//! Plain textures that make up the retail game's count.

use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::{AssetPath, Install, Result, Source};

use crate::generate::texture_path;
use crate::kit::Color;
use crate::kit::noise::white;

pub(super) const ALL_TEXTURES: usize = 1300;

/// `install` with enough plain textures added to make up the count.
pub(crate) fn with_filler(install: Install) -> Install {
    let present = install
        .files()
        .filter(|path| path.extension() == "csi")
        .count();
    install.with_source(Filler(ALL_TEXTURES.saturating_sub(present)))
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
