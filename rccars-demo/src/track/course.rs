//! The start, the checkpoints and the paint that marks them.

use rccars_formats::scene::Mesh as SceneMesh;

use super::site::Site;
use super::{Design, Lighting, Path, Station, route_nodes};
use crate::kit::Material;
use crate::kit::noise::smooth;

pub(crate) const START_PAINT: &str = "icon_start";
pub(crate) const CHECKPOINT_PAINT: &str = "icon_cp";
pub(crate) const ARROW_PAINT: &str = "icon_arrow";
/// Tyre marks. Grey leaves the ground as it is.
pub(crate) const TREAD: Material = Material::new("wt_wetsand", 1.6);

/// Metres from the lone player's start to the line.
pub(crate) const RUN_UP: f32 = 7.0;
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

impl Site {
    pub(super) fn lay_course(&mut self, design: &Design) {
        let checkpoints = design.checkpoints(&self.route.path);
        self.model.nodes.extend(route_nodes(
            &self.route.path,
            &self.route.path.at(-RUN_UP),
            &checkpoints,
            &|point| self.ground.height(point),
        ));
        for (n, station) in (1..).zip(&checkpoints) {
            let texture = if n == 1 {
                START_PAINT
            } else {
                self.checkpoint_gate(station);
                CHECKPOINT_PAINT
            };
            // The symbol lies just before the line, and clear of it.
            let station = self.route.path.at(station.along - 0.8 * PAINT_SIZE);
            let paint = self
                .ground
                .decal(texture, station.plan(), station.yaw(), [PAINT_SIZE; 2]);
            let batch = self
                .model
                .batch(&format!("ACP{n}"))
                .untiled()
                .flagged(SceneMesh::ALPHA_BLEND);
            batch.add(paint, Lighting::Unlit);
        }
    }

    /// Paints an arrow on the route at each of `points`.
    pub(crate) fn arrows(&mut self, points: &[[f32; 2]]) {
        for &point in points {
            let station = self.route.path.nearest(point).0;
            self.kept_bare.push((station.plan(), 0.9));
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
        self.model
            .batch("marks")
            .flagged(SceneMesh::MULTIPLY)
            .add(marks, Lighting::Unlit);
    }
}
