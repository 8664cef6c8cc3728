//! Generated files kept on disk between runs.
//!
//! Each version of the generators has a folder. An entry is a file's bytes followed by a checksum,
//! and is written atomically. Every failure only means that the file is generated again.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rccars_formats::{AssetPath, FileReader};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

/// The number of other versions whose files are kept, so that two builds in use do not evict each
/// other.
const OTHER_VERSIONS_KEPT: usize = 1;
/// No generated file is this large, so a larger entry is not read.
const LARGEST_ENTRY: u64 = 1 << 30;

/// The files of mods may take this many bytes. The oldest make room for new ones.
const MOST_MOD_BYTES: u64 = 2 << 30;

type Checksum = [u8; 8];

pub(super) struct Cache {
    root: PathBuf,
    folder: PathBuf,
    prefix: &'static str,
    version: String,
}

impl Cache {
    /// The cache in the folder `root/<prefix><version>`. The `prefix` tells the built-in game from
    /// mods, and the `version` is a hash of the generating code.
    pub(super) fn new(root: &Path, prefix: &'static str, version: &str) -> Self {
        Self {
            root: root.to_owned(),
            folder: root.join(format!("{prefix}{version}")),
            prefix,
            version: version.to_owned(),
        }
    }

    pub(super) fn load(&self, path: &AssetPath) -> Option<Vec<u8>> {
        let (mut file, size) = self.open(path)?;
        let mut content = vec![0; size as usize];
        file.read_exact(&mut content).ok()?;
        ends_with(&mut file, self.checksum(path, &content)).then_some(content)
    }

    /// Like [`load`](Self::load), without holding the content in memory.
    pub(super) fn reader(&self, path: &AssetPath) -> Option<FileReader> {
        let (mut file, size) = self.open(path)?;
        let mut hasher = Xxh3::with_seed(self.seed(path));
        io::copy(&mut (&file).take(size), &mut hasher).ok()?;
        let is_whole = ends_with(&mut file, hasher.digest().to_le_bytes());
        (is_whole && file.rewind().is_ok()).then(|| FileReader::new(file, size))
    }

    /// Opens an entry, and returns it with the size of its content in bytes.
    fn open(&self, path: &AssetPath) -> Option<(File, u64)> {
        let entry = self.entry(path);
        // Opening a pipe would block.
        fs::metadata(&entry).ok().filter(Metadata::is_file)?;
        let file = File::open(entry).ok()?;
        let size = file.metadata().ok()?.len();
        let size = size.checked_sub(size_of::<Checksum>() as u64)?;
        (size <= LARGEST_ENTRY).then_some((file, size))
    }

    /// Writes an entry. It does not wait for the disk, because the checksum exposes an entry that a
    /// crash has cut short.
    pub(super) fn store(&self, path: &AssetPath, content: &[u8]) -> io::Result<()> {
        if !self.folder.is_dir() {
            self.remove_old_versions();
            fs::create_dir_all(&self.folder)?;
        }
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(content)?;
        draft.write_all(&self.checksum(path, content))?;
        draft.persist(self.entry(path))?;
        Ok(())
    }

    fn entry(&self, path: &AssetPath) -> PathBuf {
        self.folder.join(path.key().replace('/', "+"))
    }

    fn remove_old_versions(&self) {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let mut versions: Vec<_> = entries
            .filter(|entry| {
                entry
                    .file_name()
                    .to_str()
                    .is_some_and(|name| self.names_a_version(name))
            })
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        versions.sort();
        for (_, folder) in versions.iter().rev().skip(OTHER_VERSIONS_KEPT) {
            let _ = fs::remove_dir_all(folder);
        }
    }

    /// Removes the oldest entries until the rest fit in [`MOST_MOD_BYTES`].
    pub(super) fn trim(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let dated = entries.filter_map(|entry| {
            let file = entry.metadata().ok()?;
            Some((file.modified().ok()?, file.len(), entry.path()))
        });
        let mut entries: Vec<_> = dated.collect();
        entries.sort();
        let mut kept = 0;
        for (_, size, path) in entries.iter().rev() {
            kept += size;
            if kept > MOST_MOD_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Whether `name` is the folder of a version. The test is strict, because such folders get
    /// deleted and the root may hold other things.
    fn names_a_version(&self, name: &str) -> bool {
        name.strip_prefix(self.prefix).is_some_and(|version| {
            version.len() == self.version.len() && version.bytes().all(|c| c.is_ascii_hexdigit())
        })
    }

    fn checksum(&self, path: &AssetPath, content: &[u8]) -> Checksum {
        xxh3_64_with_seed(content, self.seed(path)).to_le_bytes()
    }

    /// The seed of an entry's checksum. It covers the name and the version, so that a misplaced
    /// entry is refused.
    fn seed(&self, path: &AssetPath) -> u64 {
        xxh3_64(path.key().as_bytes()) ^ xxh3_64(self.version.as_bytes())
    }
}

fn ends_with(entry: &mut File, expected: Checksum) -> bool {
    let mut stored = Checksum::default();
    entry.read_exact(&mut stored).is_ok() && stored == expected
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
        let cache = Cache::new(root.path(), "demo-", env!("CONTENT_VERSION"));
        let a = path("Sound/a.wav");
        let b = path("Sound/b.wav");
        cache.store(&a, b"content").unwrap();
        assert_eq!(cache.load(&a).as_deref(), Some(&b"content"[..]));
        let streamed = io::read_to_string(cache.reader(&a).unwrap());
        assert_eq!(streamed.unwrap(), "content");

        let whole = fs::read(cache.entry(&a)).unwrap();
        fs::write(cache.entry(&b), &whole).unwrap();
        assert_eq!(cache.load(&b), None);
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&whole[..at], &changed] {
                fs::write(cache.entry(&a), damaged).unwrap();
                assert!(cache.load(&a).is_none());
                assert!(cache.reader(&a).is_none());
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
        Cache::new(root.path(), "demo-", env!("CONTENT_VERSION"))
            .store(&path("a"), b"")
            .unwrap();
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 3);
        assert!(root.path().join("demo-notes").is_dir());
    }
}
