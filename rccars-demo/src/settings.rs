//! How the cars handle and how the camera follows: the original game's tuning.
//!
//! The proving ground uses these too, so a change here changes every pinned hash.

use rccars_formats::catalog::CarModel;
use rccars_formats::slider::{Slider, Sliders};

use crate::Registry;

/// A key and its slider position on the Overkill, the Buggy and the Hummer.
type PerCar = (&'static str, [i32; 3]);

const ENGINE: &[PerCar] = &[
    ("speedBaseMax", [33, 38, 30]),
    ("speedBoostMax", [38, 45, 37]),
    ("boostSpeedUp", [81, 71, 94]),
    ("boostSpeedDown", [50; 3]),
];

const STEERING: &[PerCar] = &[("AngleSteer", [30; 3])];

const RESISTANCE: &[PerCar] = &[
    ("coeffAirResistance", [33; 3]),
    ("coeffFrictionBearings", [6; 3]),
];

const TYRES: &[PerCar] = &[
    ("CoeffFrontTires", [7, 9, 7]),
    ("CoeffRearTires", [7, 9, 7]),
    ("angleDriftOn", [10; 3]),
    ("coeffDriftRear", [49; 3]),
    ("coeffDeepSand", [7; 3]),
    ("coeffWater", [20, 20, 7]),
    ("SpeedAngMaxREL", [54, 52, 51]),
];

const SPRINGS: &[PerCar] = &[
    ("length", [43, 48, 43]),
    ("lenMin", [1; 3]),
    ("lenMax", [1; 3]),
    ("kPos", [64, 43, 64]),
    ("kSpeed", [36, 36, 25]),
    ("touchPoint", [11; 3]),
    ("dx", [1; 3]),
    ("dz", [1; 3]),
    ("coeffMomentOX", [37; 3]),
    ("coeffMomentOZ", [44; 3]),
    ("lenAxe", [27, 26, 27]),
    ("angleProcUpMax", [0, 40, 0]),
    ("angleProcDownMax", [0, 48, 0]),
];

/// Three rows of body spheres of 7 cm radius, 17 cm apart.
const COLLISION: &[PerCar] = &[
    ("CdtRadWheel", [68, 44, 65]),
    ("coeffRadBackWheels", [1, 38, 1]),
    ("CenterMassOY", [17; 3]),
    ("CdtRadUp", [21; 3]),
    ("CdtRadUp2", [21; 3]),
    ("CdtRadUp3", [21; 3]),
    ("CdtDeltaX", [50; 3]),
    ("CdtDeltaX2", [50; 3]),
    ("CdtDeltaX3", [50; 3]),
    ("CdtDeltaY", [79, 70, 82]),
    ("CdtDeltaY2", [79, 70, 82]),
    ("CdtDeltaY3", [79, 70, 82]),
    ("CdtDeltaZ", [79; 3]),
    ("CdtDeltaZ2", [50; 3]),
    ("CdtDeltaZ3", [22; 3]),
    ("shiftRoofBaseLefter", [15; 3]),
];

const ANTENNA: &[PerCar] = &[
    ("nPoints", [4; 3]),
    ("chainLength", [25, 35, 25]),
    ("mass", [25, 29, 20]),
    ("stiffness", [2000; 3]),
    ("damping", [116; 3]),
    ("windFriction", [460; 3]),
    ("volume", [3; 3]),
];

const CAMERA: &[(&str, i32)] = &[
    ("defDistXZ", 30),
    ("defDistY", 30),
    ("accDistY", 33),
    ("accAlpha", 50),
    ("VisTurn", 70),
    ("CDT_AngleUp", 28),
    ("CDT_AngleUpSpeed", 25),
    ("CDT_AngleUp_DIR_ADD", 66),
    ("CDT_AngleUp_SPEED_DIR_ADD", 151),
];

/// The keys that are read through their own range, with the values at positions 1 and 100.
const REAL_RANGES: &[(&str, f32, f32)] = &[
    ("SpeedAngMaxREL", 0.0, 20.0),
    ("shiftRoofBaseLefter", 0.0, 0.5),
    ("CDT_AngleUp", 10.0, 80.0),
    ("CDT_AngleUpSpeed", 10.0, 90.0),
    ("CDT_AngleUp_DIR_ADD", 0.0, 20.0),
    ("CDT_AngleUp_SPEED_DIR_ADD", 0.01, 1.0),
    ("maxImpLinear", 1.0, 100.0),
    ("maxImpAng", 0.1, 10.0),
    ("coeffPeople", 0.5, 1.5),
];

/// Acceleration (m/s²) by speed (km/h).
const ENGINE_CURVES: [&[[f32; 2]]; 3] = [
    &[[0.0, 6.0], [16.0, 3.0], [32.0, 0.0]],
    &[[0.0, 9.0], [10.0, 8.0], [25.0, 2.0], [38.0, 0.0]],
    &[[0.0, 4.0], [22.0, 4.0], [30.0, 0.0]],
];

/// Extra acceleration uphill (m/s²) by speed (km/h).
const CLIMB_CURVES: [&[[f32; 2]]; 3] = [
    &[[0.0, 2.0], [15.0, 0.0]],
    &[[0.0, -4.0], [10.0, -3.0], [25.0, 0.0]],
    &[[0.0, 6.0], [11.50738, 5.705911], [20.0, 0.0]],
];

const UPGRADES: &str = r#"Section Keys "TIRES"
 OverkillUpgrades (float[4]) = 0.90, 1.02, 1.10, 1.20
 BuggyUpgrades (float[4]) = 0.97, 1.12, 1.25, 1.45
 HummerUpgrades (float[4]) = 0.97, 1.05, 1.12, 1.25
End

Section Keys "RESONATORS"
 OverkillUpgrades (float[4]) = 0.92, 0.97, 1.07, 1.12
 BuggyUpgrades (float[4]) = 0.98, 1.04, 1.10, 1.17
 HummerUpgrades (float[4]) = 0.98, 1.05, 1.11, 1.17
 OverkillUpgrades_SPL_OY (float[4]) = 0.70, 0.80, 0.90, 1.00
 BuggyUpgrades_SPL_OY (float[4]) = 0.75, 0.85, 0.95, 1.00
 HummerUpgrades_SPL_OY (float[4]) = 0.75, 0.85, 0.95, 1.00
End

Section Keys "BOOSTERS"
 OverkillUpgrades (float[4]) = 0.80, 0.97, 1.11, 1.24
 BuggyUpgrades (float[4]) = 0.85, 1.00, 1.15, 1.30
 HummerUpgrades (float[4]) = 0.85, 1.00, 1.15, 1.30
End
"#;

pub(crate) fn register(registry: &mut Registry) {
    let per_car = [
        ("engine", ENGINE),
        ("steering", STEERING),
        ("resistance", RESISTANCE),
        ("tires", TYRES),
        ("springs", SPRINGS),
        ("cdt", COLLISION),
        ("Antenna_Car", ANTENNA),
    ];
    for car in CarModel::ALL {
        for (name, keys) in per_car {
            let keys: Vec<_> = keys
                .iter()
                .map(|(key, raw)| (*key, raw[car.index()]))
                .collect();
            registry.slider_group(format!("{name}{}", car.number()), &group(&keys));
        }
        registry.curve(car.curve_name(), ENGINE_CURVES[car.index()]);
        registry.curve(
            format!("{}_RESTRICT", car.curve_name()),
            CLIMB_CURVES[car.index()],
        );
        registry.curve(
            format!("steering{}", car.number()),
            &[[0.0, 0.0], [2.0, 40.0]],
        );
    }
    registry.text("Scripts/upgrades.ini", UPGRADES);
    registry.slider_group("Camera", &group(CAMERA));
    let impulse = group(&[("maxImpLinear", 20), ("maxImpAng", 10), ("coeffPeople", 62)]);
    registry.slider_group("MAX_IMPULSE", &impulse);
    registry.sliders(
        "LOD",
        &[("DistLOD1SwitchOn", 1), ("Delta12", 60), ("Delta23", 10)],
    );
    registry.file("Settings/WheelsVisual.crs", |_| {
        group(&[("SpringLength", 77)]).to_compiled()
    });
    registry.text("Config.gm", "Set ZeroAngle 90");
}

/// Registers the settings in which the built-in game departs from the original's rules. The proving
/// ground does not get them.
pub(crate) fn register_departures(registry: &mut Registry) {
    let keys =
        ["ResetNearby", "AlwaysWindy", "MovePropsBehind"].map(|key| (key, Slider::new(0, 1, 1)));
    registry.slider_group("rccars", &keys.into_iter().collect());
}

fn group(keys: &[(&str, i32)]) -> Sliders {
    let slider = |key: &str, raw: i32| match REAL_RANGES.iter().find(|range| range.0 == key) {
        Some(&(_, low, high)) => Slider::new(1, 100, raw).with_real_range(low, high),
        None => Slider::from(raw),
    };
    keys.iter()
        .map(|&(key, raw)| (key, slider(key, raw)))
        .collect()
}
