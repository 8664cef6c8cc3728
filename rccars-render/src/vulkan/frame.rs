//! The resources that each frame in flight has to itself.

use std::sync::Arc;

use ash::vk;

use super::batch::CommandBatch;
use super::{Bindings, Buffer, Commands, DescriptorSet, Device, Owned, WindowImage};
use crate::error::{Error, Result};

const SMALLEST_STREAM: usize = 1 << 20;
/// The largest storage buffer that Vulkan promises.
const LARGEST_STREAM: usize = 1 << 27;

/// The data that is made anew for each frame, where the GPU reads it.
pub(crate) struct StreamBuffer {
    pub(crate) set: DescriptorSet,
    pub(crate) buffer: Buffer,
}

impl StreamBuffer {
    fn new(device: &Arc<Device>, bindings: &mut Bindings, size: usize) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        const NAME: &str = "one frame's geometry";
        if size > LARGEST_STREAM {
            return Err(Error::Memory {
                name: NAME.into(),
                cause: format!("over {} MiB", LARGEST_STREAM >> 20),
            });
        }
        let usage = Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER;
        let buffer = Buffer::writable(device, NAME, size.next_power_of_two(), usage)?;
        Ok(Self {
            set: bindings.stream_set(&buffer)?,
            buffer,
        })
    }
}

/// Used in this order: `wait`, `write_stream`, `begin`, `submit`.
pub(crate) struct FrameSlot {
    batch: CommandBatch,
    /// Signalled when the window's image may be written.
    pub(super) acquired: Owned<vk::Semaphore>,
    stream: StreamBuffer,
    retired: Vec<Box<dyn Send>>,
}

impl FrameSlot {
    pub(crate) fn new(device: &Arc<Device>, bindings: &mut Bindings) -> Result<Self> {
        Ok(Self {
            batch: CommandBatch::new(device)?,
            acquired: Owned::semaphore(device)?,
            stream: StreamBuffer::new(device, bindings, SMALLEST_STREAM)?,
            retired: Vec::new(),
        })
    }

    /// Waits for the slot's last frame, and drops what that retired.
    pub(crate) fn wait(&mut self) -> Result<()> {
        if self.batch.is_in_flight() {
            self.batch.wait()?;
            self.retired.clear();
        }
        Ok(())
    }

    /// Keeps an object until this slot's frame, and so every earlier one, is done.
    pub(crate) fn retire(&mut self, object: Box<dyn Send>) {
        self.retired.push(object);
    }

    pub(crate) fn write_stream(&mut self, bindings: &mut Bindings, bytes: &[u8]) -> Result<()> {
        assert!(!self.batch.is_in_flight());
        if bytes.len() > self.stream.buffer.size() {
            self.stream = StreamBuffer::new(self.batch.device(), bindings, bytes.len())?;
        }
        self.stream.buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    pub(crate) fn stream(&self) -> &StreamBuffer {
        &self.stream
    }

    pub(crate) fn begin(&self, bindings: &Bindings) -> Result<Commands<'_>> {
        self.batch.begin(bindings.layout())
    }

    /// Waits for `window` to be acquired, so that the slot's semaphore can be used again.
    pub(super) fn submit_nothing(&mut self, window: &WindowImage) -> Result<()> {
        self.batch.begin(vk::PipelineLayout::null())?;
        self.submit(Some(window))?;
        self.wait()
    }

    /// Submits the commands. Only the copy to the window waits for the window's image, so the
    /// drawing can start before that is free.
    pub(crate) fn submit(&mut self, window: Option<&WindowImage>) -> Result<()> {
        let waits = [self.acquired.raw()];
        let signal = window.map(|window| window.written);
        let mut info = vk::SubmitInfo::default().signal_semaphores(signal.as_slice());
        if window.is_some() {
            info = info
                .wait_semaphores(&waits)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER]);
        }
        // SAFETY: the batch was begun, and a window's image was acquired with this slot's semaphore.
        unsafe { self.batch.submit(info) }
    }
}
