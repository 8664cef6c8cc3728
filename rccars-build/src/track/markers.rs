//! The nodes that tell the engine a track's start and route.

use rccars_formats::scene::{Instance, Node, Transform};

use super::{Path, Station};

/// The most metres between two sub-markers. They are closer where the route curves, so that the
/// straight line between two strays from it by less than [`MARKER_STRAY`] metres.
const MARKER_SPACING: f32 = 14.0;
const MARKER_STRAY: f32 = 0.3;
/// Metres between evenly spaced markers.
const EVEN_SPACING: f32 = 4.0;
/// Metres by which a corridor is wider than the route on each side.
const VERGE: f32 = 2.0;

/// The places of the sub-markers between two checkpoints.
fn guides(path: &Path, from: f32, to: f32) -> Vec<Station> {
    let mut guides = Vec::new();
    let mut last = path.at(from);
    for station in path.every(0.5, from + 2.5, to - 2.5) {
        let span = station.along - last.along;
        let middle = path.at(last.along + span / 2.0).position;
        let stray = (middle - (last.position + station.position) / 2.0).norm();
        if span >= MARKER_SPACING || (span >= 2.5 && stray >= MARKER_STRAY) {
            guides.push(station);
            last = station;
        }
    }
    guides
}

/// The player's `start` and the markers of the lap `path`. The first of `checkpoints` is the start
/// line, at 0 m along. `ground` gives the height in metres at a point on the plan.
pub fn route_nodes(
    path: &Path,
    start: &Station,
    checkpoints: &[Station],
    ground: &dyn Fn([f32; 2]) -> f32,
) -> [Node; 2] {
    nodes(path, start, checkpoints, ground, guides)
}

/// Like [`route_nodes`] for a `path` that has its own heights, with evenly spaced sub-markers. A
/// driver's curve through uneven ones has kinks, which cost it speed on wide roads.
pub(crate) fn even_route_nodes(path: &Path, start: &Station, checkpoints: &[Station]) -> [Node; 2] {
    nodes(path, start, checkpoints, &|_| 0.0, |path, from, to| {
        let stations = path.every(EVEN_SPACING, from, to);
        stations[1..stations.len() - 1].to_vec()
    })
}

fn nodes(
    path: &Path,
    start: &Station,
    checkpoints: &[Station],
    ground: &dyn Fn([f32; 2]) -> f32,
    guides: fn(&Path, f32, f32) -> Vec<Station>,
) -> [Node; 2] {
    let pose = |station: &Station| {
        let floor = if station.raised {
            station.position.y
        } else {
            ground(station.plan())
        };
        Transform::at([station.position.x, floor + 0.15, station.position.z]).facing(station.yaw())
    };
    let marker = |name: String, station: &Station| {
        let width = station.half_width + if station.raised { 0.0 } else { VERGE };
        Node::marker(name, pose(station)).with_property("width", format!("{width:.1}"))
    };
    let markers = checkpoints.iter().enumerate().map(|(i, station)| {
        let end = checkpoints
            .get(i + 1)
            .map_or(path.length(), |next| next.along);
        let name = format!("cp_{}", i + 1);
        let guides = (1..).zip(guides(path, station.along, end));
        marker(name.clone(), station)
            .with_children(guides.map(|(m, guide)| marker(format!("{name}_{m}"), &guide)))
    });
    let player = Node::instance("Player", Instance::new("Car1", ""), pose(start));
    let folder = Node::folder("Checkpoints")
        .with_property("height", 2)
        .with_property("expand", 2);
    [
        Node::folder("Players").with_child(player),
        folder.with_children(markers),
    ]
}
