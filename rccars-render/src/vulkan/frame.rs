//! What each frame in flight has for itself.

use std::sync::Arc;

use ash::vk;

use super::{Bindings, Buffer, Commands, DescriptorSet, Device, Owned, WindowImage};
use crate::error::{During, Error, Result};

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
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    done: Owned<vk::Fence>,
    in_flight: bool,
    /// Signalled when the window's image may be written.
    pub(super) acquired: Owned<vk::Semaphore>,
    stream: StreamBuffer,
    retired: Vec<Box<dyn Send>>,
}

impl FrameSlot {
    pub(crate) fn new(device: &Arc<Device>, bindings: &mut Bindings) -> Result<Self> {
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        // SAFETY: the pool is for the device's queue, and frees its one buffer with itself.
        let (pool, commands, done) = unsafe {
            let pool = Owned::<vk::CommandPool>::new(device, &pool)?;
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool.raw())
                .command_buffer_count(1);
            let commands = device
                .raw
                .allocate_command_buffers(&one)
                .during("allocate a command buffer")?;
            (
                pool,
                commands[0],
                Owned::new(device, &vk::FenceCreateInfo::default())?,
            )
        };
        Ok(Self {
            pool,
            commands,
            done,
            in_flight: false,
            acquired: Owned::semaphore(device)?,
            stream: StreamBuffer::new(device, bindings, SMALLEST_STREAM)?,
            retired: Vec::new(),
        })
    }

    /// Waits for the slot's last frame, and drops what that retired.
    pub(crate) fn wait(&mut self) -> Result<()> {
        if self.in_flight {
            let (device, fences) = (&self.pool.device.raw, [self.done.raw()]);
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                device
                    .wait_for_fences(&fences, true, u64::MAX)
                    .during("finish a frame")?;
                device.reset_fences(&fences).during("reset a fence")?;
            }
            self.in_flight = false;
            self.retired.clear();
        }
        Ok(())
    }

    /// Keeps an object until this slot's frame, and so every earlier one, is done.
    pub(crate) fn retire(&mut self, object: impl Send + 'static) {
        self.retired.push(Box::new(object));
    }

    pub(crate) fn write_stream(&mut self, bindings: &mut Bindings, bytes: &[u8]) -> Result<()> {
        assert!(!self.in_flight);
        if bytes.len() > self.stream.buffer.size() {
            self.stream = StreamBuffer::new(&self.pool.device, bindings, bytes.len())?;
        }
        self.stream.buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    pub(crate) fn stream(&self) -> &StreamBuffer {
        &self.stream
    }

    pub(crate) fn begin(&self, bindings: &Bindings) -> Result<Commands<'_>> {
        assert!(!self.in_flight);
        let device = &self.pool.device.raw;
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the GPU is done with the pool's buffer.
        unsafe {
            device
                .reset_command_pool(self.pool.raw(), vk::CommandPoolResetFlags::empty())
                .during("reset its commands")?;
            device
                .begin_command_buffer(self.commands, &once)
                .during("begin a frame")?;
        }
        Ok(Commands {
            device,
            raw: self.commands,
            layout: bindings.layout(),
        })
    }

    /// Runs the commands. Only their copies wait for the window's image, not their drawing.
    pub(crate) fn submit(&mut self, window: Option<&WindowImage>) -> Result<()> {
        let (buffers, waits) = ([self.commands], [self.acquired.raw()]);
        let signal = window.map(|window| window.written);
        let mut info = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .signal_semaphores(signal.as_slice());
        if window.is_some() {
            info = info
                .wait_semaphores(&waits)
                .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER]);
        }
        let device = &self.pool.device;
        // SAFETY: the buffer was begun, the fence is unsignalled, and a window's image was
        // acquired with this slot's semaphore.
        unsafe {
            device
                .raw
                .end_command_buffer(self.commands)
                .during("record a frame")?;
            device
                .raw
                .queue_submit(device.queue, &[info], self.done.raw())
                .during("draw a frame")?;
        }
        self.in_flight = true;
        Ok(())
    }
}
