//! Materials, each reduced to the one picture that the game can show.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use nalgebra::{Matrix3, Vector2};
use rayon::prelude::*;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::Texture;
use rccars_formats::{Error, ErrorKind, Result};

use super::accessor::Buffers;
use super::{GltfFile, Name, get, index_in};
use crate::findings::Findings;
use crate::{Color, Picture, image_file};

const MOST_MATERIALS: usize = 4096;
/// Pictures are made smaller until none has a longer side, and all could have this many texels.
const LONGEST_SIDE: u32 = 2048;
const MOST_TEXELS: usize = 128 << 20;

/// The limit for the pictures as they come, which is that of 60 at 4,096 pixels a side.
const MOST_SOURCE_PIXELS: u64 = 1_024_000_000;

/// A material.
pub(crate) struct Paint {
    pub(crate) name: Name,
    /// With the material's colour and opacity multiplied in.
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

impl Paint {
    /// The picture as a texture.
    pub(crate) fn to_csi(&self) -> Csi {
        let format = if self.opacity == Opacity::Opaque {
            PixelFormat::RGB888
        } else {
            PixelFormat::ARGB8888
        };
        Csi::encode(&self.picture, format, Mips::Full)
    }
}

/// The paint of each of `materials`, in which `None` is glTF's default.
pub(super) fn load(
    file: &GltfFile,
    buffers: &Buffers,
    materials: &[Option<Index<json::Material>>],
    findings: &mut Findings,
) -> Result<Vec<Paint>> {
    if materials.len() > MOST_MATERIALS {
        return Err(Error::invalid(format_args!(
            "it uses over {MOST_MATERIALS} materials, which is the limit. Share some of them"
        )));
    }
    let default = json::Material::default();
    let materials = materials
        .iter()
        .map(|index| index.map_or(Ok(&default), |index| get(&file.root.materials, index)));
    let materials = materials.collect::<Result<Vec<_>>>()?;
    let pictures = materials
        .iter()
        .filter(|material| source(material).1.is_some())
        .count();
    let mut side = LONGEST_SIDE;
    while pictures * (side * side) as usize > MOST_TEXELS {
        side /= 2;
    }

    let image_of = |material| source(material).1.map(|info| image_index(&file.root, info));
    let images: BTreeSet<_> = materials
        .iter()
        .filter_map(|material| image_of(material))
        .collect();
    let mut work = 0;
    for bytes in images
        .iter()
        .filter_map(|&image| image_bytes(file, buffers, image).ok())
    {
        work += image_file::pixel_count(&bytes).max(bytes.len() as u64);
        if work > MOST_SOURCE_PIXELS {
            return Err(Error::invalid(
                "its pictures are over the limit of 1,024 million pixels in all. Use smaller ones",
            ));
        }
    }
    let decode = |&image| {
        (
            image,
            image_bytes(file, buffers, image).and_then(|bytes| image_file::decode(&bytes, side)),
        )
    };
    let decoded: BTreeMap<_, _> = images.par_iter().map(decode).collect();

    let load = |material: &&json::Material| {
        let picture = source(material)
            .1
            .map(|info| decoded[&image_index(&file.root, info)].clone())
            .transpose();
        let failure = picture.as_ref().err().cloned();
        (
            paint(&file.root, material, picture.unwrap_or_default()),
            failure,
        )
    };
    let mut paints = Vec::new();
    for (paint, failure) in materials.par_iter().map(load).collect::<Vec<_>>() {
        match failure {
            Some(error) if error.kind() == ErrorKind::NotFound => findings.note(format_args!(
                "The material `{}` is plain, as {} is missing. Copy it into the mod, or export again.",
                paint.name,
                error.file().unwrap_or_default()
            )),
            Some(error) => findings.error(format_args!(
                "The picture of the material `{}` cannot be used: {error}.",
                paint.name
            )),
            None => {}
        }
        paints.push(paint);
    }
    Ok(paints)
}

/// The linear colour and the picture that a material shows, and whether they glow.
fn source(material: &json::Material) -> ([f32; 3], Option<&Info>, bool) {
    let base = &material.pbr_metallic_roughness;
    let [red, green, blue, _] = base.base_color_factor.0;
    let glow = material.emissive_factor.0;
    let is_black = red + green + blue < 0.01;
    // A glow that a picture confines to some parts, such as windows, must not replace the rest.
    let glows = glow
        .iter()
        .any(|&part| part > if is_black { 0.0 } else { 0.5 });
    if glows
        && (is_black || (material.emissive_texture.is_none() && base.base_color_texture.is_none()))
    {
        return (glow, material.emissive_texture.as_ref(), true);
    }
    let is_unlit = material
        .extensions
        .as_ref()
        .is_some_and(|all| all.others.contains_key("KHR_materials_unlit"));
    (
        [red, green, blue],
        base.base_color_texture.as_ref(),
        is_unlit,
    )
}

/// Blender writes a texture without an image for a picture that it could not find.
fn image_index(root: &json::Root, info: &Info) -> Option<Index<json::Image>> {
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
    image: Option<Index<json::Image>>,
) -> Result<Cow<'a, [u8]>> {
    let image = image
        .and_then(|index| file.root.images.get(index.value()))
        .ok_or_else(|| Error::not_found("its picture"))?;
    match image.buffer_view {
        Some(view) => buffers.view(view).map(Cow::Borrowed),
        None => file.fetch(image.uri.as_deref()),
    }
}

fn paint(root: &json::Root, material: &json::Material, picture: Option<Image>) -> Paint {
    let (color, info, is_unlit) = source(material);
    let color = Color::from_linear(color);
    let alpha = material.pbr_metallic_roughness.base_color_factor.0[3];
    let cutoff = material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
    let mut picture = picture.unwrap_or_else(|| Image::filled(4, 4, [u8::MAX; 4]));
    for texel in picture.pixels_mut() {
        let own = Color::from_bytes(*texel);
        let alpha = match material.alpha_mode {
            Valid(AlphaMode::Blend) => own.a * alpha,
            Valid(AlphaMode::Mask) => f32::from(own.a * alpha >= cutoff),
            _ => 1.0,
        };
        *texel = (own * color).with_alpha(alpha).to_bytes();
    }
    let opacity = opacity(&picture);
    if opacity == Opacity::CutOut {
        picture = Picture::from_image(&picture).cut_out().to_image();
    }

    let sampler = info.and_then(|info| {
        root.samplers
            .get(root.textures.get(info.index.value())?.sampler?.value())
    });
    let clamp = |mode, flag| {
        if mode == Valid(WrappingMode::ClampToEdge) {
            flag
        } else {
            0
        }
    };
    let transform = info.and_then(|info| {
        info.extensions
            .as_ref()?
            .others
            .get("KHR_texture_transform")
    });
    let transform = transform.unwrap_or(&serde_json::Value::Null);
    let number = |value: &serde_json::Value, default| {
        value
            .as_f64()
            .map_or(default, |number| number.clamp(-1e6, 1e6) as f32)
    };
    let pair = |key, default| Vector2::from_fn(|axis, _| number(&transform[key][axis], default));
    Paint {
        name: Name::new(material.name.as_deref().unwrap_or("unnamed")),
        picture,
        opacity,
        is_unlit,
        flags: sampler.map_or(0, |sampler| {
            clamp(sampler.wrap_s, Texture::CLAMP_U) | clamp(sampler.wrap_t, Texture::CLAMP_V)
        }),
        uv_set: transform["texCoord"]
            .as_u64()
            .map_or(info.map_or(0, |info| info.tex_coord), |set| set as u32),
        uv_transform: Matrix3::new_translation(&pair("offset", 0.0))
            * Matrix3::new_rotation(-number(&transform["rotation"], 0.0))
            * Matrix3::new_nonuniform_scaling(&pair("scale", 1.0)),
    }
}

/// Blender calls a cut-out blended, so the picture has to tell: it has holes, and few texels
/// that are neither nearly clear nor nearly solid.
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
