//! Finding the pixels that a triangle covers.

use crate::math::floor;

/// A triangle in pixel coordinates, with the means to interpolate over it.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    corners: [[f32; 2]; 3],
    /// How each corner's weight changes per pixel along x and y.
    slopes: [[f32; 2]; 3],
}

impl Footprint {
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

    /// Calls `span(y, first, end)` for each run of pixels whose centres the triangle covers,
    /// within an image of `size`.
    #[inline]
    pub fn spans(&self, size: [usize; 2], mut span: impl FnMut(usize, usize, usize)) {
        let [a, b, c] = self.corners;
        let pixel = |at: f32, limit: usize| floor(at.max(0.0).min(limit as f32) + 0.5) as usize;
        for y in pixel(a[1].min(b[1]).min(c[1]), size[1])..pixel(a[1].max(b[1]).max(c[1]), size[1])
        {
            let level = y as f32 + 0.5;
            let mut left = f32::MAX;
            let mut right = f32::MIN;
            let mut cross = |p: [f32; 2], q: [f32; 2]| {
                // Always from the upper end, so that both triangles at an edge find the same x.
                let (p, q) = if p[1] < q[1] { (p, q) } else { (q, p) };
                if p[1] < level && level <= q[1] {
                    let x = p[0] + (q[0] - p[0]) * (level - p[1]) / (q[1] - p[1]);
                    (left, right) = (left.min(x), right.max(x));
                }
            };
            cross(a, b);
            cross(b, c);
            cross(c, a);
            let first = pixel(left, size[0]);
            let end = pixel(right, size[0]);
            if first < end {
                span(y, first, end);
            }
        }
    }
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
            Footprint::new(corners)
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
