//! The renderer as programs see it.

mod frame;
mod selection;
mod start;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use rccars_fx::draw::{Frame, Preset};

use self::start::recommend;
use crate::assets::Assets;
use crate::error::{Error, Result};
use crate::pacer::Pacer;
use crate::pipelines::Pipelines;
use crate::plan::Plan;
use crate::profiler::Profiler;
use crate::targets::Targets;
use crate::vulkan::{Adapter, Bindings, Buffer, Device, Display, FrameSlot, TargetPixels};
use crate::{FrameStats, MemoryUse, Options, Picture, Section, SectionCost, ValidationLog};

/// The CPU records one frame while the GPU draws the other.
const FRAMES_IN_FLIGHT: usize = 2;

/// Draws [`Frame`]s to a window or to a picture of its own.
pub struct Renderer {
    device: Arc<Device>,
    display: Option<Display>,
    size: [u32; 2],
    options: Options,
    slots: [FrameSlot; FRAMES_IN_FLIGHT],
    next_slot: usize,
    /// Made by the first frame that needs them.
    targets: Option<Targets>,
    assets: Assets,
    pipelines: Pipelines,
    bindings: Bindings,
    plan: Plan,
    pacer: Pacer,
}

impl Renderer {
    /// The name of the GPU in use.
    pub fn gpu_name(&self) -> &str {
        &self.device.adapter.name
    }

    /// The names of the machine's GPUs, in the order that [`Setup::gpu`](crate::Setup::gpu) numbers them.
    pub fn gpu_names(&self) -> Result<Vec<String>> {
        Adapter::names(&self.device.instance)
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter.is_software
    }

    /// The size last given, in pixels. A frame of another size is stretched to fit.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Changes the size from the next frame on. While a side is 0, frames are dropped.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    /// The options in effect. At first they are the recommended ones.
    pub fn options(&self) -> Options {
        self.options
    }

    /// Options that suit the GPU. For a window on a software driver they include a render scale
    /// that keeps the present size playable.
    pub fn recommended_options(&self) -> Options {
        recommend(
            &self.device.adapter,
            self.display.is_some().then_some(self.size),
        )
    }

    /// The effects of the enhanced style that suit the GPU.
    pub fn recommended_preset(&self) -> Preset {
        let adapter = &self.device.adapter;
        if adapter.is_software {
            Preset::Low
        } else if adapter.is_discrete {
            Preset::High
        } else {
            Preset::Medium
        }
    }

    /// Puts the nearest options that work into effect.
    pub fn set_options(&mut self, options: Options) -> Result<()> {
        let adapter = &self.device.adapter;
        let options = options.limited(adapter.sample_counts(), adapter.most_anisotropy());
        if options.anisotropy != self.options.anisotropy {
            self.device.wait_idle()?;
            self.assets.forget_sets();
            self.targets = None;
            self.bindings.set_anisotropy(options.anisotropy)?;
        }
        self.options = options;
        Ok(())
    }

    /// Does the waiting of the next [`draw`](Self::draw) now: for the GPU, and in a window for the
    /// display's refresh. Input that is read after this reaches the screen a frame sooner.
    pub fn wait_for_frame(&mut self) -> Result<()> {
        let slot = &mut self.slots[self.next_slot];
        slot.wait()?;
        if let Some(display) = &mut self.display
            && !self.size.contains(&0)
            && display
                .refresh(self.size, self.options.vsync, slot)?
                .is_some()
        {
            display.acquire(slot)?;
        }
        Ok(())
    }

    /// Draws a frame and, in a window, shows it. Returns without waiting for the GPU, unless that
    /// is two frames behind or the frame has [preloads](Frame::preloads).
    pub fn draw(&mut self, frame: &Frame) -> Result<FrameStats> {
        let stats = self.run(frame, None)?;
        if let Some(limit) = self.options.frame_limit.filter(|_| self.display.is_some()) {
            std::thread::sleep(self.pacer.delay(Instant::now(), limit));
        }
        Ok(stats)
    }

    /// Draws a frame, waits for it, and tells what each of its sections cost.
    pub fn profile(&mut self, frame: &Frame) -> Result<BTreeMap<Section, SectionCost>> {
        let mut profiler = Profiler::new(&self.device)?;
        let drawn = self.run(frame, Some(&mut profiler));
        self.device.wait_idle()?;
        drawn?;
        profiler.finish()
    }

    /// Waits for the last frame drawn and returns its pixels.
    pub fn read_back(&mut self) -> Result<Picture> {
        let drawn = self.targets.as_ref().filter(|targets| targets.is_drawn);
        let picture = &drawn.ok_or(Error::NothingDrawn)?.picture;
        let [width, height] = picture.size();
        let mut buffer = Buffer::readable(
            &self.device,
            "reading back",
            width as usize * height as usize * 4,
        )?;
        let slot = &mut self.slots[self.next_slot];
        slot.wait()?;
        slot.begin(&self.bindings)?.copy_to_host(picture, &buffer);
        slot.submit(None)?;
        self.slots.iter_mut().try_for_each(FrameSlot::wait)?;

        let blue_first = picture.format().pixels == TargetPixels::Bgra;
        let rgb = |&[a, b, c, _]: &[u8; 4]| if blue_first { [c, b, a] } else { [a, b, c] };
        Ok(Picture::new(
            picture.size(),
            buffer.bytes_mut().as_chunks().0.iter().map(rgb).collect(),
        ))
    }

    /// The graphics memory held now.
    pub fn memory_use(&self) -> MemoryUse {
        self.device.memory_use()
    }

    /// What the validation layer has said, if it is running.
    pub fn validation_log(&self) -> Option<ValidationLog> {
        self.device.instance.validation_log().cloned()
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // The fields are dropped next. After a lost device nothing is in flight either.
        let slot = &mut self.slots[self.next_slot];
        let abandoned = self
            .display
            .as_mut()
            .map_or(Ok(()), |display| display.abandon_image(slot));
        if let Err(error) = abandoned.and(self.device.wait_idle()) {
            log::error!("{error}");
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Renderer({:?}, {} x {})",
            self.gpu_name(),
            self.size[0],
            self.size[1]
        )
    }
}
