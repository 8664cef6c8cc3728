//! Bloom: what is brighter than white, blurred at several sizes.

use crate::Section;
use crate::error::Result;
use crate::plan::Planner;

impl Planner<'_> {
    pub(super) fn bloom(&mut self) -> Result<()> {
        let [bright, smaller @ .., sum] = &self.targets.bloom[..] else {
            return Ok(());
        };
        self.filter(Section::Bloom, bright, "bloom", c"fragment_bright")?;
        for level in smaller {
            self.filter(Section::Bloom, level, "bloom", c"fragment_shrink")?;
        }
        self.filter(Section::Bloom, sum, "bloom", c"fragment_gather")
    }
}
