//! A frame as a flat list of steps and one run of bytes.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use super::{Area, PlacedView};
use crate::Section;
use crate::geometry::Patches;
use crate::vulkan::PassStart;

/// The largest alignment that Vulkan may ask of a uniform buffer, and a multiple of all others.
const STREAM_ALIGNMENT: usize = 256;

/// A draw's push constants.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Constants(pub(super) [u8; 128]);

impl Constants {
    pub(crate) fn of<T: Pod>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Self>()) };
        let mut bytes = [0; _];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(bytes)
    }
}

/// Where vertices or indices start, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Stream(usize),
    Buffer(vk::Buffer, usize),
}

/// The geometry of one draw command.
pub(crate) struct Shape {
    pub(crate) vertices: Place,
    pub(crate) indices: Option<Place>,
    /// Indices if there are any, else vertices.
    pub(crate) elements: Range<u32>,
    pub(crate) instances: Range<u32>,
}

impl Shape {
    /// One instance of two triangles for each of these records in the stream.
    pub(crate) fn quads(records: usize, instances: Range<u32>) -> Self {
        Self {
            vertices: Place::Stream(records),
            indices: None,
            elements: 0..6,
            instances,
        }
    }

    pub(crate) fn triangles(&self) -> u64 {
        self.elements.len() as u64 / 3 * self.instances.len() as u64
    }
}

pub(crate) struct Call {
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) textures: vk::DescriptorSet,
    pub(crate) constants: Constants,
    pub(crate) shape: Shape,
}

pub(crate) enum Step {
    /// Only in a frame that is profiled.
    Enter(Section),
    /// Ends the render pass, if there is one.
    End,
    Begin(PassStart),
    /// Clears depth, and with a colour also the picture.
    Clear(vk::Rect2D, Option<[f32; 3]>),
    SetArea(Area),
    /// Binds the view whose uniform is at this offset in the stream.
    SetView(usize),
    Draw(Call),
}

/// Kept from frame to frame for its memory.
#[derive(Default)]
pub(crate) struct Plan {
    /// As the frame's views.
    pub(crate) views: Vec<PlacedView>,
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

    /// Makes one call of the last two steps, if the second only goes on with the indices of the first.
    pub(crate) fn join_last_calls(&mut self) {
        let state = |call: &Call| {
            (
                call.pipeline,
                call.textures,
                call.constants,
                call.shape.vertices,
                call.shape.indices,
            )
        };
        if let [.., Step::Draw(first), Step::Draw(second)] = &mut self.steps[..]
            && state(first) == state(second)
            && first.shape.elements.end == second.shape.elements.start
        {
            first.shape.elements.end = second.shape.elements.end;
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
