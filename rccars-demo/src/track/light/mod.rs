//! Baking sun, shadow, ambient occlusion and tints into lightmaps.
//!
//! Each tile of gentle ground is one rectangle of texels, seen from above. Every other lit face has
//! a rectangle of its own, with its corners on texel centres so that neighbours need no margin.

mod atlas;
mod lamps;
mod shadow;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Rgba};
use rccars_formats::{Install, Result};

use self::atlas::{PAGE_SIZE, Place};
use self::lamps::{Lamps, Sample};
use self::shadow::Caster;
use super::raster::weigh;
use super::site::Site;
use super::sky::Weather;
use super::stage::{Face, Lighting, Uvs};
use super::{TILES, tile_of};
use crate::generate::texture_path;
use crate::kit::math::{length, profile};
use crate::kit::noise::smooth;
use crate::kit::{Color, Triangle};

/// Texels to the metre on the ground, by metres from the route to the middle of the tile.
const GROUND_DETAIL: [(f32, f32); 3] = [(7.0, 8.0), (14.0, 4.0), (30.0, 1.0)];
/// The same on other faces.
const FACE_DETAIL: [(f32, f32); 3] = [(3.0, 3.5), (12.0, 2.0), (40.0, 0.4)];
/// The tint of the darkest mottling.
const STAIN: Color = Color::rgb(0.78, 0.72, 0.66);
/// The most texels along a face's side.
const LONGEST_SIDE: usize = 65;

/// The lightmap's pages, and each face's place on them in the order of the stage's faces.
pub(super) struct Lightmap {
    pub(super) pages: Vec<Image>,
    pub(super) faces: Vec<Option<(usize, Uvs)>>,
}

/// A rectangle of texels and what it lights.
struct Chart<'a> {
    size: [usize; 2],
    subject: Subject<'a>,
}

enum Subject<'a> {
    /// The tile with this least x and z.
    Tile([f32; 2]),
    /// A face, with the corner that lies at the rectangle's origin.
    Face(&'a Face, usize),
}

pub(super) fn bake(
    site: &Site,
    weather: &Weather,
    install: &Install,
    report: &dyn Fn(f32),
) -> Result<Lightmap> {
    let faces = || site.stage.all_batches().flat_map(|batch| &batch.faces);
    let mut holes = BTreeMap::new();
    for face in faces().filter(|face| face.lighting == Lighting::Leaf) {
        let name = face.triangle.material.texture;
        if !holes.contains_key(name) {
            holes.insert(
                name,
                install.parse(&texture_path(name), Csi::parse)?.decode(),
            );
        }
    }
    let casting = site
        .stage
        .all_batches()
        .filter(|batch| batch.casts_shadow)
        .flat_map(|batch| &batch.faces);
    let casters: Vec<_> = casting
        .map(|Face { triangle, .. }| Caster {
            triangle,
            holes: holes.get(triangle.material.texture),
        })
        .collect();
    let lamps = Lamps::new(weather, &site.stage.bulbs, &casters);
    report(0.4);

    let mut charts: Vec<_> = (0..TILES.cells * TILES.cells)
        .map(|tile| Chart::of_tile(tile, site))
        .collect();
    let mut chart_of = |face: &'_ Face, own| match face.lighting {
        Lighting::Unlit => None,
        Lighting::Ground => Some(tile_of(face.triangle.centre())),
        Lighting::Own | Lighting::Leaf => {
            charts.push(own);
            Some(charts.len() - 1)
        }
    };
    let indices: Vec<_> = faces()
        .map(|face| chart_of(face, Chart::of_face(face, site)))
        .collect();
    let places = atlas::pack(&charts.iter().map(|chart| chart.size).collect::<Vec<_>>());
    let texels: Vec<_> = charts
        .par_iter()
        .with_max_len(16)
        .map(|chart| chart.light(site, &lamps))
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
    fn of_tile(tile: usize, site: &Site) -> Self {
        let [x, z] = TILES.point([tile % TILES.cells, tile / TILES.cells]);
        let away = site.clearance([x + TILES.spacing / 2.0, z + TILES.spacing / 2.0]);
        Self {
            size: [texels_along(TILES.spacing, profile(&GROUND_DETAIL, away)); 2],
            subject: Subject::Tile([x, z]),
        }
    }

    fn of_face(face: &'a Face, site: &Site) -> Self {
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
            site.clearance([centre.x, centre.z]).max(0.0),
            (centre.y - 8.0).max(0.0),
        );
        let detail = profile(&FACE_DETAIL, away)
            * if face.lighting == Lighting::Leaf {
                0.4
            } else {
                1.0
            };
        let size =
            [2, 1].map(|k| texels_along(opposite[(origin + k) % 3], detail).min(LONGEST_SIDE));
        Self {
            size,
            subject: Subject::Face(face, origin),
        }
    }

    fn uvs(&self, triangle: &Triangle, place: Place) -> Uvs {
        let within = |corner: usize| match self.subject {
            Subject::Tile([x, z]) => {
                let p = triangle.corners[corner].position;
                [p.x - x, p.z - z].map(|metres| (metres / TILES.spacing).clamp(0.0, 1.0))
            }
            Subject::Face(_, origin) => {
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

    /// The point that a texel lights. Texels beyond a face's long side light the side itself.
    fn sample(&self, site: &Site, i: usize, j: usize) -> Sample {
        let (s, t) = (
            i as f32 / (self.size[0] - 1) as f32,
            j as f32 / (self.size[1] - 1) as f32,
        );
        match self.subject {
            Subject::Tile([x, z]) => {
                let point @ [x, z] = [x + s * TILES.spacing, z + t * TILES.spacing];
                Sample {
                    position: [x, site.ground.height(point), z],
                    normal: site.ground.normal(point).into(),
                    leaf: false,
                }
            }
            Subject::Face(face, origin) => {
                let beyond = (s + t).max(1.0);
                let weights = [1.0 - (s + t) / beyond, s / beyond, t / beyond];
                let corner = |k: usize| &face.triangle.corners[(origin + k) % 3];
                let (a, b, c) = (corner(0), corner(1), corner(2));
                let blend = |[a, b, c]: [[f32; 3]; 3]| {
                    [
                        weigh(weights, [a[0], b[0], c[0]]),
                        weigh(weights, [a[1], b[1], c[1]]),
                        weigh(weights, [a[2], b[2], c[2]]),
                    ]
                };
                Sample {
                    position: blend([a.position.into(), b.position.into(), c.position.into()]),
                    normal: blend([a.normal.into(), b.normal.into(), c.normal.into()]),
                    leaf: face.lighting == Lighting::Leaf,
                }
            }
        }
    }

    fn light(&self, site: &Site, lamps: &Lamps) -> Vec<Rgba> {
        let [width, height] = self.size;
        let tint = match self.subject {
            Subject::Tile(_) => Color::WHITE,
            Subject::Face(face, _) => face.triangle.tint,
        };
        // Ambient light and mottling change slowly, so they are worked out on every other texel.
        let [step_x, step_y] = self.size.map(|texels| if texels > 3 { 2 } else { 1 });
        let columns = (width - 1) / step_x + 1;
        let mut slow = Vec::with_capacity(columns * height);
        for j in (0..height).step_by(step_y) {
            for i in (0..width).step_by(step_x) {
                let sample = self.sample(site, i, j);
                slow.push(lamps.ambient(&sample).with_alpha(mottling(&sample)));
            }
        }
        let mut texels = Vec::with_capacity(width * height);
        for j in 0..height {
            let (upper, lower) = (
                &slow[j / step_y * columns..],
                &slow[j.div_ceil(step_y) * columns..],
            );
            for i in 0..width {
                let (left, right) = (i / step_x, i.div_ceil(step_x));
                let ambient = upper[left]
                    .mix(upper[right], 0.5)
                    .mix(lower[left].mix(lower[right], 0.5), 0.5);
                let light = ambient + lamps.direct(&self.sample(site, i, j));
                // Limiting the channels together, and before tinting, keeps a bright face's hue.
                let limited = light * (1.0 / light.r.max(light.g).max(light.b).max(1.0));
                texels.push(
                    (limited * tint * Color::WHITE.mix(STAIN, ambient.a))
                        .with_alpha(1.0)
                        .to_bytes(),
                );
            }
        }
        texels
    }
}

/// How stained a point is, 0 to 1: in patches on the ground and in bands on walls. It hides the
/// repeats of textures.
fn mottling(
    &Sample {
        position: [x, y, z],
        normal,
        ..
    }: &Sample,
) -> f32 {
    let patches =
        0.3 * smooth(x / 5.0, z / 5.0 + 0.3 * y, 41) + 0.28 * smooth(x / 1.1 + y, z / 1.1, 42);
    let bands = if normal[1] < 0.7 {
        0.6 * smooth((x + z) / 30.0, 0.7 * y, 43)
    } else {
        0.0
    };
    (0.2 + patches + bands).clamp(0.0, 1.0)
}
