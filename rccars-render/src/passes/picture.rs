//! Brings a world that has its own target onto the picture: either just scaled, or with its effects
//! and tone mapping.

use bytemuck::{Pod, Zeroable};
use rccars_fx::draw::{Blend, Quad};

use crate::Section;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::plan::{Area, DrawRange, Planner, PushConstants, Step};
use crate::shaders::Shader;
use crate::vulkan::DescriptorSet;

/// Mirrors `Finish` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FinishConstants {
    tone_mapping: f32,
    focus: f32,
    rush: f32,
}

impl Planner<'_> {
    pub(super) fn picture(&mut self) -> Result<()> {
        let targets = self.targets;
        let Some(world) = &targets.separate else {
            return Ok(());
        };
        let is_hdr = !targets.bloom.is_empty();
        if !is_hdr && targets.focus.is_none() {
            self.begin(Section::Canvas, &targets.picture, [0.0; 3]);
            return self.stretch(&world.result);
        }
        self.begin(Section::ToneMap, &targets.picture, [0.0; 3]);
        self.cover_views(
            Shader::Screen("finish", c"fragment_main"),
            Blend::Opaque,
            &world.result,
            |view| {
                Some(PushConstants::of(FinishConstants {
                    tone_mapping: is_hdr.into(),
                    focus: targets.focus.as_ref().and(view.focus).unwrap_or(0.0),
                    rush: if is_hdr { view.rush } else { 0.0 },
                }))
            },
        )
    }

    fn stretch(&mut self, world: &DescriptorSet) -> Result<()> {
        let whole = Area::of_canvas(None, self.frame.size(), self.target.size());
        self.plan.steps.extend(whole.map(Step::SetArea));
        let quad = self.stream.push(&[Quad::new(self.frame.area())]);
        self.add_draw_call(
            PipelineKey::two_sided(Shader::Canvas, Blend::Opaque),
            world.raw(),
            &self.canvas_constants(),
            DrawRange::quads(quad, 0..1),
        )
    }
}
