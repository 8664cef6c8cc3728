//! The seagull and the vulture.

use rccars_formats::scene::{Node, Sound};

use super::palette::{Paint, Palette, blob, limb, swatches};
use super::rig::{HIDDEN, Pose, Rig, SIDES, eased, wave};
use super::sound_channel;
use crate::kit::{Mesh, ModelBuilder, Part};

pub(super) const PALETTES: &[Palette] = &[
    (
        "seagull",
        &[0xFFFFFF, 0xA9B4C0, 0x24262C, 0xFFC426, 0xF0904A, 0xD8302A],
    ),
    (
        "vulture",
        &[0x4A382C, 0x2A221E, 0xE8DFCE, 0xD8786A, 0xE8D49A],
    ),
];

/// The game draws a vulture at about a third of its model's size.
const VULTURE_SCALE: f32 = 4.5;

/// A flat feather from `root` on the plan, `length` long towards `yaw`.
fn feather([x, y, z]: [f32; 3], yaw: f32, length: f32, width: f32) -> Mesh {
    let blade = [
        [0.0, 0.0, 0.0, 0.6 * width],
        [0.0, 0.0, 0.7 * length, width],
        [0.0, 0.0, length, 0.0],
    ];
    limb(&blade, 4)
        .stretched(1.0, 0.2, 1.0)
        .turned(yaw)
        .at(x, y, z)
}

pub(super) fn seagull() -> Node {
    let [white, grey, black, beak, legs, spot] = swatches("seagull");
    let mut rig = Rig::new();
    rig.bone("BODY", "ROOT", [0.0, 0.2, 0.0]);
    rig.bone("HEAD", "BODY", [0.0, 0.24, 0.1]);
    rig.pair("LEG", "BODY", [0.032, 0.15, 0.0]);
    rig.pair("FOLDED", "BODY", [0.04, 0.22, 0.0]);
    rig.pair("WING", "BODY", [0.04, 0.235, 0.03]);
    rig.pair("TIP", "WING", [0.28, 0.235, 0.05]);

    let body = [
        [0.0, 0.2, -0.22, 0.0],
        [0.0, 0.195, -0.13, 0.036],
        [0.0, 0.19, -0.02, 0.07],
        [0.0, 0.2, 0.07, 0.07],
        [0.0, 0.225, 0.13, 0.04],
        [0.0, 0.23, 0.145, 0.0],
    ];
    let tail = [165.0, 180.0, 195.0].map(|yaw| feather([0.0, 0.205, -0.12], yaw, 0.14, 0.022));
    rig.attach(
        "BODY",
        limb(&body, 10)
            .and(tail.into_iter().collect())
            .painted(white),
    );
    let head = [
        limb(
            &[
                [0.0, 0.21, 0.085, 0.05],
                [0.0, 0.27, 0.11, 0.036],
                [0.0, 0.32, 0.12, 0.033],
            ],
            8,
        )
        .painted(white),
        blob([0.0, 0.325, 0.128], [0.036, 0.037, 0.046]).painted(white),
        limb(
            &[
                [0.0, 0.32, 0.16, 0.014],
                [0.0, 0.317, 0.21, 0.01],
                [0.0, 0.306, 0.23, 0.0],
            ],
            6,
        )
        .painted(beak),
        blob([0.0, 0.308, 0.205], [0.007; 3]).painted(spot),
        blob([0.028, 0.336, 0.146], [0.007; 3])
            .symmetric()
            .painted(black),
    ];
    rig.attach("HEAD", head.into_iter().collect());
    let web = [-28.0, 0.0, 28.0].map(|yaw| feather([0.032, 0.005, -0.005], yaw, 0.06, 0.014));
    rig.attach(
        "LEG",
        limb(
            &[
                [0.032, 0.15, 0.0, 0.009],
                [0.032, 0.08, -0.015, 0.006],
                [0.032, 0.0, 0.0, 0.005],
            ],
            5,
        )
        .and(web.into_iter().collect())
        .painted(legs),
    );
    let folded = blob([0.0; 3], [0.032, 0.048, 0.14])
        .turned(12.0)
        .at(0.043, 0.218, -0.04)
        .painted(grey);
    rig.attach(
        "FOLDED",
        folded.and(
            limb(
                &[[0.028, 0.222, -0.13, 0.022], [0.008, 0.24, -0.28, 0.0]],
                5,
            )
            .painted(black),
        ),
    );
    let span = |centre, radii| blob(centre, radii).lit_from(crate::kit::vec3(0.0, 0.5, 0.5), grey);
    rig.attach(
        "WING",
        span([0.16, 0.235, 0.02], [0.17, 0.012, 0.078])
            .and(blob([0.16, 0.23, 0.005], [0.16, 0.011, 0.08]).painted(white)),
    );
    let tips = [100.0, 110.0, 122.0].map(|yaw| feather([0.42, 0.235, 0.01], yaw, 0.17, 0.02));
    rig.attach(
        "TIP",
        span([0.36, 0.235, 0.02], [0.14, 0.009, 0.058]).and(Mesh::from_iter(tips).painted(black)),
    );

    rig.sequence("look_around", 2.5, |pose, time| {
        pose.scale("WING", [HIDDEN; 3]);
        let yaw = eased(
            &[
                (0.1, 0.0),
                (0.25, 55.0),
                (0.8, 55.0),
                (1.0, -50.0),
                (1.5, -50.0),
                (1.65, 0.0),
            ],
            time,
        );
        let peck = eased(&[(1.7, 0.0), (1.95, 1.0), (2.1, 1.0), (2.4, 0.0)], time);
        pose.turn("HEAD", [65.0 * peck, yaw, 0.0]);
        pose.bend("BODY", 30.0 * peck);
        pose.bend("LEG", -30.0 * peck);
    });
    rig.sequence("walk", 0.6, |pose, time| {
        pose.scale("WING", [HIDDEN; 3]);
        for (side, sign) in SIDES {
            pose.bend(&format!("{side}LEG"), 18.0 * sign * wave(time, 0.6, 0.0));
            pose.shift(
                &format!("{side}LEG"),
                [0.0, 0.015 * (sign * wave(time, 0.6, 0.25)).max(0.0), 0.0],
            );
        }
        pose.turn("BODY", [0.0, 0.0, 4.0 * wave(time, 0.6, 0.25)]);
        pose.bend("HEAD", 8.0 + 8.0 * wave(time, 0.3, 0.0));
    });
    rig.sequence("start_flight", 0.23, |pose, time| {
        let spread = eased(&[(0.0, 0.3), (0.2, 1.0)], time);
        flap(pose, 0.125);
        pose.scale("WING", [spread; 3]);
        pose.bend("BODY", -20.0 * spread);
        pose.bend("LEG", 20.0 * spread);
    });
    rig.sequence("flight", 0.5, |pose, time| {
        flap(pose, time + 0.125);
        pose.bend("LEG", 80.0);
        pose.bend("HEAD", 28.0);
        pose.shift("BODY", [0.0, -0.02 * wave(time + 0.125, 0.5, 0.0), 0.0]);
    });
    let sounds = [
        ("seagull_vzliot", 0),
        ("seagull", Sound::LOOP | Sound::QUEUE),
    ];
    rig.build(ModelBuilder::new("Seagull"), 0.0)
        .with_child(sound_channel("seagull", [50.0, 5.0], &sounds))
}

fn flap(pose: &mut Pose, time: f32) {
    pose.scale("FOLDED", [HIDDEN; 3]);
    pose.turn("WING", [0.0, 0.0, 12.0 + 38.0 * wave(time, 0.5, 0.0)]);
    pose.turn("TIP", [0.0, 0.0, -10.0 + 26.0 * wave(time, 0.5, 0.15)]);
}

/// The vulture. It has no animations, so it is modelled soaring, and to be seen from below.
pub(super) fn vulture() -> Node {
    let [brown, black, ruff, head, beak] = swatches("vulture");
    let light = crate::kit::vec3(0.0, -0.3, 0.95);
    let coverts = blob([0.5, 0.0, 0.08], [0.56, 0.035, 0.16]).lit_from(light, brown);
    let bar = blob([0.5, -0.004, -0.03], [0.48, 0.026, 0.1]).lit_from(light, ruff);
    let secondaries = (0..9).map(|step| {
        feather(
            [0.12 + 0.1 * step as f32, 0.0, 0.0],
            180.0 - 3.0 * step as f32,
            0.33,
            0.068,
        )
    });
    let fingers = (0..6).map(|step| {
        let finger = feather(
            [0.0; 3],
            78.0 + 14.0 * step as f32,
            0.5 - 0.025 * step as f32,
            0.042,
        );
        finger
            .rolled(14.0)
            .at(0.92, 0.0, 0.13 - 0.035 * step as f32)
    });
    let wing = coverts
        .and(bar)
        .and(
            secondaries
                .chain(fingers)
                .collect::<Mesh>()
                .lit_from(light, black),
        )
        .rolled(8.0);
    let tail =
        (-2..=2).map(|step| feather([0.0, 0.0, -0.25], 180.0 + 11.0 * step as f32, 0.38, 0.055));
    let parts = [
        wing.symmetric(),
        tail.collect::<Mesh>().lit_from(light, black),
        blob([0.0, -0.03, 0.0], [0.13, 0.12, 0.36]).lit_from(light, brown),
        blob([0.0, -0.02, 0.3], [0.1, 0.095, 0.07]).lit_from(light, ruff),
        limb(
            &[
                [0.0, -0.02, 0.3, 0.04],
                [0.0, -0.05, 0.42, 0.03],
                [0.0, -0.04, 0.5, 0.048],
                [0.0, -0.05, 0.56, 0.025],
            ],
            8,
        )
        .lit_from(light, head),
        limb(
            &[
                [0.0, -0.048, 0.55, 0.027],
                [0.0, -0.055, 0.61, 0.02],
                [0.0, -0.1, 0.63, 0.0],
            ],
            6,
        )
        .lit_from(light, beak),
    ];
    ModelBuilder::new("Vulture").build(Part::new(
        "bird",
        Mesh::from_iter(parts).scaled(VULTURE_SCALE),
    ))
}
