//! The tagged chunks that the pack, scenes, curves, recordings and player files are made of.
//!
//! A chunk is a 16-bit tag, the absolute offset of its end, for some tags a count, and a payload.
//! Nothing in a chunk says reliably whether it has children, so each format descends by the tags
//! it knows.
//!
//! ```
//! use rccars_formats::chunk::{Chunks, Writer};
//!
//! let mut writer = Writer::new();
//! writer.chunk(0x0220, |entry| entry.u32(0x3022, 7));
//! let file = writer.finish()?;
//!
//! let entry = Chunks::new(&file).require(0x0220)?;
//! assert_eq!(entry.children().require(0x3022)?.u32()?, 7);
//! # Ok::<(), rccars_formats::Error>(())
//! ```

use crate::bytes::{Reader, decode_name, encode_name};
use crate::{Error, Result};

/// Whether chunks with this tag have a count between their header and their payload.
pub const fn has_count(tag: u16) -> bool {
    tag & 0x0400 != 0 || tag >> 12 == 9
}

/// The bytes from the start of a chunk with this tag to its payload.
pub const fn header_len(tag: u16) -> usize {
    if has_count(tag) { 10 } else { 6 }
}

/// One chunk, borrowed from its file.
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    tag: u16,
    count: u32,
    offset: usize,
    payload: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// What the chunk holds. Only the whole tag identifies a field, and only inside its parent.
    pub fn tag(&self) -> u16 {
        self.tag
    }

    /// The number of elements or children, or a scene node's type; 0 for tags without a count.
    /// It comes straight from the file and is not checked against the payload.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Where the header starts in the file.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Where the payload starts in the file.
    pub fn payload_offset(&self) -> usize {
        self.offset + header_len(self.tag)
    }

    /// The offset of the first byte after the chunk.
    pub fn end(&self) -> usize {
        self.payload_offset() + self.payload.len()
    }

    /// Everything after the header, children included.
    pub fn payload(&self) -> &'a [u8] {
        self.payload
    }

    /// The payload as a run of chunks.
    pub fn children(&self) -> Chunks<'a> {
        Chunks::at(self.payload, self.payload_offset())
    }

    /// The children of a container that starts with a value of `lead_len` bytes.
    pub fn children_after(&self, lead_len: usize) -> Result<Chunks<'a>> {
        self.reader().take(lead_len)?;
        Ok(Chunks::at(
            &self.payload[lead_len..],
            self.payload_offset() + lead_len,
        ))
    }

    /// The 32-bit number that the payload starts with.
    pub fn u32(&self) -> Result<u32> {
        self.reader().u32()
    }

    /// The payload up to its first NUL, each byte as the character of the same number.
    pub fn string(&self) -> String {
        decode_name(self.payload)
    }

    /// The [`count`](Self::count) elements of `N` bytes each that the payload starts with.
    pub fn elements<const N: usize>(&self) -> Result<&'a [[u8; N]]> {
        let (elements, _) = self.payload.as_chunks::<N>();
        elements.get(..self.count as usize).ok_or_else(|| {
            let count = self.count;
            let found = self.payload.len();
            self.error(format!(
                "expected {count} elements of {N} bytes, found {found} bytes"
            ))
        })
    }

    /// An error that names this chunk and its offset.
    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::at(self.offset, format!("chunk {:#06X}: {message}", self.tag))
    }

    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::at(self.payload, self.payload_offset())
    }
}

/// A run of sibling chunks. After an error it yields nothing more.
#[derive(Clone, Debug)]
pub struct Chunks<'a> {
    rest: &'a [u8],
    offset: usize,
}

impl<'a> Chunks<'a> {
    /// The top-level chunks of a file.
    pub fn new(file: &'a [u8]) -> Self {
        Self::at(file, 0)
    }

    /// The chunks in `bytes`, which start `offset` bytes into their file.
    pub(crate) fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self {
            rest: bytes,
            offset,
        }
    }

    /// The next chunk, which must have this tag.
    pub fn require(&mut self, tag: u16) -> Result<Chunk<'a>> {
        let found = match self.rest.first_chunk().map(|b| u16::from_le_bytes(*b)) {
            Some(found) if found == tag => return self.read(),
            Some(found) => format!("{found:#06X}"),
            None => "the end of the data".to_owned(),
        };
        let message = format!("expected chunk {tag:#06X}, found {found}");
        Err(Error::at(self.offset, message))
    }

    #[inline]
    fn read(&mut self) -> Result<Chunk<'a>> {
        let bytes = std::mem::take(&mut self.rest);
        let offset = self.offset;
        let cut = |_| Error::at(offset, "the data ends inside a chunk header");
        let mut header = Reader::at(bytes, offset);
        let tag = header.u16().map_err(cut)?;
        let end = header.u32().map_err(cut)? as usize;
        let count = if has_count(tag) {
            header.u32().map_err(cut)?
        } else {
            0
        };

        let earliest = offset + header_len(tag);
        let latest = offset + bytes.len();
        if !(earliest..=latest).contains(&end) {
            let message = format!(
                "chunk {tag:#06X} ends at {end:#X}, expected an end from {earliest:#X} to \
                 {latest:#X}; the file is cut or damaged"
            );
            return Err(Error::at(offset, message));
        }
        let (whole, rest) = bytes.split_at(end - offset);
        *self = Self::at(rest, end);
        Ok(Chunk {
            tag,
            count,
            offset,
            payload: &whole[header_len(tag)..],
        })
    }
}

impl<'a> Iterator for Chunks<'a> {
    type Item = Result<Chunk<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.read())
    }
}

/// Builds a chunked file.
///
/// Ends are absolute, so a file must be written through one writer from its first byte. A value
/// that does not fit the format is remembered and reported by [`finish`](Self::finish).
#[derive(Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
    failure: Option<Error>,
}

impl Writer {
    /// An empty file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The offset at which the next byte goes.
    pub(crate) fn position(&self) -> usize {
        self.bytes.len()
    }

    /// Writes a chunk whose payload `fill` writes. If the tag has a count, it is 0.
    pub fn chunk(&mut self, tag: u16, fill: impl FnOnce(&mut Self)) {
        self.counted(tag, 0, fill);
    }

    /// Writes a chunk with a count, which is left out if the tag has none.
    pub fn counted(&mut self, tag: u16, count: usize, fill: impl FnOnce(&mut Self)) {
        let start = self.open(tag, count);
        fill(self);
        self.close(start);
    }

    /// Appends bytes to the open chunk's payload.
    pub fn raw(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Appends floats to the open chunk's payload.
    pub fn raw_f32s(&mut self, values: &[f32]) {
        for value in values {
            self.raw(&value.to_le_bytes());
        }
    }

    /// Writes a chunk that holds these bytes. If the tag has a count, it is their number.
    pub fn bytes(&mut self, tag: u16, bytes: &[u8]) {
        self.counted(tag, bytes.len(), |chunk| chunk.raw(bytes));
    }

    /// Writes a chunk that holds one 16-bit number.
    pub fn u16(&mut self, tag: u16, value: u16) {
        self.chunk(tag, |chunk| chunk.raw(&value.to_le_bytes()));
    }

    /// Writes a chunk that holds one 32-bit number.
    pub fn u32(&mut self, tag: u16, value: u32) {
        self.chunk(tag, |chunk| chunk.raw(&value.to_le_bytes()));
    }

    /// Writes a chunk that holds one float.
    pub fn f32(&mut self, tag: u16, value: f32) {
        self.f32s(tag, &[value]);
    }

    /// Writes a chunk that holds these floats. If the tag has a count, it is their number.
    pub fn f32s(&mut self, tag: u16, values: &[f32]) {
        self.counted(tag, values.len(), |chunk| chunk.raw_f32s(values));
    }

    /// Writes a chunk that holds a string of characters from U+0001 to U+00FF, and a NUL.
    pub fn string(&mut self, tag: u16, text: &str) {
        match encode_name(text) {
            Ok(mut bytes) => {
                bytes.push(0);
                self.bytes(tag, &bytes);
            }
            Err(error) => self.fail(error),
        }
    }

    /// Makes [`finish`](Self::finish) fail. The first failure is the one reported.
    pub(crate) fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }

    /// The file's bytes.
    pub fn finish(self) -> Result<Vec<u8>> {
        self.failure.map_or(Ok(self.bytes), Err)
    }

    fn open(&mut self, tag: u16, count: usize) -> usize {
        let start = self.position();
        self.raw(&tag.to_le_bytes());
        self.raw(&[0; 4]);
        if has_count(tag) {
            let count = self.word(count);
            self.raw(&count);
        }
        start
    }

    fn close(&mut self, start: usize) {
        let end = self.word(self.position());
        self.bytes[start + 2..start + 6].copy_from_slice(&end);
    }

    fn word(&mut self, value: usize) -> [u8; 4] {
        let word = u32::try_from(value).unwrap_or_else(|_| {
            self.fail(Error::invalid("a chunked file cannot exceed 4 GiB"));
            0
        });
        word.to_le_bytes()
    }
}
