//! `csi`: textures to pictures and back.

use std::path::PathBuf;

use anyhow::Context as _;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::{ErrorKind, Install, Warnings};

use super::files::{self, Written, has_extension};
use super::picture;
use crate::report::UsageError;

/// Convert a texture to TGA or PNG, or a PNG to a texture
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo csi Textures.1/sea.csi sea.tga
  rcinfo demo csi sea sea.png
  rcinfo demo csi sea.png my-mod/Textures.1/sea.csi --format RGB565")]
pub(crate) struct Args {
    /// A texture's path in the install or its bare name, or a .csi or .png file
    name: PathBuf,
    /// The file to write: .png, .csi, or else a 32-bit TGA
    out: PathBuf,
    /// For a .csi: RGB565, RGB888, ARGB8888, ARGB4444, ARGB1555 or A8I8 [default: the smallest
    /// usual format that keeps every pixel]
    #[arg(long)]
    format: Option<PixelFormat>,
    /// For a .csi: store the full size alone, as interface pictures do
    #[arg(long)]
    no_mips: bool,
}

impl Args {
    pub(super) fn run(
        &self,
        install: &Install,
        warnings: &mut Warnings,
    ) -> anyhow::Result<Written> {
        let to_texture = has_extension(&self.out, "csi");
        if !to_texture && (self.format.is_some() || self.no_mips) {
            return Err(UsageError(
                "--format and --no-mips apply only when writing a .csi".to_owned(),
            )
            .into());
        }
        let (image, stored_as) = self.read(install)?;
        let (width, height) = (image.width(), image.height());
        if !to_texture {
            let bytes = match has_extension(&self.out, "png") {
                true => picture::encode_png(&image)?,
                false => picture::encode_tga(&image),
            };
            return files::save(
                install,
                &self.out,
                format!("{width}x{height}, from {stored_as}"),
                &bytes,
            );
        }

        if !(width.is_power_of_two() && height.is_power_of_two()) {
            warnings.warn(format!(
                "{width}x{height}: the original game may need sides that are powers of two"
            ));
        }
        let format = self.format.unwrap_or_else(|| lossless_format(&image));
        if image.has_alpha() && !format.has_alpha() {
            warnings.warn(format!(
                "{format} has no alpha channel; the picture's transparency is dropped"
            ));
        }
        let texture = Csi::encode(
            &image,
            format,
            if self.no_mips { Mips::None } else { Mips::Full },
        );
        let content = format!(
            "{width}x{height} {format}, {} levels",
            texture.level_count()
        );
        files::save(install, &self.out, content, &texture.to_bytes())
    }

    /// The picture, and the format that it was in.
    fn read(&self, install: &Install) -> anyhow::Result<(Image, String)> {
        let name = self.name.to_string_lossy();
        let texture = match files::read_input(install, &self.name)? {
            Some(bytes) if bytes.starts_with(picture::PNG_SIGNATURE) => {
                return Ok((
                    picture::decode_png(&bytes).context(name.into_owned())?,
                    "PNG".to_owned(),
                ));
            }
            Some(bytes) => Csi::parse(&bytes).map_err(|error| error.in_file(&name))?,
            None if install.contains(&format!("{name}.csi")) => {
                install.parse(&format!("{name}.csi"), Csi::parse)?
            }
            None => match super::textures(install).load(name.strip_suffix(".csi").unwrap_or(&name))
            {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return Err(files::absent(install, &name));
                }
                found => found?,
            },
        };
        Ok((texture.decode(), texture.format().to_string()))
    }
}

/// The smallest of the formats common in the game's data that loses nothing.
fn lossless_format(image: &Image) -> PixelFormat {
    [
        PixelFormat::RGB565,
        PixelFormat::ARGB4444,
        PixelFormat::RGB888,
    ]
    .into_iter()
    .find(|&format| Csi::encode(image, format, Mips::None).decode() == *image)
    .unwrap_or(PixelFormat::ARGB8888)
}
