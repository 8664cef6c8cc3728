//! Filling device-local memory through one small staging buffer.

use std::sync::Arc;

use ash::vk;
use rccars_formats::csi;

use super::batch::CommandBatch;
use super::memory::ImageShape;
use super::texels::TexelFormat;
use super::transfer::{Transfer, whole_level};
use super::{Buffer, Device, Image};
use crate::error::Result;

/// The size of the staging buffer. A whole track passes through it in turns, so that the track is
/// never in memory twice.
const STAGING_BYTES: usize = 4 << 20;

/// Makes buffers and images and fills them. Their content is there for every frame that is
/// submitted after [`Uploader::send`], and they obey the frame rule from the start.
pub(crate) struct Uploader {
    batch: CommandBatch,
    /// The staging buffer, which exists only while there is something to upload.
    staging: Option<Buffer>,
    /// The bytes of it that `pending` reads.
    used: usize,
    pending: Vec<Transfer>,
}

impl Uploader {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            batch: CommandBatch::new(device)?,
            staging: None,
            used: 0,
            pending: Vec::new(),
        })
    }

    /// A vertex and index buffer with `parts`, back to back.
    pub(crate) fn geometry(&mut self, name: &str, parts: &[&[u8]]) -> Result<Buffer> {
        let size = parts.iter().map(|part| part.len()).sum();
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let buffer = Buffer::device_local(self.batch.device(), name, size, usage)?;
        let mut offset = 0;
        for chunk in parts.iter().flat_map(|part| part.chunks(STAGING_BYTES)) {
            let region = vk::BufferCopy::default()
                .src_offset(self.stage(name, &[chunk])?)
                .dst_offset(offset)
                .size(chunk.len() as u64);
            self.pending.push(Transfer::Buffer(buffer.raw(), region));
            offset += region.size;
        }
        Ok(buffer)
    }

    /// A texture with these mip levels, largest first, and no less precision than `stored` has.
    pub(crate) fn texture(
        &mut self,
        name: &str,
        levels: &[csi::Image],
        stored: csi::PixelFormat,
    ) -> Result<Image> {
        let format = if self.batch.device().adapter.has_packed_texels {
            TexelFormat::holding(stored)
        } else {
            TexelFormat::Rgba8
        };
        let size = |level: &csi::Image| [level.width(), level.height()];
        let shape = ImageShape {
            size: size(&levels[0]),
            format: format.raw(),
            levels: levels.len() as u32,
            samples: vk::SampleCountFlags::TYPE_1,
            usage: vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST,
        };
        let image = Image::new(self.batch.device(), name, &shape)?;
        let parts: Vec<_> = levels
            .iter()
            .map(|level| format.pack(level.pixels()))
            .collect();
        let mut offset = self.stage(name, &parts)?;
        let mut regions = Vec::new();
        for ((index, level), bytes) in (0..).zip(levels).zip(parts) {
            regions.push(whole_level(index, size(level)).buffer_offset(offset));
            offset += bytes.len() as u64;
        }
        self.pending.push(Transfer::Image(image.raw(), regions));
        Ok(image)
    }

    /// Whether anything has been staged and not yet sent.
    pub(crate) fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Sends what is staged, waits for it, and frees the staging buffer.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.send()?;
        self.batch.wait()?;
        self.staging = None;
        Ok(())
    }

    /// Submits the copies of what is staged.
    pub(crate) fn send(&mut self) -> Result<()> {
        let Some(staging) = self.staging.as_ref().filter(|_| !self.pending.is_empty()) else {
            return Ok(());
        };
        let commands = self.batch.begin(vk::PipelineLayout::null())?;
        for transfer in &self.pending {
            commands.upload(staging, transfer);
        }
        // SAFETY: the batch was just begun, and there are no semaphores.
        unsafe { self.batch.submit(vk::SubmitInfo::default()) }?;
        self.pending.clear();
        self.used = 0;
        Ok(())
    }

    /// Copies `parts` to the staging buffer, and returns where they begin.
    fn stage(&mut self, name: &str, parts: &[impl AsRef<[u8]>]) -> Result<u64> {
        let size: usize = parts.iter().map(|part| part.as_ref().len()).sum();
        if self.used + size > self.staging.as_ref().map_or(0, Buffer::size) {
            self.send()?;
        }
        self.batch.wait()?;
        self.staging.take_if(|staging| staging.size() < size);
        let staging = match &mut self.staging {
            Some(staging) => staging,
            none => none.insert(Buffer::staging(
                self.batch.device(),
                &format!("the upload of {name}"),
                size.max(STAGING_BYTES),
            )?),
        };
        let start = self.used;
        for part in parts.iter().map(AsRef::as_ref) {
            staging.bytes_mut()[self.used..][..part.len()].copy_from_slice(part);
            self.used += part.len();
        }
        // Vertices, indices and levels are all multiples of the 4 bytes that a copy must align to.
        debug_assert!(self.used.is_multiple_of(4));
        Ok(start as u64)
    }
}
