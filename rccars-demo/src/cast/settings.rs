//! The sliders of props, characters, traffic and guns.

use rccars_formats::slider::Slider;

use crate::Registry;

const GROUPS: &[(&str, &[(&str, i32)])] = &[
    (
        "CYLINDER",
        &[("radius", 38), ("shift1", 80), ("shift2", 26)],
    ),
    (
        "BOTTLE",
        &[
            ("radius", 38),
            ("shift0", 41),
            ("shift1", 85),
            ("shift2", 63),
        ],
    ),
    (
        "SHELL",
        &[
            ("radius", 48),
            ("shift0", 41),
            ("shift1", 70),
            ("shift2", 16),
        ],
    ),
    (
        "kettle",
        &[
            ("radius", 83),
            ("shiftX1", 60),
            ("shiftY1", 79),
            ("shiftY2", 64),
            ("shiftZ1", 50),
        ],
    ),
    (
        "BALLON",
        &[
            ("radius", 34),
            ("shift0", 60),
            ("shift1", 93),
            ("shift2", 76),
        ],
    ),
    (
        "peop_sole",
        &[
            ("TimeDelay", 45),
            ("ShiftX", 10),
            ("ShiftY", 3),
            ("Size", 18),
        ],
    ),
    (
        "seagull",
        &[
            ("SpeedRun", 21),
            ("SpeedFlight", 30),
            ("FlightHeight", 300),
            ("VertAngleMax", 45),
            ("TimeIdle", 22),
            ("TimeTurn", 257),
        ],
    ),
    (
        "spider",
        &[("CdtRad", 23), ("HeightFloor", 10), ("HeightFloorDead", 0)],
    ),
    (
        "dog",
        &[
            ("ConeAngle", 45),
            ("RadNear", 35),
            ("RadFar_Near", 90),
            ("RadFar_Far", 300),
            ("RadReach", 30),
            ("TimeAttack", 150),
            ("AniSpeed", 100),
        ],
    ),
    ("vulture", &[("FlyVel", 100), ("Scale", 32), ("ShiftY", 56)]),
    (
        "roadcar",
        &[
            ("ShadowY", 48),
            ("ShadowR", 75),
            ("TowerVel", 2000),
            ("DeltaAlpha", 14),
        ],
    ),
    (
        "burst_mng",
        &[
            ("NShoots", 6),
            ("TimeShoot", 10),
            ("Offset", 50),
            ("Radius", 200),
        ],
    ),
];

/// In centimetres.
const BUCKET: [(&str, i32); 8] = [
    ("dxSmall", 6),
    ("dySmall", 4),
    ("dzSmall", 6),
    ("radiusSmall", 4),
    ("dyMiddle", 14),
    ("radiusMiddle", 12),
    ("dyUp", 18),
    ("radiusUp", 13),
];

pub(super) fn register(registry: &mut Registry) {
    for (group, keys) in GROUPS {
        registry.sliders(group, keys);
    }
    let bucket =
        BUCKET.map(|(key, raw)| (key, Slider::new(1, 100, raw).with_real_range(0.01, 1.0)));
    registry.slider_group("BUCKET", &bucket.into_iter().collect());
}
