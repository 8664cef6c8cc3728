//! The dog: a big hound with a collar.

use rccars_formats::scene::{Node, Sound};

use super::palette::{Paint, Palette, blob, limb, swatches};
use super::rig::{Pose, Rig, wave};
use super::sound_channel;
use crate::kit::ModelBuilder;
use crate::kit::shapes::torus;

/// Coat, patches, bib, nose, tongue, collar, teeth, tag.
pub(super) const PALETTES: &[Palette] = &[
    (
        "dog",
        &[
            0xC4823C, 0x4A3020, 0xF6EEDD, 0x1A1616, 0xE0626E, 0xD42A2A, 0xFFFFFF, 0xFFD040,
        ],
    ),
    (
        "dog_1",
        &[
            0x4A4644, 0x262424, 0xC08A4C, 0x121010, 0xE0626E, 0x2A78D4, 0xFFFFFF, 0xD8DCE0,
        ],
    ),
];

pub(super) fn dog() -> Node {
    let mut rig = Rig::new();
    rig.bone("BODY", "ROOT", [0.0, 0.44, -0.1]);
    rig.bone("HEAD", "BODY", [0.0, 0.58, 0.32]);
    rig.bone("JAW", "HEAD", [0.0, 0.59, 0.41]);
    rig.bone("TAIL", "BODY", [0.0, 0.5, -0.31]);
    rig.pair("EAR", "HEAD", [0.07, 0.71, 0.35]);
    rig.pair("ARM", "BODY", [0.085, 0.42, 0.19]);
    rig.pair("FOREARM", "ARM", [0.085, 0.23, 0.18]);
    rig.pair("HAND1", "FOREARM", [0.085, 0.05, 0.19]);
    rig.pair("LEG", "BODY", [0.085, 0.44, -0.24]);
    rig.pair("FOOT1", "LEG", [0.085, 0.19, -0.3]);
    rig.pair("FOOT2", "FOOT1", [0.085, 0.05, -0.29]);
    clothe(&mut rig);

    rig.sequence("stand", 2.0, |pose, time| {
        pose.turn(
            "HEAD",
            [0.0, 22.0 * wave(time, 2.0, 0.0), 8.0 * wave(time, 2.0, 0.2)],
        );
        pose.bend("JAW", 14.0 + 4.0 * wave(time, 0.25, 0.0));
        pose.turn("TAIL", [0.0, 0.0, 25.0 * wave(time, 0.4, 0.0)]);
    });
    rig.sequence("run", 0.5, gallop);
    rig.sequence("attack", 1.0, bark);
    let sounds = [("dog_attack", Sound::LOOP), ("dog_pain", 0)];
    rig.build(ModelBuilder::new("Dog"), 0.0)
        .with_child(sound_channel("dog", [15.0, 5.0], &sounds))
}

fn clothe(rig: &mut Rig) {
    let [coat, patch, bib, nose, tongue, collar, teeth, tag] = swatches("dog");
    let trunk = [
        [0.0, 0.46, -0.36, 0.0],
        [0.0, 0.455, -0.32, 0.075],
        [0.0, 0.45, -0.23, 0.105],
        [0.0, 0.45, -0.1, 0.095],
        [0.0, 0.425, 0.06, 0.125],
        [0.0, 0.43, 0.19, 0.13],
        [0.0, 0.51, 0.28, 0.092],
        [0.0, 0.58, 0.32, 0.072],
        [0.0, 0.64, 0.35, 0.06],
    ];
    rig.skin(&["BODY", "HEAD"], 0.07, limb(&trunk, 10).painted(coat));
    rig.skin(
        &["BODY"],
        0.0,
        blob([0.0, 0.48, -0.04], [0.112, 0.085, 0.24]).painted(patch),
    );
    rig.skin(
        &["BODY"],
        0.0,
        blob([0.0, 0.41, 0.235], [0.08, 0.11, 0.085]).painted(bib),
    );
    let band = torus(0.085, 0.014, 12, 4)
        .pitched(35.0)
        .at(0.0, 0.545, 0.3)
        .painted(collar);
    rig.skin(
        &["BODY", "HEAD"],
        0.07,
        band.and(blob([0.0, 0.475, 0.378], [0.017, 0.019, 0.006]).painted(tag)),
    );

    let head = [
        blob([0.0, 0.655, 0.37], [0.085, 0.08, 0.095]).painted(coat),
        blob([0.0, 0.628, 0.475], [0.046, 0.036, 0.085]).painted(bib),
        blob([0.0, 0.645, 0.553], [0.021, 0.016, 0.016]).painted(nose),
        blob([0.042, 0.682, 0.438], [0.017, 0.017, 0.012])
            .symmetric()
            .painted(teeth),
        blob([0.042, 0.682, 0.446], [0.011, 0.012, 0.008])
            .symmetric()
            .painted(nose),
        limb(
            &[[0.026, 0.61, 0.515, 0.007], [0.026, 0.578, 0.515, 0.0]],
            4,
        )
        .symmetric()
        .painted(teeth),
    ];
    rig.skin(&["HEAD"], 0.0, head.into_iter().collect());
    let jaw = blob([0.0, 0.587, 0.46], [0.037, 0.018, 0.075]).painted(bib);
    rig.skin(
        &["JAW"],
        0.0,
        jaw.and(blob([0.0, 0.6, 0.485], [0.023, 0.009, 0.062]).painted(tongue)),
    );
    rig.skin(
        &["EAR"],
        0.0,
        blob([0.0; 3], [0.016, 0.07, 0.042])
            .rolled(18.0)
            .at(0.094, 0.655, 0.35)
            .painted(patch),
    );
    let tail = limb(
        &[
            [0.0, 0.48, -0.3, 0.032],
            [0.0, 0.56, -0.39, 0.028],
            [0.0, 0.66, -0.42, 0.022],
        ],
        6,
    )
    .painted(patch);
    rig.skin(
        &["TAIL"],
        0.0,
        tail.and(limb(&[[0.0, 0.655, -0.42, 0.023], [0.0, 0.74, -0.4, 0.0]], 6).painted(bib)),
    );

    let foreleg = [
        [0.07, 0.5, 0.19, 0.0],
        [0.085, 0.42, 0.19, 0.058],
        [0.085, 0.29, 0.18, 0.04],
        [0.085, 0.21, 0.18, 0.03],
        [0.085, 0.03, 0.19, 0.026],
    ];
    rig.skin(&["ARM", "FOREARM"], 0.04, limb(&foreleg, 8).painted(coat));
    rig.skin(
        &["HAND1"],
        0.0,
        blob([0.085, 0.028, 0.21], [0.036, 0.03, 0.052]).painted(bib),
    );
    let hind_leg = [
        [0.06, 0.53, -0.24, 0.0],
        [0.075, 0.44, -0.235, 0.072],
        [0.085, 0.31, -0.215, 0.052],
        [0.085, 0.19, -0.3, 0.028],
        [0.085, 0.03, -0.29, 0.025],
    ];
    rig.skin(&["LEG", "FOOT1"], 0.04, limb(&hind_leg, 8).painted(coat));
    rig.skin(
        &["FOOT2"],
        0.0,
        blob([0.085, 0.028, -0.27], [0.035, 0.03, 0.05]).painted(bib),
    );
}

fn gallop(pose: &mut Pose, time: f32) {
    let beat = |lag: f32| wave(time, 0.5, lag);
    for (side, lag) in [("L", 0.0), ("R", 0.12)] {
        pose.bend(&format!("{side}ARM"), -8.0 - 36.0 * beat(lag));
        pose.bend(&format!("{side}FOREARM"), 65.0 * beat(lag - 0.25).max(0.0));
        pose.bend(&format!("{side}LEG"), 34.0 * beat(lag));
        pose.bend(&format!("{side}FOOT1"), -45.0 * beat(lag + 0.25).max(0.0));
    }
    pose.bend("BODY", 6.0 * beat(0.3));
    pose.shift("BODY", [0.0, 0.02 * beat(0.05) - 0.015, 0.0]);
    pose.bend("HEAD", 10.0 - 7.0 * beat(0.3));
    pose.bend("JAW", 18.0);
    pose.turn("EAR", [35.0, 0.0, 25.0 + 22.0 * beat(0.35)]);
    pose.bend("TAIL", -35.0 + 14.0 * beat(0.5));
}

/// The dog crouches, with its chest down at the car's level.
fn bark(pose: &mut Pose, time: f32) {
    let snap = wave(time, 1.0 / 3.0, 0.0).max(0.0);
    pose.bend("BODY", 19.0);
    pose.shift("BODY", [0.0, -0.045, 0.04 * snap - 0.05]);
    pose.turn("ARM", [-38.0 + 5.0 * snap, 0.0, 10.0]);
    pose.bend("FOREARM", -42.0);
    pose.bend("HAND1", 60.0);
    pose.bend("LEG", -19.0 + 6.0 * snap);
    pose.turn(
        "HEAD",
        [-8.0 - 12.0 * snap, 10.0 * wave(time, 1.0, 0.0), 0.0],
    );
    pose.bend("JAW", 8.0 + 32.0 * snap);
    pose.turn("EAR", [15.0, 0.0, 10.0 + 30.0 * snap]);
    pose.turn("TAIL", [10.0, 0.0, 28.0 * wave(time, 0.25, 0.0)]);
}
