//! A campsite.

use super::clutter::log;
use super::rocks::boulder;
use super::{
    BLUE, IRON, ORANGE, RED, SOOT, TEAL, WHITE, YELLOW, around, bar, coat, metal, painted, plinth,
    pole, standing, timber,
};
use crate::kit::shapes::{block, cylinder, fan, lathe, panel, prism};
use crate::kit::{Mesh, Random, Vec3, vec3};
use crate::textures::{CANVAS, GRANITE, PAINTED_BOARDS, PAINTED_METAL, PLANKS, WINDOW};
use crate::track::Object;

/// A ridge tent with its door towards +Z.
pub(crate) fn ridge_tent(color: u32) -> Object {
    let cloth = standing(prism(
        &[
            [-1.3, 0.0],
            [1.3, 0.0],
            [1.15, 0.4],
            [0.0, 1.7],
            [-1.15, 0.4],
        ],
        2.8,
    ));
    let door = coat(
        fan(&[
            vec3(-0.55, 0.0, 1.42),
            vec3(0.55, 0.0, 1.42),
            vec3(0.0, 1.45, 1.42),
        ]),
        CANVAS,
        SOOT,
    );
    let guys = around(2, &|_| {
        bar(vec3(0.0, 1.7, 1.4), vec3(0.7, 0.0, 2.6), 0.008, WHITE).symmetric()
    });
    Object::solid(coat(cloth, CANVAS, color)).with_detail(door.and(guys))
}

pub(crate) fn dome_tent(color: u32) -> Object {
    let dome = lathe(
        &[(1.6, 0.0), (1.5, 0.5), (1.15, 1.05), (0.6, 1.4), (0.0, 1.5)],
        6,
    )
    .turned(30.0)
    .smoothed(35.0);
    let door = |p: Vec3| p.z > 0.9 && p.x.abs() < 0.5 && p.y < 1.0;
    Object::solid(painted(dome.made_of(CANVAS), &|p| {
        if door(p) {
            IRON
        } else if p.y > 1.05 {
            WHITE
        } else {
            color
        }
    }))
}

/// A caravan along X, with its door towards +Z.
pub(crate) fn caravan(color: u32) -> Object {
    let skirt = prism(
        &[
            [-2.1, 0.4],
            [2.0, 0.4],
            [2.35, 0.75],
            [2.4, 1.15],
            [-2.3, 1.15],
            [-2.3, 0.7],
        ],
        2.1,
    );
    let cabin = prism(
        &[
            [-2.3, 1.15],
            [2.4, 1.15],
            [2.15, 2.05],
            [1.6, 2.45],
            [-1.7, 2.5],
            [-2.2, 2.15],
        ],
        2.1,
    );
    let wheel = coat(cylinder(0.34, 0.22, 10), CANVAS, SOOT)
        .and(metal(cylinder(0.18, 0.24, 8), WHITE))
        .pitched(90.0)
        .at(0.0, 0.33, 0.87);
    let hitch = bar(vec3(2.0, 0.45, 0.0), vec3(3.3, 0.45, 0.0), 0.05, IRON).and(bar(
        vec3(3.0, 0.45, 0.0),
        vec3(3.0, 0.0, 0.0),
        0.04,
        IRON,
    ));
    let windows = around(2, &|_| {
        panel(1.0, 0.65)
            .at(1.15, 1.35, 1.07)
            .wrapped(WINDOW)
            .symmetric()
    });
    let door = coat(panel(0.65, 1.6).at(0.0, 0.7, 1.07), PAINTED_METAL, 0xC8CCD0);
    Object::solid(
        metal(skirt, color)
            .and(metal(cabin, WHITE))
            .and(around(2, &|_| wheel.clone()))
            .and(hitch),
    )
    .with_detail(windows.and(door))
}

pub(crate) fn picnic_table() -> Object {
    let frame = timber(vec3(0.7, 0.0, 0.7), vec3(0.7, 0.72, 0.25), 0.07).and(timber(
        vec3(0.7, 0.0, -0.7),
        vec3(0.7, 0.72, -0.25),
        0.07,
    ));
    let bearer = timber(vec3(0.7, 0.4, -0.8), vec3(0.7, 0.4, 0.8), 0.06);
    let boards = block(1.9, 0.05, 0.8)
        .at(0.0, 0.72, 0.0)
        .and(around(2, &|_| block(1.9, 0.05, 0.28).at(0.0, 0.43, 0.7)));
    Object::solid(frame.symmetric()).with_detail(bearer.symmetric().and(boards.made_of(PLANKS)))
}

/// A ring of stones with firewood, and logs to sit on.
pub(crate) fn campfire(random: &mut Random) -> Object {
    let stones: Mesh = (0..7)
        .map(|i| {
            boulder(random, GRANITE, 0.2)
                .solid
                .at(0.0, 0.0, 0.6)
                .turned(51.4 * i as f32)
        })
        .collect();
    let wood = around(5, &|_| {
        coat(
            pole(vec3(0.0, 0.0, 0.35), vec3(0.03, 0.55, -0.05), 0.04),
            PLANKS,
            0x70584C,
        )
    });
    Object::solid(stones.and(around(3, &|_| log(1.6, 0.18).at(0.0, 0.0, 1.8)))).with_detail(wood)
}

pub(crate) fn woodpile() -> Object {
    let places = [
        (-0.42, 0.0),
        (0.0, 0.0),
        (0.42, 0.0),
        (-0.21, 0.35),
        (0.21, 0.35),
        (0.0, 0.7),
    ];
    Object::solid(
        places
            .into_iter()
            .map(|(z, y)| log(2.6, 0.21).at(0.3 * z - 0.1 * y, y, z))
            .collect(),
    )
}

/// A carved and painted pole whose faces look along +Z.
pub(crate) fn totem() -> Object {
    let head = |(i, color): (usize, u32)| {
        let eye = coat(panel(0.3, 0.26), CANVAS, WHITE).and(coat(
            panel(0.13, 0.16).at(0.0, 0.04, 0.02),
            CANVAS,
            SOOT,
        ));
        let beak = lathe(&[(0.2, 0.0), (0.0, 0.6)], 3)
            .pitched(105.0)
            .at(0.0, 0.55, 0.4);
        let log = lathe(
            &[
                (0.42, 0.0),
                (0.56, 0.2),
                (0.56, 1.1),
                (0.42, 1.3),
                (0.0, 1.3),
            ],
            6,
        );
        coat(log.turned(30.0), PAINTED_BOARDS, color)
            .and(eye.at(0.2, 0.72, 0.51).symmetric())
            .and(coat(beak, CANVAS, YELLOW))
            .at(0.0, 1.3 * i as f32, 0.0)
    };
    let wing = prism(&[[0.4, 4.1], [1.7, 4.4], [2.2, 5.1], [0.4, 4.9]], 0.12).symmetric();
    Object::solid(
        [RED, TEAL, ORANGE, BLUE]
            .into_iter()
            .enumerate()
            .map(head)
            .collect(),
    )
    .with_detail(coat(wing, PAINTED_BOARDS, RED))
}

/// Washing on a line along X.
pub(crate) fn washing(colors: &[u32]) -> Object {
    let posts = pole(vec3(2.2, 0.0, 0.0), vec3(2.2, 2.0, 0.0), 0.04).symmetric();
    let cloth = |(i, &color): (usize, &u32)| {
        let drop = 0.6 + 0.2 * (i % 3) as f32;
        coat(
            panel(0.55, drop)
                .at(0.68 * i as f32 - 1.7, 1.9 - drop, 0.0)
                .two_sided(),
            CANVAS,
            color,
        )
    };
    let line = bar(vec3(-2.2, 1.9, 0.0), vec3(2.2, 1.9, 0.0), 0.008, WHITE);
    Object::solid(posts)
        .with_detail(line)
        .with_leaves(colors.iter().enumerate().map(cloth).collect())
}

pub(crate) fn cool_box(color: u32) -> Object {
    Object::solid(
        metal(plinth(0.55, 0.32, 0.36), color)
            .and(metal(block(0.58, 0.07, 0.39).at(0.0, 0.32, 0.0), WHITE)),
    )
}

/// Two toadstools as tall as a car's wheel.
pub(crate) fn toadstools(random: &mut Random) -> Object {
    let stalk = coat(lathe(&[(0.022, -0.02), (0.016, 0.13)], 3), CANVAS, WHITE);
    let cap = coat(
        lathe(&[(0.085, 0.11), (0.055, 0.155), (0.0, 0.17)], 5),
        CANVAS,
        random.pick(&[0xE8402C, 0xD89050]),
    );
    let one = stalk.and(cap);
    Object::detail(
        one.clone()
            .scaled(0.7)
            .at(0.14, 0.0, 0.05)
            .and(one.scaled(random.range(1.0, 1.4))),
    )
}
