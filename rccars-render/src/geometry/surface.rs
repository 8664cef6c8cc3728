//! Meshes and batches: the track, models, spots, marks, foam and the overlay.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use nalgebra::Matrix4;
use rccars_fx::draw::{Blend, Draw, Material, Mesh, Pass, Preload, Purpose, Shading, View};

use super::fog_code;
use crate::assets::{BoundMaterial, TextureSlots};
use crate::error::Result;
use crate::material::{MaterialInputs, Role, Usage};
use crate::plan::{
    BufferOffset, DrawRange, Planner, PushConstants, ViewOffsets, affine_rows, within,
};
use crate::shaders::{MeshFragment, Shader};

/// A decal's reversed depth is multiplied by this. The pipeline's bias goes by slope, and so does
/// nothing where the decal faces the eye.
const DECAL_DEPTH_SCALE: f32 = 1.0002;

/// Mirrors `Draw` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SurfaceConstants {
    to_world: [[f32; 4]; 3],
    tint: [f32; 4],
    uv_offset: [f32; 2],
    ambient: f32,
    direct: f32,
    reflection: f32,
    dirt: f32,
    first_bone: u32,
    last_bone: u32,
    fog: u32,
    mask_is_alpha: u32,
    depth_scale: f32,
    alpha_cutoff: f32,
    /// Scale, strength and mip bias.
    detail: [f32; 3],
    /// 0 for light at the vertices, or else 1 for a blended surface and 2 for an opaque one.
    lit: u32,
}

impl Planner<'_> {
    pub(super) fn preload_materials(&mut self, preloads: &[Preload]) -> Result<()> {
        let slots = preloads
            .iter()
            .flat_map(|preload| MaterialInputs::of(&preload.material).1);
        self.assets.preload(slots.flatten())?;
        for preload in preloads {
            let bound = self.assets.material(self.bindings, &preload.material)?;
            self.preload_pipelines(&bound.inputs, preload)?;
        }
        Ok(())
    }

    /// Builds the pipelines of every use that a material may be put to.
    fn preload_pipelines(&mut self, inputs: &MaterialInputs, preload: &Preload) -> Result<()> {
        let material = &preload.material;
        let is_mirrored = self.frame.is_mirrored;
        let key = |role, fades| {
            inputs.pipeline_key(
                material,
                Usage {
                    role,
                    is_posed: preload.is_posed,
                    is_mirrored,
                    fades,
                },
            )
        };
        let Some((atlas, _)) = &self.targets.shadows else {
            return self.pipeline(key(Role::Original, false)).map(drop);
        };
        self.pipeline(key(Role::Enhanced(self.shadow_features()), false))?;
        if matches!(material.shading, Shading::Model { .. }) {
            self.pipeline(key(
                Role::Enhanced(self.shadow_features()),
                preload.is_posed,
            ))?;
            self.pipelines
                .get(key(Role::Caster, false), self.bindings, atlas)?;
        } else if may_be_water(material) {
            self.pipeline(key(Role::Water(self.screen_features()), false))?;
        }
        Ok(())
    }

    /// `None` if there is nothing to draw.
    pub(super) fn mesh_range(
        &mut self,
        mesh: &Arc<Mesh>,
        indices: &Range<u32>,
    ) -> Result<Option<DrawRange>> {
        let elements = within(indices, mesh.all().len());
        if elements.is_empty() {
            return Ok(None);
        }
        Ok(self.assets.mesh(mesh)?.map(|copy| DrawRange {
            vertices: BufferOffset::StartOf(copy.buffer.raw()),
            indices: Some(BufferOffset::StartOf(copy.buffer.raw())),
            elements: copy.first_index + elements.start..copy.first_index + elements.end,
            instances: 0..1,
        }))
    }

    pub(super) fn surface(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        draw: &Draw,
        material: &Material,
        bound: BoundMaterial,
        range: DrawRange,
    ) -> Result<()> {
        let BoundMaterial {
            inputs,
            mut textures,
        } = bound;
        let pose = draw.bones.map_or(0..0, |bones| {
            bones.first..bones.first.saturating_add(bones.count)
        });
        let pose = within(&pose, view.bones().len());
        // The shader sees the whole stream as one array of matrices.
        let bones_before = (offsets.bones / size_of::<Matrix4<f32>>()) as u32;
        let role = self.role(view, offsets, draw, material);
        let is_turned_over = draw.transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
        let usage = Usage {
            role,
            is_posed: !pose.is_empty(),
            is_mirrored: is_turned_over != view.camera.is_mirrored,
            fades: draw.tint[3] < 1.0,
        };
        let key = inputs.pipeline_key(material, usage);
        let mut constants = SurfaceConstants {
            to_world: affine_rows(&draw.transform),
            tint: draw.tint,
            uv_offset: draw.uv_offset,
            ambient: draw.light.ambient,
            direct: draw.light.direct,
            reflection: draw.reflection,
            dirt: draw.dirt,
            first_bone: bones_before + pose.start,
            last_bone: bones_before + pose.end.saturating_sub(1),
            fog: fog_code(material.fog),
            mask_is_alpha: inputs.mask_is_alpha.into(),
            depth_scale: if material.decal && view.purpose() == Purpose::Main {
                DECAL_DEPTH_SCALE
            } else {
                1.0
            },
            alpha_cutoff: material.alpha_cutoff,
            detail: inputs.detail,
            lit: lighting_code(key.shader, material.blend),
        };
        if role == Role::Caster && material.alpha_cutoff <= 0.0 {
            // An opaque caster needs only its position. Clearing all else lets the materials of a model
            // merge into one call.
            let SurfaceConstants {
                to_world,
                first_bone,
                last_bone,
                ..
            } = constants;
            constants = SurfaceConstants {
                to_world,
                first_bone,
                last_bone,
                ..Zeroable::zeroed()
            };
            textures = self.texture_set(&TextureSlots::default())?;
        }
        self.add_draw_call(key, textures, &PushConstants::of(constants), range)
    }

    fn role(&self, view: &View, offsets: &ViewOffsets, draw: &Draw, material: &Material) -> Role {
        if view.purpose() == Purpose::Shadow {
            Role::Caster
        } else if !offsets.is_enhanced {
            Role::Original
        } else if draw.pass == Pass::Water && may_be_water(material) {
            Role::Water(self.screen_features())
        } else {
            Role::Enhanced(self.shadow_features())
        }
    }
}

pub(super) fn batch_range(view: &View, offsets: &ViewOffsets, indices: &Range<u32>) -> DrawRange {
    DrawRange {
        vertices: BufferOffset::Stream(offsets.vertices),
        indices: Some(BufferOffset::Stream(offsets.indices)),
        elements: within(indices, view.indices().len()),
        instances: 0..1,
    }
}

/// The value of [`SurfaceConstants::lit`].
fn lighting_code(shader: Shader, blend: Blend) -> u32 {
    if !matches!(
        shader,
        Shader::Mesh {
            fragment: MeshFragment::Lit(_),
            ..
        }
    ) {
        0
    } else if blend == Blend::Opaque {
        2
    } else {
        1
    }
}

fn may_be_water(material: &Material) -> bool {
    matches!(material.shading, Shading::Plain) && material.blend == Blend::Alpha
}
