//! The forms in which the GPU keeps a texture's texels.

use std::borrow::Cow;

use ash::vk;
use rccars_formats::csi::{PixelFormat, Rgba};

/// Most of the game's textures have 16 bits to the texel, and stay that small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TexelFormat {
    Rgba8,
    Rgb565,
    Bgra4,
}

impl TexelFormat {
    /// The smallest that holds a picture stored like this exactly. Levels made by averaging are rounded.
    pub(super) fn holding(stored: PixelFormat) -> Self {
        match stored {
            PixelFormat::RGB565 => Self::Rgb565,
            PixelFormat::ARGB4444 => Self::Bgra4,
            _ => Self::Rgba8,
        }
    }

    pub(super) const fn raw(self) -> vk::Format {
        match self {
            Self::Rgba8 => vk::Format::R8G8B8A8_UNORM,
            Self::Rgb565 => vk::Format::R5G6B5_UNORM_PACK16,
            Self::Bgra4 => vk::Format::B4G4R4A4_UNORM_PACK16,
        }
    }

    /// The bytes of a level, filled up to the multiple of 4 at which the next copy must start.
    pub(super) fn pack(self, texels: &[Rgba]) -> Cow<'_, [u8]> {
        match self {
            Self::Rgba8 => texels.as_flattened().into(),
            Self::Rgb565 => words(texels, |[r, g, b, _]| {
                narrow(r, 5) << 11 | narrow(g, 6) << 5 | narrow(b, 5)
            }),
            Self::Bgra4 => words(texels, |[r, g, b, a]| {
                narrow(b, 4) << 12 | narrow(g, 4) << 8 | narrow(r, 4) << 4 | narrow(a, 4)
            }),
        }
    }
}

fn words(texels: &[Rgba], word: impl Fn(Rgba) -> u16) -> Cow<'static, [u8]> {
    let mut words = vec![[0; 2]; texels.len().next_multiple_of(2)];
    for (bytes, &texel) in words.iter_mut().zip(texels) {
        *bytes = word(texel).to_ne_bytes();
    }
    words.into_flattened().into()
}

/// The nearest value of so many bits.
fn narrow(channel: u8, bits: u32) -> u16 {
    (u16::from(channel) * ((1 << bits) - 1) + 127) / 255
}

#[cfg(test)]
mod tests {
    use rccars_formats::csi::{Csi, Image, Mips};

    use super::*;

    fn packed(format: TexelFormat, texels: &[Rgba]) -> Vec<u16> {
        let bytes = format.pack(texels);
        let words = bytes.as_chunks().0.iter();
        words.copied().map(u16::from_ne_bytes).collect()
    }

    #[test]
    fn channels_go_where_vulkan_names_them_and_an_odd_count_is_padded() {
        assert_eq!(
            packed(TexelFormat::Rgb565, &[[255, 4, 16, 255]]),
            [0xF822, 0]
        );
        assert_eq!(
            packed(TexelFormat::Bgra4, &[[51, 34, 17, 119]]),
            [0x1237, 0]
        );
    }

    #[test]
    fn every_stored_word_of_rgb565_comes_back() {
        let blank = Image::filled(256, 256, [0; 4]);
        let mut file = Csi::encode(&blank, PixelFormat::RGB565, Mips::None).to_bytes();
        file.truncate(Csi::HEADER_SIZE);
        file.extend((0..=u16::MAX).flat_map(u16::to_le_bytes));
        let image = Csi::parse(&file).unwrap().decode();
        let words = packed(TexelFormat::Rgb565, image.pixels());
        assert!(words.into_iter().eq(0..=u16::MAX));
    }
}
