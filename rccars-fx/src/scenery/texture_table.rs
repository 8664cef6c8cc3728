//! The pictures that a track's faces name, numbered so that they are cheap to compare.

use std::collections::BTreeMap;
use std::sync::Arc;

use rccars_formats::scene::{self, Face, PlacedMesh, Role, Scene, Typed};
use rccars_formats::slider::SliderReader;
use rccars_formats::{Install, Warnings};

use crate::draw::{Detail, SceneTexture, Texture, Textures, Uploads};
use crate::model::ENVIRONMENT;

const DETAIL_TEXTURES: u8 = 6;
/// The original's `DistObj`, in tenths of a metre.
const DETAIL_RANGE: i32 = 30;

/// An index into the [`TextureTable`]. Equal pictures have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextureId(usize);

/// A texture node with its picture.
pub(super) struct Entry {
    /// The picture, which is white if its file is missing.
    pub(super) picture: SceneTexture,
    pub(super) is_missing: bool,
    pub(super) is_sky: bool,
    /// Whether it is a symbol painted on the ground.
    pub(super) is_paint: bool,
    /// The number of its detail texture.
    pub(super) detail: Option<u8>,
}

pub(super) struct TextureTable<'a> {
    scene: &'a Scene,
    textures: &'a mut Textures,
    warnings: &'a mut Warnings,
    entries: Vec<Entry>,
    /// By the node's address, which is much quicker to find than its name.
    by_node: BTreeMap<*const scene::Node, TextureId>,
    /// By name in lower case, and flags. A scene may declare a picture twice.
    by_name: BTreeMap<(String, u32), TextureId>,
    /// Scale, strength and mip bias, by number.
    detail_settings: BTreeMap<u8, [f32; 3]>,
    detail_range: f32,
}

impl<'a> TextureTable<'a> {
    pub(super) fn new(
        install: &Install,
        scene: &'a Scene,
        textures: &'a mut Textures,
        warnings: &'a mut Warnings,
    ) -> Self {
        let in_files = scene
            .textures()
            .filter(|&texture| scene.embedded_picture(texture).is_none());
        textures.prefetch(in_files.map(|texture| texture.name()));

        let sliders = SliderReader::open_optional(install, "Detail", warnings);
        let detail_settings = (1..=DETAIL_TEXTURES)
            .filter_map(|number| {
                let raw = |key| {
                    sliders
                        .get(&numbered(key, number))
                        .map(|slider| slider.raw as f32)
                };
                let strength = (raw("Density")? / 256.0).clamp(0.0, 1.0);
                let mip_bias =
                    raw("LODBias").map_or(0.0, |raw| (raw * 0.04 - 2.0).clamp(-2.0, 2.0));
                Some((number, [raw("Scale")? / 10.0, strength, mip_bias]))
            })
            .collect();
        let detail_range = sliders
            .get("DistObj")
            .map_or(DETAIL_RANGE, |slider| slider.raw)
            .max(0) as f32
            / 10.0;

        Self {
            scene,
            textures,
            warnings,
            entries: Vec::new(),
            by_node: BTreeMap::new(),
            by_name: BTreeMap::new(),
            detail_settings,
            detail_range,
        }
    }

    /// The picture of a face's layer, if it has that layer and its id names a texture.
    pub(super) fn layer(
        &mut self,
        mesh: &PlacedMesh<'_>,
        face: &Face,
        role: Role,
    ) -> Option<TextureId> {
        Some(self.texture_id(mesh.layer_texture(face, role)?))
    }

    /// The same for a layer that is better left out than drawn white.
    pub(super) fn intact_layer(
        &mut self,
        mesh: &PlacedMesh<'_>,
        face: &Face,
        role: Role,
    ) -> Option<TextureId> {
        self.layer(mesh, face, role)
            .filter(|&texture_id| !self.entry(texture_id).is_missing)
    }

    fn texture_id(&mut self, texture: Typed<'_, scene::Texture>) -> TextureId {
        *self.by_node.entry(texture.node).or_insert_with(|| {
            let name = texture.name().to_ascii_lowercase();
            let is_paint = name.starts_with("icon_");
            *self
                .by_name
                .entry((name, texture.node.flags()))
                .or_insert_with(|| {
                    let found = self.textures.declared(self.scene, texture, self.warnings);
                    self.entries.push(Entry {
                        is_missing: found.is_none(),
                        picture: found.unwrap_or_else(SceneTexture::white),
                        is_sky: texture.is_sky(),
                        is_paint,
                        detail: texture.detail(),
                    });
                    TextureId(self.entries.len() - 1)
                })
        })
    }

    pub(super) fn entry(&self, texture_id: TextureId) -> &Entry {
        &self.entries[texture_id.0]
    }

    pub(super) fn detail(&mut self, number: u8) -> Option<Detail> {
        let &[scale, strength, mip_bias] = self.detail_settings.get(&number)?;
        let name = numbered("detailer", number);
        // The original has no picture for the last.
        if number == DETAIL_TEXTURES && !self.textures.has_file(&name) {
            return None;
        }
        Some(Detail {
            texture: self.textures.find(&name, self.warnings)?,
            scale,
            strength,
            mip_bias,
        })
    }

    pub(super) fn uploads(&mut self) -> Option<&mut Uploads> {
        self.textures.uploads.as_mut()
    }

    /// In metres.
    pub(super) fn detail_range(&self) -> f32 {
        self.detail_range
    }

    pub(super) fn environment(&mut self) -> Option<Arc<Texture>> {
        self.textures.find(ENVIRONMENT, self.warnings)
    }
}

/// The name of a numbered file or key. The first of a series has no number.
fn numbered(name: &str, number: u8) -> String {
    if number == 1 {
        name.to_owned()
    } else {
        format!("{name}{number}")
    }
}
