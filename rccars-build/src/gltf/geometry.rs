//! Meshes and their skins.

use std::collections::{BTreeMap, HashMap};

use gltf::json::buffer::Target;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Node};
use rccars_formats::scene::{Matrix, Mesh, Role, Skin, Triangle, Uv, Vec3};

use super::document::Document;
use crate::Color;

/// How many bones may move one vertex.
const INFLUENCES: usize = 4;
/// The normal of a triangle that has none, since glTF wants unit vectors.
const UP: Vec3 = [0.0, 1.0, 0.0];
const WHITE: [f32; 3] = [1.0; 3];

/// A mesh with a primitive for each of `batches`, unless there are none.
pub(super) fn mesh_of(
    document: &mut Document,
    name: &str,
    batches: BTreeMap<Index<Material>, Batch>,
    rig: Option<&Rig>,
) -> Option<Index<gltf::json::Mesh>> {
    let primitives = batches
        .into_iter()
        .map(|(material, batch)| batch.finish(document, material, rig));
    let mesh = gltf::json::Mesh {
        name: Some(name.to_owned()),
        primitives: primitives.collect(),
        weights: None,
        extensions: None,
        extras: Default::default(),
    };
    (!mesh.primitives.is_empty()).then(|| document.root.push(mesh))
}

/// The triangles of one material. glTF has one index for all attributes of a corner, so equal
/// corners are merged.
#[derive(Default)]
pub(super) struct Batch {
    indices: Vec<[u32; 1]>,
    /// The index of each distinct corner, by the index of its position in the source mesh and the
    /// bits of its attributes.
    known: HashMap<(u32, [u32; 13]), u32>,
    sources: Vec<usize>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<[f32; 3]>,
    base_uvs: Vec<Uv>,
    lightmap_uvs: Vec<Uv>,
}

impl Batch {
    pub(super) fn add(&mut self, triangle: &Triangle<'_>, normals: [Vec3; 3], tint: Color) {
        let [base, lightmap] =
            [Role::BASE, Role::LIGHTMAP].map(|role| triangle.uvs(role).unwrap_or_default());
        let normals = normals.map(|normal| if normal == [0.0; 3] { UP } else { normal });
        let color = tint.to_linear();
        for (corner, source) in triangle.indices().into_iter().enumerate() {
            let vectors = [triangle.positions[corner], normals[corner], color];
            self.add_corner(source, vectors, [base[corner], lightmap[corner]]);
        }
    }

    /// Adds a triangle that is in no scene, without its tints.
    pub(super) fn add_loose(&mut self, triangle: &crate::Triangle) {
        for corner in triangle.corners {
            let vectors = [corner.position.into(), corner.normal.into(), WHITE];
            self.add_corner(0, vectors, [corner.uv, [0.0; 2]]);
        }
    }

    /// `vectors` are the position, the normal and the colour, and `uvs` those of base and lightmap.
    fn add_corner(&mut self, source: u32, vectors: [Vec3; 3], uvs: [Uv; 2]) {
        let mut numbers = vectors.as_flattened().iter().chain(uvs.as_flattened());
        let bits = std::array::from_fn(|_| numbers.next().map_or(0, |number| number.to_bits()));
        let index = self.known.entry((source, bits)).or_insert_with(|| {
            self.sources.push(source as usize);
            self.positions.push(vectors[0]);
            self.normals.push(vectors[1]);
            self.colors.push(vectors[2]);
            self.base_uvs.push(uvs[0]);
            self.lightmap_uvs.push(uvs[1]);
            self.sources.len() as u32 - 1
        });
        self.indices.push([*index]);
    }

    fn finish(
        self,
        document: &mut Document,
        material: Index<Material>,
        rig: Option<&Rig>,
    ) -> Primitive {
        let target = Some(Target::ArrayBuffer);
        let declared = &document.root.materials[material.value()];
        let has_lightmap = declared.occlusion_texture.is_some();
        let has_uvs = has_lightmap || declared.pbr_metallic_roughness.base_color_texture.is_some();
        let mut attributes = vec![
            (
                Semantic::Positions,
                document.bounded_accessor(&self.positions, target),
            ),
            (Semantic::Normals, document.accessor(&self.normals, target)),
        ];
        if has_uvs {
            attributes.push((
                Semantic::TexCoords(0),
                document.accessor(&self.base_uvs, target),
            ));
        }
        if has_lightmap {
            attributes.push((
                Semantic::TexCoords(1),
                document.accessor(&self.lightmap_uvs, target),
            ));
        }
        if self.colors.iter().any(|&color| color != WHITE) {
            attributes.push((Semantic::Colors(0), document.accessor(&self.colors, target)));
        }
        if let Some(rig) = rig {
            let (joints, weights): (Vec<_>, Vec<_>) = self
                .sources
                .iter()
                .map(|&source| rig.influences[source])
                .unzip();
            attributes.push((Semantic::Joints(0), document.accessor(&joints, target)));
            attributes.push((Semantic::Weights(0), document.accessor(&weights, target)));
        }
        Primitive {
            attributes: attributes
                .into_iter()
                .map(|(semantic, accessor)| (Valid(semantic), accessor))
                .collect(),
            indices: Some(document.accessor(&self.indices, Some(Target::ElementArrayBuffer))),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }
}

/// A skin as glTF wants it: each bone once, and four weights to a position.
pub(super) struct Rig {
    /// Each bone's number, and the matrix from the mesh's space to its own.
    joints: Vec<(usize, Matrix)>,
    /// By position: places in `joints`, and their weights.
    influences: Vec<([u16; INFLUENCES], [f32; INFLUENCES])>,
}

impl Rig {
    pub(super) fn new(skin: &Skin, mesh: &Mesh) -> Self {
        let mut joints = Vec::new();
        let mut by_bone = HashMap::new();
        let places: Vec<u16> = (skin.joints().iter())
            .map(|joint| {
                let place = *by_bone.entry(joint.bone).or_insert_with(|| {
                    joints.push((
                        joint.bone,
                        if joint.offset.is_finite() {
                            joint.offset
                        } else {
                            Matrix::IDENTITY
                        },
                    ));
                    joints.len() - 1
                });
                u16::try_from(place).unwrap_or(0)
            })
            .collect();
        let influences = (0..mesh.positions.len()).map(|position| {
            let mut bones = [0; INFLUENCES];
            let mut shares = [0.0; INFLUENCES];
            let mut used = 0;
            for weight in skin
                .weights(position)
                .iter()
                .filter(|weight| weight.share > 0.0)
                .take(INFLUENCES)
            {
                let slot = bones[..used]
                    .iter()
                    .position(|&bone| bone == places[weight.joint])
                    .unwrap_or(used);
                bones[slot] = places[weight.joint];
                shares[slot] += weight.share;
                used = used.max(slot + 1);
            }
            let total: f32 = shares.iter().sum();
            (bones, shares.map(|share| share / total))
        });
        Self {
            influences: influences.collect(),
            joints,
        }
    }

    /// `bones` has the node of each bone of the model.
    pub(super) fn add_to(
        &self,
        document: &mut Document,
        bones: &[Index<Node>],
    ) -> Index<gltf::json::Skin> {
        let flat = |(_, offset): &(usize, Matrix)| {
            std::array::from_fn(|index| offset.0.as_flattened()[index])
        };
        let offsets: Vec<[f32; 16]> = self.joints.iter().map(flat).collect();
        let skin = gltf::json::Skin {
            inverse_bind_matrices: Some(document.accessor(&offsets, None)),
            joints: self.joints.iter().map(|&(bone, _)| bones[bone]).collect(),
            name: None,
            skeleton: None,
            extensions: None,
            extras: Default::default(),
        };
        document.root.push(skin)
    }
}
