//! Hand tools.

use super::{STEEL, WOOD, bail, bright, mirrored, on_its_side, plain, slab, stick, turned, wire};
use crate::kit::math::{cos, sin};
use crate::kit::shapes::{cuboid, prism, tube};
use crate::kit::{Mesh, Random, vec3};
use crate::scenery::{BLUE, IRON, RED, SOOT, WHITE, YELLOW};

pub(crate) fn spanner(_: &mut Random) -> Mesh {
    let jaw = bail(0.024, 0.032, 0.011, STEEL)
        .pitched(-90.0)
        .at(0.0, 0.008, 0.14);
    let shank = plain(
        slab(&mirrored(&[[0.013, 0.11], [0.013, -0.11]]), 0.012),
        STEEL,
    );
    shank.and(jaw.clone().turned(180.0)).and(jaw)
}

pub(crate) fn screwdriver(random: &mut Random) -> Mesh {
    let grip = random.pick(&[RED, YELLOW, BLUE]);
    let outline = [
        (0.0, 0.0, SOOT),
        (0.017, 0.012, grip),
        (0.015, 0.11, SOOT),
        (0.005, 0.12, STEEL),
        (0.004, 0.27, 0),
    ];
    on_its_side(turned(&outline, 5), 0.017)
}

pub(crate) fn hammer(_: &mut Random) -> Mesh {
    let head = prism(
        &[
            [-0.06, -0.016],
            [0.02, -0.016],
            [0.085, -0.03],
            [0.02, 0.018],
            [-0.06, 0.018],
        ],
        0.03,
    );
    plain(head.pitched(90.0).at(0.0, 0.016, 0.15), IRON)
        .and(stick(
            vec3(0.0, 0.014, 0.15),
            vec3(0.0, 0.014, -0.05),
            0.013,
            WOOD,
        ))
        .and(stick(
            vec3(0.0, 0.014, -0.05),
            vec3(0.0, 0.014, -0.18),
            0.017,
            RED,
        ))
}

pub(crate) fn saw(random: &mut Random) -> Mesh {
    let blade = slab(
        &[[0.045, 0.3], [0.06, -0.15], [-0.06, -0.15], [-0.005, 0.3]],
        0.008,
    );
    let grip = bail(0.045, 0.11, 0.015, bright(random))
        .pitched(-90.0)
        .at(0.0, 0.014, -0.14);
    plain(blade, STEEL).and(grip)
}

pub(crate) fn torch(random: &mut Random) -> Mesh {
    let color = bright(random);
    let outline = [
        (0.0, 0.0, SOOT),
        (0.022, 0.002, color),
        (0.022, 0.15, SOOT),
        (0.04, 0.19, color),
        (0.04, 0.22, WHITE),
        (0.0, 0.215, 0),
    ];
    on_its_side(turned(&outline, 7), 0.04)
}

pub(crate) fn horseshoe(_: &mut Random) -> Mesh {
    let bend = [-140.0, -90.0, -35.0, 35.0, 90.0, 140.0]
        .map(|turn| vec3(0.06 * sin(turn), 0.008, 0.07 * cos(turn)));
    wire(&bend, 0.014, IRON)
}

fn shaft(from: f32, to: f32) -> Mesh {
    stick(vec3(0.0, from, 0.0), vec3(0.0, to, 0.0), 0.016, WOOD)
}

pub(crate) fn shovel(_: &mut Random) -> Mesh {
    let blade = prism(
        &[
            [0.0, 0.0],
            [0.1, 0.08],
            [0.11, 0.28],
            [-0.11, 0.28],
            [-0.1, 0.08],
        ],
        0.012,
    );
    let grip = bail(0.055, -0.09, 0.011, RED).and(stick(
        vec3(-0.06, 0.0, 0.0),
        vec3(0.06, 0.0, 0.0),
        0.013,
        RED,
    ));
    plain(blade, 0x8890A0)
        .and(shaft(0.2, 0.88))
        .and(grip.at(0.0, 0.96, 0.0))
}

pub(crate) fn pickaxe(_: &mut Random) -> Mesh {
    let stations = [
        (-0.28, 0.1, 0.0),
        (-0.14, 0.04, 0.016),
        (0.0, 0.025, 0.024),
        (0.14, 0.04, 0.016),
        (0.28, 0.1, 0.0),
    ];
    let head = tube(&stations.map(|(x, y, radius)| (vec3(x, y, 0.0), radius)), 4);
    plain(head, 0x586078).and(shaft(0.0, 0.82))
}

pub(crate) fn rake(_: &mut Random) -> Mesh {
    let tine = |index: i32| {
        wire(
            &[vec3(0.0, 0.32, 0.0), vec3(0.05 * index as f32, 0.0, 0.0)],
            0.009,
            0x38B058,
        )
    };
    (-4..=4).map(tine).collect::<Mesh>().and(shaft(0.3, 1.25))
}

pub(crate) fn broom(_: &mut Random) -> Mesh {
    let bristles = prism(
        &[[-0.16, 0.0], [0.16, 0.0], [0.13, 0.1], [-0.13, 0.1]],
        0.05,
    );
    plain(bristles, 0xF0D070)
        .and(plain(cuboid(0.28, 0.04, 0.06).at(0.0, 0.12, 0.0), RED))
        .and(shaft(0.1, 1.2))
}
