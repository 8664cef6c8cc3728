//! Finding a texture by its name.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::csi::Csi;
use crate::scene::{NodeKind, Scene, Texture, Typed};
use crate::{Error, ErrorKind, Install, Result, Warnings};

/// The scenes whose embedded pictures stand in for files, in the order of the search.
const SHARED_SCENES: [&str; 3] = [
    "RCCars.sb",
    "RCCarsDB/Interface.sb",
    "RCCarsDB/RaceTextures.sb",
];

/// Names that the original's scenes declare although it has no such files.
const KNOWN_ABSENT: [&str; 5] = ["S_SKY", "axe", "beton_stoyka", "cockpit", "lights"];

/// Every track numbers its lightmaps from 0 under this name.
const LIGHTMAP_PREFIX: &str = "lightmap";

/// Which size of the textures to prefer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextureQuality {
    /// Full size, from `Textures.1`.
    #[default]
    High,
    /// Half size, where `Textures.2` has a copy.
    Medium,
    /// Quarter size, where `Textures.3` has a copy.
    Low,
}

impl TextureQuality {
    /// The numbers of the texture folders, in the order of the search.
    const fn folders(self) -> [u8; 3] {
        match self {
            Self::High => [1, 2, 3],
            Self::Medium => [2, 1, 3],
            Self::Low => [3, 2, 1],
        }
    }
}

/// Finds textures by their bare names, as the game does.
///
/// The search goes through the language's folder, the texture folders from the chosen quality
/// upwards and then downwards, and the pictures embedded in the game's shared scenes. A mod's
/// picture in any of those folders goes before all of the game's, and a later mod's before an
/// earlier one's. Nothing is cached but the embedded pictures.
///
/// ```
/// use rccars_formats::{Install, MemorySource, Textures, csi::Csi};
///
/// let files = MemorySource::new().with("Textures.1/Sand.csi", Csi::white().to_bytes())?;
/// let textures = Textures::new(&Install::from_source(files), "English");
/// assert_eq!(textures.load("sand")?.width(), 1);
/// # Ok::<(), rccars_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Textures {
    install: Install,
    language: String,
    quality: TextureQuality,
    shared: Arc<OnceLock<HashMap<String, Result<Csi>>>>,
}

impl Textures {
    /// Searches `install` at the best quality. `language` names a folder of `Language`; if it is
    /// empty or absent, pictures with words are found only in the texture folders.
    pub fn new(install: &Install, language: &str) -> Self {
        Self {
            install: install.clone(),
            language: language.to_owned(),
            quality: TextureQuality::default(),
            shared: Arc::default(),
        }
    }

    /// Prefers the copies of that quality.
    #[must_use]
    pub fn with_quality(self, quality: TextureQuality) -> Self {
        Self { quality, ..self }
    }

    /// The file that `name` stands for, if there is one.
    pub fn path(&self, name: &str) -> Option<String> {
        self.install.topmost(self.candidates(name))
    }

    fn candidates(&self, name: &str) -> Vec<String> {
        let language = (!self.language.is_empty()).then(|| format!("Language/{}", self.language));
        let folders = language
            .into_iter()
            .chain(self.quality.folders().map(|n| format!("Textures.{n}")));
        // Names may hold dots, so the extension is appended and never replaces anything.
        folders
            .map(|folder| format!("{folder}/{name}.csi"))
            .collect()
    }

    /// The texture called `name`.
    ///
    /// # Errors
    /// If it is damaged or [not found](crate::ErrorKind::NotFound). [`Csi::white`] is the usual
    /// stand-in.
    pub fn load(&self, name: &str) -> Result<Csi> {
        if let Some(path) = self.path(name) {
            return self.parse_or(&path, |beneath| beneath.load(name));
        }
        let embedded = self
            .shared
            .get_or_init(|| self.shared_pictures())
            .get(&name.to_ascii_lowercase());
        embedded
            .cloned()
            .unwrap_or_else(|| Err(Error::not_found(format!("Textures.1/{name}.csi"))))
    }

    /// The picture of a texture that `scene` declares: a mod's, else
    /// [the embedded one](Scene::embedded_picture), else [the one of that name](Self::load).
    ///
    /// A mod replaces a picture in all scenes as `Textures.1/<name>.csi`, or in one track as
    /// `Textures.1/<track>/<name>.csi`. Only the second form replaces a lightmap, because every
    /// track gives its lightmaps the same names. For that reason, cache these pictures per scene.
    pub fn load_declared(&self, scene: &Scene, texture: Typed<'_, Texture>) -> Result<Csi> {
        let name = texture.name();
        match (
            self.replacement(scene, name),
            scene.embedded_picture(texture),
        ) {
            (Some(path), _) => {
                self.parse_or(&path, |beneath| beneath.load_declared(scene, texture))
            }
            (None, Some(bytes)) => parse_embedded(bytes, name),
            (None, None) => self.load(name),
        }
    }

    /// The texture at `path`. A mod's that turns out not to be there, as when it cannot be converted,
    /// gives way to what `load` finds without it.
    fn parse_or(&self, path: &str, load: impl FnOnce(Self) -> Result<Csi>) -> Result<Csi> {
        self.install.parse(path, Csi::parse).or_else(|error| {
            let beneath = self
                .install
                .beneath(path)
                .filter(|_| error.kind() == ErrorKind::NotFound);
            let found = beneath.and_then(|install| {
                load(Self {
                    install,
                    ..self.clone()
                })
                .ok()
            });
            found.ok_or(error)
        })
    }

    /// Whether [`load_declared`](Self::load_declared) gives what [`load`](Self::load) gives for the
    /// texture's name. A mod's lightmap that names no track is a warning.
    pub fn is_found_by_name(
        &self,
        scene: &Scene,
        texture: Typed<'_, Texture>,
        warnings: &mut Warnings,
    ) -> bool {
        let name = texture.name();
        if scene.embedded_picture(texture).is_none() {
            return self
                .replacement(scene, name)
                .is_none_or(|path| self.path(name) == Some(path));
        }
        let Some(path) = self.path(name).filter(|path| self.install.is_modded(path)) else {
            return false;
        };
        if is_lightmap(name) {
            warnings.warn(format_args!(
                "{path} is not read, since every track has a lightmap of that name; \
                 name it Textures.1/<track>/{name}.csi"
            ));
        }
        // A picture that gives way must do so to the embedded one, which the name alone does not find.
        self.replacement(scene, name) == Some(path) && self.load(name).is_ok()
    }

    /// The file that a mod has for a picture of `scene`.
    fn replacement(&self, scene: &Scene, name: &str) -> Option<String> {
        if !self.install.has_mods() {
            return None;
        }
        // A track's one model is named like its file.
        let models = scene
            .root
            .walk()
            .filter(|node| matches!(node.kind, NodeKind::Model));
        let mut paths: Vec<_> = models
            .flat_map(|model| self.candidates(&format!("{}/{name}", model.name)))
            .collect();
        if !is_lightmap(name) {
            paths.extend(self.candidates(name));
        }
        self.install
            .topmost(paths)
            .filter(|path| self.install.is_modded(path))
    }

    /// The faces of the cube map `name`, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn load_cube(&self, name: &str) -> Result<[Csi; 6]> {
        let face = |number: u8| self.load(&format!("{name}.{number}"));
        let faces = [face(1)?, face(2)?, face(3)?, face(4)?, face(5)?, face(6)?];
        let size = |face: &Csi| (face.width(), face.height());
        if faces.iter().all(|face| size(face) == size(&faces[0])) {
            Ok(faces)
        } else {
            Err(Error::invalid(format!(
                "the faces of the cube map {name:?} differ in size"
            )))
        }
    }

    /// Whether the original itself lacks this texture, so that its absence deserves no warning.
    pub fn is_known_absent(name: &str) -> bool {
        KNOWN_ABSENT
            .iter()
            .any(|absent| absent.eq_ignore_ascii_case(name))
    }

    fn shared_pictures(&self) -> HashMap<String, Result<Csi>> {
        let mut pictures = HashMap::new();
        for path in SHARED_SCENES {
            // A broken scene is reported by whoever needs it for its own sake.
            let Ok(scene) = self.install.parse(path, Scene::parse) else {
                continue;
            };
            for texture in scene.textures() {
                if let Some(bytes) = &texture.embedded {
                    let parse = || {
                        parse_embedded(bytes, texture.name()).map_err(|error| error.in_file(path))
                    };
                    pictures
                        .entry(texture.name().to_ascii_lowercase())
                        .or_insert_with(parse);
                }
            }
        }
        pictures
    }
}

fn is_lightmap(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with(LIGHTMAP_PREFIX)
}

fn parse_embedded(bytes: &[u8], name: &str) -> Result<Csi> {
    Csi::parse(bytes).map_err(|error| Error::invalid(format!("embedded picture {name:?}, {error}")))
}

impl Scene {
    /// The `.csi` file that `texture` embeds, else that of another node of the same name: a scene
    /// may declare a lightmap twice and store it once.
    pub fn embedded_picture<'a>(&'a self, texture: Typed<'a, Texture>) -> Option<&'a [u8]> {
        let namesakes = self
            .textures()
            .filter(|other| other.node.is_named(texture.name()));
        std::iter::once(texture)
            .chain(namesakes)
            .find_map(|texture| texture.data.embedded.as_deref())
    }
}
