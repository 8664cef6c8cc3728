//! Adding a modder's ordinary meshes to the model of a track.

use rccars_formats::{Error, Result, scene};
use rccars_physics::UP;

use super::course::{Course, RouteDistances};
use super::ground::Ground;
use super::roles::Scenery;
use super::textures::TrackTextures;
use super::{faces, surface};
use crate::import::{GltfMaterial, Opacity};
use crate::math::Vec3;
use crate::track::{Lighting, TrackModel};
use crate::{Material, Mesh, Triangle};

/// The name of the meshes that hold the backs of other faces.
pub(crate) const BACKS: &str = "added_backs";
/// The longest edge beside the route, in metres. Edges may be longer by their distance from it.
const LONGEST_EDGE: f32 = 7.0;
/// Cutting long edges may add this many faces.
const MOST_ADDED_FACES: usize = 400_000;

/// Adds `parts` to `model`, after cutting their faces small enough for the lightmap.
pub(super) fn add<'a>(
    model: &mut TrackModel<'a>,
    parts: Vec<Scenery>,
    textures: &'a TrackTextures,
    course: &Course,
    distances: &RouteDistances,
    ground: &Ground,
) -> Result<()> {
    let mut spare_faces = MOST_ADDED_FACES;
    let longest_edge = |point: Vec3| LONGEST_EDGE + distances.at([point.x, point.z]);
    for part in parts {
        let (texture, material) = textures.get(part.primitive.material);
        let is_closed = is_closed_body(&part.primitive.mesh);
        let mesh = faces::subdivided(part.primitive.mesh, &longest_edge, &mut spare_faces)
            .ok_or_else(too_much_ground)?
            .wrapped(Material {
                surface: surface::of(&material.name),
                ..Material::new(texture, 1.0)
            });
        if !part.is_drawn || material.opacity == Opacity::Invisible {
            if part.is_solid {
                let barrier = model.batch("barrier").colliding();
                barrier
                    .flagged(scene::Mesh::COLLISION_ONLY)
                    .add(mesh, Lighting::Unlit);
            }
            continue;
        }
        // Blender shows both sides of a face, and the engine does so only if it is not opaque.
        if material.opacity == Opacity::Opaque && !is_closed {
            let mut backs = mesh.clone().flipped();
            backs
                .triangles
                .retain(|face| !is_underside(face, course, ground));
            model.batch(BACKS).add(backs, lighting(material));
        }
        let casts_shadow = material.opacity != Opacity::Translucent;
        let batch = model.batch(batch_name(part.is_solid, casts_shadow));
        batch.collides = part.is_solid;
        batch.casts_shadow = casts_shadow;
        batch.add(mesh, lighting(material));
    }
    Ok(())
}

fn too_much_ground() -> Error {
    Error::invalid(
        "its faces cover too much ground beside the route. Remove copies that lie on each other, or lower `scale`",
    )
}

fn lighting(material: &GltfMaterial) -> Lighting {
    if material.is_unlit {
        Lighting::Unlit
    } else if material.opacity == Opacity::CutOut {
        Lighting::Leaf
    } else {
        Lighting::Own
    }
}

fn batch_name(is_solid: bool, casts_shadow: bool) -> &'static str {
    match (is_solid, casts_shadow) {
        (true, true) => "solid",
        (true, false) => "glass",
        (false, true) => "detail",
        (false, false) => "veil",
    }
}

/// Whether `mesh` is a body that is only ever seen from outside. A room, a tunnel or a body that is
/// inside out is not, as either side of it may be the one that shows.
fn is_closed_body(mesh: &Mesh) -> bool {
    /// In cubic metres.
    const SMALLEST_ROOM: f32 = 200.0;
    faces::enclosed_volume(mesh).is_some_and(|volume| (1e-9..SMALLEST_ROOM).contains(&volume))
}

/// Whether `face` looks down from where no camera gets under it.
fn is_underside(face: &Triangle, course: &Course, ground: &Ground) -> bool {
    let centre = face.centre();
    let lies_on_ground = || ground.track.cast(centre - UP * 0.002, -UP, 0.1).is_some();
    face.area_normal().normalize().y < -0.9
        && (centre.y < course.bounds.min.y + 0.1 || lies_on_ground())
}
