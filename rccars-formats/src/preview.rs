//! Telling a tool's pictures and sounds, which its next run may replace, from a person's work.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const MARK: &[u8] = b"a preview made by rccars";
/// The mark lies within this many bytes of a file's end.
const TAIL_LEN: u64 = 48;
/// The last capital tells PNG editors to drop the chunk when they change the picture.
const CHUNK: &[u8] = b"rcPV";
const PNG_END_LEN: usize = 12;

/// Marks a whole PNG, WAV or SVG `file` as a preview, in a way that its readers pass over.
pub fn mark_as_preview(file: &mut Vec<u8>) {
    let len = MARK.len() as u32;
    if file.starts_with(b"\x89PNG") {
        let end = file.split_off(file.len().saturating_sub(PNG_END_LEN));
        let chunk = [CHUNK, MARK].concat();
        let crc = crc32fast::hash(&chunk);
        file.extend([&len.to_be_bytes()[..], &chunk, &crc.to_be_bytes(), &end].concat());
    } else if file.starts_with(b"RIFF") {
        file.extend([CHUNK, &len.to_le_bytes(), MARK].concat());
        let size = file.len() as u32 - 8;
        file[4..8].copy_from_slice(&size.to_le_bytes());
    } else {
        file.extend([b"<!-- ", MARK, b" -->\n"].concat());
    }
}

/// Whether the file at `path` was [marked as a preview](mark_as_preview).
pub fn is_preview(path: &Path) -> bool {
    let read_tail = || {
        let mut file = File::open(path)?;
        let start = file.metadata()?.len().saturating_sub(TAIL_LEN);
        file.seek(SeekFrom::Start(start))?;
        let mut tail = Vec::new();
        file.take(TAIL_LEN).read_to_end(&mut tail).map(|_| tail)
    };
    path.is_file() && read_tail().is_ok_and(|tail| tail.windows(MARK.len()).any(|at| at == MARK))
}
