//! Telling apart the processes that share a user's folder.
//!
//! Each process locks one of a series of numbered files, and the system releases that lock however
//! the process ends. The file holds a hash of the process's purpose, so that after a restart it
//! takes the same number.

use std::fs::{File, TryLockError};

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Debug)]
pub(crate) struct Slot {
    /// The slot's number, from 1.
    pub(crate) number: u32,
    /// Whether a process with the same purpose had it last, and did not [release](Self::release) it.
    pub(crate) is_resumed: bool,
    path: PathBuf,
    lock: File,
}

impl Slot {
    /// Takes the free slot of the series `name` that last had this `purpose`, or else the first
    /// free one.
    pub(crate) fn claim(folder: &Path, name: &str, purpose: &str) -> anyhow::Result<Self> {
        let note = format!("{:016x}\n", xxh3_64(purpose.as_bytes()));
        Self::find(folder, name, note.as_bytes())
            .with_context(|| format!("cannot lock a file in {}", folder.display()))
    }

    fn find(folder: &Path, name: &str, note: &[u8]) -> io::Result<Self> {
        // Looking at a slot locks it for a moment, so processes that start together take turns.
        let turn = open(&folder.join("slots.lock"))?;
        turn.lock()?;
        let mut first_free: Option<Self> = None;
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("{name}-{number}.lock"));
            if let Some(mut slot) = first_free.take_if(|_| !path.exists()) {
                slot.lock.set_len(0)?;
                slot.lock.rewind()?;
                slot.lock.write_all(note)?;
                return Ok(slot);
            }
            let lock = open(&path)?;
            match lock.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => continue,
                Err(TryLockError::Error(error)) => return Err(error),
            }
            let mut noted = Vec::new();
            (&lock).take(note.len() as u64).read_to_end(&mut noted)?;
            let slot = Self {
                number,
                is_resumed: noted == note,
                path,
                lock,
            };
            if slot.is_resumed {
                return Ok(slot);
            }
            first_free.get_or_insert(slot);
        }
    }

    /// The path of a file that belongs to the slot.
    pub(crate) fn file(&self, extension: &str) -> PathBuf {
        self.path.with_extension(extension)
    }

    /// Frees the slot and clears its purpose, so that the next process does not count as resuming
    /// it.
    pub(crate) fn release(self) {
        let _ = self.lock.set_len(0);
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_at_once_differ_and_each_finds_its_own_again() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |purpose| Slot::claim(folder.path(), "room", purpose).unwrap();
        let all = ["a", "a", "b"].map(claim);
        assert_eq!(all.each_ref().map(|slot| slot.number), [1, 2, 3]);
        drop(all);

        let resumed = claim("b");
        assert!(resumed.file("toml").ends_with("room-3.toml"));
        assert!(resumed.is_resumed);
        resumed.release();
        let fresh = claim("b");
        assert_eq!((fresh.number, fresh.is_resumed), (1, false));
    }
}
