//! Road cars, with their lamps and the spots that they lay on the road.

use nalgebra::{Matrix3, Matrix4};
use rccars_formats::scene::{Node, Scene, Volume};
use rccars_fx::draw::{Blend, Vertex};
use rccars_sim::world::Vehicle;

use super::*;

/// The first track with this model of road car, made slow or quick, and all tunnel or none.
fn road_with(model: &str, is_slow: bool, is_tunnel: bool) -> Show {
    let race = Show::with(|figure| figure.object().model_name() == model).race;
    let install = rccars_demo::test_install();
    let track = race.assets().id().name();
    let group = format!("rdc_{track}");
    let path = format!("RCCarsDB/{track}.sb");
    let mut sliders = Sliders::load(&install, &group).unwrap().unwrap();
    sliders.set("Slow", i32::from(is_slow));
    let mut scene = install.parse(&path, Scene::parse).unwrap();
    scene.root.walk_mut(&mut |node| {
        if node.get::<Volume>().is_some() && node.name.to_lowercase().starts_with("roadcar_") {
            node.name = "open_air".into();
        }
    });
    if is_tunnel {
        let all = Volume::prism(
            -1e3,
            1e3,
            &[[-1e3, -1e3], [-1e3, 1e3], [1e3, 1e3], [1e3, -1e3]],
        );
        scene.root.children.push(Node::volume("roadcar_all", all));
    }
    let files = MemorySource::new()
        .with(&format!("Settings/{group}.ini"), sliders.to_text().unwrap())
        .and_then(|files| files.with(&path, scene.to_bytes()));
    Show::of(&install.with_source(files.unwrap()), race.setup())
}

/// Waits for a vehicle of this model to be over the track, and looks at it.
fn watch<'a>(show: &'a mut Show, model: &str) -> (Vehicle, &'a View) {
    let found = (0..180 * TICKS_PER_SECOND).find_map(|_| {
        show.step(&TickInput::new(Pedals::PARKED));
        let track = show.race.assets().track();
        let is_it = |vehicle: &&Vehicle| {
            let at = vehicle.figure().position();
            let has_road = |offset| {
                track
                    .cast(at + offset + Vec3::y() * 0.3, -Vec3::y(), 0.6)
                    .is_some()
            };
            vehicle.figure().object().model_name() == model
                && [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()]
                    .into_iter()
                    .all(|way| has_road(way * 2.0))
        };
        show.race
            .world()
            .traffic()
            .on_the_road()
            .find(is_it)
            .cloned()
    });
    let vehicle = found.expect("such a vehicle should come");
    let view = show.look_at(vehicle.figure().position(), 8.0);
    (vehicle, view)
}

#[test]
fn only_slow_traffic_darkens_the_road_under_each_wheel() {
    assert!(!shows(
        watch(&mut road_with("Truck", false, false), "Truck").1,
        "wheel_shd"
    ));

    let mut show = road_with("Truck", true, false);
    let (vehicle, view) = watch(&mut show, "Truck");
    let draw = view
        .draws()
        .iter()
        .find(|draw| texture_of(draw) == "wheel_shd")
        .unwrap();
    let Geometry::Batch {
        indices, material, ..
    } = &draw.geometry
    else {
        panic!("spots are made for each frame");
    };
    assert_eq!((draw.pass, material.blend), (Pass::Spots, Blend::Darken));
    let corners = &view.indices()[indices.start as usize..indices.end as usize];
    let middles: Vec<_> = (corners.as_chunks().0.iter())
        .filter_map(|triangle| {
            middle_of_picture(triangle.map(|index| view.vertices()[index as usize]))
        })
        .collect();

    let wheels: Vec<_> = vehicle.shadows(1.0).collect();
    assert_eq!(wheels.len(), 4);
    for wheel in wheels {
        let is_under_it =
            |(point, normal): &(Vec3, Vec3)| (point - wheel.centre).cross(normal).norm() < 0.005;
        assert!(middles.iter().any(is_under_it), "{middles:?} for {wheel:?}");
    }
}

/// Where a triangle shows the middle of its picture, if it does, and its normal.
fn middle_of_picture(corners: [Vertex; 3]) -> Option<(Vec3, Vec3)> {
    let uvs = Matrix3::from(corners.map(|Vertex { uv: [u, v], .. }| [u, v, 1.0]));
    let shares = uvs.try_inverse()? * Vec3::new(0.5, 0.5, 1.0);
    let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
    (shares.min() > -1e-3).then(|| {
        (
            a + (b - a) * shares.y + (c - a) * shares.z,
            (b - a).cross(&(c - a)).normalize(),
        )
    })
}

#[test]
fn headlights_show_the_lit_half_of_their_picture_only_in_a_tunnel() {
    for (model, is_tunnel, expected) in [
        ("Truck", false, Some([0.0, 0.5])),
        ("Truck", true, None),
        ("Hammer", false, None),
        ("Hammer", true, Some([-0.5, 0.0])),
    ] {
        let mut show = road_with(model, false, is_tunnel);
        let (vehicle, view) = watch(&mut show, model);
        let place = Matrix4::from(vehicle.figure().matrix(1.0).0);
        let parts = view.draws().iter().filter(|draw| draw.transform == place);
        let mut shifts: Vec<_> = parts.map(|draw| draw.uv_offset).collect();
        shifts.dedup();
        // The body comes first, and is never shifted.
        let expected: Vec<_> = [[0.0; 2]].into_iter().chain(expected).collect();
        assert_eq!(shifts, expected, "{model}, in a tunnel: {is_tunnel}");
    }
}

#[test]
fn a_road_car_lights_the_road_and_is_not_drawn_from_afar() {
    let mut show = Show::with(|figure| figure.object().model_name() == "Truck");
    let lit = (0..60 * TICKS_PER_SECOND).find_map(|_| {
        show.step(&TickInput::new(Pedals::PARKED));
        let position = show
            .race
            .world()
            .traffic()
            .on_the_road()
            .find(|vehicle| vehicle.glows(1.0).count() > 0)?
            .figure()
            .position();
        shows(show.look_at(position, 8.0), "shex_wht").then_some(position)
    });
    let position = lit.expect("headlights should fall on the road");
    let is_there = |view: &View| {
        view.draws().iter().any(|draw| {
            draw.pass == Pass::Objects
                && (draw.transform.column(3).xyz() - position).norm() < 10.0
                && draw.bones.is_some()
        })
    };
    assert!(is_there(show.look_at(position, 42.0)));
    assert!(!is_there(show.look_at(position, 50.0)));
}
