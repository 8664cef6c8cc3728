//! Water whose shape stands still while its texture moves: coast foam, streams, falls and pools.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use foldhash::HashMap;
use rccars_formats::scene::{self, Face, PlacedMesh, Role, Scene, Triangle, Typed, finest_levels};
use rccars_physics::track::{WaterKind, WaterMap, Waves};
use rccars_physics::{Bounds, Vec3};

use super::outline::Outline;
use crate::draw::{Blend, Layer, Level, Material, Pass, Shading, Vertex, View};
use crate::loader::Loader;
use crate::math::{Random, faded, mix, quick_sin_cos, ramp, smoothstep};
use crate::viewer::ViewContext;

/// Foam lies on the sand, so it is lifted this many metres.
const FOAM_LIFT: f32 = 0.01;
const STREAM_ALPHA: u8 = 120;
const WATERFALL_ALPHA: u8 = 140;
const POOL_ALPHA: u8 = 110;
/// The length of the table that a pool's noise comes from.
const NOISE_ENTRIES: usize = 256;
/// The most triangles in a [`Piece`].
const PIECE_TRIANGLES: usize = 64;

/// How the foam comes and goes with the sea.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tide {
    /// The height of the rising wave, from -1 to 1, at which the foam is faintest.
    covered_at: f32,
    faintest: f32,
    brightest: f32,
    /// In UV a second.
    scroll: f32,
}

impl Tide {
    pub(super) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let mut group = loader.effect("waterLOD_coast")?;
        Some(Self {
            covered_at: group.get_or("HeightOn", 100.0, 100) - 1.0,
            faintest: group.get("AlphaMin", 255.0),
            brightest: group.get_or("AlphaMax", 255.0, 255),
            scroll: group.get("ScrollVel", 100.0),
        })
    }

    /// The foam's opacity at a phase of the sea's rings, in turns.
    pub(super) fn opacity(&self, turns: f32) -> f32 {
        let [height, rise] = quick_sin_cos(turns);
        mix(
            self.brightest,
            self.faintest,
            ramp(-1.0, if rise < 0.0 { 1.0 } else { self.covered_at }, height),
        )
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Flow {
    /// In UV a second.
    scroll: f32,
    /// How far a pool's texture wobbles, in UV, and how often in a second it changes course.
    wobble: f32,
    wobble_rate: f32,
}

impl Flow {
    fn load(loader: &mut Loader<'_>) -> Option<Self> {
        let mut group = loader.effect("waterLOD_stream")?;
        Some(Self {
            scroll: group.get("ScrollVel", 100.0),
            wobble: group.get("PoolNoiseLen", 500.0),
            wobble_rate: group.get("PoolNoiseFreq", 100.0),
        })
    }
}

/// Consecutive triangles of one mesh in a [`Sheet`], which are culled together.
#[derive(Debug)]
struct Piece {
    /// Each vertex with the phase of its motion, in turns.
    vertices: Vec<(Vertex, f32)>,
    indices: Vec<u32>,
    bounds: Bounds,
}

impl Piece {
    /// Takes three corners for each triangle. Equal ones are stored once, because every frame
    /// copies them.
    fn new(corners: &[(Vertex, f32)]) -> Option<Self> {
        let bounds = Bounds::of(corners.iter().map(|(vertex, _)| vertex.position.into()));
        let mut vertices = Vec::new();
        let mut known = HashMap::<[u32; size_of::<Vertex>() / 4], u32>::default();
        let index_of = |corner: (Vertex, f32)| {
            *known.entry(bytemuck::cast(corner.0)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let indices = corners.iter().copied().map(index_of).collect();
        (!bounds.is_empty()).then_some(Self {
            vertices,
            indices,
            bounds,
        })
    }
}

/// All the water of one kind and texture.
#[derive(Debug)]
struct Sheet {
    kind: WaterKind,
    material: Arc<Material>,
    pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(super) struct Sheets {
    sheets: Vec<Sheet>,
    /// The foam's settings, with the rate of the sea's rings in turns a second.
    tide: Option<(Tide, f32)>,
    flow: Flow,
    /// The table of a pool's noise, from -1 to 1.
    noise: Vec<f32>,
}

impl Sheets {
    /// `waves` are those of the main sea.
    pub(super) fn load(
        scene: &Scene,
        meshes: &[PlacedMesh<'_>],
        map: &WaterMap<'_>,
        waves: Option<Waves>,
        loader: &mut Loader<'_>,
    ) -> Self {
        let sheets = gather(scene, meshes, map, waves.as_ref(), loader);
        let mut random = Random::new(1);
        let has_foam = sheets.iter().any(|sheet| sheet.kind == WaterKind::Foam);
        let has_flow = sheets.iter().any(|sheet| sheet.kind != WaterKind::Foam);
        Self {
            tide: waves
                .filter(|_| has_foam)
                .and_then(|waves| Some((Tide::load(loader)?, waves.ring_rate / TAU))),
            flow: has_flow
                .then(|| Flow::load(loader))
                .flatten()
                .unwrap_or_default(),
            noise: (0..NOISE_ENTRIES).map(|_| random.within(1.0)).collect(),
            sheets,
        }
    }

    pub(super) fn materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.sheets.iter().map(|sheet| &sheet.material)
    }

    pub(super) fn draw(&self, view: &mut View, context: &ViewContext) {
        for sheet in &self.sheets {
            let is_foam = sheet.kind == WaterKind::Foam;
            if is_foam && context.quality.scene < Level::Medium {
                continue;
            }
            let pass = if is_foam {
                Pass::Translucent
            } else {
                Pass::Water
            };
            let mut batch = view.batch(pass, &sheet.material);
            batch.draw().uv_offset = [0.0, (self.scroll_rate(sheet.kind) * context.time).fract()];
            // Foam lies flat on the ground, so all else that is see-through goes over it.
            batch.draw().distance = if is_foam { f32::MAX } else { 0.0 };
            for piece in &sheet.pieces {
                if context.frustum.sees_box(&piece.bounds) {
                    let vertices = piece.vertices.iter().map(|&(vertex, phase)| {
                        self.animated(sheet.kind, vertex, phase, context.time)
                    });
                    batch.indexed(vertices, piece.indices.iter().copied());
                }
            }
        }
    }

    /// How fast the texture of this kind of water moves along v, in UV a second.
    fn scroll_rate(&self, kind: WaterKind) -> f32 {
        match kind {
            WaterKind::Foam => self.tide.map_or(0.0, |(tide, _)| -tide.scroll),
            WaterKind::Pool => 0.0,
            _ => self.flow.scroll,
        }
    }

    /// A vertex as it is at `time`. Foam fades with the waves, and a pool's texture wobbles.
    fn animated(&self, kind: WaterKind, mut vertex: Vertex, phase: f32, time: f32) -> Vertex {
        if kind == WaterKind::Pool {
            vertex.uv[0] +=
                self.flow.wobble * smooth_noise(&self.noise, self.flow.wobble_rate * time, phase);
        } else if kind == WaterKind::Foam
            && let Some((tide, rate)) = &self.tide
        {
            vertex.colour = faded(tide.opacity(phase + rate * time));
        }
        vertex
    }
}

/// Sorts a track's water, but for its seas, into a sheet for each kind and texture.
fn gather(
    scene: &Scene,
    meshes: &[PlacedMesh<'_>],
    map: &WaterMap<'_>,
    waves: Option<&Waves>,
    loader: &mut Loader<'_>,
) -> Vec<Sheet> {
    let finest = finest_levels(meshes);
    let drawn = meshes
        .iter()
        .enumerate()
        .filter(|&(index, mesh)| finest[index] && !mesh.node.has_flag(scene::Mesh::COLLISION_ONLY));
    let mut water = Vec::new();
    for (index, mesh) in drawn {
        for triangle in mesh.triangles() {
            if let Some(kind) = map.kind(index, triangle.face)
                && !matches!(kind, WaterKind::Sea(_))
            {
                water.push((index, kind, triangle));
            }
        }
    }
    let inland = water.iter().filter(|(_, kind, _)| *kind != WaterKind::Foam);
    let outline = Outline::of(inland.map(|(.., triangle)| triangle.positions.map(Vec3::from)));

    let mut sheets = Vec::new();
    let mut keys = Vec::new();
    for triangles in water.chunk_by(|a, b| a.0 == b.0) {
        let mesh = &meshes[triangles[0].0];
        let mut by_sheet = BTreeMap::<usize, Vec<_>>::new();
        for &(_, kind, ref triangle) in triangles {
            let Some(uvs) = triangle
                .uvs(Role::BASE)
                .filter(|_| mesh.is_textured(triangle.face))
            else {
                continue;
            };
            let node_of = |role| {
                mesh.layer_texture(triangle.face, role)
                    .map(|texture| std::ptr::from_ref(texture.node))
            };
            let key = (kind, node_of(Role::BASE), node_of(Role::MASK));
            if !keys.contains(&key) {
                keys.push(key);
                sheets.push(Sheet {
                    kind,
                    material: material(scene, mesh, triangle.face, kind, loader),
                    pieces: Vec::new(),
                });
            }
            let sheet = keys
                .iter()
                .position(|known| *known == key)
                .expect("it has been added");
            by_sheet
                .entry(sheet)
                .or_default()
                .extend(corners(kind, triangle, uvs, &outline, waves));
        }
        for (sheet, corners) in by_sheet {
            let pieces = corners.chunks(3 * PIECE_TRIANGLES).filter_map(Piece::new);
            sheets[sheet].pieces.extend(pieces);
        }
    }
    sheets
}

/// The vertices that draw a triangle, three at a time, each with the phase of its motion. Inland water
/// is cut up so that it can fade towards its `outline`.
fn corners(
    kind: WaterKind,
    triangle: &Triangle<'_>,
    uvs: [[f32; 2]; 3],
    outline: &Outline,
    waves: Option<&Waves>,
) -> Vec<(Vertex, f32)> {
    let positions = triangle.positions.map(Vec3::from);
    if kind == WaterKind::Foam {
        let mask_uvs = triangle.uvs(Role::MASK).unwrap_or(uvs);
        return (0..3)
            .map(|at| corner(kind, positions[at], uvs[at], mask_uvs[at], waves))
            .collect();
    }
    let mut corners = Vec::new();
    for part in outline.fade(positions) {
        let blend = |values: [f32; 3]| part.weights.dot(&Vec3::from(values));
        let position = Vec3::from_fn(|axis, _| blend(positions.map(|position| position[axis])));
        let uv = [0, 1].map(|axis| blend(uvs.map(|uv| uv[axis])));
        let (mut vertex, phase) = corner(kind, position, uv, uv, None);
        vertex.colour[3] = (f32::from(vertex.colour[3]) * part.opacity).round() as u8;
        corners.push((vertex, phase));
    }
    corners
}

/// Smooth noise from -1 to 1 that changes once for each unit of `time`, starting `phase` of the way
/// through its table.
fn smooth_noise(noise: &[f32], time: f32, phase: f32) -> f32 {
    let place = (time + phase * NOISE_ENTRIES as f32).rem_euclid(NOISE_ENTRIES as f32);
    let share = place.fract();
    let [from, to] = [0, 1].map(|step| noise[(place as usize + step) % NOISE_ENTRIES]);
    mix(from, to, smoothstep(share))
}

fn corner(
    kind: WaterKind,
    position: Vec3,
    uv: [f32; 2],
    mask_uv: [f32; 2],
    waves: Option<&Waves>,
) -> (Vertex, f32) {
    let see_through = |alpha| Vertex::new(position, uv).tinted([255, 255, 255, alpha]);
    match kind {
        WaterKind::Foam => {
            let phase = waves.map_or(0.0, |waves| {
                (waves.ring_phase([position.x, position.z], 0.0) / TAU).fract()
            });
            (
                Vertex {
                    mask_uv,
                    ..Vertex::new(position + Vec3::y() * FOAM_LIFT, uv)
                },
                phase,
            )
        }
        WaterKind::Stream => (see_through(STREAM_ALPHA), 0.0),
        WaterKind::Waterfall => (see_through(WATERFALL_ALPHA), 0.0),
        _ => (
            see_through(POOL_ALPHA),
            Random::at(position).between(0.0, 1.0),
        ),
    }
}

fn material(
    scene: &Scene,
    mesh: &PlacedMesh<'_>,
    face: &Face,
    kind: WaterKind,
    loader: &mut Loader<'_>,
) -> Arc<Material> {
    let (base, _) = loader.surface(scene, mesh.layer_texture(face, Role::BASE), None);
    let mut mask = |texture: Typed<'_, scene::Texture>| {
        Some(
            loader
                .textures
                .declared(scene, texture, loader.warnings)?
                .layer,
        )
    };
    let mask = mesh
        .layer_texture(face, Role::MASK)
        .filter(|_| kind == WaterKind::Foam)
        .and_then(&mut mask);
    // Foam without a mask has only its own alpha to give it a shape.
    let keeps_alpha = kind == WaterKind::Foam && mask.is_none();
    let mut material =
        Material::blended(if keeps_alpha { base } else { opaque(base) }, Blend::Alpha);
    material.shading = mask.map_or(Shading::Plain, Shading::Masked);
    // The rims of the original's pools lie in the ground. A track from a glTF file has tagged its own.
    material.decal = !mesh.name().contains("NOBIAS");
    material.shared()
}

/// The same picture without its alpha, which water ignores.
fn opaque(layer: Layer) -> Layer {
    Layer {
        texture: layer.texture.without_alpha(),
        ..layer
    }
}
