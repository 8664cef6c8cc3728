//! A primitive's triangles and loose edges.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use rccars_formats::Result;

use super::accessor::Buffers;
use super::{Object, Paint};
use crate::math::Vec3;
use crate::{Color, Corner, Material, Mesh, Triangle};

/// The metres that one repeat of a picture covers on a mesh without texture coordinates.
const PROJECTED_SPAN: f32 = 2.0;

/// The accessor that has an element for each corner.
fn corner_accessor(primitive: &Primitive) -> Option<Index<Accessor>> {
    primitive.indices.or(primitive
        .attributes
        .get(&Valid(Semantic::Positions))
        .copied())
}

/// About how many triangles or edges `primitive` has.
pub(super) fn count(root: &Root, primitive: &Primitive) -> usize {
    let accessor = corner_accessor(primitive).and_then(|index| root.accessors.get(index.value()));
    let corners = accessor.map_or(0, |accessor| accessor.count.0 as usize);
    if primitive.mode == Valid(Mode::Triangles) {
        corners / 3
    } else {
        corners
    }
}

/// Adds `primitive` to `object`, in world space. Its material is `paint`, at `paint_index`.
pub(super) fn add(
    object: &mut Object,
    buffers: &Buffers,
    primitive: &Primitive,
    paint_index: usize,
    paint: &Paint,
) -> Result<()> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let (Some(positions), Some(corners), Valid(mode)) = (
        attribute(Semantic::Positions),
        corner_accessor(primitive),
        primitive.mode,
    ) else {
        return Ok(());
    };
    let indices: Vec<usize> = if primitive.indices.is_some() {
        buffers
            .floats(corners)?
            .into_iter()
            .map(|[index]| index as usize)
            .collect()
    } else {
        (0..buffers.floats::<1>(corners)?.len()).collect()
    };
    let world = object.world;
    let positions = buffers.reader::<3>(positions)?;
    let position =
        |vertex| positions(vertex).map(|point| world.transform_point(&point.into()).coords);

    let count = indices.len();
    let mut add_lines = |starts: &mut dyn Iterator<Item = usize>| {
        for start in starts {
            object.lines.push([
                position(indices[start])?,
                position(indices[(start + 1) % count])?,
            ]);
        }
        Ok(())
    };
    let faces: Vec<[usize; 3]> = match mode {
        Mode::Points => return Ok(()),
        Mode::Lines => return add_lines(&mut (0..count / 2).map(|line| 2 * line)),
        Mode::LineStrip => return add_lines(&mut (0..count.saturating_sub(1))),
        Mode::LineLoop => return add_lines(&mut (0..count)),
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => (2..count)
            .map(|last| [last - 2 + last % 2, last - 1 - last % 2, last].map(|at| indices[at]))
            .collect(),
        Mode::TriangleFan => (2..count)
            .map(|last| [0, last - 1, last].map(|at| indices[at]))
            .collect(),
    };

    let normals = attribute(Semantic::Normals)
        .map(|index| buffers.reader::<3>(index))
        .transpose()?;
    let uvs = attribute(Semantic::TexCoords(paint.uv_set))
        .map(|index| buffers.reader::<2>(index))
        .transpose()?;
    // Blender puts paint that is not wired to the material into the second set, under a white first.
    let mut colors = None;
    for index in (0..2).filter_map(|set| attribute(Semantic::Colors(set))) {
        let set = buffers.reader::<3>(index)?;
        if indices
            .iter()
            .any(|&vertex| set(vertex).is_ok_and(|color| color != [1.0; 3]))
        {
            colors.get_or_insert(set);
        }
    }

    let linear = world.fixed_view::<3, 3>(0, 0).into_owned();
    let for_normals = linear.try_inverse().unwrap_or_default().transpose();
    let mut mesh = Mesh::new();
    for mut face in faces {
        if linear.determinant() < 0.0 {
            face.swap(1, 2);
        }
        let [a, b, c] = [position(face[0])?, position(face[1])?, position(face[2])?];
        let Some(flat) = (b - a).cross(&(c - a)).try_normalize(1e-10) else {
            continue;
        };
        let corner = |position: Vec3, vertex: usize| -> Result<Corner> {
            let normal = normals
                .as_ref()
                .map(|normals| normals(vertex))
                .transpose()?;
            let normal =
                normal.and_then(|normal| (for_normals * Vec3::from(normal)).try_normalize(1e-12));
            Ok(Corner {
                position,
                normal: normal
                    .filter(|normal| normal.dot(&flat) > 0.0)
                    .unwrap_or(flat),
                uv: uvs.as_ref().map_or(Ok([0.0; 2]), |uvs| uvs(vertex))?,
                tint: Color::from_linear(
                    colors
                        .as_ref()
                        .map_or(Ok([1.0; 3]), |colors| colors(vertex))?,
                ),
            })
        };
        let corners = [
            corner(a, face[0])?,
            corner(b, face[1])?,
            corner(c, face[2])?,
        ];
        mesh.triangles.push(Triangle {
            corners,
            material: Material::INVISIBLE,
        });
    }
    if uvs.is_none() {
        mesh = mesh.made_of(Material::new("", PROJECTED_SPAN));
    }
    for corner in mesh
        .triangles
        .iter_mut()
        .flat_map(|triangle| &mut triangle.corners)
    {
        corner.uv = paint.uv_transform.transform_point(&corner.uv.into()).into();
    }
    if !mesh.triangles.is_empty() {
        object.primitives.push(super::Primitive {
            paint: paint_index,
            mesh,
        });
    }
    Ok(())
}
