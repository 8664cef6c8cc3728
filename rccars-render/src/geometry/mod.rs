//! Turns draws into draw calls, with a module for each kind of [`Geometry`].

mod patches;
mod sea;
mod sprites;
mod surface;

use rccars_fx::draw::{Blend, Draw, FogMode, Geometry, View};

pub(crate) use self::patches::{Patch, Patches};
use self::surface::batch_range;
use crate::assets::{BoundMaterial, TextureSlot};
use crate::error::Result;
use crate::pipelines::PipelineKey;
use crate::plan::{Planner, ViewOffsets};
use crate::shaders::Shader;
use crate::shaders::features::{self, Features};

impl Planner<'_> {
    /// A sea and sprites have no material, and get an empty one.
    #[inline]
    pub(crate) fn material_of(&mut self, draw: &Draw) -> Result<BoundMaterial> {
        match &draw.geometry {
            Geometry::Mesh { material, .. } | Geometry::Batch { material, .. } => {
                self.assets.material(self.bindings, material)
            }
            Geometry::Sprites { .. } | Geometry::Sea { .. } => Ok(BoundMaterial::default()),
        }
    }

    /// `bound` is the [material of](Self::material_of) `draw`.
    pub(crate) fn geometry(
        &mut self,
        view: &View,
        offsets: &ViewOffsets,
        draw: &Draw,
        bound: BoundMaterial,
    ) -> Result<()> {
        match &draw.geometry {
            Geometry::Mesh {
                mesh,
                indices,
                material,
                ..
            } => match self.mesh_range(mesh, indices)? {
                Some(range) => self.surface(view, offsets, draw, material, bound, range),
                None => Ok(()),
            },
            Geometry::Batch {
                indices, material, ..
            } => {
                let range = batch_range(view, offsets, indices);
                self.surface(view, offsets, draw, material, bound, range)
            }
            Geometry::Sprites {
                sprites,
                textures,
                fog,
                ..
            } => self.sprites(view, offsets, sprites, textures, *fog),
            Geometry::Sea {
                mesh,
                sea,
                texture,
                environment,
                ..
            } => self.sea(view, offsets, mesh, sea, texture, environment.as_ref()),
        }
    }

    /// Uploads and builds all that the frame says will be drawn later.
    pub(crate) fn preload(&mut self) -> Result<()> {
        let frame = self.frame;
        self.preload_materials(frame.preloads())?;
        self.assets.preload(
            frame
                .texture_preloads()
                .iter()
                .filter_map(TextureSlot::flat),
        )?;
        self.assets.preload_meshes(frame.mesh_preloads())?;
        for shader in [Shader::Sprite, Shader::Sea] {
            self.pipeline(self.styled_key(shader, frame.effects.is_some()))?;
        }
        // The sun's flare is added to the picture.
        for blend in [Blend::Alpha, Blend::Add] {
            let key = PipelineKey::two_sided(Shader::Canvas, blend);
            self.pipelines
                .get(key, self.bindings, &self.targets.picture)?;
        }
        Ok(())
    }

    /// The pipeline of sprites or a sea in either style.
    fn styled_key(&self, shader: fn(Option<Features>) -> Shader, is_enhanced: bool) -> PipelineKey {
        if is_enhanced {
            PipelineKey::two_sided(shader(Some(self.screen_features())), Blend::Premultiplied)
        } else {
            PipelineKey::two_sided(shader(None), Blend::Alpha)
        }
    }

    /// The shader features of surfaces that receive shadows.
    fn shadow_features(&self) -> Features {
        if self.shadow_taps() > 1 {
            features::FILTERED
        } else {
            0
        }
    }

    /// The shader features of enhanced water and sprites.
    fn screen_features(&self) -> Features {
        let reads = self
            .frame
            .effects
            .is_some_and(|effects| effects.soft_edges || effects.reflections);
        if reads { features::SCREEN } else { 0 }
    }
}

/// A fog mode's number in the shaders.
fn fog_code(mode: FogMode) -> u32 {
    match mode {
        FogMode::Normal => 0,
        FogMode::Off => 1,
        FogMode::Grey => 2,
        FogMode::Half => 3,
        FogMode::Black => 4,
    }
}
