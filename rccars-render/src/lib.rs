//! The Vulkan renderer of the rccars engine.
//!
//! A [`Renderer`] turns the plain data of [`rccars_fx::draw`] into pixels, in a window or off
//! screen, by the same code. It needs Vulkan 1.1 and no optional feature.
//!
//! ```no_run
//! use rccars_fx::draw::{Frame, Quad, Rect};
//! use rccars_render::{Renderer, Setup};
//!
//! let mut renderer = Renderer::offscreen([640, 480], &Setup::default())?;
//! let mut frame = Frame::default();
//! frame.begin(renderer.size());
//! frame.canvas.fill(Quad::new(Rect::new(0.0, 0.0, 320.0, 480.0)).tinted([255, 0, 0, 255]));
//! renderer.draw(&frame)?;
//! assert_eq!(renderer.read_back()?.pixel(10, 10), [255, 0, 0]);
//! # Ok::<(), rccars_render::Error>(())
//! ```

mod assets;
mod error;
mod geometry;
mod material;
mod options;
mod pacer;
mod passes;
mod picture;
mod pipelines;
mod plan;
mod profiler;
mod renderer;

mod shaders;
mod stats;
mod targets;
mod vulkan;

pub use error::{Error, Result};
pub use options::{Options, Setup};
pub use picture::Picture;
/// The version whose traits a window must have.
pub use raw_window_handle;
pub use renderer::Renderer;
pub use stats::{FrameStats, MemoryUse, Section, SectionCost};
pub use vulkan::ValidationLog;
