//! Steering, jumping, wheel spin, and input that makes no sense.

use rccars_formats::catalog::CarModel;
use rccars_physics::{BodyState, Input, Placement, Steering, Vec3};

use crate::fixture::{LEFT, Rig, TICK, assert_near, plane};

const FULL_LOCK: f32 = 29.293_f32.to_radians();
const JUMP: Input = with!(Input::NONE, jump = true);

fn rig() -> Rig {
    Rig::new(CarModel::Buggy, plane())
}

fn steering(steer: Steering) -> Input {
    Input::NONE.steered(steer)
}

#[test]
fn speed_slows_the_turn_in_but_keeps_the_lock() {
    let mut rig = rig();
    assert_near(
        rig.time_until(steering(LEFT), |car| car.wheel_angle() > FULL_LOCK - 1e-4),
        0.33,
        0.02,
    );
    assert_near(
        rig.run(steering(LEFT), 1.0).car.wheel_angle(),
        FULL_LOCK,
        1e-4,
    );
    assert_near(
        rig.time_until(Input::NONE, |car| car.wheel_angle() == 0.0),
        0.24,
        0.02,
    );
    rig.car.set_velocity(Vec3::z() * 7.5);
    let time = rig.time_until(steering(LEFT), |car| {
        car.set_velocity(car.body().forward() * 7.5);
        car.wheel_angle() > FULL_LOCK - 1e-4
    });
    assert_near(time, 1.46, 0.02);
}

#[test]
fn positive_steering_turns_towards_x() {
    for side in [1.0, -1.0] {
        let input = Input::FORWARD.steered(Steering::Original(side));
        assert!(rig().run(input, 0.7).car.origin().x * side > 0.2);
    }
}

#[test]
fn only_proportional_steering_follows_a_stick_back() {
    for (mode, expected) in [
        (Steering::Original as fn(f32) -> Steering, 1.0),
        (Steering::Proportional, 0.25),
    ] {
        let mut rig = rig();
        assert_near(
            rig.run(steering(mode(-0.5)), 1.0).car.wheel_angle(),
            -0.5 * FULL_LOCK,
            1e-4,
        );
        rig.run(steering(mode(-1.0)), 1.0)
            .run(steering(mode(-0.25)), 1.0);
        assert_near(rig.car.wheel_angle(), -expected * FULL_LOCK, 1e-4);
    }
}

#[test]
fn an_autopilot_sets_the_angle_up_to_the_lock() {
    assert_eq!(
        rig()
            .run(steering(Steering::Angle(0.1)), TICK)
            .car
            .wheel_angle(),
        0.1
    );
    assert_near(
        rig()
            .run(steering(Steering::Angle(-2.0)), TICK)
            .car
            .wheel_angle(),
        -FULL_LOCK,
        1e-4,
    );
}

#[test]
fn a_jump_needs_a_fresh_press_and_the_ground() {
    let jumps = |pressed: fn(u32) -> bool| {
        let Rig { track, mut car } = rig();
        (0..180)
            .filter(|&tick| {
                car.step(&track, &with!(Input::NONE, jump = pressed(tick)), TICK)
                    .jumped
            })
            .count()
    };
    assert_eq!(jumps(|_| true), 1);
    assert_eq!(jumps(|tick| tick == 0 || tick == 33), 1);
    assert_eq!(jumps(|tick| tick == 0 || tick == 90), 2);
}

#[test]
fn there_is_no_control_in_the_air() {
    let flight = |input: Input| {
        let mut rig = rig();
        rig.run(JUMP, 0.2).run(input, 0.3).car.snapshot().body
    };
    assert_eq!(flight(Input::FORWARD.steered(LEFT)), flight(Input::LOCKED));
}

#[test]
fn wheels_spin_away_roll_at_speed_and_lock() {
    let mut rig = rig();
    assert!(rig.run(Input::FORWARD, 0.15).car.wheels()[2].slip > 0.3);
    rig.run(Input::FORWARD, 5.0);
    for wheel in rig.car.wheels() {
        assert_near(wheel.spin_rate * wheel.radius, rig.car.speed(), 0.1);
    }
    let wheel = rig.run(Input::LOCKED, 0.1).car.wheels()[0];
    assert_eq!((wheel.spin_rate, wheel.slip), (0.0, 1.0));
}

#[test]
fn numbers_that_make_no_sense_are_ignored_or_clamped() {
    let expected = rig().run(Input::FORWARD, 1.0).car.snapshot();
    let mut rig = rig();
    for nonsense in [f32::NAN, f32::INFINITY, -1e30] {
        rig.car.set_velocity(Vec3::repeat(nonsense));
        rig.car.push(Vec3::zeros(), 0.0, nonsense);
        rig.car.bump(Vec3::repeat(nonsense));
        rig.car.set_body_state(BodyState {
            position: Vec3::repeat(nonsense),
            ..BodyState::default()
        });
    }
    for dt in [f32::NAN, 0.0, -1.0] {
        rig.car.step(&rig.track, &Input::BACK, dt);
    }
    let wild = with!(
        Input::NONE,
        forward = f32::INFINITY,
        back = f32::NAN,
        steer = Steering::Original(f32::NAN)
    );
    assert_eq!(rig.run(wild, 1.0).car.snapshot(), expected);

    rig.car
        .place(&rig.track, Placement::new(Vec3::repeat(f32::NAN), f32::NAN));
    rig.car.step(&rig.track, &Input::FORWARD, f32::INFINITY);
    assert!(rig.car.origin().norm() < 0.1);
}
