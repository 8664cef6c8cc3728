use rccars_physics::Surface;

use super::*;
use crate::fixture::{Files, assert_near, sprites};

const NEAR: Surroundings = Surroundings {
    distance: 1.0,
    brightness: 1.0,
    is_sparse: false,
};

/// The trail of a car that has kept this motion for a second.
fn after_a_second(car: &CarMotion, surroundings: Surroundings) -> EnhancedTrail {
    let settings = Files::effects().load(TrailSettings::load);
    let mut trail = EnhancedTrail::new(true);
    let mut random = Random::new(1);
    for _ in 0..60 {
        trail.tick(&settings, car, surroundings, &mut random);
    }
    trail
}

#[test]
fn only_a_boosting_car_has_a_flame_and_a_rush() {
    let mut car = CarMotion::cruising(0.0, 0.0, Some(Surface::Asphalt), None);
    let idle = after_a_second(&car, NEAR);
    assert_eq!(idle.rush(1.0), 0.0);
    assert_eq!(sprites(|sink| idle.draw(true, sink)), []);

    car.is_boosting = true;
    let boosting = after_a_second(&car, NEAR);
    assert_eq!(boosting.rush(1.0), 1.0);
    // The pipe ends 0.25 m behind the origin, and the jet is about 0.3 m long.
    let behind = boosting
        .boost
        .flames
        .particles()
        .iter()
        .map(|flame| -flame.position.z);
    assert_near(behind.clone().fold(f32::MAX, f32::min), 0.25, 0.001);
    assert_near(behind.fold(0.0, f32::max), 0.55, 0.07);
    assert!(
        sprites(|sink| boosting.draw(true, sink))
            .iter()
            .all(|sprite| sprite.glow > 0.0)
    );
}

#[test]
fn a_plume_needs_loose_ground_and_an_eye_nearby() {
    let clouds = |surface, surroundings| {
        let car = CarMotion::cruising(0.0, 30.0, Some(surface), None);
        after_a_second(&car, surroundings).plume.0.particles().len()
    };
    assert_near(clouds(Surface::Sand, NEAR) as f32, 41.0, 2.0);
    assert_near(
        clouds(
            Surface::Sand,
            Surroundings {
                is_sparse: true,
                ..NEAR
            },
        ) as f32,
        16.0,
        1.0,
    );
    assert_eq!(clouds(Surface::Asphalt, NEAR), 0);
    assert_eq!(
        clouds(
            Surface::Sand,
            Surroundings {
                distance: 26.0,
                ..NEAR
            }
        ),
        0
    );
}

#[test]
fn drops_fly_higher_than_the_car_and_end_in_the_water() {
    let heights = |kmh| {
        let car = CarMotion::cruising(0.0, kmh, Some(Surface::Sand), Some(0.03));
        let trail = after_a_second(&car, NEAR);
        Vec::from_iter(
            trail
                .splash
                .drops
                .particles()
                .iter()
                .map(|drop| drop.position.y),
        )
    };
    assert_eq!(heights(2.0), [0.0; 0]);
    let fast = heights(30.0);
    assert!(fast.len() > 200, "{}", fast.len());
    assert_near(fast.iter().copied().fold(0.0, f32::max), 0.33, 0.04);
    assert!(fast.iter().all(|&height| height > -0.02));
}
