//! A path with its distance and height tabulated over the whole ground.

use super::field::Field;
use super::{GRID, Path, PathNode};
use crate::kit::math::smoothstep;

/// The metres from a bridge's end over which the ground falls away under the path.
const ABUTMENT: f32 = 1.5;

/// A route, road or stream, with tables that answer queries about points quickly.
pub(crate) struct Trail {
    pub(crate) path: Path,
    edge: Field,
    height: Field,
    grounded: Field,
}

impl Trail {
    pub(crate) fn open(nodes: &[PathNode]) -> Self {
        Self::new(Path::open(nodes))
    }

    pub(crate) fn new(path: Path) -> Self {
        /// Exact values matter within this many metres of the edge. Further out, coarse ones are
        /// enough.
        const NEAR: f32 = 7.0;
        let bridges = path.bridges();
        let measure = |point: [f32; 2]| {
            let (station, distance) = path.nearest(point);
            let into = |&(from, to): &(f32, f32)| (station.along - from).min(to - station.along);
            let on_bridge = bridges.iter().map(into).fold(f32::MIN, f32::max);
            [
                distance - station.half_width,
                station.position.y,
                smoothstep(ABUTMENT, 0.0, on_bridge),
            ]
        };
        let rough = Field::several(GRID.coarser(8), &measure);
        let [edge, height, grounded] = Field::several(GRID.coarser(2), &|point| {
            if rough[0].at(point) < NEAR {
                measure(point)
            } else {
                rough.each_ref().map(|field| field.at(point))
            }
        });
        Self {
            path,
            edge,
            height,
            grounded,
        }
    }

    /// Metres outside the path's edge; negative on the path.
    pub(crate) fn edge(&self, point: [f32; 2]) -> f32 {
        self.edge.at(point)
    }

    /// The height of the path where it is nearest.
    pub(crate) fn height(&self, point: [f32; 2]) -> f32 {
        self.height.at(point)
    }

    /// 1 beside a stretch that lies on the ground, 0 beside a bridge.
    pub(crate) fn grounded(&self, point: [f32; 2]) -> f32 {
        self.grounded.at(point)
    }

    /// Metres inside the part of the path that lies on the ground, for laying its surface.
    pub(crate) fn depth_inside(&self, point: [f32; 2]) -> f32 {
        -self.edge(point) - 4.0 * (1.0 - self.grounded(point))
    }
}
