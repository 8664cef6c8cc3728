//! Loading a car: from sliders, curves and its model to parameters.

use oorandom::Rand32;
use rccars_formats::catalog::CarModel;
use rccars_formats::curve::Polyline;
use rccars_formats::scene::{Node, Scene, Texture, Transform};
use rccars_formats::slider::{Slider, Sliders};
use rccars_formats::{Install, MemorySource, Result, Warnings};
use rccars_physics::car::{Shape, find_part};
use rccars_physics::{CarParams, Input, KMH, Upgrades, Vec3};

use crate::fixture::{LEFT, Rig, assert_near, mesh, plane};

type Files = Vec<(String, Vec<u8>)>;

fn group(name: &str, keys: &[(&str, i32)]) -> (String, Vec<u8>) {
    (
        format!("Settings/{name}.ini"),
        keys.iter().copied().collect::<Sliders>().to_text().unwrap(),
    )
}

fn diagonal(name: &str, [x, y, z]: [f32; 3]) -> Node {
    Node::mesh(name, mesh(&[[[-x, 0.0, -z], [x, y, z], [x, 0.0, z]]], 0))
}

/// A car scaled by 1.05, with parts that do not count towards its size.
fn car_model(car: CarModel) -> Node {
    let wheels = Shape::WHEEL_NODES
        .into_iter()
        .enumerate()
        .map(|(index, name)| {
            Node::group(name).at(Transform::at([
                [0.1, -0.1][index % 2],
                0.05,
                [0.15, -0.15, 0.0][index / 2],
            ]))
        });
    let root = Node::group("root")
        .at(Transform::IDENTITY.scaled([1.05; 3]))
        .with_children(wheels)
        .with_child(Node::group("ENVIR_CAR_BODY").with_child(diagonal("shell", [0.1, 0.2, 0.2])))
        .with_child(diagonal("Spring1_1_GRE1", [0.2, 0.4, 0.1]))
        .with_child(diagonal("shell_LOD1", [1.0; 3]))
        .with_child(Node::group("UPGRADES1").with_child(diagonal("booster_1", [1.0; 3])));
    Node::model(car.model_name())
        .with_child(Node::texture("paint", 0, Texture::default()))
        .with_child(root)
        .finished()
}

fn cars() -> Scene {
    Scene::new(CarModel::ALL.map(car_model))
}

fn load_from(cars: &Scene, model: CarModel, files: Files) -> (Result<CarParams>, Warnings) {
    let files = files
        .into_iter()
        .fold(MemorySource::new(), |source, (path, bytes)| {
            source.with(&path, bytes).unwrap()
        });
    let mut warnings = Warnings::new();
    (
        CarParams::load(&Install::from_source(files), cars, model, &mut warnings),
        warnings,
    )
}

fn load(files: Files) -> (CarParams, Warnings) {
    let (params, warnings) = load_from(&cars(), CarModel::Overkill, files);
    (params.unwrap(), warnings)
}

#[track_caller]
fn assert_warns(warnings: &Warnings, file: &str, words: &str) {
    assert!(
        warnings
            .iter()
            .any(|warning| warning.contains(file) && warning.contains(words)),
        "{warnings:#?}"
    );
}

#[test]
fn sliders_map_onto_their_ranges() {
    let (params, _) = load(vec![
        group("springs1", &[("length", 43), ("lenMin", 1), ("kPos", 64)]),
        group("tires1", &[("CoeffFrontTires", 9)]),
        group("steering1", &[("ANGLESTEER", 40)]),
        group("cdt1", &[("CdtDeltaX", 50)]),
    ]);
    assert_near(params.springs.length, 0.217_879, 1e-6);
    assert_near(params.springs.sag, 0.119_437, 1e-6);
    assert_near(params.tyres.front_grip, 0.9, 1e-6);
    assert_near(params.steering_lock.to_degrees(), 39.394, 0.001);
    assert_near(params.body_spheres[0].centre.x, -0.003_03, 1e-6);
    assert_near(params.steering.sample(1.46465), 29.293, 0.001);
    for (position, expected) in [(1, 1.0), (49, 0.563_636), (100, 0.1), (150, 0.1)] {
        assert_near(
            load(vec![group("tires1", &[("coeffDriftRear", position)])])
                .0
                .tyres
                .drift_grip,
            expected,
            1e-6,
        );
    }
}

#[test]
fn a_stale_compiled_file_is_ignored() {
    let stale = Sliders::from_iter([("speedBaseMax", 27)])
        .to_compiled()
        .unwrap();
    let stale = || ("Settings/engine1.crs".to_owned(), stale.clone());
    assert_near(
        load(vec![stale(), group("engine1", &[("speedBaseMax", 33)])])
            .0
            .engine
            .top_speed
            * KMH,
        33.1,
        1e-4,
    );
    assert_near(load(vec![stale()]).0.engine.top_speed * KMH, 27.1, 1e-4);
}

#[test]
fn tanks_are_sized_between_the_stock_buggy_and_the_best_hummer() {
    let tanks = |params: &CarParams| {
        [0, 1, 2, 9].map(|level| params.tuning(Upgrades::all(level)).turbo_capacity as u32)
    };
    let expected = [[53, 65, 74, 83], [50, 59, 68, 77], [65, 77, 88, 100]];
    assert_eq!(
        CarModel::ALL.map(|model| tanks(&CarParams::stock(model))),
        expected
    );

    let script = "Section Keys \"BOOSTERS\"\nOverkillUpgrades (float[4]) = 0.80, 0.97, 1.11, 1.24\n\
        BuggyUpgrades (float[4]) = 0.85, 1, 1.15, 1.3\nHummerUpgrades (float[4]) = 0.85, 1, 1.15, 1.3\nEnd";
    let (params, _) = load(vec![("Scripts/upgrades.ini".to_owned(), script.into())]);
    assert_eq!(
        (tanks(&params), params.upgrades.grip),
        (expected[0], [1.0; 4])
    );
    assert_eq!(
        tanks(&load(vec![group("engine3", &[("boostSpeedUp", 1)])]).0),
        [50; 4]
    );
}

#[test]
fn the_model_gives_hubs_and_size() {
    let (params, _) = load(vec![]);
    assert_eq!(params.wheels.len(), 4);
    assert_near(params.wheels[0].hub.x, 0.105, 1e-6);
    assert!((params.shape.size - Vec3::repeat(0.42)).amax() < 1e-6);
    assert!((params.shape.shell.max - Vec3::new(0.105, 0.21, 0.21)).amax() < 1e-6);
    let cars = cars();
    let model = cars.model("Car1").unwrap();
    assert_eq!(
        model.meshes[find_part(&model, "Spring1_1").unwrap()].name(),
        "Spring1_1_GRE1"
    );
}

#[test]
fn only_the_buggy_shifts_its_middle_row_of_spheres() {
    for (model, shift) in [(CarModel::Buggy, 0.3), (CarModel::Hummer, 0.0)] {
        let file = group(
            &format!("cdt{}", model.number()),
            &[("CdtDeltaZ_CENTRAL2", 100)],
        );
        let spheres = load_from(&cars(), model, vec![file])
            .0
            .unwrap()
            .body_spheres;
        assert_near(spheres[1].centre.z, shift, 1e-6);
        assert_eq!(
            [4, 7].map(|index| (spheres[index].centre.x, spheres[index].centre.z)),
            [(0.07, 0.0), (-0.07, 0.0)]
        );
    }
}

#[test]
fn the_roll_over_torque_is_found_in_any_file() {
    let file = |name: &str, raw| {
        let sliders = Sliders::from_iter([(
            "momentFloorBackABS",
            Slider::new(0, 100, raw).with_real_range(0.0, 1.0),
        )]);
        (format!("Settings/{name}.ini"), sliders.to_text().unwrap())
    };
    assert_near(
        load(vec![file("Anything", 25)]).0.roll_over_torque,
        0.25,
        1e-6,
    );
    assert_near(
        load(vec![file("Anything", 25), file("roll1", 50)])
            .0
            .roll_over_torque,
        0.5,
        1e-6,
    );
}

#[test]
fn nonsense_is_clamped_with_a_warning_that_names_file_and_key() {
    let curve = |name: &str, points: &[[f32; 2]]| {
        (
            format!("Splines/{name}.bspl"),
            Polyline::new(points).to_bytes().unwrap(),
        )
    };
    let upgrades = "Section Keys \"TIRES\"\nOverkillUpgrades (float[4]) = 0, -1, 1, 1000000\nEnd";
    let (params, warnings) = load(vec![
        group("springs1", &[("length", 0), ("kSpeed", 1_000_000)]),
        group("MAX_IMPULSE", &[("maxImpLinear", -5)]),
        curve("OVERKILL", &[]),
        curve("steering1", &[[0.0, 0.0], [1.0, 1e30]]),
        ("Scripts/upgrades.ini".to_owned(), upgrades.into()),
    ]);
    assert_warns(&warnings, "Settings/springs1.ini", "`length` is 0");
    assert_warns(&warnings, "Settings/springs1.ini", "`kSpeed` is 1000000");
    assert_warns(&warnings, "Settings/springs1.ini", "`kPos` is missing");
    assert_warns(
        &warnings,
        "Settings/MAX_IMPULSE.ini",
        "`maxImpLinear` is -5",
    );
    assert_warns(&warnings, "Splines/OVERKILL.bspl", "has no points");
    assert_warns(&warnings, "Splines/steering1.bspl", "goes beyond");
    assert_warns(
        &warnings,
        "Scripts/upgrades.ini",
        "`OverkillUpgrades` of TIRES",
    );
    assert_eq!(
        (
            params.springs.length,
            params.engine.acceleration.sample(0.0)
        ),
        (0.01, 6.0)
    );
}

#[test]
fn a_model_that_is_no_car_is_an_error_that_names_it() {
    let error = |edit: fn(&mut Node)| {
        let mut cars = cars();
        edit(&mut cars.root);
        load_from(&cars, CarModel::Overkill, vec![])
            .0
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        error(|root| root.children.clear()),
        "RCCarsDB/Car.sb: there is no model `Car1`"
    );
    assert_eq!(
        error(|root| root.find_mut("WHEEL_REAR_LEFT").unwrap().name.clear()),
        "RCCarsDB/Car.sb: model `Car1` has no node `WHEEL_REAR_LEFT`"
    );
    assert!(
        error(|root| root.find_mut("WHEEL_REAR_LEFT").unwrap().transform.position[0] = f32::NAN)
            .contains("not within")
    );
    assert!(
        error(|root| root.find_mut("root").unwrap().transform.scale = [0.0; 3])
            .contains("not the size of a car")
    );
}

#[test]
fn any_slider_positions_give_a_car_that_stays_finite_and_above_ground() {
    let groups: [(&str, &[&str]); 5] = [
        (
            "springs",
            &[
                "length",
                "lenMin",
                "lenMax",
                "kPos",
                "kSpeed",
                "touchPoint",
                "dx",
                "dz",
                "coeffMomentOX",
                "coeffMomentOZ",
            ],
        ),
        (
            "cdt",
            &[
                "CdtRadWheel",
                "coeffRadBackWheels",
                "CenterMassOY",
                "CdtRadUp",
                "CdtRadUp2",
                "CdtDeltaY3",
                "CdtDeltaZ",
            ],
        ),
        (
            "tires",
            &[
                "CoeffFrontTires",
                "CoeffRearTires",
                "angleDriftOn",
                "coeffDriftRear",
                "SpeedAngMaxREL",
            ],
        ),
        (
            "resistance",
            &["coeffAirResistance", "coeffFrictionBearings"],
        ),
        ("steering", &["AngleSteer"]),
    ];
    let mut random = Rand32::new(5);
    for (round, model) in CarModel::ALL.into_iter().cycle().take(60).enumerate() {
        let mut position = || [i32::MIN, 0, 7, 50, i32::MAX][random.rand_range(0..5) as usize];
        let files = groups.map(|(name, keys)| {
            group(
                &format!("{name}{}", model.number()),
                &keys
                    .iter()
                    .map(|&key| (key, position()))
                    .collect::<Vec<_>>(),
            )
        });
        let mut rig = Rig::with_params(load_from(&cars(), model, files.into()).0.unwrap(), plane());
        rig.run(with!(Input::FORWARD, steer = LEFT, jump = true), 2.0)
            .run(Input::BACK, 1.0);
        assert!(
            rig.car
                .spheres()
                .iter()
                .all(|sphere| sphere.centre.y >= 0.0 && sphere.centre.norm() < 100.0),
            "round {round}"
        );
    }
}
