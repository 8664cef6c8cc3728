//! The rectangles of a lightmap: their sizes, the points that they stand for, and their texels.

use rccars_formats::csi::Rgba;

use super::atlas::{PAGE_SIZE, Place};
use super::sources::{Lights, Sample};
use super::{BakeSettings, Stain, Terrain};
use crate::math::{length, profile};
use crate::raster::weigh;
use crate::track::{Face, Grid, Lighting, Uvs};
use crate::{Color, Triangle};

/// Texels to the metre on the ground, by metres from the route to the middle of the tile.
const GROUND_DETAIL: [(f32, f32); 3] = [(7.0, 8.0), (14.0, 4.0), (30.0, 1.0)];
/// Texels to the metre on other faces, by their metres from the route.
const FACE_DETAIL: [(f32, f32); 3] = [(3.0, 3.5), (12.0, 2.0), (40.0, 0.4)];
/// The most texels along a face's side.
const LONGEST_SIDE: usize = 65;

/// A rectangle of texels and what it lights.
pub(super) struct Chart<'a> {
    pub(super) size: [usize; 2],
    target: Target<'a>,
}

enum Target<'a> {
    /// A square of the ground, with its least x and z and its side in metres.
    Tile {
        ground: &'a dyn Terrain,
        corner: [f32; 2],
        side: f32,
    },
    /// A face, with the corner that lies at the rectangle's origin.
    Face(&'a Face<'a>, usize),
}

/// The texels for a length of `metres`. That is 2 or an odd number, so that stepping by two from
/// the first texel ends on the last.
fn texels_along(metres: f32, per_metre: f32) -> usize {
    let steps = metres * per_metre;
    if steps < 1.4 {
        2
    } else {
        2 * (0.5 * steps + 0.5) as usize + 1
    }
}

impl<'a> Chart<'a> {
    pub(super) fn of_tile(
        tiles: &Grid,
        tile: usize,
        ground: &'a dyn Terrain,
        settings: &BakeSettings,
    ) -> Self {
        let corner = tiles.point([tile % tiles.cells, tile / tiles.cells]);
        let side = tiles.spacing;
        let away = (settings.route_distance)(corner.map(|least| least + side / 2.0));
        let texels = texels_along(side, profile(&GROUND_DETAIL, away));
        Self {
            size: [texels.min(PAGE_SIZE - 1); 2],
            target: Target::Tile {
                ground,
                corner,
                side,
            },
        }
    }

    pub(super) fn of_face(face: &'a Face, detail: f32, settings: &BakeSettings) -> Self {
        let corners = face.triangle.positions();
        let opposite = [1, 2, 0].map(|i| (corners[i] - corners[(i + 1) % 3]).norm());
        // With the widest angle at the origin, a long thin face gets a long thin rectangle.
        let origin = (0..3).fold(0, |best, i| {
            if opposite[i] > opposite[best] {
                i
            } else {
                best
            }
        });
        let centre = face.triangle.centre();
        let away = length(
            (settings.route_distance)([centre.x, centre.z]).max(0.0),
            (centre.y - settings.route_top).max(0.0),
        );
        let detail = detail
            * profile(&FACE_DETAIL, away)
            * if face.lighting == Lighting::Leaf {
                0.4
            } else {
                1.0
            };
        let size =
            [2, 1].map(|k| texels_along(opposite[(origin + k) % 3], detail).min(LONGEST_SIDE));
        Self {
            size,
            target: Target::Face(face, origin),
        }
    }

    pub(super) fn uvs(&self, triangle: &Triangle, place: Place) -> Uvs {
        let within = |corner: usize| match self.target {
            Target::Tile {
                corner: [x, z],
                side,
                ..
            } => {
                let p = triangle.corners[corner].position;
                [p.x - x, p.z - z].map(|metres| (metres / side).clamp(0.0, 1.0))
            }
            Target::Face(_, origin) => {
                [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]][(corner + 3 - origin) % 3]
            }
        };
        let texel = |start: usize, size: usize, share: f32| {
            (start as f32 + 0.5 + share * (size - 1) as f32) / PAGE_SIZE as f32
        };
        [0, 1, 2].map(within).map(|[s, t]| {
            [
                texel(place.left, self.size[0], s),
                texel(place.top, self.size[1], t),
            ]
        })
    }

    /// The point of the surface that a texel stands for. A face fills half of its rectangle. The
    /// texels of the other half take their position from the face's long side and extrapolate its
    /// normal and tint, so that bilinear filtering leaves no seam along that side.
    fn sample(&self, i: usize, j: usize) -> Sample {
        let s = i as f32 / (self.size[0] - 1) as f32;
        let t = j as f32 / (self.size[1] - 1) as f32;
        match self.target {
            Target::Tile {
                ground,
                corner: [x, z],
                side,
            } => {
                let point @ [x, z] = [x + s * side, z + t * side];
                Sample {
                    position: [x, ground.height(point), z],
                    normal: ground.normal(point).into(),
                    tint: Color::WHITE,
                    leaf: false,
                }
            }
            Target::Face(face, origin) => {
                let beyond = (s + t).max(1.0);
                let weights = [1.0 - (s + t) / beyond, s / beyond, t / beyond];
                let corner = |k: usize| &face.triangle.corners[(origin + k) % 3];
                let a = corner(0);
                let b = corner(1);
                let c = corner(2);
                let blend = |[a, b, c]: [[f32; 3]; 3]| {
                    [
                        weigh(weights, [a[0], b[0], c[0]]),
                        weigh(weights, [a[1], b[1], c[1]]),
                        weigh(weights, [a[2], b[2], c[2]]),
                    ]
                };
                Sample {
                    position: blend([a.position.into(), b.position.into(), c.position.into()]),
                    normal: (a.normal + (b.normal - a.normal) * s + (c.normal - a.normal) * t)
                        .into(),
                    tint: a.tint.mix(b.tint, s) + (c.tint + a.tint * -1.0) * t,
                    leaf: face.lighting == Lighting::Leaf,
                }
            }
        }
    }

    pub(super) fn light(
        &self,
        lights: &Lights,
        stain: Option<Stain>,
        openness: &dyn Fn([f32; 3]) -> f32,
    ) -> Vec<Rgba> {
        let [width, height] = self.size;

        let stain_color = stain.map_or(Color::WHITE, |stain| stain.color);
        // Ambient light and stains change slowly, so they are worked out on every other texel.
        // The strength of the stain is carried in alpha.
        let [step_x, step_y] = self.size.map(|texels| if texels > 3 { 2 } else { 1 });
        let columns = (width - 1) / step_x + 1;
        let mut slow = Vec::with_capacity(columns * height);
        for j in (0..height).step_by(step_y) {
            for i in (0..width).step_by(step_x) {
                let sample = self.sample(i, j);
                let stained = stain.map_or(0.0, |stain| {
                    (stain.strength)(sample.position, sample.normal)
                });
                let ambient = lights.ambient(&sample, openness(sample.position));
                slow.push(ambient.with_alpha(stained));
            }
        }
        let mut texels = Vec::with_capacity(width * height);
        for j in 0..height {
            let upper = &slow[j / step_y * columns..];
            let lower = &slow[j.div_ceil(step_y) * columns..];
            for i in 0..width {
                let left = i / step_x;
                let right = i.div_ceil(step_x);
                let ambient = upper[left]
                    .mix(upper[right], 0.5)
                    .mix(lower[left].mix(lower[right], 0.5), 0.5);
                let sample = self.sample(i, j);
                let light = ambient + lights.direct(&sample);
                // Limiting the channels together, and before tinting, keeps a bright face's hue.
                let limited = light * (1.0 / light.r.max(light.g).max(light.b).max(1.0));
                texels.push(
                    (limited * sample.tint * Color::WHITE.mix(stain_color, ambient.a))
                        .with_alpha(1.0)
                        .to_bytes(),
                );
            }
        }
        texels
    }
}
