//! Decoded pictures.

use std::fmt;

/// Red, green, blue and straight (not premultiplied) alpha.
pub type Rgba = [u8; 4];

/// A picture of at least one pixel, with rows from the top down.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Rgba>,
}

/// How a picture uses its alpha, which files do not state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Transparency {
    /// Solid throughout.
    Opaque,
    /// Solid with holes: discard where alpha is below 128.
    CutOut,
    /// Over 2 % of the pixels are partly transparent: blend.
    Translucent,
}

impl Image {
    /// A picture of those pixels; `None` unless there are `width * height` of them, and some.
    pub fn new(width: u32, height: u32, pixels: Vec<Rgba>) -> Option<Self> {
        let fits =
            !pixels.is_empty() && pixels.len() as u64 == u64::from(width) * u64::from(height);
        fits.then_some(Self {
            width,
            height,
            pixels,
        })
    }

    /// A picture whose pixel in column `x` of row `y` is `pixel(x, y)`. A side of 0 becomes 1.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Rgba) -> Self {
        let width = width.max(1);
        let height = height.max(1);
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// A picture of one colour.
    pub fn filled(width: u32, height: u32, colour: Rgba) -> Self {
        Self::from_fn(width, height, |_, _| colour)
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels, row by row; `as_flattened()` gives their bytes.
    pub fn pixels(&self) -> &[Rgba] {
        &self.pixels
    }

    /// The pixels, for editing.
    pub fn pixels_mut(&mut self) -> &mut [Rgba] {
        &mut self.pixels
    }

    /// The pixels as bytes, four to each.
    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    /// The pixel in column `x` of row `y`, or the nearest one inside the picture.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Rgba {
        self.pixels
            [y.min(self.height - 1) as usize * self.width as usize + x.min(self.width - 1) as usize]
    }

    /// The pixel under texture coordinates `[u, v]`, with the picture repeating.
    #[inline]
    pub fn nearest(&self, [u, v]: [f32; 2]) -> Rgba {
        let texel = |at: f32, size: u32| {
            // Without SSE 4.1, `floor` is a call into the C library.
            let fraction = at - at as i64 as f32;
            let share = if fraction < 0.0 {
                fraction + 1.0
            } else {
                fraction
            };
            (share * size as f32) as u32
        };
        self.pixel(texel(u, self.width), texel(v, self.height))
    }

    /// The next mip level: each side halved, down to 1, and each pixel the mean of four.
    pub fn halved(&self) -> Self {
        let width = (self.width / 2).max(1);
        let height = (self.height / 2).max(1);
        let row = |y: u32| {
            let start = y.min(self.height - 1) as usize * self.width as usize;
            &self.pixels[start..][..self.width as usize]
        };
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            match (row(2 * y), row(2 * y + 1)) {
                (&[upper], &[lower]) => pixels.push(mean([upper; 2], [lower; 2])),
                (upper, lower) => {
                    let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
                    pixels.extend(squares.map(|(&upper, &lower)| mean(upper, lower)));
                }
            }
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    /// This picture, followed by its [halves](Self::halved) down to one pixel.
    pub fn into_mip_chain(self) -> Vec<Self> {
        let next = |last: &Self| (last.pixels.len() > 1).then(|| last.halved());
        std::iter::successors(Some(self), next).collect()
    }

    /// Whether any pixel is less than fully opaque.
    pub fn has_alpha(&self) -> bool {
        self.pixels.iter().any(|pixel| pixel[3] != u8::MAX)
    }

    /// How the picture should be drawn, judging by its alpha.
    pub fn transparency(&self) -> Transparency {
        /// Alpha outside this range counts as a hard edge.
        const SOFT: std::ops::Range<u8> = 17..240;
        const CLEAR_BELOW: u8 = 128;
        /// A translucent picture has more than one soft pixel in this many.
        const PIXELS_PER_SOFT: usize = 50;
        let soft = self
            .pixels
            .iter()
            .filter(|pixel| SOFT.contains(&pixel[3]))
            .count();
        if soft * PIXELS_PER_SOFT > self.pixels.len() {
            Transparency::Translucent
        } else if self.pixels.iter().any(|pixel| pixel[3] < CLEAR_BELOW) {
            Transparency::CutOut
        } else {
            Transparency::Opaque
        }
    }
}

/// The rounded mean of four pixels, with two channels at a time in the halves of a word.
fn mean([a, b]: [Rgba; 2], [c, d]: [Rgba; 2]) -> Rgba {
    const CHANNELS: u32 = 0x00FF_00FF;
    const ROUNDING: u32 = 0x0002_0002;
    let two_channels = |shift: u32| {
        let of = |pixel| u32::from_le_bytes(pixel) >> shift & CHANNELS;
        ((of(a) + of(b) + of(c) + of(d) + ROUNDING) >> 2 & CHANNELS) << shift
    };
    (two_channels(0) | two_channels(8)).to_le_bytes()
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texture_coordinates_repeat_in_both_directions() {
        let image = Image::from_fn(4, 2, |x, y| [x as u8, y as u8, 0, 0]);
        for (uv, pixel) in [
            ([0.3, 0.6], [1, 1]),
            ([2.3, 1.0], [1, 0]),
            ([-0.1, -1.6], [3, 0]),
            ([-2.0, -0.5], [0, 1]),
        ] {
            assert_eq!(image.nearest(uv)[..2], pixel, "{uv:?}");
        }
    }
}
