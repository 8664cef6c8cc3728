//! The crab and the spider. Tracks place them at about twice the size that they have here.

use rccars_formats::scene::Node;

use super::palette::{Paint, Palette, Swatch, blob, limb, swatches};
use super::rig::{Pose, Rig, SIDES, eased, pulse, wave};
use crate::kit::shapes::sphere;
use crate::kit::{Mesh, ModelBuilder};

pub(super) const PALETTES: &[Palette] = &[
    ("crab", &[0xE8492A, 0xF57A3C, 0xFBE3BC, 0x141214, 0xFFFFFF]),
    ("spider", &[0x3A2A24, 0x241A18, 0xF08A24, 0xE02818]),
];

/// Adds a pair of legs at `hip` for each of `yaws`, which are degrees back from straight out.
fn legs(
    rig: &mut Rig,
    hip: impl Fn(f32) -> [f32; 3],
    yaws: &[f32],
    reach: f32,
    [leg, band]: [Swatch; 2],
) {
    for (number, &yaw) in yaws.iter().enumerate() {
        let name = format!("LEG{number}");
        let [x, y, z] = hip(yaw);
        rig.pair(&name, "BODY", [x, y, z]);
        let [knee, ankle] = [
            [0.42 * reach, 0.26 * reach, 0.0, 0.0075],
            [0.78 * reach, 0.08 * reach, 0.0, 0.006],
        ];
        let shank = limb(
            &[[0.0, 0.0, 0.0, 0.007], knee, ankle, [reach, -y, 0.0, 0.001]],
            5,
        )
        .painted(leg);
        let joints = [knee, ankle].map(|[x, y, z, radius]| blob([x, y, z], [1.3 * radius; 3]));
        rig.attach(
            &name,
            shank
                .and(Mesh::from_iter(joints).painted(band))
                .turned(yaw)
                .at(x, y, z),
        );
    }
}

/// Steps with every other leg. `stride` turns a leg about Y and Z as it pushes.
fn scuttle(pose: &mut Pose, pairs: usize, time: f32, period: f32, stride: [f32; 2]) {
    for (number, (side, sign)) in (0..pairs).flat_map(|number| SIDES.map(|side| (number, side))) {
        let lag = 0.5 * number as f32 + 0.25 * sign;
        let push = wave(time, period, lag);
        let lift = wave(time, period, lag + 0.25).max(0.0);
        pose.turn(
            &format!("{side}LEG{number}"),
            [
                0.0,
                sign * stride[0] * push,
                sign * 16.0 * lift + stride[1] * push,
            ],
        );
    }
}

pub(super) fn crab() -> Node {
    let [shell, limbs, belly, black, white] = swatches("crab");
    let mut rig = Rig::new();
    rig.bone("BODY", "ROOT", [0.0, 0.04, 0.0]);
    let carapace = |y: f32, scale: f32| {
        sphere(scale, 12)
            .stretched(0.062, 0.022, 0.045)
            .at(0.0, y, 0.0)
    };
    let body = [
        carapace(0.046, 1.0).painted(shell),
        carapace(0.037, 0.9).painted(belly),
        limb(
            &[[0.014, 0.055, 0.03, 0.004], [0.018, 0.08, 0.036, 0.003]],
            4,
        )
        .symmetric()
        .painted(limbs),
        blob([0.018, 0.084, 0.036], [0.009; 3])
            .symmetric()
            .painted(white),
        blob([0.018, 0.085, 0.042], [0.005; 3])
            .symmetric()
            .painted(black),
    ];
    rig.attach("BODY", body.into_iter().collect());
    legs(
        &mut rig,
        |yaw| [0.045, 0.036, -0.0005 * yaw],
        &[-12.0, 16.0, 44.0],
        0.08,
        [limbs, shell],
    );
    rig.pair("CLAW", "BODY", [0.04, 0.04, 0.025]);
    rig.pair("PINCER", "CLAW", [0.058, 0.056, 0.088]);
    let claw = [
        limb(
            &[
                [0.04, 0.04, 0.025, 0.008],
                [0.072, 0.04, 0.05, 0.009],
                [0.064, 0.046, 0.07, 0.008],
            ],
            5,
        )
        .painted(limbs),
        blob([0.06, 0.048, 0.08], [0.016, 0.018, 0.022]).painted(shell),
        limb(
            &[
                [0.058, 0.04, 0.09, 0.009],
                [0.048, 0.038, 0.11, 0.006],
                [0.038, 0.046, 0.122, 0.0],
            ],
            5,
        )
        .painted(belly),
    ];
    rig.attach("CLAW", claw.into_iter().collect());
    rig.attach(
        "PINCER",
        limb(
            &[
                [0.058, 0.056, 0.088, 0.009],
                [0.048, 0.06, 0.11, 0.006],
                [0.038, 0.05, 0.124, 0.0],
            ],
            5,
        )
        .painted(shell),
    );

    rig.sequence("WALK", 0.27, |pose, time| {
        scuttle(pose, 3, time, 8.0 / 30.0, [8.0, 9.0]);
        pose.bend("CLAW", -20.0);
    });
    rig.sequence("HIT", 1.6, |pose, time| {
        let threat = pulse([0.1, 0.4, 1.3, 1.6], time);
        pose.shift(
            "BODY",
            [0.0, eased(&[(0.0, -0.08), (0.25, 0.0)], time), 0.0],
        );
        pose.bend("BODY", -14.0 * threat);
        pose.turn(
            "CLAW",
            [
                (-48.0 + 10.0 * wave(time, 0.6, 0.0)) * threat,
                22.0 * threat,
                0.0,
            ],
        );
        pose.bend("PINCER", -45.0 * threat * wave(time, 0.3, 0.0).max(0.0));
    });
    // The game runs a crab along Z, and turns its -X to the player.
    rig.build(ModelBuilder::new("Crab"), -90.0)
}

pub(super) fn spider() -> Node {
    let [fur, dark, band, eyes] = swatches("spider");
    let mut rig = Rig::new();
    rig.bone("BODY", "ROOT", [0.0, 0.04, 0.0]);
    let marks = (0..3).map(|step| {
        blob(
            [
                0.0,
                0.083 - 0.003 * (step * step) as f32,
                -0.06 - 0.017 * step as f32,
            ],
            [0.02 - 0.004 * step as f32, 0.006, 0.007],
        )
    });
    let body = [
        blob([0.0, 0.042, 0.005], [0.028, 0.019, 0.036]).painted(dark),
        blob([0.0, 0.054, -0.068], [0.038, 0.033, 0.05]).painted(fur),
        marks.collect::<Mesh>().painted(band),
        blob([0.007, 0.053, 0.034], [0.005; 3])
            .and(blob([0.016, 0.053, 0.027], [0.0035; 3]))
            .symmetric()
            .painted(eyes),
        limb(
            &[
                [0.008, 0.04, 0.035, 0.007],
                [0.009, 0.034, 0.052, 0.006],
                [0.005, 0.014, 0.054, 0.0],
            ],
            5,
        )
        .symmetric()
        .painted(band),
    ];
    rig.attach("BODY", body.into_iter().collect());
    legs(
        &mut rig,
        |yaw| [0.018, 0.04, 0.005 - 0.0003 * yaw],
        &[-58.0, -22.0, 16.0, 52.0],
        0.125,
        [fur, band],
    );
    for (name, stride) in [("run", 16.0), ("runQuick", 22.0)] {
        rig.sequence(name, 0.4, move |pose, time| {
            scuttle(pose, 4, time, 0.4, [stride, 0.0])
        });
    }
    rig.sequence("hide", 0.2, |pose, time| {
        let flat = eased(&[(0.0, 0.0), (0.2, 1.0)], time);
        pose.scale(
            "BODY",
            [1.0 + 0.25 * flat, 1.0 - 0.82 * flat, 1.0 + 0.25 * flat],
        );
        pose.shift("BODY", [0.0, -0.03 * flat, 0.0]);
    });
    rig.build(ModelBuilder::new("Spider"), 0.0)
}
