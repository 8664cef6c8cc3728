//! The compiled shaders, and the vertex data that each reads.

pub(crate) mod features;

use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};
use rccars_fx::draw::{Quad, SeaCorner, Sprite, Vertex};

use crate::passes::Patch;
use crate::vulkan::VertexLayout;

const FLOAT: Format = Format::R32_SFLOAT;
const VEC2: Format = Format::R32G32_SFLOAT;
const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const COLOUR: Format = Format::R8G8B8A8_UNORM;

const SURFACE_VARIANTS: &[(u8, &[u8])] = include!(concat!(env!("OUT_DIR"), "/surface_variants.rs"));

/// A vertex and a fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shader {
    Surface {
        /// Bits of [`features`].
        features: u8,
        skinned: bool,
        cutoff: bool,
    },
    Sprite,
    Sea,
    Canvas,
}

impl Shader {
    /// For logs.
    pub(crate) fn feature_names(self) -> Vec<&'static str> {
        let Self::Surface { features, .. } = self else {
            return Vec::new();
        };
        let present = features::NAMES
            .iter()
            .filter(|(_, bit)| features & bit != 0);
        present.map(|&(name, _)| name).collect()
    }

    pub(crate) fn spirv(self) -> &'static [u8] {
        match self {
            Self::Surface { features, .. } => {
                let variant = SURFACE_VARIANTS.iter().find(|(bits, _)| *bits == features);
                variant.expect("every shading has a variant").1
            }
            Self::Sprite => include_bytes!(concat!(env!("OUT_DIR"), "/sprite.spv")),
            Self::Sea => include_bytes!(concat!(env!("OUT_DIR"), "/sea.spv")),
            Self::Canvas => include_bytes!(concat!(env!("OUT_DIR"), "/canvas.spv")),
        }
    }

    /// The names of the vertex and the fragment stage.
    pub(crate) fn entry_points(self) -> [&'static std::ffi::CStr; 2] {
        let skinned = matches!(self, Self::Surface { skinned: true, .. });
        let cutoff = matches!(self, Self::Surface { cutoff: true, .. });
        [
            if skinned {
                c"vertex_skinned"
            } else {
                c"vertex_main"
            },
            if cutoff {
                c"fragment_cutoff"
            } else {
                c"fragment_main"
            },
        ]
    }

    pub(crate) fn vertex_layout(self) -> VertexLayout {
        match self {
            Self::Surface { .. } => VERTEX,
            Self::Sprite => SPRITE,
            Self::Sea => PATCH,
            Self::Canvas => QUAD,
        }
    }
}

const VERTEX: VertexLayout = VertexLayout {
    stride: size_of::<Vertex>(),
    rate: VertexInputRate::VERTEX,
    attributes: &[
        (VEC3, offset_of!(Vertex, position)),
        (VEC3, offset_of!(Vertex, normal)),
        (VEC4, offset_of!(Vertex, uv)),
        (VEC4, offset_of!(Vertex, mask_uv)),
        (COLOUR, offset_of!(Vertex, colour)),
        (Format::R16G16B16A16_UINT, offset_of!(Vertex, bones)),
        (VEC4, offset_of!(Vertex, weights)),
    ],
};

const SPRITE: VertexLayout = VertexLayout {
    stride: size_of::<Sprite>(),
    rate: VertexInputRate::INSTANCE,
    attributes: &[
        (VEC4, offset_of!(Sprite, centre)),
        (VEC2, offset_of!(Sprite, half_size)),
        (VEC2, offset_of!(Sprite, half_pixels)),
        (FLOAT, offset_of!(Sprite, depth_pull)),
        (COLOUR, offset_of!(Sprite, colour)),
        (Format::R32_UINT, offset_of!(Sprite, texture)),
    ],
};

const PATCH: VertexLayout = {
    const CORNER: usize = size_of::<SeaCorner>();
    const UV: usize = offset_of!(SeaCorner, uv);
    VertexLayout {
        stride: size_of::<Patch>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[
            (VEC4, 0),
            (VEC2, UV),
            (VEC4, CORNER),
            (VEC2, CORNER + UV),
            (VEC4, 2 * CORNER),
            (VEC2, 2 * CORNER + UV),
            (VEC3, offset_of!(Patch, edge_steps)),
        ],
    }
};

const QUAD: VertexLayout = {
    const PAIR: usize = size_of::<[[f32; 2]; 2]>();
    VertexLayout {
        stride: size_of::<Quad>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[
            (VEC4, offset_of!(Quad, corners)),
            (VEC4, offset_of!(Quad, corners) + PAIR),
            (VEC4, offset_of!(Quad, uvs)),
            (VEC4, offset_of!(Quad, uvs) + PAIR),
            (Format::R32G32B32A32_UINT, offset_of!(Quad, colours)),
        ],
    }
};
