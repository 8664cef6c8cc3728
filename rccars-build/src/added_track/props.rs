//! Loose props: the install's where it has one of that name, and else the modder's mesh.

use rccars_formats::Install;
use rccars_formats::catalog::TrackId;
use rccars_formats::scene::{Instance, Node, Scene, Texture, Transform};
use rccars_sim::world::MAX_PROPS;

use super::ground::Ground;
use crate::findings::Findings;
use crate::import::{Object, Paint};
use crate::math::{Vec3, yaw_of};
use crate::{Mesh, ModelBuilder, Part};

/// The scene of the install's props.
pub(super) const INSTALLED: &str = "RCCarsDB/stone.sb";
/// The numbers by which a prop's script names its shape.
const SPHERE: u32 = 1;
const CYLINDER: u32 = 2;
/// In kilograms to the cubic metre of its box, which makes a football half a kilogram.
const DENSITY: f32 = 40.0;

/// The scene of a track's own props, as an instance names it.
pub(super) fn scene_name(track: &TrackId) -> String {
    // A scene cannot spell every name.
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
    /// `textures` has the name of each of `paints`.
    pub(super) fn of(
        objects: &[Object],
        track: &TrackId,
        install: &Install,
        paints: &[Paint],
        textures: &[String],
        ground: &Ground,
        findings: &mut Findings,
    ) -> Self {
        let mut props = Self::default();
        if objects.is_empty() {
            return props;
        }
        if objects.len() > MAX_PROPS {
            findings.error(format_args!(
                "It has {} props, and the limit is {MAX_PROPS}. Rename some of them.",
                objects.len()
            ));
            return props;
        }
        let installed = installed_props(install);
        let mut is_stored = vec![false; paints.len()];
        for object in objects {
            let wanted = &object.name.key["prop_".len()..];
            let name = format!("prop{}", props.instances.len());
            let bounds = object.bounds();
            if let Some(model) = installed
                .iter()
                .find(|model| model.eq_ignore_ascii_case(wanted))
            {
                let place = if bounds.is_empty() {
                    object.origin()
                } else {
                    bounds.centre()
                };
                let place = ground
                    .floor_near(place, 1.0)
                    .map_or(place, |floor| floor.point + Vec3::y() * 0.3);
                let nose = object.world.column(2);
                let pose = Transform::at(place.into()).facing(yaw_of(nose.x, nose.z));
                props
                    .instances
                    .push(Node::instance(name, Instance::new(model, "stone"), pose));
            } else if bounds.is_empty() {
                findings.note(format_args!(
                    "`{}` at {} is left out: it has no faces, and the game's own props are {}.",
                    object.name,
                    findings.place(object.origin()),
                    installed.join(", ")
                ));
            } else {
                let mut model = ModelBuilder::new(&name);
                let mut mesh = Mesh::new();
                for primitive in &object.primitives {
                    let texture = &textures[primitive.paint];
                    // A scene finds a picture under any node of its name, so it is stored once.
                    if !std::mem::replace(&mut is_stored[primitive.paint], true) {
                        let node = model.texture(texture);
                        *node = Node::texture(
                            texture,
                            node.id(),
                            Texture::embedding(&paints[primitive.paint].to_csi()),
                        );
                    }
                    mesh.append(primitive.mesh.clone().textured(texture));
                }
                let mesh = mesh.moved(-bounds.centre());
                let script = script(&mesh, bounds.size());
                props
                    .models
                    .push(model.build(Part::new("body", mesh)).with_child(script));
                let instance = Instance::new(&name, scene_name(track));
                props.instances.push(Node::instance(
                    name,
                    instance,
                    Transform::at(bounds.centre().into()),
                ));
            }
        }
        props
    }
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
