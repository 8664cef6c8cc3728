//! Decides how a face of the track is drawn.

use std::sync::Arc;

use rccars_formats::csi::Transparency;
use rccars_formats::scene::{self, Face, PlacedMesh, Role};

use super::graffiti;
use super::texture_table::{TextureId, TextureTable};
use crate::draw::{Blend, FogMode, GroundBlend, Level, Material, Pass, Shading, Texture};
use crate::model::is_shiny;

/// The kinds of face. Those of one pass are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Solid,
    /// Ground that fades from one texture into another.
    Blended {
        second: TextureId,
        mask: TextureId,
    },
    CutOut,
    /// The sky is the last opaque kind, as most of it is hidden by then.
    Sky,
    /// The environment picture, added over a face that is also drawn as another kind.
    Reflection,
    /// A tread strip, which darkens the ground under it.
    Strip,
    /// A symbol on the ground.
    Paint,
    Translucent,
}

/// All that decides a face's material. Faces with equal keys are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    pub(super) kind: Kind,
    base: TextureId,
    pub(super) lightmap: Option<TextureId>,
    /// The checkpoint whose graffiti it is, from 0.
    pub(super) checkpoint: Option<usize>,
}

/// What a mesh's name and flags say about all its faces.
pub(super) struct MeshTraits {
    is_strip: bool,
    reflects: bool,
    checkpoint: Option<usize>,
}

impl MeshTraits {
    pub(super) fn of(mesh: &PlacedMesh<'_>) -> Self {
        Self {
            is_strip: mesh.node.has_flag(scene::Mesh::MULTIPLY),
            reflects: is_shiny(mesh),
            checkpoint: graffiti::checkpoint_of(mesh.name()),
        }
    }
}

impl MaterialKey {
    /// `None` for an invisible face.
    pub(super) fn of(
        mesh: &PlacedMesh<'_>,
        traits: &MeshTraits,
        face: &Face,
        table: &mut TextureTable<'_>,
    ) -> Option<Self> {
        let base = table.layer(mesh, face, Role::BASE)?;
        if traits.is_strip {
            // Some have a lightmap, but the ground under them is shaded already.
            return Some(Self {
                kind: Kind::Strip,
                base,
                lightmap: None,
                checkpoint: None,
            });
        }
        let lightmap = table.intact_layer(mesh, face, Role::LIGHTMAP);
        let second = table.layer(mesh, face, Role::SECOND_BASE);
        if let Some((second, mask)) = second.zip(table.intact_layer(mesh, face, Role::MASK)) {
            return Some(Self {
                kind: Kind::Blended { second, mask },
                base,
                lightmap,
                checkpoint: None,
            });
        }
        let entry = table.entry(base);
        let blends =
            entry.picture.transparency == Transparency::Translucent || traits.checkpoint.is_some();
        let kind = match entry.picture.transparency {
            _ if blends && entry.is_paint => Kind::Paint,
            _ if blends => Kind::Translucent,
            Transparency::CutOut => Kind::CutOut,
            _ if entry.is_sky => Kind::Sky,
            _ => Kind::Solid,
        };
        Some(Self {
            kind,
            base,
            lightmap: lightmap.filter(|_| !entry.is_sky),
            checkpoint: traits.checkpoint,
        })
    }

    /// The key of the reflection that is drawn over a face, if its mesh reflects.
    pub(super) fn reflection(self, traits: &MeshTraits) -> Option<Self> {
        traits.reflects.then_some(Self {
            kind: Kind::Reflection,
            lightmap: None,
            checkpoint: None,
            ..self
        })
    }

    pub(super) fn is_sky(&self, table: &TextureTable<'_>) -> bool {
        table.entry(self.base).is_sky
    }

    pub(super) fn pass(&self) -> Pass {
        match self.kind {
            Kind::Solid | Kind::Blended { .. } | Kind::CutOut | Kind::Sky => Pass::Track,
            Kind::Reflection | Kind::Strip | Kind::Paint => Pass::Paint,
            Kind::Translucent => Pass::Translucent,
        }
    }

    /// `None` for a reflection that has no picture.
    pub(super) fn materials(&self, table: &mut TextureTable<'_>) -> Option<Materials> {
        let layer = |texture_id| table.entry(texture_id).picture.layer.clone();
        let mut material = Material::new(layer(self.base));
        let mut blend = None;
        let mut detail = table.entry(self.base).detail;
        match self.kind {
            Kind::Solid | Kind::Sky => {}
            Kind::Blended { second, mask } => {
                blend = Some(GroundBlend {
                    second: layer(second),
                    mask: layer(mask),
                });
                detail = detail.into_iter().chain(table.entry(second).detail).min();
            }
            Kind::CutOut => {
                material.alpha_cutoff = Material::CUT_HALF;
                material.two_sided = true;
            }
            Kind::Reflection => return reflection(table),
            Kind::Strip => {
                material.blend = Blend::Double;
                material.fog = FogMode::Grey;
                material.decal = true;
                detail = None;
            }
            Kind::Paint | Kind::Translucent => {
                material.blend = Blend::Alpha;
                material.alpha_cutoff = Material::CUT_CLEAR;
                material.two_sided = true;
                material.decal = true;
            }
        }
        let lightmap = self.lightmap.map(layer);
        let shaded = |lightmap, detail: Option<_>| {
            // No shadow falls on the sky.
            let shading = if self.kind == Kind::Sky && detail.is_none() {
                Shading::Plain
            } else {
                Shading::Track {
                    lightmap,
                    blend: blend.clone(),
                    detail,
                }
            };
            Material {
                shading,
                ..material.clone()
            }
            .shared()
        };
        let detail = detail.and_then(|number| table.detail(number));
        Some(Materials {
            unlit: Some(shaded(None, None)),
            detailed: detail.map(|detail| shaded(lightmap.clone(), Some(detail))),
            lit: shaded(lightmap, None),
        })
    }
}

fn reflection(table: &mut TextureTable<'_>) -> Option<Materials> {
    let material = Material {
        shading: Shading::Model {
            dirt: None,
            environment: Some(table.environment()?),
        },
        blend: Blend::Add,
        fog: FogMode::Off,
        decal: true,
        ..Material::new(Texture::solid([0, 0, 0, u8::MAX]))
    };
    Some(Materials {
        unlit: None,
        lit: material.shared(),
        detailed: None,
    })
}

/// The materials of one key, for each level of quality.
#[derive(Debug)]
pub(super) struct Materials {
    unlit: Option<Arc<Material>>,
    lit: Arc<Material>,
    /// The one with a detail texture, for meshes near the eye.
    detailed: Option<Arc<Material>>,
}

impl Materials {
    /// The material for most meshes, and the one for those near the eye if that differs.
    pub(super) fn at(&self, level: Level) -> Option<(&Arc<Material>, Option<&Arc<Material>>)> {
        match level {
            Level::Low => Some((self.unlit.as_ref()?, None)),
            Level::Medium => Some((&self.lit, None)),
            Level::High => Some((&self.lit, self.detailed.as_ref())),
        }
    }

    /// The materials of `level`, and always the lit one: its lightmap is among the race's uploads,
    /// which are gone by the time a player raises the level.
    pub(super) fn to_preload(&self, level: Level) -> impl Iterator<Item = &Arc<Material>> {
        let other = match level {
            Level::Low => self.unlit.as_ref(),
            Level::Medium => None,
            Level::High => self.detailed.as_ref(),
        };
        [&self.lit].into_iter().chain(other)
    }
}
