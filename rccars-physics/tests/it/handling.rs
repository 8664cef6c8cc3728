//! Known figures of the car model, for the Overkill, the Buggy and the Hummer.

use rccars_formats::catalog::CarModel;
use rccars_physics::{Bounds, Input, KMH, Placement, Surface, TrackBuilder, Upgrades, Vec3};

use crate::fixture::{LEFT, Rig, TICK, assert_near, params, plane, slope};

const BOOST: Input = with!(Input::FORWARD, boost = true);
const STOPPED: f32 = 0.05;

#[track_caller]
fn check_on(
    track: TrackBuilder,
    expected: [f32; 3],
    tolerance: f32,
    measure: impl Fn(&mut Rig) -> f32,
) {
    let found = CarModel::ALL.map(|model| measure(&mut Rig::new(model, track.clone())));
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(
        is_near,
        "found {found:?}, expected {expected:?} ± {tolerance}"
    );
}

#[track_caller]
fn check(expected: [f32; 3], tolerance: f32, measure: impl Fn(&mut Rig) -> f32) {
    check_on(plane(), expected, tolerance, measure);
}

fn time_to(rig: &mut Rig, input: Input, kmh: f32) -> f32 {
    rig.time_until(input, |car| car.speed() * KMH >= kmh)
}

/// The metres and seconds in which `input` stops the car from 20 km/h.
fn stop(rig: &mut Rig, input: Input) -> (f32, f32) {
    rig.car.set_velocity(Vec3::z() * (20.0 / KMH));
    let time = rig.time_until(input, |car| car.forward_speed() <= STOPPED);
    (rig.car.origin().z, time)
}

/// The mean speed and radius from 10 to 15 s at full left lock, with throttle below `limit` m/s.
fn circle(rig: &mut Rig, limit: f32) -> (f32, f32) {
    let mut speed = 0.0;
    let mut yaw_rate = 0.0;
    for tick in 0..900 {
        rig.step(with!(
            Input::NONE,
            forward = f32::from(rig.car.speed() < limit),
            steer = LEFT
        ));
        if tick >= 600 {
            speed += rig.car.speed();
            yaw_rate += rig.car.body().angular_velocity().y;
        }
    }
    (speed / 300.0, speed / yaw_rate)
}

#[test]
fn springs_carry_the_car_at_its_ride_height() {
    check([20.93, 26.06, 13.95], 0.01, |rig| {
        rig.car.params().spring_stiffness()
    });
    check([0.009, 0.042, -0.007], 0.004, |rig| rig.car.origin().y);
    check([0.009, 0.042, -0.007], 0.004, |rig| {
        rig.run(Input::NONE, 3.0).car.origin().y
    });
}

#[test]
fn cars_accelerate_along_their_curves() {
    check([0.82, 0.45, 0.93], 0.04, |rig| {
        time_to(rig, Input::FORWARD, 10.0)
    });
    check([2.22, 1.10, 1.87], 0.05, |rig| {
        time_to(rig, Input::FORWARD, 20.0)
    });
    check([1.67, 0.83, 1.55], 0.05, |rig| time_to(rig, BOOST, 20.0));
    check([27.2, 34.2, 29.3], 0.3, |rig| {
        rig.run(Input::FORWARD, 5.0).kmh()
    });
}

#[test]
fn cars_reach_their_top_speeds() {
    check([29.4, 37.4, 29.4], 0.3, |rig| {
        rig.run(Input::FORWARD, 20.0).kmh()
    });
    check([-11.62; 3], 0.1, |rig| rig.run(Input::BACK, 20.0).kmh());
    check([33.9, 44.3, 36.3], 0.4, |rig| {
        for _ in 0..20 {
            rig.run(BOOST, 1.0).car.add_turbo(100.0);
        }
        rig.kmh()
    });
}

#[test]
fn upgrades_raise_top_speed_and_grip() {
    let upgraded = |rig: &mut Rig| rig.car.set_upgrades(Upgrades::all(3));
    check([32.0 * 1.12, 38.0 * 1.17, 30.0 * 1.17], 0.3, |rig| {
        upgraded(rig);
        rig.run(Input::FORWARD, 25.0).kmh()
    });
    let ideal = [0.7 * 1.2, 0.9 * 1.45, 0.7 * 1.25]
        .map(|grip: f32| (20.0 / KMH) * (20.0 / KMH) / (20.0 * grip));
    check(ideal, 0.08, |rig| {
        upgraded(rig);
        stop(rig, Input::LOCKED).0
    });
}

#[test]
fn half_throttle_gives_half_the_top_speed() {
    check([14.7, 18.6, 14.7], 0.3, |rig| {
        rig.run(with!(Input::NONE, forward = 0.5), 20.0).kmh()
    });
}

#[test]
fn cars_stop_in_their_braking_distances() {
    check([2.48, 1.81, 2.30], 0.08, |rig| stop(rig, Input::LOCKED).0);
    check([2.60, 2.00, 2.44], 0.08, |rig| stop(rig, Input::BACK).0);
    check([16.87; 3], 0.1687, |rig| stop(rig, Input::NONE).0);
    check([7.37; 3], 0.0737, |rig| stop(rig, Input::NONE).1);
}

#[test]
fn a_standing_jump_rises_half_a_metre() {
    check([0.458, 0.548, 0.458], 0.04, |rig| {
        let start = rig.car.body().position().y;
        let heights = (0..60).map(|_| {
            rig.run(with!(Input::NONE, jump = true), TICK)
                .car
                .body()
                .position()
                .y
        });
        heights.fold(0.0, f32::max) - start
    });
}

#[test]
fn turning_circles_widen_with_speed() {
    check([0.72, 0.82, 0.84], 0.02, |rig| circle(rig, 1.0).1);
    check([0.73, 0.83, 0.85], 0.03, |rig| circle(rig, 2.0).1);
    check([0.99, 0.86, 0.89], 0.06, |rig| circle(rig, 3.0).1);
    for (model, expected) in CarModel::ALL
        .into_iter()
        .zip([(5.2, 3.0), (6.4, 3.5), (6.8, 4.6)])
    {
        let (speed, radius) = circle(&mut Rig::new(model, plane()), f32::INFINITY);
        assert_near(speed, expected.0, 0.08 * expected.0);
        assert_near(radius, expected.1, 0.08 * expected.1);
    }
}

#[test]
fn deep_sand_and_water_hold_a_car_back() {
    let top_speed = |rig: &mut Rig| rig.run(Input::FORWARD, 20.0).kmh();
    let sand = || TrackBuilder::new().plane(400.0, Some(Surface::DeepSand));
    check_on(sand(), [11.65, 15.23, 10.34], 0.2, top_speed);
    check_on(
        plane().pool([-400.0; 2], [400.0; 2], 0.15),
        [7.30, 10.01, 10.34],
        0.2,
        top_speed,
    );
    let decal = [[-9.0, -9.0], [-9.0, 300.0], [9.0, 300.0], [9.0, -9.0]]
        .map(|[x, z]| Vec3::new(x, 0.01, z));
    check_on(
        sand().quad(decal, None),
        [11.65, 15.23, 10.34],
        0.2,
        top_speed,
    );
}

#[test]
fn the_turbo_empties_and_resumes() {
    let burn = |rig: &mut Rig| rig.time_until(BOOST, |car| !car.is_boosting());
    check([11.6, 11.8, 11.8], 0.1, burn);
    check([8.8, 8.3, 8.3], 0.1, |rig| {
        burn(rig);
        rig.time_until(BOOST, |car| car.is_boosting())
    });
}

#[test]
fn tyres_stop_a_sideways_shove() {
    check([0.73, 0.54, 0.68], 0.05, |rig| {
        rig.car.set_velocity(Vec3::x() * 3.0);
        rig.run(Input::NONE, 3.0).car.origin().x
    });
}

#[test]
fn each_car_climbs_at_its_own_pace() {
    let speed = |rig: &mut Rig| rig.run(Input::FORWARD, 15.0).kmh();
    check_on(slope(15.0), [12.6, 13.2, 22.6], 0.5, speed);
    check_on(slope(25.0), [6.9, -9.5, 17.8], 1.0, speed);
}

#[test]
fn the_frame_rate_hardly_changes_acceleration() {
    for model in CarModel::ALL {
        let [slow, fast] = [30.0, 144.0].map(|rate: f32| {
            let Rig { track, mut car } = Rig::new(model, plane());
            let frames = (1..1000_u16).find(|_| {
                car.step(&track, &Input::FORWARD, 1.0 / rate);
                car.speed() * KMH >= 20.0
            });
            f32::from(frames.unwrap()) / rate
        });
        assert_near(slow, fast, 0.04);
    }
}

#[test]
fn braking_in_a_turn_swings_the_tail_out() {
    for model in CarModel::ALL {
        let mut rig = Rig::new(model, plane());
        rig.run(Input::NONE.steered(LEFT), 0.5)
            .car
            .set_velocity(Vec3::z() * 6.2);
        rig.time_until(Input::NONE.steered(LEFT), |car| car.speed() <= 6.0);
        let time = rig.time_until(Input::BACK.steered(LEFT), |car| {
            car.body().forward().angle(&car.velocity()) > 45_f32.to_radians()
        });
        assert!(time <= 0.5, "{model}: {time} s");
        assert!(rig.car.is_drifting(), "{model}: {time} s");
    }
}

#[test]
fn a_car_left_alone_sleeps_until_it_is_driven_or_pushed() {
    check([2.0; 3], 0.1, |rig| {
        rig.time_until(Input::NONE, |car| car.is_asleep())
    });
    let mut rig = Rig::new(CarModel::Overkill, plane());
    assert!(rig.run(Input::LOCKED, 2.2).car.is_asleep());
    assert!(rig.run(Input::FORWARD, 0.5).kmh() > 5.0);
    rig.run(Input::LOCKED, 3.0)
        .car
        .push(Vec3::z() * -9.0, 2.0, 0.0);
    assert!(rig.run(Input::NONE, 0.2).kmh() > 5.0);
}

#[test]
fn the_lock_holds_a_car_on_a_slope() {
    check_on(slope(15.0), [0.0; 3], 0.05, |rig| {
        let start = rig.car.origin();
        (rig.run(Input::LOCKED, 4.0).car.origin() - start).norm()
    });
}

#[test]
fn a_parked_car_is_still_on_planks_and_slopes() {
    let planks = (-12..12_i8).fold(plane(), |track, plank| {
        let z = f32::from(plank) * 0.11;
        let top = 0.03 + 0.006 * f32::from(plank.rem_euclid(3));
        track.block(
            Bounds::new(Vec3::new(-2.0, 0.0, z), Vec3::new(2.0, top, z + 0.09)),
            Some(Surface::Wood),
        )
    });
    for track in [planks, slope(10.0), slope(20.0)] {
        for (model, spot) in CarModel::ALL
            .into_iter()
            .flat_map(|model| (0..6_u8).map(move |spot| (model, f32::from(spot))))
        {
            let mut rig = Rig::new(model, track.clone());
            rig.car.place(
                &rig.track,
                Placement::new(Vec3::z() * (0.037 * spot), 0.9 * spot),
            );
            rig.car.settle(&rig.track);
            let start = rig.car.origin();
            let parked = rig.run(Input::LOCKED, 4.0).car.snapshot();
            assert!(
                (rig.car.origin() - start).norm() < 0.05,
                "{model} crept from spot {spot}"
            );
            assert_eq!(
                rig.run(Input::LOCKED, 5.0).car.snapshot(),
                parked,
                "{model} at spot {spot}"
            );
        }
    }
}

#[test]
fn a_wall_stops_a_thrown_car() {
    let wall =
        [[-9.0, -1.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -1.0]].map(|[x, y]| Vec3::new(x, y, 1.5));
    for (model, speed) in CarModel::ALL
        .into_iter()
        .flat_map(|model| [(model, 8.0), (model, 20.0)])
    {
        let Rig { track, mut car } = Rig::new(model, plane().quad(wall, Some(Surface::Stone)));
        car.set_velocity(Vec3::z() * speed);
        let mut impacts = Vec::new();
        for _ in 0..120 {
            impacts.extend(car.step(&track, &Input::NONE, TICK).impact);
            assert!(
                car.spheres()
                    .iter()
                    .all(|sphere| sphere.centre.z + sphere.radius < 1.503),
                "{model} at {speed} m/s"
            );
        }
        let impact = impacts
            .iter()
            .find(|impact| impact.surface == Some(Surface::Stone))
            .unwrap();
        assert!(impact.is_head_on);
        assert_near(impact.speed, speed, 0.08 * speed);
    }
}

#[test]
fn a_dropped_car_ends_asleep_on_its_wheels() {
    for model in CarModel::ALL {
        let mut rig = Rig::new(model, plane());
        rig.put(Vec3::y() * 2.0, 0.0);
        let car = &rig.run(Input::NONE, 6.0).car;
        assert!(car.is_asleep(), "{model}");
        assert!(car.body().up().y > 0.99, "{model}");
        assert!(car.is_grounded(), "{model}");
    }
}

#[test]
fn stock_cars_have_their_inertia_spheres_and_tanks() {
    let inertias = [
        [0.03855, 0.03371, 0.02891],
        [0.03362, 0.03421, 0.04202],
        [0.03941, 0.03654, 0.03088],
    ];
    let tanks = [
        [50.0, 63.0, 79.0, 93.0],
        [50.0, 67.0, 83.0, 100.0],
        [50.0, 67.0, 83.0, 100.0],
    ];
    for (model, (inertia, tanks)) in CarModel::ALL
        .into_iter()
        .zip(inertias.into_iter().zip(tanks))
    {
        let params = params(model);
        assert!((params.inertia - Vec3::from(inertia)).amax() < 1e-5);
        assert_eq!(
            [0, 1, 2, 3].map(|level| params.tuning(Upgrades::all(level)).turbo_capacity),
            tanks
        );
    }
    check([13.0, 13.0, 15.0], 0.0, |rig| {
        rig.car.spheres().len() as f32
    });
    check([1.140, 1.211, 1.211], 0.001, |rig| {
        rig.car.tuning().turbo_refill
    });
}
