use std::sync::Arc;

use nalgebra::{Isometry3, UnitQuaternion};
use oorandom::Rand32;
use rccars_formats::script::Script;
use rccars_formats::slider::Sliders;
use rccars_formats::{Install, MemorySource, Warnings};

use super::*;
use crate::{Bounds, TrackBuilder};

const TICK: f32 = 1.0 / 60.0;

fn install() -> Install {
    let groups: [(&str, &[(&str, i32)]); 5] = [
        (
            "CYLINDER",
            &[("radius", 38), ("shift1", 80), ("shift2", 26)],
        ),
        (
            "BOTTLE",
            &[
                ("radius", 38),
                ("shift0", 41),
                ("shift1", 85),
                ("shift2", 63),
            ],
        ),
        (
            "SHELL",
            &[
                ("radius", 48),
                ("shift0", 41),
                ("shift1", 70),
                ("shift2", 16),
            ],
        ),
        (
            "kettle",
            &[
                ("radius", 83),
                ("shiftX1", 60),
                ("shiftY1", 79),
                ("shiftY2", 64),
                ("shiftZ1", 48),
            ],
        ),
        (
            "BALLON",
            &[
                ("radius", 34),
                ("shift0", 60),
                ("shift1", 93),
                ("shift2", 76),
            ],
        ),
    ];
    let mut files = MemorySource::new();
    for (group, keys) in groups {
        let text = keys.iter().copied().collect::<Sliders>().to_text().unwrap();
        files
            .insert(&format!("Settings/{group}.ini"), text)
            .unwrap();
    }
    Install::from_source(files)
}

/// The script's `type`, with a box like that of the game's model.
fn params(shape: i32) -> Arc<PropParams> {
    let (size, centre) = match shape {
        2 => ([0.09, 0.2, 0.09], Some(0.0)),
        3 => ([0.28, 0.37, 0.28], None),
        4 => ([0.09, 0.35, 0.09], Some(0.15)),
        5 | 7 => ([0.28, 0.28, 0.25], Some(0.1)),
        6 => ([0.11, 0.43, 0.11], Some(0.0)),
        8 => ([0.08, 0.21, 0.08], Some(0.1)),
        _ => ([0.24; 3], None),
    };
    let mut script = Script::default();
    script.section_mut("Geom").set("type", shape);
    if let Some(centre) = centre {
        script.section_mut("Geom").set("shiftCenterMassOY", centre);
    }
    Arc::new(PropParams::load(
        &install(),
        "prop",
        &script,
        size.into(),
        &mut Warnings::new(),
    ))
}

fn floor() -> Track {
    TrackBuilder::new().plane(200.0, None).build()
}

fn placed(shape: i32, track: &Track) -> Prop {
    let mut prop = Prop::new(params(shape), &Isometry3::translation(0.0, 1.0, 0.0), track);
    prop.set_down(track);
    prop
}

fn run(prop: &mut Prop, track: &Track, seconds: u32) {
    for _ in 0..60 * seconds {
        prop.step(track, Vec3::zeros(), TICK);
    }
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn sliders_give_the_spheres_their_size_and_place() {
    let can = params(2);
    let bottle = params(4);
    assert_near(can.spheres[0].radius, 0.04364, 1e-5);
    assert_near(can.spheres[2].centre.y, -0.04949, 1e-5);
    assert_near(bottle.spheres[1].centre.y, 0.30909, 1e-5);
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7, 8].map(|shape| params(shape).spheres.len()),
        [1, 3, 6, 3, 6, 3, 4, 3]
    );
}

#[test]
fn a_script_with_only_a_type_gets_that_shapes_defaults() {
    let cone = params(3);
    assert_eq!(
        (cone.mass, cone.bounce, cone.friction, cone.centre_of_mass.y),
        (1.0, 0.3, 1.0, 0.03)
    );
    let unknown = params(9);
    assert_eq!((unknown.shape, unknown.mass), (Shape::Sphere, 0.5));
    assert_near(unknown.spheres[0].radius, 0.108, 1e-5);
    assert_near(unknown.inertia.x, 0.00288, 1e-6);
}

#[test]
fn a_mass_that_makes_no_sense_is_a_warning_and_the_default() {
    let mut script = Script::default();
    let mut warnings = Warnings::new();
    script.section_mut("Params").set("mass", -1.0);
    let ball = PropParams::load(
        &install(),
        "Ball",
        &script,
        Vec3::repeat(f32::NAN),
        &mut warnings,
    );
    assert!(ball.mass == 0.5);
    assert!(ball.inertia.x > 0.0);
    assert!(
        warnings
            .iter()
            .any(|warning| warning.contains("`Ball`: `mass` is -1"))
    );
}

#[test]
fn a_ball_is_set_down_a_millimetre_clear_of_the_ground() {
    assert_near(placed(1, &floor()).origin().y, 0.109, 1e-4);
    let rise = 5.0 * libm::tanf(30f32.to_radians());
    let slope = [
        [-5.0, -rise, -5.0],
        [-5.0, -rise, 5.0],
        [5.0, rise, 5.0],
        [5.0, rise, -5.0],
    ]
    .map(Vec3::from);
    assert_near(
        placed(1, &TrackBuilder::new().quad(slope, None).build())
            .origin()
            .y,
        0.1259,
        1e-4,
    );
}

#[test]
fn without_ground_a_prop_stays_where_it_is_and_awake() {
    let prop = placed(1, &TrackBuilder::new().build());
    assert_eq!((prop.origin().y, prop.is_asleep()), (1.0, false));
}

#[test]
fn an_upright_cone_sleeps_until_it_is_knocked() {
    let track = floor();
    let mut cone = placed(3, &track);
    let start = cone.pose();
    assert_near(start.translation.y, 0.0983, 2e-4);
    run(&mut cone, &track, 10);
    assert!(cone.is_asleep());
    assert!(cone.pose() == start);
    cone.body_mut().set_velocity(Vec3::new(2.0, 1.0, 0.0));
    run(&mut cone, &track, 1);
    assert!(cone.origin().x > 0.3);
}

#[test]
fn a_bounce_returns_its_share_of_the_energy() {
    let track = floor();
    let mut ball = placed(1, &track);
    ball.body_mut().set_velocity(-UP * 2.0);
    ball.step(&track, Vec3::zeros(), 0.001);
    assert_near(ball.body().velocity().y, 1.673, 0.02);
}

#[test]
fn every_shape_thrown_about_a_room_stays_in_it_and_comes_to_rest() {
    let room = Bounds::new(Vec3::new(-2.0, 0.0, -2.0), Vec3::new(2.0, 3.0, 2.0));
    let track = TrackBuilder::new().block(room, None).build();
    let mut random = Rand32::new(4);
    let mut vector = || Vec3::from_fn(|_, _| 2.0 * random.rand_float() - 1.0);
    for shape in (1..=8).cycle().take(48) {
        let pose = Isometry3::from_parts(UP.into(), UnitQuaternion::new(vector() * 3.0));
        let mut prop = Prop::new(params(shape), &pose, &track);
        prop.body_mut().set_velocity(vector() * 14.0);
        for _ in 0..40 {
            run(&mut prop, &track, 1);
            assert!(
                prop.spheres()
                    .iter()
                    .all(|sphere| room.grown(0.002 - sphere.radius).contains(sphere.centre)),
                "{prop:?}"
            );
        }
        assert!(prop.is_asleep(), "{prop:?}");
    }
}

#[test]
fn a_prop_placed_inside_the_ground_comes_out_of_it() {
    let track = floor();
    let mut ball = Prop::new(params(1), &Isometry3::translation(0.0, 0.05, 0.0), &track);
    run(&mut ball, &track, 4);
    assert_near(ball.origin().y, 0.108, 0.002);
    assert!(ball.is_asleep());
}
#[test]
fn a_bottle_that_tumbles_through_the_air_gains_no_spin() {
    let track = TrackBuilder::new().build();
    let mut bottle = placed(4, &track);
    bottle
        .body_mut()
        .set_angular_momentum(Vec3::new(0.3, 0.01, 0.0));
    let energy = |prop: &Prop| {
        prop.body()
            .angular_momentum()
            .dot(&prop.body().angular_velocity())
    };
    let before = energy(&bottle);
    run(&mut bottle, &track, 3);
    assert!(energy(&bottle) <= before * 1.001);
}
