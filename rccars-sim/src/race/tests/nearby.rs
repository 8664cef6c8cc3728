//! Returns to the route near the car.

use std::sync::Arc;

use rccars_formats::scene::Scene;
use rccars_formats::{Install, Warnings};
use rccars_physics::{Bounds, TrackBuilder, Vec3};

use super::*;
use crate::fixture::objects::{files, instance, volume};
use crate::fixture::{LAP, circle_assets, circle_point, on_circle};
use crate::route::{Route, RoutePoint};
use crate::{Assets, heading};

const RESET: Pedals = Pedals {
    reset: true,
    ..Pedals::PARKED
};

fn race_in(assets: Arc<Assets>, scenes: &Scenes) -> Race {
    let mut assets = Arc::into_inner(assets).unwrap();
    assets.rules.resets_nearby = true;
    let setup = RaceSetup {
        opponents: None,
        objects: true,
        ..plain_setup()
    };
    Race::on_track(
        &Install::from_source(files()),
        scenes,
        assets.into(),
        &setup,
        &mut Warnings::new(),
    )
    .unwrap()
}

fn race_on(ground: TrackBuilder) -> Race {
    race_in(circle_assets(ground), &Scenes::default())
}

/// The progress after the reset key is pressed at a place.
fn reset_at(race: &mut Race, at: Placement) -> f32 {
    put(race, 0, at, 0.0);
    assert_eq!(returns(&hold(race, RESET, 1)), [0]);
    race.cars()[0].course().progress()
}

#[test]
fn all_round_the_lap_a_reset_loses_a_few_metres_and_the_race_goes_on() {
    let mut race = race_on(ground());
    let mut resets = 0;
    while race.phase() < crate::Phase::Finished {
        drive(&mut race, 173);
        let before = race.cars()[0].course().clone();
        if before.is_finished() {
            break;
        }
        hold(&mut race, RESET, 1);
        let racer = &race.cars()[0];
        let loss = before.progress() - racer.course().progress();
        assert!(
            (0.5..4.0).contains(&loss),
            "{loss} m at {}",
            before.progress()
        );
        let along = heading(racer.course().progress() / LAP * std::f32::consts::TAU);
        assert!(racer.car().body().forward().dot(&along) > 0.9);
        resets += 1;
        assert!(resets < 60);
    }
    assert!(resets > 15);
}

#[test]
fn a_reset_neither_skips_a_checkpoint_nor_pays_for_leaving_the_road() {
    let mut race = race_on(ground());
    let progress = reset_at(&mut race, on_circle(45.0));
    assert!((21.0..28.0).contains(&progress), "{progress}");
    hold(&mut race, Pedals::PARKED, 60);
    assert_eq!(race.cars()[0].course().target(), 1);

    let centre = Vec3::x() * 20.0;
    let outside = centre + (circle_point(23.5) - centre) * 1.5;
    let progress = reset_at(&mut race_on(ground()), Placement::new(outside, 0.0));
    assert!((14.0..17.0).contains(&progress), "{progress}");
}

#[test]
fn a_car_is_not_set_down_on_or_just_before_a_crate_or_deep_water() {
    let [x, _, z] = circle_point(21.0).into();
    let wall = Bounds::new(
        Vec3::new(x - 1.0, 0.0, z - 1.0),
        Vec3::new(x + 1.0, 1.0, z + 1.0),
    );
    let progress = reset_at(&mut race_on(ground().block(wall, None)), on_circle(23.0));
    assert!((7.0..10.0).contains(&progress), "{progress}");

    let pool = ground().pool([x - 1.0, z - 1.0], [x + 1.0, z + 1.0], 0.5);
    let progress = reset_at(&mut race_on(pool), on_circle(21.0));
    assert!((7.0..10.0).contains(&progress), "{progress}");
}

#[test]
fn a_car_is_not_set_down_under_a_guards_fire() {
    let guard = instance("Guard", [0.0; 3]).with_children([
        volume("visibilityVolume", 30.0),
        volume("guardVolume", 10.0),
    ]);
    let scenes = Scenes {
        track: Scene::new([guard]),
        ..Scenes::default()
    };
    let mut race = race_in(circle_assets(ground()), &scenes);
    reset_at(&mut race, on_circle(8.0));
    assert!((race.cars()[0].car().origin() - circle_point(-10.0)).norm() < 0.2);
}

#[test]
fn a_car_that_falls_off_a_bridge_returns_to_the_bridge() {
    let corners = [
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 60.0],
        [-30.0, 3.0, 60.0],
        [-30.0, 3.0, 30.0],
        [30.0, 3.0, 30.0],
        [30.0, 0.0, 0.0],
    ];
    let points = (0..)
        .zip(corners)
        .map(|(index, at)| RoutePoint::new("", at.into(), index % 5 == 0));
    let bridge = Bounds::new(Vec3::new(-32.0, 2.8, 28.0), Vec3::new(32.0, 3.0, 32.0));
    let assets = Assets::from_parts(
        ground().block(bridge, None).build(),
        Route::new(points.collect()),
        Placement::default(),
    );
    let mut race = race_in(assets.into(), &Scenes::default());
    for at in [
        [0.0, 0.0, 50.0],
        [-20.0, 0.0, 60.0],
        [-30.0, 0.0, 40.0],
        [-5.0, 3.0, 30.0],
    ] {
        put(&mut race, 0, Placement::new(at.into(), 0.0), 0.0);
    }
    reset_at(&mut race, Placement::new(Vec3::z() * 33.0, 0.0));
    let at = race.cars()[0].car().origin();
    assert!((at - Vec3::new(-1.0, 3.0, 30.0)).norm() < 0.2, "{at}");
}

#[test]
fn a_car_that_passes_under_a_bridge_is_not_lifted_onto_it() {
    let corners = [
        [0.0, 0.0, 0.0],
        [0.0, 0.0, 30.0],
        [-10.0, 3.0, 30.0],
        [-10.0, 3.0, 15.0],
        [30.0, 3.0, 15.0],
        [30.0, 0.0, -40.0],
        [0.0, 0.0, -40.0],
    ];
    let points = (0..)
        .zip(corners)
        .map(|(index, at)| RoutePoint::new("", at.into(), index % 5 == 0));
    let bridge = Bounds::new(Vec3::new(-12.0, 2.8, 13.0), Vec3::new(32.0, 3.0, 17.0));
    let assets = Assets::from_parts(
        ground().block(bridge, None).build(),
        Route::new(points.collect()),
        Placement::default(),
    );
    let mut race = race_in(assets.into(), &Scenes::default());
    put(
        &mut race,
        0,
        Placement::new(Vec3::new(2.6, 0.0, 8.0), 0.0),
        0.0,
    );
    while race.cars()[0].car().origin().z < 16.0 {
        hold(&mut race, Pedals::drive(1.0, 0.0), 1);
    }
    // From above, the car is on the bridge.
    assert!(race.cars()[0].course().progress() > 60.0);

    assert_eq!(returns(&hold(&mut race, RESET, 1)), [0]);
    let at = race.cars()[0].car().origin();
    assert!((at - Vec3::z() * 15.0).norm() < 0.6, "{at}");
}
