//! A frame as a flat list of steps and one run of bytes.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use super::Area;
use super::patches::Patches;
use crate::Section;

/// The largest alignment that Vulkan may ask of a uniform buffer, and a multiple of all others.
const STREAM_ALIGNMENT: usize = 256;

/// A draw's push constants.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Constants(pub(super) [u8; 128]);

impl Constants {
    pub(super) fn of<T: Pod>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Self>()) };
        let mut bytes = [0; _];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(bytes)
    }
}

/// Where vertices or indices start, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Stream(usize),
    Buffer(vk::Buffer, usize),
}

/// The geometry of one draw command.
pub(super) struct Shape {
    pub(super) vertices: Place,
    pub(super) indices: Option<Place>,
    /// Indices if there are any, else vertices.
    pub(super) elements: Range<u32>,
    pub(super) instances: Range<u32>,
}

impl Shape {
    /// One instance of two triangles for each of these records in the stream.
    pub(super) fn quads(records: usize, instances: Range<u32>) -> Self {
        Self {
            vertices: Place::Stream(records),
            indices: None,
            elements: 0..6,
            instances,
        }
    }

    pub(super) fn triangles(&self) -> u64 {
        self.elements.len() as u64 / 3 * self.instances.len() as u64
    }
}

pub(super) struct Call {
    pub(super) pipeline: vk::Pipeline,
    pub(super) textures: vk::DescriptorSet,
    pub(super) constants: Constants,
    pub(super) shape: Shape,
}

pub(super) enum Step {
    /// Only in a frame that is profiled.
    Enter(Section),
    /// Leaves the scaled world for the picture.
    SwitchToPicture,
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
    /// What the first target is cleared to.
    pub(super) background: [f32; 3],
    pub(super) steps: Vec<Step>,
    pub(super) stream: Stream,
    /// Scratch: a view's draws, in the order drawn.
    pub(super) order: Vec<usize>,
    /// Scratch: a sea's patches.
    pub(super) patches: Patches,
}

impl Plan {
    pub(super) fn clear(&mut self) {
        self.background = [0.0; 3];
        self.steps.clear();
        self.stream.0.clear();
    }

    pub(crate) fn stream(&self) -> &[u8] {
        &self.stream.0
    }
}

/// The data made for this frame: uniforms, bones, vertices, indices and instances.
#[derive(Default)]
pub(super) struct Stream(Vec<u8>);

impl Stream {
    /// Appends records at an offset that suits any use, and returns that.
    pub(super) fn push<T: Pod>(&mut self, records: &[T]) -> usize {
        let offset = self.0.len().next_multiple_of(STREAM_ALIGNMENT);
        self.0.resize(offset, 0);
        self.extend(records);
        offset
    }

    /// Appends records straight after the last.
    pub(super) fn extend<T: Pod>(&mut self, records: &[T]) {
        self.0.extend_from_slice(bytemuck::cast_slice(records));
    }
}

/// The part of `range` that a list of `len` items has.
pub(super) fn within(range: &Range<u32>, len: usize) -> Range<u32> {
    let end = range.end.min(len as u32);
    range.start.min(end)..end
}
