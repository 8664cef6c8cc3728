//! The sea's height, opacity and colour.

use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use rccars_fx::draw::{Camera, Fog, Pass, Sea, SeaCorner, SeaMesh, Vertex, View};

use crate::studio::{Studio, assert_near, plain, quad, solid};

/// An odd size has a pixel exactly on the axis.
const SIZE: [u32; 2] = [33, 33];
const WATER: [u8; 3] = [0, 0, 255];
const BED: [u8; 3] = [255, 0, 0];
const LEVEL: f32 = -0.37;

/// The first beach of the original.
pub(crate) fn beach(time: f32) -> Sea {
    let (sin, cos) = 60_f32.to_radians().sin_cos();
    let mut sea = Sea::default();
    sea.swell_amplitude = 0.16;
    sea.swell_vector = [0.6 * cos, 0.6 * sin];
    sea.swell_phase = 0.6 * 2.06 * time;
    sea.ring_amplitude = 0.25;
    sea.ring_centre = [-47.0, 3.0];
    sea.ring_length = 1.61;
    sea.ring_phase = 1.8 * time;
    sea.calm_radius = 2.55;
    sea.clear_range = [0.0, 8.0];
    sea.greys = [1.0; 2];
    sea
}

const SQUARE: [[f32; 2]; 4] = [
    [-90.0, -110.0],
    [-90.0, 120.0],
    [130.0, 120.0],
    [130.0, -110.0],
];

/// Two large triangles; `shore` gives the distance to the shore at an x.
pub(crate) fn tiles(shore: impl Fn(f32) -> f32) -> Arc<SeaMesh> {
    let [a, b, c, d] =
        SQUARE.map(|[x, z]| SeaCorner::new([x, LEVEL, z], shore(x), [x / 4.0, z / 4.0]));
    let mut mesh = SeaMesh::default();
    mesh.add_tile(&mut [[a, b, c], [a, c, d]]);
    Arc::new(mesh)
}

/// Looks straight down at a place, with a bed at this height.
fn over_bed(view: &mut View, [x, z]: [f32; 2], bed: f32) {
    view.camera = Camera::new(Point3::new(x, 1.0, z), -Vector3::y());
    quad(
        view,
        Pass::Track,
        SQUARE.map(|[x, z]| Vertex::new([x, bed, z], [0.0; 2])),
        plain(BED),
    );
}

#[test]
fn the_surface_stands_at_the_height_of_its_two_waves() {
    let mut studio = Studio::new(SIZE);
    let known = [
        ([0.0, 0.0], 0.0, 9.0, -0.5373),
        ([0.0, 0.0], 1.0, 9.0, -0.3057),
        ([-8.0, -41.0], 2.5, 9.0, -0.4922),
        ([0.0, 0.0], 0.0, 1.275, -0.4536),
        ([0.0, 0.0], 1.0, 0.0, LEVEL),
    ];
    for (place, time, shore, height) in known {
        let seen = [height - 0.002, height + 0.002].map(|bed| {
            studio.colour(|view| {
                over_bed(view, place, bed);
                view.draw_sea(beach(time), &tiles(|_| shore), &solid(WATER), None);
            })
        });
        assert_eq!(
            seen,
            [WATER, BED],
            "at {place:?} after {time} s, {shore} m from the shore"
        );
    }
}

#[test]
fn the_shore_is_see_through_only_near_the_car() {
    let mut studio = Studio::new(SIZE);
    for (shore, aside, above, alpha) in [
        (0.0, 0.0, 0.0, 35),
        (0.0, 2.0, 0.2, 128),
        (0.0, 8.0, 0.0, 255),
        (0.0, 0.0, 0.6, 255),
        (1.0, 0.0, 0.0, 145),
    ] {
        let mut sea = Sea::default();
        sea.rim_radius = 2.0;
        sea.clear_centre = [aside, LEVEL + above, 0.0];
        sea.clear_range = [0.0, 8.0];
        sea.greys = [1.0; 2];
        let seen = studio.colour(|view| {
            over_bed(view, [0.0; 2], -5.0);
            view.draw_sea(sea, &tiles(|_| shore), &solid(WATER), None);
        });
        assert_near(seen, [255 - alpha, 0, alpha]);
    }
}

#[test]
fn troughs_are_darker_and_the_reflection_is_not_fogged() {
    let mut sea = beach(0.0);
    sea.greys = [0.2, 1.0];
    sea.reflection = 40.0 / 255.0;
    let seen = Studio::new(SIZE).colour(|view| {
        over_bed(view, [0.0; 2], -5.0);
        // Half is kept at the surface, 1.5373 m below the eye.
        view.fog = Fog::new([1.0, 0.0, 0.0], std::f32::consts::LN_2 / 1.5373);
        view.draw_sea(
            sea,
            &tiles(|_| 9.0),
            &solid(WATER),
            Some(&solid([0, 255, 0])),
        );
    });
    // The wave is at -0.1673 of -0.33..0.41, so the grey is 0.376.
    assert_near(seen, [127, 40, 48]);
}

#[test]
fn no_cracks_open_between_patches_of_unlike_fineness() {
    let mut studio = Studio::new([320, 180]);
    for spacing in [1.0, 6.0] {
        studio.set(|options| options.sea_spacing = spacing);
        let picture = studio.shoot(|view| {
            view.camera = Camera::new(Point3::new(1.0, 9.0, -3.0), Vector3::new(0.2, -1.0, 1.0));
            view.draw_sea(beach(1.0), &tiles(|_| 9.0), &solid(WATER), None);
        });
        assert_eq!(
            picture
                .pixels()
                .iter()
                .filter(|&&pixel| pixel != WATER)
                .count(),
            0
        );
    }
}
