//! A command buffer that is recorded, run and waited for, over and over.

use std::sync::Arc;

use ash::vk;

use super::{Commands, Device, Owned};
use crate::error::{Result, VulkanContext};

/// Used in this order: `wait`, `begin`, `submit`.
pub(super) struct CommandBatch {
    pool: Owned<vk::CommandPool>,
    commands: vk::CommandBuffer,
    done: Owned<vk::Fence>,
    in_flight: bool,
}

impl CommandBatch {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let pool = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        // SAFETY: the pool is for the device's queue, and frees its one buffer with itself.
        unsafe {
            let pool = Owned::<vk::CommandPool>::new(device, &pool)?;
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool.raw())
                .command_buffer_count(1);
            let commands = device
                .raw
                .allocate_command_buffers(&one)
                .during("allocate a command buffer")?;
            Ok(Self {
                pool,
                commands: commands[0],
                done: Owned::new(device, &vk::FenceCreateInfo::default())?,
                in_flight: false,
            })
        }
    }

    pub(super) fn device(&self) -> &Arc<Device> {
        &self.pool.device
    }

    /// Whether it has been submitted and not yet waited for.
    pub(super) fn is_in_flight(&self) -> bool {
        self.in_flight
    }

    pub(super) fn wait(&mut self) -> Result<()> {
        if self.in_flight {
            let device = &self.device().raw;
            let fences = [self.done.raw()];
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                device
                    .wait_for_fences(&fences, true, u64::MAX)
                    .during("finish its commands")?;
                device.reset_fences(&fences).during("reset a fence")?;
            }
            self.in_flight = false;
        }
        Ok(())
    }

    /// `layout` may be null if nothing will be bound.
    pub(super) fn begin(&self, layout: vk::PipelineLayout) -> Result<Commands<'_>> {
        assert!(!self.in_flight);
        let device = &self.device().raw;
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the GPU is done with the pool's buffer.
        unsafe {
            device
                .reset_command_pool(self.pool.raw(), vk::CommandPoolResetFlags::empty())
                .during("reset its commands")?;
            device
                .begin_command_buffer(self.commands, &once)
                .during("begin its commands")?;
        }
        Ok(Commands {
            device,
            raw: self.commands,
            layout,
        })
    }

    /// Runs the commands, with the semaphores of `info`.
    ///
    /// # Safety
    /// The batch must have been begun, and the semaphores must be valid for a submission.
    pub(super) unsafe fn submit(&mut self, info: vk::SubmitInfo<'_>) -> Result<()> {
        let device = self.device();
        let buffers = [self.commands];
        // SAFETY: the fence is unsignalled, and the rest is passed on to the caller.
        unsafe {
            device
                .raw
                .end_command_buffer(self.commands)
                .during("record its commands")?;
            device
                .raw
                .queue_submit(
                    device.queue,
                    &[info.command_buffers(&buffers)],
                    self.done.raw(),
                )
                .during("run its commands")?;
        }
        self.in_flight = true;
        Ok(())
    }
}
