//! Portraits: the uncompressed 32-bit Targa files of `FacesSys` and `Faces`.

use crate::bytes::Reader;
use crate::csi::Image;
use crate::{AssetPath, Error, Install, Result};

/// The share of a portrait's height, from the top, that the picture fills.
pub const PICTURE_SHARE: f32 = 158.0 / 256.0;

const TRUE_COLOUR: u8 = 2;
const BITS_PER_PIXEL: u8 = 32;
const ALPHA_BITS: u8 = 8;
const TOP_DOWN: u8 = 0x20;

/// The portraits of an install: the game's, then the player's own, each sorted by name.
pub fn list(install: &Install) -> impl Iterator<Item = &AssetPath> {
    let files = install.list("FacesSys").chain(install.list("Faces"));
    files.filter(|path| path.extension().eq_ignore_ascii_case("tga"))
}

/// Reads a portrait.
///
/// # Errors
/// If it is another kind of Targa, is empty, or is cut short.
pub fn parse(bytes: &[u8]) -> Result<Image> {
    let mut file = Reader::at(bytes, 0);
    let [id_len, _, kind] = file.array()?;
    file.take(9)?; // The colour map and the origin.
    let width = u32::from(file.u16()?);
    let height = u32::from(file.u16()?);
    let [bits, flags] = file.array()?;
    if (kind, bits) != (TRUE_COLOUR, BITS_PER_PIXEL) {
        return Err(Error::at(
            2,
            format!("expected an uncompressed 32-bit Targa, found type {kind} with {bits} bits"),
        ));
    }
    if width == 0 || height == 0 {
        return Err(Error::at(12, "expected a picture of at least one pixel"));
    }
    file.take(id_len.into())?;
    let (pixels, _) = file.take((width * height) as usize * 4)?.as_chunks();
    Ok(Image::from_fn(width, height, |x, y| {
        let row = if flags & TOP_DOWN == 0 {
            height - 1 - y
        } else {
            y
        };
        swap_red_and_blue(pixels[(row * width + x) as usize])
    }))
}

/// Writes a portrait, bottom row first as the game's are.
///
/// # Errors
/// If a side is above 65,535.
pub fn to_bytes(picture: &Image) -> Result<Vec<u8>> {
    let mut out = vec![0, 0, TRUE_COLOUR, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    for side in [picture.width(), picture.height()] {
        let side = u16::try_from(side)
            .map_err(|_| Error::invalid("a Targa is at most 65535 pixels a side"))?;
        out.extend(side.to_le_bytes());
    }
    out.extend([BITS_PER_PIXEL, ALPHA_BITS]);
    let rows = picture.pixels().chunks(picture.width() as usize).rev();
    out.extend(rows.flatten().copied().flat_map(swap_red_and_blue));
    Ok(out)
}

fn swap_red_and_blue([first, green, third, alpha]: [u8; 4]) -> [u8; 4] {
    [third, green, first, alpha]
}
