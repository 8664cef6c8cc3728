//! A day at the seaside.

use super::buildings::House;
use super::{BLUE, RED, WHITE, around, bar, coat, metal, painted, plinth, pole, standing};
use crate::kit::math::{profile, sin, yaw_of};
use crate::kit::shapes::{block, cuboid, cylinder, fan, lathe, sheet, surface, torus};
use crate::kit::{Material, Mesh, Random, Vec3, vec3};
use crate::textures::{CANVAS, MASONRY, PAINTED_BOARDS, PLANKS, PLASTER, SAND};
use crate::track::Object;

pub(crate) fn hut(color: u32) -> Object {
    House {
        size: [2.3, 2.2, 2.6],
        walls: (PAINTED_BOARDS, color),
        roof: WHITE,
        trim: WHITE,
        sign: None,
    }
    .build()
}

/// Alternates `color` with white in `count` sectors about Y.
fn sectors(mesh: Mesh, count: usize, color: u32) -> Mesh {
    let sector = |p: Vec3| ((yaw_of(p.x, p.z) + 360.0) / 360.0 * count as f32) as usize;
    painted(mesh, &|p| {
        if sector(p).is_multiple_of(2) {
            color
        } else {
            WHITE
        }
    })
}

pub(crate) fn parasol(color: u32) -> Object {
    let canopy = sectors(
        lathe(&[(1.25, 1.68), (1.25, 1.8), (0.7, 2.08), (0.0, 2.2)], 10)
            .faceted()
            .made_of(CANVAS),
        10,
        color,
    );
    let tilt = |mesh: Mesh| mesh.pitched(9.0);
    // The cloth is lit like leaves, so it glows with the sun behind it.
    let underside = canopy.clone().flipped().at(0.0, -0.01, 0.0);
    Object::solid(tilt(bar(
        vec3(0.0, -0.2, 0.0),
        vec3(0.0, 2.3, 0.0),
        0.025,
        WHITE,
    )))
    .with_leaves(tilt(canopy.and(underside)))
}

pub(crate) fn deckchair(color: u32) -> Object {
    let head = vec3(0.3, 0.9, -0.55);
    let knee = vec3(0.3, 0.36, 0.45);
    let side = pole(vec3(0.3, 0.0, 0.4), head, 0.025)
        .and(pole(vec3(0.3, 0.0, -0.55), knee, 0.025))
        .and(pole(vec3(0.3, 0.0, -0.5), vec3(0.3, 0.65, -0.29), 0.02));
    let cloth = surface(5, 3, |s, t| {
        let p = knee.lerp(&head, t);
        vec3(0.56 * (s - 0.5), p.y - 0.26 * sin(180.0 * t), p.z)
    });
    let striped = painted(cloth.two_sided().made_of(CANVAS), &|p| {
        if (0.056..0.168).contains(&p.x.abs()) {
            WHITE
        } else {
            color
        }
    });
    Object::solid(side.symmetric()).with_detail(striped)
}

/// A parasol with a chair to each side.
pub(crate) fn sun_spot(color: u32) -> Object {
    let chair = deckchair(color);
    let pair = chair.map(&|mesh| mesh.turned(-12.0).at(0.75, 0.0, 0.5).symmetric());
    let shade = parasol(color);
    Object {
        solid: pair.solid.and(shade.solid),
        detail: pair.detail,
        leaves: shade.leaves,
        disguise: None,
    }
}

/// An open boat along Z, with its keel on the origin.
fn hull(long: f32, color: u32) -> Mesh {
    const BEAM: [(f32, f32); 4] = [(0.0, 0.72), (0.4, 1.0), (0.75, 0.75), (1.0, 0.0)];
    const RIB: [(f32, f32); 7] = [
        (1.0, 1.0),
        (0.92, 0.6),
        (0.6, 0.15),
        (0.0, 0.0),
        (-0.6, 0.15),
        (-0.92, 0.6),
        (-1.0, 1.0),
    ];
    let rib = |station: usize| -> Vec<Vec3> {
        let t = station as f32 / 5.0;
        let half = 0.19 * long * profile(&BEAM, t);
        let sheer = long * (0.15 + 0.06 * t * t);
        RIB.iter()
            .map(|&(x, y)| vec3(x * half, y * sheer, long * (t - 0.5 + 0.08 * t * y)))
            .collect()
    };
    let ribs: Vec<_> = (0..=5).map(rib).collect();
    let inside = sheet(&ribs).and(fan(&ribs[0]).flipped()).smoothed(50.0);
    let outside = painted(inside.clone().flipped().made_of(PAINTED_BOARDS), &|p| {
        if p.y > 0.1 * long { WHITE } else { color }
    });
    let thwarts =
        [-0.25, 0.05].map(|z| cuboid(0.33 * long, 0.04, 0.26).at(0.0, 0.12 * long, z * long));
    outside.and(inside.and(thwarts.into_iter().collect()).made_of(PLANKS))
}

/// A rowing boat heeled over on the sand.
pub(crate) fn rowing_boat(color: u32) -> Object {
    Object::solid(hull(3.6, color).rolled(14.0).at(0.0, -0.03, 0.0))
}

/// A yacht afloat at the origin.
pub(crate) fn yacht(color: u32) -> Object {
    let top = vec3(0.0, 9.0, 0.6);
    let main = fan(&[vec3(0.0, 1.6, 0.5), vec3(0.9, 1.6, -3.0), top]).made_of(CANVAS);
    let jib = coat(
        fan(&[vec3(0.0, 1.3, 3.7), vec3(0.7, 1.4, 0.7), top * 0.9]),
        CANVAS,
        color,
    );
    let cabin = metal(block(1.5, 1.2, 2.2), WHITE).and(bar(vec3(0.0, 0.0, 0.6), top, 0.06, WHITE));
    Object::detail(hull(7.0, color).at(0.0, -0.35, 0.0).and(cabin))
        .with_leaves(main.and(jib).two_sided())
}

pub(crate) fn sandcastle() -> Object {
    let turret = |radius: f32, height: f32| {
        lathe(
            &[(radius, -0.05), (0.75 * radius, height), (0.0, height)],
            7,
        )
    };
    let walls = around(4, &|_| {
        turret(0.15, 0.34)
            .at(0.42, 0.0, 0.42)
            .and(plinth(0.8, 0.2, 0.1).at(0.0, 0.0, 0.42))
    });
    let castle = coat(
        walls.and(turret(0.27, 0.42)).and(turret(0.15, 0.66)),
        Material { span: 1.0, ..SAND },
        0xE8DCC8,
    );
    let flag = coat(
        fan(&[
            vec3(0.0, 0.8, 0.0),
            vec3(0.18, 0.86, 0.0),
            vec3(0.0, 0.92, 0.0),
        ])
        .two_sided(),
        CANVAS,
        RED,
    );
    Object::solid(castle).with_detail(flag.and(bar(
        vec3(0.0, 0.6, 0.0),
        vec3(0.0, 0.92, 0.0),
        0.006,
        WHITE,
    )))
}

pub(crate) fn swim_ring(color: u32) -> Object {
    Object::solid(sectors(
        torus(0.36, 0.12, 12, 6).at(0.0, 0.1, 0.0).made_of(PLASTER),
        6,
        color,
    ))
}

/// A surfboard stuck in the sand.
pub(crate) fn surfboard(color: u32) -> Object {
    let board = lathe(
        &[
            (0.18, -0.2),
            (0.28, 0.6),
            (0.27, 1.1),
            (0.22, 1.45),
            (0.12, 1.8),
            (0.0, 1.95),
        ],
        6,
    )
    .stretched(1.0, 1.0, 0.14);
    Object::solid(
        painted(board.made_of(PLASTER), &|p| {
            if (1.1..1.45).contains(&p.y) {
                WHITE
            } else {
                color
            }
        })
        .pitched(-9.0),
    )
}

pub(crate) fn buoy() -> Object {
    let float = metal(
        lathe(
            &[
                (0.5, -0.3),
                (0.55, 0.25),
                (0.2, 0.5),
                (0.08, 1.4),
                (0.0, 1.45),
            ],
            7,
        ),
        RED,
    );
    Object::detail(
        float
            .and(metal(cylinder(0.2, 0.25, 6).at(0.0, 0.95, 0.0), BLUE))
            .pitched(7.0),
    )
}

/// An ancient column, whole or broken off.
pub(crate) fn column(random: &mut Random, whole: bool) -> Object {
    let height = if whole { 4.2 } else { random.range(0.9, 2.8) };
    let shaft = lathe(
        &[(0.52, 0.3), (0.4, 0.5), (0.34, height), (0.0, height + 0.1)],
        10,
    )
    .faceted();
    let mut mesh =
        coat(shaft, PLASTER, 0xFFF0D8).and(coat(plinth(1.15, 0.32, 1.15), MASONRY, WHITE));
    if whole {
        mesh.append(coat(
            block(1.0, 0.3, 1.0).at(0.0, height, 0.0),
            PLASTER,
            0xFFF0D8,
        ));
    }
    Object::solid(standing(mesh))
}

/// Two columns `span` metres apart along X, under a lintel.
pub(crate) fn portal(random: &mut Random, span: f32) -> Object {
    let columns = column(random, true)
        .solid
        .at(span / 2.0, 0.0, 0.0)
        .symmetric();
    let lintel = block(span + 1.3, 0.7, 0.9).and(block(span + 1.8, 0.2, 1.2).at(0.0, 0.7, 0.0));
    Object::solid(columns).with_detail(coat(lintel.at(0.0, 4.5, 0.0), MASONRY, WHITE))
}

/// A fishing boat half buried in the sand.
pub(crate) fn wreck() -> Object {
    let mast = pole(vec3(0.0, 0.0, 1.0), vec3(0.0, 6.5, 1.0), 0.12).and(pole(
        vec3(-1.6, 5.0, 1.0),
        vec3(1.6, 4.6, 1.0),
        0.07,
    ));
    Object::solid(
        hull(9.0, BLUE)
            .and(mast)
            .rolled(22.0)
            .pitched(-8.0)
            .at(0.0, -0.35, 0.0),
    )
}
