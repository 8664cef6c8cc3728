//! What lies over the world: flat quads and the insets between them.

use rccars_fx::draw::{Blend, CanvasRun, Frame, Inset, Quad};

use super::plan::{Call, Constants, Shape, Step};
use super::{Area, Planner};
use crate::assets::Slot;
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::shaders::Shader;

impl Planner<'_> {
    pub(super) fn canvas(&mut self, frame: &Frame) -> Result<()> {
        self.stretch_world(frame)?;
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

    /// If the world was drawn at another scale, fills the picture with it.
    fn stretch_world(&mut self, frame: &Frame) -> Result<()> {
        let Some(scaled) = &self.targets.scaled else {
            return Ok(());
        };
        let call = Call {
            pipeline: self.pipeline(PipelineKey::two_sided(Shader::Canvas, Blend::Opaque))?,
            textures: scaled.set.raw(),
            constants: self.canvas_constants(),
            shape: Shape::quads(self.plan.stream.push(&[Quad::new(frame.area())]), 0..1),
        };
        let whole = Area::of_canvas(None, self.frame_size, self.targets.picture.size());
        self.plan.steps.push(Step::SwitchToPicture);
        self.plan.steps.extend(whole.map(Step::SetArea));
        self.plan.steps.push(Step::Draw(call));
        Ok(())
    }

    fn run(&mut self, run: &CanvasRun, quads: usize) -> Result<()> {
        let Some(area) = Area::of_canvas(run.clip, self.frame_size, self.targets.picture.size())
        else {
            return Ok(());
        };
        self.plan.steps.push(Step::SetArea(area));
        self.call(
            PipelineKey::two_sided(Shader::Canvas, run.blend),
            &[
                run.texture.as_ref().and_then(Slot::flat),
                None,
                None,
                None,
                None,
            ],
            self.canvas_constants(),
            Shape::quads(quads, run.quads.clone()),
        )
    }

    fn inset(&mut self, Inset { view, .. }: &Inset) -> Result<()> {
        let Some(area) = Area::of_view(view.viewport, self.frame_size, self.targets.picture.size())
        else {
            return Ok(());
        };
        self.plan.steps.push(Step::Clear(area.scissor, None));
        self.view(view, area, false)
    }

    fn canvas_constants(&self) -> Constants {
        Constants::of(self.frame_size.map(|side| side as f32))
    }
}
