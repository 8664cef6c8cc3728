use rccars_physics::car::{Recovery, ReturnCause};

use super::*;
use crate::world::context::{Context, FireOrder};

fn is_burst(event: &WorldEvent) -> bool {
    matches!(event, WorldEvent::Burst { .. })
}

fn armoured_car() -> Yard {
    let mut yard = Yard::of(
        with_road(files(), &[("Slow", 1)], STANDING, 0.0),
        floor(),
        [instance("Btr", [0.0; 3])],
    );
    yard.step();
    yard
}

/// Where the barrel points, in degrees to the left.
fn barrel(yard: &Yard) -> f32 {
    let figure = yard.figure();
    let mut bones = Vec::new();
    figure.pose_bones(1.0, &mut bones);
    let turret =
        figure.matrix(1.0) * bones[figure.object().skeleton().bone("Cylinder02_1").unwrap()];
    crate::yaw_of(turret.axes()[2].into()).to_degrees()
}

/// The events of a burst's first bullet, which goes straight at the player.
fn one_bullet(yard: &mut Yard, gun: [f32; 3]) -> &[WorldEvent] {
    let world = &mut yard.world;
    world.events.clear();
    let participants = &mut [Participant::new(&mut yard.cars[0])];
    let context = &mut Context::new(
        &yard.track,
        participants,
        0,
        &mut world.random,
        &mut world.events,
    );
    context.order = Some(FireOrder {
        gun: gun.into(),
        car: 0,
    });
    world.gunfire.step(context);
    world.events()
}

fn without_sweep(track: TrackBuilder) -> Yard {
    let settings = [("Radius", 0), ("Offset", 0)]
        .into_iter()
        .collect::<Sliders>()
        .to_text()
        .unwrap();
    Yard::of(
        files().with("Settings/burst_mng.ini", settings).unwrap(),
        track,
        [guard()],
    )
}

#[test]
fn guards_and_the_turret_keep_their_rhythms() {
    let rhythms = [
        (Yard::new([guard()]), [0.15, 1.4, 2.65, 2.82]),
        (armoured_car(), [0.33, 1.58, 2.83, 4.08]),
    ];
    for (mut yard, expected) in rhythms {
        let times = yard.put([0.0, 0.0, 8.0], [0.0; 3]).times_of(4.2, is_burst);
        times[..4]
            .iter()
            .zip(expected)
            .for_each(|(&time, expected)| assert_near(time, expected, 0.01));
    }
}

#[test]
fn a_burst_is_six_bullets_a_tenth_of_a_second_apart() {
    let mut yard = without_sweep(floor());
    let times = yard
        .put([4.0, 0.0, 0.0], [0.0; 3])
        .times_of(1.0, |event| matches!(event, WorldEvent::Bullet { .. }));
    assert_eq!(
        times
            .iter()
            .map(|time| (time * 100.0).round() as u32)
            .collect::<Vec<_>>(),
        [15, 25, 35, 45, 55, 65]
    );
    assert_eq!(yard.sequence(), "shoot");
    assert_near(yard.figure().yaw().to_degrees(), 90.0, 0.01);
}

#[test]
fn the_car_last_fired_at_counts_as_twice_as_far() {
    for (other, next_victim) in [(5.0, 1), (7.0, 0)] {
        let mut yard = Yard::new([guard()]);
        yard.put([3.0, 0.0, 0.0], [0.0; 3]).add_car(
            CarModel::Buggy,
            Role::Replaying,
            [-other, 0.0, 0.0],
        );
        let victim = |(_, event)| {
            if let WorldEvent::Burst { car, .. } = event {
                Some(car)
            } else {
                None
            }
        };
        assert_eq!(
            yard.run(3.0)
                .into_iter()
                .filter_map(victim)
                .collect::<Vec<_>>(),
            [0, 0, 0, next_victim]
        );
    }
}

#[test]
fn a_burst_leads_the_car_and_sweeps_across_it() {
    let mut yard = Yard::new([]);
    let car = &yard.put([0.0; 3], [0.0, 0.0, 6.0]).cars[0];
    for (shot, offset) in (0..).zip([2.0, 1.333, 0.667, 0.0, -0.667, -1.333]) {
        assert_at(
            BurstSettings::default().aim(car, Vec3::x(), shot),
            [offset, 0.0, 1.5],
            0.001,
        );
    }
}

#[test]
fn the_chance_of_a_hit_depends_on_the_car_and_needs_ground_behind_it() {
    let hits = |track, model, role| {
        let mut yard = without_sweep(track);
        yard.cars.clear();
        yard.add_car(model, role, [0.0; 3]);
        let is_hit = |event: &WorldEvent| matches!(event, WorldEvent::Shot { .. });
        (0..10_000)
            .filter(|_| one_bullet(&mut yard, [0.0, 3.0, 0.5]).iter().any(is_hit))
            .count() as f32
            / 100.0
    };
    assert_near(hits(floor(), CarModel::Overkill, Role::Player), 20.0, 1.5);
    assert_near(hits(floor(), CarModel::Buggy, Role::Player), 10.0, 1.0);
    assert_near(hits(floor(), CarModel::Buggy, Role::Replaying), 15.0, 1.2);
    assert_eq!(
        hits(TrackBuilder::new(), CarModel::Overkill, Role::Player),
        0.0
    );
}

#[test]
fn a_wall_takes_the_bullets() {
    let wall = [
        [2.0, 0.0, -9.0],
        [2.0, 9.0, -9.0],
        [2.0, 9.0, 9.0],
        [2.0, 0.0, 9.0],
    ]
    .map(Vec3::from);
    let mut yard = without_sweep(floor().quad(wall, None));
    let events = yard.put([4.0, 0.0, 0.0], [0.0; 3]).run(20.0);
    let is_in_wall = |event: &WorldEvent| matches!(event, WorldEvent::Bullet { point, .. } if (point.x - 2.0).abs() < 1e-4);
    assert!(events.len() > 50);
    assert!(
        events
            .iter()
            .all(|(_, event)| is_burst(event) || is_in_wall(event))
    );
}

#[test]
fn two_hits_push_twice_and_return_the_car_two_seconds_after_the_first() {
    let mut yard = without_sweep(floor());
    yard.put([4.0, 0.0, 0.0], [0.0; 3]);
    let hit = |yard: &mut Yard, is_first| {
        while !one_bullet(yard, [0.0, 3.0, 0.0]).contains(&WorldEvent::Shot { car: 0, is_first }) {}
    };
    let wait = |yard: &mut Yard, ticks| {
        (1..=ticks).find(|_| {
            yard.cars[0].recover(&yard.track, crate::TICK)
                == Some(Recovery::Return(ReturnCause::Shot))
        })
    };
    hit(&mut yard, true);
    assert_eq!(wait(&mut yard, 90), None);
    hit(&mut yard, false);
    assert_at(yard.cars[0].velocity(), [13.0, 6.5, 0.0], 1e-4);
    assert!(matches!(wait(&mut yard, 90), Some(30 | 31)));
}

#[test]
fn the_turret_is_still_until_its_first_lock_and_sweeps_after_it() {
    let mut yard = armoured_car();
    assert_eq!(yard.put([5.0, 0.0, 10.0], [0.0; 3]).run(2.0), []);
    assert_near(barrel(&yard), 0.0, 1e-3);
    yard.put(crate::heading(-10f32.to_radians()) * 10.0, [0.0; 3])
        .run(1.0);
    assert_near(barrel(&yard), -10.0, 0.01);
    yard.put([0.0, 0.0, 26.0], [0.0; 3]);
    let angles = (0..900).map(|_| {
        yard.step();
        barrel(&yard)
    });
    let (least, most) = angles.fold((0f32, 0f32), |(least, most), angle| {
        (least.min(angle), most.max(angle))
    });
    assert_at(Vec3::new(least, most, 0.0), [-50.0, 50.0, 0.0], 0.01);
}

#[test]
fn only_the_first_hit_is_news() {
    let news = |is_first| WorldEvent::Shot { car: 2, is_first }.log_text();
    assert_eq!([news(true), news(false)], [Some((20_102, 2)), None]);
}
