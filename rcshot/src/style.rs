//! The style of the picture and its effects, as the command line names them.

use clap::ValueEnum;
use rccars_fx::ViewOptions;
use rccars_fx::draw::{Effects, Preset, Style};

use crate::args::Graphics;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum StyleName {
    Original,
    Enhanced,
}

/// In the order of [`Preset::ALL`].
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum PresetName {
    Low,
    Medium,
    High,
    Ultra,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum EffectName {
    None,
    Shadows,
    Occlusion,
    Reflections,
    SoftEdges,
    Bloom,
    DepthOfField,
}

pub(crate) fn apply(graphics: &Graphics, options: &mut ViewOptions) {
    let preset = Preset::ALL[graphics.preset as usize];
    options.style = match graphics.style {
        StyleName::Original => Style::Original,
        StyleName::Enhanced => Style::Enhanced,
    };
    options.focus = graphics.focus;
    options.effects = if graphics.effects.is_empty() {
        preset.into()
    } else {
        Effects::NONE
    };
    let effects = &mut options.effects;
    for name in &graphics.effects {
        match name {
            EffectName::None => {}
            EffectName::Shadows => effects.shadows = Some(preset),
            EffectName::Occlusion => effects.ambient_occlusion = true,
            EffectName::Reflections => effects.reflections = true,
            EffectName::SoftEdges => effects.soft_edges = true,
            EffectName::Bloom => effects.bloom = true,
            EffectName::DepthOfField => effects.depth_of_field = true,
        }
    }
}
