//! A [`Track`] from a scene.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Face, PlacedMesh, Role, Scene, Volume, finest_levels};
use rccars_formats::script::Script;
use rccars_formats::{Error, Install, Result, Warnings};

use super::builder::is_usable;
use super::parallel::join;
use super::water::WaterBodies;
use super::{
    Sea, SeaGroup, SourceFace, Surface, Track, TrackBuilder, Triangle, WaterKind, WaterMap, Waves,
};
use crate::geometry::{Bounds, MAX_COORDINATE, UP, Vec3, is_in_range};

/// The original ignores any reset volumes after so many.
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
        let collision = scene
            .collision_mesh()
            .map_err(|error| error.in_file(&file))?
            .ok_or_else(|| invalid("not a track: it has no collision grid (COLL)"))?;
        let grid = collision.grid.bounds;
        let bounds = Bounds::new(grid.min.into(), grid.max.into());
        if bounds.is_empty() || !is_in_range(bounds.min) || !is_in_range(bounds.max) {
            return Err(invalid(
                "the collision grid's box is inside out, too large or not finite",
            ));
        }

        let meshes = &collision.model.meshes;
        let mut listed = Vec::with_capacity(meshes.iter().map(|mesh| mesh.mesh.faces.len()).sum());
        collision.faces().for_each(|(mesh, face)| {
            // A scene's offsets have 32 bits, so its places fit in as many.
            let [mesh, face] = [mesh as u32, face as u32];
            listed.push(SourceFace { mesh, face });
        });
        let water_map = WaterMap::new(install, name, meshes);
        let groups = water_map.seas().iter();
        let waves = Vec::from_iter(groups.map(|sea| Waves::load(install, &sea.settings, warnings)));
        let sort = |listed| Faces::sort(listed, meshes, &water_map, &waves);
        let (earlier, later) = listed.split_at(listed.len() / 2);
        let (earlier, later) = join(|| sort(earlier), || sort(later));
        let Faces {
            builder,
            water,
            left_out,
        } = earlier.followed_by(later);
        if left_out > 0 {
            warnings.warn(format!(
                "{file}: {left_out} faces lie over {MAX_COORDINATE} m away; they do not collide"
            ));
        }

        let builder = with_reset_volumes(builder.bounds(bounds), name, scene, warnings);
        let index_water = || {
            let mut water = WaterBodies::new(water);
            water.seas = seas(scene, meshes, &water_map, &waves);
            water
        };
        let (ground, water) = join(|| builder.build(), index_water);
        let track = Track { water, ..ground };
        if track.triangles().is_empty() {
            return Err(invalid("the collision grid lists no solid face"));
        }
        Ok(track)
    }
}

/// What a face is to a car.
#[derive(Clone, Copy)]
enum FaceKind {
    Solid {
        surface: Option<Surface>,
        is_decal: bool,
    },
    Water(WaterKind),
    /// It is only seen.
    Waterfall,
}

impl FaceKind {
    fn of(face: &Face, mesh: &PlacedMesh<'_>, water: Option<WaterKind>) -> Self {
        match water {
            None | Some(WaterKind::Foam) => Self::Solid {
                surface: mesh.surface(face),
                is_decal: mesh.is_decal(face),
            },
            Some(WaterKind::Waterfall) => Self::Waterfall,
            Some(kind @ (WaterKind::Sea(_) | WaterKind::Stream | WaterKind::Pool)) => {
                Self::Water(kind)
            }
        }
    }
}

/// The faces that a collision grid lists, by kind.
#[derive(Default)]
struct Faces {
    builder: TrackBuilder,
    /// These lie at the still level.
    water: Vec<(Triangle, WaterKind)>,
    /// How many lay too far from the origin.
    left_out: usize,
}

impl Faces {
    fn sort(
        listed: &[SourceFace],
        meshes: &[PlacedMesh<'_>],
        water_map: &WaterMap<'_>,
        waves: &[Waves],
    ) -> Self {
        let mut faces = Self::default();
        // There is room for the other half to follow.
        faces.builder.reserve(2 * listed.len());
        // A face's kind follows from its mesh and its layers, which long runs of faces share.
        let mut last = None;
        for &source in listed {
            let [index, number] = [source.mesh(), source.face()];
            let mesh = &meshes[index];
            let face = &mesh.mesh.faces[number];
            let texture = face.layer(Role::BASE).map(|layer| layer.texture);
            let key = (index, texture, face.is_foam());
            let kind = match last {
                Some((last_key, kind)) if last_key == key => kind,
                _ => FaceKind::of(face, mesh, water_map.kind(index, face)),
            };
            last = Some((key, kind));
            for triangle in mesh.face_triangles(number) {
                faces.add(triangle.positions.map(Vec3::from), kind, source, waves);
            }
        }
        faces
    }

    fn followed_by(mut self, mut later: Self) -> Self {
        self.builder.append_faces(&mut later.builder);
        self.water.append(&mut later.water);
        self.left_out += later.left_out;
        self
    }

    #[inline]
    fn add(&mut self, mut corners: [Vec3; 3], kind: FaceKind, source: SourceFace, waves: &[Waves]) {
        if let FaceKind::Water(WaterKind::Sea(sea)) = kind {
            corners = corners.map(|corner| corner + UP * waves[sea].offset);
        }
        match kind {
            FaceKind::Waterfall => {}
            _ if !is_usable(corners) => self.left_out += 1,
            FaceKind::Solid { surface, is_decal } => {
                self.builder
                    .add_face(Triangle { corners, surface }, source, is_decal);
            }
            FaceKind::Water(kind) => self.water.push((Triangle::plain(corners), kind)),
        }
    }
}

fn with_reset_volumes(
    mut builder: TrackBuilder,
    name: &str,
    scene: &Scene,
    warnings: &mut Warnings,
) -> TrackBuilder {
    let file = format!("RCCarsDB/{name}.sb");
    let limit =
        TrackSlot::from_name(name).map_or(Track::MAX_RESET_VOLUMES, |_| RETAIL_RESET_VOLUMES);
    let mut volumes = scene
        .volumes()
        .filter(|volume| volume.name().starts_with("car_reset"));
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
    builder
}

/// The seas of `water_map`, each with its `waves` and the shore of its drawn tiles.
fn seas(
    scene: &Scene,
    meshes: &[PlacedMesh<'_>],
    water_map: &WaterMap<'_>,
    waves: &[Waves],
) -> Vec<Sea> {
    let mut tiles = vec![Vec::new(); waves.len()];
    let is_drawn = finest_levels(meshes);
    for (index, mesh) in meshes.iter().enumerate() {
        let Some(sea) = water_map.sea_of(index).filter(|_| is_drawn[index]) else {
            continue;
        };
        for triangle in mesh.triangles() {
            let corners = triangle.positions.map(Vec3::from);
            if water_map.kind(index, triangle.face) == Some(WaterKind::Sea(sea))
                && is_usable(corners)
            {
                tiles[sea].push(corners);
            }
        }
    }
    let shore_region = scene.named::<Volume>("water_box").map(|volume| volume.data);
    let sea = |(number, group): (usize, &SeaGroup)| {
        let name = meshes[group.mesh].name();
        Sea::new(name, waves[number], &tiles[number], shore_region.cloned())
    };
    water_map.seas().iter().enumerate().map(sea).collect()
}
