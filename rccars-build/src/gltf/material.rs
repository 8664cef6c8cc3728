//! Materials, and the textures that they use.

use std::collections::HashMap;

use gltf::json::image::MimeType;
use gltf::json::material::{AlphaMode, OcclusionTexture, StrengthFactor};
use gltf::json::texture::{Info, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Material};
use rccars_formats::csi::{Image, Transparency};
use rccars_formats::scene::{Face, Mesh, PlacedMesh, Role, Scene, Surface, Texture, Typed};
use rccars_formats::{Result, Textures, Warnings};

use super::document::Document;
use super::track::Purpose;
use crate::added_track::material_name;
use crate::{Color, encode_png};

const UNLIT: &str = "KHR_materials_unlit";

/// A texture's name and the flags that matter to an export.
type TextureKey<'a> = (&'a str, u32);

/// All that tells materials apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MaterialKey<'a> {
    /// `None` if it is invisible.
    appearance: Option<Appearance<'a>>,
    /// The surface to put into its name, if it is a track's.
    surface: Option<Option<Surface>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Appearance<'a> {
    base: Option<TextureKey<'a>>,
    lightmap: Option<TextureKey<'a>>,
    is_blended: bool,
    /// Whether it darkens what lies under it, as a tread strip does.
    is_multiplied: bool,
    is_sky: bool,
}

/// A picture in the file.
#[derive(Clone, Copy)]
struct StoredImage {
    image: Index<json::Image>,
    transparency: Transparency,
    is_pale: bool,
}

pub(super) struct Materials<'a> {
    scene: &'a Scene,
    textures: &'a Textures,
    warnings: &'a mut Warnings,
    materials: HashMap<MaterialKey<'a>, (Index<Material>, bool)>,
    /// By lower-case name and whether it is multiplied; `None` for a picture that could not be had.
    images: HashMap<(String, bool), Option<StoredImage>>,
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

    /// The material of `face`, added to `document` on first use, and whether its picture is so
    /// pale that it may get its colour from a lightmap. Only a track's face has a `purpose`.
    pub(super) fn of(
        &mut self,
        document: &mut Document,
        mesh: &PlacedMesh<'a>,
        face: &Face,
        is_drawn: bool,
        purpose: Option<Purpose>,
    ) -> (Index<Material>, bool) {
        let [base, lightmap] =
            [Role::BASE, Role::LIGHTMAP].map(|role| mesh.layer_texture(face, role));
        let texture_key = |texture: Typed<'a, Texture>| {
            (
                texture.name(),
                texture.node.flags() & (Texture::CLAMP_U | Texture::CLAMP_V),
            )
        };
        let is_solid = matches!(purpose, Some(Purpose::Scenery | Purpose::OnlySolid));
        let key = MaterialKey {
            appearance: is_drawn.then(|| Appearance {
                base: base.map(texture_key),
                lightmap: lightmap.map(texture_key),
                is_blended: mesh.node.has_flag(Mesh::ALPHA_BLEND),
                is_multiplied: mesh.node.has_flag(Mesh::MULTIPLY),
                is_sky: purpose == Some(Purpose::Sky),
            }),
            surface: Some(mesh.surface(face))
                .filter(|surface| is_solid || (is_drawn && purpose.is_some() && surface.is_some())),
        };
        if let Some(&known) = self.materials.get(&key) {
            return known;
        }
        let (mut material, is_pale) = match key.appearance {
            Some(appearance) => self.drawn(document, base, lightmap, appearance),
            None => (invisible("invisible"), false),
        };
        if let Some((name, surface)) = material.name.as_mut().zip(key.surface) {
            *name = material_name(name, surface);
        }
        let added = (document.root.push(material), is_pale);
        self.materials.insert(key, added);
        added
    }

    fn drawn(
        &mut self,
        document: &mut Document,
        base: Option<Typed<'a, Texture>>,
        lightmap: Option<Typed<'a, Texture>>,
        appearance: Appearance,
    ) -> (Material, bool) {
        let mut material = plain(base.map_or("white", |base| base.name()), Color::WHITE);
        let mut is_pale = false;
        if let Some(base) = base
            && let Some(stored) = self.image(document, base, appearance.is_multiplied)
        {
            let texture = add_texture(document, stored.image, base.node.flags());
            show(
                &mut material,
                texture,
                stored.transparency,
                appearance.is_blended,
            );
            is_pale = stored.is_pale;
        }
        if let Some(lightmap) = lightmap
            && let Some(stored) = self.image(document, lightmap, false)
        {
            material.occlusion_texture = Some(OcclusionTexture {
                index: add_texture(document, stored.image, lightmap.node.flags()),
                strength: StrengthFactor(1.0),
                tex_coord: 1,
                extensions: None,
                extras: Default::default(),
            });
        }
        if appearance.is_sky {
            // Blender lets light through an unlit material. Under any other, all is black.
            let extensions = material.extensions.get_or_insert_default();
            extensions
                .others
                .insert(UNLIT.into(), serde_json::json!({}));
            let used = &mut document.root.extensions_used;
            if !used.iter().any(|name| name == UNLIT) {
                used.push(UNLIT.into());
            }
        }
        (material, is_pale)
    }

    fn image(
        &mut self,
        document: &mut Document,
        texture: Typed<'a, Texture>,
        is_multiplied: bool,
    ) -> Option<StoredImage> {
        let name = texture.name();
        *self
            .images
            .entry((name.to_ascii_lowercase(), is_multiplied))
            .or_insert_with(|| {
                let loaded = self.textures.load_declared(self.scene, texture);
                if loaded.is_err() && Textures::is_known_absent(name) {
                    return None;
                }
                let mut picture = self.warnings.or_warn(loaded, "exported as white")?.decode();
                if is_multiplied {
                    // The game multiplies by twice the texel. Black that is partly clear darkens alike.
                    for texel in picture.pixels_mut() {
                        *texel = [0, 0, 0, u8::MAX - texel[1].saturating_mul(2)];
                    }
                }
                let image = add_image(document, name, &picture);
                Some(StoredImage {
                    image: self.warnings.or_warn(image, "exported as white")?,
                    transparency: picture.transparency(),
                    is_pale: is_pale(&picture),
                })
            })
    }
}

/// Whether `picture` is on the whole a light grey.
fn is_pale(picture: &Image) -> bool {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let texels = picture.pixels().iter();
        let sum: u64 = texels.map(|texel| u64::from(texel[channel])).sum();
        sum / picture.pixels().len().max(1) as u64
    });
    let least = red.min(green).min(blue);
    least > 175 && red.max(green).max(blue) - least < 20
}

pub(super) fn add_image(
    document: &mut Document,
    name: &str,
    picture: &Image,
) -> Result<Index<json::Image>> {
    let image = json::Image {
        buffer_view: Some(document.view(encode_png(picture)?, None)),
        mime_type: Some(MimeType("image/png".to_owned())),
        name: Some(name.to_owned()),
        uri: None,
        extensions: None,
        extras: Default::default(),
    };
    Ok(document.root.push(image))
}

/// A texture of `source` that is clamped as the [`Texture`] `flags` say.
pub(super) fn add_texture(
    document: &mut Document,
    source: Index<json::Image>,
    flags: u32,
) -> Index<json::Texture> {
    let [wrap_s, wrap_t] = [Texture::CLAMP_U, Texture::CLAMP_V].map(|clamp| {
        if flags & clamp != 0 {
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
    root.push(json::Texture {
        name: None,
        sampler: Some(sampler),
        source,
        extensions: None,
        extras: Default::default(),
    })
}

/// Makes `material` show a texture.
pub(super) fn show(
    material: &mut Material,
    index: Index<json::Texture>,
    transparency: Transparency,
    is_blended: bool,
) {
    material.pbr_metallic_roughness.base_color_texture = Some(Info {
        index,
        tex_coord: 0,
        extensions: None,
        extras: Default::default(),
    });
    material.double_sided = transparency != Transparency::Opaque;
    material.alpha_mode = Valid(match transparency {
        Transparency::Opaque if !is_blended => AlphaMode::Opaque,
        Transparency::CutOut if !is_blended => AlphaMode::Mask,
        Transparency::Opaque | Transparency::CutOut | Transparency::Translucent => AlphaMode::Blend,
    });
}

/// A matt material of one colour.
pub(super) fn plain(name: &str, color: Color) -> Material {
    let mut material = Material {
        name: Some(name.to_owned()),
        ..Material::default()
    };
    let [red, green, blue] = color.to_linear();
    material.pbr_metallic_roughness.base_color_factor.0 = [red, green, blue, color.a];
    material.pbr_metallic_roughness.metallic_factor = StrengthFactor(0.0);
    material
}

/// For faces that the game does not draw: they are there to edit, and do not show.
pub(super) fn invisible(name: &str) -> Material {
    Material {
        alpha_mode: Valid(AlphaMode::Mask),
        ..plain(name, Color::WHITE.with_alpha(0.0))
    }
}
