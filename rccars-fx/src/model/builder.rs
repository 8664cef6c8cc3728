//! Gathers the meshes of a scene's model by material.

use foldhash::HashMap;
use nalgebra::Matrix4;
use rccars_formats::csi::Transparency;
use rccars_formats::scene::{self, PlacedMesh, Role, Scene, Skeleton, Skin, Triangle, Typed};
use rccars_physics::{Bounds, Vec3};

use super::{Joint, Model, Part};
use crate::draw::{Blend, FogMode, Layer, Material, Mesh, Shading, Vertex};
use crate::loader::Loader;
use crate::math::byte;

/// The picture that shiny parts reflect.
pub(crate) const ENVIRONMENT: &str = "cubemap_racer";

/// A texture to show in place of a declared one, if it exists.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextureSwap {
    pub(crate) texture: String,
    /// The light and the heavy dirt that may come to lie over it.
    pub(crate) dirt: Option<[String; 2]>,
}

impl TextureSwap {
    pub(crate) fn new(texture: impl Into<String>) -> Self {
        Self {
            texture: texture.into(),
            dirt: None,
        }
    }
}

/// What a mesh's material takes from outside its texture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct MeshFinish {
    /// The strength of the environment picture, if it has one.
    pub(crate) reflection: Option<f32>,
    /// Whether the texture's alpha only cuts out what is wholly clear.
    pub(crate) is_solid: bool,
}

impl MeshFinish {
    /// The finish of a mesh that is not part of a racing car.
    pub(crate) fn of(mesh: &PlacedMesh<'_>) -> Self {
        Self {
            reflection: is_shiny(mesh).then_some(1.0),
            is_solid: false,
        }
    }
}

/// Whether a mesh reflects the [`ENVIRONMENT`], by its flags or by a tag in its name.
pub(crate) fn is_shiny(mesh: &PlacedMesh<'_>) -> bool {
    let is_flagged = mesh.node.material_flags() & scene::Mesh::ENVIRONMENT_MAP != 0;
    is_flagged || mesh.name().contains("GRE1") || mesh.name().contains("GRE2")
}

/// Whether a mesh of a model shows: it is neither a collision shape nor a simplified copy.
pub(crate) fn is_drawn(mesh: &PlacedMesh<'_>) -> bool {
    !mesh.node.has_flag(scene::Mesh::COLLISION_ONLY)
        && !matches!(mesh.level_of_detail(), Some(1 | 2))
}

/// The index of a mesh, followed by those of its parent, its parent's parent and so on.
pub(crate) fn ancestry<'m>(
    meshes: &'m [PlacedMesh<'_>],
    index: usize,
) -> impl Iterator<Item = usize> + 'm {
    std::iter::successors(Some(index), |&mesh| meshes[mesh].parent)
}

/// Whether `name` starts with `prefix`, in any letter case.
pub(crate) fn starts_with(name: &str, prefix: &str) -> bool {
    name.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The triangles of one material.
struct Group<'a> {
    texture: Typed<'a, scene::Texture>,
    finish: MeshFinish,
    indices: Vec<u32>,
}

pub(crate) struct ModelBuilder<'a> {
    scene: &'a Scene,
    vertices: Vec<Vertex>,
    groups: Vec<Group<'a>>,
    joints: Vec<Joint>,
    bounds: Bounds,
}

impl<'a> ModelBuilder<'a> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            vertices: Vec::new(),
            groups: Vec::new(),
            joints: Vec::new(),
            bounds: Bounds::EMPTY,
        }
    }

    /// Adds a mesh where it stands in the model. Its `bone` moves it from there.
    pub(crate) fn add_rigid(&mut self, mesh: &PlacedMesh<'a>, bone: usize, finish: MeshFinish) {
        for triangle in mesh
            .triangles()
            .filter(|triangle| mesh.is_textured(triangle.face))
        {
            self.bounds = self
                .bounds
                .union(Bounds::of(triangle.positions.map(Vec3::from)));
        }
        self.add(mesh, mesh.triangles(), false, finish, |_, vertex| {
            vertex.bones[0] = bone as u16
        });
    }

    /// Adds the mesh at `index`, skinned or not, with [joints](Model::joints) for its bones.
    pub(crate) fn add_posable(
        &mut self,
        model: &scene::Model<'a>,
        skeleton: &Skeleton,
        index: usize,
        finish: MeshFinish,
    ) {
        let mesh = &model.meshes[index];
        if mesh.mesh.faces.is_empty() {
            return;
        }
        let first_bone = self.joints.len();
        if let Some(skin) = skeleton.skin(index, mesh.mesh) {
            let saved_pose: Vec<_> = model.meshes.iter().map(|mesh| mesh.world).collect();
            let posed = skin
                .deform(&mesh.mesh.positions, &saved_pose)
                .into_iter()
                .map(Vec3::from);
            self.bounds = self
                .bounds
                .union(Bounds::of(posed.filter(|point| point.norm().is_finite())));
            self.joints.extend(skin.joints().iter().map(|joint| Joint {
                node: joint.bone,
                offset: Matrix4::from(joint.offset.0),
            }));
            let is_mirrored = mesh.world.determinant() < 0.0;
            self.add(
                mesh,
                mesh.mesh.triangles(),
                is_mirrored,
                finish,
                |position, vertex| bind(vertex, &skin, position, first_bone),
            );
        } else if let Some(to_node) = mesh.world.inverse() {
            self.joints.push(Joint {
                node: index,
                offset: Matrix4::from(to_node.0),
            });
            self.add_rigid(mesh, first_bone, finish);
        }
    }

    fn add<'t>(
        &mut self,
        mesh: &PlacedMesh<'a>,
        triangles: impl Iterator<Item = Triangle<'t>>,
        is_mirrored: bool,
        finish: MeshFinish,
        bind: impl Fn(usize, &mut Vertex),
    ) {
        let mut shared = HashMap::default();
        for triangle in triangles {
            let texture = mesh.layer_texture(triangle.face, Role::BASE);
            let Some((texture, uvs)) = texture.zip(triangle.uvs(Role::BASE)) else {
                continue;
            };
            let group = self.group(texture, finish);
            let positions = triangle.indices();
            let normals = triangle.normals();
            for corner in if is_mirrored { [0, 2, 1] } else { [0, 1, 2] } {
                let key = (
                    positions[corner],
                    uvs[corner].map(f32::to_bits),
                    normals[corner].map(f32::to_bits),
                );
                let index = *shared.entry(key).or_insert_with(|| {
                    let mut vertex = Vertex {
                        normal: normals[corner],
                        colour: triangle.colours()[corner],
                        ..Vertex::new(triangle.positions[corner], uvs[corner])
                    };
                    bind(positions[corner] as usize, &mut vertex);
                    self.vertices.push(vertex);
                    self.vertices.len() as u32 - 1
                });
                self.groups[group].indices.push(index);
            }
        }
    }

    fn group(&mut self, texture: Typed<'a, scene::Texture>, finish: MeshFinish) -> usize {
        let known = self.groups.iter().position(|group| {
            std::ptr::eq(group.texture.node, texture.node) && group.finish == finish
        });
        known.unwrap_or_else(|| {
            self.groups.push(Group {
                texture,
                finish,
                indices: Vec::new(),
            });
            self.groups.len() - 1
        })
    }

    /// `swap` gets the name of each declared texture.
    pub(crate) fn build(
        self,
        name: &str,
        swap: impl Fn(&str) -> Option<TextureSwap>,
        loader: &mut Loader<'_>,
    ) -> Model {
        let mut indices = Vec::new();
        let mut parts = Vec::new();
        for group in &self.groups {
            let first = indices.len() as u32;
            indices.extend(&group.indices);
            let swap = swap(group.texture.name());
            parts.push(Part {
                indices: first..indices.len() as u32,
                material: material(self.scene, group, swap.as_ref(), loader).shared(),
                reflection: group.finish.reflection.unwrap_or(0.0),
            });
        }
        let bounds = if self.bounds.is_empty() {
            Bounds::around(Vec3::zeros(), 0.0)
        } else {
            self.bounds
        };
        Model {
            mesh: Mesh::owned_by(
                loader.textures.uploads.as_mut(),
                name,
                self.vertices,
                indices,
            ),
            parts,
            joints: self.joints,
            bounds,
        }
    }
}

/// Binds a vertex to the bones that have the most weight in it.
fn bind(vertex: &mut Vertex, skin: &Skin, position: usize, first_bone: usize) {
    let weights = skin.weights(position);
    let kept = &weights[..weights.len().min(vertex.bones.len())];
    let total: f32 = kept.iter().map(|weight| weight.share).sum();
    // Rounding the running sum, and not each share, makes the weights add up to exactly 255.
    let mut sum = 0.0;
    let mut given = 0;
    for (slot, weight) in kept.iter().enumerate() {
        sum += weight.share;
        let due = byte(sum / total).max(given);
        vertex.bones[slot] = (first_bone + weight.joint) as u16;
        vertex.weights[slot] = due - given;
        given = due;
    }
}

fn material(
    scene: &Scene,
    group: &Group<'_>,
    swap: Option<&TextureSwap>,
    loader: &mut Loader<'_>,
) -> Material {
    let (base, transparency) = loader.surface(
        scene,
        Some(group.texture),
        swap.map(|swap| swap.texture.as_str()),
    );
    let dirt = swap
        .and_then(|swap| swap.dirt.as_ref())
        .and_then(|[light, heavy]| Some([loader.picture(light)?, loader.picture(heavy)?]));
    let environment = group
        .finish
        .reflection
        .and_then(|_| loader.picture(ENVIRONMENT));

    let mut material = plain_material(base, transparency, group.finish);
    if group.finish.reflection.is_some() {
        material.fog = FogMode::Off;
    }
    material.shading = Shading::Model { dirt, environment };
    material
}

fn plain_material(base: Layer, transparency: Transparency, finish: MeshFinish) -> Material {
    let has_alpha = base.texture.has_alpha();
    let mut material = Material::new(base);
    if finish.is_solid {
        // A cutoff costs the early depth test, so only textures that may need one get it.
        material.alpha_cutoff = if has_alpha { Material::CUT_CLEAR } else { 0.0 };
    } else if transparency == Transparency::Translucent {
        material.blend = Blend::Alpha;
        material.alpha_cutoff = Material::CUT_CLEAR;
        material.two_sided = true;
    } else if transparency == Transparency::CutOut {
        material.alpha_cutoff = Material::CUT_HALF;
        material.two_sided = true;
    }

    material
}
