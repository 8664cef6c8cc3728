//! A small software renderer for track scenes, enough for maps and menu pictures.

use std::ops::Range;

use rayon::prelude::*;

use super::Fog;
use super::faces::{Facet, Photographer};
use crate::math::Vec3;
use crate::raster::{RasterTriangle, weigh};
use crate::{Color, Picture};

/// Faces are clipped this many metres before the eye.
const NEAR: f32 = 0.1;
/// The rows of the picture that one task draws.
const BAND_ROWS: usize = 16;
/// Samples along each side of a pixel, which smooth the edges.
pub(super) const SAMPLES: usize = 2;

/// A point in homogeneous coordinates: its sample's column and row times its depth, and its depth.
type Projected = [f32; 3];

/// How a picture is taken.
pub(super) struct Camera<'a> {
    /// The picture's width and height in pixels.
    pub(super) size: [usize; 2],
    pub(super) project: &'a dyn Fn([f32; 3]) -> Projected,
    /// `None` is from straight above, where depth is always 1, what is highest is in front, and
    /// the sky is left out.
    pub(super) eye: Option<Vec3>,
    pub(super) fog: Fog,
}

impl Camera<'_> {
    fn sees(&self, facet: &Facet) -> bool {
        if facet.is_sky && self.eye.is_none() {
            return false;
        }
        let [a, b, c] = facet.positions.map(Vec3::from);
        let towards_eye = self.eye.map_or(Vec3::y(), |eye| eye - a);
        facet.is_two_sided || (b - a).cross(&(c - a)).dot(&towards_eye) > 0.0
    }
}

/// A facet, or a triangle that clipping has left of it, as it lies in the picture.
struct Primitive<'a> {
    facet: &'a Facet,
    raster: RasterTriangle,
    /// The rows of samples that it reaches.
    rows: Range<usize>,
    inverse_depths: [f32; 3],
    /// For each corner of the facet, its weight over the depth at this triangle's corners.
    weights_over_depth: [[f32; 3]; 3],
    /// How near each corner of the facet is. What has the greater number hides the other.
    nearness: [f32; 3],
}

impl<'a> Primitive<'a> {
    /// Adds the parts of `facet` that are in front of the camera and reach into the picture.
    fn add_clipped(primitives: &mut Vec<Self>, facet: &'a Facet, camera: &Camera) {
        let corners = facet.positions.map(camera.project);
        // Each corner of the clipped polygon is given by its weights in the whole facet.
        let mut polygon = [[0.0; 3]; 4];
        let mut count = 0;
        for (i, j) in [(0, 1), (1, 2), (2, 0)] {
            let mut add_corner = |share: f32| {
                polygon[count][i] = 1.0 - share;
                polygon[count][j] = share;
                count += 1;
            };
            let from = corners[i][2] - NEAR;
            let to = corners[j][2] - NEAR;
            if from > 0.0 {
                add_corner(0.0);
            }
            if (from > 0.0) != (to > 0.0) {
                add_corner(from / (from - to));
            }
        }
        for last in 2..count {
            let part = [polygon[0], polygon[last - 1], polygon[last]];
            primitives.extend(Self::new(facet, camera, &corners, part));
        }
    }

    /// `None` if the `part` of the facet covers no sample.
    fn new(
        facet: &'a Facet,
        camera: &Camera,
        corners: &[Projected; 3],
        part: [[f32; 3]; 3],
    ) -> Option<Self> {
        let [xs, ys, depths] = [0, 1, 2]
            .map(|axis| part.map(|weights| weigh(weights, corners.map(|corner| corner[axis]))));
        let raster =
            RasterTriangle::new([0, 1, 2].map(|i| [xs[i] / depths[i], ys[i] / depths[i]]))?;
        let [columns, rows] = [0, 1].map(|axis| raster.extent(axis, SAMPLES * camera.size[axis]));
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        let inverse_depths = depths.map(f32::recip);
        Some(Self {
            facet,
            raster,
            rows,
            inverse_depths,
            weights_over_depth: [0, 1, 2]
                .map(|k| [0, 1, 2].map(|i| part[i][k] * inverse_depths[i])),
            nearness: match camera.eye {
                Some(_) => corners.map(|[_, _, depth]| -depth),
                None => facet.positions.map(|[_, height, _]| height),
            },
        })
    }

    /// The weights of the facet's corners at a place in the picture, and the depth there.
    #[inline(always)]
    fn interpolate(&self, x: f32, y: f32) -> ([f32; 3], f32) {
        let on_screen = self.raster.weights(x, y);
        let depth = 1.0 / weigh(on_screen, self.inverse_depths);
        let weight = |k: usize| weigh(on_screen, self.weights_over_depth[k]) * depth;
        ([weight(0), weight(1), weight(2)], depth)
    }
}

/// Some rows of samples that are being drawn.
struct Band {
    rows: Range<usize>,
    width: usize,
    fog: Fog,
    colors: Vec<Color>,
    nearness: Vec<f32>,
}

impl Band {
    fn new(rows: Range<usize>, width: usize, fog: Fog) -> Self {
        Self {
            colors: vec![fog.color; rows.len() * width],
            nearness: vec![f32::MIN; rows.len() * width],
            rows,
            width,
            fog,
        }
    }

    fn draw(&mut self, photographer: &Photographer, primitive: &Primitive) {
        let facet = primitive.facet;
        // Paint lies just over the ground, and must not sink into it by rounding.
        let bias = if facet.is_blended { 0.02 } else { 0.0 };
        let rows = primitive.rows.start.max(self.rows.start)..primitive.rows.end.min(self.rows.end);
        primitive
            .raster
            .spans_in(rows, self.width, |y, first, end| {
                for x in first..end {
                    let index = (y - self.rows.start) * self.width + x;
                    let (weights, depth) = primitive.interpolate(x as f32 + 0.5, y as f32 + 0.5);
                    let nearness = weigh(weights, primitive.nearness);
                    if nearness + bias * depth < self.nearness[index] {
                        continue;
                    }
                    let (beside, _) = primitive.interpolate(x as f32 + 1.2, y as f32 + 1.0);
                    let color = photographer.shade(facet, weights, beside);
                    let haze = self.fog.density * depth;
                    let clarity = 1.0 / (1.0 + haze * (1.0 + 0.5 * haze));
                    let fogged = self.fog.color.mix(color, clarity).with_alpha(1.0);
                    if facet.is_blended {
                        self.colors[index] = self.colors[index].mix(fogged, color.a);
                    } else if color.a >= 0.5 {
                        self.colors[index] = fogged;
                        self.nearness[index] = nearness;
                    }
                }
            });
    }

    /// The pixels, each the mean of its four samples.
    fn resolve(&self) -> Vec<Color> {
        let mut pixels = Vec::with_capacity(self.colors.len() / (SAMPLES * SAMPLES));
        for rows in self.colors.chunks(SAMPLES * self.width) {
            let (upper, lower) = rows.split_at(self.width);
            for ([a, b], [c, d]) in upper.as_chunks().0.iter().zip(lower.as_chunks().0) {
                pixels.push(a.mix(*b, 0.5).mix(c.mix(*d, 0.5), 0.5));
            }
        }
        pixels
    }
}

impl Photographer {
    pub(super) fn render(&self, camera: &Camera) -> Picture {
        let mut primitives = Vec::new();
        for facet in self.facets.iter().filter(|facet| camera.sees(facet)) {
            Primitive::add_clipped(&mut primitives, facet, camera);
        }
        // Drawing the nearest solid faces first saves shading what they hide. The blended faces
        // follow in the scene's order.
        let (blended, mut solid): (Vec<_>, Vec<_>) = primitives
            .iter()
            .partition(|primitive| primitive.facet.is_blended);
        let nearness = |primitive: &Primitive| primitive.nearness.iter().sum::<f32>();
        solid.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));

        let [width, height] = camera.size;
        let samples_per_band = SAMPLES * BAND_ROWS;
        let mut in_band = vec![Vec::new(); height.div_ceil(BAND_ROWS)];
        for primitive in solid.into_iter().chain(blended) {
            let Range { start, end } = primitive.rows;
            for band in &mut in_band[start / samples_per_band..end.div_ceil(samples_per_band)] {
                band.push(primitive);
            }
        }
        let fog = camera.fog;
        let bands = in_band.par_iter().enumerate().map(|(number, primitives)| {
            let top = number * samples_per_band;
            let rows = top..(top + samples_per_band).min(SAMPLES * height);
            let mut band = Band::new(rows, SAMPLES * width, fog);
            for primitive in primitives {
                band.draw(self, primitive);
            }
            band.resolve()
        });
        Picture::from_pixels(width, height, bands.collect::<Vec<_>>().concat())
    }
}
