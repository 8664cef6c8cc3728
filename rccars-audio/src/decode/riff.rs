//! Mending the headers of WAV files, which players in 2002 were lenient about and symphonia is not.

use rccars_formats::{Error, Result};

use crate::resample::RATES;

/// `RIFF`, a length and `WAVE`.
const FILE_HEADER: usize = 12;
/// A tag and a length.
const CHUNK_HEADER: usize = 8;
/// The fields that every `fmt ` chunk has.
const BASIC_FORMAT: usize = 16;
const PCM: u16 = 1;
const MAX_CHANNELS: u16 = 8;

/// A WAV file with just its format and its samples, under lengths that are true, and the damage if
/// samples are missing. Any other file comes back as it is.
pub(super) fn mend(mut file: Vec<u8>) -> Result<(Vec<u8>, Option<Error>)> {
    let start = id3_length(&file);
    let is_wave =
        |wave: &&[u8]| wave.starts_with(b"RIFF") && wave.get(8..FILE_HEADER) == Some(b"WAVE");
    let Some(wave) = file.get(start..).filter(is_wave) else {
        return Ok((file, None));
    };
    let find = |tag: &str| {
        chunk(wave, tag.as_bytes())
            .ok_or_else(|| Error::invalid(format_args!("the WAV file has no `{tag}` chunk")))
    };
    let (length, format) = find("fmt ")?;
    let (format, block) = checked_format(format.get(..length).unwrap_or_default())?;
    let (promised, rest) = find("data")?;
    // A recorder that never went back to its header leaves one of these.
    let is_unset = promised == 0 || promised == u32::MAX as usize;
    let length = if is_unset {
        rest.len()
    } else {
        promised.min(rest.len())
    };
    let damage = (!is_unset && length < promised).then(|| {
        Error::at(
            file.len(),
            format_args!("the file ends after {length} of its {promised} bytes of samples"),
        )
    });
    let data = file.len() - rest.len()..file.len() - rest.len() + length - length % block;

    let word = |length: usize| (length as u32).to_le_bytes();
    let total = 4 + 2 * CHUNK_HEADER + format.len() + data.len();
    let header: [&[u8]; 7] = [
        b"RIFF",
        &word(total),
        b"WAVEfmt ",
        &word(format.len()),
        &format,
        b"data",
        &word(data.len()),
    ];
    // In place, as a piece of music is large.
    file.truncate(data.end);
    file.splice(..data.start, header.concat());
    Ok((file, damage))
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
    let length_at = |at: usize| {
        Some(u32::from_le_bytes(*wave.get(at.checked_add(4)?..)?.first_chunk()?) as usize)
    };
    let next = |&at: &usize| {
        length_at(at)?
            .checked_next_multiple_of(2)?
            .checked_add(at + CHUNK_HEADER)
    };
    let mut walk = std::iter::successors(Some(FILE_HEADER), next);
    let at = walk
        .find(|&at| wave.get(at..).is_some_and(|rest| rest.starts_with(tag)))
        // A wrong length or a missing pad byte throws the walk off.
        .or_else(|| wave.windows(tag.len()).position(|bytes| bytes == tag))?;
    Some((length_at(at)?, &wave[at + CHUNK_HEADER..]))
}

/// The content of a `fmt ` chunk, and the bytes in one block of samples.
fn checked_format(format: &[u8]) -> Result<(Vec<u8>, usize)> {
    let fields: &[u8; BASIC_FORMAT] = format
        .first_chunk()
        .ok_or_else(|| Error::invalid("the `fmt ` chunk is cut short"))?;
    let half = |at: usize| u16::from_le_bytes([fields[at], fields[at + 1]]);
    let (encoding, channels, bits) = (half(0), half(2), half(14));
    let rate = u32::from(half(4)) | u32::from(half(6)) << 16;
    if !(1..=MAX_CHANNELS).contains(&channels) || !RATES.contains(&rate) {
        let (lowest, highest) = RATES.into_inner();
        return Err(Error::invalid(format_args!(
            "expected 1 to {MAX_CHANNELS} channels at {lowest} to {highest} Hz, found {channels} at {rate} Hz"
        )));
    }
    let (mut format, mut block) = (format.to_vec(), half(12));
    if encoding == PCM {
        // What PCM does not need, or what follows from the rest, is often wrong.
        block = channels.saturating_mul(bits.div_ceil(8));
        format.truncate(BASIC_FORMAT);
        format[8..12].copy_from_slice(&rate.saturating_mul(block.into()).to_le_bytes());
        format[12..14].copy_from_slice(&block.to_le_bytes());
    }
    format.truncate(format.len() & !1);
    match block {
        0 => Err(Error::invalid("the `fmt ` chunk gives samples no size")),
        _ => Ok((format, block.into())),
    }
}
