use super::*;

fn road(models: &[&str], settings: &[(&str, i32)], first: RoadKey, speed: f32) -> Yard {
    Yard::of(
        with_road(files(), settings, first, speed),
        floor(),
        models
            .iter()
            .map(|model| instance(model, [-19.0, 8.0, 43.0])),
    )
}

/// A vehicle that has just set off, and stands at `key`.
fn standing(model: &str, is_slow: bool, key: RoadKey) -> Yard {
    let mut yard = road(&[model], &[("Slow", is_slow.into())], key, 0.0);
    yard.step();
    yard
}

fn first(yard: &Yard) -> &Vehicle {
    &yard.world.traffic().vehicles()[0]
}

#[test]
fn a_track_without_traffic_settings_has_no_traffic_and_no_warning() {
    let yard = Yard::new([instance("Truck", [0.0; 3])]);
    assert_eq!(
        (yard.world.figures().count(), yard.world.omitted()[0].cause),
        (0, Omission::NoTraffic)
    );
    assert_eq!(yard.warnings, [""; 0]);
}

#[test]
fn vehicles_leave_from_the_start_at_random_gaps_in_alternate_directions() {
    let mut yard = road(&["Truck"; 9], &[("Freq", 500), ("Disp", 20)], STANDING, 1.0);
    yard.world.step(&yard.track, &yard.rules, &mut [], false);
    assert_eq!(yard.world.traffic().on_the_road().count(), 0);
    let times = yard.times_of(50.0, |event| matches!(event, WorldEvent::Departed { .. }));
    assert_eq!((times[0], times.len()), (0.0, 9));
    let gaps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        gaps.iter().all(|gap| (4.0..=6.0).contains(gap))
            && gaps.iter().any(|gap| (gap - 5.0).abs() > 0.3)
    );
    assert!(
        yard.world
            .traffic()
            .vehicles()
            .windows(2)
            .all(|pair| pair[0].is_on_way_back() != pair[1].is_on_way_back())
    );
}

#[test]
fn a_vehicle_parks_at_the_end_of_its_path_and_may_leave_again_at_once() {
    let mut yard = road(&["Truck"], &[("Accel", 15), ("Freq", 9000)], STANDING, 1.0);
    yard.run(40.0);
    assert_at(yard.figure().position(), [0.0, 0.0, 59.975], 0.001);
    yard.run(0.05);
    assert!(!yard.figure().is_visible());
    let times = road(&["Truck"], &[("Accel", 15)], STANDING, 1.0).times_of(41.0, |_| true);
    assert_near(times[1], 40.0, 0.02);
}

#[test]
fn a_key_gives_the_height_the_pitch_and_the_steering() {
    let yard = standing(
        "Truck",
        false,
        RoadKey {
            tilt: 1.0,
            steering: 0.1,
            ..STANDING
        },
    );
    assert_near(yard.figure().position().y, 0.75 - 0.7296, 0.001);
    assert_near(
        libm::asinf((yard.figure().pose(1.0).rotation * Vec3::z()).y).to_degrees(),
        13.39,
        0.01,
    );
    assert_near(first(&yard).wheel_angle().to_degrees(), 15.0, 0.001);
    assert_near(
        first(&standing(
            "Truck",
            false,
            RoadKey {
                steering: 0.3,
                ..STANDING
            },
        ))
        .wheel_angle()
        .to_degrees(),
        30.0,
        0.001,
    );
}

#[test]
fn wheels_spin_and_the_front_ones_steer_about_their_hubs() {
    let mut yard = road(
        &["Truck"],
        &[("Wheel", 90)],
        RoadKey {
            steering: 0.2,
            ..STANDING
        },
        1.0,
    );
    yard.run(1.0 + crate::TICK);
    let figure = yard.figure();
    let mut bones = Vec::new();
    figure.pose_bones(1.0, &mut bones);
    let [front, rear] = ["cube2", "cube3"]
        .map(|name| figure.matrix(1.0) * bones[figure.object().skeleton().bone(name).unwrap()]);
    assert_at(front.position().into(), [1.0, 0.485, 2.6], 1e-4);
    assert_at(front.axes()[2].into(), [0.5, 0.0, 0.866], 1e-3);
    assert_at(rear.axes()[2].into(), [0.0, 0.0, 1.0], 1e-3);
    assert_at(rear.axes()[0].into(), [0.0, 1.0, 0.0], 1e-3);
}

#[test]
fn paints_replace_every_form_of_a_texture_and_proxies_are_hidden() {
    let truck =
        instance("Truck", [0.0; 3]).with_child(script("Model", "body(int) = 2\nbox(int) = 0"));
    let yard = Yard::of(
        with_road(files(), &[("Slow", 0)], STANDING, 0.0),
        floor(),
        [truck],
    );
    let object = yard.figure().object();
    let painted =
        ["trailer_txt", "trailer_txt_01", "treiler_box"].map(|name| object.texture_name(name));
    assert_eq!(
        painted,
        ["trailer_txt_02", "trailer_txt_02", "treiler_box_01"]
    );
    let drawn = [
        "cube1",
        "inside_proxy",
        "cube2_body",
        "cube2_tyre",
        "fara01_body",
    ]
    .map(|name| object.is_drawn(object.skeleton().bone(name).unwrap()));
    assert_eq!(drawn, [false, false, false, true, true]);
}

#[test]
fn headlights_come_on_in_tunnels() {
    let nodes = [
        instance("Truck", [0.0; 3]),
        instance("Hammer", [0.0; 3]),
        volume("roadcar_1", 5.0),
    ];
    let mut yard = Yard::of(
        with_road(files(), &[("Freq", 0)], STANDING, 1.0),
        floor(),
        nodes,
    );
    let mut shifts_after = |seconds| {
        yard.run(seconds);
        yard.world
            .traffic()
            .vehicles()
            .iter()
            .map(Vehicle::lamp_shift)
            .collect::<Vec<_>>()
    };
    assert_eq!(shifts_after(1.0), [[0.0, 0.0], [-0.5, 0.0]]);
    assert_eq!(shifts_after(5.0), [[0.0, 0.5], [0.0, 0.0]]);
}

#[test]
fn trucks_have_glows_and_slow_vehicles_have_shadows() {
    let (truck, hammer) = (
        standing("Truck", false, STANDING),
        standing("Hammer", true, STANDING),
    );
    let counts = [&truck, &hammer].map(|yard| {
        [
            first(yard).glows(1.0).count(),
            first(yard).shadows(1.0).count(),
        ]
    });
    assert_eq!(counts, [[2, 0], [0, 4]]);
    assert_at(
        first(&truck).glows(1.0).next().unwrap().centre,
        [0.0, 2.0, 4.0],
        1e-4,
    );
    assert_at(
        first(&hammer).shadows(1.0).next().unwrap().centre,
        [1.0, 0.005, 1.6],
        1e-4,
    );
}

#[test]
fn only_wheels_push_a_car_away_from_the_vehicle() {
    for (is_slow, [away, up]) in [(false, [6.0, 1.5]), (true, [2.0, 0.5])] {
        let mut yard = standing("Hammer", is_slow, STANDING);
        assert_eq!(yard.put([0.0, 0.0, 1.6], [0.0; 3]).step(), []);
        assert_eq!(
            yard.put([1.2, 0.1, 1.6], [0.0; 3]).step(),
            [
                WorldEvent::Bumped { car: 0 },
                WorldEvent::RunOver { car: 0 }
            ]
        );
        assert_at(yard.cars[0].velocity(), [0.6 * away, up, 0.8 * away], 1e-4);
        assert_eq!(yard.step(), [WorldEvent::Bumped { car: 0 }]);
    }
}

#[test]
fn a_wheel_shoves_a_prop() {
    let nodes = [
        instance("Ball", [1.0, 1.0, 1.7]),
        instance("Hammer", [0.0; 3]),
    ];
    let mut yard = Yard::of(
        with_road(files(), &[("Slow", 0)], STANDING, 0.0),
        floor(),
        nodes,
    );
    yard.put([5.0, 0.0, 0.0], [0.0; 3]).step();
    let body = yard.world.props()[0].prop().body();
    assert_at(
        body.velocity(),
        Vec3::new(0.0, 0.109 - 0.485, 0.1).normalize().into(),
        1e-3,
    );
    assert_eq!(
        (body.angular_momentum(), yard.figure().sound()),
        (Vec3::zeros(), SoundRequest::First)
    );
}
