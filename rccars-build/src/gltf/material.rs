//! Materials, and the textures that they use.

use std::collections::HashMap;

use gltf::json::image::MimeType;
use gltf::json::material::{AlphaMode, OcclusionTexture, PbrBaseColorFactor, StrengthFactor};
use gltf::json::texture::{Info, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material};
use rccars_formats::csi::Transparency;
use rccars_formats::scene::{Face, Mesh, PlacedMesh, Role, Scene, Texture, Typed};
use rccars_formats::{Textures, Warnings};

use super::document::Document;
use crate::encode_png;

/// A texture's name and the flags that matter to an export.
type TextureKey<'a> = (&'a str, u32);

/// All that tells materials apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MaterialKey<'a> {
    Invisible,
    Drawn {
        base: Option<TextureKey<'a>>,
        lightmap: Option<TextureKey<'a>>,
        is_blended: bool,
    },
}

pub(super) struct Materials<'a> {
    scene: &'a Scene,
    textures: &'a Textures,
    warnings: &'a mut Warnings,
    materials: HashMap<MaterialKey<'a>, Index<Material>>,
    /// By lower-case name; `None` for a picture that could not be had.
    images: HashMap<String, Option<(Index<Image>, Transparency)>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        textures: &'a Textures,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            scene,
            textures,
            warnings,
            materials: HashMap::new(),
            images: HashMap::new(),
        }
    }

    /// The material of `face`, added to `document` on first use.
    pub(super) fn of(
        &mut self,
        document: &mut Document,
        mesh: &PlacedMesh<'a>,
        face: &Face,
    ) -> Index<Material> {
        let [base, lightmap] =
            [Role::BASE, Role::LIGHTMAP].map(|role| mesh.layer_texture(face, role));
        let texture_key = |texture: Typed<'a, Texture>| {
            (
                texture.name(),
                texture.node.flags() & (Texture::CLAMP_U | Texture::CLAMP_V),
            )
        };
        let is_blended = mesh.node.has_flag(Mesh::ALPHA_BLEND);
        let key = if face.layer(Role::BASE).is_none() || mesh.node.has_flag(Mesh::COLLISION_ONLY) {
            MaterialKey::Invisible
        } else {
            MaterialKey::Drawn {
                base: base.map(texture_key),
                lightmap: lightmap.map(texture_key),
                is_blended,
            }
        };
        if let Some(&known) = self.materials.get(&key) {
            return known;
        }
        let material = match key {
            MaterialKey::Invisible => invisible(),
            MaterialKey::Drawn { .. } => self.drawn(document, base, lightmap, is_blended),
        };
        *self
            .materials
            .entry(key)
            .or_insert(document.root.push(material))
    }

    fn drawn(
        &mut self,
        document: &mut Document,
        base: Option<Typed<'a, Texture>>,
        lightmap: Option<Typed<'a, Texture>>,
        is_blended: bool,
    ) -> Material {
        let mut material = matt(base.map_or("white", |base| base.name()));
        if let Some((index, transparency)) = base.and_then(|base| self.texture(document, base)) {
            let info = Info {
                index,
                tex_coord: 0,
                extensions: None,
                extras: Default::default(),
            };
            material.pbr_metallic_roughness.base_color_texture = Some(info);
            material.double_sided = transparency != Transparency::Opaque;
            material.alpha_mode = Valid(match transparency {
                Transparency::Opaque if !is_blended => AlphaMode::Opaque,
                Transparency::CutOut if !is_blended => AlphaMode::Mask,
                Transparency::Opaque | Transparency::CutOut | Transparency::Translucent => {
                    AlphaMode::Blend
                }
            });
        }
        material.occlusion_texture = lightmap
            .and_then(|lightmap| self.texture(document, lightmap))
            .map(|(index, _)| OcclusionTexture {
                index,
                strength: StrengthFactor(1.0),
                tex_coord: 1,
                extensions: None,
                extras: Default::default(),
            });
        material
    }

    fn texture(
        &mut self,
        document: &mut Document,
        texture: Typed<'a, Texture>,
    ) -> Option<(Index<gltf::json::Texture>, Transparency)> {
        let (source, transparency) = self.image(document, texture)?;
        let [wrap_s, wrap_t] = [Texture::CLAMP_U, Texture::CLAMP_V].map(|clamp| {
            if texture.node.has_flag(clamp) {
                Valid(WrappingMode::ClampToEdge)
            } else {
                Valid(WrappingMode::Repeat)
            }
        });
        let root = &mut document.root;
        let known = root
            .samplers
            .iter()
            .position(|known| (&known.wrap_s, &known.wrap_t) == (&wrap_s, &wrap_t));
        let sampler = match known {
            Some(known) => Index::new(known as u32),
            None => root.push(Sampler {
                wrap_s,
                wrap_t,
                ..Sampler::default()
            }),
        };
        let texture = gltf::json::Texture {
            name: None,
            sampler: Some(sampler),
            source,
            extensions: None,
            extras: Default::default(),
        };
        Some((root.push(texture), transparency))
    }

    fn image(
        &mut self,
        document: &mut Document,
        texture: Typed<'a, Texture>,
    ) -> Option<(Index<Image>, Transparency)> {
        let name = texture.name();
        *self
            .images
            .entry(name.to_ascii_lowercase())
            .or_insert_with(|| {
                let loaded = self.textures.load_declared(self.scene, texture);
                if loaded.is_err() && Textures::is_known_absent(name) {
                    return None;
                }
                let picture = self.warnings.or_warn(loaded, "exported as white")?.decode();
                let png = self
                    .warnings
                    .or_warn(encode_png(&picture), "exported as white")?;
                let image = Image {
                    buffer_view: Some(document.view(png, None)),
                    mime_type: Some(MimeType("image/png".to_owned())),
                    name: Some(name.to_owned()),
                    uri: None,
                    extensions: None,
                    extras: Default::default(),
                };
                Some((document.root.push(image), picture.transparency()))
            })
    }
}

fn matt(name: &str) -> Material {
    let mut material = Material {
        name: Some(name.to_owned()),
        ..Material::default()
    };
    material.pbr_metallic_roughness.metallic_factor = StrengthFactor(0.0);
    material
}

/// For faces that only collide: they are there to edit, and do not show.
fn invisible() -> Material {
    let mut material = Material {
        alpha_mode: Valid(AlphaMode::Mask),
        ..matt("invisible")
    };
    material.pbr_metallic_roughness.base_color_factor = PbrBaseColorFactor([1.0, 1.0, 1.0, 0.0]);
    material
}
