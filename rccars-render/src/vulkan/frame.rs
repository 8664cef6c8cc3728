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
        let mut buffer = Buffer::writable(device, NAME, size.next_power_of_two(), usage)?;
        // Touching every page now keeps the page faults out of a race's busiest frames.
        buffer.bytes_mut().fill(0);
        Ok(Self {
            set: bindings.stream_set(&buffer)?,
            buffer,
        })
    }
}

/// Used in this order: `wait`, `stream_memory`, `begin`, `submit`.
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

    /// The stream's memory, for the CPU to write. Reading it may be very slow.
    pub(crate) fn stream_memory(&mut self) -> &mut [u8] {
        assert!(!self.batch.is_in_flight());
        self.stream.buffer.bytes_mut()
    }

    /// Replaces the stream by one of at least `size` bytes if it is smaller, and returns whether it was.
    pub(crate) fn grow_stream(&mut self, bindings: &mut Bindings, size: usize) -> Result<bool> {
        assert!(!self.batch.is_in_flight());
        let is_too_small = self.stream.buffer.size() < size;
        if is_too_small {
            self.stream = StreamBuffer::new(self.batch.device(), bindings, size)?;
        }
        Ok(is_too_small)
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
