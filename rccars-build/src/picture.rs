//! Pictures in floating point, and how they are stored as textures.

use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};

use super::Color;
use super::math::{floor, wrap};

/// A picture being painted, with rows from the top down.
#[derive(Clone, Debug)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Color>,
    /// Whether reading and drawing wrap round the edges.
    tiling: bool,
    format: Option<PixelFormat>,
    mips: Mips,
}

/// The heights that a picture holds in its alpha. It takes a quarter of the picture's memory.
#[derive(Clone, Debug)]
pub struct Relief {
    layout: Layout,
    heights: Vec<f32>,
}

impl Relief {
    /// The height of a pixel. The edges are treated as by [`Picture::pixel`].
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> f32 {
        self.heights[self.layout.index(x, y)]
    }
}

/// The shape of a grid of pixels, and what lies beyond its edges.
#[derive(Clone, Copy, Debug)]
struct Layout {
    width: usize,
    height: usize,
    tiling: bool,
}

impl Layout {
    #[inline]
    fn index(self, x: i32, y: i32) -> usize {
        let inside = |at: i32, size: usize| {
            if self.tiling {
                wrap(at, size as i32) as usize
            } else {
                (at.max(0) as usize).min(size - 1)
            }
        };
        inside(y, self.height) * self.width + inside(x, self.width)
    }
}

impl Picture {
    /// A picture of one colour.
    pub fn filled(width: usize, height: usize, color: Color) -> Self {
        Self::from_pixels(width, height, vec![color; width * height])
    }

    /// A picture of `width * height` pixels, given row by row.
    pub(crate) fn from_pixels(width: usize, height: usize, pixels: Vec<Color>) -> Self {
        Self {
            width,
            height,
            pixels,
            tiling: false,
            format: None,
            mips: Mips::Full,
        }
    }

    /// A picture painted by `paint(u, v)`, with u running right and v down from 0 to 1.
    pub fn from_fn(width: usize, height: usize, paint: impl Fn(f32, f32) -> Color + Sync) -> Self {
        Self::filled(width, height, Color::BLACK).mapped(|u, v, _| paint(u, v))
    }

    /// The picture of decoded pixels.
    pub(crate) fn from_image(image: &Image) -> Self {
        let pixels = image
            .pixels()
            .iter()
            .map(|&pixel| Color::from_bytes(pixel))
            .collect();
        Self::from_pixels(image.width() as usize, image.height() as usize, pixels)
    }

    /// With each pixel replaced by `change(u, v, pixel)`.
    pub fn mapped(mut self, change: impl Fn(f32, f32, Color) -> Color + Sync) -> Self {
        let step = 1.0 / self.width as f32;
        self.each_row(&|v, row| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = change((x as f32 + 0.5) * step, v, *pixel);
            }
        });
        self
    }

    /// Calls `paint(v, pixels)` for each row, in parallel. It is not generic, so that rayon's code
    /// is compiled once and not for every caller.
    fn each_row(&mut self, paint: &(dyn Fn(f32, &mut [Color]) + Sync)) {
        let step = 1.0 / self.height as f32;
        let rows = self
            .pixels
            .par_chunks_mut(self.width)
            .with_min_len(16)
            .enumerate();
        rows.for_each(|(y, row)| paint((y as f32 + 0.5) * step, row));
    }

    /// From here on, whatever is drawn across an edge comes back on the other side.
    pub fn tiling(self) -> Self {
        Self {
            tiling: true,
            ..self
        }
    }

    /// To be stored in `format`. The default has 8 bits a channel, and alpha only if it is used.
    pub fn stored_as(self, format: PixelFormat) -> Self {
        Self {
            format: Some(format),
            ..self
        }
    }

    /// To be stored at full size only, as interface art is.
    pub fn without_mips(self) -> Self {
        Self {
            mips: Mips::None,
            ..self
        }
    }

    #[inline]
    fn layout(&self) -> Layout {
        Layout {
            width: self.width,
            height: self.height,
            tiling: self.tiling,
        }
    }

    /// A pixel. Beyond the edges a tiling picture repeats and any other continues its border.
    #[inline]
    pub fn pixel(&self, x: i32, y: i32) -> Color {
        self.pixels[self.layout().index(x, y)]
    }

    /// A pixel to change; `None` beyond the edges of a picture that does not tile.
    #[inline]
    pub fn pixel_mut(&mut self, x: i32, y: i32) -> Option<&mut Color> {
        let is_inside = (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y);
        if !is_inside && !self.tiling {
            return None;
        }
        let index = self.layout().index(x, y);
        Some(&mut self.pixels[index])
    }

    /// The bilinear colour at texture coordinates.
    #[inline]
    pub fn sample(&self, u: f32, v: f32) -> Color {
        let x = u * self.width as f32 - 0.5;
        let y = v * self.height as f32 - 0.5;
        let left = floor(x);
        let top = floor(y);
        let across = x - left as f32;
        let upper = self.pixel(left, top).mix(self.pixel(left + 1, top), across);
        let lower = self
            .pixel(left, top + 1)
            .mix(self.pixel(left + 1, top + 1), across);
        upper.mix(lower, y - top as f32)
    }

    /// Half as wide and high. Painting at double size and halving smooths every edge.
    pub fn halved(&self) -> Self {
        let half = Self::filled(
            (self.width / 2).max(1),
            (self.height / 2).max(1),
            Color::BLACK,
        );
        Self {
            tiling: self.tiling,
            ..half
        }
        .mapped(|u, v, _| self.sample(u, v))
    }

    /// Its alpha, read as height.
    pub fn relief(&self) -> Relief {
        Relief {
            layout: self.layout(),
            heights: self.pixels.iter().map(|pixel| pixel.a).collect(),
        }
    }

    /// Made opaque, after reading alpha as height and shading it as if lit from the top left.
    /// `depth` is the height of alpha 1, in pixels.
    pub fn embossed(self, depth: f32) -> Self {
        let width = self.width as f32;
        let height = self.height as f32;
        let relief = self.relief();
        self.mapped(|u, v, color| {
            let x = (u * width) as i32;
            let y = (v * height) as i32;
            let rise = |dx, dy| relief.at(x + dx, y + dy) - relief.at(x - dx, y - dy);
            let facing = depth * (0.2 * rise(1, 0) + 0.4 * rise(0, 1));
            (color * (1.0 + facing / (1.0 + 1.6 * facing.abs()))).with_alpha(1.0)
        })
    }

    /// With every pixel either solid or clear, so that the engine needs no blending for it. Clear
    /// pixels take the mean solid colour, which keeps filtering from darkening the outline.
    pub fn cut_out(self) -> Self {
        let solid = self.pixels.iter().filter(|pixel| pixel.a >= 0.5);
        let (sum, count) = solid.fold((Color::BLACK, 0.0), |(sum, n), &pixel| {
            (sum + pixel, n + 1.0)
        });
        let clear = (sum * (1.0 / f32::max(count, 1.0))).with_alpha(0.0);
        self.mapped(|_, _, pixel| {
            if pixel.a >= 0.5 {
                pixel.with_alpha(1.0)
            } else {
                clear
            }
        })
    }

    /// The picture in 8 bits a channel.
    pub fn to_image(&self) -> Image {
        let pixel = |x: u32, y: u32| self.pixels[y as usize * self.width + x as usize].to_bytes();
        Image::from_fn(self.width as u32, self.height as u32, pixel)
    }

    /// The picture as a texture.
    pub fn to_csi(&self) -> Csi {
        match self.format {
            Some(format) => Csi::encode(&self.to_image(), format, self.mips),
            None => encode_texture(&self.to_image(), self.mips),
        }
    }
}

/// `image` as a texture with 8 bits a channel, and with alpha only if it uses any.
pub fn encode_texture(image: &Image, mips: Mips) -> Csi {
    let format = if image.has_alpha() {
        PixelFormat::ARGB8888
    } else {
        PixelFormat::RGB888
    };
    Csi::encode(image, format, mips)
}

#[cfg(test)]
mod tests {
    use rccars_formats::csi::Transparency;

    use super::*;

    #[test]
    fn a_cut_out_needs_no_blending_and_has_no_dark_fringe() {
        let mut picture = Picture::filled(16, 16, Color::CLEAR);
        picture.disc([8.0, 8.0], 5.0, Color::hex(0x20C040));
        assert_eq!(picture.to_image().transparency(), Transparency::Translucent);
        let image = picture.cut_out().to_csi().decode();
        assert_eq!(image.transparency(), Transparency::CutOut);
        assert_eq!(image.pixel(0, 0), [0x20, 0xC0, 0x40, 0]);
    }

    #[test]
    fn an_embossed_bump_is_lit_from_above() {
        let ridge = |_, v: f32| Color::grey(0.5).with_alpha(1.0 - (2.0 * v - 1.0).abs());
        let picture = Picture::from_fn(4, 16, ridge).embossed(8.0);
        assert!(picture.pixel(2, 4).r > 0.6);
        assert!(picture.pixel(2, 12).r < 0.4);
    }
}
