use super::*;

const STILL: [f32; 3] = [0.0; 3];
const WATCHING: [f32; 3] = [20.0, 0.0, 0.0];
const AWAY: [f32; 3] = [200.0, 0.0, 0.0];

/// An animal that a player has just come to see.
fn watched(model: &str, children: impl IntoIterator<Item = Node>) -> Yard {
    let mut yard = Yard::new([instance(model, [0.0, -1.2, 0.0])
        .with_child(volume("visibilityVolume", 30.0))
        .with_children(children)]);
    yard.step();
    assert!(!yard.figure().is_visible());
    yard.put(WATCHING, STILL).step();
    assert!(yard.figure().is_visible());
    yard
}

fn gull() -> Yard {
    watched(
        "Seagull",
        [
            volume("inhabitVolume", 2.0),
            marker("flightDir", [-500.0, 0.0, 0.0]),
        ],
    )
}

fn beside(yard: &mut Yard, metres: f32) -> &mut Yard {
    yard.put(yard.figure().position() + Vec3::x() * metres, STILL)
}

#[test]
fn a_gull_looks_about_and_then_walks_to_the_opposite_quarter() {
    let mut yard = gull();
    let start = yard.figure().position();
    yard.run(2.5);
    assert_eq!(
        (yard.sequence(), yard.figure().position()),
        ("look_around", start)
    );
    yard.run(0.1);
    assert_near(yard.velocity().norm(), 0.21, 0.001);
    assert!((0..6000).any(|_| yard.velocity() == Vec3::zeros()));
    let end = yard.figure().position();
    assert!(end.x * start.x.signum() < 0.25);
    assert!(end.z * start.z.signum() < 0.25);
}

#[test]
fn a_gull_takes_fright_within_four_metres_and_climbs_ever_less_steeply() {
    let mut yard = gull();
    beside(&mut yard, 4.1).run(1.0);
    assert_eq!(
        (yard.sequence(), yard.figure().sound()),
        ("look_around", SoundRequest::Named("seagull"))
    );
    beside(&mut yard, 3.9).run(0.22);
    assert_eq!(
        (yard.sequence(), yard.figure().sound()),
        ("start_flight", SoundRequest::Named("seagull_vzliot"))
    );
    yard.run(0.034);
    assert_eq!(yard.sequence(), "flight");

    let mut last = (0.0, Vec3::zeros());
    let mut next = last;
    while next.0 < 0.75 {
        (last, next) = (next, (yard.figure().position().y, yard.velocity()));
    }
    let velocity = last.1.lerp(&next.1, (0.75 - last.0) / (next.0 - last.0));
    assert_near(velocity.y, 0.957, 0.01);
    assert_near(velocity.xz().norm(), 2.310, 0.01);
    yard.put(AWAY, STILL).step();
    assert_eq!(yard.figure().sound(), SoundRequest::Stop);
}

fn crab() -> Yard {
    watched(
        "Crab",
        [
            marker("landhole1", [0.0, 0.0, 8.0]),
            marker("seahole1", [0.0, 0.0, -8.0]),
        ],
    )
}

#[test]
fn a_crab_turns_its_side_to_the_player_and_then_runs_to_the_sea() {
    let mut yard = crab();
    let to_player = (Vec3::from(WATCHING) - yard.figure().position()).normalize();
    assert_at(
        crate::heading(yard.figure().yaw()),
        [to_player.z, 0.0, -to_player.x],
        1e-4,
    );
    assert_eq!(yard.sequence(), "HIT");
    yard.run(2.2);
    let velocity = yard.velocity();
    assert_near(velocity.norm(), 0.6, 0.001);
    assert!(velocity.z < -0.55);
}

#[test]
fn a_squashed_crab_stays_away_until_the_player_has_left_and_come_back() {
    let mut yard = crab();
    assert_eq!(
        beside(&mut yard, 0.2).step(),
        [WorldEvent::Squashed { car: 0 }]
    );
    yard.put(WATCHING, STILL).run(5.0);
    assert!(!yard.figure().is_visible());
    yard.put(AWAY, STILL).step();
    yard.put(WATCHING, STILL).step();
    assert!(yard.figure().is_visible());
}

#[test]
fn a_spider_strolls_flees_and_dies_by_a_cars_distance() {
    let mut yard = watched(
        "Spider",
        [
            marker("hole1", [0.0, 1.0, 5.0]),
            marker("hole2", [0.0, -1.0, -5.0]),
        ],
    );
    assert_near(yard.figure().position().y, 0.01, 1e-5);
    assert_near(beside(&mut yard, 1.9).velocity().norm(), 0.25, 0.001);
    assert_near(beside(&mut yard, 1.7).velocity().norm(), 1.65, 0.001);
    assert_eq!(yard.sequence(), "runQuick");

    let on_it = yard.figure().position() + Vec3::x() * 0.3;
    yard.add_car(CarModel::Buggy, Role::Replaying, on_it.into());
    yard.run(2.0);
    assert_eq!(
        (yard.figure().sequence(), yard.cars[1].role()),
        (Some(("hide", 0.5)), Role::Computer)
    );
    assert_eq!(yard.velocity(), Vec3::zeros());
}

#[test]
fn a_dog_waits_until_the_player_trespasses_and_then_barks_ever_closer_before_the_car() {
    let mut yard = watched("Dog", [volume("attackVolume", 10.0)]);
    assert_eq!((yard.velocity(), yard.sequence()), (Vec3::zeros(), "stand"));
    yard.put([0.0, 0.0, -6.0], STILL).run(0.2);
    assert_near(yard.velocity().norm(), 1.7, 0.001);
    yard.run(20.0);
    assert_eq!(
        (yard.sequence(), yard.figure().sound()),
        ("attack", SoundRequest::Named("dog_attack"))
    );
    assert_at(yard.figure().position(), [0.0, 0.0, -5.4], 0.45);
    assert!(crate::heading(yard.figure().yaw()).z < -0.7);
}

#[test]
fn a_dog_shoves_a_touching_car_and_yelps_at_a_fast_one() {
    let mut yard = watched("Dog", [volume("attackVolume", 1e-3)]);
    let events = yard.put([0.0, 0.0, 0.6], [0.0, 0.0, -4.5]).step();
    assert_eq!(
        events,
        [
            WorldEvent::Bumped { car: 0 },
            WorldEvent::Scored {
                car: 0,
                great: true
            }
        ]
    );
    assert_eq!(yard.figure().sound(), SoundRequest::Named("dog_pain"));
    yard.put([0.0, 0.0, 0.6], [0.0, 0.0, 1.0]).step();
    assert_at(yard.cars[0].velocity(), [0.0, 0.12, 1.5], 1e-5);
}

#[test]
fn vultures_share_two_paths_half_a_loop_apart() {
    let mut yard = Yard::of(
        with_flights(files()),
        floor(),
        [(); 4].map(|()| instance("Vulture", [0.0; 3])),
    );
    yard.run(1.0);
    for (figure, expected) in yard.world.figures().zip([
        [1.02, 15.6, 0.0],
        [1.02, 25.6, 0.0],
        [6.02, 15.6, 0.0],
        [6.02, 25.6, 0.0],
    ]) {
        assert!(figure.is_visible());
        assert_at(figure.position(), expected, 0.001);
        assert_at(figure.matrix(1.0).axes()[2].into(), [0.32, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn worlds_with_other_figures_have_other_models() {
    let world_of = |models: &[&str]| {
        let instances = models.iter().map(|model| instance(model, [0.0; 3]));
        Yard::of(with_flights(files()), floor(), instances).world
    };
    let world = world_of(&["Ball", "Vulture"]);
    assert!(world.has_same_models(&world_of(&["Ball", "Vulture"])));
    assert!(!world.has_same_models(&world_of(&["Ball", "Vulture", "Vulture"])));
    assert!(!world.has_same_models(&world_of(&["Vulture", "Vulture"])));
}
