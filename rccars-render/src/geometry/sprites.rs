//! Particles and the sun's disc.

use std::ops::Range;
use std::sync::Arc;

use rccars_fx::draw::{FogMode, Texture, View};

use super::fog_code;
use crate::assets::TextureSlot;
use crate::error::Result;
use crate::plan::{DrawRange, Planner, PushConstants, ViewOffsets, within};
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
        let textures = self.texture_set(&[
            TextureSlot::flat(first),
            TextureSlot::flat(second),
            None,
            None,
            None,
        ])?;
        self.add_draw_call(
            self.styled_key(Shader::Sprite, offsets.is_enhanced),
            textures,
            &PushConstants::of(fog_code(fog)),
            DrawRange::quads(offsets.sprites, within(sprites, view.sprites().len())),
        )
    }
}
