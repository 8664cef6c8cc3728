//! Pictures as PNG and Targa files.

use std::io::Cursor;

use anyhow::{Context as _, ensure};
use png::Transformations;
use rccars_formats::csi::{Csi, Image};

pub(super) const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// Refuses a picture that no texture can hold, or whose conversion would take gigabytes.
pub(super) fn check_size(width: u32, height: u32) -> anyhow::Result<()> {
    const LARGEST_SQUARE: u64 = 8192;
    let area = u64::from(width) * u64::from(height);
    ensure!(
        width.max(height) <= Csi::MAX_SIDE && area <= LARGEST_SQUARE.pow(2),
        "{width}x{height} pixels; the limit is the area of {LARGEST_SQUARE}x{LARGEST_SQUARE}, and {} a side",
        Csi::MAX_SIDE
    );
    Ok(())
}

/// A PNG of any colour type and depth.
pub(super) fn decode_png(file: &[u8]) -> anyhow::Result<Image> {
    /// Deflate shrinks data at most 1,032 times, and a bit of it can become a 4-byte pixel.
    const MOST_GROWTH: usize = 1032 * 32;
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let size = reader
        .output_buffer_size()
        .filter(|&size| size / MOST_GROWTH <= file.len());
    let mut samples =
        vec![0; size.with_context(|| format!("too short for {width}x{height} pixels"))?];
    let frame = reader.next_frame(&mut samples)?;
    let pixels = samples[..frame.buffer_size()]
        .chunks_exact(frame.color_type.samples())
        .map(|pixel| match *pixel {
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
        });
    Image::new(frame.width, frame.height, pixels.collect()).context("the picture is incomplete")
}

/// The picture as an uncompressed 32-bit Targa file with its origin at the top left.
pub(super) fn encode_tga(image: &Image) -> Vec<u8> {
    const TRUE_COLOUR: u8 = 2;
    const TOP_LEFT_WITH_ALPHA: u8 = 0x28;
    let mut file = vec![0, 0, TRUE_COLOUR, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    // Textures are at most 16,384 pixels a side.
    file.extend(
        [image.width(), image.height()]
            .into_iter()
            .flat_map(|side| (side as u16).to_le_bytes()),
    );
    file.extend([32, TOP_LEFT_WITH_ALPHA]);
    file.extend(
        image
            .pixels()
            .iter()
            .flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha]),
    );
    file
}
