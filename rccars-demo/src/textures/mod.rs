//! The materials that tracks are made of, and the recipes for their textures.
//!
//! Building materials are pale, because a lightmap can tint them darker but never brighter.

mod atlas;
mod built;
mod ground;
mod horizon;
mod marks;
mod plants;
mod prints;
mod rock;
mod scraps;
mod traces;
mod water;

use rccars_build::Material;
use rccars_formats::scene::{Surface, Texture};

pub(crate) use self::built::*;
pub(crate) use self::ground::*;
pub(crate) use self::horizon::*;
pub(crate) use self::marks::*;
pub(crate) use self::plants::*;
pub(crate) use self::prints::Print;
pub(crate) use self::rock::*;
pub(crate) use self::scraps::Scrap;
pub(crate) use self::traces::Trace;
pub(crate) use self::water::{sea, shallows};
use crate::Registry;
use crate::track::{BLEND_MASK, FOAM_MASK, SHALLOWS};

/// The textures that are ramps from top to bottom, and must not repeat that way.
const CLAMPED_IN_V: [&str; 3] = [BLEND_MASK, FOAM_MASK, SHALLOWS];

pub(crate) fn register(registry: &mut Registry) {
    built::register(registry);
    ground::register(registry);
    marks::register(registry);
    horizon::register(registry);
    plants::register(registry);
    prints::register(registry);
    rock::register(registry);
    scraps::register(registry);
    traces::register(registry);
    water::register(registry);
}

/// The flags with which a track declares the texture of `material`.
pub(crate) fn flags(material: Material) -> u32 {
    let detail = material.surface.and_then(detail_number);
    let mut flags = detail.map_or(0, Texture::detail_flag);
    if CLAMPED_IN_V.contains(&material.texture) || material.texture.starts_with("sky") {
        flags |= Texture::CLAMP_V;
    }
    flags
}

/// The detail texture that sharpens a surface from close by: 1 is stone and 2 is sand.
fn detail_number(surface: Surface) -> Option<u8> {
    match surface {
        Surface::Stone => Some(1),
        Surface::Sand | Surface::WetSand | Surface::DeepSand => Some(2),
        _ => None,
    }
}
