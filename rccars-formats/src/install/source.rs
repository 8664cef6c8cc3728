//! What an install is layered from.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Cursor, Read, Take};

use crate::{AssetPath, Error, Result};

/// A set of files: a pack, a folder, or anything that can produce bytes for a name.
pub trait Source: Send + Sync {
    /// Every file. An install asks once, when the source is added.
    fn paths(&self) -> Vec<AssetPath>;

    /// The content of one of [`paths`](Self::paths).
    fn read(&self, path: &AssetPath) -> Result<Vec<u8>>;

    /// The size of one of [`paths`](Self::paths), in bytes.
    fn size(&self, path: &AssetPath) -> Result<u64> {
        Ok(self.read(path)?.len() as u64)
    }

    /// One of [`paths`](Self::paths), to be read piece by piece. By default all of it is read first.
    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        self.read(path).map(FileReader::from)
    }
}

/// A file that is read once, from its start to its end.
pub struct FileReader(Take<Box<dyn Read + Send + Sync>>);

impl FileReader {
    /// The file of `size` bytes that `content` starts with.
    pub fn new(content: impl Read + Send + Sync + 'static, size: u64) -> Self {
        let content: Box<dyn Read + Send + Sync> = Box::new(content);
        Self(content.take(size))
    }

    /// The number of bytes not yet read.
    pub fn remaining(&self) -> u64 {
        self.0.limit()
    }
}

impl From<Vec<u8>> for FileReader {
    fn from(content: Vec<u8>) -> Self {
        let size = content.len() as u64;
        Self::new(Cursor::new(content), size)
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl fmt::Debug for FileReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FileReader({} bytes left)", self.remaining())
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<AssetPath, Vec<u8>>,
}

impl MemorySource {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one with the same path.
    pub fn insert(&mut self, path: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        self.files.insert(AssetPath::new(path)?, content.into());
        Ok(())
    }

    /// [`insert`](Self::insert) for chains of calls.
    pub fn with(mut self, path: &str, content: impl Into<Vec<u8>>) -> Result<Self> {
        self.insert(path, content)?;
        Ok(self)
    }
}

impl Source for MemorySource {
    fn paths(&self) -> Vec<AssetPath> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let content = self.files.get(path).cloned();
        content.ok_or_else(|| Error::not_found(path))
    }
}
