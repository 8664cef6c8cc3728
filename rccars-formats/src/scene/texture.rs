//! Texture declarations and the surfaces that they stand for.

use super::{Node, Typed};
use crate::csi::Csi;

/// The data of a `GLTX` node. The node's name is the texture's, without folder or extension.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Where the picture was on the artist's machine; not used.
    pub source_path: Option<String>,
    /// A whole `.csi` file, as lightmaps have. [`Textures`](crate::Textures) finds and parses it.
    pub embedded: Option<Vec<u8>>,
}

/// The bit of [`Node::flags`] that selects detail texture 1; the next five select 2 to 6.
const FIRST_DETAIL_BIT: u32 = 23;
const DETAIL_TEXTURES: u8 = 6;

impl Texture {
    /// In [`Node::flags`]: u is clamped, not repeated.
    pub const CLAMP_U: u32 = 0x4;
    /// In [`Node::flags`]: v is clamped, not repeated.
    pub const CLAMP_V: u32 = 0x8;

    /// A texture whose picture is stored in the scene.
    pub fn embedding(picture: &Csi) -> Self {
        Self {
            source_path: None,
            embedded: Some(picture.to_bytes()),
        }
    }

    /// The bit of [`Node::flags`] that selects detail texture `number`; 0 unless it is 1 to 6.
    pub const fn detail_flag(number: u8) -> u32 {
        match number {
            1..=DETAIL_TEXTURES => 1 << (FIRST_DETAIL_BIT + number as u32 - 1),
            _ => 0,
        }
    }
}

impl Typed<'_, Texture> {
    /// What cars feel on faces that have this as their base texture.
    pub fn surface(&self) -> Option<Surface> {
        Surface::from_bits(self.node.material_flags())
    }

    /// The number (1 to 6) of the detail texture that is laid over this one from close by.
    pub fn detail(&self) -> Option<u8> {
        (1..=DETAIL_TEXTURES).find(|&number| self.node.has_flag(Texture::detail_flag(number)))
    }

    /// Whether this is `sea`, the texture that makes a face water.
    pub fn is_water(&self) -> bool {
        self.node.is_named("sea")
    }

    /// Whether this is the texture of a sky dome.
    pub fn is_sky(&self) -> bool {
        self.name()
            .get(..3)
            .is_some_and(|start| start.eq_ignore_ascii_case("sky"))
    }
}

impl Node {
    /// Sets the surface bit of a texture node.
    pub fn with_surface(self, surface: Surface) -> Self {
        self.with_material_flags(surface.bit())
    }
}

/// The kinds of ground. Water is not one: see [`Typed::is_water`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum Surface {
    /// Wet sand.
    WetSand,
    /// Dry sand.
    Sand,
    /// The deep sand of dunes.
    DeepSand,
    /// Wood.
    Wood,
    /// Grass.
    Grass,
    /// Gravel.
    Gravel,
    /// Asphalt.
    Asphalt,
    /// Stone.
    Stone,
    /// Metal.
    Metal,
}

impl Surface {
    /// Every surface, in the order of their bits.
    pub const ALL: [Self; 9] = [
        Self::WetSand,
        Self::Sand,
        Self::DeepSand,
        Self::Wood,
        Self::Grass,
        Self::Gravel,
        Self::Asphalt,
        Self::Stone,
        Self::Metal,
    ];

    /// The surface's bit in a texture's [`Node::material_flags`].
    pub const fn bit(self) -> u32 {
        0x10 << self as u32
    }

    /// The surface of the lowest surface bit that is set.
    pub fn from_bits(bits: u32) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|surface| bits & surface.bit() != 0)
    }

    /// The name in lower-case English.
    pub const fn name(self) -> &'static str {
        match self {
            Self::WetSand => "wet sand",
            Self::Sand => "sand",
            Self::DeepSand => "deep sand",
            Self::Wood => "wood",
            Self::Grass => "grass",
            Self::Gravel => "gravel",
            Self::Asphalt => "asphalt",
            Self::Stone => "stone",
            Self::Metal => "metal",
        }
    }
}
