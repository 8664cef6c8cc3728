//! The pickup, the camper, the off-roader and the armoured car, with the node names that the game
//! looks for. They are built facing +Z on the ground.

mod coachwork;

use self::coachwork::{Chassis, assemble, cabin, ends, headlights, part, slab};
use rccars_formats::scene::Node;

use super::palette::{Paint, Palette, Swatch, limb, swatches};
use crate::Registry;
use crate::kit::math::{length, smoothstep};
use crate::kit::shapes::{cuboid, cylinder, fan, lathe, loft, quad};
use crate::kit::{Color, Mesh, Part, Picture, vec3};

pub(super) const PALETTES: &[Palette] = &[
    // Paint and stripe.
    ("trailer_txt", &[0xC8362C, 0xF4EBD6]),
    ("trailer_txt_01", &[0x2C8C9E, 0xF4F4EE]),
    ("trailer_txt_02", &[0xE8B23A, 0x6A4424]),
    ("treiler_box", &[0xF6F0DE, 0xD87A2A]),
    ("treiler_box_01", &[0xF6F0DE, 0xD87A2A]),
    ("treiler_box_02", &[0xEEF4F6, 0x2C6FB0]),
    ("hammer_txt", &[0xF0B81E, 0x2E3034]),
    ("btr_txt", &[0x65743F, 0x46522F]),
    // Black, rubber, chrome, glass, red, amber, white, wood.
    (
        "roadcar_trim",
        &[
            0x1C1D20, 0x34353A, 0xD5DAE0, 0x4E7690, 0xD01E1E, 0xFFA21E, 0xF8F8F2, 0xA87C4A,
        ],
    ),
];
const LAMPS: &str = "roadcar_lamps";
/// The top left corners of the lamp's picture when lit, and where the off-roader has it unlit.
const LIT: [f32; 2] = [0.0, 0.0];
const UNLIT: [f32; 2] = [0.5, 0.0];

pub(super) fn models() -> Vec<Node> {
    vec![truck(), camper(), off_roader(), armoured_car()]
}

pub(super) fn register_lamps(registry: &mut Registry) {
    registry.texture(LAMPS, || {
        Picture::from_fn(64, 64, |u, v| {
            let radius = 4.0 * length(u % 0.5 - 0.25, v % 0.5 - 0.25);
            let lens = if u < 0.5 && v < 0.5 {
                [0xFFFFFF, 0xFFE98A]
            } else {
                [0xD0DAE0, 0x7C8A96]
            };
            let [middle, rim] = lens.map(Color::hex);
            middle.mix(rim, smoothstep(0.3, 0.9, radius))
        })
    });
}

fn trim() -> [Swatch; 8] {
    swatches("roadcar_trim")
}

/// The front, the cab and the wheels that the pickup and the camper share, with `load` behind.
fn light_truck(name: &str, tail: f32, load: Mesh) -> Node {
    let [paint, stripe] = swatches("trailer_txt");
    let [black, _, chrome, ..] = trim();
    let chassis = Chassis {
        track: 0.84,
        axles: [1.45, tail + 0.95],
        radius: 0.38,
    };
    let body = [
        slab(
            &[
                [tail, 0.5],
                [2.25, 0.5],
                [2.25, 1.02],
                [2.1, 1.12],
                [0.95, 1.18],
                [tail, 1.18],
            ],
            1.86,
            0.06,
        )
        .painted(paint),
        cabin(
            [[-0.35, 1.16], [1.0, 1.16], [0.55, 1.74], [-0.3, 1.74]],
            1.66,
            2,
            paint,
        ),
        part(
            [1.875, 0.09, 2.1 - tail],
            [0.0, 1.0, (2.2 + tail) / 2.0],
            stripe,
        ),
        part([1.9, 0.035, 0.16], [0.0, 1.085, -0.1], chrome),
        [-0.32, 0.85]
            .map(|z| part([1.87, 0.55, 0.015], [0.0, 0.84, z], black))
            .into_iter()
            .collect(),
        ends([tail, 2.25], 1.86, [0.52, 0.86], chrome),
        chassis.underside(0.93, paint),
        load,
    ];
    let parts = chassis
        .wheels(["cube2", "cube5", "cube3", "cube4"], chrome)
        .into_iter()
        .chain(headlights("fara", [1.86, 0.86, 2.25], LIT));
    assemble(name, "cube1", body.into_iter().collect(), parts)
}

fn truck() -> Node {
    let [paint, stripe] = swatches("trailer_txt");
    let [_, rubber, chrome, _, red, _, _, wood] = trim();
    let roll_bar = limb(
        &[
            [0.0, 1.84, -0.55, 0.04],
            [0.65, 1.84, -0.55, 0.04],
            [0.8, 1.65, -0.55, 0.04],
            [0.84, 1.2, -0.55, 0.04],
        ],
        6,
    );
    let load = [
        part([0.1, 0.14, 1.8], [0.85, 1.23, -1.32], paint).symmetric(),
        part([1.7, 0.14, 0.08], [0.0, 1.23, -2.18], stripe),
        part([1.6, 0.02, 1.75], [0.0, 1.185, -1.3], rubber),
        roll_bar.symmetric().painted(chrome),
        cuboid(0.7, 0.5, 0.7)
            .turned(12.0)
            .at(0.3, 1.42, -1.2)
            .painted(wood),
        cylinder(0.27, 0.55, 10).at(-0.42, 1.18, -1.7).painted(red),
    ];
    light_truck("Truck", -2.25, load.into_iter().collect())
}

fn camper() -> Node {
    let [walls, stripe] = swatches("treiler_box");
    let [black, _, chrome, glass, ..] = trim();
    let window = |z: f32, length: f32| {
        part([2.11, 0.56, length + 0.08], [0.0, 2.05, z], black).and(part(
            [2.13, 0.48, length],
            [0.0, 2.05, z],
            glass,
        ))
    };
    let load = [
        slab(
            &[
                [-3.15, 1.12],
                [-0.36, 1.12],
                [-0.36, 2.75],
                [-2.95, 2.75],
                [-3.15, 2.55],
            ],
            2.1,
            0.08,
        )
        .painted(walls),
        slab(
            &[
                [-0.5, 1.88],
                [0.95, 1.88],
                [1.15, 2.15],
                [0.75, 2.65],
                [-0.5, 2.75],
            ],
            2.1,
            0.08,
        )
        .painted(walls),
        part([2.12, 0.16, 2.6], [0.0, 1.52, -1.75], stripe),
        part([2.12, 0.05, 2.6], [0.0, 1.36, -1.75], stripe),
        part([2.12, 0.16, 1.1], [0.0, 2.25, 0.25], glass),
        window(-1.05, 0.8),
        window(-2.3, 0.9),
        part([0.7, 1.35, 0.03], [-0.2, 1.85, -3.15], stripe),
        part([0.45, 0.4, 0.03], [-0.2, 2.15, -3.17], glass),
        part([0.7, 0.16, 0.8], [0.0, 2.82, -1.6], chrome),
    ];
    light_truck("Trailer", -3.1, load.into_iter().collect())
}

fn off_roader() -> Node {
    let [paint, dark] = swatches("hammer_txt");
    let [black, rubber, chrome, _, _, amber, ..] = trim();
    let chassis = Chassis {
        track: 1.0,
        axles: [1.65, -1.6],
        radius: 0.48,
    };
    let rail = limb(
        &[
            [0.85, 2.05, 0.4, 0.03],
            [0.85, 2.25, 0.25, 0.03],
            [0.85, 2.25, -2.0, 0.03],
            [0.85, 2.05, -2.15, 0.03],
        ],
        5,
    );
    let bull_bar = limb(
        &[
            [0.0, 1.38, 2.55, 0.04],
            [0.45, 1.38, 2.55, 0.04],
            [0.55, 1.25, 2.58, 0.04],
            [0.55, 0.7, 2.55, 0.04],
        ],
        6,
    );
    let body = [
        slab(
            &[
                [-2.35, 0.68],
                [2.4, 0.68],
                [2.4, 1.32],
                [0.85, 1.44],
                [-2.35, 1.44],
            ],
            2.2,
            0.06,
        )
        .painted(paint),
        cabin(
            [[-2.28, 1.42], [0.8, 1.42], [0.62, 1.98], [-2.2, 1.98]],
            2.0,
            4,
            paint,
        ),
        part([2.4, 0.08, 1.9], [0.0, 0.64, 0.02], dark),
        part([0.9, 0.06, 0.8], [0.0, 1.4, 1.5], dark),
        [-1.2, -0.2, 0.8]
            .map(|z| part([2.21, 0.6, 0.02], [0.0, 1.08, z], black))
            .into_iter()
            .collect(),
        [-1.0, 0.0]
            .map(|z| part([2.25, 0.04, 0.16], [0.0, 1.28, z], chrome))
            .into_iter()
            .collect(),
        [-0.5, 0.0, 0.5]
            .map(|x| part([0.2, 0.1, 0.08], [x, 2.11, 0.55], amber))
            .into_iter()
            .collect(),
        rail.and(bull_bar).symmetric().painted(dark),
        cylinder(0.44, 0.3, 14)
            .pitched(-90.0)
            .at(0.0, 1.3, -2.35)
            .painted(rubber),
        ends([-2.35, 2.4], 2.2, [0.72, 1.1], dark),
        chassis.underside(1.1, dark),
    ];
    let parts = chassis
        .wheels(["Box01", "Box02", "Box03", "Box04"], chrome)
        .into_iter()
        .chain(headlights("Fara", [2.2, 1.1, 2.4], UNLIT));
    assemble("Hammer", "Box00", body.into_iter().collect(), parts)
}

fn armoured_car() -> Node {
    let [olive, dark] = swatches("btr_txt");
    let [black, _, _, glass, red, _, white, wood] = trim();
    let chassis = Chassis {
        track: 1.2,
        axles: [2.15, 0.85, -0.85, -2.15],
        radius: 0.55,
    };
    // A section of the hull: z, the heights of its belly and roof, and its half width.
    let section = |[z, belly, roof, half]: [f32; 4]| {
        let left = [
            (0.6, belly),
            (0.7, 1.18_f32.max(belly + 0.02)),
            (1.0, 1.28),
            (0.68, roof),
        ]
        .map(|(share, y)| vec3(share * half, y, z));
        left.into_iter()
            .chain(
                left.into_iter()
                    .rev()
                    .map(|point| vec3(-point.x, point.y, z)),
            )
            .collect::<Vec<_>>()
    };
    let rings = [
        [-3.4, 0.95, 1.6, 1.25],
        [-2.8, 0.5, 1.85, 1.42],
        [1.5, 0.5, 2.0, 1.42],
        [2.2, 0.5, 1.62, 1.42],
        [2.7, 0.6, 1.55, 1.35],
        [3.45, 1.2, 1.36, 0.95],
    ]
    .map(section);
    let hull = loft(&rings)
        .and(fan(&rings[0]).flipped())
        .and(fan(&rings[5]))
        .painted(olive);
    let on_side = |[back, front]: [f32; 2], [low, high]: [f32; 2], swatch| {
        let at = |z: f32, share: f32| {
            vec3(
                1.435 - 0.454 * share,
                1.29 + share * (0.57 + 0.035 * (z + 2.8)),
                z,
            )
        };
        quad([
            at(front, low),
            at(back, low),
            at(back, high),
            at(front, high),
        ])
        .painted(swatch)
    };
    let side = [
        on_side([-0.5, 0.4], [0.1, 0.9], dark),
        on_side([-2.5, -1.9], [0.0, 1.0], dark),
        on_side([-1.5, -1.38], [0.3, 0.75], white),
        on_side([-1.28, -1.16], [0.3, 0.75], white),
        on_side([0.8, 1.1], [0.55, 0.7], black),
        cuboid(0.6, 0.03, 0.4)
            .pitched(28.5)
            .at(0.42, 1.83, 1.85)
            .painted(glass),
        cylinder(0.3, 0.07, 10).at(0.45, 1.97, 1.1).painted(dark),
        cylinder(0.1, 0.14, 8)
            .pitched(90.0)
            .at(0.85, 1.62, 2.65)
            .painted(white),
        limb(
            &[
                [0.7, 1.95, -1.9, 0.0],
                [0.7, 1.95, -2.0, 0.11],
                [0.7, 1.85, -2.9, 0.11],
                [0.7, 1.72, -3.3, 0.05],
            ],
            8,
        )
        .painted(black),
        part([0.14, 0.1, 0.04], [0.9, 1.35, -3.41], red),
        part([0.3, 0.05, 5.6], [1.3, 1.23, 0.0], dark),
        chassis
            .axles
            .map(|z| limb(&[[0.6, 0.7, z, 0.1], [1.1, 0.55, z, 0.08]], 6).painted(black))
            .into_iter()
            .collect(),
    ];
    let stowage = part([1.0, 0.25, 0.5], [0.0, 2.0, -1.3], wood)
        .and(limb(&[[-0.8, 1.9, 0.9, 0.015], [-0.85, 3.8, 0.6, 0.005]], 4).painted(black));
    let turret = [
        lathe(&[(0.7, 0.0), (0.66, 0.12), (0.45, 0.48), (0.0, 0.52)], 12).painted(olive),
        part([0.36, 0.26, 0.3], [0.0, 0.27, 0.6], dark),
        limb(
            &[
                [0.0, 0.28, 0.7, 0.07],
                [0.0, 0.28, 1.3, 0.06],
                [0.0, 0.28, 1.32, 0.035],
                [0.0, 0.28, 2.1, 0.03],
                [0.0, 0.28, 2.3, 0.06],
                [0.0, 0.28, 2.2, 0.0],
            ],
            8,
        )
        .painted(black),
    ];
    let turret = Part::new("Cylinder02_1", turret.into_iter().collect()).at(vec3(0.0, 1.93, 0.1));
    // The game spins the first four the other way about their own X, so they are turned round.
    let names = [
        "cyl1_3", "cyl1_1", "cyl1_2", "cyl1", "cyl2", "cyl3", "cyl4", "cyl5",
    ]
    .into_iter()
    .enumerate();
    let wheels = names.map(|(index, name)| {
        if index < 4 {
            chassis.wheel(name, index, -1.0, 180.0, olive)
        } else {
            chassis.wheel(name, index - 4, 1.0, 0.0, olive)
        }
    });
    assemble(
        "Btr",
        "cube1",
        hull.and(Mesh::from_iter(side).symmetric()).and(stowage),
        wheels.chain([turret]),
    )
}
