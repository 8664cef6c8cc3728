//! Checking what a scene holds.

use std::fmt::{self, Display};

use rccars_formats::Textures;
use rccars_formats::csi::Csi;
use rccars_formats::scene::{PlacedMesh, Scene, Script, Typed, Vec3};
use rccars_formats::script;
use serde::Serialize;

use super::decode::Decoded;
use crate::data::coll;
use crate::data::sb::TextureSources;

#[derive(Debug, Serialize)]
pub(super) struct SceneFacts {
    /// Those that have faces.
    pub(super) meshes: usize,
    pub(super) triangles: usize,
    embedded_textures: usize,
    /// `None` without a collision grid.
    collision_triangles: Option<usize>,
    pub(super) main_checkpoints: usize,
    /// Those besides `Player`.
    pub(super) instances: usize,
    pub(super) player: Option<Vec3>,
    /// In degrees, from -180 to 180.
    pub(super) player_yaw: Option<f32>,
}

pub(super) fn check(scene: &Scene, textures: &Textures, decoded: &mut Decoded<'_>) -> SceneFacts {
    let mut embedded_textures = 0;
    for texture in scene.textures() {
        match texture.embedded.as_deref().map(Csi::parse) {
            Some(Ok(_)) => embedded_textures += 1,
            Some(Err(error)) => {
                decoded.fail(format!("embedded picture {:?}, {error}", texture.name()))
            }
            None => {}
        }
    }
    let mut missing = TextureSources::of(scene, textures).missing;
    missing.retain(|name| !Textures::is_known_absent(name));
    if !missing.is_empty() {
        decoded.note(format!("textures without a file: {}", missing.join(", ")));
    }
    for node in scene.root.walk().filter_map(Typed::<Script>::new) {
        match script::Script::parse(node.text.as_bytes()) {
            Ok(keys) => {
                for note in keys.notes() {
                    decoded.note(format!("script {:?}, {note}", node.name()));
                }
            }
            Err(error) => decoded.fail(format!("script {:?}, {error}", node.name())),
        }
    }
    let collision = scene.collision_mesh().unwrap_or_else(|error| {
        decoded.fail(error);
        None
    });
    if let Some(fault) = collision.as_ref().and_then(coll::fault) {
        decoded.fail(fault);
    }

    let mut meshes = scene.meshes();
    meshes.retain(|mesh| !mesh.mesh.faces.is_empty());
    note_odd_geometry(&meshes, decoded);
    let is_main = |name: &str| {
        name.strip_prefix("cp_")
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    SceneFacts {
        meshes: meshes.len(),
        triangles: meshes
            .iter()
            .map(|mesh| mesh.mesh.triangles().count())
            .sum(),
        embedded_textures,
        collision_triangles: collision.map(|collision| collision.triangles().count()),
        main_checkpoints: scene
            .markers()
            .filter(|marker| is_main(&marker.name.to_ascii_lowercase()))
            .count(),
        instances: scene
            .instances()
            .filter(|instance| !instance.node.is_named("Player"))
            .count(),
        player: scene.player().map(|player| player.node.transform.position),
        player_yaw: scene.player().map(|player| {
            let [x, _, z] = player.node.transform.matrix().axes()[2];
            x.atan2(z).to_degrees()
        }),
    }
}

/// The texture id on the boxes of the retail road cars, which are not meant to be drawn.
const NO_TEXTURE: u32 = u32::MAX;

/// Notes what the engine passes over in silence.
fn note_odd_geometry(meshes: &[PlacedMesh<'_>], decoded: &mut Decoded<'_>) {
    let mut dropped = 0;
    let mut white = 0;
    for mesh in meshes {
        for (index, face) in mesh.mesh.faces.iter().enumerate() {
            dropped += usize::from(mesh.face_triangles(index).next().is_none());
            white +=
                usize::from(face.layers.iter().any(|layer| {
                    layer.texture != NO_TEXTURE && mesh.texture(layer.texture).is_none()
                }));
        }
    }
    if dropped > 0 {
        decoded.note(format!(
            "{dropped} faces have a missing or non-finite corner and are left out"
        ));
    }
    if white > 0 {
        decoded.note(format!(
            "{white} faces use a texture id that their model does not declare"
        ));
    }
}

impl SceneFacts {
    pub(super) const HEADINGS: &str =
        "  meshes  triangles  colliding  embedded  checkpoints  instances";
}

impl Display for SceneFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            meshes,
            triangles,
            embedded_textures,
            main_checkpoints,
            instances,
            ..
        } = self;
        let colliding = self
            .collision_triangles
            .map_or("-".to_owned(), |count| count.to_string());
        write!(
            f,
            "{meshes:>8}{triangles:>11}{colliding:>11}{embedded_textures:>10}{main_checkpoints:>13}{instances:>11}"
        )
    }
}
