//! Walking the tree of nodes, which gives each its transform in the world.

use gltf::json;
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use rccars_formats::{Error, Result};

use super::accessor::Buffers;
use super::{MOST_OBJECTS, damaged, get, index_in, too_many_objects};

/// A node, or one instance of it, with its place in the world.
pub(super) struct PlacedNode<'a> {
    pub(super) node: &'a json::Node,
    pub(super) parent: Option<usize>,
    pub(super) world: Matrix4<f32>,
    mesh: Option<&'a json::Mesh>,
}

impl<'a> PlacedNode<'a> {
    pub(super) fn primitives(&self) -> &'a [json::mesh::Primitive] {
        self.mesh.map_or(&[], |mesh| &mesh.primitives)
    }
}

/// The nodes of the scene, parents before their children, with all lengths multiplied by `scale`.
pub(super) fn place_nodes<'a>(
    root: &'a json::Root,
    buffers: &Buffers,
    scale: f32,
) -> Result<Vec<PlacedNode<'a>>> {
    let scene = root.scenes.get(root.scene.map_or(0, |index| index.value()));
    let scene = scene
        .ok_or_else(|| Error::invalid("it has no scene. Export again with something in it"))?;
    let mut is_seen = vec![false; root.nodes.len()];
    let mut waiting: Vec<_> = scene.nodes.iter().rev().map(|&node| (node, None)).collect();
    let mut placed: Vec<PlacedNode> = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = get(&root.nodes, index)?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            return Err(damaged(format_args!("node {index} has two parents")));
        }
        let above = parent.map_or(Matrix4::new_scaling(scale), |parent: usize| {
            placed[parent].world
        });
        let local = match node.matrix {
            Some(matrix) => Matrix4::from_column_slice(&matrix),
            None => transform(
                node.translation,
                node.rotation.map(|rotation| rotation.0),
                node.scale,
            ),
        };
        let world = above * local;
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
        placed.push(PlacedNode {
            node,
            parent,
            world,
            mesh: mesh.filter(|_| instances.is_empty()),
        });
        placed.extend(instances.iter().map(|instance| PlacedNode {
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
