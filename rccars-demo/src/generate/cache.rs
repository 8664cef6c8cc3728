//! Generated files kept on disk between runs.
//!
//! Each version of the generators has a folder. An entry is a file's bytes followed by a checksum,
//! and is written atomically. Every failure only means that the file is generated again.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rccars_formats::AssetPath;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A fingerprint of the code that generates the content and simulates the opponents' laps.
const CONTENT_VERSION: &str = env!("CONTENT_VERSION");
const FOLDER_PREFIX: &str = "demo-";
/// Versions kept beside this one, so that two builds in use do not evict each other.
const OTHER_VERSIONS_KEPT: usize = 3;
/// No generated file is this large, so a larger entry is not read.
const LARGEST_ENTRY: u64 = 256 << 20;

pub(super) struct Cache {
    root: PathBuf,
    folder: PathBuf,
}

impl Cache {
    pub(super) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            folder: root.join(format!("{FOLDER_PREFIX}{CONTENT_VERSION}")),
        }
    }

    pub(super) fn load(&self, path: &AssetPath) -> Option<Vec<u8>> {
        let entry = self.entry(path);
        fs::metadata(&entry)
            .ok()
            .filter(|file| file.is_file() && file.len() <= LARGEST_ENTRY)?;
        let mut bytes = fs::read(entry).ok()?;
        let (content, stored) = bytes.split_last_chunk()?;
        (checksum(path, content) == *stored)
            .then_some(content.len())
            .map(|length| {
                bytes.truncate(length);
                bytes
            })
    }

    /// Does not wait for the disk: the checksum exposes an entry that a crash has cut short.
    pub(super) fn store(&self, path: &AssetPath, content: &[u8]) -> io::Result<()> {
        if !self.folder.is_dir() {
            self.remove_old_versions();
            fs::create_dir_all(&self.folder)?;
        }
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(content)?;
        draft.write_all(&checksum(path, content))?;
        draft.persist(self.entry(path))?;
        Ok(())
    }

    fn entry(&self, path: &AssetPath) -> PathBuf {
        self.folder.join(path.key().replace('/', "+"))
    }

    fn remove_old_versions(&self) {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let mut versions: Vec<_> = entries
            .filter(|entry| entry.file_name().to_str().is_some_and(names_a_version))
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        versions.sort();
        for (_, folder) in versions.iter().rev().skip(OTHER_VERSIONS_KEPT) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// Strict, because the root may be a folder that holds other things.
fn names_a_version(name: &str) -> bool {
    name.strip_prefix(FOLDER_PREFIX).is_some_and(|version| {
        version.len() == CONTENT_VERSION.len() && version.bytes().all(|c| c.is_ascii_hexdigit())
    })
}

/// Covers the name and the version too, so that a misplaced entry is refused.
fn checksum(path: &AssetPath, content: &[u8]) -> [u8; 8] {
    let seed = xxh3_64(path.key().as_bytes()) ^ xxh3_64(CONTENT_VERSION.as_bytes());
    xxh3_64_with_seed(content, seed).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(name: &str) -> AssetPath {
        AssetPath::new(name).unwrap()
    }

    #[test]
    fn an_entry_that_is_cut_changed_or_misplaced_is_refused() {
        let root = tempfile::tempdir().unwrap();
        let (cache, a, b) = (
            Cache::new(root.path()),
            path("Sound/a.wav"),
            path("Sound/b.wav"),
        );
        cache.store(&a, b"content").unwrap();
        assert_eq!(cache.load(&a).as_deref(), Some(&b"content"[..]));

        let whole = fs::read(cache.entry(&a)).unwrap();
        fs::write(cache.entry(&b), &whole).unwrap();
        assert_eq!(cache.load(&b), None);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&whole[..at], &changed] {
                fs::write(cache.entry(&a), damaged).unwrap();
                assert_eq!(cache.load(&a), None);
            }
        }
    }

    #[test]
    fn a_new_version_evicts_old_ones_and_nothing_else() {
        let root = tempfile::tempdir().unwrap();
        for version in 0..6 {
            fs::create_dir(root.path().join(format!("demo-{version:016x}"))).unwrap();
        }
        fs::create_dir(root.path().join("demo-notes")).unwrap();
        Cache::new(root.path()).store(&path("a"), b"").unwrap();
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 5);
        assert!(root.path().join("demo-notes").is_dir());
    }
}
