//! Shadow maps: for one direction of light, the depth of what blocks it.

use rccars_formats::csi::Image;

use super::ShadowVolume;
use crate::Triangle;
use crate::math::{Vec3, ramp};
use crate::raster::{RasterTriangle, greatest, weigh, weigh_uv};

/// A triangle that casts a shadow. It is small, because every shadow map reads all of them.
pub(super) struct Caster<'a> {
    pub(super) corners: [[f32; 3]; 3],
    /// The triangle and its texture, if that has holes.
    pub(super) cut_out: Option<(&'a Triangle<'a>, &'a Image)>,
}

pub(super) struct ShadowMap {
    pub(super) towards_light: Vec3,
    /// Rows of the matrix from the world to a pixel's column and row and the height towards the light.
    projection: [[f32; 4]; 3],
    size: usize,
    /// For each pixel, the height of the caster nearest the light.
    nearest: Vec<f32>,
    /// Metres by which a point must stand off its own face not to be shadowed by it.
    pub(super) clearance: f32,
}

impl ShadowMap {
    pub(super) fn new(
        towards_light: Vec3,
        volume: &ShadowVolume,
        size: usize,
        casters: &[Caster],
    ) -> Self {
        // A light straight overhead has no side of its own.
        let right = Vec3::y()
            .cross(&towards_light)
            .try_normalize(1e-12)
            .unwrap_or_else(Vec3::x);
        let up = towards_light.cross(&right);
        let half_width = volume.radius;
        let low = -half_width * towards_light.y;
        let high = half_width * towards_light.y + volume.height * up.y;
        let row = |axis: Vec3, scale: f32, start: f32| {
            [
                axis.x * scale,
                axis.y * scale,
                axis.z * scale,
                -(start + axis.dot(&volume.base)) * scale,
            ]
        };
        let mut map = Self {
            towards_light,
            projection: [
                row(right, size as f32 / (2.0 * half_width), -half_width),
                row(up, size as f32 / (high - low), low),
                row(towards_light, 1.0, 0.0),
            ],
            size,
            nearest: vec![f32::MIN; size * size],
            clearance: 2.0 * half_width / size as f32,
        };
        for caster in casters {
            map.draw(caster);
        }
        map
    }

    #[inline(always)]
    fn project(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let row = |m: &[f32; 4]| m[0] * x + m[1] * y + m[2] * z + m[3];
        [
            row(&self.projection[0]),
            row(&self.projection[1]),
            row(&self.projection[2]),
        ]
    }

    fn draw(&mut self, caster: &Caster) {
        let [a, b, c] = caster.corners;
        let [a, b, c] = [self.project(a), self.project(b), self.project(c)];
        let Some(raster) = RasterTriangle::new([[a[0], a[1]], [b[0], b[1]], [c[0], c[1]]]) else {
            return;
        };
        let heights = [a[2], b[2], c[2]];
        let step = raster.step(heights);
        raster.spans([self.size; 2], |y, first, end| {
            let weights = |x: usize| raster.weights(x as f32 + 0.5, y as f32 + 0.5);
            let mut height = weigh(weights(first), heights);
            let row = &mut self.nearest[y * self.size..][first..end];
            let Some((triangle, image)) = caster.cut_out else {
                for nearest in row {
                    *nearest = greatest(height, *nearest);
                    height += step;
                }
                return;
            };
            let uvs = triangle.corners.map(|corner| corner.uv);
            for (x, nearest) in (first..end).zip(row) {
                if height > *nearest && image.nearest(weigh_uv(weights(x), uvs))[3] > 127 {
                    *nearest = height;
                }
                height += step;
            }
        });
    }

    /// The share of light that reaches `point`, blurred over `N` by `N` pixels. Casters count fully
    /// up to `range` metres away and fade beyond.
    #[inline(always)]
    pub(super) fn reaching<const N: usize>(&self, point: [f32; 3], range: f32) -> f32 {
        let [x, y, height] = self.project(point);
        let x = x - 0.5 * (N - 1) as f32;
        let y = y - 0.5 * (N - 1) as f32;
        let last = (self.size + 1).saturating_sub(N) as f32;
        if !(0.0..last).contains(&x) || !(0.0..last).contains(&y) {
            return 1.0;
        }
        let left = x as i32;
        let top = y as i32;
        let across = x - left as f32;
        let down = y - top as f32;
        let weight = |i: usize, part: f32| {
            if i == 0 {
                1.0 - part
            } else if i == N - 1 {
                part
            } else {
                1.0
            }
        };
        let mut blocked = 0.0;
        for j in 0..N {
            let row = &self.nearest[(top as usize + j) * self.size + left as usize..][..N];
            for (i, &nearest) in row.iter().enumerate() {
                if nearest > height {
                    let strength = 0.6 + 0.4 * ramp(4.0 * range, range, nearest - height);
                    blocked += weight(i, across) * weight(j, down) * strength;
                }
            }
        }
        1.0 - blocked / ((N - 1) * (N - 1)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::direction;
    use crate::shapes::cuboid;

    #[test]
    fn a_map_smaller_than_the_blur_shades_nothing() {
        let volume = ShadowVolume {
            base: Vec3::zeros(),
            radius: 98.0,
            height: 30.0,
            resolution: 2,
        };
        let map = ShadowMap::new(direction(90.0, 45.0), &volume, volume.resolution, &[]);
        assert_eq!(map.reaching::<4>([90.0, 90.0, 0.0], 100.0), 1.0);
    }

    #[test]
    fn a_roof_shades_the_ground_away_from_the_light_with_a_soft_edge() {
        let roof = cuboid(4.0, 0.01, 4.0).at(0.0, 5.0, 0.0);
        let casters: Vec<_> = roof
            .triangles
            .iter()
            .map(|triangle| Caster {
                corners: triangle.positions().map(Into::into),
                cut_out: None,
            })
            .collect();
        let volume = ShadowVolume {
            base: Vec3::zeros(),
            radius: 98.0,
            height: 30.0,
            resolution: 512,
        };
        let map = ShadowMap::new(direction(90.0, 45.0), &volume, volume.resolution, &casters);
        let light = |x, y| map.reaching::<4>([x, y, 0.0], 100.0);
        assert!(light(-5.0, 0.0) < 0.001);
        assert_eq!([light(0.0, 0.0), light(0.0, 6.0)], [1.0, 1.0]);
        assert!((light(-3.0, 0.0) - 0.5).abs() < 0.2);
    }
}
