//! The glTF file of an added track or car, and the files that go with it.

use std::collections::BTreeSet;

use rccars_formats::{AssetPath, Install, Result};

use crate::import::GltfFile;

/// A `.glb` or `.gltf` file in a mod.
#[derive(Debug)]
pub(crate) struct ModelFile {
    /// All files of the mod.
    pub(crate) files: Install,
    pub(crate) path: AssetPath,
}

impl ModelFile {
    pub(crate) fn new(files: &Install, path: &AssetPath) -> Self {
        Self {
            files: files.clone(),
            path: path.clone(),
        }
    }

    pub(crate) fn open(&self) -> Result<GltfFile> {
        GltfFile::open(&self.files, &self.path)
    }

    /// The path of its optional settings, which have its name with `.toml`.
    pub(crate) fn settings_path(&self) -> String {
        let (stem, _) = self.path.as_str().rsplit_once('.').unwrap_or_default();
        format!("{stem}.toml")
    }

    /// The path of the file `name` in the same folder.
    pub(crate) fn beside(&self, name: &str) -> Result<AssetPath> {
        let (folder, _) = self.path.as_str().rsplit_once('/').unwrap_or_default();
        AssetPath::new(&format!("{folder}/{name}"))
    }

    /// The paths of this file, its settings, and its buffers and pictures, whether they exist or not.
    pub(crate) fn sources(&self) -> BTreeSet<AssetPath> {
        let mut sources = self
            .open()
            .map(|file| file.references())
            .unwrap_or_default();
        sources.insert(self.path.clone());
        sources.extend(AssetPath::new(&self.settings_path()));
        sources
    }

    /// The title to show if the settings give none: the file's name with a capital, and with spaces
    /// in place of the `separators`.
    pub(crate) fn default_title(&self, separators: &[char]) -> String {
        let mut title = self.path.stem().replace(separators, " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        title
    }
}
