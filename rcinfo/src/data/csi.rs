//! `csi`: textures to pictures and back.

use std::path::PathBuf;

use anyhow::Context as _;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::Scene;
use rccars_formats::{ErrorKind, Install, Warnings};

use super::files::{self, MAX_INPUT_BYTES, has_extension};
use super::picture;
use crate::output::{Output, Written, named_as};
use crate::report::UsageError;
use crate::scenes::track_named;

/// Convert a texture to TGA or PNG, or a PNG to a texture
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  rcinfo demo csi Textures.1/sea.csi sea.tga
  rcinfo demo csi sea sea.png
  rcinfo demo csi sea.png my-mod/Textures.1/sea.csi --format RGB565")]
pub(crate) struct Args {
    /// A texture's path in the install or its bare name, TRACK/NAME for one that a track embeds, or a .csi or .png file
    name: PathBuf,
    /// The file to write: .png, .csi or .tga
    #[arg(value_parser = named_as(&["png", "csi", "tga"]))]
    out: PathBuf,
    /// For a .csi: RGB565, RGB888, ARGB8888, ARGB4444, ARGB1555 or A8I8 [default: the smallest
    /// usual format that keeps every pixel]
    #[arg(long)]
    format: Option<PixelFormat>,
    /// For a .csi: store the full size alone, as interface pictures do
    #[arg(long)]
    no_mips: bool,
    #[command(flatten)]
    output: Output,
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
        let (image, stored_as) = self.read(install, warnings)?;
        let width = image.width();
        let height = image.height();
        if !to_texture {
            let bytes = if has_extension(&self.out, "png") {
                rccars_build::encode_png(&image)?
            } else {
                picture::encode_tga(&image)
            };
            return self.output.save(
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
        self.output.save(&self.out, content, &texture.to_bytes())
    }

    /// The picture, and the format that it was in.
    fn read(&self, install: &Install, warnings: &mut Warnings) -> anyhow::Result<(Image, String)> {
        let name = self.name.to_string_lossy();
        let texture = match files::read_input(install, &self.name, MAX_INPUT_BYTES, warnings)? {
            Some(bytes) if bytes.starts_with(picture::PNG_SIGNATURE) => {
                return Ok((
                    picture::decode_png(&bytes).context(name.into_owned())?,
                    "PNG".to_owned(),
                ));
            }
            Some(bytes) => Csi::parse(&bytes)
                .with_context(|| format!("{name} is neither a PNG nor a whole texture"))?,
            None if install.contains(&format!("{name}.csi")) => {
                install.parse(&format!("{name}.csi"), Csi::parse)?
            }
            None if let Some(texture) = embedded(install, &name)? => texture,
            None => match super::textures(install).load(name.strip_suffix(".csi").unwrap_or(&name))
            {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return Err(files::absent(install, &name));
                }
                found => found?,
            },
        };
        picture::check_size(texture.width(), texture.height()).context(name.into_owned())?;
        Ok((texture.decode(), texture.format().to_string()))
    }
}

/// The picture that `name` means if it has the form `TRACK/NAME`.
fn embedded(install: &Install, name: &str) -> rccars_formats::Result<Option<Csi>> {
    let split = name.split_once('/');
    let Some((track, name)) =
        split.and_then(|(track, name)| Some((track_named(install, track)?, name)))
    else {
        return Ok(None);
    };
    let scene = install.parse(&track.scene_path(), Scene::parse)?;
    let texture = scene.textures().find(|texture| texture.node.is_named(name));
    texture
        .map(|texture| super::textures(install).load_declared(&scene, texture))
        .transpose()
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
