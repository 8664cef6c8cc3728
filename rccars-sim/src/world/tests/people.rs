use oorandom::Rand32;

use super::*;

const GREAT_HIT: WorldEvent = WorldEvent::Scored {
    car: 0,
    great: true,
};

fn man() -> Yard {
    Yard::new([instance("Man", [0.0; 3])])
}

/// One of the futures of `yard`, by its seed, in which the first tick begins `sequence`.
fn beginning(yard: &Yard, sequence: &str) -> Yard {
    let futures = (0..100).map(|seed| {
        let mut yard = yard.clone();
        yard.world.random = Rand32::new(seed);
        yard.step();
        yard
    });
    futures
        .into_iter()
        .find(|yard| yard.sequence() == sequence)
        .unwrap()
}

fn reaction(mut yard: Yard, at: [f32; 3], kmh: f32) -> String {
    yard.put(at, [kmh / 3.6, 0.0, 0.0]).step();
    yard.sequence().into()
}

#[test]
fn a_kick_lands_once_and_sends_the_car_away_and_up() {
    let mut yard = beginning(man().put([0.7, 0.0, 0.0], [0.0; 3]), "Pendal");
    let kicks = yard.times_of(2.5, |event| event.log_text() == Some((20_103, 0)));
    assert_eq!(kicks.len(), 1);
    assert_near(kicks[0] + crate::TICK, 0.58, 0.017);
    assert_at(yard.cars[0].velocity(), [4.0, 7.0, 0.0], 1e-5);
}

#[test]
fn a_car_that_gets_away_in_time_is_not_kicked() {
    let mut yard = beginning(man().put([0.7, 0.0, 0.0], [0.0; 3]), "Pendal");
    assert_eq!(yard.put([1.2, 0.0, 0.0], [0.0; 3]).run(3.0), []);
    assert_eq!(yard.sequence(), "Stand");
}

#[test]
fn people_react_to_a_car_underfoot_or_coming_fast_from_ahead() {
    let ahead = |degrees: f32| <[f32; 3]>::from(crate::heading(degrees.to_radians()) * 3.0);
    assert_eq!(reaction(man(), [0.9, 0.0, 0.0], 0.0), "Stand");
    assert_eq!(reaction(man(), [0.7, 0.7, 0.0], 0.0), "Stand");
    assert_eq!(reaction(man(), ahead(20.0), 16.0), "Pendal");
    assert_eq!(reaction(man(), ahead(30.0), 16.0), "Stand");
    assert_eq!(reaction(man(), ahead(20.0), 14.0), "Stand");
    assert_eq!(reaction(Yard::new([guard()]), ahead(20.0), 16.0), "stand");
    assert_eq!(reaction(Yard::new([guard()]), [0.7, 0.0, 0.0], 0.0), "kick");
}

#[test]
fn one_reaction_in_five_is_a_throw_but_none_under_a_ceiling() {
    let throws = |track: TrackBuilder| {
        let mut yard = Yard::of(files(), track, [instance("Man", [0.0; 3])]);
        let characters = yard.put([0.7, 0.0, 0.0], [0.0; 3]).world.characters.clone();
        let mut throws = || {
            yard.world.characters.clone_from(&characters);
            yard.step();
            yard.sequence() == "Brosok"
        };
        (0..10_000).filter(|_| throws()).count()
    };
    assert!((1850..=2150).contains(&throws(floor())));
    let ceiling = [
        [-9.0, 3.0, -9.0],
        [9.0, 3.0, -9.0],
        [9.0, 3.0, 9.0],
        [-9.0, 3.0, 9.0],
    ]
    .map(Vec3::from);
    assert_eq!(throws(floor().quad(ceiling, None)), 0);
}

#[test]
fn a_thrown_car_follows_the_hand_and_leaves_along_the_heading() {
    let mut yard = beginning(man().put([0.0, 0.0, 0.7], [0.0; 3]), "Brosok");
    assert!(matches!(
        yard.run(1.0)[..],
        [(_, WorldEvent::Grabbed { car: 0 })]
    ));
    assert!(yard.cars[0].is_carried());
    assert_at(yard.cars[0].origin(), [0.0, 1.0, 0.2], 1e-5);
    assert!(matches!(
        yard.run(1.0)[..],
        [(_, WorldEvent::Thrown { car: 0 })]
    ));
    assert_at(yard.cars[0].velocity(), [0.0, 4.0, 7.0], 1e-5);
    assert!(!yard.cars[0].is_carried());
}

#[test]
fn a_car_that_is_put_back_on_the_track_is_out_of_the_hand() {
    let mut yard = beginning(man().put([0.0, 0.0, 0.7], [0.0; 3]), "Brosok");
    yard.run(1.0);
    assert_eq!(yard.put([9.0, 0.0, 0.0], [0.0; 3]).run(2.0), []);
    assert_at(yard.cars[0].origin(), [9.0, 0.0, 0.0], 1e-5);
}

#[test]
fn an_opponent_that_hits_a_person_is_knocked_off_and_the_held_car_drops() {
    let mut yard = beginning(man().put([0.0, 0.0, 0.7], [0.0; 3]), "Brosok");
    yard.add_car(CarModel::Buggy, Role::Replaying, [0.0; 3]);
    yard.put_car(1, [0.0, 0.0, -0.3], [0.0, 0.0, 5.0]);
    assert_eq!(yard.step(), [WorldEvent::Bumped { car: 1 }]);
    assert_eq!(
        (yard.sequence(), yard.cars[1].role()),
        ("Hurt", Role::Computer)
    );
    assert!(yard.cars[1].velocity().z < 2.5);
    yard.put_car(1, [9.0; 3], [0.0; 3]).run(2.0);
    assert!(!yard.cars[0].is_carried());
}

#[test]
fn great_hits_have_their_speeds_and_their_pause() {
    let ram = |yard: &mut Yard, x: f32, kmh: f32| {
        yard.put([x, 0.0, -0.3], [0.0, 0.0, kmh / 3.6])
            .step()
            .contains(&GREAT_HIT)
    };
    let mut yard = Yard::new([instance("Man", [0.0; 3]), instance("Man", [5.0, 0.0, 0.0])]);
    assert!(!ram(&mut yard.clone(), 0.0, 12.0));
    assert!(ram(&mut Yard::new([guard()]), 0.0, 12.0));

    assert!(ram(&mut yard, 0.0, 16.0));
    assert_eq!(
        (yard.sequence(), yard.figure().sound()),
        ("Hurt", SoundRequest::Named("man_voice"))
    );
    yard.put([20.0, 0.0, 0.0], [0.0; 3]).run(1.0);
    assert!(!ram(&mut yard, 5.0, 16.0));
    assert_eq!(
        yard.world.characters().nth(1).unwrap().sequence(),
        Some(("Hurt", 0.0))
    );
}

#[test]
fn a_walker_leaves_prints_to_each_side_in_turn_where_the_path_says_so() {
    let prints = |model: &str, state: f32| {
        let walker = instance(model, [50.0, 0.0, 0.0])
            .with_child(script("Path", "name(string) = \"stroll\""));
        let mut yard = Yard::of(with_walk(files(), "stroll", state), floor(), [walker]);
        let events = yard.put([5.0, 0.0, 0.0], [0.0; 3]).run(10.0);
        assert_at(yard.figure().position(), [0.0, 0.0, 11.16], 0.01);
        assert_eq!(yard.sequence(), "Walk");
        let print = |(_, event)| {
            if let WorldEvent::Footprint(print) = event {
                Some((print.centre.x, print.is_mirrored))
            } else {
                None
            }
        };
        events.into_iter().filter_map(print).collect::<Vec<_>>()
    };
    let expected = [(0.12, false), (-0.12, true)].into_iter().cycle().take(15);
    assert_eq!(prints("Man", 1.0), expected.collect::<Vec<_>>());
    assert_eq!(prints("Man", 7.0), []);
    assert_eq!(prints("RepairMan", 1.0), []);
}

#[test]
fn other_clothes_replace_textures_by_their_prefix() {
    let dressed = |node: Node| node.with_child(script("Path", "clother(int) = 1"));
    let yard = Yard::new([
        dressed(instance("Man", [0.0; 3])),
        dressed(guard()),
        instance("Man", [0.0; 3]),
    ]);
    let worn = yard
        .world
        .figures()
        .zip(["man_1new", "military_man_1", "man_1new"]);
    let worn: Vec<_> = worn
        .map(|(figure, texture)| figure.object().texture_name(texture))
        .collect();
    assert_eq!(worn, ["man1_1", "military_man2_1", "man_1new"]);
}

#[test]
fn a_guard_who_is_run_into_says_nothing() {
    let mut yard = Yard::new([guard()]);
    let events = yard.put([0.0, 0.0, -0.2], [0.0, 0.0, 5.0]).step();
    assert!(events.contains(&WorldEvent::Scored {
        car: 0,
        great: true
    }));
    assert_eq!(yard.figure().sound(), SoundRequest::None);
}
