use nalgebra::Matrix4;
use rccars_formats::scene::{Node, Texture, Transform};

use rccars_formats::catalog::CarModel;
use rccars_physics::Upgrades;

use super::*;
use crate::draw::{Blend, FogMode, Geometry, Material, Pass, Shading};
use crate::fixture::{Files, assert_near, drawn, square};
use crate::math::moved;

const TEXTURES: [&str; 9] = [
    "car_askin21",
    "car_bskin21",
    "tire2_3",
    "glass",
    "whip",
    "pipe1",
    "pipe3",
    "blower1",
    "blower3",
];
const OTHER_PICTURES: [&str; 6] = [
    "car_askin23",
    "car_bskin23",
    "tire2_2",
    "dirt_car2_1a",
    "dirt_car2_2a",
    "cubemap_racer",
];

fn part(name: &str, texture: &str) -> Node {
    square(
        name,
        TEXTURES.iter().position(|known| *known == texture).unwrap() as u32,
        [0.0; 2],
        0.1,
    )
}

fn model(name: &str, parts: impl IntoIterator<Item = Node>) -> Node {
    let textures = TEXTURES
        .iter()
        .zip(0..)
        .map(|(name, id)| Node::texture(*name, id, Texture::default()));
    Node::model(name)
        .with_children(textures)
        .with_child(Node::group("root").with_children(parts))
        .finished()
}

fn buggy() -> Scene {
    let upgrade = |level: u8| {
        let mouth = Node::group(format!("booster_{level}_end")).at(Transform::at([
            0.0,
            f32::from(level),
            0.0,
        ])
        .facing(180.0));
        let booster = part(&format!("booster_{level}"), &format!("pipe{level}")).with_child(mouth);
        Node::group(format!("UPGRADE{level}")).with_children([
            booster,
            part(&format!("compressor_{level}"), &format!("blower{level}")),
        ])
    };
    let full = [
        Node::group("ENVIR_CAR_BODY").with_child(part("ENVIR_CAR_BODY_body", "car_askin21")),
        part("wing", "car_bskin21"),
        part("wing_LOD1", "glass"),
        part("WHEEL_REAR_LEFT", "tire2_3"),
        part("screen_GRE1", "glass"),
        part("ANTENNA", "whip"),
        Node::group("UPGRADES1").with_children([upgrade(1), upgrade(3)]),
    ];
    let joint = |number: u8, transform| Node::group(format!("jnt3_{number}")).at(transform);
    let bent = Transform::at([0.35 / 3.0, 0.0, 0.0]).rotated([0.0, 30.0, 0.0]);
    let chain = joint(1, Transform::IDENTITY.rotated([0.0, 30.0, 90.0]))
        .with_child(joint(2, bent).with_child(joint(3, bent).with_child(part("tip", "blower3"))));
    Scene::new([
        model("Car2", full),
        model("Car2LOD1", [part("shell", "car_askin21")]),
        model("Car2Antenna", [chain]),
    ])
}

fn look(paint: u8, upgrades: Upgrades, owner: Owner) -> CarLook {
    Files::new()
        .pictures(&TEXTURES)
        .pictures(&OTHER_PICTURES)
        .load(|loader| {
            let settings = CarSettings::load(loader);
            CarLook::load(
                &buggy(),
                &settings,
                Outfit::new(CarModel::Buggy, paint, upgrades),
                owner,
                loader,
            )
        })
}

fn view_of(look: &CarLook, detail: usize, antenna: Option<AntennaPose>) -> View {
    drawn(|view, _| {
        look.draw(
            view,
            detail,
            &Stance::default(),
            antenna.as_ref(),
            &Appearance::new(Pass::Cars, Matrix4::identity()),
        )
    })
}

fn materials(view: &View) -> impl Iterator<Item = &Material> {
    view.draws().iter().filter_map(|draw| match &draw.geometry {
        Geometry::Mesh { material, .. } => Some(&**material),
        _ => None,
    })
}

fn textures(view: &View) -> Vec<&str> {
    materials(view)
        .map(|material| material.base.texture.name())
        .collect()
}

#[test]
fn a_car_shows_its_paint_its_tyres_and_only_the_fitted_parts() {
    let look = look(
        2,
        Upgrades {
            booster: 2,
            resonator: 0,
            tyres: 1,
        },
        Owner::Seat,
    );
    let view = view_of(&look, 0, None);
    assert_eq!(
        textures(&view),
        [
            "car_askin23",
            "car_bskin23",
            "tire2_2",
            "glass",
            "blower1",
            "pipe3",
            "whip"
        ]
    );
    let reflections: Vec<_> = view
        .draws()
        .iter()
        .map(|draw| (draw.reflection * 255.0).round())
        .collect();
    assert_eq!(reflections, [112.0, 0.0, 0.0, 255.0, 156.0, 156.0, 0.0]);
    assert_eq!(
        materials(&view)
            .map(|material| material.fog)
            .take(2)
            .collect::<Vec<_>>(),
        [FogMode::Off, FogMode::Normal]
    );
    let [mouth, direction] = look.exhaust.unwrap();
    assert_eq!((mouth.y, direction.z), (3.0, -1.0));
}

#[test]
fn a_missing_paint_keeps_the_shipped_one_and_a_missing_model_the_finer_one() {
    assert_eq!(
        textures(&view_of(
            &look(1, Upgrades::default(), Owner::Rival),
            2,
            None
        )),
        ["car_askin21"]
    );
}

#[test]
fn only_a_player_gets_dirty_and_only_a_ghost_is_see_through() {
    for (owner, gets_dirty, blend) in [
        (Owner::Seat, true, Blend::Opaque),
        (Owner::Rival, false, Blend::Opaque),
        (Owner::Ghost, false, Blend::Alpha),
    ] {
        let view = view_of(&look(0, Upgrades::default(), owner), 0, None);
        // Every picture of the fixture has an alpha of 119, as the original's exhausts do.
        assert!(
            materials(&view)
                .all(|material| material.blend == blend && material.alpha_cutoff < 0.01)
        );
        assert_eq!(
            matches!(
                materials(&view).next().unwrap().shading,
                Shading::Model { dirt: Some(_), .. }
            ),
            gets_dirty
        );
    }
}

#[test]
fn wider_tyres_show_only_with_a_booster() {
    for (booster, width) in [(0, 1.0), (2, 1.35)] {
        let view = view_of(
            &look(
                0,
                Upgrades {
                    booster,
                    resonator: 0,
                    tyres: 3,
                },
                Owner::Seat,
            ),
            0,
            None,
        );
        assert_near(view.bones()[1][(0, 0)], width, 1e-6);
    }
}

#[test]
fn the_swaying_antenna_replaces_the_rigid_one_and_rests_as_it_was_modelled() {
    let look = look(0, Upgrades::default(), Owner::Seat);
    let view = view_of(&look, 0, look.antenna_at_rest());
    assert_eq!(textures(&view)[6..], ["blower3"]);
    for point in [Vec3::zeros(), Vec3::new(0.1, 0.2, 0.3)] {
        let mount = Vec3::new(0.1, 0.0, 0.1);
        assert_near(
            (moved(view.bones().last().unwrap(), point) - point - mount).norm(),
            0.0,
            1e-5,
        );
    }
}

/// A stock Buggy with two exhausts in no group and nothing else, and the warnings about it.
fn bare_buggy() -> (CarLook, String) {
    let parts = [part("booster_1", "pipe1"), part("Booster_3_GRE1", "pipe3")];
    Files::new().pictures(&TEXTURES).load(|loader| {
        let scene = Scene::new([model("Car2", parts)]);
        let settings = CarSettings::load(loader);
        let outfit = Outfit::new(CarModel::Buggy, 0, Upgrades::default());
        let look = CarLook::load(&scene, &settings, outfit, Owner::Rival, loader);
        (look, Vec::from_iter(loader.warnings.iter()).join("\n"))
    })
}

#[test]
fn a_spare_exhaust_is_hidden_whatever_its_group_is_called() {
    let view = view_of(&bare_buggy().0, 0, None);
    let texture = |draw: &crate::draw::Draw| match &draw.geometry {
        Geometry::Mesh { material, .. } => material.base.texture.name().to_owned(),
        other => panic!("{other:?}"),
    };
    assert_eq!(Vec::from_iter(view.draws().iter().map(texture)), ["pipe1"]);
}

#[test]
fn every_node_that_is_sought_in_vain_is_named() {
    let (_, warnings) = bare_buggy();
    for name in [
        "AXLE_REAR_LEFT_UP",
        "Spring4_2",
        "Car2Antenna",
        "booster_1_end",
    ] {
        assert!(warnings.contains(name), "{name} in {warnings}");
    }
    assert!(!warnings.contains("MIDDLE"));
    assert!(!warnings.contains("SUPPORT"));
}
