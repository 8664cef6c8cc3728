//! The course of one frame: fit the targets, plan, record, submit and present.

use std::time::Instant;

use rccars_fx::draw::{Effects, Frame};

use super::{FRAMES_IN_FLIGHT, Renderer};
use crate::FrameStats;
use crate::error::Result;
use crate::plan::{Planner, Recorder, Stream};
use crate::profiler::Profiler;
use crate::targets::{TargetShape, Targets};
use crate::vulkan::{Display, TargetFormat, TargetPixels};

impl Renderer {
    pub(super) fn run(
        &mut self,
        frame: &Frame,
        mut profiler: Option<&mut Profiler>,
    ) -> Result<FrameStats> {
        if !self.make_ready(frame)? {
            return Ok(FrameStats::default());
        }

        // All that can run out of memory comes before the window's image is taken.
        let start = Instant::now();
        let new_resources = self.plan(frame, profiler.as_deref_mut())?;
        let planning = start.elapsed();

        let slot = &mut self.slots[self.next_slot];
        if let Some(display) = &mut self.display
            && !display.acquire(slot)?
        {
            return Ok(FrameStats::default());
        }
        let window = self.display.as_mut().and_then(Display::take_image);
        let targets = self.targets.as_mut().expect("they were just fitted");

        let start = Instant::now();
        let recorder = Recorder::new(slot.begin(&self.bindings)?, slot.stream(), profiler);
        let mut stats = recorder.record(&self.plan, targets, window.as_ref());
        self.assets.retire_into(slot, new_resources > 0);
        stats.recording = planning + start.elapsed();
        stats.new_resources = new_resources;

        slot.submit(window.as_ref())?;
        targets.is_drawn = true;
        self.next_slot = (self.next_slot + 1) % FRAMES_IN_FLIGHT;
        if let Some((display, image)) = self.display.as_mut().zip(window) {
            stats.drawn = display.present(image)?;
        }
        Ok(stats)
    }

    /// Uploads all that `frame` needs and builds its pipelines, without drawing it. Returns false while
    /// there is nothing to draw to.
    ///
    /// [`Self::draw`] does this by itself. Calling it first lets a program drop a race's
    /// [`Uploads`](rccars_fx::draw::Uploads) before the driver compiles its shaders, which lowers the
    /// peak of memory.
    pub fn prepare(&mut self, frame: &Frame) -> Result<bool> {
        let is_ready = self.make_ready(frame)?;
        if is_ready {
            self.plan(frame, None)?;
        }
        Ok(is_ready)
    }

    /// Fits the targets and waits for the next slot. Returns false while there is nothing to draw to.
    fn make_ready(&mut self, frame: &Frame) -> Result<bool> {
        if frame.size().contains(&0) || !self.fit_targets(frame.effects)? {
            return Ok(false);
        }
        self.slots[self.next_slot].wait()?;
        if !frame.preloads().is_empty() {
            // The last race's copies go first, so that the two races need not fit in memory together.
            self.assets.free_orphans()?;
        }
        Ok(true)
    }

    /// Fills the plan and the next slot's stream. Returns how many textures, meshes and pipelines it made.
    fn plan(&mut self, frame: &Frame, mut profiler: Option<&mut Profiler>) -> Result<u32> {
        let targets = self.targets.as_ref().expect("they were just fitted");
        let slot = &mut self.slots[self.next_slot];
        let resources_before = self.assets.count() + self.pipelines.count();
        loop {
            let planner = Planner {
                plan: &mut self.plan,
                stream: Stream::new(slot.stream_memory()),
                assets: &mut self.assets,
                pipelines: &mut self.pipelines,
                bindings: &mut self.bindings,
                targets,
                target: targets.world(),
                profiler: profiler.as_deref_mut(),
                frame,
                sea_spacing: self.options.sea_spacing,
            };
            let stream_size = planner.plan()?;
            if !slot.grow_stream(&mut self.bindings, stream_size)? {
                break;
            }
        }
        if frame.preloads().is_empty() {
            self.assets.send_uploads()?;
        } else {
            // A software driver needs most memory in a race's first frame, so the staging buffer goes first.
            self.assets.flush_uploads()?;
        }
        if let Some(profiler) = profiler {
            profiler.work_on(None);
        }
        Ok((self.assets.count() + self.pipelines.count() - resources_before) as u32)
    }

    /// Makes the targets match the window, the options and the effects. Returns false while there
    /// is nothing to draw to.
    fn fit_targets(&mut self, effects: Option<Effects>) -> Result<bool> {
        let output = match &mut self.display {
            _ if self.size.contains(&0) => None,
            Some(display) => display.refresh(
                self.size,
                self.options.vsync,
                &mut self.slots[self.next_slot],
            )?,
            None => Some((self.size, false)),
        };
        let Some((size, blue_first)) = output else {
            return Ok(false);
        };
        let format = TargetFormat {
            pixels: if blue_first {
                TargetPixels::Bgra
            } else {
                TargetPixels::Rgba
            },
            has_depth: true,
            samples: self.options.msaa,
        };
        let shape = TargetShape {
            size,
            format,
            render_scale: self.options.render_scale,
            effects,
        };
        let present = self.targets.as_ref().map(|targets| targets.shape);
        if present != Some(shape) {
            self.device.wait_idle()?;
            if present.is_none_or(|present| present.format != format) {
                self.pipelines.clear();
            }
            // The old targets are dropped first, so that the two sets need not fit in memory
            // together.
            self.targets = None;
            self.targets = Some(Targets::new(
                &self.device,
                &mut self.bindings,
                &mut self.assets,
                shape,
            )?);
        }
        Ok(true)
    }
}
