//! What lies over the world: flat quads and the insets between them.

use rccars_fx::draw::{CanvasRun, Inset};

use crate::Section;
use crate::assets::TextureSlot;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::plan::{Area, DrawRange, Planner, PushConstants, Step, ViewUniform};
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn canvas(&mut self) -> Result<()> {
        self.enter(Section::Canvas);
        let frame = self.frame;
        let quads = self.plan.stream.push(frame.canvas.quads());
        let mut insets = frame.insets().iter().peekable();
        for (index, run) in frame.canvas.runs().iter().enumerate() {
            while let Some(inset) = insets.next_if(|inset| inset.runs_below <= index) {
                self.inset(inset)?;
            }
            self.run(run, quads)?;
        }
        insets.try_for_each(|inset| self.inset(inset))
    }

    fn run(&mut self, run: &CanvasRun, quads: usize) -> Result<()> {
        let Some(area) = Area::of_canvas(run.clip, self.frame.size(), self.targets.picture.size())
        else {
            return Ok(());
        };
        self.plan.steps.push(Step::SetArea(area));
        self.add_draw_call(
            PipelineKey::two_sided(Shader::Canvas, run.blend),
            &[
                run.texture.as_ref().and_then(TextureSlot::flat),
                None,
                None,
                None,
                None,
            ],
            self.canvas_constants(),
            DrawRange::quads(quads, run.quads.clone()),
        )
    }

    fn inset(&mut self, Inset { view, .. }: &Inset) -> Result<()> {
        let uniform = self
            .plan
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
