//! Repairs the headers of WAV files. Programs of 2002 tolerated mistakes in them, and symphonia
//! does not.

use std::io::{Cursor, Read};
use std::ops::Range;

use rccars_formats::{Error, FileReader, Result};

use crate::resample::RATES;

/// The bytes of `RIFF`, the file's length and `WAVE`.
const FILE_HEADER: usize = 12;
/// The bytes of a chunk's tag and length.
const CHUNK_HEADER: usize = 8;
/// The fields that every `fmt ` chunk has.
const BASIC_FORMAT: usize = 16;
/// Any ordinary file has its format and the start of its samples within this many bytes.
const HEAD_BYTES: u64 = 64 << 10;
const PCM: u16 = 1;
const MAX_CHANNELS: u16 = 8;

pub(super) struct Checked {
    /// A WAV file with just its format and its samples, under lengths that are true. Any other
    /// file is as it was.
    pub(super) file: FileReader,
    pub(super) is_wave: bool,
    /// Set if the file ends before all the samples that it announces.
    pub(super) damage: Option<Error>,
}

/// Gives a WAV file a header that symphonia accepts, reading no more of it than that takes.
pub(super) fn repair(mut file: FileReader) -> Result<Checked> {
    let mut head = Vec::new();
    read_on(&mut file, HEAD_BYTES, &mut head)?;
    // A tag may hold a large picture.
    read_on(&mut file, id3_length(&head) as u64, &mut head)?;
    if !is_enough(&head) {
        read_on(&mut file, u64::MAX, &mut head)?;
    }
    let size = head.len() + file.remaining() as usize;
    let is_wave = wave_in(&head).is_some();
    let mut kept = size as u64;
    let mut damage = None;
    if let Some(wave) = wave_in(&head) {
        let repaired = RepairedWave::of(wave, head.len() - wave.len(), size)?;
        kept = (repaired.header.len() + repaired.samples.len()) as u64;
        damage = repaired.damage;
        head.splice(..repaired.samples.start, repaired.header);
    }
    let head = Cursor::new(head);
    let file = match file.remaining() {
        0 => FileReader::new(head, kept),
        _ => FileReader::new(head.chain(file), kept),
    };
    Ok(Checked {
        file,
        is_wave,
        damage,
    })
}

/// Appends up to `most` bytes of `file` to `head`.
fn read_on(file: &mut FileReader, most: u64, head: &mut Vec<u8>) -> Result<usize> {
    let read = file.take(most).read_to_end(head);
    read.map_err(|cause| Error::invalid(format_args!("it cannot be read ({cause})")))
}

/// Whether `head` holds all that is needed to repair the file.
fn is_enough(head: &[u8]) -> bool {
    let Some(wave) = wave_in(head) else {
        return id3_length(head) + FILE_HEADER <= head.len();
    };
    let [format, samples] = [b"fmt ", b"data"].map(|tag| walk_to(wave, tag));
    format.is_some() && format < samples
}

/// The file from its RIFF header on, if it is a WAV file.
fn wave_in(head: &[u8]) -> Option<&[u8]> {
    let wave = head.get(id3_length(head)..)?;
    (wave.starts_with(b"RIFF") && wave.get(8..FILE_HEADER) == Some(b"WAVE")).then_some(wave)
}

struct RepairedWave {
    /// Replaces all that comes before the samples.
    header: Vec<u8>,
    /// Where the samples lie in the file.
    samples: Range<usize>,
    damage: Option<Error>,
}

impl RepairedWave {
    /// `wave` lies at `offset` in a file of `size` bytes.
    fn of(wave: &[u8], offset: usize, size: usize) -> Result<Self> {
        let find = |tag: &str| {
            chunk(wave, tag.as_bytes())
                .ok_or_else(|| Error::invalid(format_args!("the WAV file has no `{tag}` chunk")))
        };
        let (length, format) = find("fmt ")?;
        let (format, block) = checked_format(format.get(..length).unwrap_or_default())?;
        let (promised, rest) = find("data")?;
        let start = offset + wave.len() - rest.len();
        // A recorder that never filled in its header leaves the length at 0 or at its maximum.
        let is_unset = promised == 0 || promised == u32::MAX as usize;
        let length = if is_unset {
            size - start
        } else {
            promised.min(size - start)
        };
        let damage = (!is_unset && length < promised).then(|| {
            Error::at(
                size,
                format_args!("the file ends after {length} of its {promised} bytes of samples"),
            )
        });
        let samples = start..start + length - length % block;

        let word = |length: usize| (length as u32).to_le_bytes();
        let total = 4 + 2 * CHUNK_HEADER + format.len() + samples.len();
        let header: [&[u8]; 7] = [
            b"RIFF",
            &word(total),
            b"WAVEfmt ",
            &word(format.len()),
            &format,
            b"data",
            &word(samples.len()),
        ];
        Ok(Self {
            header: header.concat(),
            samples,
            damage,
        })
    }
}

/// The bytes that an ID3v2 tag takes at the start of `file`.
fn id3_length(file: &[u8]) -> usize {
    match file {
        [b'I', b'D', b'3', _, _, _, a, b, c, d, ..] => {
            10 + [a, b, c, d]
                .iter()
                .fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7F))
        }
        _ => 0,
    }
}

/// The length that the chunk `tag` claims, and all bytes from its content on.
fn chunk<'a>(wave: &'a [u8], tag: &[u8]) -> Option<(usize, &'a [u8])> {
    let at = walk_to(wave, tag)
        // A wrong length or a missing pad byte throws the walk off.
        .or_else(|| wave.windows(tag.len()).position(|bytes| bytes == tag))?;
    Some((length_at(wave, at)?, &wave[at + CHUNK_HEADER..]))
}

/// Where the header of the chunk `tag` is, going by the lengths of those before it.
fn walk_to(wave: &[u8], tag: &[u8]) -> Option<usize> {
    let next = |&at: &usize| {
        length_at(wave, at)?
            .checked_next_multiple_of(2)?
            .checked_add(at + CHUNK_HEADER)
    };
    std::iter::successors(Some(FILE_HEADER), next)
        .find(|&at| length_at(wave, at).is_some() && wave[at..].starts_with(tag))
}

fn length_at(wave: &[u8], chunk: usize) -> Option<usize> {
    let length = wave.get(chunk.checked_add(4)?..)?.first_chunk()?;
    Some(u32::from_le_bytes(*length) as usize)
}

/// The content of a `fmt ` chunk, and the bytes in one block of samples.
fn checked_format(format: &[u8]) -> Result<(Vec<u8>, usize)> {
    let fields: &[u8; BASIC_FORMAT] = format
        .first_chunk()
        .ok_or_else(|| Error::invalid("the `fmt ` chunk is cut short"))?;
    let u16_at = |at: usize| u16::from_le_bytes([fields[at], fields[at + 1]]);
    let encoding = u16_at(0);
    let channels = u16_at(2);
    let bits = u16_at(14);
    let rate = u32::from(u16_at(4)) | u32::from(u16_at(6)) << 16;
    if !(1..=MAX_CHANNELS).contains(&channels) || !RATES.contains(&rate) {
        let (lowest, highest) = RATES.into_inner();
        return Err(Error::invalid(format_args!(
            "expected 1 to {MAX_CHANNELS} channels at {lowest} to {highest} Hz, found {channels} at {rate} Hz"
        )));
    }
    let mut format = format.to_vec();
    let mut block = u16_at(12);
    if encoding == PCM {
        // For PCM the byte rate and the block size follow from the other fields, and are often
        // wrong.
        block = channels.saturating_mul(bits.div_ceil(8));
        format.truncate(BASIC_FORMAT);
        format[8..12].copy_from_slice(&rate.saturating_mul(block.into()).to_le_bytes());
        format[12..14].copy_from_slice(&block.to_le_bytes());
    }
    format.truncate(format.len() & !1);
    if block == 0 {
        return Err(Error::invalid("the `fmt ` chunk gives samples no size"));
    }
    Ok((format, block.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_behind_a_long_tag_is_not_read_ahead() {
        struct Unreadable;
        impl Read for Unreadable {
            fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
                Err(std::io::Error::other("too far"))
            }
        }
        // The tag's length is 2 to the 17th.
        let start = [&b"ID3\x03\0\0\0\x08\0\0"[..], &[0; 1 << 18]].concat();
        let file = FileReader::new(Cursor::new(start).chain(Unreadable), 1 << 22);
        assert_eq!(repair(file).unwrap().file.remaining(), 1 << 22);
    }
}
