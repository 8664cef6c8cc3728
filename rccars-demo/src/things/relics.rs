//! What miners and soldiers have left behind.

use super::{BRASS, LEATHER, STEEL, WOOD, bail, on_its_side, plain, stick, turned, wire};
use crate::kit::shapes::{sphere, torus};
use crate::kit::{Mesh, Random, Vec3, vec3};
use crate::scenery::{IRON, OLIVE, RED, SOOT, TEAL, WHITE, around};

pub(crate) fn dynamite(_: &mut Random) -> Mesh {
    let outline = [
        (0.0, 0.0, WOOD),
        (0.018, 0.0, RED),
        (0.018, 0.1, SOOT),
        (0.018, 0.13, RED),
        (0.018, 0.23, WOOD),
        (0.0, 0.23, 0),
    ];
    let charge = on_its_side(turned(&outline, 5), 0.02);
    let fuse = [
        vec3(0.11, 0.045, 0.0),
        vec3(0.17, 0.06, 0.02),
        vec3(0.22, 0.008, -0.02),
        vec3(0.32, 0.008, 0.03),
    ];
    [[0.0, -0.018], [0.0, 0.018], [0.03, 0.0]]
        .into_iter()
        .map(|[y, z]| charge.clone().at(0.0, y, z))
        .collect::<Mesh>()
        .and(wire(&fuse, 0.004, SOOT))
}

pub(crate) fn bone(_: &mut Random) -> Mesh {
    let knuckle = sphere(0.02, 4)
        .at(0.12, 0.014, 0.014)
        .and(sphere(0.02, 4).at(0.12, 0.014, -0.014));
    plain(knuckle.symmetric(), 0xFFF8E8).and(stick(
        vec3(-0.12, 0.014, 0.0),
        vec3(0.12, 0.014, 0.0),
        0.013,
        0xFFF8E8,
    ))
}

/// A prospector's pan with a few nuggets.
pub(crate) fn gold_pan(_: &mut Random) -> Mesh {
    let nuggets = around(3, &|index| {
        sphere(0.016 + 0.005 * index as f32, 4)
            .faceted()
            .at(0.0, 0.03, 0.05)
    });
    turned(
        &[
            (0.12, 0.0, IRON),
            (0.18, 0.05, 0x8890A0),
            (0.11, 0.014, 0x4890B0),
            (0.0, 0.014, 0),
        ],
        10,
    )
    .and(plain(nuggets, BRASS))
}

/// Crystals of turquoise or amethyst.
pub(crate) fn crystals(random: &mut Random) -> Mesh {
    let color = random.pick(&[0x40E8E0, 0x40E8E0, 0xC080FF]);
    let crystal = |index: usize| {
        turned(
            &[(0.016, 0.0, color), (0.024, 0.07, color), (0.0, 0.105, 0)],
            4,
        )
        .faceted()
        .scaled(random.range(0.6, 1.0))
        .pitched(14.0 * index as f32)
        .turned(137.5 * index as f32)
    };
    (0..4).map(crystal).collect()
}

pub(crate) fn lantern(random: &mut Random) -> Mesh {
    let color = random.pick(&[RED, TEAL]);
    let outline = [
        (0.09, 0.0, color),
        (0.085, 0.06, color),
        (0.045, 0.08, 0xFFF0B0),
        (0.07, 0.15, 0xFFF0B0),
        (0.04, 0.23, color),
        (0.06, 0.25, color),
        (0.0, 0.31, 0),
    ];
    let guard = wire(
        &[
            vec3(0.08, 0.05, 0.0),
            vec3(0.1, 0.22, 0.0),
            vec3(0.03, 0.28, 0.0),
        ],
        0.009,
        color,
    );
    turned(&outline, 7)
        .and(guard.symmetric())
        .and(bail(0.09, 0.17, 0.004, STEEL).at(0.0, 0.24, 0.0))
}

/// A cartwheel on its edge.
pub(crate) fn cartwheel(random: &mut Random) -> Mesh {
    let color = random.pick(&[TEAL, WOOD, WHITE]);
    let spokes = around(10, &|_| {
        wire(&[Vec3::zeros(), vec3(0.0, 0.0, 0.38)], 0.016, color)
    });
    let hub = turned(
        &[(0.07, -0.04, LEATHER), (0.055, 0.06, SOOT), (0.0, 0.06, 0)],
        6,
    );
    plain(torus(0.39, 0.03, 14, 3), color)
        .and(spokes)
        .and(hub)
        .pitched(74.0)
        .at(0.0, 0.38, 0.0)
}

pub(crate) fn cartridge(_: &mut Random) -> Mesh {
    let outline = [
        (0.0, 0.0, BRASS),
        (0.018, 0.0, BRASS),
        (0.016, 0.12, BRASS),
        (0.011, 0.135, 0xD87848),
        (0.0, 0.19, 0),
    ];
    on_its_side(turned(&outline, 5), 0.018)
}

pub(crate) fn shell_case(_: &mut Random) -> Mesh {
    let outline = [
        (0.0, 0.0, 0xC89030),
        (0.056, 0.0, BRASS),
        (0.048, 0.015, BRASS),
        (0.044, 0.4, SOOT),
        (0.0, 0.33, 0),
    ];
    on_its_side(turned(&outline, 8), 0.05)
}

pub(crate) fn binoculars(_: &mut Random) -> Mesh {
    let outline = [
        (0.0, 0.0, SOOT),
        (0.018, 0.0, SOOT),
        (0.018, 0.04, OLIVE),
        (0.032, 0.06, OLIVE),
        (0.034, 0.17, 0x78C8F8),
        (0.0, 0.165, 0),
    ];
    let barrel = on_its_side(turned(&outline, 6), 0.036)
        .turned(90.0)
        .at(0.042, 0.0, 0.0);
    barrel.symmetric().and(stick(
        vec3(-0.03, 0.04, 0.0),
        vec3(0.03, 0.04, 0.0),
        0.014,
        SOOT,
    ))
}

pub(crate) fn canteen(_: &mut Random) -> Mesh {
    let flask = turned(
        &[
            (0.085, 0.0, SOOT),
            (0.1, 0.025, OLIVE),
            (0.07, 0.055, OLIVE),
            (0.0, 0.065, 0),
        ],
        9,
    );
    flask
        .and(stick(
            vec3(0.09, 0.028, 0.0),
            vec3(0.135, 0.028, 0.0),
            0.018,
            STEEL,
        ))
        .and(
            bail(0.1, 0.26, 0.008, LEATHER)
                .pitched(90.0)
                .turned(80.0)
                .at(0.0, 0.008, 0.0),
        )
}

pub(crate) fn fire_extinguisher(_: &mut Random) -> Mesh {
    let outline = [
        (0.08, 0.0, RED),
        (0.08, 0.16, WHITE),
        (0.08, 0.28, RED),
        (0.08, 0.38, RED),
        (0.02, 0.46, STEEL),
        (0.02, 0.52, 0),
    ];
    let hose = [
        vec3(-0.08, 0.56, 0.0),
        vec3(0.0, 0.51, 0.0),
        vec3(0.11, 0.46, 0.0),
        vec3(0.11, 0.2, 0.0),
    ];
    turned(&outline, 8).and(wire(&hose, 0.013, SOOT))
}
