//! The route as a scene's markers describe it.

use rccars_formats::scene::{Node, NodeKind, Scene};
use rccars_formats::{Error, Result};
use rccars_physics::Vec3;

use super::{Route, RoutePoint};
use crate::math::{WORLD_LIMIT, is_sane};

/// The game looks for no checkpoint after this one.
const MAX_CHECKPOINTS: u32 = 8;
/// Ten times what a retail track has. A tick's cost grows with the count.
const MAX_POINTS: usize = 1000;

impl Route {
    /// The route through the markers `cp_1`, `cp_1_1`, ... `cp_2` and so on.
    ///
    /// # Errors
    /// If there are under two checkpoints, over 1,000 points, or a marker is out of this world.
    pub(crate) fn from_scene(scene: &Scene) -> Result<Self> {
        let mut markers: Vec<_> = scene
            .markers()
            .filter_map(|node| Some((numbers(&node.name)?, node)))
            .collect();
        markers.sort_by_key(|&(numbers, _)| numbers);
        markers.dedup_by_key(|&mut (numbers, _)| numbers);
        let exists = |main: &u32| markers.iter().any(|&(numbers, _)| numbers == (*main, None));
        let count = (1..=MAX_CHECKPOINTS).take_while(exists).count() as u32;
        markers.retain(|((main, _), _)| (1..=count).contains(main));
        if markers.len() > MAX_POINTS {
            return Err(Error::invalid(format_args!(
                "the route has more than {MAX_POINTS} points"
            )));
        }

        // Names are not unique: a group of meshes may have this one too.
        let is_folder = |node: &&Node| matches!(node.kind, NodeKind::Folder);
        let mut folders = scene.root.walk().filter(is_folder);
        let folder = folders.find(|folder| folder.is_named("Checkpoints"));
        let points = markers
            .iter()
            .map(|&((_, sub), node)| point(node, folder, sub.is_none()));
        Self::new(points.collect::<Result<_>>()?)
            .ok_or_else(|| Error::invalid("the markers cp_1 and cp_2 are not both there"))
    }
}

/// N and M of a name `cp_N` or `cp_N_M`.
fn numbers(name: &str) -> Option<(u32, Option<u32>)> {
    let (prefix, rest) = name.split_once('_')?;
    if !prefix.eq_ignore_ascii_case("cp") {
        return None;
    }
    match rest.split_once('_') {
        Some((main, sub)) => Some((main.parse().ok()?, Some(sub.parse().ok()?))),
        None => Some((rest.parse().ok()?, None)),
    }
}

fn point(marker: &Node, folder: Option<&Node>, is_checkpoint: bool) -> Result<RoutePoint> {
    // A marker's transform is in world space even when it is nested in another.
    let position = Vec3::from(marker.transform.position);
    if !is_sane(&position) {
        return Err(Error::invalid(format_args!(
            "marker {} has no usable position",
            marker.name
        )));
    }
    let stated = |node: &Node, key| {
        node.number(key)
            .filter(|size| (0.0..WORLD_LIMIT).contains(size))
    };
    let size = |key, default| {
        stated(marker, key)
            .or_else(|| stated(folder?, key))
            .unwrap_or(default)
    };
    let plain = RoutePoint::new(marker.name.as_str(), position, is_checkpoint);
    Ok(RoutePoint {
        width: size("width", plain.width),
        height: size("height", plain.height),
        expand: size("expand", plain.expand),
        guide_width: stated(marker, "width").unwrap_or(plain.guide_width),
        ..plain
    })
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::Transform;

    use super::*;

    fn marker(name: &str, x: f32) -> Node {
        Node::marker(name, Transform::at([x, 0.0, 0.0]))
    }

    fn names(markers: &[&str]) -> Vec<String> {
        let scene = Scene::new(markers.iter().map(|name| marker(name, 0.0)));
        let route = Route::from_scene(&scene).unwrap();
        route
            .points()
            .iter()
            .map(|point| point.name.clone())
            .collect()
    }

    #[test]
    fn points_go_by_number_whatever_their_order_and_gaps() {
        assert_eq!(
            names(&["cp_2", "cp_1_10", "CP_1_3", "cp_1", "cp_1_1", "cp_x"]),
            ["cp_1", "cp_1_1", "CP_1_3", "cp_1_10", "cp_2"]
        );
    }

    #[test]
    fn checkpoints_end_at_the_first_missing_number() {
        assert_eq!(
            names(&["cp_0", "cp_1", "cp_2", "cp_3_1", "cp_4"]),
            ["cp_1", "cp_2"]
        );
    }

    #[test]
    fn a_nested_marker_keeps_its_own_position_and_takes_sizes_from_the_folder() {
        let first = marker("cp_1", 5.0)
            .with_property("width", 8)
            .with_child(marker("cp_1_1", 7.0));
        let folder = Node::folder("Checkpoints").with_property("width", 3);
        let scene = Scene::new([folder.with_children([first, marker("cp_2", 9.0)])]);
        let route = Route::from_scene(&scene).unwrap();
        let facts = |index| {
            let point = route.point(index);
            [
                point.position.x,
                point.width,
                point.guide_width,
                point.height,
            ]
        };
        assert_eq!(
            [facts(0), facts(1)],
            [[5.0, 8.0, 8.0, 1.0], [7.0, 3.0, 6.0, 1.0]]
        );
    }

    #[test]
    fn a_mesh_named_like_the_folder_does_not_hide_its_sizes() {
        let folder = Node::folder("Checkpoints")
            .with_property("width", 3)
            .with_children([marker("cp_1", 0.0), marker("cp_2", 9.0)]);
        let scene = Scene::new([Node::group("checkpoints"), folder]);
        assert_eq!(Route::from_scene(&scene).unwrap().point(0).width, 3.0);
    }

    #[test]
    fn a_marker_at_nan_is_named() {
        let scene = Scene::new([marker("cp_1", 0.0), marker("cp_2", f32::NAN)]);
        assert!(
            Route::from_scene(&scene)
                .unwrap_err()
                .message()
                .contains("cp_2")
        );
    }
}
