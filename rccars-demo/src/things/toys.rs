//! Other toys, and things for games.

use super::{
    STEEL, WOOD, bail, bright, mirrored, on_its_side, plain, slab, stick, striped, turned, wire,
};
use crate::kit::math::sin;
use crate::kit::shapes::{cuboid, fan, sphere, surface, torus};
use crate::kit::{Mesh, Random, Vec3, vec3};
use crate::scenery::{HOLIDAY, SOOT, WHITE, around, painted};
use crate::textures::PLAIN;

pub(crate) fn spade(random: &mut Random) -> Mesh {
    let color = bright(random);
    let blade = slab(
        &mirrored(&[[0.025, 0.24], [0.062, 0.19], [0.062, 0.08]]),
        0.012,
    );
    let grip = bail(0.04, 0.06, 0.009, color)
        .pitched(90.0)
        .at(0.0, 0.012, -0.24);
    plain(blade, color)
        .and(stick(
            vec3(0.0, 0.014, 0.12),
            vec3(0.0, 0.014, -0.18),
            0.012,
            color,
        ))
        .and(grip)
        .and(stick(
            vec3(-0.045, 0.012, -0.24),
            vec3(0.045, 0.012, -0.24),
            0.01,
            color,
        ))
}

pub(crate) fn frisbee(random: &mut Random) -> Mesh {
    let color = bright(random);
    turned(
        &[
            (0.125, 0.0, color),
            (0.115, 0.02, color),
            (0.08, 0.026, WHITE),
            (0.06, 0.028, color),
            (0.0, 0.03, 0),
        ],
        10,
    )
}

pub(crate) fn tennis_ball(_: &mut Random) -> Mesh {
    let felt = 0xD8F040;
    let outline = [
        (0.0, -0.036, felt),
        (0.027, -0.024, felt),
        (0.036, -0.003, WHITE),
        (0.036, 0.003, felt),
        (0.027, 0.024, felt),
        (0.0, 0.036, 0),
    ];
    turned(&outline, 7).rolled(50.0).at(0.0, 0.032, 0.0)
}

pub(crate) fn bat(random: &mut Random) -> Mesh {
    let face = slab(
        &mirrored(&[[0.04, 0.2], [0.095, 0.14], [0.095, 0.05], [0.03, -0.03]]),
        0.014,
    );
    plain(face, bright(random)).and(stick(
        vec3(0.0, 0.014, 0.0),
        vec3(0.0, 0.014, -0.17),
        0.016,
        WOOD,
    ))
}

pub(crate) fn crayon(random: &mut Random) -> Mesh {
    let color = bright(random);
    on_its_side(
        turned(
            &[
                (0.009, 0.0, color),
                (0.009, 0.17, WOOD),
                (0.004, 0.195, color),
                (0.0, 0.21, 0),
            ],
            4,
        ),
        0.011,
    )
}

/// A few building bricks.
pub(crate) fn bricks(random: &mut Random) -> Mesh {
    let brick = |index: usize| {
        let stud = turned(
            &[
                (0.012, 0.036, WHITE),
                (0.012, 0.046, WHITE),
                (0.0, 0.046, 0),
            ],
            4,
        );
        let body = slab(&mirrored(&[[0.042, 0.022], [0.042, -0.022]]), 0.036);
        plain(
            body.and(stud.at(0.021, 0.0, 0.0).symmetric()),
            bright(random),
        )
        .turned(random.spread(90.0))
        .at(0.11 * index as f32 - 0.11, 0.0, random.spread(0.08))
    };
    (0..3).map(brick).collect()
}

pub(crate) fn rubber_duck(_: &mut Random) -> Mesh {
    let body = sphere(0.045, 6)
        .stretched(1.0, 0.8, 1.35)
        .at(0.0, 0.028, 0.0);
    let head = sphere(0.028, 6).at(0.0, 0.078, 0.03);
    let beak = turned(&[(0.014, 0.0, 0xFF7018), (0.0, 0.03, 0)], 4)
        .pitched(95.0)
        .at(0.0, 0.074, 0.05);
    let eye = plain(sphere(0.006, 3), SOOT).at(0.018, 0.087, 0.046);
    plain(body.and(head), 0xFFE020)
        .and(beak)
        .and(eye.symmetric())
}

pub(crate) fn bucket(random: &mut Random) -> Mesh {
    let color = bright(random);
    let outline = [
        (0.1, 0.0, color),
        (0.13, 0.22, WHITE),
        (0.142, 0.22, WHITE),
        (0.142, 0.245, color),
        (0.115, 0.19, 0xF0D8A0),
        (0.0, 0.21, 0),
    ];
    let spade = spade(random).pitched(70.0).at(0.02, 0.3, -0.02);
    turned(&outline, 10)
        .and(
            bail(0.145, 0.17, 0.006, WHITE)
                .pitched(115.0)
                .at(0.0, 0.225, 0.0),
        )
        .and(spade)
}

/// An air bed on its long edge.
pub(crate) fn air_bed(random: &mut Random) -> Mesh {
    const RIBS: usize = 8;
    let side = surface(2 * RIBS, 3, |s, t| {
        let swell = 0.04 + 0.035 * sin(180.0 * RIBS as f32 * s).abs();
        vec3(
            1.28 * (s - 0.5),
            0.55 * t,
            swell * sin(180.0 * t).abs().sqrt() * sin(180.0 * s).abs().sqrt().sqrt(),
        )
    });
    let bed = side
        .clone()
        .and(side.stretched(1.0, 1.0, -1.0))
        .smoothed(70.0);
    striped(bed, 0.16, [bright(random), WHITE]).pitched(-16.0)
}

pub(crate) fn lifebuoy_adrift(_: &mut Random) -> Mesh {
    let quarters = |p: Vec3| {
        if p.x.abs().min(p.z.abs()) < 0.085 && p.x * p.z > 0.0 {
            WHITE
        } else {
            0xFF5820
        }
    };
    painted(torus(0.22, 0.06, 12, 5).wrapped(PLAIN), &quarters).at(0.0, 0.04, 0.0)
}

/// A lifebuoy on its edge.
pub(crate) fn lifebuoy(random: &mut Random) -> Mesh {
    lifebuoy_adrift(random).pitched(74.0).at(0.0, 0.26, 0.0)
}

pub(crate) fn shrimping_net(random: &mut Random) -> Mesh {
    let color = bright(random);
    let bag = turned(&[(0.13, 0.0, color), (0.09, 0.1, color), (0.0, 0.15, 0)], 7).two_sided();
    stick(Vec3::zeros(), vec3(0.0, 0.9, 0.0), 0.011, WOOD).and(bag.pitched(90.0).at(0.0, 1.02, 0.0))
}

pub(crate) fn oar(random: &mut Random) -> Mesh {
    let blade = plain(cuboid(0.14, 0.45, 0.02).at(0.0, 0.225, 0.0), bright(random));
    blade.and(stick(vec3(0.0, 0.3, 0.0), vec3(0.0, 1.4, 0.0), 0.02, WOOD))
}

/// A child's bicycle along X, leaning back a little.
pub(crate) fn bicycle(random: &mut Random) -> Mesh {
    let color = bright(random);
    let spokes = around(5, &|_| {
        wire(&[vec3(0.0, 0.0, -0.2), vec3(0.0, 0.0, 0.2)], 0.004, STEEL)
    });
    let wheel = plain(torus(0.21, 0.024, 12, 3), SOOT)
        .and(spokes)
        .pitched(90.0);
    let [back, crank, front] = [
        vec3(-0.38, 0.23, 0.0),
        vec3(-0.06, 0.2, 0.0),
        vec3(0.38, 0.23, 0.0),
    ];
    let [seat, head] = [vec3(-0.16, 0.54, 0.0), vec3(0.27, 0.58, 0.0)];
    let tubes = [
        [back, crank],
        [back, seat],
        [crank, seat],
        [crank, head],
        [seat, head],
        [head, front],
    ];
    let frame: Mesh = tubes
        .into_iter()
        .map(|[from, to]| stick(from, to, 0.017, color))
        .collect();
    let bars = bail(0.17, -0.1, 0.012, STEEL)
        .turned(70.0)
        .moved(head + vec3(-0.02, 0.1, 0.0));
    let saddle =
        plain(sphere(0.06, 5).stretched(1.9, 0.5, 1.0), SOOT).moved(seat + vec3(0.0, 0.05, 0.0));
    frame
        .and(bars)
        .and(saddle)
        .and(wheel.clone().moved(back))
        .and(wheel.moved(front))
        .pitched(-10.0)
}

pub(crate) fn guitar(_: &mut Random) -> Mesh {
    let bout = |radius: f32, y: f32, top: f32| {
        turned(
            &[
                (radius, 0.0, 0x783818),
                (radius, top, 0xF0A040),
                (0.0, top, 0),
            ],
            10,
        )
        .pitched(90.0)
        .at(0.0, y, 0.0)
    };
    let hole = turned(&[(0.045, 0.0, SOOT), (0.0, 0.0, 0)], 8)
        .pitched(90.0)
        .at(0.0, 0.33, 0.09);
    let neck = plain(cuboid(0.05, 0.5, 0.03).at(0.0, 0.64, 0.08), 0x583018);
    bout(0.18, 0.17, 0.08)
        .and(bout(0.135, 0.37, 0.083))
        .and(hole)
        .and(neck)
}

/// A paper windmill on a stick, which a car would brush aside.
pub(crate) fn pinwheel(random: &mut Random) -> Mesh {
    let first = random.pick(&[0, 1, 2]);
    let vane = |index: usize| {
        let paper = fan(&[Vec3::zeros(), vec3(0.075, 0.03, 0.06), vec3(0.0, 0.0, 0.13)]);
        plain(paper.two_sided(), HOLIDAY[(first + index) % HOLIDAY.len()])
    };
    let height = random.range(0.3, 0.45);
    around(6, &vane)
        .pitched(90.0)
        .at(0.0, height, 0.012)
        .and(wire(&[Vec3::zeros(), vec3(0.0, height, 0.0)], 0.005, WHITE))
        .rolled(random.spread(10.0))
}

/// Party balloons on strings.
pub(crate) fn balloons(random: &mut Random) -> Mesh {
    let balloon = |index: usize| {
        let color = bright(random);
        let knot = vec3(0.0, 0.55 + 0.13 * index as f32, 0.13);
        let outline = [
            (0.0, 0.0, color),
            (0.085, 0.08, color),
            (0.11, 0.17, color),
            (0.075, 0.25, color),
            (0.0, 0.275, 0),
        ];
        turned(&outline, 7)
            .moved(knot)
            .and(wire(&[Vec3::zeros(), knot], 0.003, WHITE))
            .turned(120.0 * index as f32)
    };
    (0..3).map(balloon).collect()
}

/// Striped cloth on canes along X, which a car would push over.
pub(crate) fn windbreak(random: &mut Random) -> Mesh {
    let colors = [bright(random), WHITE, bright(random), WHITE, bright(random)];
    let cane = |x: f32| vec3(x, 0.0, 0.5 * x * x);
    let cloth = surface(4, colors.len(), |s, t| {
        cane(1.2 * (s - 0.5)) + vec3(0.0, 0.1 + 0.5 * t, 0.05 * sin(360.0 * s).abs())
    });
    let canes =
        [-0.6, 0.0, 0.6].map(|x| stick(cane(x), cane(x) + vec3(0.0, 0.68, 0.0), 0.012, WOOD));
    painted(cloth.smoothed(60.0).two_sided().wrapped(PLAIN), &|p| {
        colors[(10.0 * p.y - 1.0) as usize]
    })
    .and(canes.into_iter().collect())
}
