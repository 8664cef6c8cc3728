//! A mod in a zip, which is read in place.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rccars_formats::{AssetPath, Error, Install, MemorySource, Result, Source};
use zip::read::OwnedZipFileEntry;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipReadOptions, ZipWriter};

use super::layout;

const MOST_ENTRIES: u64 = 20_000;
/// The limits for one unpacked file, for all of them, and for the zip's list of them, in bytes.
const LARGEST_FILE: u64 = 1 << 30;
const LARGEST_TOTAL: u64 = 4 << 30;
const LARGEST_DIRECTORY: u64 = 16 << 20;
/// How many times its own size a zip may unpack to. Plain pictures and silence compress better than
/// that, so the limit applies only above [`SMALL_TOTAL`] bytes.
pub(super) const HIGHEST_RATIO: u64 = 100;
const SMALL_TOTAL: u64 = 512 << 20;

/// The files in the zip at `path`.
pub(super) fn open(path: &Path) -> Result<Install> {
    let archive = Archive::list(path)?;
    let skipped = archive.skipped.clone();
    Ok(Install::from_source(MemorySource::new()).with_mod_source(archive, path, &skipped))
}

/// The files in the zip that `bytes` are.
pub(super) fn in_memory(bytes: Arc<[u8]>) -> Result<Install> {
    let mut archive = Archive::empty(Location::Memory(Arc::clone(&bytes)));
    archive.read_directory(Cursor::new(&*bytes), bytes.len() as u64)?;
    Ok(Install::from_source(archive))
}

/// Writes `paths` of `files` as a zip.
pub(super) fn write(files: &Install, paths: &[&AssetPath], out: &mut dyn Write) -> Result<()> {
    let sizes = paths.iter().map(|path| files.size(path.as_str()));
    check_totals(paths.len() as u64, sizes.sum::<Result<_>>()?)?;
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        // The default is the system that writes, and the bytes must be the same on all.
        .system(System::Unix);
    let mut zip = ZipWriter::new_stream(out);
    for path in paths {
        zip.start_file(path, options).map_err(Error::invalid)?;
        io::copy(&mut files.reader(path.as_str())?, &mut zip).map_err(Error::invalid)?;
    }
    zip.finish().map(drop).map_err(Error::invalid)
}

fn check_totals(entries: u64, bytes: u64) -> Result<()> {
    if entries > MOST_ENTRIES || bytes > LARGEST_TOTAL {
        return Err(Error::invalid(format_args!(
            "it is over the limit of {MOST_ENTRIES} files or 4 GiB for a zip. Split the mod, or use it as a folder"
        )));
    }
    Ok(())
}

/// A zip's list of files. The zip is opened anew for each read, because Windows would not let
/// anyone replace a file that is kept open.
struct Archive {
    location: Location,
    entries: BTreeMap<AssetPath, OwnedZipFileEntry>,
    skipped: Vec<Error>,
}

enum Location {
    Disk(PathBuf, Stamp),
    Memory(Arc<[u8]>),
}

/// The size and the date of a file.
type Stamp = (u64, Option<SystemTime>);

fn open_file(path: &Path) -> Result<(BufReader<File>, Stamp)> {
    let file = File::open(path).map_err(|cause| Error::io(path, &cause))?;
    let metadata = file.metadata().map_err(|cause| Error::io(path, &cause))?;
    Ok((
        BufReader::new(file),
        (metadata.len(), metadata.modified().ok()),
    ))
}

impl Archive {
    fn empty(location: Location) -> Self {
        Self {
            location,
            entries: BTreeMap::new(),
            skipped: Vec::new(),
        }
    }

    fn list(path: &Path) -> Result<Self> {
        let (file, stamp @ (size, _)) = open_file(path)?;
        let mut archive = Self::empty(Location::Disk(path.to_owned(), stamp));
        archive
            .read_directory(file, size)
            .map_err(|error| error.in_file(path.display()))?;
        Ok(archive)
    }

    fn read_directory(&mut self, mut file: impl Read + Seek, size: u64) -> Result<()> {
        check_totals(announced_entries(&mut file, size).map_err(damaged)?, 0)?;
        let zip = ZipArchive::new(LimitedReader {
            file,
            bytes_left: LARGEST_DIRECTORY,
        })
        .map_err(damaged)?;
        check_totals(zip.len() as u64, 0)?;
        let is_cyrillic = zip.file_names_raw().any(is_cyrillic);
        let mut files = Vec::new();
        let mut total: u64 = 0;
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let name = if is_cyrillic && str::from_utf8(entry.name_raw()).is_err() {
                encoding_rs::IBM866
                    .decode_without_bom_handling(entry.name_raw())
                    .0
            } else {
                entry.name().map_err(damaged)?
            };
            if name.ends_with(['/', '\\']) {
                continue;
            }
            let refusal = |cause| Error::invalid(format_args!("`{name:.200}` in it {cause}"));
            let path = AssetPath::new(&name)
                .map_err(|_| refusal("leads out of the mod. Zip the mod's folder again"))?;
            if path.as_str().split('/').any(layout::is_junk) {
                continue;
            }
            if entry.is_symlink() {
                self.skip(
                    &path,
                    "it is a link, which a zip must not hold. Zip the file itself",
                );
                continue;
            }
            if entry.encrypted() {
                return Err(refusal("has a password. Zip the mod again without one"));
            }
            if ![CompressionMethod::Stored, CompressionMethod::Deflated]
                .contains(&entry.compression())
            {
                return Err(refusal(
                    "is compressed in an unusual way. Zip the mod again with Deflate",
                ));
            }
            if entry.size() > LARGEST_FILE {
                return Err(refusal("is over the limit of 1 GiB"));
            }
            total += entry.size();
            files.push((path, OwnedZipFileEntry::from(entry)));
        }
        check_totals(0, total)?;
        if total > SMALL_TOTAL && total / HIGHEST_RATIO > size {
            return Err(Error::invalid(format_args!(
                "it unpacks to over 512 MiB and over {HIGHEST_RATIO} times its size. If you trust it, unpack it and use the folder"
            )));
        }
        self.add_entries(files)
    }

    /// Adds `files` under their paths inside the folder that wraps them, if there is one.
    fn add_entries(&mut self, files: Vec<(AssetPath, OwnedZipFileEntry)>) -> Result<()> {
        let wrapper =
            layout::wrapping_folder(files.iter().map(|(path, _)| path)).map(str::to_owned);
        for (mut path, entry) in files {
            if let Some(wrapper) = wrapper.as_ref().filter(|wrapper| path.is_in(wrapper)) {
                path = AssetPath::new(&path.as_str()[wrapper.len()..])?;
            }
            if self.entries.insert(path.clone(), entry).is_some() {
                self.skip(
                    &path,
                    "the zip has two files of this name, and the last one is read",
                );
            }
        }
        Ok(())
    }

    fn skip(&mut self, path: &AssetPath, reason: &str) {
        self.skipped.push(Error::invalid(reason).in_file(path));
    }

    fn entry(&self, path: &AssetPath) -> Result<&OwnedZipFileEntry> {
        self.entries.get(path).ok_or_else(|| Error::not_found(path))
    }

    fn unpack(&self, path: &AssetPath, mut file: impl BufRead + Seek) -> Result<Vec<u8>> {
        let entry = self.entry(path)?.as_ref();
        let size = entry.size();
        let reader = entry
            .with_reader(&mut file, ZipReadOptions::new())
            .map_err(damaged)?;
        // Reading one byte past the stated size makes the crate verify the checksum, and exposes a
        // false size.
        let mut content = Vec::new();
        reader
            .take(size + 1)
            .read_to_end(&mut content)
            .map_err(damaged)?;
        if content.len() as u64 != size {
            return Err(damaged("a file does not have its stated size"));
        }
        Ok(content)
    }
}

impl Source for Archive {
    fn paths(&self) -> Vec<AssetPath> {
        self.entries.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let (zip, listed) = match &self.location {
            Location::Disk(zip, listed) => (zip, listed),
            Location::Memory(bytes) => return self.unpack(path, Cursor::new(&**bytes)),
        };
        let (file, stamp) = open_file(zip)?;
        if stamp == *listed {
            self.unpack(path, file)
        } else {
            Self::list(zip)?.unpack(path, file)
        }
    }

    fn size(&self, path: &AssetPath) -> Result<u64> {
        Ok(self.entry(path)?.as_ref().size())
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format_args!(
        "the zip is damaged or incomplete ({cause}). Download or make it again"
    ))
}

/// Whether a name in a zip seems to be in the Russian DOS code page. Windows writes names in its
/// DOS code page without saying which that is. Western names have an accent here and there, while
/// Russian ones have whole words outside ASCII.
fn is_cyrillic(name: &[u8]) -> bool {
    str::from_utf8(name).is_err() && name.split(u8::is_ascii).any(|letters| letters.len() >= 3)
}

/// The number of entries that a Zip64 record at the end announces, or 0 without one. It is checked
/// first, because the `zip` crate reserves memory for them all before it reads any.
fn announced_entries(file: &mut (impl Read + Seek), size: u64) -> io::Result<u64> {
    // The record is followed by a locator, the ordinary record, and a comment of up to 64 KiB.
    const TAIL: u64 = 66 << 10;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(size.saturating_sub(TAIL)))?;
    file.take(TAIL).read_to_end(&mut tail)?;
    let records = tail
        .windows(40)
        .filter(|record| record.starts_with(b"PK\x06\x06"));
    let counts = records.flat_map(|record| record[24..].as_chunks().0);
    Ok(counts
        .map(|&count| u64::from_le_bytes(count))
        .max()
        .unwrap_or(0))
}

/// A file of which only so many more bytes may be read.
struct LimitedReader<R> {
    file: R,
    bytes_left: u64,
}

impl<R: Read> Read for LimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.bytes_left.checked_sub(count as u64);
        self.bytes_left =
            left.ok_or_else(|| io::Error::other("its list of files is over the limit of 16 MiB"))?;
        Ok(count)
    }
}

impl<R: Seek> Seek for LimitedReader<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}
