use rccars_formats::catalog::{CarInfo, CarModel};
use rccars_formats::csi::Csi;
use rccars_formats::scene::Scene;
use rccars_formats::{MemorySource, Warnings};
use rccars_physics::car::Shape;
use serde_json::{Value, json};

use super::*;
use crate::generate::Generation;
use crate::math::vec3;

/// A red body 4 long on four wheels of radius 0.4, which are at x ±0.95 and z ±1.2. All are boxes.
const BOX_CAR: &str = include_str!("../../samples/box_car.gltf");
/// From that car to the Overkill's length.
const SCALE: f32 = 0.51 / 4.0;

fn van() -> CarName {
    CarName::new("van").unwrap()
}

/// The install that a mod gives with the box car as `cars/Van.gltf`, once `edit` has changed its nodes.
fn install(toml: &str, edit: impl FnOnce(&mut Vec<Value>)) -> Install {
    let mut file: Value = serde_json::from_str(BOX_CAR).unwrap();
    let nodes = file["nodes"].as_array_mut().unwrap();
    edit(nodes);
    let is_child = |index: &usize| {
        nodes
            .iter()
            .filter_map(|node| node["children"].as_array())
            .flatten()
            .any(|child| child == index)
    };
    let roots: Vec<_> = (0..nodes.len()).filter(|index| !is_child(index)).collect();
    file["scenes"][0]["nodes"] = roots.into();
    let mut files = MemorySource::new();
    files.insert("cars/Van.gltf", file.to_string()).unwrap();
    files.insert("cars/Van.toml", toml).unwrap();
    let files = Install::from_source(files);
    let mut registry = Registry::default();
    AddedCar::new(&files, &AssetPath::new("cars/Van.gltf").unwrap())
        .unwrap()
        .register(&mut registry);
    registry.lay_over(files, &Generation::default())
}

fn part(name: &str, at: [f32; 3], half_size: [f32; 3]) -> Value {
    json!({"name": name, "mesh": 1, "translation": at, "scale": half_size})
}

fn scene(install: &Install) -> Scene {
    install.parse(&van().scene_path(), Scene::parse).unwrap()
}

fn error(install: &Install) -> String {
    install.read(&van().scene_path()).unwrap_err().to_string()
}

#[track_caller]
fn assert_hubs(install: &Install, axles: &[f32]) {
    let shape = Shape::of_added_car(&scene(install)).unwrap();
    let expected = axles
        .iter()
        .flat_map(|&z| [0.95, -0.95].map(|x| vec3(x, 0.4, z) * SCALE));
    assert_eq!(shape.hubs.len(), 2 * axles.len());
    for (hub, expected) in shape.hubs.iter().zip(expected) {
        assert!((hub - expected).norm() < 1e-4, "{:?}", shape.hubs);
    }
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in: {text}");
    }
}

#[test]
fn wheels_go_by_position_and_the_car_is_scaled_and_grounded_wherever_it_was_modelled() {
    let install = install("", |nodes| {
        nodes.push(json!({"name": "Hot Wheels", "children": [0, 1, 2, 3, 4], "translation": [70, -9, 3], "scale": [20, 20, 20]}));
        nodes[0]["name"] = "Cube".into();
    });
    assert_hubs(&install, &[1.2, -1.2]);
    assert!((Shape::of_added_car(&scene(&install)).unwrap().size.z - 0.51).abs() < 1e-4);
    assert_eq!(car_notes(&install, van()), [""; 0]);
}

#[test]
fn the_middle_axle_of_six_wheels_comes_last() {
    let install = install("", |nodes| {
        nodes.extend([0.95, -0.95].map(|x| part("MidWheel", [x, 0.4, 0.0], [0.15, 0.4, 0.4])))
    });
    assert_hubs(&install, &[1.2, -1.2, 0.0]);
}

#[test]
fn a_wheel_may_be_several_meshes_and_steering_and_spare_wheels_are_body() {
    let install = install("", |nodes| {
        nodes[2] = json!({"name": "Wheel_FL", "children": [5, 6], "translation": [5, 0, 0]});
        nodes.extend([
            part("tyre", [-4.05, 0.4, 1.2], [0.1, 0.4, 0.4]),
            part("rim", [-4.05, 0.4, 1.2], [0.15, 0.2, 0.2]),
            part("steering_wheel", [0.4, 1.2, 0.5], [0.2, 0.2, 0.02]),
            part("Spare wheel", [0.0, 0.4, -1.5], [0.4, 0.4, 0.15]),
            part("wheel.004", [0.0, 1.9, 0.0], [0.4, 0.15, 0.4]),
            part("floor-noimp", [0.0, -1.0, 0.0], [50.0, 1.0, 50.0]),
        ]);
    });
    assert_hubs(&install, &[1.2, -1.2]);
    let faces = |node| {
        scene(&install).models()[0]
            .mesh(node)
            .unwrap()
            .mesh
            .faces
            .len()
    };
    // A box has 12 faces, and each has a back.
    assert_eq!(
        ["WHEEL_FRONT_LEFT", "WHEEL_REAR_LEFT", "ENVIR_CAR_BODY"].map(faces),
        [48, 24, 96]
    );
    assert_eq!(
        car_notes(&install, van()),
        [
            "cars/Van.gltf: `wheel.004` at (0, 0, 1.9) does not reach the ground, so it is a part of the body."
        ]
    );
}

#[test]
fn all_errors_come_at_once_and_the_car_is_still_listed_by_its_title() {
    let toml = "title = 'Łódź \"GT\"'\nbased_on = 'tank'\ntop_speed_kmh = 500\ngrip_g = nan\npaints = ['mauve', 'gone.png']";
    let install = install(toml, |nodes| nodes[4]["name"] = "tyre".into());
    assert_says(
        &error(&install),
        &[
            "cars/Van.toml: `top_speed_kmh` is 500, and must be from 5 to 120.",
            "`grip_g` is NaN",
            "`based_on` is `tank`",
            "`paints` has `mauve`",
            "cars/gone.png is missing",
            "2 on the left and 1 on the right: `wheel.001` at (1, -1.2, 0.4)",
            "Apply Modifiers",
        ],
    );
    assert_eq!(install.added_cars(), [van()]);
    assert_eq!(
        CarInfo::load(&install, van(), &mut Warnings::new()).title,
        "Łódź 'GT'"
    );
}

#[test]
fn a_model_that_is_no_car_is_refused_with_the_remedy() {
    let turned = |rotation: [f32; 4]| {
        error(&install("", |nodes| {
            nodes.push(json!({"children": [0, 1, 2, 3, 4], "rotation": rotation}))
        }))
    };
    assert_says(
        &turned([0.0, 1.0, 0.0, 1.0]),
        &["rolls sideways", "face -Y"],
    );
    assert_says(&turned([1.0, 0.0, 0.0, 1.0]), &["1 on the left", "+Y Up"]);
    assert_says(
        &error(&install("", |nodes| nodes.truncate(1))),
        &["No object has `wheel`"],
    );
    assert_says(
        &error(&install("", |nodes| drop(nodes.remove(0)))),
        &["Every object is a wheel"],
    );
    let floor = part("Plane", [0.0, -0.1, 0.0], [50.0, 0.1, 50.0]);
    assert_says(
        &error(&install("", |nodes| nodes.push(floor))),
        &["`Plane`", "-noimp"],
    );
    let unmirrored = |nodes: &mut Vec<Value>| nodes.retain(|node| node["translation"][0] != -0.95);
    assert_says(
        &error(&install("", unmirrored)),
        &["in one line", "Apply Modifiers"],
    );
    let oval = |nodes: &mut Vec<Value>| nodes[1]["scale"][2] = 0.7.into();
    assert_says(
        &error(&install("", oval)),
        &["`wheel` at (-1, 1.2, 0.4) is 0.80 high and 1.40 long"],
    );
}

#[test]
fn the_description_has_the_settings_and_a_misspelt_key_gets_a_note() {
    let install = install(
        "based_on = 2\ntop_speed_kmh = 50\nseconds_to_20_kmh = 1.25\ngrip = 1",
        |_| {},
    );
    let info = CarInfo::load(&install, van(), &mut Warnings::new());
    assert_eq!(
        (info.title.as_str(), info.chassis, info.paints),
        ("Van", CarModel::Buggy, 1)
    );
    assert_eq!(info.performance.top_speed_kmh, Some(50.0));
    assert_eq!(info.performance.seconds_to_20_kmh, Some(1.25));
    assert_says(&car_notes(&install, van())[0], &["Did you mean `grip_g`?"]);
}

#[test]
fn paints_replace_the_colour_of_the_body() {
    let scene = scene(&install(
        "paints = ['#0000ff', 'original', '00FF00FF']",
        |_| {},
    ));
    let colour = |paint| {
        let texture = scene
            .textures()
            .find(|texture| texture.name() == CarInfo::paint_texture(paint))
            .unwrap();
        Csi::parse(scene.embedded_picture(texture).unwrap())
            .unwrap()
            .decode()
            .pixel(0, 0)
    };
    assert_eq!(
        [0, 1, 2].map(colour),
        [[0, 0, 255, 255], [255, 0, 0, 255], [0, 255, 0, 255]]
    );
}

#[test]
fn the_shadow_has_the_outline_of_the_car() {
    let install = install("", |nodes| nodes[0]["translation"][2] = 0.8.into());
    let shadow = install
        .parse(&texture_path(&van().shadow_texture()), Csi::parse)
        .unwrap()
        .decode();
    let is_dark = |[x, z]: [f32; 2]| {
        shadow.nearest([x, -z].map(|part| 0.5 + part * SCALE / CarInfo::SHADOW_SIDE))[0] > 128
    };
    assert_eq!(
        [[0.0, 2.5], [0.0, -2.0], [0.95, -1.2], [1.4, 0.0]].map(is_dark),
        [true, false, true, false]
    );
}
