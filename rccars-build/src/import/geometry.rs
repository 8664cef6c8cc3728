//! A primitive's triangles and loose edges.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use rccars_formats::Result;

use super::accessor::Buffers;
use super::{GltfMaterial, Object};
use crate::math::Vec3;
use crate::{Color, Corner, Material, Mesh, Triangle};

/// The metres that one repeat of a picture covers on a mesh without texture coordinates.
const PROJECTED_SPAN: f32 = 2.0;

/// About how many triangles or edges `primitive` has.
pub(super) fn count(root: &Root, primitive: &Primitive) -> usize {
    let index = primitive
        .indices
        .or(attribute(primitive, Semantic::Positions));
    let accessor = index.and_then(|index| root.accessors.get(index.value()));
    let corners = accessor.map_or(0, |accessor| accessor.count.0 as usize);
    if primitive.mode == Valid(Mode::Triangles) {
        corners / 3
    } else {
        corners
    }
}

/// Adds `primitive` to `object`, in world space. `material_index` is the place of its `material`
/// among those of the document.
pub(super) fn add(
    object: &mut Object,
    buffers: &Buffers,
    primitive: &Primitive,
    material_index: usize,
    material: &GltfMaterial,
) -> Result<()> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else {
        return Ok(());
    };
    let Valid(mode) = primitive.mode else {
        return Ok(());
    };
    let indices: Vec<usize> = match primitive.indices {
        Some(indices) => buffers
            .floats(indices)?
            .into_iter()
            .map(|[index]| index as usize)
            .collect(),
        None => (0..buffers.floats::<1>(positions)?.len()).collect(),
    };
    let world = object.world;
    let positions = buffers.reader::<3>(positions)?;
    let position =
        |vertex| positions(vertex).map(|point| world.transform_point(&point.into()).coords);

    let (edges, faces) = topology(mode, &indices);
    for [from, to] in edges {
        object.lines.push([position(from)?, position(to)?]);
    }
    if faces.is_empty() {
        return Ok(());
    }

    let normals = buffers.optional_reader::<3>(attribute(primitive, Semantic::Normals))?;
    let uvs =
        buffers.optional_reader::<2>(attribute(primitive, Semantic::TexCoords(material.uv_set)))?;
    let colors = buffers.optional_reader::<3>(color_accessor(buffers, primitive, &indices)?)?;
    let linear = world.fixed_view::<3, 3>(0, 0).into_owned();
    let for_normals = linear.try_inverse().unwrap_or_default().transpose();
    let is_mirrored = linear.determinant() < 0.0;
    let corner = |vertex: usize, position: Vec3, face_normal: Vec3| -> Result<Corner> {
        let normal = normals
            .as_ref()
            .map_or(Ok([0.0; 3]), |normals| normals(vertex))?;
        let color = colors
            .as_ref()
            .map_or(Ok([1.0; 3]), |colors| colors(vertex))?;
        Ok(Corner {
            position,
            normal: (for_normals * Vec3::from(normal))
                .try_normalize(1e-12)
                .filter(|normal| normal.dot(&face_normal) > 0.0)
                .unwrap_or(face_normal),
            uv: uvs.as_ref().map_or(Ok([0.0; 2]), |uvs| uvs(vertex))?,
            tint: Color::from_linear(color),
        })
    };

    let mut mesh = Mesh::new();
    for mut face in faces {
        if is_mirrored {
            face.swap(1, 2);
        }
        let [a, b, c] = [position(face[0])?, position(face[1])?, position(face[2])?];
        let Some(normal) = (b - a).cross(&(c - a)).try_normalize(1e-10) else {
            continue;
        };
        mesh.triangles.push(Triangle {
            corners: [
                corner(face[0], a, normal)?,
                corner(face[1], b, normal)?,
                corner(face[2], c, normal)?,
            ],
            material: Material::INVISIBLE,
        });
    }
    if uvs.is_none() {
        mesh = mesh.made_of(Material::new("", PROJECTED_SPAN));
    }
    for corner in mesh.triangles.iter_mut().flat_map(|face| &mut face.corners) {
        corner.uv = material
            .uv_transform
            .transform_point(&corner.uv.into())
            .into();
    }
    if !mesh.triangles.is_empty() {
        object.primitives.push(super::Primitive {
            material: material_index,
            mesh,
        });
    }
    Ok(())
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

/// The loose edges and the triangles that `indices` describe in that `mode`.
fn topology(mode: Mode, indices: &[usize]) -> (Vec<[usize; 2]>, Vec<[usize; 3]>) {
    let count = indices.len();
    let edge = |start: usize| [indices[start], indices[(start + 1) % count]];
    let face = |corners: [usize; 3]| corners.map(|corner| indices[corner]);
    let mut edges = Vec::new();
    let mut faces = Vec::new();
    match mode {
        Mode::Points => {}
        Mode::Lines => edges.extend(indices.as_chunks().0),
        Mode::LineStrip => edges.extend((0..count.saturating_sub(1)).map(edge)),
        Mode::LineLoop => edges.extend((0..count).map(edge)),
        Mode::Triangles => faces.extend(indices.as_chunks().0),
        // Every other triangle of a strip runs the other way round.
        Mode::TriangleStrip => faces
            .extend((2..count).map(|last| face([last - 2 + last % 2, last - 1 - last % 2, last]))),
        Mode::TriangleFan => faces.extend((2..count).map(|last| face([0, last - 1, last]))),
    }
    (edges, faces)
}

/// The first set of vertex colours that is not all white. Blender puts vertex paint that is not
/// wired to the material into the second set, and makes the first one white.
fn color_accessor(
    buffers: &Buffers,
    primitive: &Primitive,
    indices: &[usize],
) -> Result<Option<Index<Accessor>>> {
    for accessor in (0..2).filter_map(|set| attribute(primitive, Semantic::Colors(set))) {
        let colors = buffers.reader::<3>(accessor)?;
        let is_painted = |&vertex: &usize| colors(vertex).is_ok_and(|color| color != [1.0; 3]);
        if indices.iter().any(is_painted) {
            return Ok(Some(accessor));
        }
    }
    Ok(None)
}
