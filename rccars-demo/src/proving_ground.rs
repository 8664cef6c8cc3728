//! A walled yard with a lap of about 150 m over every surface, a ramp and a pool.
//!
//! Pinned hashes and reference pictures depend on it, so it shares nothing with the demo's tracks.

use rccars_formats::catalog::TrackSlot;
use rccars_formats::scene::{GridShape, Instance, Node, Scene, SoundChannel, Surface, Transform};

use crate::Registry;
use crate::kit::shapes::{block, cuboid, prism, quad};
use crate::kit::{Color, Material, Mesh, ModelBuilder, Part, Picture, vec3};

const TILE: f32 = 8.0;
/// The ground from -Z to +Z, each row from -X to +X, as the letters of [`GROUNDS`].
const PLAN: [&str; 7] = [
    "aarrmma", "aarrmma", "aadddww", "aagaaww", "aagaagg", "asssvvp", "asssvvp",
];
/// Each ground's letter, texture, surface and colour.
const GROUNDS: [(char, &str, Surface, u32); 9] = [
    ('a', "yard_asphalt", Surface::Asphalt, 0x70747A),
    ('s', "yard_sand", Surface::Sand, 0xD8BC88),
    ('d', "yard_dune", Surface::DeepSand, 0xF0DCA8),
    ('w', "yard_wet", Surface::WetSand, 0xA08860),
    ('g', "yard_grass", Surface::Grass, 0x6C9C48),
    ('v', "yard_gravel", Surface::Gravel, 0xA09888),
    ('r', "yard_stone", Surface::Stone, 0xB8B8B0),
    ('m', "yard_metal", Surface::Metal, 0x8098A8),
    ('p', "yard_wood", Surface::Wood, 0xA87848),
];
/// The route as (x, z): for each checkpoint its place and then its sub-points.
const ROUTE: [[[f32; 2]; 3]; 4] = [
    [[-20.0, 0.0], [-20.0, 13.0], [-13.0, 20.0]],
    [[0.0, 20.0], [13.0, 20.0], [20.0, 13.0]],
    [[20.0, 0.0], [20.0, -13.0], [13.0, -20.0]],
    [[0.0, -20.0], [-13.0, -20.0], [-20.0, -13.0]],
];

pub(crate) fn register(registry: &mut Registry) {
    for (_, name, _, color) in GROUNDS {
        registry.texture(name, move || {
            let shade = |u, v| if (u < 0.5) == (v < 0.5) { 1.0 } else { 0.85 };
            Picture::from_fn(32, 32, |u, v| Color::hex(color) * shade(u, v))
        });
    }
    registry.texture("sky_yard", || Picture::filled(4, 4, Color::hex(0x6CA4E0)));
    registry.texture("sea", || Picture::filled(4, 4, Color::hex(0x2C7C94)));
    let fog = [
        ("Density", 4),
        ("ColorR", 190),
        ("ColorG", 215),
        ("ColorB", 240),
    ];
    registry.sliders("fog_beach_1", &fog);
    registry.file(TrackSlot::FIRST.scene_path(), |_| {
        let mut yard = ModelBuilder::new("beach_1").build(parts());
        yard.build_collision(GridShape::default(), |mesh, _| mesh.name() != "sky")?;
        // It has no sounds, so that tests hear the cars alone.
        let noise = Node::sound_channel("ground_noise_snd", SoundChannel::default());
        Ok(Scene::new([yard.with_children(markers()), noise]).to_bytes())
    });
}

fn ground(letter: char) -> Material {
    let known = GROUNDS.iter().find(|ground| ground.0 == letter);
    let &(_, name, surface, _) = known.expect("the plan uses the letters of the grounds");
    Material::new(name, 2.0).of(surface)
}

/// A level square around the origin.
fn square(side: f32) -> Mesh {
    let h = side / 2.0;
    quad([
        vec3(-h, 0.0, h),
        vec3(h, 0.0, h),
        vec3(h, 0.0, -h),
        vec3(-h, 0.0, -h),
    ])
}

fn parts() -> Part {
    let half = TILE * PLAN.len() as f32 / 2.0;
    let middle = |index: usize| (index as f32 + 0.5) * TILE - half;
    let tiles = PLAN.iter().enumerate().flat_map(|(row, letters)| {
        letters.chars().enumerate().map(move |(column, letter)| {
            let tile = square(TILE).at(middle(column), 0.0, middle(row));
            Part::new(
                format!("ground_{column}_{row}"),
                tile.made_of(ground(letter)),
            )
        })
    });
    let walls = [0, 90, 180, 270].map(|yaw| {
        let wall = block(2.0 * half, 2.0, 1.0)
            .at(0.0, 0.0, half + 0.5)
            .turned(yaw as f32);
        Part::new(format!("wall_{yaw}"), wall.made_of(ground('r')))
    });
    let ramp = prism(&[[-2.0, 0.0], [2.0, 0.0], [2.0, 0.5]], 3.0).at(0.0, 0.0, 9.0);
    Part::group("beach_1")
        .with_all(tiles)
        .with_all(walls)
        .with(Part::new("ramp", ramp.made_of(ground('p'))))
        .with(Part::new(
            "pool1",
            square(6.0).at(0.0, 0.08, 0.0).textured("sea"),
        ))
        .with(Part::new(
            "sky",
            cuboid(200.0, 120.0, 200.0).flipped().textured("sky_yard"),
        ))
}

fn markers() -> [Node; 3] {
    let marker = |name: String, [x, z]: [f32; 2]| Node::marker(name, Transform::at([x, 0.1, z]));
    let checkpoints = (1..).zip(ROUTE).map(|(n, [main, rest @ ..])| {
        let rest = (1..)
            .zip(rest)
            .map(|(m, place)| marker(format!("cp_{n}_{m}"), place));
        marker(format!("cp_{n}"), main).with_children(rest)
    });
    let start = Transform::at([-20.0, 0.1, -6.0]);
    [
        Node::folder("Players").with_child(Node::instance(
            "Player",
            Instance::new("Car1", ""),
            start,
        )),
        Node::folder("Checkpoints")
            .with_property("width", 4)
            .with_property("height", 2)
            .with_property("expand", 2)
            .with_children(checkpoints),
        Node::marker("SUN_AF", Transform::at([30.0, 40.0, 70.0])),
    ]
}
