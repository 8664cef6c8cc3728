//! Food, drink and what they are served in.

use super::{STEEL, WOOD, bail, bright, mirrored, on_its_side, plain, slab, stick, turned};
use crate::kit::math::{cos, sin};
use crate::kit::shapes::lathe;
use crate::kit::{Mesh, Random, vec3};
use crate::scenery::{BLUE, GREEN, ORANGE, PINK, RED, SOOT, WHITE, YELLOW};
use crate::textures::Print;

pub(crate) fn glass_bottle(random: &mut Random) -> Mesh {
    let glass = random.pick(&[0x289850, 0x985018, 0x3078C8]);
    let outline = [
        (0.0, 0.0, glass),
        (0.038, 0.002, glass),
        (0.038, 0.05, 0xFFF4DC),
        (0.038, 0.14, glass),
        (0.034, 0.18, glass),
        (0.014, 0.22, YELLOW),
        (0.014, 0.3, SOOT),
        (0.0, 0.301, 0),
    ];
    on_its_side(turned(&outline, 7), 0.038)
}

pub(crate) fn pop_bottle(random: &mut Random) -> Mesh {
    let [drink, label] = random.pick(&[[0xC0ECFF, BLUE], [ORANGE, WHITE], [0x98E058, YELLOW]]);
    let outline = [
        (0.0, 0.0, drink),
        (0.046, 0.008, drink),
        (0.046, 0.11, label),
        (0.046, 0.19, drink),
        (0.04, 0.24, drink),
        (0.017, 0.29, RED),
        (0.018, 0.32, RED),
        (0.0, 0.321, 0),
    ];
    on_its_side(turned(&outline, 7), 0.046)
}

fn tin(print: Print, radius: f32) -> Mesh {
    let lid = turned(
        &[
            (radius, 0.0, STEEL),
            (0.85 * radius, 0.008, 0x9098A8),
            (0.0, 0.005, 0),
        ],
        7,
    );
    let ends = lid
        .clone()
        .at(0.0, 0.11, 0.0)
        .and(lid.stretched(1.0, -1.0, 1.0));
    on_its_side(
        print
            .on(lathe(&[(radius, 0.0), (radius, 0.11)], 7))
            .and(ends),
        radius,
    )
}

pub(crate) fn cola(_: &mut Random) -> Mesh {
    tin(Print::Cola, 0.034)
}

pub(crate) fn beans(_: &mut Random) -> Mesh {
    tin(Print::Beans, 0.042)
}

pub(crate) fn sun_cream(_: &mut Random) -> Mesh {
    let outline = [
        (0.0, 0.0, ORANGE),
        (0.04, 0.003, ORANGE),
        (0.044, 0.06, YELLOW),
        (0.042, 0.11, ORANGE),
        (0.022, 0.16, WHITE),
        (0.022, 0.195, WHITE),
        (0.0, 0.196, 0),
    ];
    on_its_side(turned(&outline, 6), 0.044).stretched(1.0, 0.6, 1.0)
}

pub(crate) fn mug(random: &mut Random) -> Mesh {
    let color = bright(random);
    let outline = [
        (0.042, 0.0, color),
        (0.046, 0.085, WHITE),
        (0.046, 0.098, WHITE),
        (0.039, 0.085, 0x583018),
        (0.0, 0.085, 0),
    ];
    turned(&outline, 8).and(
        bail(0.028, 0.035, 0.007, color)
            .rolled(-90.0)
            .at(0.042, 0.05, 0.0),
    )
}

/// A fried egg and a sausage, on something `height` metres high.
fn breakfast(height: f32) -> Mesh {
    let egg = turned(
        &[
            (0.055, 0.0, WHITE),
            (0.022, 0.005, 0xFFB818),
            (0.0, 0.016, 0),
        ],
        7,
    );
    let sausage = stick(
        vec3(0.055, 0.008, -0.05),
        vec3(0.05, 0.008, 0.055),
        0.013,
        0xB05830,
    );
    egg.at(-0.025, 0.0, 0.0).and(sausage).at(0.0, height, 0.0)
}

pub(crate) fn plate(_: &mut Random) -> Mesh {
    turned(
        &[
            (0.125, 0.014, BLUE),
            (0.11, 0.012, 0xE0ECF8),
            (0.0, 0.008, 0),
        ],
        10,
    )
    .and(breakfast(0.012))
}

pub(crate) fn frying_pan(_: &mut Random) -> Mesh {
    turned(
        &[
            (0.11, 0.0, RED),
            (0.135, 0.045, 0x484850),
            (0.11, 0.014, SOOT),
            (0.0, 0.014, 0),
        ],
        10,
    )
    .and(stick(
        vec3(0.13, 0.04, 0.0),
        vec3(0.32, 0.06, 0.0),
        0.013,
        SOOT,
    ))
    .and(breakfast(0.016))
}

pub(crate) fn fork(_: &mut Random) -> Mesh {
    let handle = slab(&mirrored(&[[0.005, 0.03], [0.012, -0.11]]), 0.006);
    let tine = |x: f32| slab(&mirrored(&[[0.001, 0.11], [0.006, 0.028]]), 0.006).at(x, 0.0, 0.0);
    plain(
        handle.and([-0.011, 0.0, 0.011].map(tine).into_iter().collect()),
        STEEL,
    )
    .at(0.0, 0.004, 0.0)
}

pub(crate) fn apple(random: &mut Random) -> Mesh {
    let skin = random.pick(&[RED, 0x98D038, ORANGE]);
    let outline = [
        (0.022, 0.0, skin),
        (0.043, 0.028, skin),
        (0.043, 0.056, skin),
        (0.024, 0.078, YELLOW),
        (0.0, 0.07, 0),
    ];
    turned(&outline, 7).and(stick(
        vec3(0.0, 0.07, 0.0),
        vec3(0.008, 0.098, 0.0),
        0.003,
        SOOT,
    ))
}

pub(crate) fn melon_slice(_: &mut Random) -> Mesh {
    let half = |radius: f32, thickness: f32, color| {
        let rim = [-90.0, -54.0, -18.0, 18.0, 54.0, 90.0]
            .map(|turn| [radius * sin(turn), radius * cos(turn)]);
        plain(slab(&rim, thickness), color)
    };
    let pip = |turn: f32| {
        plain(
            slab(&[[0.0, 0.07], [0.006, 0.052], [-0.006, 0.052]], 0.032).turned(turn),
            SOOT,
        )
    };
    half(0.13, 0.026, GREEN)
        .and(half(0.118, 0.028, WHITE).at(0.0, 0.0, -0.001))
        .and(half(0.106, 0.03, 0xFF4858).at(0.0, 0.0, -0.002))
        .and([-55.0, -18.0, 18.0, 55.0].map(pip).into_iter().collect())
}

/// A cornet that someone has dropped.
pub(crate) fn ice_cream(random: &mut Random) -> Mesh {
    let scoop = random.pick(&[PINK, 0xA8F0C8, 0xFFF8E0]);
    let outline = [
        (0.0, 0.0, WOOD),
        (0.03, 0.13, scoop),
        (0.042, 0.15, scoop),
        (0.034, 0.185, scoop),
        (0.0, 0.2, 0),
    ];
    let puddle = turned(&[(0.07, 0.004, scoop), (0.0, 0.012, 0)], 7).at(-0.09, 0.0, 0.0);
    on_its_side(turned(&outline, 6), 0.03).and(puddle)
}

pub(crate) fn flask(random: &mut Random) -> Mesh {
    let color = bright(random);
    let outline = [
        (0.06, 0.0, SOOT),
        (0.06, 0.03, color),
        (0.06, 0.25, STEEL),
        (0.05, 0.28, WHITE),
        (0.045, 0.35, WHITE),
        (0.0, 0.352, 0),
    ];
    turned(&outline, 8).and(mug(random).at(0.15, 0.0, 0.02))
}
