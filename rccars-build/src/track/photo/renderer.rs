//! A small software renderer for track scenes, enough for maps and menu pictures.

use std::collections::BTreeMap;

use rccars_formats::csi::{Image, Transparency};
use rccars_formats::scene::{Mesh, Role, Scene};
use rccars_formats::{Result, Textures};

use super::Fog;
use crate::math::{Vec3, floor};
use crate::raster::{Footprint, weigh, weigh_uv};
use crate::track::Uvs;
use crate::{Color, Picture};

/// Faces are cut off this many metres before the eye.
const NEAR: f32 = 0.1;
const WATER_OPACITY: f32 = 0.8;

/// A point as the picture sees it: its pixel times its depth, and its depth.
pub(super) type Projected = [f32; 3];

/// How a picture is taken.
pub(super) struct Camera<'a> {
    pub(super) size: [usize; 2],
    pub(super) project: &'a dyn Fn([f32; 3]) -> Projected,
    /// `None` is from straight above, where depth is always 1, what is highest is in front, and
    /// the sky is left out.
    pub(super) eye: Option<Vec3>,
    pub(super) fog: Fog,
}

type Layer = (usize, Uvs);

struct Facet {
    positions: [[f32; 3]; 3],
    base: Layer,
    second: Option<Layer>,
    mask: Option<Layer>,
    light: Option<Layer>,
    opacity: f32,
    /// Drawn after the solid faces, over them.
    blended: bool,
    sky: bool,
    two_sided: bool,
}

impl Facet {
    fn shows_to(&self, camera: &Camera) -> bool {
        let [a, b, c] = self.positions.map(Vec3::from);
        let towards_eye = camera.eye.map_or(Vec3::y(), |eye| eye - a);
        let is_front = (b - a).cross(&(c - a)).dot(&towards_eye) > 0.0;
        (is_front || self.two_sided) && !(self.sky && camera.eye.is_none())
    }
}

/// Takes pictures of a track without a GPU. It holds the drawn faces and their textures.
pub struct Photographer {
    facets: Vec<Facet>,
    mip_chains: Vec<Vec<Image>>,
}

impl Photographer {
    /// Prepares the track in `scene`.
    ///
    /// # Errors
    /// If one of its textures is missing or damaged.
    pub fn new(scene: &Scene, textures: &Textures) -> Result<Self> {
        let mut mip_chains = Vec::new();
        let mut transparencies = Vec::new();
        let mut by_id = BTreeMap::new();
        for texture in scene.textures() {
            by_id.insert(texture.node.id(), mip_chains.len());
            let picture = textures.load_declared(scene, texture)?;
            let chain = if picture.level_count() > 1 {
                picture.decode_mip_chain()
            } else {
                vec![picture.decode()]
            };
            transparencies.push(chain[0].transparency());
            mip_chains.push(chain);
        }
        let mut facets = Vec::new();
        for mesh in scene.meshes().iter().filter(|mesh| {
            !mesh.node.has_flag(Mesh::MULTIPLY) && !mesh.node.has_flag(Mesh::COLLISION_ONLY)
        }) {
            for triangle in mesh.triangles() {
                let layer = |role| {
                    Some((
                        *by_id.get(&triangle.face.layer(role)?.texture)?,
                        triangle.uvs(role)?,
                    ))
                };
                let Some(base) = layer(Role::BASE) else {
                    continue;
                };
                let second = layer(Role::SECOND_BASE);
                let mask = layer(Role::MASK);
                let inland_water = mesh.is_water(triangle.face) && !mesh.node.has_flag(Mesh::SEA);
                facets.push(Facet {
                    positions: triangle.positions,
                    light: layer(Role::LIGHTMAP),
                    opacity: if inland_water { WATER_OPACITY } else { 1.0 },
                    blended: inland_water
                        || transparencies[base.0] == Transparency::Translucent
                        || (mask.is_some() && second.is_none()),
                    sky: mesh
                        .layer_texture(triangle.face, Role::BASE)
                        .is_some_and(|texture| texture.is_sky()),
                    two_sided: transparencies[base.0] != Transparency::Opaque,
                    base,
                    second,
                    mask,
                });
            }
        }
        facets.sort_by_key(|facet| facet.blended);
        Ok(Self { facets, mip_chains })
    }

    pub(super) fn render(&self, camera: &Camera) -> Picture {
        let [width, height] = camera.size;
        let mut target = Target {
            camera,
            picture: Picture::filled(width, height, camera.fog.color),
            nearness: vec![f32::MIN; width * height],
        };
        for facet in self.facets.iter().filter(|facet| facet.shows_to(camera)) {
            // Each corner carries its weights in the whole face, so that cutting loses nothing.
            let corners = facet.positions.map(camera.project);
            let mut kept = Vec::new();
            for (i, j) in [(0, 1), (1, 2), (2, 0)] {
                let between = |t: f32| {
                    let mut weights = [0.0; 3];
                    (weights[i], weights[j]) = (1.0 - t, t);
                    weights
                };
                let a = corners[i][2] - NEAR;
                let b = corners[j][2] - NEAR;
                kept.extend((a > 0.0).then(|| between(0.0)));
                kept.extend(((a > 0.0) != (b > 0.0)).then(|| between(a / (a - b))));
            }
            for last in 2..kept.len() {
                self.draw(
                    &mut target,
                    facet,
                    &corners,
                    [kept[0], kept[last - 1], kept[last]],
                );
            }
        }
        target.picture
    }

    fn draw(
        &self,
        target: &mut Target,
        facet: &Facet,
        corners: &[Projected; 3],
        part: [[f32; 3]; 3],
    ) {
        let [xs, ys, depths] = [0, 1, 2]
            .map(|axis| part.map(|weights| weigh(weights, corners.map(|corner| corner[axis]))));
        let Some(footprint) =
            Footprint::new([0, 1, 2].map(|i| [xs[i] / depths[i], ys[i] / depths[i]]))
        else {
            return;
        };
        let inverse = depths.map(f32::recip);
        let by_corner = [0, 1, 2].map(|k| [0, 1, 2].map(|i| part[i][k] * inverse[i]));
        let at = |x: f32, y: f32| {
            let on_screen = footprint.weights(x, y);
            let depth = 1.0 / weigh(on_screen, inverse);
            let weight = |k: usize| weigh(on_screen, by_corner[k]) * depth;
            ([weight(0), weight(1), weight(2)], depth)
        };
        let camera = target.camera;
        let heights = facet.positions.map(|position| position[1]);
        footprint.spans(camera.size, |y, first, end| {
            for x in first..end {
                let (weights, depth) = at(x as f32 + 0.5, y as f32 + 0.5);
                let nearness = if camera.eye.is_none() {
                    weigh(weights, heights)
                } else {
                    -depth
                };
                let nearest = &mut target.nearness[y * camera.size[0] + x];
                if nearness + if facet.blended { 0.02 * depth } else { 0.0 } < *nearest {
                    continue;
                }
                let color = self.shade(facet, weights, at(x as f32 + 1.2, y as f32 + 1.0).0);
                let clear = 1.0
                    / (1.0 + camera.fog.density * depth * (1.0 + 0.5 * camera.fog.density * depth));
                let fogged = camera.fog.color.mix(color, clear).with_alpha(1.0);
                let Some(pixel) = target.picture.pixel_mut(x as i32, y as i32) else {
                    continue;
                };
                if facet.blended {
                    *pixel = pixel.mix(fogged, color.a);
                } else if color.a >= 0.5 {
                    (*pixel, *nearest) = (fogged, nearness);
                }
            }
        });
    }

    /// The colour at `weights`; `beside` are those of a neighbouring pixel, for choosing mip levels.
    fn shade(&self, facet: &Facet, weights: [f32; 3], beside: [f32; 3]) -> Color {
        let sample = |&(texture, uvs): &Layer| {
            let chain = &self.mip_chains[texture];
            let [u, v] = weigh_uv(weights, uvs);
            let next = weigh_uv(beside, uvs);
            let stride = (next[0] - u).abs().max((next[1] - v).abs()) * chain[0].height() as f32;
            let image = &chain[((stride as u32).max(1).ilog2() as usize).min(chain.len() - 1)];
            (image, u, v)
        };
        let repeating = |layer: &Layer| {
            let (image, u, v) = sample(layer);
            Color::from_bytes(image.nearest([u, v]))
        };
        let mut color = repeating(&facet.base);
        if let Some(mask) = &facet.mask {
            let (image, u, v) = sample(mask);
            let share = Color::from_bytes(image.nearest([u, v.clamp(0.0, 0.999)])).r;
            color = facet
                .second
                .as_ref()
                .map_or(color.with_alpha(0.0), repeating)
                .mix(color, share);
        }
        if let Some(&(page, uvs)) = facet.light.as_ref() {
            color = color * bilinear(&self.mip_chains[page][0], weigh_uv(weights, uvs));
        }
        color.with_alpha(color.a * facet.opacity)
    }
}

struct Target<'a> {
    camera: &'a Camera<'a>,
    picture: Picture,
    nearness: Vec<f32>,
}

fn bilinear(image: &Image, [u, v]: [f32; 2]) -> Color {
    let x = (u * image.width() as f32 - 0.5).max(0.0);
    let y = (v * image.height() as f32 - 0.5).max(0.0);
    let left = floor(x) as u32;
    let top = floor(y) as u32;
    let row = |y| {
        Color::from_bytes(image.pixel(left, y))
            .mix(Color::from_bytes(image.pixel(left + 1, y)), x - left as f32)
    };
    row(top).mix(row(top + 1), y - top as f32)
}
