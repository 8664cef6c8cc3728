//! The drawn faces of a track's scene, and the colour of a point on one.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Transparency};
use rccars_formats::scene::{Mesh, Role, Scene};
use rccars_formats::{Result, Textures};

use crate::Color;
use crate::math::floor;
use crate::raster::weigh_uv;
use crate::track::Uvs;

const WATER_OPACITY: f32 = 0.8;

/// One of a face's textures.
struct Layer {
    /// Its place among the photographer's mip chains.
    texture: usize,
    uvs: Uvs,
}

/// A triangle of the scene, with all that drawing it needs.
pub(super) struct Facet {
    pub(super) positions: [[f32; 3]; 3],
    base: Layer,
    second: Option<Layer>,
    mask: Option<Layer>,
    light: Option<Layer>,
    opacity: f32,
    /// Whether it is drawn after the solid faces, and mixed with them.
    pub(super) is_blended: bool,
    pub(super) is_sky: bool,
    pub(super) is_two_sided: bool,
}

/// Takes pictures of a track without a GPU. It holds the drawn faces and their textures.
pub struct Photographer {
    pub(super) facets: Vec<Facet>,
    mip_chains: Vec<Vec<Image>>,
}

impl Photographer {
    /// Prepares the track in `scene`.
    ///
    /// # Errors
    /// If one of its textures is missing or damaged.
    pub fn new(scene: &Scene, textures: &Textures) -> Result<Self> {
        let declared: Vec<_> = scene.textures().collect();
        let by_id: BTreeMap<_, _> = declared
            .iter()
            .map(|texture| texture.node.id())
            .zip(0..)
            .collect();
        let pictures: Vec<_> = declared
            .par_iter()
            .map(|&texture| {
                textures
                    .load_declared(scene, texture)
                    .map(|picture| mip_chain(&picture))
            })
            .collect();
        // Of several errors the first is reported, whichever thread came to one first.
        let mip_chains = pictures.into_iter().collect::<Result<Vec<_>>>()?;
        let transparencies: Vec<_> = mip_chains
            .iter()
            .map(|chain| chain[0].transparency())
            .collect();
        let mut facets = Vec::new();
        for mesh in scene.meshes() {
            if mesh.node.has_flag(Mesh::MULTIPLY) || mesh.node.has_flag(Mesh::COLLISION_ONLY) {
                continue;
            }
            for triangle in mesh.triangles() {
                let layer = |role| {
                    Some(Layer {
                        texture: *by_id.get(&triangle.face.layer(role)?.texture)?,
                        uvs: triangle.uvs(role)?,
                    })
                };
                let Some(base) = layer(Role::BASE) else {
                    continue;
                };
                let second = layer(Role::SECOND_BASE);
                let mask = layer(Role::MASK);
                let transparency = transparencies[base.texture];
                let is_inland_water =
                    mesh.is_water(triangle.face) && !mesh.node.has_flag(Mesh::SEA);
                facets.push(Facet {
                    positions: triangle.positions,
                    light: layer(Role::LIGHTMAP),
                    opacity: if is_inland_water { WATER_OPACITY } else { 1.0 },
                    is_blended: is_inland_water
                        || transparency == Transparency::Translucent
                        || (mask.is_some() && second.is_none()),
                    is_sky: mesh
                        .layer_texture(triangle.face, Role::BASE)
                        .is_some_and(|texture| texture.is_sky()),
                    is_two_sided: transparency != Transparency::Opaque,
                    base,
                    second,
                    mask,
                });
            }
        }
        Ok(Self { facets, mip_chains })
    }

    /// The colour at the corners' `weights`. `beside` holds those of a neighbouring sample, for
    /// choosing mip levels.
    #[inline]
    pub(super) fn shade(&self, facet: &Facet, weights: [f32; 3], beside: [f32; 3]) -> Color {
        let locate = |layer: &Layer| {
            let chain = &self.mip_chains[layer.texture];
            let uv = weigh_uv(weights, layer.uvs);
            let next = weigh_uv(beside, layer.uvs);
            let stride = (next[0] - uv[0]).abs().max((next[1] - uv[1]).abs());
            let level = ((stride * chain[0].height() as f32) as u32).max(1).ilog2();
            (&chain[(level as usize).min(chain.len() - 1)], uv)
        };
        let repeating = |layer: &Layer| {
            let (image, uv) = locate(layer);
            Color::from_bytes(image.nearest(uv))
        };
        let mut color = repeating(&facet.base);
        if let Some(mask) = &facet.mask {
            let (image, [u, v]) = locate(mask);
            let share = Color::from_bytes(image.nearest([u, v.clamp(0.0, 0.999)])).r;
            let under = facet
                .second
                .as_ref()
                .map_or(color.with_alpha(0.0), repeating);
            color = under.mix(color, share);
        }
        if let Some(light) = &facet.light {
            color = color
                * bilinear(
                    &self.mip_chains[light.texture][0],
                    weigh_uv(weights, light.uvs),
                );
        }
        color.with_alpha(color.a * facet.opacity)
    }
}

/// The levels that a texture has. One without mip levels, such as a lightmap, is given none.
fn mip_chain(picture: &Csi) -> Vec<Image> {
    if picture.level_count() > 1 {
        picture.decode_mip_chain()
    } else {
        vec![picture.decode()]
    }
}

#[inline]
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
