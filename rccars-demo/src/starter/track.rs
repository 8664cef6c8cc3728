//! The starter track: a circuit in a park. Its ground is level, so that anything on it can be moved.

use rccars_formats::scene::{Surface, Transform};

use crate::kit::math::{direction, length, smoothstep};
use crate::kit::noise::fractal;
use crate::kit::shapes::{block, fan, prism, sheet, sphere, surface};
use crate::kit::{Color, Material, Mesh, Part, Random, Vec3, vec3};
use crate::scenery::{BLUE, ORANGE, RED, WHITE, YELLOW, camp, clutter, plants, rocks};
use crate::textures::{ASPHALT, FOLIAGE, GRANITE, GRASS, PLANKS};
use crate::track::{Object, Path, PathNode, Station};

/// The names of the built-in textures start with this, and those of the materials do not.
pub(super) const TEXTURE_PREFIX: &str = "trk_";

/// The x and z of the checkpoints, through which the road runs.
const CHECKPOINTS: [[f32; 2]; 9] = [
    [-2.0, 16.0],
    [16.0, 15.0],
    [25.0, 3.0],
    [19.0, -13.0],
    [6.0, -17.0],
    [-13.0, -17.0],
    [-23.0, -11.0],
    [-19.0, 1.0],
    [-19.0, 13.0],
];
/// In metres.
const ROAD_WIDTH: f32 = 4.0;
const ROAD_HEIGHT: f32 = 0.01;
const KERB_WIDTH: f32 = 0.25;
const GROUND_SIDE: f32 = 120.0;
const POND: [f32; 2] = [6.0, -1.0];
const POND_RADIUS: f32 = 8.0;

pub(super) fn parts() -> Vec<Part> {
    let nodes = CHECKPOINTS.map(|[x, z]| PathNode::new(x, z, ROAD_HEIGHT, ROAD_WIDTH));
    let road = Path::closed(&nodes);
    let checkpoints = (1..)
        .zip(CHECKPOINTS)
        .map(|(number, [x, z])| Part::group(format!("cp_{number}")).at(vec3(x, 0.0, z)));
    let jump = road.nearest([-2.0, -17.0]).0;
    let pond = vec3(POND[0], 0.0, POND[1]);
    let rim: Vec<_> = (0..24)
        .map(|step| direction(15.0 * step as f32, 0.0))
        .collect();
    let water = fan(&rim).scaled(POND_RADIUS - 0.7);
    vec![
        part("ground", ground()),
        part(
            "road",
            band(
                &road.stations(1.0),
                [0.5, -0.5].map(|side| side * ROAD_WIDTH),
            )
            .made_of(ASPHALT),
        ),
        part("kerbs", kerbs(&road)),
        part("jump", ramp()).placed(beside(&jump, 0.0)),
        Part::group("Checkpoints").with_all(checkpoints),
        Part::group("start").at(road.at(-3.0).position),
        part("water", plain(water, "water", 0x3884A8)).at(pond - Vec3::y() * 0.15),
        part("reset", plain(block(6.0, 0.1, 6.0), "reset", RED)).at(pond - Vec3::y() * 1.0),
        Part::group("Loose objects").with_all(props(&road)),
        Part::group("Trees").with_all(trees(&road)),
        Part::group("Scenery").with_all(scenery(&road)),
    ]
}

fn height(x: f32, z: f32) -> f32 {
    let hills = smoothstep(31.0, 56.0, length(x, 1.25 * z));
    let pond = smoothstep(POND_RADIUS, 2.0, length(x - POND[0], z - POND[1]));
    hills * (6.5 + 4.0 * fractal(x / 22.0, z / 22.0, 2, 5)) - 1.1 * pond
}

fn ground() -> Mesh {
    surface(60, 60, |s, t| {
        let [x, z] = [s - 0.5, 0.5 - t].map(|share| share * GROUND_SIDE);
        vec3(x, height(x, z), z)
    })
    .smoothed(60.0)
    .uv_mapped(|point| [point.x / GRASS.span, point.z / GRASS.span])
    .wrapped(GRASS)
}

/// A strip along `stations`, between two distances to their left.
fn band(stations: &[Station], sides: [f32; 2]) -> Mesh {
    let row = |station: &Station| sides.map(|side| station.aside(side)).to_vec();
    sheet(&stations.iter().map(row).collect::<Vec<_>>())
}

fn kerbs(road: &Path) -> Mesh {
    let edge = ROAD_WIDTH / 2.0;
    let stone = |(index, ends): (usize, &[Station])| {
        let stones =
            band(ends, [edge + KERB_WIDTH, edge]).and(band(ends, [-edge, -edge - KERB_WIDTH]));
        let (name, color) = [("red kerb", RED), ("white kerb", WHITE)][index % 2];
        stones
            .wrapped(Material::new(name, 1.0).of(Surface::Stone))
            .tinted(Color::hex(color))
    };
    road.stations(1.0)
        .windows(2)
        .enumerate()
        .map(stone)
        .collect()
}

/// A low table of planks across the road, along Z.
fn ramp() -> Mesh {
    let outline = [[-2.4, -0.02], [2.4, -0.02], [0.5, 0.28], [-0.5, 0.28]];
    prism(&outline, ROAD_WIDTH + 2.0 * KERB_WIDTH)
        .turned(90.0)
        .made_of(PLANKS)
}

/// Cones, which are the game's own props, and a ball, which is the track's.
fn props(road: &Path) -> Vec<Part> {
    let cone = |along: f32| Part::group("prop_conus").placed(beside(&road.at(along), 2.6));
    let mut ball = plain(sphere(0.25, 12), "yellow", YELLOW);
    for triangle in &mut ball.triangles {
        if triangle.centre().y.abs() < 0.12 {
            triangle.material.texture = "blue";
            triangle.corners[0].tint = Color::hex(BLUE);
        }
    }
    let ball = part("prop_striped_ball", ball).at(road.at(10.0).aside(-1.6) + Vec3::y() * 0.27);
    let mut props = Vec::from([20.0, 22.0, 24.0, 26.0, 28.0].map(cone));
    props.push(ball);
    props
}

fn trees(road: &Path) -> Vec<Part> {
    let mut random = Random::new(4);
    let kinds = [
        ("pine", plants::pine(&mut random)),
        ("oak", plants::broadleaf(&mut random)),
        ("bush", plants::bush(&mut random, FOLIAGE, 0.9)),
    ];
    let mut trees = Vec::new();
    for index in 0..70 {
        let place = direction(137.5 * index as f32, 0.0) * random.range(10.0, 46.0);
        let is_free = road.nearest([place.x, place.z]).1 > 5.0 && height(place.x, place.z) >= 0.0;
        if is_free {
            let (name, kind) = &kinds[index % kinds.len()];
            let pose = Transform::at([place.x, height(place.x, place.z), place.z])
                .facing(random.spread(180.0))
                .scaled([random.range(0.7, 1.1); 3]);
            trees.push(object(name, kind.clone()).placed(pose));
        }
    }
    trees
}

fn scenery(road: &Path) -> Vec<Part> {
    let mut random = Random::new(9);
    let tyres = clutter::tyres(&mut random);
    let mut things = vec![
        ("tent", camp::ridge_tent(ORANGE), 6.0, 6.0),
        ("picnic table", camp::picnic_table(), 11.0, -5.0),
        ("caravan", camp::caravan(BLUE), 2.0, -7.5),
        ("crates", clutter::crates(&mut random, WHITE), 92.0, -4.5),
        (
            "boulder",
            rocks::boulder(&mut random, GRANITE, 1.2),
            52.0,
            5.0,
        ),
        (
            "boulder",
            rocks::boulder(&mut random, GRANITE, 0.8),
            104.0,
            4.5,
        ),
    ];
    things.extend((0..8).map(|step| ("tyres", tyres.clone(), 30.0 + 0.8 * step as f32, -3.4)));
    let stand = |(name, thing, along, left): (_, _, _, f32)| {
        let station = road.at(along);
        let pose = beside(&station, left).facing(station.yaw() - 90f32.copysign(left));
        object(name, thing).placed(pose)
    };
    things.into_iter().map(stand).collect()
}

/// On the ground, `left` metres from the middle of the road, and facing along it.
fn beside(station: &Station, left: f32) -> Transform {
    let place = station.aside(left);
    Transform::at([place.x, height(place.x, place.z), place.z]).facing(station.yaw())
}

/// One of the built-in tracks' objects, with all that cars pass through as a child.
fn object(name: &str, object: Object) -> Part {
    let mut leaves = object.leaves;
    // The tints are removed, as each would become a material of its own.
    for triangle in &mut leaves.triangles {
        triangle.corners[0].tint = Color::WHITE;
    }
    let drawn = object.detail.and(leaves);
    if object.solid.triangles.is_empty() {
        part(&format!("{name}-nocol"), drawn)
    } else if drawn.triangles.is_empty() {
        part(name, object.solid)
    } else {
        part(name, object.solid).with(part(&format!("{name} top-nocol"), drawn))
    }
}

fn plain(mesh: Mesh, material: &'static str, color: u32) -> Mesh {
    mesh.textured(material).tinted(Color::hex(color))
}

fn part(name: &str, mut mesh: Mesh) -> Part {
    for triangle in &mut mesh.triangles {
        let texture = &mut triangle.material.texture;
        *texture = texture.trim_start_matches(TEXTURE_PREFIX);
    }
    Part::new(name, mesh)
}
