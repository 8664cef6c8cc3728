//! The cars as the engine builds them, against what has been measured in the retail game.

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::Scene;
use rccars_formats::{Install, Warnings};
use rccars_physics::{CarParams, KMH};

use super::Figures;

/// In metres.
const SIZE_TOLERANCE: f32 = 0.01;
/// For each model in metres: the mean track, the wheelbase, and the shell's back and front.
const SIZES: [[f32; 4]; 3] = [
    [0.306, 0.309, -0.211, 0.232],
    [0.293, 0.365, -0.298, 0.235],
    [0.340, 0.365, -0.261, 0.247],
];
/// In km/h. 27 would mean that the `.crs` twin of the settings was read.
const TOP_SPEEDS: [f32; 3] = [33.0, 38.0, 30.0];

/// Leaves out cars that cannot be loaded, which the races report.
pub(super) fn compare(install: &Install, figures: &mut Figures) {
    let Ok(scene) = install.parse(CarParams::SCENE, Scene::parse) else {
        return;
    };
    for model in CarModel::ALL {
        if let Ok(car) = CarParams::load(install, &scene, model, &mut Warnings::new()) {
            compare_car(&car, figures);
        }
    }
}

fn compare_car(car: &CarParams, figures: &mut Figures) {
    let model = car.model;
    let shell = car.shape.shell;
    let [front_left, front_right, rear_left, rear_right, ..] = car.shape.hubs[..] else {
        return;
    };
    // The track is signed, so that left and right being swapped shows too.
    let found = [
        (
            "track",
            (front_left.x - front_right.x + rear_left.x - rear_right.x) / 2.0,
        ),
        ("wheelbase", front_left.z - rear_left.z),
        ("back of the shell", shell.min.z),
        ("front of the shell", shell.max.z),
    ];
    for ((what, found), retail) in found.into_iter().zip(SIZES[model.index()]) {
        figures.near(
            &format!("{what} of the {model}, m"),
            found,
            retail,
            SIZE_TOLERANCE,
        );
    }
    let speed = car.engine.top_speed * KMH;
    let retail = TOP_SPEEDS[model.index()];
    figures.near(
        &format!("top speed of the {model}, km/h"),
        speed,
        retail,
        0.5,
    );
    // Other projects disagree on where the Buggy's settings put its body spheres, and none has
    // published the values.
    if model == CarModel::Buggy {
        let length = shell.min.z..=shell.max.z;
        let astray = car
            .body_spheres
            .iter()
            .filter(|sphere| !length.contains(&sphere.centre.z));
        figures.count("body spheres beyond the Buggy's shell", astray.count(), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(car: &CarParams) -> String {
        super::super::differences(|figures| compare_car(car, figures))
    }

    #[test]
    fn a_stray_sphere_a_wrong_speed_and_swapped_sides_are_named() {
        let mut car = CarParams::stock(CarModel::Buggy);
        assert_eq!(differences(&car), "");
        car.body_spheres[0].centre.z = 0.4;
        car.engine.top_speed = 7.5;
        for hub in car.shape.hubs.iter_mut() {
            hub.x *= -1.0;
        }
        let named = differences(&car);
        for expected in [
            "Buggy's shell: 1,",
            "km/h: 27.000,",
            "track of the Buggy, m: -0.29",
        ] {
            assert!(named.contains(expected), "{named}");
        }
    }
}
