//! Rays and spheres against the track, checked against parry's plain tests of every triangle.

use oorandom::Rand32;
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::Triangle;
use rccars_physics::{Surface, Track, TrackBuilder, Vec3};

use crate::fixture::{assert_near, plane};

fn vector(random: &mut Rand32, reach: f32) -> Vec3 {
    Vec3::from_fn(|_, _| reach * (2.0 * random.rand_float() - 1.0))
}

/// Triangles of very different sizes, strewn through a box.
fn soup(random: &mut Rand32, count: u32) -> (Track, Vec<Triangle>) {
    let track = (0..count).fold(TrackBuilder::new(), |track, index| {
        let centre = vector(random, 4.0);
        let size = if index % 50 == 0 { 6.0 } else { 0.4 };
        track.triangle([(); 3].map(|()| centre + vector(random, size)), None)
    });
    let track = track.build();
    let plain = track
        .triangles()
        .iter()
        .map(|triangle| triangle.corners.map(Into::into))
        .map(|[a, b, c]| Triangle::new(a, b, c))
        .collect();
    (track, plain)
}

#[test]
fn rays_and_spheres_find_what_a_full_search_finds() {
    let mut random = Rand32::new(1);
    let mut hits = 0;
    let mut touches = 0;
    // The last is large enough to be put in order by two threads.
    for count in [0, 1, 4, 5, 17, 64, 65, 700, 17_000] {
        let (track, plain) = soup(&mut random, count);
        for _ in 0..if count > 1000 { 30 } else { 300 } {
            let point = vector(&mut random, 4.0);
            let direction = vector(&mut random, 1.0).normalize();
            let ray = Ray::new(point.into(), direction.into());
            let expected = plain
                .iter()
                .filter_map(|triangle| triangle.cast_local_ray(&ray, 5.0, false))
                .reduce(f32::min);
            let hit = track.cast(point, direction * 3.0, 5.0);
            assert_near(
                hit.map_or(-1.0, |hit| hit.distance),
                expected.unwrap_or(-1.0),
                1e-3,
            );
            assert!(hit.is_none_or(|hit| hit.normal.dot(&direction) < 0.0));

            let distances = plain
                .iter()
                .map(|triangle| triangle.distance_to_local_point(point.into(), false));
            let mut expected: Vec<f32> = distances.filter(|&distance| distance < 0.8).collect();
            expected.sort_by(f32::total_cmp);
            let near: Vec<_> = track.near(point, 0.8).collect();
            assert_eq!(near.len(), expected.len().min(5));
            for (touch, distance) in near.iter().zip(expected) {
                assert_near(touch.distance, distance, 1e-4);
                assert!((touch.point + touch.normal * distance - point).norm() < 1e-3);
            }
            assert_eq!(track.nearest(point, 0.8), near.first().copied());
            assert_eq!(track.overlaps(point, 0.8), !near.is_empty());
            hits += usize::from(hit.is_some());
            touches += near.len();
        }
    }
    assert!(hits > 200);
    assert!(touches > 1000);
}

#[test]
fn no_ray_slips_through_a_shared_edge() {
    let mut random = Rand32::new(2);
    let track = plane().build();
    for _ in 0..2000 {
        let along = 300.0 * random.rand_float();
        let target = Vec3::new(along, 0.0, along);
        let offset = vector(&mut random, 1.0) + Vec3::y() * 2.0;
        assert!(track.crosses(target + offset, target - offset));
    }
}

#[test]
fn a_decal_shows_the_surface_under_it() {
    let decal = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]].map(|[x, z]| Vec3::new(x, 0.01, z));
    let track = plane().triangle(decal, None).build();
    let hit = track.ground_under(Vec3::new(0.2, -0.5, 0.2)).unwrap();
    assert_eq!(
        (hit.surface, track.surface_under(hit.point)),
        (None, Some(Surface::Asphalt))
    );
}

#[test]
fn nonsense_finds_nothing_and_breaks_nothing() {
    let point = Vec3::new(1.0, 2.0, 3.0);
    let track = plane()
        .triangle([point; 3], None)
        .triangle([Vec3::repeat(f32::NAN); 3], None)
        .build();
    assert_eq!(track.triangles().len(), 3);
    assert_near(
        track
            .nearest(point + Vec3::y(), f32::INFINITY)
            .unwrap()
            .distance,
        1.0,
        1e-6,
    );
    assert_near(
        track
            .cast(point, -Vec3::y(), f32::INFINITY)
            .unwrap()
            .distance,
        2.0,
        1e-6,
    );
    for nonsense in [f32::NAN, f32::INFINITY, f32::MIN] {
        let bad = Vec3::repeat(nonsense);
        assert!(track.cast(bad, -Vec3::y(), 9.0).is_none());
        assert!(track.cast(point, bad, 9.0).is_none());
        assert!(track.near(bad, f32::INFINITY).len() == 0);
        assert!(track.surface_under(bad).is_none());
        assert!(track.water_at(bad, 1.0).is_none());
        assert!(track.is_outside(bad));
    }
    assert!(track.cast(point, Vec3::zeros(), 9.0).is_none());
    assert!(!track.overlaps(point, f32::NAN));
}
