//! The thin layer that owns Vulkan's handles. All `unsafe` code of the crate is here.
//!
//! Every object holds its [`Device`] and destroys itself when dropped. What the types cannot
//! check, and the `SAFETY` comments call **the frame rule**, is up to the renderer: an object that
//! a frame's commands name is dropped or rewritten only after that frame's fence has signalled, by
//! way of [`FrameSlot::retire`] or [`Device::wait_idle`].
#![allow(unsafe_code)]

mod adapter;
mod batch;
mod commands;
mod descriptors;
mod device;
mod display;
mod frame;
mod health;
mod instance;
mod memory;
mod owned;
mod pipeline;
mod render_pass;
mod surface;
mod swapchain;
mod target;
mod texels;
mod timer;
mod transfer;
mod upload;
mod validation;

pub(crate) use adapter::Adapter;
pub(crate) use commands::Commands;
pub(crate) use descriptors::{Bindings, DescriptorSet, Sampling, TEXTURE_SLOTS, VIEW_BYTES};
pub(crate) use device::Device;
pub(crate) use display::{BeforePresent, Display, WindowImage};
pub(crate) use frame::{FrameSlot, StreamBuffer};
pub(crate) use instance::Instance;
pub(crate) use memory::{Buffer, Image};
pub(crate) use owned::Owned;
pub(crate) use pipeline::{PipelineState, ShaderStage, VertexLayout};
pub(crate) use surface::{Surface, Window};
pub(crate) use target::{NextUse, PassStart, Target, TargetFormat, TargetInfo, TargetPixels};
pub(crate) use timer::Timer;
pub(crate) use upload::Uploader;
pub use validation::ValidationLog;
