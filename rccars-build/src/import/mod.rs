//! Reading a glTF file as Blender writes it: into named objects of triangles in world space.
//!
//! The `gltf` crate parses the JSON. Its own readers trust a file's indices and sizes and its
//! validation refuses files that Blender writes, so every index is checked here where it is used.

mod accessor;
mod file;
#[cfg(test)]
pub(crate) mod fixture;
mod geometry;
mod material;
mod name;

use gltf::json;
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use rccars_formats::{Error, Result};
use rccars_physics::{Bounds, MAX_COORDINATE};
use serde_json::Value;

use self::accessor::Buffers;
pub(crate) use self::file::GltfFile;
pub(crate) use self::material::{Opacity, Paint};
pub(crate) use self::name::Name;
use crate::Mesh;
use crate::findings::Findings;
use crate::math::Vec3;

/// The limits count every instance.
const MOST_OBJECTS: usize = 200_000;
pub(crate) const MOST_TRIANGLES: usize = 1_000_000;

/// The objects of a file's scene, parents before their children.
pub(crate) struct Document {
    pub(crate) objects: Vec<Object>,
    /// The materials that the objects use.
    pub(crate) paints: Vec<Paint>,
}

pub(crate) struct Object {
    pub(crate) name: Name,
    pub(crate) parent: Option<usize>,
    /// From its own space to the game's, in metres.
    pub(crate) world: Matrix4<f32>,
    pub(crate) primitives: Vec<Primitive>,
    /// Its loose edges.
    pub(crate) lines: Vec<[Vec3; 2]>,
    pub(crate) is_sun: bool,
}

/// The triangles of one object that have one material. Their own material is not set.
pub(crate) struct Primitive {
    /// An index into [`Document::paints`].
    pub(crate) paint: usize,
    pub(crate) mesh: Mesh<'static>,
}

impl Object {
    pub(crate) fn origin(&self) -> Vec3 {
        self.world.column(3).xyz()
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self
            .primitives
            .iter()
            .flat_map(|primitive| &primitive.mesh.triangles);
        triangles.map(|triangle| triangle.positions())
    }

    /// The box around its triangles, which is empty if it has none.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles().flatten())
    }
}

/// A node, or one instance of it, with its place in the world.
struct Placed<'a> {
    node: &'a json::Node,
    parent: Option<usize>,
    world: Matrix4<f32>,
    mesh: Option<&'a json::Mesh>,
}

impl Document {
    /// Reads the scene that `file` names, scaled by [`Findings::scale`].
    pub(crate) fn read(file: &GltfFile, findings: &mut Findings) -> Result<Self> {
        let root = &file.root;
        check_extensions(root)?;
        let buffers = Buffers::load(file)?;
        let placed = place_nodes(root, &buffers, findings.scale)?;
        let primitives = || {
            placed
                .iter()
                .filter_map(|placed| placed.mesh)
                .flat_map(|mesh| &mesh.primitives)
        };
        if primitives().nth(MOST_OBJECTS).is_some() {
            return Err(too_many_objects());
        }
        let triangles = primitives().fold(0, |sum, primitive| {
            geometry::count(root, primitive).saturating_add(sum)
        });
        if triangles > MOST_TRIANGLES {
            return Err(Error::invalid(format_args!(
                "it has {triangles} triangles, and the limit is {MOST_TRIANGLES}. Use fewer subdivisions, or the Decimate modifier"
            )));
        }

        let mut materials: Vec<_> = primitives().map(|primitive| primitive.material).collect();
        materials.sort_unstable();
        materials.dedup();
        let paints = material::load(file, &buffers, &materials, findings)?;

        let mut objects = Vec::new();
        for Placed {
            node,
            parent,
            world,
            mesh,
        } in placed
        {
            let mut object = Object {
                name: Name::new(node.name.as_deref().unwrap_or("unnamed")),
                parent,
                world,
                primitives: Vec::new(),
                lines: Vec::new(),
                is_sun: is_sun(root, node),
            };
            for primitive in mesh.into_iter().flat_map(|mesh| &mesh.primitives) {
                let paint = materials.partition_point(|&material| material < primitive.material);
                geometry::add(&mut object, &buffers, primitive, paint, &paints[paint]).map_err(
                    |error| damaged(format_args!("`{}`: {}", object.name, error.message())),
                )?;
            }
            let corners = object
                .triangles()
                .flatten()
                .chain(object.lines.iter().flatten().copied());
            let is_near = |point: Vec3| point.iter().all(|part| part.abs() < MAX_COORDINATE / 4.0);
            if !corners.chain([object.origin()]).all(is_near) {
                findings.error(format_args!(
                    "`{}` reaches over 25 km from the origin. Move it, or make it smaller.",
                    object.name
                ));
            }
            objects.push(object);
        }
        findings.check()?;
        Ok(Self { objects, paints })
    }
}

/// Refuses what cannot be read at all. Any other extension only refines the looks.
fn check_extensions(root: &json::Root) -> Result<()> {
    let is_compression = |name: &&String| {
        name.ends_with("_mesh_compression") || name.ends_with("_meshopt_compression")
    };
    match root.extensions_required.iter().find(is_compression) {
        Some(name) => Err(Error::invalid(format_args!(
            "its meshes are compressed ({name:.40}): export again with Compression off"
        ))),
        None => Ok(()),
    }
}

fn place_nodes<'a>(root: &'a json::Root, buffers: &Buffers, scale: f32) -> Result<Vec<Placed<'a>>> {
    let scene = root.scenes.get(root.scene.map_or(0, |index| index.value()));
    let scene = scene
        .ok_or_else(|| Error::invalid("it has no scene. Export again with something in it"))?;
    let mut is_seen = vec![false; root.nodes.len()];
    let mut waiting: Vec<_> = scene.nodes.iter().rev().map(|&node| (node, None)).collect();
    let mut placed: Vec<Placed> = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = get(&root.nodes, index)?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(damaged(format_args!("node {index} has two parents")));
        }
        let above = parent.map_or(Matrix4::new_scaling(scale), |parent: usize| {
            placed[parent].world
        });
        let world = above
            * node.matrix.map_or_else(
                || {
                    transform(
                        node.translation,
                        node.rotation.map(|rotation| rotation.0),
                        node.scale,
                    )
                },
                |matrix| Matrix4::from_column_slice(&matrix),
            );
        let mesh = node.mesh.map(|mesh| get(&root.meshes, mesh)).transpose()?;
        waiting.extend(
            node.children
                .iter()
                .flatten()
                .rev()
                .map(|&child| (child, Some(placed.len()))),
        );
        let instances = instances(node, buffers)?;
        let own = placed.len();
        placed.push(Placed {
            node,
            parent,
            world,
            mesh: mesh.filter(|_| instances.is_empty()),
        });
        placed.extend(instances.iter().map(|instance| Placed {
            node,
            parent: Some(own),
            world: world * instance,
            mesh,
        }));
        if placed.len() > MOST_OBJECTS {
            return Err(too_many_objects());
        }
    }
    Ok(placed)
}

/// The transforms of a node's GPU instances.
fn instances(node: &json::Node, buffers: &Buffers) -> Result<Vec<Matrix4<f32>>> {
    let extension = node
        .extensions
        .as_ref()
        .and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let accessor = |key| index_in(&extension?["attributes"][key]);
    let translations = accessor("TRANSLATION")
        .map(|index| buffers.floats(index))
        .transpose()?
        .unwrap_or_default();
    let rotations = accessor("ROTATION")
        .map(|index| buffers.floats(index))
        .transpose()?
        .unwrap_or_default();
    let scales = accessor("SCALE")
        .map(|index| buffers.floats(index))
        .transpose()?
        .unwrap_or_default();
    let count = translations.len().max(rotations.len()).max(scales.len());
    if count > MOST_OBJECTS {
        return Err(too_many_objects());
    }
    let instance = |at| {
        transform(
            translations.get(at).copied(),
            rotations.get(at).copied(),
            scales.get(at).copied(),
        )
    };
    Ok((0..count).map(instance).collect())
}

fn transform(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Matrix4<f32> {
    let rotation =
        rotation.and_then(|rotation| UnitQuaternion::try_new(Quaternion::from(rotation), 1e-6));
    Matrix4::new_translation(&translation.unwrap_or_default().into())
        * rotation.unwrap_or_default().to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&scale.unwrap_or([1.0; 3]).into())
}

fn is_sun(root: &json::Root, node: &json::Node) -> bool {
    const LIGHTS: &str = "KHR_lights_punctual";
    let light = || {
        let index = node.extensions.as_ref()?.others.get(LIGHTS)?["light"].as_u64()?;
        root.extensions.as_ref()?.others.get(LIGHTS)?["lights"].get(index as usize)
    };
    light().is_some_and(|light| light["type"] == "directional")
}

fn index_in<T>(value: &Value) -> Option<json::Index<T>> {
    Some(json::Index::new(value.as_u64()?.try_into().ok()?))
}

fn get<T>(list: &[T], index: json::Index<T>) -> Result<&T> {
    list.get(index.value()).ok_or_else(|| {
        Error::invalid(format_args!(
            "it refers to an entry {index} that is not there"
        ))
    })
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("it is damaged ({cause}). Export it again"))
}

fn too_many_objects() -> Error {
    Error::invalid(format_args!(
        "it has over {MOST_OBJECTS} objects, which is the limit. Join some of them"
    ))
}
