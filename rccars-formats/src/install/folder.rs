//! Loose files on disk, found without regard to letter case.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::{AssetPath, Error, FileReader, Result, Source};

/// The game's own files lie at most two folders deep.
const MAX_DEPTH: usize = 8;
/// A retail install has about 2,000 files; far more means that this is some other folder.
const MAX_ENTRIES: usize = 200_000;
/// The largest retail file, the intro film, has 84 MB.
const MAX_FILE_SIZE: u64 = 1 << 30;

/// The files below a folder, listed once.
#[derive(Debug)]
pub(super) struct Folder {
    files: BTreeMap<AssetPath, PathBuf>,
}

impl Folder {
    pub(super) fn open(root: &Path) -> Result<Self> {
        let mut walk = Walk::default();
        let top = children(root).map_err(|cause| Error::io(root, &cause))?;
        walk.ancestors.extend(fs::canonicalize(root));
        walk.visit(top, "", 0)
            .map_err(|error| error.in_file(root.display()))?;
        Ok(Self { files: walk.files })
    }

    /// Takes a file out of the listing and says where it is on disk.
    pub(super) fn remove(&mut self, path: &AssetPath) -> Option<PathBuf> {
        self.files.remove(path)
    }

    fn on_disk(&self, path: &AssetPath) -> Result<&Path> {
        let found = self.files.get(path).map(PathBuf::as_path);
        found.ok_or_else(|| Error::not_found(path))
    }

    fn checked_size(&self, path: &AssetPath) -> Result<u64> {
        match self.size(path)? {
            size @ ..=MAX_FILE_SIZE => Ok(size),
            _ => Err(Error::invalid("larger than the limit of 1 GiB").in_file(path)),
        }
    }
}

// Errors name the path inside the install, so that a pasted report shows no personal folder.
impl Source for Folder {
    fn paths(&self) -> Vec<AssetPath> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        self.checked_size(path)?;
        fs::read(self.on_disk(path)?).map_err(|cause| Error::stream(&cause).in_file(path))
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        let metadata = fs::metadata(self.on_disk(path)?);
        Ok(metadata
            .map_err(|cause| Error::stream(&cause).in_file(path))?
            .len())
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        let size = self.checked_size(path)?;
        let file = fs::File::open(self.on_disk(path)?);
        let file = file.map_err(|cause| Error::stream(&cause).in_file(path))?;
        Ok(FileReader::new(file, size))
    }
}

#[derive(Default)]
struct Walk {
    files: BTreeMap<AssetPath, PathBuf>,
    /// The real paths of the folders being walked; a link back to one would loop.
    ancestors: HashSet<PathBuf>,
    entries: usize,
}

impl Walk {
    fn visit(&mut self, entries: Vec<PathBuf>, prefix: &str, depth: usize) -> Result<()> {
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES {
            let message = format!("holds more than the limit of {MAX_ENTRIES} files");
            return Err(Error::invalid(message));
        }
        for on_disk in entries {
            let name = on_disk.file_name().unwrap_or_default().to_string_lossy();
            // Hidden entries belong to other programs: `.git` in a mod, `._name` from macOS.
            if name.starts_with('.') {
                continue;
            }
            let Ok(path) = AssetPath::new(&format!("{prefix}{name}")) else {
                continue;
            };
            if on_disk.is_file() {
                self.files.entry(path).or_insert(on_disk);
            } else if depth < MAX_DEPTH {
                self.descend(&on_disk, &path, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Passes over what cannot be listed, such as `lost+found`: a file that the game needs from
    /// there is reported when it is asked for.
    fn descend(&mut self, folder: &Path, path: &AssetPath, depth: usize) -> Result<()> {
        if let (Ok(real), Ok(entries)) = (fs::canonicalize(folder), children(folder))
            && self.ancestors.insert(real.clone())
        {
            self.visit(entries, &format!("{path}/"), depth)?;
            self.ancestors.remove(&real);
        }
        Ok(())
    }
}

/// Sorted, so that of two names that differ only in case the same one wins on every machine.
fn children(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whether `root` has a file at `path`, with every segment matched without case.
pub(super) fn has_file(root: &Path, path: &str) -> bool {
    let (segment, rest) = path.split_once('/').unwrap_or((path, ""));
    let matches = |child: &&PathBuf| {
        let name = child.file_name();
        name.is_some_and(|name| name.eq_ignore_ascii_case(segment))
    };
    let children = children(root).unwrap_or_default();
    children.iter().filter(matches).any(|child| match rest {
        "" => child.is_file(),
        _ => has_file(child, rest),
    })
}
