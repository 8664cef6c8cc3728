//! Water whose shape stands still while its texture moves: coast foam, streams, falls and pools.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use rccars_formats::scene::{self, Face, PlacedMesh, Role, Scene, Typed, finest_levels};
use rccars_physics::track::{WaterKind, WaterMap, Waves};
use rccars_physics::{Bounds, Vec3};

use super::outline::Outline;
use crate::draw::{Blend, Layer, Level, Material, Pass, Shading, Vertex, View};
use crate::loader::Loader;
use crate::math::{Random, faded, mix, quick_sine, ramp};
use crate::viewer::ViewContext;

/// Foam lies on the sand, so it is lifted this many metres.
const FOAM_LIFT: f32 = 0.01;
const STREAM_ALPHA: u8 = 120;
const WATERFALL_ALPHA: u8 = 140;
const POOL_ALPHA: u8 = 110;
/// The length of the table that a pool's noise comes from.
const NOISE_ENTRIES: usize = 256;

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
        let is_falling = quick_sine(turns + 0.25) < 0.0;
        mix(
            self.brightest,
            self.faintest,
            ramp(
                -1.0,
                if is_falling { 1.0 } else { self.covered_at },
                quick_sine(turns),
            ),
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

/// The triangles that one mesh gives to a [`Sheet`].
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
    fn new(corners: Vec<(Vertex, f32)>, bounds: Bounds) -> Self {
        let mut vertices = Vec::new();
        let mut known = HashMap::<[u32; size_of::<Vertex>() / 4], u32>::new();
        let index_of = |corner: (Vertex, f32)| {
            *known.entry(bytemuck::cast(corner.0)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let indices = corners.into_iter().map(index_of).collect();
        Self {
            vertices,
            indices,
            bounds,
        }
    }
}

/// All the water of one kind and look.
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
        let finest = finest_levels(meshes);
        let mut sheets = Vec::<Sheet>::new();
        let mut looks = Vec::new();
        let drawn = meshes.iter().enumerate().filter(|&(index, mesh)| {
            finest[index] && !mesh.node.has_flag(scene::Mesh::COLLISION_ONLY)
        });
        let outline = Outline::of(drawn.clone().flat_map(|(index, mesh)| {
            let inland = mesh.triangles().filter(move |triangle| {
                map.kind(index, triangle.face)
                    .is_some_and(|kind| !matches!(kind, WaterKind::Sea(_) | WaterKind::Foam))
            });
            inland.map(|triangle| triangle.positions.map(Vec3::from))
        }));
        for (index, mesh) in drawn {
            let mut by_sheet: Vec<Vec<(Vertex, f32)>> = Vec::new();
            for triangle in mesh.triangles() {
                let kind = map.kind(index, triangle.face).filter(|kind| {
                    !matches!(kind, WaterKind::Sea(_)) && mesh.is_textured(triangle.face)
                });
                let Some((kind, uvs)) =
                    kind.and_then(|kind| Some((kind, triangle.uvs(Role::BASE)?)))
                else {
                    continue;
                };
                let look = (
                    kind,
                    [Role::BASE, Role::MASK].map(|role| {
                        mesh.layer_texture(triangle.face, role)
                            .map(|texture| std::ptr::from_ref(texture.node))
                    }),
                );
                let sheet = looks
                    .iter()
                    .position(|known| *known == look)
                    .unwrap_or_else(|| {
                        looks.push(look);
                        sheets.push(Sheet {
                            kind,
                            material: material(scene, mesh, triangle.face, kind, loader),
                            pieces: Vec::new(),
                        });
                        sheets.len() - 1
                    });
                let mask_uvs = triangle.uvs(Role::MASK).unwrap_or(uvs);
                by_sheet.resize_with(sheets.len(), Vec::new);
                let positions = triangle.positions.map(Vec3::from);
                let corners = [0, 1, 2]
                    .map(|at| corner(kind, positions[at], uvs[at], mask_uvs[at], waves.as_ref()));
                if kind == WaterKind::Foam {
                    by_sheet[sheet].extend(corners);
                    continue;
                }
                by_sheet[sheet].extend(outline.fade(positions).into_iter().map(|part| {
                    let blend = |values: [f32; 3]| part.weights.dot(&Vec3::from(values));
                    let position =
                        Vec3::from_fn(|axis, _| blend(positions.map(|position| position[axis])));
                    let uv = [0, 1].map(|axis| blend(uvs.map(|uv| uv[axis])));
                    let (mut vertex, phase) = corner(kind, position, uv, uv, None);
                    vertex.colour[3] = (f32::from(vertex.colour[3]) * part.opacity).round() as u8;
                    (vertex, phase)
                }));
            }
            for (sheet, vertices) in sheets.iter_mut().zip(by_sheet) {
                let bounds = Bounds::of(vertices.iter().map(|(vertex, _)| vertex.position.into()));
                if !bounds.is_empty() {
                    sheet.pieces.push(Piece::new(vertices, bounds));
                }
            }
        }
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
        let time = context.time;
        for sheet in &self.sheets {
            let is_foam = sheet.kind == WaterKind::Foam;
            if is_foam && context.quality.scene < Level::Medium {
                continue;
            }
            let mut batch = view.batch(
                if is_foam {
                    Pass::Translucent
                } else {
                    Pass::Water
                },
                &sheet.material,
            );
            let scroll = match sheet.kind {
                WaterKind::Foam => self.tide.map_or(0.0, |(tide, _)| -tide.scroll),
                WaterKind::Pool => 0.0,
                _ => self.flow.scroll,
            };
            batch.draw().uv_offset = [0.0, (scroll * time).fract()];
            // Foam lies flat on the ground, so all else that is see-through goes over it.
            batch.draw().distance = if is_foam { f32::MAX } else { 0.0 };
            for piece in sheet
                .pieces
                .iter()
                .filter(|piece| context.frustum.sees_box(&piece.bounds))
            {
                let vertices =
                    piece
                        .vertices
                        .iter()
                        .map(|&(vertex, phase)| match (sheet.kind, &self.tide) {
                            (WaterKind::Foam, Some((tide, rate))) => {
                                vertex.tinted(faded(tide.opacity(phase + rate * time)))
                            }
                            (WaterKind::Pool, _) => {
                                let [u, v] = vertex.uv;
                                Vertex {
                                    uv: [
                                        u + self.flow.wobble
                                            * smooth_noise(
                                                &self.noise,
                                                self.flow.wobble_rate * time,
                                                phase,
                                            ),
                                        v,
                                    ],
                                    ..vertex
                                }
                            }
                            _ => vertex,
                        });
                batch.indexed(vertices, piece.indices.iter().copied());
            }
        }
    }
}

/// Smooth noise from -1 to 1 that changes once for each unit of `time`, starting `phase` of the way
/// through its table.
fn smooth_noise(noise: &[f32], time: f32, phase: f32) -> f32 {
    let place = (time + phase * NOISE_ENTRIES as f32).rem_euclid(NOISE_ENTRIES as f32);
    let share = place.fract();
    let [from, to] = [0, 1].map(|step| noise[(place as usize + step) % NOISE_ENTRIES]);
    mix(from, to, share * share * (3.0 - 2.0 * share))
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
