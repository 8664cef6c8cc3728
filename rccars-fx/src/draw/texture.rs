//! Pictures as a renderer takes them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rccars_formats::csi::{Csi, Image, PixelFormat};
use rccars_formats::{Error, Result};

use super::Rgba;
use super::uploads::{Payload, Uploads};

type Reader = dyn Fn() -> Result<Vec<Image>> + Send + Sync;

/// An RGBA picture with or without mip levels.
///
/// A texture from an install keeps no texels in memory: they are decoded when a renderer asks for
/// them.
pub struct Texture {
    name: String,
    size: [u32; 2],
    stored_format: PixelFormat,
    has_mips: bool,
    has_alpha: OnceLock<bool>,
    reader: Arc<Reader>,
}

impl Texture {
    /// A picture of one level, which suits the canvas and lightmaps.
    pub fn new(name: &str, image: Image) -> Arc<Self> {
        let size = [image.width(), image.height()];
        Self::on_demand(name, size, PixelFormat::ARGB8888, false, move || {
            Ok(vec![image.clone()])
        })
    }

    /// A picture with mip levels down to 1 x 1, made by averaging.
    pub fn with_mips(name: &str, image: Image) -> Arc<Self> {
        Self::painted(name, [image.width(), image.height()], move || {
            Ok(image.clone())
        })
    }

    /// Like [`with_mips`](Self::with_mips), but it keeps no texels: `paint` makes them when a renderer asks.
    pub(crate) fn painted(
        name: &str,
        size: [u32; 2],
        paint: impl Fn() -> Result<Image> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Self::on_demand(name, size, PixelFormat::ARGB8888, true, move || {
            Ok(paint()?.into_mip_chain())
        })
    }

    /// A single texel.
    pub fn solid(colour: Rgba) -> Arc<Self> {
        Self::new("solid colour", Image::filled(1, 1, colour))
    }

    /// The picture in a texture file, with its stored mip levels and the rest by averaging. A file
    /// of one level gives a texture of one level.
    pub fn from_file(name: &str, file: Csi) -> Arc<Self> {
        Self::owned_by(None, name, file)
    }

    /// Like [`from_file`](Self::from_file), but if there is an `owner` the file lasts only as long as that.
    pub(crate) fn owned_by(owner: Option<&mut Uploads>, name: &str, file: Csi) -> Arc<Self> {
        let size = [file.width(), file.height()];
        let format = file.format();
        let has_mips = file.level_count() > 1;
        let file = Payload::new(file, owner);
        let gone = Error::invalid(format_args!(
            "the uploads of texture {name} have been dropped"
        ));
        Self::on_demand(name, size, format, has_mips, move || {
            let file = file.get().ok_or_else(|| gone.clone())?;
            Ok(if has_mips {
                file.decode_mip_chain()
            } else {
                vec![file.decode()]
            })
        })
    }

    /// A picture whose levels `read` gives whenever they are needed.
    pub(crate) fn on_demand(
        name: &str,
        size: [u32; 2],
        stored_format: PixelFormat,
        has_mips: bool,
        read: impl Fn() -> Result<Vec<Image>> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            name: name.to_owned(),
            size,
            stored_format,
            has_mips: has_mips && size != [1, 1],
            has_alpha: OnceLock::new(),
            reader: Arc::new(read),
        })
    }

    /// Records whether the picture has alpha, so that [`Self::has_alpha`] need not decode it.
    pub(super) fn note_alpha(&self, has_alpha: bool) {
        self.has_alpha.get_or_init(|| has_alpha);
    }

    /// The name used in logs and graphics debuggers.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Width and height of the first level, in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixel format of its file, or 32 bits if it has no file. A renderer may store every level
    /// in this format.
    pub fn stored_format(&self) -> PixelFormat {
        self.stored_format
    }

    /// Whether there is more than one level.
    pub fn has_mips(&self) -> bool {
        self.has_mips
    }

    /// The levels, largest first; there is at least one. This may read and decode a file.
    ///
    /// # Errors
    /// If that file has been removed or damaged since the texture was loaded, or it was among
    /// [`Uploads`] that have been dropped.
    pub fn levels(&self) -> Result<Vec<Image>> {
        let levels = (self.reader)()?;
        self.has_alpha.get_or_init(|| levels[0].has_alpha());
        Ok(levels)
    }

    #[cfg(test)]
    pub(crate) fn first_texel(&self) -> Rgba {
        self.levels().unwrap()[0].pixel(0, 0)
    }

    /// Whether any texel is less than opaque. As a mask, such a picture is read by its alpha and
    /// any other by its red channel.
    pub fn has_alpha(&self) -> bool {
        // Reading the levels notes the answer.
        if self.has_alpha.get().is_none() && self.levels().is_err() {
            return false;
        }
        self.has_alpha.get() == Some(&true)
    }

    /// The same picture with every texel opaque.
    pub(crate) fn without_alpha(self: Arc<Self>) -> Arc<Self> {
        if !self.has_alpha() {
            return self;
        }
        let read = Arc::clone(&self.reader);
        Self::on_demand(
            &self.name,
            self.size,
            self.stored_format,
            self.has_mips,
            move || {
                let mut levels = read()?;
                for texel in levels.iter_mut().flat_map(Image::pixels_mut) {
                    texel[3] = u8::MAX;
                }
                Ok(levels)
            },
        )
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Texture({:?}, {} x {})",
            self.name, self.size[0], self.size[1]
        )
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::csi::{Mips, PixelFormat};

    use super::*;

    fn corners(texture: &Texture) -> Vec<(u32, u32, Rgba)> {
        let corner = |level: &Image| (level.width(), level.height(), level.pixel(0, 0));
        texture.levels().unwrap().iter().map(corner).collect()
    }

    #[test]
    fn a_short_mip_chain_is_completed_by_averaging() {
        let image = Image::from_fn(4, 2, |x, _| [if x < 2 { 10 } else { 30 }; 4]);
        let file = Csi::encode(&image, PixelFormat::ARGB8888, Mips::Full);
        assert_eq!(file.level_count(), 2);
        assert_eq!(
            corners(&Texture::from_file("t", file)),
            [(4, 2, [10; 4]), (2, 1, [10; 4]), (1, 1, [20; 4])]
        );
    }

    #[test]
    fn dropping_the_alpha_keeps_the_colours_of_every_level() {
        let texture = Texture::with_mips("t", Image::filled(2, 2, [1, 2, 3, 4])).without_alpha();
        assert!(!texture.has_alpha());
        assert_eq!(
            corners(&texture),
            [(2, 2, [1, 2, 3, 255]), (1, 1, [1, 2, 3, 255])]
        );
    }

    #[test]
    fn a_texture_whose_uploads_are_dropped_has_no_texels_but_still_knows_its_alpha() {
        let file = Csi::encode(
            &Image::filled(1, 1, [1, 2, 3, 4]),
            PixelFormat::ARGB8888,
            Mips::None,
        );
        let mut uploads = Uploads::default();
        let texture = Texture::owned_by(Some(&mut uploads), "t", file);
        let opaque = texture.clone().without_alpha();
        assert_eq!(opaque.first_texel(), [1, 2, 3, 255]);
        drop(uploads);
        assert!(texture.levels().is_err());
        assert!(opaque.levels().is_err());
        assert!(texture.has_alpha());
    }
}
