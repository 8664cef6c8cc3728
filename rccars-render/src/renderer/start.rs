//! Starting a renderer on the best GPU that works.

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use rccars_fx::draw::Frame;

use super::{Renderer, selection};
use crate::assets::Assets;
use crate::error::{Error, Result};
use crate::pacer::Pacer;
use crate::pipelines::Pipelines;
use crate::plan::Plan;
use crate::vulkan::{
    Adapter, BeforePresent, Bindings, Device, Display, FrameSlot, Instance, Surface, Window,
};
use crate::{Options, Setup};

/// How many pixels of world a software driver can fill at a playable rate.
const SOFTWARE_PIXELS: f32 = 640.0 * 360.0;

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
}

/// The options that suit a GPU, and a window of this size if there is one.
pub(super) fn recommend(adapter: &Adapter, window_size: Option<[u32; 2]>) -> Options {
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
