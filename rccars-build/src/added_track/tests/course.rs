//! The way round.

use super::*;
use crate::shapes::{sheet, torus};

fn circle(radius: f32, height: f32) -> Vec<Vec3> {
    (0..=36_u8)
        .map(|step| direction(10.0 * f32::from(step), 0.0) * radius + UP * height)
        .collect()
}

fn checkpoints(assets: &Assets) -> Vec<[i32; 2]> {
    let points = assets
        .route()
        .unwrap()
        .points()
        .iter()
        .filter(|point| point.is_checkpoint);
    points
        .map(|point| [point.position.x, point.position.z].map(|metres| metres.round() as i32))
        .collect()
}

#[test]
fn checkpoints_go_by_number_and_then_by_duplicate_and_are_set_on_the_ground() {
    let mut file = lawn();
    file.empty("CP-10", [0.0, 0.0, 10.0]);
    file.empty("cp 2.001", [-10.0, -0.5, 0.0]);
    file.empty("Checkpoint 1", [10.0, 2.0, 0.0]);
    file.empty("cp2", [0.0, 0.0, -10.0]);
    file.empty("cpu", [3.0, 0.0, 3.0]);
    let assets = assets(&file);
    assert_eq!(checkpoints(&assets), [[10, 0], [0, -10], [-10, 0], [0, 10]]);
    assert!(
        assets
            .route()
            .unwrap()
            .points()
            .iter()
            .all(|point| (point.position.y - 0.15).abs() < 0.01)
    );
    assert!((assets.start().position - vec3(9.7, 0.15, 2.0)).norm() < 0.4);
}

#[test]
fn the_line_is_the_first_checkpoint_after_the_start() {
    let mut file = yard();
    file.empty("Start", [-9.0, 0.0, -4.0]);
    let assets = assets(&file);
    assert_eq!(checkpoints(&assets)[0], [-10, 0]);
    assert!((assets.start().position - vec3(-9.0, 0.15, -4.0)).norm() < 0.01);
    assert!(rccars_sim::heading(assets.start().yaw).z > 0.8);
}

#[test]
fn a_start_far_from_any_checkpoint_gets_a_line_of_its_own() {
    let mut file = lawn();
    file.empty("cp_1", [-15.0, 0.0, 0.0]);
    file.empty("cp_2", [15.0, 0.0, 0.0]);
    file.edges("route", &circle(15.0, 0.0));
    file.empty("start", [0.0, 0.0, 15.0]);
    assert_eq!(checkpoints(&assets(&file)), [[3, 15], [15, 0], [-15, 0]]);
}

#[test]
fn every_kind_of_route_gives_its_middle_and_places_the_checkpoints() {
    let shapes = [
        None,
        Some(sheet(&[circle(10.0, 0.0), circle(14.0, 0.0)])),
        Some(sheet(&[circle(12.0, -0.5), circle(12.0, 1.5)])),
        Some(torus(12.0, 0.3, 36, 6)),
    ];
    for (kind, shape) in shapes.iter().enumerate() {
        let mut file = lawn();
        file.empty("route_bare", [0.0; 3]);
        match shape {
            Some(mesh) => file.mesh("Route.001", mesh, "Red"),
            None => file.edges("route", &circle(12.0, 0.5)),
        };
        let assets = assets(&file);
        let route = assets.route().unwrap();
        assert_eq!(route.checkpoint_count(), 4);
        for point in route.points() {
            assert!(
                (point.position.xz().norm() - 12.0).abs() < 0.7,
                "{kind}: {}",
                point.position
            );
        }
        assert_eq!(top(&assets, 12.0, 0.0).point.y, 0.0);
        // The route is drawn from +Z towards +X.
        assert!(
            route.point(0).position.cross(&route.point(1).position).y > 0.0,
            "{kind}"
        );
    }
}

#[test]
fn a_filled_curve_is_followed_along_its_rim() {
    let mut file = lawn();
    file.mesh("route", &crate::shapes::fan(&circle(15.0, 0.0)[1..]), "Red");
    assert!((assets(&file).route().unwrap().length() - 94.0).abs() < 2.0);
}

#[test]
fn checkpoints_turn_a_route_round_and_may_not_jump_about_on_it() {
    let mut file = yard();
    let mut backwards = circle(10.0, 0.0);
    backwards.reverse();
    file.edges("route", &backwards);
    assert_eq!(
        checkpoints(&assets(&file)),
        [[10, 0], [0, -10], [-10, 0], [0, 10]]
    );
    file.empty("cp_5", [7.0, 0.0, -7.0]);
    assert!(error(&file).contains("`route` does not come to `cp_5` at (7, 7, 0) after `cp_4`"));
}

#[test]
fn the_way_goes_round_a_crate_that_stands_on_it() {
    let mut file = yard();
    file.mesh("Crate", &block(2.5, 2.0, 2.5).at(6.7, 0.0, 6.7), "Wood");
    let assets = assets(&file);
    let route = assets.route().unwrap();
    for index in 0..route.points().len() {
        assert!(
            !assets
                .track()
                .crosses(route.point(index).position, route.point(index + 1).position),
            "{index}"
        );
    }
}

#[test]
fn two_checkpoints_make_a_way_there_and_back() {
    let mut file = lawn();
    file.empty("cp", [-10.0, 0.0, 0.0]);
    file.empty("cp.001", [10.0, 0.0, 0.0]);
    assert_eq!(checkpoints(&assets(&file)), [[-10, 0], [10, 0]]);
}

#[test]
fn all_errors_come_at_once_in_blenders_coordinates() {
    let mut file = lawn();
    file.empty("cp_1", [22.8, 0.0, 4.3]);
    file.empty("start", [0.0, 9.0, 0.0]);
    file.empty("route", [0.0; 3]);
    let error = error(&file);
    assert!(error.starts_with("tracks/Yard.gltf: No ground under `cp_1` at (22.8, -4.3, 0). If the road uses modifiers"), "{error}");
    assert!(error.contains("No ground under `start` at (0, 0, 9)."));
    assert!(error.ends_with("or tick Loose Edges in the export."));
}

#[test]
fn a_way_over_nothing_or_on_its_edge_or_of_a_wrong_size_is_an_error() {
    let on_edge = circle(10.0, 0.0).iter().map(|point| point.xzy()).collect();
    let cases = [
        (circle(45.0, 0.0), "No ground under `route` at"),
        (on_edge, "+Y Up"),
        (circle(1.0, 0.0), " m, and must have 25 to 10000"),
    ];
    for (points, expected) in cases {
        let mut file = lawn();
        file.edges("route", &points);
        assert!(error(&file).contains(expected), "{}", error(&file));
    }
    assert!(error(&lawn()).contains("It has no way round."));
}
