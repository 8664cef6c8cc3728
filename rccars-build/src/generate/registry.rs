//! The list of generated files and how each is made.

use rccars_formats::curve::Polyline;
use rccars_formats::scene::{Node, Scene};
use rccars_formats::slider::Sliders;
use rccars_formats::{AssetPath, Result};

use super::Job;
use crate::Picture;

type Make = dyn Fn(&Job) -> Result<Vec<Vec<u8>>> + Send + Sync;

type Key = dyn Fn(&Job) -> Result<u64> + Send + Sync;

/// Makes one or more files, in the order of `paths`.
pub(super) struct Recipe {
    pub(super) paths: Vec<AssetPath>,
    /// Computes a hash of all that the files are made from. Only the recipes of mods have one.
    pub(super) key: Option<Box<Key>>,
    pub(super) make: Box<Make>,
}

/// The paths of generated files, each with the recipe that makes it. Nothing runs until a file is
/// read.
///
/// Recipes may use rayon and may read other files. A later recipe for a path replaces an earlier
/// one. The methods panic if a path is not a valid [`AssetPath`].
#[derive(Default)]
pub struct Registry {
    pub(super) recipes: Vec<Recipe>,
}

impl Registry {
    /// Registers files that are made together. `make` returns their contents in the order of
    /// `paths`. Reading any one of them runs it, so a quick file should not be among slow ones.
    pub fn files(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        make: impl Fn(&Job) -> Result<Vec<Vec<u8>>> + Send + Sync + 'static,
    ) {
        let paths = paths
            .into_iter()
            .map(|path| asset_path(path.as_ref()))
            .collect();
        self.recipes.push(Recipe {
            paths,
            key: None,
            make: Box::new(make),
        });
    }

    /// Like [`files`](Self::files), for slow ones that are made from a mod. They are cached under their
    /// `key`, which is a hash of all that they are made from.
    pub(crate) fn files_by_content(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        key: impl Fn(&Job) -> Result<u64> + Send + Sync + 'static,
        make: impl Fn(&Job) -> Result<Vec<Vec<u8>>> + Send + Sync + 'static,
    ) {
        self.files(paths, make);
        if let Some(recipe) = self.recipes.last_mut() {
            recipe.key = Some(Box::new(key));
        }
    }

    /// Registers one file.
    pub fn file(
        &mut self,
        path: impl AsRef<str>,
        make: impl Fn(&Job) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) {
        self.files([path], move |job| Ok(vec![make(job)?]));
    }

    /// Registers a file with a fixed `content`.
    pub fn bytes(&mut self, path: impl AsRef<str>, content: Vec<u8>) {
        self.file(path, move |_| Ok(content.clone()));
    }

    /// Registers a text file, which is written with the game's CRLF line ends.
    pub fn text(&mut self, path: impl AsRef<str>, text: impl AsRef<str>) {
        let lines = text.as_ref().lines();
        self.bytes(
            path,
            lines
                .flat_map(|line| [line, "\r\n"])
                .collect::<String>()
                .into_bytes(),
        );
    }

    /// Registers the texture `name`, which `paint` draws.
    pub fn texture(
        &mut self,
        name: impl AsRef<str>,
        paint: impl Fn() -> Picture + Send + Sync + 'static,
    ) {
        self.file(texture_path(name.as_ref()), move |_| {
            Ok(paint().to_csi().to_bytes())
        });
    }

    /// Registers the scene at `path`. `build` returns the nodes below its root.
    pub fn scene(
        &mut self,
        path: impl AsRef<str>,
        build: impl Fn() -> Vec<Node> + Send + Sync + 'static,
    ) {
        self.file(path, move |_| Ok(Scene::new(build()).to_bytes()));
    }

    /// Registers the file of settings `group`, from the names and positions of its sliders.
    pub fn sliders(&mut self, group: impl AsRef<str>, keys: &[(&str, i32)]) {
        self.slider_group(group, &keys.iter().copied().collect());
    }

    /// Like [`sliders`](Self::sliders), for keys that need their own ends or real ranges.
    pub fn slider_group(&mut self, group: impl AsRef<str>, sliders: &Sliders) {
        let sliders = sliders.clone();
        self.file(format!("Settings/{}.ini", group.as_ref()), move |_| {
            sliders.to_text()
        });
    }

    /// Registers the curve `name`, which has straight lines between `[x, y]` points.
    pub fn curve(&mut self, name: impl AsRef<str>, points: &[[f32; 2]]) {
        let curve = Polyline::new(points.to_vec());
        self.file(format!("Splines/{}.bspl", name.as_ref()), move |_| {
            curve.to_bytes()
        });
    }
}

/// Where the full-size texture `name` is kept.
pub fn texture_path(name: &str) -> String {
    format!("Textures.1/{name}.csi")
}

fn asset_path(path: &str) -> AssetPath {
    AssetPath::new(path).expect("generated files have valid names")
}
