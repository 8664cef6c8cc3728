//! What an install offers to a 2D screen: texts, fonts and pictures.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use rccars_formats::csi::Image;
use rccars_formats::font::{Font, Size};
use rccars_formats::player::portrait;
use rccars_formats::text::{CodePage, Language};
use rccars_formats::{Edition, ErrorKind, Install, Result, Textures, Warnings};
use rccars_sim::Driver;

use super::catalogue::{self, Catalogue, canonical};
use super::typeface::{Atlas, Typeface};
use super::{Face, Painter, Placement};
use crate::draw::{Canvas, Frame, Rect, Texture};

/// The radius of the disc that rounded corners are cut from, in texels.
const DISC_RADIUS: u32 = 64;

/// A texture, or a part of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The whole texture.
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
    language: Arc<Language>,
    /// The canonical name of the player's language, which the install may have no table for.
    language_name: String,
    is_install_translated: bool,
    catalogue: Catalogue,
    textures: Textures,
    typefaces: [Typeface; 3],
    pub(super) disc: Arc<Texture>,
    /// The cache of pictures by name. A missing one is stored as `None`.
    pictures: Mutex<HashMap<String, Option<Picture>>>,
}

impl Kit {
    /// Loads the fonts of `language`, and the engine's words in it. A built-in font stands in for
    /// any that is missing.
    pub fn load(install: &Install, language: Language, warnings: &mut Warnings) -> Self {
        let name = canonical(language.name());
        Self::with_table(install, name, language, warnings)
    }

    /// Like [`load`](Self::load), for any of [`Catalogue::languages`] by its English name, its own
    /// name or its code. The install's texts and pictures are in that language if the install has
    /// it. Without a `wanted` language, or for an unknown one, the install's default is used.
    pub fn in_language(install: &Install, wanted: Option<&str>, warnings: &mut Warnings) -> Self {
        let name = wanted.map(canonical);
        let Some(name) = name.filter(|name| Catalogue::languages(install).contains(name)) else {
            return Self::load(install, Language::load(install, wanted, warnings), warnings);
        };
        let stems = Language::installed(install);
        let stem = stems.iter().find(|stem| canonical(stem) == name);
        // The name of the original's Russian table is not known, so a table may fit by its content.
        let fits = || {
            is_table_of(
                &Language::load(install, Some(&name), &mut Warnings::new()),
                &name,
            )
        };
        let table = stem.or_else(|| fits().then_some(&name));
        let table = Language::load(install, table.map(String::as_str), warnings);
        Self::with_table(install, name, table, warnings)
    }

    fn with_table(
        install: &Install,
        name: String,
        language: Language,
        warnings: &mut Warnings,
    ) -> Self {
        let catalogue = Catalogue::load(install, &name, warnings);
        let alphabet: BTreeSet<char> = catalogue
            .characters()
            .filter(|letter| !letter.is_ascii())
            .collect();
        let textures = Textures::new(install, language.folder().unwrap_or_default());
        let language = Arc::new(language);
        let letters = |size| {
            let (install, language) = (install.clone(), Arc::clone(&language));
            Atlas::load(move || Font::load(&install, &language, size))
        };
        let files = textures.clone();
        let digits = Atlas::load(move || Ok(Font::from_digits(files.load("cock_num")?.decode())));
        let fonts = [
            (Face::Small, letters(Size::Small)),
            (Face::Large, letters(Size::Large)),
            (Face::Digits, digits),
        ];
        Self {
            install: install.clone(),
            is_install_translated: is_table_of(&language, &name),
            language,
            language_name: name,
            catalogue,
            textures,
            typefaces: fonts.map(|(face, font)| {
                Typeface::new(
                    face,
                    warnings.or_warn(font, "using a built-in font"),
                    &alphabet,
                )
            }),
            disc: disc(),
            pictures: Mutex::default(),
        }
    }

    /// The install's text table that is in use.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The player's language, as [`Catalogue::languages`] names it.
    pub fn language_name(&self) -> &str {
        &self.language_name
    }

    /// What the player's language calls itself.
    pub fn language_title(&self) -> String {
        self.catalogue.title(&self.language_name)
    }

    /// Whether the install's texts and its pictures with words are in the player's language.
    pub(crate) fn is_install_translated(&self) -> bool {
        self.is_install_translated
    }

    /// The engine's own words; see [`tr!`](crate::tr).
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The install's text with this id, or else the translation of `fallback`. If the install lacks
    /// the player's language, that translation is preferred to the install's text.
    pub fn text<'a>(&'a self, id: u32, fallback: &'a str) -> &'a str {
        let own = self.language.text(id);
        if self.is_install_translated {
            return own.unwrap_or_else(|| self.catalogue.get(fallback));
        }
        if self.language_name == catalogue::ENGLISH && !fallback.is_empty() {
            return catalogue::english(fallback);
        }
        // A generated table holds our own English words, so the catalogue has them.
        let ours = own.filter(|_| self.install.edition() == Edition::Generated);
        let mut keys = ours.into_iter().chain([fallback]);
        keys.find_map(|key| self.catalogue.find(key))
            .or(own)
            .unwrap_or_else(|| catalogue::english(fallback))
    }

    /// What a driver is called. A name that a player has chosen stays as it is.
    pub fn driver_name<'a>(&'a self, driver: &'a Driver) -> &'a str {
        let translated = driver.name_text_id.map(|id| self.text(id, ""));
        translated
            .filter(|name| !name.is_empty())
            .unwrap_or(&driver.name)
    }

    /// The texture called `name`, if the install has a readable one. It is loaded once.
    pub fn picture(&self, name: &str) -> Option<Picture> {
        self.cached(name, || self.load_picture(name).ok())
    }

    /// The face in a file of `FacesSys` or `Faces`, such as `Face1.tga`. It is loaded once.
    pub fn portrait(&self, file: &str) -> Option<Picture> {
        self.cached(file, || {
            let (install, name) = (self.install.clone(), file.to_owned());
            let read = move || {
                let read_in = |folder| install.parse(&format!("{folder}/{name}"), portrait::parse);
                match read_in("FacesSys") {
                    Err(error) if error.kind() == ErrorKind::NotFound => read_in("Faces"),
                    other => other,
                }
            };
            let size = read().map(|image| [image.width(), image.height()]).ok()?;
            let texture = Texture::painted(file, size, read);
            let face = Rect::new(0.0, 0.0, 1.0, portrait::PICTURE_SHARE);
            Some(Picture::whole(texture).showing(face))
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

    /// Asks the renderer to upload the fonts, and every picture that has been loaded so far.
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
        // The texture has mip levels, because a small window draws the art below its size.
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

/// Whether `table` is in the language with this canonical name.
fn is_table_of(table: &Language, language: &str) -> bool {
    let stem = canonical(table.name());
    let is_misnamed = stem == catalogue::ENGLISH || !catalogue::is_known(&stem);
    let page = table.code_page();
    stem == language
        || (is_misnamed && page != CodePage::Western && page == CodePage::of_language(language))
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

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::text::Table;

    use super::*;

    /// Each table has a word for "Back" and the name of a track.
    fn install(tables: &[(&str, &str, [&str; 2])]) -> Install {
        let mut files = MemorySource::new();
        for (stem, language, texts) in tables {
            let page = CodePage::of_language(language);
            let mut table = Table::new(language.as_bytes());
            table.texts = (1..)
                .zip(texts.map(|text| page.encode(text).unwrap()))
                .map(|(id, text)| (10 * id, text))
                .collect();
            files
                .insert(
                    &format!("Language/Game/{stem}.tbl"),
                    table.to_bytes().unwrap(),
                )
                .unwrap();
        }
        Install::from_source(files)
    }

    fn words(install: &Install, language: &str) -> String {
        let kit = Kit::in_language(install, Some(language), &mut Warnings::new());
        [
            kit.text(10, "Back"),
            kit.text(20, ""),
            kit.text(30, "Garage"),
        ]
        .join(", ")
    }

    #[test]
    fn the_texts_of_an_install_follow_the_language_where_it_has_that() {
        let english = ("english", "English", ["Return", "Surf"]);
        let polish = ("polish", "Polish", ["Powrót", "Plaża"]);
        let bilingual = install(&[english, polish]);
        assert_eq!(words(&bilingual, "en"), "Return, Surf, Garage");
        assert_eq!(words(&bilingual, "pl"), "Powrót, Plaża, Garaż");
        assert_eq!(words(&bilingual, "ru"), "Назад, Surf, Гараж");
        assert_eq!(words(&install(&[polish]), "en"), "Back, Plaża, Garage");
        let russian = install(&[english, ("rus", "Russian", ["Возврат", "Прибой"])]);
        assert_eq!(words(&russian, "ru"), "Возврат, Прибой, Гараж");
    }
}
