//! The tiles of one sea. The renderer raises the waves on them.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use rccars_formats::scene::{Mesh, PlacedMesh, Role, Scene, finest_levels};
use rccars_formats::slider::SliderReader;
use rccars_physics::track::{self, WaterKind, WaterMap};
use rccars_physics::{Bounds, Vec3};

use crate::draw::{Level, Sea, SeaCorner, Texture, View};
use crate::loader::Loader;
use crate::math::{Random, quick_sine};
use crate::model::{ENVIRONMENT, ancestry};
use crate::viewer::ViewContext;

/// The finest tiles that each quality of scene may show, from low to high.
const FINEST_TILES: [u8; 3] = [1, 3, u8::MAX];
/// Beyond the rim and the calm by this many metres, the distance to the shore no longer matters.
const SHORE_MARGIN: f32 = 0.5;

/// A corner whose texture coordinates circle about their place.
#[derive(Debug, Clone, Copy)]
struct Corner {
    still: SeaCorner,
    /// In UV.
    radius: f32,
    /// In turns, and turns a second.
    phase: f32,
    rate: f32,
}

impl Corner {
    fn at(&self, time: f32) -> SeaCorner {
        let turns = self.phase + self.rate * time;
        let [u, v] = self.still.uv;
        SeaCorner {
            uv: [
                u + self.radius * quick_sine(turns + 0.25),
                v + self.radius * quick_sine(turns),
            ],
            ..self.still
        }
    }
}

#[derive(Debug)]
struct Tile {
    corners: Vec<Corner>,
    triangles: Vec<[usize; 3]>,
    /// With room for the waves.
    bounds: Bounds,
    /// By quality of scene.
    is_shown: [bool; 3],
}

/// The least and the most of a corner's circling.
#[derive(Debug, Clone, Copy)]
struct Shimmer {
    radius: [f32; 2],
    rate: [f32; 2],
}

#[derive(Debug)]
pub(super) struct SeaSurface {
    /// At time 0.
    sea: Sea,
    /// Of the two waves' phases, in rad/s.
    swell_rate: f32,
    ring_rate: f32,
    texture: Arc<Texture>,
    environment: Option<Arc<Texture>>,
    tiles: Vec<Tile>,
    /// Scratch space for one tile, and for all that are in view.
    corners: Vec<SeaCorner>,
    triangles: Vec<[SeaCorner; 3]>,
}

impl SeaSurface {
    /// The sea with this `number` in `map`; `None` if none of it is drawn.
    pub(super) fn load(
        scene: &Scene,
        meshes: &[PlacedMesh<'_>],
        map: &WaterMap<'_>,
        number: usize,
        body: &track::Sea,
        loader: &mut Loader<'_>,
    ) -> Option<Self> {
        let waves = body.waves();
        let (sea, shimmer) = read_settings(
            &SliderReader::open_optional(
                loader.install,
                &map.seas()[number].settings,
                loader.warnings,
            ),
            waves,
        );
        let shore_limit = sea.calm_radius.max(sea.rim_radius) + SHORE_MARGIN;
        let corner = |[x, y, z]: [f32; 3], uv| {
            let mut random = Random::at(Vec3::new(x, y, z));
            Corner {
                still: SeaCorner {
                    position: [x, y + waves.offset, z],
                    shore: body.shore_distance([x, z], shore_limit),
                    uv,
                },
                radius: random.between(shimmer.radius[0], shimmer.radius[1]),
                phase: random.between(0.0, 1.0),
                rate: random.between(shimmer.rate[0], shimmer.rate[1]),
            }
        };
        let wave_height =
            Vec3::y() * (waves.swell_amplitude + waves.ring_amplitude + waves.shore_lift.abs());

        let finest = finest_levels(meshes);
        let mut tiles = Vec::new();
        let mut first_face = None;
        for (index, mesh) in meshes
            .iter()
            .enumerate()
            .filter(|(_, mesh)| !mesh.node.has_flag(Mesh::COLLISION_ONLY))
        {
            let mut corners = Vec::new();
            let mut triangles = Vec::new();
            let mut shared = HashMap::new();
            for triangle in mesh
                .triangles()
                .filter(|triangle| map.kind(index, triangle.face) == Some(WaterKind::Sea(number)))
            {
                let Some(uvs) = triangle.uvs(Role::BASE) else {
                    continue;
                };
                first_face.get_or_insert((index, triangle.face));
                triangles.push([0, 1, 2].map(|at| {
                    *shared
                        .entry((triangle.indices()[at], uvs[at].map(f32::to_bits)))
                        .or_insert_with(|| {
                            corners.push(corner(triangle.positions[at], uvs[at]));
                            corners.len() - 1
                        })
                }));
            }
            let still = Bounds::of(corners.iter().map(|corner| corner.still.position.into()));
            if !still.is_empty() {
                let bounds = Bounds::new(still.min - wave_height, still.max + wave_height);
                tiles.push(Tile {
                    corners,
                    triangles,
                    bounds,
                    is_shown: FINEST_TILES.map(|most| is_shown(meshes, &finest, index, most)),
                });
            }
        }

        let (index, face) = first_face?;
        let is_shiny = ancestry(meshes, index)
            .any(|above| meshes[above].node.material_flags() & Mesh::ENVIRONMENT_MAP != 0);
        Some(Self {
            sea,
            swell_rate: waves.swell_wave_number * waves.swell_speed,
            ring_rate: waves.ring_rate,
            texture: loader
                .surface(scene, meshes[index].layer_texture(face, Role::BASE), None)
                .0
                .texture,
            environment: is_shiny.then(|| loader.picture(ENVIRONMENT)).flatten(),
            corners: Vec::with_capacity(
                tiles
                    .iter()
                    .map(|tile| tile.corners.len())
                    .max()
                    .unwrap_or(0),
            ),
            triangles: Vec::with_capacity(tiles.iter().map(|tile| tile.triangles.len()).sum()),
            tiles,
        })
    }

    pub(super) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.environment.iter().chain([&self.texture])
    }

    pub(super) fn draw(&mut self, view: &mut View, context: &ViewContext, focus: Vec3) {
        for tile in self.tiles.iter().filter(|tile| {
            tile.is_shown[context.quality.scene as usize] && context.frustum.sees_box(&tile.bounds)
        }) {
            self.corners.clear();
            self.corners
                .extend(tile.corners.iter().map(|corner| corner.at(context.time)));
            self.triangles.extend(
                tile.triangles
                    .iter()
                    .map(|triangle| triangle.map(|corner| self.corners[corner])),
            );
        }
        let environment = self
            .environment
            .as_ref()
            .filter(|_| context.quality.scene >= Level::Medium);
        let sea = Sea {
            swell_phase: (self.swell_rate * context.time) % TAU,
            ring_phase: (self.ring_rate * context.time) % TAU,
            clear_centre: focus.into(),
            reflection: environment.map_or(0.0, |_| self.sea.reflection),
            ..self.sea
        };
        view.draw_sea(sea, &self.texture, environment, self.triangles.drain(..));
    }
}

/// Whether the tile at `index` is drawn when no level above `most` may be.
fn is_shown(meshes: &[PlacedMesh<'_>], finest: &[bool], index: usize, most: u8) -> bool {
    let Some(level) = meshes[index].level_of_detail() else {
        return finest[index];
    };
    let copies = || {
        let siblings = meshes
            .iter()
            .enumerate()
            .filter(|(_, mesh)| mesh.parent == meshes[index].parent && !mesh.mesh.faces.is_empty());
        siblings.filter_map(|(sibling, mesh)| Some((finest[sibling], mesh.level_of_detail()?)))
    };
    let levels = || copies().map(|(_, level)| level);
    copies().any(|(is_finest, _)| is_finest)
        && levels()
            .filter(|&level| level <= most)
            .max()
            .or(levels().min())
            == Some(level)
}

fn read_settings(sliders: &SliderReader<'_>, waves: &track::Waves) -> (Sea, Shimmer) {
    let raw = |key: &str, absent: i32| {
        sliders
            .get(key)
            .map_or(absent, |slider| slider.raw.min(slider.max).max(0)) as f32
    };
    let sea = Sea {
        swell_amplitude: waves.swell_amplitude,
        swell_vector: waves
            .swell_direction
            .map(|part| part * waves.swell_wave_number),
        ring_amplitude: waves.ring_amplitude,
        ring_centre: waves.ring_centre,
        ring_length: waves.ring_length,
        shore_lift: waves.shore_lift,
        calm_radius: waves.calm_radius,
        rim_radius: raw("alphaRadius", 0) / 10.0,
        clear_range: ["distAlphaClampMin", "distAlphaClampMax"].map(|key| raw(key, 0)),
        greys: ["colorMin", "colorMax"].map(|key| raw(key, 255) / 255.0),
        reflection: (raw("alphaEnvMap", 0) * 255.0 / 100.0).floor() / 255.0,
        ..Sea::default()
    };
    let shimmer = Shimmer {
        radius: ["texRadMIn", "texRadMax"].map(|key| raw(key, 0) / 100.0),
        rate: ["texSpeedMin", "texSpeedMax"].map(|key| raw(key, 0) / 100.0),
    };
    (sea, shimmer)
}
