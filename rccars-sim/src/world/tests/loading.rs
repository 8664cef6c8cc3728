use super::*;
use crate::digest::digest;

/// One of every kind, around the origin.
fn everything(files: MemorySource) -> Yard {
    let seen =
        |model| instance(model, [1.0, 0.0, 0.0]).with_child(volume("visibilityVolume", 30.0));
    let nodes = [
        instance("Conus", [0.0, 1.0, 2.0]),
        instance("Klubok", [2.0, 1.0, 2.0]),
        instance("Man", [0.0; 3]).with_child(script("Path", "name(string) = \"stroll\"")),
        guard(),
        seen("Seagull")
            .with_children([volume("inhabitVolume", 9.0), marker("flightDir", [50.0; 3])]),
        seen("Crab").with_children([
            marker("landhole1", [3.0, 0.0, 0.0]),
            marker("seahole1", [3.0, 0.0, 3.0]),
        ]),
        seen("Spider").with_children([
            marker("hole1", [-3.0, 0.0, 0.0]),
            marker("hole2", [-3.0, 0.0, 3.0]),
        ]),
        seen("Dog").with_child(volume("attackVolume", 9.0)),
        instance("Vulture", [0.0; 3]),
        instance("Btr", [0.0; 3]),
    ];
    Yard::of(files, floor(), nodes)
}

fn all_files() -> MemorySource {
    with_road(
        with_flights(with_walk(files(), "stroll", 1.0)),
        &[("Slow", 1)],
        STANDING,
        0.3,
    )
}

/// Drives the player in circles through all of it.
fn romp(yard: &mut Yard, ticks: u32) -> usize {
    let input = rccars_physics::Input::FORWARD.steered(rccars_physics::Steering::Original(0.5));
    let tick = |_| {
        yard.cars[0].step(&yard.track, &input, crate::TICK);
        if yard.cars[0].recover(&yard.track, crate::TICK).is_some()
            || yard.cars[0].origin().norm() > 12.0
        {
            yard.put([0.0, 0.1, -3.0], [0.0; 3]);
        }
        yard.step().len()
    };
    (0..ticks).map(tick).sum()
}

#[test]
fn a_clone_goes_on_the_same_and_a_tick_allocates_nothing() {
    let mut yard = everything(all_files());
    assert_eq!(
        (yard.world.figures().count(), &yard.warnings[..]),
        (10, &[][..])
    );
    romp(&mut yard, 300);
    let mut clone = yard.clone();
    let before = digest(&yard.world);
    let allocations = allocation_counter::measure(|| assert!(romp(&mut yard, 1800) > 100));
    assert_eq!(allocations.count_total, 0);
    assert_eq!(digest(&clone.world), before);
    romp(&mut clone, 1800);
    assert_eq!(
        (digest(&clone.world), clone.cars[0].origin()),
        (digest(&yard.world), yard.cars[0].origin())
    );
    assert_ne!(digest(&yard.world), before);
}

#[test]
fn an_instance_that_lacks_something_is_left_out_with_a_warning_that_says_what() {
    let seen = |model| instance(model, [0.0; 3]).with_child(volume("visibilityVolume", 30.0));
    let cases = [
        (instance("Piano", [0.0; 3]), "there is no model `Piano`"),
        (
            instance("Unicorn", [0.0; 3]),
            "no behaviour for the model `Unicorn`",
        ),
        (
            instance("Ball", [f32::NAN; 3]),
            "its transform is out of range",
        ),
        (
            instance("Man", [0.0; 3]).with_child(script("Path", "name(string) = \"lost\"")),
            "lost.dat",
        ),
        (seen("Guard"), "no volume `guardVolume`"),
        (
            seen("Spider").with_children([marker("hole1", [0.0; 3]), marker("hole3", [0.0; 3])]),
            "marker `hole2`",
        ),
        (
            seen("Crab")
                .with_children([marker("landhole1", [0.0; 3]), marker("seahole1", [1e30; 3])]),
            "marker `seahole1`",
        ),
        (instance("Vulture", [0.0; 3]), "vlt_beach_1_1.gpf"),
        (instance("Trailer", [0.0; 3]), "wheel `cube4`"),
    ];
    for (node, expected) in cases {
        let yard = Yard::of(
            with_road(files(), &[("Slow", 0)], STANDING, 1.0),
            floor(),
            [node, instance("Ball", [0.0, 1.0, 0.0])],
        );
        assert_eq!(
            (yard.world.figures().count(), yard.world.omitted().len()),
            (1, 1),
            "{expected}"
        );
        assert!(
            matches!(&yard.warnings[..], [only] if only.to_lowercase().contains(&expected.to_lowercase())),
            "{:?}",
            yard.warnings
        );
    }
}

#[test]
fn a_person_without_sequences_is_idle_with_a_warning() {
    let mut yard = Yard::new([instance("Woman", [0.0; 3])]);
    assert!(
        yard.warnings
            .iter()
            .any(|warning| warning.contains("`Woman` has no sequence `Pendal`"))
    );
    assert_eq!(yard.put([0.7, 0.0, 0.0], [0.0; 3]).run(5.0), []);
    assert_eq!(yard.sequence(), "Stand");
}

#[test]
fn the_start_and_nameless_models_are_no_objects_and_scene_names_ignore_case() {
    let placed = |name: &str, model: &str, scene: &str| {
        Node::instance(name, Instance::new(model, scene), Transform::IDENTITY)
    };
    let nodes = [
        placed("Player", "Car1", ""),
        placed("empty", "", ""),
        placed("Ball1", "Truck", "RoadCar"),
    ];
    let yard = Yard::of(all_files(), floor(), nodes);
    assert_eq!(
        (yard.figure().object().kind(), yard.world.omitted()),
        (Kind::RoadCar, &[][..])
    );
}

#[test]
fn extreme_settings_never_give_a_position_that_is_not_finite() {
    let groups: [(&str, &[&str]); 7] = [
        (
            "seagull",
            &[
                "SpeedRun",
                "SpeedFlight",
                "FlightHeight",
                "VertAngleMax",
                "TimeIdle",
                "TimeTurn",
            ],
        ),
        ("spider", &["CdtRad", "HeightFloor"]),
        (
            "dog",
            &[
                "ConeAngle",
                "RadNear",
                "RadFar_Near",
                "RadFar_Far",
                "RadReach",
                "AniSpeed",
            ],
        ),
        ("vulture", &["FlyVel", "Scale", "ShiftY"]),
        ("burst_mng", &["NShoots", "TimeShoot", "Offset", "Radius"]),
        ("rdc_beach_1", &["Freq", "Disp", "Accel", "Wheel"]),
        ("MAX_IMPULSE", &["coeffPeople"]),
    ];
    for raw in [i32::MIN, 0, i32::MAX] {
        let mut files = all_files();
        for (group, keys) in groups {
            let text = keys
                .iter()
                .map(|&key| (key, raw))
                .collect::<Sliders>()
                .to_text()
                .unwrap();
            files
                .insert(&format!("Settings/{group}.ini"), text)
                .unwrap();
        }
        let mut yard = everything(files);
        romp(&mut yard, 600);
        assert!(
            yard.world
                .figures()
                .all(|figure| figure.matrix(0.5).is_finite()),
            "{raw}"
        );
    }
}

#[test]
fn without_players_life_goes_on_around_every_car_but_nobody_is_kicked() {
    let mut yard = Yard::new([instance("Man", [0.0; 3])]);
    yard.cars.clear();
    yard.add_car(CarModel::Buggy, Role::Replaying, [0.7, 0.0, 0.0]);
    assert_eq!(yard.run(2.0), []);
    assert!(yard.figure().is_visible());
}
