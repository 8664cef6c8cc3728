//! An install's pictures, each loaded once.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Transparency};
use rccars_formats::scene::{self, Scene, Typed};
use rccars_formats::{ErrorKind, Install, Result, TextureQuality, Warnings};

use super::{Layer, Texture, Uploads, WHITE};

/// A texture as a scene declares it.
#[derive(Clone, Debug)]
pub(crate) struct SceneTexture {
    /// The picture, and the edges at which it stops.
    pub(crate) layer: Layer,
    /// How it uses its alpha.
    pub(crate) transparency: Transparency,
}

impl SceneTexture {
    /// What stands in for a texture that is missing.
    pub(crate) fn white() -> Self {
        Self {
            layer: Texture::solid(WHITE).into(),
            transparency: Transparency::Opaque,
        }
    }

    /// `texture` is that of `file`.
    fn new(texture: Arc<Texture>, file: &Csi) -> Self {
        let first = file.format().has_alpha().then(|| file.decode());
        texture.note_alpha(first.as_ref().is_some_and(Image::has_alpha));
        Self {
            layer: texture.into(),
            transparency: first.map_or(Transparency::Opaque, |first| first.transparency()),
        }
    }
}

/// Finds textures by name and shares them. One that is missing or broken is one warning.
#[derive(Clone, Debug)]
pub struct Textures {
    files: rccars_formats::Textures,
    /// By name in lower case.
    loaded: HashMap<String, Result<SceneTexture>>,
    /// While this is set, it owns the vertices and texels of what is loaded. See [`Uploads`].
    pub(crate) uploads: Option<Uploads>,
}

impl Textures {
    /// `language` is the folder of `Language` that holds the pictures with words; it may be empty.
    pub fn new(install: &Install, language: &str) -> Self {
        Self {
            files: rccars_formats::Textures::new(install, language),
            loaded: HashMap::new(),
            uploads: None,
        }
    }

    /// Prefers the install's smaller copies.
    #[must_use]
    pub fn with_quality(self, quality: TextureQuality) -> Self {
        Self {
            files: self.files.with_quality(quality),
            loaded: HashMap::new(),
            uploads: None,
        }
    }

    /// The texture with this bare name, with mip levels.
    pub(crate) fn find(&mut self, name: &str, warnings: &mut Warnings) -> Option<Arc<Texture>> {
        self.named(name, warnings).map(|found| found.layer.texture)
    }

    /// Whether the install has a file for this name. Asking is no warning.
    pub(crate) fn has_file(&self, name: &str) -> bool {
        self.files.path(name).is_some()
    }

    /// The picture of a texture node. A picture that is embedded in the scene is not cached,
    /// because all tracks give their lightmaps the same names. It has mip levels only if it stores
    /// some.
    pub(crate) fn declared(
        &mut self,
        scene: &Scene,
        texture: Typed<'_, scene::Texture>,
        warnings: &mut Warnings,
    ) -> Option<SceneTexture> {
        let mut found = if self.files.is_found_by_name(scene, texture, warnings) {
            self.named(texture.name(), warnings)?
        } else {
            let file = warnings.or_warn(self.files.load_declared(scene, texture), FALLBACK)?;
            SceneTexture::new(
                Texture::owned_by(self.uploads.as_mut(), texture.name(), file.clone()),
                &file,
            )
        };
        found.layer.clamp = [scene::Texture::CLAMP_U, scene::Texture::CLAMP_V]
            .map(|bit| texture.node.has_flag(bit));
        Some(found)
    }

    /// Loads these on all cores, ahead of their use.
    pub(crate) fn prefetch<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let keyed = names
            .into_iter()
            .map(|name| (name.to_ascii_lowercase(), name));
        let new: BTreeMap<_, _> = keyed
            .filter(|(key, _)| !self.loaded.contains_key(key))
            .collect();
        let files = &self.files;
        self.loaded.par_extend(
            new.into_par_iter()
                .map(|(key, name)| (key, read(files, name))),
        );
    }

    fn named(&mut self, name: &str, warnings: &mut Warnings) -> Option<SceneTexture> {
        let entry = self.loaded.entry(name.to_ascii_lowercase());
        match entry.or_insert_with(|| read(&self.files, name)) {
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    && rccars_formats::Textures::is_known_absent(name) =>
            {
                None
            }
            result => warnings.or_warn(result.as_ref(), FALLBACK).cloned(),
        }
    }
}

const FALLBACK: &str = "drawing without this texture";

fn read(files: &rccars_formats::Textures, name: &str) -> Result<SceneTexture> {
    let file = files.load(name)?;
    Ok(SceneTexture::new(Texture::named(files, name, &file), &file))
}

impl Texture {
    /// The picture that `files` has under `name`, with mip levels. It is read again whenever its
    /// texels are needed; `file` only gives its size and format.
    pub(crate) fn named(files: &rccars_formats::Textures, name: &str, file: &Csi) -> Arc<Self> {
        let files = files.clone();
        let key = name.to_owned();
        Self::on_demand(
            name,
            [file.width(), file.height()],
            file.format(),
            true,
            move || Ok(files.load(&key)?.decode_mip_chain()),
        )
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;
    use rccars_formats::csi::{Mips, PixelFormat};
    use rccars_formats::scene::Node;

    use super::*;

    fn with_file(name: &str, bytes: Vec<u8>) -> Textures {
        let files = MemorySource::new()
            .with(&format!("Textures.1/{name}.csi"), bytes)
            .unwrap();
        Textures::new(&Install::from_source(files), "")
    }

    #[test]
    fn a_texture_is_shared_whatever_the_letter_case() {
        let mut textures = with_file("Sand", Csi::white().to_bytes());
        let mut warnings = Warnings::new();
        textures.prefetch(["sand", "unused"]);
        let [first, second] =
            ["SAND", "sand"].map(|name| textures.find(name, &mut warnings).unwrap());
        assert!(Arc::ptr_eq(&first, &second));
        assert!(warnings.is_empty());
    }

    #[test]
    fn a_mods_picture_is_drawn_in_place_of_an_embedded_one() {
        let red = Image::from_fn(1, 1, |_, _| [255, 0, 0, 255]);
        let red = Csi::encode(&red, PixelFormat::ARGB8888, Mips::None).to_bytes();
        for (path, texel) in [
            ("Textures.1/sea.csi", [255, 0, 0, 255]),
            ("Textures.1/beach_1/sea.csi", [255, 0, 0, 255]),
            ("Textures.1/beach_2/sea.csi", WHITE),
        ] {
            let files = MemorySource::new().with(path, red.clone()).unwrap();
            let install = Install::from_source(MemorySource::new()).with_source(files);
            let sea = Node::texture("sea", 0, scene::Texture::embedding(&Csi::white()));
            let scene = Scene::new([Node::model("beach_1").with_child(sea)]);
            let sea = scene.textures().next().unwrap();
            let found = Textures::new(&install, "").declared(&scene, sea, &mut Warnings::new());
            assert_eq!(found.unwrap().layer.texture.first_texel(), texel, "{path}");
        }
    }

    #[test]
    fn texels_stay_in_the_file_whose_loss_is_an_error_that_names_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("Textures.1/sand.csi");
        std::fs::create_dir(path.parent().unwrap()).unwrap();
        std::fs::write(&path, Csi::white().to_bytes()).unwrap();
        let install = Install::from_source(MemorySource::new())
            .with_mod(&folder)
            .unwrap();
        let sand = Textures::new(&install, "")
            .find("sand", &mut Warnings::new())
            .unwrap();
        assert_eq!(sand.levels().unwrap()[0].pixels(), [WHITE]);

        std::fs::remove_file(path).unwrap();
        assert!(sand.levels().unwrap_err().to_string().contains("sand.csi"));
    }

    #[test]
    fn a_broken_or_missing_texture_is_one_warning_unless_the_game_lacks_it_too() {
        let mut textures = with_file("torn", b"MISC".to_vec());
        let mut warnings = Warnings::new();
        for name in ["torn", "TORN", "gone", "Gone", "S_SKY"] {
            assert!(textures.find(name, &mut warnings).is_none());
        }
        let warned: Vec<_> = warnings.iter().collect();
        assert!(
            matches!(warned[..], [a, b] if a.contains("torn.csi") && b.contains("gone.csi")),
            "{warned:?}"
        );
    }
}
