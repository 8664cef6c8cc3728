//! Pictures in the formats that modders have.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};
use rccars_formats::csi::{Csi, Image};
use rccars_formats::{Error, Result};

/// The picture in a PNG, JPEG, WebP or TGA file, made smaller if a side is over `longest_side`.
pub(crate) fn decode(bytes: &[u8], longest_side: u32) -> Result<Image> {
    let mut reader = reader(bytes);
    let mut limits = Limits::default();
    limits.max_image_width = Some(Csi::MAX_SIDE);
    limits.max_image_height = Some(Csi::MAX_SIDE);
    reader.limits(limits);
    let unreadable = |cause| {
        Error::invalid(format_args!(
            "it is no readable PNG, JPEG, WebP or TGA of up to 512 MiB of pixels ({cause})"
        ))
    };
    let mut picture = reader.decode().map_err(unreadable)?;
    let longest = picture.width().max(picture.height());
    if longest > longest_side {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side * longest_side / longest).max(1));
        picture = picture.thumbnail_exact(width, height);
    }
    let picture = picture.into_rgba8();
    let pixels = picture.as_chunks().0.to_vec();
    Image::new(picture.width(), picture.height(), pixels)
        .ok_or_else(|| Error::invalid("it has no pixels"))
}

/// The number of pixels that the file's header states, or 0 if it has none.
pub(crate) fn pixel_count(bytes: &[u8]) -> u64 {
    reader(bytes)
        .into_dimensions()
        .map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the only one of the formats without a signature, so it is the guess for the rest.
    ImageReader::with_format(
        Cursor::new(bytes),
        image::guess_format(bytes).unwrap_or(ImageFormat::Tga),
    )
}
