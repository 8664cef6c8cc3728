//! The positions of sliders, which show a stale `.crs` being read in place of its `.ini`, and curves.

use rccars_formats::Install;
use rccars_formats::curve::Curve;
use rccars_formats::slider::Sliders;

use super::Figures;

/// A group without its car's number, a key, and its position for each car.
const OF_CARS: [(&str, &str, [i32; 3]); 25] = [
    ("engine", "speedBoostMax", [38, 45, 37]),
    ("engine", "boostSpeedDown", [50; 3]),
    ("steering", "AngleSteer", [30; 3]),
    ("resistance", "coeffAirResistance", [33; 3]),
    ("resistance", "coeffFrictionBearings", [6; 3]),
    ("tires", "CoeffFrontTires", [7, 9, 7]),
    ("tires", "CoeffRearTires", [7, 9, 7]),
    ("tires", "angleDriftOn", [10; 3]),
    ("tires", "coeffDriftRear", [49; 3]),
    ("tires", "coeffDeepSand", [7; 3]),
    ("tires", "coeffWater", [20, 20, 7]),
    ("springs", "length", [43, 48, 43]),
    ("springs", "kPos", [64, 43, 64]),
    ("springs", "kSpeed", [36, 36, 25]),
    ("springs", "touchPoint", [11; 3]),
    ("springs", "coeffMomentOX", [37; 3]),
    ("springs", "coeffMomentOZ", [44; 3]),
    ("springs", "lenAxe", [27, 26, 27]),
    ("springs", "angleProcUpMax", [0, 40, 0]),
    ("springs", "angleProcDownMax", [0, 30, 0]),
    ("cdt", "CdtRadWheel", [68, 44, 65]),
    ("cdt", "coeffRadBackWheels", [1, 38, 1]),
    ("cdt", "CenterMassOY", [17; 3]),
    ("Antenna_Car", "nPoints", [4; 3]),
    ("Antenna_Car", "stiffness", [2000; 3]),
];
const OTHERS: [(&str, &str, i32); 5] = [
    ("WheelsVisual", "SpringLength", 77),
    ("LOD", "DistLOD1SwitchOn", 1),
    ("LOD", "Delta12", 60),
    ("LOD", "Delta23", 10),
    ("surf_sand", "DustX_ColorR", 250),
];
/// A curve, and its value at some places.
const CURVES: [(&str, [[f32; 2]; 4]); 2] = [
    (
        "OVERKILL",
        [[-5.0, 6.0], [8.0, 4.5], [24.0, 1.5], [40.0, 0.0]],
    ),
    (
        "dust_int",
        [[10.0, 9.45], [20.0, 31.18], [50.0, 116.68], [200.0, 100.0]],
    ),
];

pub(super) fn compare(install: &Install, figures: &mut Figures) {
    let mut slider = |group: &str, key: &str, retail: i32| {
        let sliders = Sliders::load(install, group).ok().flatten();
        let found = sliders.and_then(|sliders| Some(sliders.get(key)?.raw.to_string()));
        figures.word(
            &format!("{key} of {group}"),
            found.as_deref(),
            &retail.to_string(),
        );
    };
    for (group, key, positions) in OF_CARS {
        for (car, retail) in (1..).zip(positions) {
            slider(&format!("{group}{car}"), key, retail);
        }
    }
    for (group, key, retail) in OTHERS {
        slider(group, key, retail);
    }
    for (name, points) in CURVES {
        let Ok(curve) = Curve::load(install, name, &mut rccars_formats::Warnings::new()) else {
            continue;
        };
        for [x, retail] in points {
            figures.near(&format!("{name} at {x}"), curve.sample(x), retail, 0.02);
        }
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::MemorySource;

    use super::super::differences;
    use super::*;

    #[test]
    fn a_moved_slider_and_a_missing_one_are_reported_and_an_equal_one_is_not() {
        let text = "Key \"Delta12\"\nValues 1 100 60\nKey \"Delta23\"\nValues 1 100 11\n";
        let install =
            Install::from_source(MemorySource::new().with("Settings/LOD.ini", text).unwrap());
        let reported = differences(|figures| compare(&install, figures));
        assert!(reported.contains("Delta23 of LOD: 11, where the Steam edition has 10"));
        assert!(reported.contains("kPos of springs2: none, where the Steam edition has 43"));
        assert!(!reported.contains("Delta12"));
    }
}
