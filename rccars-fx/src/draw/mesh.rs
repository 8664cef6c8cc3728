//! Triangles that are uploaded once.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};

use super::uploads::{Payload, Uploads};
use super::{Rgba, WHITE};

/// A corner of a triangle. A material reads only the fields that its shading needs.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct Vertex {
    /// In metres, before bones and the draw's transform.
    pub position: [f32; 3],
    /// For directional light and reflections.
    pub normal: [f32; 3],
    /// Into the base texture; v = 0 is its top row.
    pub uv: [f32; 2],
    /// Into the second ground texture.
    pub second_uv: [f32; 2],
    /// Into the mask.
    pub mask_uv: [f32; 2],
    /// Into the lightmap.
    pub lightmap_uv: [f32; 2],
    /// Multiplies the texture.
    pub colour: Rgba,
    /// Indices into the draw's [`Bones`](super::Bones), if it has any.
    pub bones: [u16; 4],
    /// The share of each bone. They sum to 255.
    pub weights: [u8; 4],
}

impl Vertex {
    /// A white vertex that faces up and follows bone 0.
    pub fn new(position: impl Into<[f32; 3]>, uv: [f32; 2]) -> Self {
        Self {
            position: position.into(),
            normal: [0.0, 1.0, 0.0],
            uv,
            second_uv: [0.0; 2],
            mask_uv: [0.0; 2],
            lightmap_uv: [0.0; 2],
            colour: WHITE,
            bones: [0; 4],
            weights: [u8::MAX, 0, 0, 0],
        }
    }

    /// The same vertex in another colour.
    pub(crate) fn tinted(self, colour: Rgba) -> Self {
        Self { colour, ..self }
    }
}

/// What a [`Mesh`] is made of.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// Indexed triangles, counter-clockwise from the front. A draw takes any range of them, so one
/// mesh can hold a whole model or track.
pub struct Mesh {
    name: String,
    index_count: u32,
    data: Payload<MeshData>,
}

impl Mesh {
    /// A mesh with three indices for each triangle.
    ///
    /// # Panics
    /// If an index names no vertex.
    pub fn new(name: &str, vertices: Vec<Vertex>, indices: Vec<u32>) -> Arc<Self> {
        Self::owned_by(None, name, vertices, indices)
    }

    /// Like [`new`](Self::new), but if there is an `owner` the data lasts only as long as that,
    /// and an equal mesh that it has is returned instead. So cars that differ only in paint share one.
    pub(crate) fn owned_by(
        mut owner: Option<&mut Uploads>,
        name: &str,
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
    ) -> Arc<Self> {
        let in_range = indices
            .iter()
            .all(|&index| (index as usize) < vertices.len());
        assert!(in_range, "mesh {name}: an index names no vertex");
        let data = MeshData { vertices, indices };
        let known = owner.iter().flat_map(|owner| &owner.meshes);
        let is_equal =
            |mesh: &Arc<Self>| mesh.name == name && mesh.data().as_deref() == Some(&data);
        if let Some(equal) = known.filter_map(Weak::upgrade).find(is_equal) {
            return equal;
        }

        let mesh = Arc::new(Self {
            name: name.to_owned(),
            index_count: data.indices.len() as u32,
            data: Payload::new(data, owner.as_deref_mut()),
        });
        if let Some(owner) = owner {
            owner.meshes.push(Arc::downgrade(&mesh));
        }
        mesh
    }

    /// The name used in logs and graphics debuggers.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The vertices and indices, unless they were among [`Uploads`] that have been dropped.
    pub fn data(&self) -> Option<Arc<MeshData>> {
        self.data.get()
    }

    /// The range of indices that draws every triangle.
    pub fn all(&self) -> Range<u32> {
        0..self.index_count
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Mesh({:?}, {} triangles)",
            self.name,
            self.index_count / 3
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_shares_only_equal_meshes() {
        let mut uploads = Uploads::default();
        let mut mesh = |x: f32| {
            let vertices = vec![Vertex::new([x, 0.0, 0.0], [0.0; 2])];
            Mesh::owned_by(Some(&mut uploads), "car", vertices, vec![0; 3])
        };
        let [first, moved, again] = [1.0, 2.0, 1.0].map(&mut mesh);
        assert!(Arc::ptr_eq(&first, &again));
        assert_eq!(moved.data().unwrap().vertices[0].position, [2.0, 0.0, 0.0]);
    }
}
