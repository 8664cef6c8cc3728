//! Finding the pixels that a triangle covers.

use std::ops::Range;

/// A triangle in pixel coordinates, with the means to interpolate over it.
#[derive(Clone, Copy, Debug)]
pub struct RasterTriangle {
    corners: [[f32; 2]; 3],
    /// How each corner's weight changes per pixel along x and y.
    slopes: [[f32; 2]; 3],
}

impl RasterTriangle {
    /// `None` for a triangle without area. Either winding will do.
    #[inline]
    pub fn new(corners: [[f32; 2]; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let slope = |p: [f32; 2], q: [f32; 2]| [(p[1] - q[1]) / area, (q[0] - p[0]) / area];
        (area.abs() > 1e-9).then(|| Self {
            corners,
            slopes: [slope(b, c), slope(c, a), slope(a, b)],
        })
    }

    /// The corners' weights at a point. They sum to 1, and one is negative outside.
    #[inline(always)]
    pub fn weights(&self, x: f32, y: f32) -> [f32; 3] {
        let dx = x - self.corners[0][0];
        let dy = y - self.corners[0][1];
        let second = self.slopes[1][0] * dx + self.slopes[1][1] * dy;
        let third = self.slopes[2][0] * dx + self.slopes[2][1] * dy;
        [1.0 - second - third, second, third]
    }

    /// How a quantity with these values at the corners changes from one pixel to the next.
    #[inline(always)]
    pub(crate) fn step(&self, values: [f32; 3]) -> f32 {
        (values[1] - values[0]) * self.slopes[1][0] + (values[2] - values[0]) * self.slopes[2][0]
    }

    /// The rows or columns whose centres the triangle reaches along an axis, of the first `count`.
    #[inline(always)]
    pub(crate) fn extent(&self, axis: usize, count: usize) -> Range<usize> {
        let [a, b, c] = self.corners.map(|corner| corner[axis]);
        first_pixel_from(least(least(a, b), c), count)
            ..first_pixel_from(greatest(greatest(a, b), c), count)
    }

    /// Calls `span(y, first, end)` for each run of pixels whose centres the triangle covers,
    /// within an image of `size`.
    #[inline]
    pub fn spans(&self, [width, height]: [usize; 2], span: impl FnMut(usize, usize, usize)) {
        if !self.extent(0, width).is_empty() {
            self.spans_in(self.extent(1, height), width, span);
        }
    }

    /// Like [`Self::spans`], for some `rows` of the triangle's [extent](Self::extent).
    #[inline]
    pub(crate) fn spans_in(
        &self,
        rows: Range<usize>,
        width: usize,
        mut span: impl FnMut(usize, usize, usize),
    ) {
        let by_height = |p: [f32; 2], q: [f32; 2]| if p[1] < q[1] { [p, q] } else { [q, p] };
        let [a, b, c] = self.corners;
        let [a, b] = by_height(a, b);
        let [b, bottom] = by_height(b, c);
        let [top, middle] = by_height(a, b);
        for y in rows {
            let level = y as f32 + 0.5;
            // Each edge is followed from its upper end, so that both triangles at it find the same x.
            let crossing =
                |p: [f32; 2], q: [f32; 2]| p[0] + (q[0] - p[0]) * (level - p[1]) / (q[1] - p[1]);
            if level <= top[1] || level > bottom[1] {
                continue;
            }
            let long = crossing(top, bottom);
            let short = if level <= middle[1] {
                crossing(top, middle)
            } else {
                crossing(middle, bottom)
            };
            let first = first_pixel_from(least(long, short), width);
            let end = first_pixel_from(greatest(long, short), width);
            if first < end {
                span(y, first, end);
            }
        }
    }
}

/// The first of `count` pixels whose centre lies beyond `at`, or else `count`.
#[inline(always)]
fn first_pixel_from(at: f32, count: usize) -> usize {
    ((at + 0.5) as i32).max(0).min(count as i32) as usize
}

/// Unlike `f32::min` this is one instruction, as it does not look out for NaN.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The sum of three values by their weights.
#[inline(always)]
pub fn weigh(weights: [f32; 3], values: [f32; 3]) -> f32 {
    weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2]
}

/// [`weigh`] for texture coordinates.
#[inline(always)]
pub(crate) fn weigh_uv(weights: [f32; 3], [a, b, c]: [[f32; 2]; 3]) -> [f32; 2] {
    [
        weigh(weights, [a[0], b[0], c[0]]),
        weigh(weights, [a[1], b[1], c[1]]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_cover_each_pixel_of_their_quad_once() {
        let a = [-3.0, -1.0];
        let b = [9.3, -2.0];
        let c = [11.0, 8.5];
        let d = [-1.0, 9.0];
        let mut covered = [[0; 8]; 8];
        for corners in [[a, b, c], [a, d, c]] {
            RasterTriangle::new(corners)
                .unwrap()
                .spans([8, 8], |y, first, end| {
                    for count in &mut covered[y][first..end] {
                        *count += 1;
                    }
                });
        }
        assert_eq!(covered, [[1; 8]; 8]);
    }
}
