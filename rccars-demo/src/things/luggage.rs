//! Bags, boxes and cans.

use super::{BRASS, LEATHER, STEEL, WOOD, bail, bright, case, plain, stick, turned};
use crate::kit::shapes::{block, panel};
use crate::kit::{Material, Mesh, Random, vec3};
use crate::scenery::{BLUE, IRON, OLIVE, RED, SOOT, TEAL, WHITE, YELLOW, around, coat, standing};
use crate::textures::{CRATE, PLANKS, Print};

/// Two catches on the front and on the back of a box `depth` metres deep.
fn catches(x: f32, y: f32, depth: f32, color: u32) -> Mesh {
    plain(
        around(2, &|_| {
            panel(0.035, 0.06).at(x, y, depth / 2.0 + 0.004).symmetric()
        }),
        color,
    )
}

pub(crate) fn cool_box(random: &mut Random) -> Mesh {
    case([0.46, 0.3], [0.0, 0.29], random.pick(&[RED, BLUE, TEAL]))
        .and(case([0.48, 0.32], [0.26, 0.33], WHITE))
        .and(
            bail(0.245, 0.2, 0.013, WHITE)
                .pitched(20.0)
                .at(0.0, 0.23, 0.0),
        )
}

pub(crate) fn toolbox(random: &mut Random) -> Mesh {
    let color = random.pick(&[RED, BLUE, YELLOW]);
    case([0.48, 0.24], [0.0, 0.16], color)
        .and(case([0.49, 0.25], [0.15, 0.22], color))
        .and(catches(0.14, 0.115, 0.25, STEEL))
        .and(bail(0.09, 0.06, 0.012, SOOT).at(0.0, 0.22, 0.0))
}

pub(crate) fn suitcase(random: &mut Random) -> Mesh {
    let strap = case([0.04, 0.25], [0.0, 0.375], 0x583018).at(0.15, 0.0, 0.0);
    case(
        [0.54, 0.24],
        [0.0, 0.37],
        random.pick(&[LEATHER, TEAL, 0xE8C890]),
    )
    .and(strap.symmetric())
    .and(catches(0.15, 0.24, 0.25, BRASS))
    .and(bail(0.07, 0.06, 0.012, SOOT).at(0.0, 0.37, 0.0))
}

pub(crate) fn radio(random: &mut Random) -> Mesh {
    let front = around(2, &|_| {
        Print::Radio.on(panel(0.44, 0.22)).at(0.0, 0.02, 0.093)
    });
    case([0.5, 0.18], [0.0, 0.27], bright(random))
        .and(front)
        .and(bail(0.2, 0.09, 0.012, SOOT).at(0.0, 0.26, 0.0))
        .and(stick(
            vec3(0.2, 0.26, -0.04),
            vec3(0.02, 0.7, -0.04),
            0.004,
            STEEL,
        ))
}

pub(crate) fn beach_bag(random: &mut Random) -> Mesh {
    let color = bright(random);
    let outline = [
        (0.17, 0.0, color),
        (0.19, 0.08, WHITE),
        (0.2, 0.14, color),
        (0.21, 0.2, WHITE),
        (0.215, 0.26, color),
        (0.22, 0.32, SOOT),
        (0.0, 0.26, 0),
    ];
    let handles = around(2, &|_| bail(0.1, 0.17, 0.009, WOOD).at(0.0, 0.3, 0.11));
    turned(&outline, 8).stretched(1.1, 1.0, 0.6).and(handles)
}

pub(crate) fn hamper(_: &mut Random) -> Mesh {
    let wicker = Material {
        span: 0.25,
        ..PLANKS
    };
    coat(case([0.46, 0.3], [0.0, 0.24], WHITE), wicker, 0xFFE0A0)
        .and(
            Print::Gingham
                .on(block(0.47, 0.04, 0.31))
                .at(0.0, 0.215, 0.0),
        )
        .and(
            bail(0.155, 0.22, 0.014, WOOD)
                .turned(90.0)
                .at(0.0, 0.2, 0.0),
        )
}

fn rucksack_in(color: u32) -> Mesh {
    let roll = turned(
        &[
            (0.0, -0.22, SOOT),
            (0.065, -0.22, 0xE8D8A8),
            (0.065, 0.22, SOOT),
            (0.0, 0.22, 0),
        ],
        7,
    );
    case([0.34, 0.22], [0.0, 0.44], color)
        .and(case([0.24, 0.12], [0.04, 0.24], color).at(0.0, 0.0, 0.11))
        .and(catches(0.07, 0.3, 0.22, SOOT))
        .and(roll.rolled(90.0).at(0.0, 0.49, 0.0))
}

pub(crate) fn rucksack(random: &mut Random) -> Mesh {
    rucksack_in(bright(random))
}

pub(crate) fn kitbag(_: &mut Random) -> Mesh {
    rucksack_in(OLIVE)
}

pub(crate) fn jerrycan(random: &mut Random) -> Mesh {
    let color = random.pick(&[RED, OLIVE, YELLOW]);
    let rib = stick(
        vec3(-0.11, 0.07, 0.078),
        vec3(0.11, 0.32, 0.078),
        0.014,
        color,
    )
    .symmetric();
    let cap = turned(
        &[(0.03, 0.0, STEEL), (0.03, 0.06, STEEL), (0.0, 0.06, 0)],
        6,
    )
    .rolled(-25.0);
    case([0.34, 0.16], [0.0, 0.4], color)
        .and(around(2, &|_| rib.clone()))
        .and(bail(0.09, 0.06, 0.013, color).at(-0.04, 0.39, 0.0))
        .and(cap.at(0.11, 0.38, 0.0))
}

pub(crate) fn explosives(_: &mut Random) -> Mesh {
    let label = around(2, &|_| {
        Print::Explosives.on(panel(0.36, 0.2)).at(0.0, 0.04, 0.164)
    });
    standing(block(0.48, 0.28, 0.32)).wrapped(CRATE).and(label)
}

pub(crate) fn ammunition_box(_: &mut Random) -> Mesh {
    let label = around(2, &|_| {
        Print::Ammunition.on(panel(0.36, 0.17)).at(0.0, 0.02, 0.134)
    });
    case([0.48, 0.26], [0.0, 0.22], 0x687848)
        .and(case([0.5, 0.28], [0.2, 0.26], OLIVE))
        .and(label)
        .and(bail(0.08, 0.04, 0.01, IRON).at(0.0, 0.26, 0.0))
}

pub(crate) fn keg(_: &mut Random) -> Mesh {
    let outline = [
        (0.15, 0.0, LEATHER),
        (0.172, 0.08, SOOT),
        (0.178, 0.11, 0xB87840),
        (0.19, 0.22, 0xB87840),
        (0.178, 0.33, SOOT),
        (0.172, 0.36, LEATHER),
        (0.15, 0.44, WOOD),
        (0.0, 0.42, 0),
    ];
    turned(&outline, 9)
}
