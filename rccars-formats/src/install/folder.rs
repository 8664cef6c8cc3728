//! Loose files on disk, found without regard to letter case.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Install;
use crate::path::text_of;
use crate::{AssetPath, Error, ErrorKind, FileReader, Result, Source};

/// The game's own files lie at most two folders deep.
const MAX_DEPTH: usize = 8;
/// A retail install has about 2,000 files; far more means that this is some other folder.
const MAX_ENTRIES: usize = 200_000;
/// The largest retail file, the intro film, has 84 MB.
const MAX_FILE_SIZE: u64 = 1 << 30;
/// The folders at the top of a drive that only the system may read.
const SYSTEM_FOLDERS: [&str; 3] = ["lost+found", "System Volume Information", "$RECYCLE.BIN"];

impl Install {
    /// What went wrong in listing the game folder and the mods, by paths inside them.
    ///
    /// An error of the kind [`Io`](ErrorKind::Io) names a folder or a link that cannot be read.
    /// Any other names a folder that lies too deep, or a file that is listed under another name
    /// because its own is taken or cannot be an [`AssetPath`].
    pub fn listing_errors(&self) -> &[Error] {
        &self.listing_errors
    }

    /// Tells a file in a folder that cannot be read from one that is missing.
    pub(super) fn why_unlisted(&self, path: &AssetPath) -> Error {
        let hides_it = |error: &&Error| {
            let place = error.file().unwrap_or_default();
            error.kind() == ErrorKind::Io
                && (path.is_in(place) || path.as_str().eq_ignore_ascii_case(place))
        };
        let cause = self.listing_errors.iter().find(hides_it);
        cause.map_or_else(|| Error::not_found(path), Error::clone)
    }
}

/// The files below a folder, listed once.
#[derive(Debug)]
pub(super) struct Folder {
    files: BTreeMap<AssetPath, PathBuf>,
    errors: Vec<Error>,
}

impl Folder {
    pub(super) fn open(root: &Path) -> Result<Self> {
        let mut walk = Walk::default();
        let top = children(root).map_err(|cause| Error::io(root, &cause))?;
        walk.ancestors.extend(fs::canonicalize(root));
        walk.visit(top, Path::new(""))
            .map_err(|error| error.in_file(root.display()))?;

        let mut folder = Self {
            files: BTreeMap::new(),
            errors: walk.errors,
        };
        let mut nameless = Vec::new();
        for relative in walk.files {
            match AssetPath::from_disk(&relative) {
                Ok(path) if !folder.files.contains_key(&path) => {
                    folder.files.insert(path, root.join(relative));
                }
                taken => nameless.push((relative, taken.ok())),
            }
        }
        // Spare names are given last, so that none of them takes a file's own name.
        let mut numbers = HashMap::new();
        for (relative, taken) in nameless {
            let name = text_of(&relative);
            let number = numbers.entry(name.to_ascii_lowercase()).or_insert(1);
            let spare = folder.spare_name(&name, number)?;
            let cause = match taken.and_then(|path| folder.files.get_key_value(&path)) {
                Some((other, _)) => format!("the game cannot tell it from {other}"),
                None => "the game cannot look up such a name".to_owned(),
            };
            let error = Error::invalid(format_args!("{cause}; it is listed as {spare}"));
            folder.errors.push(error.in_file(name));
            folder.files.insert(spare, root.join(relative));
        }
        Ok(folder)
    }

    /// A free name in the same folder and with the same extension: `Players/ann~2.scp`. `number` is
    /// the last one that was given to this name.
    fn spare_name(&self, name: &str, number: &mut usize) -> Result<AssetPath> {
        let legal = AssetPath::new(name)
            .or_else(|_| AssetPath::new(&name.replace([':', '\\', ' '], "_")))?;
        let stem_end = legal.as_str().len() - legal.file_name().len() + legal.stem().len();
        let (stem, extension) = legal.as_str().split_at(stem_end);
        loop {
            *number += 1;
            let spare = AssetPath::new(&format!("{stem}~{number}{extension}"))?;
            if !self.files.contains_key(&spare) {
                return Ok(spare);
            }
        }
    }

    pub(super) fn take_errors(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.errors)
    }

    /// Takes a file out of the listing and says where it is on disk.
    pub(super) fn remove(&mut self, path: &AssetPath) -> Option<PathBuf> {
        self.files.remove(path)
    }

    pub(super) fn on_disk(&self, path: &AssetPath) -> Result<&Path> {
        let found = self.files.get(path).map(PathBuf::as_path);
        found.ok_or_else(|| Error::not_found(path))
    }

    pub(super) fn checked_size(&self, path: &AssetPath) -> Result<u64> {
        match self.size(path)? {
            size @ ..=MAX_FILE_SIZE => Ok(size),
            size => Err(Error::too_large(size, MAX_FILE_SIZE).in_file(path)),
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
    /// Relative to the folder that is listed.
    files: Vec<PathBuf>,
    errors: Vec<Error>,
    /// The real paths of the folders being walked; a link back to one would loop.
    ancestors: HashSet<PathBuf>,
    entries: usize,
}

impl Walk {
    fn visit(&mut self, entries: Vec<PathBuf>, parent: &Path) -> Result<()> {
        self.entries += entries.len();
        if self.entries > MAX_ENTRIES {
            let message = format!("holds more than the limit of {MAX_ENTRIES} files");
            return Err(Error::invalid(message));
        }
        for on_disk in entries {
            let name = on_disk.file_name().unwrap_or_default();
            if is_foreign(&name.to_string_lossy()) {
                continue;
            }
            let relative = parent.join(name);
            match fs::metadata(&on_disk) {
                Ok(entry) if entry.is_file() => self.files.push(relative),
                Ok(entry) if entry.is_dir() => self.descend(&on_disk, &relative)?,
                // Devices, pipes and sockets hold no data.
                Ok(_) => {}
                Err(cause) => self.errors.push(unreadable(&relative, &cause)),
            }
        }
        Ok(())
    }

    fn descend(&mut self, folder: &Path, relative: &Path) -> Result<()> {
        if relative.iter().count() > MAX_DEPTH {
            let error = Error::invalid(format_args!(
                "it lies over {MAX_DEPTH} folders deep; its files are left out"
            ));
            self.errors.push(error.in_file(text_of(relative)));
            return Ok(());
        }
        let listing = fs::canonicalize(folder).and_then(|real| Ok((real, children(folder)?)));
        match listing {
            Ok((real, entries)) => {
                if self.ancestors.insert(real.clone()) {
                    self.visit(entries, relative)?;
                    self.ancestors.remove(&real);
                }
            }
            Err(cause) => self.errors.push(unreadable(relative, &cause)),
        }
        Ok(())
    }
}

/// Whether an entry belongs to another program, as `.git` in a mod and `._name` from macOS do.
fn is_foreign(name: &str) -> bool {
    // A player's file is named after the player, who may begin with a dot.
    let is_player = name.to_ascii_lowercase().ends_with(".scp") && !name.starts_with("._");
    let is_system = |folder: &&str| folder.eq_ignore_ascii_case(name);
    (name.starts_with('.') && !is_player) || SYSTEM_FOLDERS.iter().any(is_system)
}

fn unreadable(relative: &Path, cause: &io::Error) -> Error {
    let why = match cause.kind() {
        io::ErrorKind::NotFound => "it is a link that leads nowhere".to_owned(),
        _ => cause.to_string(),
    };
    Error::stream(&io::Error::other(format!("cannot be read: {why}"))).in_file(text_of(relative))
}

/// Sorted, so that of two names that differ only in case the same one wins on every machine.
fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whether `root` has a file at `path`, with every segment matched without case.
pub(super) fn has_file(root: &Path, path: &str) -> bool {
    find_file(root, path).unwrap_or(false)
}

/// The reason why [`has_file`] is false.
pub(super) fn why_no_file(root: &Path, path: &str) -> String {
    match find_file(root, path) {
        Ok(_) => format!("it has no {path}"),
        Err(cause) => format!("{path} cannot be read: {cause}"),
    }
}

fn find_file(root: &Path, path: &str) -> io::Result<bool> {
    let (segment, rest) = path.split_once('/').unwrap_or((path, ""));
    let mut outcome = Ok(false);
    for entry in fs::read_dir(root)? {
        let entry = entry?;
        if !entry.file_name().eq_ignore_ascii_case(segment) {
            continue;
        }
        let found = match rest {
            "" => fs::metadata(entry.path()).map(|file| file.is_file()),
            _ => find_file(&entry.path(), rest),
        };
        match found {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(cause) => outcome = Err(cause),
        }
    }
    outcome
}
