//! A plain track and a heap of textures with the retail game's counts, for benchmarks.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::csi::{Csi, Image, Mips, PixelFormat};
use rccars_formats::scene::{Bounds, GridShape, Node, Role, Scene, Surface, Texture};
use rccars_formats::{AssetPath, Install, Result, Source};

use crate::Registry;
use crate::generate::texture_path;
use crate::kit::math::{cos, sin};
use crate::kit::noise::{fractal, white};
use crate::kit::shapes::{lathe, surface};
use crate::kit::{Color, Mesh, Picture, Welder, vec3};
use crate::track::{Path, node, route_nodes};

/// At scale 1: metres, meshes and collision cells along X and Z.
const SIZE: [f32; 2] = [78.0, 160.0];
const TILES: [usize; 2] = [14, 35];
const CELLS: [u32; 3] = [156, 12, 320];
/// The collision grid's floor and ceiling.
const HEIGHTS: [f32; 2] = [-3.0, 8.0];
/// Quads along a tile's side. With its rock, a tile has 106 triangles.
const QUADS: usize = 7;
const TRACK_TEXTURES: u32 = 76;
const LIGHTMAPS: u32 = 2;
const ALL_TEXTURES: usize = 1300;
const LARGEST_SCALE: usize = 64;

pub(crate) fn register(registry: &mut Registry, scale: usize) {
    let scale = scale.clamp(1, LARGEST_SCALE);
    registry.file(TrackSlot::FIRST.scene_path(), move |_| {
        Ok(scene(scale)?.to_bytes())
    });
    registry.sliders(
        "fog_beach_1",
        &[
            ("Density", 6),
            ("ColorR", 190),
            ("ColorG", 215),
            ("ColorB", 240),
        ],
    );
}

/// `install` with enough plain textures added to make up the count.
pub(crate) fn with_filler(install: Install) -> Install {
    let present = install
        .files()
        .filter(|path| path.extension() == "csi")
        .count();
    install.with_source(Filler(ALL_TEXTURES.saturating_sub(present)))
}

/// So many textures of the commonest retail shape. They are painted on every read, because keeping
/// them would spoil measurements of memory.
struct Filler(usize);

fn filler_name(number: usize) -> String {
    format!("filler_{number}")
}

impl Source for Filler {
    fn paths(&self) -> Vec<AssetPath> {
        (0..self.0)
            .filter_map(|number| AssetPath::new(&texture_path(&filler_name(number))).ok())
            .collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let seed = xxhash_rust::xxh3::xxh3_64(path.key().as_bytes()) as u32;
        let color = Color::hex(seed | 0x80_80_80);
        let image = Image::from_fn(256, 256, |x, y| {
            (color * (0.7 + 0.3 * white(x as i32 / 8, y as i32 / 8, seed))).to_bytes()
        });
        Ok(Csi::encode(&image, PixelFormat::RGB565, Mips::Full).to_bytes())
    }
}

fn height([x, z]: [f32; 2]) -> f32 {
    0.5 * fractal(x / 14.0, z / 14.0, 3, 1)
}

/// A winding loop of about 350 m.
fn lap() -> Path {
    let point = |step: i32| {
        let angle = 15.0 * step as f32;
        node(
            -(24.0 + 7.0 * cos(6.0 * angle)) * cos(angle),
            70.0 * sin(angle),
            0.0,
            7.0,
        )
    };
    Path::closed(&(0..24).map(point).collect::<Vec<_>>())
}

fn scene(scale: usize) -> Result<Scene> {
    // The squarest way to repeat the plan `scale` times.
    let along_z = (1..=scale.isqrt())
        .rfind(|&count| scale.is_multiple_of(count))
        .unwrap_or(1);
    let repeats = [scale / along_z, along_z];
    let half = [0, 1].map(|axis| SIZE[axis] * repeats[axis] as f32 / 2.0);
    let [columns, rows] = [0, 1].map(|axis| TILES[axis] * repeats[axis]);
    let lap = lap();
    let tiles = (0..columns * rows).map(|index| {
        let mut welder = Welder::default();
        let (column, row) = (index % columns, index / columns);
        let texture = (column / 2 + row / 3 * 7) as u32 % TRACK_TEXTURES;
        let lightmap = TRACK_TEXTURES + (row * LIGHTMAPS as usize / rows) as u32;
        for triangle in tile([column, row], half, &lap).triangles {
            let corners = triangle.positions();
            let base = corners.map(|p| [p.x / 2.0, p.z / 2.0]);
            let light = corners.map(|p| [0.5 + 0.5 * p.x / half[0], 0.5 + 0.5 * p.z / half[1]]);
            let layers = [
                (Role::BASE, texture, base),
                (Role::LIGHTMAP, lightmap, light),
            ];
            // As on retail tracks, a little over half of the faces are lit.
            welder.add(corners, &layers[..if index % 9 < 5 { 2 } else { 1 }]);
        }
        Node::mesh(format!("ground_{column}_{row}"), welder.mesh)
    });
    let root = Node::group("beach_1").with_children(tiles);
    let mut track = Node::model("beach_1")
        .with_children(textures())
        .with_child(root)
        .finished();

    let bounds = Bounds {
        min: [-half[0], HEIGHTS[0], -half[1]],
        max: [half[0], HEIGHTS[1], half[1]],
    };
    let cells = [
        CELLS[0] * repeats[0] as u32,
        CELLS[1],
        CELLS[2] * repeats[1] as u32,
    ];
    track.build_collision(GridShape::Exact(bounds, cells), |_, _| true)?;
    let checkpoints = [0.0, 0.25, 0.5, 0.75].map(|share| lap.at(share * lap.length()));
    Ok(Scene::new([track.with_children(route_nodes(
        &lap,
        &lap.at(-crate::track::RUN_UP),
        &checkpoints,
        &height,
    ))]))
}

/// A piece of ground with a rock, which is buried if it would be in the way.
fn tile(at: [usize; 2], half: [f32; 2], lap: &Path) -> Mesh {
    let on_ground = |within: [f32; 2]| {
        let point @ [x, z] = [0, 1].map(|axis| {
            (at[axis] as f32 + within[axis]) * SIZE[axis] / TILES[axis] as f32 - half[axis]
        });
        vec3(x, height(point), z)
    };
    let middle = on_ground([0.5, 0.5]);
    let (station, distance) = lap.nearest([middle.x, middle.z]);
    let y = if distance < station.half_width + 1.5 {
        -1.5
    } else {
        -0.2
    };
    let rock = lathe(&[(0.0, -0.5), (0.8, 0.0), (0.0, 1.0)], 4)
        .moved(middle)
        .at(0.0, y, 0.0);
    surface(QUADS, QUADS, |s, t| on_ground([s, 1.0 - t])).and(rock)
}

fn textures() -> impl Iterator<Item = Node> {
    const SURFACES: [Surface; 4] = [
        Surface::Sand,
        Surface::WetSand,
        Surface::Gravel,
        Surface::Grass,
    ];
    let bases = (0..TRACK_TEXTURES).map(|id| {
        Node::texture(filler_name(id as usize), id, Texture::default())
            .with_surface(SURFACES[id as usize % SURFACES.len()])
    });
    bases.chain((0..LIGHTMAPS).map(|page| {
        let light = Picture::from_fn(512, 512, |u, v| {
            Color::grey(0.8 + 0.2 * fractal(20.0 * u, 40.0 * v, 1, page))
        });
        let embedded = Texture::embedding(&light.without_mips().to_csi());
        Node::texture(
            format!("lightmap___rds_{page:02}"),
            TRACK_TEXTURES + page,
            embedded,
        )
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_counts_are_those_of_the_retail_game_times_the_scale() {
        for (scale, cells) in [(1, [156, 12, 320]), (2, [312, 12, 320])] {
            let install = crate::retail_sized(scale);
            let scene = install
                .parse("RCCarsDB/beach_1.sb", super::Scene::parse)
                .unwrap();
            let faces: Vec<_> = scene
                .meshes()
                .iter()
                .skip(1)
                .map(|mesh| mesh.mesh.faces.len())
                .collect();
            assert_eq!(
                (faces.len(), faces.iter().sum()),
                (490 * scale, 51_940 * scale)
            );
            assert_eq!(scene.collision().unwrap().cells, cells);
            assert_eq!(
                install
                    .files()
                    .filter(|path| path.extension() == "csi")
                    .count(),
                1300
            );
        }
    }
}
