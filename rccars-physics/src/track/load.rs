//! A [`Track`] from a scene.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{PlacedMesh, Scene, Volume, finest_levels};
use rccars_formats::script::Script;
use rccars_formats::{Error, Install, Result, Warnings};

use super::{Sea, SourceFace, Track, TrackBuilder, Triangle, WaterKind, WaterMap, Waves};
use crate::geometry::{Bounds, MAX_COORDINATE, UP, Vec3, is_in_range};

/// The original ignores any further ones.
const RETAIL_RESET_VOLUMES: usize = 16;
const DEFAULT_RESET_DELAY_MS: f32 = 10.0;

impl Track {
    /// The most reset volumes that count on an added track.
    pub const MAX_RESET_VOLUMES: usize = 256;

    /// The track in `scene`, whose bare name, such as `beach_1`, finds the settings of its seas.
    ///
    /// # Errors
    /// If the scene has no collision grid, the grid's box is not a box, or it lists nothing solid.
    pub fn load(
        install: &Install,
        name: &str,
        scene: &Scene,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let file = format!("RCCarsDB/{name}.sb");
        let invalid = |message: &str| Error::invalid(message).in_file(&file);
        let collision = (scene
            .collision_mesh()
            .map_err(|error| error.in_file(&file))?)
        .ok_or_else(|| invalid("not a track: it has no collision grid (COLL)"))?;
        let bounds = Bounds::new(
            collision.grid.bounds.min.into(),
            collision.grid.bounds.max.into(),
        );
        if bounds.is_empty() || !is_in_range(bounds.min) || !is_in_range(bounds.max) {
            return Err(invalid(
                "the collision grid's box is inside out, too large or not finite",
            ));
        }

        let meshes = &collision.model.meshes;
        let water = WaterMap::new(install, name, meshes);
        let mut builder = TrackBuilder::new().bounds(bounds);
        builder.seas = load_seas(install, scene, meshes, &water, warnings);
        let mut left_out = 0;
        let mut decals = Vec::new();
        for (mesh, face) in collision.faces() {
            for triangle in meshes[mesh].face_triangles(face) {
                let corners = triangle.positions.map(Vec3::from);
                let kept = match water.kind(mesh, triangle.face) {
                    None | Some(WaterKind::Foam) => {
                        let surface = meshes[mesh].surface(triangle.face);
                        let solid = Triangle { corners, surface };
                        let source = SourceFace { mesh, face };
                        if meshes[mesh].is_decal(triangle.face)
                            && corners.into_iter().all(is_in_range)
                        {
                            decals.push((solid, source));
                            continue;
                        }
                        builder.add_solid(solid, Some(source))
                    }
                    Some(WaterKind::Waterfall) => true,
                    Some(kind @ WaterKind::Sea(sea)) => {
                        let lift = UP * builder.seas[sea].waves().offset;
                        builder.add_water(corners.map(|corner| corner + lift), kind)
                    }
                    Some(kind) => builder.add_water(corners, kind),
                };
                left_out += usize::from(!kept);
            }
        }
        builder.add_unsupported(decals);
        if left_out > 0 {
            warnings.warn(format!(
                "{file}: {left_out} faces lie over {MAX_COORDINATE} m away; they do not collide"
            ));
        }
        let mut volumes = scene
            .volumes()
            .filter(|volume| volume.name().starts_with("car_reset"));
        let limit =
            TrackSlot::from_name(name).map_or(Self::MAX_RESET_VOLUMES, |_| RETAIL_RESET_VOLUMES);
        for volume in volumes.by_ref().take(limit) {
            let script = Script::of_node(volume.node, &file, warnings);
            let delay_ms = script.float("Params", "FilterTime");
            let delay = delay_ms.unwrap_or(DEFAULT_RESET_DELAY_MS).max(0.0) / 1000.0;
            builder = builder.reset_volume(volume.name(), volume.data.clone(), delay);
        }
        if let Some(volume) = volumes.next() {
            warnings.warn(format_args!(
                "{file}: only {limit} reset volumes count; `{}` and any after it return no car",
                volume.name()
            ));
        }
        let track = builder.build();
        if track.triangles().is_empty() {
            return Err(invalid("the collision grid lists no solid face"));
        }
        Ok(track)
    }
}

fn load_seas(
    install: &Install,
    scene: &Scene,
    meshes: &[PlacedMesh<'_>],
    water: &WaterMap<'_>,
    warnings: &mut Warnings,
) -> Vec<Sea> {
    if water.seas().is_empty() {
        return Vec::new();
    }
    let mut tiles = vec![Vec::new(); water.seas().len()];
    let drawn = finest_levels(meshes);
    for (index, mesh) in meshes.iter().enumerate().filter(|&(index, _)| drawn[index]) {
        for (number, face) in mesh
            .mesh
            .faces
            .iter()
            .enumerate()
            .filter(|(_, face)| mesh.is_water(face))
        {
            if let Some(WaterKind::Sea(sea)) = water.kind(index, face) {
                let triangles = mesh
                    .face_triangles(number)
                    .map(|triangle| triangle.positions.map(Vec3::from));
                tiles[sea]
                    .extend(triangles.filter(|corners| corners.iter().copied().all(is_in_range)));
            }
        }
    }
    let shore_region = scene.named::<Volume>("water_box").map(|volume| volume.data);
    (water.seas().iter().zip(&tiles))
        .map(|(group, tiles)| {
            let waves = Waves::load(install, &group.settings, warnings);
            Sea::new(
                meshes[group.mesh].name(),
                waves,
                tiles,
                shore_region.cloned(),
            )
        })
        .collect()
}
