//! Materials: how a surface gets its colour, and how that colour is blended.

use std::sync::Arc;

use super::Texture;

/// A texture and what happens beyond its edges.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// The picture.
    pub texture: Arc<Texture>,
    /// Whether u and v stop at the edge. Otherwise they repeat.
    pub clamp: [bool; 2],
}

impl Layer {
    /// A layer that stops at all four edges.
    pub fn clamped(texture: Arc<Texture>) -> Self {
        Self {
            texture,
            clamp: [true; 2],
        }
    }
}

impl From<Arc<Texture>> for Layer {
    /// A layer that repeats.
    fn from(texture: Arc<Texture>) -> Self {
        Self {
            texture,
            clamp: [false; 2],
        }
    }
}

/// How a colour `src` with alpha `a` is blended with the colour `dst` that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// `src`. The only mode that writes depth.
    #[default]
    Opaque,
    /// `mix(dst, src, a)`.
    Alpha,
    /// `dst + src * a`: glows and the lens flare.
    Add,
    /// `2 * src * dst`: tread strips, tyre tracks and footprints.
    Double,
    /// `dst * (1 - src)`: shadows.
    Darken,
    /// `src + dst * (1 - a)`: for colours that have been multiplied by their alpha, and may glow.
    Premultiplied,
}

/// The colour that a surface fades to with depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FogMode {
    /// The fog's colour.
    #[default]
    Normal,
    /// It does not fade.
    Off,
    /// Mid grey, which [`Blend::Double`] does not show.
    Grey,
    /// Half the fog's colour, which [`Blend::Double`] doubles.
    Half,
    /// Black, which [`Blend::Add`] and [`Blend::Darken`] do not show.
    Black,
}

/// A second ground texture that shows where a mask is dark.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundBlend {
    /// Sampled at `second_uv`.
    pub second: Layer,
    /// Sampled at `mask_uv`; 1 shows the base texture.
    pub mask: Layer,
}

impl GroundBlend {
    /// `second` where `mask` is dark.
    pub fn new(second: Layer, mask: Layer) -> Self {
        Self { second, mask }
    }
}

/// Fine grain over ground near the eye: `rgb *= 2 * mix(0.5, texture, strength)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detail {
    /// The grain.
    pub texture: Arc<Texture>,
    /// Repeats for each repeat of the base texture.
    pub scale: f32,
    /// 0 to 1.
    pub strength: f32,
    /// Added to the mip level.
    pub mip_bias: f32,
}

impl Detail {
    /// Grain with no bias to its mip level.
    pub fn new(texture: Arc<Texture>, scale: f32, strength: f32) -> Self {
        Self {
            texture,
            scale,
            strength,
            mip_bias: 0.0,
        }
    }
}

/// How the base texture is shaded. Unless a variant says otherwise, the result is then multiplied
/// by the vertex colour and by the draw's tint and light, and fogged.
#[derive(Clone, Debug, Default)]
pub enum Shading {
    /// The texture is shown as it is.
    #[default]
    Plain,
    /// Its alpha is multiplied by this mask, sampled at `mask_uv`: foam, wakes, breaking waves.
    Masked(Layer),
    /// `mix(grey 128, texture, f)`, with f the alpha of vertex and tint: marks for
    /// [`Blend::Double`].
    Mark,
    /// A face of a track.
    #[non_exhaustive]
    Track {
        /// Multiplies the colour; sampled at `lightmap_uv`.
        lightmap: Option<Layer>,
        /// A second texture.
        blend: Option<GroundBlend>,
        /// Grain.
        detail: Option<Detail>,
    },
    /// A part of a model.
    #[non_exhaustive]
    Model {
        /// Light and heavy dirt, laid over the texture as far as the draw's `dirt` says.
        dirt: Option<[Arc<Texture>; 2]>,
        /// The picture on all six faces of a cube in camera space, added after fog at the draw's
        /// `reflection` strength.
        environment: Option<Arc<Texture>>,
    },
    /// Triangles with their edges drawn solid. Their corners have the `uv` (0, 0), (1, 0), (0, 1).
    Outlined,
}

impl Shading {
    /// [`Shading::Track`], with these maps.
    pub fn track(
        lightmap: Option<Layer>,
        blend: Option<GroundBlend>,
        detail: Option<Detail>,
    ) -> Self {
        Self::Track {
            lightmap,
            blend,
            detail,
        }
    }

    /// [`Shading::Model`], with these maps.
    pub fn model(dirt: Option<[Arc<Texture>; 2]>, environment: Option<Arc<Texture>>) -> Self {
        Self::Model { dirt, environment }
    }
}

/// How a surface is drawn. Build it while loading, then [share](Material::shared) it between draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// The main texture.
    pub base: Layer,
    /// How the base texture is shaded.
    pub shading: Shading,
    /// How the result is blended.
    pub blend: Blend,
    /// Texels of the base texture with a lower alpha are left out.
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn too.
    pub two_sided: bool,
    /// Whether it has a depth bias, so that it wins the depth test against the ground that it lies
    /// on.
    pub decal: bool,
    /// What it fades to with depth.
    pub fog: FogMode,
}

impl Material {
    /// The cutoff that leaves out only texels with an alpha of 0.
    pub const CUT_CLEAR: f32 = 0.5 / 255.0;
    /// The cutoff of fences and foliage.
    pub const CUT_HALF: f32 = 0.5;

    /// Opaque, one-sided and fogged.
    pub fn new(base: impl Into<Layer>) -> Self {
        Self {
            base: base.into(),
            shading: Shading::Plain,
            blend: Blend::Opaque,
            alpha_cutoff: 0.0,
            two_sided: false,
            decal: false,
            fog: FogMode::Normal,
        }
    }

    /// Blended, two-sided and fogged.
    pub fn blended(base: impl Into<Layer>, blend: Blend) -> Self {
        Self {
            blend,
            two_sided: true,
            ..Self::new(base)
        }
    }

    /// Wraps the material in the `Arc` that draws take.
    pub fn shared(self) -> Arc<Self> {
        Arc::new(self)
    }
}
