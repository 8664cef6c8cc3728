//! The baked light on solid ground, as the things that move over it pick it up.

use std::sync::Arc;

use rccars_formats::scene::{PlacedMesh, Role, Uv};
use rccars_physics::track::{SourceFace, TriangleId};
use rccars_physics::{Track, Vec3};

use super::palette::Palette;
use crate::draw::Texture;

#[derive(Debug)]
enum Lighting {
    None,
    Sky,
    /// The face's first three corners stand for all of it.
    Baked {
        corners: [Vec3; 3],
        uvs: [Uv; 3],
        lightmap: Arc<Texture>,
    },
}

/// One entry for each of the track's solid triangles.
#[derive(Debug)]
pub(super) struct Lightmaps(Vec<Lighting>);

impl Lightmaps {
    /// `meshes` are those that the track's sources number.
    pub(super) fn new(track: &Track, meshes: &[PlacedMesh<'_>], palette: &mut Palette<'_>) -> Self {
        let mut lighting = |source: &SourceFace| {
            let mesh = meshes.get(source.mesh)?;
            let triangle = mesh.face_triangles(source.face).next()?;
            if mesh
                .layer_texture(triangle.face, Role::BASE)
                .is_some_and(|base| base.is_sky())
            {
                return Some(Lighting::Sky);
            }
            let lightmap = palette.sound_layer(mesh, triangle.face, Role::LIGHTMAP)?;
            let lightmap = Arc::clone(&palette.entry(lightmap).picture.layer.texture);
            // Decodes it now rather than in a tick.
            lightmap.texel(0, 0);
            Some(Lighting::Baked {
                corners: triangle.positions.map(Vec3::from),
                uvs: triangle.uvs(Role::LIGHTMAP)?,
                lightmap,
            })
        };
        Self(
            track
                .sources()
                .iter()
                .map(|source| lighting(source).unwrap_or(Lighting::None))
                .collect(),
        )
    }

    pub(super) fn is_sky(&self, triangle: TriangleId) -> bool {
        matches!(self.0.get(triangle.index()), Some(Lighting::Sky))
    }

    /// The mean of the nearest texel's channels.
    pub(super) fn brightness(&self, triangle: TriangleId, point: Vec3) -> Option<f32> {
        let Lighting::Baked {
            corners: [a, b, c],
            uvs,
            lightmap,
        } = self.0.get(triangle.index())?
        else {
            return None;
        };
        let normal = (b - a).cross(&(c - a));
        let share = |from: &Vec3, to: &Vec3| {
            (from - point).cross(&(to - point)).dot(&normal) / normal.norm_squared()
        };
        let shares = [share(b, c), share(c, a), share(a, b)];
        let [x, y] = [0, 1].map(|axis| {
            let coordinate: f32 = shares
                .iter()
                .zip(uvs)
                .map(|(share, uv)| share * uv[axis])
                .sum();
            // The far edge itself belongs to the last texel, not to the next repeat.
            let within = if (-1e-3..=1.001).contains(&coordinate) {
                coordinate
            } else {
                coordinate.rem_euclid(1.0)
            };
            (within * lightmap.size()[axis] as f32) as u32
        });
        Some(
            lightmap.texel(x, y)[..3]
                .iter()
                .map(|&channel| f32::from(channel))
                .sum::<f32>()
                / 3.0,
        )
    }
}
