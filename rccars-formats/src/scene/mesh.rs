//! Geometry: meshes, their faces and texture layers.

use smallvec::SmallVec;

use super::codec::Layout;
use super::transform::{normalise, triangle_normal};
use super::{Bounds, Corners, FourCc, Matrix, Transform, Vec3};
use crate::csi::Rgba;

/// The face colour of the original's exporter. Nothing draws it.
const USUAL_FACE_COLOUR: u32 = 0xFFB2_B2B2;

/// Texture coordinates; `[0, 0]` is the top left corner of the picture.
pub type Uv = [f32; 2];

/// The data of a `MESH` node. Groups, pivots and bones have no positions or faces.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The node's transform at the time that skins were bound; if absent, its usual transform.
    pub bind_pose: Option<Transform>,
    /// Vertex positions in the node's own space.
    pub positions: Vec<Vec3>,
    /// `0xAARRGGBB` for each position, to multiply the texture by. Only mods' scenes have any.
    pub colours: Vec<u32>,
    /// One pool of texture coordinates for all layers, indexed apart from the positions.
    pub uvs: Vec<Uv>,
    /// The stored box around `positions`. Like the next two, it is for the original game:
    /// [`Node::finish`](super::Node::finish) sets it and nothing here relies on it.
    pub bounds: Option<Bounds>,
    /// The original's culling prism: least and greatest Y, then four (x, z) corners.
    pub culling_prism: Option<[f32; 10]>,
    /// The original's bounding sphere: radius, then centre.
    pub bounding_sphere: Option<[f32; 4]>,
    /// The faces. Collision grids refer to them by their place in this list.
    pub faces: Vec<Face>,
    /// The bones that move each position, or empty if the mesh is rigid.
    pub skin: Vec<Influences>,
}

impl Mesh {
    /// In [`Node::flags`](super::Node::flags): collides, but is never drawn.
    pub const COLLISION_ONLY: u32 = 0x800;
    /// In [`Node::flags`](super::Node::flags): blended by the texture's alpha.
    pub const ALPHA_BLEND: u32 = 0x1000;
    /// In [`Node::flags`](super::Node::flags): part of the sea.
    pub const SEA: u32 = 0x2000;
    /// In [`Node::flags`](super::Node::flags): drawn as `2 * source * destination`.
    pub const MULTIPLY: u32 = 0x4000_0000;
    /// In [`Node::material_flags`](super::Node::material_flags): reflects the environment map.
    pub const ENVIRONMENT_MAP: u32 = 0x2_0000;

    /// A rigid mesh of those parts.
    pub fn new(positions: Vec<Vec3>, uvs: Vec<Uv>, faces: Vec<Face>) -> Self {
        Self {
            positions,
            uvs,
            faces,
            ..Self::default()
        }
    }

    /// Adds a position and returns its index.
    pub fn add_position(&mut self, position: Vec3) -> u32 {
        self.positions.push(position);
        self.positions.len() as u32 - 1
    }

    /// Adds a flat triangle on existing positions, counter-clockwise from the front, with a
    /// `(role, texture id, coordinates)` for each layer. Set the returned face's
    /// [`normals`](Face::normals) to shade it smoothly.
    ///
    /// # Panics
    /// If a corner is not an index into `positions`.
    pub fn add_triangle(
        &mut self,
        corners: [u32; 3],
        layers: &[(Role, u32, [Uv; 3])],
    ) -> &mut Face {
        let normal = triangle_normal(corners.map(|index| self.positions[index as usize]));
        let layers = layers.iter().map(|&(role, texture, uvs)| {
            let first = self.uvs.len() as u32;
            self.uvs.extend(uvs);
            Layer::new(role, texture, [first, first + 1, first + 2])
        });
        let mut face = Face::new(corners, normal, layers.collect());
        face.normals = [normal; 3].into();
        self.faces.push_mut(face)
    }

    /// The triangles, in the node's own space. Polygons become fans. Faces with fewer than three
    /// corners or an index out of range are left out, as are triangles that are not finite.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle<'_>> {
        (0..self.faces.len()).flat_map(|face| self.face_triangles(face))
    }

    /// The [triangles](Self::triangles) of one face; none if there is no such face.
    #[inline]
    pub(crate) fn face_triangles(&self, face_index: usize) -> impl Iterator<Item = Triangle<'_>> {
        let face = self
            .faces
            .get(face_index)
            .filter(|face| self.is_sound(face));
        let fan = 2..face.map_or(0, |face| face.corners.len());
        fan.filter_map(
            #[inline(always)]
            move |last| {
                let face = face?;
                let corners = [0, last - 1, last];
                let position = |corner: usize| self.positions[face.corners[corner] as usize];
                let positions = [position(0), position(last - 1), position(last)];
                let triangle = Triangle {
                    mesh: self,
                    face,
                    face_index,
                    corners,
                    positions,
                    world: None,
                };
                are_finite(&positions).then_some(triangle)
            },
        )
    }

    /// Whether `face` has at least three corners and all of them exist.
    #[inline]
    pub fn is_sound(&self, face: &Face) -> bool {
        face.corners.len() >= 3
            && face
                .corners
                .iter()
                .all(|&i| (i as usize) < self.positions.len())
    }
}

/// A polygon. In the original's files it is always a triangle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    /// Indices into [`Mesh::positions`], counter-clockwise from the front.
    pub corners: Corners<u32>,
    /// A normal for each corner, or empty to use `normal` for all.
    pub normals: Corners<Vec3>,
    /// `0xAARRGGBB`; not drawn.
    pub colour: Option<u32>,
    /// The exporter's material number; not used.
    pub material: Option<u32>,
    /// The unit normal of the face.
    pub normal: Option<Vec3>,
    /// The word in chunk 0x3022, whose meaning is unknown.
    pub unknown: Option<u32>,
    /// The textures. A face without a [`Role::BASE`] layer is invisible, but may collide.
    pub layers: Layers,
    pub(super) layout: Layout,
}

impl Face {
    /// A flat face, with the values that the original expects in the fields that are not used.
    pub fn new(corners: impl Into<Corners<u32>>, normal: Vec3, layers: Vec<Layer>) -> Self {
        Self {
            corners: corners.into(),
            colour: Some(USUAL_FACE_COLOUR),
            material: Some(0),
            normal: Some(normal),
            unknown: Some(0),
            layers: layers.into(),
            ..Self::default()
        }
    }

    /// The first layer with that role.
    #[inline]
    pub fn layer(&self, role: Role) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.role == role)
    }

    /// Whether it is coast foam: masked, but with no second texture to blend into.
    #[inline]
    pub fn is_foam(&self) -> bool {
        self.layer(Role::MASK).is_some() && self.layer(Role::SECOND_BASE).is_none()
    }
}

/// The textures of a face, with the methods of a `Vec`. The usual two need no allocation.
pub type Layers = SmallVec<[Layer; 2]>;

/// One texture of a face.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    /// The id of a texture node in the same model; see [`PlacedMesh::texture`](super::PlacedMesh::texture).
    pub texture: u32,
    /// What the texture is for.
    pub role: Role,
    /// The word in chunk 0x303E, whose meaning is unknown.
    pub unknown: Option<u32>,
    /// For each corner of the face, an index into [`Mesh::uvs`].
    pub uvs: Corners<u32>,
    pub(super) layout: Layout,
}

impl Layer {
    /// A layer.
    pub fn new(role: Role, texture: u32, uvs: impl Into<Corners<u32>>) -> Self {
        Self {
            texture,
            role,
            unknown: Some(0),
            uvs: uvs.into(),
            layout: Layout::default(),
        }
    }
}

/// What a [`Layer`] is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Role(pub FourCc);

impl Role {
    /// `BAS1`: the colour, and the surface that cars feel.
    pub const BASE: Self = Self(FourCc(*b"BAS1"));
    /// `BAS2`: the colour where the mask is black.
    pub const SECOND_BASE: Self = Self(FourCc(*b"BAS2"));
    /// `ALP1`: blends the two base textures, or is the opacity of a single one.
    pub const MASK: Self = Self(FourCc(*b"ALP1"));
    /// `LM_1`: multiplies the colour.
    pub const LIGHTMAP: Self = Self(FourCc(*b"LM_1"));
}

/// The bones that move one position of a skinned mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Influences {
    /// Ids of meshes in the same model.
    pub bones: Vec<u32>,
    /// The share of each bone, in percent.
    pub weights: Vec<f32>,
    pub(super) layout: Layout,
}

impl Influences {
    /// Influences from `(bone id, percent)` pairs.
    pub fn new(shares: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let (bones, weights) = shares.into_iter().unzip();
        Self {
            bones,
            weights,
            layout: Layout::default(),
        }
    }
}

/// One triangle of a face, with finite corners that run counter-clockwise from the front.
#[derive(Clone, Copy, Debug)]
pub struct Triangle<'a> {
    /// The face that it is part of.
    pub face: &'a Face,
    /// The face's place in [`Mesh::faces`].
    pub face_index: usize,
    /// The corners: in the node's space from a [`Mesh`], in world space from a
    /// [`PlacedMesh`](super::PlacedMesh).
    pub positions: [Vec3; 3],
    mesh: &'a Mesh,
    corners: [usize; 3],
    world: Option<&'a Matrix>,
}

/// It does not stop at the first failure, since nine tests without a branch are quicker.
#[inline(always)]
fn are_finite(positions: &[Vec3; 3]) -> bool {
    let values = positions.as_flattened().iter();
    values.fold(true, |all, value| all & value.is_finite())
}

impl<'a> Triangle<'a> {
    /// Moves the triangle into world space, keeping its front if `world` mirrors.
    #[inline(always)]
    pub(super) fn placed(mut self, world: &'a Matrix) -> Option<Self> {
        let [a, b, c] = self.positions;
        self.positions = [world.point(a), world.point(b), world.point(c)];
        if world.determinant() < 0.0 {
            self.positions.swap(1, 2);
            self.corners.swap(1, 2);
        }
        self.world = Some(world);
        are_finite(&self.positions).then_some(self)
    }

    /// The corners' indices into [`Mesh::positions`] and [`Mesh::skin`].
    pub fn indices(&self) -> [u32; 3] {
        self.corners.map(|corner| self.face.corners[corner])
    }

    /// The colour of each corner, which is white where the mesh has none.
    pub fn colours(&self) -> [Rgba; 3] {
        self.indices().map(|index| {
            let stored = self.mesh.colours.get(index as usize).unwrap_or(&u32::MAX);
            stored.rotate_left(8).to_be_bytes()
        })
    }

    /// The unit normal that follows from the positions; zero if the triangle has no area.
    pub fn flat_normal(&self) -> Vec3 {
        triangle_normal(self.positions)
    }

    /// The unit shading normal at each corner, in the space of `positions`: the corner's, else
    /// the face's, else [`Self::flat_normal`].
    pub fn normals(&self) -> [Vec3; 3] {
        self.corners.map(|corner| {
            let stored = self.face.normals.get(corner).copied().or(self.face.normal);
            stored
                .map(|normal| {
                    self.world
                        .map_or_else(|| normalise(normal), |m| m.normal(normal))
                })
                .filter(|&normal| normal != [0.0; 3])
                .unwrap_or_else(|| self.flat_normal())
        })
    }

    /// The texture coordinates of the layer with that role; `None` if there is no such layer.
    /// A coordinate that is missing or not finite reads as `[0, 0]`.
    pub fn uvs(&self, role: Role) -> Option<[Uv; 3]> {
        let layer = self.face.layer(role)?;
        Some(self.corners.map(|corner| {
            let uv = layer
                .uvs
                .get(corner)
                .and_then(|&index| self.mesh.uvs.get(index as usize));
            uv.copied()
                .filter(|[u, v]| u.is_finite() && v.is_finite())
                .unwrap_or_default()
        }))
    }
}
