//! Large things that are seen from afar, and tell one stretch of a lap from the next.

use super::buildings::signboard;
use super::{BLUE, IRON, RED, SOOT, TEAL, WHITE, around, bar, coat, metal, painted, plinth, pole};
use crate::kit::math::{cos, mix, sin, yaw_of};
use crate::kit::shapes::{beam, block, fan, lathe, panel, prism, sphere, torus, tube};
use crate::kit::{Mesh, Vec3, vec3};
use crate::textures::{CANVAS, CORRUGATED, CRATE, PAINTED_BOARDS, PLASTER, Sign, WINDOW};
use crate::track::Object;

/// A flat-roofed house with a window in each storey of its front and sides.
fn cube_house([width, height, depth]: [f32; 3], walls: u32, door: u32) -> Mesh {
    let storeys = (0..(height / 2.3) as usize).map(|storey| 1.1 + 2.3 * storey as f32);
    let windows = storeys.map(|y| {
        let window = panel(0.7, 0.85).wrapped(WINDOW);
        let side = window.clone().turned(90.0).at(width / 2.0 + 0.04, y, 0.0);
        window
            .at(0.22 * width, y, depth / 2.0 + 0.04)
            .and(side.symmetric())
    });
    let cornice = plinth(width + 0.24, 0.2, depth + 0.24).at(0.0, height - 0.35, 0.0);
    let way_in = panel(0.85, 1.9).at(-0.22 * width, 0.0, depth / 2.0 + 0.04);
    coat(plinth(width, height, depth), PLASTER, walls)
        .and(coat(cornice.and(way_in), PLASTER, door))
        .and(windows.collect())
}

/// Houses that climb away from +Z, within 5.5 m of the origin. `domes` is the colour of those on
/// its chapel and its tower.
pub(crate) fn hill_village(walls: [u32; 2], trim: u32, domes: Option<u32>) -> Object {
    const HOUSES: [([f32; 3], [f32; 2]); 5] = [
        ([3.0, 2.7, 2.8], [-2.7, 2.1]),
        ([2.8, 3.2, 2.6], [2.6, 2.3]),
        ([3.6, 5.0, 3.4], [0.1, 0.2]),
        ([3.0, 5.6, 3.0], [3.0, -1.6]),
        ([2.2, 7.6, 2.2], [-2.9, -1.5]),
    ];
    let house = |(i, &(size, [x, z])): (usize, &([f32; 3], [f32; 2]))| {
        cube_house(size, walls[i % 2], trim).at(x, 0.0, z)
    };
    let dome = |color: u32, house: usize| {
        let ([width, height, _], [x, z]) = HOUSES[house];
        let outline = [
            (1.0, 0.0),
            (0.95, 0.45),
            (0.6, 0.9),
            (0.06, 1.1),
            (0.0, 1.6),
        ];
        coat(lathe(&outline, 8).scaled(0.44 * width), PLASTER, color).at(x, height, z)
    };
    let domes = domes.map(|color| dome(color, 2).and(dome(color, 4)));
    Object::solid(HOUSES.iter().enumerate().map(house).collect())
        .with_detail(domes.unwrap_or_default())
}

/// A white church whose bell gable faces +Z.
pub(crate) fn mission() -> Object {
    const GABLE: [[f32; 2]; 6] = [
        [-3.0, 0.0],
        [3.0, 0.0],
        [3.0, 4.2],
        [1.0, 5.6],
        [-1.0, 5.6],
        [-3.0, 4.2],
    ];
    let belfry = plinth(0.4, 1.4, 0.6)
        .at(0.8, 5.6, 0.0)
        .symmetric()
        .and(prism(&[[-1.2, 7.0], [1.2, 7.0], [0.0, 7.9]], 0.7));
    let front = prism(&GABLE, 0.6).and(belfry).at(0.0, 0.0, 2.5);
    let bell = lathe(&[(0.0, 0.0), (0.42, 0.0), (0.24, 0.6), (0.0, 1.0)], 6).at(0.0, 6.0, 2.5);
    let arch = [
        [-0.9, 0.0],
        [0.9, 0.0],
        [0.9, 2.1],
        [0.5, 2.7],
        [-0.5, 2.7],
        [-0.9, 2.1],
    ];
    let door = fan(&arch.map(|[x, y]| vec3(x, y, 2.84)));

    Object::solid(coat(front, PLASTER, WHITE).and(cube_house([5.2, 3.8, 4.8], WHITE, 0xC86840)))
        .with_detail(
            metal(bell, 0xC89838)
                .and(coat(door, PAINTED_BOARDS, TEAL))
                .and(mission_ornaments()),
        )
}

/// The mouldings of the [`mission`]'s front, its tiled roof, and the tower and dome over that.
fn mission_ornaments() -> Mesh {
    const OCHRE: u32 = 0xFFC060;
    const TILES: u32 = 0xE07040;
    const FRONT: f32 = 2.8;
    let moulding = |points: &[[f32; 2]], width: f32, depth: f32| -> Mesh {
        let point = |[x, y]: [f32; 2]| vec3(x, y, FRONT);
        points
            .windows(2)
            .map(|pair| beam(point(pair[0]), point(pair[1]), depth, width))
            .collect()
    };
    let pilaster = |x: f32, height: f32| {
        block(0.4, height, 0.3)
            .and(block(0.6, 0.5, 0.4))
            .and(block(0.6, 0.2, 0.45).at(0.0, height - 0.2, 0.0))
            .at(x, 0.02, FRONT)
    };
    let stonework = pilaster(2.8, 4.1)
        .and(pilaster(1.25, 3.1))
        .and(moulding(&[[0.0, 3.2], [3.1, 3.2]], 0.2, 0.5))
        .and(moulding(
            &[[1.0, 2.05], [0.55, 2.78], [0.0, 2.8]],
            0.2,
            0.25,
        ));
    let coping = moulding(&[[3.3, 4.1], [1.0, 5.7], [0.0, 5.7]], 0.2, 0.9).and(moulding(
        &[[1.45, 6.9], [0.0, 8.0]],
        0.16,
        0.9,
    ));
    let rose = coat(torus(0.6, 0.12, 10, 4), PLASTER, OCHRE)
        .and(coat(
            lathe(&[(0.6, 0.04), (0.0, 0.04)], 10),
            PLASTER,
            0x3060A8,
        ))
        .and(around(4, &|_| {
            bar(vec3(-0.6, 0.06, 0.0), vec3(0.0, 0.06, 0.0), 0.04, WHITE)
        }))
        .pitched(90.0)
        .at(0.0, 4.3, FRONT);
    let niche = coat(
        panel(0.55, 1.1).at(2.03, 1.4, FRONT + 0.03),
        PAINTED_BOARDS,
        TEAL,
    )
    .and(coat(
        panel(1.2, 0.8).at(2.03, 0.02, FRONT + 0.03),
        PLASTER,
        TILES,
    ));
    let cross = block(0.12, 1.1, 0.12)
        .and(block(0.65, 0.12, 0.12).at(0.0, 0.65, 0.0))
        .at(0.0, 7.9, 2.5);
    let roof = prism(&[[-3.0, 3.7], [3.0, 3.7], [0.0, 5.3]], 5.0).at(0.0, 0.0, -0.25);
    let louvres = around(4, &|_| {
        coat(panel(0.7, 1.4).at(0.0, 6.2, 1.03), PLASTER, SOOT)
    });
    let dome = lathe(
        &[
            (1.05, 8.2),
            (0.95, 8.8),
            (0.55, 9.3),
            (0.08, 9.5),
            (0.0, 10.2),
        ],
        8,
    );
    let tower = coat(block(2.0, 4.4, 2.0).at(0.0, 3.6, 0.0), PLASTER, WHITE)
        .and(
            [5.7, 8.0]
                .map(|y| coat(block(2.35, 0.22, 2.35).at(0.0, y, 0.0), PLASTER, OCHRE))
                .into_iter()
                .collect(),
        )
        .and(louvres)
        .and(coat(dome, PLASTER, TEAL));
    coat(stonework, PLASTER, OCHRE)
        .and(coat(coping, PLASTER, TILES))
        .and(niche)
        .symmetric()
        .and(rose)
        .and(coat(cross, PLASTER, SOOT))
        .and(coat(roof.turned(90.0), CORRUGATED, TILES).turned(-90.0))
        .and(tower.at(2.0, 0.0, 0.4))
}

/// A hot-air balloon with its basket on the origin and its gores in two colours.
pub(crate) fn balloon(colors: [u32; 2]) -> Object {
    const GORES: usize = 14;
    const OUTLINE: [(f32, f32); 8] = [
        (0.0, 2.6),
        (0.9, 2.6),
        (3.3, 5.6),
        (4.6, 8.0),
        (4.8, 9.8),
        (4.0, 11.8),
        (2.3, 13.1),
        (0.0, 13.6),
    ];
    let envelope = painted(lathe(&OUTLINE, GORES).made_of(PLASTER), &|p| {
        let gore = ((yaw_of(p.x, p.z) + 360.0) / 360.0 * GORES as f32) as usize;
        if (8.0..9.8).contains(&p.y) {
            WHITE
        } else {
            colors[gore % 2]
        }
    });
    let basket = lathe(&[(0.0, 0.0), (0.8, 0.0), (0.9, 1.0)], 4).wrapped(CRATE);
    let ropes = around(4, &|_| {
        bar(vec3(0.0, 1.0, 0.85), vec3(0.0, 2.7, 0.9), 0.03, SOOT)
    });
    // The cloth is lit like leaves, so it glows when it is seen from below.
    Object::detail(basket.and(ropes)).with_leaves(envelope)
}

/// A finned balloon along Z, on a cable `height` metres long.
pub(crate) fn barrage_balloon(height: f32) -> Object {
    const OUTLINE: [(f32, f32); 7] = [
        (0.0, -6.0),
        (1.0, -4.2),
        (1.9, -1.0),
        (2.1, 1.5),
        (1.7, 3.5),
        (0.9, 4.6),
        (0.0, 4.9),
    ];
    let fin = [[-2.6, 1.3], [-4.4, 2.9], [-6.0, 2.7], [-5.8, 0.0]].map(|[y, z]| vec3(0.0, y, z));
    let hull = lathe(&OUTLINE, 10).and(around(3, &|_| fan(&fin).two_sided()));
    let cable = bar(Vec3::zeros(), vec3(0.0, height, 0.0), 0.04, SOOT);
    Object::solid(metal(plinth(1.0, 0.7, 1.0), IRON))
        .with_detail(coat(hull.pitched(84.0), PLASTER, 0xE8E8F0).at(0.0, height, -1.0))
        .with_detail(cable)
}

/// A wind turbine that faces +Z, with its blades stopped at `turn` degrees.
pub(crate) fn wind_turbine(turn: f32) -> Object {
    const HUB: f32 = 14.0;
    let blade = lathe(&[(0.15, 0.0), (0.48, 1.3), (0.0, 6.5)], 4).stretched(1.0, 1.0, 0.35);
    let rotor: Mesh = (0..3)
        .map(|i| blade.clone().rolled(turn + 120.0 * i as f32))
        .collect();
    let nacelle = lathe(&[(0.0, -1.4), (0.5, -1.2), (0.5, 1.0), (0.0, 1.7)], 6).pitched(90.0);
    let head = rotor.at(0.0, 0.0, 1.1).and(nacelle).at(0.0, HUB, 0.0);
    Object::solid(lathe(&[(0.6, 0.0), (0.3, HUB)], 7).made_of(PLASTER))
        .with_detail(head.made_of(PLASTER))
}

/// A hoarding on legs that faces +Z.
pub(crate) fn billboard(sign: Sign) -> Object {
    let legs = pole(vec3(2.4, 0.0, -0.15), vec3(2.4, 3.4, -0.15), 0.1).symmetric();
    Object::solid(legs).with_detail(signboard(sign, 6.4).at(0.0, 2.0, 0.0))
}

/// Three white missiles on their ramp, aimed up along +Z.
pub(crate) fn missile_ramp(color: u32) -> Object {
    let body = lathe(
        &[(0.0, 0.0), (0.3, 0.0), (0.3, 4.6), (0.22, 5.4), (0.0, 6.3)],
        6,
    );
    let fin = fan(&[
        vec3(0.0, 0.0, 0.2),
        vec3(0.0, 0.0, 0.95),
        vec3(0.0, 1.4, 0.2),
    ])
    .two_sided();
    let missile = body
        .and(around(4, &|_| fin.clone()).turned(45.0))
        .made_of(PLASTER);
    let missile = painted(missile, &|p| if p.y > 4.6 { RED } else { WHITE });
    let rack: Mesh = [-1.3, 0.0, 1.3]
        .into_iter()
        .map(|x| missile.clone().at(x, 0.0, 0.0))
        .collect();
    let cradle = metal(block(3.2, 2.4, 0.4).at(0.0, 1.2, 0.45), color);
    let mount = lathe(&[(1.7, 0.0), (1.6, 0.5), (0.7, 0.7), (0.5, 2.3)], 8);
    Object::solid(metal(mount, color))
        .with_detail(rack.and(cradle).pitched(50.0).at(0.0, 1.2, -1.6))
}

/// A pair of pipes that step over a road `span` metres wide, which runs along Z.
pub(crate) fn pipe_bridge(span: f32) -> Object {
    let x = span / 2.0;
    let pipe = |z: f32, height: f32, radius: f32, color: u32| {
        let half = [
            [x, -0.8],
            [x, height - 0.7],
            [x - 0.2, height - 0.2],
            [x - 0.7, height],
        ];
        let other = half.map(|[x, y]| [-x, y]);
        let bends = half.iter().chain(other.iter().rev());
        let stations: Vec<_> = bends.map(|&[x, y]| (vec3(x, y, z), radius)).collect();
        metal(tube(&stations, 7), color)
    };
    Object::solid(pipe(0.0, 3.6, 0.3, 0xF0C040).and(pipe(0.8, 4.2, 0.22, BLUE)))
}

/// The bones of a giant, lying along Z with its skull towards -Z and off to +X. Cars drive through
/// its ribs, which stand `span` metres apart.
pub(crate) fn skeleton(span: f32) -> Object {
    const BONE: u32 = 0xFFF4DC;
    const RIBS: usize = 6;
    let x = span / 2.0;
    let back = |z: f32| 4.3 - 0.035 * z * z;
    let rib = |i: usize| {
        let z = mix(-4.0, 4.0, i as f32 / (RIBS - 1) as f32);
        let station = |angle: f32| {
            let bow = vec3(
                x * sin(angle),
                mix(1.0, back(z), cos(angle)),
                z + angle / 150.0,
            );
            (bow, mix(0.22, 0.11, angle / 120.0))
        };
        let spike = lathe(&[(0.3, -0.1), (0.0, 1.1)], 4).at(0.0, back(z), z);
        tube(&[0.0, 30.0, 60.0, 90.0, 122.0].map(station), 4)
            .symmetric()
            .and(spike)
    };
    let spine = [
        (vec3(x + 1.4, 1.0, -8.6), 0.25),
        (vec3(0.55 * x, 2.9, -7.2), 0.28),
        (vec3(0.0, back(-4.0), -4.4), 0.33),
        (vec3(0.0, back(0.0), 0.0), 0.36),
        (vec3(0.0, back(4.0), 4.4), 0.3),
        (vec3(-0.6 * x, 2.7, 7.4), 0.22),
        (vec3(-x - 0.8, 0.5, 9.0), 0.16),
        (vec3(-x - 2.5, -0.3, 10.0), 0.0),
    ];
    let cranium = lathe(
        &[
            (0.0, -0.3),
            (0.85, 0.2),
            (0.9, 1.1),
            (0.5, 2.0),
            (0.4, 3.0),
            (0.0, 3.2),
        ],
        6,
    );
    let horn = tube(
        &[
            (vec3(0.5, 0.5, 0.6), 0.2),
            (vec3(1.1, 1.4, 1.0), 0.14),
            (vec3(1.0, 2.2, 1.9), 0.0),
        ],
        4,
    );
    let socket = sphere(0.28, 5).at(0.52, 0.42, 1.35);
    let skull = coat(cranium.pitched(90.0).and(horn.symmetric()), PLASTER, BONE)
        .and(coat(socket.symmetric(), CANVAS, SOOT))
        .pitched(10.0)
        .turned(-168.0)
        .at(x + 1.4, 0.7, -8.4);
    let frame = tube(&spine, 5).and((0..RIBS).map(rib).collect());
    Object::solid(coat(frame, PLASTER, BONE).and(skull))
}
