//! A track and a heap of textures with the retail game's counts, for benchmarks.

mod island;
mod textures;

use rccars_formats::Result;
use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{Bounds, GridShape, Node, Scene, Surface, Texture, Transform, Volume};

pub(crate) use self::textures::with_retail_textures;
use crate::Registry;
use crate::cast::{Cast, Person, Prop};
use crate::kit::math::{cos, sin};
use crate::kit::noise::fractal;
use crate::kit::{Color, Picture};
use crate::track::{Path, PathNode, RUN_UP, node, route_nodes};

/// At scale 1: the metres along X and Z, and the collision grid's cells.
const SIZE: [f32; 2] = [127.0, 154.5];
const CELLS: [u32; 3] = [254, 11, 309];
/// The collision grid's floor and ceiling, in metres.
const HEIGHTS: [f32; 2] = [-3.0, 7.0];
const LARGEST_SCALE: usize = 64;
const TRACK: TrackSlot = TrackSlot::FIRST;
const ROAD: &[PathNode] = &[node(56.0, -70.0, 0.0, 7.0), node(56.0, 70.0, 0.0, 7.0)];

/// The textures that the engine knows by name, with their ids and colours.
const NAMED_TEXTURES: [(&str, u32, u32); 5] = [
    ("sea", island::SEA, 0x2C7C94),
    ("coast_base", island::FOAM, 0xF0F0F0),
    ("coast", island::FOAM_MASK, 0x808080),
    ("wt_wetsand", island::TREAD, 0x707070),
    ("sky_up", island::SKY, 0x6CA4E0),
];

pub(crate) fn register(registry: &mut Registry, scale: usize) {
    let scale = scale.clamp(1, LARGEST_SCALE);
    registry.file(TRACK.scene_path(), move |_| Ok(scene(scale)?.to_bytes()));
    cast(&lap()).register_settings(registry, TRACK);
    registry.files(cast(&lap()).paths(TRACK), |_| {
        cast(&lap()).files(&island::height)
    });
    for (name, _, color) in NAMED_TEXTURES {
        registry.texture(name, move || Picture::filled(256, 256, Color::hex(color)));
    }
    let fog = [
        ("Density", 6),
        ("ColorR", 190),
        ("ColorG", 215),
        ("ColorB", 240),
    ];
    registry.sliders("fog_beach_1", &fog);
    let waves = [
        ("amp", 16),
        ("amp2", 25),
        ("angle", 6),
        ("speed", 206),
        ("period", 6),
        ("period2", 18),
        ("length2", 161),
        ("offset", 20),
        ("magnetRadius", 51),
        ("alphaRadius", 30),
        ("distAlphaClampMax", 8),
        ("alphaEnvMap", 16),
        ("colorMin", 200),
        ("texRadMax", 3),
        ("texSpeedMin", 13),
        ("texSpeedMax", 28),
    ];
    registry.sliders("WLOD_beach_1_more1", &waves);
}

/// A winding loop of about 350 m, which twice comes down to the sea.
fn lap() -> Path {
    let point = |step: i32| {
        let angle = 15.0 * step as f32;
        let x = -(30.0 + 7.0 * cos(6.0 * angle)) * cos(angle);
        node(x, 66.0 * sin(angle), 0.0, 6.0)
    };
    Path::closed(&(0..24).map(point).collect::<Vec<_>>())
}

/// As many props and characters as the busiest retail track has. The props stand in the cars' way.
fn cast(lap: &Path) -> Cast {
    let at = |along: f32, left: f32| lap.at(along).aside(left).xz().into();
    let props = [
        Prop::BeachBall,
        Prop::ColaCan,
        Prop::Cone,
        Prop::GreenBottle,
        Prop::Bucket,
    ];
    let mut cast = Cast::default().traffic(ROAD);
    for number in 0..17 {
        let place = at(25.0 + 18.0 * number as f32, [-1.0, 0.2, 1.0][number % 3]);
        cast = cast.props(props[number % props.len()], &[place]);
    }
    for number in 0..4 {
        let along = 50.0 + 70.0 * number as f32;
        let person = [Person::Man, Person::Woman][number % 2];
        cast = cast.person(person, &[at(along, 2.5), at(along + 12.0, 2.5)]);
    }
    cast.seagull(at(35.0, -2.0), [-100.0, 0.0])
        .seagull(at(200.0, 2.0), [-100.0, 0.0])
        .crab(at(15.0, 0.0), at(15.0, -8.0))
}

fn scene(scale: usize) -> Result<Scene> {
    let lap = lap();
    let meshes = island::meshes(&lap);
    let islands = (0..scale).map(|copy| {
        Node::group(format!("island_{copy}"))
            .at(Transform::at([SIZE[0] * copy as f32, 0.0, 0.0]))
            .with_children(meshes.clone())
    });
    let root = Node::group("beach_1")
        .with_children(islands)
        .with_child(island::sky());
    let mut track = Node::model("beach_1")
        .with_children(texture_nodes())
        .with_child(root)
        .finished();

    let bounds = Bounds {
        min: [-0.5 * SIZE[0], HEIGHTS[0], -0.5 * SIZE[1]],
        max: [(scale as f32 - 0.5) * SIZE[0], HEIGHTS[1], 0.5 * SIZE[1]],
    };
    let cells = [CELLS[0] * scale as u32, CELLS[1], CELLS[2]];
    track.build_collision(GridShape::Exact(bounds, cells), |mesh, _| {
        mesh.name() != "dome"
    })?;

    let checkpoints = [0.0, 0.25, 0.5, 0.75].map(|share| lap.at(share * lap.length()));
    let route = route_nodes(&lap, &lap.at(-RUN_UP), &checkpoints, &island::height);
    let track = track
        .with_children(route)
        .with_children(cast(&lap).nodes(TRACK, &island::height))
        .with_children((1..=8).flat_map(markers_at_sea));
    Ok(Scene::new([track]))
}

/// A source of breakers, and a reset volume behind it.
fn markers_at_sea(number: u8) -> [Node; 2] {
    let z = 16.0 * f32::from(number) - 72.0;
    let source = Transform::at([-50.0, 0.0, z]).facing(90.0);
    let corners = [[-62.0, z], [-54.0, z], [-54.0, z + 16.0], [-62.0, z + 16.0]];
    [
        Node::marker(format!("water_wave_{number}"), source),
        Node::volume(
            format!("car_reset{number}"),
            Volume::prism(HEIGHTS[0], HEIGHTS[1], &corners),
        ),
    ]
}

fn texture_nodes() -> impl Iterator<Item = Node> {
    const SURFACES: [Surface; 4] = [
        Surface::Sand,
        Surface::WetSand,
        Surface::Gravel,
        Surface::Grass,
    ];
    let plain = (0..island::PLAIN_TEXTURES).map(|id| {
        Node::texture(textures::filler_name(id as usize), id, Texture::default())
            .with_surface(SURFACES[id as usize % SURFACES.len()])
    });
    let named = NAMED_TEXTURES.map(|(name, id, _)| Node::texture(name, id, Texture::default()));
    let lightmaps = island::LIGHTMAPS.map(|id| {
        let light = Picture::from_fn(512, 512, |u, v| {
            Color::grey(0.8 + 0.2 * fractal(20.0 * u, 40.0 * v, 1, id))
        });
        let embedded = Texture::embedding(&light.without_mips().to_csi());
        Node::texture(format!("lightmap___rds_{id}"), id, embedded)
    });
    plain.chain(named).chain(lightmaps)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_counts_are_those_of_the_retail_game_times_the_scale() {
        for scale in [1, 2] {
            let scene = scene(scale).unwrap();
            let mut faces = Vec::from_iter(scene.meshes().iter().map(|mesh| mesh.mesh.faces.len()));
            faces.retain(|&count| count > 0);
            // The sky is not repeated.
            let sky = faces.pop().unwrap();
            assert!(sky < 200);
            assert_eq!(faces.len(), 605 * scale);
            let count = faces.iter().sum::<usize>() / scale;
            assert!((51_000..53_000).contains(&count), "{count} faces");
            let cells = scene.collision().unwrap().cells;
            assert_eq!(cells, [254 * scale as u32, 11, 309]);
        }
    }

    #[test]
    fn the_install_is_as_heavy_as_the_retail_game() {
        let install = crate::retail_sized(1);
        let textures = install.files().filter(|path| path.extension() == "csi");
        assert_eq!(textures.count(), textures::ALL_TEXTURES);

        let file = install.read(&TRACK.scene_path()).unwrap();
        assert!(file.len() > 21_000_000, "{} bytes", file.len());
        let scene = Scene::parse(&file).unwrap();
        let mut faces_by_cell = BTreeMap::<usize, usize>::new();
        for entry in scene.collision().unwrap().entries() {
            *faces_by_cell.entry(entry.cell).or_default() += entry.faces().count();
        }
        let most = faces_by_cell.into_values().max().unwrap();
        assert!(most >= 408, "{most} faces in the fullest cell");
    }
}
