//! The plan of a frame: a flat list of steps, and one stream of bytes.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use super::{Area, WrittenView};
use crate::Section;
use crate::geometry::Patches;
use crate::vulkan::PassStart;

/// The largest alignment that Vulkan may ask of a uniform buffer, and a multiple of all others.
const STREAM_ALIGNMENT: usize = 256;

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
    Buffer(vk::Buffer, usize),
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

    pub(crate) fn triangles(&self) -> u64 {
        self.elements.len() as u64 / 3 * self.instances.len() as u64
    }
}

pub(crate) struct DrawCall {
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) textures: vk::DescriptorSet,
    pub(crate) constants: PushConstants,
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
    pub(crate) stream: Stream,
    /// Scratch: a view's draws, in the order drawn.
    pub(crate) order: Vec<usize>,
    /// Scratch: a sea's patches.
    pub(crate) patches: Patches,
}

impl Plan {
    pub(crate) fn clear(&mut self) {
        self.views.clear();
        self.steps.clear();
        self.stream.0.clear();
    }

    /// Merges the last two steps if they are draw calls with the same state and the second
    /// continues the first one's indices.
    pub(crate) fn join_last_calls(&mut self) {
        let state = |call: &DrawCall| {
            (
                call.pipeline,
                call.textures,
                call.constants,
                call.range.vertices,
                call.range.indices,
            )
        };
        if let [.., Step::Draw(first), Step::Draw(second)] = &mut self.steps[..]
            && state(first) == state(second)
            && first.range.elements.end == second.range.elements.start
        {
            first.range.elements.end = second.range.elements.end;
            self.steps.pop();
        }
    }

    pub(crate) fn stream(&self) -> &[u8] {
        &self.stream.0
    }
}

/// The data made for this frame: uniforms, bones, vertices, indices and instances.
#[derive(Default)]
pub(crate) struct Stream(Vec<u8>);

impl Stream {
    /// Appends records at an offset that suits any use, and returns that.
    pub(crate) fn push<T: Pod>(&mut self, records: &[T]) -> usize {
        let offset = self.0.len().next_multiple_of(STREAM_ALIGNMENT);
        self.0.resize(offset, 0);
        self.extend(records);
        offset
    }

    /// Appends records straight after the last.
    pub(crate) fn extend<T: Pod>(&mut self, records: &[T]) {
        self.0.extend_from_slice(bytemuck::cast_slice(records));
    }
}

/// The part of `range` that a list of `len` items has.
pub(crate) fn within(range: &Range<u32>, len: usize) -> Range<u32> {
    let end = range.end.min(len as u32);
    range.start.min(end)..end
}
