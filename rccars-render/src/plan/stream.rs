//! The data that is made anew for each frame: uniforms, bones, vertices, indices and instances.

use bytemuck::Pod;

/// The largest alignment that Vulkan may ask of a uniform buffer, and a multiple of all others.
const ALIGNMENT: usize = 256;

/// Writes straight into the memory that the GPU reads.
///
/// What does not fit is counted but not written. The renderer then makes a buffer of the
/// [needed size](Self::needed_size) and plans the frame again.
pub(crate) struct Stream<'a> {
    memory: &'a mut [u8],
    end: usize,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(memory: &'a mut [u8]) -> Self {
        Self { memory, end: 0 }
    }

    /// The bytes that all the records so far take.
    pub(crate) fn needed_size(&self) -> usize {
        // An empty list at the very end must still have an offset inside the buffer.
        self.end + 1
    }

    /// Moves on to an offset that suits any use, and returns it in bytes.
    pub(crate) fn align(&mut self) -> usize {
        self.end = self.end.next_multiple_of(ALIGNMENT);
        self.end
    }

    /// Appends records at an [aligned](Self::align) offset, and returns that offset.
    pub(crate) fn push<T: Pod>(&mut self, records: &[T]) -> usize {
        let offset = self.align();
        self.extend(records);
        offset
    }

    /// Appends records straight after the last.
    pub(crate) fn extend<T: Pod>(&mut self, records: &[T]) {
        let start = self.end;
        self.end += size_of_val(records);
        if let Some(room) = self.memory.get_mut(start..self.end) {
            room.copy_from_slice(bytemuck::cast_slice(records));
        }
    }
}
