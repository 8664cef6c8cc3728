//! `RCCars.pack`: the archive in which the Steam edition keeps most of its files.
//!
//! ```
//! use rccars_formats::{AssetPath, pack::{self, Pack}};
//!
//! let name = AssetPath::new("Scripts/hello.ini")?;
//! let mut bytes = Vec::new();
//! pack::write(&mut bytes, &[(name.clone(), 2)], |_| Ok(b"hi".to_vec()))?;
//!
//! assert_eq!(Pack::parse(bytes)?.read(&name)?, b"hi");
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod cipher;
mod directory;
mod storage;
mod writer;

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::path::Path;

pub use cipher::Cipher;
pub use directory::Entry;
pub use writer::write;

use self::storage::Storage;
use crate::bytes::Reader;
use crate::chunk::header_len;
use crate::{AssetPath, Error, Result, Source};

/// The pack's name in the game folder.
pub const FILE_NAME: &str = "RCCars.pack";

/// The folders that the Steam edition keeps in the pack and the disc edition keeps loose.
pub const FOLDERS: &[&str] = &[
    "CacheData",
    "CarProfiles",
    "FacesSys",
    "Profiles",
    "Scripts",
    "Settings",
    "Sound",
    "Splines",
    "Textures.1",
    "Textures.2",
    "Textures.3",
];

mod tag {
    pub(super) const ROOT: u16 = 0x5210;
    pub(super) const SIGNATURE: u16 = 0x4011;
    pub(super) const KEY: u16 = 0x4014;
    pub(super) const NAME_POOL_SIZE: u16 = 0x3012;
    pub(super) const ENTRIES: u16 = 0x0613;
    pub(super) const ENTRY: u16 = 0x0220;
    pub(super) const NAME: u16 = 0x4021;
    pub(super) const SIZE: u16 = 0x3022;
    pub(super) const OFFSET: u16 = 0x3023;
    pub(super) const FLAGS: u16 = 0x3024;
    pub(super) const FILES: u16 = 0x0630;
    pub(super) const FILE: u16 = 0x1431;
}

const FLAG_ENCIPHERED: u32 = 0x20;

/// An open pack. Its directory is read once, and each file when it is asked for.
pub struct Pack {
    storage: Storage,
    cipher: Cipher,
    entries: Vec<Entry>,
    by_path: HashMap<AssetPath, usize>,
}

impl Pack {
    /// Reads the directory of the pack at `path`, and keeps the file open.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |cause| Error::io(path, &cause);
        let file = File::open(path).map_err(failed)?;
        let directory = directory::parse(&storage::map(&file).map_err(failed)?)
            .map_err(|error| error.in_file(path.display()))?;
        Ok(Self::new(directory, Storage::File(file.into())))
    }

    /// Reads the directory of a pack that is in memory. Fails if any file lies beyond its end.
    pub fn parse(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let directory = directory::parse(bytes.as_ref())?;
        Ok(Self::new(directory, Storage::Memory(Box::new(bytes))))
    }

    fn new((cipher, entries): (Cipher, Vec<Entry>), storage: Storage) -> Self {
        let paths = entries.iter().map(|entry| entry.path.clone());
        Self {
            storage,
            cipher,
            by_path: paths.zip(0..).collect(),
            entries,
        }
    }

    /// The directory, in stored order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry for `path`; of two with the same path, the later.
    pub fn entry(&self, path: &AssetPath) -> Option<&Entry> {
        self.by_path.get(path).map(|&index| &self.entries[index])
    }

    /// The deciphered content of a file.
    pub fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let entry = self.entry(path).ok_or_else(|| Error::not_found(path))?;
        let mut content = self
            .stored(entry)
            .map_err(|error| error.in_file(format_args!("{path} in {FILE_NAME}")))?;
        if entry.flags & FLAG_ENCIPHERED != 0 {
            self.cipher.apply(&mut content);
        }
        Ok(content)
    }

    /// The game goes by the count alone, so the `end` of a file's chunk may hold anything.
    fn stored(&self, entry: &Entry) -> Result<Vec<u8>> {
        let offset = entry.offset as usize;
        let read = |at, length| {
            let bytes = self.storage.read(at, length);
            bytes.map_err(|cause| Error::at(at, cause))
        };
        let header = read(offset, header_len(tag::FILE))?;
        let mut file = Reader::at(&header, offset);
        let tag = file.u16()?;
        let _end = file.u32()?;
        let size = file.u32()?;
        if (tag, size) != (tag::FILE, entry.size) {
            let message = format!(
                "expected chunk {:#06X} with {} bytes, found {tag:#06X} with {size}",
                tag::FILE,
                entry.size
            );
            return Err(Error::at(offset, message));
        }
        read(offset + header.len(), size as usize)
    }
}

impl Source for Pack {
    fn paths(&self) -> Vec<AssetPath> {
        let entries = self.entries.iter();
        entries.map(|entry| entry.path.clone()).collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        Self::read(self, path)
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        let entry = self.entry(path).ok_or_else(|| Error::not_found(path))?;
        Ok(entry.size.into())
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pack of {} files", self.entries.len())
    }
}
