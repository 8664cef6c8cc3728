//! A chassis under another shape, tuned in real units.

use rccars_formats::catalog::{CarModel, Performance};
use rccars_physics::{
    Bounds, CarParams, GRAVITY, Input, KMH, Surface, TrackBuilder, Upgrades, Vec3,
};

use crate::fixture::{LEFT, Rig, TICK, assert_near};

/// Half the track, the wheels' radius, and the z of each axle: a saloon, a monster truck and a lorry.
const SHAPES: [(f32, f32, &[f32]); 3] = [
    (0.09, 0.035, &[0.14, -0.14]),
    (0.2, 0.1, &[0.16, -0.16]),
    (0.08, 0.04, &[0.22, -0.16, -0.06]),
];

/// Each shape on each chassis, standing on a large plane.
fn rigs(tune: impl Fn(&mut Performance)) -> impl Iterator<Item = Rig> {
    let mut performance = Performance::default();
    tune(&mut performance);
    CarModel::ALL.into_iter().flat_map(move |model| {
        SHAPES.map(|(x, radius, axles)| {
            let chassis = CarParams::stock(model);
            let mut shape = chassis.shape.clone();
            shape.hubs = axles
                .iter()
                .flat_map(|&z| [x, -x].map(|x| Vec3::new(x, radius, z)))
                .collect();
            shape.shell = Bounds::new(
                Vec3::new(-0.1, radius, -0.25),
                Vec3::new(0.1, radius + 0.16, 0.25),
            );
            let plane = TrackBuilder::new().plane(1000.0, Some(Surface::Asphalt));
            Rig::with_params(chassis.reshaped(shape).tuned(performance), plane)
        })
    })
}

#[track_caller]
fn assert_within_5_percent(found: f32, stated: f32) {
    assert_near(found, stated, 0.05 * stated);
}

#[test]
fn it_stands_level_with_its_wheels_where_they_were_modelled() {
    for mut rig in rigs(|_| {}) {
        rig.run(Input::NONE, 1.0);
        assert_near(rig.car.origin().y, 0.0, 0.004);
        for wheel in rig.car.wheels() {
            assert_near(rig.car.params().wheel_lift(wheel.length), 0.0, 0.004);
            assert_near(wheel.centre(rig.car.body()).y, wheel.radius, 0.002);
        }
    }
}

#[test]
fn the_top_speed_is_as_stated_and_the_turbo_adds_to_it() {
    for kmh in [5.0, 20.0, 50.0, 120.0] {
        for mut rig in rigs(|car| car.top_speed_kmh = Some(kmh)) {
            let speed = rig.run(Input::FORWARD, 8.0).kmh();
            assert_within_5_percent(speed, kmh);
            let boosted = rig.run(with!(Input::FORWARD, boost = true), 2.0).kmh();
            assert!(boosted > 1.08 * kmh, "{boosted}");
        }
    }
}

#[test]
fn the_time_to_20_kmh_is_as_stated_whatever_the_grip_and_the_top_speed() {
    for (seconds, kmh, grip) in [
        (0.5, Some(60.0), Some(0.3)),
        (1.5, None, None),
        (3.0, Some(22.0), None),
        (20.0, Some(120.0), Some(2.5)),
    ] {
        for mut rig in rigs(|car| {
            car.seconds_to_20_kmh = Some(seconds);
            car.top_speed_kmh = kmh;
            car.grip_g = grip;
        }) {
            let time = rig.time_until(Input::FORWARD, |car| car.speed() * KMH >= 20.0);
            assert_within_5_percent(time, seconds);
        }
    }
}

#[test]
fn the_grip_is_as_stated() {
    for (grip, kmh) in [
        (0.3, 30.0),
        (1.0, 30.0),
        (1.0, 50.0),
        (1.6, 40.0),
        (2.5, 50.0),
    ] {
        for mut rig in rigs(|car| {
            car.grip_g = Some(grip);
            car.top_speed_kmh = Some(kmh);
        }) {
            let turning = Input::FORWARD.steered(LEFT);
            rig.run(Input::FORWARD, 5.0).run(turning, 3.0);
            let mut sideways = 0.0;
            for _ in 0..60 {
                let before = rig.car.velocity();
                rig.step(turning);
                sideways += before.normalize().cross(&rig.car.velocity()).y / TICK / 60.0;
            }
            assert_within_5_percent(sideways / GRAVITY, grip);
            assert_near(rig.car.params().grip_g(Upgrades::default()), grip, 1e-4);
        }
    }
}
