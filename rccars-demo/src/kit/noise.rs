//! Lattice noise that can repeat, so that textures tile.
//!
//! Written here because texture recipes need exact periods per axis and spend most of the
//! generation time in these few `f32` lines.

use super::math::{floor, length, mix, wrap};

/// A well-mixed number for a lattice point.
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

/// Gradient noise in the cell with columns `xs` and rows `ys`, at (`fx`, `fy`) within it.
#[inline(always)]
fn in_cell(xs: [i32; 2], ys: [i32; 2], fx: f32, fy: f32, seed: u32) -> f32 {
    let slope = |x, y, dx: f32, dy: f32| {
        let bits = scramble(x, y, seed);
        f32::from(bits as i16) * dx + f32::from((bits >> 16) as i16) * dy
    };
    let ease = |t: f32| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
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
    mix(top, bottom, ease(fy)) * (1.8 / 32768.0)
}

/// Smooth noise, mostly within -1..1, with features about one unit across.
#[inline]
pub(crate) fn smooth(x: f32, y: f32, seed: u32) -> f32 {
    let (ix, iy) = (floor(x), floor(y));
    in_cell(
        [ix, ix + 1],
        [iy, iy + 1],
        x - ix as f32,
        y - iy as f32,
        seed,
    )
}

/// [`smooth`] noise with `octaves` ever finer and fainter layers.
pub(crate) fn fractal(x: f32, y: f32, octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut weight, mut x, mut y) = (0.0, 0.7, x, y);
    for octave in 0..octaves {
        sum += weight * smooth(x, y, seed.wrapping_add(octave));
        // Turning each layer hides the lattice.
        (x, y) = (1.6 * x + 1.2 * y + 3.7, 1.6 * y - 1.2 * x + 1.3);
        weight *= 0.5;
    }
    sum
}

/// Smooth noise over the unit square that repeats, with `cells` features across and down.
#[inline]
pub(crate) fn tiled(u: f32, v: f32, cells: [i32; 2], seed: u32) -> f32 {
    let (x, y) = (u * cells[0] as f32, v * cells[1] as f32);
    let (ix, iy) = (floor(x), floor(y));
    let xs = [wrap(ix, cells[0]), wrap(ix + 1, cells[0])];
    let ys = [wrap(iy, cells[1]), wrap(iy + 1, cells[1])];
    in_cell(xs, ys, x - ix as f32, y - iy as f32, seed)
}

/// [`tiled`] noise with `octaves` ever finer and fainter layers.
pub(crate) fn tiled_fractal(u: f32, v: f32, cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.7);
    for octave in 0..octaves {
        let shift = 0.137 * octave as f32;
        let finer = [cells[0] << octave, cells[1] << octave];
        sum += weight * tiled(u + shift, v + shift, finer, seed.wrapping_add(octave));
        weight *= 0.55;
    }
    sum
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
    let (x, y) = (u * cells[0] as f32, v * cells[1] as f32);
    let (ix, iy) = (floor(x), floor(y));
    let (mut nearest, mut second, mut offset, mut owner) = (9.0, 9.0, [0.0; 2], 0);
    for row in [iy - 1, iy, iy + 1] {
        for column in [ix - 1, ix, ix + 1] {
            let bits = scramble(wrap(column, cells[0]), wrap(row, cells[1]), seed);
            let dx = x - column as f32 - f32::from(bits as u8) * (1.0 / 256.0);
            let dy = y - row as f32 - f32::from((bits >> 8) as u8) * (1.0 / 256.0);
            let distance = length(dx, dy);
            if distance < nearest {
                (second, nearest, offset, owner) = (nearest, distance, [dx, dy], bits);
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
}
