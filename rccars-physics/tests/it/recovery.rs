//! Self-righting and returns to the route.

use rccars_formats::catalog::CarModel;
use rccars_formats::scene::Volume;
use rccars_physics::car::{Recovery, ReturnCause};
use rccars_physics::{Bounds, Input, Placement, Role, TrackBuilder, Vec3};

use crate::fixture::{LEFT, Rig, TICK, assert_near, params, plane};

const ONE_TICK: f32 = TICK * 1.01;

fn rig(track: TrackBuilder) -> Rig {
    Rig::new(CarModel::Overkill, track)
}

/// The first recovery within `seconds` of `input`, and when it came.
fn first_recovery(rig: &mut Rig, input: Input, seconds: f32) -> Option<(Recovery, f32)> {
    (1..=(seconds / TICK).round() as u16).find_map(|tick| {
        rig.step(input);
        Some((rig.car.recover(&rig.track, TICK)?, f32::from(tick) * TICK))
    })
}

#[track_caller]
fn assert_returns(rig: &mut Rig, input: Input, cause: ReturnCause, after: f32) {
    let (recovery, time) = first_recovery(rig, input, 5.0).expect("a return");
    assert_eq!(recovery, Recovery::Return(cause));
    assert_near(time, after, ONE_TICK);
}

fn flooded(level: f32) -> Rig {
    rig(plane().pool([-9.0; 2], [9.0; 2], level))
}

#[test]
fn a_car_drowns_after_two_seconds_or_sooner_when_deep() {
    assert_returns(&mut flooded(0.51), Input::NONE, ReturnCause::Drowned, 2.0);
    assert_returns(&mut flooded(0.81), Input::NONE, ReturnCause::Drowned, 0.5);
    assert_eq!(first_recovery(&mut flooded(0.19), Input::NONE, 5.0), None);
}

#[test]
fn one_frame_of_air_restarts_the_drowning() {
    let mut rig = flooded(0.51);
    assert_eq!(first_recovery(&mut rig, Input::NONE, 1.5), None);
    assert_near(rig.car.drowning(), 0.75, 0.01);
    assert_eq!(rig.car.recover(&plane().build(), TICK), None);
    assert_returns(&mut rig, Input::NONE, ReturnCause::Drowned, 2.0);
}

#[test]
fn a_pool_on_the_floor_above_drowns_nobody() {
    let deck = Bounds::new(Vec3::new(-9.0, 2.0, -9.0), Vec3::new(9.0, 2.2, 9.0));
    let mut rig = rig(plane().block(deck, None).pool([-9.0; 2], [9.0; 2], 2.3));
    assert_eq!(first_recovery(&mut rig, Input::NONE, 3.0), None);
    assert_eq!(rig.car.wheels()[0].water_depth, 0.0);
}

#[test]
fn the_world_has_sides_and_a_floor_but_no_ceiling() {
    let mut rig = rig(plane().bounds(Bounds::new(Vec3::repeat(-5.0), Vec3::repeat(5.0))));
    let outside = Some(Recovery::Return(ReturnCause::OutOfWorld));
    for (position, expected) in [
        ([5.1, 1.0, 0.0], outside),
        ([0.0, -5.2, 0.0], outside),
        ([0.0, -5.0, 0.0], None),
        ([0.0, 900.0, 0.0], None),
    ] {
        rig.put(position.into(), 0.0);
        assert_eq!(
            rig.car.recover(&rig.track, TICK),
            expected,
            "at {position:?}"
        );
    }
}

#[test]
fn a_reset_volume_holds_a_player_and_returns_an_opponent_at_once() {
    let volume = Volume::prism(
        -1.0,
        1.0,
        &[[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]],
    );
    let mut rig = rig(plane().reset_volume("car_reset_1", volume, 3.0));
    assert_eq!(first_recovery(&mut rig, Input::FORWARD, 2.9), None);
    assert!(rig.car.is_held());
    assert!(rig.car.origin().z < 0.02);
    rig.car.place(&rig.track, Placement::default());
    assert_returns(
        &mut rig,
        Input::FORWARD,
        ReturnCause::ResetVolume,
        3.0 + 1.5 * TICK,
    );
    rig.car.place(&rig.track, Placement::default());
    rig.car.set_role(Role::Computer);
    assert_returns(&mut rig, Input::FORWARD, ReturnCause::ResetVolume, TICK);
}

#[test]
fn the_reset_key_works_once_a_second() {
    let mut rig = rig(plane());
    let reset = with!(Input::NONE, reset = true);
    assert_returns(&mut rig, reset, ReturnCause::ResetKey, TICK);
    rig.car.place(&rig.track, Placement::default());
    assert_returns(&mut rig, reset, ReturnCause::ResetKey, 1.0 + 0.5 * TICK);
}

#[test]
fn a_shot_car_is_held_and_returns_two_seconds_after_the_first_bullet() {
    let mut rig = rig(plane());
    rig.car.shoot(-Vec3::x());
    assert!((rig.car.velocity() - Vec3::new(6.5, 3.25, 0.0)).norm() < 0.05);
    assert_eq!(first_recovery(&mut rig, Input::FORWARD, 1.0), None);
    assert_eq!(rig.car.input(), &Input::LOCKED);
    rig.car.shoot(-Vec3::x());
    assert_returns(
        &mut rig,
        Input::FORWARD,
        ReturnCause::Shot,
        1.0 + 0.5 * TICK,
    );
    rig.car.place(&rig.track, Placement::default());
    assert!(!rig.car.is_held());
}

#[test]
fn placing_keeps_the_tank_and_grounds_the_car_under_a_roof() {
    let roof = Bounds::new(Vec3::new(0.0, 2.4, 0.0), Vec3::new(9.0, 2.6, 9.0));
    let mut rig = rig(plane().block(roof, None));
    let tank = rig
        .run(with!(Input::FORWARD, boost = true), 2.0)
        .car
        .turbo();
    rig.car.place(
        &rig.track,
        Placement::facing(Vec3::new(4.0, 0.5, 4.0), Vec3::new(2.0, 1.0, 0.0)),
    );
    let wheel = rig.car.spheres()[0];
    assert_near(wheel.centre.y - wheel.radius, 0.02, 1e-4);
    assert!((rig.car.body().forward() - Vec3::x()).norm() < 1e-5);
    assert_eq!((rig.car.speed(), rig.car.turbo()), (0.0, tank));
}

#[test]
fn an_overturned_car_is_stood_up_after_two_seconds() {
    for model in CarModel::ALL {
        let mut rig = Rig::new(model, plane());
        rig.put(Vec3::y() * 0.24, 180.0);
        let (recovery, time) = first_recovery(&mut rig, Input::NONE, 5.0).unwrap();
        assert!(recovery == Recovery::Righted, "{model}: {time} s");
        assert!((2.0..2.3).contains(&time), "{model}: {time} s");
        assert_near(rig.car.origin().y, 0.5, 1e-3);
        assert!(rig.run(Input::NONE, 2.0).car.body().forward().z > 0.99);
        assert!(rig.car.body().up().y > 0.99);
    }
}

#[test]
fn the_jump_key_stands_a_car_up_as_soon_as_it_lands() {
    let mut rig = rig(plane());
    rig.put(Vec3::y(), 170.0);
    let time = rig.time_until(with!(Input::NONE, jump = true), |car| {
        car.body().up().y > 0.99
    });
    assert_near(time, 0.42, 0.05);
}

#[test]
fn a_car_with_no_room_to_stand_up_is_returned() {
    let roof =
        [[-9.0, -9.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -9.0]].map(|[x, z]| Vec3::new(x, 0.35, z));
    let mut rig = rig(plane().quad(roof, None));
    rig.put(Vec3::y() * 0.22, 180.0);
    assert_eq!(
        first_recovery(&mut rig, Input::NONE, 5.0).unwrap().0,
        Recovery::Return(ReturnCause::Wedged)
    );
}

#[test]
fn steering_rolls_an_overturned_car_if_the_settings_allow_it() {
    let roll_after = |torque: f32, roll: f32| {
        let mut params = params(CarModel::Overkill);
        params.roll_over_torque = torque;
        let mut rig = Rig::with_params(params, plane());
        rig.put(Vec3::y() * 0.24, roll);
        let start = rig.run(Input::NONE, 1.0).car.body().rotation();
        let end = rig
            .run(Input::NONE.steered(LEFT), 0.25)
            .car
            .body()
            .rotation();
        (end * start.inverse()).scaled_axis().z
    };
    assert!(roll_after(0.3, 180.0) < -0.3);
    assert!(roll_after(0.0, 180.0).abs() < 0.05);
    assert!(roll_after(0.3, 0.0).abs() < 0.05);
}

#[test]
fn a_beached_car_is_returned_once_both_pedals_have_failed() {
    let stool = Bounds::new(Vec3::new(3.96, 0.0, -0.3), Vec3::new(4.04, 0.4, 0.3));
    let wall = Bounds::new(Vec3::new(-2.0, 0.0, 0.3), Vec3::new(2.0, 1.0, 0.5));
    let mut rig = rig(plane().block(stool, None).block(wall, None));
    assert_eq!(first_recovery(&mut rig, Input::FORWARD, 6.0), None);
    assert_eq!(first_recovery(&mut rig, Input::BACK, 6.0), None);
    rig.put(Vec3::new(4.0, 0.34, 0.0), 0.0);
    assert_eq!(first_recovery(&mut rig, Input::FORWARD, 6.0), None);
    assert_returns(&mut rig, Input::BACK, ReturnCause::Wedged, 2.0);
}
