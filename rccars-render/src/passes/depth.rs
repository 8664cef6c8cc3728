//! The depth of the opaque world in metres. Vulkan 1.1 can neither resolve a depth buffer nor read one that is in use.

use crate::Section;
use crate::error::Result;
use crate::plan::Planner;

impl Planner<'_> {
    pub(super) fn depth(&mut self) -> Result<()> {
        let Some(depth) = &self.targets.depth else {
            return Ok(());
        };
        let entry_point = if self.targets.world().format().samples > 1 {
            c"fragment_multisampled"
        } else {
            c"fragment_single"
        };
        self.filter(Section::Depth, depth, "depth", entry_point)
    }
}
