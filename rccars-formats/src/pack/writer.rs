//! Writing a pack, one file in memory at a time.

use std::io::Write;

use super::cipher::STANDARD_KEY;
use super::{Cipher, FLAG_ENCIPHERED, tag};
use crate::bytes::decode_name;
use crate::chunk::{Writer, header_len};
use crate::{AssetPath, Error, Result};

const SIGNATURE: &str = "CREAT Studio Pack 1.0";
const VERSION: f32 = 1.0;

/// The game copies names into buffers of 260 bytes.
const MAX_NAME_LEN: usize = 259;

/// Writes a pack of `files`, each a path and a size in bytes; `read` supplies their content.
///
/// Every file is enciphered with the standard key, as other readers assume. A pack holds at most
/// 4 GiB, and a name at most 259 characters from U+0001 to U+00FF.
pub fn write(
    mut out: impl Write,
    files: &[(AssetPath, u64)],
    mut read: impl FnMut(&AssetPath) -> Result<Vec<u8>>,
) -> Result<()> {
    // Offsets have a fixed width, so a directory with any offsets is as long as the real one.
    let directory_len = directory(files, &vec![0; files.len() + 1])?.len();
    let offsets = offsets(files, directory_len + header_len(tag::FILES))?;

    let mut put = |bytes: &[u8]| out.write_all(bytes).map_err(|cause| Error::stream(&cause));
    put(&directory(files, &offsets)?)?;
    put(&header(
        tag::FILES,
        offsets[files.len()],
        files.len() as u32,
    ))?;
    let cipher = Cipher::default();
    for ((path, size), &end) in files.iter().zip(&offsets[1..]) {
        let mut content = read(path)?;
        if content.len() as u64 != *size {
            let message = format!("expected {size} bytes, found {}", content.len());
            return Err(Error::invalid(message).in_file(path));
        }
        cipher.apply(&mut content);
        put(&header(tag::FILE, end, *size as u32))?;
        put(&content)?;
    }
    Ok(())
}

/// Where each file's chunk starts, and last where the pack ends.
fn offsets(files: &[(AssetPath, u64)], first: usize) -> Result<Vec<u32>> {
    let mut offsets = vec![first as u64];
    for (index, (_, size)) in files.iter().enumerate() {
        let content = offsets[index].saturating_add(header_len(tag::FILE) as u64);
        offsets.push(content.saturating_add(*size));
    }
    let narrow =
        |offset| u32::try_from(offset).map_err(|_| Error::invalid("a pack holds at most 4 GiB"));
    offsets.into_iter().map(narrow).collect()
}

fn directory(files: &[(AssetPath, u64)], offsets: &[u32]) -> Result<Vec<u8>> {
    let mut pool_size = 0;
    for (path, _) in files {
        let name_len = path.as_str().chars().count();
        if name_len > MAX_NAME_LEN {
            let message = format!("a name in a pack has at most {MAX_NAME_LEN} characters");
            return Err(Error::invalid(message).in_file(path));
        }
        pool_size += name_len as u32 + 1;
    }

    let mut writer = Writer::new();
    writer.chunk(tag::ROOT, |root| {
        root.raw_f32s(&[VERSION]);
        root.string(tag::SIGNATURE, SIGNATURE);
        root.string(tag::KEY, &decode_name(STANDARD_KEY));
        root.u32(tag::NAME_POOL_SIZE, pool_size);
        root.counted(tag::ENTRIES, files.len(), |list| {
            for ((path, size), &offset) in files.iter().zip(offsets) {
                list.chunk(tag::ENTRY, |entry| {
                    entry.string(tag::NAME, &path.as_str().replace('/', "\\"));
                    entry.u32(tag::SIZE, *size as u32);
                    entry.u32(tag::OFFSET, offset);
                    entry.u32(tag::FLAGS, FLAG_ENCIPHERED);
                });
            }
        });
    });
    writer.finish()
}

fn header(tag: u16, end: u32, count: u32) -> Vec<u8> {
    [
        &tag.to_le_bytes()[..],
        &end.to_le_bytes(),
        &count.to_le_bytes(),
    ]
    .concat()
}
