//! Derives a draw's textures and pipeline from its material.

use ash::vk::CullModeFlags;
use rccars_fx::draw::{Blend, Material, Shading};

use crate::assets::{TextureSlot, TextureSlots};
use crate::pipelines::PipelineKey;
use crate::shaders::features::{self, Features};
use crate::shaders::{MeshFragment, Shader};

/// What a material is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Original,
    /// In the enhanced style, with these shader features besides the material's own.
    Enhanced(Features),
    /// A stream or pool in the enhanced style.
    Water(Features),
    Caster,
}

/// What a draw's pipeline depends on, apart from its material.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub(super) role: Role,
    pub(super) is_posed: bool,
    /// Whether its winding is reversed on the screen.
    pub(super) is_mirrored: bool,
    /// Whether its tint is see-through.
    pub(super) fades: bool,
}

/// A material in the shader's terms. `material.wgsl` says what goes in which slot.
#[derive(Default)]
pub(super) struct MaterialBindings<'a> {
    features: Features,
    pub(super) slots: TextureSlots<'a>,
    pub(super) mask_is_alpha: bool,
    pub(super) detail: [f32; 3],
}

impl<'a> MaterialBindings<'a> {
    pub(super) fn of(material: &'a Material) -> Self {
        let mut material_bindings = Self::default();
        material_bindings.slots[0] = TextureSlot::layer(&material.base);
        match &material.shading {
            Shading::Masked(mask) => {
                material_bindings.features = features::MASKED;
                material_bindings.slots[2] = TextureSlot::layer(mask);
                material_bindings.mask_is_alpha = mask.texture.has_alpha();
            }
            Shading::Mark => material_bindings.features = features::MARK,
            Shading::Outlined => material_bindings.features = features::OUTLINED,
            Shading::Track {
                lightmap,
                blend,
                detail,
                ..
            } => {
                if let Some(blend) = blend {
                    material_bindings.features |= features::GROUND_BLEND;
                    material_bindings.slots[1] = TextureSlot::layer(&blend.second);
                    material_bindings.slots[2] = TextureSlot::layer(&blend.mask);
                    material_bindings.mask_is_alpha = blend.mask.texture.has_alpha();
                }
                if let Some(lightmap) = lightmap {
                    material_bindings.features |= features::LIGHTMAP;
                    material_bindings.slots[3] = TextureSlot::layer(lightmap);
                }
                if let Some(detail) = detail {
                    material_bindings.features |= features::DETAIL;
                    material_bindings.slots[4] = TextureSlot::repeating(&detail.texture);
                    material_bindings.detail = [detail.scale, detail.strength, detail.mip_bias];
                }
            }
            Shading::Model {
                dirt, environment, ..
            } => {
                material_bindings.features = features::MODEL;
                if let Some([light, heavy]) = dirt {
                    material_bindings.features |= features::DIRT;
                    material_bindings.slots[1] = TextureSlot::repeating(light);
                    material_bindings.slots[2] = TextureSlot::repeating(heavy);
                }
                if let Some(environment) = environment {
                    material_bindings.features |= features::ENVIRONMENT;
                    material_bindings.slots[3] = TextureSlot::flat(environment);
                }
            }
            _ => {}
        }
        material_bindings
    }

    pub(super) fn pipeline_key(&self, material: &Material, usage: Usage) -> PipelineKey {
        let takes_light = matches!(
            material.shading,
            Shading::Track { .. } | Shading::Model { .. }
        ) && matches!(material.blend, Blend::Opaque | Blend::Alpha);
        let cuts = material.alpha_cutoff > 0.0;
        let shader = |fragment, cutoff| Shader::Mesh {
            fragment,
            skinned: usage.is_posed,
            cutoff,
        };
        let key = |shader, blend| PipelineKey {
            shader,
            blend,
            cull: match (material.two_sided, usage.is_mirrored) {
                (true, _) => CullModeFlags::NONE,
                (false, false) => CullModeFlags::BACK,
                (false, true) => CullModeFlags::FRONT,
            },
            decal: material.decal,
        };
        match usage.role {
            Role::Caster => {
                PipelineKey::two_sided(shader(MeshFragment::Caster, cuts), Blend::Opaque)
            }
            Role::Water(features) => key(
                shader(MeshFragment::Water(features), false),
                Blend::Premultiplied,
            ),
            Role::Enhanced(features) if takes_light => {
                let dithers = usage.fades && material.blend == Blend::Opaque;
                key(
                    shader(MeshFragment::Lit(self.features | features), cuts || dithers),
                    material.blend,
                )
            }
            Role::Original | Role::Enhanced(_) => key(
                shader(MeshFragment::Original(self.features), cuts),
                material.blend,
            ),
        }
    }
}
