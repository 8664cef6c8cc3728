//! The tiles of one sea. The renderer raises the waves on them.

use std::f32::consts::TAU;
use std::sync::Arc;

use foldhash::HashMap;
use rccars_formats::scene::{Mesh, PlacedMesh, Role, Scene, finest_levels};
use rccars_formats::slider::SliderReader;
use rccars_physics::Vec3;
use rccars_physics::track::{self, WaterKind, WaterMap};

use crate::draw::{Level, Sea, SeaCorner, SeaMesh, Shimmer, Texture, View};
use crate::loader::Loader;
use crate::math::Random;
use crate::model::{ENVIRONMENT, ancestry};
use crate::viewer::ViewContext;

/// The finest tiles that each quality of scene may show, from low to high.
const FINEST_TILES: [u8; 3] = [1, 3, u8::MAX];
/// Beyond the rim and the calm by this many metres, the distance to the shore no longer matters.
const SHORE_MARGIN: f32 = 0.5;

/// The ranges from which each corner draws the radius and the rate of its circle.
#[derive(Debug, Clone, Copy)]
struct ShimmerRanges {
    radius: [f32; 2],
    rate: [f32; 2],
}

#[derive(Debug)]
pub(super) struct SeaSurface {
    /// The sea's settings, with the waves as they are at time 0.
    sea: Sea,
    /// How fast the phases of the two waves advance, in rad/s.
    swell_rate: f32,
    ring_rate: f32,
    texture: Arc<Texture>,
    environment: Option<Arc<Texture>>,
    /// One for each quality of scene.
    meshes: [Arc<SeaMesh>; 3],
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
        let new_corner = |[x, y, z]: [f32; 3], uv| {
            let mut random = Random::at(Vec3::new(x, y, z));
            let shore = body.shore_distance([x, z], shore_limit);
            let mut corner = SeaCorner::new([x, y + waves.offset, z], shore, uv);
            corner.shimmer = Shimmer {
                radius: random.between(shimmer.radius[0], shimmer.radius[1]),
                phase: random.between(0.0, 1.0),
                rate: random.between(shimmer.rate[0], shimmer.rate[1]),
            };
            corner
        };
        // Finding the shore is slow, and about six triangles meet at a corner.
        let mut known = HashMap::default();
        let mut corner = |position: [f32; 3], uv: [f32; 2]| {
            let key = (position.map(f32::to_bits), uv.map(f32::to_bits));
            *known.entry(key).or_insert_with(|| new_corner(position, uv))
        };

        let finest = finest_levels(meshes);
        let mut sea_meshes: [SeaMesh; 3] = Default::default();
        let mut first_face = None;
        for (index, mesh) in meshes.iter().enumerate() {
            if mesh.node.has_flag(Mesh::COLLISION_ONLY) {
                continue;
            }
            let mut triangles = Vec::new();
            for triangle in mesh.triangles() {
                if map.kind(index, triangle.face) == Some(WaterKind::Sea(number))
                    && let Some(uvs) = triangle.uvs(Role::BASE)
                {
                    first_face.get_or_insert((index, triangle.face));
                    triangles.push([0, 1, 2].map(|at| corner(triangle.positions[at], uvs[at])));
                }
            }
            for (sea_mesh, most) in sea_meshes.iter_mut().zip(FINEST_TILES) {
                if !triangles.is_empty() && is_shown(meshes, &finest, index, most) {
                    sea_mesh.add_tile(&mut triangles);
                }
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
            meshes: sea_meshes.map(Arc::new),
        })
    }

    pub(super) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.environment.iter().chain([&self.texture])
    }

    /// The rim is see-through around `focus`.
    pub(super) fn draw(&self, view: &mut View, context: &ViewContext, focus: Vec3) {
        let environment = self
            .environment
            .as_ref()
            .filter(|_| context.quality.scene >= Level::Medium);
        let sea = Sea {
            swell_phase: (self.swell_rate * context.time) % TAU,
            ring_phase: (self.ring_rate * context.time) % TAU,
            clear_centre: focus.into(),
            reflection: environment.map_or(0.0, |_| self.sea.reflection),
            time: context.time,
            ..self.sea
        };
        let mesh = &self.meshes[context.quality.scene as usize];
        if mesh
            .blocks_in(&context.frustum, sea.wave_height())
            .next()
            .is_some()
        {
            view.draw_sea(sea, mesh, &self.texture, environment);
        }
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

fn read_settings(sliders: &SliderReader<'_>, waves: &track::Waves) -> (Sea, ShimmerRanges) {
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
    let shimmer = ShimmerRanges {
        radius: ["texRadMIn", "texRadMax"].map(|key| raw(key, 0) / 100.0),
        rate: ["texSpeedMin", "texSpeedMax"].map(|key| raw(key, 0) / 100.0),
    };
    (sea, shimmer)
}
