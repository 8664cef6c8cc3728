//! The GPU's clock.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::{Commands, Device, Owned};
use crate::error::{Result, VulkanContext};

/// Timestamps within one frame.
pub(crate) struct Timer {
    queries: Owned<vk::QueryPool>,
    capacity: u32,
}

impl Timer {
    /// `None` if the GPU has no clock.
    pub(crate) fn new(device: &Arc<Device>, capacity: u32) -> Result<Option<Self>> {
        if device.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(capacity.max(1));
        // SAFETY: the count is not 0.
        let queries = unsafe { Owned::new(device, &info) }?;
        Ok(Some(Self { queries, capacity }))
    }

    /// Comes first in the frame, outside any render pass.
    pub(crate) fn reset(&self, commands: &Commands<'_>) {
        // SAFETY: the range is the pool's.
        unsafe {
            commands
                .device
                .cmd_reset_query_pool(commands.raw, self.queries.raw(), 0, self.capacity)
        };
    }

    /// Notes when all earlier commands are done. Each index is used once.
    pub(crate) fn stamp(&self, commands: &Commands<'_>, index: u32) {
        assert!(index < self.capacity);
        let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the query exists and was reset.
        unsafe {
            commands
                .device
                .cmd_write_timestamp(commands.raw, stage, self.queries.raw(), index)
        };
    }

    /// The time from each of the first `count` stamps to the next, once their frame is done.
    pub(crate) fn intervals(&self, count: usize) -> Result<Vec<Duration>> {
        let device = &self.queries.device;
        let mut ticks = vec![0_u64; count.min(self.capacity as usize)];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the range is within the pool, and the results are 64 bits wide.
        unsafe {
            device
                .raw
                .get_query_pool_results(self.queries.raw(), 0, &mut ticks, flags)
        }
        .during("read its clock")?;
        let valid = u64::MAX >> (u64::BITS - device.adapter.timestamp_bits);
        let nanoseconds = f64::from(device.adapter.limits.timestamp_period);
        let interval = |pair: &[u64]| {
            Duration::from_nanos(
                ((pair[1].wrapping_sub(pair[0]) & valid) as f64 * nanoseconds) as u64,
            )
        };
        Ok(ticks.windows(2).map(interval).collect())
    }
}
