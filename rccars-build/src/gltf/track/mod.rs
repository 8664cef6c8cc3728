//! A track in the names that a mod's track has, so that it can be edited and raced again.

mod markers;
mod shading;

use std::collections::HashSet;

use rccars_formats::scene::{
    Matrix, Mesh, Model, Node, PlacedMesh, Role, Scene, Triangle, finest_levels,
};
use rccars_formats::{Install, Textures, Warnings};
use rccars_physics::Track;
use rccars_physics::track::{WaterKind, WaterMap};
use rccars_sim::route::Route;

pub(super) use self::shading::Shading;
use crate::added_track;
use crate::math::Vec3;

/// Water is written this many metres lower, as Blender draws black where paint lies in its plane.
const WATER_GAP: f32 = 0.002;

/// What a face of a track is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Scenery,
    OnlyDrawn,
    OnlySolid,
    Water,
    Sky,
    /// Checkpoint paint and the like, which an added track gets anew.
    Marking,
    /// Coarser copies, foam, and faces that are neither drawn nor solid.
    Unused,
}

impl Purpose {
    /// The name that says so of the mesh called `name`.
    pub(super) fn label(self, name: &str) -> String {
        let plain = added_track::plain_name(name);
        match self {
            Self::Scenery => plain,
            Self::OnlyDrawn => format!("{plain}-nocol"),
            Self::OnlySolid => format!("{plain}-colonly"),
            Self::Water => format!("water {name}"),
            Self::Sky => format!("sky {name}"),
            Self::Marking | Self::Unused => format!("{plain}-noimp"),
        }
    }

    pub(super) fn is_drawn(self) -> bool {
        !matches!(self, Self::OnlySolid | Self::Unused)
    }
}

/// What the faces of one mesh are for.
pub(super) struct Purposes {
    pub(super) of_triangles: Vec<Purpose>,
    /// What moves its water to where cars feel it, in its own space.
    pub(super) water_offset: Vec3,
}

/// A scene as the game understands it.
pub(super) struct LoadedTrack<'a> {
    install: &'a Install,
    name: &'a str,
    track: Track,
    route: Option<Route>,
    /// The solid faces, by their mesh's node and their place in it.
    solid: HashSet<(*const Node, usize)>,
    pub(super) shading: Shading,
}

impl<'a> LoadedTrack<'a> {
    /// `None` unless `scene` is a track.
    pub(super) fn load(
        install: &'a Install,
        name: &'a str,
        scene: &Scene,
        textures: &Textures,
        warnings: &mut Warnings,
    ) -> Option<Self> {
        let meshes = scene.collision_mesh().ok()??.model.meshes;
        let track = Track::load(install, name, scene, warnings);
        let track = warnings.or_warn(track, "exported as a plain scene")?;
        let solid = track
            .sources()
            .iter()
            .map(|source| {
                (
                    std::ptr::from_ref(meshes[source.mesh()].node),
                    source.face(),
                )
            })
            .collect();
        let route = Route::from_scene(scene, name, warnings);
        Some(Self {
            install,
            name,
            track,
            route: warnings.or_warn(route, "exported without a route"),
            solid,
            shading: Shading::new(scene, textures),
        })
    }

    /// The purposes of each mesh of `model`.
    pub(super) fn classify(&self, model: &Model) -> Vec<Purposes> {
        let water = WaterMap::new(self.install, self.name, &model.meshes);
        let finest = finest_levels(&model.meshes);
        let classify_mesh = |(index, mesh): (usize, &PlacedMesh)| {
            let mut tide = 0.0;
            let purposes = mesh.mesh.triangles().map(|triangle| {
                let water = water.kind(index, triangle.face);
                if let Some(WaterKind::Sea(sea)) = water
                    && let Some(sea) = self.track.seas().get(sea)
                {
                    tide = sea.waves().offset;
                }
                self.purpose(mesh, &triangle, water, finest[index])
            });
            let of_triangles = purposes.collect();
            let inverse = mesh.world.inverse().unwrap_or(Matrix::IDENTITY);
            Purposes {
                of_triangles,
                water_offset: Vec3::from(inverse.axes()[1]) * (tide - WATER_GAP),
            }
        };
        model.meshes.iter().enumerate().map(classify_mesh).collect()
    }

    fn purpose(
        &self,
        mesh: &PlacedMesh,
        triangle: &Triangle,
        water: Option<WaterKind>,
        is_finest: bool,
    ) -> Purpose {
        let is_solid = self
            .solid
            .contains(&(std::ptr::from_ref(mesh.node), triangle.face_index));
        let is_drawn = is_finest
            && !mesh.node.has_flag(Mesh::COLLISION_ONLY)
            && water != Some(WaterKind::Foam)
            && !mesh.name().starts_with(added_track::BACKS);
        let texture = mesh.layer_texture(triangle.face, Role::BASE);
        let Some(texture) = texture.filter(|_| is_drawn) else {
            return if is_solid {
                Purpose::OnlySolid
            } else {
                Purpose::Unused
            };
        };
        if is_solid {
            Purpose::Scenery
        } else if water.is_some_and(|water| water != WaterKind::Waterfall) {
            Purpose::Water
        } else if texture.is_sky() {
            Purpose::Sky
        } else if texture
            .name()
            .starts_with(added_track::GENERATED_TEXTURE_PREFIX)
            || (mesh.name().contains("ACP") && mesh.is_decal(triangle.face))
        {
            Purpose::Marking
        } else {
            Purpose::OnlyDrawn
        }
    }
}
