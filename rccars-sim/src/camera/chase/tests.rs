use rccars_physics::{Bounds, TrackBuilder};

use super::*;

fn parked() -> Subject {
    Subject {
        centre: Vec3::zeros(),
        nose: Vec3::z(),
        roof: UP,
        speed: 0.0,
        spin: 0.0,
        boosting: false,
        carried: false,
    }
}

fn camera() -> ChaseCamera {
    ChaseCamera::new(CameraSettings::default(), &parked())
}

fn follow(camera: &mut ChaseCamera, car: &Subject, track: &Track, ticks: u32) {
    for _ in 0..ticks {
        camera.follow(car, track, 0.0);
    }
}

fn open() -> Track {
    TrackBuilder::new().build()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn at_rest_the_car_is_two_thirds_down_the_screen() {
    let view = camera().view(1.0);
    assert_near(
        (view.eye - Vec3::new(0.0, 0.3636, -0.7929)).norm(),
        0.0,
        1e-3,
    );
    assert_near(view.pitch().to_degrees(), -12.82, 0.01);
    let below_centre =
        libm::tanf(view.forward.angle(&-view.eye)) / libm::tanf(32.2_f32.to_radians());
    assert_near(300.0 + 300.0 * below_centre, 399.7, 1.0);
}

#[test]
fn the_angle_eases_inside_its_band_and_waits_out_a_spin() {
    let spring = camera().angle_spring(0.0);
    for (from, to) in [
        (10.0, 9.588),
        (20.0, 18.350),
        (21.0, 19.350),
        (40.0, 38.350),
        (-10.0, -9.588),
    ] {
        assert_near(spring.step(from), to, 1e-3);
    }
    assert_near(
        (0..60).fold(20.0, |angle, _| spring.step(angle)),
        3.278,
        1e-3,
    );
    assert_near(
        camera().angle_spring(200_f32.to_radians()).step(40.0),
        39.5,
        1e-3,
    );
}

#[test]
fn the_height_snaps_into_its_band() {
    let spring = camera().height_spring(CameraSettings::default().height);
    for (from, to) in [(0.5, 0.4881), (1.0, 0.6364), (0.0, 0.0909)] {
        assert_near(spring.step(from), to, 1e-3);
    }
}

#[test]
fn speed_and_boost_pull_the_eye_back() {
    for (speed, boosting, distance) in [
        (4.0, false, 0.7929),
        (6.0, false, 0.9912),
        (12.0, false, 1.1894),
        (8.0, true, 1.348),
    ] {
        let mut camera = camera();
        follow(
            &mut camera,
            &Subject {
                speed,
                boosting,
                ..parked()
            },
            &open(),
            60,
        );
        assert_near(-camera.eye.z, distance, 1e-3);
    }
}

#[test]
fn a_hidden_car_is_looked_at_from_above() {
    let wall = Bounds::new(Vec3::new(-1.0, -1.0, -0.45), Vec3::new(1.0, 0.3, -0.4));
    let track = TrackBuilder::new().block(wall, None).build();
    let mut camera = camera();
    let eye = camera.eye;
    follow(&mut camera, &parked(), &track, 60);
    assert_near(camera.swing, 29.09, 1e-3);
    assert_near(
        (camera.view.eye - Vec3::new(0.0, 0.703, -0.516)).norm(),
        0.0,
        1e-3,
    );
    assert_near((camera.eye - eye).norm(), 0.0, 1e-5);
    follow(&mut camera, &parked(), &track, 456);
    assert!(camera.swing_tilt < 13.1);
    follow(&mut camera, &parked(), &track, 6);
    assert_near(camera.swing_tilt, 13.13, 1e-3);
}

#[test]
fn an_eye_near_the_water_is_lifted_and_keeps_its_direction() {
    let track = TrackBuilder::new()
        .pool([-5.0, -5.0], [5.0, 5.0], 0.0)
        .build();
    for (eye, drawn) in [(0.05, 0.14), (0.08, 0.08), (-1.0, 0.14)] {
        let mut camera = camera();
        let forward = camera.view.forward;
        camera.snap(
            &Subject {
                centre: UP * (eye - 0.36364),
                ..parked()
            },
            &track,
            0.0,
        );
        assert_near(camera.view.eye.y, drawn, 1e-3);
        assert_near((camera.view.forward - forward).norm(), 0.0, 1e-4);
    }
}

#[test]
fn the_eye_stays_in_a_tunnel_that_runs_under_a_pool() {
    let roof = Bounds::new(Vec3::new(-5.0, 1.5, -5.0), Vec3::new(5.0, 1.9, 5.0));
    let track = TrackBuilder::new()
        .block(roof, None)
        .pool([-5.0, -5.0], [5.0, 5.0], 2.0)
        .build();
    let mut camera = camera();
    follow(&mut camera, &parked(), &track, 1);
    assert_near(camera.view.eye.y, 0.3636, 1e-3);
}

#[test]
fn the_eye_stands_back_from_a_grab_for_three_seconds() {
    let mut camera = camera();
    follow(
        &mut camera,
        &Subject {
            carried: true,
            ..parked()
        },
        &open(),
        60,
    );
    let eye = camera.eye;
    assert_near((eye - Vec3::new(0.0, 0.727, -2.0)).norm(), 0.0, 1e-3);
    follow(
        &mut camera,
        &Subject {
            centre: Vec3::x(),
            ..parked()
        },
        &open(),
        120,
    );
    assert_eq!(camera.eye, eye);
    assert!(camera.view.forward.x > 0.4);
    follow(&mut camera, &parked(), &open(), 1);
    assert_ne!(camera.eye, eye);
}

#[test]
fn a_rearing_car_keeps_the_camera_behind_its_roof() {
    let rearing = Subject {
        nose: Vec3::new(0.0, 0.99, -0.14),
        roof: Vec3::new(0.0, -0.14, -0.99),
        ..parked()
    };
    assert_eq!(rearing.heading(), Some(Vec3::z()));
    assert_eq!(
        Subject {
            nose: -UP,
            ..parked()
        }
        .heading(),
        None
    );
}
