//! Particles and the sun's disc.

use std::ops::Range;
use std::sync::Arc;

use rccars_fx::draw::{FogMode, Texture, View};

use super::fog_code;
use crate::assets::Slot;
use crate::error::Result;
use crate::plan::{Constants, Planner, Shape, ViewOffsets, within};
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
            self.styled_key(Shader::Sprite, offsets.is_enhanced),
            &[Slot::flat(first), Slot::flat(second), None, None, None],
            Constants::of(fog_code(fog)),
            Shape::quads(offsets.sprites, within(sprites, view.sprites().len())),
        )
    }
}
