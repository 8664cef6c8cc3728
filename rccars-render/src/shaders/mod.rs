//! The compiled shaders, and the vertex data that each reads.

pub(crate) mod features;

use std::ffi::CStr;
use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};
use rccars_fx::draw::{Quad, Sprite, Vertex};

use self::features::Features;
use crate::geometry::Patch;
use crate::vulkan::{ShaderStage, VertexLayout};

const FLOAT: Format = Format::R32_SFLOAT;
const VEC2: Format = Format::R32G32_SFLOAT;
const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const COLOUR: Format = Format::R8G8B8A8_UNORM;

/// A shader's file, its features and one of its entry points.
type ModuleName = (&'static str, Features, &'static CStr);

const MODULES: &[(ModuleName, &[u8])] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// A vertex and a fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shader {
    Mesh {
        fragment: MeshFragment,
        skinned: bool,
        cutoff: bool,
    },
    /// Sprites, in the original's style for `None`, or else in the enhanced style with these
    /// features.
    Sprite(Option<Features>),
    Sea(Option<Features>),
    Canvas,
    /// A file and one of its entry points, over a whole view.
    Screen(&'static str, &'static CStr),
}

/// The fragment shader of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MeshFragment {
    Original(Features),
    Lit(Features),
    Water(Features),
    Caster,
}

impl Shader {
    /// The vertex and the fragment stage.
    pub(crate) fn stages(self) -> [ShaderStage; 2] {
        self.modules().map(|wanted| {
            let module = MODULES.iter().find(|(name, _)| *name == wanted);
            ShaderStage {
                spirv: module.expect("every shading has a variant").1,
                entry_point: wanted.2,
            }
        })
    }

    fn modules(self) -> [ModuleName; 2] {
        let styled = |file, features: Option<Features>| {
            let fragment = features.map_or(c"fragment_main", |_| c"fragment_enhanced");
            [
                (file, 0, c"vertex_main"),
                (file, features.unwrap_or(0), fragment),
            ]
        };
        match self {
            Self::Mesh {
                fragment,
                skinned,
                cutoff,
            } => {
                let vertex = match (fragment, skinned) {
                    (MeshFragment::Caster, false) => ("caster", 0, c"vertex_still_caster"),
                    (MeshFragment::Caster, true) => ("caster", 0, c"vertex_skinned_caster"),
                    (_, false) => ("mesh", 0, c"vertex_still"),
                    (_, true) => ("mesh", 0, c"vertex_skinned"),
                };
                let entry_point = if cutoff {
                    c"fragment_cutoff"
                } else {
                    c"fragment_main"
                };
                let fragment = match fragment {
                    MeshFragment::Original(features) => ("surface", features, entry_point),
                    MeshFragment::Lit(features) => ("lit", features, entry_point),
                    MeshFragment::Water(features) => ("sheet", features, c"fragment_main"),
                    MeshFragment::Caster => ("caster", 0, entry_point),
                };
                [vertex, fragment]
            }
            Self::Sprite(features) => styled("sprite", features),
            Self::Sea(features) => styled("sea", features),
            Self::Canvas => styled("canvas", None),
            Self::Screen(file, entry_point) => {
                [("screen", 0, c"vertex_screen"), (file, 0, entry_point)]
            }
        }
    }

    /// `None` if it reads no vertices.
    pub(crate) fn vertex_layout(self) -> Option<VertexLayout> {
        match self {
            Self::Mesh { .. } => Some(VERTEX),
            Self::Sprite(_) => Some(SPRITE),
            Self::Sea(_) => Some(PATCH),
            Self::Canvas => Some(QUAD),
            Self::Screen(..) => None,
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
        (Format::R8G8B8A8_UNORM, offset_of!(Vertex, weights)),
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
        (FLOAT, offset_of!(Sprite, glow)),
    ],
};

const PATCH: VertexLayout = VertexLayout {
    stride: size_of::<Patch>(),
    rate: VertexInputRate::INSTANCE,
    attributes: &[(Format::R32G32B32_UINT, 0)],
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

#[cfg(test)]
mod tests {
    use super::*;

    // These are SPIR-V's numbers.
    const HEADER_WORDS: usize = 5;
    const OP_ENTRY_POINT: u32 = 15;
    const OP_DECORATE: u32 = 71;
    const INVARIANT: u32 = 18;

    #[test]
    fn each_module_has_one_entry_point_and_each_position_is_invariant() {
        for (name, bytes) in MODULES {
            let words = ash::util::read_spv(&mut std::io::Cursor::new(bytes)).unwrap();
            let mut rest = &words[HEADER_WORDS..];
            let mut entry_points = 0;
            let mut has_invariant = false;
            while let Some(first) = rest.first() {
                let opcode = first & 0xffff;
                entry_points += u32::from(opcode == OP_ENTRY_POINT);
                has_invariant |= opcode == OP_DECORATE && rest[2] == INVARIANT;
                rest = &rest[(first >> 16) as usize..];
            }
            assert_eq!(entry_points, 1, "{name:?}");
            if name.2.to_bytes().starts_with(b"vertex") {
                assert!(has_invariant, "{name:?}");
            }
        }
    }
}
