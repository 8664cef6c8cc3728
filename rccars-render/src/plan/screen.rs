//! Full-screen draws, for the post-processing passes.

use std::ffi::CStr;

use rccars_fx::draw::{Blend, View};

use super::{BufferOffset, DrawRange, Planner, PushConstants};
use crate::Section;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::shaders::Shader;
use crate::targets::Filter;
use crate::vulkan::DescriptorSet;

impl<'a> Planner<'a> {
    /// A whole pass that runs an entry point of a shader's `file` over every view.
    pub(crate) fn filter(
        &mut self,
        section: Section,
        filter: &'a Filter,
        file: &'static str,
        entry_point: &'static CStr,
    ) -> Result<()> {
        self.begin(section, &filter.target, [0.0; 3]);
        self.cover_views(
            Shader::Screen(file, entry_point),
            Blend::Opaque,
            &filter.sources,
            |_| Some(PushConstants::of(())),
        )
    }

    /// Runs `shader` over each view for which there are `constants`.
    pub(crate) fn cover_views(
        &mut self,
        shader: Shader,
        blend: Blend,
        sources: &DescriptorSet,
        constants: impl Fn(&View) -> Option<PushConstants>,
    ) -> Result<()> {
        let key = PipelineKey::two_sided(shader, blend);
        // It is built even if no view needs it yet, so that none stalls for it later.
        self.pipeline(key)?;
        for (index, view) in self.frame.views().iter().enumerate() {
            if let Some(constants) = constants(view)
                && self
                    .bind_view(view, self.plan.views[index].uniform)
                    .is_some()
            {
                let range = DrawRange {
                    vertices: BufferOffset::Stream(0),
                    indices: None,
                    elements: 0..3,
                    instances: 0..1,
                };
                self.add_draw_call(key, sources.raw(), &constants, range)?;
            }
        }
        Ok(())
    }
}
