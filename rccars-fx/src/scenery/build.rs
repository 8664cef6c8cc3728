//! Merges a track's hundreds of meshes into one, sorted by material and then by place.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use rccars_formats::scene::{self, PlacedMesh, Role, Triangle, finest_levels};
use rccars_physics::Bounds;
use rccars_physics::track::WaterMap;

use super::group::{Group, Piece};
use super::material::{Kind, MaterialKey, MeshTraits};
use super::motion::Motions;
use super::texture_table::TextureTable;
use crate::draw::{Mesh, Vertex};

/// The triangles of one material in one of the scene's meshes.
struct Part {
    /// The bounds of the whole mesh.
    bounds: Bounds,
    indices: Vec<u32>,
}

pub(super) fn merge(
    name: &str,
    meshes: &[PlacedMesh<'_>],
    water: &WaterMap<'_>,
    motions: &Motions,
    table: &mut TextureTable<'_>,
) -> (Arc<Mesh>, Vec<Group>, Vec<Piece>) {
    let mut vertices = Vertices::default();
    let mut parts: BTreeMap<(MaterialKey, Option<usize>), Vec<Part>> = BTreeMap::new();
    for ((index, mesh), is_finest) in meshes.iter().enumerate().zip(finest_levels(meshes)) {
        if !is_finest || mesh.node.has_flag(scene::Mesh::COLLISION_ONLY) {
            continue;
        }
        let traits = MeshTraits::of(mesh);
        let first_vertex = vertices.begin_mesh();
        let mut by_key: BTreeMap<MaterialKey, Vec<u32>> = BTreeMap::new();
        for triangle in mesh
            .triangles()
            .filter(|triangle| water.kind(index, triangle.face).is_none())
        {
            let key = MaterialKey::of(mesh, &traits, triangle.face, table);
            for key in key
                .into_iter()
                .chain(key.and_then(|key| key.reflection(&traits)))
            {
                by_key
                    .entry(key)
                    .or_default()
                    .extend(corners(&triangle, &key).map(|corner| vertices.add(corner)));
            }
        }
        let bounds = Bounds::of(
            vertices.list[first_vertex..]
                .iter()
                .map(|vertex| vertex.position.into()),
        );
        if !bounds.is_empty() {
            for (key, indices) in by_key {
                parts
                    .entry((key, motions.of_mesh[index]))
                    .or_default()
                    .push(Part { bounds, indices });
            }
        }
    }

    let mut indices = Vec::new();
    let mut groups = Vec::new();
    let mut pieces = Vec::new();
    for ((key, motion), mut parts) in parts {
        let Some(materials) = key.materials(table) else {
            continue;
        };
        sort_by_place(&mut parts);
        let first_piece = pieces.len();
        for part in parts {
            let first = indices.len() as u32;
            indices.extend(part.indices);
            pieces.push(Piece {
                bounds: part.bounds,
                indices: first..indices.len() as u32,
            });
        }
        groups.push(Group::new(
            key,
            key.is_sky(table),
            materials,
            motion.map(|motion| motions.list[motion]),
            first_piece..pieces.len(),
            &pieces,
        ));
    }
    (
        Mesh::owned_by(table.uploads(), name, vertices.list, indices),
        groups,
        pieces,
    )
}

/// The vertices of a triangle. Only the fields that its material reads are filled, so that more
/// vertices are equal and can be shared.
fn corners(triangle: &Triangle<'_>, key: &MaterialKey) -> [Vertex; 3] {
    let uvs = |role, is_read: bool| {
        is_read
            .then(|| triangle.uvs(role))
            .flatten()
            .unwrap_or_default()
    };
    let blends = matches!(key.kind, Kind::Blended { .. });
    let base = uvs(Role::BASE, true);
    let lightmap = uvs(Role::LIGHTMAP, key.lightmap.is_some());
    let second = uvs(Role::SECOND_BASE, blends);
    let mask = uvs(Role::MASK, blends);
    let colours = triangle.colours();
    let normals = (key.kind == Kind::Reflection).then(|| triangle.normals());
    [0, 1, 2].map(|corner| {
        let plain = Vertex::new(triangle.positions[corner], base[corner]);
        Vertex {
            normal: normals.map_or(plain.normal, |normals| normals[corner]),
            second_uv: second[corner],
            mask_uv: mask[corner],
            lightmap_uv: lightmap[corner],
            colour: colours[corner],
            ..plain
        }
    })
}

/// Orders parts by halving them along their longer side again and again. Neighbours in the world
/// end up close in the list, so what a view sees is a few runs of it.
fn sort_by_place(parts: &mut [Part]) {
    if parts.len() > 1 {
        let axis = Bounds::of(parts.iter().map(|part| part.bounds.centre()))
            .size()
            .imax();
        parts.sort_by(|a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let (low, high) = parts.split_at_mut(parts.len() / 2);
        sort_by_place(low);
        sort_by_place(high);
    }
}

/// The vertices so far. Equal ones within a mesh are stored once.
#[derive(Default)]
struct Vertices {
    list: Vec<Vertex>,
    in_this_mesh: HashMap<[u32; size_of::<Vertex>() / 4], u32>,
}

impl Vertices {
    /// Returns the index of the mesh's first vertex.
    fn begin_mesh(&mut self) -> usize {
        self.in_this_mesh.clear();
        self.list.len()
    }

    fn add(&mut self, vertex: Vertex) -> u32 {
        *self
            .in_this_mesh
            .entry(bytemuck::cast(vertex))
            .or_insert_with(|| {
                self.list.push(vertex);
                self.list.len() as u32 - 1
            })
    }
}
