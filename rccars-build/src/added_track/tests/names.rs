//! What the names of objects and materials do.

use rccars_sim::Scenes;
use rccars_sim::world::World;

use super::*;

#[test]
fn suffixes_decide_what_is_solid_and_drawn_and_pass_to_children() {
    let mut file = yard();
    for (x, name) in [
        (0.0, "Box"),
        (2.0, "Box-nocol.001"),
        (4.0, "Box colonly"),
        (6.0, "Box_noimp"),
    ] {
        file.mesh(name, &block(1.0, 1.0, 1.0).at(x, 0.0, 0.0), "Wood");
    }
    file.mesh("Child", &block(1.0, 1.0, 1.0).at(-2.0, 0.0, 0.0), "Wood");
    let child = file.json["scenes"][0]["nodes"]
        .as_array_mut()
        .unwrap()
        .pop()
        .unwrap();
    file.empty("Group-NOCOL", [0.0; 3])["children"] = json!([child]);

    let install = draft(&file);
    let assets = load(&install).unwrap();
    let places = [0.0, 2.0, 4.0, 6.0, -2.0];
    assert_eq!(
        places.map(|x| top(&assets, x, 0.0).point.y.round()),
        [1.0, 0.0, 1.0, 0.0, 0.0]
    );
    let scene = Scenes::load(&install, "yard").unwrap().track;
    let meshes = scene.meshes();
    let drawn = meshes.iter().filter(|mesh| {
        !mesh
            .node
            .has_flag(rccars_formats::scene::Mesh::COLLISION_ONLY)
    });
    let corners: Vec<_> = drawn
        .flat_map(|mesh| mesh.triangles())
        .flat_map(|face| face.positions)
        .collect();
    assert_eq!(
        places.map(|x| corners.contains(&[x + 0.5, 1.0, 0.5])),
        [true, true, false, false, true]
    );
}

#[test]
fn a_word_in_a_material_sets_the_surface() {
    let cases = [
        ("Old Wood.001", Surface::Wood),
        ("wet-sand", Surface::WetSand),
        ("Sandstone", Surface::Stone),
        ("Żwir", Surface::Gravel),
        ("grass by the rocks", Surface::Grass),
        ("Material", Surface::Asphalt),
    ];
    for (name, expected) in cases {
        assert_eq!(
            surface::of(&crate::import::Name::new(name)),
            Some(expected),
            "{name}"
        );
    }
    assert_eq!(
        top(&assets(&yard()), 1.0, 2.0).surface,
        Some(Surface::Grass)
    );
}

#[test]
fn water_is_wet_and_a_watermelon_and_a_skyscraper_are_solid() {
    let mut file = yard();
    file.mesh("WaterPlane", &plane(2.0).at(0.0, 0.3, 0.0), "Blue");
    file.mesh(
        "Watermelon",
        &block(1.0, 1.0, 1.0).at(3.0, 0.0, 0.0),
        "Green",
    );
    file.mesh(
        "Skyscraper",
        &block(1.0, 9.0, 1.0).at(-3.0, 0.0, 0.0),
        "Grey",
    );
    file.mesh("Sky", &plane(30.0).at(0.0, 20.0, 0.0), "Blue");
    let assets = assets(&file);
    assert_eq!(
        [0.0, 3.0, -3.0].map(|x| top(&assets, x, 0.0).point.y.round()),
        [0.0, 1.0, 9.0]
    );
    assert_eq!(
        [0.0, 1.5].map(|x| assets.track().water_over(vec3(x, 0.1, 0.2)).is_some()),
        [true, false]
    );
}

#[test]
fn a_water_tank_and_a_sky_tower_get_a_note() {
    let mut file = yard();
    for name in ["Water tank", "Sky tower"] {
        file.mesh(name, &block(2.0, 2.0, 2.0), "Grey");
    }
    let notes = notes(&draft(&file));
    assert!(
        notes.contains("`Water tank` at (0, 0, 1) counts as water"),
        "{notes}"
    );
    assert!(
        notes.contains("`Sky tower` at (0, 0, 1) counts as sky"),
        "{notes}"
    );
}

#[test]
fn a_reset_mesh_returns_cars_within_its_outline_and_an_empty_one_is_a_note() {
    let mut file = yard();
    let frame: Mesh = (0..4_u8)
        .map(|side| {
            plane(1.0)
                .stretched(34.0, 1.0, 2.0)
                .at(-1.0, 0.0, 17.0)
                .turned(90.0 * f32::from(side))
        })
        .collect();
    file.mesh("reset_moat", &frame, "Red");
    file.mesh("ResetWall", &crate::shapes::panel(2.0, 1.0), "Red");
    file.empty("reset", [1.0, 2.0, 3.0]);
    let install = draft(&file);
    let assets = load(&install).unwrap();
    let returns = |[x, y, z]: [f32; 3]| assets.track().reset_volume_at(vec3(x, y, z)).is_some();
    let points = [
        [17.2, 0.1, 3.3],
        [-4.1, 0.1, -16.6],
        [0.3, 0.5, 0.1],
        [10.3, 0.1, 3.1],
        [19.0, 0.1, 3.0],
        [17.2, 1.0, 3.3],
    ];
    assert_eq!(points.map(returns), [true, true, true, false, false, false]);
    assert!(notes(&install).contains("`reset` at (1, -3, 2) has no faces"));
}

#[test]
fn a_prop_is_the_installs_or_else_its_own_mesh() {
    let mut file = yard();
    file.empty("prop_ball.002", [2.0, 0.0, 0.0]);
    file.mesh(
        "Prop Melon",
        &crate::shapes::sphere(0.2, 12).at(-2.0, 1.0, 0.0),
        "Green",
    );
    file.empty("prop_unicorn", [0.0; 3]);
    let install = draft(&file);
    let assets = load(&install).unwrap();
    let scene = Scenes::load(&install, "yard").unwrap().track;
    let world = World::load(
        &install,
        "yard",
        &scene,
        assets.track(),
        0,
        &mut Warnings::new(),
    );
    let [ball, melon] = world.props() else {
        panic!("{} props", world.props().len())
    };
    assert_eq!(ball.figure().object().model_name(), "Ball");
    assert!((melon.figure().position() - vec3(-2.0, 0.2, 0.0)).norm() < 0.05);
    assert!(notes(&install).contains("`prop_unicorn` at (0, 0, 0) is left out"));
}

#[test]
fn mirrors_instances_and_other_scenes_are_as_blender_shows_them() {
    let mut file = yard();
    file.mesh("Mirrored", &block(1.0, 1.0, 1.0).at(2.0, 0.0, 0.0), "Wood")["scale"] =
        json!([-1, 2, 1]);
    let places = file.accessor([vec3(0.0, 0.0, 3.0), vec3(0.0, 0.0, -3.0)]);
    file.mesh("Scatter", &block(1.0, 3.0, 1.0), "Wood")["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    file.mesh("Elsewhere", &block(9.0, 9.0, 9.0), "Wood");
    let other = file.json["scenes"][0]["nodes"]
        .as_array_mut()
        .unwrap()
        .pop()
        .unwrap();
    file.push("scenes", json!({ "nodes": [other] }));
    let assets = assets(&file);
    let points = [[-2.0, 0.0], [2.0, 0.0], [0.0, 3.0], [0.0, -3.0], [0.0, 0.0]];
    assert_eq!(
        points.map(|[x, z]| top(&assets, x, z).point.y.round()),
        [2.0, 0.0, 3.0, 3.0, 0.0]
    );
    assert!(
        assets.track().triangles()[top(&assets, -2.0, 0.1).triangle.index()]
            .normal()
            .y
            > 0.9
    );
}
