//! The man, the woman, the repairman and the guard.

mod figure;

use rccars_formats::scene::Node;

use self::figure::Figure;
use super::motions;
use super::palette::{Paint, Palette, blob, limb, swatches};
use super::rig::HIDDEN;
use crate::kit::Mesh;
use crate::kit::shapes::{cuboid, lathe};

/// Skin, hair, top, bottom, shoes, hat, trim, dark, white, lips.
pub(super) const PALETTES: &[Palette] = &[
    (
        "man_1new",
        &[
            0xE0A57C, 0x4A3020, 0xE8503A, 0x2E6FA8, 0x6B4428, 0xEBD08C, 0xFFF1D6, 0x1C1B20,
            0xF8F6F0, 0xA85848,
        ],
    ),
    (
        "man1_1",
        &[
            0x9A6444, 0x1E1814, 0x3DB08A, 0xE9DDBE, 0x30343C, 0xF4F1E8, 0xFFD84A, 0x1C1B20,
            0xF8F6F0, 0x6E3830,
        ],
    ),
    (
        "woman_1",
        &[
            0xEBB692, 0x9C4A22, 0xFFCF3F, 0x22A6B3, 0xF4F1E8, 0xF6E7C1, 0xE2456B, 0x1C1B20,
            0xF8F6F0, 0xCC3B4A,
        ],
    ),
    (
        "repairman_1",
        &[
            0xD69B76, 0x77706A, 0xFF7A1A, 0x2B4470, 0x4C3521, 0xFFD21F, 0xE6EBEE, 0x1C1B20,
            0xF8F6F0, 0x96503F,
        ],
    ),
    (
        "military_man_1",
        &[
            0xD9A17C, 0x3A2A1E, 0x66743F, 0x566238, 0x26221E, 0x4B5A35, 0x9A8A5A, 0x24262A,
            0xF8F6F0, 0x96503F, 0x7A4A26, 0xFFE680,
        ],
    ),
    (
        "military_man2_1",
        &[
            0xA87050, 0x1E1814, 0xBCA777, 0xA39066, 0x4A3826, 0x8F7E56, 0x5C5238, 0x24262A,
            0xF8F6F0, 0x6E3830, 0x7A4A26, 0xFFE680,
        ],
    ),
];

/// `(half width, y)` from the waist to the neck.
const BROAD_CHEST: [(f32, f32); 7] = [
    (0.0, 0.93),
    (0.185, 0.94),
    (0.19, 1.08),
    (0.19, 1.25),
    (0.205, 1.39),
    (0.16, 1.47),
    (0.05, 1.51),
];
const SLIM_CHEST: [(f32, f32); 7] = [
    (0.0, 0.99),
    (0.15, 1.0),
    (0.125, 1.12),
    (0.16, 1.29),
    (0.175, 1.4),
    (0.14, 1.46),
    (0.04, 1.5),
];

pub(super) fn models() -> Vec<Node> {
    vec![man(), woman(), repairman(), guard()]
}

fn man() -> Node {
    let mut man = Figure::new("man_1new", 1.0);
    let [_, hair, shirt, shorts, sandals, straw, trim, ..] = swatches::<10>(man.texture);
    man.bare_arms();
    man.bare_legs();
    man.sandals(sandals);
    man.trunk(&BROAD_CHEST, shirt);
    for y in [1.12, 1.2] {
        man.trunk(&[(0.193, y), (0.193, y + 0.04)], trim);
    }
    man.trunk(&[(0.1, 1.485), (0.085, 1.53), (0.06, 1.5)], trim);
    man.arms(
        &[
            (0.0, 1.49),
            (0.062, 1.46),
            (0.068, 1.38),
            (0.064, 1.25),
            (0.04, 1.255),
        ],
        shirt,
    );
    man.trunk(&[(0.0, 0.8), (0.17, 0.85), (0.18, 0.98)], shorts);
    man.legs(
        &[
            (0.0, 1.0),
            (0.088, 0.93),
            (0.095, 0.8),
            (0.09, 0.6),
            (0.06, 0.61),
        ],
        shorts,
    );
    man.legs(&[(0.093, 0.64), (0.092, 0.6)], trim);
    man.on_head(blob([0.0, 1.622, 0.106], [0.034, 0.01, 0.014]).painted(hair));
    man.hat(
        &[
            (0.0, 0.0),
            (0.17, -0.005),
            (0.172, 0.005),
            (0.105, 0.015),
            (0.09, 0.1),
            (0.0, 0.09),
        ],
        straw,
    );
    man.hat(&[(0.108, 0.014), (0.103, 0.045)], shirt);
    motions::stroller(&mut man.rig);
    man.finish("Man", "man_voice")
}

fn woman() -> Node {
    let mut woman = Figure::new("woman_1", 0.84);
    let [skin, hair, top, skirt, sandals, straw, trim, ..] = swatches::<10>(woman.texture);
    woman.bare_arms();
    woman.bare_legs();
    woman.sandals(sandals);
    woman.trunk(&SLIM_CHEST, top);
    woman.on_trunk(blob([0.0, 1.31, 0.05], [0.135, 0.075, 0.085]).painted(top));
    woman.on_trunk(
        blob([0.15, 1.43, 0.0], [0.07, 0.045, 0.05])
            .symmetric()
            .painted(skin),
    );
    woman.trunk(
        &[(0.0, 0.8), (0.2, 0.8), (0.19, 0.93), (0.138, 1.08)],
        skirt,
    );
    woman.legs(
        &[
            (0.0, 1.0),
            (0.11, 0.92),
            (0.135, 0.75),
            (0.14, 0.58),
            (0.06, 0.6),
        ],
        skirt,
    );
    woman.legs(&[(0.142, 0.63), (0.144, 0.58)], sandals);
    woman.trunk(&[(0.15, 1.06), (0.132, 1.11)], trim);
    woman.on_head(blob([0.0, 1.6, -0.055], [0.115, 0.14, 0.08]).painted(hair));
    woman.hat(
        &[
            (0.0, 0.0),
            (0.15, -0.002),
            (0.25, -0.03),
            (0.15, 0.012),
            (0.107, 0.018),
            (0.09, 0.08),
            (0.0, 0.1),
        ],
        straw,
    );
    woman.hat(&[(0.111, 0.016), (0.103, 0.048)], trim);
    motions::stroller(&mut woman.rig);
    woman.finish("Woman", "woman_voice")
}

fn repairman() -> Node {
    let mut man = Figure::new("repairman_1", 1.1);
    let [_, hair, vest, overalls, leather, helmet, reflector, ..] = swatches::<10>(man.texture);
    man.bare_arms();
    man.trousers(overalls);
    man.legs(&[(0.075, 0.36), (0.073, 0.31)], reflector);
    man.boots(leather);
    man.trunk(&BROAD_CHEST.map(|(radius, y)| (radius * 1.05, y)), vest);
    for y in [1.1, 1.19] {
        man.trunk(&[(0.203, y), (0.203, y + 0.04)], reflector);
    }
    man.arms(
        &[
            (0.0, 1.49),
            (0.06, 1.46),
            (0.064, 1.38),
            (0.058, 1.2),
            (0.04, 1.205),
        ],
        overalls,
    );
    man.trunk(
        &[(0.18, 0.92), (0.205, 0.925), (0.205, 0.975), (0.18, 0.98)],
        leather,
    );
    man.on_trunk(
        cuboid(0.1, 0.15, 0.05)
            .at(-0.11, 0.88, -0.125)
            .painted(leather),
    );
    man.on_head(
        blob([0.0, 1.585, 0.04], [0.076, 0.056, 0.068])
            .and(blob([0.0, 1.623, 0.106], [0.04, 0.012, 0.016]))
            .painted(hair),
    );
    man.hat(
        &[
            (0.0, 0.0),
            (0.135, -0.004),
            (0.135, 0.006),
            (0.114, 0.014),
            (0.1, 0.07),
            (0.06, 0.108),
            (0.0, 0.118),
        ],
        helmet,
    );
    motions::stroller(&mut man.rig);
    man.finish("RepairMan", "man_voice")
}

fn guard() -> Node {
    let mut guard = Figure::new("military_man_1", 1.05);
    let [
        _,
        _,
        tunic,
        trousers,
        boots,
        helmet,
        webbing,
        steel,
        _,
        _,
        wood,
        fire,
    ] = swatches(guard.texture);
    guard.trousers(trousers);
    guard.boots(boots);
    guard.trunk(&BROAD_CHEST, tunic);
    guard.trunk(&[(0.17, 0.86), (0.205, 0.85), (0.192, 1.02)], tunic);
    guard.arms(
        &[
            (0.0, 1.49),
            (0.06, 1.46),
            (0.064, 1.38),
            (0.056, 1.2),
            (0.054, 1.14),
            (0.054, 1.07),
            (0.042, 0.9),
            (0.0, 0.9),
        ],
        tunic,
    );
    guard.trunk(
        &[(0.19, 1.0), (0.2, 1.005), (0.2, 1.055), (0.19, 1.06)],
        webbing,
    );
    let pouches = cuboid(0.075, 0.11, 0.05).at(0.085, 1.03, 0.13).symmetric();
    guard.on_trunk(
        pouches
            .and(blob([0.0, 1.27, -0.16], [0.15, 0.17, 0.09]))
            .painted(webbing),
    );
    let strap = limb(
        &[
            [0.085, 1.06, 0.115, 0.014],
            [0.1, 1.39, 0.117, 0.014],
            [0.11, 1.49, 0.0, 0.014],
            [0.1, 1.39, -0.13, 0.014],
        ],
        4,
    );
    guard.on_trunk(strap.symmetric().painted(webbing));
    guard.hat(
        &[
            (0.0, 0.0),
            (0.135, -0.035),
            (0.12, 0.0),
            (0.11, 0.055),
            (0.07, 0.1),
            (0.0, 0.112),
        ],
        helmet,
    );

    let [x, y, z] = motions::RIFLE_BUTT;
    let rig = &mut guard.rig;
    rig.bone("RIFLE", "SPINE", [x, y, z]);
    rig.bone("FLASH", "RIFLE", [x, y, z + 0.84]);
    let stock = cuboid(0.04, 0.09, 0.24)
        .at(0.0, -0.025, 0.12)
        .and(cuboid(0.045, 0.05, 0.18).at(0.0, -0.005, 0.53));
    let metal = [
        cuboid(0.042, 0.06, 0.24).at(0.0, 0.0, 0.34),
        cuboid(0.03, 0.17, 0.06).pitched(-18.0).at(0.0, -0.1, 0.41),
        cuboid(0.012, 0.05, 0.015).at(0.0, 0.03, 0.78),
        limb(&[[0.0, 0.005, 0.44, 0.013], [0.0, 0.005, 0.84, 0.012]], 6),
    ];
    rig.attach(
        "RIFLE",
        stock
            .painted(wood)
            .and(Mesh::from_iter(metal).painted(steel))
            .at(x, y, z),
    );
    // The muzzle flash is modelled too small to see, and is scaled up with each shot.
    let flash = lathe(
        &[
            (0.0, 0.0),
            (0.07, 0.07),
            (0.025, 0.12),
            (0.04, 0.18),
            (0.0, 0.36),
        ],
        5,
    )
    .painted(fire)
    .pitched(90.0);
    rig.attach("FLASH", flash.scaled(HIDDEN * 2.0).at(x, y, z + 0.84));
    motions::sentry(rig);
    guard.finish("Guard", "man_voice")
}
