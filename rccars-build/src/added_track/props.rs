//! Loose props: the install's where it has one of that name, and else the modder's mesh.

use std::collections::BTreeSet;

use rccars_formats::Install;
use rccars_formats::catalog::TrackId;
use rccars_formats::scene::{Instance, Node, Scene, Transform};
use rccars_sim::world::MAX_PROPS;

use super::ground::Ground;
use super::textures::TrackTextures;
use crate::diagnostics::Diagnostics;
use crate::import::Object;
use crate::math::{Vec3, yaw_of};
use crate::{Mesh, ModelBuilder, Part};

/// The scene of the install's props.
pub(super) const INSTALLED: &str = "RCCarsDB/stone.sb";
/// The numbers by which a prop's script names its shape.
const SPHERE: u32 = 1;
const CYLINDER: u32 = 2;
/// A prop's mass in kilograms for each cubic metre of its bounding box. It makes a football half a
/// kilogram.
const DENSITY: f32 = 40.0;

/// The scene of a track's own props, as an instance names it.
pub(super) fn scene_name(track: &TrackId) -> String {
    // The name is hashed, because a scene's code page cannot hold every name.
    format!(
        "props/{:016x}",
        xxhash_rust::xxh3::xxh3_64(track.name().as_bytes())
    )
}

/// The names of the install's props.
pub(crate) fn installed_props(install: &Install) -> Vec<String> {
    let scene = install.parse(INSTALLED, Scene::parse).unwrap_or_default();
    let models = scene.models();
    models.iter().map(|model| model.name().to_owned()).collect()
}

#[derive(Default)]
pub(super) struct Props {
    /// For the track's scene.
    pub(super) instances: Vec<Node>,
    /// For the scene of its own props.
    pub(super) models: Vec<Node>,
}

impl Props {
    pub(super) fn of(
        objects: &[Object],
        track: &TrackId,
        install: &Install,
        textures: &TrackTextures,
        ground: &Ground,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut props = Self::default();
        if objects.is_empty() {
            return props;
        }
        if objects.len() > MAX_PROPS {
            diagnostics.error(format_args!(
                "It has {} props, and the limit is {MAX_PROPS}. Rename some of them.",
                objects.len()
            ));
            return props;
        }
        let installed = installed_props(install);
        let mut embedded = BTreeSet::new();
        for object in objects {
            let wanted = &object.name.key["prop_".len()..];
            let name = format!("prop{}", props.instances.len());
            if let Some(model) = installed
                .iter()
                .find(|model| model.eq_ignore_ascii_case(wanted))
            {
                let instance = Instance::new(model, "stone");
                props.instances.push(Node::instance(
                    name,
                    instance,
                    pose_on_ground(object, ground),
                ));
            } else if object.primitives.is_empty() {
                diagnostics.note(format_args!(
                    "`{}` at {} is left out: it has no faces, and the game's own props are {}.",
                    object.name,
                    diagnostics.place(object.origin()),
                    installed.join(", ")
                ));
            } else {
                props
                    .models
                    .push(own_model(&name, object, textures, &mut embedded));
                let instance = Instance::new(&name, scene_name(track));
                let pose = Transform::at(object.bounds().centre().into());
                props.instances.push(Node::instance(name, instance, pose));
            }
        }
        props
    }
}

/// The pose for one of the install's props in the place of `object`. The game drops it from there.
fn pose_on_ground(object: &Object, ground: &Ground) -> Transform {
    let bounds = object.bounds();
    let place = if bounds.is_empty() {
        object.origin()
    } else {
        bounds.centre()
    };
    let place = ground
        .floor_near(place, 1.0)
        .map_or(place, |floor| floor.point + Vec3::y() * 0.3);
    let forward = object.world.column(2);
    Transform::at(place.into()).facing(yaw_of(forward.x, forward.z))
}

/// The model of a prop that is made from the mesh of `object`. `embedded` has the materials whose
/// pictures an earlier model holds: the engine finds a picture anywhere in the scene by its name.
fn own_model(
    name: &str,
    object: &Object,
    textures: &TrackTextures,
    embedded: &mut BTreeSet<usize>,
) -> Node {
    let mut model = ModelBuilder::new(name);
    let mut mesh = Mesh::new();
    for primitive in &object.primitives {
        let (texture, material) = textures.get(primitive.material);
        if embedded.insert(primitive.material) {
            model.embed_texture(texture, &material.to_csi(), 0);
        }
        mesh.append(primitive.mesh.clone().textured(texture));
    }
    let bounds = object.bounds();
    let mesh = mesh.moved(-bounds.centre());
    let script = script(&mesh, bounds.size());
    model.build(Part::new("body", mesh)).with_child(script)
}

/// A round mesh rolls like a ball, and any other tumbles like a can.
fn script(mesh: &Mesh, size: Vec3) -> Node {
    let radius = size.max() / 2.0;
    let mut corners = mesh
        .triangles
        .iter()
        .flat_map(|triangle| triangle.positions());
    let is_round = corners.all(|corner| (0.8..1.15).contains(&(corner.norm() / radius)));
    let shape = if is_round { SPHERE } else { CYLINDER };
    let mass = (DENSITY * size.product()).clamp(0.05, 20.0);
    Node::script(
        "",
        format!(
            "Section Keys \"Geom\"\r\ntype(int) = {shape}\r\nEnd\r\nSection Keys \"Params\"\r\nmass(float) = {mass}\r\nEnd\r\n"
        ),
    )
}
