//! The route as a scene's markers describe it.

use rccars_formats::scene::{Node, NodeKind, Scene};
use rccars_formats::{Error, Result, Warnings};
use rccars_physics::Vec3;

use super::{Route, RoutePoint};
use crate::math::{WORLD_LIMIT, is_sane};

const MAX_CHECKPOINTS: u32 = Route::MAX_CHECKPOINTS as u32;
/// This allows over 32 points after each of the most checkpoints. It is limited because a tick's
/// cost grows with the count.
const MAX_POINTS: usize = 10_000;
/// The properties that size the corridor.
const SIZES: [&str; 3] = ["width", "height", "expand"];

impl Route {
    /// The most checkpoints on a track. The original game allows 8, and track editors for it allow
    /// this many.
    pub const MAX_CHECKPOINTS: usize = 256;

    /// The route through the markers `cp_1`, `cp_1_1`, ... `cp_2` and so on of the scene at `path`.
    /// Each `cp_` marker that is no part of it is a warning.
    ///
    /// # Errors
    /// If there are under two checkpoints, over 10,000 points, or a marker is out of this world.
    pub fn from_scene(scene: &Scene, path: &str, warnings: &mut Warnings) -> Result<Self> {
        let markers = route_markers(scene, path, warnings);
        if markers.len() > MAX_POINTS {
            return Err(Error::invalid(format_args!(
                "the route has more than {MAX_POINTS} points"
            )));
        }

        // Names are not unique: a group of meshes may have this one too.
        let is_folder = |node: &&Node| matches!(node.kind, NodeKind::Folder);
        let mut folders = scene.root.walk().filter(is_folder);
        let folder = folders.find(|folder| folder.is_named("Checkpoints"));
        for node in markers.iter().map(|&(_, node)| node).chain(folder) {
            warn_of_odd_sizes(node, path, warnings);
        }
        let points = markers
            .iter()
            .map(|&((_, sub), node)| point(node, folder, sub.is_none()));
        Self::new(points.collect::<Result<_>>()?)
            .ok_or_else(|| Error::invalid("the markers cp_1 and cp_2 are not both there"))
    }
}

/// The N and M of a marker named `cp_N_M`. A checkpoint, `cp_N`, has no M.
type Numbers = (u32, Option<u32>);

/// The scene's `cp_` markers in driving order. Those that cannot be on the route are left out with a
/// warning.
fn route_markers<'a>(
    scene: &'a Scene,
    path: &str,
    warnings: &mut Warnings,
) -> Vec<(Numbers, &'a Node)> {
    let mut leave_out = |marker: &Node, cause: &str| {
        let name = &marker.name;
        warnings.warn(format_args!(
            "{path}: marker `{name}` is not on the route: {cause}"
        ));
    };
    let mut markers = Vec::new();
    for marker in scene.markers() {
        let Some((prefix, rest)) = marker.name.split_once('_') else {
            continue;
        };
        if prefix.eq_ignore_ascii_case("cp") {
            match numbers(rest) {
                Some(numbers) => markers.push((numbers, marker)),
                None => leave_out(marker, "expected `cp_N` or `cp_N_M`, with N from 1"),
            }
        }
    }
    markers.sort_by_key(|&(numbers, _)| numbers);
    markers.dedup_by(|later, first| {
        if later.0 == first.0 {
            leave_out(later.1, "an earlier one has the same numbers");
        }
        later.0 == first.0
    });
    let exists = |main: &u32| markers.iter().any(|&(numbers, _)| numbers == (*main, None));
    let count = (1..=MAX_CHECKPOINTS).take_while(exists).count() as u32;
    let kept = markers.partition_point(|&((main, _), _)| main <= count);
    if let Some((_, marker)) = markers.get(kept) {
        let cause = match count {
            MAX_CHECKPOINTS => format!("a track has at most {MAX_CHECKPOINTS} checkpoints"),
            _ => format!("`cp_{}` is missing", count + 1),
        };
        leave_out(marker, &format!("{cause}, so the route ends before it"));
    }
    markers.truncate(kept);
    markers
}

/// N and M of the `N` or `N_M` that follows `cp_` in a name.
fn numbers(text: &str) -> Option<Numbers> {
    let numbers = match text.trim_end().split_once('_') {
        Some((main, sub)) => (main.parse().ok()?, Some(sub.parse().ok()?)),
        None => (text.trim_end().parse().ok()?, None),
    };
    (numbers.0 > 0).then_some(numbers)
}

/// The size that a node states under `key`, in metres, if it is usable.
fn stated(node: &Node, key: &str) -> Option<f32> {
    node.number(key)
        .filter(|size| (0.0..WORLD_LIMIT).contains(size))
}

fn warn_of_odd_sizes(node: &Node, path: &str, warnings: &mut Warnings) {
    for property in SIZES.iter().filter_map(|key| node.property(key)) {
        let outcome = match stated(node, &property.key) {
            Some(size) if property.value.trim().parse() == Ok(size) => continue,
            Some(size) => format!("it is read as {size}"),
            None => "using the default".to_owned(),
        };
        warnings.warn(format_args!(
            "{path}: `{}` of `{}` is `{:.20}`, not a size in metres; {outcome}",
            property.key, node.name, property.value
        ));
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

    fn load(scene: &Scene) -> Result<Route> {
        Route::from_scene(scene, "a.sb", &mut Warnings::new())
    }

    /// The names of the route's points, and the warnings.
    fn read(markers: impl IntoIterator<Item = Node>) -> (Vec<String>, Vec<String>) {
        let mut warnings = Warnings::new();
        let route = Route::from_scene(&Scene::new(markers), "a.sb", &mut warnings).unwrap();
        let names = route.points().iter().map(|point| point.name.clone());
        (
            names.collect(),
            warnings.iter().map(str::to_owned).collect(),
        )
    }

    #[test]
    fn points_go_by_number_whatever_their_order_and_gaps() {
        let names = ["cp_2", "cp_1_10", "CP_1_3", "cp_1", "cp_1_1", "SUN_AF"];
        let (names, warnings) = read(names.map(|name| marker(name, 0.0)));
        assert_eq!(names, ["cp_1", "cp_1_1", "CP_1_3", "cp_1_10", "cp_2"]);
        assert_eq!(warnings, [""; 0]);
    }

    #[test]
    fn every_marker_that_is_left_off_the_route_is_named() {
        for (stray, cause) in [
            ("cp_0", "N from 1"),
            ("cp_1_x", "`cp_N_M`"),
            ("cp_02", "the same numbers"),
            ("cp_4", "`cp_3` is missing"),
            ("cp_3_1", "`cp_3` is missing"),
        ] {
            let (names, warnings) = read(["cp_1", "cp_2", stray].map(|name| marker(name, 0.0)));
            assert_eq!(names, ["cp_1", "cp_2"]);
            assert_eq!(warnings.len(), 1, "{warnings:?}");
            assert!(warnings[0].starts_with(&format!("a.sb: marker `{stray}`")));
            assert!(warnings[0].contains(cause), "{warnings:?}");
        }
    }

    #[test]
    fn a_track_has_up_to_256_checkpoints() {
        for (count, kept, warned) in [(9, 9, 0), (12, 12, 0), (256, 256, 0), (258, 256, 1)] {
            let (names, warnings) = read((1..=count).map(|n| marker(&format!("cp_{n}"), 0.0)));
            assert_eq!((names.len(), warnings.len()), (kept, warned));
        }
    }

    #[test]
    fn a_size_that_is_no_plain_number_is_named() {
        let first = marker("cp_1", 0.0).with_property("width", "2,5");
        let (_, warnings) = read([first, marker("cp_2", 9.0).with_property("height", -1)]);
        assert_eq!(
            warnings,
            [
                "a.sb: `width` of `cp_1` is `2,5`, not a size in metres; it is read as 2",
                "a.sb: `height` of `cp_2` is `-1`, not a size in metres; using the default"
            ]
        );
    }

    #[test]
    fn a_nested_marker_keeps_its_own_position_and_takes_sizes_from_the_folder() {
        let first = marker("cp_1", 5.0)
            .with_property("width", 8)
            .with_child(marker("cp_1_1", 7.0));
        let folder = Node::folder("Checkpoints").with_property("width", 3);
        let scene = Scene::new([folder.with_children([first, marker("cp_2", 9.0)])]);
        let route = load(&scene).unwrap();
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
        assert_eq!(load(&scene).unwrap().point(0).width, 3.0);
    }

    #[test]
    fn a_marker_at_nan_is_named() {
        let scene = Scene::new([marker("cp_1", 0.0), marker("cp_2", f32::NAN)]);
        assert!(load(&scene).unwrap_err().message().contains("cp_2"));
    }
}
