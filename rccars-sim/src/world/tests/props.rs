use super::*;

const HIT: WorldEvent = WorldEvent::Scored {
    car: 0,
    great: false,
};

/// The speeds of the car and of the prop, along the line between them, after one collision at `speed`.
fn speeds_after(model: &str, role: Role, speed: f32) -> (Yard, [f32; 2]) {
    let mut yard = Yard::new([instance(model, [0.0, 1.0, 0.0])]);
    yard.put([5.0, 0.0, 0.0], [0.0; 3])
        .add_car(CarModel::Overkill, role, [0.0; 3]);
    let level =
        yard.world.props()[0].prop().body().position().y - yard.cars[1].params().centre_height;
    yard.put_car(1, [0.0, level, -0.25], [0.0, 0.0, speed])
        .step();
    let speeds = [
        yard.cars[1].velocity().z,
        yard.world.props()[0].prop().body().velocity().z,
    ];
    (yard, speeds)
}

#[test]
fn a_model_that_has_changed_since_loading_is_refused() {
    let yard = Yard::new([instance("Ball", [10.0, 0.5, 5.0])]);
    let object = yard.figure().object();
    for changed in [Node::model("Ball"), Node::model("Cube")] {
        let error = object
            .model_in(&Scene::new([changed]))
            .unwrap_err()
            .to_string();
        assert_eq!(
            error,
            "RCCarsDB/stone.sb: the model `Ball` has changed since the race was loaded"
        );
    }
}

#[test]
fn the_instance_places_the_models_root_and_copies_do_not_count() {
    let yard = Yard::new([instance("Ball", [10.0, 0.5, 5.0])]);
    assert_at(
        yard.figure().matrix(1.0).point([3.88, 0.1, -3.84]).into(),
        [10.0, 0.109, 5.0],
        1e-4,
    );
    let object = yard.figure().object();
    let scene = Install::from_source(files())
        .parse(&object.scene_path(), Scene::parse)
        .unwrap();
    let model = object.model_in(&scene).unwrap();
    assert_at(object.bounds(&model).size(), [0.24; 3], 1e-5);
    assert!(object.is_drawn(0));
    assert!(!object.is_drawn(1));
}

#[test]
fn a_hard_hit_on_a_prop_is_elastic_and_a_soft_one_parts_them() {
    for (model, [car, prop]) in [("Can", [4.09, 9.09]), ("Conus", [0.0, 5.0])] {
        let (_, speeds) = speeds_after(model, Role::Player, 5.0);
        assert_near(speeds[0], car, 0.05);
        assert_near(speeds[1], prop, 0.05);
    }
    let (yard, [car, cone]) = speeds_after("Conus", Role::Player, 0.3);
    assert_near(cone - car, 1.1, 0.05);
    assert_eq!(yard.figure().sound(), SoundRequest::First);
}

#[test]
fn an_opponent_pushes_a_prop_and_stays_on_its_recording() {
    for model in ["Can", "Conus"] {
        let (yard, [car, prop]) = speeds_after(model, Role::Replaying, 5.0);
        assert_near(prop, 10.0, 0.05);
        assert_eq!((car, yard.cars[1].role()), (5.0, Role::Replaying));
        assert!(matches!(
            yard.world.events(),
            [WorldEvent::PropTouched {
                car: 1,
                prop: 0,
                ..
            }]
        ));
    }
}

#[test]
fn a_hit_needs_7_kmh_and_is_scored_once_in_three_tenths_of_a_second() {
    let mut yard = Yard::new([instance("Ball", [0.0, 1.0, 0.0])]);
    let mut ram = |kmh: f32| {
        let behind = yard.figure().position() - Vec3::new(0.0, 0.1, 0.25);
        yard.put(behind, [0.0, 0.0, kmh / 3.6])
            .step()
            .contains(&HIT)
    };
    assert!(!ram(6.9));
    let scoring: Vec<_> = (0..40).filter(|_| ram(7.1)).collect();
    assert_eq!(scoring, [0, 18, 36]);
}

#[test]
fn a_prop_knocks_another_on() {
    let mut yard = Yard::new([
        instance("Ball", [0.0, 1.0, 0.0]),
        instance("Ball", [0.0, 1.0, 0.5]),
    ]);
    yard.put([0.0, 0.07, -0.25], [0.0, 0.0, 4.0]).step();
    yard.put([3.0, 0.0, 0.0], [0.0; 3]).run(1.0);
    assert!(yard.world.props()[1].figure().position().z > 1.5);
}

#[test]
fn a_tumbleweed_lies_still_without_wind() {
    let mut yard = Yard::new([instance("Klubok", [0.0, 1.0, 0.0])]);
    yard.put([0.0, 0.0, -10.0], [0.0; 3]).run(5.0);
    assert_near(yard.figure().position().xz().norm(), 0.0, 1e-3);
}

#[test]
fn a_prop_moves_only_while_a_player_faces_it_unless_a_setting_says_otherwise() {
    for (player_z, moves_props_behind, moves) in [
        (-10.0, false, true),
        (2.0, false, true),
        (3.0, false, false),
        (10.0, true, true),
    ] {
        let mut yard = Yard::new([instance("Klubok", [0.0, 1.0, 0.0])]);
        yard.rules = Rules {
            is_windy: true,
            moves_props_behind,
            ..Rules::RETAIL
        };
        yard.put([5.0, 0.0, player_z], [0.0; 3]).run(0.5);
        assert_eq!(
            yard.figure().position().xz().norm() > 0.01,
            moves,
            "at {player_z}"
        );
    }
}

#[test]
fn a_tumbleweed_rolls_about_its_home_while_a_player_is_near() {
    let mut yard = Yard::new([instance("Klubok", [0.0, 1.0, 0.0])]);
    yard.rules = Rules {
        is_windy: true,
        moves_props_behind: true,
        ..Rules::RETAIL
    };
    yard.run(2.0);
    assert_eq!(yard.figure().position().xz().norm(), 0.0);
    yard.put([30.0, 0.0, 0.0], [0.0; 3]);
    let mut farthest = 0f32;
    for _ in 0..120 {
        yard.run(1.0);
        farthest = farthest.max(yard.figure().position().xz().norm());
        assert!(yard.figure().position().y > 0.4);
    }
    assert!((1.0..20.0).contains(&farthest), "{farthest}");
}
