//! What people have taken off.

use super::{LEATHER, bail, bright, mirrored, pair, plain, slab, stick, turned, wire};
use crate::kit::shapes::{fan, loft};
use crate::kit::{Mesh, Random, vec3};
use crate::scenery::{OLIVE, RED, SOOT, WHITE, YELLOW, painted};
use crate::textures::PLAIN;

/// Half of a sole, from the toe.
const SOLE: [[f32; 2]; 5] = [
    [0.022, 0.135],
    [0.05, 0.1],
    [0.052, 0.04],
    [0.038, -0.11],
    [0.018, -0.135],
];

pub(crate) fn flip_flops(random: &mut Random) -> Mesh {
    let sole = plain(slab(&mirrored(&SOLE), 0.016), bright(random));
    let strap = [
        vec3(0.045, 0.012, -0.02),
        vec3(0.03, 0.055, 0.02),
        vec3(0.0, 0.028, 0.08),
        vec3(-0.03, 0.055, 0.02),
        vec3(-0.045, 0.012, -0.02),
    ];
    pair(random, sole.and(wire(&strap, 0.009, WHITE)))
}

/// A shoe whose shaft is `height` metres high, with a sole and a cuff in `trim`.
fn shoe(height: f32, color: u32, trim: u32) -> Mesh {
    let ring = |y: f32, toe: f32, girth: f32| {
        let point = |[x, z]: [f32; 2]| vec3(x * girth, y, -0.135 + (z + 0.135) * toe);
        mirrored(&[SOLE[0], SOLE[1], SOLE[3], SOLE[4]])
            .into_iter()
            .map(point)
            .collect::<Vec<_>>()
    };
    let mouth = ring(height, 0.46, 1.1);
    let upper = loft(&[
        ring(0.0, 1.0, 1.0),
        ring(0.022, 1.0, 1.05),
        ring(0.06, 0.92, 0.9),
        ring((height - 0.02).min(0.12), 0.46, 0.95),
        mouth.clone(),
    ]);
    let is_trim = |y: f32| y < 0.022 || (y > height - 0.02 && height < 0.14);
    painted(upper.smoothed(50.0).wrapped(PLAIN), &|p| {
        if is_trim(p.y) { trim } else { color }
    })
    .and(plain(fan(&mouth), SOOT))
}

pub(crate) fn trainer(random: &mut Random) -> Mesh {
    let lace = |z: f32, y: f32| stick(vec3(-0.03, y, z), vec3(0.03, y, z), 0.005, WHITE);
    shoe(0.105, bright(random), WHITE)
        .and(lace(0.02, 0.082))
        .and(lace(0.05, 0.076))
        .and(lace(0.08, 0.069))
}

pub(crate) fn wellingtons(random: &mut Random) -> Mesh {
    let color = random.pick(&[YELLOW, RED, 0x48A060]);
    pair(random, shoe(0.36, color, SOOT))
}

pub(crate) fn boots(random: &mut Random) -> Mesh {
    pair(random, shoe(0.26, LEATHER, SOOT))
}

pub(crate) fn flipper(random: &mut Random) -> Mesh {
    let blade = slab(
        &mirrored(&[[0.1, 0.24], [0.045, -0.08], [0.03, -0.2]]),
        0.012,
    );
    let pocket = turned(
        &[(0.05, 0.0, SOOT), (0.04, 0.04, SOOT), (0.0, 0.055, SOOT)],
        6,
    );
    plain(blade, bright(random)).and(pocket.stretched(1.0, 1.0, 2.2).at(0.0, 0.0, -0.08))
}

pub(crate) fn sunglasses(random: &mut Random) -> Mesh {
    let color = bright(random);
    let lens = turned(
        &[
            (0.0, -0.002, color),
            (0.036, 0.0, color),
            (0.027, 0.004, 0x202848),
            (0.0, 0.006, 0),
        ],
        7,
    );
    let arm = wire(
        &[
            vec3(0.072, 0.045, 0.0),
            vec3(0.075, 0.03, -0.1),
            vec3(0.07, 0.0, -0.14),
        ],
        0.005,
        color,
    );
    lens.pitched(80.0)
        .at(0.038, 0.033, 0.0)
        .and(arm)
        .symmetric()
}

fn hat(color: u32, band: u32) -> Mesh {
    let outline = [
        (0.19, 0.004, color),
        (0.095, 0.018, band),
        (0.09, 0.045, color),
        (0.075, 0.095, color),
        (0.0, 0.105, 0),
    ];
    turned(&outline, 10)
}

pub(crate) fn sun_hat(random: &mut Random) -> Mesh {
    hat(0xFFE8A8, bright(random))
}

pub(crate) fn cowboy_hat(random: &mut Random) -> Mesh {
    hat(random.pick(&[LEATHER, 0xF8F0E0, 0x484048]), RED)
        .warped(|p| vec3(0.9 * p.x, p.y + 14.0 * p.x * p.x * p.x.abs(), p.z))
        .smoothed(50.0)
}

/// A soldier's or a miner's helmet in that colour.
fn helmet(color: u32) -> Mesh {
    let outline = [
        (0.15, 0.0, color),
        (0.118, 0.018, color),
        (0.105, 0.06, color),
        (0.065, 0.098, color),
        (0.0, 0.11, 0),
    ];
    turned(&outline, 9).stretched(0.9, 1.0, 1.05)
}

pub(crate) fn steel_helmet(_: &mut Random) -> Mesh {
    helmet(OLIVE).and(
        bail(0.1, 0.09, 0.008, LEATHER)
            .pitched(85.0)
            .at(0.0, 0.004, 0.1),
    )
}

pub(crate) fn hard_hat(_: &mut Random) -> Mesh {
    let lamp = turned(
        &[(0.02, 0.0, SOOT), (0.03, 0.04, WHITE), (0.0, 0.042, 0)],
        6,
    );
    helmet(YELLOW).and(lamp.pitched(90.0).at(0.0, 0.065, 0.09))
}
