//! What lies over the world: flat quads and the insets between them.

use rccars_fx::draw::{CanvasRun, Inset};

use super::CanvasBatches;
use crate::Section;
use crate::assets::TextureSlot;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::plan::{Area, DrawRange, Planner, PushConstants, Step, ViewUniform};
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn canvas(&mut self) -> Result<()> {
        self.enter(Section::Canvas);
        let runs = self.frame.canvas.runs();
        let mut drawn = 0;
        for inset in self.frame.insets() {
            self.runs(&runs[drawn..inset.runs_below])?;
            self.inset(inset)?;
            drawn = inset.runs_below;
        }
        self.runs(&runs[drawn..])
    }

    /// Draws runs that have no inset between them, with a call for each batch.
    fn runs(&mut self, runs: &[CanvasRun]) -> Result<()> {
        let quads = self.frame.canvas.quads();
        let offset = self.stream.align();
        let mut written = 0;
        let mut batches = std::mem::take(&mut self.plan.canvas_batches);
        for runs in runs.chunks(CanvasBatches::MOST_RUNS) {
            for batch in batches.group(runs, quads) {
                let first = written;
                for member in batch {
                    let range = &runs[member.run].quads;
                    self.stream
                        .extend(&quads[range.start as usize..range.end as usize]);
                    written += range.len() as u32;
                }
                self.quads(
                    &runs[batch[0].run],
                    DrawRange::quads(offset, first..written),
                )?;
            }
        }
        self.plan.canvas_batches = batches;
        Ok(())
    }

    /// Draws `range` with the texture, blend and clip of `run`.
    fn quads(&mut self, run: &CanvasRun, range: DrawRange) -> Result<()> {
        let Some(area) = Area::of_canvas(run.clip, self.frame.size(), self.targets.picture.size())
        else {
            return Ok(());
        };
        self.plan.steps.push(Step::SetArea(area));
        let texture = run.texture.as_ref().and_then(TextureSlot::flat);
        let textures = self.texture_set(&[texture, None, None, None, None])?;
        self.add_draw_call(
            PipelineKey::two_sided(Shader::Canvas, run.blend),
            textures,
            &self.canvas_constants(),
            range,
        )
    }

    fn inset(&mut self, Inset { view, .. }: &Inset) -> Result<()> {
        let uniform = self
            .stream
            .push(&[ViewUniform::new(view, self.frame.size())]);
        let Some(area) = self.bind_view(view, uniform) else {
            return Ok(());
        };
        self.plan.steps.push(Step::Clear(area.scissor, None));
        let offsets = self.write_view(view, false);
        self.draws(view, &offsets, false, |_| true)
    }

    pub(super) fn canvas_constants(&self) -> PushConstants {
        PushConstants::of(self.frame.size().map(|side| side as f32))
    }
}
