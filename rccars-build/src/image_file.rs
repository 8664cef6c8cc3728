//! Pictures in the formats that modders have.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits, imageops};
use rccars_formats::csi::{Csi, Image};
use rccars_formats::{Error, Result};

/// The picture in a PNG, JPEG, WebP or TGA file, made smaller if a side is over `longest_side`.
pub(crate) fn decode(bytes: &[u8], longest_side: u32) -> Result<Image> {
    // TGA alone has no signature.
    let mut reader = ImageReader::with_format(
        Cursor::new(bytes),
        image::guess_format(bytes).unwrap_or(ImageFormat::Tga),
    );
    let mut limits = Limits::default();
    limits.max_image_width = Some(Csi::MAX_SIDE);
    limits.max_image_height = Some(Csi::MAX_SIDE);
    reader.limits(limits);
    let unreadable = |cause| {
        Error::invalid(format_args!(
            "it is no readable PNG, JPEG, WebP or TGA of up to 512 MiB of pixels ({cause})"
        ))
    };
    let mut picture = reader.decode().map_err(unreadable)?.into_rgba8();
    let longest = picture.width().max(picture.height());
    if longest > longest_side {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side * longest_side / longest).max(1));
        picture = imageops::thumbnail(&picture, width, height);
    }
    let pixels = picture.as_chunks().0.to_vec();
    Image::new(picture.width(), picture.height(), pixels)
        .ok_or_else(|| Error::invalid("it has no pixels"))
}
