//! A frame as a list of passes, with a module for each. A pass whose effect is off has no target,
//! and does nothing.

mod bloom;
mod canvas;
mod canvas_batches;
mod depth;
mod focus;
mod mirror;
mod occlusion;
mod picture;
mod shadows;
mod world;

pub(crate) use self::canvas_batches::CanvasBatches;
use crate::error::Result;
use crate::plan::Planner;

impl Planner<'_> {
    pub(crate) fn passes(&mut self) -> Result<()> {
        self.shadows()?;
        self.mirror()?;
        self.opaque_world()?;
        self.depth()?;
        self.occlusion()?;
        self.translucent_world()?;
        self.bloom()?;
        self.focus()?;
        self.picture()?;
        self.canvas()
    }
}
