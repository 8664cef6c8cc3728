//! Pictures as a renderer takes them.

use std::fmt;
use std::sync::Arc;

use super::Rgba;

/// An RGBA picture, top row first, with or without mip levels.
pub struct Texture {
    name: String,
    size: [u32; 2],
    levels: Vec<Vec<u8>>,
    has_alpha: bool,
}

impl Texture {
    /// A picture of one level, which suits the canvas and lightmaps.
    ///
    /// # Panics
    /// If a side is 0 or `rgba` is not four bytes for each texel.
    pub fn new(name: &str, size: [u32; 2], rgba: Vec<u8>) -> Arc<Self> {
        Self::from_levels(name, size, vec![rgba])
    }

    /// A picture with mip levels down to 1 x 1: as many of `levels` as have the right size,
    /// largest first, and the rest by averaging.
    ///
    /// # Panics
    /// As [`Texture::new`], for the first level.
    pub fn with_mips(name: &str, size: [u32; 2], mut levels: Vec<Vec<u8>>) -> Arc<Self> {
        assert_fits(name, size, &levels);
        let count = size[0].max(size[1]).ilog2() as usize + 1;
        let fits = |&level: &usize| levels[level].len() == byte_count(level_size(size, level));
        levels.truncate((0..levels.len().min(count)).take_while(fits).count());
        for level in levels.len()..count {
            levels.push(halve(&levels[level - 1], level_size(size, level - 1)));
        }
        Self::from_levels(name, size, levels)
    }

    /// A single texel.
    pub fn solid(colour: Rgba) -> Arc<Self> {
        Self::new("solid colour", [1, 1], colour.to_vec())
    }

    fn from_levels(name: &str, size: [u32; 2], levels: Vec<Vec<u8>>) -> Arc<Self> {
        assert_fits(name, size, &levels);
        let has_alpha = levels[0].chunks_exact(4).any(|texel| texel[3] != u8::MAX);
        Arc::new(Self {
            name: name.to_owned(),
            size,
            levels,
            has_alpha,
        })
    }

    /// The name used in logs and graphics debuggers.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Width and height of the first level, in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The RGBA bytes of the first level.
    pub fn pixels(&self) -> &[u8] {
        &self.levels[0]
    }

    /// The texel in column `x` and row `y` of the first level, or the nearest on its edge.
    pub fn texel(&self, x: u32, y: u32) -> Rgba {
        let [width, height] = self.size;
        let index = y.min(height - 1) as usize * width as usize + x.min(width - 1) as usize;
        self.pixels().as_chunks().0[index]
    }

    /// The size and RGBA bytes of each level, largest first.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = ([u32; 2], &[u8])> {
        let levels = self.levels.iter().enumerate();
        levels.map(|(level, rgba)| (level_size(self.size, level), rgba.as_slice()))
    }

    /// Whether any texel is less than opaque. As a mask, such a picture is read by its alpha and
    /// any other by its red channel.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Texture({:?}, {} x {})",
            self.name, self.size[0], self.size[1]
        )
    }
}

fn assert_fits(name: &str, size: [u32; 2], levels: &[Vec<u8>]) {
    let bytes = levels.first().map_or(0, Vec::len);
    assert!(
        bytes > 0 && bytes == byte_count(size),
        "texture {name}: {bytes} bytes for {size:?}"
    );
}

fn byte_count([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize * 4
}

fn level_size(size: [u32; 2], level: usize) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

/// The next mip level: the mean of each square of four texels.
fn halve(rgba: &[u8], size: [u32; 2]) -> Vec<u8> {
    let [width, height] = size.map(|side| side as usize);
    let mut half = Vec::with_capacity(byte_count(level_size(size, 1)));
    for y in 0..(height / 2).max(1) {
        let rows = [2 * y, (2 * y + 1).min(height - 1)];
        for x in 0..(width / 2).max(1) {
            let columns = [2 * x, (2 * x + 1).min(width - 1)];
            for channel in 0..4 {
                let at = |row, column| u16::from(rgba[(row * width + column) * 4 + channel]);
                let sum: u16 = rows
                    .iter()
                    .map(|&r| at(r, columns[0]) + at(r, columns[1]))
                    .sum();
                half.push(((sum + 2) / 4) as u8);
            }
        }
    }
    half
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_mip_chain_is_completed_by_averaging() {
        let stored = vec![vec![9; 4 * 2 * 4], [[10; 4], [30; 4]].concat()];
        let texture = Texture::with_mips("t", [4, 2], stored);
        let levels: Vec<_> = texture
            .levels()
            .map(|(size, rgba)| (size, rgba[0]))
            .collect();
        assert_eq!(levels, [([4, 2], 9), ([2, 1], 10), ([1, 1], 20)]);
    }

    #[test]
    fn a_stored_level_of_the_wrong_size_is_made_anew() {
        let texture = Texture::with_mips("t", [3, 3], vec![vec![7; 36], vec![0; 8], vec![0; 4]]);
        let levels: Vec<_> = texture.levels().skip(1).collect();
        assert_eq!(levels, [([1, 1], &[7; 4][..])]);
    }
}
