//! Ambient occlusion: found and blurred at half the resolution, then laid over the opaque world.

use rccars_fx::draw::Blend;

use crate::Section;
use crate::error::Result;
use crate::plan::{Planner, PushConstants};
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn occlusion(&mut self) -> Result<()> {
        let Some(occlusion) = &self.targets.occlusion else {
            return Ok(());
        };
        self.filter(
            Section::Occlusion,
            &occlusion.search,
            "occlusion",
            c"fragment_search",
        )?;
        self.filter(
            Section::Occlusion,
            &occlusion.blur,
            "occlusion",
            c"fragment_blur",
        )
    }

    /// Darkens the world, which is being drawn to.
    pub(super) fn apply_occlusion(&mut self) -> Result<()> {
        let Some(occlusion) = &self.targets.occlusion else {
            return Ok(());
        };
        self.enter(Section::Occlusion);
        let shader = Shader::Screen("occlusion", c"fragment_apply");
        self.cover_views(shader, Blend::Darken, &occlusion.result, |_| {
            Some(PushConstants::of(()))
        })
    }
}
