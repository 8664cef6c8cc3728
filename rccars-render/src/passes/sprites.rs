//! Particles and the sun's disc.

use std::ops::Range;
use std::sync::Arc;

use rccars_fx::draw::{Blend, FogMode, Texture, View};

use super::plan::{Constants, Shape, within};
use super::view::ViewOffsets;
use super::{Planner, fog_code};
use crate::assets::Slot;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn sprites(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        sprites: &Range<u32>,
        [first, second]: &[Arc<Texture>; 2],
        fog: FogMode,
    ) -> Result<()> {
        self.call(
            PipelineKey::two_sided(Shader::Sprite, Blend::Alpha),
            &[Slot::flat(first), Slot::flat(second), None, None, None],
            Constants::of(fog_code(fog)),
            Shape::quads(offsets.sprites, within(sprites, view.sprites().len())),
        )
    }
}
