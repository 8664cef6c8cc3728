//! The renderer as programs see it, and the course of one frame.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use rccars_fx::draw::{Effects, Frame, Preset};

use crate::assets::Assets;
use crate::error::{Error, Result};
use crate::pacer::Pacer;
use crate::pipelines::Pipelines;
use crate::plan::{Plan, Planner, Recorder};
use crate::profiler::Profiler;
use crate::selection;
use crate::targets::{TargetShape, Targets};
use crate::vulkan::{
    Adapter, BeforePresent, Bindings, Buffer, Device, Display, FrameSlot, Instance, Surface,
    TargetFormat, TargetPixels, Window,
};
use crate::{FrameStats, MemoryUse, Options, Picture, Section, SectionCost, Setup, ValidationLog};

/// The CPU records one frame while the GPU draws the other.
const FRAMES_IN_FLIGHT: usize = 2;
/// How many pixels of world a software driver can fill at a playable rate.
const SOFTWARE_PIXELS: f32 = 640.0 * 360.0;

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
    /// A renderer of pictures for [`read_back`](Self::read_back). It needs no display.
    pub fn offscreen(size: [u32; 2], setup: &Setup) -> Result<Self> {
        let renderer = Self::new(None, Arc::new(|| ()), size, setup)?;
        let most = renderer.device.adapter.longest_side();
        if size.iter().any(|side| !(1..=most).contains(side)) {
            return Err(Error::Size { size, most });
        }
        Ok(renderer)
    }

    /// A renderer for a window whose inside is `size` pixels large. It takes the most capable GPU
    /// that succeeds in showing a black frame there.
    ///
    /// `before_present` is called whenever a frame is about to be shown. On Wayland it must ask for
    /// a frame callback (winit's `pre_present_notify`), and no frame may be drawn before that has
    /// come: presenting to a hidden window blocks.
    pub fn for_window<W>(
        window: Arc<W>,
        size: [u32; 2],
        setup: &Setup,
        before_present: fn(&W),
    ) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let notified = Arc::clone(&window);
        Self::new(
            Some(window),
            Arc::new(move || before_present(&notified)),
            size,
            setup,
        )
    }

    fn new(
        window: Option<Arc<dyn Window>>,
        before_present: BeforePresent,
        size: [u32; 2],
        setup: &Setup,
    ) -> Result<Self> {
        let desktop = window
            .as_ref()
            .map(|window| window.display_handle())
            .transpose()?;
        let instance = Instance::new(desktop.map(|desktop| desktop.as_raw()), setup.validation)?;
        // Each GPU gets a surface of its own, since a failed swapchain may leave one unusable.
        let new_surface = || {
            window
                .clone()
                .map(|window| Surface::new(&instance, window))
                .transpose()
        };
        let candidates =
            Adapter::candidates(&instance, new_surface()?.as_ref(), setup.gpu.as_deref())?;
        let named = candidates
            .into_iter()
            .map(|candidate| candidate.map(|adapter| (adapter.name.clone(), adapter)));
        let renderer = selection::first_working(named, |adapter| {
            let device = Device::new(Arc::clone(&instance), adapter, window.is_some())?;
            let display = new_surface()?
                .map(|surface| Display::new(&device, surface, Arc::clone(&before_present)));
            let mut renderer = Self::on_device(device, display, size)?;
            renderer.show_trial_frame()?;
            Ok(renderer)
        })?;
        log::info!("drawing with {}", renderer.gpu_name());
        Ok(renderer)
    }

    /// Fails if there is a window with an area and no frame reaches it.
    fn show_trial_frame(&mut self) -> Result<()> {
        if self.display.is_none() || self.size.contains(&0) {
            return Ok(());
        }
        // The plainest options need no pipeline and the least memory.
        let options = std::mem::replace(&mut self.options, Options::software());
        let mut black = Frame::default();
        black.begin(self.size);
        selection::trial(|| {
            Ok(self.run(&black, None)?.drawn
                || self.display.as_ref().is_some_and(Display::is_empty))
        })?;
        self.options = options;
        Ok(())
    }

    fn on_device(device: Arc<Device>, display: Option<Display>, size: [u32; 2]) -> Result<Self> {
        let options = recommend(&device.adapter, display.is_some().then_some(size));
        let mut bindings = Bindings::new(&device, options.anisotropy)?;
        Ok(Self {
            display,
            size,
            options,
            slots: [
                FrameSlot::new(&device, &mut bindings)?,
                FrameSlot::new(&device, &mut bindings)?,
            ],
            next_slot: 0,
            targets: None,
            assets: Assets::new(&device)?,
            pipelines: Pipelines::new(&device),
            bindings,
            plan: Plan::default(),
            pacer: Pacer::default(),
            device,
        })
    }

    /// The name of the GPU in use.
    pub fn gpu_name(&self) -> &str {
        &self.device.adapter.name
    }

    /// The names of the machine's GPUs, in the order that [`Setup::gpu`] numbers them.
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

    fn run(&mut self, frame: &Frame, mut profiler: Option<&mut Profiler>) -> Result<FrameStats> {
        if frame.size().contains(&0) || !self.fit_targets(frame.effects)? {
            return Ok(FrameStats::default());
        }
        let targets = self.targets.as_mut().expect("they were just fitted");
        let slot = &mut self.slots[self.next_slot];
        slot.wait()?;
        let begins_race = !frame.preloads().is_empty();
        if begins_race {
            // It need not fit in memory beside the last.
            self.assets.free_orphans()?;
        }

        // All that can run out of memory comes before the window's image is taken.
        let resources_before = self.assets.count() + self.pipelines.count();
        let start = Instant::now();
        let planner = Planner {
            plan: &mut self.plan,
            assets: &mut self.assets,
            pipelines: &mut self.pipelines,
            bindings: &mut self.bindings,
            targets,
            target: targets.world(),
            profiler: profiler.as_deref_mut(),
            frame,
            sea_spacing: self.options.sea_spacing,
        };
        planner.plan()?;
        let new_resources = self.assets.count() + self.pipelines.count() - resources_before;
        self.assets.finish_uploads()?;
        if begins_race {
            // The driver needs most memory in its first frame, and the staging buffer can go first.
            self.assets.finish_uploads()?;
        }
        slot.write_stream(&mut self.bindings, self.plan.stream())?;
        if let Some(profiler) = &mut profiler {
            profiler.work_on(None);
        }
        let planning = start.elapsed();

        if let Some(display) = &mut self.display
            && !display.acquire(slot)?
        {
            return Ok(FrameStats::default());
        }
        let window = self.display.as_mut().and_then(Display::take_image);

        let start = Instant::now();
        let recorder = Recorder::new(slot.begin(&self.bindings)?, slot.stream(), profiler);
        let mut stats = recorder.record(&self.plan, targets, window.as_ref());
        self.assets.retire_into(slot);
        stats.recording = planning + start.elapsed();
        stats.new_resources = new_resources as u32;

        slot.submit(window.as_ref())?;
        targets.is_drawn = true;
        self.next_slot = (self.next_slot + 1) % FRAMES_IN_FLIGHT;
        if let Some((display, image)) = self.display.as_mut().zip(window) {
            stats.drawn = display.present(image)?;
        }
        Ok(stats)
    }

    /// Makes the targets match the window, the options and the effects. False while there is nothing to draw to.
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
            // First, so that the old and the new need not fit in memory together.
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

fn recommend(adapter: &Adapter, window_size: Option<[u32; 2]>) -> Options {
    let mut options = Options::default();
    if adapter.is_software {
        options = Options::software();
        if let Some([width, height]) = window_size {
            options.render_scale = (SOFTWARE_PIXELS / (width as f32 * height as f32))
                .sqrt()
                .min(1.0);
        }
    }
    options.limited(adapter.sample_counts(), adapter.most_anisotropy())
}

#[cfg(test)]
mod tests {
    use nalgebra::{Point3, Vector3};
    use rccars_formats::csi::Image;
    use rccars_fx::draw::{Camera, Material, Pass, Texture, Vertex};

    use super::*;

    /// The options keep anisotropy from a software driver, so this sets the samplers itself.
    #[test]
    fn anisotropy_keeps_stripes_on_slanting_ground_that_blur_without_it() {
        let setup = Setup {
            validation: true,
            ..Setup::default()
        };
        let stripes = Image::from_fn(64, 64, |x, _| {
            if x / 8 % 2 == 0 {
                [255; 4]
            } else {
                [0, 0, 0, 255]
            }
        });
        let mut material = Material::new(Texture::with_mips("stripes", stripes));
        material.two_sided = true;
        let mut frame = Frame::default();
        frame.begin([32, 32]);
        // Down the picture, each pixel spans eight times the texels that it does across.
        let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]
            .map(|[x, y]| Vertex::new([x, y, 1.0], [x, 8.0 * y]));
        let area = frame.area();
        frame
            .add_view(Camera::new(Point3::origin(), Vector3::z()), area)
            .batch(Pass::Track, &material.shared())
            .triangle(corners);

        let [plain, sharp] = [1, 16].map(|anisotropy| {
            let mut renderer = Renderer::offscreen([32, 32], &setup).unwrap();
            renderer.bindings.set_anisotropy(anisotropy).unwrap();
            renderer.draw(&frame).unwrap();
            let picture = renderer.read_back().unwrap();
            if let Some(log) = renderer.validation_log() {
                assert_eq!(log.messages(), [""; 0]);
            }
            let row = (8..24).map(|x| picture.pixel(x, 16)[0]);
            row.clone().max().unwrap() - row.min().unwrap()
        });
        assert!(plain < 16, "{plain}");
        assert!(sharp > 64, "{sharp}");
    }
}
