//! Meshes and batches: the track, models, spots, marks, foam and the overlay.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::CullModeFlags;
use bytemuck::{Pod, Zeroable};
use nalgebra::Matrix4;
use rccars_fx::draw::{Draw, Material, Mesh, Preload, Shading, View};

use super::plan::{Constants, Place, Shape, within};
use super::view::{ViewOffsets, affine_rows};
use super::{Planner, fog_code};
use crate::assets::{Slot, Slots};
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::shaders::{Shader, features};

/// A decal is tested this much nearer, which decides where it faces the eye and so has no slope.
const DECAL_DEPTH_SCALE: f32 = 1.0002;

/// Mirrors `Draw` in the surface shader.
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
}

/// A material in the shader's terms. The shader's head says what goes in which slot.
#[derive(Default)]
struct Look<'a> {
    features: u8,
    slots: Slots<'a>,
    mask_is_alpha: bool,
    detail: [f32; 3],
}

impl<'a> Look<'a> {
    fn of(material: &'a Material) -> Self {
        let mut look = Self::default();
        look.slots[0] = Slot::layer(&material.base);
        match &material.shading {
            Shading::Masked(mask) => {
                look.features = features::MASKED;
                (look.slots[2], look.mask_is_alpha) = (Slot::layer(mask), mask.texture.has_alpha());
            }
            Shading::Mark => look.features = features::MARK,
            Shading::Outlined => look.features = features::OUTLINED,
            Shading::Track {
                lightmap,
                blend,
                detail,
                ..
            } => {
                if let Some(blend) = blend {
                    look.features |= features::GROUND_BLEND;
                    (look.slots[1], look.slots[2]) =
                        (Slot::layer(&blend.second), Slot::layer(&blend.mask));
                    look.mask_is_alpha = blend.mask.texture.has_alpha();
                }
                if let Some(lightmap) = lightmap {
                    look.features |= features::LIGHTMAP;
                    look.slots[3] = Slot::layer(lightmap);
                }
                if let Some(detail) = detail {
                    look.features |= features::DETAIL;
                    look.slots[4] = Slot::repeating(&detail.texture);
                    look.detail = [detail.scale, detail.strength, detail.mip_bias];
                }
            }
            Shading::Model {
                dirt, environment, ..
            } => {
                if let Some([light, heavy]) = dirt {
                    look.features |= features::DIRT;
                    (look.slots[1], look.slots[2]) =
                        (Slot::repeating(light), Slot::repeating(heavy));
                }
                if let Some(environment) = environment {
                    look.features |= features::ENVIRONMENT;
                    look.slots[3] = Slot::flat(environment);
                }
            }
            _ => {}
        }
        look
    }

    fn pipeline_key(&self, material: &Material, skinned: bool, mirrored: bool) -> PipelineKey {
        PipelineKey {
            shader: Shader::Surface {
                features: self.features,
                skinned,
                cutoff: material.alpha_cutoff > 0.0,
            },
            blend: material.blend,
            cull: match (material.two_sided, mirrored) {
                (true, _) => CullModeFlags::NONE,
                (false, false) => CullModeFlags::BACK,
                (false, true) => CullModeFlags::FRONT,
            },
            decal: material.decal,
        }
    }
}

impl Planner<'_> {
    pub(super) fn preload_materials(&mut self, preloads: &[Preload]) -> Result<()> {
        let looks: Vec<_> = preloads
            .iter()
            .map(|preload| Look::of(&preload.material))
            .collect();
        let slots = looks.iter().flat_map(|look| look.slots).flatten();
        self.assets.preload(slots)?;
        for (look, preload) in looks.iter().zip(preloads) {
            self.assets.texture_set(self.bindings, &look.slots)?;
            self.pipeline(look.pipeline_key(&preload.material, preload.is_posed, false))?;
        }
        Ok(())
    }

    pub(super) fn mesh(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        draw: &Draw,
        mesh: &Arc<Mesh>,
        indices: &Range<u32>,
        material: &Material,
    ) -> Result<()> {
        let elements = within(indices, mesh.all().len());
        if elements.is_empty() {
            return Ok(());
        }
        let Some(copy) = self.assets.mesh(mesh)? else {
            return Ok(());
        };
        let buffer = copy.buffer.raw();
        let shape = Shape {
            vertices: Place::Buffer(buffer, 0),
            indices: Some(Place::Buffer(buffer, copy.first_index)),
            elements,
            instances: 0..1,
        };
        self.surface(view, offsets, draw, material, shape)
    }

    pub(super) fn batch(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        draw: &Draw,
        indices: &Range<u32>,
        material: &Material,
    ) -> Result<()> {
        let shape = Shape {
            vertices: Place::Stream(offsets.vertices),
            indices: Some(Place::Stream(offsets.indices)),
            elements: within(indices, view.indices().len()),
            instances: 0..1,
        };
        self.surface(view, offsets, draw, material, shape)
    }

    fn surface(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        draw: &Draw,
        material: &Material,
        shape: Shape,
    ) -> Result<()> {
        let look = Look::of(material);
        let pose = draw.bones.map_or(0..0, |bones| {
            bones.first..bones.first.saturating_add(bones.count)
        });
        let pose = within(&pose, view.bones().len());
        // The shader sees the whole stream as one array of matrices.
        let bones_before = (offsets.bones / size_of::<Matrix4<f32>>()) as u32;
        let mirrored = draw.transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
        let constants = SurfaceConstants {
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
            mask_is_alpha: look.mask_is_alpha.into(),
            depth_scale: if material.decal {
                DECAL_DEPTH_SCALE
            } else {
                1.0
            },
            alpha_cutoff: material.alpha_cutoff,
            detail: look.detail,
        };
        let key = look.pipeline_key(material, !pose.is_empty(), mirrored);
        self.call(key, &look.slots, Constants::of(constants), shape)
    }
}
