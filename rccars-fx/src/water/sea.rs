//! The tiles of one sea. The renderer raises the waves on them.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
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
/// The most triangles in a [`Block`].
const BLOCK_TRIANGLES: usize = 64;

/// A corner whose texture coordinates circle about their place.
#[derive(Debug, Clone, Copy)]
struct Corner {
    still: SeaCorner,
    /// The circle's radius, in UV.
    radius: f32,
    /// The circling's phase in turns, and its rate in turns a second.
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

/// A flat triangle as the scene has it: each corner's position and texture coordinates.
type SourceTriangle = [([f32; 3], [f32; 2]); 3];

/// A few neighbouring triangles of one tile, which are culled together.
#[derive(Debug)]
struct Block {
    /// With room for the waves.
    bounds: Bounds,
    /// Whether it is drawn at each quality of scene.
    is_shown: [bool; 3],
    /// Into [`Blocks::corners`].
    corners: Range<usize>,
    /// Into [`Blocks::triangles`].
    triangles: Range<usize>,
}

/// All the blocks of a sea. They share two lists, so that a frame reads memory in order.
#[derive(Debug, Default)]
struct Blocks {
    list: Vec<Block>,
    corners: Vec<Corner>,
    /// Each index counts from the first corner of its block.
    triangles: Vec<[u16; 3]>,
}

impl Blocks {
    /// Adds a tile, halving it along its longer side until each half is small enough for a block.
    /// `wave_height` is in metres.
    fn add_tile(
        &mut self,
        triangles: &mut [SourceTriangle],
        is_shown: [bool; 3],
        wave_height: f32,
        corner: &impl Fn([f32; 3], [f32; 2]) -> Corner,
    ) {
        if triangles.len() > BLOCK_TRIANGLES {
            let centre = |[a, b, c]: &SourceTriangle| {
                (Vec3::from(a.0) + Vec3::from(b.0) + Vec3::from(c.0)) / 3.0
            };
            let axis = Bounds::of(triangles.iter().map(centre)).size().imax();
            triangles.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
            let (low, high) = triangles.split_at_mut(triangles.len() / 2);
            self.add_tile(low, is_shown, wave_height, corner);
            self.add_tile(high, is_shown, wave_height, corner);
            return;
        }

        let first_corner = self.corners.len();
        let first_triangle = self.triangles.len();
        let mut indices = HashMap::default();
        for triangle in triangles {
            self.triangles.push(triangle.map(|(position, uv)| {
                let key = (position.map(f32::to_bits), uv.map(f32::to_bits));
                *indices.entry(key).or_insert_with(|| {
                    self.corners.push(corner(position, uv));
                    (self.corners.len() - 1 - first_corner) as u16
                })
            }));
        }
        let corners = &self.corners[first_corner..];
        let still = Bounds::of(corners.iter().map(|corner| corner.still.position.into()));
        if !still.is_empty() {
            let margin = Vec3::y() * wave_height;
            self.list.push(Block {
                bounds: Bounds::new(still.min - margin, still.max + margin),
                is_shown,
                corners: first_corner..self.corners.len(),
                triangles: first_triangle..self.triangles.len(),
            });
        }
    }
}

/// The ranges from which each corner draws the radius and the rate of its circle.
#[derive(Debug, Clone, Copy)]
struct Shimmer {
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
    blocks: Blocks,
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
        let wave_height = waves.swell_amplitude + waves.ring_amplitude + waves.shore_lift.abs();

        let finest = finest_levels(meshes);
        let mut blocks = Blocks::default();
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
                    triangles.push([0, 1, 2].map(|at| (triangle.positions[at], uvs[at])));
                }
            }
            if !triangles.is_empty() {
                let is_shown = FINEST_TILES.map(|most| is_shown(meshes, &finest, index, most));
                blocks.add_tile(&mut triangles, is_shown, wave_height, &corner);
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
            blocks,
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
            ..self.sea
        };
        let Blocks {
            list,
            corners,
            triangles,
        } = &self.blocks;
        let quality = context.quality.scene as usize;
        let visible = list
            .iter()
            .filter(|block| block.is_shown[quality] && context.frustum.sees_box(&block.bounds));
        let moved = visible.map(|block| {
            let corners = corners[block.corners.clone()].iter();
            (
                corners.map(|corner| corner.at(context.time)),
                &triangles[block.triangles.clone()],
            )
        });
        view.draw_sea(sea, &self.texture, environment, moved);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_tile_is_split_into_compact_blocks_that_keep_every_triangle() {
        let mut strip: Vec<SourceTriangle> = (0..256_u16)
            .map(|index| f32::from(index * 77 % 256))
            .map(|x| [[x, 0.0], [x + 1.0, 0.0], [x, 1.0]].map(|[x, z]| ([x, 0.0, z], [x, z])))
            .collect();
        let corner = |position, uv| Corner {
            still: SeaCorner::new(position, 0.0, uv),
            radius: 0.0,
            phase: 0.0,
            rate: 0.0,
        };
        let mut blocks = Blocks::default();
        blocks.add_tile(&mut strip, [true; 3], 0.5, &corner);

        assert_eq!(blocks.list.len(), 4);
        for (block, start) in blocks.list.iter().zip([0.0, 64.0, 128.0, 192.0]) {
            assert_eq!(block.bounds.min, Vec3::new(start, -0.5, 0.0));
            assert_eq!(block.bounds.max, Vec3::new(start + 64.0, 0.5, 1.0));
            let corners = &blocks.corners[block.corners.clone()];
            assert_eq!(corners.len(), 65 + 64, "neighbours share a corner");
            assert_eq!(block.triangles.len(), 64);
            for (triangle, x) in blocks.triangles[block.triangles.clone()].iter().zip(0_u8..) {
                let x = start + f32::from(x);
                assert_eq!(
                    triangle.map(|index| corners[usize::from(index)].still.uv),
                    [[x, 0.0], [x + 1.0, 0.0], [x, 1.0]]
                );
            }
        }
    }
}
