//! Merges a track's hundreds of meshes into one, sorted by look and then by place.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use rccars_formats::scene::{self, PlacedMesh, Role, Triangle, finest_levels};
use rccars_physics::Bounds;
use rccars_physics::track::WaterMap;

use super::group::{Group, Piece};
use super::look::{Kind, Look, MeshTraits};
use super::motion::Motions;
use super::palette::Palette;
use crate::draw::{Mesh, Vertex};

/// The triangles of one look in one of the scene's meshes.
struct Part {
    /// Of the whole mesh.
    bounds: Bounds,
    indices: Vec<u32>,
}

pub(super) fn merge(
    name: &str,
    meshes: &[PlacedMesh<'_>],
    water: &WaterMap<'_>,
    motions: &Motions,
    palette: &mut Palette<'_>,
) -> (Arc<Mesh>, Vec<Group>) {
    let mut vertices = Vertices::default();
    let mut parts: BTreeMap<(Look, Option<usize>), Vec<Part>> = BTreeMap::new();
    for ((index, mesh), is_finest) in meshes.iter().enumerate().zip(finest_levels(meshes)) {
        if !is_finest || mesh.node.has_flag(scene::Mesh::COLLISION_ONLY) {
            continue;
        }
        let traits = MeshTraits::of(mesh);
        let first_vertex = vertices.begin_mesh();
        let mut by_look: BTreeMap<Look, Vec<u32>> = BTreeMap::new();
        for triangle in mesh
            .triangles()
            .filter(|triangle| water.kind(index, triangle.face).is_none())
        {
            let look = Look::of(mesh, &traits, triangle.face, palette);
            for look in look
                .into_iter()
                .chain(look.and_then(|look| look.reflection(&traits)))
            {
                by_look
                    .entry(look)
                    .or_default()
                    .extend(corners(&triangle, &look).map(|corner| vertices.add(corner)));
            }
        }
        let bounds = Bounds::of(
            vertices.list[first_vertex..]
                .iter()
                .map(|vertex| vertex.position.into()),
        );
        if !bounds.is_empty() {
            for (look, indices) in by_look {
                parts
                    .entry((look, motions.of_mesh[index]))
                    .or_default()
                    .push(Part { bounds, indices });
            }
        }
    }

    let mut indices = Vec::new();
    let mut groups = Vec::new();
    for ((look, motion), mut parts) in parts {
        let Some(materials) = look.materials(palette) else {
            continue;
        };
        sort_by_place(&mut parts);
        let place = |part: Part| {
            let first = indices.len() as u32;
            indices.extend(part.indices);
            Piece {
                bounds: part.bounds,
                indices: first..indices.len() as u32,
            }
        };
        let pieces = parts.into_iter().map(place).collect();
        groups.push(Group::new(
            look,
            look.is_sky(palette),
            materials,
            motion.map(|motion| motions.list[motion]),
            pieces,
        ));
    }
    (
        Mesh::owned_by(palette.uploads(), name, vertices.list, indices),
        groups,
    )
}

/// Only the fields that the look reads are filled, so that more corners are alike.
fn corners(triangle: &Triangle<'_>, look: &Look) -> [Vertex; 3] {
    let uvs = |role, is_read: bool| {
        is_read
            .then(|| triangle.uvs(role))
            .flatten()
            .unwrap_or_default()
    };
    let blends = matches!(look.kind, Kind::Blended { .. });
    let base = uvs(Role::BASE, true);
    let lightmap = uvs(Role::LIGHTMAP, look.lightmap.is_some());
    let second = uvs(Role::SECOND_BASE, blends);
    let mask = uvs(Role::MASK, blends);
    let colours = triangle.colours();
    let normals = (look.kind == Kind::Reflection).then(|| triangle.normals());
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
