//! Depth of field: a blurred copy, at half the resolution, of each view that has a focus.

use rccars_fx::draw::Blend;

use crate::Section;
use crate::error::Result;
use crate::plan::{Planner, PushConstants};
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn focus(&mut self) -> Result<()> {
        let Some(focus) = &self.targets.focus else {
            return Ok(());
        };
        self.begin(Section::Focus, &focus.target, [0.0; 3]);
        let shader = Shader::Screen("focus", c"fragment_main");
        self.cover_views(shader, Blend::Opaque, &focus.sources, |view| {
            view.focus.map(PushConstants::of)
        })
    }
}
