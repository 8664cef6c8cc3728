//! The plan of a frame, as a flat list of steps.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;
use foldhash::HashMap;

use super::view::DrawOrder;
use super::{Area, WrittenView};
use crate::Section;
use crate::assets::BoundMaterial;
use crate::geometry::Patches;
use crate::passes::CanvasBatches;
use crate::vulkan::PassStart;

/// A draw's push constants.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PushConstants(pub(super) [u8; 128]);

impl PushConstants {
    pub(crate) fn of<T: Pod>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Self>()) };
        let mut bytes = [0; _];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(bytes)
    }
}

/// Where vertices or indices start, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BufferOffset {
    Stream(usize),
    StartOf(vk::Buffer),
}

/// The geometry of one draw command.
pub(crate) struct DrawRange {
    pub(crate) vertices: BufferOffset,
    pub(crate) indices: Option<BufferOffset>,
    /// The range of indices if there are any, or else of vertices.
    pub(crate) elements: Range<u32>,
    pub(crate) instances: Range<u32>,
}

impl DrawRange {
    /// One instance of two triangles for each of these records in the stream.
    pub(crate) fn quads(records: usize, instances: Range<u32>) -> Self {
        Self {
            vertices: BufferOffset::Stream(records),
            indices: None,
            elements: 0..6,
            instances,
        }
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        self.elements.end == next.elements.start
            && self.vertices == next.vertices
            && self.indices == next.indices
            && self.instances == next.instances
    }

    pub(crate) fn triangles(&self) -> u64 {
        self.elements.len() as u64 / 3 * self.instances.len() as u64
    }
}

pub(crate) struct DrawCall {
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) textures: vk::DescriptorSet,
    /// An index into [`Plan::constants`].
    pub(crate) constants: usize,
    pub(crate) range: DrawRange,
}

pub(crate) enum Step {
    /// Starts a section of the profile. Only a profiled frame has these.
    Enter(Section),
    /// Ends the render pass, if there is one.
    End,
    Begin(PassStart),
    /// Clears depth, and with a colour also the picture.
    Clear(vk::Rect2D, Option<[f32; 3]>),
    SetArea(Area),
    /// Binds the view whose uniform is at this offset in the stream.
    SetView(usize),
    Draw(DrawCall),
}

/// One frame's plan. It is reused from frame to frame, so that its lists keep their memory.
#[derive(Default)]
pub(crate) struct Plan {
    /// Where each of the frame's views lies in the stream.
    pub(crate) views: Vec<WrittenView>,
    pub(crate) steps: Vec<Step>,
    /// The calls' push constants. Consecutive calls with equal ones share an entry.
    pub(super) constants: Vec<PushConstants>,
    /// Scratch space for sorting a view's draws.
    pub(super) order: Vec<DrawOrder>,
    /// Scratch space for their materials, with an entry for each draw.
    pub(super) materials: Vec<BoundMaterial>,
    /// Scratch space for the first draw that has each set of textures.
    pub(super) first_with_textures: HashMap<vk::DescriptorSet, usize>,
    /// Scratch space for a sea's patches.
    pub(crate) patches: Patches,
    /// Scratch space for batching the canvas.
    pub(crate) canvas_batches: CanvasBatches,
}

impl Plan {
    pub(super) fn clear(&mut self) {
        self.views.clear();
        self.steps.clear();
        self.constants.clear();
    }

    /// Adds a draw call, or extends the last one if this only continues its indices.
    pub(super) fn add_call(
        &mut self,
        pipeline: vk::Pipeline,
        textures: vk::DescriptorSet,
        constants: &PushConstants,
        range: DrawRange,
    ) {
        if self.constants.last() != Some(constants) {
            self.constants.push(*constants);
        }
        let constants = self.constants.len() - 1;
        if let Some(Step::Draw(last)) = self.steps.last_mut()
            && (last.pipeline, last.textures, last.constants) == (pipeline, textures, constants)
            && last.range.is_continued_by(&range)
        {
            last.range.elements.end = range.elements.end;
        } else {
            self.steps.push(Step::Draw(DrawCall {
                pipeline,
                textures,
                constants,
                range,
            }));
        }
    }
}

/// The part of `range` that a list of `len` items has.
pub(crate) fn within(range: &Range<u32>, len: usize) -> Range<u32> {
    let end = range.end.min(len as u32);
    range.start.min(end)..end
}
