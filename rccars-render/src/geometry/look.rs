//! From a material to its textures and its pipeline.

use ash::vk::CullModeFlags;
use rccars_fx::draw::{Blend, Material, Shading};

use crate::assets::{Slot, Slots};
use crate::pipelines::PipelineKey;
use crate::shaders::features::{self, Features};
use crate::shaders::{MeshFragment, Shader};

/// What a material is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Original,
    /// With these features beside the material's.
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
pub(super) struct Look<'a> {
    features: Features,
    pub(super) slots: Slots<'a>,
    pub(super) mask_is_alpha: bool,
    pub(super) detail: [f32; 3],
}

impl<'a> Look<'a> {
    pub(super) fn of(material: &'a Material) -> Self {
        let mut look = Self::default();
        look.slots[0] = Slot::layer(&material.base);
        match &material.shading {
            Shading::Masked(mask) => {
                look.features = features::MASKED;
                look.slots[2] = Slot::layer(mask);
                look.mask_is_alpha = mask.texture.has_alpha();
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
                    look.slots[1] = Slot::layer(&blend.second);
                    look.slots[2] = Slot::layer(&blend.mask);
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
                look.features = features::MODEL;
                if let Some([light, heavy]) = dirt {
                    look.features |= features::DIRT;
                    look.slots[1] = Slot::repeating(light);
                    look.slots[2] = Slot::repeating(heavy);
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
