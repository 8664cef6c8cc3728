//! Parsing a large file of the game where the system has cached it, instead of copying it first.
#![allow(unsafe_code)]

use std::path::Path;
use std::ptr;
use std::sync::Arc;
use std::thread;

use memmap2::Mmap;

use super::Install;
use crate::{AssetPath, Source};

/// A smaller file is copied as quickly as it is mapped. In bytes.
const WORTH_MAPPING: u64 = 1 << 20;

impl Install {
    /// The file at `path` in `source`, if it is a large one of the game folder. A mod's file is never mapped,
    /// since its author saves over it during a game.
    pub(super) fn map(&self, path: &AssetPath, source: &Arc<dyn Source>) -> Option<Mmap> {
        let loose = self.loose.as_deref()?;
        if !ptr::addr_eq(loose, Arc::as_ptr(source))
            || loose.checked_size(path).ok()? < WORTH_MAPPING
        {
            return None;
        }
        map_whole(loose.on_disk(path).ok()?)
    }
}

/// Unmapping a track takes a millisecond that nothing has to wait for.
pub(super) fn release(map: Mmap) {
    // If there is no thread to be had, the map is dropped here.
    let _ = thread::Builder::new().spawn(|| drop(map));
}

/// `None` unless every byte could be brought into memory. Reading the file then tells the cause.
#[cfg(target_os = "linux")]
fn map_whole(path: &Path) -> Option<Mmap> {
    let file = std::fs::File::open(path).ok()?;
    // SAFETY: the map is never written, and nothing reads it after parsing. We never write into the game
    // folder. `Install::parse` tells others how to replace a file there, which no library can enforce.
    let map = unsafe { Mmap::map(&file) }.ok()?;
    let half = map.len() / 2;
    // Filling holds a lock on the address space that a starting thread needs, so both threads start first.
    let started = std::sync::Barrier::new(2);
    let fill = |start, length| {
        started.wait();
        map.advise_range(memmap2::Advice::PopulateRead, start, length)
    };
    thread::scope(|scope| {
        let later = thread::Builder::new().spawn_scoped(scope, || fill(half, map.len() - half));
        let later = later.ok()?;
        fill(0, half).ok()?;
        later.join().ok()?.ok()
    })?;
    Some(map)
}

/// Other systems cannot check a map beforehand, so a fault of the disk would end the program.
#[cfg(not(target_os = "linux"))]
fn map_whole(_: &Path) -> Option<Mmap> {
    None
}
