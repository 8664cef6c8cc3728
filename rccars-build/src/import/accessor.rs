//! The numbers in a file's buffers.

use std::borrow::Cow;

use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use rccars_formats::{Error, ErrorKind, Result};

use super::file::LARGEST_FILE;
use super::{GltfFile, MOST_TRIANGLES, get};

pub(super) struct Buffers<'a> {
    root: &'a Root,
    contents: Vec<Cow<'a, [u8]>>,
}

/// Evenly spaced elements of a buffer.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    is_normalized: bool,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(file: &'a GltfFile) -> Result<Self> {
        let mut contents = Vec::new();
        let mut total = 0;
        for buffer in &file.root.buffers {
            let content = file.fetch(buffer.uri.as_deref()).map_err(explain_missing)?;
            total += content.len() as u64;
            if total > LARGEST_FILE {
                return Err(Error::invalid("its buffers are over the limit of 512 MiB"));
            }
            contents.push(content);
        }
        Ok(Self {
            root: &file.root,
            contents,
        })
    }

    pub(super) fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = get(&self.root.buffer_views, index)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let content = self.contents.get(view.buffer.value());
        content
            .and_then(|content| content.get(start..)?.get(..view.byte_length.0 as usize))
            .ok_or_else(past_the_end)
    }

    /// All elements of an accessor. Components that it lacks are 1, as a colour's alpha is.
    pub(super) fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let read = self.reader(index)?;
        (0..get(&self.root.accessors, index)?.count.0 as usize)
            .map(read)
            .collect()
    }

    /// The [reader](Self::reader) of an attribute that a mesh may lack.
    pub(super) fn optional_reader<const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
    ) -> Result<Option<impl Fn(usize) -> Result<[f32; N]>>> {
        index.map(|index| self.reader(index)).transpose()
    }

    /// A function from the index of an element to its value. Vertex indices are read as `f32` too,
    /// which is exact for all that the limits allow.
    pub(super) fn reader<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<impl Fn(usize) -> Result<[f32; N]>> {
        let accessor = get(&self.root.accessors, index)?;
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(Error::invalid("an accessor has an unknown type"));
        };
        let count = accessor.count.0 as usize;
        if count > 3 * MOST_TRIANGLES {
            return Err(Error::invalid(format_args!(
                "an accessor has over {} elements",
                3 * MOST_TRIANGLES
            )));
        }
        let width = shape.multiplicity();
        let elements =
            |view, offset: u64, component: ComponentType, width: usize, is_normalized| {
                let stride = get(&self.root.buffer_views, view)?.byte_stride;
                let bytes = self
                    .view(view)?
                    .get(offset as usize..)
                    .ok_or_else(past_the_end)?;
                let stride = stride.map_or(width * component.size(), |stride| stride.0);
                Ok::<_, Error>(Elements {
                    bytes,
                    stride,
                    component,
                    is_normalized,
                })
            };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = accessor
            .buffer_view
            .map(|view| elements(view, offset, component.0, width, accessor.normalized))
            .transpose()?;

        let mut sparse = None;
        if let Some(patch) = &accessor.sparse
            && let Valid(index_type) = patch.indices.component_type
        {
            let places = elements(
                patch.indices.buffer_view,
                patch.indices.byte_offset.0,
                index_type.0,
                1,
                false,
            )?;
            let values = elements(
                patch.values.buffer_view,
                patch.values.byte_offset.0,
                component.0,
                width,
                accessor.normalized,
            )?;
            sparse = Some((count.min(patch.count.0 as usize), places, values));
        }

        Ok(move |at: usize| {
            if at >= count {
                return Err(Error::invalid("a face has a corner that is not there"));
            }
            let patched = sparse
                .as_ref()
                .and_then(|(count, places, values)| Some((values, places.find(at, *count)?)));
            let Some((elements, at)) = patched.or(dense.as_ref().map(|dense| (dense, at))) else {
                return Ok([0.0; N]);
            };
            let mut value = [1.0; N];
            for (part, number) in value.iter_mut().enumerate().take(width) {
                *number = elements.get(at, part).ok_or_else(past_the_end)?;
            }
            Ok(value)
        })
    }
}

impl Elements<'_> {
    fn get(&self, element: usize, part: usize) -> Option<f32> {
        let bytes = self
            .bytes
            .get(element.checked_mul(self.stride)?..)?
            .get(part * self.component.size()..)?;
        let (number, unit) = match self.component {
            ComponentType::I8 => (i8::from_le_bytes(*bytes.first_chunk()?).into(), 127.0),
            ComponentType::U8 => (u8::from_le_bytes(*bytes.first_chunk()?).into(), 255.0),
            ComponentType::I16 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), 32_767.0),
            ComponentType::U16 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), 65_535.0),
            ComponentType::U32 => (u32::from_le_bytes(*bytes.first_chunk()?) as f32, 1.0),
            ComponentType::F32 => (f32::from_le_bytes(*bytes.first_chunk()?), 1.0),
        };
        let number: f32 = if number.is_finite() { number } else { 0.0 };
        Some(if self.is_normalized {
            number / unit
        } else {
            number
        })
    }

    /// The place of `value` among the first `count` elements, which ascend.
    fn find(&self, value: usize, count: usize) -> Option<usize> {
        let mut range = 0..count;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match (self.get(middle, 0)? as usize).cmp(&value) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }
}

/// Makes a missing buffer an error of the glTF file, which is the one that the modder knows.
fn explain_missing(error: Error) -> Error {
    if error.kind() != ErrorKind::NotFound {
        return error;
    }
    Error::invalid(format_args!(
        "its geometry is in {:.200}, which is missing. Copy that into the mod, or export as glTF Binary",
        error.file().unwrap_or_default()
    ))
}

fn past_the_end() -> Error {
    Error::invalid("its data ends too soon")
}
