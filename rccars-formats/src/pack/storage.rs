//! Where a pack's bytes are.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use memmap2::Mmap;

/// Files are read, not mapped: a pack that is cut short or whose drive goes away in mid-race then
/// gives an error, where a map would end the process.
pub(super) enum Storage {
    File(Mutex<File>),
    Memory(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl Storage {
    /// The `length` bytes from `offset`.
    pub(super) fn read(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        match self {
            Self::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset as u64))?;
                file.by_ref().take(length as u64).read_to_end(&mut bytes)?;
            }
            Self::Memory(all) => {
                let rest = (**all).as_ref().get(offset..).unwrap_or_default();
                bytes.extend_from_slice(&rest[..length.min(rest.len())]);
            }
        }
        if bytes.len() < length {
            return Err(io::Error::other("the pack has been cut short"));
        }
        Ok(bytes)
    }
}

/// Maps a pack for reading its directory, whose size is known only once it has been read.
pub(super) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the map is read-only, and lives only while the directory is copied out of it. No
    // library can rule out another process rewriting the file in that moment; our own tools replace
    // files by renaming, which leaves a mapped one intact.
    unsafe { Mmap::map(file) }
}
