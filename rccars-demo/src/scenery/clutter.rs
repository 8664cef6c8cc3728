//! Small things of human scale, which make the cars look like toys.

use super::buildings::signboard;
use super::{coat, metal, plinth, pole};
use crate::kit::shapes::{cylinder, lathe, torus};
use crate::kit::{Color, Mesh, Random, vec3};
use crate::textures::{BARK, CANVAS, CRATE, Sign, TIMBER};
use crate::track::Object;

pub(crate) fn drum(color: u32) -> Mesh {
    let outline = [
        (0.29, 0.0),
        (0.29, 0.27),
        (0.31, 0.3),
        (0.29, 0.33),
        (0.29, 0.57),
        (0.31, 0.6),
        (0.29, 0.63),
        (0.29, 0.9),
        (0.0, 0.88),
    ];
    metal(lathe(&outline, 9), color)
}

/// Two or three oil drums.
pub(crate) fn drums(random: &mut Random, colors: &[u32]) -> Object {
    let places = [[0.0, 0.0], [0.66, 0.1], [0.3, 0.62]];
    let count = random.pick(&[2, 3]);
    Object::solid(
        places[..count]
            .iter()
            .map(|&[x, z]| drum(random.pick(colors)).at(x - 0.3, 0.0, z - 0.2))
            .collect(),
    )
}

/// A heap of three crates.
pub(crate) fn crates(random: &mut Random, color: u32) -> Object {
    let mut one = |side: f32| {
        plinth(side, side, side)
            .wrapped(CRATE)
            .turned(random.spread(14.0))
    };
    let heap = one(0.9)
        .at(-0.5, 0.0, 0.0)
        .and(one(0.75).at(0.5, 0.0, 0.15))
        .and(one(0.6).at(-0.45, 0.9, 0.0));
    Object::solid(heap.tinted(Color::hex(color)))
}

/// A pile of car tyres.
pub(crate) fn tyres(random: &mut Random) -> Object {
    let count = random.pick(&[1, 2, 3]);
    let tyre = |level: usize| {
        torus(0.26, 0.11, 9, 5).at(
            random.spread(0.05),
            0.09 + 0.19 * level as f32,
            random.spread(0.05),
        )
    };
    Object::solid(coat((0..count).map(tyre).collect(), CANVAS, 0x3C3C40))
}

/// A trunk lying along X.
pub(crate) fn log(long: f32, radius: f32) -> Mesh {
    let mut mesh = cylinder(radius, long, 7)
        .uv_region([0.0, 0.0], [1.0, long])
        .wrapped(BARK);
    for triangle in &mut mesh.triangles {
        let is_cut_end = triangle.corners[0].normal.y.abs() > 0.9;
        if is_cut_end {
            triangle.material = TIMBER;
        }
    }
    mesh.rolled(90.0).at(long / 2.0, 0.8 * radius, 0.0)
}

/// A sign on two posts, low enough to be read from a car.
pub(crate) fn signpost(sign: Sign) -> Object {
    let posts = pole(vec3(0.7, 0.0, 0.0), vec3(0.7, 0.6, 0.0), 0.035).symmetric();
    Object::solid(posts).with_detail(signboard(sign, 1.8).at(0.0, 0.55, 0.0))
}
