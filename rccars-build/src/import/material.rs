//! Materials, each reduced to the one picture that the game can show.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{self, Index};
use nalgebra::{Matrix3, Vector2};
use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Mips};
use rccars_formats::scene::Texture;
use rccars_formats::{Error, ErrorKind, Result};
use serde_json::Value;

use super::accessor::Buffers;
use super::{GltfFile, Name, get, index_in};
use crate::diagnostics::Diagnostics;
use crate::{Color, Picture, encode_texture, image_file};

const MOST_MATERIALS: usize = 4096;
/// Pictures are made smaller until none has a longer side, and all could have this many texels.
const LONGEST_SIDE: u32 = 2048;
const MOST_TEXELS: usize = 128 << 20;

/// The limit for the pictures as they come, which is that of 60 at 4,096 pixels a side.
const MOST_SOURCE_PIXELS: u64 = 1_024_000_000;
/// Larger pictures are decoded one at a time, as each may take 512 MiB.
const MOST_PIXELS_IN_PARALLEL: u64 = 4096 * 4096;

/// A glTF material, reduced to one picture.
pub(crate) struct GltfMaterial {
    pub(crate) name: Name,
    /// Its picture, with the material's colour and opacity multiplied in.
    pub(crate) picture: Image,
    pub(crate) opacity: Opacity,
    /// Whether it glows, so that no light changes it.
    pub(crate) is_unlit: bool,
    /// The [`Texture`] flags for clamping.
    pub(crate) flags: u32,
    pub(super) uv_set: u32,
    pub(super) uv_transform: Matrix3<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Opacity {
    Opaque,
    /// Each texel is either solid or clear.
    CutOut,
    Translucent,
    Invisible,
}

impl GltfMaterial {
    /// The picture as a texture.
    pub(crate) fn to_csi(&self) -> Csi {
        encode_texture(&self.picture, Mips::Full)
    }

    /// A name for its texture that scenes can hold. The `prefix` and its `index` make that unique.
    pub(crate) fn texture_name(&self, prefix: &str, index: usize) -> String {
        let plain = self
            .name
            .key
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        format!("{prefix}{index}_{plain:.24}")
    }
}

/// A picture of the file. `None` is that of a texture which is not there.
type ImageIndex = Option<Index<json::Image>>;

/// Loads the materials at `indices`, in which `None` is glTF's default material.
pub(super) fn load(
    file: &GltfFile,
    buffers: &Buffers,
    indices: &[Option<Index<json::Material>>],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<GltfMaterial>> {
    if indices.len() > MOST_MATERIALS {
        return Err(Error::invalid(format_args!(
            "it uses over {MOST_MATERIALS} materials, which is the limit. Share some of them"
        )));
    }
    let default = json::Material::default();
    let materials = indices
        .iter()
        .map(|index| index.map_or(Ok(&default), |index| get(&file.root.materials, index)))
        .collect::<Result<Vec<_>>>()?;
    let image_of = |material| Some(image_index(&file.root, BaseColor::of(material).texture?));
    let images: Vec<_> = materials
        .iter()
        .filter_map(|material| image_of(material))
        .collect();
    let pictures = decode_images(file, buffers, &images)?;
    let picture_of = |material| image_of(material).map(|image| &pictures[&image]);

    let loaded: Vec<_> = materials
        .par_iter()
        .map(|material| {
            let picture = picture_of(material).and_then(|picture| picture.clone().ok());
            convert(&file.root, material, picture)
        })
        .collect();
    for (material, GltfMaterial { name, .. }) in materials.iter().zip(&loaded) {
        let Some(Err(error)) = picture_of(material) else {
            continue;
        };
        if error.kind() == ErrorKind::NotFound {
            diagnostics.note(format_args!(
                "The material `{name}` is plain, as {} is missing. Copy it into the mod, or export again.",
                error.file().unwrap_or_default()
            ));
        } else {
            diagnostics.error(format_args!(
                "The picture of the material `{name}` cannot be used: {error}."
            ));
        }
    }
    Ok(loaded)
}

/// Decodes each of `images` once. They are listed once for each material, since each material
/// gets a copy of its own and all copies must fit into [`MOST_TEXELS`].
fn decode_images(
    file: &GltfFile,
    buffers: &Buffers,
    images: &[ImageIndex],
) -> Result<BTreeMap<ImageIndex, Result<Image>>> {
    let mut side = LONGEST_SIDE;
    while images.len() * (side * side) as usize > MOST_TEXELS {
        side /= 2;
    }
    let mut total = 0;
    let mut small = Vec::new();
    let mut large = Vec::new();
    for &image in BTreeSet::from_iter(images) {
        let size = image_bytes(file, buffers, image).map_or(0, |bytes| {
            image_file::pixel_count(&bytes).max(bytes.len() as u64)
        });
        total += size;
        if total > MOST_SOURCE_PIXELS {
            return Err(Error::invalid(
                "its pictures are over the limit of 1,024 million pixels in all. Use smaller ones",
            ));
        }
        if size > MOST_PIXELS_IN_PARALLEL {
            large.push(image)
        } else {
            small.push(image)
        }
    }
    let decode = |image| {
        let bytes = image_bytes(file, buffers, image);
        (
            image,
            bytes.and_then(|bytes| image_file::decode(&bytes, side)),
        )
    };
    let mut pictures: BTreeMap<_, _> = small.into_par_iter().map(decode).collect();
    pictures.extend(large.into_iter().map(decode));
    Ok(pictures)
}

/// The colour and the picture that a material shows.
struct BaseColor<'a> {
    /// In linear light.
    factor: [f32; 3],
    texture: Option<&'a Info>,
    is_unlit: bool,
}

impl<'a> BaseColor<'a> {
    /// A material that glows all over shows its emission, and any other its base colour.
    fn of(material: &'a json::Material) -> Self {
        let base = &material.pbr_metallic_roughness;
        let [red, green, blue, _] = base.base_color_factor.0;
        let emission = material.emissive_factor.0;
        let emits_over = |level: f32| emission.iter().any(|&part| part > level);
        let is_black = red + green + blue < 0.01;
        // An emission that a picture confines to some parts, such as windows, must not replace the rest.
        let is_plain = material.emissive_texture.is_none() && base.base_color_texture.is_none();
        if (is_black && emits_over(0.0)) || (is_plain && emits_over(0.5)) {
            return Self {
                factor: emission,
                texture: material.emissive_texture.as_ref(),
                is_unlit: true,
            };
        }
        let extensions = material.extensions.as_ref();
        Self {
            factor: [red, green, blue],
            texture: base.base_color_texture.as_ref(),
            is_unlit: extensions.is_some_and(|all| all.others.contains_key("KHR_materials_unlit")),
        }
    }
}

/// The picture of a texture. Its index may be out of range, since Blender writes a texture without
/// an image for a picture that it could not find.
fn image_index(root: &json::Root, info: &Info) -> ImageIndex {
    let texture = root.textures.get(info.index.value())?;
    let webp = texture
        .extensions
        .as_ref()
        .and_then(|all| index_in(&all.others.get("EXT_texture_webp")?["source"]));
    Some(webp.unwrap_or(texture.source))
}

fn image_bytes<'a>(
    file: &'a GltfFile,
    buffers: &'a Buffers,
    image: ImageIndex,
) -> Result<Cow<'a, [u8]>> {
    let image = image
        .and_then(|index| file.root.images.get(index.value()))
        .ok_or_else(|| Error::not_found("its picture"))?;
    match image.buffer_view {
        Some(view) => buffers.view(view).map(Cow::Borrowed),
        None => file.fetch(image.uri.as_deref()),
    }
}

fn convert(root: &json::Root, material: &json::Material, picture: Option<Image>) -> GltfMaterial {
    let base = BaseColor::of(material);
    let mut picture = picture.unwrap_or_else(|| Image::filled(4, 4, [u8::MAX; 4]));
    multiply_in(&mut picture, material, Color::from_linear(base.factor));
    let opacity = opacity(&picture);
    if opacity == Opacity::CutOut {
        picture = Picture::from_image(&picture).cut_out().to_image();
    }
    let transform = base
        .texture
        .and_then(|info| {
            info.extensions
                .as_ref()?
                .others
                .get("KHR_texture_transform")
        })
        .unwrap_or(&Value::Null);
    let uv_set = base.texture.map_or(0, |info| info.tex_coord);
    GltfMaterial {
        name: Name::new(material.name.as_deref().unwrap_or("unnamed")),
        picture,
        opacity,
        is_unlit: base.is_unlit,
        flags: base
            .texture
            .and_then(|info| clamp_flags(root, info))
            .unwrap_or(0),
        uv_set: transform["texCoord"]
            .as_u64()
            .map_or(uv_set, |set| set as u32),
        uv_transform: uv_transform(transform),
    }
}

/// Multiplies each texel by the material's `color` and alpha.
fn multiply_in(picture: &mut Image, material: &json::Material, color: Color) {
    let alpha = material.pbr_metallic_roughness.base_color_factor.0[3];
    let cutoff = material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
    for texel in picture.pixels_mut() {
        let own = Color::from_bytes(*texel);
        let alpha = match material.alpha_mode {
            Valid(AlphaMode::Blend) => own.a * alpha,
            Valid(AlphaMode::Mask) => f32::from(own.a * alpha >= cutoff),
            Valid(AlphaMode::Opaque) | Invalid => 1.0,
        };
        *texel = (own * color).with_alpha(alpha).to_bytes();
    }
}

/// The [`Texture`] flags for a texture's sampler, if it has one.
fn clamp_flags(root: &json::Root, info: &Info) -> Option<u32> {
    let sampler = root.textures.get(info.index.value())?.sampler?;
    let sampler = root.samplers.get(sampler.value())?;
    let flag_if_clamped = |mode, flag| {
        if mode == Valid(WrappingMode::ClampToEdge) {
            flag
        } else {
            0
        }
    };
    Some(
        flag_if_clamped(sampler.wrap_s, Texture::CLAMP_U)
            | flag_if_clamped(sampler.wrap_t, Texture::CLAMP_V),
    )
}

/// The matrix that a `KHR_texture_transform` describes.
fn uv_transform(transform: &Value) -> Matrix3<f32> {
    let number = |value: &Value, default| {
        value
            .as_f64()
            .map_or(default, |number| number.clamp(-1e6, 1e6) as f32)
    };
    let pair = |key, default| Vector2::from_fn(|axis, _| number(&transform[key][axis], default));
    Matrix3::new_translation(&pair("offset", 0.0))
        * Matrix3::new_rotation(-number(&transform["rotation"], 0.0))
        * Matrix3::new_nonuniform_scaling(&pair("scale", 1.0))
}

/// How a picture must be drawn. Blender marks a cut-out as blended, so the alpha has to tell: a
/// cut-out has holes, and few texels that are neither nearly clear nor nearly solid.
fn opacity(picture: &Image) -> Opacity {
    let count = |alphas: std::ops::RangeInclusive<u8>| {
        picture
            .pixels()
            .iter()
            .filter(|texel| alphas.contains(&texel[3]))
            .count()
    };
    let all = picture.pixels().len();
    if count(u8::MAX..=u8::MAX) == all {
        Opacity::Opaque
    } else if count(0..=0) == all {
        Opacity::Invisible
    } else if count(0..=31) > 0 && count(32..=223) < count(224..=u8::MAX) {
        Opacity::CutOut
    } else {
        Opacity::Translucent
    }
}
