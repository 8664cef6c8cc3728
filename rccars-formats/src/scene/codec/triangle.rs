//! A short cut for the faces that make up nearly all of a scene's bytes.
//!
//! A triangle laid out exactly as it would be written needs no layout, and its chunks can be
//! matched one after another instead of being looked up. Any other face takes the general way.

use super::layout::Layout;
use super::record::Record;
use super::schema as tag;
use crate::chunk::{Chunk, has_count, header_len};
use crate::scene::{Face, FourCc, Layer, Layers, Role};

const CORNERS: u32 = 3;
/// More layers than the game has roles for.
const MOST_LAYERS: u32 = 16;

pub(super) fn read(chunk: &Chunk<'_>) -> Option<Face> {
    let mut cursor = Cursor {
        rest: chunk.payload(),
        end: chunk.end(),
    };
    if cursor.word()? != CORNERS {
        return None;
    }
    let vector = |words: [u32; 3]| words.map(f32::from_bits);
    let face = Face {
        corners: cursor.words::<3>(tag::CORNERS)?.into(),
        normals: match cursor.words::<9>(tag::NORMALS) {
            Some([a, b, c, d, e, f, g, h, i]) => {
                [vector([a, b, c]), vector([d, e, f]), vector([g, h, i])].into()
            }
            None => Default::default(),
        },
        colour: cursor.value(tag::COLOUR),
        material: cursor.value(tag::MATERIAL),
        normal: cursor.words(tag::NORMAL).map(vector),
        unknown: cursor.value(tag::FACE_UNKNOWN),
        layers: if cursor.rest.is_empty() {
            Layers::new()
        } else {
            layers(&mut cursor)?
        },
        layout: Layout::default(),
    };
    cursor.rest.is_empty().then_some(face)
}

fn layers(cursor: &mut Cursor<'_>) -> Option<Layers> {
    if cursor.open(tag::LAYERS)? != cursor.end {
        return None;
    }
    let count = cursor
        .word()
        .filter(|count| (1..=MOST_LAYERS).contains(count))?;
    let mut layers = Layers::with_capacity(count as usize);
    for _ in 0..count {
        let end = cursor.open(Layer::TAG)?;
        layers.push(Layer {
            texture: cursor.value(tag::TEXTURE)?,
            role: Role(FourCc::from(cursor.value(tag::ROLE)?)),
            unknown: cursor.value(tag::LAYER_UNKNOWN),
            uvs: cursor.words::<3>(tag::UVS)?.into(),
            layout: Layout::default(),
        });
        if end != cursor.position() {
            return None;
        }
    }
    Some(layers)
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a [u8],
    /// The offset in the file at which `rest` ends.
    end: usize,
}

impl Cursor<'_> {
    fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    fn word(&mut self) -> Option<u32> {
        let word;
        (word, self.rest) = self.rest.split_first_chunk()?;
        Some(u32::from_le_bytes(*word))
    }

    /// Passes the tag and the end of a chunk that must have this tag, and returns that end.
    #[inline(always)]
    fn open(&mut self, tag: u16) -> Option<usize> {
        self.rest = self.rest.strip_prefix(&tag.to_le_bytes())?;
        Some(self.word()? as usize)
    }

    /// The next chunk, if it has this tag and `N` words, and any count is a triangle's. Otherwise
    /// the cursor stays.
    #[inline(always)]
    fn words<const N: usize>(&mut self, tag: u16) -> Option<[u32; N]> {
        let mut ahead = *self;
        if ahead.open(tag)? != self.position() + header_len(tag) + 4 * N
            || (has_count(tag) && ahead.word()? != CORNERS)
        {
            return None;
        }
        let (payload, rest) = ahead.rest.split_at_checked(4 * N)?;
        self.rest = rest;
        Some(std::array::from_fn(|index| {
            u32::from_le_bytes(payload.as_chunks().0[index])
        }))
    }

    #[inline(always)]
    fn value(&mut self, tag: u16) -> Option<u32> {
        self.words(tag).map(|[word]| word)
    }
}
