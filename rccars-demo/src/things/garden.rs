//! What is found in a garden, a wood or on a strand.

use super::{WOOD, bail, on_its_side, plain, stick, turned};
use crate::kit::shapes::{fan, sphere};
use crate::kit::{Mesh, Random, vec3};
use crate::scenery::{BLUE, ORANGE, PINK, RED, SOOT, TEAL, WHITE, YELLOW, around};

const TERRACOTTA: u32 = 0xD87040;

pub(crate) fn watering_can(random: &mut Random) -> Mesh {
    let color = random.pick(&[0x38B058, TEAL, RED]);
    let rose = turned(
        &[(0.014, 0.0, color), (0.05, 0.05, YELLOW), (0.0, 0.06, 0)],
        6,
    )
    .rolled(-48.0);
    turned(
        &[
            (0.125, 0.0, color),
            (0.115, 0.26, color),
            (0.07, 0.28, SOOT),
            (0.0, 0.26, 0),
        ],
        9,
    )
    .and(stick(
        vec3(0.1, 0.05, 0.0),
        vec3(0.34, 0.28, 0.0),
        0.019,
        color,
    ))
    .and(rose.at(0.33, 0.27, 0.0))
    .and(
        bail(0.11, 0.13, 0.012, color)
            .rolled(70.0)
            .at(-0.09, 0.16, 0.0),
    )
}

pub(crate) fn flowerpot(random: &mut Random) -> Mesh {
    let petals = random.pick(&[RED, PINK, YELLOW]);
    let outline = [
        (0.1, 0.0, TERRACOTTA),
        (0.14, 0.2, 0xE88858),
        (0.155, 0.2, 0xE88858),
        (0.155, 0.25, 0x483020),
        (0.0, 0.22, 0),
    ];
    let flower = |index: usize| {
        let top = vec3(0.0, 0.42 + 0.05 * (index % 2) as f32, 0.1);
        let cup = turned(
            &[
                (0.0, 0.0, petals),
                (0.036, 0.025, petals),
                (0.028, 0.08, SOOT),
                (0.0, 0.05, 0),
            ],
            4,
        );
        let leaf = fan(&[
            vec3(0.03, 0.22, 0.04),
            vec3(0.08, 0.4, 0.15),
            vec3(-0.02, 0.25, 0.07),
        ])
        .two_sided();
        stick(vec3(0.0, 0.22, 0.03), top, 0.006, 0x48A038)
            .and(cup.moved(top))
            .and(plain(leaf, 0x48A038))
    };
    turned(&outline, 8).and(around(4, &flower))
}

pub(crate) fn amphora(_: &mut Random) -> Mesh {
    let outline = [
        (0.07, 0.0, TERRACOTTA),
        (0.17, 0.22, SOOT),
        (0.185, 0.3, TERRACOTTA),
        (0.16, 0.42, TERRACOTTA),
        (0.06, 0.5, TERRACOTTA),
        (0.085, 0.62, SOOT),
        (0.0, 0.58, 0),
    ];
    turned(&outline, 9).and(
        bail(0.08, 0.08, 0.014, TERRACOTTA)
            .rolled(-60.0)
            .at(0.11, 0.5, 0.0)
            .symmetric(),
    )
}

pub(crate) fn gnome(random: &mut Random) -> Mesh {
    const SKIN: u32 = 0xFFC8A0;
    let coat = random.pick(&[BLUE, 0x38B058]);
    let outline = [
        (0.085, 0.0, SOOT),
        (0.08, 0.05, coat),
        (0.11, 0.12, SOOT),
        (0.11, 0.14, coat),
        (0.06, 0.25, SKIN),
        (0.065, 0.33, RED),
        (0.075, 0.33, RED),
        (0.0, 0.53, 0),
    ];
    let beard = turned(
        &[
            (0.0, 0.14, WHITE),
            (0.06, 0.24, WHITE),
            (0.045, 0.28, WHITE),
            (0.0, 0.28, 0),
        ],
        5,
    );
    let eye = plain(sphere(0.009, 3), SOOT).at(0.024, 0.31, 0.058);
    turned(&outline, 8)
        .and(beard.at(0.0, 0.0, 0.06))
        .and(plain(sphere(0.018, 4), 0xFF9878).at(0.0, 0.29, 0.072))
        .and(eye.symmetric())
}

pub(crate) fn pine_cone(_: &mut Random) -> Mesh {
    let [dark, light] = [0x583018, 0xA87040];
    let outline = [
        (0.0, 0.0, dark),
        (0.036, 0.02, light),
        (0.024, 0.04, dark),
        (0.036, 0.05, light),
        (0.018, 0.075, dark),
        (0.026, 0.083, light),
        (0.0, 0.125, 0),
    ];
    on_its_side(turned(&outline, 5).faceted(), 0.034)
}

/// A spiral shell.
pub(crate) fn whelk(random: &mut Random) -> Mesh {
    let band = random.pick(&[ORANGE, PINK, WOOD]);
    let outline = [
        (0.0, 0.0, band),
        (0.03, 0.04, WHITE),
        (0.044, 0.08, band),
        (0.026, 0.1, WHITE),
        (0.024, 0.118, band),
        (0.0, 0.16, 0),
    ];
    on_its_side(turned(&outline, 6), 0.04)
}

pub(crate) fn starfish(random: &mut Random) -> Mesh {
    let arm = fan(&[
        vec3(0.0, 0.03, 0.0),
        vec3(-0.026, 0.006, 0.036),
        vec3(0.0, 0.01, 0.115),
        vec3(0.026, 0.006, 0.036),
    ]);
    plain(
        around(5, &|_| arm.clone()),
        random.pick(&[RED, ORANGE, 0xB060D0]),
    )
}

/// A float that has come off a net.
pub(crate) fn net_float(random: &mut Random) -> Mesh {
    let color = random.pick(&[ORANGE, RED, YELLOW]);
    let outline = [
        (0.0, 0.0, SOOT),
        (0.03, 0.005, color),
        (0.058, 0.06, WHITE),
        (0.058, 0.12, color),
        (0.03, 0.18, SOOT),
        (0.0, 0.185, 0),
    ];
    on_its_side(turned(&outline, 7), 0.056)
}
