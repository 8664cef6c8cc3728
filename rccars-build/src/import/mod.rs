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
mod nodes;

use gltf::json;
use nalgebra::Matrix4;
use rccars_formats::{Error, Result};
use rccars_physics::{Bounds, MAX_COORDINATE};
use serde_json::Value;

use self::accessor::Buffers;
pub(crate) use self::file::GltfFile;
pub(crate) use self::material::{GltfMaterial, Opacity};
pub(crate) use self::name::Name;
use self::nodes::{PlacedNode, place_nodes};
use crate::Mesh;
use crate::diagnostics::Diagnostics;
use crate::math::Vec3;

/// The most objects and triangles in a file, counting every instance.
const MOST_OBJECTS: usize = 200_000;
pub(crate) const MOST_TRIANGLES: usize = 1_000_000;

/// The objects of a file's scene, parents before their children.
pub(crate) struct Document {
    pub(crate) objects: Vec<Object>,
    /// The materials that the objects use.
    pub(crate) materials: Vec<GltfMaterial>,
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
    /// An index into [`Document::materials`].
    pub(crate) material: usize,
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

    /// Whether all of it is well within the coordinates that the physics accepts.
    fn is_near_origin(&self) -> bool {
        let corners = self
            .triangles()
            .flatten()
            .chain(self.lines.iter().flatten().copied());
        corners
            .chain([self.origin()])
            .all(|point| point.iter().all(|part| part.abs() < MAX_COORDINATE / 4.0))
    }

    /// The box around its triangles, which is empty if it has none.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles().flatten())
    }
}

impl Document {
    /// Reads the scene that `file` names, scaled by [`Diagnostics::scale`].
    pub(crate) fn read(file: &GltfFile, diagnostics: &mut Diagnostics) -> Result<Self> {
        let root = &file.root;
        check_extensions(root)?;
        let buffers = Buffers::load(file)?;
        let nodes = place_nodes(root, &buffers, diagnostics.scale)?;
        check_counts(root, &nodes)?;

        let primitives = nodes.iter().flat_map(PlacedNode::primitives);
        let mut used: Vec<_> = primitives.map(|primitive| primitive.material).collect();
        used.sort_unstable();
        used.dedup();
        let materials = material::load(file, &buffers, &used, diagnostics)?;

        let mut objects = Vec::new();
        for placed in nodes {
            let mut object = Object {
                name: Name::new(placed.node.name.as_deref().unwrap_or("unnamed")),
                parent: placed.parent,
                world: placed.world,
                primitives: Vec::new(),
                lines: Vec::new(),
                is_sun: is_sun(root, placed.node),
            };
            for primitive in placed.primitives() {
                let index = used.partition_point(|&material| material < primitive.material);
                geometry::add(&mut object, &buffers, primitive, index, &materials[index]).map_err(
                    |error| damaged(format_args!("`{}`: {}", object.name, error.message())),
                )?;
            }
            if !object.is_near_origin() {
                diagnostics.error(format_args!(
                    "`{}` reaches over 25 km from the origin. Move it, or make it smaller.",
                    object.name
                ));
            }
            objects.push(object);
        }
        diagnostics.check()?;
        Ok(Self { objects, materials })
    }
}

/// Refuses a file with too many primitives or triangles, before any memory is spent on them.
fn check_counts(root: &json::Root, nodes: &[PlacedNode]) -> Result<()> {
    let primitives = || nodes.iter().flat_map(PlacedNode::primitives);
    if primitives().nth(MOST_OBJECTS).is_some() {
        return Err(too_many_objects());
    }
    let triangles = primitives()
        .map(|primitive| geometry::count(root, primitive))
        .fold(0, usize::saturating_add);
    if triangles > MOST_TRIANGLES {
        return Err(Error::invalid(format_args!(
            "it has {triangles} triangles, and the limit is {MOST_TRIANGLES}. Use fewer subdivisions, or the Decimate modifier"
        )));
    }
    Ok(())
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
