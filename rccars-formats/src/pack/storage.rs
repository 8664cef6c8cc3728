//! Where a pack's bytes are.
#![allow(unsafe_code)]

use std::fs::File;
use std::path::Path;

use memmap2::Mmap;

use crate::{Error, Result};

pub(super) enum Storage {
    Mapped(Mmap),
    Memory(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl Storage {
    pub(super) fn map(path: &Path) -> Result<Self> {
        let failed = |cause| Error::io(path, &cause);
        let file = File::open(path).map_err(failed)?;
        // SAFETY: the map is read-only and its bytes are copied before use. No library can rule
        // out another process rewriting the file; our own tools replace files by renaming, which
        // leaves a mapped one intact.
        unsafe { Mmap::map(&file) }
            .map(Self::Mapped)
            .map_err(failed)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Memory(bytes) => (**bytes).as_ref(),
        }
    }

    /// Takes the pages around `part`, a slice of [`Self::bytes`], out of the process's memory. The
    /// system keeps them in its file cache while it has room.
    #[cfg(unix)]
    pub(super) fn release(&self, part: &[u8]) {
        /// Reading one page maps its neighbours too, in aligned groups of up to this many bytes.
        const NEIGHBOURHOOD: usize = 2 << 20;
        let Self::Mapped(map) = self else { return };
        let offset = part.as_ptr().addr() - map.as_ptr().addr();
        let start = offset.saturating_sub(NEIGHBOURHOOD);
        let end = (offset + part.len() + NEIGHBOURHOOD).min(map.len());
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the range is within the map. A page of a shared, read-only map comes back from
        // the file when it is next read, so no reader sees a change. Refusing the advice is harmless.
        let _ = unsafe { map.unchecked_advise_range(advice, start, end - start) };
    }

    /// Windows trims a process's mapped pages by itself.
    #[cfg(not(unix))]
    pub(super) fn release(&self, _part: &[u8]) {}
}
