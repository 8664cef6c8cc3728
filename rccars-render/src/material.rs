//! Derives a draw's textures and pipeline from its material.

use ash::vk::CullModeFlags;
use rccars_fx::draw::{Blend, Material, Shading};

use crate::assets::{TextureSlot, TextureSlots};
use crate::pipelines::PipelineKey;
use crate::shaders::features::{self, Features};
use crate::shaders::{MeshFragment, Shader};

/// What a material is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Original,
    /// In the enhanced style, with these shader features besides the material's own.
    Enhanced(Features),
    /// A stream or pool in the enhanced style.
    Water(Features),
    Caster,
}

/// What a draw's pipeline depends on, apart from its material.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) role: Role,
    pub(crate) is_posed: bool,
    /// Whether its winding is reversed on the screen.
    pub(crate) is_mirrored: bool,
    /// Whether its tint is see-through.
    pub(crate) fades: bool,
}

/// What the shaders need to know of a material, besides its textures.
#[derive(Clone, Copy, Default)]
pub(crate) struct MaterialInputs {
    features: Features,
    /// Whether the mask is read by its alpha, and not by its red channel.
    pub(crate) mask_is_alpha: bool,
    /// The detail texture's scale, strength and mip bias.
    pub(crate) detail: [f32; 3],
}

impl MaterialInputs {
    /// A material's inputs and its textures. `material.wgsl` says what goes in which slot.
    pub(crate) fn of(material: &Material) -> (Self, TextureSlots<'_>) {
        let mut inputs = Self::default();
        let mut slots = TextureSlots::default();
        slots[0] = TextureSlot::layer(&material.base);
        match &material.shading {
            Shading::Masked(mask) => {
                inputs.features = features::MASKED;
                slots[2] = TextureSlot::layer(mask);
                inputs.mask_is_alpha = mask.texture.has_alpha();
            }
            Shading::Mark => inputs.features = features::MARK,
            Shading::Outlined => inputs.features = features::OUTLINED,
            Shading::Track {
                lightmap,
                blend,
                detail,
                ..
            } => {
                if let Some(blend) = blend {
                    inputs.features |= features::GROUND_BLEND;
                    slots[1] = TextureSlot::layer(&blend.second);
                    slots[2] = TextureSlot::layer(&blend.mask);
                    inputs.mask_is_alpha = blend.mask.texture.has_alpha();
                }
                if let Some(lightmap) = lightmap {
                    inputs.features |= features::LIGHTMAP;
                    slots[3] = TextureSlot::layer(lightmap);
                }
                if let Some(detail) = detail {
                    inputs.features |= features::DETAIL;
                    slots[4] = TextureSlot::repeating(&detail.texture);
                    inputs.detail = [detail.scale, detail.strength, detail.mip_bias];
                }
            }
            Shading::Model {
                dirt, environment, ..
            } => {
                inputs.features = features::MODEL;
                if let Some([light, heavy]) = dirt {
                    inputs.features |= features::DIRT;
                    slots[1] = TextureSlot::repeating(light);
                    slots[2] = TextureSlot::repeating(heavy);
                }
                if let Some(environment) = environment {
                    inputs.features |= features::ENVIRONMENT;
                    slots[3] = TextureSlot::flat(environment);
                }
            }
            Shading::Plain => {}
        }
        (inputs, slots)
    }

    pub(crate) fn pipeline_key(&self, material: &Material, usage: Usage) -> PipelineKey {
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
            cull: if material.two_sided {
                CullModeFlags::NONE
            } else if usage.is_mirrored {
                CullModeFlags::FRONT
            } else {
                CullModeFlags::BACK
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
