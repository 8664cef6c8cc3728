//! The faces of a track that can hide a car from a TV camera, whether or not they are solid.

use rccars_formats::Install;
use rccars_formats::scene::{Mesh, Role, finest_levels};
use rccars_physics::{Track, TrackBuilder, Vec3};
use rccars_sim::Race;

use crate::ground::colliding_meshes;

/// A smaller face hides too little to be worth its cost, in square metres.
const LEAST_AREA: f32 = 0.01;

/// The drawn faces of the race's track, to cast rays at. Leaves and banners are among them.
pub(super) fn load(install: &Install, race: &Race) -> Track {
    // The presenter has warned of a scene that cannot be read.
    let scenes = race.assets().read_scenes(install).unwrap_or_default();
    let meshes = colliding_meshes(&scenes.track);
    let mut occluders = TrackBuilder::new();
    for (mesh, is_finest) in meshes.iter().zip(finest_levels(&meshes)) {
        if !is_finest || mesh.node.has_flag(Mesh::COLLISION_ONLY) {
            continue;
        }
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.positions.map(Vec3::from);
            let texture = || mesh.layer_texture(triangle.face, Role::BASE);
            if (b - a).cross(&(c - a)).norm() / 2.0 >= LEAST_AREA
                && texture().is_some_and(|texture| !texture.is_sky())
            {
                occluders = occluders.triangle([a, b, c], None);
            }
        }
    }
    occluders.build()
}
