//! Reading the list of files at the head of a pack.

use super::{Cipher, tag};
use crate::chunk::{Chunk, Chunks, header_len};
use crate::{AssetPath, Error, Result};

/// What the directory says about one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The path relative to the game folder.
    pub path: AssetPath,
    /// The size of the content in bytes.
    pub size: u32,
    /// Where the file's chunk starts in the pack; the content follows its 10-byte header.
    pub offset: u32,
    /// Bit 0x20 marks enciphered content. The meaning of the others is unknown.
    pub flags: u32,
}

pub(super) fn parse(pack: &[u8]) -> Result<(Cipher, Vec<Entry>)> {
    if !pack.starts_with(&tag::ROOT.to_le_bytes()) {
        return Err(Error::at(
            0,
            "not an RC Cars pack: expected the bytes 10 52",
        ));
    }
    let root = Chunks::new(pack).require(tag::ROOT)?;
    let mut cipher = Cipher::default();
    let mut entries = None;
    for child in root.children_after(size_of::<f32>())? {
        let child = child?;
        match child.tag() {
            tag::KEY => {
                let key = child.payload().split(|&byte| byte == 0).next();
                cipher = Cipher::new(key.unwrap_or_default());
            }
            tag::ENTRIES => entries = Some(parse_entries(&child, pack.len())?),
            _ => {}
        }
    }
    // Slider files have the same root tag, so the list is what makes a pack.
    let entries = entries.ok_or_else(|| root.error("not an RC Cars pack: no list of files"))?;
    Ok((cipher, entries))
}

fn parse_entries(list: &Chunk, pack_len: usize) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for child in list.children() {
        let child = child?;
        if child.tag() != tag::ENTRY {
            continue;
        }
        let entry = parse_entry(&child)?;
        let end = u64::from(entry.offset) + header_len(tag::FILE) as u64 + u64::from(entry.size);
        if end > pack_len as u64 {
            return Err(child.error(format!(
                "{} ends at byte {end}, but the pack has {pack_len}; it is cut short",
                entry.path
            )));
        }
        entries.push(entry);
    }
    Ok(entries)
}

fn parse_entry(entry: &Chunk) -> Result<Entry> {
    let mut name = None;
    let mut size = None;
    let mut offset = None;
    let mut flags = 0;
    for field in entry.children() {
        let field = field?;
        match field.tag() {
            tag::NAME => name = Some(field.string()),
            tag::SIZE => size = Some(field.u32()?),
            tag::OFFSET => offset = Some(field.u32()?),
            tag::FLAGS => flags = field.u32()?,
            _ => {}
        }
    }
    let (Some(name), Some(size), Some(offset)) = (name, size, offset) else {
        return Err(entry.error("expected a name, a size and an offset"));
    };
    Ok(Entry {
        path: AssetPath::new(&name).map_err(|error| entry.error(error))?,
        size,
        offset,
        flags,
    })
}
