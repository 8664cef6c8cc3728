//! Pictures as PNG files.

use png::{BitDepth, ColorType};
use rccars_formats::csi::Image;
use rccars_formats::{Error, Result};

/// The picture in 8-bit colour, with an alpha channel if it uses one.
///
/// # Errors
/// If PNG cannot hold a picture of its size.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let (colour, channels) = if image.has_alpha() {
        (ColorType::Rgba, 4)
    } else {
        (ColorType::Rgb, 3)
    };
    let samples: Vec<u8> = image
        .pixels()
        .iter()
        .flat_map(|pixel| &pixel[..channels])
        .copied()
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(colour);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header().map_err(Error::invalid)?;
    writer.write_image_data(&samples).map_err(Error::invalid)?;
    writer.finish().map_err(Error::invalid)?;
    Ok(file)
}
