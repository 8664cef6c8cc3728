//! Pixel formats, which a header describes channel by channel.

use std::fmt;
use std::str::FromStr;

use super::Rgba;
use crate::{Error, Result};

/// The bit range that marks a listed channel as absent.
const ABSENT: [u8; 2] = [0xFF, 0xFF];
const MAX_CHANNELS: usize = 4;

/// How the bits of a pixel, read as a little-endian integer, divide into channels.
///
/// The game's data uses the six constants; any other layout that a header describes decodes too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PixelFormat {
    bytes: u8,
    channels: [Option<Channel>; MAX_CHANNELS],
}

/// One of `A`, `R`, `G`, `B` and `I` (intensity), in bits `lo` to `hi` inclusive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Channel {
    pub(super) letter: u8,
    pub(super) lo: u8,
    pub(super) hi: u8,
}

impl Channel {
    fn bits(self) -> u8 {
        self.hi - self.lo + 1
    }

    fn max(self) -> u64 {
        (1 << self.bits()) - 1
    }

    fn decode(self, pixel: u32) -> u8 {
        let value = u64::from(pixel >> self.lo) & self.max();
        ((value * 255 + self.max() / 2) / self.max()) as u8
    }

    fn encode(self, [red, green, blue, alpha]: Rgba) -> u32 {
        let [red, green, blue, alpha] = [red, green, blue, alpha].map(u64::from);
        let byte = match self.letter {
            b'R' => red,
            b'G' => green,
            b'B' => blue,
            b'A' => alpha,
            _ => (red + green + blue + 1) / 3,
        };
        (((byte * self.max() + 127) / 255) as u32) << self.lo
    }
}

impl PixelFormat {
    /// 16 bits without alpha: most world textures.
    pub const RGB565: Self = Self::packed(b"RGB", &[5, 6, 5]);
    /// 24 bits without alpha: lightmaps.
    pub const RGB888: Self = Self::packed(b"RGB", &[8, 8, 8]);
    /// 32 bits: interface pictures.
    pub const ARGB8888: Self = Self::packed(b"ARGB", &[8, 8, 8, 8]);
    /// 16 bits with soft alpha.
    pub const ARGB4444: Self = Self::packed(b"ARGB", &[4, 4, 4, 4]);
    /// 16 bits with on-or-off alpha.
    pub const ARGB1555: Self = Self::packed(b"ARGB", &[1, 5, 5, 5]);
    /// 16 bits of alpha and grey.
    pub const A8I8: Self = Self::packed(b"AI", &[8, 8]);
    /// The formats that the game's data uses.
    pub const ALL: [Self; 6] = [
        Self::RGB565,
        Self::RGB888,
        Self::ARGB8888,
        Self::ARGB4444,
        Self::ARGB1555,
        Self::A8I8,
    ];

    /// Channels of those widths side by side, the most significant first.
    const fn packed(letters: &[u8], widths: &[u8]) -> Self {
        let mut channels = [None; MAX_CHANNELS];
        let mut lo = 0;
        let mut index = letters.len();
        while index > 0 {
            index -= 1;
            channels[index] = Some(Channel {
                letter: letters[index],
                lo,
                hi: lo + widths[index] - 1,
            });
            lo += widths[index];
        }
        Self {
            bytes: lo / 8,
            channels,
        }
    }

    /// The format that a header describes. The error is the reason why there is none.
    pub(super) fn described(
        bytes: u32,
        letters: &[u8],
        ranges: &[[u8; 2]],
    ) -> Result<Self, String> {
        let mut channels = [None; MAX_CHANNELS];
        let present = letters
            .iter()
            .zip(ranges)
            .filter(|(_, range)| **range != ABSENT);
        for (slot, (&letter, &[lo, hi])) in channels.iter_mut().zip(present) {
            let name = letter.escape_ascii();
            if !b"ARGBI".contains(&letter) {
                return Err(format!("expected channel A, R, G, B or I, found '{name}'"));
            }
            if hi < lo || u32::from(hi) >= bytes * 8 {
                return Err(format!(
                    "channel {name} has bits {lo} to {hi} of a {bytes}-byte pixel"
                ));
            }
            *slot = Some(Channel { letter, lo, hi });
        }
        Ok(Self {
            bytes: bytes as u8,
            channels,
        })
    }

    /// The size of a pixel: 1 to 4 bytes.
    pub fn bytes_per_pixel(self) -> usize {
        self.bytes.into()
    }

    /// Whether there is an alpha channel.
    pub fn has_alpha(self) -> bool {
        self.channels().any(|channel| channel.letter == b'A')
    }

    pub(super) fn channels(self) -> impl Iterator<Item = Channel> {
        self.channels.into_iter().flatten()
    }

    pub(super) fn encode(self, pixels: &[Rgba], out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + pixels.len() * self.bytes_per_pixel(), 0);
        let stored = &mut out[start..];
        // These two hold nearly all generated pixels, and only reorder the bytes.
        match self {
            Self::RGB888 => {
                for (stored, &[r, g, b, _]) in stored.as_chunks_mut().0.iter_mut().zip(pixels) {
                    *stored = [b, g, r];
                }
            }
            Self::ARGB8888 => {
                for (stored, &[r, g, b, a]) in stored.as_chunks_mut().0.iter_mut().zip(pixels) {
                    *stored = [b, g, r, a];
                }
            }
            _ => {
                for (stored, &pixel) in stored.chunks_exact_mut(self.bytes_per_pixel()).zip(pixels)
                {
                    let packed = self
                        .channels()
                        .fold(0, |packed, channel| packed | channel.encode(pixel));
                    stored.copy_from_slice(&packed.to_le_bytes()[..stored.len()]);
                }
            }
        }
    }

    pub(super) fn decode(self, stored: &[u8]) -> Vec<Rgba> {
        // These hold nearly all of the game's pixels, and spelling them out lets them vectorise.
        match self {
            Self::RGB565 => map_pixels(stored, |bytes| {
                let pixel = u16::from_le_bytes(bytes);
                let expand = |shift: u16, max: u16| {
                    u32::from(((pixel >> shift & max) * 255 + max / 2) / max)
                };
                (expand(11, 31) | expand(5, 63) << 8 | expand(0, 31) << 16 | 0xFF << 24)
                    .to_le_bytes()
            }),
            Self::RGB888 => map_pixels(stored, |[b, g, r]| [r, g, b, u8::MAX]),
            Self::ARGB8888 => map_pixels(stored, |bytes| {
                let pixel = u32::from_le_bytes(bytes);
                (pixel & 0xFF00_FF00 | pixel >> 16 & 0xFF | (pixel & 0xFF) << 16).to_le_bytes()
            }),
            _ => self.decode_as_described(stored),
        }
    }

    fn decode_as_described(self, stored: &[u8]) -> Vec<Rgba> {
        let lookups =
            [(b"RI", 0), (b"GI", 0), (b"BI", 0), (b"AA", u8::MAX)].map(|(letters, absent)| {
                Lookup::new(
                    self.channels()
                        .find(|channel| letters.contains(&channel.letter)),
                    absent,
                )
            });
        match self.bytes {
            1 => decode_pixels::<1>(stored, &lookups),
            2 => decode_pixels::<2>(stored, &lookups),
            3 => decode_pixels::<3>(stored, &lookups),
            _ => decode_pixels::<4>(stored, &lookups),
        }
    }
}

/// Expands one channel to a byte, by table wherever it has at most eight bits.
struct Lookup {
    shift: u8,
    bytes: [u8; 256],
    wide: Option<Channel>,
}

impl Lookup {
    fn new(channel: Option<Channel>, absent: u8) -> Self {
        let Some(channel) = channel else {
            return Self {
                shift: 0,
                bytes: [absent; 256],
                wide: None,
            };
        };
        let bytes = std::array::from_fn(|value| channel.decode((value as u32) << channel.lo));
        Self {
            shift: channel.lo,
            bytes,
            wide: (channel.bits() > 8).then_some(channel),
        }
    }

    #[inline(always)]
    fn byte(&self, pixel: u32) -> u8 {
        match self.wide {
            None => self.bytes[usize::from((pixel >> self.shift) as u8)],
            Some(channel) => channel.decode(pixel),
        }
    }
}

fn decode_pixels<const BYTES: usize>(stored: &[u8], [r, g, b, a]: &[Lookup; 4]) -> Vec<Rgba> {
    map_pixels(stored, |stored: [u8; BYTES]| {
        let mut word = [0; 4];
        word[..BYTES].copy_from_slice(&stored);
        let pixel = u32::from_le_bytes(word);
        [r.byte(pixel), g.byte(pixel), b.byte(pixel), a.byte(pixel)]
    })
}

fn map_pixels<const BYTES: usize>(
    stored: &[u8],
    decode: impl Fn([u8; BYTES]) -> Rgba,
) -> Vec<Rgba> {
    stored.as_chunks().0.iter().copied().map(decode).collect()
}

/// The usual name: the letters, then their widths, as in `RGB565`; `A8I8` is the exception.
impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::A8I8 {
            return f.pad("A8I8");
        }
        let letters = self
            .channels()
            .map(|channel| char::from(channel.letter).to_string());
        let widths = self.channels().map(|channel| channel.bits().to_string());
        f.pad(&letters.chain(widths).collect::<String>())
    }
}

impl fmt::Debug for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Accepts the name of one of [`PixelFormat::ALL`], in any letter case.
impl FromStr for PixelFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL
            .into_iter()
            .find(|format| format.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            Error::invalid(format!(
                "{name:?} is not one of the pixel formats {:?}",
                Self::ALL
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_formats_decode_as_their_descriptions_say() {
        let every_word: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
        for format in PixelFormat::ALL {
            assert!(
                format.decode(&every_word) == format.decode_as_described(&every_word),
                "{format}"
            );
        }
    }
}
