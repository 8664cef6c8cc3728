//! Times the sections of one frame.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use crate::error::Result;
use crate::vulkan::{Commands, Device, Timer};
use crate::{Section, SectionCost};

/// Enough for every pass of some eighty views. Later sections go untimed on the GPU.
const MOST_STAMPS: usize = 1024;

pub(crate) struct Profiler {
    timer: Option<Timer>,
    costs: BTreeMap<Section, SectionCost>,
    /// What the CPU is working on, and since when.
    working: Option<(Section, Instant)>,
    /// The section that starts at each of the GPU's timestamps.
    stamped: Vec<Section>,
}

impl Profiler {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            timer: Timer::new(device, MOST_STAMPS as u32)?,
            costs: BTreeMap::new(),
            working: None,
            stamped: Vec::new(),
        })
    }

    /// Counts the CPU's time from now on towards `section`, or towards none.
    pub(crate) fn work_on(&mut self, section: Option<Section>) {
        let now = Instant::now();
        if let Some((last, since)) =
            std::mem::replace(&mut self.working, section.map(|section| (section, now)))
        {
            self.costs.entry(last).or_default().cpu += now - since;
        }
    }

    /// Counts the commands that follow towards `section`. The first call of a frame must be outside
    /// any render pass.
    pub(crate) fn record(&mut self, commands: &Commands<'_>, section: Section) {
        self.work_on(Some(section));
        if let Some(timer) = self
            .timer
            .as_ref()
            .filter(|_| self.stamped.len() < MOST_STAMPS)
        {
            if self.stamped.is_empty() {
                timer.reset(commands);
            }
            timer.stamp(commands, self.stamped.len() as u32);
            self.stamped.push(section);
        }
    }

    pub(crate) fn count_draw(&mut self, triangles: u64) {
        if let Some((section, _)) = self.working {
            let cost = self.costs.entry(section).or_default();
            cost.draw_calls += 1;
            cost.triangles += triangles;
        }
    }

    /// The cost of each section. The GPU must have finished the frame.
    pub(crate) fn finish(mut self) -> Result<BTreeMap<Section, SectionCost>> {
        if let Some(timer) = self.timer.filter(|_| !self.stamped.is_empty()) {
            for (section, time) in self
                .stamped
                .iter()
                .zip(timer.intervals(self.stamped.len())?)
            {
                *self
                    .costs
                    .entry(*section)
                    .or_default()
                    .gpu
                    .get_or_insert_default() += time;
            }
        }
        Ok(self.costs)
    }
}
