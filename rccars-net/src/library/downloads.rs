//! The folder in which a guest keeps what hosts have sent, each zip under its hash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use data_encoding::HEXLOWER;
use rccars_formats::{Error, Result, read_at_most, write_atomically};

use crate::Offer;

/// The zips may take this many bytes. Those that were used longest ago make room for new ones.
const MAX_TOTAL_BYTES: u64 = 1 << 30;
const EXTENSION: &str = ".zip";

pub(super) fn path(folder: &Path, offer: &Offer) -> PathBuf {
    folder.join(HEXLOWER.encode(&offer.hash) + EXTENSION)
}

/// The zip of `offer`, if it is there and whole.
pub(super) fn load(folder: &Path, offer: &Offer) -> Option<Arc<[u8]>> {
    let path = path(folder, offer);
    let zip = read_at_most(&path, offer.size.into())
        .ok()
        .filter(|zip| super::hash(zip) == offer.hash)?;
    // The date marks the file as recently used. If it cannot be set, the file is only evicted
    // sooner.
    let _ = File::options()
        .write(true)
        .open(path)
        .and_then(|file| file.set_modified(SystemTime::now()));
    Some(zip.into())
}

pub(super) fn store(folder: &Path, offer: &Offer, zip: &[u8]) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| Error::io(folder, &cause))?;
    trim(folder, MAX_TOTAL_BYTES.saturating_sub(zip.len() as u64));
    write_atomically(&path(folder, offer), zip)
}

/// Removes the oldest zips until the rest fit in `budget` bytes. Any other file stays.
pub(super) fn trim(folder: &Path, budget: u64) {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let hash = HEXLOWER
            .decode(name.to_str()?.strip_suffix(EXTENSION)?.as_bytes())
            .ok()?;
        let file = entry.metadata().ok().filter(|_| hash.len() == 32)?;
        Some((file.modified().ok()?, file.len(), entry.path()))
    };
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    let mut zips: Vec<_> = entries.flatten().filter_map(describe).collect();
    zips.sort();
    let mut kept = 0;
    for (_, size, path) in zips.iter().rev() {
        kept += size;
        if kept > budget {
            // Another copy of the game may have removed it first.
            let _ = fs::remove_file(path);
        }
    }
}
