//! Lattice noise that can repeat, so that textures tile.
//!
//! No crate is used for this, because the textures need an exact period for each axis and spend
//! much of their time in these few lines.

use rayon::prelude::*;

use super::math::{floor, fract, length, mix, wrap};

/// Brings gradient noise to about -1..1.
const GRADIENT_SCALE: f32 = 1.8 / 32768.0;

/// A hash of a lattice point.
#[inline(always)]
fn scramble(x: i32, y: i32, seed: u32) -> u32 {
    let mut bits = (x as u32).wrapping_mul(0x9E37_79B1)
        ^ (y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297A_2D39);
    bits ^ (bits >> 15)
}

/// White noise in 0..1, one value per lattice point.
#[inline(always)]
pub(crate) fn white(x: i32, y: i32, seed: u32) -> f32 {
    (scramble(x, y, seed) >> 8) as f32 * (1.0 / (1 << 24) as f32)
}

/// The gradient at a lattice point, in units of [`GRADIENT_SCALE`].
#[inline(always)]
fn gradient(x: i32, y: i32, seed: u32) -> [f32; 2] {
    let bits = scramble(x, y, seed);
    [f32::from(bits as i16), f32::from((bits >> 16) as i16)]
}

/// Perlin's fade curve, from 0 to 1 with level ends.
#[inline(always)]
fn ease(t: f32) -> f32 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// Gradient noise in the cell with columns `xs` and rows `ys`, at (`fx`, `fy`) within it.
#[inline(always)]
fn in_cell(xs: [i32; 2], ys: [i32; 2], fx: f32, fy: f32, seed: u32) -> f32 {
    let slope = |x, y, dx: f32, dy: f32| {
        let [along_x, along_y] = gradient(x, y, seed);
        along_x * dx + along_y * dy
    };
    let sx = ease(fx);
    let top = mix(
        slope(xs[0], ys[0], fx, fy),
        slope(xs[1], ys[0], fx - 1.0, fy),
        sx,
    );
    let bottom = mix(
        slope(xs[0], ys[1], fx, fy - 1.0),
        slope(xs[1], ys[1], fx - 1.0, fy - 1.0),
        sx,
    );
    mix(top, bottom, ease(fy)) * GRADIENT_SCALE
}

/// Smooth noise, mostly within -1..1, with features about one unit across.
#[inline]
pub(crate) fn smooth(x: f32, y: f32, seed: u32) -> f32 {
    let ix = floor(x);
    let iy = floor(y);
    in_cell(
        [ix, ix + 1],
        [iy, iy + 1],
        x - ix as f32,
        y - iy as f32,
        seed,
    )
}

/// [`smooth`] noise with `octaves` ever finer and fainter layers.
pub(crate) fn fractal(mut x: f32, mut y: f32, octaves: u32, seed: u32) -> f32 {
    let mut sum = 0.0;
    let mut weight = 0.7;
    for octave in 0..octaves {
        sum += weight * smooth(x, y, seed.wrapping_add(octave));
        // Turning each layer hides the lattice.
        [x, y] = [1.6 * x + 1.2 * y + 3.7, 1.6 * y - 1.2 * x + 1.3];
        weight *= 0.5;
    }
    sum
}

/// Smooth noise over the unit square that repeats, with `cells` features across and down.
#[inline]
pub(crate) fn tiled(u: f32, v: f32, cells: [i32; 2], seed: u32) -> f32 {
    let x = u * cells[0] as f32;
    let y = v * cells[1] as f32;
    let ix = floor(x);
    let iy = floor(y);
    let xs = [wrap(ix, cells[0]), wrap(ix + 1, cells[0])];
    let ys = [wrap(iy, cells[1]), wrap(iy + 1, cells[1])];
    in_cell(xs, ys, x - ix as f32, y - iy as f32, seed)
}

/// One layer of [`tiled_fractal`] noise.
struct Octave {
    weight: f32,
    /// What is added to u and v, so that the lattices of the layers do not line up.
    shift: f32,
    cells: [i32; 2],
    seed: u32,
}

impl Octave {
    #[inline(always)]
    fn all(cells: [i32; 2], count: u32, seed: u32) -> impl Iterator<Item = Self> {
        let mut next_weight = 0.7;
        (0..count).map(move |octave| {
            let weight = next_weight;
            next_weight *= 0.55;
            Self {
                weight,
                shift: 0.137 * octave as f32,
                cells: [cells[0] << octave, cells[1] << octave],
                seed: seed.wrapping_add(octave),
            }
        })
    }
}

/// [`tiled`] noise with `octaves` ever finer and fainter layers.
pub(crate) fn tiled_fractal(u: f32, v: f32, cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let mut sum = 0.0;
    for octave in Octave::all(cells, octaves, seed) {
        sum += octave.weight
            * tiled(
                u + octave.shift,
                v + octave.shift,
                octave.cells,
                octave.seed,
            );
    }
    sum
}

/// Tiling noise for every pixel of a square picture. Working it out row by row hashes each lattice
/// point once for a row and not for each pixel, which is about ten times as quick.
pub(crate) struct NoiseMap {
    size: usize,
    values: Vec<f32>,
}

impl NoiseMap {
    /// The values of [`tiled`] for a picture of `size` pixels a side.
    pub(crate) fn tiled(size: usize, cells: [i32; 2], seed: u32) -> Self {
        Self::new(
            size,
            &[Octave {
                weight: 1.0,
                shift: 0.0,
                cells,
                seed,
            }],
        )
    }

    /// The values of [`tiled_fractal`] for a picture of `size` pixels a side.
    pub(crate) fn fractal(size: usize, cells: [i32; 2], octaves: u32, seed: u32) -> Self {
        Self::new(size, &Vec::from_iter(Octave::all(cells, octaves, seed)))
    }

    fn new(size: usize, octaves: &[Octave]) -> Self {
        let columns: Vec<Vec<_>> = octaves
            .iter()
            .map(|octave| {
                (0..size)
                    .map(|x| LatticePlace::of(x, size, octave, 0))
                    .collect()
            })
            .collect();
        let mut values = vec![0.0; size * size];
        let rows = values.par_chunks_mut(size).with_min_len(16).enumerate();
        rows.for_each(|(y, row)| {
            for (octave, columns) in octaves.iter().zip(&columns) {
                add_octave(row, octave, columns, LatticePlace::of(y, size, octave, 1));
            }
        });
        Self { size, values }
    }

    /// The value of the pixel at (`u`, `v`), which must be in the picture.
    #[inline(always)]
    pub(crate) fn at(&self, u: f32, v: f32) -> f32 {
        let pixel = |share: f32| (share * self.size as f32) as i32 as usize;
        self.values[pixel(v) * self.size + pixel(u)]
    }
}

/// Where the middle of a pixel lies in an octave's lattice, along one axis.
#[derive(Clone, Copy)]
struct LatticePlace {
    cell: usize,
    /// The share of the way through the cell, as it is and after [`ease`].
    share: f32,
    eased: f32,
}

impl LatticePlace {
    fn of(pixel: usize, size: usize, octave: &Octave, axis: usize) -> Self {
        let cells = octave.cells[axis];
        let at = ((pixel as f32 + 0.5) / size as f32 + octave.shift) * cells as f32;
        let share = fract(at);
        Self {
            cell: wrap(floor(at), cells) as usize,
            share,
            eased: ease(share),
        }
    }
}

/// Adds an octave to the `pixels` of one row.
fn add_octave(pixels: &mut [f32], octave: &Octave, columns: &[LatticePlace], row: LatticePlace) {
    let [across, down] = octave.cells;
    let scale = octave.weight * GRADIENT_SCALE;
    // Along the row, each column of the lattice contributes a straight line: a slope and an offset.
    let line = |x: i32| {
        let upper = gradient(wrap(x, across), row.cell as i32, octave.seed);
        let lower = gradient(
            wrap(x, across),
            wrap(row.cell as i32 + 1, down),
            octave.seed,
        );
        let offset = mix(
            upper[1] * row.share,
            lower[1] * (row.share - 1.0),
            row.eased,
        );
        (scale * mix(upper[0], lower[0], row.eased), scale * offset)
    };
    let lines: Vec<_> = (0..=across).map(line).collect();
    for (pixel, column) in pixels.iter_mut().zip(columns) {
        let (left_slope, left_offset) = lines[column.cell];
        let (right_slope, right_offset) = lines[column.cell + 1];
        let left = left_slope * column.share + left_offset;
        let right = right_slope * (column.share - 1.0) + right_offset;
        *pixel += mix(left, right, column.eased);
    }
}

/// Where a point lies among scattered cell centres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// The way from the nearest centre to the point, in cell widths.
    pub(crate) offset: [f32; 2],
    /// Roughly twice the distance to the cell's border: 0 in the cracks between cells.
    pub(crate) border: f32,
    /// A number in 0..1 that is constant over the cell.
    pub(crate) value: f32,
}

/// Cellular noise over the unit square that repeats, with `cells` cells across and down.
pub(crate) fn cellular(u: f32, v: f32, cells: [i32; 2], seed: u32) -> Cell {
    let x = u * cells[0] as f32;
    let y = v * cells[1] as f32;
    let ix = floor(x);
    let iy = floor(y);
    let mut nearest = 9.0;
    let mut second = 9.0;
    let mut offset = [0.0; 2];
    let mut owner = 0;
    for row in [iy - 1, iy, iy + 1] {
        for column in [ix - 1, ix, ix + 1] {
            let bits = scramble(wrap(column, cells[0]), wrap(row, cells[1]), seed);
            let dx = x - column as f32 - f32::from(bits as u8) * (1.0 / 256.0);
            let dy = y - row as f32 - f32::from((bits >> 8) as u8) * (1.0 / 256.0);
            let distance = length(dx, dy);
            if distance < nearest {
                second = nearest;
                nearest = distance;
                offset = [dx, dy];
                owner = bits;
            } else if distance < second {
                second = distance;
            }
        }
    }
    Cell {
        offset,
        border: second - nearest,
        value: (owner >> 16) as f32 / 65536.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiled_noise_matches_across_both_edges() {
        for t in [0.125, 0.4375, 0.8125] {
            let at = |u, v| tiled_fractal(u, v, [3, 5], 3, 7) + cellular(u, v, [4, 6], 2).border;
            assert!((at(0.0, t) - at(1.0, t)).abs() < 1e-4);
            assert!((at(t, 0.0) - at(t, 1.0)).abs() < 1e-4);
        }
    }

    #[test]
    fn smooth_noise_is_centred_and_uses_its_range() {
        let values: Vec<f32> = (0..10_000)
            .map(|i| smooth((i % 100) as f32 * 0.37, (i / 100) as f32 * 0.41, 1))
            .collect();
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        let peak = values
            .iter()
            .fold(0.0f32, |peak, value| peak.max(value.abs()));
        assert!(mean.abs() < 0.03, "mean {mean}");
        assert!((0.8..1.6).contains(&peak), "peak {peak}");
    }

    #[test]
    fn a_noise_map_has_the_values_of_the_functions() {
        const SIZE: usize = 32;
        let plain = NoiseMap::tiled(SIZE, [5, 3], 7);
        let layered = NoiseMap::fractal(SIZE, [3, 4], 4, 9);
        for pixel in 0..SIZE * SIZE {
            let [u, v] = [pixel % SIZE, pixel / SIZE].map(|at| (at as f32 + 0.5) / SIZE as f32);
            assert!((plain.at(u, v) - tiled(u, v, [5, 3], 7)).abs() < 1e-4);
            assert!((layered.at(u, v) - tiled_fractal(u, v, [3, 4], 4, 9)).abs() < 1e-4);
        }
    }
}
