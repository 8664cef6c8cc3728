//! The meshes of the benchmark track. As on the retail ones, they mix coarse and fine ground, long
//! thin walls, small dense things, decals, and a sea in four levels of detail.

use rccars_formats::scene::{self, Node, Role, Transform};

use super::SIZE;
use crate::kit::math::smoothstep;
use crate::kit::noise::{fractal, smooth, white};
use crate::kit::shapes::{beam, lathe, quad, sheet, surface};
use crate::kit::{Mesh, Vec3, Welder, vec3};
use crate::track::{Path, Station};

/// The ids of the track's textures. Those of the ground and the things come first.
pub(super) const PLAIN_TEXTURES: u32 = 71;
pub(super) const SEA: u32 = PLAIN_TEXTURES;
pub(super) const FOAM: u32 = SEA + 1;
pub(super) const FOAM_MASK: u32 = SEA + 2;
pub(super) const TREAD: u32 = SEA + 3;
pub(super) const SKY: u32 = SEA + 4;
pub(super) const LIGHTMAPS: [u32; 2] = [SEA + 5, SEA + 6];

/// The ground's tiles along X and Z, of about 10 m each.
const TILES: [usize; 2] = [12, 15];
/// The sea's tiles. They cover the western half of the island and reach out beyond it.
const SEA_TILES: [usize; 2] = [3, 6];
const SEA_TILE_SIZE: f32 = 30.0;
/// The X of the shore, in metres.
const SHORE: f32 = -44.0;

const ROCKS: usize = 187;
const BOTTLES: usize = 20;
const FENCES: usize = 16;
const TREADS: usize = 151;

/// The height of the ground, in metres: hills with bumps, which fall away under the sea in the west.
pub(super) fn height([x, z]: [f32; 2]) -> f32 {
    let hills = 1.2 + 1.1 * fractal(x / 19.0, z / 19.0, 3, 1) + 0.03 * smooth(x, z, 2);
    let land = smoothstep(SHORE - 9.0, SHORE + 9.0, x);
    land * hills - (1.0 - land) * 1.4
}

fn on_ground(x: f32, z: f32) -> Vec3 {
    vec3(x, height([x, z]), z)
}

/// The ground `left` metres from the middle of the route.
fn beside(station: &Station, left: f32) -> Vec3 {
    let point = station.aside(left);
    on_ground(point.x, point.z)
}

/// The textures of a mesh's faces.
#[derive(Clone, Copy)]
enum Layers {
    /// An invisible wall.
    None,
    Unlit(u32),
    Lit(u32),
    /// Two lit textures and the mask between them.
    Blended(u32),
    Foam,
}

fn mesh_node(name: String, mesh: &Mesh, layers: Layers) -> Node {
    let mut welder = Welder::default();
    for triangle in &mesh.triangles {
        let corners = triangle.positions();
        let tiled = corners.map(|p| [p.x / 2.0, p.z / 2.0]);
        let whole = corners.map(|p| [0.5 + p.x / SIZE[0], 0.5 + p.z / SIZE[1]]);
        let base = |texture| (Role::BASE, texture, tiled);
        let light = |texture: u32| (Role::LIGHTMAP, LIGHTMAPS[texture as usize % 2], whole);
        let layers: &[_] = match layers {
            Layers::None => &[],
            Layers::Unlit(texture) => &[base(texture)],
            Layers::Lit(texture) => &[base(texture), light(texture)],
            Layers::Blended(texture) => &[
                base(texture),
                (Role::SECOND_BASE, (texture + 1) % PLAIN_TEXTURES, tiled),
                (Role::MASK, FOAM_MASK, whole),
                light(texture),
            ],
            Layers::Foam => &[base(FOAM), (Role::MASK, FOAM_MASK, whole)],
        };
        welder.add(corners, layers);
    }
    Node::mesh(name, welder.mesh)
}

/// Everything that collides, around the route `lap`.
pub(super) fn meshes(lap: &Path) -> Vec<Node> {
    let mut nodes = ground(lap);
    nodes.extend(along(lap, ROCKS, rock));
    nodes.extend(along(lap, BOTTLES, bottle));
    nodes.extend(along(lap, FENCES, |number, station| {
        fence(number, lap, station)
    }));
    nodes.extend(along(lap, TREADS, |number, station| {
        tread(number, lap, station)
    }));
    nodes.extend([1.0, -1.0].map(|side| invisible_wall(lap, side)));
    nodes.extend([foam(), sea()]);
    nodes
}

/// What `make` gives for `count` evenly spaced stations of the route.
fn along(lap: &Path, count: usize, make: impl Fn(usize, &Station) -> Node) -> Vec<Node> {
    let spacing = lap.length() / count as f32;
    (0..count)
        .map(|number| make(number, &lap.at(spacing * (number as f32 + 0.5))))
        .collect()
}

/// 1 for the left of the route and -1 for the right, in turn.
fn side(number: usize) -> f32 {
    [1.0, -1.0][number % 2]
}

fn ground(lap: &Path) -> Vec<Node> {
    let [columns, rows] = TILES;
    let tile = |index: usize| {
        let column = index % columns;
        let row = index / columns;
        let point = |s: f32, t: f32| {
            on_ground(
                ((column as f32 + s) / columns as f32 - 0.5) * SIZE[0],
                ((row as f32 + 1.0 - t) / rows as f32 - 0.5) * SIZE[1],
            )
        };
        let (_, distance) = lap.nearest(point(0.5, 0.5).xz().into());
        let quads = if distance < 12.0 { 11 } else { 5 };
        let texture = (column / 2 + row / 2 * 6) as u32 % PLAIN_TEXTURES;
        let layers = if index.is_multiple_of(6) {
            Layers::Blended(texture)
        } else {
            Layers::Lit(texture)
        };
        let name = format!("ground_{column}_{row}");
        mesh_node(name, &surface(quads, quads, point), layers)
    };
    (0..columns * rows).map(tile).collect()
}

/// A rock on the verge, which its node turns and stretches.
fn rock(number: usize, station: &Station) -> Node {
    let chance = |kind| white(number as i32, kind, 3);
    let profile = [(0.9, -0.4), (1.0, 0.1), (0.8, 0.6), (0.4, 0.9), (0.0, 1.0)];
    let place = beside(
        station,
        side(number) * (station.half_width + 1.0 + 2.5 * chance(0)),
    );
    let transform = Transform::at(place.into())
        .facing(360.0 * chance(1))
        .scaled([0.4 + chance(2), 0.3 + 1.5 * chance(3), 0.4 + chance(4)]);
    let layers = Layers::Unlit(48 + number as u32 % 16);
    mesh_node(format!("rock_{number}"), &lathe(&profile, 7), layers).at(transform)
}

/// A thing of 400 faces at the edge of the route. It fits into one cell of the grid.
fn bottle(number: usize, station: &Station) -> Node {
    let ring = |ring: u8| {
        let height = 0.035 * f32::from(ring);
        (0.12 - 0.08 * smoothstep(0.15, 0.28, height), height)
    };
    let profile: Vec<_> = (0..=10).map(ring).collect();
    let place = beside(station, side(number) * (station.half_width + 0.2));
    let layers = Layers::Unlit(64 + number as u32 % 6);
    mesh_node(format!("bottle_{number}"), &lathe(&profile, 20), layers)
        .at(Transform::at(place.into()))
}

/// Posts and long thin rails beside the route.
fn fence(number: usize, lap: &Path, start: &Station) -> Node {
    let foot = |post: u8| {
        let station = lap.at(start.along + 3.0 * f32::from(post));
        beside(&station, side(number) * (station.half_width + 0.8))
    };
    let mut mesh = Mesh::new();
    for post in 0..4 {
        let lift = |height| Vec3::y() * height;
        mesh.append(beam(
            foot(post),
            foot(post) + vec3(0.05, 1.0, 0.0),
            0.1,
            0.1,
        ));
        for height in [0.15, 0.8] {
            let from = foot(post) + lift(height);
            mesh.append(beam(from, foot(post + 1) + lift(height), 0.04, 0.1));
        }
    }
    mesh_node(format!("fence_{number}"), &mesh, Layers::Unlit(70))
}

/// A strip of tyre marks on the route, which the grid lists although it only colours the ground.
fn tread(number: usize, lap: &Path, start: &Station) -> Node {
    let row = |step: u8| {
        let station = lap.at(start.along + 0.6 * f32::from(step));
        [0.3, -0.3]
            .map(|left| beside(&station, side(number) + left) + Vec3::y() * 0.01)
            .to_vec()
    };
    let rows: Vec<_> = (0..4).map(row).collect();
    mesh_node(
        format!("tread_{number}"),
        &sheet(&rows),
        Layers::Unlit(TREAD),
    )
    .with_flags(scene::Mesh::MULTIPLY)
}

/// Tall faces without a texture, which keep cars near the route.
fn invisible_wall(lap: &Path, side: f32) -> Node {
    let stations = lap.stations(6.0);
    let mut mesh = Mesh::new();
    for pair in stations.windows(2) {
        let [from, to] =
            [0, 1].map(|end| beside(&pair[end], side * (pair[end].half_width + 4.5)) - Vec3::y());
        let up = Vec3::y() * 6.0;
        mesh.append(quad([from, to, to + up, from + up]));
    }
    mesh_node(format!("wall_{side}"), &mesh, Layers::None)
}

fn foam() -> Node {
    let point =
        |s: f32, t: f32| on_ground(SHORE - 2.5 + 2.0 * s, (0.5 - t) * SIZE[1]) + Vec3::y() * 0.01;
    mesh_node("coast1".to_owned(), &surface(2, 150, point), Layers::Foam)
}

/// Each tile has a copy for every level of detail, but the far ones only for the two coarsest.
fn sea() -> Node {
    let [columns, rows] = SEA_TILES;
    let tile = |index: usize| {
        let x = SHORE + 2.0 - SEA_TILE_SIZE * (1 + index % columns) as f32;
        let z = SEA_TILE_SIZE * ((index / columns) as f32 - rows as f32 / 2.0);
        let point =
            |s: f32, t: f32| vec3(x + SEA_TILE_SIZE * s, 0.0, z + SEA_TILE_SIZE * (1.0 - t));
        let is_near = index.is_multiple_of(columns);
        let quads: &[usize] = if is_near { &[2, 5, 10, 22] } else { &[2, 5] };
        let copies = (1..).zip(quads).map(|(level, &quads)| {
            let mesh = surface(quads, quads, point);
            mesh_node(format!("sea_{index}_LOD{level}"), &mesh, Layers::Unlit(SEA))
                .with_flags(scene::Mesh::SEA)
        });
        Node::group(format!("sea_{index}")).with_children(copies)
    };
    Node::group("more1")
        .with_material_flags(scene::Mesh::ENVIRONMENT_MAP)
        .with_children((0..columns * rows).map(tile))
}

pub(super) fn sky() -> Node {
    let profile = [(400.0, -20.0), (360.0, 120.0), (200.0, 250.0), (0.0, 300.0)];
    let dome = lathe(&profile, 24).flipped();
    mesh_node("dome".to_owned(), &dome, Layers::Unlit(SKY))
}
