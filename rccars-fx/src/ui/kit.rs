//! What an install offers to a 2D screen: texts, fonts and pictures.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rccars_formats::csi::Image;
use rccars_formats::font::{Font, Size};
use rccars_formats::player::portrait;
use rccars_formats::text::Language;
use rccars_formats::{ErrorKind, Install, Result, Textures, Warnings};

use super::typeface::Typeface;
use super::{Face, Painter, Placement};
use crate::draw::{Canvas, Frame, Rect, Texture};

/// The radius of the disc that rounded corners are cut from, in texels.
const DISC_RADIUS: u32 = 64;

/// A texture, or a part of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// All of it.
    pub texture: Arc<Texture>,
    /// The part to show, in UV.
    pub(crate) part: Rect,
}

impl Picture {
    /// The same texture with another part.
    #[must_use]
    pub fn showing(&self, part: Rect) -> Self {
        Self {
            texture: Arc::clone(&self.texture),
            part,
        }
    }

    /// The same texture with the part between two corners, given in texels of a picture of `size`.
    /// A sharper copy of the art shows the same part.
    pub(crate) fn texels(
        &self,
        [left, top, right, bottom]: [f32; 4],
        [width, height]: [f32; 2],
    ) -> Self {
        self.showing(Rect::new(
            left / width,
            top / height,
            (right - left) / width,
            (bottom - top) / height,
        ))
    }

    /// Flipped left to right.
    pub(crate) fn mirrored(&self) -> Self {
        self.showing(Rect {
            x: self.part.x + self.part.width,
            width: -self.part.width,
            ..self.part
        })
    }

    pub(crate) fn whole(texture: Arc<Texture>) -> Self {
        Self {
            texture,
            part: Rect::UNIT,
        }
    }
}

/// One install's texts, fonts and pictures in one language.
#[derive(Debug)]
pub struct Kit {
    install: Install,
    language: Language,
    textures: Textures,
    typefaces: [Typeface; 3],
    pub(super) disc: Arc<Texture>,
    /// What has been asked for, found or not.
    pictures: Mutex<HashMap<String, Option<Picture>>>,
}

impl Kit {
    /// Loads the fonts of `language`. A built-in one stands in for any that is missing.
    pub fn load(install: &Install, language: Language, warnings: &mut Warnings) -> Self {
        let textures = Textures::new(install, language.folder().unwrap_or_default());
        let fonts = [
            (Face::Small, Font::load(install, &language, Size::Small)),
            (Face::Large, Font::load(install, &language, Size::Large)),
            (
                Face::Digits,
                textures
                    .load("cock_num")
                    .map(|digits| Font::from_digits(digits.decode())),
            ),
        ];
        Self {
            install: install.clone(),
            language,
            textures,
            typefaces: fonts.map(|(face, font)| {
                Typeface::new(face, warnings.or_warn(font, "using a built-in font"))
            }),
            disc: disc(),
            pictures: Mutex::default(),
        }
    }

    /// The language that it was loaded for.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The install's text with this id, else `fallback`.
    pub fn text<'a>(&'a self, id: u32, fallback: &'a str) -> &'a str {
        self.language.text(id).unwrap_or(fallback)
    }

    /// The texture called `name`, if the install has a readable one. It is loaded once.
    pub fn picture(&self, name: &str) -> Option<Picture> {
        self.cached(name, || self.load_picture(name).ok())
    }

    /// The face in a file of `FacesSys` or `Faces`, such as `Face1.tga`. It is loaded once.
    pub fn portrait(&self, file: &str) -> Option<Picture> {
        self.cached(file, || {
            let read = |folder| {
                self.install
                    .parse(&format!("{folder}/{file}"), portrait::parse)
            };
            let image = match read("FacesSys") {
                Err(error) if error.kind() == ErrorKind::NotFound => read("Faces"),
                other => other,
            };
            Some(
                Picture::whole(Texture::with_mips(file, image.ok()?)).showing(Rect::new(
                    0.0,
                    0.0,
                    1.0,
                    portrait::PICTURE_SHARE,
                )),
            )
        })
    }

    /// Starts drawing on `canvas`, in the units of `placement`.
    pub fn painter<'a>(&'a self, canvas: &'a mut Canvas, placement: Placement) -> Painter<'a> {
        Painter::new(self, canvas, placement)
    }

    /// A picture that every install should have.
    pub(crate) fn art(&self, name: &str, warnings: &mut Warnings) -> Option<Picture> {
        self.picture(name)
            .or_else(|| warnings.or_warn(self.load_picture(name), "the cockpit does without it"))
    }

    /// Has the fonts made ready, and every picture that has been asked for so far.
    pub(crate) fn preload(&self, frame: &mut Frame) {
        frame.preload_textures([&self.disc]);
        frame.preload_textures(self.typefaces.iter().flat_map(Typeface::pages));
        let pictures = self.pictures.lock().unwrap_or_else(PoisonError::into_inner);
        frame.preload_textures(pictures.values().flatten().map(|picture| &picture.texture));
    }

    pub(super) fn typeface(&self, face: Face) -> &Typeface {
        &self.typefaces[face as usize]
    }

    fn load_picture(&self, name: &str) -> Result<Picture> {
        // With mip levels, as a small window shows art below its size.
        let file = self.textures.load(name)?;
        Ok(Picture::whole(Texture::named(&self.textures, name, &file)))
    }

    fn cached(&self, name: &str, load: impl FnOnce() -> Option<Picture>) -> Option<Picture> {
        let pictures = || self.pictures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = pictures().get(name) {
            return known.clone();
        }
        // Loading may take long, and another thread may be drawing meanwhile.
        let picture = load();
        pictures().insert(name.to_owned(), picture.clone());
        picture
    }
}

fn disc() -> Arc<Texture> {
    let texel = |x, y| {
        let [dx, dy] = [x, y].map(|along: u32| along as f32 + 0.5 - DISC_RADIUS as f32);
        let coverage = DISC_RADIUS as f32 - dx.hypot(dy) + 0.5;
        [255, 255, 255, (coverage * 255.0) as u8]
    };
    Texture::with_mips(
        "disc",
        Image::from_fn(2 * DISC_RADIUS, 2 * DISC_RADIUS, texel),
    )
}
