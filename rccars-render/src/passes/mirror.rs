//! What water reflects: each view's mirror view, at half the resolution.

use rccars_fx::draw::{Pass, Purpose, View};

use crate::Section;
use crate::error::Result;
use crate::plan::{Planner, Step, ViewUniform};

impl Planner<'_> {
    pub(super) fn mirror(&mut self) -> Result<()> {
        let Some(target) = &self.targets.mirror else {
            return Ok(());
        };
        let frame = self.frame;
        let is_mirror = |view: &&View| matches!(view.purpose(), Purpose::Mirror { .. });
        let has_water = (0..frame.views().len())
            .any(|index| frame.side_views(index).any(|view| is_mirror(&view)));
        // Without water the pass is skipped, except in the first frame, which must put the target
        // in the layout that the shaders bind.
        if !has_water && self.targets.is_drawn {
            return Ok(());
        }
        self.begin(Section::Mirror, target, [0.0; 3]);
        for index in 0..frame.views().len() {
            for view in frame.side_views(index).filter(is_mirror) {
                let mut uniform = ViewUniform::new(view, frame.size());
                uniform.shadows = self.shadow_uniform(index, &view.camera);
                let uniform = self.stream.push(&[uniform]);
                if let Some(area) = self.bind_view(view, uniform) {
                    self.plan
                        .steps
                        .push(Step::Clear(area.scissor, Some(view.fog.colour)));
                    let offsets = self.write_view(view, true);
                    // Water and particles read this target, and so cannot be in it.
                    self.draws(view, &offsets, false, |draw| {
                        draw.pass < Pass::Water || draw.pass == Pass::Translucent
                    })?;
                }
            }
        }
        Ok(())
    }
}
