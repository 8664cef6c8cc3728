//! The track as it is seen, apart from its water: ground, buildings, plants, paint and sky.

mod build;
mod graffiti;
mod group;
mod lightmaps;
mod material;
mod motion;
mod overlay;
#[cfg(test)]
mod tests;
mod texture_table;

use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_formats::{Install, Warnings};
use rccars_physics::track::{TriangleId, WaterMap};
use rccars_physics::{Track, Vec3};

use self::group::{Group, Piece};
use self::lightmaps::Lightmaps;
pub(crate) use self::overlay::Overlay;
use self::texture_table::TextureTable;
use crate::draw::{Camera, Fog, Frame, Level, Mesh, Quality, Shade, Textures, View};
use crate::ground::colliding_meshes;

/// The fog thickens for this long after a track is loaded, in seconds.
const FOG_FADE: f32 = 0.5;

/// What the scenery's picture depends on, besides the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SceneryParams {
    /// Seconds since the track was loaded.
    pub(crate) time: f32,
    /// How much is drawn.
    pub(crate) quality: Quality,
    /// The checkpoint whose graffiti pulses, from 0 for the finish line.
    pub(crate) next_checkpoint: Option<usize>,
    /// Whether the sky dome is drawn.
    pub(crate) sky: bool,
}

impl Default for SceneryParams {
    fn default() -> Self {
        Self {
            time: 0.0,
            quality: Quality::default(),
            next_checkpoint: None,
            sky: true,
        }
    }
}

/// A track's faces in one mesh, sorted so that a view takes about one draw for each material.
#[derive(Debug)]
pub(crate) struct Scenery {
    mesh: Arc<Mesh>,
    groups: Vec<Group>,
    /// The pieces of all groups. One list lets culling read memory in order.
    pieces: Vec<Piece>,
    /// Meshes this near the eye get detail textures, in metres.
    detail_range: f32,
    far_plane: f32,
    fog: Fog,
    lightmaps: Lightmaps,
    shade: Shade,
}

impl Scenery {
    /// Prepares the `scene` of the track called `name`; `track` must be from the same scene.
    /// What is missing or broken is left plain, with a warning.
    pub(crate) fn load(
        install: &Install,
        name: &str,
        scene: &Scene,
        track: &Track,
        textures: &mut Textures,
        warnings: &mut Warnings,
    ) -> Self {
        let meshes = scene.meshes();
        let motions = motion::find(install, &meshes, warnings);
        let fog = Fog::load(install, name, warnings);
        let mut table = TextureTable::new(install, scene, textures, warnings);
        let water = WaterMap::new(install, name, &meshes);
        let (mesh, groups, pieces) = build::merge(name, &meshes, &water, &motions, &mut table);

        let bounds = groups
            .iter()
            .map(Group::bounds)
            .reduce(|all, next| all.union(next));
        let lightmaps = Lightmaps::new(track, &colliding_meshes(scene), &mut table);
        Self {
            mesh,
            detail_range: table.detail_range(),
            far_plane: bounds
                .map_or(0.0, |bounds| (bounds.max - bounds.min).norm())
                .max(Camera::FAR),
            groups,
            pieces,
            fog,
            shade: lightmaps.shade(track),
            lightmaps,
        }
    }

    /// Adds what `view` can see. Its fog is left as it is.
    pub(crate) fn draw(&self, view: &mut View, params: &SceneryParams) {
        let frustum = view.frustum();
        for group in &self.groups {
            group.draw(view, &frustum, self, params);
        }
    }

    /// Preloads the mesh, and the materials of this quality of scene.
    pub(crate) fn preload(&self, frame: &mut Frame, quality: Level) {
        frame.preload_mesh(&self.mesh);
        for material in self
            .groups
            .iter()
            .flat_map(|group| group.materials(quality))
        {
            frame.preload(material);
        }
    }

    /// The track's fog, this many seconds after loading.
    pub(crate) fn fog(&self, seconds: f32) -> Fog {
        Fog {
            density: self.fog.density * (seconds / FOG_FADE).clamp(0.0, 1.0),
            ..self.fog
        }
    }

    /// How dark the baked shadows are.
    pub(crate) fn shade(&self) -> Shade {
        self.shade
    }

    /// The [`Camera::far`] that shows all of the track, in metres.
    pub(crate) fn far_plane(&self) -> f32 {
        self.far_plane
    }

    /// How bright the lightmap is at a point of a solid triangle, 0 to 255, if it has one.
    pub(crate) fn lightmap_at(&self, triangle: TriangleId, point: Vec3) -> Option<f32> {
        self.lightmaps.brightness(triangle, point)
    }
}
