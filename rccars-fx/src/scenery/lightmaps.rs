//! Looks up the baked light on the solid track, to shade the things that move over it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rccars_formats::scene::{PlacedMesh, Role, Uv};
use rccars_physics::track::{SourceFace, TriangleId};
use rccars_physics::{Track, Vec3};

use super::texture_table::TextureTable;
use crate::draw::{Rgba, Shade, Texture};

/// The percentiles of the floors' brightness that stand for a track's baked shadows and for its
/// sunlit ground.
const SHADED_PERCENTILE: f32 = 0.05;
const SUNLIT_PERCENTILE: f32 = 0.8;
/// No face counts for more than this many square metres, as the largest lie far from the route.
const LARGEST_FACE: f32 = 2.0;
/// Whatever the lightmaps say, a shadow keeps a share of the light in this range.
const SHADE_SHARES: [f32; 2] = [0.5, 0.62];

/// A lightmap reduced to the mean of each texel's channels.
#[derive(Debug)]
struct GreyMap {
    size: [usize; 2],
    greys: Vec<u8>,
}

impl GreyMap {
    /// `None` if the texture's file has gone, which the renderer reports.
    fn of(lightmap: &Texture) -> Option<Self> {
        let image = &lightmap.levels().ok()?[0];
        let sum = |texel: &Rgba| texel[..3].iter().copied().map(u16::from).sum::<u16>();
        let grey = |texel| ((sum(texel) + 1) / 3) as u8;
        Some(Self {
            size: [image.width(), image.height()].map(|side| side as usize),
            greys: image.pixels().iter().map(grey).collect(),
        })
    }
}

/// A solid triangle's place in its lightmap. A face with more corners is mapped by its first three.
#[derive(Debug)]
struct LitTriangle {
    /// How fast u and v change along each axis, per metre.
    gradients: [Vec3; 2],
    /// What they would be at the world's origin.
    at_origin: Uv,
    page: Arc<GreyMap>,
}

impl LitTriangle {
    fn new([a, b, c]: [Vec3; 3], uvs: [Uv; 3], page: Arc<GreyMap>) -> Self {
        let normal = (b - a).cross(&(c - a));
        // The gradients of the second and the third corner's barycentric weights.
        let [to_b, to_c] = [a - c, b - a].map(|edge| normal.cross(&edge) / normal.norm_squared());
        let gradients = [0, 1].map(|axis| {
            to_b * (uvs[1][axis] - uvs[0][axis]) + to_c * (uvs[2][axis] - uvs[0][axis])
        });
        Self {
            gradients,
            at_origin: [0, 1].map(|axis| uvs[0][axis] - gradients[axis].dot(&a)),
            page,
        }
    }
}

/// One entry for each of the track's solid triangles.
#[derive(Debug)]
pub(super) struct Lightmaps(Vec<Option<LitTriangle>>);

impl Lightmaps {
    /// `meshes` are those that the track's sources number.
    pub(super) fn new(
        track: &Track,
        meshes: &[PlacedMesh<'_>],
        table: &mut TextureTable<'_>,
    ) -> Self {
        let mut pages = BTreeMap::new();
        let baked = |source: &SourceFace| {
            let mesh = meshes.get(source.mesh())?;
            let triangle = mesh.face_triangles(source.face()).next()?;
            if mesh
                .layer_texture(triangle.face, Role::BASE)
                .is_some_and(|base| base.is_sky())
            {
                return None;
            }
            let texture_id = table.intact_layer(mesh, triangle.face, Role::LIGHTMAP)?;
            let page = pages.entry(texture_id).or_insert_with(|| {
                GreyMap::of(&table.entry(texture_id).picture.layer.texture).map(Arc::new)
            });
            Some(LitTriangle::new(
                triangle.positions.map(Vec3::from),
                triangle.uvs(Role::LIGHTMAP)?,
                page.clone()?,
            ))
        };
        Self(track.sources().iter().map(baked).collect())
    }

    /// Estimates from the light on floors how bright sun and shade are.
    pub(super) fn shade(&self, track: &Track) -> Shade {
        let mut areas = [0.0; 256];
        for (id, triangle) in track.triangle_ids().zip(track.triangles()) {
            let [a, b, c] = triangle.corners;
            let normal = (b - a).cross(&(c - a));
            if normal.y > 0.9 * normal.norm()
                && let Some(grey) = self.brightness(id, (a + b + c) / 3.0)
            {
                areas[grey as usize] += (normal.y / 2.0).min(LARGEST_FACE);
            }
        }
        let total: f32 = areas.iter().sum();
        let percentile = |share: f32| {
            let mut below = 0.0;
            let grey = areas.iter().position(|area| {
                below += area;
                below > share * total
            });
            Some(grey?.max(1) as f32 / 255.0)
        };
        match (percentile(SHADED_PERCENTILE), percentile(SUNLIT_PERCENTILE)) {
            (Some(shaded), Some(sunlit)) => Shade {
                share: (shaded / sunlit).clamp(SHADE_SHARES[0], SHADE_SHARES[1]),
                sunlit,
            },
            _ => Shade::default(),
        }
    }

    /// The lightmap's brightness at a point of a triangle, from 0 to 255: the mean of the nearest
    /// texel's channels.
    pub(super) fn brightness(&self, triangle: TriangleId, point: Vec3) -> Option<f32> {
        let LitTriangle {
            gradients,
            at_origin,
            page,
        } = self.0.get(triangle.index())?.as_ref()?;
        let [x, y] = [0, 1].map(|axis| {
            let coordinate = at_origin[axis] + gradients[axis].dot(&point);
            // The far edge itself belongs to the last texel, not to the next repeat.
            let within = if (-1e-3..=1.001).contains(&coordinate) {
                coordinate
            } else {
                coordinate.rem_euclid(1.0)
            };
            ((within * page.size[axis] as f32) as usize).min(page.size[axis] - 1)
        });
        Some(page.greys[y * page.size[0] + x].into())
    }
}
