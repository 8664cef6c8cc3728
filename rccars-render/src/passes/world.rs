//! Draws the views of the world. If an effect needs their depth, the render pass is split before
//! the first layer that reads it.

use rccars_fx::draw::{Draw, Pass};

use crate::Section;
use crate::error::Result;
use crate::plan::{Area, Planner, Step};

impl Planner<'_> {
    /// Draws the layers up to the water, or every layer if the render pass is not split.
    pub(super) fn opaque_world(&mut self) -> Result<()> {
        let frame = self.frame;
        let world = self.targets.world();
        let backdrop = frame.views().first().filter(|view| {
            Area::of_view(view.viewport, frame.size(), world.size())
                .is_some_and(|area| area.covers(world.size()))
        });
        self.begin(
            Section::Prepare,
            world,
            backdrop.map_or([0.0; 3], |view| view.fog.colour),
        );
        let is_split = self.targets.depth.is_some();
        for (index, view) in frame.views().iter().enumerate() {
            let written = self.plan.views[index];
            let Some(area) = self.bind_view(view, written.uniform) else {
                continue;
            };
            if index > 0 || backdrop.is_none() {
                self.enter(Section::Prepare);
                self.plan
                    .steps
                    .push(Step::Clear(area.scissor, Some(view.fog.colour)));
            }
            self.draws(view, &written.offsets, true, |draw| {
                !(is_split && is_late(draw))
            })?;
        }
        Ok(())
    }

    pub(super) fn translucent_world(&mut self) -> Result<()> {
        if self.targets.depth.is_none() {
            return Ok(());
        }
        self.target = self.targets.world();
        self.plan
            .steps
            .extend([Step::End, Step::Begin(self.target.resume())]);
        self.apply_occlusion()?;
        for (index, view) in self.frame.views().iter().enumerate() {
            let written = self.plan.views[index];
            if self.bind_view(view, written.uniform).is_some() {
                self.draws(view, &written.offsets, true, is_late)?;
            }
        }
        Ok(())
    }
}

fn is_late(draw: &Draw) -> bool {
    draw.pass >= Pass::Water
}
