//! Baking sun, shadow, ambient occlusion and tints into lightmaps.
//!
//! Each tile of gentle ground is one rectangle of texels, seen from above. Every other lit face has
//! a rectangle of its own, with its corners on texel centres so that neighbours need no margin.

mod atlas;
mod settings;
mod shadow;
mod sources;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rccars_formats::Result;
use rccars_formats::csi::{Image, Rgba};

use self::atlas::{PAGE_SIZE, Place};
pub use self::settings::{BakeSettings, Daylight, ShadowVolume, Stain, Terrain};
use self::shadow::Caster;
use self::sources::{Lights, Sample};
use super::{Face, Grid, Lighting, TrackModel, Uvs};
use crate::math::{length, profile, vec3};
use crate::raster::weigh;
use crate::{Color, Triangle};

/// Texels to the metre on the ground, by metres from the route to the middle of the tile.
const GROUND_DETAIL: [(f32, f32); 3] = [(7.0, 8.0), (14.0, 4.0), (30.0, 1.0)];
/// The same on other faces.
const FACE_DETAIL: [(f32, f32); 3] = [(3.0, 3.5), (12.0, 2.0), (40.0, 0.4)];

/// The most texels along a face's side.
const LONGEST_SIDE: usize = 65;

/// With nothing in it, any volume will do.
const NO_SHADOWS: ShadowVolume = ShadowVolume {
    base: vec3(0.0, 0.0, 0.0),
    radius: 0.01,
    height: 0.01,
    resolution: 8,
};

/// A track's baked light. The default has none, and leaves every face unlit.
#[derive(Debug, Default)]
pub struct Lightmap {
    pub(super) pages: Vec<Image>,
    /// Each face's page and its place there, in the order of the model's faces.
    pub(super) faces: Vec<Option<(usize, Uvs)>>,
}

/// A rectangle of texels and what it lights.
struct Chart<'a> {
    size: [usize; 2],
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

/// Bakes the light of `track`. `progress` hears what share of the work is done.
///
/// # Errors
/// Those of [`BakeSettings::holes`].
pub fn bake(
    track: &TrackModel,
    settings: &BakeSettings,

    progress: &dyn Fn(f32),
) -> Result<Lightmap> {
    let faces = || track.all_batches().flat_map(|batch| &batch.faces);
    let mut holes = BTreeMap::new();
    for face in faces().filter(|face| face.lighting == Lighting::Leaf) {
        let name = face.triangle.material.texture;
        if !holes.contains_key(name) {
            holes.insert(name, (settings.holes)(name)?);
        }
    }
    let casting = track
        .all_batches()
        .filter(|batch| batch.casts_shadow && settings.shadows.is_some())
        .flat_map(|batch| &batch.faces);
    let casters: Vec<_> = casting
        .map(|Face { triangle, .. }| Caster {
            corners: triangle.positions().map(Into::into),
            cut_out: holes
                .get(triangle.material.texture)
                .map(|image| (triangle, image)),
        })
        .collect();
    let lights = Lights::new(
        settings.daylight,
        &track.lights,
        &settings.shadows.unwrap_or(NO_SHADOWS),
        &casters,
    );
    progress(0.4);

    let tiles = &track.tiles;
    let mut charts = Vec::new();
    if let Some(ground) = settings.ground {
        charts.extend(
            (0..tiles.cells * tiles.cells)
                .map(|tile| Chart::of_tile(tiles, tile, ground, settings)),
        );
    }
    let detail = affordable_detail(&faces().collect::<Vec<_>>(), settings);
    let mut indices = Vec::new();
    for face in faces() {
        indices.push(match face.lighting {
            Lighting::Unlit => None,
            Lighting::Ground if settings.ground.is_some() => {
                Some(tiles.cell_index(face.triangle.centre()))
            }
            Lighting::Ground | Lighting::Own | Lighting::Leaf => {
                charts.push(Chart::of_face(face, detail, settings));
                Some(charts.len() - 1)
            }
        });
    }
    let places = atlas::pack(&charts.iter().map(|chart| chart.size).collect::<Vec<_>>());
    let stain = settings.stain;
    let openness = settings.openness;
    let texels: Vec<_> = charts
        .par_iter()
        .with_max_len(16)
        .map(|chart| chart.light(&lights, stain, openness))
        .collect();

    let page_count = places.iter().map(|place| place.page + 1).max().unwrap_or(0);
    let mut pages =
        vec![Image::filled(PAGE_SIZE as u32, PAGE_SIZE as u32, [128, 128, 128, 255]); page_count];
    for ((chart, place), texels) in charts.iter().zip(&places).zip(texels) {
        for (y, row) in texels.chunks(chart.size[0]).enumerate() {
            let start = (place.top + y) * PAGE_SIZE + place.left;
            pages[place.page].pixels_mut()[start..start + row.len()].copy_from_slice(row);
        }
    }
    let placed = |(face, index): (&Face, Option<usize>)| {
        index.map(|index| {
            (
                places[index].page,
                charts[index].uvs(&face.triangle, places[index]),
            )
        })
    };
    Ok(Lightmap {
        pages,
        faces: faces().zip(indices).map(placed).collect(),
    })
}

/// The detail at which `faces` fit into the texels that they may have.
fn affordable_detail(faces: &[&Face], settings: &BakeSettings) -> f32 {
    let mut detail = settings.detail;
    while 4 * faces.len() < settings.most_texels {
        let lit = faces.iter().filter(|face| face.lighting != Lighting::Unlit);
        let texels: usize = lit
            .map(|face| {
                Chart::of_face(face, detail, settings)
                    .size
                    .iter()
                    .product::<usize>()
            })
            .sum();
        if texels <= settings.most_texels {
            return detail;
        }
        detail *= 0.95 * (settings.most_texels as f32 / texels as f32).sqrt();
    }
    0.0
}

/// Enough texels for `metres`: 2, or an odd number, so that every other one reaches both ends.
fn texels_along(metres: f32, per_metre: f32) -> usize {
    let steps = metres * per_metre;
    if steps < 1.4 {
        2
    } else {
        2 * (0.5 * steps + 0.5) as usize + 1
    }
}

impl<'a> Chart<'a> {
    fn of_tile(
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

    fn of_face(face: &'a Face, detail: f32, settings: &BakeSettings) -> Self {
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

    fn uvs(&self, triangle: &Triangle, place: Place) -> Uvs {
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

    /// The point that a texel lights. Texels beyond a face's long side light the side itself, but
    /// carry its normal and tint on, so that filtering gives the side its own and leaves no seam.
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

    fn light(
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
