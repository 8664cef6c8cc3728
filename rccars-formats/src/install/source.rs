//! What an install is layered from.

use std::collections::BTreeMap;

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
