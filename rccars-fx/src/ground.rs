//! Which of a track's solid faces take shadows and hide the sun.

use rccars_formats::scene::{Mesh, PlacedMesh, Role, Scene};
use rccars_physics::track::{SourceFace, TriangleId};
use rccars_physics::{Track, Vec3};

/// The most invisible faces that a ray passes through before it counts as unblocked.
const MOST_UNSEEN: usize = 8;
/// How far past one of them it goes on, in metres.
const STEP_PAST: f32 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Face {
    Plain,
    /// An invisible wall, or the sky.
    Unseen,
    /// A tread strip, paint or foam. The ground under it takes the spot, or it would show twice.
    Decal,
}

#[derive(Debug, Clone)]
pub(crate) struct Ground {
    /// The kind of each of the track's solid triangles.
    faces: Vec<Face>,
}

/// The meshes that a scene's collision is made from. A scene whose collision is damaged has none, and
/// loading the race has already reported that.
pub(crate) fn colliding_meshes(scene: &Scene) -> Vec<PlacedMesh<'_>> {
    match scene.collision_mesh() {
        Ok(Some(collision)) => collision.model.meshes,
        Ok(None) | Err(_) => Vec::new(),
    }
}

impl Ground {
    /// `meshes` are those that `track` was made from.
    pub(crate) fn new(track: &Track, meshes: &[PlacedMesh<'_>]) -> Self {
        let classify = |source: SourceFace| {
            let mesh = meshes.get(source.mesh())?;
            let face = mesh.mesh.faces.get(source.face())?;
            let texture = mesh.layer_texture(face, Role::BASE);
            Some(
                if texture.is_none()
                    || mesh.node.has_flag(Mesh::COLLISION_ONLY)
                    || texture.is_some_and(|texture| texture.is_sky())
                {
                    Face::Unseen
                } else if mesh.is_decal(face) {
                    Face::Decal
                } else {
                    Face::Plain
                },
            )
        };
        Self {
            faces: track
                .triangle_ids()
                .map(|id| track.source(id).and_then(classify).unwrap_or(Face::Plain))
                .collect(),
        }
    }

    pub(crate) fn takes_spots(&self, triangle: TriangleId) -> bool {
        self.faces.get(triangle.index()) == Some(&Face::Plain)
    }

    /// Whether nothing that can be seen lies between two points.
    pub(crate) fn is_clear(&self, track: &Track, mut from: Vec3, to: Vec3) -> bool {
        for _ in 0..MOST_UNSEEN {
            let Some(hit) = track.cast_between(from, to) else {
                break;
            };
            if self.faces.get(hit.triangle.index()) != Some(&Face::Unseen) {
                return false;
            }
            from = hit.point + (to - hit.point).cap_magnitude(STEP_PAST);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::Transform;

    use super::*;
    use crate::fixture::{Files, square, track_scene};

    #[test]
    fn the_sky_and_invisible_faces_neither_take_spots_nor_hide_the_sun() {
        let at = |height: f32, texture, flags| {
            square("face", texture, [0.0; 2], 1.0)
                .at(Transform::at([0.0, height, 0.0]))
                .with_flags(flags)
        };
        let faces = [
            at(0.0, 0, 0),
            at(1.0, 0, Mesh::MULTIPLY),
            at(2.0, 0, Mesh::COLLISION_ONLY),
            at(3.0, 1, 0),
        ];
        let scene = track_scene(&["sand", "sky_up"], faces, []);
        let track = Files::new()
            .load(|loader| Track::load(loader.install, "track", &scene, loader.warnings))
            .unwrap();
        let ground = Ground::new(&track, &scene.meshes());
        let point = |height| Vec3::new(0.3, height, 0.4);
        let takes_spots = [0.0, 1.0, 2.0, 3.0]
            .map(|height| ground.takes_spots(track.nearest(point(height), 0.1).unwrap().triangle));
        assert_eq!(takes_spots, [true, false, false, false]);
        assert!(ground.is_clear(&track, point(1.5), point(9.0)));
        assert!(!ground.is_clear(&track, point(9.0), point(-1.0)));
    }
}
