//! The start, the checkpoints and the paint that marks them.

use rccars_formats::scene::{Instance, Mesh as SceneMesh, Node, Transform};

use super::Design;
use super::path::{Path, Station};
use super::site::Site;
use super::stage::Lighting;
use crate::kit::Material;
use crate::kit::noise::smooth;

pub(crate) const START_PAINT: &str = "icon_start";
pub(crate) const CHECKPOINT_PAINT: &str = "icon_cp";
pub(crate) const ARROW_PAINT: &str = "icon_arrow";
/// Tyre marks. Grey leaves the ground as it is.
pub(crate) const TREAD: Material = Material::new("wt_wetsand", 1.6);

/// Metres from the lone player's start to the line.
const RUN_UP: f32 = 7.0;
/// Markers follow each other after this many metres, or sooner where the route has turned or
/// tilted so far that a straight piece would stray from it by [`MARKER_STRAY`] metres.
const MARKER_SPACING: f32 = 14.0;
const MARKER_STRAY: f32 = 0.3;
/// Metres by which a corridor is wider than the route on each side.
const VERGE: f32 = 2.0;
const PAINT_SIZE: f32 = 3.0;

impl Design {
    pub(crate) fn path(&self) -> Path {
        Path::closed(self.route)
    }

    /// The main checkpoints. The first is the route's first node.
    pub(crate) fn checkpoints(&self, path: &Path) -> Vec<Station> {
        [path.at(0.0)]
            .into_iter()
            .chain(self.checkpoints.iter().map(|&point| path.nearest(point).0))
            .collect()
    }
}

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

/// The player's start and the route's markers, over ground of the given heights.
pub(crate) fn route_nodes(
    path: &Path,
    checkpoints: &[Station],
    ground: &dyn Fn([f32; 2]) -> f32,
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
    let player = Node::instance("Player", Instance::new("Car1", ""), pose(&path.at(-RUN_UP)));
    let folder = Node::folder("Checkpoints")
        .with_property("height", 2)
        .with_property("expand", 2);
    [
        Node::folder("Players").with_child(player),
        folder.with_children(markers),
    ]
}

impl Site {
    pub(super) fn lay_course(&mut self, design: &Design) {
        let checkpoints = design.checkpoints(&self.route.path);
        self.stage
            .nodes
            .extend(route_nodes(&self.route.path, &checkpoints, &|point| {
                self.ground.height(point)
            }));
        for (n, station) in (1..).zip(&checkpoints) {
            let texture = if n == 1 {
                START_PAINT
            } else {
                CHECKPOINT_PAINT
            };
            let paint = self
                .ground
                .decal(texture, station.plan(), station.yaw(), [PAINT_SIZE; 2]);
            let batch = self
                .stage
                .batch(&format!("ACP{n}"))
                .in_one_piece()
                .flagged(SceneMesh::ALPHA_BLEND);
            batch.add(paint, Lighting::Unlit);
        }
    }

    /// Paints an arrow on the route at each of `points`.
    pub(crate) fn arrows(&mut self, points: &[[f32; 2]]) {
        for &point in points {
            let station = self.route.path.nearest(point).0;
            self.paint(
                self.ground
                    .decal(ARROW_PAINT, station.plan(), station.yaw(), [1.3, 2.4]),
            );
        }
    }

    /// Wears tyre marks into the route from the place nearest `from` to that nearest `to`.
    pub(crate) fn tread_marks(&mut self, from: [f32; 2], to: [f32; 2]) {
        let stations = self.route.path.between(2.0, from, to);
        let marks = self.ground.stripe(TREAD, &stations, 1.3, &|along| {
            0.6 * smooth(along / 14.0, 0.5, 3)
        });
        self.stage
            .batch("marks")
            .flagged(SceneMesh::MULTIPLY)
            .add(marks, Lighting::Unlit);
    }
}
