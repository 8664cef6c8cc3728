//! Cars against other bodies.

use nalgebra::Isometry3;
use rccars_formats::catalog::CarModel;
use rccars_physics::{BodyState, Car, Input, RigidBody, Role, Surface, Vec3};

use crate::fixture::{Rig, TICK, assert_near, params, plane};

fn car(role: Role, z: f32, speed: f32) -> Car {
    let mut car = Car::new(params(CarModel::Overkill), role);
    car.set_body_state(BodyState {
        position: Vec3::z() * z,
        velocity: Vec3::z() * speed,
        ..BodyState::default()
    });
    car
}

#[test]
fn cars_bounce_apart_along_their_line_of_centres() {
    for (closing, parting) in [(4.0, 4.0), (0.3, 1.1)] {
        let mut a = car(Role::Computer, 0.0, closing);
        let mut b = car(Role::Replaying, 0.45, 0.0);
        assert_near(a.meet(&mut b).unwrap().closing_speed, closing, 1e-6);
        assert_near(b.velocity().z - a.velocity().z, parting, 0.001);
        assert_eq!(
            (b.role(), b.body().angular_momentum()),
            (Role::Computer, Vec3::zeros())
        );
    }
}

#[test]
fn cars_that_are_apart_or_both_replaying_do_not_collide() {
    assert_eq!(
        car(Role::Player, 0.0, 3.0).meet(&mut car(Role::Computer, 0.5, 0.0)),
        None
    );
    assert_eq!(
        car(Role::Replaying, 0.0, 3.0).meet(&mut car(Role::Replaying, 0.3, 0.0)),
        None
    );
}

#[test]
fn a_players_fresh_collision_throws_up_the_slower_car_or_else_the_opponent() {
    for (own_speed, other_speed, player_flies) in
        [(3.0, -1.0, false), (1.0, -3.0, true), (2.0, -2.1, false)]
    {
        let mut player = car(Role::Player, 0.0, own_speed);
        let mut other = car(Role::Computer, 0.45, other_speed);
        assert!(other.meet(&mut player).unwrap().is_fresh);
        assert!(if player_flies { &player } else { &other }.velocity().y > 0.5);
        assert!(!player.meet(&mut other).unwrap().is_fresh);
    }
}

#[test]
fn a_prop_slows_a_simulated_car_but_not_a_replay() {
    for (role, car_after, can_after) in [(Role::Player, 4.09, 9.09), (Role::Replaying, 5.0, 10.0)] {
        let mut car = car(role, 0.0, 5.0);
        let mut can = RigidBody::new(
            0.1,
            Vec3::repeat(1e-4),
            BodyState {
                position: Vec3::z() * 0.3,
                ..BodyState::default()
            },
        );
        let impact = car.hit_prop(&mut can, Vec3::zeros());
        assert_eq!(
            (impact.speed, impact.surface, car.role()),
            (5.0, Some(Surface::Wood), role)
        );
        assert_near(car.velocity().z, car_after, 0.01);
        assert_near(can.velocity().z, can_after, 0.01);
    }
}

#[test]
fn a_leg_stops_a_car_and_a_kick_sends_it_flying() {
    let mut car = car(Role::Replaying, 0.0, 5.0);
    car.bump(Vec3::z() * 0.3);
    assert_near(car.velocity().z, -0.05, 1e-5);
    car.push(Vec3::new(-0.7, 5.0, 0.0), 4.0, 7.0);
    assert!((car.velocity() - Vec3::new(4.0, 7.0, -0.05)).norm() < 1e-4);
    assert!(car.role() == Role::Computer);
}

#[test]
fn a_carried_car_has_no_physics_until_it_is_thrown() {
    let mut rig = Rig::new(CarModel::Hummer, plane());
    let hand = Isometry3::new(Vec3::new(1.0, 1.5, 0.0), Vec3::x());
    rig.car.carry(&hand);
    assert!((rig.run(Input::FORWARD, 1.0).car.origin() - hand.translation.vector).norm() < 1e-5);
    rig.car.release(Vec3::new(0.0, 4.0, 7.0));
    assert!(rig.run(Input::NONE, 0.3).car.origin().z > 1.5);
}

#[test]
fn a_replay_follows_a_drive_and_carries_on_when_knocked() {
    let mut rig = Rig::new(CarModel::Hummer, plane());
    let mut replay = Car::new(rig.car.params().clone(), Role::Replaying);
    for _ in 0..120 {
        rig.step(Input::FORWARD);
        replay.follow(&rig.track, &rig.car.snapshot(), TICK);
    }
    assert_eq!(replay.snapshot(), rig.car.snapshot());
    assert_eq!(
        replay.wheels()[5].contact.unwrap().surface,
        Some(Surface::Asphalt)
    );
    assert_near(
        replay.wheels()[0].spin_rate * replay.wheels()[0].radius,
        replay.forward_speed(),
        1e-4,
    );
    replay.knock_off();
    for _ in 0..60 {
        rig.step(Input::FORWARD);
        replay.step(&rig.track, &Input::FORWARD, TICK);
    }
    assert!((replay.origin() - rig.car.origin()).norm() < 0.02);
}
